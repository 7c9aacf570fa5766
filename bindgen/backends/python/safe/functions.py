"""A safe function's definition: its signature and docstring around its body."""

from collections.abc import Collection, Sequence

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.safe.calls import CallBody, framed
from bindgen.backends.python.safe.context import Context, qualified
from bindgen.backends.python.safe.enums import member_for
from bindgen.backends.python.safe.hints import hint, optional
from bindgen.backends.python.safe.scope import Scope
from bindgen.backends.python.source import Block, indented, literal
from bindgen.lower.steps import CallSteps
from bindgen.model import shapes
from bindgen.model.api import SafeFunction
from bindgen.model.slots import Input


def item_hint(context: Context, function: SafeFunction) -> str:
    """What one successful call gives."""
    if len(function.outputs) > 1:
        return context.type_name(function.record or "")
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
    inputs = function.arguments.inputs
    return {
        each.name: "self" if each.name == function.receiver else names.claim(each.label) for each in inputs
    }


def definition(context: Context, call: CallSteps, name: str, hidden: Collection[str] = ()) -> Block:
    """`hidden` are the other members of its class."""
    function = call.function
    objects = parameter_names(context, function)
    scope = Scope(context, ["manager", *context.type_names, *objects.values()])
    scope.objects = objects
    given = [each for each in function.arguments.inputs if each.name != function.receiver]
    parameters = ["self"] * bool(function.receiver) + _parameters(context, given, objects, hidden)
    takes_manager = call.creates and function.function is not None
    if takes_manager:
        parameters += ["*"] * ("*" not in parameters) + ["manager: Manager | None = None"]

    # Any call may run a callback that an earlier one registered.
    calls_back = bool(context.api.callbacks and function.function and not function.function.short)
    body = framed(CallBody(scope, call).lines(), "manager" if takes_manager else "", always=calls_back)
    if function.iterates:
        step, item = scope.local("step"), qualified(item_hint(context, function), objects.values())
        body = ["", f"def {step}() -> {item}:", *indented(body), "", f"return _rt.iterate({step})"]
    if function.deprecated is not None:
        body.insert(0, f"_rt.deprecated({literal(name)}, {literal(function.deprecated)})")

    decorators = (
        ["@property"]
        if not function.function
        else ["@staticmethod"] * bool(function.owner and not function.receiver)
    )
    head = f"def {name}({', '.join(parameters)}) -> {qualified(result_hint(context, function), hidden)}:"
    return Block([*decorators, head], _doc(function, objects), body)


def _parameters(
    context: Context, inputs: Sequence[Input], names: dict[str, str], hidden: Collection[str]
) -> list[str]:
    """One with no default that follows one with a default can only be given by keyword."""
    listed: list[str] = []
    for index, each in enumerate(inputs):
        if not each.default and "*" not in listed and any(earlier.default for earlier in inputs[:index]):
            listed.append("*")
        annotation, default = hint(context, each.shape, to_c=True), ""
        if each.default:
            value = each.default.value
            default = literal(value)
            if isinstance(each.shape, shapes.Choice) and isinstance(value, int):
                member = member_for(context, each.shape.enum, value)
                annotation, default = (annotation, member) if member else (f"{annotation} | int", default)
            elif annotation == "bool":
                default = literal(bool(value))
            elif value is None:
                annotation = optional(annotation)
        listed.append(f"{names[each.name]}: {qualified(annotation, hidden)}{default and ' = '}{default}")
    return listed


def _doc(function: SafeFunction, names: dict[str, str]) -> str:
    paragraphs = [function.doc]
    if function.function:
        paragraphs.append(f"Calls `{function.c_name}`.")
    if function.deprecated is not None:
        paragraphs.append(f"Deprecated: {function.deprecated}" if function.deprecated else "Deprecated.")
    notes = {names[each.name]: _note(each) for each in function.arguments.inputs}
    for title, entries in (("Args", notes), ("Returns", {each.label: each.doc for each in function.outputs})):
        if described := [f"    {name}: {' '.join(text.split())}" for name, text in entries.items() if text]:
            paragraphs.append("\n".join([f"{title}:", *described]))
    return "\n\n".join(filter(None, paragraphs))


def _note(given: Input) -> str:
    notes = {"always": "The call consumes it.", "success": "The call consumes it, if it succeeds.", None: ""}
    return f"{given.doc} {notes[given.consumed]}{' Its brief borrows end.' * given.invalidates}".strip()


def record_class(context: Context, function: SafeFunction) -> Block:
    """The named tuple of several outputs."""
    names: Namespace = context.members(["count", "index"])
    fields = {
        names.claim(each.label if each.label[:1].isalpha() else f"item_{each.label}"): each
        for each in function.outputs
    }
    body = [
        f"{name}: {qualified(hint(context, each.shape, to_c=False), fields)}" for name, each in fields.items()
    ]
    head = f"class {context.type_name(function.record or '')}(NamedTuple):"
    return Block([head], f"What `{function.c_name}` gives.", ["", *body])
