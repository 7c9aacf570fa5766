"""Arrays from numbers, nested sequences, buffers and other libraries' arrays."""

from __future__ import annotations

import numbers
import struct
import sys
from collections.abc import Sequence
from itertools import chain
from typing import Any

import ndcore as xp

from . import _calls, _cpython, _elements
from . import _runtime as _rt
from ._dlpack import from_dlpack
from ._enums import DataType
from .raw import ffi, lib

# Python's numbers, each with its default data type, from the narrowest.
_DEFAULTS = {bool: DataType.BOOL, int: DataType.INT64, float: DataType.FLOAT64, complex: DataType.COMPLEX128}
_ABSTRACT: dict[type, Any] = {numbers.Integral: int, numbers.Real: float, numbers.Complex: complex}
_PLAIN = {*_DEFAULTS, list, tuple}
_FAMILIES = {"?": "bool", "Zf": "complex", "Zd": "complex", "e": "float", "f": "float", "d": "float"}
_FAMILIES |= dict.fromkeys("bhilqn", "int") | dict.fromkeys("BHILQNc", "uint")
_SWAPPED = (">", "!") if sys.byteorder == "little" else ("<",)


def asarray(
    obj: Any,
    /,
    *,
    dtype: DataType | str | None = None,
    device: xp.Device | str | None = None,
    copy: bool | None = None,
) -> xp.NDArray:
    """An array of a number, nested sequences, a buffer, or any array that supports DLPack.

    It shares the memory of `obj` where it can. With `copy` true it never does, and with `copy` false it
    raises ValueError where it cannot.
    """
    _calls.check_device(device)
    wanted = None if dtype is None else _rt.choice(DataType, dtype)
    if wanted is not None and not isinstance(wanted, DataType):
        raise TypeError(f"dtype must be one of ndcore's data types, not {dtype!r}")
    wanted = None if wanted is DataType.AUTO else wanted
    shared = obj if isinstance(obj, xp.NDArray) else None if type(obj) in _PLAIN else _shared(obj, copy)
    if shared is None:
        _allow_copy(copy, f"a {type(obj).__name__}")
        return _from_nested(obj, wanted)
    if wanted is not None and wanted != shared.dtype:
        _allow_copy(copy, f"converting {shared.dtype} to {wanted}")
        return shared.astype(wanted)
    # NumPy's scalars are read-only buffers, and an array made from a number should be writable.
    is_scalar = copy is None and shared is not obj and shared.ndim == 0 and shared.is_readonly
    return shared.copy() if copy or is_scalar else shared


def _allow_copy(copy: bool | None, what: str) -> None:
    if copy is not None and not copy:
        raise ValueError(f"asarray: copy is False, but {what} needs a copy")


def _shared(obj: Any, copy: bool | None) -> xp.NDArray | None:
    """The object's own memory, or a copy if that has a layout that ndcore lacks. None if it has no memory."""
    try:
        view = memoryview(obj)
    except TypeError:
        return from_dlpack(obj, copy=None if copy else copy) if hasattr(obj, "__dlpack__") else None
    code = view.format.lstrip("@=<>!")
    if code not in _FAMILIES:
        raise TypeError(f"asarray: ndcore has no data type for a buffer of format {view.format!r}")
    shape, size = view.shape or (), view.itemsize
    name = "bool" if code == "?" else f"{_FAMILIES[code]}{32 if code == 'e' else 8 * size}"
    dtype, swapped = DataType[name.upper()], size > 1 and view.format.startswith(_SWAPPED)
    if not view.nbytes:
        return xp.empty(shape, dtype)
    if swapped or code == "e":
        _allow_copy(copy, f"a buffer of format {view.format!r}")
        part = "e" if code == "e" else _elements.CODES[dtype]
        count = view.nbytes // struct.calcsize(part)
        parts = struct.unpack(f"{_SWAPPED[0] if swapped else '='}{count}{part}", view.tobytes())
        return xp.from_bytes(struct.pack(f"={count}{_elements.CODES[dtype]}", *parts), shape, dtype)
    address, strides = _cpython.address_of(view), view.strides or ()
    if address % (size // 2 if dtype in _elements.COMPLEX else size) or any(each % size for each in strides):
        _allow_copy(copy, "a buffer that is not aligned")
        return xp.from_bytes(view.tobytes(), shape, dtype)
    layout = shape, len(shape), [each // size for each in strides], dtype, view.readonly
    release = ffi.cast("nd_release", _cpython.hooks().release_object), ffi.cast("void *", id(view))
    _cpython.incref(view)
    try:
        pointer = _calls.made("nd_from_memory", ffi.cast("void *", address), *layout, *release)
    except xp.NdcoreError:
        _cpython.decref(view)
        raise
    return _calls.adopted(pointer)


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, Sequence) and not isinstance(value, str))


def _from_nested(obj: Any, dtype: DataType | None) -> xp.NDArray:
    depth, first = 0, obj
    while _is_sequence(first):
        if (depth := depth + 1) > lib.ND_MAX_RANK:
            raise ValueError(f"asarray: sequences are nested more than {lib.ND_MAX_RANK} deep")
        first = first[0] if len(first) else None
    shape: list[int] = []
    values, kinds = [obj], {type(obj)}
    while len(shape) < depth and all(issubclass(each, Sequence) and each is not str for each in kinds):
        lengths = set(map(len, values))
        if len(lengths) > 1:
            raise ValueError(f"asarray: the sequences along axis {len(shape)} have lengths {sorted(lengths)}")
        shape.append(lengths.pop())
        values = list(chain.from_iterable(values))
        kinds = set(map(type, values))
    if not kinds <= _DEFAULTS.keys():
        return _stacked(values, shape, dtype)
    if dtype is None:
        dtype = max((_DEFAULTS[each] for each in kinds), default=DataType.FLOAT64)
        dtype = DataType.UINT64 if dtype is DataType.INT64 and max(values) >> 63 > 0 else dtype
    data = ffi.from_buffer(_elements.packed(values, dtype))
    return _calls.adopted(_calls.made("nd_from_bytes", data, len(data), shape, len(shape), dtype))


def _stacked(values: list[Any], shape: list[int], dtype: DataType | None) -> xp.NDArray:
    """For elements that are arrays, or numbers of other classes than Python's own."""
    if not shape:
        for abstract, exact in _ABSTRACT.items():
            if isinstance(values[0], abstract):
                return _from_nested(exact(values[0]), dtype)
        raise TypeError(f"asarray: cannot make an array of a {type(values[0]).__name__}")
    joined = xp.stack([asarray(each, dtype=dtype) for each in values])
    return joined.reshape((*shape, *joined.shape[1:]))
