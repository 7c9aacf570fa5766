"""Who owns a handle that comes from C. A rule that could free it twice is only ever suggested."""

import re

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.extents import loose_lengths
from bindgen.contract.draft.guess import RESULT, Sheet, Values
from bindgen.contract.draft.handles import Handle, given_type
from bindgen.contract.draft.outputs import may_be_array
from bindgen.contract.draft.survey import Call, Value, is_const
from bindgen.contract.draft.types import Types

_FINDS = v.among("get peek find current first last next prev parent owner root default global shared cached")
_LOADS = v.among("load connect connectdb read decode")
_ENDS = (v.FREES - {"unmap"}) | frozenset(v.DESTRUCTORS)
_HABIT = 3
_UNKNOWN_OWNER = "nothing shows for certain who owns the handle that it gives"
_JOINS = v.among("add append prepend insert attach child push register intern")
_WRAPS = v.among("from wrap with adopt take own steal move")
_VIEWS = v.among("iterator iter cursor view slice")
_SHRINKS = v.among("remove clear delete reset erase pop resize insert add append push set put")
_RETAINED = (
    "malloc",
    "ownership_returns",
    "cf_returns_retained",
    "ns_returns_retained",
    "os_returns_retained",
)
_NOT_RETAINED = ("cf_returns_not_retained", "ns_returns_not_retained", "os_returns_not_retained")


def guess_owners(types: Types, call: Call, sheet: Sheet, paired: set[int]) -> None:
    for value in (call.result, *call.params):
        if value.position in sheet.guesses:
            continue
        if (own := types.handles.of(value.type)) and value.position:
            if own.starter is call and value.position == 1:
                sheet.guess(
                    1,
                    "It prepares the struct that the caller provides",
                    out=True,
                    owned=True,
                    **_parents(types, call),
                )
                _check_arguments(types, call, sheet, own)
        elif (handle := types.handles.of(given_type(value))) and handle.retain is not call:
            if value.position == RESULT:
                _given(types, call, sheet, value, handle, {})
            elif not value.const and not may_be_array(call, value, loose_lengths(call, paired)):
                _given(types, call, sheet, value, handle, {"out": True})


def _given(types: Types, call: Call, sheet: Sheet, value: Value, handle: Handle, values: Values) -> None:
    lent, owed = _said(types, call, value, handle)
    if is_const(given_type(value)) or not handle.free or value.mark(*_NOT_RETAINED):
        _borrowed(types, call, sheet, value, values, lent)
        return
    mark, arguments = value.mark(*_RETAINED), types.handles.arguments(call)
    verb = call.has(v.MAKES) or (not arguments and call.has(_LOADS))
    habit = "" if owed or verb or mark or lent else _habit(types, call, handle)
    if not (owed or verb or mark or habit) or (lent and not owed):
        if handle.retain and call.has(("get", "peek")) and len(arguments) == 1 and _is_plain(value, handle):
            evidence = "It gets one that may be another's, so a reference is added"
            values = {**values, "retain": True, "nullable": True, **_parents(types, call)}
            sheet.guess(value.position, evidence, lent, **values)
            return
        if lent or call.has(_FINDS) or value.position == RESULT:
            sheet.distrust(_UNKNOWN_OWNER, lent)
            _borrowed(types, call, sheet, value, values, lent)
            return
        sheet.distrust(_UNKNOWN_OWNER)
    values = {**values, "owned": True}
    if not (
        call.has(v.COPIES) and _stands_alone(types, handle) and [each for _, each in arguments] == [handle]
    ):
        values |= _parents(types, call)
    if value.position and prose.saying(re.compile(r"\b(?:set to|or|be) NULL\b"), value.said):
        values["nullable"] = True
    if mark:
        sheet.guess(value.position, "An attribute says that it is newly made", mark.written, **values)
    elif owed:
        sheet.guess(value.position, "A comment says that the caller frees it", owed, **values)
    else:
        sheet.guess(
            value.position, habit or "It is named as making one, of a type with a destructor", **values
        )

    words = (*re.findall(r"\w+", owed), *(mark.arguments if mark else ()))
    freers = [name for name in words if (named := types.survey.calls.get(name)) and named.has(v.DESTRUCTORS)]
    if lent:
        sheet.distrust("its comment also says that the handle is not the caller's", lent)
    elif freers and handle.free.name not in freers:
        sheet.distrust("the header names another function to free the handle that it gives", owed)
    elif _is_read(value):
        sheet.distrust("it may read, free or replace the handle that it is pointed to")
    elif not freers and handle.alias(given_type(value)):
        sheet.distrust("the handle that it makes may have another destructor")
    elif value.position == RESULT and _is_filled_in(types, call, handle) and not mark:
        sheet.distrust("it may give back one of its arguments")
    elif not (owed or mark):
        _check_name(types, call, sheet, handle, habitual=bool(habit))
    _check_arguments(types, call, sheet, handle)


def _is_read(value: Value) -> bool:
    said = value.position and prose.saying(prose.READ_AND_WRITTEN, value.said)
    return bool(said or value.mark("Inout", "In"))


def _is_plain(value: Value, handle: Handle) -> bool:
    """Whether it is one handle that C gives, under the type's own name."""
    many = prose.saying(prose.MANY, value.said) and not handle.opaque
    return not (many or _is_read(value) or handle.alias(given_type(value)))


def _parents(types: Types, call: Call) -> Values:
    """A new handle may point into any that made it, so it is closed before them."""
    names = [value.key for value, _ in types.handles.arguments(call)]
    return {"depends_on": names if len(names) > 1 else names[0]} if names else {}


