"""The C that bundles include: scalars at their edges, threads, and the file of weights."""

import itertools
import os
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.special

from bindgen.compiler.emit.bundle import describe
from bindgen.compiler.ir import types
from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import apply
from bindgen.compiler.ir.statements import Program
from bindgen.compiler.ir.tensor import Tensor, constant
from tests.compiler.graphs import Batch, expected, parsed, seeded_inputs
from tests.compiler.running import STRICT, Model, RunError, compiled, dtype_of, library

INTEGER_OPERATIONS = ["add", "sub", "mul", "div", "floordiv", "rem", "min", "max", "shl", "shr", "and", "xor"]
FLOATS = [0, -0.0, 0.5, -1.5, 255.9, -129, 65519.9, 65520, 6e-8, 3e-8, 2**31, -(2**31) - 256, 2**63, 2**64]
FLOATS += [1 + 2**-11 + 2**-40, 1 + 2**-8, 1e300, np.inf, -np.inf, np.nan]


def edges(element):
    if element.is_float:
        with np.errstate(over="ignore"):
            return np.array(FLOATS).astype(element.dtype)
    values = {element.lowest, element.lowest + 1, -1, 0, 1, 2, 7, 8, 63, 64, element.highest}
    return np.array(sorted(each for each in values if each >= element.lowest), element.dtype)


def everything(b, x, y):
    """Every conversion of x and, for integers, every operation on each pair."""
    outputs = [b.cast(x, target) for target in types.TYPES.values() if target is not x.element]
    for op in INTEGER_OPERATIONS if x.element.is_integer else ("min", "max"):
        outputs.append(b.map([*x.shape, *y.shape], x.element, lambda i, j, op=op: apply(op, x[i], y[j])))
    return outputs + [b.map(x.shape, x.element, lambda i, op=op: apply(op, x[i])) for op in ("neg", "abs")]


def test_running_and_folding_agree_at_the_edges_with_no_undefined_behaviour():
    elements, bundles = (*types.INTEGERS, types.FLOAT32, types.FLOAT64), []
    for element in elements:
        b, x, y = Builder(), *(Tensor(element, edges(element).shape) for _ in range(2))
        outputs = [(f"y{k}", each) for k, each in enumerate(everything(b, x, y))]
        bundles.append(
            describe(Program({"a": x, "b": y}, {}, b.body, outputs), f"of_{element}", portable=False)
        )
    path = library(bundles)
    for element in elements:
        values = edges(element)
        folded = everything(Builder(), constant(values, element), constant(values, element))
        for actual, tensor in zip(Model(path, f"of_{element}").run(values, values), folded, strict=True):
            wanted = tensor.data.view(dtype_of(tensor.element.name))
            exact = np.float64 if tensor.element.is_float else wanted.dtype
            np.testing.assert_array_equal(
                actual.astype(exact), wanted.astype(exact), f"{element} to {tensor}"
            )


@pytest.fixture(scope="module")
def batch():
    return Batch(
        {
            "functions": parsed(
                """g (float[n] x) => (float[n] a, float[n] b, float[n] c)
                { a = Exp(x) b = Tanh(x) c = Erf(x) }"""
            ),
            "halves": parsed(
                """g (float16[n] h, float[m] x) => (float[n] a, float16[m] b)
                { a = Cast<to = 1>(h) b = Cast<to = 10>(x) }"""
            ),
            "layers": parsed(
                """g (float[n, 64] x) => (float[n, 64] y)
                { a = MatMul(x, w)  b = Cos(a)  c = MatMul(b, w)  y = Softmax(c) }""",
                w=(64, 64),
            ),
            "sizes": parsed(
                """g (int64[3] shape, int64[1] step) => (float[?, ?, ?] y) {
                all = ConstantOfShape(shape)  y = Slice(all, step, step, axis, step) }""",
                axis=[0],
            ),
            "reshaped": parsed(
                """g (int64[1] shape) => (float[2] y) {
                all = ConstantOfShape(shape)  more = Exp(all)  y = Reshape(more, two) }""",
                two=[2],
            ),
            "divide": parsed("g (int32[n] a, int32[n] b) => (int32[n] y) { y = Div(a, b) }"),
        }
    )


def test_exp_tanh_and_erf_are_within_a_few_units_in_the_last_place(batch):
    sizes = np.concatenate([np.geomspace(1e-44, 1e38, 9999), np.linspace(0, 110, 99999), [np.inf, np.nan]])
    x = np.concatenate([sizes, -sizes]).astype(np.float32)
    for actual, function in zip(batch.run("functions", x), (np.exp, np.tanh, scipy.special.erf), strict=True):
        with np.errstate(over="ignore"):
            np.testing.assert_allclose(actual, function(x.astype(float)).astype(np.float32), 5e-7, 2e-45)


