"""Reading and assigning by an index."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bindgen.compiler.script import calls, standing
from bindgen.compiler.script.conversions import convert
from bindgen.compiler.script.dispatch import dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import plain
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building, iteration
from bindgen.compiler.script.operations.arrays.arguments import (
    ZERO,
    array,
    for_each_kind,
    is_number,
    is_sequence,
    made,
    operand,
    rule,
)
from bindgen.compiler.script.operations.arrays.arranging import ravel
from bindgen.compiler.script.operations.arrays.elements import (
    array_type,
    at,
    dtype_of,
    element,
    encoded,
    kind,
    load,
    rank_of,
    settled,
)
from bindgen.compiler.script.operations.arrays.mapping import assign, converted, prepared
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    INT,
    NONE,
    Array,
    Function,
    Held,
    List,
    Tuple,
    members,
)
from bindgen.compiler.script.values import NOTHING, SLICE, Value

_HEADER = "array_indexing.h"
_ELLIPSIS = Function(Ellipsis)
_WHOLE = Value(SLICE, "", parts=(NOTHING,) * 3)


@dataclass(frozen=True)
class _Index:
    """`picks` is C for a count and its `py_pick`s. The axes of any arrays among them go at `place`."""

    picks: str
    rank: int
    place: int | None


def _positions(f: Frame, value: Value) -> Value:
    found = array(f, value, "int64" if value.parts == () else None)
    if kind(dtype_of(found)) == "f":
        raise Mismatch("arrays used as indices must be of integer (or boolean) type", IndexError)
    return found if dtype_of(found) == "bool" else converted(f, found, "int64")


def _part(f: Frame, value: Value) -> Value:
    value = standing.as_bounds(f, standing.underlying(f, value))
    if value.type in (SLICE, NONE, _ELLIPSIS):
        return value
    if isinstance(value.type, Array) or is_sequence(f, value.type):
        value = _positions(f, value)
    if plain(value.type) == BOOL or value.type == Array("bool", 0):
        raise Unsupported("an array is indexed by one bool", "convert it with int(), or use a mask")
    if isinstance(value.type, Array):
        return settled(f, value)
    if value.type != ANY and INT not in map(plain, members(value.type)):
        raise Mismatch(f"an array is indexed by a {value.type}", IndexError)
    return convert(f, value, INT)


def _parts(f: Frame, a: Value, key: Value) -> list[Value]:
    given = None if isinstance(key.type, List) else iteration.fixed_items(f, key)
    if given is None and isinstance(key.type, List) and key.type.python is tuple:
        raise Unsupported("an array is indexed by a tuple of unknown length", "write out each index")
    parts = [_part(f, each) for each in ([key] if given is None else given)]
    if sum(map(_width, parts)) > rank_of(a):
        raise Mismatch(f"too many indices for an array of {rank_of(a)} axes", IndexError)
    if sum(each.type == _ELLIPSIS for each in parts) > 1:
        raise Mismatch("an index can only have a single ellipsis ('...')", IndexError)
    return parts


def _is_mask(part: Value) -> bool:
    return isinstance(part.type, Array) and part.type.dtype == "bool"


def _width(part: Value) -> int:
    """How many of the array's axes it indexes."""
    return rank_of(part) if _is_mask(part) else int(part.type not in (NONE, _ELLIPSIS))


def _bound(f: Frame, value: Value) -> Value:
    return dispatch(
        f,
        value,
        lambda one: Value(INT, "PY_OPEN" if one.type == NONE else f"py_given({convert(f, one, INT)})"),
    )


def _pick(f: Frame, part: Value) -> str:
    if part.type == SLICE:
        return f"{{PY_RANGE, {', '.join(_bound(f, each).code for each in part.parts or ())}, NULL}}"
    if isinstance(part.type, Array):
        return f"{{PY_BY, 0, 0, 0, {part}}}"
    return "{PY_NEW_AXIS, 0, 0, 0, NULL}" if part.type == NONE else f"{{PY_AT, {part}, 0, 0, NULL}}"


