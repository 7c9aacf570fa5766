"""Functions as blocks, and progress as text."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Sequence
from typing import TextIO, TypeAlias, TypeVar

import ndcore as xp

Outputs: TypeAlias = "xp.NDArray | Sequence[xp.NDArray]"
Function = TypeVar("Function", bound=Callable[..., object])

_PAUSE_SECONDS = 10


def forward(function: Callable[[xp.BlockCall], Outputs]) -> Callable[[xp.BlockCall], int]:
    """What `Block.custom` takes. Each run has a scope, which frees the arrays that it made."""

    def run(call: xp.BlockCall) -> int:
        with xp.NDManager() as base, base.scope():
            result = function(call)
            for each in result if isinstance(result, list | tuple) else (result,):
                if not isinstance(each, xp.NDArray):
                    raise TypeError(f"a block's function must return arrays, not {type(each).__name__}")
                call.add_output(each)
        return 0

    return run


def with_status(function: Callable[[xp.BlockCall], int | None]) -> Callable[[xp.BlockCall], int]:
    def run(call: xp.BlockCall) -> int:
        status: object = function(call)
        if status is None or isinstance(status, int):
            return status or 0
        kind = type(status).__name__
        raise TypeError(f"forward must return None or a status, not {kind}: use add_output, or Block.of_call")

    return run


def checked(function: Function) -> Function:
    if not callable(function):
        raise TypeError(f"function must be callable, not {type(function).__name__}")
    return function


class ProgressPrinter:
    """A `progress` for `Trainer.fit`. It prints a line after each epoch, and every ten seconds within one."""

    def __init__(self, file: TextIO | None = None) -> None:
        """By default it prints to standard error."""
        self._file = file
        self._printed = time.monotonic()

    def __call__(self, epoch: int, batch: int, batches: int, loss: float, accuracy: float) -> bool:
        if batch == batches or time.monotonic() - self._printed >= _PAUSE_SECONDS:
            right = "" if math.isnan(accuracy) else f", accuracy {accuracy:.4f}"
            line = f"epoch {epoch}, batch {batch}/{batches}: loss {loss:.4f}{right}"
            print(line, file=self._file or sys.stderr, flush=True)
            self._printed = time.monotonic()
        return True
