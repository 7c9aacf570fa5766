import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore import strategies as s
from tests.ndcore.gradients import check_gradient, gradients_of
from tests.ndcore.strategies import share, to_numpy

SIDES = st.integers(0, 5)
BATCHES = s.shapes(max_dims=2, max_side=3)
MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]
VECTOR_ORDERS = [0, 1, 2, 3, 0.5, -1, -2, np.inf, -np.inf]


@st.composite
def matrices(draw, square=False, sides=SIDES):
    """Well-conditioned ones."""
    rows = draw(sides)
    columns = rows if square else draw(sides)
    x = draw(s.arrays(s.INEXACT, (*draw(BATCHES), rows, columns)))
    x += 30 * np.eye(rows, columns, dtype=x.dtype)
    return x


def assert_close(actual, expected):
    actual, expected = np.from_dlpack(actual), np.asarray(expected)
    tolerance = 1e-4 if expected.dtype.char in "fF" else 1e-11
    np.testing.assert_allclose(
        actual, expected, tolerance, tolerance * np.max(abs(expected), initial=1), strict=True
    )


def adjoint(x):
    return x.conj().mT


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


@s.examples(40)
@given(matrices(square=True), st.integers(-3, 5))
def test_inverses_powers_and_determinants(xp, a, n):
    x = share(xp, a)
    assert_close(xp.linalg.inv(x), np.linalg.inv(a))
    assert_close(xp.linalg.det(x), np.linalg.det(a))
    assert_close(xp.linalg.matrix_power(x, n), np.linalg.matrix_power(a, n))
    for actual, expected in zip(xp.linalg.slogdet(-x), np.linalg.slogdet(-a), strict=True):
        assert_close(actual, expected)


@s.examples(40)
@given(matrices(square=True), st.data())
def test_solve(xp, a, data):
    n = a.shape[-1]
    b = data.draw(s.arrays(s.INEXACT, st.sampled_from([(n,), (n, 2), (n, 0), (2, 1, 1, n, 3)])))
    assert_close(xp.linalg.solve(share(xp, a), share(xp, b)), np.linalg.solve(a, b))


@s.examples(40)
@given(matrices(square=True), st.booleans())
def test_hermitian_factors_read_one_triangle(xp, a, upper):
    a = a @ adjoint(a)
    lower = np.where(np.tri(a.shape[-1], dtype=bool), a, np.nan)
    half = share(xp, adjoint(lower) if upper else lower)
    assert_close(xp.linalg.cholesky(half, upper=upper), np.linalg.cholesky(a, upper=upper))
    assert_close(xp.linalg.eigvalsh(share(xp, lower)), np.linalg.eigvalsh(a))
    w, v = map(to_numpy, xp.linalg.eigh(share(xp, lower)))
    assert_close(w, np.linalg.eigvalsh(a))
    assert_close(v * w[..., None, :] @ adjoint(v), a)


@s.examples(40)
@given(matrices(square=True))
def test_eig(xp, a):
    w, v = map(to_numpy, xp.linalg.eig(share(xp, a)))
    assert_close(v * w[..., None, :], a @ v)
    assert_close(np.linalg.norm(v, axis=-2), np.ones(w.shape, w.real.dtype))
    assert_close(xp.linalg.eigvals(share(xp, a)), np.linalg.eigvals(a).astype(w.dtype))


@s.examples(60)
@given(matrices(), st.booleans())
def test_qr_and_svd(xp, a, full):
    x, mode, k = share(xp, a), "complete" if full else "reduced", min(a.shape[-2:])
    for actual, expected in zip(xp.linalg.qr(x, mode=mode), np.linalg.qr(a, mode), strict=True):
        assert_close(actual, expected)
    u, values, vh = map(to_numpy, xp.linalg.svd(x, full_matrices=full))
    expected = np.linalg.svd(a, full)
    assert_close(u[..., :k] * values[..., None, :] @ vh[..., :k, :], a)
    assert_close(adjoint(u) @ u, adjoint(expected.U) @ expected.U)
    assert_close(vh @ adjoint(vh), expected.Vh @ adjoint(expected.Vh))
    assert_close(xp.linalg.svdvals(x), expected.S)
    assert_close(xp.linalg.pinv(x), np.linalg.pinv(a))


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_matrices_large_enough_for_blocked_routines(xp, dtype):
    a = s.values(np.random.default_rng(0), dtype, (150, 70))
    for b in (a, a.T, a[:70]):
        assert_close(xp.linalg.pinv(share(xp, b)), np.linalg.pinv(b))
        assert_close(xp.linalg.svdvals(share(xp, b)), np.linalg.svdvals(b))
        assert_close(xp.linalg.qr(share(xp, b), mode="complete").Q, np.linalg.qr(b, "complete").Q)
    assert_close(xp.linalg.eigh(share(xp, a[:70])).eigenvalues, np.linalg.eigvalsh(a[:70]))


