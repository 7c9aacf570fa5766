"""Attributes by their names, and the fields of dataclasses and named tuples."""

import ast
import collections
import dataclasses
import inspect
import types
from collections import abc
from functools import partial

from bindgen.compiler.script import calls, classes, fields, records
from bindgen.compiler.script.constants import constant, static
from bindgen.compiler.script.conversions import boolean, convert
from bindgen.compiler.script.dispatch import Choice, dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import is_tuple
from bindgen.compiler.script.library import containers, objects
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.types import INT, STR, Array, Container, Function, Instance, python_class
from bindgen.compiler.script.values import NOTHING, Value, number

_CHANGING = ("update", "pop", "popitem", "setdefault", "clear")


def _prefix(f: Frame) -> str:
    """How the name in this call starts, as in `getattr(self, "visit_" + kind)`."""
    name = f.node.args[1] if isinstance(f.node, ast.Call) and len(f.node.args) > 1 else None
    if isinstance(name, ast.Name) and f.definition.assigned[name.id] == 1:
        for node in ast.walk(f.definition.node):
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name.id:
                name = name if name.id in f.definition.signature.parameters else node.value
                break
    match name:
        case (
            ast.BinOp(ast.Constant(str(text)))
            | ast.JoinedStr([ast.Constant(str(text)), *_])
            | ast.Call(ast.Attribute(ast.Constant(str(text)), "format"))
        ):
            return text.partition("%")[0].partition("{")[0]
    return ""


def _by_name(
    f: Frame, owner: Value, name: Value, found: abc.Callable[[str], Value], otherwise: abc.Callable[[], Value]
) -> Value:
    """A name that is not a constant is compared with each that the class has."""
    if isinstance(name.constant, str):
        return found(name.constant)
    if not isinstance(owner.type, Instance):
        raise Unsupported(
            f"the name of an attribute of a {owner.type} is not known as the code is compiled", "use a dict"
        )
    f.describe(owner.type)
    cls, name, choice = owner.type.python, convert(f, name, STR), Choice(f, exact=True)
    own = [each for each in dir(cls) if classes.member(cls, each) is not classes.MISSING]
    for each in dict.fromkeys([*records.fields_of(f.program, owner.type), *own]):
        if each.startswith(_prefix(f)) and not each.startswith(("__", "<", "_abc_")):
            choice.option(f"py_str_equal({name}, {constant(f, each)})", partial(found, each))
    choice.option("true", otherwise)
    return choice.value()


def _has(f: Frame, owner: Value, name: str) -> Value:
    if hasattr(owner.constant if isinstance(owner.type, Function) else python_class(owner.type), name):
        return number(True)
    return boolean(fields.is_set(f, owner, name)) if classes.has_field(f, owner.type, name) else number(False)


@intrinsic(hasattr)
def has_attribute(f: Frame, owner: Value, name: Value, /) -> Value:
    return dispatch(
        f, owner, lambda each: _by_name(f, each, name, partial(_has, f, each), lambda: number(False))
    )


@intrinsic(getattr)
def get_attribute(f: Frame, owner: Value, name: Value, default: Value | None = None, /) -> Value:
    def got(each: Value, name: str) -> Value:
        if not default:
            return classes.attribute(f, each, name)
        choice = Choice(f)
        choice.option(_has(f, each, name).code, lambda: classes.attribute(f, each, name))
        choice.option("true", lambda: default)
        return choice.value()

    def missing(each: Value) -> Value:
        return default or calls.use(f, objects.no_attribute, constant(f, str(each.type)), name)

    return dispatch(
        f, owner, lambda each: _by_name(f, each, name, partial(got, each), partial(missing, each))
    )


@intrinsic(setattr)
def set_attribute(f: Frame, owner: Value, name: Value, value: Value, /) -> Value:
    def new() -> Value:
        f.throw(NotImplementedError, "compiled code cannot add an attribute by a computed name")

    def assign(each: Value, known: str) -> Value:
        found = classes.member(python_class(each.type), known)
        if not name.known and (inspect.isroutine(found) or (isinstance(found, property) and not found.fset)):
            return new()
        classes.set_attribute(f, each, known, value)
        return NOTHING

    if not name.known and f.definition.name == "__init__":
        raise Unsupported(
            "attributes are made by names that are not known as the code is compiled", "use a dict"
        )
    return dispatch(f, owner, lambda each: _by_name(f, each, name, partial(assign, each), new))


@intrinsic((object, "__setattr__"))
def force_attribute(f: Frame, owner: Value, name: Value, value: Value, /) -> Value | None:
    if not isinstance(name.constant, str):
        raise Unsupported("an attribute's name is not known as the code is compiled", "use a dict")
    classes.store(f, owner, name.constant, value)
    return NOTHING


