"""Which rules apply to which functions, parameters and fields."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from bindgen.contract.rule import KeyPath, Misfit, Rule, nearest, spelled
from bindgen.model import ctype as c
from bindgen.model import patterns
from bindgen.model.header import Header


@dataclass(frozen=True)
class Slot:
    """A parameter or field with its merged rule. `name` is never empty, and `position` counts from 1."""

    name: str
    position: int
    ctype: c.CType
    rule: Rule = field(default_factory=Rule)
    count: int | None = None
    named: bool = True
    doc: str = ""


def slots_of(params: Sequence[c.Param]) -> list[Slot]:
    taken = {param.name for param in params}
    slots = []
    for position, param in enumerate(params, 1):
        name = param.name or f"arg{position}"
        while not param.name and name in taken:
            name += "_"
        slots.append(Slot(name, position, param.type, count=param.count, named=bool(param.name)))
    return slots


def aliases(slot: Slot) -> set[str]:
    """What a rule or an expression may call the slot."""
    return {slot.name, f"${slot.position}", slot.rule.get("name", slot.name)}


def find(slots: Iterable[Slot], reference: object) -> Slot | None:
    """The slot that a name or position means. A C name wins over one that a rule gave."""
    wanted = f"${reference}" if isinstance(reference, int) else reference
    fitting = [slot for slot in slots if wanted in aliases(slot)]
    return min(fitting, key=lambda slot: slot.name != wanted, default=None)


def spellings(ctype: c.CType) -> list[str]:
    """A type as the header writes it, and as each of its outer typedefs resolves, without spaces."""
    match ctype:
        case c.Alias(name, target):
            return [name, *spellings(target)]
        case c.Pointer(pointee, const):
            after = isinstance(pointee, c.Pointer)
            qualified = ("{}const*" if after else "const{}*") if const else "{}*"
            return [qualified.format(each) for each in spellings(pointee)[: None if after else 1]]
        case c.Int(name) | c.Float(name) | c.RecordType(name) | c.EnumType(name):
            return [name.replace(" ", "")]
        case c.Bool():
            return ["bool", "_Bool"]
    return ["void"] if isinstance(ctype, c.Void) else []


def is_spelled(ctype: c.CType, text: str) -> bool:
    wanted = re.sub(r"\b(struct|union|enum)\b|\s", "", text)
    return wanted in spellings(ctype)[:1] or (not isinstance(ctype, c.Alias) and wanted in spellings(ctype))


def selected(pattern: str, names: Collection[str], rule: Rule, what: str, key: str = "") -> list[str]:
    """The names that match. Unless the rule is optional, each alternative must match something."""
    found: dict[str, None] = {}
    for choice in patterns.alternatives(pattern):
        if patterns.has_wildcard(choice):
            hits = [name for name in names if patterns.matches(name, choice)]
        else:
            hits = [choice] if choice in names else []
        if not hits and "optional" not in rule:
            fix = nearest(choice, names, "remove the rule") + " (or add `optional = true`)"
            raise rule.misfit(key, f"`{choice}` matches no {what}", fix)
        found |= dict.fromkeys(hits)
    return list(found)


def _declares(text: str, slot: Slot) -> bool:
    """Whether the text is the slot's type, or its type and then its name."""
    named = re.fullmatch(r"(.*[\s*])(\w+)", text)
    return is_spelled(slot.ctype, named[1] if named and named[2] == slot.name else text)


def _own(rule: Rule, slot: Slot) -> Rule:
    """The rule with the slot's name for each `@` in its extent."""
    keys = (key for key in ("length", "bytes") if isinstance(rule.get(key), str))
    return replace(rule, values={**rule.values, **{key: rule[key].replace("@", slot.name) for key in keys}})


class SlotMatcher:
    """Applies rules to parameters or fields, and remembers those that never matched."""

    def __init__(self) -> None:
        self._matched: set[KeyPath] = set()
        self._missed: dict[KeyPath, Misfit] = {}

    def apply(
        self, slots: list[Slot], owner: Rule, key: str, what: str, *, strict: bool = True
    ) -> list[Slot]:
        """With `strict`, a name that `what` lacks is an error; otherwise it must match somewhere."""
        chosen = sorted(owner.tables(key), key=lambda entry: not patterns.has_wildcard(entry[0]))
        for selector, rule in chosen:
            hits = {slot.name for slot in slots if self._selects(selector, slot, by_type=key == "types")}
            slots = [
                replace(slot, rule=slot.rule.then(_own(rule, slot))) if slot.name in hits else slot
                for slot in slots
            ]
            if hits or "optional" in rule:
                self._matched.add(rule.path)
                continue
            names = [slot.name if slot.named else str(slot.position) for slot in slots]
            fix = nearest(selector, names, f"it has {', '.join(names) or 'none'}")
            noun = "field" if key == "fields" else "parameter"
            misfit = Misfit(rule.path, f"`{selector}` matches no {noun} of {what}", fix)
            if strict:
                raise misfit
            self._missed.setdefault(rule.path, misfit)
        return slots

    @staticmethod
    def _selects(selector: str, slot: Slot, *, by_type: bool) -> bool:
        if by_type:
            return any(_declares(each, slot) for each in patterns.alternatives(selector))
        return patterns.matches(slot.name, selector) or str(slot.position) in patterns.alternatives(selector)

    def unmatched(self) -> list[Misfit]:
        return [misfit for path, misfit in self._missed.items() if path not in self._matched]


@dataclass(frozen=True)
class FunctionRules:
    """The rules for one function, merged, and their names."""

    rule: Rule
    params: list[Slot]
    result: Rule
    applied: tuple[str, ...]


def function_rules(root: Rule, header: Header, misfits: list[Misfit]) -> dict[str, FunctionRules]:
    matched: dict[str, list[tuple[Rule, bool]]] = defaultdict(list)
    for pattern, rule in sorted(
        root.tables("functions"), key=lambda entry: not patterns.has_wildcard(entry[0])
    ):
        try:
            names = _narrowed(pattern, rule, header)
        except Misfit as misfit:
            misfits.append(misfit)
            continue
        for name in names:
            matched[name].append((rule, len(names) == 1))

    matcher = SlotMatcher()
    merged: dict[str, FunctionRules] = {}
    for name, function in header.functions.items():
        whole, result, slots = Rule(), Rule(), slots_of(function.type.params)
        for rule, alone in matched.get(name, ()):
            whole, result = whole.then(rule), result.then(rule.table("result"))
            try:
                for key in ("types", "params"):
                    slots = matcher.apply(slots, rule, key, f"`{name}`", strict=alone)
            except Misfit as misfit:
                misfits.append(misfit)
        applied = tuple(spelled(rule.path) for rule, _ in matched.get(name, ()))
        merged[name] = FunctionRules(whole, slots, result, applied)
    misfits += matcher.unmatched()
    return merged


def _narrowed(pattern: str, rule: Rule, header: Header) -> list[str]:
    names = selected(pattern, header.functions, rule, "function")
    left_out = {
        name
        for each in rule.each("except")
        for name in selected(each, header.functions, rule, "function", "except")
    }
    returns = rule.each("returns")
    names = [
        name
        for name in names
        if name not in left_out
        and (not returns or any(is_spelled(header.functions[name].type.result, each) for each in returns))
    ]
    if not names and "optional" not in rule:
        raise rule.misfit("", f"`returns` and `except` leave nothing of `{pattern}`", "remove the rule")
    return names
