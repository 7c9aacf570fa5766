"""`copy.deepcopy`."""

import copy

from bindgen.compiler.script import calls
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.types import Array
from bindgen.compiler.script.values import Value


@intrinsic(copy.deepcopy)
def deep_copy(f: Frame, x: Value) -> Value:
    if isinstance(x.type, Array):
        return calls.method(f, x, "copy")
    if not x.counted or x.known:
        return x
    for cls in f.program.classes:
        if "__deepcopy__" in vars(cls):
            raise Unsupported(f"{cls.__name__} defines __deepcopy__", "call a method of your own to copy it")
    f.include("copying.h")
    return f.run(x.type, f"py_deep_copy(cx, {x})")
