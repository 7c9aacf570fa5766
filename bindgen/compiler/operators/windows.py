"""A window that slides over the spatial axes of an NC... tensor, for convolution and pooling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, Scalar, const, maximum, minimum, scalar
from bindgen.compiler.ir.kernels import Pool
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, FLOAT32, MAX_DIMENSION, Refused
from bindgen.compiler.operators.node import Node, need_rank, shortcut


@dataclass(frozen=True)
class Window:
    """Each has one value for each spatial axis. `before` and `after` are the padding."""

    inputs: Sequence[Expr]
    outputs: Sequence[Expr]
    kernel: Sequence[Expr]
    strides: Sequence[int]
    dilations: Sequence[int]
    before: Sequence[Expr]
    after: Sequence[Expr]

    def source(self, output: Sequence[Expr], tap: Sequence[Expr]) -> list[Expr]:
        """The place in the input that a tap reads, which may be in the padding."""
        axes = zip(output, tap, self.strides, self.dilations, self.before, strict=True)
        return [i * stride + k * dilation - pad for i, k, stride, dilation, pad in axes]

    def inside(self, place: Sequence[Expr]) -> Expr:
        tests = ((i >= 0) & (i < size) for i, size in zip(place, self.inputs, strict=True))
        return reduce(Expr.__and__, tests, const(1, BOOL))

    def fields(self) -> tuple[Expr, ...]:
        """As `ndk_window` lists them. One axis is taken as an image of one row."""
        sizes: list[Sequence[Scalar]] = [self.inputs, self.outputs, self.kernel, self.strides, self.dilations]
        pairs: list[list[Scalar]] = [[1, *each] for each in sizes]
        pairs.append([0, *self.before])
        return tuple(scalar(each) for pair in pairs for each in pair[-2:])


def per_axis(node: Node, name: str, count: int, least: int = 1) -> list[int]:
    """An attribute such as strides, whose default is the least that it can be."""
    values: list[int] = node.get(name, None) or [least] * count
    if len(values) != count or not all(least <= each <= MAX_DIMENSION for each in values):
        raise Refused(f"{name} must be {count} numbers from {least} to {MAX_DIMENSION}, and is {values}")
    return values


def window(b: Builder, node: Node, x: Tensor, kernel: Sequence[Expr] | None = None) -> Window:
    """Reads the node's attributes. `kernel` is the weights' shape, if there are weights."""
    sizes, count = need_rank(x, 3).shape[2:], x.rank - 2
    if kernel is None or node.get("kernel_shape", None):
        stated = [const(each) for each in per_axis(node, "kernel_shape", count)]
        kernel = [b.same(*pair, "the kernel's sizes") for pair in zip(stated, kernel or stated, strict=True)]
    strides, dilations = per_axis(node, "strides", count), per_axis(node, "dilations", count)
    pads, mode = (
        per_axis(node, "pads", 2 * count, 0),
        node.choice("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"),
    )
    rounds_up = node.flag("ceil_mode") and mode == "NOTSET"
    outputs, before, after = [], [], []
    for axis, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
        b.check(kernel[axis] > 0, "the kernel is empty")
        reach = b.dimension((kernel[axis] - 1) * dilations[axis] + 1)
        low, high = (const(pad if mode == "NOTSET" else 0) for pad in pads[axis::count])
        if mode.startswith("SAME"):
            output = (size + stride - 1) // stride
            total = b.dimension(maximum((output - 1) * stride + reach - size, 0))
            low = (total + (mode == "SAME_LOWER")) // 2
            high = total - low
        else:
            room = size + low + high - reach + (stride - 1) * rounds_up
            b.check(room >= 0, "a window of {} does not fit in {}", reach, size + low + high)
            output = b.dimension(room) // stride + 1
            if rounds_up:
                # The last window may not start in the padding at the end.
                output = minimum(output, (size + low + stride - 1) // stride)
        outputs.append(b.dimension(output))
        before.append(low)
        after.append(high)
    return Window(sizes, outputs, kernel, strides, dilations, before, after)


def channels_last(b: Builder, x: Tensor) -> Tensor:
    """An NCW or NCHW tensor as the kernels take it: NHWC, in float32."""
    y = b.transpose(b.cast(x, FLOAT32), [0, *range(2, x.rank), 1])
    return y if x.rank == 4 else b.reshape(y, [y.shape[0], 1, *y.shape[1:]])


def channels_first(b: Builder, y: Tensor, like: Tensor) -> Tensor:
    """The reverse. It is a view, which the next kernel's `channels_last` cancels."""
    y = y if like.rank == 4 else b.reshape(y, [y.shape[0], *y.shape[2:]])
    return b.transpose(y, [0, y.rank - 1, *range(1, y.rank - 1)])


def image(b: Builder, x: Tensor, found: Window, channels: Expr) -> Tensor:
    """The NHWC tensor for a kernel to make."""
    return Tensor(FLOAT32, b.shape([x.shape[0], *found.fields()[2:4], channels]))


@shortcut("MaxPool", "AveragePool")
def pool(b: Builder, node: Node) -> Tensor | None:
    x = node[0]
    if x.element.computed is not FLOAT32 or x.rank not in (3, 4) or node.wants(1):
        return None
    node.read.add("storage_order")
    found = window(b, node, x)
    padding = (const(node.flag("count_include_pad")), *(const(0), *found.after)[-2:])
    call = Pool(
        image(b, x, found, x.shape[1]), node.op[:-4].lower(), channels_last(b, x), found.fields(), padding
    )
    return b.cast(channels_first(b, b.kernel(call), x), x.element)
