"""Recorded graphs. A replay must give what running the block again would."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from tests.support import process

FROZEN = Path(__file__).parent / "format1"


def block_of(xp, function):
    def forward(call):
        results = function(*(call.input(i) for i in range(call.input_count)))
        for each in results if isinstance(results, tuple) else [results]:
            call.add_output(each)
        return 0

    return xp.Block.custom(forward)


def sample(xp, *shape, dtype=np.float32):
    return xp.asarray(np.random.default_rng(shape).standard_normal(shape).astype(dtype))


def network(xp):
    block = xp.Block
    images = block.conv2d(4, 3, padding=1), block.batch_norm(), block.activation("relu"), block.max_pool(2)
    tokens = block_of(xp, lambda x: xp.tanh(x.reshape((x.shape[0], -1, 4)) * 0.5 + 1))
    ending = (
        block.multi_head_attention(2),
        block.layer_norm(),
        block.dropout(0.2),
        block.flatten(),
        block.dense(3),
    )
    return block.sequential(*images, tokens, *ending)


def same(a, b):
    np.testing.assert_array_equal(np.asarray(a), np.asarray(b), strict=True)


def changed_copy(xp, x):
    y = xp.zeros((x.shape[0], 3), dtype=x.dtype)
    y[:, 1:] = x[:, :2]
    y *= x
    return y


FUNCTIONS = {
    "reshape": lambda xp, x: x.reshape((x.shape[0] * 3,)),
    "count": lambda xp, x: xp.sum(x, axis=0) / x.shape[0],
    "range": lambda xp, x: x + xp.astype(xp.arange(len(x)), x.dtype)[:, None],
    "constant": lambda xp, x: x * xp.asarray([1.0, 2.0, 3.0], dtype=x.dtype),
    "in place": changed_copy,
    "statistics": lambda xp, x: xp.var(x, axis=0, correction=1) + xp.mean(x) + xp.cumulative_sum(x, axis=0),
    "moves": lambda xp, x: xp.concat([xp.roll(x, 1), xp.flip(x)[1:], xp.tile(x, (2, 1)), xp.diff(x, axis=0)]),
    "repeat": lambda xp, x: xp.repeat(xp.sort(x, axis=0), 2, axis=0),
    "products": lambda xp, x: (
        xp.linalg.outer(x[:, 0], x[:, 1]) @ xp.linalg.cross(x, x * x) + xp.tensordot(x, x)
    ),
    "matrices": lambda xp, x: xp.linalg.matrix_norm(x) + xp.linalg.trace(xp.linalg.matrix_power(x @ x.T, 3)),
    "fourier": lambda xp, x: xp.fft.irfft(xp.fft.rfft(x, axis=0), axis=0),
    "choice": lambda xp, x: xp.where(x > 0, xp.clip(x, 0, 1), xp.ones_like(x)),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_saved_graph_takes_a_new_batch_size(xp, name, tmp_path):
    def function(x):
        return FUNCTIONS[name](xp, x)

    xp.CachedOp(block_of(xp, function), sample(xp, 2, 3)).save(tmp_path / "graph")
    op = xp.CachedOp.load(tmp_path / "graph")
    for batch in (2, 3, 11):
        same(op.forward(sample(xp, batch, 3)), function(sample(xp, batch, 3)))


def test_the_block_runs_once_and_a_chain_is_one_step(xp):
    calls = []

    def function(a, b):
        calls.append(1)
        shared = xp.exp(a * b)
        xp.sort(a)
        return xp.tanh(shared + 1) * a, shared

    op = xp.CachedOp(block_of(xp, function), sample(xp, 4), sample(xp, 4))
    results = op.forward_all(sample(xp, 5000), sample(xp, 1))
    assert calls == [1]
    assert op.summary().splitlines()[2:] == ["Mul + Exp", "Scalar", "Add + Tanh + Mul"]
    for found, expected in zip(results, function(sample(xp, 5000), sample(xp, 1)), strict=True):
        same(found, expected)


LINKS = ["add", "subtract", "multiply", "maximum", "tanh", "negative", "abs", "sin"]
LAYOUTS = [
    lambda x: x,
    lambda x: x[0],
    lambda x: x[:, :1],
    lambda x: x[::-1, ::-1],
    lambda x: x[0, 0],
    lambda x: x.T.copy().T,
    lambda x: np.broadcast_to(x[:1, :1], x.shape),
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(LINKS), st.integers(0, 20), st.booleans()), min_size=2, max_size=9),
    st.lists(st.sampled_from(LAYOUTS), min_size=2, max_size=2) | st.just([LAYOUTS[0]] * 2),
    st.sampled_from([np.float32, np.float64]),
)
def test_fused_chains_give_the_same_bits_and_gradients(xp, links, layouts, dtype):
    def function(a, b):
        values = [0.5, b, xp.copy(a)]
        for name, other, swapped in links:
            operands = [values[-1], values[other % len(values)]][:: -1 if swapped else 1]
            values.append(getattr(xp, name)(*(operands if name in LINKS[:4] else values[-1:])))
        return values[-1]

    data = np.random.default_rng(0).uniform(-1, 1, (2, 17, 1300)).astype(dtype)
    inputs = [xp.asarray(layout(each)) for layout, each in zip(layouts, data, strict=True)]
    op, grads = xp.CachedOp(block_of(xp, function), *inputs), []
    same(op.forward_all(*inputs)[0], function(*inputs))
    for run in (function, lambda *given: op.forward_all(*given)[0]):
        for each in inputs:
            each.attach_grad()
        with xp.autograd.record():
            result = run(*inputs)
        result.backward()
        grads.append([np.asarray(each.grad) for each in inputs])
    for expected, found in zip(*grads, strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4 * max(1, abs(expected).max()))


BINARY = ["add", "subtract", "multiply", "divide"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*BINARY, "negative", "abs", "square", "relu", "sqrt"]),
            st.integers(0, 20),
            st.integers(0, 20),
        ),
        min_size=2,
        max_size=12,
    ),
    st.sampled_from(LAYOUTS),
    st.sampled_from([np.float32, np.float64]),
)
def test_arithmetic_in_registers_gives_numpys_bits(xp, links, layout, dtype):
    def function(module, relu, a, b):
        values = [b, a, a * -0.0]
        for name, first, second in links:
            operands = values[-1 - first % 2], values[second % len(values)]
            apply = relu if name == "relu" else getattr(module, name)
            values.append(apply(*operands[:: (-1) ** (first // 2)]) if name in BINARY else apply(operands[0]))
        return values[-1] - values[-2]

    special = [0.0, -0.0, np.inf, -np.inf, np.nan, 1e-40, *np.linspace(-3, 3, 20)]
    a, b = np.random.default_rng(0).choice(special, (2, 3, 1301)).astype(dtype)
    inputs = xp.asarray(a), xp.asarray(layout(b))
    op = xp.CachedOp(block_of(xp, lambda *given: function(xp, xp.nn.relu, *given)), *inputs)
    with np.errstate(all="ignore"):
        expected = function(np, lambda x: np.where(x <= 0, 0, x), a, layout(b))
    found = np.asarray(op.forward_all(*inputs)[0])
    same(found, expected)
    same(np.signbit(found[found == 0]), np.signbit(expected[found == 0]))


def test_training_through_a_graph_follows_training_the_block(xp, tmp_path):
    x, y = sample(xp, 10, 1, 4, 4), xp.arange(10) % 3
    block = network(xp)
    xp.CachedOp(block, x[:2]).save(tmp_path / "graph")
    replay = xp.CachedOp.load(tmp_path / "graph").to_block()
    for each in (block, replay):
        xp.Trainer(each, "cross_entropy", xp.Optimizer.sgd(0.1), 1).fit(x, y, 3, 4)
    assert sorted(replay.parameter_names) == sorted(block.parameter_names)
    for name in block.parameter_names:
        np.testing.assert_allclose(
            replay.parameter(name).tolist(), block.parameter(name).tolist(), 1e-4, 1e-5
        )


def test_a_graph_sees_later_training_and_outlives_its_block(xp):
    block, x = xp.Block.dense(2), sample(xp, 3, 4)
    op = xp.CachedOp(block, x)
    xp.Trainer(block, "mse", xp.Optimizer.sgd(0.1)).train_batch(x, sample(xp, 3, 2))
    expected = block.forward(x)
    block.close()
    same(op.forward(x), expected)


def test_a_graph_keeps_what_was_detached_or_paused(xp):
    def function(x):
        with xp.autograd.pause():
            constant = x * x
        return x * x.detach() + constant

    x = xp.asarray([3.0])
    op = xp.CachedOp(block_of(xp, function), x)
    x.attach_grad()
    with xp.autograd.record():
        y = op.forward(x)
    y.backward()
    assert x.grad.tolist() == [3]


def test_many_threads_share_one_graph(xp):
    block, batches = network(xp), [sample(xp, 1 + i % 7, 1, 4, 4) for i in range(64)]
    op = xp.CachedOp(block, batches[1])
    with ThreadPoolExecutor(4) as pool:
        for x, found in zip(batches, pool.map(op.forward, batches), strict=True):
            same(found, block.forward(x))


def stale_view(xp, x):
    y = x * 2
    row = y[0]
    y += 1
    return row


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda xp, x: x if xp.sum(x) > 0 else -x, "cannot be read"),
        (lambda xp, x: x * float(x[0, 0]), "cannot be read"),
        (lambda xp, x: xp.asarray(np.asarray(x) * 2), "cannot be read"),
        (lambda xp, x: x * float(xp.random.normal(())), "cannot be read"),
        (lambda xp, x: x[x > 0], "shape depends on values"),
        (lambda xp, x: xp.nonzero(x), "shape depends on values"),
        (lambda xp, x: xp.unique_values(x), "shape depends on values"),
        (lambda xp, x: xp.unique_inverse(x)[0], "shape depends on values"),
        (lambda xp, x: xp.repeat(x, xp.argmax(x, axis=1), axis=0), "shape depends on values"),
        (lambda xp, x: x.__iadd__(1), "did not compute"),
        (stale_view, "another view"),
    ],
)
def test_what_a_replay_could_not_repeat_is_an_error(xp, function, message):
    with pytest.raises(xp.StateError, match=message):
        xp.CachedOp(block_of(xp, lambda x: function(xp, x)), sample(xp, 2, 3))
    assert not xp.autograd.is_recording()


@pytest.mark.parametrize(
    "function", [lambda x: x * (1 / len(x)), lambda x: sum(x), lambda x: x[: len(x) // 2]]
)
def test_a_graph_that_cannot_take_another_batch_says_why(xp, function):
    op = xp.CachedOp(block_of(xp, function), sample(xp, 4, 3))
    same(op.forward(sample(xp, 4, 3)), function(sample(xp, 4, 3)))
    with pytest.raises(xp.ShapeError, match=r"must be float32\[4, 3\].* fixed because"):
        op.forward(sample(xp, 5, 3))


def test_wrong_inputs_are_refused(xp):
    op = xp.CachedOp(xp.Block.dense(2), sample(xp, 4, 3))
    for wrong in (sample(xp, 4, 2), sample(xp, 3), sample(xp, 4, 3, dtype=np.float64)):
        with pytest.raises(xp.NdcoreError, match=r"input 0 must be float32\[batch, 3\]"):
            op.forward(wrong)


def test_a_file_of_format_1_gives_its_recorded_answer(xp):
    recorded = load_file(FROZEN / "graph-answer.safetensors")
    found = xp.CachedOp.load(FROZEN / "graph.safetensors").forward(xp.asarray(recorded["x"]))
    np.testing.assert_allclose(np.asarray(found), recorded["y"], 1e-4, 1e-5)


def test_a_damaged_or_truncated_file_is_refused(xp, tmp_path):
    whole, path = (FROZEN / "graph.safetensors").read_bytes(), tmp_path / "damaged"
    for at in np.random.default_rng(0).integers(200, len(whole), 100):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(xp.FormatError, match="damaged"):
                xp.CachedOp.load(path)


@pytest.mark.parametrize(
    ("version", "change", "message"),
    [
        ("2", {}, "version 2 of ndcore.graph.*newer ndcore"),
        ("1", {"op": "Teleport"}, "'Teleport' is unknown"),
        ("1", {"inputs": [9999]}, "used before it is defined"),
        ("1", {"inputs": []}, "missing|no array"),
        ("1", {"attributes": {}}, "attribute `.*` is missing"),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(xp, tmp_path, version, change, message):
    with safe_open(FROZEN / "graph.safetensors", "numpy") as file:
        graph = json.loads(file.metadata()["graph"])
    graph["nodes"][0] |= change
    metadata = {"ndcore.graph": version, "graph": json.dumps(graph)}
    save_file(load_file(FROZEN / "graph.safetensors"), tmp_path / "odd", metadata)
    with pytest.raises(xp.NdcoreError, match=message):
        xp.CachedOp.load(tmp_path / "odd").forward(sample(xp, 2, 1, 4, 4))


def test_outputs_that_a_file_only_claims_take_no_memory(python_site, tmp_path):
    node = {"op": "Relu", "inputs": [0], "outputs": 2**24 - 1, "attributes": {}, "per_batch": {}}
    graph = {
        "inputs": [{"dtype": "float64", "shape": [], "batched": False}],
        "constants": [],
        "nodes": [node | {"untaped": False}],
        "outputs": [2**24 - 1],
    }
    save_file({}, tmp_path / "graph", {"ndcore.graph": "1", "graph": json.dumps(graph)})
    program = """
