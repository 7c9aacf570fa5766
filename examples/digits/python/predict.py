"""Loads the model by name, and reads the held-out digits. Usage: predict.py DATA ZOO"""

import sys
from pathlib import Path

import ndcore as xp


def before(context: xp.TranslatorContext, pixels: list[list[list[float]]]) -> xp.NDArray:
    return context.normalize(xp.asarray(pixels, dtype=xp.float32))


def after(context: xp.TranslatorContext, scores: xp.NDArray) -> tuple[str, float]:
    return context.labels[int(scores.argmax())], float(scores.max())


predictor = xp.Predictor(xp.ModelZoo(sys.argv[2]).load("digits"), xp.Translator(before, after))
images = xp.load(Path(sys.argv[1], "test-images.npy")).tolist()
for label, probability in predictor.batch_predict(images, batch_size=64):
    print(f"{label} {probability:.6f}")