@intrinsic(vars)
def attributes(f: Frame, owner: Value | None = None, /) -> Value | None:
    if not owner:
        raise Unsupported("compiled code has no vars() of a function", "make a dict of what you need")
    if not isinstance(owner.type, Instance):
        return None
    for node in ast.walk(f.statement or f.node):
        match node:
            case ast.Subscript(held, _, ast.Store() | ast.Del()) | ast.Attribute(held, _) if held is f.node:
                if getattr(node, "attr", "update") in _CHANGING:
                    raise Unsupported("an instance's __dict__ is changed", "assign each attribute")
    f.describe(owner.type)
    for cls, name in f.program.live.refused:
        if cls is owner.type.python:
            classes.check_field(f, owner.type, name)
    made = building.dict_of(f, [])
    for name in records.fields_of(f.program, owner.type):
        if not name.startswith("<"):
            f.jump(unset := f.label(), f"!{fields.is_set(f, owner, name)}".replace("!false", "true"))
            with f.scope():
                f.reached()
                building.put(f, made, constant(f, name), fields.read(f, owner, name, None))
            f.place(unset)
    return made


@intrinsic(types.SimpleNamespace)
def namespace(f: Frame, /, **given: Value) -> Value:
    made = classes.construct(f, containers.SimpleNamespace, [], {})
    for name, value in given.items():
        classes.store(f, made, name, value, new=True)
    return made


@intrinsic(collections.namedtuple)
def named_tuple(f: Frame, typename: Value, field_names: Value) -> Value:
    given = [typename, *(field_names.parts or [field_names])]
    if not all(each.known for each in given):
        raise Unsupported("a named tuple's fields are not constants", "make it at the top of the module")
    name, *names = (each.constant for each in given)
    try:
        cls = collections.namedtuple(  # type: ignore[misc]
            name, names if field_names.parts else names[0], module=f.definition.function.__module__
        )
    except ValueError as error:
        raise Unsupported(str(error), "rename it") from None
    return static(f, f.program.folded.setdefault(f.node, cls))


@intrinsic(dataclasses.fields)
def fields_of(f: Frame, record: Value, /) -> Value | None:
    cls = record.type.python if isinstance(record.type, Function) else python_class(record.type)
    if not dataclasses.is_dataclass(cls):
        return None
    return constant(f, f.program.folded.setdefault(("fields", cls), dataclasses.fields(cls)))


@intrinsic(id)
def identity(f: Frame, value: Value, /) -> Value:
    def address(each: Value) -> Value:
        if not isinstance(each.type, Instance | Container | Array) or is_tuple(each.type):
            raise Mismatch(f"compiled code has no id for the type {each.type}", fix="use the value itself")
        return f.let(INT, f"(int64_t)(uintptr_t){each}")

    return dispatch(f, value, address)


def _attributes(f: Frame, record: Value, names: abc.Iterable[str]) -> dict[str, Value]:
    return {name: classes.attribute(f, record, name) for name in names}


@intrinsic(dataclasses.replace, (tuple, "_replace"))
def replaced(f: Frame, record: Value, /, **changes: Value) -> Value | None:
    cls = python_class(record.type)
    names = (
        [each.name for each in dataclasses.fields(cls) if each.init]
        if dataclasses.is_dataclass(cls)
        else getattr(cls, "_fields", None)
    )
    return None if names is None else calls.call_live(f, cls, [], _attributes(f, record, names) | changes)


@intrinsic((tuple, "_asdict"))
def as_dict(f: Frame, record: Value, /) -> Value | None:
    found = _attributes(f, record, getattr(python_class(record.type), "_fields", ()))
    return (
        building.dict_of(f, [(constant(f, name), value) for name, value in found.items()]) if found else None
    )


def _plain_fields(f: Frame, record: Value, flatten: object) -> dict[str, Value] | None:
    if not dataclasses.is_dataclass(cls := python_class(record.type)):
        return None
    found = _attributes(f, record, (each.name for each in dataclasses.fields(cls)))
    return {name: calls.use(f, objects.as_plain, value, static(f, flatten)) for name, value in found.items()}


@intrinsic(dataclasses.asdict)
def as_plain_dict(f: Frame, record: Value, /) -> Value | None:
    if (found := _plain_fields(f, record, dataclasses.asdict)) is None:
        return None
    return building.dict_of(f, [(constant(f, name), value) for name, value in found.items()])


@intrinsic(dataclasses.astuple)
def as_plain_tuple(f: Frame, record: Value, /) -> Value | None:
    found = _plain_fields(f, record, dataclasses.astuple)
    return None if found is None else building.tuple_of(f, list(found.values()))


@intrinsic(dataclasses.is_dataclass)
def is_dataclass(f: Frame, value: Value, /) -> Value:
    return dispatch(f, value, lambda each: number(dataclasses.is_dataclass(python_class(each.type))))
