"""Sorting, searching and sets, beside NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore.gradients import check_gradient
from tests.ndcore.strategies import (
    ANY,
    ORDERED,
    arrays,
    assert_same,
    examples,
    shapes,
    share,
    to_numpy,
    values,
)

FAST = ("int32", "int64", "float32", "float64")


def check_sorts(xp, a, axis=-1, descending=False):
    """Compares bytes, so that the signs of zeros and NaNs count."""
    keys = a if not descending else -a if a.dtype.kind in "fc" else ~a
    order = np.argsort(keys, axis, stable=True)
    assert_same(xp.argsort(share(xp, a), axis=axis, descending=descending), order)
    actual = to_numpy(xp.sort(share(xp, a), axis=axis, descending=descending))
    assert (actual.shape, actual.dtype) == (a.shape, a.dtype)
    assert actual.tobytes() == np.take_along_axis(a, order, axis).tobytes()


@examples(150)
@given(arrays(shape=shapes(1, 3, max_side=20), special=True), st.booleans(), st.data())
def test_sort(xp, a, descending, data):
    check_sorts(xp, a, data.draw(st.integers(-a.ndim, a.ndim - 1)), descending)


@pytest.mark.parametrize("name", FAST)
def test_sort_of_every_short_length(xp, name):
    rng = np.random.default_rng(0)
    for length in range(600):
        check_sorts(xp, rng.integers(-1000, 1000, (2, length)).astype(name))


@pytest.mark.parametrize("name", FAST)
@pytest.mark.parametrize("length", [5001, 70_003])
def test_sort_of_patterns(xp, name, length):
    rng, ramp = np.random.default_rng(0), np.arange(length)
    for pattern in (
        ramp,
        ramp[::-1],
        ramp * 0,
        ramp % 2,
        ramp % 64,
        np.minimum(ramp, ramp[::-1]),
        rng.permutation(ramp),
    ):
        check_sorts(xp, pattern.astype(name))
    check_sorts(xp, values(rng, name, length, special=True), descending=True)
    check_sorts(xp, np.frombuffer(rng.bytes(8 * length), name).copy())


def test_argsort_tells_apart_keys_that_differ_only_in_their_last_bits(xp):
    rng = np.random.default_rng(0)
    a = rng.choice([-(2**63), 0, 2**63 - 5000], 3000) + rng.integers(0, 4000, 3000)
    check_sorts(xp, a)
    check_sorts(xp, a.view(np.float64), descending=True)


@pytest.mark.parametrize("threads", [1, 3])
def test_sort_on_any_number_of_threads(xp, threads):
    before = xp.threads()
    xp.set_threads(threads)
    try:
        check_sorts(xp, values(np.random.default_rng(0), "float32", 300_000, special=True))
    finally:
        xp.set_threads(before)


@examples()
@given(arrays(shape=shapes(min_dims=1), special=True))
def test_nonzero(xp, a):
    for actual, expected in zip(xp.nonzero(share(xp, a)), np.nonzero(a), strict=True):
        assert_same(actual, expected)


@examples(80)
@given(st.sampled_from(ANY), st.sampled_from(["left", "right"]), st.data())
def test_searchsorted(xp, name, side, data):
    a = data.draw(arrays((name,), shapes(1, 1, max_side=40), special=True))
    b = data.draw(arrays((name,), special=True))
    expected, y = np.searchsorted(np.sort(a), b, side), share(xp, b)
    assert_same(xp.searchsorted(share(xp, np.sort(a)), y, side=side), expected)
    assert_same(xp.searchsorted(share(xp, a), y, side=side, sorter=share(xp, np.argsort(a))), expected)


@examples(60)
@given(arrays(), arrays(), st.booleans())
def test_isin(xp, a, b, invert):
    assert_same(xp.isin(share(xp, a), share(xp, b), invert=invert), np.isin(a, b, invert=invert))


def test_nan_is_in_nothing_and_zeros_are_equal(xp):
    assert_same(xp.isin(xp.asarray([np.nan, -0.0]), xp.asarray([0.0, np.nan])), [False, True])


@examples(60)
@given(arrays(ORDERED, special=True) | arrays())
def test_unique(xp, a):
    expected = np.unique(a, return_index=True, return_inverse=True, return_counts=True, equal_nan=False)
    x = share(xp, a)
    assert_same(xp.unique_values(x), expected[0])
    for found, parts in (
        (xp.unique_all(x), range(4)),
        (xp.unique_inverse(x), (0, 2)),
        (xp.unique_counts(x), (0, 3)),
    ):
        for actual, part in zip(found, parts, strict=True):
            assert_same(actual, expected[part])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda xp, x: xp.sort(x, axis=2), IndexError, r"sort\(float64\[2, 3\]\): axis 2"),
        (lambda xp, x: xp.nonzero(x[0, 0]), ValueError, "no axes"),
        (lambda xp, x: xp.searchsorted(x, x), ValueError, "1 axis"),
        (lambda xp, x: xp.searchsorted(x[0], x, sorter=xp.arange(2)), ValueError, r"shape \[3\]"),
        (lambda xp, x: xp.searchsorted(x[0], x, sorter=xp.arange(1, 4)), IndexError, "index 3"),
    ],
)
def test_errors(xp, call, error, message):
    with pytest.raises(error, match=message):
        call(xp, xp.ones((2, 3)))


def test_gradients(xp):
    a = np.random.default_rng(1).normal(size=(4, 5))
    check_gradient(xp, xp.sort, a)
    check_gradient(xp, lambda x: xp.sort(x, axis=0, descending=True), a)
    check_gradient(xp, xp.unique_values, a)
    check_gradient(xp, lambda x: xp.unique_all(x).values, a)
