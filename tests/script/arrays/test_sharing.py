"""Arrays between Python and compiled code, and in its state."""

import gc
import json
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from bindgen import BindgenError, script
from tests.script.arrays.cases import Case, built
from tests.script.support import agree, compiled

Matrix = np.ndarray[tuple[int, int], np.dtype[np.float32]]
TABLE = np.arange(12, dtype=np.float32).reshape(3, 4).T
COUNTS = np.zeros(3, np.int64)


@dataclass
class Batch:
    rows: list[Matrix]
    mask: Matrix | None = None


def same(a: Matrix, b: Matrix):
    a[0, 0] += 1
    return a, b, a is b, b[1]


def look_up(row: int):
    return TABLE[row] * 2


def tally(which: int):
    COUNTS[which] += 1
    return COUNTS


def masked(batch: Batch):
    if batch.mask is None:
        return Batch([each.T for each in batch.rows])
    return Batch([each * batch.mask for each in batch.rows], batch.mask)


def trace_of(a: Matrix):
    total = 0.0
    for at in range(min(a.shape)):
        total += a[at, at]
    return float(total)


def overwrite(data: bytes):
    np.frombuffer(data, np.uint8)[0] = 1


def huge(size: int):
    return np.zeros((size, size))


@pytest.fixture(scope="module")
def functions():
    return compiled(same, look_up, tally, masked, trace_of, overwrite, huge)


def test_an_argument_is_not_copied(functions):
    a = np.zeros((2, 3), np.float32)
    before = sys.getrefcount(a)
    first, second, identical, row = functions.same(a, a)
    assert first is a and second is a and identical
    row[:] = 5
    assert a.tolist() == [[1, 0, 0], [5, 5, 5]]
    del first, second, row
    gc.collect()
    functions.look_up(0)
    assert sys.getrefcount(a) == before


def test_a_read_only_array_stays_so(functions):
    with pytest.raises(ValueError, match="read-only"):
        functions.same(*[np.broadcast_to(np.float32(1), (2, 2))] * 2)
    agree(functions.overwrite, overwrite, b"a")


def test_odd_memory_is_read_rightly(functions):
    a = np.arange(4, dtype=np.float32).reshape(2, 2)
    unaligned = np.frombuffer(b" " + a.tobytes(), np.float32, offset=1).reshape(2, 2)
    assert functions.trace_of(unaligned) == functions.trace_of(a.astype(">f4")) == 3


def test_the_wrong_array_is_named(functions):
    for wrong in (np.zeros((2, 2)), np.zeros(2, np.float32), np.zeros((2, 2), "M8[s]"), [[1.0]]):
        with pytest.raises(TypeError, match="argument 'a' must be"):
            functions.trace_of(wrong)


def test_constants_are_saved_and_may_change(functions):
    for row in (0, -1, 4):
        agree(functions.look_up, look_up, row)
    seen = functions.tally(1)
    assert functions.tally(1).tolist() == seen.tolist() == [0, 2, 0]


def test_records_hold_arrays(functions):
    a = np.arange(4, dtype=np.float32).reshape(2, 2)
    agree(functions.masked, masked, Batch([a, a + 1]))
    agree(functions.masked, masked, Batch([a], a[:1]))


def test_a_sum_of_elements_rounds_as_they_do(functions):
    agree(functions.trace_of, trace_of, np.full((9, 9), 0.1, np.float32))


def test_too_much_memory_raises(functions):
    with pytest.raises(MemoryError):
        functions.huge(2**24)
    agree(functions.huge, huge, 2**40)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.sum(axis=0, keepdims=k > 0)", "`keepdims` must be known"),
        ("np.add(a, a, where=mm)", "give `out`"),
        ("np.zeros(2, complex)", "no arrays of complex128"),
        ("a[0, 0, 0]", "too many indices"),
        ("a[v]", "must be of integer"),
        ("j += a; j", "cannot cast"),
        ("m - m", "does not take bool and bool"),
        ("str(a)", "tolist"),
        ("np.fft.fft2(a)", "has no numpy.fft.fft2"),
        ("a.sum(where=mm)", "where="),
    ],
)
def test_what_is_outside_the_subset_is_refused(text, cause):
    with pytest.raises(BindgenError, match=cause):
        built([Case(text)])


@pytest.mark.full
def test_a_bare_annotation_serves_each_dtype_and_rank():
    def doubled(a: np.ndarray) -> np.ndarray:
        return a * 2

    scripted = script(doubled)
    for given in (np.arange(3, dtype=np.uint8), np.ones((2, 2), np.float32)):
        agree(scripted, doubled, given)


def features(text: str):
    record = json.loads(text)
    batch = {"ids": np.zeros((2, 2), np.int64), "size": np.zeros(1)}
    batch["ids"][0, :1] = 5
    row = np.array([record["a"], record.get("b"), 1], dtype=np.float32)
    return (
        batch["ids"],
        np.nan_to_num(row),
        np.asarray(record["v"], np.float64) * 2,
        np.clip(row[:1], 0, record["a"]),
    )


@pytest.mark.full
@pytest.mark.parametrize("value", ["[1, 2.5]", "[[1], [2]]", "[[1], 2]", "{}"])
def test_dynamic_values_become_arrays(value):
    agree(compiled(features).features, features, f'{{"a": 2, "v": {value}}}')
