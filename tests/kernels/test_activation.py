import numpy as np
import pytest

from tests.kernels.library import Out
from tests.kernels.reference import BETA, FUNCTIONS, activation

LIMITS = {
    "identity": (-np.inf, np.inf),
    "clip": (-0.25, BETA),
    "leaky_relu": (np.inf, np.inf),
    "hard_sigmoid": (1, 0),
    "sigmoid": (0, 1),
    "tanh": (-1, 1),
    "erf": (-1, 1),
}


def apply(kernels, name, x):
    return kernels("activate", activation(name), x.size, x, Out(x.shape))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_accuracy(kernels, name):
    """Every 20,011th float, and the range that matters in fine steps."""
    spread = np.arange(0, 0x7F800000, 20011, dtype=np.uint32).view(np.float32)
    x = np.concatenate([spread, -spread, np.linspace(-110, 110, 100_001, dtype=np.float32)]).astype(float)
    with np.errstate(over="ignore"):
        exact = FUNCTIONS[name](x)
        rounded = exact.astype(np.float32)
    y, finite = apply(kernels, name, x), np.isfinite(rounded)
    np.testing.assert_array_equal(y[~finite], rounded[~finite])
    x, y, exact = x[finite], y[finite], exact[finite]
    ulps = {"exp": 2, "erf": 2, "tanh": 2}.get(name, 4)
    if name.startswith("gelu"):
        # Far to the left, the function magnifies the rounding of x squared.
        ulps = 8 + 2 * np.clip(x, -14, 0) ** 2
    floor = {"hard_sigmoid": 1e-7, "exp": 0, "erf": 0, "tanh": 0}.get(name, 1e-36)
    excess = np.abs(y - exact) - floor - ulps * np.spacing(np.abs(rounded[finite])).astype(float)
    assert excess.max() <= 0, f"at {x[excess.argmax()]}"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_nan_and_infinities(kernels, name):
    y = apply(kernels, name, np.array([np.nan, -np.inf, np.inf]))
    np.testing.assert_array_equal(y, [np.nan, *LIMITS.get(name, (0, np.inf))])


@pytest.mark.parametrize("name", ["tanh", "erf"])
def test_odd_functions_keep_the_sign_of_zero(kernels, name):
    assert np.signbit(apply(kernels, name, np.array([0.0, -0.0]))).tolist() == [False, True]
