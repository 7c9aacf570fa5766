"""Each safe function as a Scala method that calls Java's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.surface import Method
from bindgen.backends.remarks import described
from bindgen.backends.scala import names
from bindgen.backends.scala.types import Mapping, Types, as_function, from_optional, optional

_OPERATORS = {"neg": "unary_-", "~": "unary_~", "[]": "apply", "@": "@@"}


@dataclass(frozen=True, slots=True)
class _Parameter:
    name: str
    mapping: Mapping
    default: str = ""

    @property
    def declared(self) -> str:
        return f"{self.name}: {self.mapping.type}" + (f" = {self.default}" if self.default else "")


def members(types: Types, methods: Sequence[Method]) -> Iterator[str]:
    """The members of one class or object."""
    reserved = (
        names.MEMBERS | types.terms | ({"apply"} if any(m.function.operator for m in methods) else set())
    )
    space = Namespace(reserved | {each.name for each in methods})
    operators: set[tuple[str, ...]] = set()
    for method in methods:
        name = names.quoted(space.claim(method.name) if method.name in reserved else method.name)
        parameters = _parameters(types, method)
        yield _method(types, method, name, parameters)
        if any(each.buffer for each in method.parameters):
            remark = "C sees what remains of each buffer, in place if it is direct."
            yield _method(types, method, name, _with_buffers(types, method, parameters), remark)
        if method.function.operator and not method.static:
            symbol = _OPERATORS.get(method.function.operator, method.function.operator)
            count = 0 if symbol.startswith("unary_") else max(method.required, 1)
            operands = [_Parameter(each.name, each.mapping) for each in parameters[:count]]
            erased = (symbol, *(each.mapping.type.partition("[")[0] for each in operands))
            if erased not in operators:
                operators.add(erased)
                yield _operator(types, method, symbol, name, operands)


def _parameters(types: Types, method: Method) -> list[_Parameter]:
    space = Namespace({"asJava", "jvm"})
    return [
        _Parameter(
            names.quoted(space.claim(each.name)),
            types.value(each.input.shape),
            types.default(each.input) if each.input.default else "",
        )
        for each in method.parameters
    ]


def _with_buffers(types: Types, method: Method, parameters: Sequence[_Parameter]) -> list[_Parameter]:
    """Only one overload may have defaults. Were all its buffers options, it would erase to the other."""
    options = not all(types.java.nullable(each.input.shape) for each in method.parameters if each.buffer)
    result = []
    for java, each in zip(method.parameters, parameters, strict=True):
        mapping = Mapping(java.buffer.name) if java.buffer else each.mapping
        if java.buffer and options and types.java.nullable(java.input.shape):
            mapping = optional(mapping)
        result.append(_Parameter(each.name, mapping))
    return result


def _result(types: Types, method: Method) -> Mapping:
    function = method.function
    absent = bool(function.outcome and function.outcome.absent)
    if function.record:
        name = types.classes[function.record]
        given = Mapping(name, from_java=f"{name}.fromJava({{}})")
    elif function.outputs:
        given = types.result(function.outputs[0].shape, boxed=absent or function.iterates)
    elif function.iterates:
        return Mapping("Iterator[Unit]", from_java="BindgenConvert.iterator({})(_ => ())")
    else:
        return Mapping("Boolean" if absent else "Unit")
    if function.iterates:
        conversion = f"BindgenConvert.iterator({{}})({as_function(given.from_java)})"
        return Mapping(f"Iterator[{given.type}]", from_java=conversion)
    return from_optional(given) if absent else given


def _method(types: Types, method: Method, name: str, parameters: Sequence[_Parameter], *remarks: str) -> str:
    result, implicit = _result(types, method), ""
    target = f"jvm.{names.quoted(method.owner)}" if method.static else "asJava"
    if method.factory:
        manager = Namespace(each.name for each in parameters).fresh("manager")
        target, implicit = f"{manager}.asJava", f"(implicit {manager}: Manager)"
    arguments = [each.mapping.to_java.format(each.name) for each in parameters]
    call = names.listed(f"{target}.{names.quoted(method.factory or method.name)}", arguments, indent=2)
    head = names.listed(f"def {name}", [each.declared for each in parameters], f"{implicit}: {result.type}")
    if method.function.function is None and not parameters and not implicit:
        head = f"def {name}: {result.type}"
    body = names.definition(head, result.from_java.format(call))
    return "\n".join([_doc(types, method, parameters, remarks), *_deprecation(types, method), body])


def _operator(types: Types, method: Method, symbol: str, name: str, operands: Sequence[_Parameter]) -> str:
    taken = f"({', '.join(each.declared for each in operands)})" if operands else " "
    head = f"def {symbol}{taken}: {_result(types, method).type}"
    body = names.definition(head, f"this.{name}({', '.join(each.name for each in operands)})")
    return "\n".join(
        [names.scaladoc(f"The same as `{name.strip('`')}`."), *_deprecation(types, method), body]
    )


def _deprecation(types: Types, method: Method) -> Iterator[str]:
    if (reason := method.function.deprecated) is not None:
        message = string_literal(reason or "The header marks it deprecated.")
        yield f"@deprecated({message}, {string_literal(types.api.library.version)})"


def _doc(types: Types, method: Method, parameters: Sequence[_Parameter], remarks: Sequence[str]) -> str:
    function, java = method.function, types.java
    summary = [f"{'Calls' if function.function else 'Reads'} `{names.text(function.c_name)}`.", *remarks]
    if method.factory:
        summary.append("The implicit manager owns what it makes.")
    if function.iterates:
        summary.append("Each step of the iterator is one call.")
    tags = [
        (f"param {each.name}", described(java, given.input.doc, given.input.shape, given.input))
        for each, given in zip(parameters, method.parameters, strict=True)
    ]
    if len(function.outputs) == 1:
        tags.append(("return", described(java, function.outputs[0].doc, function.outputs[0].shape)))
    if function.outcome:
        tags.append((f"throws {types.surface.exception}", "if the library reports a failure"))
    return names.scaladoc(names.text(function.doc), " ".join(summary), tags=tags)
