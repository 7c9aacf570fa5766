"""Numbers, structs and text that come from C, as results and through out-parameters."""

import re

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.extents import is_text, loose_lengths
from bindgen.contract.draft.guess import RESULT, Sheet, Values
from bindgen.contract.draft.handles import given_type
from bindgen.contract.draft.survey import (
    Call,
    Value,
    is_byte,
    is_character,
    is_const,
    is_integer,
    is_number,
    is_void,
    pointee,
    record_of,
)
from bindgen.contract.draft.types import Types
from bindgen.model import ctype as c

_OUT = v.among("out output result res ret dst dest tgt")
_IN = v.among("in input src source data key")
_NOT_TEXT = v.among("data bytes buffer ptr pointer pos position")
_FIRST_OF_MANY = "a struct that it points to may be the first of an array"
_CODES = v.among("decode decompress convert unpack read render")
_REMAINDERS = v.among("tail end endptr rest remainder")
_ASKS = v.among("get next version size length count error status info open")
# Verbs whose pointer to a number is as likely to be read, as a thread's or a key's is.
_USES = v.among("set add update delete join") | v.FREES
_NAMES_A_WAY = re.compile(r"\b(?:with|using|via|call\w*ing|call|use)\b|(?<!malloc)\(\)|[a-z]_free|[a-z]Free")
_ARRAY = re.compile(r"\barray\b")
_CONSTANT_TEXT = v.among("strerror errmsg version")
# How often a library must do a thing for it to count as its habit.
_HABIT = 3
_ARRAYS = v.among("array arr buf buffer vec vector matrix mat data list table values pixels samples fds argv")


def guess_outputs(types: Types, call: Call, sheet: Sheet, paired: set[int]) -> None:
    loose = loose_lengths(call, paired)
    for value in call.params:
        if not value.target or value.position in (*sheet.guesses, *paired):
            continue
        if handle := types.handles.of(value.type):
            if not handle.opaque and _is_counted(call, value, loose) and v.is_plural(value.name):
                sheet.distrust(_FIRST_OF_MANY)
        elif _is_optional_allocator(types, value):
            sheet.guess(value.position, "A comment says that NULL is the default allocator", fixed="NULL")
        elif _is_parallel(call, sheet, value):
            if types.structs.of(value.target):
                sheet.distrust(_FIRST_OF_MANY)
        elif types.structs.of(value.target):
            _struct(types, call, sheet, value, loose)
        elif value.count or may_be_array(call, value, loose):
            continue
        elif is_number(value.target):
            _number(call, sheet, value)
        elif is_character(pointee(value.target)) and value.words & _REMAINDERS and "bytes" in _keys(sheet):
            sheet.guess(value.position, "It receives a place in an argument", out=True, skip=True)
        elif (
            pointee(value.target)
            and not value.const
            and not types.handles.of(value.target)
            and _is_only_written(types, call, value)
        ):
            _memory(types, call, sheet, value, {"out": True})
    if call.result.target and not types.handles.of(call.result.type):
        _memory(types, call, sheet, call.result, {})


def _keys(sheet: Sheet) -> set[str]:
    return {key for each in sheet.guesses.values() for key in each.values}


def _is_optional_allocator(types: Types, value: Value) -> bool:
    named = "allocator" in value.words and value.const and record_of(value.target)
    return bool(named and not types.structs.of(value.target) and prose.saying(prose.NULLABLE, value.said))


def _is_parallel(call: Call, sheet: Sheet, value: Value) -> bool:
    """Whether it may share the length of an array of its own type, or hold the samples that one encodes."""
    if not value.target or value.is_length or value.count or value.mark("Out", "Inout", "In"):
        return False
    own = c.resolved(value.target)
    arrays = [each for each in call.params if sheet.values(each.position).keys() & {"length", "bytes"}]
    samples = (isinstance(own, c.Float) or (isinstance(own, c.Int) and own.size == 2)) and call.has(_CODES)
    return any(samples or (each.target and c.resolved(each.target) == own) for each in arrays)


