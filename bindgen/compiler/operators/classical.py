"""The operators of ai.onnx.ml that scikit-learn's linear models and forests are exported with."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bindgen.compiler.ir.builder import Builder, reduce
from bindgen.compiler.ir.expr import Expr, apply, select
from bindgen.compiler.ir.tensor import Tensor, constant, pick
from bindgen.compiler.ir.types import BOOL, FLOAT32, FLOAT64, INT32, INT64, Refused, Type
from bindgen.compiler.operators.elementwise import sigmoid
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.products import matmul
from bindgen.compiler.operators.shapes import elementwise, fit

_COMPARISONS = {
    "BRANCH_LEQ": Expr.__le__,
    "BRANCH_LT": Expr.__lt__,
    "BRANCH_GTE": Expr.__ge__,
    "BRANCH_GT": Expr.__gt__,
    "BRANCH_EQ": Expr.eq,
    "BRANCH_NEQ": Expr.ne,
}
_MOST_SCORES = 1 << 26


def _table(values: Any, element: Type = FLOAT32) -> Tensor:
    return constant(np.array(values), element)


def _rows(b: Builder, x: Tensor) -> Tensor:
    return x if need_rank(x, 1, 2).rank == 2 else b.reshape(x, [1, x.size])


@operator("ai.onnx.ml.Binarizer")
def binarize(b: Builder, node: Node) -> Tensor:
    return elementwise(b, node[0].element, lambda x: x > node.get("threshold"), node[0])


@operator("ai.onnx.ml.Scaler")
def rescale(b: Builder, node: Node) -> Tensor:
    x = need_rank(node[0], 1, 2)
    offset, scale = (fit(b, _table(node.get(name)), x.shape) for name in ("offset", "scale"))
    return elementwise(b, FLOAT32, lambda each, less, times: (each - less) * times, x, offset, scale)


@operator("ai.onnx.ml.Normalizer")
def normalize(b: Builder, node: Node) -> Tensor:
    x, kind = b.cast(_rows(b, node[0]), FLOAT32), node.choice("norm", "MAX", "L1", "L2")

    def norm(n: Expr, _: Expr) -> Expr:
        if kind == "L2":
            return apply("sqrt", reduce("add", x.shape[1:], lambda k: x[n, k] * x[n, k]))
        return reduce(
            "max" if kind == "MAX" else "add",
            x.shape[1:],
            lambda k: x[n, k] if kind == "MAX" else abs(x[n, k]),
        )

    norms = b.map([x.shape[0], 1], FLOAT32, norm)
    return b.reshape(
        elementwise(b, FLOAT32, lambda each, by: select(by.eq(0), each, each / by), x, norms), node[0].shape
    )


@operator("ai.onnx.ml.ArrayFeatureExtractor")
def extract(b: Builder, node: Node) -> Tensor:
    x, columns = node[0] if node[0].rank > 1 else _rows(b, node[0]), node[1]
    b.check_each(
        columns, lambda i: (i >= 0) & (i < x.shape[-1]), "there is no feature {} among {}", x.shape[-1]
    )
    return b.map([*x.shape[:-1], columns.size], x.element, lambda *at: x[*at[:-1], columns.flat(at[-1])])


def _transformed(b: Builder, node: Node, scores: Tensor) -> Tensor:
    kind, count = node.choice("post_transform", "NONE", "LOGISTIC", "SOFTMAX"), scores.shape[1:]
    if kind != "SOFTMAX":
        return elementwise(b, FLOAT32, sigmoid if kind == "LOGISTIC" else lambda each: each, scores)
    tops = b.map(
        [scores.shape[0], 1], scores.element, lambda n, _: reduce("max", count, lambda k: scores[n, k])
    )
    powers = elementwise(b, FLOAT32, lambda each, top: apply("exp", each - top), scores, tops)
    totals = b.map(tops.shape, FLOAT32, lambda n, _: reduce("add", count, lambda k: powers[n, k]))
    return elementwise(b, FLOAT32, Expr.__truediv__, powers, totals)


def _labels(node: Node, name: str) -> list[int]:
    if node.get("classlabels_strings", None):
        raise Refused("the element type string is not supported; number the classes")
    if len(labels := node.get(name)) < 2:
        raise Refused("it needs two classes or more")
    return list(labels)


def _best(b: Builder, scores: Tensor, labels: Sequence[int]) -> Tensor:
    table, count = _table(labels, INT64), len(labels)
    tops = b.map(scores.shape[:1], scores.element, lambda n: reduce("max", [count], lambda k: scores[n, k]))
    return b.map(
        tops.shape,
        INT64,
        lambda n: table[reduce("min", [count], lambda k: select(scores[n, k] < tops[n], count - 1, k))],
    )


def _linear(b: Builder, node: Node, count: int) -> Tensor:
    x, weights, intercepts = _rows(b, node[0]), node.get("coefficients"), node.get("intercepts", None)
    if count < 1 or len(weights) % count or (intercepts and len(intercepts) != count):
        raise Refused(f"its coefficients and intercepts are not for {count} scores")
    y = matmul(b, b.cast(x, FLOAT32), _table(np.reshape(weights, (count, -1)).T))
    return elementwise(b, FLOAT32, Expr.__add__, y, _table(intercepts)) if intercepts else y


@operator("ai.onnx.ml.LinearRegressor")
def linear_regression(b: Builder, node: Node) -> Tensor:
    node.choice("post_transform", "NONE")
    return _linear(b, node, node.get("targets"))


@operator("ai.onnx.ml.LinearClassifier")
def linear_classes(b: Builder, node: Node) -> list[Tensor]:
    node.read.add("multi_class")
    labels = _labels(node, "classlabels_ints")
    scores = _linear(b, node, len(labels))
    return [_best(b, scores, labels), _transformed(b, node, scores)]


def _columns(node: Node, *names: str) -> list[tuple[Any, ...]]:
    """Attributes that list the same things, as rows."""
    lists = [node.get(name) for name in names]
    if len({len(each) for each in lists}) != 1:
        raise Refused(f"{', '.join(names)} differ in length")
    return list(zip(*lists, strict=True))


def _forest(b: Builder, node: Node, prefix: str, count: int) -> tuple[Tensor, int]:
    """The sum over the trees of the `count` scores of each row's leaf, and the number of trees."""
    x, node.read = _rows(b, node[0]), node.read | {"nodes_hitrates"}
    fields = ("treeids", "nodeids", "modes", "featureids", "values", "truenodeids", "falsenodeids")
    nodes = _columns(node, *(f"nodes_{each}" for each in fields))
    numbers = {(tree, own): k for k, (tree, own, *_) in enumerate(nodes)}
    missing = node.get("nodes_missing_value_tracks_true", None) or [0] * len(nodes)
    if not 0 < len(nodes) * count <= _MOST_SCORES or len(missing) != len(nodes):
        raise Refused(f"it cannot have {len(nodes)} nodes of {count} scores")
    used = [mode for mode in _COMPARISONS if any(each[2] == mode for each in nodes)] or ["BRANCH_LEQ"]
    # For each node: its comparison, or -1 for a leaf, its feature and its two children.
    links, weights, roots = np.full((len(nodes), 4), -1), np.zeros((len(nodes), count)), dict[int, int]()
    try:
        for k, (tree, _, mode, feature, _, yes, no) in enumerate(nodes):
            roots.setdefault(tree, k)
            if mode != "LEAF":
                links[k] = used.index(mode), range(2**31)[feature], numbers[tree, yes], numbers[tree, no]
        for tree, own, score, weight in _columns(
            node, *(f"{prefix}_{each}" for each in ("treeids", "nodeids", "ids", "weights"))
        ):
            weights[numbers[tree, own], score if count > 1 else 0] += weight
    except (LookupError, ValueError):
        raise Refused("its trees name a node, a mode or a score that does not exist") from None
    b.check(x.shape[1] > int(links[:, 1].max()), "the trees need more than {} features", x.shape[1])
    link, leaves, first = _table(links, INT32), _table(weights), _table(list(roots.values()), INT32)
    limits, nan_passes = _table([each[4] for each in nodes]), _table(missing, BOOL)
    sums = b.buffer([x.shape[0], count], FLOAT64)
    with b.loops([len(roots), x.shape[0]]) as (tree, n):
        at = b.variable(first[tree], INT64)
        with b.loop(len(nodes)):
            b.break_if(link[at, 0] < 0)
            value = b.let(x[n, link[at, 1]].to(FLOAT64))
            passes = pick([_COMPARISONS[mode](value, limits[at]) for mode in used], link[at, 0])
            b.assign(at, select(passes | (value.ne(value) & nan_passes[at]), link[at, 2], link[at, 3]))
        with b.loop(count) as column:
            b.store(sums, [n, column], sums[n, column] + leaves[at, column])
    return sums, len(roots)


