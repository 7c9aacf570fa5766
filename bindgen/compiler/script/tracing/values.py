"""What a traced function is given in place of its values. It can only go to ops, or be taken apart."""

import dataclasses
from collections import abc
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bindgen.compiler.script import types as t
from bindgen.compiler.script.compiled import Compiled

if TYPE_CHECKING:
    from bindgen.compiler.script.tracing.recorder import Recorder


@dataclass(frozen=True, eq=False)
class Node:
    """`code` gives it in the graph. `type` is its type in `compiled`, if a scripted function made it."""

    recorder: "Recorder"
    code: str
    example: Any
    origin: str
    type: t.Type | None = None
    compiled: Compiled | None = None
    from_model: bool = False

    def part(self, step: str, example: object, type_: t.Type | None) -> Any:
        return self.recorder.value(
            dataclasses.replace(self, code=self.code + step, example=example, type=type_)
        )

    def field_type(self, name: str) -> t.Type | None:
        fields = self.compiled.fields.get(type(self.example), ()) if self.compiled else ()
        return next((field.type for field in fields if field.name == name), None)

    def item_types(self) -> list[t.Type | None] | None:
        """If it is a tuple whose length is always the same."""
        if not isinstance(self.example, tuple):
            return None
        if names := getattr(self.example, "_fields", None):
            return list(map(self.field_type, names))
        if self.type is None:
            return [None] * len(self.example)
        known = t.without_none(self.type)
        return list(known.items) if isinstance(known, t.Tuple) else None


def node_of(value: object) -> Node | None:
    return object.__getattribute__(value, "node") if issubclass(type(value), TracedValue) else None


def traced_value(node: Node) -> Any:
    kind = isinstance(node.example, list | tuple), isinstance(node.example, dict)
    made = (TracedValueOfItems if kind[0] else TracedValueOfPairs if kind[1] else TracedValue)()
    object.__setattr__(made, "node", node)
    return made


def _node(value: object) -> Node:
    node: Node = object.__getattribute__(value, "node")
    return node


class TracedValue:
    __slots__ = ("__weakref__", "node")

    def __getattribute__(self, name: str) -> Any:
        node = _node(self)
        cls = type(node.example)
        if name in getattr(cls, "_fields", ()) or name in getattr(cls, "__dataclass_fields__", ()):
            return node.part(f".{name}", getattr(node.example, name), node.field_type(name))
        if hasattr(member := getattr(cls, name, None), "__bindgen_run__"):
            return member.__get__(self) if member else None
        if name == "__class__":
            raise node.recorder.misuse(node, "asks for the type of")
        if name.startswith(("__array", "__dlpack")):
            raise node.recorder.misuse(node, "makes an array of")
        raise node.recorder.misuse(node, f"uses `.{name}` of")

    def __getitem__(self, index: Any) -> Any:
        node = _node(self)
        types = node.item_types()
        if types is not None and type(index) is int:
            return node.part(f"[{index}]", node.example[index], types[index])
        if types is not None and type(index) is slice:
            return tuple(self[at] for at in range(len(types))[index])
        if node.from_model and type(node.example) is dict and type(index) is str:
            return node.part(f"[{index!r}]", node.example[index], None)
        raise node.recorder.misuse(node, "indexes")

    def __iter__(self) -> Any:
        node = _node(self)
        if (types := node.item_types()) is None:
            raise node.recorder.misuse(node, "iterates over")
        return iter(node.recorder.unpack(node, types))

    def __len__(self) -> int:
        node = _node(self)
        # Only a value that can be nothing else has a length that never varies.
        if (types := node.item_types()) is None or isinstance(node.type, t.Union):
            raise node.recorder.misuse(node, "takes the length of")
        return len(types)


class TracedValueOfItems(TracedValue):
    __slots__ = ()


class TracedValueOfPairs(TracedValue):
    __slots__ = ()


# A `match` statement would pass over anything else without asking it a thing.
abc.Sequence.register(TracedValueOfItems)
abc.Mapping.register(TracedValueOfPairs)

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow and or xor lshift rshift"
_REFUSED = {
    "branches on": "bool",
    "compares": "eq ne lt le gt ge",
    "hashes": "hash",
    "searches": "contains",
    "iterates over": "reversed next",
    "makes text of": "str repr format bytes fspath",
    "makes a number of": "int float complex index round trunc floor ceil",
    "does arithmetic on": f"neg pos abs invert {_ARITHMETIC} r{_ARITHMETIC.replace(' ', ' r')}",
    "changes": "setitem delitem setattr delattr",
    "calls": "call enter exit",
}


def _refusing(deed: str) -> Callable[..., Any]:
    def refuse(self: object, *args: object, **kwargs: object) -> Any:
        node = _node(self)
        raise node.recorder.misuse(node, deed)

    return refuse


for _deed, _names in _REFUSED.items():
    for _name in _names.split():
        setattr(TracedValue, f"__{_name}__", _refusing(_deed))