def test_rank_and_tolerances(xp):
    a = np.stack([np.diag([1, 1e-3, 0]), np.diag([2, 1, 1e-9])])
    for rtol in (None, 1e-2, np.array([1e-4, 0.9])):
        ours = share(xp, rtol) if isinstance(rtol, np.ndarray) else rtol
        assert_close(xp.linalg.matrix_rank(share(xp, a), rtol=ours), np.linalg.matrix_rank(a, rtol=rtol))
        assert_close(xp.linalg.pinv(share(xp, a), rtol=ours), np.linalg.pinv(a, rtol=rtol))


def test_determinants_at_the_extremes(xp):
    assert float(xp.linalg.det(share(xp, np.diag([1e200, 1e200, 1e-300])))) == pytest.approx(1e100)
    assert float(xp.linalg.det(xp.asarray([[1, 2], [3, 4]]))) == pytest.approx(-2)
    assert [float(each) for each in xp.linalg.slogdet(xp.ones((3, 3)))] == [0, -np.inf]


@s.examples(40)
@given(matrices(sides=st.integers(1, 4)), st.booleans(), st.data())
def test_norms(xp, a, keepdims, data):
    x, axis = share(xp, a), data.draw(s.axes(a.ndim).filter(lambda axis: axis != ()))
    for order in MATRIX_ORDERS:
        options = {"ord": order, "keepdims": keepdims}
        assert_close(xp.linalg.matrix_norm(x, **options), np.linalg.matrix_norm(a, **options))
    for order in VECTOR_ORDERS if a.size else ():
        options = {"ord": order, "keepdims": keepdims, "axis": axis}
        assert_close(xp.linalg.vector_norm(x, **options), np.linalg.vector_norm(a, **options))


@s.examples(40)
@given(s.arrays(s.NUMERIC, (3, 2, 3)), st.integers(-4, 4), st.data())
def test_other_products_and_diagonals(xp, a, offset, data):
    b = data.draw(s.arrays(a.dtype, (3, 3, 2)))
    for name, first, second, options in [
        ("tensordot", a, b, {"axes": 0}),
        ("tensordot", a, b, {"axes": 1}),
        ("tensordot", a, b, {"axes": ((1, 0), (-1, 1))}),
        ("vecdot", a, b[:, :1, :1], {"axis": -3}),
        ("vecdot", a, b[0, :, 0], {}),
        ("cross", a, b[:, :1, :1], {"axis": -3}),
        ("outer", a[0, 0], b[0, 0], {}),
    ]:
        actual = getattr(xp.linalg, name)(share(xp, first), share(xp, second), **options)
        assert_close(actual, getattr(np.linalg, name)(first, second, **options))
    assert_close(xp.linalg.diagonal(share(xp, a), offset=offset), np.linalg.diagonal(a, offset=offset))
    assert_close(xp.linalg.trace(share(xp, a), offset=offset), np.linalg.trace(a, offset=offset))


@pytest.mark.parametrize(
    ("name", "a", "cause"),
    [
        ("inv", np.ones((2, 2)), "singular"),
        ("inv", np.ones((2, 3)), "must be square"),
        ("cholesky", -np.eye(2), "not positive definite"),
        ("svd", np.ones(2), "two axes"),
    ],
)
def test_failures_name_the_operand_and_the_cause(xp, name, a, cause):
    with pytest.raises(xp.NdcoreError, match=rf"linalg_{name}\(float64\[2.*{cause}"):
        getattr(xp.linalg, name)(share(xp, a))


