"""Drafting a contract from what a header's names, types, annotations and comments suggest."""

import tomllib
from dataclasses import dataclass, replace

from bindgen.contract import Contract
from bindgen.contract.draft import grouping, trial, writing
from bindgen.contract.draft.guess import FUNCTION, Section, Sheet, Values
from bindgen.contract.draft.guessing import Guesses, guess
from bindgen.contract.draft.history import History
from bindgen.contract.draft.revising import what_is_new
from bindgen.contract.rule import Misfit
from bindgen.model import ctype as c
from bindgen.model.api import Api
from bindgen.model.header import Header
from bindgen.model.library import Library
from bindgen.model.problems import BindgenError, Problem

__all__ = ["Drafted", "first_draft", "further_draft"]

_PREAMBLE = (
    "Drafted by `bindgen init`. Each rule is a guess, with its evidence beside it: read it before you trust "
    "it. Edit freely, as running `bindgen init` again only adds to the end."
)


@dataclass(frozen=True)
class Drafted:
    """`text` is a whole contract, or what to append to one, and `api` is what that then binds.

    `stale` are the problems of the rules that were there, which `api` does without.
    """

    text: str
    api: Api
    added: tuple[str, ...]
    doubted: tuple[str, ...]
    stale: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()


def first_draft(settings: Values, library: Library, header: Header) -> Drafted:
    """`settings` are the keys that say where the library is."""
    guesses = guess(header)
    top = [*writing.comment(_PREAMBLE), *writing.assignments(settings)]
    for key, (value, evidence) in guesses.settings.items():
        top += [*writing.comment(f"{evidence}."), *writing.assignments({key: value})]
    base = settings | {key: value for key, (value, _) in guesses.settings.items()}
    library = replace(library, init=base.get("init"))
    sections, listed, doubted = _settled(guesses, base, library, header)
    bindable = {
        name: each for name, each in guesses.sheets.items() if name in listed or name not in guesses.implicit
    }
    tables = grouping.tables(listed, bindable, base.get("strip_prefix", ""))
    record = History("").lines(_names(guesses, sections, doubted))
    text = _text([top, *writing.rules(sections, tables, grouping.doubts(listed)), record])
    return Drafted(text, _bound(tomllib.loads(text), library, header), tuple(header.functions), doubted)


def further_draft(contract: Contract, header: Header) -> Drafted:
    document, library = contract.document, contract.library
    history, whole = History(document.text), guess(header)
    notes = []
    if library.init and library.init not in header.functions:
        library = replace(library, init=None)
        notes.append(
            f"`init` names `{contract.library.init}`, which the header no longer has: remove the key"
        )
    base, api, misfits = trial.without_misfits(document.root.values, library, header)
    if api is None:
        raise document.error(misfits)
    stale = tuple(Problem(each.cause, each.fix, document.locate(each.path)) for each in misfits)
    start = whole.settings.get("init", ("", ""))[0]
    if start and not library.init and not history.has("functions", start):
        notes.append(f'if `{start}` must be called first, add `init = "{start}"` above the first section')
    guesses = what_is_new(whole, base, api, header, history)
    sections, listed, doubted = _settled(guesses, base, library, header)
    paragraphs = writing.rules(sections, grouping.tables(listed, None, ""), grouping.doubts(listed))
    record = history.lines(_names(whole, sections, doubted))
    if not paragraphs and not (history and record):
        return Drafted("", api, (), (), stale, tuple(notes))
    text = _text([["# ==== Added by `bindgen init` ===="], *paragraphs, record])
    for kind, tables in tomllib.loads(text).items():
        base[kind] = {**base.get(kind, {}), **tables}
    return Drafted(text, _bound(base, library, header), tuple(guesses.sheets), doubted, stale, tuple(notes))


def _settled(
    guesses: Guesses, base: Values, library: Library, header: Header
) -> tuple[list[Section], dict[str, Sheet], tuple[str, ...]]:
    """The sections and functions that are worth writing, and the names of the functions in doubt."""
    sheets = guesses.sheets
    for sheet in sheets.values():
        if sheet.function.name == library.init:
            sheet.guesses.clear()
    api = _api(trial.settle(base, guesses.sections, sheets, library, header))
    exposed = [
        each.c_name for each in api.functions if each.c_name in guesses.implicit and each.c_name in sheets
    ]
    for name in exposed:
        sheets[name].distrust("it is named as a destructor, but its type does not name it as `free`")
    safe = {each.c_name for each in api.functions}
    listed = {name: each for name, each in sheets.items() if each.doubt or name in safe}
    used = {("errors", each.values(FUNCTION).get("errors")) for each in listed.values()}
    for sheet in listed.values():
        for param in sheet.function.type.params:
            plain = c.resolved(param.type)
            names = c.alias_names(param.type) + (
                c.alias_names(plain.pointee) if isinstance(plain, c.Pointer) else []
            )
            used |= {("callbacks", name) for name in names}
        used |= {("callbacks", each.values.get("callback")) for each in sheet.guesses.values()}
    sections = [
        each
        for each in guesses.sections
        if each.kind in ("handles", "structs") or (each.kind, each.key) in used
    ]
    kept = {each.key for each in sections if each.kind == "errors" and not each.refused} | set(
        base.get("errors", {})
    )
    for name, sheet in sheets.items():
        if sheet.values(FUNCTION).get("errors") not in (None, False, *kept) and not sheet.refused:
            del sheets[name].guesses[FUNCTION]
    return sections, listed, tuple(name for name, each in listed.items() if each.doubt)


def _names(guesses: Guesses, sections: list[Section], doubted: tuple[str, ...]) -> list[tuple[str, str]]:
    return [
        *(("functions", name) for name in guesses.sheets),
        *((each.kind, each.key) for each in sections),
        *(("raw", name) for name in doubted if name in guesses.implicit),
    ]


def _text(paragraphs: list[list[str]]) -> str:
    return "\n".join("".join(f"{line}\n" for line in each) for each in paragraphs if each)


def _bound(values: Values, library: Library, header: Header) -> Api:
    return _api(trial.attempt(values, library, header))


def _api(outcome: Api | list[Misfit]) -> Api:
    if isinstance(outcome, list):
        fix = "leave out the declaration with `deny` in a contract, and run `bindgen init` on that"
        raise BindgenError(*(Problem(f"cannot draft a contract: {each.cause}", fix) for each in outcome[:3]))
    return outcome
