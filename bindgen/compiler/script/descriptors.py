"""The `py_type` of each type that a program uses."""

import builtins
import dataclasses
import enum
import json
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from bindgen.compiler.script import records
from bindgen.compiler.script.annotations import public_name
from bindgen.compiler.script.compiled import Field
from bindgen.compiler.script.joining import is_builtin_exception, plain
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.types import (
    ANY,
    BYTES,
    INT,
    NEVER,
    NONE,
    SIMPLE,
    STR,
    Array,
    Bound,
    Dict,
    Function,
    Instance,
    Iterator,
    List,
    Opaque,
    Set,
    Tuple,
    Type,
    Union,
    parts,
    python_class,
)
from bindgen.compiler.script.values import CLASS_OF, SLICE, c_string

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

_RUNTIME: dict[Type, str] = {
    **{type_: cls.__name__ for cls, type_ in SIMPLE.items()},
    NONE: "none",
    ANY: "any",
    NEVER: "any",
    List(STR): "strs",
    List(BYTES): "bytess",
    List(INT): "ints",
    List(ANY): "list",
    List(ANY, tuple): "sequence",
    Dict(STR, ANY): "json",
    Dict(ANY, ANY): "dict",
    Set(ANY): "set",
}
_EXCEPTIONS = """
BaseException Exception ArithmeticError OverflowError ZeroDivisionError AssertionError AttributeError
MemoryError LookupError IndexError KeyError NameError UnboundLocalError OSError FileNotFoundError
IsADirectoryError NotADirectoryError PermissionError RuntimeError NotImplementedError RecursionError
StopIteration TypeError ValueError UnicodeError UnicodeDecodeError UnicodeEncodeError JSONDecodeError
PatternError
"""
_ELSEWHERE = {"JSONDecodeError": json.JSONDecodeError, "PatternError": re.error}
RAISED = [Instance(_ELSEWHERE.get(name) or getattr(builtins, name)) for name in _EXCEPTIONS.split()]


def exception_name(cls: type) -> str | None:
    """If the runtime defines it."""
    name = "PatternError" if cls.__module__ == "re" else cls.__name__
    return name if is_builtin_exception(cls) and name in _EXCEPTIONS.split() else None


