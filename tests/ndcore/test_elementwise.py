"""Elementwise functions, conversions and in-place forms, against NumPy."""

import math
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore import strategies as s
from tests.ndcore.strategies import assert_same, examples, share, to_numpy

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ANALYTIC = "acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2 sin sinh sqrt tan tanh"
BITS = s.BOOLEAN + s.INTEGRAL
UNARY = {
    **dict.fromkeys(("isfinite", "isinf", "isnan", "logical_not", "real", "imag"), s.ANY),
    **dict.fromkeys(("negative", "positive", "conj", "round"), s.NUMERIC),
    **dict.fromkeys(("abs", "ceil", "floor", "trunc", "signbit"), s.ORDERED),
    **dict.fromkeys(("sign", "square"), s.REAL),
    **dict.fromkeys(("reciprocal", "sqrt"), s.FLOATING),
    "bitwise_invert": BITS,
}
BINARY = {
    **dict.fromkeys(("add", "equal", "not_equal", "logical_and", "logical_or", "logical_xor"), s.ANY),
    **dict.fromkeys(("multiply", "divide", "maximum", "minimum"), s.ORDERED),
    **dict.fromkeys(("less", "less_equal", "greater", "greater_equal"), s.ORDERED),
    **dict.fromkeys(("copysign", "nextafter"), s.FLOATING),
    **dict.fromkeys(("bitwise_and", "bitwise_or", "bitwise_xor"), BITS[:-1]),
    **dict.fromkeys(("bitwise_left_shift", "bitwise_right_shift"), s.INTEGRAL[:-1]),
    "subtract": s.NUMERIC,
    "remainder": s.REAL,
}


@pytest.mark.parametrize("name", UNARY)
def test_exact_functions_of_one_operand(xp, name):
    for dtype in UNARY[name]:
        x = s.values(np.random.default_rng(0), dtype, 301, special=True)
        assert_same(getattr(xp, name)(share(xp, x)), getattr(np, name)(x))


@pytest.mark.parametrize("name", BINARY)
def test_exact_functions_of_rows_and_scalars(xp, name):
    for dtype in BINARY[name]:
        a, b = s.values(np.random.default_rng(0), dtype, (2, 1001), special=True)
        for x, y in ((a, b), (a[:1], b), (a, b[:1])):
            assert_same(getattr(xp, name)(share(xp, x), share(xp, y)), getattr(np, name)(x, y))


@examples(200)
@given(st.sampled_from(sorted(BINARY)), st.data())
def test_promotion_broadcasting_and_strides(xp, name, data):
    a, b = data.draw(s.broadcastable(BINARY[name], BINARY[name], special=True))
    assert_same(getattr(xp, name)(share(xp, a), share(xp, b)), getattr(np, name)(a, b))


@examples(60)
@given(st.sampled_from([(3, 9000), (9000, 3), (131, 517), (70, 9, 67), (2000, 2, 2), (40001,)]), st.data())
def test_operands_of_many_tiles(xp, shape, data):
    dtype = data.draw(s.dtypes(("uint8", "int16", "float32", "float64", "complex128")))
    narrowed = tuple(data.draw(st.sampled_from([n, n, 1])) for n in shape)
    a, b = data.draw(s.arrays(dtype, shape)), data.draw(s.arrays(dtype, narrowed))
    x, y = share(xp, a), share(xp, b)
    assert_same(y - x, b - a)
    assert_same(xp.astype(x, x.dtype), a)
    assert_same(xp.where(x == y, x, y), np.where(a == b, a, b))
    expected = a - b
    x -= y
    np.testing.assert_array_equal(a, expected)


@examples(50)
@given(st.permutations(range(3)), s.shapes(3, 3, 1, 4) | st.just((40, 30, 50)))
def test_results_keep_the_order_of_transposed_operands(xp, order, shape):
    a = np.random.default_rng(0).random(shape).transpose(order)
    x = share(xp, a)
    for result, expected in (
        (-x, -a),
        (2 - x, 2 - a),
        (x > x * x, a > a * a),
        (x + x[:1, :1, :1], a + a[0, 0, 0]),
    ):
        assert_same(result, expected)
        assert_same(xp.reshape(result, (-1,)), expected.reshape(-1))
        assert to_numpy(result).transpose(np.argsort(order)).flags.c_contiguous


