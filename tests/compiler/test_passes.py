"""Each pass does its work, in the forms that exporters use, and the answers stay ONNX Runtime's."""

import re

import numpy as np
import pytest

from tests.compiler.graphs import Batch, parsed, seeded_inputs

ROWS = "g (float[n, t, 32] x) => (float[n, t, ?] y)"
IMAGE = "g (float[n, 32, t, 13] x) => (float[n, ?, ?, ?] y)"
DENSE = {"w": (32, 32), "c": (32,), "half": 0.5, "one": 1.0, "two": 2.0, "three": 3.0}
NORM = {"g": (32,), "c": (32,), "two": 2.0, "e": 1e-5}
CONV = {"w": (32, 32, 3, 3), "s": (32,), "c": (32,), "m": (32,), "v": np.linspace(0.5, 2, 32, dtype="f")}
HEADS = {"wq": (32, 32), "wk": (32, 32), "wv": (32, 32), "split": [0, 0, 4, 8], "join": [0, 0, 32]}


def attention(scores, ending="p = Softmax<axis = -1>(s)", **more):
    return parsed(
        f"""g (float[n, t, 32] x, int64[n, 1, 1, t] keep) => (float[n, t, 32] y) {{
        a = MatMul(x, wq)  a4 = Reshape(a, split)  q = Transpose<perm = [0, 2, 1, 3]>(a4)
        b = MatMul(x, wk)  b4 = Reshape(b, split)  k = Transpose<perm = [0, 2, 3, 1]>(b4)
        c = MatMul(x, wv)  c4 = Reshape(c, split)  v = Transpose<perm = [0, 2, 1, 3]>(c4)
        mask = Cast<to = 1>(keep)  {scores}  {ending}
        o = MatMul(p, v)  o4 = Transpose<perm = [0, 2, 1, 3]>(o)  y = Reshape(o4, join) }}""",
        **HEADS,
        **more,
    )


