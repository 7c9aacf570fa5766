"""Constant folding: an expression's values over all its indexes at once, with NumPy."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from bindgen.compiler.ir.expr import Expr, parts
from bindgen.compiler.ir.primitives import OPERATIONS, compute
from bindgen.compiler.ir.types import FLOAT64, Array

# Folding may not make a model much larger, nor take long.
_SMALL = 1 << 14
_MAX_REDUCED = 1 << 22


def folded(value: Expr, indexes: Sequence[Expr], shape: Sequence[int]) -> Array | None:
    """Every element of a map that reads only constants, if it is worth keeping them."""
    tensors = [each.data for each in value.free if each.op == "tensor"]
    if any(t.data is None for t in tensors) or any(e.op != "tensor" for e in value.free - set(indexes)):
        return None
    reductions = [part for part in parts(value) if part.op == "reduce"]
    if not all(each.args[0].known for each in reductions):
        return None
    size = math.prod(shape)
    if size > max(_SMALL, sum(tensor.data.size for tensor in tensors)):
        return None
    if reductions and size * math.prod(each.args[0].data for each in reductions) > _MAX_REDUCED:
        return None
    if size == 0:
        return np.zeros(shape, value.type.dtype)
    grids = dict(zip(indexes, np.indices(shape, np.int64, sparse=True), strict=True))
    return np.array(np.broadcast_to(evaluate(value, grids, len(shape)), shape), order="C")


def evaluate(value: Expr, given: Mapping[Expr, Array], rank: int = 1) -> Array:
    """`given` has arrays of at most `rank` axes for the parts of `value` that are not constant."""
    done = dict(given)

    def visit(e: Expr) -> Array:
        if e not in done:
            with np.errstate(all="ignore"):
                done[e] = np.asarray(step(e), e.type.dtype)
        return done[e]

    def step(e: Expr) -> object:
        match e.op:
            case "const":
                return e.data
            case "sum":
                return sum((visit(arg) * c for arg, c in zip(e.args, e.data, strict=False)), e.data[-1])
            case "product":
                return math.prod(map(visit, e.args))
            case "load":
                data = e.args[0].data.data
                # Both sides of a select are evaluated here, so an index may be out of range.
                at = zip(e.args[1:], data.shape, strict=True)
                return data[tuple(np.clip(visit(each), 0, size - 1) for each, size in at)] if data.size else 0
            case "reduce":
                return _reduced(e, given, rank)
        return compute(e.op, e.type, *map(visit, e.args))

    return visit(value)


def identity(op: str, e: Expr) -> int | float:
    """What reducing nothing gives."""
    start: int | float = {"add": 0, "mul": 1, "min": e.type.highest, "max": e.type.lowest}[op]
    return start


def _reduced(e: Expr, given: Mapping[Expr, Array], rank: int) -> object:
    extent, index, body = e.args
    steps = np.arange(max(extent.data, 0)).reshape(-1, *[1] * rank)
    values = evaluate(body, {**given, index: steps}, rank + 1)
    values = np.broadcast_to(values, np.broadcast_shapes(values.shape, steps.shape))
    combine: np.ufunc = OPERATIONS[e.data]  # type: ignore[assignment]
    wide = FLOAT64 if e.type.is_float else e.type
    return combine.reduce(values, axis=0, dtype=wide.dtype, initial=identity(e.data, e))
