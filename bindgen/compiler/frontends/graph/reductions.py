"""Reductions and running totals."""

import math

import numpy as np

from bindgen.compiler.frontends.graph.writer import (
    BOOL,
    INT64,
    UINT64,
    DType,
    Step,
    Value,
    Writer,
    inexact,
    translates,
)


def _over(w: Writer, step: Step, op: str, x: Value, *, keep: bool = False) -> Value:
    axes, keep = step.get("axes", list(range(x.rank))), keep or step.flag("keepdims")
    return w(op, x, axes, keepdims=int(keep), noop_with_empty_axes=1, rank=x.rank - len(axes) * (not keep))


def _total_type(step: Step) -> DType:
    dtype = step[0].dtype
    return step.dtype({"f": dtype, "u": UINT64}.get(dtype.kind, INT64))


def _real(w: Writer, x: Value) -> Value:
    return w.cast(x, inexact(x.dtype))


@translates("ReduceSum", "ReduceProd", "ReduceMax", "ReduceMin")
def fold(w: Writer, step: Step) -> Value:
    dtype = step[0].dtype if step.op in ("ReduceMax", "ReduceMin") else _total_type(step)
    return w.cast(_over(w, step, step.op, w.wide(w.cast(step[0], dtype))), dtype)


@translates("ReduceMean")
def mean(w: Writer, step: Step) -> Value:
    return _over(w, step, step.op, _real(w, step[0]))


@translates("ReduceVariance", "ReduceDeviation")
def spread(w: Writer, step: Step) -> Value:
    x = _real(w, step[0])
    centre = _over(w, step, "ReduceMean", x, keep=True)
    whole, kept = (w("Size", each, dtype=INT64, rank=0) for each in (x, centre))
    degrees = w("Sub", w.cast(w("Div", whole, w("Max", kept, 1)), x.dtype), step.get("correction"))
    squares = _over(w, step, "ReduceSumSquare", w("Sub", x, centre))
    variance = w("Div", squares, w.where(w.test("Greater", degrees, 0), degrees, math.nan))
    return w("Sqrt", variance) if step.op == "ReduceDeviation" else variance


@translates("ReduceAll", "ReduceAny", "CountNonzero")
def truths(w: Writer, step: Step) -> Value:
    x = w.cast(step[0], BOOL)
    count = _over(w, step, "ReduceSum", w.cast(w("Not", x) if step.op == "ReduceAll" else x, INT64))
    return (
        count
        if step.op == "CountNonzero"
        else w.test("Equal" if step.op == "ReduceAll" else "Greater", count, 0)
    )


@translates("VectorNorm")
def norm(w: Writer, step: Step) -> Value:
    x, order = w("Abs", _real(w, step[0])), step.get("ord")
    if order == 0:
        return _over(w, step, "ReduceSum", w.cast(w.cast(x, BOOL), x.dtype))
    if op := {1: "ReduceSum", 2: "ReduceL2", math.inf: "ReduceMax", -math.inf: "ReduceMin"}.get(order):
        return w("Max", _over(w, step, op, x), 0)
    return w("Pow", _over(w, step, "ReduceSum", w("Pow", x, order)), 1 / order)


@translates("ArgMax", "ArgMin")
def position(w: Writer, step: Step) -> Value:
    x, axis, keep = w.wide(step[0]), step.get("axis", None), step.flag("keepdims")
    if axis is not None:
        return w(step.op, x, axis=axis, keepdims=keep, dtype=INT64, rank=x.rank - (not keep))
    return w.unsqueeze(w(step.op, w.flat(x), keepdims=0, dtype=INT64, rank=0), list(range(x.rank * keep)))


@translates("CumulativeSum", "CumulativeProd")
def running(w: Writer, step: Step) -> Value:
    dtype, axis, multiplies = _total_type(step), step.get("axis", 0), step.op == "CumulativeProd"
    y = w(
        "CumProd" if multiplies else "CumSum",
        w.wide(w.cast(step[0], dtype)),
        w.constant(np.array(axis, INT64)),
    )
    return w.cast(w("Pad", y, [1, 0], int(multiplies), [axis]) if step.flag("include_initial") else y, dtype)