def _is_filled_in(types: Types, call: Call, handle: Handle) -> bool:
    """As `strcpy` does, a function that writes to a handle from something else may return that handle."""
    same = any(other is handle and not value.const for value, other in types.handles.arguments(call))
    return same and bool(call.has(v.COPIES)) and sum(1 for each in call.params if each.target) > 1


def _stands_alone(types: Types, handle: Handle) -> bool:
    """Whether no handle of this type can have a parent, which its copy would share."""
    parents = (other for call, _ in handle.givers for _, other in types.handles.arguments(call))
    buffers = any(each.is_length for call, _ in handle.givers if call.has(v.EAGER) for each in call.params)
    return not (handle.linked or (buffers and not handle.retain)) and all(
        other is handle or not other.givers for other in parents
    )


def _check_name(types: Types, call: Call, sheet: Sheet, handle: Handle, *, habitual: bool) -> None:
    """Where the name is the only evidence, nothing else may speak against it."""
    assert handle.free
    arguments = types.handles.arguments(call)
    same = any(other is handle and not value.const for value, other in arguments)
    held = handle.linked or any(handle.tag in other.links for _, other in arguments)
    siblings = [each for each, _ in handle.takers if each is not handle.free and each.has(_ENDS)]
    # An `init` that is not named for what it gives prepares its first argument, and shows a part of that.
    shows = call.has(v.MAKES) in v.STARTS and set(v.parts(call.name)[1:]) <= set(
        handle.rest(call, frozenset())
    )
    family = set(handle.rest(call, v.MAKES))
    own_destructor = any(family and set(handle.rest(each, _ENDS)) == family for each in siblings)
    converts = not habitual and not call.has((v.MAKES - {"from"}) | _LOADS)
    if _gives_several(types, call) or call.has(_FINDS - {"default"}):
        sheet.distrust("its name suggests both a new handle and one that exists")
    elif arguments and (call.has(_JOINS) or held or shows or (same and not call.has(v.COPIES))):
        sheet.distrust("the handle that it makes may belong to one of its arguments")
    elif own_destructor or not set(handle.rest(handle.free, _ENDS | {"put"})) <= set(call.words):
        sheet.distrust("the handle that it makes may have another destructor")
    elif converts and (not any(each.const for each in call.params) or (call.result.target and arguments)):
        sheet.distrust("it may look up a handle that exists")


def _check_arguments(types: Types, call: Call, sheet: Sheet, made: Handle) -> None:
    arguments = types.handles.arguments(call)
    for value, handle in arguments:
        if types.handles.is_context(handle) or (handle is made and call.has(v.COPIES)):
            continue
        if made.words & _VIEWS and any(
            each.has(_SHRINKS) and not taken.const for each, taken in handle.takers
        ):
            sheet.distrust("a later change to its argument may free what the new handle points to")
        elif (
            not value.const
            and handle.free
            and (len(arguments) > 1 or call.has(_WRAPS) or handle.words & v.STREAMS)
        ):
            sheet.distrust("the handle that it makes may take over one of its arguments")


def _borrowed(types: Types, call: Call, sheet: Sheet, value: Value, values: Values, quote: str) -> None:
    arguments = types.handles.arguments(call)
    if not arguments:
        sheet.guess(value.position, "No argument could lend it", quote, **values, static=True, nullable=True)
        sheet.distrust("nothing shows how long the handle that it gives lives", quote)
        return
    lender, handle = arguments[0]
    sheet.guesses.pop(lender.position, None)  # What it lends, it does not consume.
    values = {**values, "borrowed": lender.key, "nullable": True}
    changers = [each for each, taken in handle.takers if not taken.const and not each.has(v.FREES | v.COPIES)]
    sheet.guess(
        value.position, "It is `const`, and every function takes its lender as `const` too", quote, **values
    )
    if not is_const(given_type(value)):
        sheet.distrust(_UNKNOWN_OWNER, quote)
    elif len(arguments) > 1 or changers or not handle.free or re.search(r"until|next call", quote):
        sheet.distrust(
            "a later call may free the handle that it lends: list those calls under `until`", quote
        )


def _gives_several(types: Types, call: Call) -> bool:
    return sum(1 for each in call.params if types.handles.of(each.target)) > 1


def _said(types: Types, call: Call, value: Value, handle: Handle) -> tuple[str, str]:
    """The sentence that says that the handle is lent, and the one that says that the caller frees it."""
    about = call.about(value)
    owed = prose.saying(prose.CALLER_FREES, value.said if _gives_several(types, call) else about)
    # "It is owned by the cache, and must be released with foo_release" is about counted references.
    counted = handle.free and handle.free.name in owed and not prose.NEGATED.search(owed)
    return prose.saying(prose.BORROWED, (each for each in about if not (counted and each == owed))), owed


def _habit(types: Types, call: Call, handle: Handle) -> str:
    """Evidence from the library's other functions with the same verb, if all that say who frees agree."""
    nouns = types.handles.nouns
    verb = next(iter(handle.rest(call, nouns)), "")
    if verb in _FINDS or len(verb) < 3 or call.has(_FINDS):
        return ""
    votes = [
        (*_said(types, other, value, kind), is_const(given_type(value)))
        for kind in types.handles.found.values()
        for other, value in kind.givers
        if verb in other.words and kind.rest(other, nouns)[:1] == [verb]
    ]
    agreed = sum(bool(owed) for _, owed, _ in votes)
    if agreed < _HABIT or any(lent or const for lent, _, const in votes):
        return ""
    return f"Comments on {agreed} other `{verb}` functions say that the caller frees it, and none denies it"
