"""Entries of the less usual sorts, and JSON."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, Literal


@functools.cache
def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def total(values: Sequence[float], weights: Mapping[str, float], *, mode: Literal["a", "b"] = "a", times=2):
    return sum(values) * weights.get(mode, 0.0) * times


def squares(count: int):
    return ((n, n * n) for n in range(count))


def nothing() -> None:
    raise TimeoutError("too late")


class Base:
    def hello(self) -> str:
        return f"{self.name()}!"

    def name(self) -> str:
        return "base"


class Greeter(Base):
    def name(self) -> str:
        return "greeter"

    @classmethod
    def kind(cls) -> str:
        return cls().name().upper()


greet = Greeter().hello


def wrap(value: Any, flag: bool) -> dict[str, Any]:
    return {"value": value, "flag": flag}


def keys(documents: list[dict[str, Any]]) -> list[str]:
    return [key for document in documents for key in document]
