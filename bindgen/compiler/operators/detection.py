"""Non-maximum suppression."""

import math

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, clamp, maximum, minimum, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, FLOAT32, INT64
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.ordering import Heap, ranked
from bindgen.compiler.operators.shapes import same_shape


@operator("NonMaxSuppression")
def suppress(b: Builder, node: Node) -> Tensor:
    boxes, scores, centred = node[0], need_rank(node[1], 3, 3), node.choice("center_point_box", 0, 1)
    batch, classes, count = scores.shape
    same_shape(b, boxes.shape, [batch, count, 4], "the boxes' dimensions and [batch, boxes, 4]")
    most = b.dimension(clamp(node.scalar(b, 2, 0), 0, count))
    overlap, least = node.scalar(b, 3, 0.0).to(FLOAT32), node.scalar(b, 4, -math.inf).to(FLOAT32)
    b.check((overlap >= 0) & (overlap <= 1), "iou_threshold must be from 0 to 1")

    def corner(n: Expr, i: Expr, high: Expr, axis: Expr) -> Expr:
        one, other = boxes[n, i, axis], boxes[n, i, axis + 2]
        if centred:
            return select(high.eq(1), one + other / 2, one - other / 2)
        return select(high.eq(1), maximum(one, other), minimum(one, other))

    corners = b.map([batch, count, 2, 2], FLOAT32, corner)

    def shared(n: Expr, i: Expr, j: Expr) -> Expr:
        """The area that two boxes have in common."""
        height, width = (
            maximum(
                minimum(corners[n, i, 1, k], corners[n, j, 1, k])
                - maximum(corners[n, i, 0, k], corners[n, j, 0, k]),
                0,
            )
            for k in range(2)
        )
        return height * width

    slots, chosen, total = (
        b.buffer([count], INT64),
        b.buffer([batch * classes * most, 3], INT64),
        b.variable(0),
    )
    with b.loops([batch, classes]) as (n, c):
        candidates, first = b.variable(0), b.let(total)
        with b.loop(count) as i, b.when((scores[n, c, i] > least) | (node.optional(4) is None)):
            b.store(slots, [candidates], i)
            b.assign(candidates, candidates + 1)
        left = b.let(candidates, 0, count.high)
        heap = Heap(b, slots, left, ranked(lambda i: scores[n, c, i], descending=True))
        with b.loop(left):
            b.break_if(total - first >= most)
            i, stands = heap.take(), b.variable(1, BOOL)
            with b.loop(total - first) as k:
                j = b.let(chosen[first + k, 2])
                common = b.let(shared(n, i, j))
                b.assign(stands, ~(common / (shared(n, i, i) + shared(n, j, j) - common) > overlap))
                b.break_if(~stands)
            with b.when(stands):
                for column, value in enumerate((n, c, i)):
                    b.store(chosen, [total, column], value)
                b.assign(total, total + 1)
    return b.map([total, 3], INT64, lambda row, column: chosen[row, column])
