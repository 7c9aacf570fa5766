"""Seeded single nodes, with the attributes and old opsets that ONNX's node tests leave out.

Each maker takes a random generator, and gives an operator, its opset, its inputs and its attributes.
"""

import numpy as np
from onnx import helper, numpy_helper

MAKERS = {}


def maker(function):
    MAKERS[function.__name__] = function
    return function


def floats(r, *shape):
    return r.normal(size=shape).astype(np.float32)


def ints(r, low, high, count=None):
    """From `low` to `high`, both included."""
    return r.integers(low, high + 1, count).tolist()


def one_of(r, *choices):
    return choices[r.integers(len(choices))]


def model_of(op, opset, inputs, attributes, r):
    """The model and what to feed it. The first input's sizes may be symbols, and the others constants."""
    outputs = [f"y{k}" for k in range(attributes.pop("outputs", 1))]
    names = ["" if x is None else f"x{k}" for k, x in enumerate(inputs)]
    graph = helper.make_graph([helper.make_node(op, names, outputs, **attributes)], "g", [], [])
    symbolic, constant, fed = r.random() < 0.5, r.random() < 0.5, []
    for name, x in zip(names, inputs, strict=True):
        if x is not None and fed and constant:
            graph.initializer.append(numpy_helper.from_array(np.asarray(x), name))
        elif x is not None:
            fed.append(x := np.asarray(x))
            shape = [f"d{k}" for k in range(x.ndim)] if symbolic and len(fed) == 1 else x.shape
            graph.input.append(
                helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), shape)
            )
    for name in outputs:
        graph.output.add().name = name
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("ai.onnx.ml", 1)]
    return helper.make_model(graph, ir_version=10, opset_imports=opsets), fed


@maker
def pad(r):
    x, opset, pads = floats(r, 4, 5, 6), one_of(r, 7, 11, 19), ints(r, -1, 2, 6)
    mode = one_of(r, "constant", "reflect", "edge", *["wrap"] * (opset == 19))
    pads = pads if mode == "constant" else [abs(each) for each in pads]
    if opset == 7:
        return "Pad", opset, [x], {"mode": mode, "pads": pads, "value": 1.5}
    return "Pad", opset, [x, pads, np.float32(2)], {"mode": mode}


@maker
def resize(r):
    x, mode = floats(r, 2, 2, *ints(r, 2, 9, 2)), one_of(r, "nearest", "nearest", "linear", "cubic")
    attributes = {
        "mode": mode,
        "coordinate_transformation_mode": one_of(
            r, "half_pixel", "asymmetric", "align_corners", "pytorch_half_pixel"
        ),
        "nearest_mode": one_of(r, "floor", "ceil", "round_prefer_floor", "round_prefer_ceil"),
        "exclude_outside": int(mode == "cubic" and r.random() < 0.5),
    }
    if r.random() < 0.5:
        return "Resize", 13, [x, None, None, [2, 2, *ints(r, 2, 14, 2)]], attributes
    return (
        "Resize",
        11,
        [x, floats(r, 0), np.float32([1, 1, one_of(r, 0.5, 2, 3), one_of(r, 0.7, 1.5, 2)])],
        attributes,
    )


@maker
def old_resize(r):
    x, opset, attributes = (
        floats(r, 1, 2, 5, 6),
        one_of(r, 7, 9, 10),
        {"mode": one_of(r, "nearest", "linear")},
    )
    scales = [1.0, 1.0, one_of(r, 2.0, 1.5), 0.6 if opset == 10 else 2.5]
    if opset == 7:
        return "Upsample", 7, [x], {**attributes, "scales": scales}
    return "Upsample" if opset == 9 else "Resize", opset, [x, np.float32(scales)], attributes


