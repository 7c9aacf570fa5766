"""The steps towards C that calls and structs have in common."""

from collections.abc import Iterable, Mapping

from bindgen.backends.python.safe.context import number
from bindgen.backends.python.safe.scope import Code, Scope
from bindgen.backends.python.source import indented, literal
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.slots import Computed, Input, Registration, Requirement


def when(condition: str, lines: Iterable[str]) -> list[str]:
    return [f"if {condition}:", *indented(lines)]


def require(scope: Scope, requirement: Requirement) -> list[str]:
    broken = scope.test(requirement.condition, negated=True)
    message = literal(requirement.message)
    if requirement.values:
        pieces = (
            literal(each) if isinstance(each, str) else scope.value(each) for each in requirement.pieces
        )
        message = f"_rt.joined({', '.join(pieces)})"
    return when(broken.text, [f"raise ValueError({message})"])


def computed(scope: Scope, step: Computed) -> str:
    """The value, checked where it might not fit."""
    integer = c.integer_of(step.ctype)
    if not integer:
        return scope.cast(step.value, step.ctype)
    if isinstance(step.value, e.Number) or (
        isinstance(step.value, e.Length | e.Dimension) and integer.size == 8
    ):
        return scope.value(step.value)
    return f"{number(step.ctype)}.fit({scope.value(step.value)})"


def register(
    scope: Scope, step: Registration, inputs: Mapping[str, Input], *, optional: bool = False
) -> tuple[str, str, dict[str, Code]]:
    """The registration's name, the statement that makes it, and the C values that it defines."""
    name = scope.local("registration")
    arguments, values = [literal(step.lifetime)], {}
    for slot, callback in enumerate(step.callbacks):
        given = inputs[callback]
        assert isinstance(given.shape, shapes.Callback)
        kind = scope.context.private("CALLBACK", given.shape.callback)
        absent = ", optional=True" if given.shape.nullable or optional else ""
        arguments.append(f"{kind}.of({scope.objects[callback]}, {literal(given.label)}{absent})")
        values[callback] = Code(f"{name}.entries[{slot}]")
    if step.user_data:
        values[step.user_data] = Code(f"{name}.key")
    if step.destroy:
        values[step.destroy] = Code(f"{name}.destroy")
    return name, f"{name} = call.register({', '.join(arguments)})", values


def lengths_read(*things: object) -> set[str]:
    """The names whose `Length` or `Dimension` occurs anywhere in these parts of the model."""
    return {part.name for part in parts_of(things) if isinstance(part, e.Length | e.Dimension)}


def values_read(*things: object) -> set[str]:
    return {part.name for part in parts_of(things) if isinstance(part, e.Raw)}


def parts_of(things: Iterable[object]) -> list[object]:
    """Everything within nested tuples and dataclasses, short of C types."""
    found = list(things)
    for each in found:
        if isinstance(each, tuple):
            found += each
        elif hasattr(each, "__dataclass_fields__") and type(each).__module__ != c.__name__:
            found += (getattr(each, name) for name in each.__dataclass_fields__)
    return found
