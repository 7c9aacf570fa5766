import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.library import Out, Scratch
from tests.kernels.reference import (
    close,
    endings,
    finished,
    gather,
    generators,
    nhwc,
    normal,
    pack,
    scatter,
    sizes,
    window,
    windows,
)

batches = st.sampled_from([1, 2, 3, 5, 0])
groups = st.sampled_from([1, 1, 2, 3])
# Batch, groups, input and output channels of a group, and window: each takes a path that small ones do not.
LAYERS = {
    "stem": (2, 1, 3, 20, window(50, 7, 2, 3)),
    "lenet first": (17, 1, 1, 6, window(28, 5, 1, 2)),
    "lenet second": (17, 1, 6, 16, window(14, 5)),
    "deep pointwise": (7, 1, 300, 290, window(7, 1)),
    "wide pointwise": (2, 1, 20, 33, window(23, 1)),
    "strided": (3, 1, 40, 270, window(14, 3, 2, 1)),
    "strided pointwise": (2, 1, 17, 40, window(36, 1, 2)),
    "three by three": (5, 1, 48, 32, window(18, 3, 1, 1)),
    "small three by three": (33, 1, 32, 48, window(5, 3, 1, 1)),
    "long lines": (1, 1, 3, 13, window(80, 7, 2, 3)),
    "depthwise": (3, 19, 1, 1, window(19, 3, 1, 1)),
    "strided depthwise": (3, 19, 1, 1, window(19, 5, 2, 2)),
    "one column": (1, 1, 2, 3, window(1, 1) | {"in_h": 300, "out_h": 298, "kernel_h": 3}),
}


class Layer:
    """Random operands of a convolution, with its result and gradients."""

    def __init__(self, random, batch, groups, inputs, outputs, w):
        taps, pixels = w["kernel_h"] * w["kernel_w"], w["out_h"] * w["out_w"]
        channels = {"in_channels": groups * inputs, "out_channels": groups * outputs}
        self.shape = {"batch": batch, "groups": groups, "window": w} | channels
        self.x = normal(random, batch, groups * inputs, w["in_h"], w["in_w"])
        scale = max(1, inputs * taps) ** -0.5
        self.weights = normal(random, groups * outputs, inputs, w["kernel_h"], w["kernel_w"], scale=scale)
        self.dy = normal(random, batch, groups * outputs, w["out_h"], w["out_w"])
        columns = gather(w, self.x).swapaxes(2, 3).reshape(batch, groups, inputs * taps, pixels)
        matrix = self.weights.reshape(groups, outputs, inputs * taps)
        dy = self.dy.reshape(batch, groups, outputs, pixels)
        self.y = (matrix @ columns).reshape(self.dy.shape)
        self.dweights = (dy @ columns.swapaxes(2, 3)).sum(0).reshape(self.weights.shape)
        spread = (matrix.swapaxes(1, 2) @ dy).reshape(batch, groups * inputs, taps, pixels)
        self.dx = scatter(w, spread.swapaxes(2, 3))


def check_training(kernels, random, layer, has_bias):
    shape, scratch = layer.shape, Scratch((layer.shape,))
    bias = normal(random, shape["out_channels"]) if has_bias else None
    y = kernels("conv_forward", shape, layer.x, layer.weights, bias, Out(layer.y.shape), scratch)
    close(y, layer.y + bias[:, None, None] if has_bias else layer.y)
    close(
        kernels("conv_backward_input", shape, layer.dy, layer.weights, Out(layer.x.shape), scratch), layer.dx
    )
    outputs = (Out(layer.weights.shape), Out(bias.shape) if has_bias else None)
    gradients = kernels("conv_backward_weights", shape, layer.x, layer.dy, *outputs, scratch)
    close(gradients[0] if has_bias else gradients, layer.dweights)
    if has_bias:
        close(gradients[1], layer.dy.sum((0, 2, 3)))


