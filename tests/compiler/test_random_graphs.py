"""Seeded random graphs of views, arithmetic and kernels, beside ONNX Runtime. They meet in the passes."""

import random

import numpy as np
import pytest

from tests.compiler.graphs import Batch, assert_same, expected, parsed


class Graph:
    """Grows by steps that fit the shapes which its one input gives."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        shape = [self.random.choice([1, 2, 3, 4, 6, 17]) for _ in range(self.random.randint(2, 4))]
        self.input = np.random.default_rng(seed).normal(size=shape).astype(np.float32)
        self.sizes = [self.random.choice([str(size), f"d{axis}"]) for axis, size in enumerate(shape)]
        self.shapes, self.lines, self.constants = {"x": tuple(shape)}, [], {}
        steps = [getattr(self, name) for name in dir(self) if name.startswith("step_")]
        while len(self.lines) < 14:
            name = self.random.choice(list(self.shapes)[-3:])
            if np.prod(self.shapes[name]) < 20000 or self.random.random() < 0.05:
                self.random.choice(steps)(
                    name, self.shapes[name], self.random.randrange(len(self.shapes[name]))
                )

    def model(self):
        outputs = dict.fromkeys([list(self.shapes)[-1], self.random.choice(list(self.shapes)[1:])])
        listed = ", ".join(f"float[{', '.join('?' * len(self.shapes[name]))}] {name}" for name in outputs)
        text = f"g (float[{', '.join(self.sizes)}] x) => ({listed}) {{ {'  '.join(self.lines)} }}"
        return parsed(text, **self.constants)

    def add(self, op, shape, *inputs):
        names = [
            each if isinstance(each, str) else f"c{len(self.constants) + k}_{len(self.lines)}"
            for k, each in enumerate(inputs)
        ]
        self.constants |= {
            n: each for n, each in zip(names, inputs, strict=True) if not isinstance(each, str)
        }
        name = f"t{len(self.lines)}"
        self.lines.append(f"{name} = {op}({', '.join(names)})")
        self.shapes[name] = tuple(shape)

    def step_unary(self, x, shape, axis):
        self.add(
            self.random.choice(["Relu", "Tanh", "Sigmoid", "Neg", "Erf", f"Softmax<axis = {axis}>"]), shape, x
        )

    def step_constant(self, x, shape, axis):
        other = tuple(
            size if k == 0 or self.random.random() < 0.2 else 1 for k, size in enumerate(shape[axis:])
        )
        self.add(self.random.choice(["Add", "Sub", "Mul"]), shape, *self.random.sample([x, other], 2))

    def step_binary(self, x, shape, _):
        fits = [
            n
            for n, s in self.shapes.items()
            if all(a in (b, 1) for a, b in zip(s[::-1], shape[::-1], strict=False)) and len(s) <= len(shape)
        ]
        self.add(self.random.choice(["Add", "Add", "Mul", "Max"]), shape, x, self.random.choice(fits))

    def step_transpose(self, x, shape, _):
        order = self.random.sample(range(len(shape)), len(shape))
        self.add(f"Transpose<perm = {order}>", [shape[k] for k in order], x)

    def step_reshape(self, x, shape, axis):
        if shape[axis] % 2 == 0 and len(shape) < 5:
            new = [*shape[:axis], 2, shape[axis] // 2, *shape[axis + 1 :]]
        else:
            new = [*shape[:axis], int(np.prod(shape[axis : axis + 2])), *shape[axis + 2 :]]
        self.add("Reshape", new, x, [*[0] * axis, -1, *new[axis + 1 :]])

    def step_slice(self, x, shape, axis):
        start, end, step = self.random.choice(
            [(1, 99, 1), (-1, -99, -1), (0, -1, 2), (-2, 0, -3), (-1, 2**63 - 1, 1)]
        )
        if count := len(range(shape[axis])[start:end:step]):
            self.add("Slice", [*shape[:axis], count, *shape[axis + 1 :]], x, [start], [end], [axis], [step])

    def step_concat(self, x, shape, axis):
        other = self.random.choice([name for name, each in self.shapes.items() if each == shape])
        self.add(f"Concat<axis = {axis}>", [*shape[:axis], 2 * shape[axis], *shape[axis + 1 :]], other, x)

    def step_gather(self, x, shape, axis):
        indexes = [self.random.randrange(-shape[axis], shape[axis]) for _ in range(3)]
        self.add(f"Gather<axis = {axis}>", [*shape[:axis], 3, *shape[axis + 1 :]], x, indexes)

    def step_reduce(self, x, shape, axis):
        op = self.random.choice(["ReduceMean", "ReduceSum", "ReduceMax"])
        self.add(op, [*shape[:axis], 1, *shape[axis + 1 :]], x, [axis])

    def step_dense(self, x, shape, _):
        self.add("MatMul", [*shape[:-1], 18], x, (shape[-1], 18))

    def step_product(self, x, shape, _):
        if len(shape) > 1:
            order = [*range(len(shape) - 2), len(shape) - 1, len(shape) - 2]
            self.add(f"Transpose<perm = {order}>", [shape[k] for k in order], x)
            self.add("MatMul", [*shape[:-1], shape[-2]], x, list(self.shapes)[-1])

    def step_convolution(self, x, shape, _):
        if len(shape) in (3, 4):
            weights = (5, shape[1], *[3] * (len(shape) - 2))
            self.add('Conv<auto_pad = "SAME_LOWER">', [shape[0], 5, *shape[2:]], x, weights, (5,))

    def step_layer_norm(self, x, shape, _):
        self.add("LayerNormalization<epsilon = 0.1>", shape, x, shape[-1:], shape[-1:])


def assert_within_rounding(actual, model, x):
    """Where terms cancel, ONNX Runtime's own answer moves with the input's last bit. So may ours."""
    wanted = expected(model, x)
    try:
        assert_same(actual, wanted, 1e-3)
    except AssertionError:
        ways = np.random.default_rng(0).choice(np.float32([-np.inf, np.inf]), (4, *x.shape))
        nearby = zip(*(expected(model, np.nextafter(x, way)) for way in ways), strict=True)
        for one, other, others in zip(actual, wanted, nearby, strict=True):
            spread = np.abs(np.array(others) - other).max(axis=0)
            assert one.shape == other.shape
            np.testing.assert_array_less(np.abs(one - other), spread + 1e-3 * (1 + np.abs(other)))


@pytest.mark.parametrize("first", [0, *(pytest.param(k, marks=pytest.mark.full) for k in range(40, 800, 40))])
def test_random_graphs(first):
    graphs = {f"seed{seed}": Graph(seed) for seed in range(first, first + 40)}
    batch = Batch({name: graph.model() for name, graph in graphs.items()})
    for name, graph in graphs.items():
        try:
            assert_within_rounding(batch.run(name, graph.input, threads=2), batch.models[name], graph.input)
        except Exception as error:
            error.add_note("\n".join([name, str(graph.sizes), str(graph.input.shape), *graph.lines]))
            raise
