"""The body of a safe function: the call, its outcome, and who owns what afterwards."""

from dataclasses import replace

from bindgen.backends.rust.names import string
from bindgen.backends.rust.project import needs_initializing
from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe import tensors
from bindgen.backends.rust.safe.body import WHOLE, Body, Value, or_panic, propagate, succeeded
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.definitions import record_fields
from bindgen.backends.rust.safe.prepare import link_of, prepare
from bindgen.backends.rust.safe.reading import output_shape, read, read_output
from bindgen.backends.rust.safe.signature import Signature, tupled
from bindgen.lower.calls import parts
from bindgen.lower.steps import CallSteps
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes as s
from bindgen.model.slots import NEW_HANDLE, Outcome, SizeQuery


def error_of(body: Body, outcome: Outcome, name: str) -> str:
    """The library's error. Its message is freed once it has been read."""
    error = _plain_error(body, outcome, name)
    if not (details := outcome.details):
        return error
    texts = [
        x.as_pointer(x.evaluate(body, each), "*const c_char") for each in (details.type_name, details.file)
    ]
    return f"{error}.detailed({', '.join(texts)}, {x.as_number(x.evaluate(body, details.line), 'i64')})"


def _plain_error(body: Body, outcome: Outcome, name: str) -> str:
    family, code = string(outcome.family), x.as_number(x.evaluate(body, outcome.code), "i64")
    if outcome.message is None:
        if e.ERRNO in e.names_in(outcome.code):
            return f"rt::system_failure({family}, {code})"
        return f"rt::failure({string(name)}, {family}, {code}, ptr::null())"
    code = body.bind("code", Value(code, "i64")).code
    text = body.bind("text", x.evaluate(body, outcome.message))
    if outcome.free_message:
        body.let(
            "_free",
            f"rt::Defer(|| {{ if {x.truth(text)} {{ {x.call_on(body, outcome.free_message, text)} }} }})",
        )
    return f"rt::failure({string(name)}, {family}, {code}, {x.as_pointer(text, '*const c_char')})"


def status_of(body: Body, outcome: Outcome) -> None:
    body.values[e.STATUS] = body.bind("status", x.evaluate(body, outcome.status))


def free_status(body: Body, outcome: Outcome) -> None:
    if outcome.free:
        status = body.values[e.STATUS]
        body.let(
            "_free", f"rt::Defer(|| {{ if {x.truth(status)} {{ {x.call_on(body, outcome.free, status)} }} }})"
        )


