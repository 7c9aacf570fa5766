"""Guesses, each with its evidence."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from bindgen.model.header import Function

Values: TypeAlias = dict[str, Any]

# A guess's slot is one of these, or a parameter's position from 1.
FUNCTION = -1
RESULT = 0

_OWNERSHIP_KEYS = ("owned", "retain", "borrowed", "static", "free", "consumed", "retained_by", "lifetime")


@dataclass(frozen=True)
class Guess:
    """`evidence` is shared by guesses of one kind, and `quote` is what the header says of this one."""

    slot: int
    values: Values
    evidence: str
    quote: str = ""

    @property
    def is_ownership(self) -> bool:
        return any(key in self.values for key in _OWNERSHIP_KEYS)


@dataclass
class Sheet:
    """The guesses about one function. With a `doubt` it stays raw, and those of ownership become comments."""

    function: Function
    guesses: dict[int, Guess] = field(default_factory=dict)
    doubt: str = ""
    quote: str = ""
    refused: bool = False

    def guess(self, slot: int, evidence: str, quote: str = "", /, **values: Any) -> None:
        self.guesses[slot] = Guess(slot, values, evidence, quote)

    def amend(self, slot: int, evidence: str, /, **values: Any) -> None:
        """Adds keys to a slot's guess."""
        old = self.guesses.get(slot)
        both = f"{old.evidence}; {evidence}" if old else evidence
        self.guesses[slot] = Guess(
            slot, {**(old.values if old else {}), **values}, both, old.quote if old else ""
        )

    def values(self, slot: int) -> Values:
        return self.guesses[slot].values if slot in self.guesses else {}

    def distrust(self, doubt: str, quote: str = "") -> None:
        if not self.doubt:
            self.doubt, self.quote = doubt, quote

    def is_commented(self, guess: Guess) -> bool:
        return self.refused or (bool(self.doubt) and guess.is_ownership)


@dataclass
class Section:
    """A table of `handles`, `structs`, `errors` or `callbacks`. A `refused` one is commented out."""

    kind: str
    key: str
    values: Values
    evidence: str
    refused: str = ""
