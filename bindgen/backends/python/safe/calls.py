"""The body of one safe function."""

import re

from bindgen.backends.python.safe import steps
from bindgen.backends.python.safe.context import number
from bindgen.backends.python.safe.hints import is_tuple
from bindgen.backends.python.safe.reading import read, release
from bindgen.backends.python.safe.scope import Code, Rank, Scope
from bindgen.backends.python.safe.steps import when
from bindgen.backends.python.safe.writing import reserve, write
from bindgen.backends.python.source import indented, literal
from bindgen.lower.calls import parts
from bindgen.lower.steps import CallSteps
from bindgen.model import expr as e
from bindgen.model import shapes, slots


def framed(lines: list[str], manager: str = "", *, always: bool = False) -> list[str]:
    """The statements inside a frame, if they need one."""
    used = any(re.search(r'(?<![\w."])call[.,]', line) for line in lines)
    if always or used:
        return [f"with _rt.Frame({manager}){' as call' * used}:", *indented(lines)]
    return lines


def status_of(scope: Scope, outcome: slots.Outcome) -> list[str]:
    """Evaluates the status, once."""
    code = scope.code(outcome.status)
    name = code.text if code.text.isidentifier() else scope.local("status")
    scope.values[e.STATUS] = Code(name)
    lines = [] if name == code.text else [f"{name} = {code.text}"]
    return lines + ([scope.freeing(outcome.free, name)] if outcome.free else [])


def error_of(scope: Scope, outcome: slots.Outcome, function: str) -> str:
    context, code = scope.context, scope.value(outcome.code)
    arguments = [literal(function), code]
    if outcome.message:
        address = scope.value(outcome.message)
        address = scope.freeing(outcome.free_message, address) if outcome.free_message else address
        arguments.append(f"_rt.read_message({address})")
    elif isinstance(outcome.code, e.Raw) and outcome.code.name == e.ERRNO:
        arguments.append(f"strerror({code})")
    if any(each.family == outcome.family for each in context.api.errors):
        arguments.append(f"kinds=_errors.{context.private('KINDS', outcome.family)}")
    if details := outcome.details:
        texts = [f"_rt.read_message({scope.value(each)})" for each in (details.type_name, details.file)]
        arguments.append(f"details=({', '.join(texts)}, {scope.value(details.line)})")
    return f"_rt.failure({', '.join(arguments)})"


