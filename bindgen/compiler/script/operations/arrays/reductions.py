"""Sums, extremes, products of matrices and sorting: what works along axes."""

import math
from typing import Any

import numpy as np

from bindgen.compiler.script import calls
from bindgen.compiler.script.constants import constant, static
from bindgen.compiler.script.conversions import convert
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.arrays import numerics
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations.arrays import loops
from bindgen.compiler.script.operations.arrays.arguments import (
    FALSE,
    LAST,
    TRUE,
    ZERO,
    array,
    axes_mask,
    common_dtype,
    dtype_given,
    integers,
    known,
    made,
    operand,
    rule,
    sizes,
)
from bindgen.compiler.script.operations.arrays.arranging import ravel, reshaped
from bindgen.compiler.script.operations.arrays.elements import (
    array_type,
    dtype_of,
    encoded,
    kind,
    named,
    rank_of,
    rounded,
    settled,
    stored,
)
from bindgen.compiler.script.operations.arrays.mapping import again, assign, converted
from bindgen.compiler.script.operations.arrays.ufuncs import apply, expression
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import FLOAT, INT, NONE
from bindgen.compiler.script.values import NOTHING, Value, number


def _axes(f: Frame, a: Value, axis: Value) -> tuple[Value, int]:
    """Their mask and their number."""
    if axis.type == NONE:
        return number(2 ** rank_of(a) - 1), rank_of(a)
    axes = integers(f, axis, "`axis`")
    return axes_mask(f, axes, rank_of(a)), len(axes)


def _identity(name: str, dtype: str) -> str:
    if name in ("add", "multiply") or kind(dtype) == "b":
        return str(int(name in ("multiply", "minimum")))
    if kind(dtype) == "f":
        return "INFINITY" if name == "minimum" else "-INFINITY"
    return (
        f"{dtype.upper()}_MAX" if name == "minimum" else f"{dtype.upper()}_MIN" if kind(dtype) == "i" else "0"
    )


def _step(name: str, dtype: str, term: str = "x1") -> str:
    return rounded(dtype, expression(name, dtype).format("x0", term))


def reduce(f: Frame, name: str, a: Value, axis: Value, keepdims: Value, dtype: str) -> Value:
    mask, count = _axes(f, a, axis)
    loop = loops.folding(f, [dtype_of(a)], dtype, _step(name, dtype), adds=name == "add")
    type_ = array_type(dtype, rank_of(a) - (0 if known(keepdims, "`keepdims`") else count))
    first = f"&({stored(dtype)}){{{encoded(dtype, _identity(name, dtype))}}}"
    return settled(f, made(f, "array_loops.h", type_, "py_array_reduce", loop, a, mask, first))


def _summed_as(a: Value, dtype: Value) -> str:
    return dtype_given(dtype) or named(np.zeros(0, dtype_of(a)).sum().dtype)


def _span(f: Frame, a: Value, axis: Value) -> Value:
    f.include("array_loops.h")
    return f.let(INT, f"py_axes_span({a}, {_axes(f, a, axis)[0]})")


def _total(function: str, name: str) -> None:
    @rule(function)
    def total(
        f: Frame, a: Value, axis: Value = NOTHING, dtype: Value = NOTHING, *, keepdims: Value = FALSE
    ) -> Value:
        a = array(f, a)
        return reduce(f, name, a, axis, keepdims, _summed_as(a, dtype))

    @rule(f"cum{function}")
    def running(f: Frame, a: Value, axis: Value = NOTHING, dtype: Value = NOTHING) -> Value:
        a, axis = _along(f, a, axis)
        result = _summed_as(a, dtype)
        loop = loops.running(f, dtype_of(a), result, _step(name, result))
        return made(
            f, "array_loops.h", array_type(result, rank_of(a)), "py_array_along", loop, a, axis, "false"
        )


def _along(f: Frame, a: Value, axis: Value) -> tuple[Value, Value]:
    """With no axis, it is flattened."""
    return (ravel(f, a), ZERO) if axis.type == NONE else (array(f, a), convert(f, axis, INT))


