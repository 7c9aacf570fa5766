"""Methods and operators of sets."""

from collections.abc import Iterable, Set
from typing import Any

from bindgen.compiler.script.library.declare import implements


def _both(name: str) -> tuple[tuple[type, str], ...]:
    return (set, name), (frozenset, name)


def _like(model: Any, result: Any) -> Any:
    return frozenset(result) if isinstance(model, frozenset) else result


def _as_set(items: Any) -> Any:
    return items if isinstance(items, Set | dict) else set(items)


@implements((set, "remove"))
def remove(self: Any, key: Any, /) -> None:
    if key not in self:
        raise KeyError(key)
    self.discard(key)


@implements((set, "pop"))
def pop(self: Any) -> Any:
    for key in self:
        self.discard(key)
        return key
    raise KeyError("pop from an empty set")


@implements((set, "update"))
def update(self: Any, *others: Iterable[Any]) -> None:
    for other in others:
        for key in other:
            self.add(key)


@implements((set, "difference_update"))
def difference_update(self: Any, *others: Iterable[Any]) -> None:
    for other in others:
        for key in list(other):
            self.discard(key)


@implements((set, "intersection_update"))
def intersection_update(self: Any, *others: Iterable[Any]) -> None:
    for other in others:
        self.difference_update(self.difference(other))


@implements((set, "symmetric_difference_update"))
def symmetric_difference_update(self: Any, other: Iterable[Any], /) -> None:
    for key in set(other):
        if key in self:
            self.discard(key)
        else:
            self.add(key)


@implements(*_both("union"))
def union(self: Any, *others: Iterable[Any]) -> set[Any]:
    result = set(self)
    result.update(*others)
    return _like(self, result)  # type: ignore[no-any-return]


@implements(*_both("intersection"))
def intersection(self: Any, *others: Iterable[Any]) -> set[Any]:
    result = self
    for other in others:
        keys = _as_set(other)
        small = len(result) <= len(keys)
        result = {key for key in result if key in keys} if small else {key for key in keys if key in result}
    return _like(self, set(result))  # type: ignore[no-any-return]


@implements(*_both("difference"))
def difference(self: Any, *others: Iterable[Any]) -> set[Any]:
    result = set(self)
    for other in others:
        keys = _as_set(other)
        result = {key for key in result if key not in keys}
    return _like(self, result)  # type: ignore[no-any-return]


@implements(*_both("symmetric_difference"))
def symmetric_difference(self: Any, other: Iterable[Any], /) -> set[Any]:
    result = set(self)
    result.symmetric_difference_update(other)
    return _like(self, result)  # type: ignore[no-any-return]


@implements(*_both("issubset"))
def is_subset(self: Any, other: Iterable[Any], /) -> bool:
    keys = _as_set(other)
    return all(key in keys for key in self)


@implements(*_both("issuperset"))
def is_superset(self: Any, other: Iterable[Any], /) -> bool:
    return all(key in self for key in other)


@implements(*_both("isdisjoint"))
def is_disjoint(self: Any, other: Iterable[Any], /) -> bool:
    return not any(key in self for key in other)


@implements(*_both("__or__"))
def either(self: Any, other: Set[Any]) -> set[Any]:
    return union(self, other)


@implements(*_both("__and__"))
def both(self: Any, other: Set[Any]) -> set[Any]:
    return intersection(self, other)


@implements(*_both("__sub__"))
def without(self: Any, other: Set[Any]) -> set[Any]:
    return difference(self, other)


@implements(*_both("__xor__"))
def only_one(self: Any, other: Set[Any]) -> set[Any]:
    return symmetric_difference(self, other)


@implements((set, "__ior__"))
def add_all(self: Any, other: Set[Any]) -> Any:
    update(self, other)
    return self


@implements((set, "__iand__"))
def keep_only(self: Any, other: Set[Any]) -> Any:
    intersection_update(self, other)
    return self


@implements((set, "__isub__"))
def take_all(self: Any, other: Set[Any]) -> Any:
    difference_update(self, other)
    return self


@implements((set, "__ixor__"))
def toggle_all(self: Any, other: Set[Any]) -> Any:
    symmetric_difference_update(self, other)
    return self
