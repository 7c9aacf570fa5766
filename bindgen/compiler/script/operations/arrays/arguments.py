"""What NumPy's functions take: things like arrays, dtypes, shapes and axes."""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np

from bindgen.compiler.script import calls
from bindgen.compiler.script.conversions import convert
from bindgen.compiler.script.dispatch import Choice, dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import plain
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building, iteration
from bindgen.compiler.script.operations.arrays.elements import PLAIN, array_type, dtype_of, named, rank_of
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.types import (
    ANY,
    INT,
    NEVER,
    NONE,
    NUMBERS,
    Array,
    Function,
    List,
    Scalar,
    Type,
    Union,
    members,
    python_class,
)
from bindgen.compiler.script.values import Value, number

Rule = TypeVar("Rule", bound=Callable[..., Value | None])

DEEPEST_DYNAMIC, LONGEST_LISTED = 4, 5
TRUE, FALSE, ZERO, LAST = number(True), number(False), number(0), number(-1)


class _OpenLength(Unsupported):
    def __init__(self, value: Value, what: str) -> None:
        super().__init__(f"the length of {what} is not known", "write it as a tuple, such as (rows, 3)")
        self.value = value


def _by_length(f: Frame, listed: Value, action: Callable[[Value], Value]) -> Value:
    """The action on a tuple of each length that suits it."""
    size, choice = calls.use(f, len, listed), Choice(f, exact=True)
    counts = range(1, LONGEST_LISTED + 1)
    iteration.for_each_length(
        f, choice, listed, size, counts, lambda taken: action(building.tuple_of(f, taken))
    )
    message = f"a list of sizes or axes must suit the array, and have from 1 to {LONGEST_LISTED} items"
    choice.option("true", lambda: f.throw(ValueError, message))
    return choice.value()


def rule(*keys: Hashable) -> Callable[[Rule], Rule]:
    """An intrinsic, compiled for each member of a union. A str names a function of NumPy's and a method."""

    def register(function: Rule) -> Rule:
        @functools.wraps(function)
        def applied(f: Frame, /, *arguments: Value, **keywords: Value) -> Value | None:
            if any(isinstance(each.type, Union) for each in (*arguments, *keywords.values())):
                return None
            try:
                return function(f, *arguments, **keywords)
            except _OpenLength as open_:
                listed = open_.value
                if not any(each is listed for each in (*arguments, *keywords.values())):
                    raise

            def with_items(items: Value) -> Value:
                named = {name: items if each is listed else each for name, each in keywords.items()}
                return (
                    applied(f, *(items if each is listed else each for each in arguments), **named)
                    or f.stop()
                )

            return _by_length(f, listed, with_items)

        for key in keys:
            both = (getattr(np, key), (np.ndarray, key), (np.generic, key)) if isinstance(key, str) else ()
            intrinsic(*(both or [key]))(applied)
        return function

    return register


def is_number(value: Value) -> bool:
    return plain(value.type) in NUMBERS


def is_sequence(f: Frame, type_: Type) -> bool:
    return isinstance(type_, List) or iteration.fixed_types(f, type_) is not None


def _leaves(f: Frame, type_: Type, dtype: str | None, depth: int = 0) -> Iterable[tuple[Type, int]]:
    """The types of the numbers in nested sequences, each with its depth."""
    for each in members(type_) or [NEVER]:
        if isinstance(each, Array):
            yield Scalar(named(each.dtype)), depth + (each.rank or 0)
        elif is_sequence(f, each):
            for part in [each.item] if isinstance(each, List) else iteration.fixed_types(f, each) or [NEVER]:
                yield from _leaves(f, part, dtype, depth + 1)
        elif issubclass(python_class(each), IntEnum):
            yield INT, depth
        elif each == NEVER or plain(each) in NUMBERS:
            yield each, depth
        elif dtype and (each == ANY or (each == NONE and dtype.startswith("float"))) and depth:
            yield INT, depth
        else:
            fix = "give numbers and a dtype, or annotate it, as in `rows: list[list[float]] = ...`"
            if each == ANY and not f.trying:
                raise Unsupported("the dtype and rank of an array of dynamic values are not known", fix)
            raise Mismatch(f"an array cannot hold a '{python_class(each).__name__}'", fix=fix)


