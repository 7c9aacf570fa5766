"""What the Python overlay adds to the generated package, beside NumPy."""

import array
import copy
import ctypes
import math
import operator
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from tests.support import ROOT
from tests.support.process import bindgen
from tests.support.python import lint

NAMES = ["bool", *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64))]
NAMES += ["float32", "float64", "complex64", "complex128"]
ARRAYS = hnp.arrays(st.sampled_from(NAMES), hnp.array_shapes(min_dims=0, min_side=0, max_side=3))
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def same(ours, theirs):
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


def test_the_package_and_a_program_on_it_are_clean(tmp_path):
    bindgen("generate", ROOT / "c_api", "--lang", "python", "--out", tmp_path)
    (tmp_path / "program.py").write_text(
        "from typing import assert_type\n"
        "import ndcore as xp\n"
        "x = xp.asarray([[1.0]], dtype=xp.float32)\n"
        "assert_type(xp.linalg.svd(2 * x[0, None]).S.T, xp.NDArray)\n"
        "assert_type(xp.nonzero(x > 0), tuple[xp.NDArray, ...])\n"
        "assert_type(len(x.sum(axis=0)), int)\n"
    )
    lint(tmp_path / "python", tmp_path / "cache", tmp_path / "program.py")


@seeded
@given(ARRAYS)
def test_elements_survive_lists_and_pickles(xp, a):
    x = xp.asarray(a)
    assert (x.shape, str(x.dtype)) == (a.shape, a.dtype.name)
    assert repr(x.tolist()) == repr(a.tolist())
    if a.size:
        same(xp.asarray(a.tolist(), dtype=x.dtype), a)
    for twin in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x), copy.copy(x)):
        same(twin, a)
        assert not np.shares_memory(np.asarray(twin), a)


