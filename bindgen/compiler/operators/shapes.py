"""Broadcasting and axes, for every family. Sizes and axes may be known only at run time."""

from collections.abc import Callable, Sequence
from functools import reduce

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, Scalar, const, scalar, select, substitute
from bindgen.compiler.ir.tensor import Tensor, pick
from bindgen.compiler.ir.types import BOOL, INT64, Refused, Type

_MISFIT = "dimensions of {} and {} cannot be broadcast"


def broadcast(b: Builder, *shapes: Sequence[Expr]) -> list[Expr]:
    rank = max(map(len, shapes))
    padded = ([const(1)] * (rank - len(shape)) + list(shape) for shape in shapes)
    return [reduce(lambda x, y: _joined(b, x, y), sizes) for sizes in zip(*padded, strict=True)]


def _joined(b: Builder, x: Expr, y: Expr) -> Expr:
    if x is y or y == 1 or x == 1:
        return y if x == 1 else x
    for whole, other in ((x, y), (y, x)):
        # Such as a length, and the part of a table that was sliced to that length.
        if whole.eq(1) == 0 or (whole.op == "symbol" and substitute(other, {whole: const(1)}) == 1):
            b.check(other.eq(whole) | other.eq(1), _MISFIT, x, y)
            return whole
    b.check(x.eq(y) | x.eq(1) | y.eq(1), _MISFIT, x, y)
    return b.dimension(select(x.eq(1), y, x))


def fit(b: Builder, x: Tensor, shape: Sequence[Expr]) -> Tensor:
    """Checks that `x` can be broadcast to this very shape."""
    if x.rank > len(shape):
        raise Refused(f"a tensor of rank {x.rank} cannot be broadcast to rank {len(shape)}")
    for size, whole in zip(reversed(x.shape), reversed(shape), strict=False):
        b.check(size.eq(whole) | size.eq(1), _MISFIT, size, whole)
    return x


def same_shape(b: Builder, shape: Sequence[Expr], other: Sequence[Scalar], what: str) -> None:
    if len(shape) != len(other):
        raise Refused(f"an input has rank {len(shape)}, and needs rank {len(other)}")
    for size, needed in zip(shape, other, strict=True):
        b.same(size, needed, what)


def stretched(x: Tensor, at: Sequence[Expr], shape: Sequence[Expr]) -> Expr:
    """The element of `x` that broadcasting to `shape` puts at these indexes."""
    axes = zip(at[len(at) - x.rank :], x.shape, shape[len(shape) - x.rank :], strict=True)
    return x[[each if size is whole else each * size.ne(1).to(INT64) for each, size, whole in axes]]


def elementwise(b: Builder, element: Type, function: Callable[..., Scalar], *inputs: Tensor) -> Tensor:
    shape = broadcast(b, *(x.shape for x in inputs))
    return b.map(shape, element, lambda *at: function(*(stretched(x, at, shape) for x in inputs)))


def expanded(b: Builder, x: Tensor, shape: Sequence[Expr]) -> Tensor:
    """`x` as this shape, which it is known to fit."""
    return x if x.shape == tuple(shape) else b.map(shape, x.element, lambda *at: stretched(x, at, shape))


def replaced(items: Sequence[Expr], axis: int, *new: Scalar) -> list[Expr]:
    """Indexes or a shape, with these in place of the one at `axis`."""
    return [*items[:axis], *(scalar(each, INT64) for each in new), *items[axis + 1 :]]


def from_front(position: Expr, size: Scalar) -> Expr:
    """A negative position counts from the end."""
    position = position.to(INT64)
    return select(position < 0, position + size, position)


def check_indexes(b: Builder, indexes: Tensor, size: Expr) -> None:
    """After this, `from_front` puts each in range."""
    message = "the index {} is out of range for an axis of size {}"
    b.check_each(indexes, lambda i: (i.to(INT64) >= -size) & (i.to(INT64) < size), message, size)


def checked_axes(b: Builder, axes: Sequence[Expr], rank: int, *, distinct: bool = True) -> list[Expr]:
    """The axes, counted from the front."""
    found: list[Expr] = []
    if distinct and len(axes) > rank:
        raise Refused(f"{len(axes)} axes are too many for a tensor of rank {rank}")
    for axis in axes:
        b.check((axis >= -rank) & (axis < rank), "there is no axis {} in a tensor of rank {}", axis, rank)
        found.append(b.let(from_front(axis, rank), 0, rank - 1))
        for earlier in found[:-1] if distinct else ():
            b.check(earlier.ne(found[-1]), "the axis {} is given twice", earlier)
    return found


def by_axis(axes: Sequence[Expr], values: Sequence[Scalar], defaults: Sequence[Scalar]) -> list[Expr]:
    """For each axis of a tensor, the value that is listed for it or else its default."""
    if len(axes) != len(values):
        raise Refused(f"there are {len(values)} values for {len(axes)} axes")
    found = [scalar(each) for each in defaults]
    for axis, value in zip(axes, values, strict=True):
        found = [select(axis.eq(k), value, before) for k, before in enumerate(found)]
    return found


def marked(axes: Sequence[Expr], rank: int) -> list[Expr]:
    """Whether each axis of a tensor is one of these."""
    return [reduce(lambda any_, axis: any_ | axis.eq(k), axes, const(0, BOOL)) for k in range(rank)]


def without(b: Builder, shape: Sequence[Expr], marks: Sequence[Expr], count: int) -> list[Expr]:
    """The shape without its marked axes, of which there are `count`."""
    kept, places = const(0), []
    for mark in marks:
        places.append(b.let(select(mark, -1, kept)))
        kept = b.let(kept + (~mark).to(INT64))
    return by_axis(places, shape, [1] * (len(shape) - count))


def with_ones(b: Builder, shape: Sequence[Expr], marks: Sequence[Expr]) -> list[Expr]:
    """The shape with a 1 put in at each marked axis of the result."""
    kept, found = const(0), []
    for mark in marks:
        found.append(select(mark, 1, pick(shape or [1], kept)))
        kept = b.let(kept + (~mark).to(INT64))
    return found
