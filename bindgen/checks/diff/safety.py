"""How two versions of a safe declaration differ. Any change is a break, unless a table here excuses it."""

import re
from collections.abc import Iterator, Sequence

from bindgen.checks.diff.abi import Finding, Parts, changed

# More ways to call, or fewer things to take care of.
_MAY_COME = frozenset(
    {"alias", "also_function", "any_thread", "can_be_given", "can_be_read", "convert", "converts", "default"}
    | {"item_nullable", "member", "nullable", "one_or_many", "operator", "raised_for", "retain", "varargs"}
    | {"details"}
)
_MAY_GO = frozenset({"called_on", "exclusive", "requires"})
_MAY_CHANGE = frozenset({"label", "message"})
# A part may have several of each of these.
_REPEATED = frozenset({"alias", "converts", "depends_on", "member", "raised_for", "requires"})
_THREADS = ("confined", "send", "shared")
_RANGE = re.compile(r"(.+) in (-?\d{1,40})\.\.(-?\d{1,40})")


def compare_safe(old: Parts | None, new: Parts | None, parameters: Sequence[str]) -> Iterator[Finding]:
    """`parameters` are the names to show for `$1`, `$2` and so on."""

    def name(found: re.Match[str]) -> str:
        index = int(found[1]) - 1
        return parameters[index] if 0 <= index < len(parameters) and parameters[index] else found[0]

    for verdict, what in _compare(old, new):
        yield Finding(verdict, re.sub(r"\$(\d{1,4})", name, what))


def _compare(old: Parts | None, new: Parts | None) -> Iterator[Finding]:
    if old is None or new is None:
        if old is not None:
            yield Finding("break", "no longer has a safe form")
        elif new is not None:
            yield Finding("addition", "now has a safe form")
        return
    for part in old | new:
        title = f"parameter {part}" if part.startswith("$") else part
        before, after = old.get(part, []), new.get(part, [])
        if before == after:
            continue
        if part and not before:
            may_come = _may_come(part, old)
            if not (may_come and part.startswith(("read ", "written "))):
                yield Finding("addition" if may_come else "break", f"gains {title}: {', '.join(after)}")
        elif part and not after:
            yield Finding("break", f"loses {title}: {', '.join(before)}")
        else:
            for verdict, what in _traits(before, after):
                yield Finding(verdict, f"{title}: {what}" if title else what)


def _may_come(part: str, old: Parts) -> bool:
    """A new field changes a struct's constructor, unless it is options, whose fields may all be left out."""
    if part.startswith("field "):
        return any(each.startswith("init ") for each in old.get("", ()))
    return part.startswith(("read field ", "written field ", "case "))


def _traits(old: list[str], new: list[str]) -> Iterator[Finding]:
    lost, gained = _missing(old, new), _missing(new, old)
    for word, was in lost:
        rivals = () if word in _REPEATED - {"requires"} else gained
        now = next(
            (value for each, value in rivals if each == word and _same_subject(word, was, value)), None
        )
        if now is not None:
            gained.remove((word, now))
            aspect = {"is": "safe type", "name": "safe name"}.get(word, word)
            yield Finding("compatible" if _loosens(word, was, now) else "break", changed(aspect, was, now))
        else:
            excused = word in _MAY_GO | _MAY_CHANGE
            yield Finding("compatible" if excused else "break", f"loses `{f'{word} {was}'.strip()}`")
    for word, now in gained:
        what = f"gains `{f'{word} {now}'.strip()}`"
        yield Finding(
            "addition" if word in _MAY_COME else "compatible" if word in _MAY_CHANGE else "break", what
        )


def _missing(traits: list[str], others: list[str]) -> list[tuple[str, str]]:
    known = set(others)
    return [each.partition(" ")[::2] for each in traits if each not in known]


def _same_subject(word: str, old: str, new: str) -> bool:
    if word == "requires" and (was := _RANGE.fullmatch(old)) and (now := _RANGE.fullmatch(new)):
        return was[1] == now[1]
    return word not in _REPEATED


def _loosens(word: str, old: str, new: str) -> bool:
    if word == "threads" and old in _THREADS and new in _THREADS:
        return _THREADS.index(new) > _THREADS.index(old)
    if word == "requires" and (was := _RANGE.fullmatch(old)) and (now := _RANGE.fullmatch(new)):
        return int(now[2]) <= int(was[2]) and int(was[3]) <= int(now[3])
    return word in _MAY_CHANGE