def _based(b: Builder, node: Node, sums: Tensor, divisor: int = 1) -> Tensor:
    base = fit(b, _table(node.get("base_values", None) or [0]), sums.shape)
    return elementwise(b, FLOAT64, lambda each, more: each / divisor + more, sums, base)


@operator("ai.onnx.ml.TreeEnsembleRegressor")
def forest_regression(b: Builder, node: Node) -> Tensor:
    node.choice("post_transform", "NONE")
    sums, trees = _forest(b, node, "target", node.get("n_targets"))
    averages = node.choice("aggregate_function", "SUM", "AVERAGE") == "AVERAGE"
    return b.cast(_based(b, node, sums, trees if averages else 1), FLOAT32)


@operator("ai.onnx.ml.TreeEnsembleClassifier")
def forest_classes(b: Builder, node: Node) -> list[Tensor]:
    labels = _labels(node, "classlabels_int64s")
    if len(labels) > 2:
        scores = _based(b, node, _forest(b, node, "class", len(labels))[0])
        return [_best(b, scores, labels), _transformed(b, node, scores)]
    # Two classes have one score: the second's probability, or else its logit.
    probable = min(node.get("class_weights"), default=0) >= 0
    node.choice("post_transform", "NONE" if probable else "LOGISTIC")
    if len(set(node.get("class_ids"))) != 1:
        raise Refused("two classes must have one score")
    score = _based(b, node, _forest(b, node, "class", 1)[0])
    scores = b.map(
        [score.shape[0], 2], FLOAT32, lambda n, k: select(k.eq(1), score[n, 0], probable - score[n, 0])
    )
    return [_best(b, scores, labels), _transformed(b, node, scores)]
