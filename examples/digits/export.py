"""Writes the UCI handwritten digits that scikit-learn ships as .npy files. Usage: export.py DATA"""

import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
digits = load_digits()
images, labels = digits.images[:, None].astype(np.float32), digits.target.astype(np.int64)
parts = train_test_split(images, labels, test_size=0.25, random_state=0, stratify=labels)
for name, part in zip(("train-images", "test-images", "train-labels", "test-labels"), parts, strict=True):
    np.save(folder / f"{name}.npy", part)
(folder / "CREDIT.txt").write_text(digits.DESCR, "utf-8")
