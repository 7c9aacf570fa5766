"""Calling the functions that the contract leaves raw."""

from __future__ import annotations

from typing import Any

import ndcore as xp

from . import _errors
from . import _runtime as _rt
from .raw import ffi, lib


def checked(function: str, *arguments: Any) -> None:
    if status := getattr(lib, function)(*arguments):
        message = _rt.read_message(int(ffi.cast("uintptr_t", lib.nd_last_error())))
        raise _rt.failure(function, status, message, _errors._KINDS_STATUS)


def made(function: str, *arguments: Any) -> Any:
    """The array that the function stores through one more argument, as a pointer for `adopted`."""
    out = ffi.new("nd_array **")
    checked(function, *arguments, out)
    return out[0]


def adopted(pointer: Any) -> xp.NDArray:
    return xp.NDArray._own(pointer) if _rt.innermost() is None else xp.NDArray.from_raw(pointer)


def check_device(device: object) -> None:
    if not (device is None or device is xp.Device.CPU or (isinstance(device, str) and device == "cpu")):
        raise ValueError(f"ndcore has no device {device!r}; its one device is 'cpu'")