def _extreme(function: str, name: str, better: str, truth: str) -> None:
    @rule(function, getattr(np, f"a{function}"))
    def extreme(
        f: Frame, a: Value, axis: Value = NOTHING, *, keepdims: Value = FALSE, initial: Value = NOTHING
    ) -> Value:
        if initial.type != NONE:
            a = array(f, a)
            found = reduce(f, name, a, axis, keepdims, dtype_of(a))
            return apply(f, name, found, converted(f, initial, dtype_of(a)))
        a, message = array(f, a), f"zero-size array to reduction operation {name} which has no identity"
        f.require(f"!{_span(f, a, axis)}", ValueError, message)
        return reduce(f, name, a, axis, keepdims, dtype_of(a))

    @rule(truth)
    def tested(f: Frame, a: Value, axis: Value = NOTHING, *, keepdims: Value = FALSE) -> Value:
        return reduce(f, name, array(f, a), axis, keepdims, "bool")

    @rule(f"arg{function}")
    def position(f: Frame, a: Value, axis: Value = NOTHING, *, keepdims: Value = FALSE) -> Value:
        whole, kept = array(f, a), known(keepdims, "`keepdims`")
        a, at = _along(f, whole, axis)
        type_, loop = (
            array_type("int64", max(rank_of(a) - (not kept), 0)),
            loops.searching(f, dtype_of(a), better),
        )
        found = made(f, "array_loops.h", type_, "py_array_along", loop, a, at, "true")
        return settled(
            f, reshaped(f, found, [number(1)] * rank_of(whole)) if kept and axis.type == NONE else found
        )


def _methods(name: str) -> None:
    """Those of a function of two elements."""
    function = getattr(np, name)

    @rule((function, "outer"))
    def outer(f: Frame, a: Value, b: Value, /) -> Value:
        a, b = array(f, a), array(f, b)
        return apply(f, name, reshaped(f, a, [*sizes(a), *[number(1)] * rank_of(b)]), b)

    @rule((function, "at"))
    def at(f: Frame, a: Value, indices: Value, b: Value, /) -> Value:
        return calls.use(f, numerics.apply_at, static(f, function), a, indices, b)

    @rule((function, "accumulate"))
    def accumulate(f: Frame, a: Value, /, axis: Value = ZERO) -> Value:
        return calls.use(f, numerics.accumulated, static(f, function), _start(f, function, a), axis)

    @rule((function, "reduce"))
    def reduced(f: Frame, a: Value, /, axis: Value = ZERO) -> Value:
        if name in _REDUCTIONS:
            return calls.use(f, _REDUCTIONS[name], a, axis)
        return calls.use(
            f,
            numerics.reduced,
            static(f, function),
            _start(f, function, a),
            axis,
            constant(f, function.identity),
        )


def _start(f: Frame, function: Any, a: Value) -> Value:
    a = array(f, a)
    return converted(f, a, named(function.accumulate(np.ones(1, dtype_of(a))).dtype))


_REDUCTIONS = {
    "add": np.sum,
    "multiply": np.prod,
    "maximum": np.max,
    "minimum": np.min,
    "logical_and": np.all,
    "logical_or": np.any,
}
for _name in (*_REDUCTIONS, "subtract", "logaddexp", "fmax", "fmin"):
    _methods(_name)
_total("sum", "add")
_total("prod", "multiply")
_extreme("max", "maximum", ">", "any")
_extreme("min", "minimum", "<", "all")


def _real(a: Value, dtype: Value = NOTHING) -> str:
    return dtype_given(dtype) or (dtype_of(a) if kind(dtype_of(a)) == "f" else "float64")


@rule("mean")
def mean(
    f: Frame, a: Value, axis: Value = NOTHING, dtype: Value = NOTHING, *, keepdims: Value = FALSE
) -> Value:
    a = array(f, a)
    result = _real(a, dtype)
    total = reduce(f, "add", a, axis, keepdims, "float32" if result == "float16" else result)
    return converted(f, apply(f, "divide", total, _span(f, a, axis)), result)


@rule("var")
def variance(
    f: Frame,
    a: Value,
    axis: Value = NOTHING,
    dtype: Value = NOTHING,
    *,
    ddof: Value = ZERO,
    keepdims: Value = FALSE,
) -> Value:
    a = array(f, a)
    squares = apply(f, "square", apply(f, "subtract", a, mean(f, a, axis, dtype, keepdims=TRUE)))
    total = reduce(f, "add", array(f, squares), axis, keepdims, _real(a, dtype))
    return apply(
        f, "divide", total, f.let(FLOAT, f"fmax((double){_span(f, a, axis)} - {convert(f, ddof, FLOAT)}, 0)")
    )


@rule("std")
def deviation(
    f: Frame,
    a: Value,
    axis: Value = NOTHING,
    dtype: Value = NOTHING,
    *,
    ddof: Value = ZERO,
    keepdims: Value = FALSE,
) -> Value:
    return apply(f, "sqrt", variance(f, a, axis, dtype, ddof=ddof, keepdims=keepdims))


