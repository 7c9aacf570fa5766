"""What the kernels should compute, in NumPy and double precision, and the inputs to try."""

import numpy as np
from hypothesis import strategies as st
from scipy import special

ALPHA, BETA = -0.25, 0.75
# In the order of `ndk_function`.
FUNCTIONS = {
    "identity": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "clip": lambda x: np.clip(x, ALPHA, BETA),
    "leaky_relu": lambda x: np.where(x < 0, ALPHA * x, x),
    "hard_sigmoid": lambda x: np.clip(ALPHA * x + BETA, 0, 1),
    "hard_swish": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    "sigmoid": special.expit,
    "silu": lambda x: x * special.expit(x),
    "tanh": np.tanh,
    "gelu": lambda x: x * special.ndtr(x),
    "gelu_tanh": lambda x: x * special.expit(np.sqrt(8 / np.pi) * (x + 0.044715 * x**3)),
    "exp": np.exp,
    "erf": special.erf,
}

generators = st.integers(0, 2**32).map(np.random.default_rng)
# Whether there is a bias, whether there is a residual, and the activation.
endings = st.tuples(
    st.booleans(), st.booleans(), st.sampled_from(["identity", "relu", "clip", "gelu", "tanh"])
)


def sizes(most):
    """Mostly small, sometimes anything up to `most`, and now and then 0."""
    return st.one_of(
        st.integers(1, 9), st.integers(1, most), st.integers(0, most).map(lambda size: most - size)
    )


def normal(random, *shape, scale=1.0):
    """Doubles that float32 holds exactly."""
    return (random.standard_normal(shape) * scale).astype(np.float32).astype(np.float64)


def close(actual, expected, tolerance=1e-5):
    """Within `tolerance` of the largest expected value, or of 1."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=1)
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * largest)


def activation(name):
    return {"function": list(FUNCTIONS).index(name), "alpha": ALPHA, "beta": BETA}


def finished(random, ending, result):
    """An epilogue, and what it makes of `result`."""
    has_bias, has_residual, name = ending
    bias = normal(random, result.shape[-1]) if has_bias else None
    residual = normal(random, *result.shape) if has_residual else None
    total = result + (bias if has_bias else 0) + (residual if has_residual else 0)
    return {"bias": bias, "residual": residual, "activation": activation(name)}, FUNCTIONS[name](total)


def pack(b):
    k, n = b.shape
    return np.pad(b, ((0, 0), (0, -n % 16))).reshape(k, -(-n // 16), 16).transpose(1, 0, 2)


def nhwc(x):
    return x.transpose(0, 2, 3, 1)


def window(size, kernel, stride=1, pad=0):
    out = (size + 2 * pad - kernel) // stride + 1
    both = {"in": size, "out": out, "kernel": kernel, "stride": stride, "dilation": 1}
    return {f"{key}_{axis}": value for key, value in both.items() for axis in "hw"} | {
        "pad_top": pad,
        "pad_left": pad,
    }


@st.composite
def windows(draw, most=20, kernels=(1, 2, 3, 4), steps=(1, 1, 2, 3)):
    """Any padding on each side, even more than the kernel covers."""
    result, kernel, step = {}, st.sampled_from(kernels), st.sampled_from(steps)
    for axis, pad_name in (("h", "pad_top"), ("w", "pad_left")):
        size, taps, stride, dilation = draw(st.integers(1, most)), draw(kernel), draw(step), draw(step)
        before, after = draw(st.integers(0, 3)), draw(st.integers(0, 3))
        out = max(1, (size + before + after - (taps - 1) * dilation - 1) // stride + 1)
        fields = {"in": size, "out": out, "kernel": taps, "stride": stride, "dilation": dilation}
        result |= {f"{key}_{axis}": value for key, value in fields.items()} | {pad_name: before}
    return result


def coordinates(w, axis):
    """[output][tap]: where each tap is along this axis of the padded input."""
    outputs, taps = np.arange(w[f"out_{axis}"]), np.arange(w[f"kernel_{axis}"])
    return outputs[:, None] * w[f"stride_{axis}"] + taps * w[f"dilation_{axis}"]


def places(w):
    """[output][tap]: the pixel that each tap reads, or -1 for padding."""
    i = (coordinates(w, "h") - w["pad_top"])[:, None, :, None]
    j = (coordinates(w, "w") - w["pad_left"])[None, :, None, :]
    inside = (i >= 0) & (i < w["in_h"]) & (j >= 0) & (j < w["in_w"])
    return np.where(inside, i * w["in_w"] + j, -1).reshape(-1, w["kernel_h"] * w["kernel_w"])


def gather(w, x, padding=0.0):
    """[batch][channel][output][tap] from NCHW."""
    planes = x.reshape(*x.shape[:2], w["in_h"] * w["in_w"])
    return np.pad(planes, ((0, 0), (0, 0), (0, 1)), constant_values=padding)[:, :, places(w)]


def scatter(w, taps):
    """The adjoint of `gather`."""
    planes = np.zeros((*taps.shape[:2], w["in_h"] * w["in_w"] + 1))
    for tap, place in enumerate(places(w).T):
        planes[:, :, place] += taps[..., tap]
    return planes[..., :-1].reshape(*taps.shape[:2], w["in_h"], w["in_w"])
