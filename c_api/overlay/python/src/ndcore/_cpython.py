"""What only CPython's own C interface can do: capsules, and the address of any buffer."""

import ctypes
from ctypes import c_char_p, c_int, c_ssize_t, c_void_p, py_object
from functools import cache
from typing import Any, NamedTuple

from .raw import _loader, ffi


def _function(name: str, result: Any, *parameters: Any) -> Any:
    """A prototype of our own, since other packages set the types of those in `pythonapi`."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


new_capsule = _function("PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
capsule_is = _function("PyCapsule_IsValid", c_int, py_object, c_char_p)
capsule_pointer = _function("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
rename_capsule = _function("PyCapsule_SetName", c_int, py_object, c_char_p)
incref = _function("Py_IncRef", None, py_object)
decref = _function("Py_DecRef", None, py_object)
_get_buffer = _function("PyObject_GetBuffer", c_int, py_object, c_void_p, c_int)
_release_buffer = _function("PyBuffer_Release", None, c_void_p)

_STRIDED = 0x1C  # PyBUF_RECORDS_RO
_Buffer = c_ssize_t * 11  # Room for a Py_buffer, which starts with the address.
_Functions = c_void_p * 6
_NEEDED = (
    "PyCapsule_IsValid",
    "PyCapsule_GetPointer",
    "Py_IsInitialized",
    "PyGILState_Ensure",
    "PyGILState_Release",
    "Py_DecRef",
)


class Hooks(NamedTuple):
    """The addresses of native destructors, which are safe where a Python callback is not."""

    destroy_capsule: int
    release_object: int


@cache
def hooks() -> Hooks:
    functions = _Functions(*(ctypes.cast(ctypes.pythonapi[each], c_void_p) for each in _NEEDED))
    give: Any = ffi.cast("void(*)(uintptr_t, uintptr_t *, uintptr_t *)", _loader.address("nd_python_hooks"))
    found = ffi.new("uintptr_t[2]")
    give(ctypes.addressof(functions), found, found + 1)
    return Hooks(*found)


def immortal(name: bytes) -> bytes:
    """A capsule only points to its name, and may outlive this module."""
    incref(name)
    return name


def address_of(view: memoryview) -> int:
    """Where the first element is, for as long as the view lasts."""
    buffer = _Buffer()
    _get_buffer(view, buffer, _STRIDED)
    address: int = buffer[0]
    _release_buffer(buffer)
    return address
