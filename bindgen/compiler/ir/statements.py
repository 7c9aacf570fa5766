"""Statements, and the program that they make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

from bindgen.compiler.ir.expr import Expr, substitute
from bindgen.compiler.ir.tensor import Tensor

Block: TypeAlias = "list[Statement]"


@dataclass(eq=False)
class Statement:
    """Passes find what a statement reads by the types of its fields. It writes only to its `target`."""

    @property
    def blocks(self) -> Sequence[Block]:
        return ()

    @property
    def written(self) -> Expr | None:
        """The symbol, variable or tensor's memory that it sets."""
        target = getattr(self, "target", None)
        return target.root.memory if isinstance(target, Tensor) else target

    def _operands(self) -> Iterator[Any]:
        for each in fields(self):
            if each.name != "target":
                value = getattr(self, each.name)
                yield from value if isinstance(value, tuple) else (value,)

    @property
    def expressions(self) -> list[Expr]:
        return [each for each in self._operands() if isinstance(each, Expr)]

    @property
    def buffers(self) -> list[Tensor]:
        """The tensors that it needs whole, in memory."""
        return [each.root for each in self._operands() if isinstance(each, Tensor)]

    @property
    def reads(self) -> set[Expr]:
        """The symbols, variables and memory that it needs, apart from its blocks."""
        found = set().union(*(each.free for each in self.expressions), (t.memory for t in self.buffers))
        target = getattr(self, "target", None)
        tensors = [each.data for each in found if each.op == "tensor"]
        tensors += [each for each in (target, *self._operands()) if isinstance(each, Tensor)]
        return found.union(*(size.free for each in tensors for size in (*each.shape, *each.root.shape)))

    def change_expressions(self, change: Callable[[Expr], Expr]) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if isinstance(value, Expr) and each.name != "target":
                setattr(self, each.name, change(value))
            elif isinstance(value, tuple):
                setattr(self, each.name, tuple(change(v) if isinstance(v, Expr) else v for v in value))


@dataclass(eq=False)
class Let(Statement):
    """Declares a symbol or a variable, for the rest of its block."""

    target: Expr
    value: Expr


@dataclass(eq=False)
class Assign(Statement):
    target: Expr
    value: Expr


@dataclass(eq=False)
class Check(Statement):
    """Ends the run unless the condition holds. Each {} in the message shows one of the integer values."""

    condition: Expr
    place: str
    message: str
    values: tuple[Expr, ...]


@dataclass(eq=False)
class Allocate(Statement):
    """Gives a tensor room for its present shape. One whose dimensions are variables keeps its contents."""

    target: Tensor


@dataclass(eq=False)
class Store(Statement):
    target: Tensor
    indexes: tuple[Expr, ...]
    value: Expr


@dataclass(eq=False)
class Map(Statement):
    """Allocates and fills a tensor. One that is `pinned` reads or writes what changes, and cannot move."""

    target: Tensor
    indexes: tuple[Expr, ...]
    value: Expr
    pinned: bool = False

    def at(self, indexes: Sequence[Expr]) -> Expr:
        pairs = zip(self.indexes, indexes, strict=True)
        return substitute(self.value, {own: given for own, given in pairs if not own.known})


@dataclass(eq=False)
class Kernel(Statement):
    """Makes a tensor with one of the C kernels."""

    target: Tensor


@dataclass(eq=False)
class For(Statement):
    """Counts `index` from zero up to `extent`, which is evaluated once."""

    index: Expr
    extent: Expr
    body: Block = field(default_factory=list)

    @property
    def blocks(self) -> Sequence[Block]:
        return (self.body,)


@dataclass(eq=False)
class Break(Statement):
    """Leaves the innermost `For`."""


@dataclass(eq=False)
class If(Statement):
    condition: Expr
    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)

    @property
    def blocks(self) -> Sequence[Block]:
        return (self.then, self.otherwise)


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in statement.blocks:
            yield from walk(inner)


def all_blocks(block: Block) -> list[Block]:
    return [block, *(inner for statement in walk(block) for inner in statement.blocks)]


@dataclass(eq=False)
class Program:
    """Inputs, outputs and the inputs' symbolic dimensions go by the names that the model gave them."""

    inputs: dict[str, Tensor]
    dimensions: dict[str, Expr]
    body: Block
    outputs: list[tuple[str, Tensor]]

    @property
    def results(self) -> set[Expr]:
        """What the outputs read."""
        sizes = (size.free for _, tensor in self.outputs for size in (*tensor.shape, *tensor.root.shape))
        return {tensor.root.memory for _, tensor in self.outputs}.union(*sizes)
