"""A safe function's parameters, and the statements that bring each argument to one form."""

from collections.abc import Collection, Sequence

from bindgen.backends.python.safe.context import Context, qualified
from bindgen.backends.python.safe.enums import member_for
from bindgen.backends.python.safe.hints import hint, number_hint, optional
from bindgen.backends.python.safe.scope import Scope
from bindgen.backends.python.source import literal, tuple_of
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import SafeFunction
from bindgen.model.slots import Input


def declared(
    context: Context, function: SafeFunction, names: dict[str, str], hidden: Collection[str]
) -> list[str]:
    """One with no default that follows one with a default can only be given by keyword."""
    inputs = [each for each in function.arguments.inputs if each.name != function.receiver]
    listed: list[str] = []
    for index, each in enumerate(inputs):
        text = f"{names[each.name]}: {qualified(_annotation(context, each, is_namespaced(function)), hidden)}"
        if is_starred(each, listed):
            listed.append(f"*{text}")
            continue
        required_late = not each.default and any(earlier.default for earlier in inputs[:index])
        if required_late or (each.default and _is_optional_truth(each.shape)):
            listed = keyword_only(listed)
        listed.append(f"{text} = {_default(context, each)}" if each.default else text)
    return listed


def is_namespaced(function: SafeFunction) -> bool:
    """Whether it is meant to be called as `package.function` or `package.module.function`, as NumPy's are."""
    return bool(function.module or function.also_function)


def _is_optional_truth(shape: shapes.Shape) -> bool:
    """By position it would take any stray argument, such as the 1 in `reshape(3, 1)`."""
    return isinstance(shape, shapes.Boxed) and isinstance(shape.inner.ctype, c.Bool) and shape.nullable


def is_starred(given: Input, earlier: Sequence[str] = ()) -> bool:
    return given.varargs and "*" not in earlier


def keyword_only(listed: list[str]) -> list[str]:
    """The parameters, after which any more are keyword-only."""
    return listed if any(each.startswith("*") for each in listed) else [*listed, "*"]


def normalised(scope: Scope, given: Input, *, starred: bool) -> list[str]:
    """It may give the input a new name in `scope.objects`."""
    context, shape, name = scope.context, given.shape, scope.objects[given.name]
    default = given.default and given.default.value is not None and _default(context, given)
    if starred:
        items = scope.objects[given.name] = scope.local(f"{name}_given")
        return [f"{items} = _rt.gathered({name})"]
    value = f"_rt.many({name})" if given.one_or_many else name
    if isinstance(shape, shapes.Choice):
        value = f"_rt.choice({context.type_name(shape.enum)}, {name})"
    if default and not shapes.is_nullable(shape) and default != "False":
        value = f"{default} if {name} is None else {value}"
    return [] if value == name else [f"{name} = {value}"]


def _annotation(context: Context, given: Input, loose: bool) -> str:
    """Only a `loose` one shows that None stands for the default, and a name for an enum's member."""
    shape = given.shape
    text = hint(context, shape, to_c=True).removesuffix(" | None")
    if isinstance(shape, shapes.Items) and (given.one_or_many or given.varargs):
        text = f"{hint(context, shape.element, to_c=True).removesuffix(' | None')} | {text}"
    elif isinstance(shape, shapes.Handle) and given.convert:
        text = f"{text} | {number_hint(context, shape.handle)}"
    elif isinstance(shape, shapes.Choice):
        unnamed = given.default and not _default(context, given).startswith(text)
        text = f"{text}{' | int' * bool(unnamed)}{' | str' * loose}"
    absent = given.default and not given.varargs and (loose or given.default.value is None)
    return optional(text) if shapes.is_nullable(shape) or absent else text


def _default(context: Context, given: Input) -> str:
    assert given.default
    value, shape = given.default.value, given.shape
    shape = shape.inner if isinstance(shape, shapes.Boxed) else shape
    if isinstance(value, tuple):
        return tuple_of(map(literal, value))
    if isinstance(shape, shapes.Choice) and isinstance(value, int):
        return member_for(context, shape.enum, value) or literal(value)
    truth = isinstance(shape, shapes.Truth) or isinstance(shape.ctype, c.Bool)
    return literal(bool(value) if truth and value is not None else value)
