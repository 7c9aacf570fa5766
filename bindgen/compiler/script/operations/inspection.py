"""The builtins that ask what a value is, or show it."""

import ast
import copy
import enum
import types
import typing

from bindgen.compiler.script import annotations, calls, standing
from bindgen.compiler.script.constants import static
from bindgen.compiler.script.conversions import boolean, convert
from bindgen.compiler.script.dispatch import dispatch, is_instance, is_open
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import is_builtin_exception
from bindgen.compiler.script.library.declare import CLASSES, Unsupported
from bindgen.compiler.script.operations import iteration
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import form, intrinsic
from bindgen.compiler.script.syntax import expressions
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    BYTES,
    INT,
    NONE,
    STR,
    Dict,
    Function,
    Instance,
    List,
    Set,
    Tuple,
    members,
    python_class,
    union,
)
from bindgen.compiler.script.values import CLASS_OF, Value, number


def size_of(value: Value) -> Value:
    if isinstance(value.type, Tuple):
        return number(len(value.type.items))
    layout = (
        "LIST" if isinstance(value.type, List) else "DICT" if isinstance(value.type, Dict | Set) else "STR"
    )
    return Value(INT, f"PY_{layout}_OF({value})->size")


@intrinsic(len)
def length(f: Frame, value: Value, /) -> Value | None:
    if calls.has_method(value.type, "__len__"):
        return convert(f, calls.method(f, value, "__len__"), INT)
    if (types_ := iteration.fixed_types(f, value.type)) is not None:
        return number(len(types_))
    if value.known and isinstance(value.constant, str | bytes | enum.EnumMeta):
        return number(len(value.constant))
    if value.type in (STR, BYTES) or isinstance(value.type, List | Dict | Set):
        return f.let(INT, size_of(value).code)
    if is_open(value.type) or (value.type == NONE and not f.trying):
        return dispatch(f, value, lambda each: _sized(f, each))
    if (inner := standing.underlying(f, value)) is not value:
        return length(f, inner)
    raise Mismatch(f"object of type '{python_class(value.type).__name__}' has no len()")


def _sized(f: Frame, value: Value) -> Value:
    if value.type == NONE:
        raise Mismatch("object of type 'NoneType' has no len()")
    return calls.use(f, len, value)


def classes_of(f: Frame, kinds: Value) -> tuple[type, ...]:
    if not kinds.known:
        raise Unsupported(
            "the class that is tested for is not known as the code is compiled",
            "name it, or a tuple of classes",
        )
    found, pending = [], [kinds.constant]
    while pending:
        each = pending.pop(0)
        if isinstance(each, tuple) or typing.get_origin(each) in (typing.Union, types.UnionType):
            pending += each if isinstance(each, tuple) else typing.get_args(each)
        elif isinstance(each := annotations.original(typing.get_origin(each) or each), type):
            found.append(CLASSES.get(each, each))
        else:
            raise Mismatch("isinstance() arg 2 must be a type, a tuple of types, or a union")
    return tuple(found)


def classes_named(f: Frame, node: ast.expr) -> tuple[type, ...]:
    """Without making a tuple of them."""
    if isinstance(node, ast.Tuple):
        return tuple(cls for each in node.elts for cls in classes_named(f, each))
    return classes_of(f, expressions.evaluate(f, node))


@form(isinstance)
def instance_named(f: Frame, _: object, node: ast.Call) -> Value | None:
    if len(node.args) != 2 or not isinstance(node.args[1], ast.Tuple):
        return None
    return _is_one_of(f, expressions.evaluate(f, node.args[0]), classes_named(f, node.args[1]))


def _is_one_of(f: Frame, value: Value, kinds: tuple[type, ...]) -> Value:
    test = boolean(is_instance(f, value, kinds))
    return test if test.known else f.let(BOOL, test.code)


@intrinsic(isinstance)
def instance(f: Frame, value: Value, kinds: Value, /) -> Value:
    return dispatch(f, kinds, lambda each: _is_one_of(f, value, classes_of(f, each)))


@intrinsic(issubclass)
def subclass(f: Frame, cls: Value, kinds: Value, /) -> Value:
    if cls.type == CLASS_OF:
        return instance(f, Value(union(Instance(BaseException), NONE), f"PY_FIELD({cls}, 0).o"), kinds)
    return number(issubclass(classes_of(f, cls)[0], classes_of(f, kinds)))


