"""NumPy's functions that are made of others."""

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


def diagonal(size: int) -> Any:
    return positions(size)[:, None] == positions(size)


@implements((np.ndarray, "__iter__"))
def rows(array: Any) -> Iterator[Any]:
    for at in range(len(array)):
        yield array[at]


@implements((np.ndarray, "__contains__"))
def contains(array: Any, item: Any) -> bool:
    return bool((array == item).any())


@implements(np.count_nonzero)
def count_nonzero(a: Any, axis: Any = None) -> Any:
    return (np.asarray(a) != 0).sum(axis=axis)


@implements(np.argwhere)
def argwhere(a: Any) -> Any:
    array = np.asarray(a)
    flat = np.flatnonzero(array)
    found = np.empty((len(flat), array.ndim), np.int64)
    for axis in range(array.ndim - 1, -1, -1):
        found[:, axis] = flat % array.shape[axis]
        flat //= array.shape[axis]
    return found


@implements(np.nonzero, np.where, (np.ndarray, "nonzero"))
def nonzero(a: Any, /) -> Any:
    return by_axis(argwhere(a).T, np.asarray(a))


def by_axis(rows: Any, like: Any) -> Any:
    """The compiler provides it: a tuple of one of `rows` for each axis of `like`."""
    raise NotImplementedError


@implements(np.outer)
def outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


@implements(np.diff)
def diff(a: Any, n: int = 1, axis: int = -1) -> Any:
    result = np.swapaxes(a, 0, axis)
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    for _ in range(n):
        result = result[1:] - result[:-1]
    return np.swapaxes(result, 0, axis)


@implements(np.repeat, (np.ndarray, "repeat"))
def repeat(a: Any, repeats: int, axis: Any = None) -> Any:
    array = np.asarray(a)
    size = array.size if axis is None else len(np.swapaxes(array, 0, axis))
    return np.take(array, positions(size * repeats) // max(repeats, 1), axis)


@implements(np.roll)
def roll(a: Any, shift: int, axis: Any = None) -> Any:
    array = np.asarray(a)
    size = array.size if axis is None else len(np.swapaxes(array, 0, axis))
    return np.take(array, (positions(size) - shift) % max(size, 1), axis).reshape(array.shape)


def tiled(array: Any, counts: Any) -> Any:
    """There is a count for each axis."""
    for axis in range(array.ndim):
        size = array.shape[axis]
        array = np.take(array, positions(size * counts[axis]) % max(size, 1), axis)
    return array


@implements(np.take_along_axis)
def take_along_axis(arr: Any, indices: Any, axis: int = -1) -> Any:
    source, chosen = np.swapaxes(arr, axis, -1), np.swapaxes(indices, axis, -1)
    size = source.shape[-1]
    if ((chosen < -size) | (chosen >= size)).any():
        raise IndexError(f"an index is out of bounds for axis {axis} with size {size}")
    starts = positions(source[..., :1].size).reshape(source[..., :1].shape) * size
    return np.swapaxes(np.take(source, starts + chosen.astype(np.int64) % size), axis, -1)


@implements(np.argpartition, (np.ndarray, "argpartition"))
def argpartition(a: Any, kth: int, axis: int = -1) -> Any:
    order = np.argsort(a, axis)
    if order.size and not -order.shape[axis] <= kth < order.shape[axis]:
        raise ValueError(f"kth(={kth}) out of bounds ({order.shape[axis]})")
    return order


@implements(np.unique)
def unique(ar: Any) -> Any:
    ordered = np.sort(ar, axis=None)
    first = np.ones(len(ordered), bool)
    first[1:] = (ordered[1:] != ordered[:-1]) & ~np.isnan(ordered[:-1])
    return ordered[first]


@implements(np.bincount)
def bincount(x: Any, /, *, minlength: int = 0) -> Any:
    values = np.asarray(x)
    if minlength < 0 or (values < 0).any():
        raise ValueError("bincount takes no negative numbers")
    counts = np.zeros(max(int(values.max()) + 1 if values.size else 0, minlength), np.int64)
    for at in range(len(values)):
        counts[values[at]] += 1
    return counts


@implements(np.searchsorted, (np.ndarray, "searchsorted"))
def searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    if side not in ("left", "right"):
        raise ValueError(f"search side must be 'left' or 'right' (got {side!r})")
    table, wanted = np.asarray(a), np.ravel(v)
    found, right = np.empty(len(wanted), np.int64), side == "right"
    for at in range(len(wanted)):
        low, high = 0, len(table)
        while low < high:
            middle = (low + high) // 2
            if not _before(wanted[at], table[middle]) if right else _before(table[middle], wanted[at]):
                low = middle + 1
            else:
                high = middle
        found[at] = low
    return found.reshape(np.shape(v))[()]


def _before(a: Any, b: Any) -> bool:
    return bool(a < b or (np.isnan(b) and not np.isnan(a)))


@implements(np.isclose)
def isclose(a: Any, b: Any, rtol: float = 1e-05, atol: float = 1e-08) -> Any:
    x, y = np.multiply(a, 1.0), np.multiply(b, 1.0)
    return (abs(x - y) <= atol + rtol * abs(y)) & np.isfinite(y) | (x == y)


@implements(np.allclose)
def allclose(a: Any, b: Any, rtol: float = 1e-05, atol: float = 1e-08) -> bool:
    return bool(np.all(isclose(a, b, rtol, atol)))


@implements(np.array_equal)
def array_equal(a1: Any, a2: Any) -> bool:
    return np.shape(a1) == np.shape(a2) and bool(np.all(np.equal(a1, a2)))


@implements(np.pad)
def pad(array: Any, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Any:
    result = np.asarray(array)
    widths = np.broadcast_to(pad_width, (result.ndim, 2))
    fills = np.broadcast_to(constant_values, (result.ndim, 2))
    if (widths < 0).any():
        raise ValueError("index can't contain negative values")
    for axis in range(result.ndim):
        before, after, size = int(widths[axis, 0]), int(widths[axis, 1]), result.shape[axis]
        if mode == "constant":
            inner = np.swapaxes(result, 0, axis)
            grown = np.empty((before + size + after, *inner.shape[1:]), result.dtype)
            grown[:before] = fills[axis, 0]
            grown[before : before + size] = inner
            grown[before + size :] = fills[axis, 1]
            result = np.swapaxes(grown, 0, axis)
        else:
            result = np.take(result, _sources(np.arange(-before, size + after), size, mode), axis)
    return np.ascontiguousarray(result)


def _sources(places: Any, size: int, mode: str) -> Any:
    """Where each place of a padded axis takes its element from."""
    if len(places) and not size:
        raise ValueError("can't extend an empty axis in a mode other than 'constant'")
    if mode == "edge":
        return np.clip(places, 0, size - 1)
    if mode == "wrap":
        return places % size
    if mode not in ("reflect", "symmetric"):
        raise ValueError(f"mode '{mode}' is not supported")
    repeats_edge = mode == "symmetric"
    period = max(2 * (size - 1 + repeats_edge), 1)
    return np.minimum(places % period, period - repeats_edge - places % period)
