"""A safe function's definition: its signature and docstring around its body."""

import re
from collections.abc import Collection

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.safe import parameters
from bindgen.backends.python.safe.calls import CallBody, framed
from bindgen.backends.python.safe.context import Context, qualified
from bindgen.backends.python.safe.hints import hint, is_tuple, optional
from bindgen.backends.python.safe.quick import quick_lines
from bindgen.backends.python.safe.scope import Scope
from bindgen.backends.python.source import Block, indented, literal
from bindgen.lower.steps import CallSteps
from bindgen.model.api import SafeFunction
from bindgen.model.shapes import Items
from bindgen.model.slots import Input


def item_hint(context: Context, function: SafeFunction) -> str:
    """What one successful call gives."""
    if function.record:
        return context.type_name(function.record)
    if is_tuple(function) and isinstance(items := function.outputs[0].shape, Items):
        return f"tuple[{hint(context, items.element, to_c=False)}, ...]"
    return hint(context, function.outputs[0].shape, to_c=False) if function.outputs else "None"


def result_hint(context: Context, function: SafeFunction) -> str:
    item = item_hint(context, function)
    if function.iterates:
        return f"Iterator[{item}]"
    if function.outcome and function.outcome.absent:
        return optional(item) if function.outputs else "bool"
    return item


def parameter_names(context: Context, function: SafeFunction) -> dict[str, str]:
    names = Scope(context, ["manager", *context.type_names]).names
    if parameters.is_namespaced(function):
        names.release("max", "min")
    inputs = function.arguments.inputs
    return {
        each.name: "self" if each.name == function.receiver else names.claim(each.python_name or each.label)
        for each in inputs
    }


def definition(context: Context, call: CallSteps, name: str, hidden: Collection[str] = ()) -> Block:
    """`hidden` are the other members of its class or module."""
    function = call.function
    objects = parameter_names(context, function)
    scope = Scope(context, ["manager", *context.type_names, *objects.values()])
    scope.objects = dict(objects)
    given = [each for each in function.arguments.inputs if each.name != function.receiver]
    listed = parameters.declared(context, function, objects, hidden)
    is_property = function.is_property or not function.function
    takes_manager = call.creates and not is_property
    if takes_manager:
        listed = [*parameters.keyword_only(listed), f"manager: {context.manager} | None = None"]

    prologue = []
    for each in given:
        starred = any(text.startswith(f"*{objects[each.name]}:") for text in listed)
        prologue += parameters.normalised(scope, each, starred=starred)
    quick = quick_lines(scope, call, takes_manager)
    # Any call may run a callback that an earlier one registered.
    calls_back = bool(context.api.callbacks and function.function and not function.function.short)
    body = framed(CallBody(scope, call).lines(), "manager" if takes_manager else "", always=calls_back)
    if function.iterates:
        step, item = scope.local("step"), qualified(item_hint(context, function), objects.values())
        converted = [objects[each.name] for each in given if each.convert]
        body = [f"nonlocal {', '.join(converted)}"] * bool(converted) + body
        body = ["", f"def {step}() -> {item}:", *indented(body), "", f"return _rt.iterate({step})"]
    if function.deprecated is not None:
        prologue.insert(0, f"_rt.deprecated({literal(name)}, {literal(function.deprecated)})")
    shadowed = {*objects.values(), *(() if function.owner else hidden)}
    body = [_unshadowed(line, shadowed) for line in (*prologue, *quick, *body)]

    first = ["self"] if function.receiver else [scope.names.peek("cls")] * (name == "__new__")
    decorators = ["@property"] if is_property else ["@staticmethod"] * bool(function.owner and not first)
    result = qualified(result_hint(context, function), hidden)
    return Block(
        [*decorators, f"def {name}({', '.join(first + listed)}) -> {result}:"], _doc(function, objects), body
    )


def _unshadowed(line: str, shadowed: Collection[str]) -> str:
    """The statement, for a place where a built-in function that it calls has another meaning."""
    names = "|".join(each for each in ("bool", "float", "max", "min") if each in shadowed)
    pattern = rf'"(?:[^"\\]|\\.)*"|(?<![\w.])({names})\('
    return re.sub(pattern, lambda it: f"builtins.{it[0]}" if it[1] else it[0], line) if names else line


def _doc(function: SafeFunction, names: dict[str, str]) -> str:
    paragraphs = [function.doc]
    if function.function:
        paragraphs.append(f"Calls `{function.c_name}`.")
    if function.deprecated is not None:
        paragraphs.append(f"Deprecated: {function.deprecated}" if function.deprecated else "Deprecated.")
    notes = {names[each.name]: _note(each) for each in function.arguments.inputs}
    for title, entries in (
        ("Args", notes),
        ("Returns", {each.python_name or each.label: each.doc for each in function.outputs}),
    ):
        if described := [f"    {name}: {' '.join(text.split())}" for name, text in entries.items() if text]:
            paragraphs.append("\n".join([f"{title}:", *described]))
    return "\n\n".join(filter(None, paragraphs))


def _note(given: Input) -> str:
    notes = {"always": "The call consumes it.", "success": "The call consumes it, if it succeeds.", None: ""}
    return f"{given.doc} {notes[given.consumed]}{' Its brief borrows end.' * given.invalidates}".strip()


def record_class(context: Context, function: SafeFunction) -> Block:
    """The named tuple of a function's outputs."""
    names: Namespace = context.members(["count", "index"])
    fields = {
        names.claim(label if label[:1].isalpha() else f"item_{label}"): each
        for label, each in ((each.python_name or each.label, each) for each in function.outputs)
    }
    body = [
        f"{name}: {qualified(hint(context, each.shape, to_c=False), fields)}" for name, each in fields.items()
    ]
    head = f"class {context.type_name(function.record or '')}(NamedTuple):"
    return Block([head], f"What `{function.c_name}` gives.", ["", *body])
