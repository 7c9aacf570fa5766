"""A pipeline with arrays in every place."""

from dataclasses import dataclass

import numpy as np

Matrix = np.ndarray[tuple[int, int], np.dtype[np.float32]]
Mask = np.ndarray[tuple[int], np.dtype[np.bool_]]


@dataclass
class Picture:
    title: str
    pixels: Matrix
    mask: Mask | None


def flip(image: Matrix) -> Matrix:
    return image.T


def label(images: list[Matrix], mask: Mask | None = None) -> list[Picture]:
    return [Picture(f"#{at}", image * 2, mask) for at, image in enumerate(images)]


def split(picture: Picture) -> tuple[Matrix, dict[str, Matrix]]:
    return picture.pixels[1:], {picture.title: picture.pixels[:, ::2]}
