"""Constants that a release is expected to change: its version, and the last of a series that grows."""

import re

from bindgen.checks.diff.abi import Declarations, Verdict

_PARTS = {"MAJOR": 0, "MINOR": 1, "MICRO": 2, "PATCH": 2, "PATCHLEVEL": 2, "RELEASE": 2, "REVISION": 2}
_PARTS |= {"SUBREVISION": 3, "TWEAK": 3, "BUILD": 3}
_FORMS = "NUM|NUMBER|STR|STRING|TEXT|HEX|CODE|ID|INT|FULL|ONLY|ONLY_STRING"
_PART = "|".join(_PARTS)
_VERSION = re.compile(
    rf"(?P<stem>\w*?)_?(?:(?P<before>{_PART})_)?(?:VERSION|VERNUM|(?<![A-Z])VER)(?:_(?P<after>{_PART})|_(?:{_FORMS}))?"
    rf"|(?P<bare_stem>\w+)_(?P<alone>MAJOR|MINOR|MICRO|PATCH|PATCHLEVEL)"
)
# These name one build, and have no order.
_STAMP = re.compile(
    r"\w*(SOURCE_ID|_SCM_\w+|_(GIT|COMMIT)_(HASH|SHA|ID)|_(RELEASE|BUILD)_DATE|TIMESTAMP|COPYRIGHT)"
)
_ERROR = re.compile(r"(^|_)(E|ERR|ERROR|BAD|INVALID|UNSUPPORTED|WRONG|UNKNOWN)(_|$)")


def is_version_name(name: str) -> bool:
    return bool(_VERSION.fullmatch(name.upper())) and not _ERROR.search(name.upper())


def judge_version(name: str, old: Declarations, new: Declarations) -> tuple[Verdict, str] | None:
    """For a constant whose value has changed. None if it tells no version."""
    before, after = old["constant", name], new["constant", name]
    if "enum" in before:
        return None
    if _STAMP.fullmatch(name.upper()) and before["type"] == after["type"] == "string":
        return "compatible", "build stamp"
    if not is_version_name(name) or _is_one_of_a_series(name, old):
        return None
    # A minor version may fall when the major one rises.
    stem, rank = _place(name)
    family = sorted(
        (place[1], other)
        for kind, other in old.keys() & new.keys()
        if kind == "constant" and is_version_name(other) and (place := _place(other))[0] == stem
    )
    names = [*(other for each, other in family if 0 <= each < rank), name]
    earlier, later = ([_numbers(side["constant", each]["value"]) for each in names] for side in (old, new))
    return ("compatible", "version") if later >= earlier else ("break", "version, which fell,")


def _place(name: str) -> tuple[str, int]:
    """Whose version it is, and which part of it. The whole is -1."""
    found = _VERSION.fullmatch(name.upper())
    assert found
    part = found["before"] or found["after"] or found["alone"]
    return found["stem"] or found["bare_stem"] or "", _PARTS.get(part, -1)


def _numbers(value: int | str) -> list[float]:
    if isinstance(value, int):
        return [value]
    if re.fullmatch(r"\d+\.\d+", value):
        return [float(value)]
    # What follows the numbers, as in 1.2.0-rc1, has no order that all libraries share.
    dotted = re.search(r"\d{1,18}(\.\d{1,18})*", value)
    return [int(each) for each in dotted[0].split(".")] if dotted else []


def _is_one_of_a_series(name: str, declarations: Declarations) -> bool:
    """`DB_CONTROL_DATA_VERSION = 35` beside `DB_CONTROL_LOCK = 34` is a code, whatever it is called."""
    value, words = declarations["constant", name]["value"], name.split("_")
    if not isinstance(value, int) or len(words) < 3 or _place(name)[1] >= 0:
        return False
    prefix = "_".join(words[:2]) + "_"
    return any(
        kind == "constant"
        and other.startswith(prefix)
        and "enum" not in facts
        and facts["value"] in (value - 1, value + 1)
        and not is_version_name(other)
        for (kind, other), facts in declarations.items()
    )


def follows_the_last_member(name: str, old: Declarations, new: Declarations) -> bool:
    """Whether `OPTION_MAX` or `OPTION_LAST` was the highest `OPTION_`, and is now a new, higher one."""
    series, _, word = name.rpartition("_")
    if word.upper() not in ("MAX", "LAST"):
        return False
    highest = []
    for side in (old, new):
        members = [
            (facts["value"], key)
            for key, facts in side.items()
            if key[0] == "constant" and key[1].startswith(f"{series}_") and key[1] != name
            if isinstance(facts["value"], int)
        ]
        if not members or max(members)[0] != side["constant", name]["value"]:
            return False
        highest.append(max(members))
    return highest[0][0] < highest[1][0] and highest[1][1] not in old
