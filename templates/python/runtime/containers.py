"""Sets and maps, under names that no generated function or parameter can hide."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

__all__ = ["Collection", "Mapping", "as_map", "as_set", "entries"]

K = TypeVar("K")
V = TypeVar("V")

as_map, as_set = dict, set


def entries(value: Mapping[K, V], name: str) -> Iterable[tuple[K, V]]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a mapping, not {type(value).__name__}")
    return value.items()