class Descriptors:
    def __init__(self, program: "Program") -> None:
        self.program = program
        self.names: dict[Type, str] = {}
        self.hooks: dict[Type, dict[str, str]] = {}
        self._objects: dict[Type, str] = {}

    def pointer(self, type_: Type) -> str:
        type_ = plain(type_)
        if type_ == SLICE:
            raise Unsupported("a slice is passed on or kept", "pass its bounds instead")
        if type_ not in self.names:
            if isinstance(type_, Instance):
                records.declare(self.program, type_.python)
            self.names[type_] = self._runtime_name(type_) or f"type{len(self.names)}"
            for part in parts(type_):
                self.pointer(part)
        return f"&{self.names[type_]}"

    def only_object(self, type_: Function) -> str:
        """It is written out only if the code uses it as a value."""
        return f"((py_ref)&{self._objects.setdefault(type_, f'object{len(self._objects)}_')})"

    def _runtime_name(self, type_: Type) -> str | None:
        if isinstance(type_, Opaque):
            self.program.headers.add(type_.header)
            return type_.descriptor
        if isinstance(type_, Array):
            if (
                not re.fullmatch(r"bool|u?int\d+|float(16|32|64)", type_.dtype or "")
                or (type_.rank or 0) > 16
            ):
                fix = "use bool, integers or floats, in at most 16 axes; for text, use a list"
                raise Unsupported(f"compiled code has no {type_}", fix)
            self.program.headers.add("array.h")
        if isinstance(type_, Instance) and (name := exception_name(type_.python)):
            return f"py_{name}"
        return f"py_{_RUNTIME[type_]}_type" if type_ in _RUNTIME else None

    def fields(self, type_: Type) -> list[Field]:
        if type_ == CLASS_OF:
            return [Field("instance", ANY, 0)]
        if isinstance(type_, Tuple | Union | Bound):
            return [Field(f"_{at}", part, at) for at, part in enumerate(parts(type_))]
        return list(records.fields_of(self.program, type_).values())

    def complete(self) -> None:
        """Describes what the described types hold, and the bases of exceptions."""
        done = 0
        for raised in RAISED:
            self.pointer(raised)
        while done < len(self.names):
            waiting, done = list(self.names)[done:], len(self.names)
            for type_ in waiting:
                for each in (*(field.type for field in self.fields(type_)), *filter(None, [_base(type_)])):
                    self.pointer(each)

    def _is_cyclic(self, type_: Type) -> bool:
        pending, seen = [type_], set()
        while pending:
            holder = pending.pop()
            for held in (*parts(holder), *(field.type for field in self.fields(holder))):
                if (
                    held in (ANY, type_)
                    or isinstance(held, Iterator)
                    or isinstance(getattr(holder, "factory", None), Type)
                ):
                    return True
                if held not in seen:
                    seen.add(held)
                    pending.append(held)
        return False

    def definitions(self, code: str) -> tuple[list[str], list[str]]:
        """What goes before the code, and what goes after it."""
        objects = {
            name: self.pointer(type_)
            for type_, name in self._objects.items()
            if f"&{name}" in code or type_ in self.names
        }
        self.complete()
        own = {type_: name for type_, name in self.names.items() if name.startswith("type")}
        before = [f"static const py_type {name};" for name in own.values()]
        before += [
            f"PY_CONSTANT py_record {name} = {{{{0, 0, {pointer}}}, 0}};" for name, pointer in objects.items()
        ]
        numbers = {type_: number for number, type_ in enumerate(self.names, 1)}
        return before, [
            line for type_, name in own.items() for line in self._definition(type_, name, numbers[type_])
        ]

    def _definition(self, type_: Type, name: str, number: int) -> list[str]:
        cls = python_class(type_)
        flags = ["PY_CYCLIC"] * self._is_cyclic(type_)
        said: dict[str, object] = {"kind": "PY_RECORD", "name": c_string(cls.__name__), "number": number}
        if type_ == CLASS_OF or (isinstance(type_, Function) and isinstance(type_.python, type)):
            self.program.headers.add("classes.h")
            said |= {"name": '"type"', **{hook: f"py_class_{hook}" for hook in ("repr", "equal", "hash")}}
            if isinstance(type_, Function):
                said["qualified"] = c_string(public_name(type_.python))
        elif public_name(cls) != cls.__name__:
            said["qualified"] = c_string(public_name(cls))
        match type_:
            case List(item) | Iterator(item):
                kind = "GENERATOR" if isinstance(type_, Iterator) else "SEQUENCE" if cls is tuple else "LIST"
                said |= {"kind": f"PY_{kind}", "item": self.pointer(item)}
            case Dict(key, item):
                said |= {"kind": "PY_DICT", "key": self.pointer(key), "item": self.pointer(item)}
            case Set(key):
                said |= {"kind": "PY_SET", "key": self.pointer(key)}
                flags += ["PY_HASHED"] * (cls is frozenset)
            case Tuple():
                said["kind"] = "PY_TUPLE"
            case Union():
                said |= {"kind": "PY_UNION", "name": c_string(str(type_))}
            case Array(dtype, rank):
                return [f"static const py_type {name} = PY_ARRAY_TYPE({dtype}, {rank}, {number});"]
            case Instance():
                said |= {
                    "kind": "PY_TUPLE" if records.is_named_tuple(cls) else "PY_RECORD",
                    **self.hooks.get(type_, {}),
                }
                said |= {"base": self.pointer(base)} if (base := _base(type_)) else {}
                flags += _flags(cls)
        said["flags"] = " | ".join(flags) or 0
        hooks = []
        if isinstance(type_, Function) and cls.__module__ == "numpy.dtypes":
            for hook, text in {"repr": repr(type_.python), "str": str(type_.python)}.items():
                said[hook], made = f"{name}_{hook}", f"py_str_from_utf8(cx, {c_string(text)}, {len(text)})"
                head = f"static py_ref {said[hook]}(py_context *cx, py_ref self)"
                hooks.append(f"{head} {{ return (void)self, {made}; }}")
        return hooks + self.written(name, said, self.fields(type_), cls)

    def written(
        self, name: str, said: Mapping[str, object], fields: Iterable[Field], cls: type = object
    ) -> list[str]:
        listed = (
            {each.name: each for each in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
        )
        rows, slots = [], 0
        for field in fields:
            each = listed.get(field.name)
            uses = (each.compare, each.repr) if each else (records.is_named_tuple(cls),) * 2
            row = (
                c_string(field.name),
                self.pointer(field.type),
                field.slot,
                *(str(use).lower() for use in uses),
            )
            rows.append(f"    {{{', '.join(map(str, row))}}},")
            slots = max(slots, field.slot + 1)
        table = {"fields": f"{name}_fields", "count": len(rows), "slots": slots} if rows else {}
        values = ", ".join(f".{key} = {value}" for key, value in {**table, **said}.items())
        lines = [f"static const py_field {name}_fields[] = {{", *rows, "};"] if rows else []
        return [*lines, f"static const py_type {name} = {{{values}}};"]


def _base(type_: Type) -> Type | None:
    if isinstance(type_, Instance) and issubclass(type_.python, BaseException):
        return next(
            (Instance(base) for base in type_.python.__mro__[1:] if issubclass(base, BaseException)), None
        )
    return None


def _flags(cls: type) -> list[str]:
    if records.is_named_tuple(cls):
        return ["PY_SHOWN"]
    options = getattr(cls, "__dataclass_params__", None)
    flags = {
        "PY_ENUM": issubclass(cls, enum.Enum),
        "PY_VALUED": records.is_valued(cls),
        "PY_SHOWN_AS_VALUE": issubclass(cls, enum.ReprEnum),
        "PY_UNHASHABLE": cls.__hash__ is None,
        "PY_EQUATED": options and options.eq,
        "PY_ORDERED": options and options.order,
        "PY_HASHED": options and (options.unsafe_hash or (options.eq and options.frozen)),
        "PY_SHOWN": options and options.repr,
    }
    return [flag for flag, holds in flags.items() if holds]