@maker
def transposed_convolution(r):
    rank, groups, strides = ints(r, 1, 3), one_of(r, 1, 1, 2), ints(r, 1, 3, 3)
    attributes = {
        "group": groups,
        "strides": strides[:rank],
        "dilations": ints(r, 1, one_of(r, 1, 1, 2), rank),
    }
    if r.random() < 0.3:
        attributes["auto_pad"] = one_of(r, "SAME_UPPER", "SAME_LOWER", "VALID")
    else:
        attributes |= {
            "pads": ints(r, 0, 1, 2 * rank),
            "output_padding": [ints(r, 0, s - 1) for s in strides[:rank]],
        }
    inputs = [
        floats(r, 2, 4, *ints(r, 2, 4, rank)),
        floats(r, 4, 3, *ints(r, 3, 4, rank)),
        floats(r, 3 * groups),
    ]
    return "ConvTranspose", one_of(r, 11, 22), inputs, attributes


@maker
def pool(r):
    op, rank = one_of(r, "MaxPool", "AveragePool", "LpPool"), ints(r, 1, 3)
    attributes = {
        "kernel_shape": ints(r, 2, 3, rank),
        "strides": ints(r, 1, 3, rank),
        "pads": ints(r, 0, 1, 2 * rank),
    }
    attributes |= {
        "MaxPool": {
            "outputs": 2,
            "storage_order": ints(r, 0, 1),
            "ceil_mode": ints(r, 0, 1),
            "dilations": ints(r, 1, 2, rank),
        },
        "AveragePool": {"count_include_pad": ints(r, 0, 1), "ceil_mode": ints(r, 0, 1)},
        "LpPool": {"p": ints(r, 1, 3)},
    }[op]
    return op, one_of(r, 12, 19), [floats(r, 2, 2, *ints(r, 5, 7, rank))], attributes


@maker
def recurrent(r):
    op, direction = one_of(r, "RNN", "GRU", "LSTM"), one_of(r, "forward", "reverse", "bidirectional")
    count, rows = 1 + (direction == "bidirectional"), 5 * {"RNN": 1, "GRU": 3, "LSTM": 4}[op]
    lengths = one_of(r, None, np.int32(ints(r, 1, 4, 3)))
    inputs = [
        floats(r, 4, 3, 6),
        floats(r, count, rows, 6),
        floats(r, count, rows, 5),
        floats(r, count, 2 * rows),
        lengths,
        floats(r, count, 3, 5),
    ]
    attributes = {
        "direction": direction,
        "hidden_size": 5,
        "outputs": 2 + (op == "LSTM"),
        "clip": one_of(r, None, 1.5),
    }
    if op == "LSTM":
        inputs += [floats(r, count, 3, 5), one_of(r, None, floats(r, count, 15))]
        attributes["input_forget"] = ints(r, 0, 1)
    if op == "GRU":
        attributes |= {
            "linear_before_reset": ints(r, 0, 1),
            "activations": ["Sigmoid", one_of(r, "Tanh", "Softsign")] * count,
        }
    return op, one_of(r, 7, 14), inputs, attributes


@maker
def top_k(r):
    x, axis, k = np.round(floats(r, 7, 9, 33) * 3), ints(r, -3, 2), ints(r, 1, 7)
    if r.random() < 0.3:
        return "TopK", 9, [x], {"axis": axis, "k": k, "outputs": 2}
    return "TopK", 11, [x, [k]], {"axis": axis, "largest": ints(r, 0, 1), "outputs": 2}


@maker
def selection(r):
    x = np.float32(ints(r, 0, 1, (9, 2, 2)))
    return one_of(
        r,
        ("Unique", 11, [x], {"axis": one_of(r, None, 0, -1), "sorted": ints(r, 0, 1), "outputs": 4}),
        ("NonZero", 9, [x], {}),
        ("Compress", 9, [x, r.random(7) < 0.5], {"axis": one_of(r, None, 0)}),
        ("Hardmax", one_of(r, 7, 13), [x], {"axis": ints(r, 0, 2)}),
        ("CumSum", 11, [x, np.int32(ints(r, -3, 2))], {"exclusive": ints(r, 0, 1), "reverse": ints(r, 0, 1)}),
    )


