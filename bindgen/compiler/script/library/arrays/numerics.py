"""Statistics, differences and closeness."""

import contextlib
import math
from typing import Any

import numpy as np

from bindgen.compiler.script.library.declare import implements


@implements(np.outer)
def outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


def _edge(values: Any, like: Any, axis: int) -> Any:
    return np.full((1, *like.shape[1:]), values) if np.ndim(values) == 0 else np.swapaxes(values, 0, axis)


@implements(np.diff)
def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    result = np.swapaxes(a, 0, axis)
    if prepend is not None:
        result = np.concatenate((_edge(prepend, result, axis), result))
    if append is not None:
        result = np.concatenate((result, _edge(append, result, axis)))
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    for _ in range(n):
        result = result[1:] - result[:-1]
    return np.swapaxes(result, 0, axis)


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


def _ordered(a: Any, axis: Any) -> Any:
    """Sorted along the axis, which comes first. A run that has NaN is nothing else."""
    ordered = np.sort(a, axis=None) if axis is None else np.moveaxis(np.sort(a, axis), axis, 0)
    return np.where(np.isnan(ordered[-1:]), ordered[-1:], ordered)


@implements(np.median)
def median(a: Any, axis: Any = None) -> Any:
    ordered = _ordered(a, axis)
    return ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1].mean(axis=0)


@implements(np.quantile)
def quantile(a: Any, q: float, axis: Any = None) -> Any:
    if not 0 <= q <= 1:
        raise ValueError("Quantiles must be in the range [0, 1]")
    ordered = _ordered(a, axis) * 1.0
    place = (len(ordered) - 1) * q
    low, high, share = ordered[math.floor(place)], ordered[math.ceil(place)], place % 1
    return low + (high - low) * share if share < 0.5 else high - (high - low) * (1 - share)


@implements(np.quantile)
def quantiles(a: Any, q: Any, axis: Any = None) -> Any:
    return np.array([quantile(np.asarray(a, np.float64), float(each), axis) for each in q])


@implements(np.percentile)
def percentile(a: Any, q: Any, axis: Any = None) -> Any:
    return np.quantile(a, q / 100 if np.ndim(q) == 0 else np.asarray(q) / 100, axis)


@implements(np.ptp)
def ptp(a: Any, axis: Any = None) -> Any:
    return np.max(a, axis) - np.min(a, axis)


@implements(np.average)
def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(a, axis)
    array, given = np.asarray(a), np.asarray(weights)
    if given.ndim == array.ndim or axis is None:
        spread = given
    else:
        spread = np.swapaxes(np.broadcast_to(given, np.swapaxes(array, axis, -1).shape), axis, -1)
    if spread.shape != array.shape:
        raise TypeError("the weights must have the array's shape, or its size along the axis")
    total = spread.sum(axis)
    if np.any(total == 0) or (given.ndim == 1 and given.sum() == 0):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return (array * spread).sum(axis) / total


