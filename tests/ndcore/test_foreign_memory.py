"""The C functions that share memory, given tensors that NumPy and PyTorch would never make."""

import ctypes as c

import numpy as np
import pytest

from tests.ndcore.strategies import assert_same

READ_ONLY, IS_COPIED = 1, 2
VALUE, SHAPE, BUFFER = 1, 2, 9
Deleter = c.CFUNCTYPE(None, c.c_void_p)


class Tensor(c.Structure):
    """DLManagedTensorVersioned, with its nested structs spelt out."""

    _fields_ = (
        ("major", c.c_uint32),
        ("minor", c.c_uint32),
        ("context", c.c_void_p),
        ("deleter", Deleter),
        ("flags", c.c_uint64),
        ("data", c.c_void_p),
        ("device", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


def dims(*values):
    return (c.c_int64 * len(values))(*values)


class Producer:
    """Lends int32[2, 3], unless `fields` say otherwise."""

    def __init__(self, xp, **fields):
        self.xp, self.memory, self.deleted = xp, np.arange(8, dtype=np.int32), []
        usual = {"major": 1, "data": self.memory.ctypes.data, "device": 1, "ndim": 2, "bits": 32, "lanes": 1}
        usual |= {"shape": dims(2, 3), "deleter": Deleter(self.deleted.append)}
        self.tensor = Tensor(**usual | fields)

    def lend(self, copy=None):
        """The array, or else the status."""
        ffi = self.xp.raw.ffi
        tensor, out = (
            ffi.cast("struct DLManagedTensorVersioned *", c.addressof(self.tensor)),
            ffi.new("nd_array **"),
        )
        status = self.xp.raw.lib.nd_from_dlpack(tensor, ffi.NULL if copy is None else [copy], out)
        return status or self.xp.NDArray.from_raw(out[0])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [[0, 1, 2], [3, 4, 5]]),
        ({"minor": 99, "byte_offset": 28, "strides": dims(-1, -2)}, [[7, 5, 3], [6, 4, 2]]),
        ({"shape": dims(1, 2), "strides": dims(-(2**63), 1)}, [[0, 1]]),
        ({"ndim": 0, "shape": None, "byte_offset": 4}, 1),
        ({"data": None, "shape": dims(0, 3)}, np.zeros((0, 3))),
    ],
)
def test_the_deleter_runs_once_after_the_last_view(xp, fields, expected):
    producer = Producer(xp, **fields)
    view = producer.lend(copy=False)[...]
    assert_same(view, np.array(expected, np.int32))
    assert not producer.deleted
    del view
    assert producer.deleted == [c.addressof(producer.tensor)]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"major": 2}, BUFFER),
        ({"device": 2}, BUFFER),
        ({"lanes": 4}, BUFFER),
        ({"code": 2, "bits": 16}, BUFFER),
        ({"byte_offset": 1}, BUFFER),
        ({"ndim": -1}, SHAPE),
        ({"ndim": 65}, SHAPE),
        ({"shape": dims(2, -3)}, SHAPE),
        ({"shape": dims(2**40, 2**40)}, SHAPE),
        ({"strides": dims(2**62, 1)}, SHAPE),
        ({"strides": dims(-(2**50), 1)}, SHAPE),
        ({"byte_offset": 2**64 - 4}, SHAPE),
        ({"shape": None}, VALUE),
        ({"data": None}, VALUE),
    ],
)
def test_a_refused_tensor_is_still_the_producers(xp, fields, status):
    producer = Producer(xp, **fields)
    assert producer.lend(copy=False) == status
    assert not producer.deleted


def test_misaligned_memory_is_copied(xp):
    producer = Producer(xp, byte_offset=1, strides=dims(1, 2))
    x = producer.lend()
    assert len(producer.deleted) == 1
    assert_same(x, np.frombuffer(producer.memory, np.int32, 6, 1).reshape(3, 2).T)


@pytest.mark.parametrize(("flags", "shared"), [(0, False), (IS_COPIED, True), (IS_COPIED | READ_ONLY, False)])
def test_a_copy_is_not_copied_again(xp, flags, shared):
    producer = Producer(xp, flags=flags, deleter=Deleter())
    producer.lend(copy=True)[0, 0] = 9
    assert (producer.memory[0] == 9) == shared


@pytest.mark.parametrize("fields", [{"flags": READ_ONLY}, {"strides": dims(0, 1)}])
def test_read_only_and_repeated_elements_cannot_be_set(xp, fields):
    producer = Producer(xp, deleter=Deleter(), **fields)
    with pytest.raises(BufferError, match="read-only"):
        producer.lend()[0] = 1


def test_bytes_must_fill_the_shape(xp):
    data, back = bytes(range(12)), bytearray(12)
    x = xp.from_bytes(data, (2, 3), xp.int16)
    x.mT.to_bytes(back)
    assert back == np.frombuffer(data, np.int16).reshape(2, 3).T.tobytes()
    with pytest.raises(ValueError, match=r"int16\[5\] takes 10 bytes, not 12"):
        xp.from_bytes(data, (5,), xp.int16)
    with pytest.raises(ValueError, match="takes 6 bytes, not 12"):
        x[0].to_bytes(back)
