"""Methods of dicts, and of their kin in `collections`."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bindgen.compiler.script.library.declare import implements


# Outside a loop's head, a view is a copy. A set keeps the order of its keys, and has a view's operators.
@implements((dict, "keys"))
def keys(self: Any) -> set[Any]:
    return set(self)


@implements((dict, "values"))
def values(self: Any) -> list[Any]:
    return list(self.values())


@implements((dict, "items"))
def items(self: Any) -> list[Any]:
    return list(self.items())


@implements((dict, "update"))
def update(self: Any, other: Iterable[Any] = (), /, **named: Any) -> None:
    if isinstance(other, Mapping):
        for key, value in other.items():
            self[key] = value
    else:
        for key, value in other:
            self[key] = value
    for name, value in named.items():
        self[name] = value


@implements((dict, "popitem"))
def pop_item(self: Any, last: bool = True) -> Any:
    if not self:
        raise KeyError("popitem(): dictionary is empty")
    key = next(reversed(self)) if last else next(iter(self))
    return key, self.pop(key)


@implements((dict, "fromkeys"))
def from_keys(names: Iterable[Any], value: Any = None, /) -> dict[Any, Any]:
    return {name: value for name in names}  # noqa: C420


@implements((dict, "__or__"))
def merged(self: Any, other: Mapping[Any, Any]) -> dict[Any, Any]:
    result = self.copy()
    result.update(other)
    return result  # type: ignore[no-any-return]


@implements((dict, "__ior__"))
def merge(self: Any, other: Iterable[Any]) -> Any:
    self.update(other)
    return self


@implements((OrderedDict, "move_to_end"))
def move_to_end(self: Any, key: Any, last: bool = True) -> None:
    value = self.pop(key)
    rest = list(self.items()) if not last else []
    if not last:
        self.clear()
    self[key] = value
    self.update(rest)


def _tally(counts: Any, other: Any, sign: int) -> None:
    if isinstance(other, Mapping):
        for key, count in list(other.items()):
            counts[key] += sign * count
    elif other is not None:
        for key in other:
            counts[key] += sign


@implements((Counter, "update"))
def count_up(self: Any, other: Any = None, /, **named: Any) -> None:
    _tally(self, other, 1)
    _tally(self, named, 1)


@implements((Counter, "subtract"))
def count_down(self: Any, other: Any = None, /) -> None:
    _tally(self, other, -1)


@implements((Counter, "total"))
def total(self: Any) -> Any:
    return sum(count for count in self.values())


@implements((Counter, "most_common"))
def most_common(self: Any, n: int | None = None) -> list[Any]:
    pairs = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
    return pairs if n is None else pairs[: max(n, 0)]


@implements((Counter, "elements"))
def elements(self: Any) -> Iterator[Any]:
    for key, count in self.items():
        for _ in range(count):
            yield key


def _combined(a: Any, b: Any, combine: Any) -> Any:
    result: Any = Counter()
    for key in a.keys() | b.keys():
        count = combine(a[key], b[key])
        if count > 0:
            result[key] = count
    return result


@implements((Counter, "__add__"))
def counter_sum(self: Any, other: Counter[Any]) -> Counter[Any]:
    return _combined(self, other, lambda a, b: a + b)  # type: ignore[no-any-return]


@implements((Counter, "__sub__"))
def counter_difference(self: Any, other: Counter[Any]) -> Counter[Any]:
    return _combined(self, other, lambda a, b: a - b)  # type: ignore[no-any-return]


@implements((Counter, "__and__"))
def counter_least(self: Any, other: Counter[Any]) -> Counter[Any]:
    return _combined(self, other, min)  # type: ignore[no-any-return]


@implements((Counter, "__or__"))
def counter_greatest(self: Any, other: Counter[Any]) -> Counter[Any]:
    return _combined(self, other, max)  # type: ignore[no-any-return]


@implements((Counter, "__pos__"))
def counter_positive(self: Any) -> Counter[Any]:
    return _combined(self, self, max)  # type: ignore[no-any-return]


def _become(counts: Any, other: Any) -> Any:
    counts.clear()
    counts.update(other)
    return counts


@implements((Counter, "__iadd__"))
def counter_add(self: Any, other: Counter[Any]) -> Any:
    self.update(other)
    for key in [key for key, count in self.items() if count <= 0]:
        del self[key]
    return self


@implements((Counter, "__isub__"))
def counter_take(self: Any, other: Counter[Any]) -> Any:
    return _become(self, self - other)


@implements((Counter, "__ior__"))
def counter_raise(self: Any, other: Counter[Any]) -> Any:
    return _become(self, self | other)


@implements((Counter, "__iand__"))
def counter_lower(self: Any, other: Counter[Any]) -> Any:
    return _become(self, self & other)
