"""Prints what the frozen model at each location predicts, or the error. Usage: CACHES LOCATION..."""

import sys

import ndcore as xp

translator = xp.Translator(
    lambda context, pixel: context.normalize(xp.asarray(pixel, dtype=xp.float32)),
    lambda context, scores: f"{context.labels[int(scores.argmax())]} {int(scores.max())}",
)
for number, location in enumerate(sys.argv[2:]):
    try:
        with xp.ModelZoo(
            location, f"{sys.argv[1]}/{number}", timeout=0.3 if "stalled" in location else 60
        ) as zoo:
            print(xp.Predictor(zoo.load("strongest"), translator).predict([0, 256, 128]))
    except xp.NdcoreError as error:
        print(f"{type(error).__name__.removesuffix('Error')}: {error.message}")
