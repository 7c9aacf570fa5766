"""A pipeline with every type that crosses, but arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from prices import price_of


class Size(Enum):
    SMALL = "s"
    LARGE = "l"


class Line(NamedTuple):
    name: str
    amount: int


@dataclass
class Order:
    """What one customer wants. */ ??/"""

    lines: list[Line]
    size: Size
    note: str | None
    tip: float | None
    pieces: int = field(init=False)

    def __post_init__(self) -> None:
        self.pieces = sum(line.amount for line in self.lines)
        if self.pieces < 0:
            raise ValueError("an order of less than nothing")


def bill(order: Order, discount: float = 0.0, currency: str = "€") -> tuple[float, str]:
    """The sum to pay."""
    total = sum(price_of(line.name) * line.amount for line in order.lines)
    return total * (2 if order.size is Size.LARGE else 1) - discount + (order.tip or 0.0), currency


def parse(texts: list[str], size: Size = Size.LARGE, ignored: tuple[str, ...] = ("", "-")) -> list[Order]:
    return [Order([Line(text, len(text))], size, text or None, None) for text in texts if text not in ignored]


def positions(words: list[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for at, word in enumerate(words):
        found.setdefault(word, []).append(at)
    return found


def stocked(stock: dict[str, int], wanted: set[int]) -> set[str]:
    return {name for name, count in stock.items() if count in wanted}


def find(rows: list[list[int]], wanted: int | None) -> int | None:
    for at, row in enumerate(rows):
        if wanted in row:
            return at
    return None


def chunks(data: bytes, size: int) -> Iterator[bytes]:
    for start in range(0, len(data), size):
        if data[start] == 255:
            raise ValueError("a chunk starts with \0\ud800")
        yield data[start : start + size]


def depth(levels: int) -> int:
    return len(str(depth(levels - 1))) if levels else 0


def boxed(value: Any) -> dict[str, Any]:
    return {"value": value}


class Till:
    """Counts what has been sold."""

    def __init__(self, names: list[str], start: int = 0) -> None:
        self.prices = {name: price_of(name) for name in names}
        self._taken = start

    def price(self, name: str) -> int:
        return self.prices[name]

    def sell(self, name: str) -> None:
        self._taken += self.prices[name]

    @property
    def taken(self) -> int:
        return self._taken