@pytest.mark.parametrize("odd", [np.nan, np.inf, complex(1, np.inf)])
def test_numbers_that_are_not_finite(xp, odd, capfd):
    x = share(xp, np.where(np.eye(40, k=-1), odd, np.eye(40)))
    for name in ("eig", "eigvals", "eigh", "eigvalsh", "svd", "svdvals", "pinv", "matrix_rank"):
        with pytest.raises(xp.LinalgError, match="an infinity or a NaN"):
            getattr(xp.linalg, name)(x)
    assert not np.isfinite(to_numpy(xp.linalg.qr(x).R)).all()
    assert capfd.readouterr() == ("", "")


SQUARE = {
    "det": lambda la, x: la.det(x),
    "slogdet": lambda la, x: la.slogdet(x).logabsdet,
    "inv": lambda la, x: la.inv(x),
    "solve": lambda la, x: la.solve(x, x.mT[0, :, :2]),
    "solve a vector": lambda la, x: la.solve(x, x[0, 0, :] ** 2),
    "solve with one matrix": lambda la, x: la.solve(x[0, ...], x**2),
    "cholesky": lambda la, x: la.cholesky(x @ x.mT),
    "upper cholesky": lambda la, x: la.cholesky(x @ x.mT, upper=True),
    "eigenvalues": lambda la, x: la.eigh(x + x.mT).eigenvalues,
    "eigenvectors": lambda la, x: la.eigh(x + x.mT).eigenvectors ** 2,
    "eigvalsh": lambda la, x: la.eigvalsh(x + x.mT),
    "cross": lambda la, x: la.cross(x, x[0, 0, :] ** 2),
    **{f"power {n}": lambda la, x, n=n: la.matrix_power(x, n) for n in (-2, 0, 1, 5)},
}
ANY_SHAPE = {
    "Q": lambda la, x: la.qr(x).Q,
    "R": lambda la, x: la.qr(x).R,
    "U": lambda la, x: la.svd(x, full_matrices=False).U ** 2,
    "S": lambda la, x: la.svd(x).S,
    "Vh": lambda la, x: la.svd(x).Vh[:, :2, :] ** 2,
    "svdvals": lambda la, x: la.svdvals(x),
    "pinv": lambda la, x: la.pinv(x),
    "pinv of rank one": lambda la, x: la.pinv(x[..., :1] * x[:, :1, :], rtol=1e-8),
    "trace": lambda la, x: la.trace(x, offset=1),
    "diagonal": lambda la, x: la.diagonal(x, offset=-1),
    "outer": lambda la, x: la.outer(x[0, 0, :], x[1, :, 0]),
    "tensordot": lambda la, x: la.tensordot(x, x.mT**2, axes=((2, 0), (1, 0))),
    "vecdot": lambda la, x: la.vecdot(x, x[0, ...], axis=-2),
    **{f"matrix norm {o}": lambda la, x, o=o: la.matrix_norm(x, ord=o) for o in MATRIX_ORDERS},
    **{f"vector norm {o}": lambda la, x, o=o: la.vector_norm(x, ord=o, axis=(0, 2)) for o in VECTOR_ORDERS},
}


@pytest.mark.parametrize("name", SQUARE)
def test_gradients_of_square_matrices(xp, name):
    check_gradient(xp, lambda x: SQUARE[name](xp.linalg, x), normal(2, 3, 3) / 3 + np.eye(3))


@pytest.mark.parametrize("name", ANY_SHAPE)
def test_gradients_of_square_tall_and_wide_matrices(xp, name):
    for shape in ((2, 3, 3), (2, 4, 2), (2, 2, 4)):
        check_gradient(xp, lambda x: ANY_SHAPE[name](xp.linalg, x), normal(*shape, seed=1), tolerance=1e-5)


def test_gradients_where_a_matrix_is_degenerate(xp):
    check_gradient(xp, xp.linalg.det, np.array([[[1.0, 2], [2, 4]], [[0, 1], [2, 3]]]))
    check_gradient(xp, xp.linalg.pinv, np.eye(3, 2))
    for order in (1, 2, 3, np.inf):
        (gradient,) = gradients_of(
            xp, lambda x, order=order: xp.linalg.vector_norm(x, ord=order), np.zeros(3)
        )
        assert gradient.tolist() == [0, 0, 0]