def test_every_float16_and_every_tie_between_two(batch):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        ties = (halves[:-1].astype(np.float32) + halves[1:]) / 2
        floats = np.concatenate([ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
        wide, narrow = batch.run("halves", halves, floats)
        np.testing.assert_array_equal(wide, halves.astype(np.float32))
        np.testing.assert_array_equal(narrow, floats.astype(np.float16))


@pytest.mark.parametrize(
    ("shape", "step", "message"),
    [
        ([1, -1, 1], 1, r"node 'all' \(ConstantOfShape\): a dimension would be -1"),
        ([2**62, 4, 0], 1, "a dimension would be 4611686018427387904"),
        ([2**30, 2**30, 0], 1, r"more than 2\^40 elements"),
        ([1, 1, 1], 0, r"node 'y' \(Slice\): a step is zero"),
    ],
)
def test_sizes_that_cannot_be(batch, shape, step, message):
    with pytest.raises(RunError, match=message):
        batch.run("sizes", np.array(shape), np.array([step]))


@pytest.mark.parametrize("step", [-(2**63), -1, 2**63 - 1])
def test_extreme_slices(batch, step):
    assert batch.run("sizes", np.array([3, 2, 1]), np.array([step]))[0].shape[1:] == (2, 1)


def test_nothing_is_written_to_an_output_that_turns_out_too_small(batch):
    assert batch.run("reshaped", np.array([2]))[0].tolist() == [1, 1]
    with pytest.raises(RunError, match="a tensor of 10000000 elements cannot take a shape of 2"):
        batch.run("reshaped", np.array([10_000_000]))


def test_integer_division(batch):
    a = np.array([-(2**31), -7], np.int32)
    assert batch.run("divide", a, np.array([-1, 2], np.int32))[0].tolist() == [-(2**31), -3]
    with pytest.raises(RunError, match=r"\(Div\): an integer is divided by 0"):
        batch.run("divide", a, np.array([1, 0], np.int32))


def test_many_threads_run_one_model_and_get_the_same_bits(batch):
    inputs = [seeded_inputs(batch.models["layers"], n=n)[0] for n in (1, 50, 700)]
    alone = [batch.run("layers", x)[0] for x in inputs]
    model = Model(batch.path, "the_layers", threads=3)
    with ThreadPoolExecutor(4) as pool:
        for (actual,), wanted in zip(pool.map(model.run, inputs * 10), itertools.cycle(alone)):
            np.testing.assert_array_equal(actual, wanted)
    if (child := os.fork()) == 0:
        same = np.array_equal(model.run(inputs[-1])[0], alone[-1])
        model.close()
        os._exit(int(not same))
    assert os.waitpid(child, 0)[1] == 0
    model.close()


@pytest.mark.parametrize("threads", [0, 257])
def test_a_bad_number_of_threads(batch, threads):
    with pytest.raises(RunError, match="must be from 1 to 256"):
        Model(batch.path, "the_layers", threads=threads)


@pytest.mark.parametrize("portable", [False, True])
def test_the_file_of_weights_is_checked(tmp_path, portable):
    table = (np.arange(1_100_001) % 251).astype(np.uint8)
    model = parsed("g (int64[n] k) => (uint8[n] y) { y = Gather(table, k) }", table=table)
    bundle, file = compiled(model, "heavy", portable=portable), tmp_path / "é" / "weights.safetensors"
    path, whole = library([bundle], (*STRICT, *["-DNDK_PORTABLE"] * portable)), bundle.graph.weights.file

    def opened():
        return Model(path, "heavy", folder=file.parent, threads=None if portable else 1)

    with pytest.raises(RunError, match=r"cannot load weights\.safetensors \(No such file"):
        opened()
    file.parent.mkdir()
    (start,) = struct.unpack("<Q", whole[:8])
    swapped = (
        whole[: start + 8]
        + whole[start + 12 : start + 16]
        + whole[start + 8 : start + 12]
        + whole[start + 16 :]
    )
    for content, cause in (
        (whole[:-1], "size"),
        (whole + b"0", "size"),
        (whole[:-1] + b"!", "checksum"),
        (swapped, "checksum"),
    ):
        file.write_bytes(content)
        with pytest.raises(RunError, match=f"its {cause} is wrong"):
            opened()
    file.write_bytes(whole)
    indexes = np.array([0, 1000, -1])
    np.testing.assert_array_equal(opened().run(indexes), expected(model, indexes))
