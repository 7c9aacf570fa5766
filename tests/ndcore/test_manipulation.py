"""Rearranging arrays, beside NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from tests.ndcore.gradients import check_gradient
from tests.ndcore.strategies import (
    ANY,
    arrays,
    assert_same,
    axes,
    broadcastable,
    examples,
    shapes,
    share,
    to_numpy,
)

WITH_AXES = arrays(shape=shapes(min_dims=1))


def an_axis(ndim):
    return st.integers(-ndim, ndim - 1)


@st.composite
def shapes_of_size(draw, size):
    shape = []
    for _ in range(draw(st.integers(0, 4))):
        shape.append(draw(st.sampled_from([length for length in range(1, size + 1) if size % length == 0])))
        size //= shape[-1]
    return (*shape, draw(st.sampled_from([size, -1])))


@examples(200)
@given(arrays(shape=shapes(min_side=1, max_side=4)), st.data())
def test_reshape_is_a_view_when_numpys_is(xp, a, data):
    shape = data.draw(shapes_of_size(a.size))
    x, expected = share(xp, a), a.reshape(shape)
    assert_same(xp.reshape(x, shape), expected)
    assert np.shares_memory(to_numpy(xp.reshape(x, shape)), a) == np.shares_memory(expected, a)
    assert not np.shares_memory(to_numpy(xp.reshape(x, shape, copy=True)), a)


@examples(50)
@given(arrays(), st.data())
def test_views(xp, a, data):
    x, flipped = share(xp, a), data.draw(axes(a.ndim))
    order, places = (tuple(data.draw(st.permutations(range(a.ndim)))) for _ in range(2))
    new = tuple(data.draw(st.permutations(range(-a.ndim - 2, 0)))[:2])
    assert_same(xp.permute_dims(x, order), a.transpose(order))
    assert_same(xp.moveaxis(x, order[:2], places[:2]), np.moveaxis(a, order[:2], places[:2]))
    assert_same(xp.flip(x, axis=flipped), np.flip(a, flipped))
    assert_same(xp.expand_dims(x, new), np.expand_dims(a, new))
    assert_same(xp.squeeze(xp.expand_dims(x, new), new), a)
    assert_same(xp.flatten(x), a.ravel())


@examples()
@given(broadcastable(ANY, ANY, ANY))
def test_broadcasting(xp, operands):
    found = xp.broadcast_arrays(*(share(xp, each) for each in operands))
    for a, actual, expected in zip(operands, found, np.broadcast_arrays(*operands), strict=True):
        assert_same(actual, expected)
        assert_same(xp.broadcast_to(share(xp, a), expected.shape), expected)


@examples(60)
@given(WITH_AXES, st.data())
def test_joining(xp, a, data):
    axis = data.draw(an_axis(a.ndim))
    shape = list(a.shape)
    shape[axis] = data.draw(st.integers(0, 6))
    b, c = data.draw(arrays(shape=tuple(shape))), data.draw(arrays(a.dtype, a.shape))
    x, y, z = (share(xp, each) for each in (a, b, c))
    assert_same(xp.concat([x, y], axis=axis), np.concat([a, b], axis))
    assert_same(xp.concat([x, z], axis=axis), np.concat([a, c], axis))
    assert_same(xp.concat([x, y], axis=None), np.concat([a, b], None))
    assert_same(xp.stack([x, z, x], axis=axis), np.stack([a, c, a], axis))
    for actual, expected in zip(xp.unstack(x, axis=axis), np.unstack(a, axis=axis), strict=True):
        assert_same(actual, expected)


@examples(60)
@given(WITH_AXES, st.data())
def test_roll_repeat_tile_and_diff(xp, a, data):
    x, axis, n = share(xp, a), data.draw(an_axis(a.ndim)), data.draw(st.integers(1, 4))
    several = data.draw(st.lists(an_axis(a.ndim), min_size=1, max_size=3))
    shifts = [data.draw(st.integers(-9, 9)) for _ in several]
    counts = data.draw(hnp.arrays(np.int32, a.shape[axis], elements=st.integers(0, 3)))
    times = data.draw(shapes(max_side=3))
    assert_same(xp.roll(x, shifts, axis=several), np.roll(a, shifts, several))
    assert_same(xp.roll(x, shifts[0]), np.roll(a, shifts[0]))
    assert_same(xp.repeat(x, share(xp, counts), axis=axis), np.repeat(a, counts, axis))
    assert_same(xp.repeat(x, n), np.repeat(a, n))
    assert_same(xp.tile(x, times), np.tile(a, times))
    assert_same(xp.diff(x, axis=axis, n=n), np.diff(a, n, axis))
    end = np.ones((), a.dtype)
    assert_same(xp.diff(x, axis=axis, n=n, prepend=x, append=share(xp, end)), np.diff(a, n, axis, a, end))


def test_an_empty_array_may_have_a_huge_axis(xp):
    x = xp.zeros((2**50, 0))
    assert xp.concat([x, x]).shape == xp.repeat(x, 2, axis=0).shape == xp.tile(x, (2, 3)).shape == (2**51, 0)
    assert xp.diff(x, axis=0, n=2**49).shape == (2**49, 0)
    nowhere = xp.zeros((1, 0), dtype=xp.int64)
    for same in (
        xp.roll(x, 3, axis=0),
        xp.tril(x),
        xp.sort(x),
        xp.take_along_axis(x, nowhere),
        x[:, nowhere[0]],
    ):
        assert same.shape == x.shape


def test_the_largest_shifts(xp):
    for shift in 2**63 - 1, -(2**63):
        assert_same(xp.roll(xp.arange(5), shift), np.roll(np.arange(5), shift % 5))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda xp, x: xp.reshape(x, (4, -1)),
            ValueError,
            r"reshape\(float64\[2, 3\]\): 6 elements.*\[4, -1\]",
        ),
        (lambda xp, x: xp.reshape(x, (-1, -1)), ValueError, "more than one -1"),
        (lambda xp, x: xp.reshape(x[:0], (0, -1)), ValueError, "any length"),
        (lambda xp, x: xp.reshape(x.mT, 6, copy=False), ValueError, "needs a copy"),
        (lambda xp, x: xp.permute_dims(x, (0,)), ValueError, "each of the 2 axes"),
        (lambda xp, x: xp.permute_dims(x, (0, 0)), ValueError, "repeated"),
        (lambda xp, x: xp.expand_dims(x, 3), IndexError, "axis 3"),
        (lambda xp, x: xp.squeeze(x, 0), ValueError, "length 2"),
        (lambda xp, x: xp.broadcast_to(x, (3,)), ValueError, "does not broadcast"),
        (lambda xp, x: xp.broadcast_to(x, (2, 2, 3)).set("0", 1), BufferError, "read-only"),
        (lambda xp, x: xp.concat([]), ValueError, "no arrays"),
        (lambda xp, x: xp.concat([x, x.mT]), ValueError, r"\[2, 3\] and \[3, 2\]"),
        (lambda xp, x: xp.stack([x, x[0]]), ValueError, r"\[2, 3\] and \[3\]"),
        (lambda xp, x: xp.unstack(xp.zeros((2**50, 0))), ValueError, "views"),
        (lambda xp, x: xp.roll(x, (1, 2, 3), axis=(0, 1)), ValueError, "differ in number"),
        (lambda xp, x: xp.repeat(x, -1), ValueError, "negative"),
        (lambda xp, x: xp.repeat(x, 2**62), ValueError, "overflows"),
        (lambda xp, x: xp.repeat(x, 1.5), TypeError, "integers"),
        (lambda xp, x: xp.tile(x, (2**62, 1)), ValueError, "overflows"),
        (lambda xp, x: xp.diff(x, n=-1), ValueError, "negative"),
    ],
)
def test_errors(xp, call, error, message):
    with pytest.raises(error, match=message):
        call(xp, xp.ones((2, 3)))


@pytest.mark.parametrize(
    "function",
    [
        lambda xp, x: xp.reshape(x.mT, (4, -1)),
        lambda xp, x: xp.flatten(x, 1),
        lambda xp, x: xp.permute_dims(x, (1, -1, 0)),
        lambda xp, x: xp.squeeze(xp.expand_dims(x, (0, -2)), 0),
        lambda xp, x: xp.flip(x, axis=(0, 2)),
        lambda xp, x: xp.broadcast_to(x[:, :1], (2, 2, 5, 4)),
        lambda xp, x: xp.stack(xp.broadcast_arrays(x, x[0, :, :1]), axis=-1),
        lambda xp, x: xp.concat([x, xp.ones((2, 1, 4)), x[:, 1:]], axis=1),
        lambda xp, x: xp.unstack(x, axis=1)[2],
        lambda xp, x: xp.roll(x, (1, -5), axis=(1, 2)) + xp.roll(x, 7),
        lambda xp, x: xp.repeat(x, xp.asarray([2, 0, 3]), axis=1),
        lambda xp, x: xp.repeat(x, 2),
        lambda xp, x: xp.tile(x, (2, 1, 2, 3)),
        lambda xp, x: xp.diff(x, n=2, prepend=x[0, 0, 0], append=x),
    ],
)
def test_gradients(xp, function):
    check_gradient(xp, lambda x: function(xp, x), np.random.default_rng(1).normal(size=(2, 3, 4)))
