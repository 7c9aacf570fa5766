"""Recognising layer normalisation, log-softmax and attention where an exporter has spelled them out.

Each looks back from its last node. What it replaces is then dead, unless something else reads it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, const, select
from bindgen.compiler.ir.kernels import Attention
from bindgen.compiler.ir.tensor import Tensor, constant, layout
from bindgen.compiler.ir.types import BOOL, FLOAT32
from bindgen.compiler.operators.node import Node, shortcut
from bindgen.compiler.operators.normalization import log_softmax, standardised
from bindgen.compiler.operators.products import swapped
from bindgen.compiler.operators.shapes import broadcast, elementwise, expanded, stretched

# Adding a score to a number as low as this leaves it as it is.
_MASKED = -1e30
_MAX_STEPS = 6


def _inputs(x: Tensor | None, *ops: str) -> list[Tensor]:
    """The inputs of the node that gave `x`, if it is one of these."""
    return list(filter(None, x.origin.inputs)) if x and x.origin and x.origin.op in ops else []


def _both_ways(pair: list[Tensor]) -> Iterator[list[Tensor]]:
    if len(pair) == 2:
        yield from (pair, pair[::-1])


def _number(x: Tensor) -> Expr | None:
    """The value of a tensor of one element, if no memory need be read for it."""
    return value if x.size == 1 and (value := x.flat(0)).uniform else None


def _mean_of(mean: Tensor) -> tuple[Tensor, int] | None:
    """What it is the mean of, and the first of the last axes that it is taken over."""
    for x in _inputs(mean, "ReduceMean")[:1]:
        for axis in reversed(range(x.rank)):
            if mean.shape == (*x.shape[:axis], *[1] * (x.rank - axis)):
                return x, axis
    return None


def _deviation_of(deviation: Tensor) -> tuple[Tensor, int] | None:
    pair = _inputs(deviation, "Sub")
    found = _mean_of(pair[1]) if pair else None
    return found if found and found[0] is pair[0] else None


def _square_of(square: Tensor) -> Tensor | None:
    if pair := _inputs(square, "Pow"):
        return pair[0] if _number(pair[1]) == 2 else None
    pair = _inputs(square, "Mul")
    return pair[0] if pair and pair[0] is pair[1] else None


@shortcut("Div", "Mul")
def layer_norm(b: Builder, node: Node) -> Tensor | None:
    pairs = (
        [node.all] if node.op == "Div" else [[x, *_inputs(y, "Reciprocal")] for x, y in _both_ways(node.all)]
    )
    for deviation, spread in (pair for pair in pairs if len(pair) == 2):
        if deviation.element is not FLOAT32 or not (centred := _deviation_of(deviation)):
            continue
        for variance, small in _both_ways(_inputs(next(iter(_inputs(spread, "Sqrt")), None), "Add")):
            epsilon, averaged = _number(small), _mean_of(variance)
            if epsilon is None or not epsilon.known or not averaged or small.rank > deviation.rank:
                continue
            squared = _square_of(averaged[0])
            if (
                squared
                and _deviation_of(squared) == centred
                and averaged[1] == centred[1]
                and averaged[0].rank == deviation.rank
            ):
                return standardised(b, *centred, epsilon.data)
    return None


@shortcut("Sub")
def logarithm_of_softmax(b: Builder, node: Node) -> Tensor | None:
    shifted, source = node.all
    for op in ("Log", "ReduceSum", "Exp"):
        if not (inputs := _inputs(source, op)):
            return None
        source = inputs[0]
    if source is not shifted or not (pair := _inputs(shifted, "Sub")):
        return None
    x, top = pair
    if _inputs(top, "ReduceMax")[:1] != [x] or top.shape != node[1].shape or top.rank != x.rank:
        return None
    if any(size != 1 and size is not whole for size, whole in zip(top.shape, x.shape, strict=True)):
        return None
    return log_softmax(b, x, [const(size == 1, BOOL) for size in top.shape])


@dataclass(frozen=True)
class _Scores:
    """scale * q @ k + mask. The mask is a function, so that nothing is built before all has matched."""

    q: Tensor
    k: Tensor
    scale: Expr
    mask: Callable[[], Tensor] | None = None


def _unscaled(x: Tensor) -> tuple[Tensor, Expr]:
    """A tensor and a number whose product is `x`."""
    pair = _inputs(x, "Mul", "Div")
    for plain, other in [pair] if pair and x.origin.op == "Div" else _both_ways(pair):
        if (number := _number(other)) is not None and plain.shape == x.shape:
            return plain, 1 / number if x.origin.op == "Div" else number
    return x, const(1, FLOAT32)


def _scores(b: Builder, x: Tensor, steps: int = _MAX_STEPS) -> _Scores | None:
    if pair := _inputs(x, "MatMul"):
        (q, first), (k, second) = map(_unscaled, pair)
        return _Scores(q, k, first * second) if min(q.rank, k.rank) > 1 else None
    if not steps or not x.origin:
        return None
    op, operands = x.origin.op, _inputs(x, "Add", "Mul", "Div", "Where")
    for scores, other in [operands] if op == "Div" else _both_ways(operands[-2:]):
        if not (found := _scores(b, scores, steps - 1)):
            continue
        number, before = _number(other), found.mask or (lambda: constant(np.zeros(()), FLOAT32))
        if op == "Add":
            return replace(
                found, mask=_combined(b, Expr.__add__, before, other) if found.mask else _given(other)
            )
        if op == "Where" and number is not None and (number <= _MASKED) == 1:
            kept = scores is operands[1]
            return replace(found, mask=_combined(b, _chooser(kept), before, operands[0], other))
        if op in ("Mul", "Div") and number is not None and not found.mask:
            return replace(found, scale=found.scale * number if op == "Mul" else found.scale / number)
    return None


def _given(x: Tensor) -> Callable[[], Tensor]:
    return lambda: x


def _combined(
    b: Builder, function: Callable[..., Expr], mask: Callable[[], Tensor], *others: Tensor
) -> Callable[[], Tensor]:
    return lambda: elementwise(b, FLOAT32, function, mask(), *others)


def _chooser(kept: bool) -> Callable[..., Expr]:
    return lambda mask, test, low: select(test if kept else ~test, mask, low)


def _emptied_rows(weights: Tensor) -> tuple[Tensor, Tensor | None]:
    """The softmax and the test, if rows that see no key are set to zero. It tests for NaN, or by rows."""
    test, zero, plain = _inputs(weights, "Where") or (None, None, None)
    if not (test and zero and plain) or _number(zero) != 0 or plain.shape != weights.shape:
        return weights, None
    by_rows = _inputs(test, "IsNaN") == [plain] or test.shape[-1:] == (const(1),)
    return (plain, test) if by_rows else (weights, None)


@shortcut("MatMul")
def attention(b: Builder, node: Node) -> Tensor | None:
    (weights, empty), v = _emptied_rows(node[0]), node[1]
    if weights.element is not FLOAT32 or weights.rank not in (3, 4) or not 2 <= v.rank <= weights.rank:
        return None
    sources = _inputs(weights, "Softmax")
    if not sources or weights.origin.axis(weights.rank) != weights.rank - 1:
        return None
    if not (found := _scores(b, sources[0])) or weights.size == 0 or found.q.shape[-1] == 0:
        return None
    y = _attended(b, found, v, weights.shape)
    if empty is None:
        return y
    v, by_nan = expanded(b, v, [*y.shape[:-2], *v.shape[-2:]]), _inputs(empty, "IsNaN") == [weights]

    def element(*at: Expr) -> Expr:
        # Weights of zero give zero, unless a value is not finite.
        nothing = reduce("add", [v.shape[-2]], lambda k: v[*at[:-2], k, at[-1]] * 0)
        return select(y[at].ne(y[at]) if by_nan else stretched(empty, at, y.shape), nothing, y[at])

    return b.map(y.shape, FLOAT32, element)


def _attended(b: Builder, found: _Scores, v: Tensor, shape: Sequence[Expr]) -> Tensor:
    batch, (queries, keys) = broadcast(b, shape[:-2], v.shape[:-2]), shape[-2:]
    depth, size = found.q.shape[-1], v.shape[-1]
    b.same(keys, v.shape[-2], "the inner dimensions")
    q_part = _heads(b, found.q, [*batch, queries, depth])
    k_part = _heads(b, swapped(b, found.k), [*batch, keys, depth])
    v_part = _heads(b, v, [*batch, *v.shape[-2:]])
    mask, strides = (
        _heads(b, found.mask(), [*batch, queries, keys]) if found.mask else (None, (const(0),) * 4)
    )
    target = Tensor(FLOAT32, b.shape([batch[0], queries, batch[1] if batch[1:] else 1, size]))
    call = Attention(target, *q_part, *k_part, *v_part, mask, strides, keys, depth, found.scale)
    y = b.transpose(b.kernel(call), [0, 2, 1, 3])
    return b.reshape(y, [*batch, queries, size])


def _heads(b: Builder, x: Tensor, shape: list[Expr]) -> tuple[Tensor, tuple[Expr, ...]]:
    """Where `x` lies when broadcast to this shape. It is copied only if its columns are not adjacent."""
    x = expanded(b, x, [*x.shape[:-1], shape[-1]])
    base, offset, strides = layout(x)
    if strides[-1] != 1 and shape[-1] != 1:
        base, offset, strides = layout(x, dense=True)
    axes = zip(strides[:-1], x.shape, shape[len(shape) - x.rank :], strict=False)
    steps = [const(0)] * (len(shape) - x.rank)
    steps += [stride if size is whole else select(size.eq(1), 0, stride) for stride, size, whole in axes]
    return base, (offset, steps[0], steps[1] if len(shape) == 4 else const(0), steps[-1])
