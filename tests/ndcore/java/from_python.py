"""Passes arrays between Java, NumPy and ndcore's Python package, in one process. The argument is the jar."""

import ctypes
import gc
import sys
import weakref

import ndcore as xp
import numpy as np

from tests.support.jvm import Loader

NAME, USED = b"dltensor_versioned", b"used_dltensor_versioned"


def python_api(name, result, *parameters):
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


new_capsule = python_api("PyCapsule_New", ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
pointer_of = python_api("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
rename = python_api("PyCapsule_SetName", ctypes.c_int, ctypes.py_object, ctypes.c_char_p)


class Exported:
    """A Java array as a producer of DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, *, stream=None, max_version=None, dl_device=None, copy=None):
        return new_capsule(self.array.toDlpack(max_version[0], copy), NAME, None)

    def __dlpack_device__(self):
        return 1, 0


def imported(manager, array):
    capsule = array.__dlpack__(max_version=(1, 0))
    result = manager.fromDlpack(pointer_of(capsule, NAME))
    rename(capsule, USED)
    return result


java = Loader(sys.argv[1], name="ndcore")
in_use = java["ndcore.Ndcore"].memoryInUse

with java["ndcore.NDManager"].newBaseManager() as manager:
    made = manager.arange(600).reshape(2, 300).get(":, 1::100")
    in_numpy, in_ndcore = np.from_dlpack(Exported(made)), xp.from_dlpack(Exported(made))
    assert in_numpy.tolist() == [[1, 101, 201], [301, 401, 501]]
    made.set("0, 0", -1)
    in_numpy[0, 1] = -2
    in_ndcore[0, 2] = -3
    assert list(made.get(0).toLongArray()) == in_numpy[0].tolist() == [-1, -2, -3]
    assert [int(in_ndcore[0, i]) for i in range(3)] == [-1, -2, -3]

    source = np.zeros((2, 3), np.float32)
    watched = weakref.ref(source)
    imported(manager, source.T).set("2, 1", 5)
    assert source[1, 2] == 5
    source.flags.writeable = False
    assert imported(manager, source).isReadonly()
    del source
    assert watched() is not None

assert watched() is None
assert in_numpy[1, 2] == 501
assert in_use() >= 4800
del in_numpy, in_ndcore
gc.collect()
assert in_use() == 0

# Python lets go of this one only after the JVM has shut down.
with java["ndcore.NDManager"].newBaseManager() as manager:
    last = np.from_dlpack(Exported(manager.wrap(java["java.nio.ByteBuffer"].allocateDirect(4))))
assert last.tolist() == [0, 0, 0, 0]
