import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from tests.kernels.library import Out, Scratch
from tests.kernels.reference import close, generators, normal, sizes

EPSILON = 2**-6


def input_gradient(normalized, inverse_deviation, scaled_dy, axes):
    level, slope = (each.mean(axes, keepdims=True) for each in (scaled_dy, scaled_dy * normalized))
    return (scaled_dy - level - normalized * slope) * inverse_deviation


@settings(max_examples=30)
@given(generators, st.integers(1, 5), sizes(10), st.integers(1, 1300), st.booleans(), st.booleans())
def test_batch_norm(kernels, random, batch, channels, inner, affine, training):
    shape, each = (batch, channels, inner), (1, channels, 1)
    x, dy = normal(random, *shape), normal(random, *shape)
    gamma, beta = (normal(random, *each), normal(random, *each)) if affine else (None, None)
    mean, variance = kernels("batch_norm_statistics", *shape, x, Out(each), Out(each))
    close(mean, x.mean((0, 2), keepdims=True))
    close(variance, x.var((0, 2), keepdims=True))
    inverse = 1 / np.sqrt(variance + EPSILON)
    normalized, scaled = (x - mean) * inverse, dy * gamma if affine else dy
    in_place = Out(x)
    y = kernels("batch_norm", *shape, in_place, mean, variance, gamma, beta, EPSILON, in_place)
    close(y, normalized * gamma + beta if affine else normalized)

    operands = (*shape, x, mean, variance, gamma, EPSILON, training, dy)
    close(
        kernels("batch_norm_backward", *operands, Out(shape), None, None),
        input_gradient(normalized, inverse, scaled, (0, 2)) if training else scaled * inverse,
    )
    dgamma, dbeta = kernels("batch_norm_backward", *operands, None, Out(channels), Out(channels))
    close(dgamma, (dy * normalized).sum((0, 2)))
    close(dbeta, dy.sum((0, 2)))


def test_statistics_survive_a_large_mean(kernels):
    x = (normal(np.random.default_rng(0), 1, 1, 300_001) + 1000).astype(np.float32).astype(float)
    mean, variance = kernels("batch_norm_statistics", *x.shape, x, Out(1), Out(1))
    np.testing.assert_allclose([mean[0], variance[0]], [x.mean(), x.var()], rtol=1e-6)


@settings(max_examples=30)
@given(generators, sizes(70), st.integers(1, 400), st.booleans(), st.booleans())
def test_layer_norm(kernels, random, rows, columns, affine, has_residual):
    x, residual, dy = (normal(random, rows, columns) for _ in range(3))
    gamma, beta = (normal(random, columns), normal(random, columns)) if affine else (None, None)
    total = x + residual if has_residual else x
    expected_inverse = 1 / np.sqrt(total.var(1, keepdims=True) + EPSILON)
    normalized = (total - total.mean(1, keepdims=True)) * expected_inverse
    out = Out(residual)
    operands = (rows, columns, x, out if has_residual else None, gamma, beta, EPSILON, out)
    y, mean, inverse = kernels("layer_norm", *operands, Out((rows, 1)), Out((rows, 1)))
    close(y, normalized * gamma + beta if affine else normalized)
    close(inverse, expected_inverse)
    np.testing.assert_array_equal(kernels("layer_norm", *operands, None, None), y)

    operands = (rows, columns, total, gamma, mean, inverse, dy)
    dx, dbeta = kernels("layer_norm_backward", *operands, Out(x.shape), None, Out(columns))
    close(dx, input_gradient(normalized, expected_inverse, dy * gamma if affine else dy, 1))
    close(dbeta, dy.sum(0))
    close(kernels("layer_norm_backward", *operands, None, Out(columns), None), (dy * normalized).sum(0))


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
@settings(max_examples=25)
@given(
    generators,
    st.integers(0, 4),
    st.integers(1, 700),
    st.one_of(st.just(1), sizes(40)),
    st.sampled_from([1, 300]),
)
def test_softmax(kernels, name, random, outer, count, inner, scale):
    x = normal(random, outer, count, inner, scale=scale)
    x[:, 1::5] = -np.inf
    in_place = Out(x)
    y = kernels(name, outer, count, inner, in_place, in_place)
    np.testing.assert_allclose(
        y, getattr(special, name)(x, axis=1), rtol=1e-5, atol=1e-37 if name == "softmax" else 1e-6
    )


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
def test_softmax_of_undefined_lines(kernels, name):
    x = np.array([[0, np.nan, 1], [0, np.inf, 1], [-np.inf] * 3, [0, -np.inf, 1]])
    for y in (kernels(name, 4, 3, 1, x, Out(x.shape)), kernels(name, 1, 3, 4, x.T, Out(x.T.shape)).T):
        assert np.isnan(y).tolist() == [[True] * 3] * 3 + [[False] * 3]


def strides(array):
    return dict(
        zip(("batch", "head", "row"), (step // array.itemsize for step in array.strides), strict=False)
    )


@settings(max_examples=40)
@given(
    generators,
    st.tuples(st.integers(1, 2), st.integers(1, 3), sizes(90), st.integers(1, 70), sizes(35), sizes(35)),
    st.sampled_from(["none", "keys", "full"]),
    st.one_of(st.none(), st.integers(-2, 40)),
)
def test_attention(kernels, random, dimensions, masking, causal_offset):
    batch, heads, queries, keys, key_size, value_size = dimensions
    # Tokens come before heads in Q, V and the output, and all heads share K.
    q, v = normal(random, batch, queries, heads, key_size), normal(random, batch, keys, heads, value_size)
    k, out = normal(random, batch, 1, keys, key_size), np.full((batch, queries, heads, value_size), np.nan)
    full = (batch, heads, queries, keys)
    mask = normal(random, *(full if masking == "full" else (batch, 1, 1, keys))) * (masking != "none")
    scores = 0.25 * q.swapaxes(1, 2) @ k.swapaxes(2, 3) + mask
    if causal_offset is not None:
        scores = np.where(np.tri(queries, keys, causal_offset, bool), scores, -np.inf)
    with np.errstate(invalid="ignore"):
        expected = (special.softmax(scores, axis=-1) @ v.swapaxes(1, 2)).swapaxes(1, 2)

    views = {
        "q": q.swapaxes(1, 2),
        "k": np.broadcast_to(k, (batch, heads, keys, key_size)),
        "v": v.swapaxes(1, 2),
        "mask": np.broadcast_to(mask, full),
        "out": out.swapaxes(1, 2),
    }
    shape = dict(
        zip(("batch", "heads", "queries", "keys", "key_size", "value_size"), dimensions, strict=True)
    )
    shape |= {name: strides(view) for name, view in views.items()}
    shape |= {"causal": causal_offset is not None, "causal_offset": causal_offset or 0}
    operands = (q, k, v, None if masking == "none" else mask, Out(out))
    close(kernels("attention", shape, 0.25, *operands, Scratch((shape,))), expected)
    assert kernels.scratch("attention", 3, shape) <= 3 * (keys + 16) * (key_size + value_size + 64)
