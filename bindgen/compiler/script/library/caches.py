"""`functools.cache` and `functools.lru_cache`."""

import functools
from collections.abc import Callable
from typing import Any

from bindgen.compiler.script.library.declare import implements


def remembered(table: Any, limit: int | None, function: Callable[..., Any], *arguments: Any) -> Any:
    """When the table is full, it drops what it has held longest."""
    if arguments in table:
        return table[arguments]
    result = function(*arguments)
    table[arguments] = result
    if limit is not None and len(table) > limit:
        for oldest in table:
            del table[oldest]
            break
    return result


def _cached(function: Any, limit: int | None) -> Any:
    table = {}  # type: ignore[var-annotated]
    return lambda *arguments: remembered(table, limit, function, *arguments)


@implements(functools.cache)
def cache(function: Callable[..., Any], /) -> Any:
    return _cached(function, None)


@implements(functools.lru_cache)
def limited_cache(maxsize: Any = 128) -> Any:
    return _cached(maxsize, 128) if callable(maxsize) else lambda function: _cached(function, maxsize)