class CallBody:
    """`scope.objects` must name the parameter of each input."""

    def __init__(self, scope: Scope, call: CallSteps) -> None:
        self._scope, self._call, self._function = scope, call, call.function
        function, arguments = call.function, call.function.arguments
        self._inputs = {each.name: each for each in arguments.inputs}
        hidden = (arguments.computed, arguments.reserved, arguments.requirements)
        everything = (*hidden, function.outputs, function.outcome, function.query)
        self._lengths, self._values = steps.lengths_read(*everything), steps.values_read(*everything)
        self._held: list[tuple[str, slots.Registration]] = []

    def lines(self) -> list[str]:
        function = self._function
        lines = [line for each in function.arguments.inputs for line in self._converted(each)]
        for step in self._call.prepare:
            lines += self._prepare(step)
        lines += [self._retain(each) for each in self._call.retained if each.retained_by != slots.NEW_HANDLE]
        objects = self._scope.objects
        lines += [
            f"call.inherit({objects[each.retained_by]}, {objects[each.name]})"
            for each in self._call.consumed
            if each.retained_by and each.retained_by != slots.NEW_HANDLE
        ]
        if function.function:
            lines += self._queried(function.query) if function.query else self._invoke()
        lines += self._settle()
        lines += self._test(function.outcome) if function.outcome else []
        lines += self._give()
        result = self._scope.values.get(e.RESULT)
        if result and not function.outcome and len(lines) > 1 and lines[-2].startswith(f"{result.text} = "):
            # Nothing comes between the call and its one use.
            last = re.split(rf"(?<![\w.\"]){result.text}\b", lines[-1])
            if len(last) == 2 and not re.search(r"lambda|load|_c\.", last[0]) and " if " not in lines[-1]:
                lines[-2:] = [lines[-2].partition(" = ")[2].join(last)]
        return lines

    def _prepare(self, step: object) -> list[str]:
        scope = self._scope
        match step:
            case slots.Input():
                return self._input(step)
            case slots.Requirement():
                return steps.require(scope, step)
            case slots.Computed(name):
                return self._define(name, self._boxed(step, steps.computed(scope, step)))
            case slots.Reserved(name, tensor=shapes.Tensor() as tensor):
                array = scope.local(f"{name}_array")
                lines = self._define(name, f"call.lent_to_c({array})")
                scope.tensors[scope.values[name].text] = array
                return [f'{array} = _tensors.empty({scope.dimensions(tensor)}, "{tensor.dtype}")', *lines]
            case slots.Reserved(name, ctype, count, init):
                more = [scope.value(count), "spare=1"] if count else []
                lines = self._define(name, reserve(scope, ctype, *more))
                scope.never_null.add(name)
                return lines + ([scope.on(init, scope.values[name].text)] if init else [])
        assert isinstance(step, slots.Registration)
        name, statement, values = steps.register(scope, step, self._inputs)
        scope.values |= values
        self._held.append((name, step))
        return [statement]

    def _boxed(self, step: slots.Computed, value: str) -> str:
        if not step.boxed:
            return value
        return f"{number(step.ctype)}.store({reserve(self._scope, step.ctype)}, {value})"

    def _define(self, name: str, value: str) -> list[str]:
        if re.fullmatch(r"-?[\w.]+", value):
            self._scope.values[name] = Code(value, Rank.UNARY if value.startswith("-") else Rank.ATOM)
            return []
        local = self._scope.local(f"c_{name}")
        self._scope.values[name] = Code(local)
        return [f"{local} = {value}"]

    def _input(self, given: slots.Input) -> list[str]:
        scope, shape = self._scope, given.shape
        if not (shapes.is_nullable(shape) or isinstance(shape, shapes.Scalar | shapes.Truth | shapes.Choice)):
            scope.never_null.add(given.name)
        if isinstance(shape, shapes.Tensor):
            return self._tensor(given, shape)
        written = write(scope, given, scope.objects[given.name])
        if not written.sized:
            # A number that an expression reads must be the one that C gets, and not wrap as NumPy's do.
            checked = given.name in self._values and written.text.isidentifier()
            return self._define(
                given.name, f"{number(shape.ctype)}.fit({written.text})" if checked else written.text
            )
        local = scope.local(f"c_{given.name}")
        scope.values[given.name] = Code(local)
        scope.lengths[given.name] = (
            scope.local(f"{given.label}_length") if given.name in self._lengths else "_"
        )
        return [f"{local}, {scope.lengths[given.name]} = {written.text}"]

    def _tensor(self, given: slots.Input, tensor: shapes.Tensor) -> list[str]:
        scope = self._scope
        local = scope.local(f"c_{given.name}")
        scope.values[given.name] = Code(local)
        shape = scope.shapes[given.name] = scope.local(f"{given.label}_shape")
        arguments = [
            scope.objects[given.name],
            literal(given.python_name or given.label),
            literal(tensor.dtype),
            str(tensor.rank),
        ]
        arguments += ["writable=True"] * tensor.writable
        if given.name not in self._lengths:
            return [f"{local} = _tensors.given(call, {', '.join(arguments)})[0]"]
        return [f"{local}, {shape} = _tensors.given(call, {', '.join(arguments)})"]

    def _converted(self, given: slots.Input) -> list[str]:
        name = self._scope.objects[given.name]
        if not (given.convert and isinstance(given.shape, shapes.Handle)) or name == "self":
            return []
        kind = self._scope.context.type_name(given.shape.handle)
        made = f"call.operand({kind}, {name}, {literal(given.label)})"
        return [f"{name} = {f'None if {name} is None else ' * given.shape.nullable}{made}"]

    def _retain(self, given: slots.Input) -> str:
        holder = self._scope.objects[given.retained_by or ""]
        if isinstance(given.shape, shapes.Handle):
            return f"call.depend({holder}, {self._scope.objects[given.name]})"
        address = self._scope.values[given.name].text
        if isinstance(given.shape, shapes.Items) and isinstance(given.shape.element, shapes.Handle):
            return f"call.keep_items({holder}, {address}, {self._scope.objects[given.name]})"
        return f"call.keep({holder}, {address})"

    def _invoke(self) -> list[str]:
        scope, function = self._scope, self._function
        assert function.function
        text = scope.invoke(function.function.name, [scope.values[name].text for name in function.parameters])
        if e.RESULT in self._values:
            scope.values[e.RESULT] = Code(scope.local("result"))
            text = f"{scope.values[e.RESULT].text} = {text}"
        lines = [text]
        if e.ERRNO in self._values:
            scope.values[e.ERRNO] = Code(scope.local("errno"))
            bound = f"_rt.clear_errno({scope.context.callee(function.function.name)})"
            lines = [bound, text, f"{scope.values[e.ERRNO].text} = _rt.errno()"]
        return lines + (status_of(scope, function.outcome) if function.outcome else [])

    def _queried(self, query: slots.SizeQuery) -> list[str]:
        scope, outcome = self._scope, self._function.outcome
        buffer, room, needed = scope.local(f"c_{query.buffer}"), scope.local("room"), scope.local("needed")
        scope.values[query.buffer] = Code(buffer)
        loop = []
        if query.capacity:
            count = (
                f"({room} + 1)" if query.text and query.scale > 1 else f"{room} + 1" if query.text else room
            )
            count = f"{count} * {query.scale}" if query.scale > 1 else count
            count = f"{count} if {buffer} else 0" if query.text else count
            loop += self._define(query.capacity.name, self._boxed(query.capacity, count))
        loop += self._invoke()
        if outcome:
            failed = outcome.failed
            failed = e.Binary("&&", failed, e.Unary("!", query.too_small)) if query.too_small else failed
            over = e.Binary("||", failed, outcome.absent) if outcome.absent else failed
            loop += when(scope.test(over).text, ["break"])
        loop += [
            f"{needed} = {scope.value(query.needed)}",
            *when(f"{buffer} and {needed} <= {room}", ["break"]),
        ]
        loop += [f"{buffer}, {room} = {reserve(scope, query.ctype, needed, 'spare=1')}, {needed}"]
        return [f"{buffer}, {room} = 0, 0", "while True:", *indented(loop)]

    def _settle(self) -> list[str]:
        scope, call, outcome = self._scope, self._call, self._function.outcome
        api = scope.context.api
        within = [part for each in self._inputs.values() for part in parts(api, each.shape)]
        writes = [api.structs[part.struct].write for part in within if isinstance(part, shapes.Struct)]
        lasting = [each for one in (*writes, self._function.arguments) if one for each in one.registrations]
        fields = [each for one in writes if one for each in one.inputs]
        if not (
            call.consumed
            or call.retained
            or any(each.lifetime != "call" for each in lasting)
            or any(each.consumed for each in fields)
        ):
            return []
        unsuccessful = outcome and (
            e.Binary("||", outcome.failed, outcome.absent) if outcome.absent else outcome.failed
        )
        lines = [f"call.settle({scope.test(unsuccessful, negated=True).text if unsuccessful else ''})"]
        return lines + self._handed_over(new=False, consumed=True)

    def _handed_over(self, *, new: bool, consumed: bool) -> list[str]:
        """What the call leaves with an argument, or with the `new` handle."""
        objects, lines = self._scope.objects, []
        for each in self._call.consumed if consumed else ():
            if each.retained_by and (each.retained_by == slots.NEW_HANDLE) == new:
                lines.append(f"call.bequeath({objects[each.name]}, {objects[each.retained_by]})")
        if new:
            lines += [
                self._retain(each) for each in self._call.retained if each.retained_by == slots.NEW_HANDLE
            ]
        for name, step in self._held if new or not consumed else ():
            if (step.holder or step.replaces) and (step.holder == slots.NEW_HANDLE) == new:
                slot = f", {literal(f'{self._function.c_name}.{step.callbacks[0]}')}" if step.replaces else ""
                lines.append(f"{name}.hold({objects[step.holder] if step.holder else None}{slot})")
        return lines

    def _test(self, outcome: slots.Outcome) -> list[str]:
        scope, function = self._scope, self._function
        error = error_of(scope, outcome, function.c_name)
        released = [release(scope, each) for each in self._call.release_on_error]
        name = scope.local("error")
        raising = [f"{name} = {error}", *released, f"raise {name}"] if released else [f"raise {error}"]
        lines = when(scope.test(outcome.failed).text, raising)
        if outcome.absent and not self._is_plain_answer():
            nothing = (
                "raise _rt.Finished" if function.iterates else f"return {None if function.outputs else False}"
            )
            lines += when(
                scope.test(outcome.absent).text, [*released, *["call.discard()"] * bool(released), nothing]
            )
        return lines

    def _is_plain_answer(self) -> bool:
        return not (self._function.outputs or self._function.iterates or self._held)

    def _give(self) -> list[str]:
        scope, function = self._scope, self._function
        lines = self._handed_over(new=False, consumed=False)
        outputs, outcome = function.outputs, function.outcome
        lines += [release(scope, each) for each in self._call.owned if isinstance(each.shape, shapes.Tensor)]
        if not outputs:
            if not outcome or not outcome.absent or function.iterates:
                return lines
            present = scope.test(outcome.absent, negated=True).text if self._is_plain_answer() else True
            return [*lines, f"return {present}"]
        holders = [each.retained_by for each in self._inputs.values()] + [
            step.holder for _, step in self._held
        ]
        if not function.record and slots.NEW_HANDLE not in holders:
            value = read(scope, outputs[0].shape, scope.code(outputs[0].source))
            return [*lines, f"return (*{value},)" if is_tuple(function) else f"return {value}"]
        names = [scope.local("value" if each.label == "result" else each.label) for each in outputs]
        # What must be freed is taken first, in case reading another output fails.
        for name, each in sorted(
            zip(names, outputs, strict=True), key=lambda it: it[1] not in self._call.owned
        ):
            lines.append(f"{name} = {read(scope, each.shape, scope.code(each.source))}")
            if isinstance(each.shape, shapes.Handle) and isinstance(each.shape.ownership, shapes.Owned):
                scope.objects[slots.NEW_HANDLE] = name
        lines += self._handed_over(new=True, consumed=True)
        record = scope.context.type_name(function.record) if function.record else ""
        return [*lines, f"return {record}({', '.join(names)})" if record else f"return {names[0]}"]
