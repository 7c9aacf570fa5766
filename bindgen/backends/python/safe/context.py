"""What all of one package's safe code shares: its names, and the C functions that it calls."""

import builtins
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.overlay import Overlay
from bindgen.backends.python.project import error_name
from bindgen.backends.python.raw import tables
from bindgen.backends.python.raw.spelling import CHARACTERS, Speller, record_name
from bindgen.lower import Plan
from bindgen.model import ctype as c
from bindgen.model.api import CallbackDef, ErrorDef, StructDef
from bindgen.model.words import pascal, snake

# What annotations and bodies use. A module's names avoid these; a class qualifies those that it hides.
BUILTINS = ("bool", "bytearray", "bytes", "float", "int", "list", "object", "str", "tuple")
RUNTIME_EXPORTS = ("BufferCursor", "ClosedError", "Handle", "HandleError")
_IMPORTED = (
    *("Callable", "IntFlag", "Iterator", "NamedTuple", "Path", "PathLike", "Self", "Sequence"),
    *("NotImplemented", "TypeAlias", "TypeError", "annotations", "builtins", "dataclass", "isinstance"),
    *("ValueError", "classmethod", "property", "staticmethod", "strerror"),
    *("_c", "_errors", "_lib", "_rt", "_data", "_tensors"),
)


class Context:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.api, self.header = plan, plan.api, plan.api.header
        api = plan.api
        self.error = error_name(api.library)
        self.manager, self.overlay = api.library.manager, Overlay(api)
        self.reserved = [*RUNTIME_EXPORTS, *_IMPORTED, self.manager, self.error]
        self.module = Namespace([*BUILTINS, *self.reserved, "max", "min", "native", "raw"])
        records = [each.function.record for each in plan.calls if each.function.record]
        named = [*api.handles, *api.enums, *api.structs, *api.variants, *api.callbacks, *records]
        self._types = {key: self.module.claim(self._declared(key)) for key in dict.fromkeys(named)}
        self.cases = {
            (key, case.tag): self.module.claim(f"{variant.name}{pascal(case.name)}")
            for key, variant in api.variants.items()
            for case in variant.cases
        }
        self.errors = {each.name: self._error_name(each) for each in api.errors}
        self._private: dict[tuple[str, str], str] = {}
        self._natives = Namespace(BUILTINS)
        self.called: dict[str, str] = {}
        self.cells: dict[str, str] = {}
        self.speller = Speller(self.header)

    def _error_name(self, error: ErrorDef) -> str:
        """One with the name of a built-in exception hides that only in `_errors.py`."""
        if is_builtin(error) and error.name not in self._types.values():
            return error.name
        return self.module.claim(error.name + "Error" * (not error.verbatim))

    def builtin(self, name: str) -> str:
        """`dict` or `set`, for an annotation. A function, parameter or field may have that name."""
        return f"builtins.{name}" if name in self._labels else name

    @cached_property
    def _labels(self) -> set[str | None]:
        labels: set[str | None] = {field.label for each in self.api.structs.values() for field in each.fields}
        for each in self.api.functions:
            labels |= {
                each.name,
                each.member,
                *each.aliases_in("python"),
                *(one.label for one in each.outputs),
            }
        return labels

    def _declared(self, key: str) -> str:
        api = self.api
        for table in (api.handles, api.enums, api.structs, api.variants, api.callbacks):
            if key in table:
                return table[key].name
        return key

    def type_name(self, key: str) -> str:
        return self._types[key]

    @property
    def type_names(self) -> list[str]:
        return [*self._types.values(), *self.cases.values()]

    @property
    def helpers(self) -> list[str]:
        """What `_api.py` defines to convert structs and callbacks."""
        return [name for (role, _), name in self._private.items() if role not in ("CELL", "KINDS")]

    def private(self, role: str, key: str) -> str:
        """The module's own helper for a type, such as `_read_point`."""
        if (role, key) not in self._private:
            wanted = f"_{role}_{snake(key)}"
            self._private[role, key] = self.module.claim(wanted.upper() if role.isupper() else wanted)
        return self._private[role, key]

    def cell(self, ctype: c.CType) -> str:
        """The constant that is the type of a pointer to `ctype`."""
        text = self.speller.spell(ctype)
        if text not in self.cells:
            self.cells[text] = self.private("CELL", re.sub(r"\W+", "_", text.replace("*", "p")))
        return self.cells[text]

    def is_ticketed(self, key: str, ctype: c.CType | None = None) -> bool:
        """Whether such handles can hold tickets, which cffi takes as a `ctype` and for no other class."""
        handle = self.api.handles[key]
        record = _record_at(handle.ctype)
        alike = [each for each in self.api.handles.values() if _record_at(each.ctype) == record]
        plain = handle.threads == "shared" and handle.free and not (handle.allocated or handle.depends_on)
        return bool(plain and record and len(alike) == 1 and _record_at(ctype or handle.ctype) == record)

    def is_bounded(self, callback: CallbackDef) -> bool:
        """Whether the functions that may call it are known, and none is a destructor."""
        destructors = {each.free.function for each in self.api.handles.values() if each.free}
        return bool(callback.during) and not callback.during & destructors

    def is_character(self, ctype: c.CType) -> bool:
        """Whether cffi has the type as text, and not as a number."""
        plain = c.resolved(ctype)
        return (isinstance(plain, c.Int) and plain.name == "char") or any(
            each in CHARACTERS for each in c.alias_names(ctype)
        )

    def members(self, taken: Iterable[str] = ()) -> Namespace:
        """The names within a class, which must not hide what its annotations and decorators use."""
        return Namespace([*taken, *self.type_names, *_IMPORTED, *RUNTIME_EXPORTS, self.manager])

    def field_names(self, struct: StructDef) -> dict[str, str]:
        """The attribute of each field, by its label."""
        names = self.members(["defaults"] if struct.init else [])
        return {field.label: names.claim(field.label) for field in struct.fields}

    def callee(self, function: str) -> str:
        if function not in self.called:
            self.called[function] = self._natives.claim(function)
        return f"_c.{self.called[function]}"

    def native_row(self, function: str) -> str:
        if row := tables.absent(self.header.functions[function], self.header):
            return row
        declared = replace(self.header.functions[function], name=self.called[function])
        return tables.function(declared, self.plan.native.functions[function], self.flat)

    def flat(self, ctype: c.CType) -> str:
        """A type as the safe layer passes it: every pointer, `bool` and `char` is a plain integer."""
        match c.resolved(ctype):
            case c.Void():
                return "void"
            case c.Float(name):
                return name
            case c.RecordType(name):
                return record_name(self.header, name)
            case c.FunctionType(result, params, variadic):
                types = [self.flat(param.type) for param in params] + ["..."] * variadic
                return f"{self.flat(result)}({', '.join(types) or 'void'})"
        name = number_name(ctype).lower()
        return "uintptr_t" if name == "address" else f"{name}_t"

    def size(self, ctype: c.CType) -> int:
        return self.header.size_of(ctype) or 0

    def aligned(self, ctype: c.CType) -> list[str]:
        """The argument that asks for more alignment than `malloc` gives, where the type needs it."""
        align = self.header.align_of(ctype)
        return [f"align={align}"] if align > 16 else []


