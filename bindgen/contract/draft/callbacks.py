"""Function pointers, their user data, and how long C may call them."""

import re

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.extents import USER_DATA, guess_extents, loose_lengths
from bindgen.contract.draft.guess import Section, Sheet, Values
from bindgen.contract.draft.survey import Call, Value, is_integer, is_void, pointee
from bindgen.contract.draft.types import Types
from bindgen.model import ctype as c

_VISITS = v.among("foreach each walk visit iterate enumerate enum traverse scan sort search print dump exec")
_SHRINKS = v.among("remove delete clear reset")
_STOPS = re.compile(
    r"non.?zero\b.*\b(?:stop|terminat|abort|cancel)|(?:stop|terminat|abort|cancel).*\bnon.?zero",
    re.IGNORECASE,
)


def guess_callbacks(types: Types, call: Call, sheet: Sheet, sections: dict[str, Section]) -> None:
    """Adds to `sections` the callback types that this function is the first to use."""
    pointers = [each for each in call.params if c.callee_of(each.type)]
    destroyer = next((each for each in pointers[1:] if _is_destroyer(each)), None)
    carrier = _carrier(types, call.params)
    if not pointers or not (carrier or call.has(_VISITS)):
        return
    lifetime, evidence, quote = _lifetime(types, call, sheet, pointers, destroyer)
    for value in pointers:
        if value is destroyer:
            continue
        values: Values = {"user_data": carrier.key, **lifetime} if carrier else dict(lifetime)
        names = [*c.alias_names(value.type), *c.alias_names(value.target or c.Void())]
        key = next(iter(names), f"{call.name}_{value.name or value.position}")
        if key not in sections:
            sections[key] = _section(types, call, value, key)
        if not names and sections[key].values:
            values["callback"], sections[key].values["optional"] = key, True
        sheet.guess(value.position, evidence, quote, **values)
        quote = ""
    for value, handle in types.handles.arguments(call) if lifetime == {"lifetime": "call"} else ():
        changes = any(not taken.const and each.has(_SHRINKS) for each, taken in handle.takers)
        if changes and not types.handles.is_context(handle):
            sheet.amend(value.position, "The callback must not change what is being visited", exclusive=True)


def _is_destroyer(value: Value) -> bool:
    signature = c.callee_of(value.type)
    named = {*value.words, *(word for name in c.alias_names(value.type) for word in v.parts(name))}
    fits = (
        signature
        and is_void(signature.result)
        and [is_void(pointee(each.type)) for each in signature.params] == [True]
    )
    return bool(fits and named & (v.FREES | {"destructor", "deleter", "dtor"}))


def _carrier(types: Types, params: list[Value]) -> Value | None:
    """The only `void *`, or the only one that is named as user data."""
    voids = [
        each for each in params if is_void(each.target) and not each.const and not types.handles.of(each.type)
    ]
    named = [each for each in voids if each.words & USER_DATA]
    sized = any(each.is_length and each.position - 1 == void.position for each in params for void in voids)
    return named[0] if len(named) == 1 else voids[0] if len(voids) == 1 and not sized else None


def _lifetime(
    types: Types, call: Call, sheet: Sheet, pointers: list[Value], destroyer: Value | None
) -> tuple[Values, str, str]:
    if destroyer:
        if not is_void(call.result.type):
            sheet.distrust("nothing says whether C destroys the user data when the call fails")
        return (
            {"lifetime": "destroy", "destroy": destroyer.key},
            "A callback, its user data, and a function that destroys that",
            "",
        )
    if mark := all(each.mark("noescape") for each in pointers) and pointers[0].mark("noescape"):
        return {"lifetime": "call"}, "An attribute says that C does not keep the callback", mark.written
    makes = bool(types.handles.of(call.result.type)) or any(
        types.handles.of(each.target) for each in call.params
    )
    later = prose.saying(prose.LATER, call.doc.whole) or prose.saying(prose.KEPT, call.doc.whole)
    if not (makes or later or call.has(v.KEEPS | {"on", "hook", "handler", "thread", "spawn"})):
        if call.has(_VISITS):
            return (
                {"lifetime": "call"},
                "It is named as visiting things, so the callback ends with the call",
                "",
            )
        said = [*call.doc.general[:1], *(each for value in pointers for each in value.said)]
        quote = prose.saying(prose.DURING_CALL, said)
        if quote and not re.search(r"(?:each|every) time|event|message|request", quote):
            return {"lifetime": "call"}, "A comment says that it calls back for each item", quote
    sheet.distrust("nothing shows for certain how long C keeps the callback", later)
    held: Values = (
        {"lifetime": "handle", "holder": "result"}
        if makes
        else {"lifetime": "handle" if types.handles.arguments(call) else "forever"}
    )
    return held, "C may keep the callback", ""


def _section(types: Types, owner: Call, value: Value, key: str) -> Section:
    signature, typedef = c.callee_of(value.type), types.survey.header.typedefs.get(key)
    assert signature
    call = types.survey.call(key, signature, typedef.doc if typedef else "")
    sheet, carrier = Sheet(types.survey.header.functions[owner.name]), _carrier(types, call.params)
    if carrier:
        sheet.guess(carrier.position, "")
    paired = guess_extents(types, call, sheet)
    params: Values = {}
    for each in call.params:
        rule = dict(sheet.values(each.position))
        if (
            each.target
            and (rule or types.handles.of(each.type) or types.structs.of(each.target))
            and "bytes" not in rule
            and prose.saying(prose.NULLABLE, each.said)
        ):
            rule["nullable"] = True
        if (
            types.structs.of(each.target)
            and not rule.get("length")
            and any(other.position == each.position + 1 for other in loose_lengths(call, paired))
        ):
            continue
        if rule:
            params[each.name if each.declared else str(each.position)] = rule
    values: Values = {"params": params} if params else {}
    evidence = "Its strings and lengths are read as a function's are"
    if carrier and sum(is_void(each.target) for each in call.params) > 1:
        values["user_data"] = carrier.reference
    if is_integer(signature.result) and prose.saying(_STOPS, [*call.doc.whole, *owner.doc.whole]):
        values["on_error"] = -1 if (integer := c.integer_of(signature.result)) and integer.signed else 1
        evidence = f"{evidence}; a" if params else "A"
        evidence += " comment says that a result other than 0 stops C"
    return Section("callbacks", key, values, evidence)
