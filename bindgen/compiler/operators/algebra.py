"""Einsum, as a chain of matrix products, and determinants."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, product, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import FLOAT64, INT64, Refused
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.products import matmul
from bindgen.compiler.operators.shapes import broadcast

_TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")


class _Operand(NamedTuple):
    """An axis's label is a letter or, under an ellipsis, its distance from the ellipsis's end."""

    x: Tensor
    labels: list[str]


def _labels(term: str, rank: int | None, spare: int = 0) -> list[str]:
    """With no rank, an ellipsis stands for `spare` axes."""
    if not (match := _TERM.fullmatch(term)):
        raise Refused(f"{term!r} is not a term of an equation")
    head, dots, tail = match.groups()
    spare = spare if rank is None else rank - len(head + tail)
    if rank is not None and (spare < 0 or (spare and not dots)):
        raise Refused(f"the term {term!r} does not fit a tensor of rank {rank}")
    return [*head, *map(str, range(spare if dots else 0, 0, -1)), *tail]


def _arranged(b: Builder, operand: _Operand, labels: Sequence[str], sizes: Mapping[str, Expr]) -> Tensor:
    """With these axes, taking diagonals and summing over the others."""
    x, own = operand
    if sorted(own) == sorted(labels) and x.shape == tuple(sizes[each] for each in own):
        return b.transpose(x, [own.index(each) for each in labels])
    summed = [each for each in dict.fromkeys(own) if each not in labels]

    def term(*indexes: Expr) -> Expr:
        at = dict(zip([*labels, *summed], indexes, strict=True))
        pairs = zip(own, x.shape, strict=True)
        return x[
            [at[each] if size is sizes[each] else at[each] * size.ne(1).to(INT64) for each, size in pairs]
        ]

    extents = [sizes[each] for each in summed]
    return b.map(
        [sizes[each] for each in labels],
        x.element.computed,
        lambda *at: reduce("add", extents, lambda *by: term(*at, *by)),
    )


def _contracted(
    b: Builder, x: _Operand, y: _Operand, needed: set[str], sizes: Mapping[str, Expr]
) -> _Operand:
    own, other = dict.fromkeys(x.labels), dict.fromkeys(y.labels)
    batch = [each for each in own if each in other and each in needed]
    depth = [each for each in own if each in other and each not in needed]
    rows = [each for each in own if each not in other and each in needed]
    columns = [each for each in other if each not in own and each in needed]

    def matrices(operand: _Operand, down: list[str], across: list[str]) -> Tensor:
        shape = [
            product([sizes[each] for each in group]) for group in (*([each] for each in batch), down, across)
        ]
        return b.reshape(_arranged(b, operand, batch + down + across, sizes), shape)

    made, labels = matmul(b, matrices(x, rows, depth), matrices(y, depth, columns)), batch + rows + columns
    return _Operand(b.reshape(made, [sizes[each] for each in labels]), labels)


@operator("Einsum")
def einsum(b: Builder, node: Node) -> Tensor:
    left, arrow, right = node.get("equation").replace(" ", "").partition("->")
    if len(terms := left.split(",")) != len(node.inputs):
        raise Refused(f"the equation has {len(terms)} terms for {len(node.inputs)} inputs")
    operands = [_Operand(x, _labels(term, x.rank)) for x, term in zip(node.all, terms, strict=True)]
    counts = Counter(label for each in operands for label in each.labels)
    if not arrow:
        right = "..." + "".join(sorted(each for each in counts if each.isalpha() and counts[each] == 1))
    output = _labels(right, None, sum(each.isdigit() for each in counts))
    if len(set(output)) < len(output) or not counts.keys() >= set(output):
        raise Refused(f"the output {right!r} repeats a letter, or has one that no input has")
    sizes: dict[str, Expr] = {}
    for x, labels in operands:
        for label, size in zip(labels, x.shape, strict=True):
            (sizes[label],) = broadcast(b, [sizes.get(label, size)], [size])
    total = operands[0]
    for k, operand in enumerate(operands[1:], 2):
        total = _contracted(
            b, total, operand, set(output).union(*(each.labels for each in operands[k:])), sizes
        )
    return b.cast(_arranged(b, total, output, sizes), node[0].element)


@operator("Det")
def determinant(b: Builder, node: Node) -> Tensor:
    """By elimination with partial pivoting."""
    x = need_rank(node[0], 2)
    n = b.same(x.shape[-2], x.shape[-1], "the numbers of rows and of columns")
    y, a = b.buffer(x.shape[:-2], x.element), b.buffer([n, n], FLOAT64)
    with b.loops(y.shape) as at:
        b.fill(a, lambda i, j: x[*at, i, j])
        total = b.variable(1.0)
        with b.loop(n) as k:
            best = b.variable(k)
            with b.loop(n - k) as i:
                b.assign(best, select(abs(a[k + i, k]) > abs(a[best, k]), k + i, best))
            with b.loop(n) as j:
                held = b.let(a[k, j])
                b.store(a, [k, j], a[best, j])
                b.store(a, [best, j], held)
            pivot = b.let(a[k, k])
            b.assign(total, total * select(best.eq(k), pivot, -pivot))
            b.break_if(pivot.eq(0))
            with b.loop(n - k - 1) as i:
                factor = b.let(a[k + 1 + i, k] / pivot)
                with b.loop(n - k) as j:
                    b.store(a, [k + 1 + i, k + j], a[k + 1 + i, k + j] - factor * a[k, k + j])
        b.store(y, at, total)
    return y
