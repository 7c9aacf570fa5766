"""Ranges of numbers, and iteration."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from bindgen.compiler.script.library.declare import implements


def positions(count: int) -> Any:
    """The compiler provides it: the int64s from zero up to `count`."""
    raise NotImplementedError


def whole_range(start: int, stop: int, step: int) -> Any:
    return positions(max(-((start - stop) // step), 0)) * step + start


def real_range(start: float, stop: float, step: float, dtype: Any) -> Any:
    count = (stop - start) / step
    if not math.isfinite(count):
        raise ValueError("arange: cannot compute length")
    first = dtype(start)
    return positions(max(math.ceil(count), 0)).astype(dtype) * (dtype(start + step) - first) + first


def spaced(start: Any, stop: Any, count: int, endpoint: bool) -> Any:
    if count < 0:
        raise ValueError(f"Number of samples, {count}, must be non-negative.")
    width = np.subtract(stop * 1.0, start * 1.0)
    result = positions(count).astype(width.dtype) * (width / max(count - endpoint, 1)) + start
    if endpoint and count > 1:
        result[-1] = stop
    return result


def diagonal(rows: int, columns: int, above: int) -> Any:
    return positions(rows)[:, None] + above == positions(columns)


@implements((np.ndarray, "__iter__"))
def rows(array: Any) -> Iterator[Any]:
    for at in range(len(array)):
        yield array[at]


@implements((np.ndarray, "__contains__"))
def contains(array: Any, item: Any) -> bool:
    return bool((array == item).any())


def each_as_array(items: Any) -> Any:
    return [np.asarray(each) for each in items]


def by_axis(rows: Any, like: Any) -> Any:
    """The compiler provides it: a tuple of one of `rows` for each axis of `like`."""
    raise NotImplementedError
