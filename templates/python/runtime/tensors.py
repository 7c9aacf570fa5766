"""Tensors, as NumPy arrays. NumPy has no bfloat16, so those are their bits, as uint16."""

from typing import Any, TypeAlias

import numpy
from numpy.typing import NDArray

from .cdata import backend
from .errors import unexpected
from .marshal import Scratch
from .memory import present, span

Bool: TypeAlias = NDArray[numpy.bool_]
Int8: TypeAlias = NDArray[numpy.int8]
Int16: TypeAlias = NDArray[numpy.int16]
Int32: TypeAlias = NDArray[numpy.int32]
Int64: TypeAlias = NDArray[numpy.int64]
Uint8: TypeAlias = NDArray[numpy.uint8]
Uint16: TypeAlias = NDArray[numpy.uint16]
Uint32: TypeAlias = NDArray[numpy.uint32]
Uint64: TypeAlias = NDArray[numpy.uint64]
Float16: TypeAlias = NDArray[numpy.float16]
Bfloat16: TypeAlias = NDArray[numpy.uint16]
Float32: TypeAlias = NDArray[numpy.float32]
Float64: TypeAlias = NDArray[numpy.float64]


def _dtype(element: str) -> numpy.dtype[Any]:
    return numpy.dtype("uint16" if element == "bfloat16" else element)


def given(
    call: Scratch, value: object, name: str, element: str, rank: int, *, writable: bool = False
) -> tuple[int, tuple[int, ...]]:
    """The address and shape of the caller's array, or of a copy if that is not contiguous and aligned."""
    if not (isinstance(value, numpy.ndarray) or (hasattr(value, "__array__") and not writable)):
        raise TypeError(f"{name} must be a NumPy array, not {type(value).__name__}")
    array, dtype = numpy.asarray(value), _dtype(element)
    if array.dtype != dtype:
        if not array.dtype.name == element == "bfloat16":
            raise TypeError(f"{name} must hold {element}, not {array.dtype}")
        array = array.view(dtype)
    if array.ndim != rank:
        raise ValueError(f"{name} must have {rank} dimensions, but its shape is {array.shape}")
    flags = array.flags
    if writable and not flags.writeable:
        raise TypeError(f"{name} must be writable, which this array is not")
    passed = array if flags.c_contiguous and flags.aligned else array.copy()
    if writable and passed is not array:
        call.afterwards.append(lambda: numpy.copyto(array, passed))
    return call.lent_to_c(passed), passed.shape


def empty(shape: tuple[int, ...], element: str) -> NDArray[Any]:
    """An array for C to fill."""
    return numpy.empty(shape, _dtype(element))


def read(address: int, shape: tuple[int, ...], element: str) -> NDArray[Any]:
    """A copy of C's elements."""
    if min(shape, default=0) < 0:
        raise unexpected(f"a tensor of shape {shape}")
    array = empty(shape, element)
    if size := array.nbytes:
        backend.memmove(array, span(present(address), size), size)
    return array
