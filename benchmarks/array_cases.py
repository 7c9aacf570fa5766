"""The array operations that are timed: once for NumPy and ndcore here, and again in Arrays.java."""

from collections.abc import Callable
from typing import Any

import numpy as np

SHAPES = {"10⁴": (100, 100), "10⁶": (1000, 1000), "10⁷": (2500, 4000)}
DTYPES = ("float32", "float64")


def random_pair(shape: tuple[int, int], dtype: str) -> Any:
    """Two matrices of numbers from 0.1 to 10, stacked."""
    return np.random.default_rng(0).uniform(0.1, 10, (2, *shape)).astype(dtype)


def cases(xp: Any, pair: Any) -> dict[str, Callable[[], Any]]:
    """Views are made beforehand, on every side. Each result is a new array, which is then freed."""
    a, b = (xp.asarray(pair[i, ...], copy=True) for i in (0, 1))
    rows, columns = a.shape
    row, column, flat = b[0, :], xp.asarray(b[:, :1], copy=True), xp.reshape(a, (-1,))
    turned = xp.reshape(b, (columns, rows))
    a_t, b_t = a.T, turned.T
    narrow, four, alternate, mask = xp.reshape(a, (-1, 4)), b[0, :4], a[:, ::2], a > b
    other = xp.float64 if a.dtype == xp.float32 else xp.float32
    return {
        "a + b": lambda: a + b,
        "a * 2.5": lambda: a * 2.5,
        "a / b": lambda: a / b,
        "a > b": lambda: a > b,
        "maximum(a, b)": lambda: xp.maximum(a, b),
        "where(mask, a, b)": lambda: xp.where(mask, a, b),
        "sqrt(a)": lambda: xp.sqrt(a),
        "astype(a, other float)": lambda: xp.astype(a, other),
        "exp(a)": lambda: xp.exp(a),
        "log(a)": lambda: xp.log(a),
        "sin(a)": lambda: xp.sin(a),
        "tanh(a)": lambda: xp.tanh(a),
        "a ** b": lambda: a**b,
        "a + row": lambda: a + row,
        "a * column": lambda: a * column,
        "rows of 4 + row": lambda: narrow + four,
        "a + b.T": lambda: a + b_t,
        "a.T * 2.5": lambda: a_t * 2.5,
        "a[:, ::2] * 2.5": lambda: alternate * 2.5,
        "sum(a)": lambda: xp.sum(a),
        "sum(a, 0)": lambda: xp.sum(a, axis=0),
        "sum(a, 1)": lambda: xp.sum(a, axis=1),
        "max(a, 0)": lambda: xp.max(a, axis=0),
        "max(a, 1)": lambda: xp.max(a, axis=1),
        "argmax(a, 1)": lambda: xp.argmax(a, axis=1),
        "var(a, 1)": lambda: xp.var(a, axis=1),
        "cumulative_sum(a, 1)": lambda: xp.cumulative_sum(a, axis=1),
        "sort(flat)": lambda: xp.sort(flat),
        "matmul": lambda: a @ turned,
    }
