"""`functools.cache` and `functools.lru_cache`."""

from collections.abc import Callable
from typing import Any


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
