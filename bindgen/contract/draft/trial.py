"""Tries guesses on the real binder, and sets aside those that it refuses."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, NoReturn

from bindgen.contract import Contract, bind, schema
from bindgen.contract.document import Document
from bindgen.contract.draft.guess import FUNCTION, RESULT, Guess, Section, Sheet, Values
from bindgen.contract.rule import Misfit, Rule
from bindgen.model.api import Api
from bindgen.model.header import Header
from bindgen.model.library import Library


class _Refused(Exception):
    def __init__(self, misfits: list[Misfit]) -> None:
        self.misfits = misfits


class _Unwritten(Document):
    """A contract that has no lines yet, and reports every misfit."""

    def error(self, misfits: list[Misfit]) -> NoReturn:
        raise _Refused(list(misfits))


def attempt(values: Mapping[str, Any], library: Library, header: Header) -> Api | list[Misfit]:
    if misfits := list(schema.check(values)):
        return misfits
    try:
        return bind(Contract(library, _Unwritten("", "", Rule((), values))), header)
    except _Refused as refused:
        return refused.misfits


def without_misfits(
    values: Mapping[str, Any], library: Library, header: Header
) -> tuple[Values, Api | None, list[Misfit]]:
    """A contract without the parts that no longer fit its header, what that binds, and why each part went."""
    kept = deepcopy(dict(values))
    found: list[Misfit] = []
    while isinstance(outcome := attempt(kept, library, header), list):
        known = {(each.path, each.cause) for each in found}
        found += {
            (each.path, each.cause): each for each in outcome if (each.path, each.cause) not in known
        }.values()
        if not [each for each in {each.path: each for each in outcome}.values() if _loosened(kept, each)]:
            return kept, None, found
    return kept, outcome, found


def _loosened(values: Values, misfit: Misfit) -> bool:
    """Makes the rule optional if it names what is gone, and else takes out the key, if it can."""
    trail: list[Any] = [values]
    for key in misfit.path:
        try:
            trail.append(trail[-1][key])
        except (LookupError, TypeError):
            return False
    table = next(each for each in reversed(trail) if isinstance(each, dict))
    if "optional = true" in misfit.fix and table is not values and not table.get("optional"):
        table["optional"] = True
    elif len(trail) > 1 and isinstance(trail[-2], dict):
        del trail[-2][misfit.path[-1]]
    elif len(trail) > 1 and table != {"optional": True}:
        table.clear()
        table["optional"] = True
    else:
        return False
    return True


def rule_of(guesses: Iterable[Guess]) -> Values:
    rule: Values = {}
    for guess in guesses:
        if guess.slot == FUNCTION:
            rule |= guess.values
        elif guess.slot == RESULT:
            rule["result"] = guess.values
        else:
            rule.setdefault("params", {})[str(guess.slot)] = guess.values
    return rule


def settle(
    base: Values, sections: list[Section], sheets: Mapping[str, Sheet], library: Library, header: Header
) -> Api | list[Misfit]:
    """Marks what is refused until the rest binds. Misfits are returned only if no guess is to blame."""
    while isinstance(outcome := attempt(_joined(base, sections, sheets), library, header), list):
        by_key = {(each.kind, each.key): each for each in sections if not each.refused}
        blamed = False
        for misfit in outcome:
            kind, key = (*map(str, misfit.path), "", "")[:2]
            named = [sheets[name] for name in misfit.cause.split("`")[1::2] if name in sheets]
            if (kind, key) in by_key:
                by_key[kind, key].refused, blamed = misfit.cause, True
                continue
            for sheet in [sheets[key]] if kind == "functions" and key in sheets else named:
                if not sheet.refused:
                    sheet.doubt, sheet.quote, sheet.refused = (
                        f"its guessed rules were refused: {misfit.cause}",
                        "",
                        True,
                    )
                    blamed = True
        if not blamed:
            break
    return outcome


def _joined(base: Values, sections: list[Section], sheets: Mapping[str, Sheet]) -> Values:
    values = {key: dict(each) if isinstance(each, dict) else each for key, each in base.items()}
    for section in sections:
        if not section.refused:
            values.setdefault(section.kind, {})[section.key] = section.values
    for name, sheet in sheets.items():
        if rule := {"raw": sheet.doubt} if sheet.doubt else rule_of(sheet.guesses.values()):
            values.setdefault("functions", {})[name] = rule
    return values
