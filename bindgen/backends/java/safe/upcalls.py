"""The entry points through which C calls Java. No exception gets past them."""

from dataclasses import dataclass

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.raw.types import is_widened
from bindgen.backends.java.safe.code import Code, method
from bindgen.backends.java.safe.names import member_name
from bindgen.backends.java.safe.reading import read_fields
from bindgen.backends.java.safe.releasing import claim
from bindgen.backends.java.safe.scope import Entry, Scope, Unit
from bindgen.backends.java.safe.types import VOID, carrier
from bindgen.backends.java.safe.values import Place, Value, converted, from_c, literal, to_c
from bindgen.backends.java.safe.writing import Source, Writer, copied, require
from bindgen.lower.calls import gives_handles
from bindgen.lower.native import Crossing
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.slots import Arguments, Input, answer_name


@dataclass(frozen=True, slots=True)
class EntryView:
    """`current` is the class that holds the callback, where no user data finds it."""

    name: str
    callback: str
    signature: str
    current: str | None
    method: str


def entry_view(unit: Unit, entry: Entry) -> EntryView:
    return _Upcall(unit, entry).view()


class _Upcall:
    def __init__(self, unit: Unit, entry: Entry) -> None:
        self._unit, self._entry = unit, entry
        self._callback = unit.api.callbacks[entry.callback]
        self._scope = Scope(unit, unit.types.classes[entry.callback])
        self._result = unit.raw.value(Crossing(self._callback.type.result))

    def view(self) -> EntryView:
        scope, callback = self._scope, self._callback
        declared, codes = [], ""
        crossings = self._unit.raw.arguments([Crossing(each.type) for each in callback.type.params])
        for param, crossing in zip(callback.type.params, crossings, strict=True):
            name = scope.names.fresh(member_name(param.name))
            declared.append(f"{crossing.carrier} {name}")
            codes += crossing.code
            text = crossing.inward.format(name)
            scope.values[param.name] = from_c(text if text == name else f"({text})", param.type)
        returned = self._result.carrier
        current = {"thread": "BindgenCallbacks.Slot", "global": "BindgenEntries.Global"}.get(
            self._entry.finder
        )
        return EntryView(
            self._unit.entries[self._entry],
            self._unit.types.classes[callback.name],
            string_literal(f"({codes}){self._result.code}"),
            current,
            method(f"private static {returned} call({', '.join(declared)})", self._body(), level=2),
        )

    def _body(self) -> Code:
        scope, body = self._scope, Code()
        java = self._unit.types.classes[self._callback.name]
        target, thrown = scope.names.fresh("target"), scope.names.fresh("thrown")
        with body.block("try", end=None):
            body.add(f"{java} {target} = ({java}) {self._find()};")
            with body.when(f"{target} != null"):
                if not self._run(target):
                    scope.code.add("return;")
                scope.close_into(body)
            self._report(body, "BindgenEntries.skipped()")
            self._discard(body)
        with body.block(f"}} catch (Throwable {thrown})"):
            body.add(f"BindgenCallbacks.fail({thrown});")
            self._report(body, f"{thrown}.toString()")
        if self._result.java != "void":
            body.add(f"return {self._outward(literal(self._callback.on_error))};")
        return body

    def _find(self) -> str:
        entry, user_data = self._entry, self._callback.user_data
        if entry.finder in ("thread", "global") or user_data is None:
            return "CURRENT.get()"
        how = "take" if entry.finder == "once" else "get"
        registration = f"BindgenCallbacks.{how}({self._scope.value(user_data).text})"
        return f"BindgenEntries.target({registration}, {entry.slot})"

    def _report(self, body: Code, message: str) -> None:
        if self._callback.report:
            own = Scope(self._unit, self._scope.subject, self._scope.names.taken)
            own.values = {**self._scope.values, e.MESSAGE: Value(f"{own.scratch}.countedUtf8({message})")}
            own.code.add(f"{own.invoke(self._callback.report, literal(0))};")
            own.close_into(body)

    def _discard(self, body: Code) -> None:
        """Frees what C handed over to a callback that did not run."""
        own = Scope(self._unit, self._scope.subject, self._scope.names.taken)
        own.values = dict(self._scope.values)
        for each in self._callback.arguments:
            claim(own, each.shape, own.value(each.source))
        own.close_into(body)

    def _outward(self, value: Value) -> str:
        """Narrow results travel as whole ints."""
        if is_widened(self._callback.type.result):
            return converted(value, self._result.carrier)
        if self._result.java == self._result.carrier:
            return to_c(value, self._callback.type.result)
        narrow = f"({to_c(value, self._callback.type.result)})"
        return converted(from_c(narrow, self._callback.type.result), self._result.carrier)

    def _run(self, target: str) -> bool:
        """Reads the arguments, calls Java and stores what it gives. Tells whether that ends with a return."""
        scope, callback = self._scope, self._callback
        signature = self._unit.surface.signature(callback)
        for each in callback.arguments:
            claim(scope, each.shape, scope.value(each.source))
        texts = read_fields(scope, callback.arguments)
        filled = []
        for each, parameter in zip(callback.arguments, signature.parameters, strict=True):
            if isinstance(each.shape, shapes.Items) and each.shape.numeric and each.shape.writable:
                texts[each.label] = scope.local(
                    str(parameter.type), f"{parameter.name}Array", texts[each.label]
                )
                filled.append((each, texts[each.label]))
            elif gives_handles(self._unit.api, each.shape) and not isinstance(each.shape, shapes.Handle):
                texts[each.label] = scope.local(
                    str(parameter.type), f"{parameter.name}Value", texts[each.label]
                )
        if any(gives_handles(self._unit.api, each.shape) for each in callback.arguments):
            scope.code.add(f"{scope.call}.finish(null);")
        call = f"{target}.call({', '.join(texts[each.label] for each in callback.arguments)})"
        answer = ""
        if signature.result == VOID:
            scope.code.add(f"{call};")
        else:
            answer = scope.local(str(signature.result), "answer", call)
        for each, array in filled:
            with scope.code.when(f"{array} != null" if shapes.is_nullable(each.shape) else None):
                kind = carrier(each.shape.element.ctype) if isinstance(each.shape, shapes.Items) else ""
                address = scope.value(each.source).text
                assert isinstance(each.shape, shapes.Items)
                scope.code.add(copied(each.shape, f"{kind.capitalize()}Buffer.wrap({array})", address))
        answers = [
            scope.local(str(each.type), each.name, f"{answer}.{each.name}()") for each in signature.components
        ]
        return self._answer(
            list(zip(callback.returns, answers or [answer] * len(callback.returns), strict=True))
        )

    def _answer(self, answers: list[tuple[Input, str]]) -> bool:
        """Handles are given away last, once nothing else can be refused."""
        scope, result = self._scope, None
        writer = Writer(scope, Arguments())
        for given, text in answers:
            require(scope, given.shape, text, string_literal(f"the callback's {given.label}"))
            if self._callback.is_limited(given):
                scope.values[answer_name(given)] = writer.value(given.shape, Source(text, given))
        for requirement in self._callback.requirements:
            writer.take(requirement, {})
        for given, text in sorted(answers, key=lambda each: isinstance(each[0].shape, shapes.Handle)):
            address = None if given.name == e.RESULT else scope.values[given.name].text
            with scope.code.when(f"{address} != 0" if address else None):
                if isinstance(given.shape, shapes.Handle):
                    value = Value(
                        f"{text} == null ? 0 : {text}.intoRaw()"
                        if given.shape.nullable
                        else f"{text}.intoRaw()"
                    )
                    if address:
                        scope.code.add(Place(address, given.shape.ctype).store(value))
                    else:
                        result = value
                elif address:
                    writer.put(given.shape, Source(text, given), address)
                else:
                    result = writer.value(given.shape, Source(text, given))
        if self._result.java == "void":
            return False
        scope.code.add(f"return {self._outward(result or literal(0))};")
        return True