def is_builtin(error: ErrorDef) -> bool:
    """Whether it is named after one of Python's exceptions, which it then extends too."""
    found = getattr(builtins, error.name, None) if error.name.endswith(("Error", "Iteration")) else None
    return error.verbatim and isinstance(found, type) and issubclass(found, Exception)


def _record_at(ctype: c.CType) -> str | None:
    pointer = c.resolved(ctype)
    pointee = c.resolved(pointer.pointee) if isinstance(pointer, c.Pointer) else None
    return pointee.name if isinstance(pointee, c.RecordType) else None


def number_name(ctype: c.CType) -> str:
    if integer := c.integer_of(ctype):
        return f"{'' if integer.signed else 'U'}INT{8 * integer.size}"
    match c.resolved(ctype):
        case c.Bool():
            return "UINT8"
        case c.Float(name):
            return name.upper()
    return "ADDRESS"


def number(ctype: c.CType) -> str:
    """The runtime's object that loads, stores and checks this scalar or pointer."""
    return f"_rt.{number_name(ctype)}"


def qualified(hint: str, hidden: Iterable[str]) -> str:
    """An annotation for a place where members or parameters have the names of built-in types."""
    names = "|".join(sorted(set(hidden).intersection([*BUILTINS, "complex"])))
    return re.sub(rf"(?<![\w.])({names})\b", r"builtins.\1", hint) if names else hint