def array(f: Frame, value: Value, dtype: str | None = None) -> Value:
    """An array as it is. Anything else as a new one, of `dtype` if that is given."""
    if isinstance(value.type, Array):
        return value
    if calls.has_method(value.type, "__getitem__") and calls.has_method(value.type, "__len__"):
        value = calls.use(f, list, value)
    if value.type == ANY and dtype:
        return _of_dynamic(f, value, dtype)
    leaves = list(_leaves(f, value.type, dtype))
    numbers = [(leaf, depth) for leaf, depth in leaves if leaf != NEVER]
    if not numbers and value.parts is None:
        f.throw(TypeError, "the rank of an array of a list that stays empty is not known; annotate the list")
    if len({depth for _, depth in numbers}) > 1:
        raise Mismatch("an array is made of sequences that are nested to different depths", ValueError)
    dtypes = [leaf.dtype if isinstance(leaf, Scalar) else PLAIN[leaf] for leaf, _ in numbers]  # type: ignore[index]
    rank = max(depth for _, depth in numbers or leaves)
    type_ = array_type(dtype or named(np.result_type(*dtypes or ["float64"])), rank)
    wraps = all(isinstance(leaf, Scalar) for leaf, _ in numbers)
    source = f.any(building.made(f, value))
    return made(f, "array_values.h", type_, "py_array_from", source, str(wraps).lower())


def _of_dynamic(f: Frame, value: Value, dtype: str) -> Value:
    f.include("array_values.h")
    return of_some_rank(
        f,
        f.let(INT, f"py_nesting({f.any(value)})").code,
        range(DEEPEST_DYNAMIC + 1),
        lambda rank: made(f, "array_values.h", Array(dtype, rank), "py_array_from", f.any(value), "false"),
    )


def of_some_rank(f: Frame, rank: str, ranks: range, make: Callable[[int], Value]) -> Value:
    choice = Choice(f, exact=True)
    for each in ranks:
        choice.option("true" if each == ranks[-1] else f"{rank} == {each}", functools.partial(make, each))
    return choice.value()


def for_each_kind(f: Frame, values: Sequence[Value], action: Callable[[list[Value]], Value]) -> Value | None:
    """Branches on the first of the values that is a union of more than numbers, if there is one."""
    mixed = [isinstance(v.type, Union) and not set(v.type.members) <= {*NUMBERS, NONE} for v in values]
    if not any(mixed):
        return None
    at = mixed.index(True)
    return dispatch(f, values[at], lambda one: action([*values[:at], one, *values[at + 1 :]]))


def operand(f: Frame, value: Value, dtype: str | None = None) -> Value:
    """A number or an array."""
    return value if is_number(value) else array(f, value, dtype)


def made(f: Frame, header: str, type_: Array, function: str, *arguments: object) -> Value:
    """Calls a function of the runtime's that is told the type of its result."""
    f.include(header)
    return f.run(type_, f"{function}({', '.join(['cx', f.describe(type_), *map(str, arguments)])})")


def known(value: Value, what: str) -> Any:
    if isinstance(value.type, Function):
        return value.type.python
    if not value.known and value.type != NONE:
        raise Unsupported(f"{what} must be known as the code is compiled", "write it out in the call")
    return None if value.type == NONE else value.constant


def dtype_given(value: Value) -> str | None:
    given = known(value, "a dtype")
    try:
        return None if given is None else named(given)
    except TypeError as error:
        raise Mismatch(str(error)) from None


def common_dtype(values: Sequence[Value]) -> str:
    """Python's own numbers give way to arrays and scalars."""
    return named(
        np.result_type(*(python_class(v.type)() if v.type in NUMBERS else dtype_of(v) for v in values))
    )


def integers(f: Frame, value: Value, what: str) -> list[Value]:
    """One, or a tuple of them, or a list that is written out."""
    items = iteration.fixed_items(f, value)
    if items is None and isinstance(value.type, List | Array):
        if value.parts is None:
            raise _OpenLength(value, what)
        items = list(value.parts)
    return [convert(f, each, INT) for each in ([value] if items is None else items)]


def listed(numbers: Iterable[object]) -> str:
    return f"(const int64_t[]){{{', '.join(map(str, numbers)) or 0}}}"


def sizes(value: Value) -> list[Value]:
    return [Value(INT, f"PY_SHAPE({value})[{axis}]") for axis in range(rank_of(value))]


def axes_mask(f: Frame, axes: Sequence[Value], rank: int) -> Value:
    """A bit for each."""
    f.include("array_loops.h")
    mask = f.run(INT, f"py_axes_mask(cx, {rank}, {len(axes)}, {listed(axes)})")
    if len(axes) > rank:
        f.throw(ValueError, "there are more axes than the array has")
    return mask
