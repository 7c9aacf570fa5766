"""Repeating, padding, splitting and choosing parts of arrays."""

from typing import Any

import numpy as np

from bindgen.compiler.script.library.arrays.basics import positions
from bindgen.compiler.script.library.declare import implements, snapshot


@implements(np.repeat, (np.ndarray, "repeat"))
def repeat(a: Any, repeats: int, axis: Any = None) -> Any:
    array = np.asarray(a)
    size = array.size if axis is None else len(np.swapaxes(array, 0, axis))
    return np.take(array, positions(size * repeats) // max(repeats, 1), axis)


@implements(np.repeat, (np.ndarray, "repeat"))
def repeat_each(a: Any, repeats: Any, axis: Any = None) -> Any:
    array = np.asarray(a)
    counts = np.broadcast_to(repeats, array.size if axis is None else len(np.swapaxes(array, 0, axis)))
    if (counts < 0).any():
        raise ValueError("repeats may not contain negative values.")
    return np.take(array, np.searchsorted(np.cumsum(counts), positions(counts.sum()), "right"), axis)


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


@implements(np.put_along_axis)
def put_along_axis(arr: Any, indices: Any, values: Any, axis: int) -> None:
    places = take_along_axis(positions(arr.size).reshape(arr.shape), indices, axis)
    arr[np.unravel_index(places, arr.shape)] = values


@implements(np.lib.stride_tricks.sliding_window_view)
def windows(x: Any, window_shape: int, axis: Any = None) -> Any:
    along = np.swapaxes(x, 0 if axis is None else axis, -1)
    if not 0 <= window_shape <= along.shape[-1] or (axis is None and along.ndim != 1):
        raise ValueError("the window must fit in one axis")
    found = along[..., positions(along.shape[-1] - window_shape + 1)[:, None] + positions(window_shape)]
    return np.swapaxes(found, 0 if axis is None else axis % along.ndim, -2)


@implements(np.insert)
def insert(arr: Any, obj: int, values: Any) -> Any:
    flat = np.ravel(arr)
    if not -len(flat) <= obj <= len(flat):
        raise IndexError(f"index {obj} is out of bounds for axis 0 with size {len(flat)}")
    return np.concatenate((flat[:obj], np.ravel(np.array(values, flat.dtype)), flat[obj:]))


@implements(np.rot90)
def rot90(m: Any, k: int = 1) -> Any:
    result = np.asarray(m)
    for _ in range(k % 4):
        result = np.swapaxes(np.flip(result, 1), 0, 1)
    return result


@implements(np.atleast_3d)
def atleast_3d(a: Any, /) -> Any:
    return np.atleast_2d(a)[..., None] if np.ndim(a) < 3 else np.asarray(a)


@implements(np.dstack)
def dstack(tup: Any) -> Any:
    return np.concatenate([atleast_3d(each) for each in tup], axis=2)


def run(part: Any) -> Any:
    if isinstance(part, slice):
        return np.arange(
            0 if part.start is None else part.start, part.stop, 1 if part.step is None else part.step
        )
    return np.atleast_1d(part)


class Grid:
    def __getitem__(self, runs: Any) -> Any:
        if isinstance(runs, slice):
            return run(runs)
        rows, columns = runs
        return np.stack(np.meshgrid(run(rows), run(columns), indexing="ij"))


class Joiner:
    """`np.r_`, for which the compiler has the rest."""


class ColumnJoiner:
    """`np.c_`."""


snapshot(type(np.mgrid))(lambda _: Grid())
snapshot(type(np.r_))(lambda _: Joiner())
snapshot(type(np.c_))(lambda _: ColumnJoiner())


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


@implements(np.array_split)
def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    whole = np.swapaxes(ary, 0, axis)
    if np.ndim(indices_or_sections) == 0:
        if indices_or_sections <= 0:
            raise ValueError("number sections must be larger than 0.")
        size, longer = divmod(len(whole), int(indices_or_sections))
        edges = [at * size + min(at, longer) for at in range(indices_or_sections + 1)]
    else:
        edges = [0, *[int(each) for each in indices_or_sections], len(whole)]
    return [np.swapaxes(whole[edges[at] : edges[at + 1]], 0, axis) for at in range(len(edges) - 1)]


@implements(np.split)
def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    if np.ndim(indices_or_sections) == 0:  # noqa: SIM102 (this one is decided as the code is compiled)
        if np.shape(ary)[axis] % indices_or_sections:
            raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


@implements(np.hsplit)
def hsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections, min(np.ndim(ary) - 1, 1))


