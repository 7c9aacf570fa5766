"""All that callers of a library rely on, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

# JSON's types only. `stored.py` has the keys of each kind.
Facts: TypeAlias = Mapping[str, Any]
# A kind, and a name that is unique in it.
Key: TypeAlias = tuple[str, str]
Declarations: TypeAlias = Mapping[Key, Facts]
# The traits of each part of a safe declaration. A trait is a word, and perhaps a space and a value.
Parts: TypeAlias = dict[str, list[str]]

Verdict: TypeAlias = Literal["break", "allowed", "compatible", "addition"]


class Finding(NamedTuple):
    verdict: Verdict
    what: str


@dataclass(frozen=True)
class Abi:
    """`targets` has the declarations of each platform, the main one first.

    Only one that has a `contract` describes the safe layer. `lines` are not saved: most edits move them.
    """

    targets: Mapping[str, Declarations]
    contract: bool
    lines: Mapping[Key, int] = field(default_factory=dict)


def changed(aspect: str, old: object, new: object) -> str:
    return f"{aspect} changed from {old} to {new}"
