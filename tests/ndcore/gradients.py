"""Checking ndcore's gradients against central differences."""

import numpy as np

from tests.ndcore.strategies import share, to_numpy


def gradients_of(xp, function, *inputs, weights=None):
    """The gradient of sum(function(*inputs) * weights) for each floating input, and None for the others."""
    arrays = [share(xp, each) for each in inputs]
    floating = [np.asarray(each).dtype.kind == "f" for each in inputs]
    for x, wanted in zip(arrays, floating, strict=True):
        if wanted:
            x.attach_grad()
    with xp.autograd.record():
        result = function(*arrays)
        total = xp.sum(result if weights is None else result * share(xp, weights))
    total.backward()
    return [to_numpy(x.grad) if wanted else None for x, wanted in zip(arrays, floating, strict=True)]


def check_gradient(xp, function, *inputs, step=1e-6, tolerance=1e-6):
    """`function` takes ndcore arrays and returns one. Give it float64 inputs that are away from its kinks.

    For float32, a `step` and a `tolerance` of 1e-2 suit.
    """
    inputs = [np.asarray(each) for each in inputs]

    def value(given):
        return to_numpy(function(*(share(xp, each) for each in given)))

    first = value(inputs)
    weights = np.asarray(np.random.default_rng(0).uniform(0.5, 1.5, first.shape), first.dtype)
    found = gradients_of(xp, function, *inputs, weights=weights)
    assert any(each is not None for each in found), "no input is floating"

    def moved(which, index, by):
        changed = inputs[which].copy()
        changed[index] += by
        return value([*inputs[:which], changed, *inputs[which + 1 :]]).astype(np.float64)

    for which, gradient in enumerate(found):
        if gradient is None:
            continue
        assert (gradient.shape, gradient.dtype) == (inputs[which].shape, inputs[which].dtype)
        expected = np.zeros(gradient.shape)
        for index in np.ndindex(gradient.shape):
            change = moved(which, index, step) - moved(which, index, -step)
            expected[index] = np.sum(change * weights) / (2 * step)
        np.testing.assert_allclose(
            gradient,
            expected,
            tolerance,
            tolerance,
            equal_nan=False,
            err_msg=f"the gradient of input {which}",
        )
