"""The overloads of each safe function. One has the body, and the rest lead to it."""

from collections.abc import Iterator

from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe import code
from bindgen.backends.java.safe.calls import call_body
from bindgen.backends.java.safe.defaults import default_text
from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.overloads import Form, Overload, Taken, full, overloads
from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.surface import Method, Parameter
from bindgen.backends.java.safe.types import BOOLEAN, VOID, JavaType, jdk
from bindgen.model.api import HandleType


def members(unit: Unit, method: Method) -> Iterator[str]:
    """The methods of its own class."""
    static = "static " * method.static
    manager = Namespace(each.name for each in method.parameters).fresh("manager") if method.factory else None
    apart = bool(manager or method.function.iterates)
    for name in (method.name, *method.aliases):
        for overload in overloads(method):
            head = f"public {static}{method.result} {name}({overload.declared()})"
            if overload.is_full and name == method.name and not apart:
                body = call_body(unit, method, None)
            else:
                body = _delegation(unit, overload, "", "null" if manager else None)
            yield code.method(head, body, _doc(unit, overload), *_annotations(method))
    if apart:
        declared = full(method).declared(*([f"{unit.surface.manager} {manager}"] if manager else []))
        head = f"{static}{_stepped(unit, method)} {_core(method)}({declared})"
        yield code.method(head if manager else f"private {head}", call_body(unit, method, manager))


def factories(unit: Unit, method: Method) -> Iterator[str]:
    """The methods of the manager."""
    for overload in overloads(method):
        head = f"public final {method.result} {method.factory}({overload.declared()})"
        body = _delegation(unit, overload, f"{method.owner}.", "bindgenManager()")
        doc = _doc(unit, overload, "This manager owns what it makes.")
        yield code.method(head, body, doc, *_annotations(method))


def conversions(unit: Unit, handle: HandleType) -> Iterator[str]:
    """The methods that make a handle from a number for one call. It has no manager, and no backstop."""
    for java, method in unit.surface.conversions(handle.name).items():
        first, *imaginary = method.parameters
        value = "value" if first.type == java else f"({first.type}) value"
        arguments = ", ".join([f"{unit.surface.manager}.BINDGEN_NONE", value, *["0"] * len(imaginary)])
        yield code.method(
            f"public static {method.result} bindgenOf({java} value)",
            f"return {method.owner}.{method.name}({arguments});",
            javadoc("For the Scala and Clojure packages: a handle that only its caller's close() frees."),
        )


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


def _delegation(unit: Unit, overload: Overload, owner: str, manager: str | None) -> code.Code:
    method, body = overload.method, code.Code()
    names = Namespace(each.name for each in method.parameters)
    temporaries: list[str] = []

    def temporary(parameter: Parameter, number: str) -> str:
        name = names.fresh(f"{parameter.name.rstrip('_')}Handle")
        temporaries.append(f"{parameter.type} {name} = {parameter.type}.bindgenOf({number})")
        return name

    arguments = [manager] if manager else []
    for each in overload.taken:
        number = each.form is Form.NUMBER
        arguments.append(temporary(each.parameter, each.parameter.name) if number else _passed(unit, each))
    for omitted in overload.omitted:
        arguments.append(text := default_text(unit, omitted))
        if omitted.numbers and text != "null":
            arguments[-1] = temporary(omitted, text)
    call = f"{owner}{_core(method)}({', '.join(arguments)})"
    statement = f"{call};" if method.result == VOID else f"return {call};"
    if method.function.iterates:
        how = "whileTrue" if _stepped(unit, method) == BOOLEAN else "whilePresent"
        body.add(f"return () -> BindgenIterator.{how}(() -> {call});")
    elif temporaries:
        with body.block(f"try ({'; '.join(temporaries)})"):
            body.add(statement)
    else:
        body.add(statement)
    return body


def _passed(unit: Unit, taken: Taken) -> str:
    """The argument as the body takes it."""
    parameter, name = taken.parameter, taken.parameter.name
    if taken.form is Form.SEVERAL:
        return f"BindgenValues.joined(new {parameter.type} {{{name}}}, {taken.more})"
    if taken.form is Form.SINGLE and parameter.type.is_array:
        return f"new {parameter.type} {{{name}}}"
    if taken.form is Form.SINGLE:
        return f"{parameter.type}.valueOf({name})"
    if taken.form is Form.SPREAD and not parameter.type.is_array:
        wrap = "Arrays.asList"
    elif taken.form is Form.PLAIN and parameter.buffer:
        wrap = f"{parameter.buffer}.wrap"
    else:
        return name
    if unit.types.nullable(parameter.input.shape):
        return f"{name} == null ? null : {wrap}({name})"
    return f"{wrap}(Objects.requireNonNull({name}, {string_literal(name)}))"


def _doc(unit: Unit, overload: Overload, *remarks: str) -> str:
    function = overload.method.function
    verb = "Calls" if function.function else "Reads"
    paragraphs = [" ".join([f"{verb} <code>{escape(function.c_name)}</code>.", *remarks])]
    if overload.omitted:
        listed = ", ".join(f"{each.name} = {default_text(unit, each)}" for each in overload.omitted)
        paragraphs.append(f"It passes <code>{escape(listed)}</code>.")
    if overload.has(Form.BUFFER):
        paragraphs.append(
            "C sees what remains of each buffer, in place if it is direct. Positions do not move."
        )
    if function.iterates:
        paragraphs.append("Each step of an iteration is one call, so a second iteration continues the first.")
    tags = []
    for each in overload.taken:
        given, primitive = each.parameter.input, each.form in (Form.SINGLE, Form.SEVERAL, Form.NUMBER)
        nullable = unit.types.nullable(given.shape) and not primitive
        tags.append(
            unit.tag(f"@param {each.parameter.name}", given.doc, given.shape, given, nullable=nullable)
        )
    if len(function.outputs) == 1 and not function.record:
        tags.append(unit.tag("@return", function.outputs[0].doc, function.outputs[0].shape))
    if function.outcome:
        tags.append(f"@throws {unit.surface.exception} if the library reports a failure")
    return javadoc(function.doc, *paragraphs, *filter(None, tags), deprecated=function.deprecated)
