"""Python's protocols on an array, and what blocks, graphs and models gain."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from os import PathLike
from types import ModuleType
from typing import Any

import ndcore as xp

from . import _calls, _dlpack, _elements, _indexing, _training
from . import _runtime as _rt
from ._api import BlockBase, CachedOpBase, ModelBase, NDArrayBase
from ._enums import DataType

_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


class NDArray(NDArrayBase):
    """An n-dimensional array, as the Array API standard describes it. Any number of threads may use it."""

    __module__ = "ndcore"
    # Above NumPy's scalars, which leave `numpy.float64(2) * x` to us, and below its arrays.
    __array_priority__ = -1.0

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in _VERSIONS:
            raise ValueError(f"ndcore has the Array API of {', '.join(_VERSIONS)}, and not {api_version!r}")
        return xp

    def to_device(self, device: xp.Device | str, /, *, stream: object = None) -> NDArray:
        """The array itself, since there is one device."""
        _calls.check_device(device)
        if stream is not None:
            raise ValueError(f"an array on the CPU has no streams, so stream must be None, not {stream!r}")
        return self

    def __getitem__(self, key: Any, /) -> NDArray:
        text, arrays = _indexing.translated(key)
        return self.get(text, *arrays)

    def __setitem__(self, key: Any, value: Any, /) -> None:
        text, arrays = _indexing.translated(key)
        if not (isinstance(value, NDArray) or _rt.is_number(value)):
            value = xp.asarray(value, dtype=self.dtype if isinstance(value, list | tuple) else None)
        self.set(text, value, *arrays)

    def __len__(self) -> int:
        if not (shape := self.shape):
            raise TypeError("a 0-d array has no length")
        return shape[0]

    def __iter__(self) -> Iterator[NDArray]:
        return map(self.get, map(str, range(len(self))))

    def __contains__(self, value: Any, /) -> bool:
        return (isinstance(value, NDArray) or _rt.is_number(value)) and self.equal(value).any().to_bool()

    def tolist(self) -> Any:
        """The elements as Python's numbers in nested lists, or for a 0-d array the number."""
        return _elements.nested(_elements.unpacked(self._bytes(), self.dtype), self.shape)

    def item(self) -> Any:
        """The only element, as one of Python's numbers."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        if (dtype := self.dtype) in _elements.FLOATING:
            return self.to_float()
        if DataType.INT8 <= dtype < DataType.UINT64:
            return self.to_int()
        return _elements.unpacked(self._bytes(), dtype)[0]

    def __bool__(self) -> bool:
        return self.to_bool()

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return self.to_float()

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.ndim or not DataType.INT8 <= self.dtype <= DataType.UINT64:
            raise TypeError(f"an array of {self.dtype} and shape {self.shape} is not an integer")
        return int(self)

    def __str__(self) -> str:
        return repr(self) if self.closed else self.to_text()

    def __repr__(self) -> str:
        if self.closed:
            return super().__repr__()
        text = self.to_text().replace("\n", "\n        ").replace("\n        \n", "\n\n")
        shape = "" if self.size else f", shape={self.shape}"
        return f"NDArray({text}{shape}, dtype={self.dtype.name.lower()})"

    def __format__(self, spec: str, /) -> str:
        return format(self.item() if spec and not self.ndim else str(self), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return xp.from_bytes, (bytes(self._bytes()), self.shape, self.dtype)

    def __dlpack__(
        self,
        /,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A capsule that keeps the elements alive, even if this array is closed."""
        return _dlpack.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return _dlpack.CPU

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        numpy = sys.modules["numpy"]  # It is NumPy that calls this.
        return numpy.array(numpy.from_dlpack(self), dtype, copy=copy)

    def _bytes(self) -> bytearray:
        data = bytearray(self.size * _elements.width(self.dtype))
        self.to_bytes(data)
        return data


class Block(BlockBase):
    """A function of arrays that has parameters, and may hold other blocks. Any threads may run it."""

    __module__ = "ndcore"

    @staticmethod
    def custom(
        forward: Callable[[xp.BlockCall], int | None], *, manager: xp.NDManager | None = None
    ) -> Block:
        """The bare form of `of_call`, with no scope. `forward` adds its outputs to the call.

        It returns None or 0, and any other number is a failure.
        """
        return BlockBase.custom(_training.with_status(_training.checked(forward)), manager=manager)

    @staticmethod
    def of(function: Callable[..., _training.Outputs]) -> Block:
        """A block with no parameters, from a function of its inputs that returns an array or several.

        Each run has a scope, which frees the arrays that it made.
        """
        _training.checked(function)
        return Block.of_call(lambda call: function(*map(call.input, range(call.input_count))))

    @staticmethod
    def of_call(function: Callable[[xp.BlockCall], _training.Outputs]) -> Block:
        """As `of`, for a function that finds its inputs, parameters and children in a `BlockCall`."""
        return BlockBase.custom(_training.forward(_training.checked(function)))


class CachedOp(CachedOpBase):
    """A recorded graph. It shares its block's parameters, and any number of threads may run it."""

    __module__ = "ndcore"

    @staticmethod
    def of(
        function: Callable[..., _training.Outputs], *examples: NDArray, fixed_batch: bool = False
    ) -> CachedOp:
        """Records a function, as `Block.of` runs it, on examples whose first axis is the batch."""
        with Block.of(function) as block:
            return CachedOp.new(block, *examples, fixed_batch=fixed_batch)


class Model(ModelBase):
    """A graph with a name, and what is needed to prepare its input and to read its output."""

    __module__ = "ndcore"

    def publish(self, folder: str | PathLike[str]) -> None:
        """Adds the model to the zoo in a folder, which is made if need be. A version is never replaced."""
        from ._sources import sha256

        self.publish_with(folder, sha256)
