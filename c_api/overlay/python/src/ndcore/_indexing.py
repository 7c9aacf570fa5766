"""What stands between Python's brackets, as the text and arrays that the core takes."""

from __future__ import annotations

from operator import index
from typing import Any

import ndcore as xp

_LIMIT = 2**63 - 1


def translated(key: Any) -> tuple[str, list[xp.NDArray]]:
    arrays: list[xp.NDArray] = []
    if isinstance(key, tuple):
        return ",".join([_part(each, arrays) for each in key]), arrays
    return _part(key, arrays), arrays


def _part(key: Any, arrays: list[xp.NDArray]) -> str:
    if key.__class__ is int:
        if abs(key) > _LIMIT:
            raise IndexError("an index is too large for any array")
        return str(key)
    if key.__class__ is slice:
        return f"{_bound(key.start)}:{_bound(key.stop)}:{_bound(key.step)}"
    if key is None or key is ...:
        return "None" if key is None else "..."
    if hasattr(key, "__index__") and not (isinstance(key, bool) or hasattr(key, "__len__")):
        return _part(int(index(key)), arrays)
    try:
        array = xp.asarray(key)
    except TypeError:
        raise IndexError(f"a {type(key).__name__} is not an index") from None
    arrays.append(array.astype(xp.int64) if isinstance(key, list | tuple) and not array.size else array)
    return "{}"


def _bound(value: Any) -> int | str:
    return "" if value is None else max(-_LIMIT, min(int(index(value)), _LIMIT))
