"""Every kind of guess, in order."""

from dataclasses import dataclass

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.callbacks import guess_callbacks
from bindgen.contract.draft.errors import Conventions
from bindgen.contract.draft.extents import guess_extents
from bindgen.contract.draft.guess import Section, Sheet, Values
from bindgen.contract.draft.hazards import check_emptying, check_freeing, check_keeping, is_implicit
from bindgen.contract.draft.outputs import guess_outputs
from bindgen.contract.draft.owners import guess_owners
from bindgen.contract.draft.survey import Call, Survey, is_integer, pointee, record_of
from bindgen.contract.draft.types import Types
from bindgen.model import ctype as c
from bindgen.model.header import Header

_STARTS = v.among("init initialize initialise startup")
_SWITCHES = v.among("force onoff enable enabled")


@dataclass
class Guesses:
    """`settings` are top-level keys with their evidence. `implicit` functions are the package's to call."""

    settings: dict[str, tuple[str, str]]
    sections: list[Section]
    sheets: dict[str, Sheet]
    implicit: set[str]


def guess(header: Header) -> Guesses:
    types = Types(Survey(header))
    conventions = Conventions(types)
    callbacks: dict[str, Section] = {}
    sheets = {name: Sheet(function) for name, function in header.functions.items()}
    implicit = {name for name, call in types.survey.calls.items() if is_implicit(types, call)}
    for name, call in types.survey.calls.items():
        sheet = sheets[name]
        if name in implicit or sheet.function.type.variadic:
            continue
        check_freeing(types, call, sheet)
        guess_callbacks(types, call, sheet, callbacks)
        paired = guess_extents(types, call, sheet)
        guess_owners(types, call, sheet, paired)
        guess_outputs(types, call, sheet, paired)
        check_keeping(types, call, sheet)
        _guess_details(types, call, sheet)
        conventions.guess(call, sheet)
    check_emptying(types, sheets)
    used = {name for each in header.functions.values() for name in records_in(each.type)}
    sections = [*conventions.sections.values(), *types.handles.sections(), *types.structs.sections(used)]
    sections += [each for each in callbacks.values() if each.values]
    return Guesses(_settings(types.survey), sections, sheets, implicit)


def records_in(ctype: c.CType) -> set[str]:
    """The structs that a type names, behind pointers and in signatures."""
    if isinstance(plain := c.resolved(ctype), c.FunctionType):
        return {
            name
            for each in (plain.result, *(param.type for param in plain.params))
            for name in records_in(each)
        }
    if target := pointee(ctype):
        return records_in(target)
    return set(filter(None, [record_of(ctype)]))


def _guess_details(types: Types, call: Call, sheet: Sheet) -> None:
    """Arguments that may be null, and integers that are switches."""
    lenders = {each.values.get(key) for each in sheet.guesses.values() for key in ("borrowed", "retained_by")}
    for value in call.params:
        rule: Values = sheet.values(value.position)
        plain = c.resolved(value.type)
        if is_integer(value.type) and (
            v.parts(value.name)[:1] == ("is",) or (value.words and value.words <= _SWITCHES)
        ):
            sheet.guess(value.position, "It is named as a switch", boolean=True)
        if (
            not isinstance(plain, c.Pointer)
            or plain.nullable is not None
            or lenders & {value.name, value.position}
        ):
            continue
        struct = types.structs.of(value.target)
        explained = rule or types.handles.of(value.type) or (struct and value.const)
        if not explained or rule.keys() & {"out", "inout", "consumed", "fixed", "bytes", "length"}:
            continue
        if any("_opt" in mark.name for mark in value.marks):
            sheet.amend(value.position, "An annotation says that it may be NULL", nullable=True)
        elif prose.saying(prose.NULLABLE, value.said) and not prose.saying(prose.NOT_NULL, value.said):
            sheet.amend(value.position, "A comment says that it may be NULL", nullable=True)


def _settings(survey: Survey) -> dict[str, tuple[str, str]]:
    settings = {}
    if survey.prefix:
        settings["strip_prefix"] = survey.prefix, "Most functions start with it"
    for call in survey.calls.values():
        rest = [word for word in call.words if word not in _STARTS]
        whole = all(word in ("global", "library") or word.startswith("lib") for word in rest)
        if call.has(_STARTS) and whole and not call.params and not call.result.target:
            settings.setdefault("init", (call.name, "It takes nothing, and is named as starting the library"))
    return settings