@pytest.mark.parametrize(
    "value",
    [
        *(
            True,
            3,
            2**63,
            1.5,
            2j,
            [],
            [[], []],
            [True, 2],
            [(1, 2.5)],
            [1, 2j],
            range(3),
            [range(2), (3, 4)],
        ),
        *(np.float32(1), [np.int8(1), np.int8(2)], [np.ones(2), [3, 4]], array.array("h", [1, 2])),
        *(bytearray(b"ab"), (ctypes.c_double * 2)(1, 2)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_asarray_infers_as_numpy_does(xp, value):
    same(xp.asarray(value), np.asarray(value))


def test_asarray_converts(xp):
    same(xp.asarray([1.9, True], dtype=xp.int8), np.array([1, 1], np.int8))
    same(xp.asarray([2**70, Fraction(1, 2)], dtype="float32"), np.array([2**70, 0.5], np.float32))
    same(xp.asarray([xp.asarray(1.0), 2]), np.array([1.0, 2.0]))
    assert (xp.asarray(1.0) + xp.asarray([1], dtype=xp.float32)).dtype == xp.float64


def test_asarray_copies_what_it_cannot_share(xp):
    unaligned = np.zeros(3, [("a", "i1"), ("b", "f8")])["b"]
    unaligned[:] = [1, 2, 3]
    for a, dtype in [(np.arange(3, dtype=each), each[1:]) for each in (">i4", ">c8")] + [
        (np.arange(3, dtype="f2"), "f4"),
        (unaligned, "f8"),
    ]:
        same(xp.asarray(a), a.astype(dtype))
        with pytest.raises(ValueError, match="copy is False"):
            xp.asarray(a, copy=False)


def test_the_copy_rules(xp):
    a = np.arange(6.0).reshape(2, 3)[::-1, ::2]
    x = xp.asarray(a, copy=False)
    assert np.shares_memory(np.asarray(x), a) and xp.asarray(x) is x
    assert not np.shares_memory(np.asarray(xp.asarray(a, copy=True)), a)
    assert not np.shares_memory(np.array(x), a)
    for value, dtype in (([1], None), (1, None), (x, xp.float32)):
        with pytest.raises(ValueError, match="copy is False"):
            xp.asarray(value, dtype=dtype, copy=False)
    with pytest.raises(ValueError, match="copy"):
        np.asarray(x, np.float32, copy=False)
    assert xp.asarray(b"ab").is_readonly and not xp.asarray(np.int8(1)).is_readonly


def test_a_buffer_is_held_until_its_last_view_ends(xp):
    data = bytearray(b"abc")
    view = xp.asarray(data)[1:]
    with pytest.raises(BufferError):
        data.append(0)
    view[0] = 0
    del view
    data.append(0)
    assert data == b"a\0c\0"


def test_asarray_refuses(xp):
    endless = []
    endless += [endless, endless]
    for value, dtype, kind in [
        ([[1], [2, 3]], None, ValueError),
        ([[1], 2], None, ValueError),
        ([1, [2]], None, ValueError),
        (endless, None, ValueError),
        ("12", None, TypeError),
        ([None], None, TypeError),
        (np.array(["a"]), None, TypeError),
        ([1], np.float32, TypeError),
        ([1j], xp.float64, TypeError),
        ([300], xp.uint8, OverflowError),
        (2**64, None, OverflowError),
    ]:
        with pytest.raises(kind):
            xp.asarray(value, dtype=dtype)
    with pytest.raises(ValueError, match="no device 'cuda'"):
        xp.asarray(1, device="cuda")


@seeded
@given(hnp.basic_indices((3, 4, 2), allow_newaxis=True) | hnp.integer_array_indices((3, 4, 2)))
def test_indexing(xp, key):
    a = np.arange(24).reshape(3, 4, 2)
    x = xp.asarray(a, copy=True)
    same(x[key], a[key])
    x[key] = a[key] = -1
    same(x, a)


def test_other_keys(xp):
    a = np.arange(6).reshape(2, 3)
    x = xp.asarray(a, copy=True)
    for key in ([], [1, 0], True, np.int8(1), a > 2, np.s_[-(10**30) : 10**30], (0, np.array(1))):
        same(x[key], a[key])
    x[0], a[0] = [7, 8, 9], [7, 8, 9]
    same(x, a)
    for key in (2, 10**30, 1.0, "0", (0, 0, 0)):
        with pytest.raises(IndexError):
            x[key]


def test_an_array_as_a_sequence_and_as_a_number(xp):
    x = xp.asarray([[1, 2], [3, 4]])
    assert (len(x), [row.tolist() for row in x], 3 in x, 5 in x) == (2, [[1, 2], [3, 4]], True, False)
    assert (int(xp.asarray(2**64 - 1)), int(xp.asarray(-1e30))) == (2**64 - 1, int(-1e30))
    assert (float(x[0, 1]), complex(x[1, 0]), bool(x[0, 0]), "abc"[x[0, 0]]) == (2, 3, True, "b")
    assert f"{xp.asarray(math.pi):.2f}" == "3.14"
    for convert, value, kind in [
        (len, 1, TypeError),
        (iter, 1, TypeError),
        (hash, 1, TypeError),
        (float, 1j, TypeError),
        (operator.index, 1.0, TypeError),
        (int, math.nan, ValueError),
        (int, math.inf, OverflowError),
        (bool, [1, 2], ValueError),
    ]:
        with pytest.raises(kind):
            convert(xp.asarray(value))


def test_operators_with_numpy(xp):
    x, a = xp.asarray([1.0, 2.0]), np.ones(2)
    assert isinstance(np.float64(2) * x, xp.NDArray) and isinstance(x - np.int8(2), xp.NDArray)
    for result, expected in [
        (x + a, [2, 3]),
        (a + x, [2, 3]),
        (x == a, [True, False]),
        (a != x, [False, True]),
    ]:
        assert isinstance(result, np.ndarray) and result.tolist() == expected


def test_a_stray_argument_is_not_taken_for_copy(xp):
    with pytest.raises(TypeError):
        xp.ones(3).reshape(3, 1)


def test_text(xp):
    x = xp.asarray([[1, 2], [3, 4]], dtype=xp.int8)
    assert str(x) == str(np.asarray(x))
    assert repr(x) == "NDArray([[1 2]\n         [3 4]], dtype=int8)"
    x.close()
    assert repr(x) == "<NDArray closed>"


@pytest.mark.parametrize("name", NAMES)
def test_data_types(xp, name):
    ours, theirs = getattr(xp, name), np.dtype(name)
    assert ours and xp.__array_namespace_info__().dtypes()[name] is ours
    for kind in ("bool", "signed integer", "integral", "numeric", ("real floating", "complex floating")):
        assert xp.isdtype(ours, kind) == np.isdtype(theirs, kind)
    for number in (True, 1, 1.0, 1j):
        assert str(xp.result_type(ours, number)) == np.result_type(theirs, number).name
    if theirs.kind in "fc":
        limits = np.finfo(theirs)
        expected = limits.bits, limits.eps, limits.max, limits.min, limits.smallest_normal
        assert xp.finfo(ours) == (*expected, getattr(xp, limits.dtype.name))
    elif theirs.kind in "iu":
        limits = np.iinfo(theirs)
        assert xp.iinfo(xp.zeros(1, ours)) == (limits.bits, limits.max, limits.min, ours)


def test_errors_are_built_in_ones_too(xp, tmp_path):
    x = xp.ones(3)
    for kind, fail in [
        (ValueError, lambda: x + xp.ones(2)),
        (ValueError, lambda: xp.linalg.inv(xp.zeros((2, 2)))),
        (TypeError, lambda: x & x),
        (IndexError, lambda: x[3]),
        (OverflowError, lambda: xp.ones(1, xp.int8) + 300),
        (MemoryError, lambda: xp.empty(2**57)),
        (BufferError, xp.asarray(b"a").__dlpack__),
        (OSError, lambda: xp.load(tmp_path / "absent.npy")),
    ]:
        with pytest.raises(kind) as caught:
            fail()
        twin = pickle.loads(pickle.dumps(caught.value))
        assert isinstance(twin, xp.NdcoreError) and twin.message and str(twin) == str(caught.value)


def test_a_scope_takes_what_the_overlay_makes(xp):
    with xp.NDManager() as manager, manager.scope():
        made = [xp.asarray([1]), xp.asarray(np.ones(2)), xp.from_dlpack(np.ones(2))]
        made.append(made[0][0])
    assert all(each.closed for each in made)


def test_record_and_pause(xp):
    x = xp.asarray([1.0, 2.0])
    x.attach_grad()
    with xp.autograd.record():
        with xp.autograd.pause():
            assert not (xp.autograd.is_training() or (x * x).is_tracked)
        y = xp.sum(x * x)
    assert not xp.autograd.is_recording()
    y.backward()
    assert x.grad.tolist() == [2, 4]
