"""The overloads of each safe function. One has the body, and the rest lead to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe import code
from bindgen.backends.java.safe.calls import call_body
from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.notes import notes, tag
from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.surface import Method, Parameter
from bindgen.backends.java.safe.types import BOOLEAN, VOID, JavaType, jdk
from bindgen.backends.java.safe.values import converted, literal
from bindgen.model import shapes


@dataclass(frozen=True, slots=True)
class _Overload:
    """The first `count` parameters, with arrays as `buffers` or not."""

    method: Method
    count: int
    buffers: bool

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self.method.parameters[: self.count]

    @property
    def is_full(self) -> bool:
        return self.count == len(self.method.parameters) and (
            self.buffers or not any(each.buffer for each in self.parameters)
        )

    def type_of(self, parameter: Parameter) -> JavaType:
        return parameter.buffer if self.buffers and parameter.buffer else parameter.type

    def declared(self, *first: str) -> str:
        return ", ".join([*first, *(f"{self.type_of(each)} {each.name}" for each in self.parameters)])


def _overloads(method: Method) -> Iterator[_Overload]:
    for count in range(len(method.parameters), method.required - 1, -1):
        yield _Overload(method, count, buffers=False)
        if any(each.buffer for each in method.parameters[:count]):
            yield _Overload(method, count, buffers=True)


def members(unit: Unit, method: Method) -> Iterator[str]:
    """The methods of its own class."""
    static = "static " * method.static
    manager = Namespace(each.name for each in method.parameters).fresh("manager") if method.factory else None
    for overload in _overloads(method):
        head = f"public {static}{method.result} {method.name}({overload.declared()})"
        if overload.is_full and not (manager or method.function.iterates):
            body: code.Code | str = call_body(unit, method, None)
        else:
            body = _delegation(unit, overload, "", "null" if manager else None)
        yield code.method(head, body, _doc(unit, overload), *_annotations(method))
    if manager or method.function.iterates:
        full = _Overload(method, len(method.parameters), buffers=True)
        declared = full.declared(f"Manager {manager}") if manager else full.declared()
        head = f"{static}{_stepped(unit, method)} {_core(method)}({declared})"
        yield code.method(head if manager else f"private {head}", call_body(unit, method, manager))


def factories(unit: Unit, method: Method) -> Iterator[str]:
    """The methods of `Manager`."""
    for overload in _overloads(method):
        head = f"public final {method.result} {method.factory}({overload.declared()})"
        body = _delegation(unit, overload, f"{method.owner}.", "bindgenManager()")
        doc = _doc(unit, overload, "This manager owns what it makes.")
        yield code.method(head, body, doc, *_annotations(method))


def _annotations(method: Method) -> list[str]:
    return ["@Deprecated"] if method.function.deprecated is not None else []


def _core(method: Method) -> str:
    """The method with the body. A leading manager tells it apart, and else its name does."""
    return f"bindgenNext_{method.name}" if method.function.iterates else method.name


def _stepped(unit: Unit, method: Method) -> JavaType:
    if not method.function.iterates:
        return method.result
    given = unit.surface.given(method.function)
    return BOOLEAN if given == VOID else jdk("Optional", given)


def _delegation(unit: Unit, overload: _Overload, owner: str, manager: str | None) -> str:
    method = overload.method
    arguments = [manager] if manager else []
    for each in overload.parameters:
        wrapped = f"{each.buffer}.wrap({each.name})"
        if overload.buffers or not each.buffer:
            arguments.append(each.name)
        elif unit.types.nullable(each.input.shape):
            arguments.append(f"{each.name} == null ? null : {wrapped}")
        else:
            arguments.append(
                f"{each.buffer}.wrap(Objects.requireNonNull({each.name}, {string_literal(each.name)}))"
            )
    arguments += [_default(unit, each) for each in method.parameters[overload.count :]]
    call = f"{owner}{_core(method)}({', '.join(arguments)})"
    if method.function.iterates:
        how = "whileTrue" if _stepped(unit, method) == BOOLEAN else "whilePresent"
        return f"return () -> BindgenIterator.{how}(() -> {call});"
    return f"{call};" if method.result == VOID else f"return {call};"


def _default(unit: Unit, parameter: Parameter) -> str:
    assert parameter.input.default
    value, (shape, _) = parameter.input.default.value, unit.types.shown(parameter.input.shape)
    if value is None:
        return f"({parameter.buffer}) null" if parameter.buffer else "null"
    if isinstance(value, str):
        return f"Path.of({string_literal(value)})" if parameter.type == jdk("Path") else string_literal(value)
    if isinstance(shape, shapes.Choice):
        enum = unit.api.enums[shape.enum]
        named = [
            name
            for each, name in zip(enum.members, unit.surface.constants(enum), strict=True)
            if each.value == value
        ]
        return f"{parameter.type}.{named[0]}" if named else f"{parameter.type}.of({literal(value).text})"
    java = unit.types.value(shape).name
    if java == "boolean":
        return str(bool(value)).lower()
    number = literal(float(value) if java in ("float", "double") else int(value))
    return f"{number.text}L" if java == "long" and number.type == "int" else converted(number, java)


def _doc(unit: Unit, overload: _Overload, *remarks: str) -> str:
    method, function = overload.method, overload.method.function
    verb = "Calls" if function.function else "Reads"
    paragraphs = [" ".join([f"{verb} <code>{escape(function.c_name)}</code>.", *remarks])]
    if omitted := method.parameters[overload.count :]:
        listed = ", ".join(f"{each.name} = {_default(unit, each)}" for each in omitted)
        paragraphs.append(f"It passes <code>{escape(listed)}</code>.")
    if overload.buffers:
        paragraphs.append(
            "C sees what remains of each buffer, in place if it is direct. Positions do not move."
        )
    if function.iterates:
        paragraphs.append("Each step of an iteration is one call, so a second iteration continues the first.")
    tags = [
        tag(f"@param {each.name}", each.input.doc, notes(unit, each.input.shape, each.input))
        for each in overload.parameters
    ]
    if len(function.outputs) == 1:
        tags.append(tag("@return", function.outputs[0].doc, notes(unit, function.outputs[0].shape)))
    if function.outcome:
        tags.append(f"@throws {unit.surface.exception} if the library reports a failure")
    return javadoc(function.doc, *paragraphs, *filter(None, tags), deprecated=function.deprecated)
