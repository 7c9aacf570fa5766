"""Writing ONNX nodes while keeping each value's type and rank, and ndcore's rules of promotion."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import onnx

from bindgen.compiler.ir.types import Array, Refused

OPSET = 29

DType: TypeAlias = np.dtype[Any]
BOOL, INT64, UINT64, FLOAT64 = (np.dtype(name) for name in ("bool", "int64", "uint64", "float64"))
# In the order of nd_dtype.
_DTYPES = ["bool", *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)), "float32", "float64"]


class Value(NamedTuple):
    """A `weak` one is a plain number of the user's language, which takes the type of the array beside it."""

    name: str
    dtype: DType
    rank: int
    weak: bool = False
    data: Array | None = None


# A number takes the type of the first value beside it, and a list is of int64.
Operand: TypeAlias = Value | int | float | list[int] | None
Translation: TypeAlias = "Callable[[Writer, Step], Value | list[Value]]"
TRANSLATIONS: dict[str, Translation] = {}


def translates(*names: str) -> Callable[[Translation], Translation]:
    def register(function: Translation) -> Translation:
        TRANSLATIONS.update(dict.fromkeys(names, function))
        return function

    return register


class Writer:
    """`place` names the nodes that are written, for messages."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self._graph, self.place = graph, ""
        self.batched: Value | None = None

    def input(self, name: str, dtype: str, shape: Sequence[int], batched: bool) -> Value:
        if dtype not in _DTYPES:
            raise Refused(f"{name} is of type {dtype}, which is not supported")
        made, sizes = Value(name, np.dtype(dtype), len(shape)), list[int | str](shape)
        if batched and sizes:
            sizes[0], self.batched = "batch", self.batched or made
        self._graph.input.append(onnx.helper.make_tensor_value_info(name, number_of(made.dtype), sizes))
        return made

    def output(self, name: str, x: Value) -> None:
        self._graph.node.append(onnx.helper.make_node("Identity", [x.name], [name]))
        self._graph.output.add().name = name

    def constant(self, data: Array) -> Value:
        name = f"constant {len(self._graph.initializer)}"
        self._graph.initializer.append(onnx.numpy_helper.from_array(data, name))
        return Value(name, data.dtype, data.ndim, data=data)

    def __call__(
        self,
        op: str,
        *operands: Operand,
        dtype: DType | None = None,
        rank: int | None = None,
        output: int = 0,
        **attributes: Any,
    ) -> Value:
        """One output of a new node. By default it has the first value's type and the greatest rank."""
        values = [each for each in operands if isinstance(each, Value)]
        own = values[0].dtype if values else INT64
        inputs = [
            each
            if each is None or isinstance(each, Value)
            else self.constant(np.array(each, INT64 if isinstance(each, list) else own))
            for each in operands
        ]
        name = f"value {len(self._graph.node)}"
        names = ["" if each is None else each.name for each in inputs]
        self._graph.node.append(
            onnx.helper.make_node(op, names, [*[""] * output, name], self.place, **attributes)
        )
        rank = max((each.rank for each in values), default=1) if rank is None else rank
        return Value(name, own if dtype is None else dtype, rank)

    def cast(self, x: Value, dtype: DType) -> Value:
        return x if x.dtype == dtype else self("Cast", x, to=number_of(dtype), dtype=dtype)

    def wide(self, x: Value) -> Value:
        """ONNX has few operators for bool and the narrow integers, so they are computed with as int64."""
        return x if x.dtype.kind == "f" or x.dtype == UINT64 else self.cast(x, INT64)

    def test(self, op: str, *operands: Operand) -> Value:
        return self(op, *operands, dtype=BOOL)

    def where(self, condition: Value, one: Value | float, other: Value | float) -> Value:
        dtype = next(each.dtype for each in (one, other) if isinstance(each, Value))
        sides = (
            each if isinstance(each, Value) else self.constant(np.array(each, dtype)) for each in (one, other)
        )
        return self("Where", condition, *sides, dtype=dtype)

    def shape(self, x: Value, start: int = 0, end: int | None = None) -> Value:
        return self("Shape", x, start=start, end=end, dtype=INT64, rank=1)

    def length(self, x: Value, axis: int) -> Value:
        return self("Reshape", self.shape(x, axis, axis + 1 or None), [], rank=0)

    def flat(self, x: Value) -> Value:
        return self("Reshape", x, self("Reshape", self("Size", x, dtype=INT64), [1]), allowzero=1, rank=1)

    def unsqueeze(self, x: Value, axes: list[int]) -> Value:
        return self("Unsqueeze", x, axes, rank=x.rank + len(axes)) if axes else x


