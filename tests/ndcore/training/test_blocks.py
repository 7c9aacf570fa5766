"""Blocks and their parameters."""

import gc
import weakref

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file


def network(xp):
    block = xp.Block
    return block.sequential(
        block.dense(4), block.batch_norm(), block.activation("relu"), block.dense(2, False)
    )


def values(block):
    return {name: np.asarray(block.parameter(name)).copy() for name in block.parameter_names}


def residual(xp):
    def forward(call):
        x = call.input()
        call.add_output(x + call.parameter("gain", x.shape[-1], "ones") * call.child("inner", x))
        return 0

    block = xp.Block.custom(forward)
    block.add_child("inner", xp.Block.dense(3))
    return block


def test_shapes_wait_for_the_first_input(xp):
    block = network(xp)
    assert list(block.parameter_names) == []
    block.forward(xp.ones((5, 3), dtype=xp.float32))
    shapes = {name: each.shape for name, each in values(block).items()}
    statistics = dict.fromkeys(["1.weight", "1.bias", "1.running_mean", "1.running_var"], (4,))
    assert shapes == {"0.weight": (4, 3), "0.bias": (4,), **statistics, "3.weight": (2, 4)}
    with pytest.raises(xp.ShapeError, match=r"'weight' is \[4, 3\], but this input needs \[4, 7\]"):
        block.forward(xp.ones((5, 7), dtype=xp.float32))


@pytest.mark.parametrize(
    ("initializer", "variance"),
    [("uniform", 1 / 300), ("normal", 1), ("xavier", 2 / 500), ("he", 2 / 100), ("zeros", 0)],
)
def test_initializers_have_their_variance(xp, initializer, variance):
    xp.random.seed(0)
    block = xp.Block.dense(400)
    block.set_initializer(initializer)
    block.forward(xp.ones((1, 100)))
    assert values(block)["weight"].var() == pytest.approx(variance, rel=0.03)


def test_a_custom_block_trains_its_own_and_its_childs_parameters(xp):
    block, x = residual(xp), np.arange(6.0).reshape(2, 3)
    with xp.autograd.record():
        y = block.forward(xp.asarray(x))
    y.backward()
    inner = x @ values(block)["inner.weight"].T
    np.testing.assert_allclose(np.asarray(y), x + inner)
    np.testing.assert_allclose(np.asarray(block.parameter("gain").grad), inner.sum(0))
    assert block.parameter("inner.bias").grad.tolist() == [2, 2, 2]


def test_a_custom_blocks_exception_comes_out_of_the_block_that_holds_it(xp):
    def forward(call):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        xp.Block.sequential(xp.Block.custom(forward)).forward(xp.ones(1))


def test_a_custom_blocks_function_lives_as_long_as_its_holder(xp):
    def forward(call):
        call.add_output(-call.input())
        return 0

    alive, outer = weakref.ref(forward), xp.Block.sequential(xp.Block.custom(forward))
    del forward
    gc.collect()
    assert outer.forward(xp.ones(1)).tolist() == [-1]
    outer.close()
    gc.collect()
    assert alive() is None


def test_a_frozen_block_passes_gradients_but_does_not_change(xp):
    block, x = network(xp), xp.asarray(np.random.default_rng(0).standard_normal((8, 3)))
    block.forward(x)
    block.child("3").freeze()
    before = values(block)
    xp.Trainer(block, "mse", xp.Optimizer.sgd(0.1)).train_batch(x, xp.ones((8, 2)))
    assert np.array_equal(values(block)["3.weight"], before["3.weight"])
    assert not np.array_equal(values(block)["0.weight"], before["0.weight"])


def test_blocks_cannot_form_a_cycle_or_nest_without_end(xp):
    inner = xp.Block.sequential()
    outer = xp.Block.sequential(inner)
    with pytest.raises(ValueError, match="cannot hold itself"):
        inner.add_child("up", outer)
    with pytest.raises(ValueError, match="at most 64 deep"):
        for _ in range(100):
            inner.add_child("down", inner := xp.Block.sequential())


@pytest.mark.parametrize("make", [network, residual])
def test_parameters_load_into_a_block_that_has_never_run(xp, make, tmp_path):
    first, second, x, path = make(xp), make(xp), xp.ones((2, 3)), tmp_path / "é b.safetensors"
    expected = first.forward(x).tolist()
    first.save(path)
    np.testing.assert_equal(load_file(path), values(first))
    second.load(path)
    assert second.forward(x).tolist() == expected


@pytest.mark.parametrize(
    ("change", "metadata", "message"),
    [
        ({"extra": np.ones(1)}, None, "no parameter called 'extra'"),
        ({"weight": None}, None, "no value for the parameter 'weight'"),
        ({"weight": np.ones((2, 2))}, None, r"'weight' is \[2, 3\], not \[2, 2\]"),
        ({"weight": np.ones((2, 3), np.int32)}, None, "must be real floating"),
        ({}, {"ndcore.parameters": "2"}, "use a newer ndcore"),
    ],
)
def test_a_wrong_file_changes_no_parameter(xp, tmp_path, change, metadata, message):
    block, path = xp.Block.dense(2), tmp_path / "wrong.safetensors"
    block.forward(xp.ones((1, 3)))
    before = values(block)
    tensors = {"bias": np.ones(2), "weight": np.ones((2, 3))} | change
    save_file({name: each for name, each in tensors.items() if each is not None}, path, metadata)
    with pytest.raises(xp.NdcoreError, match=f"wrong.safetensors: .*{message}"):
        block.load(path)
    np.testing.assert_equal(values(block), before)
