"""A tiny ONNX model, written as protobuf bytes, and the same sums in plain arithmetic.

scores = Relu(rows @ WEIGHTS + BIAS) and labels = ArgMax(scores). Every number is exact as a 32-bit float.
"""

import struct

WEIGHTS = [[1.0, -2.0], [0.5, 3.0], [-1.0, 0.25]]
BIAS = [0.5, -1.0]

FLOAT, INT64 = 1, 7
INT_ATTRIBUTE = 2


def scores(row):
    columns = zip(*WEIGHTS, strict=True)
    sums = (sum(x * w for x, w in zip(row, column, strict=True)) for column in columns)
    return [max(0.0, total + bias) for total, bias in zip(sums, BIAS, strict=True)]


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields):
    """Each field is its number in onnx.proto, and an integer, a string or bytes."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(content)) + content
    return encoded


def _node(operator, inputs, output, **attributes):
    described = (_message((1, name), (3, value), (20, INT_ATTRIBUTE)) for name, value in attributes.items())
    return _message(
        *((1, each) for each in inputs), (2, output), (4, operator), *((5, each) for each in described)
    )


def _constant(name, shape, values):
    content = struct.pack(f"<{len(values)}f", *values)
    return _message(*((1, each) for each in shape), (2, FLOAT), (8, name), (9, content))


def _port(name, element, *shape):
    dimensions = _message(*((1, _message((2 if isinstance(each, str) else 1, each))) for each in shape))
    return _message((1, name), (2, _message((1, _message((1, element), (2, dimensions))))))


def model():
    graph = _message(
        (1, _node("Gemm", ["rows", "weights", "bias"], "sums")),
        (1, _node("Relu", ["sums"], "scores")),
        (1, _node("ArgMax", ["scores"], "labels", axis=1, keepdims=0)),
        (2, "classifier"),
        (5, _constant("weights", [3, 2], [each for row in WEIGHTS for each in row])),
        (5, _constant("bias", [2], BIAS)),
        (11, _port("rows", FLOAT, "count", 3)),
        (12, _port("scores", FLOAT, "count", 2)),
        (12, _port("labels", INT64, "count")),
    )
    ir_version, operator_set = 8, _message((2, 13))
    return _message((1, ir_version), (7, graph), (8, operator_set))
