"""A pipeline's C interface: its handles, their functions, and the types that those use."""

import enum
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter as Declared
from pathlib import Path

from bindgen.compiler.script import types as t
from bindgen.compiler.script.boundary.errors import Kind, error_kinds
from bindgen.compiler.script.boundary.exports import Export, Member, Requests, exports
from bindgen.compiler.script.boundary.forms import Form, Forms, Rule
from bindgen.compiler.script.boundary.names import Names, type_name
from bindgen.compiler.script.compiled import Compiled
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.program import compile_script
from bindgen.model.problems import BindgenError, Problem
from bindgen.model.words import snake

NO_SUPPLIER = -1


@dataclass(frozen=True)
class Parameter:
    """Where its pointer is null, the entry `supplier` gives a default that the contract cannot spell."""

    name: str
    identifier: str
    type: t.Type
    form: Form
    rule: Rule
    has_default: bool
    supplier: int = NO_SUPPLIER


@dataclass(frozen=True)
class Function:
    """`stem` is its name within the handle."""

    member: Member
    stem: str
    symbol: str
    parameters: Sequence[Parameter]
    type: t.Type
    result: Form | None
    file: str
    line: int


@dataclass(frozen=True)
class Handle:
    """`threads` is what its constructor calls the count of threads."""

    title: str
    c: str
    doc: str
    constructor: Function | None
    threads: str
    functions: Sequence[Function]


@dataclass(frozen=True)
class Interface:
    name: str
    compiled: Compiled
    handles: Sequence[Handle]
    forms: Sequence[Form]
    kinds: Sequence[Kind]


def describe(name: str, named: Mapping[str, object]) -> Interface:
    """Compiles again for as long as the types that it finds call for more entries."""
    requests = Requests()
    wanted = exports(named, requests)
    while True:
        compiled = compile_script(list(requests))
        interface = _Builder(name, compiled, requests).build(wanted)
        if len(requests) == len(compiled.entries):
            return interface


class _Builder:
    def __init__(self, name: str, compiled: Compiled, requests: Requests) -> None:
        self._name, self._compiled, self._requests = name, compiled, requests
        self._symbols = Names(("error", "error_is", "error_kind", "free", "interface_h"))
        self._titles = Names(("Manager",))
        self._forms = Forms(name, compiled, requests, self._symbols, self._titles)

    def build(self, wanted: Sequence[Export]) -> Interface:
        kinds = list(error_kinds(self._name, self._compiled, self._symbols, self._titles))
        handles = [self._handle(each) for each in wanted]
        return Interface(self._name, self._compiled, handles, list(self._forms), kinds)

    def _handle(self, export: Export) -> Handle:
        title, stem = type_name(export.name, self._titles), self._symbols.add(snake(export.name), "class")
        c = f"{self._name}_{stem}"
        for own in ("new", "free"):
            self._symbols.add(f"{stem}_{own}", "")
        names = Names(("folder",), bare=True)
        constructor = self._function(export.constructor, "new", c, names) if export.constructor else None
        functions = []
        for member in export.members:
            symbol = self._symbols.add(f"{stem}_{Names().add(snake(member.name), 'method')}", "")
            functions.append(self._function(member, symbol.removeprefix(f"{stem}_"), c, Names(bare=True)))
        return Handle(title, c, export.doc, constructor, names.add("threads", ""), functions)

    def _function(self, member: Member, stem: str, handle: str, names: Names) -> Function:
        entry = self._compiled.entries[member.entry]
        parameters, what = [], "the result"
        try:
            for declared, type_ in entry.parameters[member.receiver is not None :]:
                what = f"the parameter `{declared.name}`"
                parameters.append(
                    self._parameter(member, declared, type_, names.add(declared.name, "argument"))
                )
            what, gives = "the result", stem != "new" and entry.result not in (t.NONE, t.NEVER)
            result = self._forms.passed(entry.result, inward=False) if gives else None
        except Unsupported as refusal:
            cause = f"{what} of `{member.name}` cannot cross to a package: {refusal.cause}"
            raise BindgenError(Problem(cause, refusal.fix, entry.location)) from None
        file, line = Path(entry.location.file).name, entry.location.line
        return Function(member, stem, f"{handle}_{stem}", parameters, entry.result, result, file, line)

    def _parameter(self, member: Member, declared: Declared, type_: t.Type, identifier: str) -> Parameter:
        form, value, supplier = self._forms.passed(type_, inward=True), declared.default, NO_SUPPLIER
        if declared.kind in (Declared.VAR_POSITIONAL, Declared.VAR_KEYWORD):
            value = () if declared.kind is Declared.VAR_POSITIONAL else {}
        rule = form.rule
        if value is Declared.empty:
            pass
        elif (spelled := _spelled(value, form)) is not None:
            rule["default"] = spelled
        elif form.kind != "maybe":
            form = form if form.kind == "pointer" else self._forms.passed(type_, inward=True, by_pointer=True)
            supplier = self._requests.supply((member.entry, declared.name), value)
            rule = {"single": True, "nullable": True, "default": "NULL"}
        name = declared.name
        if name != snake(identifier) and name.isascii() and name[0].isalpha():
            rule["python_name"] = name
        return Parameter(name, identifier, type_, form, rule, "default" in rule, supplier)


def _spelled(value: object, form: Form) -> object:
    """A default as the contract writes it, or None if it cannot."""
    if form.kind in ("maybe", "pointer") and form.item:
        if value is None:
            return "NULL" if form.kind == "maybe" else None
        return _spelled(value, form.item)
    match form.kind, value:
        case "enum", enum.Enum():
            return list(form.members)[list(type(value)).index(value)]
        case "bool", bool():
            return value
        case "int", int() if abs(value) < 2**63:
            return int(value)
        case "float", int() | float() if math.isfinite(value):
            return float(value)
        case "str", str() if type(value) is str and value != "NULL" and _is_plain(value):
            return value
        case "list", list() | tuple() if form.item and (not value or form.item.kind in ("int", "float")):
            items = [_spelled(each, form.item) for each in value]
            return None if None in items else items
    return None


def _is_plain(text: str) -> bool:
    return not any(each == "\0" or 0xD800 <= ord(each) < 0xE000 for each in text)
