"""Writes the table that `c/table.h` declares, from ndcore.h and its contract, so that it has every function.

A new function needs nothing here. Nor does a new handle, which the functions that return one make.
"""

from functools import cache

from bindgen import contract
from bindgen.build.core import FOLDER
from bindgen.model import ctype as c
from bindgen.parse import parse

# Besides those with no status, these are left to c/by_hand.c.
BY_HAND = {
    "nd_last_status",
    "nd_set_threads",
    "nd_set_memory_limit",
    "nd_from_memory",
    "nd_to_dlpack",
    "nd_to_dlpack_legacy",
    "nd_from_dlpack",
    "nd_from_dlpack_legacy",
}
# Parameters that may be null, although no safe layer passes that.
NULLABLE = {"release", "step"}
LISTS = {c.Int: "INTEGERS", c.Float: "REALS", c.Void: "BYTES"}
MEMBERS = {"INTEGER": "integer", "FLAG": "integer", "ENUM": "integer", "COUNT": "integer", "REAL": "real"}


@cache
def _contract():
    return contract.load(FOLDER / "bindgen.toml")


@cache
def parsed():
    return parse(_contract().library.sources)


def destructors():
    """The name of each handle's destructor."""
    functions = parsed().functions.values()
    return {_handle(each.type.params[0].type): each.name for each in functions if each.name.endswith("_free")}


def tabled():
    return [
        each
        for each in parsed().functions.values()
        if c.alias_names(each.type.result) == ["nd_status"] and each.name not in BY_HAND
    ]


def _pointee(ctype):
    ctype = c.resolved(ctype)
    return c.resolved(ctype.pointee) if isinstance(ctype, c.Pointer) else None


def _handle(ctype):
    pointee = _pointee(ctype)
    return pointee.name if isinstance(pointee, c.RecordType) else None


def _pointer(param, counted):
    """The kind of a pointer, and the handle that it leads to."""
    pointee = _pointee(param.type)
    if _handle(param.type):
        return "HANDLE", _handle(param.type)
    if isinstance(pointee, c.FunctionType):
        return "CALLBACK", None
    if isinstance(pointee, c.Void):
        return "BYTES" if counted else "CONTEXT", None
    if not c.resolved(param.type).const:
        if _handle(pointee):
            return "OUT_HANDLE", _handle(pointee)
        return ("OUT_HANDLES", handle) if (handle := _handle(_pointee(pointee))) else ("OUT", None)
    if isinstance(pointee, c.Pointer):
        return "HANDLES" if _handle(pointee) else "TEXTS", _handle(pointee)
    if counted:
        return LISTS[type(pointee)], None
    if isinstance(pointee, c.Int) and pointee.name == "char":
        return "TEXT", None
    return {"nd_maybe_int": "ONE_INTEGER", "nd_maybe_bool": "ONE_FLAG"}[c.alias_names(param.type)[0]], None


def _fields(param, names):
    match c.resolved(param.type):
        case c.Bool():
            return {"kind": "FLAG"}
        case c.Float():
            return {"kind": "REAL"}
        case c.Int():
            return {"kind": "COUNT" if c.alias_names(param.type)[:1] == ["size_t"] else "INTEGER"}
        case c.EnumType(name):
            members = parsed().enums[name].members
            return {"kind": "ENUM", "first": members[0], "last": members[-1]}
    kind, handle = _pointer(param, f"{param.name}_count" in names)
    if kind == "CALLBACK":
        return {"kind": kind, "callback": f"(void (*)(void)){c.alias_names(param.type)[0]}_stub"}
    return {"kind": kind, "handle": f"&{handle}_type"} if handle else {"kind": kind}


def _spelled(ctype):
    if names := c.alias_names(ctype):
        return names[0]
    match ctype:
        case c.Pointer(pointee, const):
            return f"{_spelled(pointee)}{' const' * const} *"
        case c.Void() | c.Bool():
            return type(ctype).__name__.lower()
    return ctype.name


def _stub(name, callee):
    """A callback that does nothing."""
    params = ", ".join(f"{_spelled(each.type)} p{i}" for i, each in enumerate(callee.params))
    body = "" if isinstance(callee.result, c.Void) else "return 0;"
    return f"{_spelled(callee.result)} {name}_stub({params or 'void'}) {{ {body} }}"


def _function(function, nullable):
    names = [each.name for each in function.type.params]
    rows, values = [], []
    for i, param in enumerate(function.type.params):
        fields = {"name": f'"{param.name}"', "nullable": int(param.name in nullable), **_fields(param, names)}
        rows.append("{" + ", ".join(f".{key} = {value}" for key, value in fields.items()) + "}")
        if "callback" in fields:
            values.append(f"({_spelled(param.type)})v[{i}].callback")
        else:
            values.append(f"v[{i}].{MEMBERS.get(fields['kind'], 'pointer')}")
    name = function.name
    yield f"static nd_status call_{name}(const Value *v) {{ return {name}({', '.join(values)}); }}"
    yield f"static const Parameter {name}_parameters[] = {{{', '.join(rows) or '{0}'}}};"


def source():
    header = parsed()
    lines = ['#include "table.h"']
    for name, record in header.records.items():
        if free := destructors().get(name):
            lines.append(f"static void free_{name}(void *handle) {{ {free}(handle); }}")
        elif record.name.startswith("nd_"):
            lines.append(f"static void free_{name}(void *handle) {{}}")
        else:
            continue
        lines.append(f'const HandleType {name}_type = {{"{name}", free_{name}}};')
    lines += [
        _stub(name, c.callee_of(each.type))
        for name, each in header.typedefs.items()
        if c.callee_of(each.type)
    ]
    nullable = {each.name: set(NULLABLE) for each in tabled()}
    for safe in contract.bind(_contract(), parsed()).functions:
        if safe.function and safe.function.name in nullable:
            inputs = safe.arguments.inputs
            nullable[safe.function.name] |= {
                each.name for each in inputs if getattr(each.shape, "nullable", False)
            }
    rows = []
    for each in tabled():
        lines += _function(each, nullable[each.name])
        rows.append(f'{{"{each.name}", call_{each.name}, {len(each.type.params)}, {each.name}_parameters}},')
    lines += ["const Function FUNCTIONS[] = {", *rows, "};", f"const int FUNCTION_COUNT = {len(rows)};", ""]
    return "\n".join(lines)