def _is_counted(call: Call, value: Value, loose: list[Value]) -> bool:
    """Whether the next parameter may say how many there are."""
    return any(
        each in loose or (is_integer(each.type) and (v.is_plural(each.name) or value.words & {"ptr"}))
        for each in call.params[value.position : value.position + 1]
    )


def is_marked_out(value: Value) -> bool:
    return bool(value.mark("Out", "COM_Outptr") or value.words & _OUT)


def may_be_array(call: Call, value: Value, loose: list[Value]) -> bool:
    """Whether C might reach past the first element."""
    if mark := value.mark("Out", "Inout", "In", "COM_Outptr"):
        return bool(mark.arguments)
    real = isinstance(c.resolved(value.target or c.Void()), c.Float)
    nested = pointee(value.target or c.Void()) is not None
    counting = prose.saying(re.compile(r"\b(?:number|count|length|size) of\b", re.IGNORECASE), value.said)
    code = value.words & {"error", "err"} and not real and not any(each.is_length for each in loose)
    if counting or code or value.is_length or "total" in value.words:
        return False
    if v.is_plural(value.name):
        return True
    if nested:
        return bool(value.words & {"array", "argv", "list"} and loose) or bool(
            prose.saying(_ARRAY, value.said)
        )
    if _is_counted(call, value, loose) or not (value.name or call.has(_ASKS)):
        return True
    return bool(
        loose or value.words & _ARRAYS or prose.saying(prose.MANY, value.said) or (real and call.has(_ARRAYS))
    )


def _number(call: Call, sheet: Sheet, value: Value) -> None:
    mark = value.mark("Out", "Inout", "In")
    quote = mark.written if mark else ""
    wide = any("char" in name.lower() for name in c.alias_names(value.target or c.Void()))
    if not mark and (
        (is_byte(value.target) and not isinstance(c.resolved(value.target or c.Void()), c.Bool)) or wide
    ):
        return
    if mark and mark.name in ("In", "In_opt"):
        sheet.guess(
            value.position,
            "An annotation says that C reads one number",
            quote,
            single=True,
            **({} if value.const else {"readonly": True}),
        )
    elif value.const:
        return
    elif (mark and mark.name.startswith("Inout")) or (
        not mark and (quote := prose.saying(prose.READ_AND_WRITTEN, value.said))
    ):
        sheet.guess(value.position, "The header says that C reads it and writes it", quote, inout=True)
    elif not mark and not is_marked_out(value) and _is_changed(call, value):
        sheet.guess(value.position, "C may read it or write it, so it is passed and returned", inout=True)
    elif mark or not call.has(_USES) or is_marked_out(value) or prose.saying(prose.WRITTEN, value.said):
        sheet.guess(
            value.position, "A pointer to a number, with no length and not `const`, is written by C", out=True
        )


def _is_changed(call: Call, value: Value) -> bool:
    """A state, or a coordinate that is converted in place."""
    real = isinstance(c.resolved(value.target or c.Void()), c.Float)
    converts = call.has(("to", "transform")) and not any(is_number(each.type) for each in call.params)
    return bool((value.words == {"state"} or (real and converts)) and not call.has(("get",)))


