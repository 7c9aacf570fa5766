"""Making arrays, beside NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore.gradients import check_gradient
from tests.ndcore.strategies import ANY, arrays, assert_same, examples, shapes, share

HUGE = 2**63 - 1


@examples()
@given(arrays(), st.sampled_from(ANY))
def test_filled(xp, a, name):
    x, dtype = share(xp, a), getattr(xp, name)
    assert_same(xp.zeros(a.shape, dtype=dtype), np.zeros(a.shape, name))
    assert_same(xp.ones(a.shape, dtype=dtype), np.ones(a.shape, name))
    assert_same(xp.full(a.shape, 7, dtype=dtype), np.full(a.shape, 7, name))
    assert_same(xp.zeros_like(x), np.zeros_like(a))
    assert_same(xp.ones_like(x, dtype=dtype), np.ones_like(a, name))
    assert_same(xp.full_like(x, 2.5), np.full_like(a, 2.5))
    for made in xp.empty_like(x), xp.empty(a.shape, dtype=x.dtype):
        assert (made.shape, made.dtype) == (x.shape, x.dtype)


@pytest.mark.parametrize("value", [True, -3, 2**63, -0.5, 1 - 2j])
def test_full_takes_the_type_of_its_value(xp, value):
    assert_same(xp.full((2, 3), value), np.full((2, 3), value))


NUMBERS = st.integers(-40, 40) | st.integers(-400, 400).map(lambda tenths: tenths / 10)


@examples(100)
@given(NUMBERS, NUMBERS, NUMBERS.filter(bool))
def test_arange(xp, start, stop, step):
    assert_same(xp.arange(start, stop, step), np.arange(start, stop, step))
    assert_same(xp.arange(start), np.arange(start))


@pytest.mark.parametrize(
    ("bounds", "name"),
    [
        ((-HUGE - 1, HUGE, 2**62 + 1), "int64"),
        ((HUGE, -HUGE - 1, -HUGE - 1), "int64"),
        ((2**64 - 1, 2**63, -(2**61)), "uint64"),
        ((0, 256, 1), "uint8"),
        ((5, 100_000, 1), "int32"),
        ((5, 100_000, 1), "float32"),
    ],
)
def test_arange_of_integers_is_exact(xp, bounds, name):
    assert_same(xp.arange(*bounds, dtype=getattr(xp, name)), np.array(list(range(*bounds)), name))


@examples(60)
@given(NUMBERS, NUMBERS, st.integers(0, 9), st.booleans(), st.sampled_from(["float32", "float64", "int32"]))
def test_linspace(xp, start, stop, num, endpoint, name):
    assert_same(
        xp.linspace(start, stop, num, endpoint=endpoint, dtype=getattr(xp, name)),
        np.linspace(start, stop, num, endpoint=endpoint, dtype=name),
    )


def test_linspace_of_complex_and_distant_bounds(xp):
    assert_same(xp.linspace(1j, 4 - 3j, 5), np.linspace(1j, 4 - 3j, 5))
    assert_same(xp.linspace(-1e308, 1e308, 3), np.array([-1e308, 0, 1e308]))


@examples(50)
@given(arrays(shape=shapes(min_dims=2)), st.integers(-7, 7))
def test_diagonals(xp, a, k):
    x = share(xp, a)
    assert_same(xp.tril(x, k=k), np.tril(a, k))
    assert_same(xp.triu(x, k=k), np.triu(a, k))
    assert_same(xp.eye(*a.shape[:2], k=k, dtype=x.dtype), np.eye(*a.shape[:2], k, a.dtype))


@pytest.mark.parametrize("k", [HUGE, -HUGE - 1])
def test_distant_diagonals(xp, k):
    assert_same(xp.eye(3, k=k), np.zeros((3, 3)))
    assert_same(xp.tril(xp.ones((2, 3)), k=k), np.full((2, 3), float(k > 0)))


@examples()
@given(st.lists(arrays(shape=shapes(1, 1)), min_size=1, max_size=4), st.sampled_from(["xy", "ij"]))
def test_meshgrid(xp, vectors, indexing):
    grids = xp.meshgrid(*(share(xp, each) for each in vectors), indexing=indexing)
    for grid, expected in zip(grids, np.meshgrid(*vectors, indexing=indexing), strict=True):
        assert_same(grid, expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda xp: xp.zeros((2, -1)), ValueError, r"zeros.*\[2, -1\] has a negative length"),
        (lambda xp: xp.ones((2**40, 2**40)), ValueError, "ones.*overflows"),
        (lambda xp: xp.empty((1,) * 65), ValueError, "64 axes"),
        (lambda xp: xp.empty(2**55), MemoryError, "cannot allocate"),
        (lambda xp: xp.full(2, 300, dtype=xp.uint8), OverflowError, "300 does not fit uint8"),
        (lambda xp: xp.full(2, 1j, dtype=xp.float32), TypeError, "imaginary"),
        (lambda xp: xp.arange(0, 1, 0), ValueError, "step cannot be 0"),
        (lambda xp: xp.arange(np.nan), ValueError, "no length"),
        (lambda xp: xp.arange(np.inf), ValueError, "overflows"),
        (lambda xp: xp.arange(-HUGE, HUGE), ValueError, "overflows"),
        (lambda xp: xp.arange(257, dtype=xp.uint8), OverflowError, "does not fit uint8"),
        (lambda xp: xp.linspace(0, 1, -1), ValueError, "negative"),
        (lambda xp: xp.eye(-1), ValueError, "negative"),
        (lambda xp: xp.tril(xp.ones(3)), ValueError, r"tril\(float64\[3\]\).*2 axes"),
    ],
)
def test_errors(xp, call, error, message):
    with pytest.raises(error, match=message):
        call(xp)


@pytest.mark.parametrize(
    "function",
    [
        lambda xp, a, b: xp.full((2, 3), a) * b,
        lambda xp, a, b: xp.full_like(xp.stack([a, b]), b),
        lambda xp, a, b: xp.linspace(a, b, 5),
        lambda xp, a, b: xp.linspace(a, b, 1),
        lambda xp, a, b: xp.linspace(a, b, 4, endpoint=False),
        lambda xp, a, b: xp.arange(a, 7, b),
        lambda xp, a, b: xp.tril(xp.full((3, 4), a), k=1) + xp.triu(xp.full((3, 4), b)),
        lambda xp, a, b: xp.stack(xp.meshgrid(xp.stack([a, b]), xp.stack([b, b, a]))),
    ],
)
def test_gradients(xp, function):
    check_gradient(xp, lambda a, b: function(xp, a, b), 0.3, 1.1)
