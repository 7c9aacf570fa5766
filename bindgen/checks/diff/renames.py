"""Structs, unions and enums that have another name. Each is told of once, and not at every use."""

import re
from collections.abc import Iterator
from typing import Any

from bindgen.checks.diff.abi import Declarations, Facts, Key
from bindgen.checks.diff.spelling import TAG


def find_renames(old: Declarations, new: Declarations) -> dict[Key, Key]:
    """The new key of each type that is gone, where one that was not there before stands in its place."""
    renames: dict[Key, Key] = {}
    taken: set[Key] = set()
    # Typedefs are the best evidence, and are taken first.
    pending = sorted(((key, key) for key in old if key in new), key=lambda pair: pair[0][0] == "typedef")
    while pending:
        was, now = pending.pop()
        for before, after in _paired_types(old[was], new[now]):
            if TAG.sub(r"\1", before) != TAG.sub(r"\1", after):
                continue
            for gone, come in zip(TAG.findall(before), TAG.findall(after), strict=False):
                is_free = not (gone in new or come in old or gone in renames or come in taken)
                if is_free and gone in old and come in new:
                    renames[gone] = come
                    taken.add(come)
                    pending.append((gone, come))
    return renames


def _paired_types(old: Facts, new: Facts) -> Iterator[tuple[str, str]]:
    yield from ((old[key], new[key]) for key in ("type", "result") if key in old and key in new)
    if "enum" in old and "enum" in new:
        yield f"enum {old['enum']}", f"enum {new['enum']}"
    for pair in zip(old.get("params", ()), new.get("params", ()), strict=False):
        yield pair[0].partition(": ")[2], pair[1].partition(": ")[2]
    fields = new.get("fields", {})
    yield from ((each[0], fields[name][0]) for name, each in old.get("fields", {}).items() if name in fields)


def renamed(declarations: Declarations, renames: dict[Key, Key]) -> Declarations:
    """The declarations as they would be with the new tags."""

    def tag(found: re.Match[str]) -> str:
        return " ".join(renames.get((found[1], found[2]), (found[1], found[2])))

    def rewritten(value: Any) -> Any:
        match value:
            case str():
                return TAG.sub(tag, value)
            case list():
                return [rewritten(each) for each in value]
            case dict():
                result = {key: each if key == "value" else rewritten(each) for key, each in value.items()}
                if isinstance(enum := value.get("enum"), str):
                    result["enum"] = renames.get(("enum", enum), ("enum", enum))[1]
                return result
        return value

    if not renames:
        return declarations
    return {renames.get(key, key): rewritten(facts) for key, facts in declarations.items()}
