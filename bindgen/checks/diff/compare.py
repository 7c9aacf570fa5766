"""Two `Abi`s, declaration by declaration."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bindgen.checks.diff.abi import Abi, Declarations, Facts, Finding, Key, Verdict, changed
from bindgen.checks.diff.layouts import compare_records, passed_in_float_registers
from bindgen.checks.diff.renames import find_renames, renamed
from bindgen.checks.diff.safety import compare_safe
from bindgen.checks.diff.signatures import compare_functions, compare_variables, parameter_names
from bindgen.checks.diff.spelling import TAG, Types
from bindgen.checks.diff.versions import follows_the_last_member, judge_version
from bindgen.model.problems import Location

_C_KINDS = ("function", "variable", "struct", "union", "enum", "constant", "typedef")
_VERDICTS = ("break", "compatible", "addition")


@dataclass(frozen=True, slots=True)
class Change:
    """`location` is in the new version, or for what is removed in the old. It is empty where there is none.

    `targets` are the platforms on which it happens, where those are not all that were compared.
    """

    verdict: Verdict
    kind: str
    name: str
    location: str
    what: str
    targets: tuple[str, ...] = ()


def compare(old: Abi, new: Abi) -> tuple[tuple[Change, ...], tuple[str, ...]]:
    """The changes, breaks first, and notes on what could not be compared."""
    notes = []
    if old.contract != new.contract:
        notes.append("only one side has a contract, so only the C declarations were compared")
    found: dict[Change, list[str]] = {}
    pairs = [(each, each) for each in new.targets if each in old.targets]
    if pairs:
        found |= {
            Change("break", "target", t, "", "removed"): [] for t in old.targets if t not in new.targets
        }
        found |= {
            Change("addition", "target", t, "", "added"): [] for t in new.targets if t not in old.targets
        }
    else:
        pairs = [(next(iter(old.targets)), next(iter(new.targets)))]
        notes.append(
            "the old side is for {}, and the new for {}: a change may be the platform's".format(*pairs[0])
        )
    for before, after in pairs:
        sides = old.targets[before], new.targets[after]
        for key, facts, side, (verdict, what) in _Pair(*sides, safe=old.contract and new.contract).findings():
            place = Location(facts.get("file", ""), (old, new)[side].lines.get(key, 0))
            found.setdefault(Change(verdict, *key, str(place), what), []).append(after)
    changes = [
        replace(change, targets=tuple(where)) if len(where) < len(pairs) else change
        for change, where in found.items()
    ]
    return tuple(sorted(changes, key=lambda each: _VERDICTS.index(each.verdict))), tuple(notes)


class _Pair:
    """Two versions for one target. The old one has the new one's tags."""

    def __init__(self, old: Declarations, new: Declarations, *, safe: bool) -> None:
        if not safe:
            old, new = _without_safe_layer(old), _without_safe_layer(new)
        renames = find_renames(old, new)
        self._old, self._new = renamed(old, renames), new
        self._old_names = {now: was[1] for was, now in renames.items() if _is_own(was, old[was])}
        self._types = Types(_enum_integers(self._old), _enum_integers(new))
        self._in_registers = passed_in_float_registers(self._old)
        # The types that C code can still name as it did.
        self._aliased = {
            facts["type"].rstrip("*")
            for key, facts in new.items()
            if key[0] == "typedef" and self._old.get(key, {}).get("type") == facts["type"]
        }

    def findings(self) -> Iterator[tuple[Key, Facts, int, Finding]]:
        """Each with its declaration, and the side that this is from: 0 is the old."""
        for key in sorted(self._old.keys() | self._new.keys()):
            old, new = self._old.get(key), self._new.get(key)
            if old is not None and new is not None:
                yield from ((key, new, 1, each) for each in self._changes(key, old, new))
            elif old is not None and _is_own(key, old) and not self._goes_with_its_type(key, old):
                other = ({"struct": "union", "union": "struct"}.get(key[0], ""), key[1])
                yield (
                    key,
                    old,
                    0,
                    Finding("break", f"is now a {other[0]}" if other in self._new else "removed"),
                )
            elif new is not None and _is_own(key, new) and not self._goes_with_its_type(key, new):
                yield key, new, 1, Finding("addition", "added")

    def _goes_with_its_type(self, key: Key, facts: Facts) -> bool:
        """Whether this is `typedef struct point point`, and the struct's own line says it all."""
        tag = TAG.fullmatch(facts["type"]) if key[0] == "typedef" else None
        if not tag:
            return False
        target = (tag[1], tag[2])
        if target in self._old_names:
            return tag[0] not in self._aliased and key[1] in (tag[2], self._old_names[target])
        return key[1] == tag[2] and (target in self._old) != (target in self._new)

    def _changes(self, key: Key, old: Facts, new: Facts) -> list[Finding]:
        found = list(self._in_c(key, old, new)) if old != new else []
        # The safe form follows from the C one, and would only tell of its breaks again.
        if all(each.verdict != "break" for each in found):
            found += compare_safe(old.get("safe"), new.get("safe"), parameter_names(new))
        if was := self._old_names.get(key):
            hidden = " ".join(key) in self._aliased
            what = f"is renamed from {was}" + ", behind its typedef" * hidden
            found.insert(0, Finding("compatible" if hidden else "break", what))
        return found

    def _in_c(self, key: Key, old: Facts, new: Facts) -> Iterator[Finding]:
        match key[0]:
            case "function":
                yield from compare_functions(key[1], old, new, self._types)
            case "variable":
                yield from compare_variables(key[1], old, new, self._types)
            case "struct" | "union":
                yield from compare_records(old, new, self._types, in_registers=key in self._in_registers)
            case "enum" if old["type"] != new["type"]:
                # Its first negative member makes an enum signed, and changes no bit of the others.
                same_width = old["type"].removeprefix("u") == new["type"].removeprefix("u")
                yield Finding(
                    "compatible" if same_width else "break", changed("type", old["type"], new["type"])
                )
            case "typedef" if "file" in old or "file" in new:
                yield from self._types.compare("type", old["type"], new["type"], "either")
                if None not in (sizes := (old.get("aligned"), new.get("aligned"))) and len(set(sizes)) > 1:
                    yield Finding("break", changed("alignment", *(each or "its type's" for each in sizes)))
            case "constant":
                yield from self._constant(key[1], old, new)

    def _constant(self, name: str, old: Facts, new: Facts) -> Iterator[Finding]:
        if old["value"] != new["value"]:
            verdict, aspect = judge_version(name, self._old, self._new) or ("break", "value")
            if follows_the_last_member(name, self._old, self._new):
                verdict, aspect = "compatible", "last of its series"
            yield Finding(verdict, changed(aspect, old["value"], new["value"]))
        elif old["type"] != new["type"]:
            yield Finding("compatible", changed("type", old["type"], new["type"]))


def _is_own(key: Key, facts: Facts) -> bool:
    """Another header's types come and go with their uses, and so do those that have no name."""
    return key[0] not in _C_KINDS or ("file" in facts and not facts.get("unnamed"))


def _enum_integers(declarations: Declarations) -> dict[str, str]:
    return {f"enum {name}": facts["type"] for (kind, name), facts in declarations.items() if kind == "enum"}


def _without_safe_layer(declarations: Declarations) -> Declarations:
    return {
        key: {name: value for name, value in facts.items() if name != "safe"}
        for key, facts in declarations.items()
        if key[0] in _C_KINDS
    }
