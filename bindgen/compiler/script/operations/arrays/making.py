"""New arrays and scalars."""

import functools
from typing import Any

import numpy as np

from bindgen.compiler.script import calls, standing
from bindgen.compiler.script.constants import static
from bindgen.compiler.script.conversions import convert
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.arrays import arranging, basics, searching
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building
from bindgen.compiler.script.operations.arrays.arguments import (
    FALSE,
    LAST,
    TRUE,
    ZERO,
    array,
    dtype_given,
    integers,
    is_number,
    known,
    listed,
    made,
    operand,
    rule,
    sizes,
)
from bindgen.compiler.script.operations.arrays.arranging import reshaped
from bindgen.compiler.script.operations.arrays.elements import DTYPES, array_type, dtype_of, kind, settled
from bindgen.compiler.script.operations.arrays.indexing import get
from bindgen.compiler.script.operations.arrays.mapping import again, assign, converted, mapped
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import ANY, BYTES, INT, NONE, STR, Array
from bindgen.compiler.script.values import NOTHING, Value, number

_HEADER = "array_values.h"
_FLOAT64 = "float64"


@rule(np.array)
def new(f: Frame, object: Value, dtype: Value = NOTHING, *, copy: Value = TRUE) -> Value:
    wanted = dtype_given(dtype)
    if not isinstance(object.type, Array):
        return array(f, object, wanted)
    wanted = wanted or dtype_of(object)
    if wanted == dtype_of(object) and not known(copy, "`copy`"):
        return again(f, object)
    return mapped(f, [(object, wanted)], wanted, "{0}")


@rule(np.array)
def new_of_rank(f: Frame, object: Value, dtype: Value = NOTHING, *, ndmin: Value) -> Value | None:
    if not isinstance((a := new(f, object, dtype)).type, Array):
        return None
    return reshaped(f, a, [*[number(1)] * (known(ndmin, "`ndmin`") - len(sizes(a))), *sizes(a)])


@rule(np.asarray, np.asanyarray)
def asarray(f: Frame, a: Value, dtype: Value = NOTHING) -> Value:
    return new(f, a, dtype, copy=NOTHING)


@rule(np.ascontiguousarray)
def contiguous(f: Frame, a: Value, dtype: Value = NOTHING) -> Value:
    a = asarray(f, a, dtype)
    return f.run(a.type, f"py_array_dense(cx, {a})") if sizes(a) else calls.use(f, np.ravel, a)


def _filled(f: Frame, shape: list[Value], dtype: str, value: Value | None) -> Value:
    type_ = array_type(dtype, len(shape))
    result = made(f, _HEADER, type_, "py_array_new" if value else "py_array_zeros", listed(shape))
    if value:
        assign(f, result, value)
    return result


def _constant(name: str, value: Value | None) -> None:
    @rule(getattr(np, name))
    def shaped(f: Frame, shape: Value, dtype: Value = NOTHING) -> Value:
        return _filled(f, integers(f, shape, "a shape"), dtype_given(dtype) or _FLOAT64, value)

    @rule(getattr(np, f"{name}_like"))
    def alike(f: Frame, a: Value, /, dtype: Value = NOTHING) -> Value:
        a = array(f, a)
        return _filled(f, sizes(a), dtype_given(dtype) or dtype_of(a), value)


_constant("zeros", None)
_constant("empty", None)
_constant("ones", number(1))


@rule(np.full)
def full(f: Frame, shape: Value, fill_value: Value, dtype: Value = NOTHING) -> Value:
    value = operand(f, fill_value)
    return _filled(f, integers(f, shape, "a shape"), dtype_given(dtype) or dtype_of(value), value)


@rule(np.full_like)
def full_like(f: Frame, a: Value, fill_value: Value, dtype: Value = NOTHING) -> Value:
    a = array(f, a)
    return _filled(f, sizes(a), dtype_given(dtype) or dtype_of(a), fill_value)


@rule(basics.positions)
def positions(f: Frame, count: Value) -> Value:
    return made(f, _HEADER, Array("int64", 1), "py_array_positions", count)


def _dtype(f: Frame, dtype: Value, otherwise: str) -> Value:
    return static(f, getattr(np, dtype_given(dtype) or otherwise))


@rule(np.arange)
def arange(
    f: Frame, start: Value = ZERO, stop: Value = NOTHING, step: Value = NOTHING, dtype: Value = NOTHING
) -> Value | None:
    bounds = [
        *((ZERO, start) if stop.type == NONE else (start, stop)),
        number(1) if step.type == NONE else step,
    ]
    bounds = [settled(f, each) if isinstance(each.type, Array) else each for each in bounds]
    if not all(map(is_number, bounds)):
        return None
    if any(kind(dtype_of(each)) == "f" for each in bounds):
        return calls.use(f, basics.real_range, *bounds, _dtype(f, dtype, _FLOAT64))
    if bounds[0].constant == 0 and bounds[2].constant == 1:
        whole = positions(f, f.let(INT, f"{bounds[1]} > 0 ? {bounds[1]} : 0"))
    else:
        whole = calls.use(f, basics.whole_range, *bounds)
    return converted(f, whole, dtype_given(dtype) or "int64")


@rule(np.linspace)
def linspace(
    f: Frame,
    start: Value,
    stop: Value,
    num: Value = NOTHING,
    endpoint: Value = TRUE,
    *,
    dtype: Value = NOTHING,
) -> Value:
    spaced = calls.use(f, basics.spaced, start, stop, number(50) if num.type == NONE else num, endpoint)
    wanted = dtype_given(dtype) or dtype_of(spaced)
    return converted(f, calls.use(f, np.floor, spaced) if kind(wanted) in "iu" else spaced, wanted)


