"""The members of `lib` for editors and type checkers."""

import keyword
import re

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.raw.spelling import CHARACTERS
from bindgen.backends.python.raw.tables import constant_value
from bindgen.backends.python.source import INDENT, docstring, folded
from bindgen.lower.native import NativeFunction, NativeLayer
from bindgen.model import ctype as c
from bindgen.model.header import Function, Header

# A member of one of these names would change the meaning of the annotations after it.
_ANNOTATIONS = {"Any", "Final", "bool", "bytes", "float", "int", "str"}


def members(header: Header, native: NativeLayer) -> tuple[list[str], list[str]]:
    """The members that an attribute can name (`getattr` reaches the rest), and their `typing` imports."""
    entries: list[tuple[str, str]] = []
    for name, constant in header.constants.items():
        value = constant_value(constant)
        sentinel = isinstance(c.resolved(constant.type), c.Pointer) and isinstance(value, int)
        if is_attribute(name):
            entries.append((f"{name}: Final[{'Any' if sentinel else type(value).__name__}]", constant.doc))
    for name in filter(is_attribute, native.variables):
        variable = header.variables[name]
        hint = _hint(variable.type)
        entries.append((f"{name}: Final[{hint}]" if variable.const else f"{name}: {hint}", variable.doc))
    for name in filter(is_attribute, native.functions):
        declared = header.functions[name]
        entries.append((_signature(declared, native.functions[name]), declared.doc))
    code = "\n".join(line for line, _ in entries)
    typing = [name for name in ("Any", "Final") if re.search(rf"[ \[]{name}\b", code)]
    return [_member(*entry) for entry in entries], typing


def _member(line: str, doc: str) -> str:
    is_function = line.startswith("def ")
    described = docstring(doc, 1 + is_function)
    return "\n".join(folded([INDENT + line + (" ..." if is_function and not described else "")]) + described)


def is_attribute(name: str) -> bool:
    usable = name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("__")
    return usable and name not in _ANNOTATIONS


def _signature(declared: Function, native: NativeFunction) -> str:
    names = Namespace(["self", "extras"])
    params = ["self"]
    for index, (param, crossing) in enumerate(zip(declared.type.params, native.params, strict=True), 1):
        params.append(f"{names.claim(param.name or f'arg{index}')}: {_hint(crossing.type)}")
    params += ["/"] * bool(native.params) + ["*extras: Any"] * native.type.variadic
    return f"def {declared.name}({', '.join(params)}) -> {_hint(native.result.type)}:"


def _hint(ctype: c.CType) -> str:
    if set(c.alias_names(ctype)) & set(CHARACTERS):
        return "str"
    match c.resolved(ctype):
        case c.Void():
            return "None"
        case c.Bool():
            return "bool"
        case c.Int("char"):
            return "bytes"
        case c.Int(size=size) | c.EnumType(integer=c.Int(size=size)) if size <= 8:
            return "int"
        case c.Float("float" | "double"):
            return "float"
    return "Any"
