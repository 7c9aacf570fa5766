"""Hypothesis strategies for comparing ndcore with NumPy over data types, shapes and strides.

They draw NumPy arrays. `share(xp, array)` is the ndcore array with the same elements and strides.
"""

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

BOOLEAN = ("bool",)
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
FLOATING = ("float32", "float64")
COMPLEX = ("complex64", "complex128")
INTEGRAL = SIGNED + UNSIGNED
REAL = INTEGRAL + FLOATING
INEXACT = FLOATING + COMPLEX
NUMERIC = REAL + COMPLEX
ORDERED = BOOLEAN + REAL
ANY = BOOLEAN + NUMERIC


def examples(count=25):
    """The settings of a seeded test."""
    return settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def dtypes(names=ANY):
    return st.sampled_from(names).map(np.dtype)


def shapes(min_dims=0, max_dims=4, min_side=0, max_side=5):
    return hnp.array_shapes(min_dims=min_dims, max_dims=max_dims, min_side=min_side, max_side=max_side)


def axes(ndim):
    """None, one axis, or a tuple of them."""
    choices = st.none() | hnp.valid_tuple_axes(ndim)
    return choices | st.integers(-ndim, ndim - 1) if ndim else choices


def values(rng, dtype, shape, special=False):
    """Random elements of moderate size. With `special`, a quarter are extremes, infinities, NaN and such."""
    dtype = np.dtype(dtype)
    if dtype.kind == "c":
        made = np.empty(shape, dtype)
        made.real, made.imag = (values(rng, made.real.dtype, shape, special) for _ in range(2))
        return made
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind == "f":
        info = np.finfo(dtype)
        made = rng.normal(0, 3, shape)
        odd = np.array([0, 0.5, 1, 2, 3, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal], dtype)
        odd = np.concatenate([odd, -odd])
    else:
        info = np.iinfo(dtype)
        made = rng.integers(max(info.min, -20), 21, shape)
        odd = np.array([0, 1, info.min, info.max, info.max - 1, -1 if info.min else 2], dtype)
    made = np.asarray(made, dtype)
    return np.where(rng.random(shape) < 0.25, rng.choice(odd, shape), made) if special else made


@st.composite
def layouts(draw, array):
    """The same elements, contiguous or else with axes permuted, reversed and spaced out in memory."""
    if not array.ndim or draw(st.integers(0, 2)) == 0:
        return array
    order = draw(st.permutations(range(array.ndim)))
    steps = [draw(st.sampled_from([1, 1, -1, 2, -3])) for _ in order]
    room = np.zeros(
        [array.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)], array.dtype
    )
    view = room[tuple(slice(None, None, step) for step in steps)].transpose(np.argsort(order))
    view[...] = array
    return view


@st.composite
def arrays(draw, dtype=ANY, shape=None, special=False):
    """An array in any layout. `dtype` is a type or a tuple of names, and `shape` a shape or a strategy."""
    dtype = draw(dtypes(dtype)) if isinstance(dtype, tuple) else dtype
    shape = shape if isinstance(shape, tuple) else draw(shapes() if shape is None else shape)
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    return draw(layouts(values(rng, dtype, shape, special)))


@st.composite
def broadcastable(draw, *kinds, special=False, max_side=5):
    """Arrays that broadcast together, one for each data type or tuple of names."""
    found = draw(
        hnp.mutually_broadcastable_shapes(num_shapes=len(kinds), max_dims=4, min_side=0, max_side=max_side)
    )
    return [draw(arrays(kind, shape, special)) for kind, shape in zip(kinds, found.input_shapes, strict=True)]


def share(xp, array):
    return xp.from_dlpack(np.asarray(array))


def to_numpy(x):
    return np.from_dlpack(x)


def assert_same(actual, expected, ulps=0, atol=0):
    """An ndcore array has NumPy's shape, type and elements, inexact ones to within `ulps` of their size."""
    actual, expected = to_numpy(actual), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind in "fc" and (ulps or atol):
        info = np.finfo(expected.dtype)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(
                actual, expected, ulps * info.eps, atol + ulps * info.smallest_subnormal
            )
    else:
        np.testing.assert_array_equal(actual, expected)
