"""Choosing each convolution's method, and laying weights out as the kernels read them."""

import math

import numpy as np

from bindgen.compiler.ir import kernels as k
from bindgen.compiler.ir.statements import Program, walk
from bindgen.compiler.ir.tensor import Tensor, constant
from bindgen.compiler.ir.types import FLOAT32, Array

_POINTS = (0, 5 / 8, -5 / 8, 3 / 2, -3 / 2)
_TRANSFORMS = {
    2: np.array([[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]]),
    4: np.array(
        [*(np.array([1, p, p * p]) / math.prod(p - q for q in _POINTS if q != p) for p in _POINTS), [0, 0, 1]]
    ),
}
_TYPICAL_PIXELS = 100


def pack_weights(program: Program) -> None:
    done: dict[object, Tensor] = {}
    for call in walk(program.body):
        if isinstance(call, k.Dense | k.Convolution) and not call.packed:
            if isinstance(call, k.Convolution):
                call.method, call.tile = _method(call)
            key = (
                (call.weights, call.method, call.tile, call.groups)
                if isinstance(call, k.Convolution)
                else call.weights
            )
            if key not in done:
                done[key] = constant(_packed(call), FLOAT32)
            call.weights, call.packed = done[key], True


def _method(call: k.Convolution) -> tuple[str, int]:
    outputs, inputs = (each.data for each in call.weights.shape[:2])
    if inputs == 1 and outputs == call.groups:
        return "depthwise", 0
    plain = call.groups == 1 and [each.data for each in call.window[4:10]] == [3, 3, 1, 1, 1, 1]
    if plain and min(inputs, outputs) >= 32 and inputs % k.PANEL == outputs % k.PANEL == 0:
        pixels = call.window[2] * call.window[3]
        count = pixels.data if pixels.known else _TYPICAL_PIXELS if inputs > 256 else math.inf
        if count >= 25:
            return "winograd", 4 if count >= 144 else 2
    return "conv", 0


def _packed(call: k.Dense | k.Convolution) -> Array:
    w = call.weights.data
    assert w is not None
    if isinstance(call, k.Dense):
        return _panels(w)
    if call.method == "depthwise":
        return np.ascontiguousarray(w[:, 0].transpose(1, 2, 0))
    if call.method == "winograd":
        both = np.kron(_TRANSFORMS[call.tile], _TRANSFORMS[call.tile])
        with np.errstate(all="ignore"):
            transformed = (both @ w.transpose(2, 3, 1, 0).reshape(9, -1)).astype(np.float32)
        return _panels(transformed.reshape(-1, w.shape[1], w.shape[0]))
    groups = w.reshape(call.groups, -1, *w.shape[1:]).transpose(0, 3, 4, 2, 1)
    return _panels(groups.reshape(call.groups, -1, groups.shape[-1]))


def _panels(matrices: Array) -> Array:
    padded = np.pad(matrices, [(0, 0)] * (matrices.ndim - 1) + [(0, -matrices.shape[-1] % k.PANEL)])
    return np.ascontiguousarray(padded.reshape(*padded.shape[:-1], -1, k.PANEL).swapaxes(-2, -3))
