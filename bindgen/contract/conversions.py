"""Numbers that stand for handles."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from bindgen.contract.context import Context
from bindgen.contract.matching import FunctionRules, selected
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import Conversion, HandleType, NumberKind, SafeFunction

_KINDS: tuple[NumberKind, ...] = get_args(NumberKind)


def with_conversions(handle: HandleType, context: Context, safe: Mapping[str, SafeFunction]) -> HandleType:
    rule = context.handles.rules[handle.name]
    found: dict[NumberKind, str] = {}
    for pattern in rule.each("from"):
        for name in selected(pattern, context.header.functions, rule, "function", "from"):
            if not (kind := _kind(safe[name], handle) if name in safe else None):
                fix = "name safe functions that take a bool, an integer, a float or two, and give it `owned`"
                raise rule.misfit("from", f"`{name}` does not make a {handle.name} from one number", fix)
            if found.setdefault(kind, name) != name:
                raise rule.misfit(
                    "from", f"`{found[kind]}` and `{name}` take the same kind of number", "keep one"
                )
    if "uint" in found and "int" not in found:
        found["int"] = found.pop("uint")
    return replace(
        handle, conversions=tuple(Conversion(kind, found[kind]) for kind in _KINDS if kind in found)
    )


def _kind(function: SafeFunction, handle: HandleType) -> NumberKind | None:
    match [each.shape for each in function.outputs]:
        case [shapes.Handle(handle=handle.name, nullable=False, ownership=shapes.Owned())]:
            if function.outcome and function.outcome.absent:
                return None
        case _:
            return None
    match [each.shape for each in function.arguments.inputs]:
        case [shapes.Scalar(c.Bool()) | shapes.Truth()]:
            return "bool"
        case [shapes.Scalar(c.Int(signed=signed))]:
            return "int" if signed else "uint"
        case [shapes.Scalar(c.Float())]:
            return "float"
        case [shapes.Scalar(c.Float()), shapes.Scalar(c.Float())]:
            return "complex"
    return None


def check_converted(function: SafeFunction, rules: FunctionRules, handles: Mapping[str, HandleType]) -> None:
    """A handle that is made for one call can have nothing rest on it."""
    for given in function.arguments.inputs:
        if not given.convert or not isinstance(given.shape, shapes.Handle):
            continue
        rule = next(slot.rule for slot in rules.params if slot.name == given.name)
        handle, what = handles[given.shape.handle], f"`{given.name}` of `{function.c_name}`"
        if not handle.conversions:
            fix = f"add `from` to [handles.{handle.c_name}]"
            raise rule.misfit("convert", f"nothing makes a {handle.name} from a number for {what}", fix)
        if given.consumed or given.retained_by or given.name in _needed_afterwards(function):
            cause = f"{what} is needed after the call, when a converted number is gone"
            raise rule.misfit("convert", cause, "remove `convert`")
        if given.name == function.receiver and function.operator and not function.outputs:
            raise rule.misfit("convert", f"{what} is changed in place, which a number cannot be", "remove it")
        value = given.default.value if given.default else None
        kind: NumberKind = "bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "float"
        if value is not None and _KINDS.index(handle.conversions[-1].kind) < _KINDS.index(kind):
            fix = "give a number of a kind that `from` takes"
            raise rule.misfit("default", f"nothing makes a {handle.name} from {value}", fix)


def _needed_afterwards(function: SafeFunction) -> Iterator[str | None]:
    arguments = function.arguments
    yield from (each.retained_by for each in arguments.inputs)
    yield from (each.holder for each in arguments.registrations)
    if function.iterates:
        yield from (each.name for each in arguments.inputs)
    for output in function.outputs:
        for part in shapes.layers(output.shape):
            match getattr(part, "ownership", None) or getattr(part, "memory", None):
                case shapes.Borrowed(lender):
                    yield lender.param
                case shapes.Owned(dependencies, guard=guard):
                    yield from (guard, *(each.param for each in dependencies))