def _index(f: Frame, a: Value, parts: list[Value]) -> _Index:
    f.include(_HEADER)
    rest = [_WHOLE] * (rank_of(a) - sum(map(_width, parts)))
    parts = parts if any(each.type == _ELLIPSIS for each in parts) else [*parts, Value(_ELLIPSIS, "")]

    def expanded(some: list[Value]) -> list[Value]:
        return [one for each in some for one in (rest if each.type == _ELLIPSIS else [each])]

    def kept(some: list[Value]) -> int:
        return sum(each.type in (SLICE, NONE) for each in expanded(some))

    picks = [_pick(f, each) for each in expanded(parts)]
    code = f"{len(picks)}, (const py_pick[]){{{', '.join(picks) or '{0}'}}}"
    ranks = [1 if _is_mask(each) else rank_of(each) for each in parts if isinstance(each.type, Array)]
    if not ranks:
        return _Index(code, kept(parts), None)
    # Among arrays a number counts as one, and where they are apart their axes go first.
    places = [k for k, each in enumerate(parts) if each.type not in (SLICE, NONE, _ELLIPSIS)]
    together = places[-1] - places[0] == len(places) - 1
    return _Index(code, kept(parts) + max(ranks), kept(parts[: places[0]]) if together else 0)


def _address(f: Frame, a: Value, parts: list[Value]) -> str | None:
    """Of the one element that the index selects, if it does."""
    if len(parts) != rank_of(a) or not all(map(is_number, parts)):
        return None
    address = f"PY_DATA({a})"
    for axis, part in enumerate(parts):
        position = f.local(Held.INT)
        f.check(f"!py_array_index(cx, {a}, {axis}, {part}, &{position})")
        address += f" + {position} * PY_SHAPE({a})[{rank_of(a) + axis}]"
    return address


def _selected(f: Frame, a: Value, index: _Index) -> Value:
    type_ = array_type(dtype_of(a), index.rank)
    if index.place is None:
        return made(f, _HEADER, type_, "py_array_slice", a, index.picks)
    return made(f, _HEADER, type_, "py_array_gather", a, index.picks, index.place)


def _for_each_kind(f: Frame, key: Value, action: Callable[[Value], Value]) -> Value | None:
    given = (key.parts or ()) if isinstance(key.type, Tuple) else ()
    return for_each_kind(f, given, lambda each: action(building.unmade(each)))


@rule((np.ndarray, "__getitem__"))
def get(f: Frame, a: Value, key: Value) -> Value:
    if found := _for_each_kind(f, key, lambda each: get(f, a, each)):
        return found
    parts = _parts(f, a, key)
    if address := _address(f, a, parts):
        return load(f, dtype_of(a), address)
    return _selected(f, a, _index(f, a, parts))


@rule((np.ndarray, "__setitem__"))
def put(f: Frame, a: Value, key: Value, value: Value) -> Value | None:
    if value.type == ANY:
        return None
    if found := _for_each_kind(f, key, lambda each: calls.method(f, a, "__setitem__", each, value)):
        return found
    parts, dtype = _parts(f, a, key), dtype_of(a)
    f.check(f"!py_array_will_change(cx, {a})")
    if is_number(value) and (address := _address(f, a, parts)):
        f.emit(f"{at(dtype, address)} = {encoded(dtype, element(f, value, dtype))};")
    elif (index := _index(f, a, parts)).place is None:
        assign(f, _selected(f, a, index), value)
    else:
        array_type(dtype, index.rank)
        loop, (given,) = prepared(f, [(operand(f, value, dtype), dtype)], dtype, "{0}")
        f.emit(f"py_array_scatter(cx, {a}, {index.picks}, {index.place}, {loop}, (py_operand){given});")
        f.check()
    return NOTHING


@rule((np.ndarray, "fill"))
def fill(f: Frame, a: Value, value: Value) -> Value | None:
    if not is_number(value):
        return None
    assign(f, a, value)
    return NOTHING


@rule("take")
def take(f: Frame, a: Value, indices: Value, axis: Value = NOTHING) -> Value:
    a, axis = (ravel(f, a), ZERO) if axis.type == NONE else (array(f, a), convert(f, axis, INT))
    positions = converted(f, _positions(f, indices), "int64")
    type_ = array_type(dtype_of(a), max(rank_of(a) - 1, 0) + rank_of(positions))
    return settled(f, made(f, _HEADER, type_, "py_array_take", a, positions, axis))


@rule(np.flatnonzero)
def flatnonzero(f: Frame, a: Value) -> Value:
    return made(f, _HEADER, Array("int64", 1), "py_array_where", converted(f, array(f, a), "bool"))