import pathlib, re, ndcore as xp
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
x, before = xp.ones(()), peak()
try:
    xp.CachedOp.load("graph").forward(x)
except ValueError as error:
    print(peak() - before, error)
"""
    said = process.run(sys.executable, "-c", program, cwd=tmp_path, env={"PYTHONPATH": python_site}).stdout
    assert "gave 1 results where 16777215 were recorded" in said
    assert int(said.split()[0]) < 16 * 1024


def test_only_some_outputs_of_a_step_may_be_used(xp):
    def pick(x):
        rows = xp.unstack(x)
        return rows[3] - rows[1], rows[3], x

    x = sample(xp, 5, 2)
    graph = xp.CachedOp(block_of(xp, pick), xp.ones_like(x))
    for found, wanted in zip(graph.forward_all(x), pick(x), strict=True):
        same(found, wanted)


def test_a_graph_of_fixed_batch_fixes_the_graph_around_it(xp):
    inner = xp.CachedOp(block_of(xp, lambda x: x * x.shape[0] ** 2), sample(xp, 2, 3))
    outer = xp.CachedOp(inner.to_block(), sample(xp, 2, 3))
    same(outer.forward(sample(xp, 2, 3)), sample(xp, 2, 3) * 4)
    with pytest.raises(ValueError, match="batch size is fixed"):
        outer.forward(sample(xp, 3, 3))


def test_an_embedding_of_an_input_follows_its_length(xp):
    block = block_of(xp, lambda x: xp.nn.embedding(xp.argmax(x, axis=0), x))
    same(xp.CachedOp(block, xp.ones((2, 4))).forward(xp.eye(4)), xp.eye(4))


def test_changing_an_output_leaves_the_graph_as_it_was(xp):
    graph = xp.CachedOp(block_of(xp, lambda x: xp.asarray([1.0, 2.0, 3.0])[1:]), sample(xp, 2))
    graph.forward(sample(xp, 2))[0] = 9
    assert graph.forward(sample(xp, 2)).tolist() == [2, 3]
