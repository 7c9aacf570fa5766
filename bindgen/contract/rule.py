"""A table of the contract that remembers where each of its keys was written."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

KeyPath: TypeAlias = tuple[str | int, ...]

# A later rule that names one key of a group replaces the whole group.
_GROUPS = (
    {"owned", "retain", "borrowed", "until", "static", "copied", "free"},
    {"length", "bytes", "zero_terminated", "single", "shape"},
    {"string", "path"},
    {"out", "inout"},
    {"absent", "end"},
)


class Misfit(Exception):
    """The contract is wrong at `path`."""

    def __init__(self, path: KeyPath, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.path, self.cause, self.fix = path, cause, fix


class Unexplained(Exception):
    """The contract does not say enough to make something safe. The message names the key that would."""


def spelled(path: KeyPath) -> str:
    """A key path as TOML writes it."""
    keys = (key for key in path if isinstance(key, str))
    return ".".join(key if re.fullmatch(r"[\w-]+", key) else json.dumps(key) for key in keys)


def nearest(name: str, known: Iterable[str], otherwise: str) -> str:
    """A fix that offers the closest known name, if one is close."""
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"did you mean `{close[0]}`?" if close else otherwise


@dataclass(frozen=True)
class Rule:
    """One table, or several merged. Its values have passed the schema."""

    path: KeyPath = ()
    values: Mapping[str, Any] = field(default_factory=dict)
    origins: Mapping[str, KeyPath] = field(default_factory=dict)

    def __contains__(self, key: str) -> bool:
        """Whether the key is given, and not switched off with `false`."""
        return self.values.get(key, False) is not False

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self.values.get(key, default)

    def given(self, *keys: str) -> list[str]:
        return [key for key in keys if key in self]

    def each(self, key: str) -> list[Any]:
        """A list, or one value that stands alone."""
        value = self.values.get(key, [])
        return value if isinstance(value, list) else [value]

    def where(self, key: str) -> KeyPath:
        return self.origins.get(key, (*self.path, key) if key in self.values else self.path)

    def table(self, key: str) -> Rule:
        return Rule(self.where(key), self.values.get(key, {}))

    def tables(self, key: str) -> Iterator[tuple[str, Rule]]:
        """The named tables under `key`. An array of tables gives its name once for each."""
        for name, value in self.values.get(key, {}).items():
            path = (*self.where(key), name)
            if isinstance(value, list):
                yield from ((name, Rule((*path, index), each)) for index, each in enumerate(value))
            else:
                yield name, Rule(path, value)

    def then(self, later: Rule) -> Rule:
        """This rule with the keys of a later one over it."""
        replaced = {key for group in _GROUPS if later.given(*group) for key in group}
        kept = self.without(*replaced)
        origins = {key: rule.where(key) for rule in (kept, later) for key in rule.values}
        return Rule(later.path or self.path, {**kept.values, **later.values}, origins)

    def without(self, *keys: str) -> Rule:
        return Rule(
            self.path, {key: each for key, each in self.values.items() if key not in keys}, self.origins
        )

    def misfit(self, key: str, cause: str, fix: str) -> Misfit:
        return Misfit(self.where(key), cause, fix)

    def only(self, allowed: Collection[str], what: str) -> None:
        """Refuses keys that mean nothing for `what`."""
        for key in self.values:
            if key in self and key not in allowed and key not in ("name", "optional"):
                raise self.misfit(key, f"`{key}` does not fit {what}", "remove it, or narrow the rule")

    def one_of(self, *keys: str) -> str | None:
        """The one of these keys that is given."""
        given = self.given(*keys)
        if len(given) > 1:
            raise self.misfit(given[1], f"`{given[0]}` and `{given[1]}` exclude each other", "keep one")
        return given[0] if given else None
