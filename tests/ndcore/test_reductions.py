"""Reductions and running totals, against NumPy."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore import strategies as s
from tests.ndcore.strategies import assert_same, examples, share, to_numpy

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

LARGE = [(70001,), (3, 33001), (9001, 3), (300, 131), (2, 300, 5), (3, 5000), (7, 130, 33), (50, 2, 31)]
ANY_SHAPE = s.shapes() | st.sampled_from(LARGE)
FILLED = s.shapes(min_side=1) | st.sampled_from(LARGE)


@examples(150)
@given(s.arrays(s.ANY, ANY_SHAPE), st.booleans(), st.data())
def test_sums_and_moments(xp, a, keepdims, data):
    options = {"axis": data.draw(s.axes(a.ndim)), "keepdims": keepdims}
    wide = a.astype(np.result_type(a, np.float64)) if a.dtype.kind in "fc" else a
    for name in ("sum", "mean", "var", "std"):
        expected = np.asarray(getattr(np, name)(wide, **options), getattr(np, name)(a, **options).dtype)
        inexact = expected.dtype.kind in "fc"
        slack = (
            64 * np.finfo(expected.dtype).eps * (math.sqrt(a.size) if name == "sum" else 1) if inexact else 0
        )
        assert_same(getattr(xp, name)(share(xp, a), **options), expected, ulps=512, atol=slack)
    for name in ("all", "any", "count_nonzero"):
        assert_same(getattr(xp, name)(share(xp, a), **options), getattr(np, name)(a, **options))


@examples(200)
@given(s.dtypes(s.ORDERED + s.FLOATING * 3), st.booleans(), st.data())
def test_extremes_and_their_positions(xp, dtype, keepdims, data):
    a = data.draw(s.arrays(dtype, FILLED, special=data.draw(st.booleans())))
    if dtype.kind == "f" and data.draw(st.booleans()):
        a.flat[data.draw(st.integers(0, a.size - 1))] = np.nan
    axis = data.draw(s.axes(a.ndim))
    for name in ("max", "min") if isinstance(axis, tuple) else ("max", "min", "argmax", "argmin"):
        options = {"axis": axis, "keepdims": keepdims}
        assert_same(getattr(xp, name)(share(xp, a), **options), getattr(np, name)(a, **options))


@pytest.mark.parametrize("dtype", s.FLOATING)
def test_every_place_in_rows_of_every_length(xp, dtype):
    for length in range(1, 100):
        ones = np.eye(length, dtype=dtype)
        assert_same(xp.sum(share(xp, ones), axis=1), np.ones(length, dtype))
        for a in (ones, np.where(ones, np.nan, ones)):
            for axis in (0, 1):
                assert_same(xp.max(share(xp, a), axis=axis), a.max(axis))
                assert_same(xp.argmax(share(xp, a), axis=axis), np.arange(length))


@examples(80)
@given(s.arrays(s.ANY, s.shapes(min_dims=1, max_side=3)), st.booleans(), st.data())
def test_products_and_running_totals(xp, a, include_initial, data):
    axis = data.draw(st.integers(-a.ndim, a.ndim - 1))
    assert_same(xp.prod(share(xp, a), axis=axis), np.prod(a, axis=axis), ulps=16)
    for name in ("cumulative_sum", "cumulative_prod"):
        options = {"axis": axis, "include_initial": include_initial}
        assert_same(getattr(xp, name)(share(xp, a), **options), getattr(np, name)(a, **options), ulps=16)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "float32", "complex128"])
def test_totals_in_a_given_type(xp, dtype):
    a = np.arange(100, 140, dtype="int32").reshape(20, 2)
    for name in ("sum", "prod", "cumulative_sum", "cumulative_prod"):
        expected = getattr(np, name)(a, axis=1, dtype=dtype)
        assert_same(getattr(xp, name)(share(xp, a), axis=1, dtype=getattr(xp, dtype)), expected)


def test_a_product_stays_zero(xp):
    assert_same(xp.prod(share(xp, np.arange(100000.0))), 0.0)


@pytest.mark.parametrize("shape", [(4000000,), (2000000, 2), (100000, 40)])
def test_long_sums_are_accurate_on_any_number_of_threads(xp, shape):
    a = np.random.default_rng(0).uniform(0.1, 0.11, shape).astype("float32")
    before, results = xp.threads(), []
    for threads in (1, 3):
        xp.set_threads(threads)
        results.append(xp.sum(share(xp, a), axis=0))
    xp.set_threads(before)
    assert_same(results[0], to_numpy(results[1]))
    assert_same(results[0], a.sum(0, "float64").astype("float32"), ulps=4)


def test_variance_does_not_cancel(xp):
    x = share(xp, np.array([1e9, 1e9 + 1, 1e9 + 2]))
    assert_same(xp.var(x, correction=1), 1.0)
    assert_same(xp.var(x, correction=3), np.nan)


def test_an_empty_array_with_a_huge_axis(xp):
    x = share(xp, np.empty((2**50, 0)))
    assert xp.max(x, axis=0).shape == xp.argmax(x, axis=0).shape == (0,)
    assert xp.cumulative_sum(x, axis=1).shape == (x + x).shape == x.shape
    assert_same(xp.sum(x), 0.0)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sum", {"axis": 2}, r"sum\(float64\[0, 3\]\): axis 2 is out of range"),
        ("mean", {"axis": (1, -1)}, "repeated"),
        ("max", {"axis": 0}, "axis 0 is empty"),
        ("argmin", {}, "empty"),
        ("cumulative_sum", {}, "only a vector"),
    ],
)
def test_failures(xp, name, options, message):
    with pytest.raises(xp.NdcoreError, match=message):
        getattr(xp, name)(share(xp, np.ones((0, 3))), **options)
