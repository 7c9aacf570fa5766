"""Questions about data types and devices."""

from __future__ import annotations

from typing import Any

import ndcore as xp

from . import _api, _calls
from . import _runtime as _rt
from ._api import NDArray
from ._enums import DataType, Device
from .raw import lib

Kind = DataType | str | tuple[DataType | str, ...]

# These stand for things and not for numbers, so the one that is 0 in C is not false.
for _enum in (DataType, Device):
    type.__setattr__(_enum, "__bool__", lambda _: True)
    type.__setattr__(_enum, "__str__", lambda member: member.name.lower())
    type.__setattr__(_enum, "__format__", lambda member, spec: format(str(member), spec))
type.__setattr__(DataType, "__repr__", lambda member: f"ndcore.{member}")


def _dtype_of(value: object) -> DataType:
    if not isinstance(dtype := value.dtype if isinstance(value, NDArray) else value, DataType):
        raise TypeError(f"{value!r} is not one of ndcore's arrays or data types")
    return dtype


def can_cast(from_: DataType | NDArray, to: DataType, /) -> bool:
    """Whether a data type, or that of an array, promotes to another."""
    return _api.can_cast(_dtype_of(from_), _dtype_of(to))


def finfo(type: DataType | NDArray, /) -> xp.FloatInfoResult:
    """The limits of a floating-point data type, or of the parts of a complex one."""
    return _api.float_info(_dtype_of(type))


def iinfo(type: DataType | NDArray, /) -> xp.IntInfoResult:
    """The limits of an integer data type."""
    return _api.int_info(_dtype_of(type))


def isdtype(dtype: DataType, kind: Kind) -> bool:
    """Whether a data type is `kind`, is of the kind with that name, or matches any in a tuple of those."""
    if not isinstance(dtype, DataType):
        raise TypeError(f"{dtype!r} is not one of ndcore's data types")
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    return _api.dtype_is(dtype, kind) if isinstance(kind, str) else dtype is _dtype_of(kind)


def result_type(*arrays_and_dtypes: NDArray | DataType | complex) -> DataType:
    """The data type of a result with such operands, of which at least one is an array or a data type."""
    if not any(isinstance(each, NDArray | DataType) for each in arrays_and_dtypes):
        raise ValueError("result_type needs at least one of ndcore's arrays or data types")
    operands = [
        xp.empty((), each) if isinstance(each, DataType) else _rt.operand(NDArray, each)
        for each in arrays_and_dtypes
    ]
    return xp.promote_operands(operands)


class __array_namespace_info__:
    """What ndcore can do, and its devices and data types."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": lib.ND_MAX_RANK}

    def default_device(self) -> Device:
        return Device.CPU

    def devices(self) -> tuple[Device, ...]:
        return (Device.CPU,)

    def default_dtypes(self, *, device: Device | str | None = None) -> dict[str, DataType]:
        _calls.check_device(device)
        floating = {"real floating": DataType.FLOAT64, "complex floating": DataType.COMPLEX128}
        return floating | {"integral": DataType.INT64, "indexing": DataType.INT64}

    def dtypes(self, *, device: Device | str | None = None, kind: Kind | None = None) -> dict[str, DataType]:
        _calls.check_device(device)
        known = (each for each in DataType if each is not DataType.AUTO)
        return {str(each): each for each in known if kind is None or isdtype(each, kind)}
