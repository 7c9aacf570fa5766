"""Functions as blocks, progress and predictors in Python."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest


def test_a_function_becomes_a_graph(xp):
    graph = xp.CachedOp.of(lambda a, b: (a + b, a * b), xp.ones((1, 1)), xp.ones((1, 1)))
    outputs = graph.forward_all(xp.asarray([[2.0], [3.0]]), xp.asarray([[5.0], [7.0]]))
    assert [each.tolist() for each in outputs] == [[[7], [10]], [[10], [21]]]


def test_a_run_frees_what_it_made_even_within_a_scope(xp):
    with xp.NDManager() as manager, manager.scope():
        x = xp.ones(1000)
        block = xp.Block.of(lambda each: x * each + 1)
        before = xp.memory_in_use()
        block.forward(x).close()
        assert xp.memory_in_use() <= before


def test_a_functions_errors_read_well(xp):
    x = xp.ones((1, 2))
    with pytest.raises(ZeroDivisionError) as caught:
        xp.Block.sequential(xp.Block.of(lambda x: 1 // 0)).forward(x)
    assert caught.value.__context__ is None
    with pytest.raises(TypeError, match="not NDArray: use add_output"):
        xp.Block.custom(lambda call: call.input()).forward(x)
    with pytest.raises(TypeError, match="must return arrays, not NoneType"):
        xp.Block.of(lambda x: None).forward(x)
    with pytest.raises(TypeError, match="must be callable"):
        xp.Block.of(x)
    with pytest.raises(xp.StateError, match="added no output"):
        xp.Block.custom(lambda call: None).forward(x)


def test_every_call_that_runs_a_block_raises_its_exception(xp):
    x, failing = xp.ones((2, 1)), xp.Block.of(lambda x: 1 // 0)
    outer = xp.Block.custom(lambda call: call.child("inner", x))
    outer.add_child("inner", failing)
    block = xp.Block.sequential(outer)
    trainer = xp.Trainer(block, "mse", xp.Optimizer.sgd(0.1))
    calls = [block.forward, block.forward_all, lambda x: xp.CachedOp(block, x)]
    calls += [lambda x, run=run: run(x, x) for run in (trainer.fit, trainer.evaluate, trainer.train_batch)]
    for call in calls:
        with pytest.raises(ZeroDivisionError):
            call(x)


def test_a_live_custom_block_leaves_other_calls_quick(xp, monkeypatch):
    block, x = xp.Block.of(lambda x: x), xp.ones(2)
    with monkeypatch.context() as patch:
        patch.setattr(xp._runtime, "Frame", None)
        patch.setattr(xp._runtime.graph, "destroy", None)
        (x + x).close()
        assert (x * x).sum().to_float() == 2
    block.close()


def test_progress_is_printed_after_each_epoch(xp):
    gain = xp.Block.of_call(lambda call: call.input() * call.parameter("gain", 1, "zeros"))
    text, x = io.StringIO(), xp.ones((4, 1))
    xp.Trainer(gain, "mse", xp.Optimizer.sgd(0.25)).fit(x, 2 * x, 2, progress=xp.ProgressPrinter(text))
    assert text.getvalue() == "epoch 1, batch 1/1: loss 4.0000\nepoch 2, batch 1/1: loss 1.0000\n"


@pytest.fixture
def model(xp):
    graph = xp.CachedOp.of(lambda a, b: (a + b, a - b), xp.ones((1, 1)), xp.ones((1, 1)))
    return xp.Model("both", "1", "sums", graph)


def test_threads_share_a_predictor_with_several_inputs_and_outputs(xp, model):
    translator = xp.Translator(
        lambda _, pair: [xp.asarray([float(each)]) for each in pair],
        lambda _, total, difference: (total.item(), difference.item()),
    )
    predictor, pairs = xp.Predictor(model, translator), [(3 * i, i) for i in range(9)]
    with ThreadPoolExecutor(4) as pool:
        for answers in pool.map(lambda size: predictor.batch_predict(iter(pairs), size), (1, 2, 9, 100)):
            assert answers == [(4 * i, 2 * i) for i in range(9)]
    assert predictor.batch_predict([]) == []
    with pytest.raises(ValueError, match="at least 1"):
        predictor.batch_predict(pairs, 0)
    with pytest.raises(xp.ShapeError, match="gave 2 arrays, and then 1"):
        predictor.batch_predict([(1, 2), (3,)])


def test_only_a_predictions_arrays_outlive_its_scope(xp, model):
    passing = []

    def after(_, total, difference):
        passing.append(difference)
        return {"total": total}

    predictor = xp.Predictor(model, xp.Translator(lambda _, x: (x, x), after))
    x = xp.ones(1)
    x.attach_grad()
    with xp.autograd.record():
        total = predictor.predict(x)["total"]
    assert (total.tolist(), total.manager, total.is_tracked, passing[0].closed) == ([2], None, False, True)
    with xp.NDManager() as manager, manager.scope() as scope:
        assert predictor.predict(x)["total"].manager is scope
    assert not x.closed


def test_an_output_without_the_batchs_axis(xp):
    model = xp.Model("mean", "1", "sums", xp.CachedOp.of(lambda x: x.mean(axis=0), xp.ones((1, 3))))
    with pytest.raises(xp.ShapeError, match="the batch has 1 samples, and an output of the model has 3"):
        xp.Predictor(model, xp.Translator(lambda _, x: x, lambda _, y: y)).predict(xp.ones(3))
