"""Finding and counting elements."""

from typing import Any

import numpy as np

from bindgen.compiler.script.library.arrays.basics import by_axis
from bindgen.compiler.script.library.declare import implements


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


@implements(np.argpartition, (np.ndarray, "argpartition"))
def argpartition(a: Any, kth: int, axis: int = -1) -> Any:
    order = np.argsort(a, axis)
    if order.size and not -order.shape[axis] <= kth < order.shape[axis]:
        raise ValueError(f"kth(={kth}) out of bounds ({order.shape[axis]})")
    return order


def unique(ar: Any) -> Any:
    ordered = np.sort(ar, axis=None)
    first = np.ones(len(ordered), bool)
    first[1:] = (ordered[1:] != ordered[:-1]) & ~np.isnan(ordered[:-1])
    return ordered[first]


@implements(np.bincount)
def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    values = np.asarray(x)
    if minlength < 0 or (values < 0).any():
        raise ValueError("bincount takes no negative numbers")
    counts = np.zeros(max(int(values.max()) + 1 if values.size else 0, minlength), np.int64)
    if weights is not None:
        if len(weights) != len(values):
            raise ValueError("The weights and list don't have the same length.")
        np.add.at(totals := np.zeros(len(counts)), values, weights)
        return totals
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


def inverse(ar: Any, values: Any) -> Any:
    return searchsorted(values, ar)


def counts(ar: Any, values: Any) -> Any:
    return np.bincount(searchsorted(values, np.ravel(ar)))


def firsts(ar: Any, values: Any) -> Any:
    order = np.argsort(ar, axis=None)
    return order[searchsorted(np.ravel(ar)[order], values)]


@implements(np.union1d)
def union(ar1: Any, ar2: Any) -> Any:
    return unique(np.append(ar1, ar2))


@implements(np.intersect1d)
def intersection(ar1: Any, ar2: Any) -> Any:
    both = union(ar1, ar2)
    return both[np.isin(both, ar1) & np.isin(both, ar2)]


@implements(np.setdiff1d)
def difference(ar1: Any, ar2: Any) -> Any:
    values = unique(ar1)
    return values[~np.isin(values, ar2)]


@implements(np.partition)
def partition(a: Any, kth: int, axis: int = -1) -> Any:
    return np.take_along_axis(np.asarray(a), argpartition(a, kth, axis), axis)


@implements(np.lexsort)
def lexsort(keys: Any) -> Any:
    order = np.arange(len(keys[0]))
    for key in keys:
        order = order[np.argsort(np.asarray(key)[order])]
    return order


@implements(np.digitize)
def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    edges, side = np.asarray(bins), "left" if right else "right"
    if (edges[1:] >= edges[:-1]).all():
        return searchsorted(edges, x, side)
    if not (edges[1:] <= edges[:-1]).all():
        raise ValueError("bins must be monotonically increasing or decreasing")
    return len(edges) - searchsorted(edges[::-1], x, side)


def _edges(values: Any, bins: int, limits: Any) -> Any:
    if limits is not None:
        low, high = limits
    else:
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
    if bins < 1 or not (np.isfinite(low) and np.isfinite(high) and low <= high):
        raise ValueError("`bins` must be positive, and the range finite and in order")
    widen = 0.5 if low == high else 0.0
    return np.linspace(low - widen, high + widen, bins + 1).astype((values * 1.0).dtype)


@implements(np.histogram)
def histogram(a: Any, bins: Any = 10, range: Any = None) -> Any:
    values = np.ravel(a)
    edges = _edges(values, bins, range) if np.ndim(bins) == 0 else np.asarray(bins)
    if (edges[1:] < edges[:-1]).any():
        raise ValueError("`bins` must increase monotonically, when an array")
    inside = values[(values >= edges[0]) & (values <= edges[-1])]
    return np.bincount(searchsorted(edges[1:-1], inside, "right"), minlength=len(edges) - 1), edges


@implements(np.isin)
def isin_or_not(element: Any, test_elements: Any, *, invert: bool) -> Any:
    return isin(element, test_elements) != invert


@implements(np.isin)
def isin(element: Any, test_elements: Any) -> Any:
    table, wanted = np.sort(test_elements, axis=None), np.asarray(element)
    if not table.size:
        return np.zeros(wanted.shape, bool)
    return np.asarray(table[np.minimum(searchsorted(table, wanted), len(table) - 1)] == wanted)


@implements(np.unravel_index)
def unravel_index(indices: Any, shape: Any) -> Any:
    left = np.ravel(indices)
    found = np.empty((len(shape), len(left)), np.int64)
    if (left < 0).any() or (left >= np.prod(shape)).any():
        raise ValueError("an index is out of bounds for that shape")
    for axis in range(len(shape) - 1, -1, -1):
        found[axis] = left % shape[axis]
        left = left // shape[axis]
    return by_axis(found.reshape(len(shape), *np.shape(indices)), np.broadcast_to(0, shape))