def spread(dtype, seed=0):
    """Arguments of every size, those near the edges of ranges, and the special ones."""
    rng, info = np.random.default_rng(seed), np.finfo(dtype)
    sizes = np.exp2(rng.uniform(info.minexp - info.nmant, info.maxexp - 0.01, 2000))
    near = np.exp2(rng.uniform(-info.nmant, 0, 500))
    edges = [np.log(info.max) + rng.uniform(-2, 2, 200), np.log(info.tiny) + rng.uniform(-40, 2, 400)]
    turns = np.pi / 2 * np.floor(np.exp2(rng.uniform(0, 32, 500)))
    parts = [sizes, 1 + near, 1 - near, turns, *edges, *(rng.uniform(0, top, 2000) for top in (1, 4, 90))]
    x = np.concatenate([*parts, s.values(rng, dtype, 500, special=True)]).astype(dtype)
    return rng.permutation(np.concatenate([x, -x]))


def assert_accurate(actual, exact, ulps):
    """Against long doubles. Zeros must have the right sign."""
    actual = to_numpy(actual)
    rounded = exact.astype(actual.dtype)
    plain = np.isfinite(rounded)
    np.testing.assert_array_equal(actual[~plain], rounded[~plain])
    np.testing.assert_array_equal(np.signbit(actual[plain]), np.signbit(rounded[plain]))
    unit = np.spacing(np.nextafter(np.abs(rounded[plain]), 0))
    assert np.max(np.abs(actual[plain] - exact[plain]) / unit) <= ulps


def assert_independent(xp, function, *operands):
    order = np.argsort(np.abs(operands[-1]))
    result = to_numpy(function(*(share(xp, each) for each in operands)))
    assert_same(function(*(share(xp, each[order]) for each in operands)), result[order])
    assert_same(function(*(share(xp, each[::-7]) for each in operands)), result[::-7])


@pytest.mark.parametrize("dtype", s.FLOATING)
@pytest.mark.parametrize("name", [*ANALYTIC.split(), "erf"])
def test_accuracy_whatever_the_neighbours(xp, name, dtype):
    x = spread(dtype)
    exact = np.vectorize(math.erf)(x) if name == "erf" else getattr(np, name)(x.astype(np.longdouble))
    assert_accurate(getattr(xp, name)(share(xp, x)), exact, 4)
    assert_independent(xp, getattr(xp, name), x)


@pytest.mark.parametrize("dtype", s.FLOATING)
@pytest.mark.parametrize("name", ["pow", "atan2", "hypot"])
def test_accuracy_of_two_operands(xp, name, dtype):
    a, b = spread(dtype), spread(dtype, 1)
    b[::3] = np.round(b[::3] * 2) / 2
    exact = getattr(np, name)(a.astype(np.longdouble), b.astype(np.longdouble))
    assert_accurate(getattr(xp, name)(share(xp, a), share(xp, b)), exact, 4)
    assert_independent(xp, getattr(xp, name), a, b)


