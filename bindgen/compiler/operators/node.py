"""One use of an operator, and the registry of what builds each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from onnx import TensorProto

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, Scalar, const, scalar
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import INT64, MAX_RANK, TYPES, Refused, Type

# None stands for an optional output that is not computed.
Outputs: TypeAlias = Tensor | Sequence[Tensor | None]
Lowering: TypeAlias = "Callable[[Builder, Node], Outputs]"
Shortcut: TypeAlias = "Callable[[Builder, Node], Outputs | None]"
_Function = TypeVar("_Function", bound=Shortcut)

LOWERINGS: dict[str, Lowering] = {}
SHORTCUTS: dict[str, list[Shortcut]] = {}

_REQUIRED: Any = object()
_LONGEST_LIST = 4096


def operator(*names: str) -> Callable[[Lowering], Lowering]:
    """Registers what builds these operators. One outside the default domain is named `domain.Name`."""

    def register(function: Lowering) -> Lowering:
        LOWERINGS.update(dict.fromkeys(names, function))
        return function

    return register


def shortcut(*names: str) -> Callable[[_Function], _Function]:
    """Registers a better way for some uses, to be tried first. For the others it returns None."""

    def register(function: _Function) -> _Function:
        for name in names:
            SHORTCUTS.setdefault(name, []).append(function)
        return function

    return register


@dataclass(frozen=True)
class Subgraph:
    """A graph attribute. `build` adds it to the open block, and can be called more than once."""

    build: Callable[[Sequence[Tensor]], list[Tensor]]


@dataclass(eq=False)
class Node:
    """Its inputs' count and types, and its attributes' types, fit the schema of its opset `version`.

    `attributes` include that schema's defaults. A node is refused if it sets one that nothing has read.
    `outputs` says which are wanted.
    """

    op: str
    version: int
    inputs: Sequence[Tensor | None]
    outputs: Sequence[bool]
    attributes: Mapping[str, Any]
    read: set[str] = field(default_factory=set)

    def __getitem__(self, position: int) -> Tensor:
        if (found := self.optional(position)) is None:
            raise Refused(f"input {position + 1} is missing")
        return found

    @property
    def all(self) -> list[Tensor]:
        return [self[position] for position in range(len(self.inputs))]

    def optional(self, position: int) -> Tensor | None:
        return self.inputs[position] if position < len(self.inputs) else None

    def wants(self, position: int) -> bool:
        return position < len(self.outputs) and self.outputs[position]

    def get(self, name: str, default: Any = _REQUIRED) -> Any:
        """An int, float, str, Tensor or Subgraph, or a list of them."""
        self.read.add(name)
        if name not in self.attributes and default is _REQUIRED:
            raise Refused(f"the attribute {name} is missing")
        return self.attributes.get(name, default)

    def choice(self, name: str, *allowed: Any) -> Any:
        """An attribute that must have one of these values. If it has none, it is the first."""
        if (value := self.get(name, allowed[0])) not in allowed:
            raise Refused(f"{name} = {value!r} is not supported, only {', '.join(map(repr, allowed))}")
        return value

    def flag(self, name: str) -> bool:
        return bool(self.get(name, 0))

    def element(self, name: str, default: Type | None = None) -> Type:
        """An attribute that is the number of an ONNX element type."""
        return default if default and self.get(name, None) is None else element_type(self.get(name))

    def axis(self, rank: int, name: str = "axis", default: int = 0) -> int:
        """An attribute that is an axis, counted from the front."""
        return axis_of(self.get(name, default), rank)

    def scalar(self, b: Builder, position: int, default: Scalar | None = None) -> Expr:
        """An input with one element."""
        if default is not None and self.optional(position) is None:
            return scalar(default)
        return only(b, self[position])

    def integers(self, b: Builder, position: int, attribute: str = "") -> list[Expr] | None:
        """A list that is an input, or in older opsets an attribute. Its values may come at run time."""
        if attribute in self.attributes:
            return [const(each) for each in self.get(attribute)]
        x = self.optional(position)
        return None if x is None else [each.to(INT64) for each in elements(b, x)]


def element_type(number: int) -> Type:
    """The type that ONNX gives this number."""
    if number not in TensorProto.DataType.values():
        raise Refused(f"there is no element type {number}")
    name = TensorProto.DataType.Name(number).lower()
    if (found := TYPES.get({"float": "float32", "double": "float64"}.get(name, name))) is None:
        raise Refused(f"the element type {name} is not supported")
    return found


def axis_of(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise Refused(f"there is no axis {axis} in a tensor of rank {rank}")
    return axis % rank


def need_rank(x: Tensor, least: int, most: int = MAX_RANK) -> Tensor:
    if not least <= x.rank <= most:
        needed = least if least == most else f"{least} or more" if most == MAX_RANK else f"{least} to {most}"
        raise Refused(f"an input has rank {x.rank}, and needs rank {needed}")
    return x


def only(b: Builder, x: Tensor) -> Expr:
    """The one element of a tensor."""
    b.check(x.size.eq(1), "an input has {} elements, and must have one", x.size)
    return _settled(b, x[[0] * x.rank])


def elements(b: Builder, x: Tensor) -> list[Expr]:
    """Each element of a short tensor."""
    if not x.size.known:
        raise Refused("the length of a list of sizes or axes must be known at compile time")
    if x.size.data > _LONGEST_LIST:
        raise Refused(f"a list has {x.size.data} items, and the most is {_LONGEST_LIST}")
    return [_settled(b, x.flat(offset)) for offset in range(x.size.data)]


def _settled(b: Builder, value: Expr) -> Expr:
    return value if value.uniform else b.let(value)