@maker
def indexing(r):
    x, axis, places = floats(r, 3, 4, 5), ints(r, -3, 2), ints(r, -3, 2, (2, 3, 4))
    reduction = {"reduction": one_of(r, "add", "mul", "min", "max")}
    return one_of(
        r,
        ("GatherElements", 11, [x, places], {"axis": axis}),
        ("GatherND", 12, [x, ints(r, -4, 3, (3, 2, ints(r, 1, 2)))], {"batch_dims": ints(r, 1, 1)}),
        ("ScatterElements", 18, [x, places, floats(r, 2, 3, 4)], {"axis": axis, **reduction}),
        ("ScatterND", 18, [x, ints(r, -3, 2, (6, 2)), floats(r, 6, 5)], reduction),
        ("OneHot", 11, [places, np.int64(4), floats(r, 2)], {"axis": axis}),
        ("DepthToSpace", 11, [floats(r, 2, 8, 2, 3)], {"blocksize": 2, "mode": one_of(r, "DCR", "CRD")}),
        ("SpaceToDepth", 7, [floats(r, 2, 2, 4, 6)], {"blocksize": 2}),
    )


@maker
def einsum(r):
    sizes = dict(zip("abcde", ints(r, 1, 9, 5), strict=True))
    terms = ["".join(r.choice(list(sizes), ints(r, 1, 3), replace=False)) for _ in range(ints(r, 1, 3))]
    output = "".join(r.permutation(sorted(set("".join(terms))))[: ints(r, 0, 3)])
    inputs = [floats(r, 2, *map(sizes.get, term)) for term in terms]
    equation = ",".join(f"...{term}" for term in terms) + one_of(r, "", f"->...{output}")
    return "Einsum", 12, inputs, {"equation": equation}


@maker
def norm(r):
    x = floats(r, 2, 6, 3, 4)
    return one_of(
        r,
        ("InstanceNormalization", 7, [x, floats(r, 6), floats(r, 6)], {"epsilon": 0.01}),
        ("GroupNormalization", 21, [x, floats(r, 6), floats(r, 6)], {"num_groups": one_of(r, 1, 2, 3)}),
        ("LRN", 7, [x], {"size": one_of(r, 3, 5), "alpha": 0.5, "beta": one_of(r, 0.75, 0.6)}),
        ("LpNormalization", 7, [x], {"axis": ints(r, -4, 3), "p": ints(r, 1, 2)}),
    )


