"""The body of one safe call, in the order of `CallSteps`."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe import arithmetic
from bindgen.backends.java.safe.code import Code
from bindgen.backends.java.safe.keeping import keeper
from bindgen.backends.java.safe.names import member_name
from bindgen.backends.java.safe.outcomes import Failure
from bindgen.backends.java.safe.reading import Reader, find_tag
from bindgen.backends.java.safe.releasing import claim, is_handed_over
from bindgen.backends.java.safe.scope import Scope, Unit
from bindgen.backends.java.safe.surface import Method
from bindgen.backends.java.safe.types import VOID, carrier
from bindgen.backends.java.safe.values import INT_MAX, Value, as_condition, as_number, from_c, literal
from bindgen.backends.java.safe.writing import Source, Writer, lengths_in, require, source_of
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.slots import NEW_HANDLE, Input, Output, SizeQuery

_PLAIN = shapes.Scalar | shapes.Truth | shapes.Choice


def call_body(unit: Unit, method: Method, manager: str | None) -> Code:
    """`manager` names a parameter: the manager that the call was made on, or null."""
    return _Call(unit, method, manager).body()


class _Call:
    def __init__(self, unit: Unit, method: Method, manager: str | None) -> None:
        self._unit, self._method, self._manager = unit, method, manager
        self._steps, self._function = method.steps, method.function
        taken = [*(each.name for each in method.parameters), manager or ""]
        self._scope = Scope(unit, method.function.c_name, taken)
        self._code = self._scope.code
        native = method.function.function
        self._calls_back = bool(unit.api.callbacks and native and not native.short)
        self._writer = Writer(self._scope, method.function.arguments)
        self._writer.measured |= {name for each in self._expressions() for name in lengths_in(each)}
        self._sources = {
            each.input.name: source_of(each.input, each.name, buffer=each.buffer is not None)
            for each in method.parameters
        }
        for given in method.function.arguments.inputs:
            if given.name == method.function.receiver:
                self._sources[given.name] = source_of(given, "this")

    def _expressions(self) -> Iterator[e.Expr]:
        """All that is evaluated after the call."""
        function = self._function
        if function.outcome:
            yield from function.outcome.expressions
        if function.query:
            yield function.query.needed
        for output in function.outputs:
            yield output.source
            for layer in shapes.layers(output.shape):
                if isinstance(layer, shapes.Text | shapes.Items) and layer.count:
                    yield layer.count
                elif isinstance(layer, shapes.Tensor):
                    yield from layer.dimensions

    def body(self) -> Code:
        scope, outer = self._scope, Code()
        scope.code = outer
        for each in self._method.parameters:
            require(scope, each.input.shape, each.name, string_literal(each.name))
        scope.code = self._code
        with ExitStack() as entered:
            for step in self._steps.prepare:
                if isinstance(step, Input) and isinstance(step.shape, shapes.Handle) and not step.consumed:
                    leave = self._enter(self._sources[step.name], outer)
                    entered.enter_context(outer.followed_by(leave))
                else:
                    self._writer.take(step, self._sources)
            if self._steps.creates and self._steps.consumed:
                candidates = ", ".join([self._manager or "null", *scope.handles.values()])
                self._code.add(f"{scope.call}.checkManager({candidates});")
            self._tie()
            if self._function.query:
                self._ask_size(self._function.query)
            else:
                self._invoke()
                self._conclude()
            scope.close_into(outer)
        return outer

    def _enter(self, source: Source, outer: Code) -> str:
        """Pins a handle with no allocation, and gives the statement that unpins it."""
        given, scope = source.input, self._scope
        how = "Exclusive" if given.exclusive or given.invalidates else "AnyThread" if given.any_thread else ""
        owner = "" if source.text == "this" else f"{source.text}."
        address = scope.names.fresh("self" if source.text == "this" else f"{source.text.rstrip('_')}Address")
        scope.handles[given.name] = source.text
        if owner and shapes.is_nullable(given.shape):
            scope.values[given.name] = Value(address)
            outer.add(f"long {address} = {source.text} == null ? 0 : {owner}bindgenEnter{how}();")
            return f"BindgenHandles.leave{how}({source.text});"
        scope.values[given.name] = Value(address, low=1)
        outer.add(f"long {address} = {owner}bindgenEnter{how}();")
        return f"{owner}bindgenLeave{how}();"

    def _tie(self) -> None:
        """Pins the lenders whose contents are read, and tells holders of the handles that C keeps."""
        scope = self._scope
        for lender in dict.fromkeys(self._brief_lenders()):
            given = self._sources[lender.param].input
            if lender.via and not (given.exclusive or given.invalidates):
                self._code.add(f"{scope.call}.enter({scope.handle(lender)});")
        for source in self._sources.values():
            given = source.input
            if (
                given.retained_by
                and isinstance(given.shape, shapes.Handle)
                and source.text not in self._held()
            ):
                what = "inherit" if given.consumed else "dependency"
                self._code.add(f"{keeper(scope, given.retained_by)}.{what}({source.text});")

    def _brief_lenders(self) -> Iterator[e.HandlePath]:
        for output in self._function.outputs:
            for layer in shapes.layers(output.shape):
                lent = getattr(layer, "ownership", None) or getattr(layer, "memory", None)
                if isinstance(lent, shapes.Borrowed) and lent.brief:
                    yield lent.lender

    def _held(self) -> list[str]:
        """The arguments that the new handle depends on from the start."""
        return [
            self._sources[each.name].text
            for each in self._steps.retained
            if each.retained_by == NEW_HANDLE and isinstance(each.shape, shapes.Handle)
        ]

    def _invoke(self) -> None:
        scope, function = self._scope, self._function
        if function.function is None:
            return
        result = function.function.type.result
        call = scope.raw_call(function.function.name, [scope.values[name] for name in function.parameters])
        read = {name for each in self._expressions() for name in e.names_in(each)}
        if e.RESULT in read:
            value = from_c(scope.local(carrier(result), "result", call), result)
            scope.values[e.RESULT] = replace(value, low=1) if self._unit.raw.view(result) else value
        else:
            self._code.add(f"{call};")
        if "call" in scope.used:
            self._code.add(f"{scope.call}.returned();")
        if e.ERRNO in read:
            scope.values[e.ERRNO] = from_c(scope.local("int", "errno", "Errno.get()"), c.Int("int", 4, True))
        if function.outcome:
            scope.values[e.STATUS] = scope.held("status", scope.value(function.outcome.status))

    def _ask_size(self, query: SizeQuery) -> None:
        """Repeats the call until its buffer is large enough. `room` is negative for the first, with none."""
        scope, header, outcome = self._scope, self._unit.header, self._function.outcome
        room = scope.names.fresh("room")
        with self._code.block(f"for (long {room} = -1; ; )"):
            size = f"BindgenMath.room({room}, {header.size_of(query.ctype) or 1})"
            memory = f"{room} < 0 ? 0 : {scope.scratch}.allocate({size}, {header.align_of(query.ctype)})"
            scope.values[query.buffer] = Value(scope.local("long", member_name(query.buffer), memory))
            if query.capacity:
                units = Value(f"{room} + 1" if query.text else f"Math.max({room}, 0)", "long", 0, INT_MAX, 11)
                scaled = units if query.scale == 1 else arithmetic.binary("*", units, literal(query.scale))
                self._writer.define(query.capacity, scaled)
            self._invoke()
            answered = None
            if outcome:
                over = e.Binary("||", outcome.failed, outcome.absent) if outcome.absent else outcome.failed
                test: e.Expr = e.Unary("!", over)
                answered = scope.value(
                    e.Binary("||", test, query.too_small) if query.too_small else test
                ).text
            with self._code.when(answered):
                needed = scope.local(
                    "long", "needed", f"BindgenRead.count({as_number(scope.value(query.needed)).text})"
                )
                with self._code.when(f"{needed} > {room}"):
                    self._discard(self._steps.release_on_error, direct=False)
                    if outcome:
                        Failure(scope, outcome).free_status()
                    self._check_callbacks()
                    self._code.add(f"{room} = {needed};")
                    self._code.add("continue;")
            self._conclude()

    def _conclude(self) -> None:
        scope, outcome, owned = self._scope, self._function.outcome, self._steps.owned
        prepared = "call" in scope.used
        others = [each for each in self._function.outputs if each not in owned]
        direct = (
            not prepared
            and len(owned) == 1
            and isinstance(owned[0].shape, shapes.Handle)
            and not getattr(owned[0].shape.ownership, "guard", None)
            and all(isinstance(each.shape, _PLAIN) for each in others)
        )
        if outcome:
            failure = Failure(scope, outcome)
            if outcome.failed != e.Number(0):
                with self._code.when(as_condition(scope.value(outcome.failed)).text):
                    error = failure.read(at_once=not (self._steps.release_on_error or self._calls_back))
                    self._discard(self._steps.release_on_error, direct=direct)
                    self._check_callbacks()
                    self._code.add(f"throw {error};")
            if outcome.absent:
                with self._code.when(as_condition(scope.value(outcome.absent)).text):
                    self._discard(self._steps.release_on_error, direct=direct)
                    failure.free_status()
                    self._check_callbacks()
                    self._code.add("return Optional.empty();" if self._function.outputs else "return false;")
        if prepared:
            self._code.add(f"{scope.call}.succeeded();")
        self._give(direct=direct)

    def _discard(self, outputs: tuple[Output, ...], *, direct: bool) -> None:
        for output in outputs:
            value = self._scope.value(output.source)
            if not direct:
                claim(self._scope, output.shape, value)
            elif is_handed_over(output.shape):
                self._code.add(
                    f"BindgenHandles.discard({self._unit.types.value(output.shape)}.TYPE, {value.text});"
                )

    def _check_callbacks(self) -> None:
        if self._calls_back:
            self._code.add("BindgenCallbacks.check();")

    def _give(self, *, direct: bool) -> None:
        scope, function, owned = self._scope, self._function, self._steps.owned
        frees_status = function.outcome is not None and function.outcome.free is not None
        sources = []
        for output in function.outputs:
            value = scope.value(output.source)
            if frees_status or not isinstance(output.shape, _PLAIN):
                value = scope.held(f"{member_name(output.label).rstrip('_')}Value", value)
            sources.append(value)
            if output in owned and not direct:
                find_tag(scope, output)
                claim(scope, output.shape, value)
        if function.outcome:
            Failure(scope, function.outcome).free_status()
        if direct and is_handed_over(owned[0].shape) and self._calls_back:
            address = sources[function.outputs.index(owned[0])].text
            self._code.add(f"BindgenHandles.check({self._unit.types.value(owned[0].shape)}.TYPE, {address});")
        else:
            self._check_callbacks()

        chosen = None
        if self._steps.creates:
            arguments = ", ".join(scope.handles.values())
            chosen = f"{self._unit.surface.manager}.bindgenFor({arguments})"
            if not direct:
                self._code.add(
                    f"{scope.call}.giveTo({', '.join([self._manager or 'null', *scope.handles.values()])});"
                )
            elif self._manager:
                chosen = f"{self._manager} != null ? {self._manager} : {chosen}"
        reader = Reader(scope, chosen if direct else None, self._held())
        texts = [
            self._read(reader, output, value) for output, value in zip(function.outputs, sources, strict=True)
        ]
        self._return(texts, finish=self._steps.creates and not direct)

    def _read(self, reader: Reader, output: Output, value: Value) -> str:
        scope, shape = self._scope, output.shape
        if isinstance(shape, shapes.Text | shapes.Items) and shape.count and not shape.nullable:
            # The count is read twice, so a call in it is made here. It may need the pointer.
            if isinstance(output.source, e.Raw) and output.source.name in e.names_in(shape.count):
                count = arithmetic.conditional(value, scope.value(shape.count), literal(1))
            else:
                count = as_number(scope.value(shape.count))
            name = f"c-count-{output.label}"
            scope.values[name] = scope.held("count", count)
            output = replace(output, shape=replace(shape, count=e.Raw(name, c.Void())))
        capacity = (
            self._writer.capacities.get(output.source.name) if isinstance(output.source, e.Raw) else None
        )
        text = reader.output(output, value, capacity)
        return f"Optional.ofNullable({text})" if self._unit.types.nullable(shape) else text

    def _return(self, texts: list[str], *, finish: bool) -> None:
        function = self._function
        given = self._unit.surface.given(function)
        optional = function.outcome is not None and function.outcome.absent is not None
        if given == VOID:
            if optional or function.query:
                self._code.add("return true;" if optional else "return;")
            return
        text = f"new {given}({', '.join(texts)})" if function.record else texts[0]
        text = f"Optional.of({text})" if optional else text
        self._code.add(f"return {self._scope.call}.finish({text});" if finish else f"return {text};")
