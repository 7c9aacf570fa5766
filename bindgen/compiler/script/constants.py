"""Literals, and the live objects that become the program's state."""

import os
from collections.abc import Hashable
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from bindgen.compiler.script.compiled import Constant
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.live import is_static
from bindgen.compiler.script.types import BYTES, STR, Function, Scalar, Type
from bindgen.compiler.script.values import NOTHING, Value, c_string, number

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program


class Constants:
    def __init__(self, program: "Program") -> None:
        self.program = program
        self.slots: dict[Hashable, Constant] = {}
        self._numbers: dict[Hashable, int] = {}
        self._texts: dict[tuple[type, str | bytes], str] = {}

    def text(self, text: str | bytes) -> Value:
        name = self._texts.setdefault((type(text), text), f"text{len(self._texts)}")
        return Value(STR if isinstance(text, str) else BYTES, f"((py_ref)&{name})", text)

    def file(self, path: str) -> Value:
        """Its name from the folder of the entry's file, or alone if it is not under that."""
        folder = Path(self.program.requested_file).parent
        return self.text(
            PurePath(os.path.relpath(path, folder)).as_posix()
            if Path(path).is_relative_to(folder)
            else Path(path).name
        )

    def place(self, key: Hashable, constant: Constant) -> str:
        self.slots[key] = constant
        self.program.descriptors.pointer(constant.type)
        slot = self._numbers.setdefault(key, len(self._numbers))
        return f"PY_FIELD(cx->globals, {slot}).{constant.type.held.member}"

    def declarations(self) -> list[str]:
        lines = []
        for (cls, text), name in self._texts.items():
            codes = list(map(ord, text)) if isinstance(text, str) else list(text)
            wide = any(code > 0xFF for code in codes)
            if wide:
                lines.append(f"static const uint32_t {name}_codes[] = {{{', '.join(map(str, codes))}}};")
            data = f"{name}_codes" if wide else c_string(bytes(codes))
            literal = f"PY_LITERAL(py_{cls.__name__}_type, {len(text)}, {data}, {str(wide).lower()})"
            lines.append(f"PY_CONSTANT py_str {name} = {literal};")
        return lines


def constant(f: Frame, value: Any, name: str = "constant") -> Value:
    constants = f.program.constants
    if value is None:
        return NOTHING
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise Unsupported(
            f"the int {hex(value) if value < 2**128 else 'here'} does not fit in 64 bits with a sign",
            "use a float; for a hash, use one of 32 bits, or an array of np.uint64",
        )
    if type(value) in (bool, int, float):
        return number(value)
    if type(value) in (str, bytes):
        return constants.text(value)
    value = f.program.live.stand_in(value)
    if is_static(value):
        return static(f, value)
    type_: Type = f.program.live.type_of(value)
    if isinstance(type_, Scalar):
        return Value(type_, number(value.item()).code)
    place = constants.place(id(value), Constant(name, type_, value))
    return Value(type_, place, value) if _is_fixed(value) else Value(type_, place)


def static(f: Frame, thing: Hashable) -> Value:
    return Value(Function(thing), f.program.descriptors.only_object(Function(thing)), thing)


def _is_fixed(value: object) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(_is_fixed, value))  # type: ignore[call-overload]
    kinds = (bool, int, float, str, bytes, type(None))
    return (
        type(value) in kinds
        or is_static(value)
        or hasattr(type(value), "__bindgen_op__")
        or hasattr(type(value), "_member_map_")
    )
