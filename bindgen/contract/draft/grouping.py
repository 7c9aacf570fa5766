"""Gathers like guesses under patterns.

Only rules that can free nothing get wildcards, which will also match functions that the library gains.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from bindgen.contract.draft.guess import FUNCTION, RESULT, Guess, Sheet, Values
from bindgen.contract.matching import is_spelled
from bindgen.model import ctype as c

WIDTH = 110
_PATTERN_WIDTH = WIDTH - len('[[functions.""]]')
_MIN_WILDCARD = 4
_SPECIFIC = {"bytes", "length", "exclusive", "end"}


@dataclass(frozen=True)
class Line:
    """A guess as the contract spells it, at `place`: `("result",)`, `("params", "out")`, or nowhere."""

    place: tuple[str, ...]
    values: Values
    evidence: str
    quotes: tuple[tuple[str, str], ...] = ()
    commented: bool = False


@dataclass
class Table:
    pattern: str
    narrowing: Values = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)

    def add(self, line: Line) -> None:
        """A key can be written only once, so lines for one place are joined."""
        for index, old in enumerate(self.lines):
            if old.place == line.place and line.place:
                evidence = "; ".join(dict.fromkeys((old.evidence, line.evidence)))
                self.lines[index] = replace(old, values=old.values | line.values, evidence=evidence)
                return
        if not any(old.place == line.place and old.values == line.values for old in self.lines):
            self.lines.append(line)


def spelling(ctype: c.CType) -> str:
    """A type as `types` and `returns` take it, or nothing if they cannot."""
    match ctype:
        case c.Alias(name) | c.Int(name) | c.Float(name) | c.RecordType(name) | c.EnumType(name):
            return name
        case c.Pointer(pointee, const) if inner := spelling(pointee):
            if isinstance(pointee, c.Pointer):
                return "" if const else f"{inner}*"
            return f"{'const ' if const else ''}{inner} *"
    return "void" if isinstance(ctype, c.Void) else ""


def braced(names: list[str]) -> str:
    """One pattern for exactly these names, with the words that they share written once."""
    if len(names) == 1:
        return names[0]
    groups: dict[str, list[str]] = defaultdict(list)
    for name in names:
        head = re.match(r"[^_]*_|[A-Z]*[^A-Z]*", name)
        assert head
        groups[head[0]].append(name[head.end() :])
    choices = [head + braced(rests) for head, rests in groups.items()]
    return choices[0] if len(choices) == 1 else "{" + ",".join(choices) + "}"


def patterns(names: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Patterns that each fit on a line, and the names in each."""
    chunk: list[str] = []
    for name in sorted(names):
        if chunk and len(braced([*chunk, name])) > _PATTERN_WIDTH:
            yield braced(chunk), chunk
            chunk = []
        chunk.append(name)
    if chunk:
        yield braced(chunk), chunk


def _places(sheet: Sheet, guess: Guess) -> list[tuple[str, ...]]:
    """The ways to point at a guess's slot, the most readable first."""
    if guess.slot in (FUNCTION, RESULT):
        return [("result",) if guess.slot == RESULT else ()]
    params = sheet.function.type.params
    own = params[guess.slot - 1]
    places: list[tuple[str, ...]] = [("params", own.name or str(guess.slot))]
    alike = [at for at, each in enumerate(params, 1) if spelling(each.type) == spelling(own.type)]
    general = (
        spelling(own.type).endswith("*") and not guess.is_ownership and not guess.values.keys() & _SPECIFIC
    )
    if general and all(_has(sheet, at, guess.values) for at in alike):
        places.append(("types", spelling(own.type)))
    return places


def _groups(sheets: Iterable[Sheet]) -> Iterator[tuple[tuple[str, ...], dict[str, Guess]]]:
    """Covers the guesses with few places, taking first the one that most of them share."""
    shared: dict[tuple[tuple[str, ...], str, str], list[tuple[str, Guess]]] = defaultdict(list)
    for sheet in sheets:
        for guess in (
            layer
            for each in sheet.guesses.values()
            if not sheet.is_commented(each)
            for layer in _layers(each)
        ):
            for place in _places(sheet, guess):
                shared[place, repr(guess.values), guess.evidence].append((sheet.function.name, guess))
    done: set[tuple[str, int, str]] = set()
    queue = [(-len(members), order, key) for order, (key, members) in enumerate(shared.items())]
    heapq.heapify(queue)
    while queue:
        was, order, key = heapq.heappop(queue)
        left = [(name, guess) for name, guess in shared[key] if (name, guess.slot, key[1]) not in done]
        if left and -len(left) != was:
            heapq.heappush(queue, (-len(left), order, key))
        elif left:
            done |= {(name, guess.slot, key[1]) for name, guess in left}
            yield key[0], dict(left)


