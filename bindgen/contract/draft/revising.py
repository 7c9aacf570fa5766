"""Cuts a fresh draft down to what a contract does not have yet."""

from collections import Counter
from dataclasses import replace

from bindgen.contract.declared import record_named
from bindgen.contract.draft.guess import FUNCTION, RESULT, Guess, Section, Sheet, Values
from bindgen.contract.draft.guessing import Guesses, records_in
from bindgen.contract.draft.history import History
from bindgen.contract.matching import FunctionRules, function_rules
from bindgen.contract.rule import Rule
from bindgen.model import patterns
from bindgen.model.api import Api
from bindgen.model.header import Header

# The keys that a draft's wildcards set. They may be wrong for a new function; any other is the user's word.
_GENERAL = {
    "string",
    "path",
    "out",
    "inout",
    "copied",
    "nullable",
    "boolean",
    "single",
    "readonly",
    "errors",
    "keep_result",
}


def what_is_new(guesses: Guesses, base: Values, api: Api, header: Header, history: History) -> Guesses:
    """`base` is the contract, and `api` what it binds."""
    root = Rule((), base)
    rules = function_rules(root, api.header, [])
    described = {_identity(header, key) for kind in ("handles", "structs") for key in base.get(kind, {})}
    renamed = _conventions(guesses, rules, base, history)
    sections = [
        each
        for each in guesses.sections
        if not history.has(each.kind, each.key)
        and each.key not in base.get(each.kind, {})
        and not (each.kind in ("handles", "structs") and _identity(header, each.key) in described)
        and not (each.kind == "errors" and each.key in renamed)
    ]
    fresh = {_identity(header, each.key) for each in sections if each.kind in ("handles", "structs")}
    known = {*base.get("errors", {}), *(each.key for each in sections if each.kind == "errors")}
    named = {name for pattern in base.get("functions", {}) for name in patterns.alternatives(pattern)}
    exposed = {each.c_name for each in api.functions}
    sheets = {}
    for name, sheet in guesses.sheets.items():
        if name not in rules or "raw" in rules[name].rule or name in base.get("functions", {}):
            continue
        callable_ = name in exposed and name not in named and "raw" not in rules[name].rule.values
        if callable_ and _is_unnoticed_destructor(guesses, sheet, rules[name], history):
            sheets[name] = Sheet(
                sheet.function, {}, "it is named as a destructor, so a handle could be freed twice"
            )
        elif (
            name in named or history.has("functions", name) or (not history and not api.verdicts[name].reason)
        ):
            # It is not new, but must not become safe just because one of its types has been declared.
            if records_in(sheet.function.type) & fresh and api.verdicts[name].reason and sheet.doubt:
                sheets[name] = Sheet(sheet.function, {}, sheet.doubt, sheet.quote)
        else:
            sheets[name] = _beyond(sheet, rules[name], renamed, known)
    return Guesses({}, sections, sheets, guesses.implicit)


def _identity(header: Header, key: str) -> str:
    typedef = header.typedefs.get(key)
    record = record_named(key, header)
    return record.name if record else next(iter(records_in(typedef.type)), key) if typedef else key


def _conventions(
    guesses: Guesses, rules: dict[str, FunctionRules], base: Values, history: History
) -> dict[str, str]:
    """For each drafted convention, the one that the contract gives to most of its functions."""
    pairs = Counter(
        (drafted, rules[name].rule["errors"])
        for name, sheet in guesses.sheets.items()
        if (drafted := sheet.values(FUNCTION).get("errors"))
        and name in rules
        and "errors" in rules[name].rule
        if not history or history.has("functions", name)
    )
    renamed = {drafted: used for (drafted, used), _ in reversed(pairs.most_common())}
    for section in guesses.sections:
        if section.kind == "errors" and section.key not in renamed:
            _match_or_rename(section, base.get("errors", {}), renamed)
    return renamed


def _match_or_rename(section: Section, existing: Values, renamed: dict[str, str]) -> None:
    """A convention that no function has yet may be in the contract already, or its name be another's."""
    tests = ("ok", "success", "null")
    same = [
        key
        for key, each in existing.items()
        if all(each.get(test) == section.values.get(test) for test in tests)
    ]
    if same:
        renamed[section.key] = same[0]
    elif section.key in existing:
        free = next(
            f"{section.key}{number}"
            for number in range(2, len(existing) + 3)
            if f"{section.key}{number}" not in existing
        )
        renamed[section.key] = free
        section.key = free


def _beyond(sheet: Sheet, rules: FunctionRules, renamed: dict[str, str], known: set[str]) -> Sheet:
    """The guesses that the contract's patterns do not make, and the undoing of those that are wrong."""
    given = {
        FUNCTION: rules.rule,
        RESULT: rules.result,
        **{each.position: each.rule for each in rules.params},
    }
    guesses = {}
    for slot, rule in given.items():
        guess = sheet.guesses.get(
            slot, Guess(slot, {}, "A pattern above reaches it, but nothing shows that it fits")
        )
        wanted = dict(guess.values)
        had = {
            key: rule[key] for key in rule.given(*rule.values) if key not in ("name", "optional", "default")
        }
        if slot == FUNCTION:
            had = {key: each for key, each in had.items() if key in ("errors", "keep_result")}
            if "errors" in wanted:
                wanted["errors"] = renamed.get(wanted["errors"], wanted["errors"])
                wanted = wanted if wanted["errors"] in known else {}
            if "errors" in had and had["errors"] not in renamed.values():
                continue
        if had != wanted and had.keys() <= _GENERAL:
            guesses[slot] = replace(guess, values=wanted | {key: False for key in had if key not in wanted})
    return replace(sheet, guesses=guesses)


def _is_unnoticed_destructor(guesses: Guesses, sheet: Sheet, rules: FunctionRules, history: History) -> bool:
    """One that is callable because the contract names another, and that no earlier run has made raw."""
    name = sheet.function.name
    if any("consumed" in each.rule for each in rules.params) or history.has("raw", name):
        return False
    frees = len(rules.params) == 1 and "consumed" in sheet.values(1) and not sheet.quote
    return name in guesses.implicit or (frees and not history)