def _struct(types: Types, call: Call, sheet: Sheet, value: Value, loose: list[Value]) -> None:
    struct = types.structs.of(value.target)
    assert struct
    if struct.form == "cursor":
        return
    if struct.form == "options":
        if call.has(("init", "default", "defaults")) and value.position == 1 and not value.const:
            sheet.distrust("the package sets these defaults itself")
        elif not value.const:
            sheet.guess(value.position, "Options are only read", single=True, readonly=True)
        return
    beside = any(each.position == value.position + 1 or v.is_plural(value.name) for each in loose)
    many = beside or "array" in value.words or prose.saying(_ARRAY, value.said)
    counted = _is_counted(call, value, loose) and (beside or v.is_plural(value.name))
    if (counted or (many and struct.form != "slice")) and not value.mark("In", "Out"):
        sheet.distrust(_FIRST_OF_MANY)
    elif value.const and record_of(call.result.target) == record_of(value.target):
        sheet.distrust("it may step from the address of a struct, which would be a copy")
    elif value.const:
        return
    elif value.mark("Inout") or prose.saying(prose.READ_AND_WRITTEN, value.said):
        if struct.form == "plain":
            sheet.guess(value.position, "The header says that C reads it and writes it", inout=True)
    elif value.mark("In"):
        sheet.guess(value.position, "An annotation says that C only reads it", single=True, readonly=True)
    elif _is_filled(types, call, value):
        sheet.guess(
            value.position, "A struct that is not `const`, and is named or described as filled in", out=True
        )
        if struct.implicit and (quote := prose.saying(prose.BORROWED, value.said)):
            sheet.distrust("what it fills in may not be the caller's to dispose of", quote)
    elif struct.form == "plain":
        sheet.guess(value.position, "C may read it or write it, so it is passed and returned", inout=True)


def _is_only_written(types: Types, call: Call, value: Value) -> bool:
    """A pointer to a pointer may also be a cursor that C reads and advances."""
    if value.mark("Inout", "In") or prose.saying(prose.READ_AND_WRITTEN, value.said):
        return False
    if is_marked_out(value) or _is_message(value) or prose.saying(prose.WRITTEN, value.said):
        return True
    return bool(types.handles.arguments(call)) and not call.has(
        v.KEEPS | v.MAY_FREE | {"parse", "decode", "read", "write", "convert"}
    )


def _is_message(value: Value) -> bool:
    return is_character(pointee(value.target or c.Void())) and any(
        each.startswith("err") for each in value.words
    )


def _memory(types: Types, call: Call, sheet: Sheet, value: Value, direction: Values) -> None:
    """A pointer that C gives: how far it reaches, and who frees it."""
    given = given_type(value)
    target, struct = pointee(given), types.structs.of(pointee(given))
    sizes = [each for each in call.params if each.is_length and each.target and not each.const]
    sizes = [] if value.position and _is_message(value) else sizes
    size = next((each for each in sizes if value.position in (RESULT, each.position - 1)), None)
    words = value.words if value.position else set(v.parts(call.name)[-1:])
    shape: Values
    if size and len(sizes) == 1 and is_byte(target):
        text = is_character(target) and call.has(("string", "text", "str", "name"))
        shape = {"string": True, "bytes": size.reference} if text else {"bytes": size.reference}
        sheet.guess(size.position, "It receives the length of what C gives", out=True)
    elif not value.position and is_byte(target) and (measure := _measurer(types, call)):
        shape = {"bytes": measure}
    elif is_text(given) or (is_byte(target) and not is_void(target) and "text" in words):
        if sizes or (words & _NOT_TEXT and not (value.position and _is_message(value))):
            return
        shape = {"string": True}
    elif (
        struct and struct.form in ("plain", "record") and not size and is_const(given) and not words & _ARRAYS
    ):
        shape = {}
    else:
        return
    plain = c.resolved(given)
    if not (isinstance(plain, c.Pointer) and plain.nullable is False) and not value.mark("Ret_notnull"):
        shape["nullable"] = True
    _who_frees(types, call, sheet, value, direction | shape)


