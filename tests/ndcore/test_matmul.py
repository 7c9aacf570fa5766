import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from tests.ndcore import strategies as s
from tests.ndcore.gradients import check_gradient
from tests.ndcore.strategies import assert_same, share, to_numpy


def assert_product(actual, expected):
    assert_same(actual, expected, ulps=100, atol=1e-3 if expected.dtype.char in "fF" else 1e-11)


@pytest.mark.parametrize("dtype", s.ANY)
@s.examples(25)
@given(st.data())
def test_products_match_numpy(xp, dtype, data):
    shapes = data.draw(
        hnp.mutually_broadcastable_shapes(signature=np.matmul.signature, max_dims=2, min_side=0, max_side=12)
    )
    a, b = (data.draw(s.arrays(dtype, shape, special=dtype in s.INTEGRAL)) for shape in shapes.input_shapes)
    assert_product(share(xp, a) @ share(xp, b), a @ b)


@pytest.mark.parametrize("dtype", [*s.INEXACT, "int32"])
@pytest.mark.parametrize(
    "shapes",
    [
        ((130, 70), (70, 151)),
        ((4200, 9), (9, 90)),
        ((700, 400), (400,)),
        ((400,), (400, 700)),
        ((5000,), (5000,)),
        ((300, 1), (1, 40)),
        ((9, 40, 30), (30, 50)),
        ((3, 1, 60, 50), (4, 50, 70)),
    ],
)
@s.examples(4)
@given(st.data())
def test_products_that_are_cut_into_tiles(xp, dtype, shapes, data):
    a, b = (data.draw(s.arrays(dtype, shape)) for shape in shapes)
    expected = a @ b
    np.testing.assert_allclose(to_numpy(share(xp, a) @ share(xp, b)), expected, 1e-4, 1e-2, strict=True)


def test_mixed_types_and_repeated_elements(xp):
    a = np.broadcast_to(np.arange(20, dtype="int8"), (3, 30, 20))
    b = np.broadcast_to(np.arange(20, dtype="float32")[:, None], (3, 20, 9))
    assert_same(share(xp, a) @ share(xp, b), a @ b)


def test_transposed_operands_are_not_copied(xp):
    a = xp.ones((500, 20))
    xp.set_memory_limit(xp.memory_in_use() + 20 * 20 * 8 * 2)
    try:
        assert float((a.T @ a)[0, 0]) == 500
    finally:
        xp.set_memory_limit(0)


def test_a_nan_times_zero_is_not_skipped(xp):
    for shape in ((20, 20), (20,)):
        assert np.isnan(to_numpy(xp.full((20, 20), np.nan) @ xp.zeros(shape))).all()


@pytest.mark.full
def test_lengths_beyond_32_bits(xp):
    count = 2**31 + 5
    # The system gives untouched zeros no memory.
    sparse = np.zeros(count, "float32")
    sparse[[0, 2**30, -1]] = 1, 2, 3
    x = share(xp, sparse)
    assert float(x @ x) == 14
    rows = np.lib.stride_tricks.as_strided(sparse, (2, 100), (4 * (count - 100), 4))
    assert_same(share(xp, rows) @ xp.ones((100, 2), dtype=xp.float32), np.float32([[1, 1], [3, 3]]))


def test_in_place(xp):
    a = np.arange(9.0).reshape(3, 3)
    x = xp.asarray(a, copy=True)
    x @= x
    assert_same(x, a @ a)
    with pytest.raises(
        ValueError, match=r"matmul_inplace\(float64\[3, 3\], float64\[3, 2\]\).*cannot be stored"
    ):
        x @= xp.ones((3, 2))
    assert_same(x, a @ a)


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ((2, 3), (4, 2), "3 columns, but the second has 4 rows"),
        ((), (2,), "no axes"),
        ((2, 1, 1), (3, 1, 1), "broadcast"),
    ],
)
def test_shapes_that_do_not_fit(xp, a, b, cause):
    with pytest.raises(ValueError, match=rf"matmul\(float64\[.*{cause}"):
        xp.ones(a) @ xp.ones(b)


@pytest.mark.parametrize("a", [(3,), (2, 3), (2, 2, 3), (2, 1, 4, 3)])
@pytest.mark.parametrize("b", [(3,), (3, 4), (2, 3, 1)])
def test_gradient(xp, a, b):
    rng = np.random.default_rng(0)
    check_gradient(xp, xp.matmul, rng.normal(size=a), rng.normal(size=b))


@pytest.mark.parametrize("dtype", s.FLOATING)
def test_every_edge_of_the_blocks_of_small_products(xp, dtype):
    rng = np.random.default_rng(0)
    for m in range(5, 14):
        for n in range(7, 34):
            a, b = (rng.integers(-9, 9, shape).astype(dtype) for shape in ((7, m), (7, n)))
            assert_same(share(xp, a.T) @ share(xp, b), a.T @ b)