@rule(np.eye)
def eye(f: Frame, n: Value, m: Value = NOTHING, /, k: Value = ZERO, dtype: Value = NOTHING) -> Value:
    ones = calls.use(f, basics.diagonal, n, n if m.type == NONE else m, k)
    return converted(f, ones, dtype_given(dtype) or _FLOAT64)


@rule(np.identity)
def identity(f: Frame, n: Value, dtype: Value = NOTHING) -> Value | None:
    return eye(f, n, dtype=dtype)


@rule(np.tile)
def tile(f: Frame, a: Value, /, reps: Value) -> Value:
    a, counts = array(f, a), integers(f, reps, "`reps`")
    ones = [number(1)] * max(len(counts), len(sizes(a)))
    a = reshaped(f, a, [*ones, *sizes(a)][-len(ones) :])
    return calls.use(f, arranging.tiled, a, building.tuple_of(f, [*ones, *counts][-len(ones) :]))


@rule(basics.by_axis)
def by_axis(f: Frame, rows: Value, like: Value) -> Value:
    return building.tuple_of(f, [get(f, rows, number(axis)) for axis in range(len(sizes(like)))])


@rule(np.unique)
def unique(
    f: Frame,
    ar: Value,
    return_index: Value = FALSE,
    return_inverse: Value = FALSE,
    return_counts: Value = FALSE,
) -> Value:
    values = calls.use(f, searching.unique, ar)
    extras = {
        searching.firsts: return_index,
        searching.inverse: return_inverse,
        searching.counts: return_counts,
    }
    more = [
        calls.use(f, each, ar, values)
        for each, wanted in extras.items()
        if known(wanted, "what unique returns")
    ]
    return building.tuple_of(f, [values, *more]) if more else values


@rule(np.isscalar)
def isscalar(f: Frame, element: Value) -> Value | None:
    return None if element.type == ANY else number(is_number(element) or element.type in (STR, BYTES))


@rule(np.einsum)
def einsum(f: Frame, subscripts: Value, /, *operands: Value, optimize: Value = NOTHING) -> Value:
    """Each operand is given every axis, in one order, and their product is summed."""
    text, arrows, wanted = known(subscripts, "einsum's subscripts").replace(" ", "").partition("->")
    terms, given = text.split(","), [array(f, each) for each in operands]
    wanted = (
        wanted
        if arrows
        else "".join(sorted(each for each in text if each.isalpha() and text.count(each) == 1))
    )
    if "." in text or any(len(set(term)) < len(term) for term in (*terms, wanted)):
        raise Unsupported("compiled code has no einsum with `...` or a repeated axis", "name each axis once")
    if list(map(len, terms)) != [len(sizes(each)) for each in given] or set(wanted) - set(text):
        raise Mismatch("einsum's subscripts do not match its operands", ValueError)
    axes = list(dict.fromkeys(wanted + "".join(terms)))
    factors = [
        f"a{at}.transpose({tuple(term.index(axis) for axis in axes if axis in term)})"
        f"[{''.join(':, ' if axis in term else 'None, ' for axis in axes)}...]"
        for at, term in enumerate(terms)
    ]
    body = f"p = {' * '.join(factors)}; return p.sum({tuple(range(len(wanted), len(axes)))}, p.dtype)"
    names = ", ".join(f"a{at}" for at in range(len(terms)))
    return calls.call_definition(f, f.program.made_up(f"def einsum({names}): {body}"), given, {})


@rule(np.fromiter)
def fromiter(f: Frame, iter: Value, dtype: Value) -> Value:
    return array(f, calls.use(f, list, iter), dtype_given(dtype))


@rule(np.issubdtype)
def issubdtype(f: Frame, first: Value, second: Value, /) -> Value:
    return number(np.issubdtype(known(first, "a dtype"), known(second, "a dtype")))


@rule(np.frombuffer)
def frombuffer(
    f: Frame, buffer: Value, dtype: Value = NOTHING, count: Value = LAST, offset: Value = ZERO
) -> Value:
    given = convert(f, standing.underlying(f, buffer), BYTES), convert(f, count, INT), convert(f, offset, INT)
    return made(f, _HEADER, Array(dtype_given(dtype) or _FLOAT64, 1), "py_array_from_bytes", *given)


def _scalar(dtype: str) -> None:
    @rule(getattr(np, dtype))
    def construct(f: Frame, value: Value = ZERO, /) -> Value | None:
        if value.type == ANY:
            return None
        if value.type == STR:
            value = calls.use(f, float if kind(dtype) == "f" else bool if dtype == "bool" else int, value)
        if is_number(value):
            return converted(f, value, dtype)
        return settled(f, again(f, converted(f, array(f, value, dtype), dtype)))


for _name in DTYPES:
    _scalar(_name)


@functools.cache
def _limits(dtype: str) -> Any:
    return np.finfo(dtype) if kind(dtype) == "f" else np.iinfo(dtype)


@rule(np.finfo, np.iinfo)
def limits(f: Frame, dtype: Value, /) -> Value:
    return static(f, _limits(dtype_given(dtype) or _FLOAT64))


@rule(np.dtype)
def dtype_named(f: Frame, dtype: Value, /) -> Value:
    return static(f, np.dtype(dtype_given(dtype)))