@intrinsic(callable)
def is_callable(f: Frame, value: Value, /) -> Value:
    return dispatch(
        f,
        value,
        lambda each: number(
            callable(each.constant) if each.known else "__call__" in dir(python_class(each.type))
        ),
    )


@intrinsic(type)
def class_of(f: Frame, value: Value, /) -> Value:
    cls = python_class(value.type)
    if value.type == ANY or is_builtin_exception(cls):
        return unknown_class(f, value)
    if is_open(value.type) and not all(
        isinstance(each, Instance) and not is_builtin_exception(each.python) for each in members(value.type)
    ):
        return unknown_class(f, value)
    return dispatch(f, value, lambda each: static(f, python_class(each.type)))


def unknown_class(f: Frame, value: Value) -> Value:
    made = f.run(CLASS_OF, f"py_record_new(cx, {f.describe(CLASS_OF)})")
    f.emit(f"PY_FIELD({made}, 0).o = {f.owned(value)};")
    return made


def is_class(f: Frame, kind: Value, other: Value) -> Value:
    """`type(x) is other`"""
    return f.run(BOOL, f"py_equal(cx, {f.any(kind)}, {f.any(other)})")


@intrinsic(hash)
def hashed(f: Frame, value: Value, /) -> Value:
    if f.definition.name != "__hash__":
        raise Unsupported(
            "hash() would not give CPython's number",
            "use it only in __hash__, or write a hash function of your own",
        )
    return f.run(INT, f"(int64_t)py_hash(cx, {f.any(value)})")


def _shown(f: Frame, how: str, value: Value, *more: Value) -> Value:
    if isinstance(value.type, Function):
        shown = (str if how in ("to_str", "format") else repr)(value.type.python)
        if " at 0x" in shown:
            raise Unsupported("a function is shown as text, which has its address", "use its __name__")
        return f.program.constants.text(shown)
    if calls.has_method(value.type, f"<{how}>"):
        return calls.method(f, value, f"<{how}>", *more)
    return f.run(STR, f"py_{how}({', '.join(['cx', f.any(value), *map(str, more)])})")


@intrinsic(str)
def text(f: Frame, value: Value | None = None, /) -> Value:
    return (
        f.program.constants.text("")
        if not value
        else value
        if value.type == STR
        else _shown(f, "to_str", value)
    )


@intrinsic(repr)
def representation(f: Frame, value: Value, /) -> Value:
    return _shown(f, "repr", value)


@intrinsic(ascii)
def ascii_representation(f: Frame, value: Value, /) -> Value:
    return _shown(f, "ascii", value)


@intrinsic(format)
def formatted(f: Frame, value: Value, specification: Value | None = None, /) -> Value:
    if isinstance(value.type, Instance) and calls.has_method(value.type, "__format__"):
        return convert(f, calls.method(f, value, "__format__", specification or text(f)), STR)
    return _shown(f, "format", value, convert(f, specification, STR)) if specification else text(f, value)


@intrinsic((BaseException, ".args"))
def arguments(f: Frame, error: Value) -> Value:
    return f.run(List(ANY, tuple), f"py_error_args(cx, {error})")


@intrinsic((BaseException, ".__cause__"))
def cause(f: Frame, error: Value) -> Value:
    return f.hold(union(Instance(BaseException), NONE), f"PY_FIELD({error}, PY_ERROR_CAUSE).o")


@form(typing.cast)
def cast(f: Frame, _: object, node: ast.Call) -> Value | None:
    """It converts a dynamic value, which for a container makes a copy."""
    if len(node.args) != 2:
        return None
    value, hint = expressions.evaluate(f, node.args[1]), f.definition.hint(node.args[0])
    return convert(f, value, hint, copy=True) if is_open(value.type) and hint != ANY else value


@intrinsic(copy.copy)
def copied(f: Frame, value: Value, /) -> Value | None:
    if calls.has_method(value.type, "__copy__") or (
        isinstance(value.type, List | Dict | Set) and calls.has_method(value.type, "copy")
    ):
        return calls.method(f, value, "__copy__" if calls.has_method(value.type, "__copy__") else "copy")
    if isinstance(value.type, Instance) and not issubclass(value.type.python, enum.Enum):
        return f.run(value.type, f"py_record_copy(cx, {value})")
    return (
        None
        if is_open(value.type)
        else calls.method(f, value, "copy")
        if calls.has_method(value.type, "copy")
        else value
    )
