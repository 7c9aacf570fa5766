"""The operations of neural networks, and matrix products."""

import math
import string

import numpy as np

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


def _operands(w: Writer, step: Step, count: int) -> list[Value | None]:
    """In their common type. Those that are absent stay so."""
    given = [step.optional(k) for k in range(count)]
    return [each and w.cast(each, promoted(given)) for each in given]


def _filled(w: Writer, given: Value | None, fill: int, x: Value, axis: int) -> Value:
    """A weight or a bias that may be absent."""
    return given or w("Expand", w.constant(np.array(fill, x.dtype)), w.shape(x, axis, axis + 1 or None))


def _product(w: Writer, x: Value, y: Value) -> Value:
    rank = max(x.rank, y.rank, 2) - (x.rank == 1) - (y.rank == 1)
    return w.cast(w("MatMul", w.wide(x), w.wide(y), rank=rank), x.dtype)


@translates("MatMul")
def matrix_product(w: Writer, step: Step) -> Value:
    return _product(w, *alike(w, step.all))


@translates("TensorDot")
def tensor_product(w: Writer, step: Step) -> Value:
    x, y = alike(w, step.all)
    left, right = list(string.ascii_lowercase[: x.rank]), list(string.ascii_uppercase[: y.rank])
    for one, other in zip(step.get("axes1"), step.get("axes2"), strict=True):
        right[other] = left[one]
    kept = [each for each in left + right if (each in left) != (each in right)]
    equation = f"{''.join(left)},{''.join(right)}->{''.join(kept)}"
    return w.cast(w("Einsum", w.wide(x), w.wide(y), equation=equation, rank=len(kept)), x.dtype)


@translates("Linear")
def linear(w: Writer, step: Step) -> Value:
    x, weight, bias = _operands(w, step, 3)
    y = w("MatMul", x, w("Transpose", weight), rank=step[0].rank)
    return w("Add", y, bias) if bias else y


@translates("Conv")
def convolution(w: Writer, step: Step) -> Value:
    return w(
        "Conv",
        *_operands(w, step, 3),
        **{name: step.get(name) for name in ("strides", "pads", "dilations", "group")},
    )


@translates("MaxPool", "AveragePool")
def pool(w: Writer, step: Step) -> Value:
    window = {name: step.get(name) for name in ("kernel_shape", "strides", "pads")}
    return w(step.op, step[0], **window, count_include_pad=1 if step.op == "AveragePool" else None)


@translates("BatchNorm")
def batch_norm(w: Writer, step: Step) -> Value:
    _, weight, bias, mean, variance = _operands(w, step, 5)
    x = w.cast(step[0], promoted(step.inputs))
    weight, bias = _filled(w, weight, 1, x, 1), _filled(w, bias, 0, x, 1)
    return w("BatchNormalization", x, weight, bias, mean, variance, epsilon=step.get("epsilon"))


@translates("LayerNormalization")
def layer_norm(w: Writer, step: Step) -> Value:
    _, weight, bias = _operands(w, step, 3)
    x, epsilon = w.cast(step[0], promoted(step.inputs)), step.get("epsilon")
    weight = _filled(w, weight, 1, x, -1)
    if x.dtype != FLOAT64:
        return w("LayerNormalization", x, weight, bias, epsilon=epsilon)
    # ONNX's own would take the statistics in float32.
    centred = w("Sub", x, w("ReduceMean", x, [-1]))
    variance = w("ReduceMean", w("Mul", centred, centred), [-1])
    y = w("Mul", w("Div", centred, w("Sqrt", w("Add", variance, epsilon))), weight)
    return w("Add", y, bias) if bias else y


@translates("Dropout")
def dropout(w: Writer, step: Step) -> Value:
    return step[0]


@translates("LeakyRelu")
def leaky_relu(w: Writer, step: Step) -> Value:
    x, slope = step[0], step.get("alpha")
    # ONNX's attributes are float32.
    return w("PRelu", x, slope) if x.dtype == FLOAT64 else w("LeakyRelu", x, alpha=slope)


@translates("Softmax", "LogSoftmax")
def softmax(w: Writer, step: Step) -> Value:
    return w(step.op, step[0], axis=step.get("axis"))


@translates("Attention")
def attention(w: Writer, step: Step) -> Value:
    (query, key, value), mask = alike(w, [step[0], step[1], step[2]]), step.optional(3)
    scale = w("Reciprocal", w("Sqrt", w.cast(w.length(query, 3), query.dtype)))
    scores = w("Mul", w("MatMul", query, w("Transpose", key, perm=[0, 1, 3, 2])), scale)
    zero, bias = w.constant(np.zeros((), query.dtype)), None
    if mask:
        bias = w.where(mask, zero, -math.inf) if mask.dtype == BOOL else w.cast(mask, query.dtype)
    if step.flag("is_causal"):
        queries, keys = (w("Range", 0, w.length(each, 2), 1, rank=1) for each in (query, key))
        bias = w.where(w.test("Greater", keys, w.unsqueeze(queries, [1])), -math.inf, bias or zero)
    return w("MatMul", w("Softmax", w("Add", scores, bias) if bias else scores, axis=-1), value)


def _from_zero(w: Writer, indexes: Value, count: Value) -> Value:
    """ONNX would count a negative index from the end, so it is moved out of range."""
    indexes = w.cast(indexes, INT64)
    return w.where(w.test("Less", indexes, 0), w("Min", indexes, w("Sub", -1, count)), indexes)


@translates("IndexesBelow")
def indexes_below(w: Writer, step: Step) -> Value:
    count = step.sizes("count")
    return w("Gather", w("Range", 0, count, 1), _from_zero(w, step[0], count), rank=step[0].rank)


@translates("ScoreOfClass")
def score_of_class(w: Writer, step: Step) -> Value:
    classes = w.unsqueeze(_from_zero(w, step[1], w.length(step[0], -1)), [-1])
    return w("Squeeze", w("GatherElements", step[0], classes, axis=-1), [-1], rank=step[1].rank)
