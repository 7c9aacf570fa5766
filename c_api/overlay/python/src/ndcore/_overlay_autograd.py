"""Recording as a `with` statement."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from ._autograd_functions import is_recording, is_training, set_recording, set_training

__all__ = ["pause", "record"]


def record(train_mode: bool = True) -> AbstractContextManager[None]:
    """Within the `with`, this thread's operations are recorded for `backward`."""
    return _flags(True, train_mode)


def pause(train_mode: bool = False) -> AbstractContextManager[None]:
    """Within the `with`, this thread's operations are not recorded."""
    return _flags(False, train_mode)


@contextmanager
def _flags(recording: bool, training: bool) -> Iterator[None]:
    before = is_recording(), is_training()
    set_recording(recording)
    set_training(training)
    try:
        yield
    finally:
        set_recording(before[0])
        set_training(before[1])
