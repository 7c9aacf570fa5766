"""`with` on the generator of a `contextlib.contextmanager`, and `nullcontext`."""

import contextlib
from collections.abc import Iterator
from typing import Any

from bindgen.compiler.script.library.declare import implements


def throw(generator: Any, error: BaseException) -> None:
    """The compiler has this: it raises the error where the generator yielded."""
    raise NotImplementedError


def enter(generator: Any) -> Any:
    for value in generator:
        return value
    raise RuntimeError("generator didn't yield")


def leave(generator: Any, error: BaseException | None) -> None:
    if error is not None:
        throw(generator, error)
    for _ in generator:
        raise RuntimeError("generator didn't stop")


@implements(contextlib.nullcontext)
@contextlib.contextmanager
def nothing(enter_result: Any = None) -> Iterator[Any]:
    yield enter_result
