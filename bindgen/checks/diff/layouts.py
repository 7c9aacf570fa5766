"""How two versions of a struct or union differ."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from bindgen.checks.diff.abi import Declarations, Facts, Finding, Key, changed
from bindgen.checks.diff.spelling import Types

_RESERVED = re.compile(r"(.*\.)?_*(\w+_)?(reserved|pad|padding|unused|spare)_*\d*_*", re.IGNORECASE)
_WHOLE_RECORD = re.compile(r"(struct|union) ([\w$]+)(\[\d*\])*")
_IN_SIGNATURE = re.compile(r"(?:(?<=\()|(?<=, ))(struct|union) ([\w$]+)(?=[,)])|(struct|union) ([\w$]+)\(")
# No calling convention passes more than four doubles in registers.
_REGISTER_BYTES = 32
_MOVES_SHOWN = 4


def passed_in_float_registers(declarations: Declarations) -> set[Key]:
    """The small records with a float in them that some signature has by value, and those that they hold."""
    texts = []
    for (kind, _), facts in declarations.items():
        if kind == "function":
            params = ", ".join(each.partition(": ")[2] for each in facts["params"])
            texts.append(f"{facts['result']}({params})")
        texts += [facts.get("type", ""), *(each[0] for each in facts.get("fields", {}).values())]
    passed = {(a or c, b or d) for text in texts for a, b, c, d in _IN_SIGNATURE.findall(text)}
    found: set[Key] = set()
    for key in passed:
        if declarations.get(key, {}).get("size", 0) > _REGISTER_BYTES:
            continue
        held, pending, floats = {key}, [key], False
        while pending:
            for ctype, *_ in declarations.get(pending.pop(), {}).get("fields", {}).values():
                floats |= _is_float(ctype)
                if (inner := _WHOLE_RECORD.fullmatch(ctype)) and (inner[1], inner[2]) not in held:
                    held.add((inner[1], inner[2]))
                    pending.append((inner[1], inner[2]))
        found |= held if floats else set()
    return found


def compare_records(old: Facts, new: Facts, types: Types, *, in_registers: bool) -> Iterator[Finding]:
    if "size" not in old or "size" not in new:
        if "size" in old:
            yield Finding("break", "is now opaque")
        elif "size" in new:
            yield Finding("addition", "is no longer opaque")
        return
    for key, aspect in (("size", "size"), ("align", "alignment")):
        if old[key] != new[key]:
            yield Finding("break", changed(aspect, old[key], new[key]))

    before, after = old["fields"], new["fields"]
    added = {name: member for name, member in after.items() if name not in before}
    added_at = {tuple(member): name for name, member in added.items()}
    moves = []
    for name, member in before.items():
        # Reserved room is there to be given up.
        if _RESERVED.fullmatch(name) and old["size"] == new["size"] and added:
            if member != after.get(name):
                yield Finding("compatible", f"reserved field {name} is put to use")
        elif name in after:
            yield from types.compare(f"type of field {name}", member[0], after[name][0], "either")
            if member[1:] != after[name][1:]:
                moves.append(f"field {name} moved from {_place(member)} to {_place(after[name])}")
        elif renamed := added_at.pop(tuple(member), None):
            del added[renamed]
            yield Finding("break", f"field {name} is renamed to {renamed}")
        else:
            yield Finding("break", f"field {name} is removed")
    if len(moves) > _MOVES_SHOWN + 1:
        moves[_MOVES_SHOWN:] = [f"{len(moves) - _MOVES_SHOWN} more fields moved"]
    yield from (Finding("break", each) for each in moves)

    kinds = {member[0] for member in before.values()}
    for name, member in added.items():
        what = f"field {name} is added at {_place(member)}"
        if in_registers and old["size"] == new["size"] and kinds != {member[0]}:
            yield Finding("break", f"{what}, which can change the registers that pass it by value")
        else:
            yield Finding("addition", what)


def _is_float(ctype: str) -> bool:
    return "*" not in ctype and ctype.startswith(
        ("float", "double", "long double", "_Float", "__float", "vector")
    )


def _place(member: Sequence[Any]) -> str:
    if len(member) == 2:
        return f"offset {member[1]}"
    first = 8 * member[1] + member[2]
    return f"bits {first}..{first + member[3] - 1}"
