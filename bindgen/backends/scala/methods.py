"""Each safe function as a Scala method that calls Java's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.names import Namespace, identifier
from bindgen.backends.java.safe.surface import Method, Parameter
from bindgen.backends.remarks import described
from bindgen.backends.scala import names
from bindgen.backends.scala.arguments import Arguments
from bindgen.backends.scala.types import Mapping, Types, as_function, from_optional, optional
from bindgen.model import shapes
from bindgen.model.api import BINARY_OPERATORS, COMPARING_OPERATORS

# `//` would begin a comment.
_OPERATORS = {"neg": "unary_-", "pos": "unary_+", "~": "unary_~", "abs": None, "//": None, "//=": None}
_OPERATORS |= {"[]": "apply", "@": "@@", "@=": "@@=", "==": "===", "!=": "=!="}
_NUMBERS = ("byte", "short", "int", "long", "float", "double", "Integer")


@dataclass(frozen=True, slots=True)
class _Parameter:
    name: str
    mapping: Mapping
    default: str = ""

    @property
    def declared(self) -> str:
        return f"{self.name}: {self.mapping.type}" + (f" = {self.default}" if self.default else "")


def members(types: Types, arguments: Arguments, methods: Sequence[Method]) -> Iterator[str]:
    """The members of one class or object."""
    applies = any(each.function.operator or each.function.constructor for each in methods)
    reserved = names.MEMBERS | types.terms | ({"apply"} if applies else set())
    space = Namespace(reserved | {each.name for each in methods})
    operators: set[tuple[str, ...]] = set()
    for method in methods:
        function = method.function
        name = names.quoted(space.claim(method.name) if method.name in reserved else method.name)
        name = "apply" if function.constructor else name
        parameters = _parameters(types, arguments, method)
        aliases = [identifier(each) for each in function.aliases_in("scala") if each != method.name]
        for each in (name, *(names.quoted(space.claim(alias)) for alias in aliases)):
            yield from _overloads(types, method, each, parameters)
        if (symbol := _symbol(method)) and not method.static:
            count = 0 if symbol.startswith("unary_") else max(method.required, 1)
            operands = [_Parameter(each.name, each.mapping) for each in parameters[:count]]
            erased = (symbol, *(each.mapping.type.partition("[")[0] for each in operands))
            if erased not in operators:
                operators.add(erased)
                yield _operator(types, method, symbol, name, operands)


def reflected(types: Types, methods: Sequence[Method]) -> Iterator[str]:
    """The operators of a number on the left of a handle, in a class that has the number as `left`."""
    seen = set()
    for method in methods:
        function, symbol = method.function, _symbol(method)
        if not (symbol and function.operator in (*BINARY_OPERATORS, *COMPARING_OPERATORS)):
            continue
        if not any(each.convert for each in function.arguments.inputs if each.name == function.receiver):
            continue
        shape, nullable = types.java.shown(method.parameters[0].input.shape)
        if isinstance(shape, shapes.Handle) and not nullable and (symbol, shape.handle) not in seen:
            seen.add((symbol, shape.handle))
            result = _result(types, method)
            call = result.from_java.format(f"handle.{names.quoted(method.name)}(right.asJava)")
            head = f"def {symbol}(right: {types.classes[shape.handle]}): {result.type}"
            doc = names.scaladoc(f"Calls `{names.text(function.c_name)}`.")
            body = names.definition(head, f"left.use(handle => {call})")
            yield "\n".join([doc, *_deprecation(types, method), body])


def _symbol(method: Method) -> str | None:
    operator = method.function.operator
    return operator and _OPERATORS.get(operator, operator)


def _parameters(types: Types, arguments: Arguments, method: Method) -> list[_Parameter]:
    space, parameters = Namespace({"asJava", "jvm"}), []
    for each in method.parameters:
        flexible = arguments.mapping(each)
        mapping = flexible or types.value(each.input.shape)
        default = types.default(each.input, plain=bool(flexible)) if each.input.default else ""
        parameters.append(_Parameter(names.quoted(space.claim(each.name)), mapping, default))
    return parameters


def _overloads(types: Types, method: Method, name: str, parameters: Sequence[_Parameter]) -> Iterator[str]:
    """A repeated parameter can stand beside no default, so its overload leaves out those that follow."""
    count = next((at + 1 for at in range(len(parameters)) if _repeats(types, method, at)), 0)
    last = 0 < count == len(parameters) and method.parameters[-1].item
    if last and not any(each.default for each in parameters[:-1]):
        yield _method(types, method, name, [*parameters[:-1], _repeated(types, method, parameters[-1])])
    else:
        yield _method(types, method, name, parameters)
        if count:
            yield _listing(types, method, name, parameters[:count])
    if any(each.buffer for each in method.parameters):
        remark = "C sees what remains of each buffer, in place if it is direct."
        yield _method(types, method, name, _with_buffers(types, method, parameters), remark)


def _repeats(types: Types, method: Method, index: int) -> bool:
    """Whether a list's items can be the last arguments, and be taken for nothing else."""
    parameter, following = method.parameters[index], method.parameters[index + 1 : index + 2]
    if index + 1 < method.required:
        return False
    numeric = any(each.numbers or each.single or each.type.name in _NUMBERS for each in following)
    if parameter.item:
        return not types.java.nullable(parameter.input.shape) and not (parameter.type.is_array and numeric)
    last = not any(each.item for each in method.parameters) and index <= method.required
    return parameter.input.one_or_many and parameter.type.is_array and last and not numeric


