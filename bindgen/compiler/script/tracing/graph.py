"""A trace as a straight-line Python function, which is compiled as any other is."""

import inspect
import keyword
import linecache
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from bindgen.build.cache import cache_key
from bindgen.compiler.script.host.functions import hints, location_of
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.tracing.inputs import annotation_of, static_type
from bindgen.compiler.script.tracing.recorder import Recorder
from bindgen.compiler.script.tracing.values import Node
from bindgen.model.problems import BindgenError, Problem


def record(function: Callable[..., Any], examples: Sequence[Any]) -> tuple[Callable[..., Any], str]:
    """The graph's function, and its text."""
    name = getattr(function, "__name__", type(function).__name__.lower())
    name = name if name.isidentifier() and not keyword.iskeyword(name) else "traced"
    parameters = _parameters(function, examples)
    declared = hints(
        function if inspect.isroutine(function) or hasattr(function, "__wrapped__") else _call(function)
    )
    recorder = Recorder(function, [name, *(each.name for each in parameters)])
    shown: dict[str, object] = {}
    inputs = []
    for each, example in zip(parameters, examples, strict=True):
        try:
            shown[each.name] = annotation_of(example)
        except Unsupported as refusal:
            shown[each.name] = refusal
        type_ = static_type(declared[each.name]) if each.name in declared else None
        inputs.append(Node(recorder, each.name, example, f"the input `{each.name}`", type_))
    recorder.run(inputs, lambda values: function(*values))

    annotations = {
        each.name: _chosen(function, each.name, declared, recorder.wanted, shown) for each in parameters
    }
    body = "".join(f"    {line}\n" for line in recorder.lines)
    defaults = {
        each.name: recorder.written(each.default)[0] for each in parameters if each.default is not each.empty
    }

    def text(*, typed: bool) -> str:
        listed = [
            each
            + f": {static_type(annotation)}" * typed
            + (f" = {defaults[each]}" if each in defaults else "")
            for each, annotation in annotations.items()
        ]
        return f"def {name}({', '.join(listed)}):\n{body}"

    graph = _defined(function, name, text(typed=False), recorder.names)
    graph.__annotations__ = dict(annotations)
    if "return" in declared and static_type(declared["return"]):
        graph.__annotations__["return"] = declared["return"]
    graph.__doc__ = inspect.getdoc(function) if inspect.isroutine(function) else None
    return graph, text(typed=True)


def _call(function: Callable[..., Any]) -> Callable[..., Any]:
    return getattr(function, "func", type(function).__call__)


def _parameters(function: Callable[..., Any], examples: Sequence[Any]) -> list[inspect.Parameter]:
    """One for each example. Any others keep their defaults, and are not the graph's."""
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*examples).arguments
    except TypeError as error:
        cause = f"the examples do not fit the function's parameters: {error}"
        raise BindgenError(Problem(cause, "give one example for each", location_of(function))) from None
    found: list[inspect.Parameter] = []
    for name, value in bound.items():
        each = signature.parameters[name]
        if each.kind is each.VAR_POSITIONAL:
            found = [earlier.replace(default=each.empty) for earlier in found]
            found += [
                inspect.Parameter(f"{name}_{at}", each.POSITIONAL_OR_KEYWORD) for at in range(len(value))
            ]
        else:
            found.append(each)
    return found


def _chosen(function: Callable[..., Any], name: str, *sources: Mapping[str, object]) -> object:
    """The function's own annotation, or else that of the op that takes it, or else the example's type."""
    *annotated, shown = sources
    for source in annotated:
        if name in source and static_type(source[name]):
            return source[name]
    if isinstance(refusal := shown[name], Unsupported):
        cause = f"the type of `{name}` is not known: {refusal.cause}"
        raise BindgenError(Problem(cause, f"annotate it, or {refusal.fix}", location_of(function)))
    return shown[name]


def _defined(function: Callable[..., Any], name: str, text: str, names: Mapping[str, object]) -> Any:
    """The compiler reads source through linecache, and names files from the folder of the first."""
    location = location_of(function)
    file = str(Path(location.file if location else "").parent / f"<trace {cache_key(text)[:8]}>")
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    namespace = {"__name__": getattr(function, "__module__", None) or "__main__", **names}
    exec(compile(text, file, "exec"), namespace)
    return namespace[name]