# Each model, and the kernels and loops that it should come to.
CASES = {
    "gelu_erf": (
        parsed(
            ROWS
            + """{ p = MatMul(x, w)  h = Add(c, p)  d = Div(h, root)  f = Erf(d)  g = Add(f, one)
            m = Mul(h, g)  y = Mul(m, half) }""",
            root=2**0.5,
            **DENSE,
        ),
        "GELU gemm_packed",
    ),
    "gelu_tanh": (
        parsed(
            ROWS
            + """{ h = MatMul(x, w)  a = Mul(h, half)  p = Pow(h, three)  q = Mul(p, k)  r = Add(h, q)
            s = Mul(r, root)  t = Tanh(s)  u = Add(t, one)  y = Mul(a, u) }""",
            k=0.044715,
            root=0.7978845608,
            **DENSE,
        ),
        "GELU_TANH gemm_packed",
    ),
    "nearly_gelu": (
        parsed(
            ROWS
            + """{ h = MatMul(x, w)  d = Div(h, root)  f = Erf(d)  g = Add(f, one)  m = Mul(h, g)
            y = Mul(m, half) }""",
            root=1.4143,
            **DENSE,
        ),
        "gemm_packed loop",
    ),
    "silu_after_residual": (
        parsed(ROWS + "{ p = MatMul(x, w)  h = Add(p, x)  s = Sigmoid(h)  y = Mul(h, s) }", **DENSE),
        "SILU gemm_packed",
    ),
    "product_read_twice": (
        parsed(ROWS + "{ p = MatMul(x, w)  r = Relu(p)  q = MatMul(r, w)  y = Sub(p, q) }", **DENSE),
        "gemm_packed loop gemm_packed loop",
    ),
    "layer_norm": (
        parsed(
            ROWS
            + """{ m = ReduceMean<axes = [-1]>(x)  d = Sub(x, m)  p = Pow(d, two)
            v = ReduceMean<axes = [2]>(p)
            a = Add(v, e)  s = Sqrt(a)  z = Div(d, s)  h = Mul(z, g)  y = Add(h, c) }""",
            11,
            **NORM,
        ),
        "layer_norm",
    ),
    "layer_norm_by_reciprocal": (
        parsed(
            ROWS
            + """{ m = ReduceMean<axes = [-1]>(x)  d = Sub(x, m)  p = Mul(d, d)
            v = ReduceMean<axes = [-1]>(p)
            a = Add(e, v)  s = Sqrt(a)  r = Reciprocal(s)  again = Sub(x, m)  y = Mul(r, again) }""",
            13,
            **NORM,
        ),
        "layer_norm",
    ),
    "variance_of_another_axis": (
        parsed(
            ROWS
            + """{ m = ReduceMean<axes = [2]>(x)  d = Sub(x, m)  p = Mul(d, d)
            v = ReduceMean<axes = [1, 2]>(p)
            a = Add(v, e)  s = Sqrt(a)  y = Div(d, s) }""",
            13,
            **NORM,
        ),
        "global_average loop loop global_average loop loop",
    ),
    "attention": (
        attention("r = MatMul(q, k)  d = Div(r, root)  s = Add(d, mask)", root=8**0.5),
        "gemm_packed gemm_packed gemm_packed loop attention",
    ),
    "attention_scaled_first": (
        attention("qs = Mul(q, root)  ks = Mul(k, root)  s = MatMul(qs, ks)", root=8**-0.25),
        "gemm_packed gemm_packed gemm_packed attention",
    ),
    "attention_masked_by_where": (
        attention("r = MatMul(q, k)  hidden = Cast<to = 9>(keep)  s = Where(hidden, low, r)", low=-3e38),
        "gemm_packed gemm_packed gemm_packed loop attention",
    ),
    "attention_with_empty_rows": (
        attention(
            "r = MatMul(q, k)  hidden = Cast<to = 9>(keep)  m = Where(hidden, low, zero)  s = Add(r, m)",
            "u = Softmax(s)  none = IsNaN(u)  p = Where(none, zero, u)",
            low=-np.inf,
            zero=0.0,
        ),
        "gemm_packed gemm_packed gemm_packed loop attention loop",
    ),
    "softmax_over_queries": (
        attention("s = MatMul(q, k)", "p = Softmax<axis = 2>(s)"),
        "gemm_packed gemm_packed gemm_packed gemm softmax gemm loop",
    ),
    "residual_block": (
        parsed(
            IMAGE
            + """{ a = Conv<pads = [1, 1, 1, 1]>(x, w)  b = BatchNormalization(a, s, c, m, v)  r = Relu(b)
            d = Conv<pads = [1, 1, 1, 1]>(r, w, c)  e = Add(d, r)  f = Relu(e)
            p = MaxPool<kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 1, 1]>(f)
            y = GlobalAveragePool(p) }""",
            **CONV,
        ),
        "loop RELU winograd RELU winograd max_pool_nhwc global_average",
    ),
    "two_convolutions_meet": (
        parsed(
            IMAGE
            + """{ a = Conv(x, one, c)  b = Conv(x, one, s)  e = Add(a, b)  f = Relu(e)
            y = GlobalAveragePool(f) }""",
            one=(32, 32, 1, 1),
            **CONV,
        ),
        "loop conv RELU conv global_average",
    ),
    "layout_through_concat_and_gate": (
        parsed(
            IMAGE
            + """{ a = Conv<group = 32, auto_pad = "SAME_UPPER">(x, deep)  h = HardSwish(a)
            p = GlobalAveragePool(h)  gate = HardSigmoid(p)  e = Mul(h, gate)  j = Concat<axis = 1>(e, h)
            k = Conv<strides = [2, 1], group = 2>(j, wide)  l = Clip(k, low, high)
            y = GlobalAveragePool(l) }""",
            deep=(32, 1, 3, 3),
            wide=(10, 32, 1, 2),
            low=0.0,
            high=0.25,
        ),
        "loop HARD_SWISH depthwise global_average loop loop loop CLIP conv global_average",
    ),
    "shapes_and_constants": (
        parsed(
            ROWS
            + """{ s = Shape(x)  n = Gather(s, first)  t = Gather(s, second)  rows = Mul(n, t)
            flat = Concat<axis = 0>(rows, rest)  r = Reshape(x, flat)  unused = Exp(r)
            wt = Transpose(w)  ws = Mul(wt, two)  p = Gemm(r, ws, c)  y = Reshape(p, s) }""",
            first=[0],
            second=[1],
            rest=[-1],
            **DENSE,
        ),
        "gemm_packed",
    ),
    "residual_after_flattened_rows": (
        parsed(
            ROWS
            + """{ s = Shape(x)  r = Reshape(x, flat)  p = Gemm(r, w, c)  u = Reshape(p, s)  h = Add(u, x)
            y = LayerNormalization(h, c) }""",
            flat=[-1, 32],
            **DENSE,
        ),
        "gemm_packed layer_norm",
    ),
    "elementwise_fork": (
        parsed(ROWS + "{ e = Exp(x)  a = Add(e, c)  b = Tanh(e)  m = Mul(a, b)  y = Max(m, x) }", **DENSE),
        "loop",
    ),
}


@pytest.fixture(scope="module")
def batch():
    return Batch({name: model for name, (model, _) in CASES.items()})


@pytest.mark.parametrize("name", CASES)
def test_steps(batch, name):
    pattern = r"ndk_(\w+)(?<!scratch)\(run|BG_RUN\(\w+_(loop)|NDK_(?!IDENTITY)(\w+)"
    found = re.findall(pattern, batch.bundles[name].graph.body)
    assert " ".join(map("".join, found)) == CASES[name][1]


@pytest.mark.parametrize("name", CASES)
def test_answers(batch, name):
    for n, t, threads in ((1, 1, 1), (2, 7, 1), (3, 40, 3)):
        batch.check(name, *seeded_inputs(CASES[name][0], n=n, t=t), threads=threads)


@pytest.mark.parametrize("name", CASES)
def test_an_empty_batch_gives_an_empty_answer(batch, name):
    (y,) = batch.run(name, *seeded_inputs(CASES[name][0], n=0, t=5))
    assert y.shape[0] == 0


def test_tensors_share_one_arena():
    layers = "".join(f"p{k} = MatMul(h{k}, w)  h{k + 1} = Relu(p{k})  " for k in range(20))
    batch = Batch({"deep": parsed(f"g (float[8, 32] h0) => (float[8, 32] h20) {{ {layers} }}", **DENSE)})
    assert re.findall(r"bg_reserve\(run, \d+, (\d+)", batch.bundles["deep"].graph.body) == [
        str(2 * 8 * 32 * 4)
    ]
    batch.check("deep", *seeded_inputs(batch.models["deep"]))