@pytest.mark.parametrize("dtype", s.FLOATING)
def test_logaddexp_and_floored_division(xp, dtype):
    a, b = spread(dtype), spread(dtype, 1)
    x, y = share(xp, a), share(xp, b)
    assert_same(xp.logaddexp(x, y), np.logaddexp(a, b), ulps=4, atol=2 * np.finfo(dtype).eps)
    assert_same(x % y, a % b)
    # The standard, unlike NumPy, divides infinities as usual.
    assert_same(x // y, np.where(np.isinf(a) | np.isinf(b), a / b, a // b))


@pytest.mark.parametrize("dtype", s.FLOATING)
def test_exact_results_stay_exact(xp, dtype):
    whole = np.arange(11, dtype=dtype)
    assert_same(10 ** share(xp, whole), np.array([10**i for i in range(11)], dtype))
    assert_same(share(xp, -whole) ** 3, -whole * whole * whole)
    assert_same(xp.log10(10 ** share(xp, whole)), whole)
    assert_same(xp.log2(2 ** share(xp, whole)), whole)
    zeros = np.array([-0.0, -0.25], dtype)
    for name in ("ceil", "round", "trunc"):
        assert np.signbit(to_numpy(getattr(xp, name)(share(xp, zeros)))).all()


@pytest.mark.parametrize("dtype", s.COMPLEX)
def test_complex_functions(xp, dtype):
    a, b = s.values(np.random.default_rng(0), dtype, (2, 200))
    for name in (*ANALYTIC.split(), "abs", "sign", "square", "reciprocal"):
        assert_same(getattr(xp, name)(share(xp, a)), getattr(np, name)(a), ulps=16)
    for function in (operator.mul, operator.truediv, operator.pow):
        assert_same(function(share(xp, a), share(xp, b)), function(a, b), ulps=128)
    tiny = np.array([1e-20 - 3e-20j], dtype)
    assert_same(xp.expm1(share(xp, tiny)), tiny, ulps=2)
    assert_same(xp.log1p(share(xp, tiny)), tiny, ulps=2)


@pytest.mark.parametrize("dtype", s.INTEGRAL)
def test_integer_division_and_powers(xp, dtype):
    a, b = s.values(np.random.default_rng(0), dtype, (2, 2000), special=True)
    assert_same(share(xp, a) // share(xp, b), a // b)
    assert_same(share(xp, a) ** share(xp, np.maximum(b, 0)), a ** np.maximum(b, 0))
    assert_same(xp.sqrt(share(xp, a)), np.sqrt(a.astype("float64")))


@pytest.mark.parametrize("source", s.ORDERED)
def test_conversions(xp, source):
    x = s.values(np.random.default_rng(0), source, 203, special=source in BITS)
    for target in s.ANY:
        given = np.abs(x) if source in s.FLOATING and target in s.UNSIGNED else x
        assert_same(xp.astype(share(xp, given), getattr(xp, target)), given.astype(target))


@pytest.mark.parametrize("source", s.FLOATING)
@pytest.mark.parametrize("target", s.INTEGRAL)
def test_floats_saturate(xp, source, target):
    info = np.iinfo(target)
    for value, expected in ((np.nan, 0), (1e30, info.max), (-np.inf, info.min), (info.max + 1, info.max)):
        x, wanted = np.ones(100, source), np.ones(100, target)
        x[40], wanted[40] = value, expected
        assert_same(xp.astype(share(xp, x), getattr(xp, target)), wanted)


@examples(50)
@given(s.dtypes(s.REAL), st.data())
def test_clip_and_where(xp, dtype, data):
    operands = data.draw(s.broadcastable(dtype, dtype, dtype, special=True))
    x, low, high = (share(xp, each) for each in operands)
    assert_same(xp.clip(x, low, high), np.clip(*operands))
    assert_same(xp.clip(x, max=high), np.minimum(operands[0], operands[2]))
    assert_same(xp.clip(x), operands[0])
    assert_same(xp.where(x, low, high), np.where(*operands))


def test_integers_beyond_the_range_of_a_type(xp):
    x = share(xp, np.array([0, 200], "uint8"))
    assert_same(x < 300, [True, True])
    assert_same(x == -56, [False, False])
    assert_same(xp.clip(x, -5, 300), np.array([0, 200], "uint8"))
    with pytest.raises(OverflowError, match="300 does not fit uint8"):
        x + 300


def test_any_nonzero_byte_is_true(xp):
    x = share(xp, np.array([0, 1, 2, 255] * 20, "uint8").view(bool))
    assert_same(x & share(xp, np.ones(80, bool)), [False, True, True, True] * 20)
    assert_same(xp.sum(x), 60)


@pytest.mark.parametrize("view", [lambda a: a, lambda a: a.T, lambda a: a[::-1], lambda a: a[0]])
def test_in_place_operands_may_overlap(xp, view):
    a = np.random.default_rng(0).random((70, 70))
    expected, x = a * view(a), share(xp, a)
    x *= share(xp, view(a))
    np.testing.assert_array_equal(a, expected)


@pytest.mark.parametrize(
    ("function", "other", "message"),
    [
        (operator.add, np.ones(4), r"add\(int32\[2, 3\], float64\[4\]\): the shapes"),
        (operator.iadd, np.ones(3), "type float64 cannot be stored in int32"),
        (operator.iadd, np.ones((2, 1, 3), "int32"), r"shape \[2, 2, 3\] cannot be stored"),
        (operator.ipow, np.array([2, 2, -1], "int32"), "negative power"),
        (operator.and_, np.ones(3), "bitwise_and.*float64"),
        (operator.lt, np.ones(3, "complex64"), "less.*complex"),
    ],
)
def test_failures_change_nothing(xp, function, other, message):
    a = np.full((2, 3), 3, "int32")
    with pytest.raises(xp.NdcoreError, match=message):
        function(share(xp, a), share(xp, other))
    assert (a == 3).all()
