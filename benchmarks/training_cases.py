"""What training.py times, with its operands and targets."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

Operands = dict[str, NDArray[np.generic]]

STEP_BATCH, BATCHES, CONVOLUTION_BATCH = 64, 64, 8
# One sample's shape, and each layer's weight by its place in the network.
NETWORKS: dict[str, tuple[tuple[int, ...], dict[int, tuple[int, ...]]]] = {
    "MLP": ((784,), {0: (256, 784), 2: (128, 256), 4: (10, 128)}),
    "LeNet": ((1, 28, 28), {0: (6, 1, 5, 5), 3: (16, 6, 5, 5), 7: (120, 400), 9: (84, 120), 11: (10, 84)}),
}


@dataclass(frozen=True)
class Case:
    """`job` is the end of a `load` request, and `least` the speed to reach, over the peer's."""

    label: str
    job: tuple[object, ...]
    operands: Callable[[], Operands]
    least: float
    peer: str = "PyTorch"
    # Untimed calls of ours. A job whose time in Java matters needs enough for the JIT.
    warm_up: int = 1


def resnet_layers() -> list[tuple[int, int, int, int, int]]:
    """Each distinct convolution of ResNet-18 and ResNet-50: channels in and out, side, kernel, stride."""
    layers = [(3, 64, 224, 7, 2), (64, 64, 56, 1, 1)]
    for width, side in ((64, 56), (128, 28), (256, 14), (512, 7)):
        layers += [(width, width, side, 3, 1), (width, 4 * width, side, 1, 1), (4 * width, width, side, 1, 1)]
        if width > 64:
            basic = [(width // 2, width, 2 * side, kernel, 2) for kernel in (3, 1)]
            entry = [(2 * width, width, 2 * side, 1, 1), (width, width, 2 * side, 3, 2)]
            layers += [*basic, *entry, (2 * width, 4 * width, 2 * side, 1, 2)]
    return layers


def _noise(*shape: int) -> NDArray[np.float32]:
    return np.random.default_rng(shape).random(shape, np.float32) * 2 - 1


def _network(name: str) -> Operands:
    sample, weights = NETWORKS[name]
    labels = np.random.default_rng(0).integers(10, size=(BATCHES, STEP_BATCH))
    operands: Operands = {"x": _noise(BATCHES, STEP_BATCH, *sample), "y": labels}
    for place, shape in weights.items():
        operands[f"{place}.weight"] = _noise(*shape) * math.sqrt(6 / math.prod(shape[1:]))
        operands[f"{place}.bias"] = np.zeros(shape[0], np.float32)
    return operands


def _layer(inputs: int, outputs: int, side: int, kernel: int, stride: int) -> Operands:
    return {
        "x": _noise(CONVOLUTION_BATCH, inputs, side, side),
        "weight": _noise(outputs, inputs, kernel, kernel),
        "dy": _noise(CONVOLUTION_BATCH, outputs, side // stride, side // stride),
    }


def _pair(dtype: str) -> Operands:
    return {"x": _noise(2, 10**6).astype(dtype)}


def cases() -> Iterator[Case]:
    for name in NETWORKS:
        for rule in ("SGD", "Adam"):
            job = "step", name.lower(), rule.lower()
            yield Case(f"Training step, {name}, {rule}", job, partial(_network, name), 1)
    for dtype in ("float32", "float64"):
        yield Case(f"Cached chain of 8, {dtype}", ("chain",), partial(_pair, dtype), 3, "NumPy", 1000)
    for way, least in (("forward", 0.9), ("backward", 0.7)):
        for layer in resnet_layers():
            inputs, outputs, side, kernel, stride = layer
            label = f"Convolution {way}, {kernel}×{kernel}/{stride}, {inputs} → {outputs} at {side}×{side}"
            yield Case(label, (way, stride, kernel // 2), partial(_layer, *layer), least)
