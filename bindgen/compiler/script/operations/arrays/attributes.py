"""What an array or scalar tells of itself, and its value as one of Python's own."""

from dataclasses import replace

import numpy as np

from bindgen.compiler.script import calls
from bindgen.compiler.script.constants import static
from bindgen.compiler.script.conversions import fresh
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import plain
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building
from bindgen.compiler.script.operations.arrays.arguments import array, is_number, operand, rule, sizes
from bindgen.compiler.script.operations.arrays.elements import dtype_of, kind, load, rank_of
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import INTRINSICS
from bindgen.compiler.script.types import BYTES, INT, STR, List, Scalar
from bindgen.compiler.script.values import Value, number

_HEADER = "array_values.h"


def _both(name: str) -> tuple[tuple[type, str], ...]:
    return (np.ndarray, name), (np.generic, name)


@rule(np.shape, *_both(".shape"))
def shape(f: Frame, a: Value) -> Value:
    return building.tuple_of(f, [f.let(INT, each.code) for each in sizes(operand(f, a))])


@rule(np.ndim, *_both(".ndim"))
def ndim(f: Frame, a: Value) -> Value:
    return number(rank_of(operand(f, a)))


@rule(np.size, *_both(".size"))
def size(f: Frame, a: Value) -> Value:
    return f.let(INT, f"py_array_size({array(f, a)})")


@rule(*_both(".dtype"))
def dtype(f: Frame, a: Value) -> Value:
    return static(f, np.dtype(dtype_of(a)))


@rule(*_both(".itemsize"))
def itemsize(f: Frame, a: Value) -> Value:
    return number(np.dtype(dtype_of(a)).itemsize)


@rule(*_both(".nbytes"))
def nbytes(f: Frame, a: Value) -> Value:
    return f.let(INT, f"{size(f, a)} * {itemsize(f, a)}")


@rule((np.ndarray, "__len__"))
def length(f: Frame, a: Value) -> Value:
    if not rank_of(a):
        raise Mismatch("len() of unsized object")
    return f.let(INT, sizes(a)[0].code)


@rule(*_both("item"))
def item(f: Frame, a: Value) -> Value:
    if not is_number(a):
        f.require(
            f"py_array_size({a}) != 1", ValueError, "can only convert an array of size 1 to a Python scalar"
        )
        a = load(f, dtype_of(a), f"PY_DATA({a})")
    return replace(a, type=plain(a.type))


@rule((np.ndarray, "__int__"))
def as_int(f: Frame, a: Value) -> Value:
    return calls.use(f, int, _only(f, a))


@rule((np.ndarray, "__float__"))
def as_float(f: Frame, a: Value) -> Value:
    return calls.use(f, float, _only(f, a))


def _only(f: Frame, a: Value) -> Value:
    if rank_of(a):
        raise Mismatch("only 0-dimensional arrays can be converted to Python scalars", fix="use item()")
    return item(f, a)


@rule(*_both("tolist"))
def tolist(f: Frame, a: Value) -> Value:
    if not rank_of(a):
        return item(f, a)
    type_ = Scalar(dtype_of(a)).plain
    for _ in range(rank_of(a)):
        type_ = List(type_)
    f.include(_HEADER)
    return fresh(f, f.run(type_, f"py_array_to_list(cx, {f.describe(type_)}, {a})"))


@rule(*_both("tobytes"))
def tobytes(f: Frame, a: Value) -> Value:
    f.include(_HEADER)
    return f.run(BYTES, f"py_array_to_bytes(cx, {array(f, a)})")


@rule((np.generic, "<to_str>"))
def text(f: Frame, value: Value) -> Value:
    if kind(dtype_of(value)) != "f":
        return calls.use(f, str, item(f, value))
    f.include(_HEADER)
    return f.run(STR, f"py_real_text(cx, &py_{dtype_of(value)}_dtype, {value})")


@rule((np.generic, "<repr>"), (np.generic, "<ascii>"))
def representation(f: Frame, value: Value) -> Value:
    around = ("np.", "_") if dtype_of(value) == "bool" else (f"np.{dtype_of(value)}(", ")")
    before, after = map(f.program.constants.text, around)
    return f.run(STR, f"py_str_concat(cx, 3, (py_ref[]){{{before}, {text(f, value)}, {after}}})")


def formatted(f: Frame, value: Value, /, *specification: Value) -> Value | None:
    """A scalar is formatted as Python's number of its value is, even with no specification."""
    return calls.use(f, format, item(f, value), *specification) if isinstance(value.type, Scalar) else None


INTRINSICS[format].insert(0, formatted)


@rule(*((np.ndarray, f"<{how}>") for how in ("to_str", "repr", "ascii", "format")))
def shown(f: Frame, *_: Value) -> Value:
    if f.trying:
        raise Mismatch("compiled code cannot show an array; show its tolist()", NotImplementedError)
    raise Unsupported("compiled code cannot show an array", "show its tolist()")
