"""Matrix products."""

from collections.abc import Sequence

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, const, product
from bindgen.compiler.ir.kernels import Dense, Product
from bindgen.compiler.ir.tensor import Tensor, layout
from bindgen.compiler.ir.types import FLOAT32, INT64
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.shapes import broadcast, elementwise, expanded, fit

# Below this many multiplications a matrix, a plain loop beats a kernel that must pack its operands.
_TINY = 512


def matmul(b: Builder, x: Tensor, y: Tensor) -> Tensor:
    """NumPy's. The result is of the type that the elements are computed with."""
    need_rank(x, 1), need_rank(y, 1)
    left = b.reshape(x, [1, *x.shape]) if x.rank == 1 else x
    right = b.reshape(y, [*y.shape, 1]) if y.rank == 1 else y
    depth = b.same(left.shape[-1], right.shape[-2], "the inner dimensions")
    batch, rows, columns = broadcast(b, left.shape[:-2], right.shape[:-2]), left.shape[-2], right.shape[-1]
    element, shape = x.element.computed, b.shape([*batch, rows, columns])
    left, right = b.cast(left, element), b.cast(right, element)
    fast = element is FLOAT32 and depth != 0 and product(shape) != 0
    if fast and right.data is not None and left.data is None and product(right.shape[:-2]) == 1:
        made = b.kernel(Dense(Tensor(element, shape), left, b.reshape(right, right.shape[-2:])))
    elif fast and (rows * columns * depth).high > _TINY:
        made = _product(b, left, right, shape, depth)
    else:
        left, right = (expanded(b, each, [*batch, *each.shape[-2:]]) for each in (left, right))
        made = b.map(
            shape,
            element,
            lambda *at: reduce("add", [depth], lambda k: left[*at[:-1], k] * right[*at[:-2], k, at[-1]]),
        )
    return b.reshape(made, [*batch, *[rows] * (x.rank > 1), *[columns] * (y.rank > 1)])


def _product(b: Builder, x: Tensor, y: Tensor, shape: Sequence[Expr], depth: Expr) -> Tensor:
    if (
        y.rank == 2
        and x.rank > 2
        and layout(x).strides == layout(x, dense=True).strides
        and product(shape[:-1]).high < 2**31
    ):
        rows = product(x.shape[:-1])
        return b.reshape(_product(b, b.reshape(x, [rows, x.shape[-1]]), y, [rows, shape[-1]], depth), shape)
    return b.kernel(
        Product(Tensor(FLOAT32, shape), *_operand(x, shape[:-2]), *_operand(y, shape[:-2]), depth)
    )


def _operand(x: Tensor, batch: Sequence[Expr]) -> tuple[Tensor, tuple[Expr, ...], bool]:
    """A matrix is used where it lies, if either its rows or its columns are adjacent."""
    rows, columns = x.shape[-2:]
    for dense in (False, True):
        base, offset, (*strides, down, across) = layout(x, dense=dense)
        transposed = not (across == 1 or columns == 1)
        count, length, leading = (columns, rows, across) if transposed else (rows, columns, down)
        leading = length if count == 1 else leading
        if (not transposed or down == 1 or rows == 1) and (leading >= length) == 1:
            break
    sizes = zip(strides, x.shape, batch[len(batch) - len(strides) :], strict=False)
    strides = [stride if size is whole else stride * size.ne(1).to(INT64) for stride, size, whole in sizes]
    return base, (offset, *[const(0)] * (len(batch) - len(strides)), *strides, leading), transposed


def swapped(b: Builder, x: Tensor) -> Tensor:
    """With its last two axes exchanged."""
    return x if x.rank < 2 else b.transpose(x, [*range(x.rank - 2), x.rank - 1, x.rank - 2])


@operator("MatMul")
def matrix_product(b: Builder, node: Node) -> Tensor:
    return b.cast(matmul(b, *node.all), node[0].element)


@operator("Gemm")
def general_product(b: Builder, node: Node) -> Tensor:
    x = need_rank(node[0], 1) if node.version >= 29 else need_rank(node[0], 2, 2)
    y, alpha, beta = need_rank(node[1], 2, 2), node.get("alpha"), node.get("beta")
    made = matmul(b, swapped(b, x) if node.flag("transA") else x, swapped(b, y) if node.flag("transB") else y)

    def scaled(value: Expr, factor: float) -> Expr:
        return value if factor == 1 else value * factor

    if node.optional(2) is None or beta == 0:
        return elementwise(b, x.element, lambda each: scaled(each, alpha), made)
    bias = expanded(b, fit(b, node[2], made.shape), made.shape)
    return elementwise(b, x.element, lambda each, more: scaled(each, alpha) + scaled(more, beta), made, bias)
