import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.kernels.library import Out, Scratch
from tests.kernels.reference import close, endings, finished, generators, normal, pack, sizes

SPARE = 3
GELU = (True, True, "gelu")


def widened(matrix):
    """With a longer row stride, and NaN between the rows."""
    return np.pad(matrix, ((0, 0), (0, SPARE)), constant_values=np.nan)


def problem(random, m, n, k, alpha, ending, in_place):
    a, b = normal(random, m, k), normal(random, k, n, scale=max(k, 1) ** -0.5)
    epilogue, expected = finished(random, ending, alpha * a @ b)
    c = Out((m, n + SPARE))
    if epilogue["residual"] is not None:
        epilogue["residual"] = widened(epilogue["residual"])
        if in_place:
            c = epilogue["residual"] = Out(epilogue["residual"])
    return a, b, c, epilogue, widened(expected)


@pytest.mark.parametrize("transpose_a", [False, True])
@pytest.mark.parametrize("transpose_b", [False, True])
@settings(max_examples=30)
@given(generators, sizes(110), sizes(300), sizes(600), st.sampled_from([1, -0.5]), endings, st.booleans())
@example(np.random.default_rng(0), 1, 320, 70, 1, GELU, True)
@example(np.random.default_rng(0), 5, 20, 0, 1, GELU, False)
def test_product(kernels, transpose_a, transpose_b, random, m, n, k, alpha, ending, in_place):
    a, b, c, epilogue, expected = problem(random, m, n, k, alpha, ending, in_place)
    a, b = widened(a.T if transpose_a else a), widened(b.T if transpose_b else b)
    operands = (a, a.shape[1], b, b.shape[1], c, n + SPARE)
    close(
        kernels("gemm", transpose_a, transpose_b, m, n, k, alpha, *operands, epilogue, Scratch((m, n, k))),
        expected,
    )


@settings(max_examples=60)
@given(generators, sizes(300), sizes(200), sizes(400), st.sampled_from([1, -0.5]), endings, st.booleans())
@example(np.random.default_rng(0), 1, 211, 33, 1, GELU, False)
@example(np.random.default_rng(0), 131, 97, 800, 1, GELU, True)
def test_packed_product(kernels, random, m, n, k, alpha, ending, in_place):
    a, b, c, epilogue, expected = problem(random, m, n, k, alpha, ending, in_place)
    close(
        kernels("gemm_packed", m, n, k, alpha, widened(a), k + SPARE, pack(b), c, n + SPARE, epilogue),
        expected,
    )


def test_matrix_times_vector(kernels):
    random = np.random.default_rng(0)
    a, b = normal(random, 37, 101), normal(random, 101, 1)
    close(
        kernels("gemm", 0, 0, 37, 1, 101, 1, a, 101, b, 1, Out((37, 1)), 1, None, Scratch((37, 1, 101))),
        a @ b,
    )


def test_clamping_keeps_nan(kernels):
    a, relu = np.array([[np.nan], [-np.inf], [np.inf]]), {"activation": {"function": 1}}
    c = kernels("gemm_packed", 3, 19, 1, 1, a, 1, pack(np.ones((1, 19))), Out((3, 19)), 19, relu)
    np.testing.assert_array_equal(c, np.repeat([[np.nan], [0], [np.inf]], 19, axis=1))


def test_scratch_is_bounded(kernels):
    assert kernels.scratch("gemm", 1, 10**6, 10**6, 10**6) <= 131072


@settings(max_examples=25)
@given(generators, sizes(70), sizes(70), st.booleans())
def test_packing_follows_the_documented_layout(kernels, random, k, n, transposed):
    b = normal(random, k, n)
    stored = widened(b.T if transposed else b)
    packed = kernels("gemm_pack", transposed, k, n, stored, stored.shape[1], Out(pack(b).shape))
    np.testing.assert_array_equal(packed, pack(b))


@settings(max_examples=40)
@given(generators, st.integers(0, 3), sizes(300), sizes(300))
def test_transpose(kernels, random, batch, rows, columns):
    x = normal(random, batch, rows, columns)
    y = kernels("transpose", batch, rows, columns, x, Out((batch, columns, rows)))
    np.testing.assert_array_equal(y, x.transpose(0, 2, 1))
