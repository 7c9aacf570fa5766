"""Tensors: row-major, with a fixed rank and symbolic dimensions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bindgen.compiler.ir.expr import (
    Expr,
    Scalar,
    const,
    convert,
    index,
    leaf,
    make,
    product,
    scalar,
    select,
    terms,
)
from bindgen.compiler.ir.types import FLOAT32, FLOAT64, INT64, Array, Refused, Type


class Tensor:
    """`x[i, j]` is an element, in the type that it is computed with. The indexes must be in range.

    What is known of it at compile time lets reading it skip its memory:
    `data` is all of it, `items` are some elements by their offsets, and `view` gives any element.
    """

    def __init__(self, element: Type, shape: Sequence[Scalar], data: Array | None = None) -> None:
        self.element = element
        self.shape = tuple(scalar(each, INT64) for each in shape)
        self.data = data
        self.items: dict[int, Expr] = {}
        self.view: Callable[[Sequence[Expr]], Expr] | None = None
        self.memory = leaf("tensor", element.bits or element, self)
        # Stores may still change it.
        self.mutable = False
        # The tensor that it is a reshaping, or a transposition, of.
        self.reshaped: Tensor | None = None
        self.transposed: tuple[Tensor, tuple[int, ...]] | None = None
        # The front end's node that gave it.
        self.origin: Any = None

    def __repr__(self) -> str:
        return f"{self.element}[{', '.join(str(each.data) if each.known else '?' for each in self.shape)}]"

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Expr:
        return product(self.shape)

    @property
    def fixed_shape(self) -> tuple[int, ...] | None:
        return tuple(each.data for each in self.shape) if all(each.known for each in self.shape) else None

    @property
    def root(self) -> "Tensor":
        """The tensor whose memory it has."""
        return self.reshaped or self

    def __getitem__(self, indexes: Scalar | Sequence[Scalar]) -> Expr:
        return widen(self.load(indexes if isinstance(indexes, Sequence) else (indexes,)), self.element)

    def flat(self, offset: Scalar) -> Expr:
        return self[unravel(scalar(offset, INT64), self.shape)]

    def load(self, indexes: Sequence[Scalar]) -> Expr:
        """An element as it is stored."""
        if len(indexes) != self.rank:
            raise Refused(f"a tensor has rank {self.rank} where rank {len(indexes)} is needed")
        pairs = zip(indexes, self.shape, strict=True)
        at = tuple(const(0) if size == 1 else scalar(each, INT64) for each, size in pairs)
        if any(size.known and each.low >= size.data for each, size in zip(at, self.shape, strict=True)):
            return const(0, self.memory.type)  # Whatever guards this load never holds.
        if any(each.high < 0 for each in at):
            return const(0, self.memory.type)
        if all(each.known for each in at):
            if self.data is not None:
                return const(self.data[tuple(each.data for each in at)].item(), self.memory.type)
            if self.items and (offset := ravel(at, self.shape).data) in self.items:
                return self.items[offset]
        return self.view(at) if self.view else make("load", self.memory.type, (self.memory, *at))


def constant(data: Array, element: Type) -> Tensor:
    """`data` holds the elements as they are stored."""
    return Tensor(element, data.shape, data.astype(element.dtype, copy=False))


def widen(stored: Expr, element: Type) -> Expr:
    return convert(f"widen_{element.name}", FLOAT32, stored) if element.bits else stored


def narrow(value: Scalar, element: Type) -> Expr:
    """Converts a value to how `element` stores it."""
    if not element.bits:
        return scalar(value, element)
    value = scalar(value)
    if value.type is not FLOAT32:
        value = convert("round_to_odd", FLOAT32, value.to(FLOAT64))
    return convert(f"narrow_{element.name}", element.bits, value)


def rounded(value: Scalar, element: Type) -> Expr:
    """The value that a tensor of `element` would give back."""
    return widen(narrow(value, element), element)


def ravel(indexes: Sequence[Scalar], shape: Sequence[Expr]) -> Expr:
    offset = const(0)
    for each, size in zip(indexes, shape, strict=True):
        offset = offset * size + each
    return offset


def unravel(offset: Expr, shape: Sequence[Expr]) -> tuple[Expr, ...]:
    """The indexes of an offset. They are written so that `ravel` cancels the divisions."""
    indexes = []
    for size in reversed(shape[1:]):
        above = offset // size
        indexes.append(offset - above * size)
        offset = above
    return (offset, *reversed(indexes)) if shape else ()


def pick(values: Sequence[Scalar], which: Scalar) -> Expr:
    """`values[which]`, where `which` may be known only at run time."""
    chosen = scalar(values[-1])
    for position in reversed(range(len(values) - 1)):
        chosen = select(scalar(which).eq(position), values[position], chosen)
    return chosen


def indexes_of(shape: Sequence[Expr]) -> tuple[Expr, ...]:
    return tuple(const(0) if size == 1 else index(size) for size in shape)


class Strided(NamedTuple):
    """Where a tensor's elements lie in the memory of `base`. An axis of size 1 has stride 0."""

    base: Tensor
    offset: Expr
    strides: tuple[Expr, ...]


def strided(element: Expr, indexes: Sequence[Expr]) -> Strided | None:
    """The layout, if `element` is a load whose address is linear in `indexes`."""
    if element.op != "load":
        return None
    base = element.args[0].data
    offset, strides = const(0), dict.fromkeys(indexes, const(0))
    for factors, coefficient in terms(ravel(element.args[1:], base.shape)).items():
        varying = [each for each in factors if not each.uniform]
        if len(varying) > 1 or (varying and varying[0] not in strides):
            return None
        step = product([each for each in factors if each.uniform]) * coefficient
        if varying:
            strides[varying[0]] += step
        else:
            offset += step
    return Strided(base, offset, tuple(strides[each] for each in indexes))


def layout(x: Tensor, *, dense: bool = False) -> Strided:
    """Where `x` lies without being copied or, failing that or if `dense`, once it has been."""
    at = indexes_of(x.shape)
    found = None if dense else strided(x.load(at), at)
    strides = (const(0) if size == 1 else product(x.shape[k + 1 :]) for k, size in enumerate(x.shape))
    return found or Strided(x, const(0), tuple(strides))


def reindexed(at: Sequence[Expr], shape: Sequence[Expr], other: Sequence[Expr]) -> list[Expr]:
    """The indexes of the same element in another shape. Axes that the shapes share keep their indexes."""
    found: list[Expr] = []
    start = 0
    for end in range(1, len(shape) + 1):
        count, rest = product(shape[start:end]), other[len(found) :]
        length = next((n for n in range(len(rest) + 1) if product(rest[:n]) is count), None)
        if length is not None and product(shape[end:]) is product(rest[length:]):
            found += unravel(ravel(at[start:end], shape[start:end]), rest[:length])
            start = end
    return [*found, *unravel(ravel(at[start:], shape[start:]), other[len(found) :])]
