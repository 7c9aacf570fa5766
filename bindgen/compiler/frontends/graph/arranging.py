"""Making arrays, and rearranging their elements."""

import numpy as np

from bindgen.compiler.frontends.graph.indexing import flipped
from bindgen.compiler.frontends.graph.writer import (
    BOOL,
    FLOAT64,
    INT64,
    Step,
    Value,
    Writer,
    alike,
    promoted,
    translates,
)
from bindgen.compiler.ir.types import Refused


@translates("Reshape", "Expand")
def reshape(w: Writer, step: Step) -> Value:
    literal = 1 if step.op == "Reshape" else None
    return w(step.op, step[0], step.sizes("shape"), allowzero=literal, rank=len(step.attributes["shape"]))


@translates("FlattenFrom")
def flatten(w: Writer, step: Step) -> Value:
    x = step[0]
    axis = range(max(x.rank, 1))[step.get("axis")]
    shape = w("Concat", w.shape(x, 0, axis), w.shape(w("Flatten", x, axis=axis), 1), axis=0)
    return w("Reshape", x, shape, allowzero=1, rank=axis + 1)


@translates("Transpose")
def transpose(w: Writer, step: Step) -> Value:
    axes = range(step[0].rank)
    return w("Transpose", step[0], perm=[axes[each] for each in step.get("perm", [])] or None)


@translates("Unsqueeze")
def unsqueeze(w: Writer, step: Step) -> Value:
    return w.unsqueeze(step[0], step.get("axes"))


@translates("Squeeze")
def squeeze(w: Writer, step: Step) -> Value:
    return w("Squeeze", step[0], step.get("axes"), rank=step[0].rank - len(step.get("axes")))


@translates("Flip")
def flip(w: Writer, step: Step) -> Value:
    return flipped(w, step[0], step.get("axes", list(range(step[0].rank))))


@translates("BroadcastArrays")
def broadcast(w: Writer, step: Step) -> list[Value]:
    whole = step[0]
    for each in step.all:
        whole = w("Expand", whole, w.shape(each), rank=max(whole.rank, each.rank))
    return [w("Expand", each, w.shape(whole), rank=whole.rank) for each in step.all]


@translates("Concat", "Stack")
def join(w: Writer, step: Step) -> Value:
    axis = step.get("axis")
    return w(
        "Concat", *(w.unsqueeze(x, [axis] * (step.op == "Stack")) for x in alike(w, step.all)), axis=axis
    )


@translates("Unstack")
def unstack(w: Writer, step: Step) -> list[Value]:
    x, axis = step[0], range(step[0].rank)[step.get("axis")]
    # The reshaping fails if the axis is the batch's, and has another length now.
    shape = w("Concat", w.shape(x, 0, axis), [step.outputs], w.shape(x, axis + 1), axis=0)
    x = w("Reshape", x, shape, allowzero=1, rank=x.rank)
    layers = (w.constant(np.array(k, INT64)) for k in range(step.outputs))
    return [w("Gather", x, k, axis=axis, rank=x.rank - 1) for k in layers]


@translates("Roll")
def roll(w: Writer, step: Step) -> Value:
    axes, count = step.get("axes", None), len(step.attributes["shift"])
    y = w.flat(step[0]) if axes is None else step[0]
    for k, axis in np.broadcast(range(count), [0] if axes is None else axes):
        shift, length = w("Gather", step.sizes("shift"), int(k), rank=0), w.length(y, int(axis))
        places = w("Mod", w("Sub", w("Range", 0, length, 1), shift), w("Max", length, 1))
        y = w("Gather", y, places, axis=int(axis))
    return w("Reshape", y, w.shape(step[0]), allowzero=1, rank=step[0].rank)


@translates("Tile")
def tile(w: Writer, step: Step) -> Value:
    spare = len(step.attributes["repeats"]) - step[0].rank
    return w(
        "Tile",
        w.unsqueeze(step[0], list(range(spare))),
        w("Concat", [1] * -spare, step.sizes("repeats"), axis=0),
        rank=step[0].rank + max(spare, 0),
    )


@translates("Repeat")
def repeat(w: Writer, step: Step) -> Value:
    x, counts, axis = step[0], step[1].data, step.get("axis")
    if counts is None or counts.size != 1:
        raise Refused("only one constant count is supported")
    times = int(counts.item())
    places = w("Div", w("Range", 0, w("Mul", w.length(x, axis), times), 1), max(times, 1))
    return w("Gather", x, places, axis=axis)


@translates("Trilu")
def triangle(w: Writer, step: Step) -> Value:
    return w("Trilu", step[0], step.sizes("k"), upper=step.flag("upper"))


@translates("Sort", "ArgSort")
def sort(w: Writer, step: Step) -> Value:
    x, axis = step[0], step.get("axis")
    count = w.shape(x, axis, axis + 1 or None)
    keys, largest = w.wide(x), step.flag("descending")
    if largest and x.dtype.kind == "f":
        keys, largest = w("Neg", x), False  # NaN still comes last.
    order = w("TopK", keys, count, axis=axis, largest=largest, dtype=INT64, output=1)
    return order if step.op == "ArgSort" else w("GatherElements", x, order, axis=axis)


@translates("Scalar")
def number(w: Writer, step: Step) -> Value:
    return step.sizes("integer") if "integer" in step.attributes else step.sizes("real", FLOAT64)


@translates("Full", "Empty")
def full(w: Writer, step: Step) -> Value:
    fill = step.optional(0) or w.constant(np.zeros(()))
    return w(
        "Expand",
        w.cast(fill, step.dtype(fill.dtype)),
        step.sizes("shape"),
        rank=len(step.attributes["shape"]),
    )


@translates("FullLike")
def full_like(w: Writer, step: Step) -> Value:
    fill = step.optional(1) or w.constant(np.zeros(()))
    return w("Expand", w.cast(fill, step.dtype(step[0].dtype)), w.shape(step[0]), rank=step[0].rank)


@translates("Eye")
def eye(w: Writer, step: Step) -> Value:
    rows, columns = (w("Range", 0, step.sizes(name), 1, rank=1) for name in ("rows", "columns"))
    return w.cast(
        w.test("Equal", w("Sub", columns, w.unsqueeze(rows, [1])), step.sizes("k")), step.dtype(FLOAT64)
    )


@translates("Range")
def sequence(w: Writer, step: Step) -> Value:
    given = promoted(step.all)
    bounds = (w.cast(each, FLOAT64 if given.kind == "f" else INT64) for each in step.all)
    return w.cast(w("Range", *bounds, rank=1), step.dtype(INT64 if given == BOOL else given))