@maker
def quantized(r):
    def octets(*shape):
        return np.uint8(ints(r, 0, 255, shape or None))

    groups, side, scales = one_of(r, 1, 4), one_of(r, 1, 3), np.float32(r.uniform(0.01, 0.1, 4))
    image, weights = octets(2, 4, 6, 5), octets(4, 4 // groups, side, side)
    window = {"group": groups, "pads": ints(r, 0, 1, 4), "strides": ints(r, 1, 2, 2)}
    return one_of(
        r,
        (
            "MatMulInteger",
            10,
            [octets(2, 3, 700) | 128, octets(700, 5) | 128, octets() // 8, octets(5) // 8],
            {},
        ),
        ("ConvInteger", 10, [image, weights, octets(), octets()], window),
        ("QuantizeLinear", 13, [floats(r, 3, 4) * 5, scales, octets(4)], {"axis": -1}),
        ("DequantizeLinear", 10, [image, scales[0], octets()], {}),
    )


@maker
def sampling(r):
    x, corners = floats(r, 2, 2, 5, 6), np.sort(np.float32(r.uniform(-1, 7, (3, 2, 2))), 1).reshape(3, 4)
    grid = {
        "mode": one_of(r, "bilinear", "nearest", "bicubic"),
        "padding_mode": one_of(r, "zeros", "border", "reflection"),
        "align_corners": ints(r, 0, 1),
    }
    regions = {"output_height": 2, "output_width": 3, "sampling_ratio": ints(r, 0, 2), "spatial_scale": 0.8}
    boxes = [
        np.float32(r.uniform(0, 4, (2, 40, 4))),
        floats(r, 2, 3, 40),
        [ints(r, 1, 50)],
        np.float32([0.3]),
        np.float32([-0.5]),
    ]
    return one_of(
        r,
        ("GridSample", 16, [x, floats(r, 2, 3, 4, 2)], grid),
        ("RoiAlign", one_of(r, 10, 16), [x, corners, [1, 0, 1]], regions),
        ("NonMaxSuppression", 10, boxes, {"center_point_box": ints(r, 0, 1)}),
    )


def forest(r, prefix, scores, low):
    """Three trees, each of three branches and four leaves."""
    leaves = [(tree, node, score) for tree in range(3) for node in range(3, 7) for score in scores]
    return {
        "nodes_treeids": [tree for tree in range(3) for _ in range(7)],
        "nodes_nodeids": [*range(7)] * 3,
        "nodes_modes": [f"BRANCH_{one_of(r, 'LEQ', 'LT', 'GT')}" if k % 7 < 3 else "LEAF" for k in range(21)],
        "nodes_featureids": ints(r, 0, 3, 21),
        "nodes_values": floats(r, 21).tolist(),
        "nodes_truenodeids": [1, 3, 5, 0, 0, 0, 0] * 3,
        "nodes_falsenodeids": [2, 4, 6, 0, 0, 0, 0] * 3,
        "nodes_missing_value_tracks_true": ints(r, 0, 1, 21),
        f"{prefix}_weights": r.uniform(low, 0.33, len(leaves)).tolist(),
        **{
            f"{prefix}_{name}": [leaf[k] for leaf in leaves]
            for k, name in enumerate(("treeids", "nodeids", "ids"))
        },
    }


@maker
def trees(r):
    x, classes = (
        np.where(r.random((9, 4)) < 0.1, np.float32("nan"), floats(r, 9, 4)),
        "TreeEnsembleClassifier",
    )
    op, attributes = one_of(
        r,
        (
            "TreeEnsembleRegressor",
            forest(r, "target", [0, 1], -1)
            | {"n_targets": 2, "base_values": [1.0, 2.0], "aggregate_function": one_of(r, "SUM", "AVERAGE")},
        ),
        (
            classes,
            forest(r, "class", [0, 1, 2], -1)
            | {"classlabels_int64s": [4, 7, 5], "post_transform": one_of(r, "NONE", "SOFTMAX")},
        ),
        (classes, forest(r, "class", [0], 0) | {"classlabels_int64s": [0, 1]}),
        (
            classes,
            forest(r, "class", [0], -0.3)
            | {"classlabels_int64s": [3, 8], "post_transform": "LOGISTIC", "base_values": [0.1]},
        ),
    )
    return op, 13, [x], {**attributes, "domain": "ai.onnx.ml", "outputs": 1 + (op == classes)}


@maker
def linear_models(r):
    weights = {"coefficients": floats(r, 12).tolist(), "intercepts": floats(r, 3).tolist()}
    op, attributes = one_of(
        r,
        ("LinearRegressor", weights | {"targets": 3}),
        (
            "LinearClassifier",
            weights
            | {
                "classlabels_ints": [4, 7, 5],
                "outputs": 2,
                "post_transform": one_of(r, "NONE", "LOGISTIC", "SOFTMAX"),
            },
        ),
        ("Scaler", {"offset": floats(r, 4).tolist(), "scale": floats(r, 4).tolist()}),
        ("Normalizer", {"norm": one_of(r, "MAX", "L1", "L2")}),
    )
    return op, 13, [floats(r, 5, 4)], {**attributes, "domain": "ai.onnx.ml"}