@rule(np.linalg.norm)
def norm(f: Frame, x: Value, ord: Value = NOTHING, axis: Value = NOTHING, keepdims: Value = FALSE) -> Value:
    x, order = array(f, x), known(ord, "`ord`")
    x, dtype, count = converted(f, x, _real(x)), _real(x), _axes(f, x, axis)[1]
    if axis.type != NONE and count not in (1, 2):
        raise Mismatch("a norm is of one axis or two", ValueError)
    if order is None or (order, count) in ((2, 1), ("fro", 2)):
        return apply(f, "sqrt", reduce(f, "add", array(f, apply(f, "square", x)), axis, keepdims, dtype))
    if count != 1 or order not in (1, math.inf):
        raise Unsupported(
            f"compiled code has no norm of order {order!r} over {count} axes", "write it out with sum"
        )
    largest = reduce(f, "add" if order == 1 else "maximum", apply(f, "absolute", x), axis, keepdims, dtype)
    return apply(f, "maximum", largest, ZERO)


@rule(np.matmul, (np.ndarray, "__matmul__"))
def matmul(f: Frame, a: Value, b: Value, /) -> Value:
    a, b = array(f, a), array(f, b)
    dtype, ranks = common_dtype([a, b]), (rank_of(a), rank_of(b))
    if 0 in ranks:
        raise Mismatch("an operand of `@` has no axes", ValueError)
    wide = "float32" if dtype == "float16" else dtype
    product = rounded(wide, expression("multiply", wide).format("x1", "x2"))
    loop = loops.folding(f, [dtype_of(a), dtype_of(b)], wide, _step("add", wide, product), adds=True)
    type_ = array_type(wide, max(*ranks, 2) - ranks.count(1))
    return settled(f, converted(f, made(f, "array_loops.h", type_, "py_array_product", loop, a, b), dtype))


@rule((np.ndarray, "__rmatmul__"))
def reflected(f: Frame, b: Value, a: Value, /) -> Value:
    return matmul(f, a, b)


@rule((np.ndarray, "__imatmul__"))
def in_place(f: Frame, a: Value, b: Value, /) -> Value:
    return again(f, apply(f, "positive", matmul(f, a, b), out=a))


@rule("dot")
def dot(f: Frame, a: Value, b: Value) -> Value:
    a, b = operand(f, a), operand(f, b)
    if not rank_of(a) or not rank_of(b):
        return apply(f, "multiply", array(f, a), array(f, b))
    if rank_of(b) > 2 and rank_of(a) > 1:
        raise Unsupported("compiled code has no dot of a matrix and an array of more axes", "use `@`")
    return matmul(f, a, b)


def _ordered(f: Frame, a: Value, axis: Value, positions: bool) -> Value:
    a, axis = _along(f, a, axis)
    f.include("array_sorting.h")
    call = f"py_sort_run(cx, &py_{dtype_of(a)}_dtype, {str(positions).lower()}, data, steps, count);"
    type_ = array_type("int64" if positions else dtype_of(a), rank_of(a))
    return made(f, "array_loops.h", type_, "py_array_along", loops.loop(f, 2, call), a, axis, "false")


@rule("argsort")
def argsort(
    f: Frame, a: Value, axis: Value = LAST, kind: Value = NOTHING, *, stable: Value = NOTHING
) -> Value:
    return _ordered(f, a, axis, positions=True)


@rule(np.sort)
def sort(f: Frame, a: Value, axis: Value = LAST, kind: Value = NOTHING, *, stable: Value = NOTHING) -> Value:
    return _ordered(f, a, axis, positions=False)


@rule((np.ndarray, "sort"))
def sort_in_place(
    f: Frame, a: Value, axis: Value = LAST, kind: Value = NOTHING, *, stable: Value = NOTHING
) -> Value:
    assign(f, a, sort(f, a, convert(f, axis, INT)))
    return NOTHING


def _keeping(function: Any) -> None:
    """`keepdims` for a reduction of the library's, whose last argument is the axis."""

    @rule(function)
    def kept(f: Frame, a: Value, /, *others: Value, keepdims: Value, **named: Value) -> Value:
        a = array(f, a)
        result, axis = calls.use(f, function, a, *others, **named), named.get("axis", NOTHING)
        if len(others) > (function in (np.quantile, np.percentile)):
            axis = others[-1]
        if not known(keepdims, "`keepdims`"):
            return result
        if axis.type == NONE:
            return reshaped(f, array(f, result), [number(1)] * rank_of(a))
        return calls.use(f, np.expand_dims, result, axis)


for _function in (
    np.median,
    np.quantile,
    np.percentile,
    np.ptp,
    np.count_nonzero,
    np.nansum,
    np.nanmean,
    np.nanstd,
    np.nanmin,
    np.nanmax,
    np.nanmedian,
):
    _keeping(_function)
