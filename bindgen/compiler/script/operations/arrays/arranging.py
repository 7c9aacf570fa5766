"""The same elements in another shape or order, and arrays that are joined."""

from collections.abc import Sequence

import numpy as np

from bindgen.compiler.script import calls
from bindgen.compiler.script.conversions import convert, item_of
from bindgen.compiler.script.dispatch import dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.arrays import arranging, basics
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building, iteration
from bindgen.compiler.script.operations.arrays.arguments import (
    LAST,
    ZERO,
    array,
    axes_mask,
    common_dtype,
    for_each_kind,
    integers,
    known,
    listed,
    made,
    of_some_rank,
    operand,
    rule,
    sizes,
)
from bindgen.compiler.script.operations.arrays.elements import array_type, dtype_of, rank_of
from bindgen.compiler.script.operations.arrays.mapping import converted
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import INT, NEVER, NONE, Array, List, Tuple, Type, Union, members
from bindgen.compiler.script.values import NOTHING, SLICE, Value, number

_HEADER = "array_shapes.h"


def _alike(f: Frame, a: Value, function: str, *arguments: object) -> Value:
    f.include(_HEADER)
    return f.run(a.type, f"{function}({', '.join(map(str, ['cx', a, *arguments]))})")


def _spread(f: Frame, given: Sequence[Value], what: str) -> list[Value]:
    """Numbers that are given one by one, or together."""
    return integers(f, given[0], what) if len(given) == 1 else [convert(f, each, INT) for each in given]


def reshaped(f: Frame, a: Value, shape: Sequence[Value]) -> Value:
    return made(f, _HEADER, array_type(dtype_of(a), len(shape)), "py_array_reshape", a, listed(shape))


@rule(np.reshape)
def reshape(f: Frame, a: Value, /, shape: Value) -> Value:
    return reshaped(f, array(f, a), integers(f, shape, "a shape"))


@rule((np.ndarray, "reshape"), (np.generic, "reshape"))
def reshape_method(f: Frame, a: Value, first: Value, /, *others: Value) -> Value:
    return reshaped(f, array(f, a), _spread(f, [first, *others], "a shape"))


@rule("ravel")
def ravel(f: Frame, a: Value, order: Value = NOTHING) -> Value:
    return reshaped(f, _alike(f, _in_order(f, array(f, a), order), "py_array_dense"), [LAST])


def _in_order(f: Frame, a: Value, order: Value) -> Value:
    if known(order, "`order`") not in (None, "C", "F"):
        raise Unsupported(f"compiled code has no order {order.constant!r}", 'use "C" or "F"')
    return transpose_method(f, a) if order.constant == "F" else a


@rule((np.ndarray, "flatten"))
def flatten(f: Frame, a: Value, order: Value = NOTHING) -> Value:
    return reshaped(f, copy(f, _in_order(f, a, order)), [LAST])


@rule(np.copy, (np.ndarray, "copy"))
def copy(f: Frame, a: Value) -> Value:
    return _alike(f, array(f, a), "py_array_copy")


@rule(np.transpose)
def transpose(f: Frame, a: Value, axes: Value = NOTHING) -> Value:
    return transpose_method(f, array(f, a), axes)


@rule((np.ndarray, "transpose"), (np.ndarray, ".T"))
def transpose_method(f: Frame, a: Value, /, *axes: Value) -> Value:
    backwards = [number(axis) for axis in reversed(range(rank_of(a)))]
    order = backwards if not axes or axes[0].type == NONE else _spread(f, axes, "`axes`")
    if len(order) != rank_of(a):
        raise Mismatch("axes don't match array", ValueError)
    return _alike(f, a, "py_array_transpose", listed(order))


@rule("swapaxes")
def swapaxes(f: Frame, a: Value, axis1: Value, axis2: Value) -> Value:
    return _alike(
        f, array(f, a), "py_array_move_axis", convert(f, axis1, INT), convert(f, axis2, INT), "true"
    )


@rule(np.moveaxis)
def moveaxis(f: Frame, a: Value, source: Value, destination: Value) -> Value:
    places = convert(f, source, INT), convert(f, destination, INT)
    return _alike(f, array(f, a), "py_array_move_axis", *places, "false")


def _squeezed(f: Frame, a: Value) -> Value:
    """Its rank depends on the sizes, so it is a union of them all."""
    ones = [f"({each} == 1)" for each in sizes(a)]
    mask = f.let(INT, " | ".join(f"{each} << {axis}" for axis, each in enumerate(ones)) or "0")
    return of_some_rank(
        f,
        f"{len(ones)} - ({' + '.join(ones) or 0})",
        range(len(ones) + 1),
        lambda rank: made(f, _HEADER, array_type(dtype_of(a), rank), "py_array_rerank", a, mask),
    )


@rule("squeeze")
def squeeze(f: Frame, a: Value, axis: Value = NOTHING) -> Value:
    if axis.type == NONE:
        return _squeezed(f, array(f, a))
    a, axes = array(f, a), integers(f, axis, "`axis`")
    mask = axes_mask(f, axes, rank_of(a))
    return made(f, _HEADER, array_type(dtype_of(a), rank_of(a) - len(axes)), "py_array_rerank", a, mask)


@rule(np.expand_dims)
def expand_dims(f: Frame, a: Value, axis: Value) -> Value:
    a, axes = array(f, a), integers(f, axis, "`axis`")
    type_ = array_type(dtype_of(a), rank_of(a) + len(axes))
    return made(f, _HEADER, type_, "py_array_rerank", a, axes_mask(f, axes, rank_of(a) + len(axes)))