class Call:
    """Builds the statements of one function."""

    def __init__(self, context: Context, steps: CallSteps, signature: Signature) -> None:
        self.context, self.steps, self.signature = context, steps, signature
        self.function, self.outcome = steps.function, steps.function.outcome
        self.body = Body(context, propagate if signature.fallible else or_panic, names=signature.names)
        if signature.given_back:
            handle = tupled([each.name for each in signature.given_back])
            self.body.rejected = "handle" if handle == "handle" else f"handle: {handle}"
            self.body.attempt = lambda result: (
                f"match {result} {{ Ok(value) => value, Err(error) => {self.body.fail('error')} }}"
            )
        if needs_initializing(context.api) and not any(
            isinstance(each.shape, s.Handle) and not each.shape.nullable
            for each in self.function.arguments.inputs
        ):
            self.body.add("initialize_library();")
        self.prepared = prepare(self.body, steps, signature)

    def statements(self) -> list[str]:
        body, function = self.body, self.function
        if function.query:
            self._query(function.query)
        elif function.function:
            self._invoke(body)
        body.add(*self.prepared.advances)
        self._settle()
        calls_back = self.context.api.callbacks and function.function and not function.function.short
        if calls_back and self._has_state():
            rest = body.nested()
            result = self._conclude(rest)
            result = f"rt::finish(|| {rest.expression(result)})"
        else:
            body.add(*["rt::resume();"] * bool(calls_back))
            result = self._conclude(body)
        if body.statements and body.statements[-1].startswith(f"let {result} = "):
            result = body.statements.pop().removeprefix(f"let {result} = ").removesuffix(";")
        body.declare_scratch(result)
        return [*body.statements, *filter(None, [result])]

    def _has_state(self) -> bool:
        """Whether a panic right after the call would leak something, or free what C still uses."""
        steps, outcome = self.steps, self.outcome
        lasting = any(step.lifetime in ("handle", "forever") for step, _ in self.prepared.registrations)
        freed = outcome and (outcome.free or outcome.free_message)
        return bool(steps.owned or steps.consumed or steps.retained or lasting or freed)

    def _reads_result(self, query: SizeQuery | None) -> bool:
        outcome = self.outcome
        exprs = [each.source for each in self.function.outputs] + [query.needed if query else None]
        exprs += outcome.expressions if outcome else ()
        for output in self.function.outputs:
            exprs += [each.count for each in s.layers(output.shape) if isinstance(each, s.Text | s.Items)]
            exprs += output.shape.dimensions if isinstance(output.shape, s.Tensor) else ()
        return any(e.RESULT in e.names_in(each) for each in exprs if each)

    def _invoke(self, body: Body) -> None:
        function = self.function.function
        assert function
        if function.errno:
            body.add("rt::clear_errno();")
        value = x.call(body, function.name, [body.values[name] for name in self.function.parameters])
        if not self._reads_result(self.function.query):
            body.add(f"{value.code};")
        elif value.rust == WHOLE and value.ctype:
            body.values[e.RESULT] = body.address(body.let("result", value.code), value.ctype, mutable=False)
        else:
            body.values[e.RESULT] = replace(value, code=body.let("result", value.code))
        if function.errno:
            body.values[e.ERRNO] = Value(body.let("errno", "rt::errno()"), "i32")
        if self.outcome:
            status_of(body, self.outcome)

    def _query(self, query: SizeQuery) -> None:
        body, context, outcome = self.body, self.context, self.outcome
        element = "u8" if isinstance(c.resolved(query.ctype), c.Void) else context.exact(query.ctype)
        buffer = body.let(query.buffer, f"ptr::null_mut::<{element}>()", mutable=True)
        room = body.let("room", "0", mutable=True, typed="usize")
        body.values[query.buffer] = Value(buffer, f"*mut {element}", limit=room)
        size = f"{room} + 1" if query.text else room
        size = size if query.scale == 1 else f"{Value(size, '').operand} * {query.scale}"
        update = body.nested()
        if capacity := query.capacity:
            place = body.let(capacity.name, "0", mutable=True, typed=context.spell(capacity.ctype))
            value = body.typed(place, capacity.ctype)
            body.values[capacity.name] = body.address(place, capacity.ctype) if capacity.boxed else value
            update.add(f"{place} = {x.fitted(body, Value(size, 'usize'), value.rust, capacity.name)};")
        loop = body.nested()
        self._invoke(loop)
        carried = {name: value for name, value in loop.values.items() if name not in body.values}
        carried = carried if outcome or self._reads_result(None) else {}
        kept = (
            tupled(list(dict.fromkeys(each.place or each.code for each in carried.values())))
            if carried
            else ""
        )
        leave = f"{{ break {kept}; }}".replace(" ;", ";")
        if outcome:
            ended = (
                outcome.failed if outcome.absent is None else e.Binary("||", outcome.failed, outcome.absent)
            )
            if query.too_small is not None:
                ended = e.Binary("&&", ended, e.Unary("!", query.too_small))
            loop.add(f"if {x.condition(loop, ended)} {leave}")
        needed = loop.let("needed", x.fitted(loop, x.evaluate(loop, query.needed), "usize", "the size"))
        loop.add(f"if !{buffer}.is_null() && {needed} <= {room} {leave}", f"{room} = {needed};")
        loop.add(f"{buffer} = {loop.attempt(f'scratch.zeroed({room})')};", *update.statements)
        body.add(f"let {kept} = loop {loop.block()};" if kept else f"loop {loop.block()}")
        body.values |= carried

    def _settle(self) -> None:
        """Tells each registration whether C has taken it."""
        body, outcome, api = self.body, self.outcome, self.context.api
        settled = [
            (registered, step.destroy_on_error)
            for step, registered in self.prepared.registrations
            if step.lifetime in ("call", "once", "destroy")
        ]
        inputs = [
            each.shape for each in self.function.arguments.inputs if not isinstance(each.shape, s.Callback)
        ]
        if any(isinstance(part, s.Callback) for shape in inputs for part in parts(api, shape)):
            settled.append(("scratch", False))
        for name, always in settled:
            success = "true"
            if outcome and not always:
                ended = (
                    outcome.failed
                    if outcome.absent is None
                    else e.Binary("||", outcome.failed, outcome.absent)
                )
                success = x.condition(body, ended, False)
            body.add(f"{name}.settle({success});")

    def _conclude(self, body: Body) -> str:
        signature, outcome = self.signature, self.outcome
        early = [each for each in self.steps.consumed if each.consumed == "always" or not outcome]
        self._take(body, [each.name for each in early])
        if outcome:
            free_status(body, outcome)
            self._test(body, outcome)
        if signature.given_back:
            body.attempt = or_panic
        self._take(body, [each.name for each in self.steps.consumed if each not in early])
        body.add(*self.prepared.commits)
        keepers = self._keepers(body)
        for holder, keep in keepers:
            if holder != NEW_HANDLE:
                body.add(f"{self._holder(body, holder)}.{keep};")
        result = self._outputs(body, [keep for holder, keep in keepers if holder == NEW_HANDLE])
        if outcome and outcome.absent is not None:
            result = f"Some({result or '()'})" if result or self.function.iterates else "true"
        return succeeded(result or "()") if signature.fallible else result

    def _test(self, body: Body, outcome: Outcome) -> None:
        failure = body.nested(or_panic)
        error = error_of(failure, outcome, self.function.c_name)
        if self.steps.release_on_error:
            error = failure.let("error", error)
        for output in self.steps.release_on_error:
            shape, release = output_shape(output), failure.nested()
            if isinstance(shape, s.Tensor):
                failure.add(tensors.release(failure, shape, x.evaluate(failure, output.source)))
                continue
            if isinstance(shape, s.Text | s.Items | s.Boxed | s.Handle):
                shape = replace(shape, nullable=True)
            released = read(release, shape, x.evaluate(release, output.source), self.signature.reading)
            failure.add(*release.statements, f"let _ = {released};")
        body.add(f"if {x.condition(body, outcome.failed)} {failure.block(body.fail(error) + ';')}")
        if outcome.absent is not None and x.condition(body, outcome.absent) != "false":
            nothing = "None" if self.function.outputs or self.function.iterates else "false"
            body.add(f"if {x.condition(body, outcome.absent)} {{ return Ok({nothing}); }}")

    def _take(self, body: Body, names: list[str]) -> None:
        """Takes the destructors from consumed handles. They last to the end of the block."""
        for name in names:
            parameter = self.signature.parameters[name]
            optional = s.is_nullable(parameter.shape)
            taken = (
                f"{parameter.name}.map(rt::Taken::new)" if optional else f"rt::Taken::new({parameter.name})"
            )
            body.links[name] = link_of(parameter.shape, body.let("_taken", taken))
            holder = parameter.input.retained_by
            if holder and holder != NEW_HANDLE:
                body.add(f"{self._holder(body, holder)}.depend_on({body.links[name]});")

    def _holder(self, body: Body, name: str) -> str:
        """Another owner may use the object after this one has gone, so what it keeps is never released."""
        traits = self.context.traits
        return "rt::Link::NONE" if traits.holder(self.function, name) & traits.aliased else body.links[name]

    def _keepers(self, body: Body) -> list[tuple[str, str]]:
        """Each holder, with the call that makes its link keep something."""
        traits = self.context.traits
        keepers = [(NEW_HANDLE, f"keep({each})") for each in self.prepared.storage]
        adopted = [each for each in self.steps.consumed if each.retained_by == NEW_HANDLE]
        for each in (*self.steps.retained, *adopted):
            copy = self.prepared.copies.get(each.name)
            call = f"keep({copy})" if copy else f"depend_on({body.links[each.name]})"
            keepers.append((each.retained_by or "", call))
        for index, (step, registered) in enumerate(self.prepared.registrations):
            if step.lifetime == "handle" and step.holder:
                # Two threads could replace it in one order here, and in the other in C.
                replaces = step.replaces and not traits.holder(self.function, step.holder) & traits.sync
                key = string(self.function.c_name + f" {index}" * bool(index))
                keepers.append(
                    (step.holder, f"replace({key}, {registered})" if replaces else f"keep({registered})")
                )
            elif step.lifetime == "forever" and step.user_data:
                body.add(f"mem::forget({registered});")
        return keepers

    def _outputs(self, body: Body, keepers: list[str]) -> str:
        context, function, reading = self.context, self.function, self.signature.reading
        tensors.release_later(body, function.outputs)
        if len(function.outputs) == 1 and not keepers and not function.record:
            return read_output(body, function.outputs[0], reading)
        values = {}
        # What must be freed gets its owner before anything else can fail.
        for output in sorted(function.outputs, key=lambda each: each not in self.steps.owned):
            inner, shape = body.nested(), output.shape
            value = inner.expression(read_output(inner, output, reading))
            values[output] = value if value in body.tensors.values() else body.let(output.label, value)
            if keepers and isinstance(shape, s.Handle) and isinstance(shape.ownership, s.Owned):
                body.links[NEW_HANDLE] = link_of(shape, values[output])
                body.add(*(f"{self._holder(body, NEW_HANDLE)}.{call};" for call in keepers))
        if not function.record:
            return "".join(values.values())
        named = zip(record_fields(function.outputs), map(values.get, function.outputs), strict=True)
        fields = ", ".join(field if field == value else f"{field}: {value}" for field, value in named)
        return f"{context.names[function.record]} {{ {fields} }}"
