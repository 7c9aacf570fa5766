"""NumPy's indexing, by integers, slices and arrays of integers."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from bindgen.compiler.frontends.graph.writer import BOOL, INT64, Step, Value, Writer, translates
from bindgen.compiler.ir.types import Refused

_FAR = 2**62
# None is a new axis.
_Term = slice | Value | None


def flipped(w: Writer, x: Value, axes: list[int]) -> Value:
    count = len(axes)
    return w("Slice", x, [-1] * count, [-_FAR] * count, axes, [-1] * count) if axes else x


def _number(text: str) -> int | None:
    return None if text.strip() in ("", "None") else max(-_FAR, min(int(text), _FAR))


def _terms(w: Writer, text: str, rank: int, arrays: Sequence[Value]) -> list[list[_Term]]:
    """The terms of an index, each as a list, since an ellipsis stands for any number."""
    words, given = (
        [each.strip() for each in text.strip().removesuffix(",").split(",") if text.strip()],
        list(arrays),
    )
    if {"True", "False"} & set(words) or any(each.dtype == BOOL for each in arrays):
        raise Refused("an index that is a mask is not supported")
    spare = rank - sum(each not in ("...", "None") for each in words)
    if spare < 0 or words.count("...") > 1 or words.count("{}") != len(arrays):
        raise ValueError(f"the index {text!r} does not fit its arrays")

    def terms(word: str) -> list[_Term]:
        if word in ("...", "None"):
            return [slice(None)] * spare if word == "..." else [None]
        if ":" in word:
            return [slice(*map(_number, word.split(":")))]
        return [w.cast(given.pop(0), INT64) if word == "{}" else w.constant(np.array(_number(word), INT64))]

    return [terms(each) for each in words + ["..."] * ("..." not in words)]


def _sliced(w: Writer, x: Value, axis: int, span: slice) -> Value:
    start, stop, by = span.start, span.stop, 1 if span.step is None else span.step
    if by < 0:
        # ONNX would move a start that is before the axis onto it, where NumPy takes nothing.
        x, by = flipped(w, x, [axis]), -by
        start, stop = (None if each is None else -1 - each for each in (start, stop))
    return w("Slice", x, [start or 0], [_FAR if stop is None else stop], [axis], [by])


def _indexed(w: Writer, x: Value, text: str, arrays: Sequence[Value]) -> Value:
    groups = _terms(w, text, x.rank, arrays)
    terms = [term for group in groups for term in group]
    x = w.unsqueeze(x, [axis for axis, term in enumerate(terms) if term is None])
    for axis, term in enumerate(terms):
        x = _sliced(w, x, axis, term) if isinstance(term, slice) and term != slice(None) else x
    picks = {axis: term for axis, term in enumerate(terms) if isinstance(term, Value)}
    if len(picks) < 2 or not any(each.rank for each in picks.values()):
        for axis, term in reversed(picks.items()):
            x = w("Gather", x, term, axis=axis, rank=x.rank - 1 + term.rank)
        return x
    whole, others = (
        reduce(lambda a, b: w("Add", a, b), picks.values()),
        [k for k in range(x.rank) if k not in picks],
    )
    columns = (
        w.unsqueeze(w("Expand", each, w.shape(whole), rank=whole.rank), [-1]) for each in picks.values()
    )
    y = w(
        "GatherND",
        w("Transpose", x, perm=[*picks, *others]),
        w("Concat", *columns, axis=-1),
        rank=whole.rank + len(others),
    )
    # Picks that stand together leave their axes in their place. Those that stand apart put them first.
    places = [k for k, group in enumerate(groups) if group and isinstance(group[0], Value)]
    first = min(picks) if places[-1] - places[0] < len(places) else 0
    rest = list(range(whole.rank, y.rank))
    return w("Transpose", y, perm=[*rest[:first], *range(whole.rank), *rest[first:]])


@translates("Index")
def get(w: Writer, step: Step) -> Value:
    return _indexed(w, step[0], step.get("index"), step.all[1:])


@translates("IndexPut")
def put(w: Writer, step: Step) -> Value:
    x = step[0]
    offsets = w("Range", 0, w("Size", x, dtype=INT64), 1)
    offsets = w("Reshape", offsets, w.shape(x), allowzero=1, rank=x.rank)
    offsets = _indexed(w, offsets, step.get("index"), step.all[2:])
    values = w("Expand", w.cast(step[1], x.dtype), w.shape(offsets))
    y = w("ScatterElements", w.flat(x), w.flat(offsets), w.flat(values))
    return w("Reshape", y, w.shape(x), allowzero=1, rank=x.rank)


@translates("Slice")
def slice_(w: Writer, step: Step) -> Value:
    return w("Slice", step[0], step.sizes("starts"), step.sizes("ends"), step.get("axes"))


@translates("Gather")
def take(w: Writer, step: Step) -> Value:
    x, indexes = step.all
    return w("Gather", x, w.cast(indexes, INT64), axis=step.get("axis"), rank=x.rank - 1 + indexes.rank)


@translates("TakeAlongAxis")
def take_along(w: Writer, step: Step) -> Value:
    x, indexes, axis = step[0], w.cast(step[1], INT64), range(step[0].rank)[step.get("axis")]

    def stretched(one: Value, other: Value) -> Value:
        """They broadcast along the other axes."""
        return w("Expand", one, w("Concat", w.shape(other, 0, axis), [1], w.shape(other, axis + 1), axis=0))

    return w("GatherElements", stretched(x, indexes), stretched(indexes, x), axis=axis)