def check_inference(kernels, random, layer, ending):
    shape, w = layer.shape, layer.shape["window"]
    depth = np.prod(layer.weights.shape[1:])
    parts = np.split(layer.weights, shape["groups"])
    packed = np.array([pack(part.transpose(2, 3, 1, 0).reshape(depth, len(part))) for part in parts])
    epilogue, expected = finished(random, ending, nhwc(layer.y))
    close(
        kernels("conv", shape, nhwc(layer.x), packed, Out(expected.shape), epilogue, Scratch((shape,))),
        expected,
    )
    height, width = (
        (w[f"out_{axis}"] - 1) * w[f"stride_{axis}"] + (w[f"kernel_{axis}"] - 1) * w[f"dilation_{axis}"] + 1
        for axis in "hw"
    )
    bound = (shape["batch"] * height * width + 2 * w["kernel_h"] * w["kernel_w"]) * shape["in_channels"] + 32
    assert kernels.scratch("conv", 3, shape) <= bound


@settings(max_examples=80)
@given(generators, batches, groups, sizes(20), sizes(35), windows(), st.booleans())
def test_training(kernels, random, batch, groups, inputs, outputs, w, has_bias):
    check_training(kernels, random, Layer(random, batch, groups, inputs, outputs, w), has_bias)


@settings(max_examples=50)
@given(generators, batches, groups, sizes(20), sizes(35), windows(), endings)
def test_inference(kernels, random, batch, groups, inputs, outputs, w, ending):
    check_inference(kernels, random, Layer(random, batch, groups, inputs, outputs, w), ending)


@pytest.mark.parametrize("name", LAYERS)
def test_layers_of_real_networks(kernels, name):
    random = np.random.default_rng(0)
    layer = Layer(random, *LAYERS[name])
    check_training(kernels, random, layer, True)
    check_inference(kernels, random, layer, (True, True, "relu"))


@settings(max_examples=40)
@given(generators, batches, st.integers(1, 130), windows(12), endings)
def test_depthwise(kernels, random, batch, channels, w, ending):
    layer = Layer(random, batch, channels, 1, 1, w)
    epilogue, expected = finished(random, ending, nhwc(layer.y))
    weights = layer.weights[:, 0].transpose(1, 2, 0)
    close(kernels("depthwise", layer.shape, nhwc(layer.x), weights, Out(expected.shape), epilogue), expected)


def winograd_matrix(tile):
    if tile == 2:
        return np.array([[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]])
    points = (0, 5 / 8, -5 / 8, 3 / 2, -3 / 2)
    rows = [np.array([1, p, p * p]) / np.prod([p - q for q in points if q != p]) for p in points]
    return np.array([*rows, [0, 0, 1]])


@pytest.mark.parametrize("tile", [2, 4])
@settings(max_examples=20)
@given(generators, batches, st.integers(1, 3), st.integers(1, 6), windows(20, [3], [1]), endings)
def test_winograd(kernels, tile, random, batch, in_panels, out_panels, w, ending):
    inputs, outputs, g = 16 * in_panels, 16 * out_panels, winograd_matrix(tile)
    layer = Layer(random, batch, 1, inputs, outputs, w)
    matrices = (g @ layer.weights @ g.T).transpose(2, 3, 1, 0).reshape(-1, inputs, outputs)
    packed = np.array([pack(matrix) for matrix in matrices])
    close(kernels("winograd_pack", tile, outputs, inputs, layer.weights, Out(packed.shape)), packed, 1e-6)
    epilogue, expected = finished(random, ending, nhwc(layer.y))
    operands = (nhwc(layer.x), packed, Out(expected.shape), epilogue)
    close(kernels("winograd", layer.shape, tile, *operands, Scratch((layer.shape, tile))), expected, 2e-5)
    assert kernels.scratch("winograd", 3, layer.shape, tile) <= 3 * (tile + 2) ** 2 * 64 * (
        inputs + outputs + 32
    )