@implements(np.nan_to_num)
def nan_to_num(x: Any, *, nan: float = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    result = np.array(x)
    if np.issubdtype(result.dtype, np.floating):
        largest = np.finfo(result.dtype).max
        result = np.where(result == math.inf, largest if posinf is None else posinf, result)
        result = np.where(result == -math.inf, -largest if neginf is None else neginf, result)
        result = np.where(np.isnan(result), nan, result)
    return result[()]


@implements(np.nansum)
def nansum(a: Any, axis: Any = None) -> Any:
    return np.where(np.isnan(a), 0, a).sum(axis)


@implements(np.nanmean)
def nanmean(a: Any, axis: Any = None) -> Any:
    total = nansum(a, axis) * 1.0
    return total / np.sum(~np.isnan(a), axis).astype(total.dtype)


def _nan_extreme(a: Any, axis: Any, filler: float, extreme: Any) -> Any:
    if not np.issubdtype(np.asarray(a).dtype, np.floating):
        return extreme(a, axis)
    return np.where(np.isnan(a).all(axis), math.nan, extreme(np.where(np.isnan(a), filler, a), axis))[()]


@implements(np.nanmin)
def nanmin(a: Any, axis: Any = None) -> Any:
    return _nan_extreme(a, axis, math.inf, np.min)


@implements(np.nanmax)
def nanmax(a: Any, axis: Any = None) -> Any:
    return _nan_extreme(a, axis, -math.inf, np.max)


def _without_nan(a: Any, axis: Any, filler: float) -> Any:
    if np.size(a) and np.any(np.isnan(a).all(axis)):
        raise ValueError("All-NaN slice encountered")
    return np.where(np.isnan(a), filler, a)


@implements(np.nanargmin)
def nanargmin(a: Any, axis: Any = None) -> Any:
    return _without_nan(a, axis, math.inf).argmin(axis)


@implements(np.nanargmax)
def nanargmax(a: Any, axis: Any = None) -> Any:
    return _without_nan(a, axis, -math.inf).argmax(axis)


@implements(np.nanstd)
def nanstd(a: Any, axis: Any = None) -> Any:
    mean = nanmean(a) if axis is None else np.expand_dims(nanmean(a, axis), axis)
    total = np.where(np.isnan(a), 0, np.square(a - mean)).sum(axis)
    return np.sqrt(total / np.sum(~np.isnan(a), axis).astype(total.dtype))


@implements(np.nanmedian)
def nanmedian(a: Any, axis: Any = None) -> Any:
    ordered = np.sort(a, axis=None) if axis is None else np.moveaxis(np.sort(a, axis), axis, 0)
    count = (~np.isnan(ordered)).sum(0, keepdims=True)
    return np.take_along_axis(ordered, np.concatenate(((count - 1) // 2, count // 2)), 0).mean(0)


def accumulated(function: Any, a: Any, axis: int) -> Any:
    result = a.copy()
    along = np.swapaxes(result, 0, axis)
    for at in range(1, len(along)):
        along[at] = function(along[at - 1], along[at])
    return result


def reduced(function: Any, a: Any, axis: int, identity: Any) -> Any:
    along = np.moveaxis(a, axis, 0)
    if len(along):
        return accumulated(function, along, 0)[-1]
    if identity is None:
        raise ValueError("zero-size array to a reduction operation which has no identity")
    return np.full(along.shape[1:], identity, a.dtype)[()]


def apply_at(function: Any, a: Any, indices: Any, b: Any) -> None:
    places = np.arange(a.size).reshape(a.shape)[indices]
    flat, values = a.flatten(), np.broadcast_to(b, np.shape(places)).ravel()
    for at, place in enumerate(np.ravel(places)):
        flat[place] = function(flat[place], values[at])
    a[...] = flat.reshape(a.shape)


@implements(np.inner)
def inner(a: Any, b: Any, /) -> Any:
    return np.dot(a, np.transpose(b))


@implements(np.trace)
def trace(a: Any) -> Any:
    along = np.arange(min(np.shape(a)[:2]))
    return np.asarray(a)[along, along].sum(0)


@implements(np.cross)
def cross(a: Any, b: Any) -> Any:
    if np.shape(a)[-1] != 3 or np.shape(b)[-1] != 3:
        raise ValueError("cross takes vectors of three elements")
    return np.roll(a * np.roll(b, -1, -1) - np.roll(a, -1, -1) * b, -1, -1)


@implements(np.linalg.inv)
def inverse(a: Any) -> Any:
    """By Gauss and Jordan's elimination."""
    size, columns = np.shape(a)
    if size != columns:
        raise ValueError("Last 2 dimensions of the array must be square")
    both = np.hstack((a, np.eye(size)))
    for at in range(size):
        best = at + np.argmax(abs(both[at:, at]))
        if both[best, at] == 0:
            raise ValueError("Singular matrix")
        row = both[best] / both[best, at]
        both[best] = both[at]
        both -= both[:, at, None] * row
        both[at] = row
    return both[:, size:].astype((np.asarray(a) * 1.0).dtype)


@implements(np.errstate)
def errstate(**handling: str) -> Any:
    if "raise" in handling.values():
        raise NotImplementedError("compiled code raises no FloatingPointError")
    return contextlib.nullcontext()


@implements(np.interp)
def interp(x: Any, xp: Any, fp: Any) -> Any:
    at, knots, values = np.asarray(x, np.float64), np.asarray(xp, np.float64), np.asarray(fp, np.float64)
    if not len(knots) or len(knots) != len(values):
        raise ValueError("fp and xp must be of one length, which is not zero")
    high = np.searchsorted(knots, at, "right")
    low, high = np.maximum(high - 1, 0), np.minimum(high, len(knots) - 1)
    slope = (values[high] - values[low]) / (knots[high] - knots[low])
    return np.where((low == high) & ~np.isnan(at), values[low], slope * (at - knots[low]) + values[low])[()]


@implements(np.convolve)
def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    first, second = np.ravel(a), np.ravel(v)
    shorter, longer = min(len(first), len(second)), max(len(first), len(second))
    if not shorter or mode not in ("full", "same", "valid"):
        raise ValueError("convolve takes arrays that are not empty, and the mode 'full', 'same' or 'valid'")
    result = np.zeros(shorter + longer - 1, (first[0] * second[0]).dtype)
    for at in range(len(second)):
        result[at : at + len(first)] += first * second[at]
    if mode == "same":
        return result[(shorter - 1) // 2 :][:longer]
    return result[shorter - 1 : longer] if mode == "valid" else result
