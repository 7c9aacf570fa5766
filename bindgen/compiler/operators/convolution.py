"""Convolution."""

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, select
from bindgen.compiler.ir.kernels import PANEL, Convolution
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import FLOAT32, MAX_DIMENSION, Refused, Type
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.normalization import per_channel
from bindgen.compiler.operators.shapes import elementwise, expanded
from bindgen.compiler.operators.windows import Window, channels_first, channels_last, image, window

# The kernel copies its input with all the padding, so strides, dilations and padding must be modest.
_LONGEST_STEP = 2048


@operator("Conv")
def convolution(b: Builder, node: Node) -> Tensor:
    x = need_rank(node[0], 3)
    return biased(b, convolved(b, node, x, node[1]), node.optional(2), x.element)


def biased(b: Builder, y: Tensor, bias: Tensor | None, element: Type) -> Tensor:
    if bias is None:
        return b.cast(y, element)
    return elementwise(b, element, Expr.__add__, y, expanded(b, per_channel(b, bias, y), y.shape))


def convolved(b: Builder, node: Node, x: Tensor, w: Tensor) -> Tensor:
    """With the node's window and groups, and no bias. It is of the type that `x` is computed with."""
    groups, outputs = node.get("group"), need_rank(w, x.rank, x.rank).shape[0]
    if not 0 < groups <= MAX_DIMENSION:
        raise Refused(f"there cannot be {groups} groups")
    b.same(x.shape[1], w.shape[1] * groups, "the input's channels and the weights'")
    b.check((outputs % groups).eq(0), "{} output channels do not divide into {} groups", outputs, groups)
    found = window(b, node, x, w.shape[2:])
    steps = [
        *found.strides,
        *found.dilations,
        *(pad.data for pad in (*found.before, *found.after) if pad.known),
    ]
    if x.element.computed is FLOAT32 and x.rank <= 4 and w.size != 0 and max(steps) <= _LONGEST_STEP:
        return _by_kernel(b, x, b.cast(w, FLOAT32), groups, found)

    def element(n: Expr, m: Expr, *at: Expr) -> Expr:
        def term(c: Expr, *tap: Expr) -> Expr:
            place, first = found.source(at, tap), m // (outputs // groups) * w.shape[1] if groups > 1 else 0
            return select(found.inside(place), x[n, first + c, *place] * w[m, c, *tap], 0)

        return reduce("add", w.shape[1:], term)

    return b.map([x.shape[0], outputs, *found.outputs], x.element.computed, element)


def _by_kernel(b: Builder, x: Tensor, w: Tensor, groups: int, found: Window) -> Tensor:
    w = w if w.rank == 4 else b.reshape(w, [*w.shape[:2], 1, w.shape[2]])
    outputs, inputs, height, width = w.shape
    each = outputs // groups

    def packed(group: Expr, panel: Expr, p: Expr, q: Expr, c: Expr, lane: Expr) -> Expr:
        column = panel * PANEL + lane
        return select(column < each, w[group * each + column, c, p, q], 0)

    call = Convolution(image(b, x, found, outputs), channels_last(b, x), w, groups, found.fields())
    # Constant weights are packed once what follows has been folded into them.
    if w.data is None:
        panels = (each + PANEL - 1) // PANEL
        call.weights, call.packed = (
            b.map([groups, panels, height, width, inputs, PANEL], FLOAT32, packed),
            True,
        )
    return channels_first(b, b.kernel(call), x)
