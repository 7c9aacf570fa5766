"""Optimizers, the training loop and checkpoints."""

from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from sklearn.metrics import accuracy_score, log_loss

FROZEN = Path(__file__).parent / "format1"
RANDOM = np.random.default_rng(0)
X = RANDOM.standard_normal((50, 4)).astype(np.float32)
Y = (X[:, 0] > 0).astype(np.int64) + (X[:, 1] > 0)


def trainer(xp, optimizer=None, seed=7):
    block = xp.Block
    layers = block.dense(8), block.batch_norm(), block.activation("gelu"), block.dropout(0.1), block.dense(3)
    network = block.sequential(*layers)
    return network, xp.Trainer(network, "cross_entropy", optimizer or xp.Optimizer.adamw(0.02), seed)


def test_training_learns_and_its_metrics_are_scikit_learns(xp):
    network, training = trainer(xp)
    training.fit(xp.asarray(X), xp.asarray(Y), epochs=60, batch_size=25)
    metrics = training.evaluate(xp.asarray(X), xp.asarray(Y), batch_size=16)
    probabilities = np.asarray(xp.nn.softmax(xp.astype(network.forward(xp.asarray(X)), xp.float64)))
    assert metrics.accuracy == pytest.approx(accuracy_score(Y, probabilities.argmax(1)))
    assert metrics.loss == pytest.approx(log_loss(Y, probabilities), rel=1e-4)
    assert metrics.accuracy > 0.9
    assert (training.epochs, training.steps) == (60, 120)


@pytest.mark.parametrize("shuffle", [False, True])
def test_each_epoch_uses_each_sample_once(xp, shuffle):
    seen, reports = [], []

    def forward(call):
        seen.extend(call.input().tolist())
        call.add_output(call.input() * call.parameter("gain", 1))
        return 0

    training = xp.Trainer(xp.Block.custom(forward), "mse", xp.Optimizer.sgd(0.001))
    x = xp.arange(10.0)
    training.fit(x, x, 2, 4, shuffle, lambda *report: reports.append(report[:3]) or True)
    assert sorted(seen[:10]) == sorted(seen[10:]) == list(range(10))
    assert (seen[:10] != seen[10:]) == shuffle
    assert reports == [(epoch, batch, 3) for epoch in (1, 2) for batch in (1, 2, 3)]


@pytest.mark.parametrize(
    "optimizer", [lambda o: o.sgd(0.05, 0.9), lambda o: o.adam(0.01), lambda o: o.adamw(0.01)]
)
def test_training_resumed_in_mid_epoch_equals_an_unbroken_run(xp, tmp_path, optimizer):
    data = xp.asarray(X), xp.asarray(Y)
    _, unbroken = trainer(xp, optimizer(xp.Optimizer))
    unbroken.fit(*data, 4, 16)
    unbroken.save(tmp_path / "unbroken")

    _, stopped = trainer(xp, optimizer(xp.Optimizer))
    stopped.fit(*data, 4, 16, progress=lambda epoch, batch, *_: (epoch, batch) != (2, 3))
    stopped.save(tmp_path / "stopped")
    _, resumed = trainer(xp, optimizer(xp.Optimizer), seed=99)
    resumed.load(tmp_path / "stopped")
    assert (resumed.epochs, resumed.steps) == (1, 7)
    resumed.fit(*data, 4 - resumed.epochs, 16)
    resumed.save(tmp_path / "resumed")
    np.testing.assert_equal(load_file(tmp_path / "resumed"), load_file(tmp_path / "unbroken"))


def test_a_checkpoint_of_another_optimizer_is_refused(xp):
    with pytest.raises(ValueError, match="trained with 'adamw', and this trainer has 'sgd'"):
        trainer(xp, xp.Optimizer.sgd(0.1))[1].load(FROZEN / "checkpoint.safetensors")


def test_files_of_format_1_open_whole(xp, tmp_path):
    network, training = trainer(xp)
    for owner, name in ((training, "checkpoint.safetensors"), (network, "parameters.safetensors")):
        owner.load(FROZEN / name)
        owner.save(tmp_path / name)
        np.testing.assert_equal(load_file(tmp_path / name), load_file(FROZEN / name))


def test_an_optimizer_takes_a_plain_array_to_a_minimum(xp):
    x, optimizer = xp.asarray([5.0, -3.0]), xp.Optimizer.sgd(0.1, 0.5, nesterov=True)
    x.attach_grad()
    for _ in range(60):
        with xp.autograd.record():
            loss = xp.sum((x - 1) ** 2)
        loss.backward()
        optimizer.update("x", x)
    assert x.tolist() == pytest.approx([1, 1])


@pytest.mark.parametrize("rule", ["sgd", "adam"])
def test_moments_without_a_gradient_reach_zero_and_are_never_subnormal(xp, tmp_path, rule):
    network = xp.Block.dense(1, use_bias=False)
    optimizer = xp.Optimizer.sgd(0.01, 0.9) if rule == "sgd" else xp.Optimizer.adam(0.01, 0.9, 0.9)
    training = xp.Trainer(network, "mse", optimizer)
    training.train_batch(xp.asarray(X), xp.asarray(X[:, :1]))
    training.fit(xp.zeros((1200, 4), dtype=xp.float32), xp.zeros((1200, 1)), batch_size=1)
    training.save(tmp_path / "checkpoint")
    state = load_file(tmp_path / "checkpoint")
    assert not state["optimizer.weight.first"].any()
    assert rule == "sgd" or not state["optimizer.weight.second"].any()


def test_a_step_that_is_refused_changes_no_parameter(xp):
    optimizer, x = xp.Optimizer.adam(), xp.asarray(X)
    first, second = (xp.Block.sequential(xp.Block.dense(2), xp.Block.dense(units)) for units in (1, 3))
    for network in (first, second):
        with xp.autograd.record():
            y = network.forward(x)
        y.backward()
    optimizer.step(first)
    before = second.parameter("0.weight").tolist()
    with pytest.raises(ValueError, match="an optimizer of its own"):
        optimizer.step(second)
    assert second.parameter("0.weight").tolist() == before
