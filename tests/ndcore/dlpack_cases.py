"""Exchanges that would crash or leak if a deleter ran other than once. Usage: PEER CASE..."""

import ctypes
import gc
import importlib
import sys
import threading
import weakref

import ndcore as xp
import numpy as np

peer = importlib.import_module(sys.argv[1])


class Legacy:
    """A producer from before DLPack had versions."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Giving:
    def __init__(self, capsule):
        self.capsule = capsule

    def __dlpack__(self, **_):
        return self.capsule


def refused(kind, function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except kind:
        return True
    return False


def to_the_peer():
    for wrap in (lambda x: x, Legacy):
        x = xp.asarray([[0.0, 1, 2], [3, 4, 5]])
        theirs = peer.from_dlpack(wrap(x[:, ::2]))
        x[1, 2] = 9
        if wrap is not Legacy:  # NumPy takes an unversioned tensor as read-only.
            theirs[0, 0] = 7
            assert float(x[0, 0]) == 7
        x.close()
        assert xp.memory_in_use() > 0 and theirs[1].tolist() == [3, 9]
        del theirs
        assert xp.memory_in_use() == 0


def from_the_peer():
    for wrap in (lambda x: x, Legacy):
        owner = np.arange(6, dtype=np.int32).reshape(2, 3)
        references = sys.getrefcount(owner)
        theirs = peer.from_dlpack(owner).T
        x = xp.from_dlpack(wrap(theirs))
        x[2, 0], theirs[0, 1] = 7, 9
        view = x[::2]
        del x, theirs
        assert view.tolist() == owner.T[::2].tolist() == [[0, 9], [7, 5]]
        assert sys.getrefcount(owner) > references
        del view
        assert sys.getrefcount(owner) == references


def every_data_type():
    for name, dtype in xp.__array_namespace_info__().dtypes().items():
        for value in (1, [], [[1, 0]]):
            theirs = peer.from_dlpack(xp.asarray(value, dtype=dtype))
            back = xp.from_dlpack(theirs)
            assert (theirs.dtype, back.dtype, back.tolist()) == (getattr(peer, name), dtype, value)


def keywords():
    a = np.zeros(3)
    x = xp.from_dlpack(a, device=xp.Device.CPU, copy=False)
    copies = [
        xp.from_dlpack(a, copy=True),
        xp.from_dlpack(Legacy(a), copy=True),
        np.from_dlpack(x, copy=True),
    ]
    a[0] = 1
    assert [float(each[0]) for each in (x, *copies)] == [1, 0, 0, 0]
    assert x.__dlpack_device__() == a.__dlpack_device__()
    assert '"dltensor"' in repr(x.__dlpack__(max_version=(0, 8)))
    assert '"dltensor_versioned"' in repr(x.__dlpack__(max_version=(2, 0), dl_device=(1, 0)))
    assert refused(BufferError, x.__dlpack__, dl_device=(2, 0)) and refused(
        ValueError, x.__dlpack__, stream=1
    )


def read_only():
    a = np.zeros(3)
    a.flags.writeable = False
    x = xp.from_dlpack(a)
    assert refused(BufferError, x.__setitem__, 0, 1) and refused(BufferError, x.__dlpack__)
    assert not np.from_dlpack(x).flags.writeable and np.from_dlpack(x, copy=True).flags.writeable


def unconsumed_and_refused_capsules():
    for version in (None, (1, 0)):
        capsule = xp.ones(9).__dlpack__(max_version=version)
        assert xp.memory_in_use() > 0
        del capsule
        assert xp.memory_in_use() == 0
    once = Giving(xp.ones(9).__dlpack__())
    assert xp.from_dlpack(once).size == 9 and refused(BufferError, xp.from_dlpack, once)
    half = np.ones(2, np.float16)
    alive = weakref.ref(half)
    assert refused((BufferError, TypeError), xp.from_dlpack, half)
    del half
    assert alive() is None


def while_an_exception_is_pending():
    for source in (lambda: xp.ones(9), lambda: xp.asarray(bytearray(9)), lambda: xp.from_dlpack(np.ones(9))):
        for export in (xp.NDArray.__dlpack__, peer.from_dlpack):
            assert refused(ZeroDivisionError, lambda: [export(source()), 1 // 0])  # noqa: B023


def on_a_native_thread():
    """The deleter itself is the thread's function, so Python has never seen that thread."""
    api, libc = ctypes.pythonapi, ctypes.CDLL(None)
    api.PyCapsule_GetPointer.restype = ctypes.c_void_p
    for share in (xp.asarray, xp.from_dlpack):
        owner, freed = np.ones(9), []
        weakref.finalize(owner, lambda freed=freed: freed.append(threading.get_ident()))
        capsule = ctypes.py_object(share(owner).__dlpack__(max_version=(1, 0)))
        tensor = ctypes.c_void_p(api.PyCapsule_GetPointer(capsule, b"dltensor_versioned"))
        api.PyCapsule_SetName(capsule, None)
        del owner, capsule
        thread, deleter = ctypes.c_ulong(), ctypes.c_void_p.from_address(tensor.value + 16)
        assert not freed and libc.pthread_create(ctypes.byref(thread), None, deleter, tensor) == 0
        assert libc.pthread_join(thread, None) == 0 and freed == [thread.value]


if __name__ == "__main__":
    for name in sys.argv[2:]:
        globals()[name]()
        gc.collect()
        print(name, xp.memory_in_use())
    # These end with the interpreter.
    shared = [xp.ones(3), xp.asarray(bytearray(3)), xp.from_dlpack(peer.ones(3))]
    sys.left = [(each, each.__dlpack__(), peer.from_dlpack(each)) for each in shared]
