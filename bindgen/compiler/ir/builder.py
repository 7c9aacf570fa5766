"""Building a program. Shapes, constants and views are worked out as each tensor is made."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager

import numpy as np

from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.evaluate import folded, identity
from bindgen.compiler.ir.expr import (
    Expr,
    Scalar,
    const,
    index,
    leaf,
    make,
    maximum,
    parts,
    product,
    scalar,
    substitute,
    terms,
)
from bindgen.compiler.ir.tensor import Tensor, constant, indexes_of, narrow, reindexed
from bindgen.compiler.ir.types import (
    BOOL,
    FLOAT64,
    INT64,
    MAX_DIMENSION,
    MAX_ELEMENTS,
    MAX_RANK,
    UINT64,
    Refused,
    Type,
)

Shape = Sequence[Scalar]

# The elements of a tensor this small are followed one by one, as a shape's must be.
_MAX_ITEMS = 2 * MAX_RANK
# Deeper expressions are named or stored, so that nothing recurses far.
MAX_DEPTH = 24


def reduce(op: str, extents: Shape, body: Callable[..., Scalar]) -> Expr:
    """Combines `body(*indexes)` by "add", "mul", "min" or "max". Floats are summed as float64."""
    sizes = [scalar(each, INT64) for each in extents]
    indexes = indexes_of(sizes)
    value = scalar(body(*indexes))
    result = value.type
    if any(size == 0 for size in sizes):
        return const(identity(op, value), result)
    for size, each in reversed(list(zip(sizes, indexes, strict=True))):
        if not each.known:
            value = value.to(FLOAT64) if op == "add" and result.is_float else value
            value = make("reduce", value.type, (size, each, value), op)
    return value.to(result)


class Builder:
    """`place` names the part of the input that is being built, for the messages of run-time checks."""

    def __init__(self) -> None:
        self.body: s.Block = []
        self.place = ""
        self._blocks = [self.body]
        # For each open block: the symbols, checks and transpositions that it already has.
        self._known: list[dict[object, Expr]] = [{}]

    def add(self, statement: s.Statement) -> None:
        self._blocks[-1].append(statement)

    def _recalled(self, key: object) -> Expr | None:
        return next((scope[key] for scope in self._known if key in scope), None)

    @staticmethod
    def _changes(value: Expr) -> bool:
        return any(e.op == "variable" or (e.op == "tensor" and e.data.mutable) for e in value.free)

    # Scalars

    def let(self, value: Scalar, low: int | None = None, high: int | None = None) -> Expr:
        """Evaluates it here, once. Bounds that are given must be certain."""
        value = scalar(value)
        if value.known or (value.op in ("symbol", "index") and low is None and high is None):
            return value
        if (found := self._recalled((value, low, high))) is not None:
            return found
        bounds = max(value.low, value.type.lowest), min(value.high, value.type.highest)
        bounds = max(bounds[0], bounds[0] if low is None else low), bounds[1] if high is None else high
        symbol = leaf("symbol", value.type, None, bounds)
        self.add(s.Let(symbol, value))
        if not self._changes(value):
            self._known[-1][value, low, high] = symbol
        return symbol

    def variable(self, value: Scalar, type: Type | None = None) -> Expr:
        value = scalar(value, type)
        made = leaf("variable", value.type)
        self.add(s.Let(made, value))
        return made

    def assign(self, variable: Expr, value: Scalar) -> None:
        self.add(s.Assign(variable, scalar(value, variable.type)))

    def check(self, condition: Expr | bool, message: str, *values: Scalar) -> None:
        """Fails the run, or the compilation if that is certain. Each {} shows one of the integer values."""
        condition, shown = scalar(condition, BOOL), tuple(scalar(each, INT64) for each in values)
        if condition == 1 or self._recalled(("checked", condition)) is not None:
            return
        if condition == 0 and len(self._blocks) == 1:
            raise Refused(message.format(*(each.data if each.known else "?" for each in shown)))
        self.add(s.Check(condition, self.place, message, shown))
        if not self._changes(condition):
            self._known[-1]["checked", condition] = condition

    def check_each(self, x: Tensor, condition: Callable[[Expr], Expr], message: str, *values: Scalar) -> None:
        """Checks each element of an integer tensor, which is the message's first value."""
        if x.data is not None and len(distinct := np.unique(x.data)) <= _MAX_ITEMS:
            for each in distinct:
                self.check(condition(const(each, x.element)), message, const(each, x.element), *values)
        elif x.items and x.size == len(x.items):
            for item in x.items.values():
                self.check(condition(item), message, item, *values)
        else:
            with self.loops(x.shape) as at:
                self.check(condition(x[at]), message, x[at], *values)

    def same(self, a: Scalar, b: Scalar, what: str = "dimensions") -> Expr:
        """Checks that two sizes are equal, and gives the simpler."""
        a, b = scalar(a, INT64), scalar(b, INT64)
        self.check(a.eq(b), f"{what} must be equal, but are {{}} and {{}}", a, b)
        return min(a, b, key=lambda each: (not each.known, each.depth))

    def dimension(self, value: Scalar) -> Expr:
        """Checks that a value can be a dimension, and gives it in a form that shapes can hold."""
        value = scalar(value, INT64)
        plain = value.uniform and value.depth < MAX_DEPTH // 2 and value.low > INT64.lowest
        value = value if plain else self.let(value)
        message = f"a dimension would be {{}}, and must be from 0 to {MAX_DIMENSION}"
        # A product of sizes is taken to be positive, even though it could have wrapped.
        size = value.to(UINT64) if value.high > INT64.highest else value
        self.check((size >= 0) & (size <= MAX_DIMENSION), message, value)
        if value.known:
            return value if 0 <= value.data <= MAX_DIMENSION else const(0)
        return value if plain and value.low >= 0 else self.let(value, 0, MAX_DIMENSION)

    def shape(self, shape: Shape) -> tuple[Expr, ...]:
        """Checks that a tensor can have this shape, so that no product of its dimensions overflows."""
        if len(shape) > MAX_RANK:
            raise Refused(f"a tensor would have rank {len(shape)}, and the most is {MAX_RANK}")
        sizes = tuple(map(self.dimension, shape))
        if math.prod(max(each.high, 1) for each in sizes) > MAX_ELEMENTS:
            count = scalar(float(math.prod(max(each.data, 1) for each in sizes if each.known)))
            for each in sorted((each for each in sizes if not each.known), key=lambda each: each.order):
                count *= maximum(each, 1).to(FLOAT64)
            self.check(count <= float(MAX_ELEMENTS), "a tensor would have more than 2^40 elements")
        return sizes

    # Control flow

    @contextmanager
    def inside(self, block: s.Block) -> Iterator[None]:
        self._blocks.append(block)
        self._known.append({})
        try:
            yield
        finally:
            self._blocks.pop()
            self._known.pop()

    @contextmanager
    def loop(self, extent: Scalar) -> Iterator[Expr]:
        extent = scalar(extent, INT64)
        extent = extent if extent.uniform else self.let(extent)
        statement = s.For(index(extent), extent)
        self.add(statement)
        with self.inside(statement.body):
            yield statement.index

    @contextmanager
    def loops(self, extents: Shape) -> Iterator[tuple[Expr, ...]]:
        with ExitStack() as stack:
            yield tuple(stack.enter_context(self.loop(extent)) for extent in extents)

    def when(self, condition: Expr) -> AbstractContextManager[None]:
        statement = s.If(condition.to(BOOL))
        self.add(statement)
        return self.inside(statement.then)

    def otherwise(self) -> AbstractContextManager[None]:
        """Follows a `when` directly."""
        statement = self._blocks[-1][-1]
        assert isinstance(statement, s.If)
        return self.inside(statement.otherwise)

    def break_if(self, condition: Expr) -> None:
        with self.when(condition):
            self.add(s.Break())

    # Tensors

    def map(self, shape: Shape, element: Type, body: Callable[..., Scalar]) -> Tensor:
        """The tensor whose elements are `body(*indexes)`, converted to `element`.

        It is laid out as its operands are, so that one convolution's layout carries through to the next.
        """
        sizes = self.shape(shape)
        indexes = indexes_of(sizes)
        value = narrow(body(*indexes), element)
        order = None if self._changes(value) else _storage_order(value, indexes)
        if order is None:
            return self._mapped(Tensor(element, sizes), indexes, value)
        made = self._mapped(
            Tensor(element, [sizes[k] for k in order]), tuple(indexes[k] for k in order), value
        )
        return self.transpose(made, [order.index(k) for k in range(len(order))])

    def _mapped(self, made: Tensor, indexes: tuple[Expr, ...], value: Expr) -> Tensor:
        element = made.element
        fixed = made.fixed_shape
        if fixed is not None and (data := folded(value, indexes, fixed)) is not None:
            return constant(data, element)
        if made.size == 0:
            value = const(0, value.type)
        statement = s.Map(made, indexes, value, self._changes(value))
        self.add(statement)
        if statement.pinned:
            return made
        if fixed is not None and math.prod(fixed) <= _MAX_ITEMS and (not element.is_float or made.size == 1):
            for offset, at in enumerate(np.ndindex(*fixed)):
                item = substitute(value, {i: const(n) for i, n in zip(indexes, at, strict=True) if i.free})
                if item.uniform and item.depth < MAX_DEPTH and all(p.op != "reduce" for p in parts(item)):
                    made.items[offset] = item
                    if element is INT64 and item.high > INT64.highest:
                        self.check(item.to(UINT64) <= INT64.highest, "a product of sizes overflows")
        if value.known or (value.op == "load" and value.depth < MAX_DEPTH // 2 and _only_moves(value)):
            made.view = statement.at
        return made

    def buffer(self, shape: Shape, element: Type, fill: Scalar | Callable[..., Scalar] = 0) -> Tensor:
        """A tensor to `store` into. It starts as `fill`, a value or a function of the indexes."""
        made = Tensor(element, self.shape(shape))
        made.mutable = True
        self.fill(made, fill if callable(fill) else lambda *_: fill)
        return made

    def fill(self, target: Tensor, body: Callable[..., Scalar]) -> None:
        """Sets every element of a buffer, which `body` must not read."""
        indexes = indexes_of(target.shape)
        self.add(s.Map(target, indexes, narrow(body(*indexes), target.element), pinned=True))

    def store(self, target: Tensor, indexes: Shape, value: Scalar) -> None:
        assert target.mutable and len(indexes) == target.rank
        self.add(s.Store(target, tuple(scalar(i, INT64) for i in indexes), narrow(value, target.element)))

    def kernel(self, statement: s.Kernel) -> Tensor:
        self.add(statement)
        return statement.target

    def cast(self, x: Tensor, element: Type) -> Tensor:
        return x if x.element is element else self.map(x.shape, element, lambda *at: x[at])

    def reshape(self, x: Tensor, shape: Shape) -> Tensor:
        """The same memory. A buffer must be complete."""
        sizes = self.shape(shape)
        if sizes == x.shape:
            return x
        count = product(sizes)
        self.check(count.eq(x.size), "a tensor of {} elements cannot take a shape of {}", x.size, count)
        made, root = Tensor(x.element, sizes), x.root
        if made.size.known and x.size.known and made.size != x.size:
            return self.map(sizes, x.element, lambda *_: 0)  # The check above always fails.
        if x.data is not None and made.fixed_shape is not None:
            return constant(x.data.reshape(made.fixed_shape), x.element)
        if sizes == root.shape:
            return root
        made.reshaped, made.items = root, x.items if made.fixed_shape is not None else {}
        made.view = lambda at: root.load(reindexed(at, sizes, root.shape))
        return made

    def transpose(self, x: Tensor, order: Sequence[int]) -> Tensor:
        """Axis k of the result is axis `order[k]` of `x`."""
        if sorted(order) != list(range(x.rank)):
            raise Refused(f"{list(order)} is not an order of {x.rank} axes")
        if x.transposed:
            x, first = x.transposed
            order = [first[axis] for axis in order]
        if x.data is not None:
            return constant(x.data.transpose(order), x.element)
        shape, moved = [x.shape[axis] for axis in order], [axis for axis in order if x.shape[axis] != 1]
        if moved == sorted(moved):
            return self.reshape(x, shape)
        if (found := self._recalled((x, *order))) is not None:
            earlier: Tensor = found.data
            return earlier
        at = indexes_of(shape)
        made = self._mapped(Tensor(x.element, shape), at, x.load([at[order.index(k)] for k in range(x.rank)]))
        if not x.root.mutable:
            made.transposed, self._known[-1][x, *order] = (x, tuple(order)), made.memory
        return made


def _only_moves(load: Expr) -> bool:
    """Whether its indexes are short, and read no memory."""
    direct = all(each.op != "tensor" for at in load.args[1:] for each in at.free)
    return direct and len(list(parts(load))) <= 4 * MAX_RANK


def _storage_order(value: Expr, indexes: Sequence[Expr]) -> list[int] | None:
    """The order of axes in which a map's first operand of full rank lies, if that is not the map's own."""
    axes = {each: axis for axis, each in enumerate(indexes) if not each.known}
    found = list(parts(value))
    if len(axes) < 2 or any(part.op == "reduce" for part in found):
        return None
    for load in (part for part in found if part.op == "load" and part.args[0].data.data is None):
        moved: list[int] = []
        for at in load.args[1:]:
            # An index with more factors, or a greater coefficient, takes the longer steps.
            steps = {each: (-len(key), -abs(c)) for key, c in terms(at).items() for each in key}
            within = sorted(at.free & axes.keys(), key=lambda e: (steps.get(e, (0, 0)), axes[e]))
            moved += [axes[each] for each in within if axes[each] not in moved]
        if len(moved) == len(axes):
            ones = [axis for axis in range(len(indexes)) if axis not in moved]
            return None if moved == sorted(moved) else ones + moved
    return None