@dataclass(frozen=True)
class Step:
    """One node of the saved graph."""

    w: Writer
    op: str
    inputs: Sequence[Value | None]
    outputs: int
    attributes: Mapping[str, Any]
    per_batch: Mapping[str, Any]

    def __getitem__(self, position: int) -> Value:
        if (found := self.optional(position)) is None:
            raise Refused(f"input {position + 1} is missing")
        return found

    @property
    def all(self) -> list[Value]:
        return [self[position] for position in range(len(self.inputs))]

    def optional(self, position: int) -> Value | None:
        return self.inputs[position] if position < len(self.inputs) else None

    def get(self, name: str, *default: Any) -> Any:
        """An attribute that is the same for every batch."""
        if name in self.per_batch:
            raise Refused(f"its attribute {name} changes with the batch size, which is not supported")
        return _plain(self.attributes.get(name, *default) if default else self.attributes[name])

    def flag(self, name: str) -> bool:
        """As in ndcore, any integer but 0 is true."""
        return bool(self.get(name))

    def sizes(self, name: str, dtype: DType = INT64) -> Value:
        """A number or a list of them, which may follow the batch size."""
        w, base = self.w, self.w.constant(np.array(_plain(self.attributes[name]), dtype))
        if name not in self.per_batch:
            return base
        if w.batched is None:
            raise ValueError("an attribute follows the batch size, and there is no batch")
        slope = w.constant(np.array(_plain(self.per_batch[name]), dtype))
        return w("Add", base, w("Mul", slope, w.cast(w.length(w.batched, 0), dtype)))

    def dtype(self, default: DType) -> DType:
        if (number := self.get("dtype", -1)) == -1:
            return default
        if not 0 <= number < len(_DTYPES):
            raise Refused("complex numbers are not supported")
        return np.dtype(_DTYPES[int(number)])


def _plain(attribute: Any) -> Any:
    return float(attribute["real"]) if isinstance(attribute, dict) else attribute


def number_of(dtype: DType) -> int:
    return onnx.helper.np_dtype_to_tensor_dtype(dtype)


def inexact(dtype: DType) -> DType:
    """Unlike NumPy, ndcore takes even the narrowest integers to float64."""
    return dtype if dtype.kind == "f" else FLOAT64


def promoted(operands: Sequence[Value | None], *, roomy: bool = False) -> DType:
    """NumPy's type for them all. If it is `roomy`, a weak integer that would not fit counts in full."""
    strong = [each.dtype for each in operands if each and not each.weak]
    weak = [each for each in operands if each and each.weak]
    dtype = strong[0] if strong else BOOL
    for each in strong:
        dtype = np.promote_types(dtype, each)
    if weak and dtype == BOOL:
        dtype = max((each.dtype for each in weak), key=lambda each: _DTYPES.index(each.name))
    if any(each.dtype.kind == "f" for each in weak):
        return inexact(dtype)
    if not roomy or dtype.kind not in "iu":
        return dtype
    limits = np.iinfo(dtype)
    for _, own, _, _, data in weak:
        if data is None or not limits.min <= int(data) <= limits.max:
            dtype = np.promote_types(dtype, own)
    return dtype


def alike(w: Writer, operands: Sequence[Value]) -> list[Value]:
    dtype = promoted(operands)
    return [w.cast(each, dtype) for each in operands]
