"""DLPack's capsules, both ways."""

from __future__ import annotations

from typing import Any

import ndcore as xp

from . import _calls, _cpython
from . import _runtime as _rt
from .raw import ffi

CPU = (1, 0)
_VERSION = (1, 1)


class _Kind:
    """One of the two structs, the names of its capsules, and the suffix of its functions."""

    def __init__(self, struct: str, name: bytes, suffix: str) -> None:
        self.pointer, self.suffix = f"struct {struct} *", suffix
        self.fresh, self.used = _cpython.immortal(name), _cpython.immortal(b"used_" + name)


_VERSIONED = _Kind("DLManagedTensorVersioned", b"dltensor_versioned", "")
_LEGACY = _Kind("DLManagedTensor", b"dltensor", "_legacy")


def export(
    x: xp.NDArray,
    stream: object,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    if stream is not None:
        raise ValueError(f"an array on the CPU has no streams, so stream must be None, not {stream!r}")
    if dl_device is not None and tuple(dl_device) != CPU:
        raise BufferError(f"ndcore can export only to the CPU, which is {CPU}, and not to {dl_device}")
    kind = _VERSIONED if max_version is not None and max_version[0] >= 1 else _LEGACY
    destructor, out = _cpython.hooks().destroy_capsule, ffi.new(f"{kind.pointer}*")
    with _rt.Frame() as call:
        pointer = ffi.cast("nd_array *", call.pin(x, xp.NDArray))
        _calls.checked(f"nd_to_dlpack{kind.suffix}", pointer, bool(copy), out)
    return _cpython.new_capsule(int(ffi.cast("uintptr_t", out[0])), kind.fresh, destructor)


def from_dlpack(x: Any, /, *, device: xp.Device | str | None = None, copy: bool | None = None) -> xp.NDArray:
    """An array over the memory of any object that has `__dlpack__`.

    With `copy` true it is always a copy, and with `copy` false never.
    """
    _calls.check_device(device)
    lend = x.__dlpack__
    try:
        capsule = lend(max_version=_VERSION, dl_device=None if device is None else CPU, copy=copy)
    except TypeError:  # It is older than these keywords.
        return _consume(lend(), copy)
    return _consume(capsule, None if copy else copy)


def _consume(capsule: object, copy: bool | None) -> xp.NDArray:
    kind = next((each for each in (_VERSIONED, _LEGACY) if _cpython.capsule_is(capsule, each.fresh)), None)
    if kind is None:
        raise BufferError(f"__dlpack__ gave {capsule!r}, which is not an unused DLPack capsule")
    tensor = ffi.cast(kind.pointer, _cpython.capsule_pointer(capsule, kind.fresh))
    # Renamed first, so that an interrupt can leak the tensor but not delete it twice.
    _cpython.rename_capsule(capsule, kind.used)
    try:
        pointer = _calls.made(
            f"nd_from_dlpack{kind.suffix}", tensor, ffi.NULL if copy is None else [bool(copy)]
        )
    except xp.NdcoreError:
        _cpython.rename_capsule(capsule, kind.fresh)
        raise
    return _calls.adopted(pointer)
