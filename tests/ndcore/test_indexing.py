"""Getting and setting elements, beside NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from tests.ndcore.gradients import check_gradient
from tests.ndcore.strategies import SIGNED, arrays, assert_same, examples, layouts, shapes, share, to_numpy


def indexes_for(length, shape):
    drawn = hnp.arrays(
        st.sampled_from(SIGNED), shape, elements=st.integers(-length, length - 1), fill=st.nothing()
    )
    return drawn.flatmap(layouts)


@st.composite
def keys(draw, shape):
    """Any mixture of terms. Its arrays all broadcast to rows of `picks`."""
    terms, axis, picks = [], 0, draw(st.integers(0, 3))
    kinds = ["slice", "integer", "array", "array", "mask", "none", "ellipsis", "true"]
    while axis < len(shape):
        kind, length = draw(st.sampled_from(kinds)), shape[axis]
        if kind == "ellipsis":
            kinds.remove(kind)
            terms.append(...)
            axis += draw(st.integers(0, len(shape) - axis))
        elif kind in ("none", "true"):
            kinds.remove(kind)
            terms.append(None if kind == "none" else True)
        elif kind == "mask":
            mask = np.zeros(shape[axis : axis + draw(st.integers(1, 3))], bool)
            if mask.size >= picks:
                mask.flat[draw(st.permutations(range(mask.size)))[:picks]] = True
                terms.append(draw(layouts(mask)))
                axis += mask.ndim
        else:
            if kind == "slice" or not length:
                terms.append(draw(st.slices(length)))
            elif kind == "integer":
                terms.append(draw(st.integers(-length, length - 1)))
            else:
                terms.append(draw(indexes_for(length, st.sampled_from([(), (picks,), (2, 1), (2, picks)]))))
            axis += 1
    return tuple(terms if "ellipsis" not in kinds else terms[: len(terms) - draw(st.integers(0, 1))])


def shared_key(xp, key):
    return tuple(share(xp, term) if isinstance(term, np.ndarray) else term for term in key)


@examples(400)
@given(arrays(shape=shapes(max_side=4) | shapes(min_dims=3, min_side=2, max_side=4)), st.data())
def test_get_and_set(xp, a, data):
    key = data.draw(keys(a.shape))
    x, expected = share(xp, a), a.copy()
    assert_same(x[shared_key(xp, key)], a[key])
    shape = np.shape(a[key])
    value = data.draw(arrays(a.dtype, shape[data.draw(st.integers(0, len(shape))) :]))
    x[shared_key(xp, key)] = share(xp, value)
    # NumPy walks the indexes in their order in memory, which decides the last of repeated ones.
    expected[tuple(term.copy() if isinstance(term, np.ndarray) else term for term in key)] = value.copy()
    assert_same(x, expected)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("", ()),
        (" :, 1 : : 2 ,", np.s_[:, 1::2]),
        ("-1,\t..., None\r\n", np.s_[-1, ..., None]),
        ("+1, None:None:-1", np.s_[1, ::-1]),
        ("True, 0", np.s_[True, 0]),
        (":, False", np.s_[:, False]),
        (f"{-(10**30)}:{10**30}, ::{10**30}", np.s_[:, :1]),
        (f"::{-(10**30)}, {10**30}::-1", np.s_[-1:, ::-1]),
    ],
)
def test_text(xp, text, key):
    a = np.arange(24).reshape(2, 3, 4)
    assert_same(share(xp, a).get(text), a[key])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.5", r'get\(float64\[2, 3\]\): expected a comma at character 2 of the index "1.5"'),
        ("0,,1", "expected an integer.* at character 3"),
        ("é", "expected an integer.* at character 1"),
        ("1:2:3:4", "expected a comma at character 6"),
        ("-:", "expected a digit"),
        ("..., ...", "only one"),
        ("0, 0, 0", "is for 3 axes, and the array has 2"),
        (":, -4", "index -4 is out of range for axis 1, of length 3"),
        (str(10**30), "or beyond is out of range"),
        ("{}", "for 0 arrays"),
        ("None," * 10_000, "can have 129 terms"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_text(xp, text, message):
    with pytest.raises(IndexError, match=message):
        xp.ones((2, 3)).get(text)


@pytest.mark.parametrize(
    ("key", "value", "error", "message"),
    [
        ((np.array([0, 2]),), 1, IndexError, "index 2 is out of range for axis 0"),
        ((np.array([2]), slice(0)), 1, IndexError, "index 2 is out of range"),
        ((np.array([2**64 - 1], np.uint64),), 1, IndexError, "out of range"),
        ((np.array([0.0]),), 1, IndexError, "integers or booleans"),
        ((np.array([0, 1]), np.array([0, 1, 2])), 1, IndexError, "do not broadcast"),
        ((np.ones(3, bool),), 1, IndexError, "mask's shape"),
        ((slice(None, None, 0),), 1, ValueError, "step"),
        ((0,), np.ones(2), ValueError, "does not broadcast"),
        ((np.array([0]),), np.ones((2, 3)), ValueError, "does not broadcast"),
        ((np.array([0]),), 300, OverflowError, "does not fit"),
        ((0,), 1j, TypeError, "imaginary"),
    ],
)
def test_a_failed_set_changes_nothing(xp, key, value, error, message):
    x = xp.zeros((2, 3), dtype=xp.int8)
    with pytest.raises(error, match=message):
        x[shared_key(xp, key)] = share(xp, value) if isinstance(value, np.ndarray) else value
    assert not to_numpy(x).any()


def test_set_reads_its_operands_before_it_writes(xp):
    x, expected = xp.arange(6), np.arange(6)
    for each in x, expected:
        each[1:] = each[:-1]
        each[::-1] = each
        each[each] = each[::-1] + 1
        each[:2] += 1
        each[:3] = each[None, None, 3:]
    assert_same(x, expected)


@examples(60)
@given(arrays(shape=shapes(min_dims=1, min_side=1)), st.data())
def test_take(xp, a, data):
    axis = data.draw(st.integers(-a.ndim, a.ndim - 1))
    indexes = data.draw(indexes_for(a.shape[axis], shapes(max_dims=2)))
    assert_same(xp.take(share(xp, a), share(xp, indexes), axis=axis), np.take(a, indexes, axis))
    shape = [data.draw(st.sampled_from([1, length if length > 1 else 3])) for length in a.shape]
    indexes = data.draw(indexes_for(a.shape[axis], shape))
    assert_same(
        xp.take_along_axis(share(xp, a), share(xp, indexes), axis=axis), np.take_along_axis(a, indexes, axis)
    )


def test_selections_that_take_several_tasks(xp):
    rng = np.random.default_rng(0)
    a, indexes = rng.normal(size=(700, 301)), rng.integers(-300, 300, 500)
    for key in (indexes,), (slice(None), indexes), (indexes, slice(None, None, 2)), (a > 0,), (a > 2.5,):
        assert_same(share(xp, a)[shared_key(xp, key)], a[key])


@pytest.mark.parametrize(
    "key",
    [
        np.s_[1, ::-2, None],
        np.s_[[1, 1, 0], :, [2, 2, -1]],
        np.s_[:, [[0, 2], [2, 2]]],
        np.s_[..., [True, False, True, True]],
        np.s_[[0, 0], ..., ::2],
    ],
)
def test_gradients_of_get_and_set(xp, key):
    def stored(x, value):
        y = x * 2
        y[key] = value
        return y

    rng = np.random.default_rng(1)
    a = rng.normal(size=(2, 3, 4))
    check_gradient(xp, lambda x: x[key], a)
    for shape in a[key].shape, (), (1, *a[key].shape[:-1], 1):
        check_gradient(xp, stored, a, rng.normal(size=shape))


def test_gradient_of_a_write_through_a_view(xp):
    def stored(x):
        y = x * x
        y.mT[1:][[0, 0], [1, 0]] = x[0, :2]
        return y

    check_gradient(xp, stored, np.random.default_rng(1).normal(size=(2, 3)))


def test_gradients_of_take(xp):
    a = np.random.default_rng(1).normal(size=(3, 11))
    check_gradient(xp, lambda x, i: xp.take(x, i, axis=0), a, [[2, 0], [2, -1]])
    check_gradient(
        xp, lambda x, i: xp.take(x, i, axis=0), a.astype(np.float32), [2, 2], step=1e-2, tolerance=1e-2
    )
    check_gradient(xp, lambda x, i: xp.take_along_axis(x, i, axis=1), a, [[4, 4, 0]])


@pytest.mark.parametrize("shape", [(0,), (2, 0), (0, 3)])
def test_a_mask_of_length_zero_suits_any_axis(xp, shape):
    a, mask = np.arange(6).reshape(2, 3), np.zeros(shape, bool)
    for layout in a, np.asfortranarray(a):
        assert_same(share(xp, layout)[share(xp, mask)], a[mask])
