"""The few functions whose arguments or results have a form in the standard that C cannot express."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import ParamSpec

from . import _api, _functions, _linalg_functions
from ._api import NDArray

P = ParamSpec("P")


def tupled(function: Callable[P, list[NDArray]]) -> Callable[P, tuple[NDArray, ...]]:
    @functools.wraps(function)
    def wrapper(*arguments: P.args, **keywords: P.kwargs) -> tuple[NDArray, ...]:
        return tuple(function(*arguments, **keywords))

    return wrapper


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    """The shape that arrays of these shapes broadcast to."""
    result: tuple[int, ...] = ()
    for shape in shapes:
        result = tuple(_api.broadcast_shape(result, shape))
    return result


def tensordot(x1: NDArray, x2: NDArray, /, *, axes: int | Sequence[Sequence[int]] = 2) -> NDArray:
    """Sums of products over the last `axes` of `x1` and the first of `x2`, or over two lists of axes."""
    if not isinstance(axes, Sequence):
        return _functions.tensordot(x1, x2, axes)
    first, second = axes
    return _functions.tensordot_over(x1, x2, first, second)


def matrix_norm(x: NDArray, /, *, keepdims: bool = False, ord: float | str | None = "fro") -> NDArray:
    """The norm of each matrix. `ord` is "fro", "nuc", or 1, 2 or infinity with either sign."""
    text = ord if ord is None or isinstance(ord, str) else f"{ord:g}"
    return _linalg_functions.matrix_norm(x, keepdims, text)