@rule(np.flip)
def flip(f: Frame, m: Value, axis: Value = NOTHING) -> Value:
    m = array(f, m)
    mask = LAST if axis.type == NONE else axes_mask(f, integers(f, axis, "`axis`"), rank_of(m))
    return _alike(f, m, "py_array_flip", mask)


@rule(np.broadcast_to)
def broadcast_to(f: Frame, a: Value, /, shape: Value) -> Value:
    a, sizes = array(f, a), integers(f, shape, "a shape")
    return made(f, _HEADER, array_type(dtype_of(a), len(sizes)), "py_array_broadcast", a, listed(sizes))


def _items(f: Frame, arrays: Value) -> list[Value] | None:
    """Those of a tuple, or of a list that is written out."""
    written = arrays.parts and isinstance(arrays.type, List)
    return list(arrays.parts or ()) if written else iteration.fixed_items(f, arrays)


def _differ_in_rank(type_: Type) -> bool:
    return len({getattr(each, "dtype", None) for each in members(type_)}) == 1 and isinstance(type_, Union)


def _as_arrays(f: Frame, items: Value) -> Value:
    """Such as the rows of an array, or lists of numbers."""
    if isinstance(items.type, List) and any(isinstance(each, Array) for each in members(items.type.item)):
        return items
    return calls.use(f, basics.each_as_array, items)


def _joined(
    f: Frame, arrays: Value, axis: Value | None, new_axis: bool = False, least_rank: int = 0
) -> Value:
    """With no `axis`, it is the second if there is one. Arrays of less than `least_rank` become rows."""
    items = _items(f, arrays)
    if items is None and not (isinstance(arrays.type, List) and arrays.type.item == NEVER):
        arrays = _as_arrays(f, arrays)
    if items == [] or arrays.type == List(NEVER):
        f.throw(ValueError, "need at least one array to concatenate")
    if items is not None:
        if found := for_each_kind(
            f, items, lambda each: _joined(f, building.unmade(each), axis, new_axis, least_rank)
        ):
            return found
        given = [array(f, each) for each in items]
        dtype = common_dtype(given)
        given = [converted(f, each, dtype) for each in given]
        given = [
            reshaped(f, v, [number(1), LAST][-least_rank:]) if rank_of(v) < least_rank else v for v in given
        ]
        if len(ranks := set(map(rank_of, given))) > 1:
            raise Mismatch("the arrays to be joined have different numbers of axes", ValueError)
        rank, source = ranks.pop(), f"{len(given)}, (const py_slot[]){{{', '.join(v.slot for v in given)}}}"
    elif isinstance(arrays.type, List) and isinstance(item := arrays.type.item, Array):
        dtype, rank = str(item.dtype), item.rank or 0
        source, new_axis = (
            f"PY_LIST_OF({arrays})->size, PY_SLOTS({arrays})",
            new_axis or rank < least_rank,
        )
    elif isinstance(arrays.type, List) and _differ_in_rank(arrays.type.item):
        f.require(f"!PY_LIST_OF({arrays})->size", ValueError, "need at least one array to concatenate")

        def like(first: Value) -> Value:
            if not isinstance(first.type, Array):
                raise Mismatch("compiled code cannot join numbers from such a list", NotImplementedError)
            alike = f.run(
                List(first.type), f"py_list_join(cx, {f.describe(List(first.type))}, {arrays}, NULL)"
            )
            return _joined(f, alike, axis, new_axis, least_rank)

        return dispatch(f, item_of(f, arrays, 0), like)
    else:
        raise Mismatch(
            f"a {arrays.type} is not a list of arrays of one dtype and rank",
            fix="make each one with np.asarray",
        )
    at = convert(f, axis, INT) if axis else number(int(rank > 1))
    return made(f, _HEADER, array_type(dtype, rank + new_axis), "py_array_join", source, at)


@rule(np.concatenate)
def concatenate(f: Frame, arrays: Value, /, axis: Value = ZERO) -> Value:
    if axis.type == NONE:
        raise Unsupported("compiled code has no concatenate with axis=None", "ravel the arrays first")
    return _joined(f, arrays, axis)


@rule(np.stack)
def stack(f: Frame, arrays: Value, axis: Value = ZERO) -> Value:
    return _joined(f, arrays, axis, new_axis=True)


@rule(np.vstack)
def vstack(f: Frame, tup: Value) -> Value:
    return _joined(f, tup, ZERO, least_rank=2)


@rule(np.column_stack)
def column_stack(f: Frame, tup: Value) -> Value:
    items = _items(f, tup)
    if items is None:
        rows = isinstance(tup.type, List) and isinstance(tup.type.item, Array) and tup.type.item.rank == 1
        return _joined(f, tup, number(1), new_axis=rows)
    given = [array(f, each) for each in items]
    columns = [each if rank_of(each) > 1 else expand_dims(f, ravel(f, each), LAST) for each in given]
    return _joined(f, building.unmade(columns), number(1))


@rule(np.hstack)
def hstack(f: Frame, tup: Value) -> Value:
    return _joined(f, tup, None, least_rank=1)


@rule((arranging.ColumnJoiner, "__getitem__"))
def by_columns(f: Frame, _: Value, key: Value) -> Value:
    return column_stack(f, key if isinstance(key.type, Tuple) else building.unmade([key]))


@rule((arranging.Joiner, "__getitem__"))
def by_rows(f: Frame, _: Value, key: Value) -> Value:
    items = iteration.fixed_items(f, key) or [key]
    items = [calls.use(f, arranging.run, each) if each.type == SLICE else operand(f, each) for each in items]
    dtype = common_dtype(items)
    return _joined(f, building.unmade([array(f, each, dtype) for each in items]), ZERO, least_rank=1)