def _touched(sheet: Sheet, place: tuple[str, ...], returns: list[str]) -> list[int]:
    """The slots of a function that a wildcard rule would reach."""
    signature = sheet.function.type
    if not place[1:]:
        reached = any(is_spelled(signature.result, each) for each in returns)
        return [RESULT if place else FUNCTION] if reached else []
    return [at for at, each in enumerate(signature.params, 1) if spelling(each.type) == place[1]]


def _wildcard(
    place: tuple[str, ...], members: dict[str, Guess], every: Mapping[str, Sheet], prefix: str
) -> Table | None:
    """A rule for all functions but a few, if that is shorter than a list."""
    first = next(iter(members.values()))
    if len(members) < _MIN_WILDCARD or first.is_ownership or place[:1] == ("params",):
        return None
    returns = [] if place[1:] else sorted({spelling(every[name].function.type.result) for name in members})
    if "" in returns or first.values.keys() & _SPECIFIC or first.values.keys() == {"nullable"}:
        return None
    prefix = prefix if all(name.startswith(prefix) for name in members) else ""
    others = [
        name
        for name, sheet in every.items()
        if name.startswith(prefix)
        and not all(_has(sheet, at, first.values) for at in _touched(sheet, place, returns))
    ]
    if len(others) > len(members):
        return None
    narrowing = {"returns": returns, "except": [pattern for pattern, _ in patterns(others)]}
    return Table(
        f"{prefix}*", {key: each if each[1:] else each[0] for key, each in narrowing.items() if each}
    )


def tables(listed: Mapping[str, Sheet], every: Mapping[str, Sheet] | None, prefix: str) -> list[Table]:
    """The rules for the `listed` functions. Wildcards are used only if `every` function is given."""
    found: dict[tuple[str, str], Table] = {}
    for place, members in _groups(listed.values()):
        first = next(iter(members.values()))
        general = _wildcard(place, members, every, prefix) if every else None
        chunks = (
            [(general, list(members))]
            if general
            else [(Table(each), names) for each, names in patterns(members)]
        )
        for table, names in chunks:
            quotes = _quotes((name, members[name].quote) for name in names)
            line = Line(place, first.values, first.evidence, quotes if first.is_ownership else quotes[:1])
            found.setdefault((table.pattern, repr(table.narrowing)), table).add(line)
    return sorted(
        found.values(), key=lambda each: (not each.pattern.endswith("*"), each.pattern.replace("{", ""))
    )


def doubts(listed: Mapping[str, Sheet]) -> list[Table]:
    """A `raw` rule for each doubt, above the rules that were held back."""
    alike: dict[tuple[str, str], tuple[list[Line], list[str]]] = {}
    for name, sheet in listed.items():
        if sheet.doubt:
            held = [each for each in sheet.guesses.values() if sheet.is_commented(each)]
            places = [
                ("params", str(each.slot)) if "consumed" in each.values else _places(sheet, each)[0]
                for each in held
            ]
            lines = [
                Line(place, each.values, "", commented=True) for place, each in zip(places, held, strict=True)
            ]
            alike.setdefault((sheet.doubt, repr(lines)), (lines, []))[1].append(name)
    found = []
    for (doubt, _), (lines, members) in alike.items():
        for pattern, names in patterns(members):
            quotes = _quotes((name, listed[name].quote) for name in names)
            found.append(Table(pattern, {}, [Line((), {"raw": doubt}, "", quotes), *lines]))
    return sorted(found, key=lambda each: each.pattern.replace("{", ""))


def _layers(guess: Guess) -> list[Guess]:
    """`nullable` is set apart from the guess that it was added to, so that both can be shared."""
    if guess.values.keys() == {"nullable"} or guess.is_ownership or "may be NULL" not in guess.evidence:
        return [guess]
    first, _, second = guess.evidence.rpartition("; ")
    rest = {key: each for key, each in guess.values.items() if key != "nullable"}
    return [replace(guess, values=rest, evidence=first), Guess(guess.slot, {"nullable": True}, second)]


def _has(sheet: Sheet, slot: int, values: Values) -> bool:
    return slot in sheet.guesses and any(each.values == values for each in _layers(sheet.guesses[slot]))


def _quotes(quotes: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Each sentence once, with the functions whose comments have it."""
    names: dict[str, list[str]] = defaultdict(list)
    for name, quote in quotes:
        names[quote].append(name)
    return tuple((braced(each), quote) for quote, each in names.items() if quote)
