"""A model with what comes before and after it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import ndcore as xp

from . import _runtime as _rt

Input = TypeVar("Input")
Output = TypeVar("Output")


class TranslatorContext(NamedTuple):
    """What a translator works with. `manager` is the scope of the batch."""

    manager: xp.NDManager
    model: xp.Model
    labels: tuple[str, ...]

    def normalize(self, sample: xp.NDArray) -> xp.NDArray:
        """One sample, less the model's mean and divided by its standard deviation. Axis 0 is the channel."""
        return self.model.normalize(sample[None])[0]


class Translator(NamedTuple, Generic[Input, Output]):
    """What comes before and after a model, for one sample. No array here has the batch's axis.

    `process_input(context, input)` returns an array, or a sequence with one for each of the model's inputs.
    `process_output(context, *outputs)` returns the prediction.
    """

    process_input: Callable[[TranslatorContext, Input], xp.NDArray | Sequence[xp.NDArray]]
    process_output: Callable[..., Output]


class Predictor(Generic[Input, Output]):
    """A model with its translator. Any number of threads may share it.

    Each batch has a scope. Arrays within a prediction leave it, to where the result of any call on the model
    goes: this thread's scope, else the model's manager, else the caller.
    """

    def __init__(self, model: xp.Model, translator: Translator[Input, Output]) -> None:
        self._model, self._translator, self._labels = model, translator, model.labels

    def predict(self, input: Input) -> Output:
        """The prediction for one input."""
        return self.batch_predict([input], 1)[0]

    def batch_predict(self, inputs: Iterable[Input], batch_size: int = 32) -> list[Output]:
        """A prediction for each input. The model runs on up to `batch_size` of them at once."""
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}")
        heir = _rt.current_scope() or self._model.manager
        remaining = iter(inputs)
        predictions: list[Output] = []
        with xp.NDManager() as call:
            while batch := list(itertools.islice(remaining, batch_size)):
                predictions += call.scope(lambda scope: self._run(scope, batch))
            for each in list(call._resources.values()):
                (heir.attach if heir else call.detach)(each)
        return predictions

    def _run(self, scope: xp.NDManager, batch: list[Input]) -> list[Output]:
        context = TranslatorContext(scope, self._model, self._labels)
        given = (self._translator.process_input(context, each) for each in batch)
        samples = [each if isinstance(each, list | tuple) else (each,) for each in given]
        columns = _across(samples, len(samples[0]), "the translator gave {} arrays, and then {}")
        outputs = [each.unstack() for each in self._model.predict([xp.stack(each) for each in columns])]
        rows = _across(outputs, len(batch), "the batch has {} samples, and an output of the model has {}")
        return [self._translator.process_output(context, *each) for each in rows]


def _across(rows: Sequence[Sequence[Any]], length: int, complaint: str) -> Iterable[tuple[xp.NDArray, ...]]:
    for row in rows:
        if len(row) != length:
            raise xp.ShapeError("", xp.Status.ERROR_SHAPE, complaint.format(length, len(row)))
    return zip(*rows, strict=True)
