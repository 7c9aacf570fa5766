"""Instances that serve as a builtin value: a member of an `IntEnum`, a `bytearray`, a `slice`."""

from functools import partial

from bindgen.compiler.script import calls, classes, records
from bindgen.compiler.script.dispatch import dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.containers import Slice
from bindgen.compiler.script.operations import building
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.syntax import loops
from bindgen.compiler.script.types import NEVER, Instance, List, Type, members, parts, python_class
from bindgen.compiler.script.values import SLICE, Value


def underlying(f: Frame, value: Value) -> Value:
    """That builtin value, or else the very same one."""
    if records.is_valued(python_class(value.type)):
        return classes.attribute(f, value, "value")
    return calls.method(f, value, "_underlying_") if stands(value.type) else value


def stands(type_: Type) -> bool:
    return records.is_valued(python_class(type_)) or hasattr(python_class(type_), "_underlying_")


def as_bounds(f: Frame, key: Value) -> Value:
    """A `slice` object as if it were written between brackets."""
    if key.type != Instance(Slice):
        return key
    bounds = [classes.attribute(f, key, name) for name in ("start", "stop", "step")]
    return Value(SLICE, "", parts=tuple(bounds))


def as_object(f: Frame, key: Value) -> Value:
    """The reverse, also within a tuple."""
    if key.type == SLICE:
        return calls.use(f, Slice, *key.parts or ())
    if key.code or not key.parts:
        return key
    return building.tuple_of(f, [as_object(f, each) for each in key.parts])


@intrinsic((str, "join"), (bytes, "join"))
def join(f: Frame, separator: Value, items: Value, /) -> Value | None:
    if not any(stands(member) for part in parts(items.type) for member in members(part)):
        return None
    made = building.empty(f, List(NEVER))
    loops.each(f, items, lambda item: building.add(f, made, dispatch(f, item, partial(underlying, f))))
    return calls.method(f, separator, "join", made)