def _item(types: Types, parameter: Parameter) -> str:
    shown, _ = types.java.shown(parameter.input.shape)
    assert isinstance(shown, shapes.Items)
    if parameter.type.is_array:
        return parameter.type.name.removesuffix("[]").capitalize()
    return types.value(shown.element).type


def _repeated(types: Types, method: Method, parameter: _Parameter) -> _Parameter:
    java = method.parameters[-1]
    to_java = f"{{}}.toArray[{_item(types, java)}]" if java.type.is_array else parameter.mapping.to_java
    return _Parameter(parameter.name, Mapping(f"{_item(types, java)}*", to_java))


def _listing(types: Types, method: Method, name: str, parameters: Sequence[_Parameter]) -> str:
    """The overload that takes the items of the last of `parameters` one by one."""
    *before, own = parameters
    java = method.parameters[len(before)]
    space, item = Namespace(each.name.strip("`") for each in parameters), _item(types, java)
    # One number alone is the list's own business.
    leading = [space.fresh(each) for each in ("first", "second")[: 1 + java.input.one_or_many]]
    more = space.fresh("more")
    taken = [f"{each.name}: {each.mapping.type}" for each in before]
    taken += [*(f"{each}: {item}" for each in leading), f"{more}: {item}*"]
    items = f"({' +: '.join((*leading, more))})" + f".toArray[{item}]" * java.type.is_array
    manager = space.fresh("manager")
    implicit = f"(implicit {manager}: {types.manager})" if method.factory else ""
    head = names.listed(f"def {name}", taken, f"{implicit}: {_result(types, method).type}")
    body = names.definition(head, f"this.{name}({', '.join([*(each.name for each in before), items])})")
    doc = names.scaladoc(f"The same, with `{own.name.strip('`')}` listed one by one.")
    return "\n".join([doc, *_deprecation(types, method), body])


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
        target, implicit = f"{manager}.asJava", f"(implicit {manager}: {types.manager})"
    arguments = [each.mapping.to_java.format(each.name) for each in parameters]
    if any(each.item and each.type.is_array for each in method.parameters[-1:]):
        arguments[-1] += ": _*"
    call = names.listed(f"{target}.{names.quoted(method.factory or method.name)}", arguments, indent=2)
    head = names.listed(f"def {name}", [each.declared for each in parameters], f"{implicit}: {result.type}")
    if (method.function.function is None or method.function.is_property) and not parameters and not implicit:
        head = f"def {name}: {result.type}"
    call = result.from_java.format(call)
    for each in reversed(parameters):
        if each.mapping.lends:
            call = names.lambda_call(f"{each.name}.use", each.name, call)
    body = names.definition(head, call)
    return "\n".join([_doc(types, method, parameters, remarks), *_deprecation(types, method), body])


def _operator(types: Types, method: Method, symbol: str, name: str, operands: Sequence[_Parameter]) -> str:
    taken = f"({', '.join(each.declared for each in operands)})" if operands else " "
    head = f"def {symbol}{taken}: {_result(types, method).type}"
    passed = "" if method.function.is_property else f"({', '.join(each.name for each in operands)})"
    body = names.definition(head, f"this.{name}{passed}")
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
    if len(function.outputs) == 1 and not function.record:
        tags.append(("return", described(java, function.outputs[0].doc, function.outputs[0].shape)))
    if function.outcome:
        tags.append((f"throws {types.surface.exception}", "if the library reports a failure"))
    return names.scaladoc(names.text(function.doc), " ".join(summary), tags=tags)
