"""Calling a model or a C function."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from bindgen.compiler.script import binding, calls
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import convert
from bindgen.compiler.script.dispatch import dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import is_tuple, plain
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import OP, intrinsic
from bindgen.compiler.script.types import ANY, Array, List, Scalar, Type, members, python_class, within
from bindgen.compiler.script.values import Value


def _argument(f: Frame, title: str, given: Value, wanted: Type) -> Value:
    arrays = [each for each in members(wanted) if isinstance(each, Array)]
    if not arrays:
        return convert(f, given, wanted)

    def one(value: Value) -> Value:
        listed = isinstance(value.type, List) or is_tuple(value.type)
        if listed or (arrays[0].rank == 0 and not value.counted):
            dtype = constant(f, python_class(Scalar(str(arrays[0].dtype))))
            value = calls.use(f, import_module("numpy").asarray, value, dtype)
        if plain(value.type) not in members(wanted):
            fix = f"convert it, as with np.asarray(x, dtype=np.{arrays[0].dtype}) and reshape"
            raise Mismatch(f"{title} must be {wanted}, not {value.type}", fix=fix)
        return replace(value, temporary=False)

    if given.type == ANY:
        return convert(f, given, wanted)
    return dispatch(f, given, one)


@intrinsic(OP)
def call(f: Frame, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
    op: Any = python_class(callee.type).__bindgen_op__  # type: ignore[attr-defined]
    bound = binding.bind(
        f, op.__name__, op.__signature__, arguments, keywords, lambda each: constant(f, each.default)
    )
    slots = [
        _argument(f, f"{name} of {op.__name__}", value, op.types[name]).slot for name, value in bound.items()
    ]
    for each in (op.result, *op.types.values()):
        for part in within(each):
            f.describe(part)
    slots.append(f"PY_O((py_ref){f.describe(op.result)})")
    code = f"py_op_call(cx, {constant(f, op, op.__name__)}, (const py_slot[]){{{', '.join(slots)}}})"
    return f.run(op.result, f"{code}.{op.result.held.member}")


call.spreads = True  # type: ignore[attr-defined]
