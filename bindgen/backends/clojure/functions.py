"""Each safe function as a `defn` that calls Java's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bindgen.backends.clojure import names
from bindgen.backends.clojure.names import Symbols, body, definition, docstring, form, indented, literal_map
from bindgen.backends.clojure.values import Values
from bindgen.backends.java.safe.surface import Method
from bindgen.backends.remarks import described
from bindgen.model import shapes
from bindgen.model.slots import Input

_MAX_PARAMETERS = 20
# A function with more parameters can take and give no primitives.
_MAX_PRIMITIVE_PARAMETERS = 4
# Clojure's own numbers are longs and doubles.
_WIDENED = {"byte": "long", "short": "long", "int": "long", "float": "double"}
_PRIMITIVE_HINTS = {java: f"^{_WIDENED.get(java, java)} " for java in (*_WIDENED, "long", "double")}


@dataclass(frozen=True, slots=True)
class _Parameter:
    name: str
    input: Input
    buffer: bool = False


def function(values: Values, method: Method, name: str) -> str:
    parameters = _parameters(method, name)
    required = len(parameters) - len(method.parameters) + method.required
    defaults = [values.default(each.input) for each in parameters[required:]]
    call = _call(values, method, parameters)
    attributes = []
    if (reason := method.function.deprecated) is not None:
        attributes.append((":deprecated", names.string(" ".join(reason.split())) if reason else "true"))
    if len(parameters) > _MAX_PARAMETERS:
        listed = [f"[{_names(parameters[:count])}]" for count in range(required, len(parameters) + 1)]
        attributes.append((":arglists", f"'({' '.join(listed)})"))
        given = f"(rt/arguments {names.string(name)} arguments {required} [{' '.join(defaults)}])"
        arities = [("[& arguments]", body(f"{values.core('let')} [{listed[-1]} {given}]", call))]
    elif parameters and parameters[-1].input.varargs and required >= len(parameters) - 1:
        *before, last = parameters
        taken = " ".join([*(each.name for each in before), "&", last.name])
        spread = f"{values.core('let')} [{last.name} (rt/spread {last.name})]"
        arities = [(f"{_result_hint(values, method, {})}[{taken}]", body(spread, call))]
    else:
        arities = list(_arities(values, method, name, parameters, defaults))
    if _is_direct(method) and not defaults and len(parameters) <= _MAX_PARAMETERS:
        attributes += _inline(values, method, parameters)
    forms = [literal_map(attributes)] if attributes else []
    if len(arities) == 1:
        forms += arities[0]
    else:
        forms += [f"({taken}\n {indented(each, 1)})" for taken, each in arities]
    return definition(f"defn {name}", _doc(values, method, parameters), *forms)


def _arities(
    values: Values, method: Method, name: str, parameters: Sequence[_Parameter], defaults: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """The first optional argument may instead be a map of any of them, unless it is a map itself."""
    required = len(parameters) - len(defaults)
    for count in range(required, len(parameters) + 1):
        taken = parameters[:count]
        call = form(name, *(each.name for each in taken), *defaults[count - required :])
        call = _call(values, method, parameters) if count == len(parameters) else call
        if count != required + 1 or not _takes_options(values, parameters[required:]):
            yield _signature(values, method, taken), call
            continue
        optional, given = parameters[required:], taken[-1].name
        keys = names.keywords(each.input.label for each in optional)
        pairs = " ".join(f"{key} {default}" for key, default in zip(keys, defaults, strict=True))
        binding = f"{values.core('let')} [[{_names(optional)}]\n      (rt/named {given} [{pairs}])]"
        named = body(binding, form(name, *(each.name for each in parameters)))
        test = f"if ({values.core('map?')} {given})"
        yield _signature(values, method, taken, boxed=given), body(test, named, call)


def _takes_options(values: Values, optional: Sequence[_Parameter]) -> bool:
    return not any(isinstance(values.java.shown(each.input.shape)[0], shapes.Struct) for each in optional)


def _parameters(method: Method, own: str) -> list[_Parameter]:
    """The receiver comes first, for `->` and `doto`."""
    inputs = [each for each in method.function.arguments.inputs if each.name == method.function.receiver]
    inputs += [each.input for each in method.parameters]
    space = Symbols({own, *names.SPECIAL})
    buffers = {each.input.name for each in method.parameters if each.buffer}
    return [_Parameter(space.claim(names.symbol(each.label)), each, each.name in buffers) for each in inputs]


def _names(parameters: Sequence[_Parameter]) -> str:
    return " ".join(each.name for each in parameters)


def _signature(values: Values, method: Method, parameters: Sequence[_Parameter], boxed: str = "") -> str:
    hints = _PRIMITIVE_HINTS if len(parameters) <= _MAX_PRIMITIVE_PARAMETERS else {}
    taken = (
        hints.get(values.java.value(each.input.shape).name, "") * (each.name != boxed) + each.name
        for each in parameters
    )
    return f"{_result_hint(values, method, hints)}[{' '.join(taken)}]"


def _result_hint(values: Values, method: Method, primitives: Mapping[str, str]) -> str:
    function = method.function
    if method.result.is_primitive:
        return primitives.get(method.result.name, "")
    plain = function.outputs and not function.record and not function.iterates
    return values.hint(function.outputs[0].shape) if plain else ""


def _invocation(values: Values, method: Method, parameters: Sequence[_Parameter]) -> str:
    given = (f"(rt/many {each.name})" if each.input.one_or_many else each.name for each in parameters)
    arguments = [
        values.to_java(each.input.shape, value, buffer=each.buffer)
        for each, value in zip(parameters, given, strict=True)
    ]
    head = f"{values.surface.package}.{method.owner}/" if method.static else "."
    return form(head + method.name, *arguments)


def _call(values: Values, method: Method, parameters: Sequence[_Parameter]) -> str:
    function, call = method.function, _invocation(values, method, parameters)
    if function.iterates:
        step = body(f"{values.core('fn')} [given]", _given(values, method, "given"))
        return form("rt/steps", step, call)
    if function.record or (function.outputs and _absent(method)):
        present = f"(rt/optional-> {indented(call, 15)})" if _absent(method) else call
        binding = f"{values.core('when-some' if _absent(method) else 'let')} [given "
        call = body(f"{binding}{indented(present, len(binding) + 1)}]", _given(values, method, "given"))
    elif function.outputs:
        call = values.result(function.outputs[0].shape, call)
        if wide := _WIDENED.get(method.result.name):
            call = form(values.core(wide), call)
    for each in reversed(parameters):
        if each.input.convert and isinstance(shape := each.input.shape, shapes.Handle):
            call = body(f"rt/converting [{each.name} {values.maker(shape.handle)}]", call)
    return body("rt/checked", call) if _can_fail(method) else call


def _absent(method: Method) -> bool:
    return bool(method.function.outcome and method.function.outcome.absent)


def _given(values: Values, method: Method, value: str) -> str:
    """What one successful call gives."""
    function = method.function
    if not function.record:
        return values.result(function.outputs[0].shape, value) if function.outputs else "true"
    hinted = f"^{values.java_class(function.record)} {value}"
    read = [values.result(each.shape, f"(.{each.name} {hinted})", stored=True) for each in method.components]
    return literal_map(list(zip(names.keywords(each.label for each in function.outputs), read, strict=True)))


def _can_fail(method: Method) -> bool:
    """Besides by its outcome, a call fails where C gives a null pointer or a tag that it should not."""
    plain = all(isinstance(each.shape, shapes.Scalar | shapes.Truth) for each in method.function.outputs)
    converts = any(each.convert for each in method.function.arguments.inputs)
    return method.function.outcome is not None or converts or not plain


def _is_direct(method: Method) -> bool:
    """Whether the function does no more than call Java, so that its own call would be most of its cost."""
    inputs = (each.shape for each in method.function.arguments.inputs)
    plain = all(
        not each.path
        if isinstance(each, shapes.Text)
        else isinstance(each, shapes.Scalar | shapes.Truth | shapes.Handle)
        for each in inputs
    )
    return plain and not _can_fail(method) and not method.function.record


def _inline(values: Values, method: Method, parameters: Sequence[_Parameter]) -> Iterator[tuple[str, str]]:
    """The compiler then calls Java itself, with primitives whatever their number."""
    owner = f"{values.surface.package}.{method.owner}"
    types = " ".join(values.java.value(each.input.shape).qualified for each in parameters)
    head = f"rt/inline-static '{owner}" if method.static else "rt/inline-method"
    yield ":inline", form(head, names.string(method.name), f"'[{types}]", f"'{method.result.name}")
    yield ":inline-arities", f"#{{{len(parameters)}}}"


def _doc(values: Values, method: Method, parameters: Sequence[_Parameter]) -> str:
    function = method.function
    summary = [f"{'Calls' if function.function else 'Reads'} `{function.c_name}`."]
    given = [
        "; ".join(filter(None, (values.noun(each.shape), described(values.java, each.doc, each.shape))))
        for each in function.outputs
    ]
    if function.record:
        given = [f"a map of {' '.join(names.keywords(each.label for each in function.outputs))}"]
    if function.iterates:
        summary.append(f"Returns a lazy sequence, one call an element, of: {(given or ['true'])[0]}.")
    elif given:
        summary.append(f"Returns {given[0]}{', or nil where there is none' * _absent(method)}.")
    elif _absent(method):
        summary.append("Returns a boolean.")
    if function.outcome:
        summary.append("A failure throws ex-info with :code and :kind.")
    lines = []
    for each in parameters:
        shape = each.input.shape
        default = f"{values.default(each.input)} by default" if each.input.default else ""
        noun = values.noun(shape) + ", or a number" * (each.input.convert or each.input.one_or_many)
        parts = (noun, described(values.java, each.input.doc, shape, each.input), default)
        lines.append(f"{each.name} - {'; '.join(filter(None, parts))}")
    return docstring(function.doc, "\n".join(summary), "\n".join(lines))
