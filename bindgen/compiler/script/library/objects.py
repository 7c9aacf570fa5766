"""What the compiler calls to carry out Python's protocols."""

import copy
import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

from bindgen.compiler.script.library.declare import implements


def unordered(a: Any, b: Any) -> bool:
    raise TypeError(f"'<' not supported between instances of '{type(a).__name__}' and '{type(b).__name__}'")


def refuse_keywords(name: str, keywords: Any) -> None:
    for keyword in keywords:
        raise TypeError(f"{name}() got an unexpected keyword argument '{keyword}'")


def member_of(members: Iterable[Any], name: str, missing: Any, value: Any) -> Any:
    for member in members:
        if member.value == value or member is value:
            return member
    if missing is not None and (found := missing(value)) is not None:
        return found
    raise ValueError(f"{value!r} is not a valid {name}")


def spread_over(function: Any, items: Iterable[Any]) -> Any:
    return function(*items)


def merged_keywords(first: Any, second: Any) -> Any:
    for name in second:
        if name in first:
            raise TypeError(f"got multiple values for keyword argument '{name}'")
    return {**first, **second}


def is_among(item: Any, items: Iterable[Any]) -> bool:
    return any(each == item for each in items)


def until_stopped(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def by_position(sequence: Any) -> Iterator[Any]:
    at = 0
    while True:
        try:
            item = sequence[at]
        except IndexError:
            return
        yield item
        at += 1


def from_the_end(sequence: Any) -> Iterator[Any]:
    for at in reversed(range(len(sequence))):
        yield sequence[at]


def first_items(items: Iterable[Any], count: int) -> Any:
    found = []
    for item in items:
        found.append(item)
        if len(found) == count:
            break
    return found


def as_plain(value: Any, flatten: Any) -> Any:
    """`flatten` is `asdict` or `astuple`."""
    if dataclasses.is_dataclass(value):
        return flatten(value)
    if isinstance(value, list):
        return [as_plain(each, flatten) for each in value]
    if isinstance(value, dict):
        return {key: as_plain(each, flatten) for key, each in value.items()}
    return copy.copy(value)


def no_attribute(owner: str, name: str) -> None:
    raise AttributeError(f"'{owner}' object has no attribute '{name}'")


def power(base: int, exponent: int) -> Any:
    """For an exponent that is written with a minus sign, and so may well be negative."""
    return base**exponent if exponent >= 0 else float(base) ** exponent


@implements(divmod)
def quotient_and_rest(a: Any, b: Any, /) -> Any:
    return a // b, a % b
