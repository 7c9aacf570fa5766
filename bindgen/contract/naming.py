"""Names in the safe layer."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from bindgen.contract.rule import Rule
from bindgen.model.api import SafeFunction
from bindgen.model.words import pascal, snake


def stripped(name: str, prefixes: Iterable[str]) -> str:
    """The name without the longest prefix that leaves a name."""
    rests = (name.removeprefix(prefix).lstrip("_") for prefix in prefixes if name.startswith(prefix))
    return min((rest for rest in rests if rest[:1].isalpha()), key=len, default=name)


def shared_prefix(names: list[str]) -> str:
    """The whole words that all the names start with."""
    shared = os.path.commonprefix(names)  # noqa: RUF071 - these are no paths
    return shared[: shared.rfind("_") + 1]


def label(name: str, otherwise: str = "value") -> str:
    """Snake case that starts with a letter."""
    text = snake(name)
    return text if text[:1].isalpha() else f"{otherwise}_{text}".rstrip("_")


class Labels:
    """Hands out labels that stay distinct in any style."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def fresh(self, wanted: str, separator: str = "_") -> str:
        name, number = wanted, 1
        while _folded(name) in self._taken:
            number += 1
            name = f"{wanted}{separator}{number}"
        self._taken.add(_folded(name))
        return name

    def __contains__(self, name: str) -> bool:
        return _folded(name) in self._taken


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


class TypeNames:
    """Names for types. Those that the contract gives are set aside first, so they are kept as given."""

    def __init__(self, root: Rule) -> None:
        self._prefixes = root.each("strip_prefix")
        self._labels = Labels()
        self._root = root

    def reserve_given(self) -> None:
        for section in ("handles", "structs", "enums", "callbacks"):
            for _, rule in self._root.tables(section):
                if "name" in rule:
                    if rule["name"] in self._labels:
                        raise rule.misfit("name", f"two types are named `{rule['name']}`", "rename one")
                    self._labels.fresh(rule["name"])
        records = {rule["record"]: rule for _, rule in self._root.tables("functions") if "record" in rule}
        for rule, key in (*((each, "record") for each in records.values()), (self._root, "manager")):
            if key in rule:
                if rule[key] in self._labels:
                    raise rule.misfit(key, f"two types are named `{rule[key]}`", "rename one")
                self._labels.fresh(rule[key])

    def __contains__(self, name: str) -> bool:
        return name in self._labels

    def of(self, c_name: str, rule: Rule | None = None) -> str:
        if rule and "name" in rule:
            given: str = rule["name"]
            return given[0].upper() + given[1:]
        bare = stripped(c_name, self._prefixes).removesuffix("_t").removesuffix("_s")
        return self._labels.fresh(pascal(label(bare, "type")), "")


def distinct(functions: list[SafeFunction]) -> list[SafeFunction]:
    """Functions whose names would clash keep their C names."""
    names = Counter((each.module, _folded(each.name)) for each in functions)
    members = Counter((each.owner, _folded(each.member)) for each in functions if each.owner)
    return [
        replace(each, name=each.c_name, member=each.c_name if each.owner else "", verbatim=True)
        if names[each.module, _folded(each.name)] > 1 or members[each.owner or "", _folded(each.member)] > 1
        else each
        for each in functions
    ]
