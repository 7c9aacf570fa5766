"""The fields of instances, scopes and closures."""

import dataclasses
import enum
from typing import TYPE_CHECKING

from bindgen.compiler.script import annotations
from bindgen.compiler.script.compiled import Field
from bindgen.compiler.script.joining import is_builtin_exception
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.problems import Unbound
from bindgen.compiler.script.types import ANY, INT, NEVER, STR, Array, Dict, Instance, Type, within

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

# In the order of errors.h.
ERROR_FIELDS = {"<message>": ANY, "<args>": ANY, "<file>": ANY, "<line>": INT, "<cause>": ANY}

_MARKERS = ("object", "ABC", "Generic", "Protocol", "Enum")
_HOOKS = ("__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__del__", "__new__")


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_valued(cls: type) -> bool:
    """Whether it is an enum whose members are also ints or strs."""
    return issubclass(cls, enum.Enum) and issubclass(cls, int | str) and not issubclass(cls, enum.Flag)


def declare(program: "Program", cls: type) -> None:
    """Checks a class, and learns the fields that it declares."""
    if cls in program.classes:
        return
    if not is_builtin_exception(cls):
        _check(cls)
    program.classes[cls] = {}
    program.known.note("classes", cls)
    try:
        declared = {} if is_builtin_exception(cls) else annotations.class_annotations(cls)
    except Unbound:
        if dataclasses.is_dataclass(cls) or is_named_tuple(cls):
            del program.classes[cls]
            raise
        declared = {}
    program.classes[cls] = {name: annotations.hint_of(each) for name, each in declared.items()}
    first: dict[str, Type] = {}
    if issubclass(cls, BaseException):
        first = dict(ERROR_FIELDS)
    elif issubclass(cls, enum.Enum):
        first = {"name": STR, "value": NEVER}
    names = (
        [*getattr(cls, "_fields", ())]
        if is_named_tuple(cls)
        else [each.name for each in dataclasses.fields(cls)]
        if dataclasses.is_dataclass(cls)
        else []
    )
    for name, type_ in (first | dict.fromkeys(names, NEVER)).items():
        program.known.learn(Instance(cls), name, type_)
    for name, hint in program.classes[cls].items():
        if name in names and is_closed(hint):
            program.known.learn(Instance(cls), name, hint)
    if issubclass(cls, enum.Enum):
        for member in cls:
            program.live.type_of(member)


def is_closed(hint: Type) -> bool:
    """Whether an annotation says all that there is to know."""
    return not any(
        each == ANY
        or (isinstance(each, Array) and None in (each.dtype, each.rank))
        or (isinstance(each, Dict) and each.factory)
        for each in within(hint)
    )


def _check(cls: type) -> None:
    name = cls.__qualname__
    if annotations.is_foreign(cls):
        raise Unsupported(
            f"compiled code has no {annotations.public_name(cls)}",
            "use a type of the subset, or a class of your own",
        )
    for base in cls.__mro__:
        if annotations.is_foreign(base):
            if not (
                base.__name__ in _MARKERS
                or is_builtin_exception(base)
                or (base is tuple and is_named_tuple(cls))
                or is_valued(cls)
            ):
                raise Unsupported(
                    f"{name} is a subclass of {base.__name__}",
                    "use an Enum, and a set of its members"
                    if issubclass(cls, enum.Flag)
                    else f"keep the {base.__name__} in an attribute",
                )
            continue
        for hook in _HOOKS:
            method = vars(base).get(hook)
            code = getattr(getattr(method, "__func__", method), "__code__", None)
            if code and not code.co_filename.startswith("<string>") and not issubclass(cls, enum.Enum):
                raise Unsupported(f"{name} defines {hook}", "use plain attributes, properties and methods")


def learn_field(program: "Program", owner: Type, name: str, type_: Type) -> Type:
    return program.known.learn(owner, name, type_, exact=True)


def fields_of(program: "Program", owner: Type) -> dict[str, Field]:
    return {
        str(name): Field(str(name), type_, slot)
        for slot, (name, type_) in enumerate(program.known.about(owner).items())
    }
