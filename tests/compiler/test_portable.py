"""Bundles under strict compilers, sanitizers and WebAssembly."""

import re

import numpy as np
import onnx
import pytest

import bindgen
from tests.compiler.graphs import assert_same, expected, parsed, seeded_inputs
from tests.compiler.program import run_native, run_webassembly
from tests.compiler.running import STRICT
from tests.support.process import run

# It uses every kernel, a file of weights and a loop.
MODEL = parsed(
    """g (float[n, 3, 14, 14] x, int64 count) => (float[n, 9, 32] y, float[n, 9, 9] z) {
    a = Conv<pads = [1, 1, 1, 1]>(x, first)  r = Relu(a)  b = Conv<pads = [1, 1, 1, 1]>(r, second)
    c = Conv<group = 32>(b, deep)  p = MaxPool<kernel_shape = [4, 4], strides = [4, 4]>(c)
    m = GlobalAveragePool(p)  d = Sub(p, m)  f = Reshape(d, flat)  t = Transpose<perm = [0, 2, 1]>(f)
    l = LayerNormalization(t, gain)  wide = MatMul(l, up)  g = Gelu(wide)  q = MatMul(g, down)
    s = MatMul(q, f)  w = Softmax(s)  o = MatMul(w, l)  z = MatMul(o, f)
    y = Loop(count, yes, o) <body = b (int64 i, bool go, float[n, 9, 32] u) => (bool on, float[n, 9, 32] v) {
        on = Identity(go)  e = Tanh(u)  v = Add(e, l) }> }""",
    20,
    first=(32, 3, 3, 3),
    second=(32, 32, 3, 3),
    deep=(32, 1, 3, 3),
    gain=(32,),
    up=(32, 4100),
    down=(4100, 32),
    flat=[0, 32, -1],
    yes=True,
)
INPUTS = [seeded_inputs(MODEL, n=2)[0], np.array(3)]
SANITIZERS = ("-g", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all")
FULL = pytest.mark.full


def bundle(folder, **options):
    onnx.save(MODEL, folder / "mixed.onnx")
    bindgen.compile(folder / "mixed.onnx", out=folder, **options)
    return folder / "c"


def check(outputs):
    assert_same(outputs, [each.ravel().astype(float) for each in expected(MODEL, *INPUTS)])


@pytest.mark.parametrize(
    ("compiler", "shape"),
    [
        pytest.param(("gcc", "-O0", *SANITIZERS), {}, marks=FULL),
        (("clang", "-O0"), {"n": 2}),
        pytest.param(("gcc", "-O2"), {}, marks=FULL),
        pytest.param(("gcc", "-O2", *SANITIZERS), {"n": 2}, marks=FULL),
        pytest.param(("clang", "-O2"), {}, marks=FULL),
    ],
)
def test_strict_c99(tmp_path, compiler, shape):
    folder = bundle(tmp_path, portable=True, shape=shape)
    check(run_native(folder, INPUTS, *compiler, *STRICT))


@FULL
@pytest.mark.parametrize(
    "compiler",
    [
        ("gcc", "-O2"),
        ("clang", "-O2"),
        ("gcc", "-O1", *SANITIZERS),
        ("gcc", "-O1", "-fsanitize=thread"),
        ("gcc", "-O2", "-DNDK_BASELINE"),
    ],
)
def test_the_default_bundle_on_threads(tmp_path, compiler):
    check(run_native(bundle(tmp_path), INPUTS, *compiler, "-Wall", "-Wextra", "-Werror", "-pthread"))


@FULL
@pytest.mark.parametrize("shape", [{}, {"n": 2}])
def test_webassembly(tmp_path, shape):
    check(run_webassembly(bundle(tmp_path, portable=True, shape=shape), INPUTS))


def test_fixed_shapes_need_no_allocator_and_no_global_state(tmp_path):
    sources = bundle(tmp_path, portable=True, shape={"n": 2}).glob("*.c")
    run("cc", "-std=c99", "-fno-pic", "-r", *sources, "-o", tmp_path / "all.o")
    symbols = re.findall(r"(\w) (\S+)$", run("nm", tmp_path / "all.o").stdout, re.MULTILINE)
    assert {kind for kind, _ in symbols} == set("TtrU")
    assert [
        name for kind, name in symbols if kind == "U" and re.search("alloc|free|mmap|pthread", name)
    ] == []
    assert all(name.startswith("mixed_") for kind, name in symbols if kind == "T")