@implements(np.vsplit)
def vsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections)


@implements((np.ndarray, ".flat"))
def flat(a: Any) -> Any:
    """It is read-only."""
    return np.broadcast_to(a.ravel(), a.size)


@implements(np.append)
def append(arr: Any, values: Any, axis: Any = None) -> Any:
    if axis is None:
        return np.concatenate((np.ravel(arr), np.ravel(values)))
    return np.concatenate((arr, values), axis)


@implements(np.delete)
def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    kept = np.ones(np.size(arr) if axis is None else len(np.swapaxes(arr, 0, axis)), bool)
    kept[obj] = False
    return np.take(arr, np.flatnonzero(kept), axis)


@implements(np.atleast_1d)
def atleast_1d(a: Any, /) -> Any:
    return np.asarray(a)[None] if np.ndim(a) == 0 else np.asarray(a)


@implements(np.atleast_2d)
def atleast_2d(a: Any, /) -> Any:
    return atleast_1d(a)[None] if np.ndim(a) < 2 else np.asarray(a)


@implements(np.flipud)
def flipud(m: Any) -> Any:
    return np.flip(m, 0)


@implements(np.fliplr)
def fliplr(m: Any) -> Any:
    return np.flip(m, 1)


@implements(np.meshgrid)
def meshgrid(x: Any, y: Any, /, *, indexing: str = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    first, second = np.tile(np.ravel(x), (np.size(y), 1)), np.tile(np.ravel(y)[:, None], (1, np.size(x)))
    return (first, second) if indexing == "xy" else (first.T.copy(), second.T.copy())


@implements(np.ix_)
def cross(rows: Any, columns: Any, /) -> Any:
    return _chosen(np.asarray(rows))[:, None], _chosen(np.asarray(columns))[None]


def _chosen(index: Any) -> Any:
    return np.flatnonzero(index) if index.dtype == np.bool_ else index


@implements(np.tril)
def tril(m: Any, k: int = 0) -> Any:
    return np.where(_above(np.asarray(m)) <= k, m, np.zeros(1, np.asarray(m).dtype))


@implements(np.triu)
def triu(m: Any, k: int = 0) -> Any:
    return np.where(_above(np.asarray(m)) >= k, m, np.zeros(1, np.asarray(m).dtype))


def _above(m: Any) -> Any:
    """How far each place is above the diagonal."""
    return positions(m.shape[-1]) - positions(m.shape[-2] if m.ndim > 1 else len(m))[:, None]


@implements(np.triu_indices)
def triu_indices(n: int, k: int = 0) -> Any:
    return np.nonzero(triu(np.ones((n, n), bool), k))


@implements(np.tril_indices)
def tril_indices(n: int, k: int = 0) -> Any:
    return np.nonzero(tril(np.ones((n, n), bool), k))


@implements(np.fill_diagonal)
def fill_diagonal(a: Any, val: Any) -> None:
    rows, columns = a.shape
    a[positions(min(rows, columns)), positions(min(rows, columns))] = val


@implements(np.select)
def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    result = np.where(condlist[0], choicelist[0], default)
    for condition, choice in list(zip(condlist, choicelist, strict=True))[::-1]:
        result = np.where(condition, choice, result)
    return result


@implements(np.diag)
def diag(v: Any) -> Any:
    array = np.asarray(v)
    along = positions(min(array.shape))
    if array.ndim == 2:
        return array[along, along]
    result = np.zeros((len(array), len(array)), array.dtype)
    result[along, along] = array
    return result
