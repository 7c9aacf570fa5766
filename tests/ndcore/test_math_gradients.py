"""The gradients of elementwise functions and reductions."""

import operator

import numpy as np
import pytest

from tests.ndcore.gradients import check_gradient, gradients_of

ANYWHERE = """abs acos asin asinh atan atanh ceil conj cos cosh erf exp expm1 floor imag log1p negative
positive real reciprocal round sign sin sinh square tan tanh trunc"""
PAIRS = "add subtract multiply divide floor_divide remainder atan2 hypot logaddexp copysign maximum minimum"


def inputs(*shape, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(0.1, 0.9, shape) * rng.choice([-1, 1], shape)


@pytest.mark.parametrize("name", ANYWHERE.split())
def test_one_operand(xp, name):
    check_gradient(xp, getattr(xp, name), inputs(2, 3).T)


@pytest.mark.parametrize("name", ["acosh", "log", "log2", "log10", "sqrt"])
def test_one_positive_operand(xp, name):
    check_gradient(xp, getattr(xp, name), inputs(2, 3) + 2)


@pytest.mark.parametrize("name", [*PAIRS.split(), "pow", "nextafter"])
def test_two_operands(xp, name):
    function, a = getattr(xp, name), inputs(2, 1, 3) + (name == "pow")
    check_gradient(xp, function, a, inputs(4, 1, seed=1))
    check_gradient(xp, lambda x: function(x, 0.37) + function(1.7, x), a)
    check_gradient(xp, function, a, np.array([1, 2, 3]))


def test_selection(xp):
    check_gradient(xp, xp.where, inputs(2, 3) > 0, inputs(3), inputs(2, 1))
    check_gradient(xp, xp.clip, inputs(4, 5), inputs(5, seed=1), inputs(4, 1, seed=2))
    check_gradient(xp, lambda x, high: xp.clip(x, max=high), inputs(4, 5), inputs(5, seed=1))


@pytest.mark.parametrize("function", [operator.iadd, operator.imul, operator.itruediv, operator.ipow])
def test_in_place(xp, function):
    check_gradient(xp, lambda a, b: function(a + 2, b), inputs(2, 3), inputs(3, seed=1))
    check_gradient(xp, lambda a: function(y := a + 2, y), inputs(2, 3))


@pytest.mark.parametrize("name", ["sum", "prod", "max", "min", "mean", "var", "std"])
@pytest.mark.parametrize("options", [{}, {"axis": -1}, {"axis": (2, 0), "keepdims": True}])
def test_reductions(xp, name, options):
    check_gradient(xp, lambda x: getattr(xp, name)(x, **options), inputs(3, 2, 2).T)


@pytest.mark.parametrize("axis", [0, 1])
def test_products_with_zeros(xp, axis):
    a = np.array([[2.0, 0, 3, 5], [0, 4, 0, 2], [1.5, 2, 3, -1]])
    check_gradient(xp, lambda x: xp.prod(x, axis=axis), a)
    for function in (xp.cumulative_sum, xp.cumulative_prod):
        check_gradient(xp, lambda x, f=function: f(x, axis=axis), a)
        check_gradient(xp, lambda x, f=function: f(x, axis=axis, include_initial=True), a)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda xp, x: abs(x), [0, 1, 1]),
        (lambda xp, x: xp.maximum(x, 2), [0, 0.5, 0.5]),
        (lambda xp, x: xp.max(x), [0, 0.5, 0.5]),
        (lambda xp, x: xp.clip(x, 0, 2), [1, 1, 1]),
        (lambda xp, x: x**0, [0, 0, 0]),
        (lambda xp, x: 0**x, [0, 0, 0]),
        (lambda xp, x: xp.std(x[1:]), [0, 0, 0]),
    ],
)
def test_ties_and_kinks(xp, function, expected):
    (found,) = gradients_of(xp, lambda x: function(xp, x), np.array([0, 2, 2], "float32"))
    np.testing.assert_array_equal(found, np.array(expected, "float32"), strict=True)
