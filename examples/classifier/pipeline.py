"""An image classifier: scripted Python, a C++ function and ResNet-18, traced into one graph.

python export.py model
RESNET=model bindgen compile pipeline.py:classify --name classifier --lang java,rust,python
"""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import bindgen

MODEL = Path(os.environ.get("RESNET", "model"))
SIZE = 224
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)

Image = np.ndarray[tuple[int, int, int], np.dtype[np.uint8]]
Pixels = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]
Batch = np.ndarray[tuple[int, int, int, int], np.dtype[np.float32]]
Logits = np.ndarray[tuple[int, int], np.dtype[np.float32]]


@dataclass
class Guess:
    label: str
    probability: float


@bindgen.script
def crop(image: Image) -> Image:
    height, width, _ = image.shape
    side = min(height, width)
    top, left = (height - side) // 2, (width - side) // 2
    return image[top : top + side, left : left + side]


@bindgen.script
def normalise(pixels: Pixels) -> Batch:
    return ((pixels / 255 - MEAN) / DEVIATION).transpose(2, 0, 1)[None]


@bindgen.script
class Labels:
    def __init__(self, names: list[str]) -> None:
        self.names = names

    def best(self, logits: Logits, count: int) -> list[Guess]:
        odds = np.exp(logits[0] - logits.max())
        probabilities = odds / odds.sum()
        return [Guess(self.names[at], float(probabilities[at])) for at in np.argsort(-probabilities)[:count]]


resize = bindgen.op(Path(__file__).with_name("resize") / "bindgen.toml", "resize_rgb")
resnet = bindgen.op(MODEL / "resnet.onnx")
labels = Labels((MODEL / "labels.txt").read_text("utf-8").splitlines())


def top_five(image: Image) -> list[Guess]:
    """The five likeliest labels for the middle of an RGB image, whose shape is (height, width, 3)."""
    return labels.best(resnet(normalise(resize(crop(image), SIZE))), 5)


classify = bindgen.trace(top_five, np.zeros((48, 64, 3), np.uint8))
