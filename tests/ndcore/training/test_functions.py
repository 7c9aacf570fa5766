"""The functions of `nn`: values against NumPy and SciPy, gradients against finite differences."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from tests.ndcore.gradients import check_gradient

quick = settings(max_examples=15, derandomize=True, deadline=None)
CLASSES = np.array([2, 0, 3])


def check(xp, ours, theirs, *shapes):
    """Float64 must equal the oracle and its own finite differences, and float32 must follow float64."""
    random = np.random.default_rng(len(shapes))
    inputs = [random.standard_normal(shape) for shape in shapes]
    expected = theirs(*inputs)
    seed, grads = random.standard_normal(np.shape(expected)), []
    for dtype, tolerance in ((xp.float64, 1e-10), (xp.float32, 1e-4)):
        arrays = [xp.asarray(each, dtype=dtype) for each in inputs]
        for each in arrays:
            each.attach_grad()
        with xp.autograd.record():
            result = ours(*arrays)
        assert result.dtype == dtype
        np.testing.assert_allclose(np.asarray(result), expected, rtol=tolerance, atol=tolerance)
        result.backward(xp.asarray(seed))
        grads.append([np.asarray(each.grad) for each in arrays])
    for double, single in zip(*grads, strict=True):
        np.testing.assert_allclose(single, double, rtol=1e-3, atol=1e-4)

    def in_training(*arrays):
        was = xp.autograd.set_training(True)
        try:
            return ours(*arrays)
        finally:
            xp.autograd.set_training(was)

    check_gradient(xp, in_training, *inputs)


def normalised(x, axes):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + 1e-5)


def huber(gap):
    return np.where(abs(gap) < 1, gap**2 / 2, abs(gap) - 0.5).mean()


SIMPLE = {
    "relu": (lambda x: np.maximum(x, 0), (3, 5)),
    "leaky_relu": (lambda x: np.where(x < 0, 0.01 * x, x), (3, 5)),
    "sigmoid": (special.expit, (3, 5)),
    "silu": (lambda x: x * special.expit(x), (3, 5)),
    "gelu": (lambda x: x * special.ndtr(x), (3, 5)),
    "softmax": (lambda x: special.softmax(x, -1), (2, 3, 4)),
    "log_softmax": (lambda x: special.log_softmax(x, -1), (2, 3, 4)),
    "linear": (lambda x, w, b: x @ w.T + b, (2, 3, 4), (5, 4), (5,)),
    "layer_norm": (lambda x, w, b: normalised(x, -1) * w + b, (2, 3, 4), (4,), (4,)),
    "mse_loss": (lambda a, b: ((a - b) ** 2).mean(), (3, 4), (3, 4)),
    "l1_loss": (lambda a, b: abs(a - b).mean(), (3, 4), (3, 4)),
    "huber_loss": (lambda a, b: huber(a - b), (3, 4), (3, 4)),
    "binary_cross_entropy": (lambda a, b: (np.logaddexp(0, a) - a * b).mean(), (3, 4), (3, 4)),
    "cross_entropy": (lambda a, b: -(special.log_softmax(a, -1) * b).sum(-1).mean(), (3, 4), (3, 4)),
}


@pytest.mark.parametrize("name", SIMPLE)
def test_function(xp, name):
    check(xp, getattr(xp.nn, name), *SIMPLE[name])


def test_softmax_along_an_inner_axis(xp):
    check(xp, lambda x: xp.nn.softmax(x, axis=1), lambda x: special.softmax(x, 1), (2, 3, 4))


def test_cross_entropy_with_class_numbers(xp):
    check(
        xp,
        lambda x: xp.nn.cross_entropy(x, xp.asarray(CLASSES)),
        lambda x: -special.log_softmax(x, -1)[range(3), CLASSES].mean(),
        (3, 4),
    )


def test_embedding(xp):
    rows = np.array([[1, 1], [3, 0]])
    check(xp, lambda w: xp.nn.embedding(xp.asarray(rows), w), lambda w: w[rows], (4, 3))


def windows(x, kernel, stride, padding, dilation=(1, 1), fill=0.0):
    padded = np.pad(x, [(0, 0), (0, 0), *((each, each) for each in padding)], constant_values=fill)
    spans = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    assume(spans[0] <= padded.shape[2] and spans[1] <= padded.shape[3])
    return sliding_window_view(padded, spans, (2, 3))[
        :, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]
    ]


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


@quick
@given(pairs(1, 3), pairs(1, 3), pairs(0, 2), pairs(1, 2), st.integers(1, 2))
def test_convolution(xp, kernel, stride, padding, dilation, groups):
    def oracle(x, w, b):
        parts = zip(
            np.split(windows(x, kernel, stride, padding, dilation), groups, 1),
            np.split(w, groups),
            strict=True,
        )
        return np.concatenate([np.einsum("ncijpq,ocpq->noij", *each) for each in parts], 1) + b[:, None, None]

    def ours(x, w, b):
        return xp.nn.conv2d(x, w, b, stride, padding, dilation, groups)

    check(xp, ours, oracle, (2, 2, 4, 5), (4, 2 // groups, *kernel), (4,))


@quick
@given(pairs(2, 3), pairs(1, 3), pairs(0, 1))
def test_pooling(xp, kernel, stride, padding):
    for ours, reduce, fill in ((xp.nn.max_pool, np.max, -np.inf), (xp.nn.avg_pool, np.mean, 0.0)):
        check(
            xp,
            lambda x, ours=ours: ours(x, kernel, stride, padding),
            lambda x, reduce=reduce, fill=fill: reduce(
                windows(x, kernel, stride, padding, fill=fill), (4, 5)
            ),
            (1, 2, 5, 4),
        )


def test_batch_norm_in_training(xp):
    def ours(x, w, b):
        return xp.nn.batch_norm(x, xp.zeros(3, dtype=x.dtype), xp.ones(3, dtype=x.dtype), w, b)

    check(xp, ours, lambda x, w, b: normalised(x, (0, 2)) * w[:, None] + b[:, None], (4, 3, 2), (3,), (3,))


def test_batch_norm_moves_its_statistics_in_training_and_uses_them_otherwise(xp):
    x = np.random.default_rng(0).standard_normal((6, 3))
    centre, variance = xp.zeros(3), xp.ones(3)
    with xp.autograd.record():
        xp.nn.batch_norm(xp.asarray(x), centre, variance, momentum=0.25)
    expected = 0.25 * x.mean(0), 0.75 + 0.25 * x.var(0, ddof=1)
    np.testing.assert_allclose([centre.tolist(), variance.tolist()], expected)

    def inferred(a):
        xp.autograd.set_training(False)
        return xp.nn.batch_norm(a, *(xp.astype(each, a.dtype) for each in (centre, variance)))

    check(xp, inferred, lambda a: (a - expected[0]) / np.sqrt(expected[1] + 1e-5), (6, 3))


@pytest.mark.parametrize("causal", [False, True])
def test_attention(xp, causal):
    def oracle(q, k, v, mask):
        scores = q @ k.swapaxes(2, 3) / np.sqrt(3) + mask
        return special.softmax(np.where(np.tri(3, 4, dtype=bool) | (not causal), scores, -np.inf), -1) @ v

    shapes = (2, 2, 3, 3), (2, 2, 4, 3), (2, 2, 4, 2), (2, 1, 1, 4)
    check(xp, lambda *arrays: xp.nn.attention(*arrays, causal), oracle, *shapes)


def test_dropout_drops_only_in_training_and_keeps_the_mean(xp):
    xp.random.seed(1)
    x = xp.ones(40_000)
    x.attach_grad()
    assert xp.all(xp.nn.dropout(x, 0.25) == 1)
    with xp.autograd.record():
        y = xp.nn.dropout(x, 0.25)
    y.backward()
    assert set(y.tolist()) == {0, 4 / 3}
    assert float(xp.mean(y)) == pytest.approx(1, abs=0.02)
    assert x.grad.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda xp: xp.nn.linear(xp.ones((2, 3)), xp.ones((4, 5))),
            r"linear\(float64\[2, 3\], float64\[4, 5\]\)",
        ),
        (lambda xp: xp.nn.conv2d(xp.ones((1, 2, 2, 2)), xp.ones((1, 2, 3, 3))), "does not fit the images"),
        (lambda xp: xp.nn.conv2d(xp.ones((1, 2, 4, 4)), xp.ones((1, 3, 3, 3))), "does not suit 2 channels"),
        (lambda xp: xp.nn.max_pool(xp.ones((1, 1, 4, 4)), 2, 0), "`stride` must be from 1"),
        (lambda xp: xp.nn.mse_loss(xp.ones((3, 1)), xp.ones(3)), r"`target` must be \[3, 1\]"),
        (lambda xp: xp.nn.cross_entropy(xp.ones((1, 3)), xp.asarray([-1])), "class -1 is not from 0 to 2"),
        (lambda xp: xp.nn.cross_entropy(xp.ones((1, 3)), xp.ones(1)), "must be integers"),
        (lambda xp: xp.nn.embedding(xp.asarray([4]), xp.ones((4, 2))), "index 4 is not from 0 to 3"),
    ],
)
def test_bad_operands_are_named(xp, call, message):
    with pytest.raises(xp.NdcoreError, match=message):
        call(xp)