def _who_frees(types: Types, call: Call, sheet: Sheet, value: Value, values: Values) -> None:
    about, slot = call.about(value), value.position
    lent, owed = prose.saying(prose.BORROWED, about), prose.saying(prose.CALLER_FREES, about)
    mark = value.mark("malloc", "dealloc", "ownership_returns") if slot == RESULT else None
    attributes = [
        each.arguments[0] for each in value.marks if each.name in ("malloc", "dealloc") and each.arguments
    ]
    named = [name for name in (*attributes, *re.findall(r"\w+", owed)) if _frees_memory(types, name, owed)]
    if is_const(given_type(value)) and (lent or not (owed or mark)):
        sheet.guess(slot, "It is `const`, so it is C's own, and is copied at once", **values, copied=True)
    elif lent and not owed and not mark:
        sheet.guess(
            slot, "A comment says that it is C's own, so it is copied at once", lent, **values, copied=True
        )
    elif (
        not (owed or mark)
        and not slot
        and (call.has(_CONSTANT_TEXT) or call.words[-2:] == ("error", "message"))
    ):
        sheet.guess(
            slot, "It is named as a message or version, which is copied at once", **values, copied=True
        )
    elif named and not lent and not is_const(given_type(value)):
        quote = mark.written if mark and attributes else owed
        sheet.guess(
            slot,
            "The header names the function that frees it",
            quote,
            **values,
            free=named[0].removeprefix("__builtin_"),
        )
    elif slot and _is_message(value) and owed not in value.said:
        evidence = "It is copied at once. If it is the caller's, it leaks until `free` names a function"
        sheet.guess(slot, evidence, **values, copied=True)
    else:
        general = [
            name
            for name, each in types.survey.calls.items()
            if each.words == ("free",) and _frees_memory(types, name, "")
        ]
        if general and not lent and _is_plainly_owed(call, value, owed):
            evidence = (
                f"A comment says that the caller frees it, and `{general[0]}` frees the library's memory"
            )
            sheet.guess(slot, evidence, owed, **values, free=general[0])
            return
        sheet.guess(slot, "It may be the caller's to free", owed, **values, free=next(iter(general), "free"))
        sheet.distrust("nothing says which function frees the memory that it gives, if any", owed)


def _is_plainly_owed(call: Call, value: Value, owed: str) -> bool:
    """Whether a sentence is about this value, names no way to free it, and cannot depend on a flag."""
    own = owed in value.said or (
        not value.position
        and not any(pointee(each.target or c.Void()) and not _is_message(each) for each in call.params)
    )
    flags = any(each.words & {"flags", "flag", "mode"} for each in call.params)
    return bool(owed and own) and not (flags or is_const(given_type(value)) or _NAMES_A_WAY.search(owed))


def _frees_memory(types: Types, name: str, sentence: str) -> bool:
    if name in ("free", "__builtin_free"):
        return not sentence or re.search(r"\bfree ?\(3?\)|`free`", sentence) is not None
    call = types.survey.calls.get(name)
    if not call or len(call.params) != 1 or not call.has(v.FREES) or types.handles.of(call.params[0].type):
        return False
    return is_void(call.params[0].target) or is_byte(call.params[0].target)


def _is_filled(types: Types, call: Call, value: Value) -> bool:
    if is_marked_out(value) or prose.saying(prose.WRITTEN, value.said):
        return True
    if value.words & _IN or call.has(("update", "step", "advance")):
        return False
    struct, pointed = types.structs.of(value.target), types.handles.pointed[record_of(value.target) or ""]
    outs = sum(each.position == value.position and is_marked_out(each) for _, each in pointed.takers)
    return bool(
        call.has(("get", "next")) or outs >= _HABIT or (struct and struct.implicit and not call.has(v.KEEPS))
    )


def _measurer(types: Types, call: Call) -> str:
    """A call of `foo_size`, for the bytes that `foo_data` gives."""
    for word in ("size", "len", "length"):
        name = re.sub(r"(?:data|contents?|bytes)$", word, call.name)
        other = types.survey.calls.get(name) if name != call.name else None
        if other and is_integer(other.result.type) and len(call.params) == len(other.params) == 1:
            handle = types.handles.of(call.params[0].type)
            if handle and handle is types.handles.of(other.params[0].type):
                return f"{name}($1)"
    return ""
