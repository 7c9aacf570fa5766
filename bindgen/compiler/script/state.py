"""Saves the live objects that a program refers to, for `runtime/state.c` to load.

After the magic number, the version and a CRC-32 come three parts, which keep sharing and cycles and need no
recursion: each object's type, with its content if it holds no others; the contents of the lists and records;
and those of the dicts and sets, inner ones first. Object 0 is the globals.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from numbers import Integral, Real
from typing import Any

from bindgen.compiler.script import types as t
from bindgen.compiler.script.compiled import Compiled
from bindgen.compiler.script.live import stand_in
from bindgen.model.problems import BindgenError, Problem

MAGIC, VERSION = b"BGSTATE\0", 1

_NONE, _FALSE, _TRUE, _INT, _FLOAT, _OBJECT = range(6)
_ERROR_ARGS, _ERROR_SLOTS = 1, 5
_MISSING = object()
_TUPLE = t.List(t.ANY, tuple)
# Every program has these, and they are numbered before its own.
_OWN = (t.STR, t.BYTES, t.List(t.ANY), _TUPLE, t.Dict(t.STR, t.ANY), t.Dict(t.ANY, t.ANY), t.Set(t.ANY))
_CLASSES: dict[t.Type, type] = {t.STR: str, t.BYTES: bytes, t.BOOL: bool, t.INT: Integral, t.FLOAT: float}


def encode(compiled: Compiled) -> bytes:
    body = _Writer(compiled).write()
    return MAGIC + struct.pack("<II", VERSION, zlib.crc32(body)) + body


def _number(value: int) -> bytes:
    if value < 128:
        return bytes((value,))
    digits = [value >> shift & 127 | 128 for shift in range(0, value.bit_length(), 7)]
    digits[-1] &= 127
    return bytes(digits)


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _text(text: str) -> bytes:
    if text.isascii() or max(text) <= "\xff":
        return b"\0" + _sized(text.encode("latin-1"))
    return b"\1" + _number(len(text)) + b"".join(_number(ord(each)) for each in text)


def _array(array: Any) -> bytes:
    """Its shape as 64-bit numbers, and then its elements in C's order. All is little-endian."""
    elements: bytes = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return struct.pack(f"<{array.ndim}q", *array.shape) + elements


def _is_array(value: object) -> bool:
    return any(cls.__name__ == "ndarray" for cls in type(value).__mro__)


def _order(value: object, depth: int = 0) -> tuple[str, Any]:
    """Sorts a set's members in the same way in every process."""
    kind = type(value).__name__
    if isinstance(value, Enum):
        return kind, value.name
    if isinstance(value, str | bytes | int):
        return kind, value
    if isinstance(value, float) or value is None:
        return kind, repr(value)
    if depth > 8:
        return kind, ()
    if isinstance(value, tuple | list | frozenset | set):
        items = [_order(item, depth + 1) for item in value]
        return kind, items if isinstance(value, tuple | list) else sorted(items)
    names = sorted([*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())])
    held = [getattr(value, name, None) for name in names]
    return kind, [getattr(value, "__qualname__", ""), *(_order(item, depth + 4) for item in held)]


def _fits(value: Any, type_: t.Type, *, deeply: bool) -> bool:
    def hold(items: Iterable[object], held: t.Type) -> bool:
        return not deeply or all(_fits(stand_in(item), held, deeply=True) for item in items)

    match type_:
        case t.Union(members):
            return any(_fits(value, member, deeply=deeply) for member in members)
        case t.Simple() if type_ in _CLASSES:
            return isinstance(value, _CLASSES[type_]) and isinstance(value, bool) == (type_ == t.BOOL)
        case t.Simple():
            return type_ == t.ANY or (type_ == t.NONE and value is None)
        case t.List(item, python) | t.Set(item, python):
            items: Any = value
            return isinstance(value, python) and hold(items, item)
        case t.Dict(key, item):
            return isinstance(value, dict) and hold(value, key) and hold(value.values(), item)
        case t.Tuple(items):
            alike = isinstance(value, tuple) and len(value) == len(items)
            return alike and all(hold([each], item) for each, item in zip(value, items, strict=True))
        case t.Instance(python) | t.Opaque(python):
            return isinstance(value, python)
        case t.Array(dtype, rank):
            return _is_array(value) and (value.dtype.name, value.ndim) == (dtype, rank)
        case t.Scalar(dtype):
            return getattr(value, "ndim", None) == 0 and value.dtype.name == dtype
    return getattr(type_, "python", _MISSING) is value


class _Writer:
    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled
        self.places = {type_: place for place, type_ in reversed(list(enumerate(_OWN + compiled.types)))}
        self.made: list[bytes] = []
        # Each object, with its type and the constant that first led to it. Holding it keeps its id its own.
        self.objects: list[tuple[Any, t.Type, str]] = [(None, t.NONE, "")]
        self.originals: list[object] = []
        self.numbers: dict[int, dict[t.Type, int]] = {}
        self.texts: dict[tuple[bool, str | bytes], int] = {}
        self.children: dict[int, list[int]] = {}
        self.holder, self.root = 0, ""

    def write(self) -> bytes:
        filled = [_number(len(self.compiled.constants))]
        for slot, constant in enumerate(self.compiled.constants):
            self.root = constant.name
            filled += _number(slot), self._value(constant.value, constant.type)
        hashed: dict[int, bytes] = {}
        for number, (value, type_, root) in enumerate(self.objects):
            self.holder, self.root = number, root
            if isinstance(type_, t.Dict | t.Set):
                hashed[self.holder] = self._contents(value, type_)
            elif self.holder and not isinstance(type_, t.Simple | t.Opaque | t.Array):
                filled.append(self._contents(value, type_))
        counts = _number(len(self.compiled.types)), _number(len(self.made))
        last = [_number(each) + hashed[each] for each in self._inner_first() if each in hashed]
        return b"".join([*counts, *self.made, *filled, _number(len(last)), *last])

    def _inner_first(self) -> Iterator[int]:
        seen, path = {0}, [(0, iter(self.children.get(0, ())))]
        while path:
            child = next((each for each in path[-1][1] if each not in seen), None)
            if child is None:
                yield path.pop()[0]
            else:
                seen.add(child)
                path.append((child, iter(self.children.get(child, ()))))

    def _refuse(self, cause: str, fix: str) -> BindgenError:
        return BindgenError(Problem(f"`{self.root}` cannot be saved: it holds {cause}", fix))

    def _value(self, original: Any, wanted: t.Type) -> bytes:
        if wanted == t.STR and isinstance(original, str):
            return self._text(original)
        known = self.numbers.get(id(original), {})
        if known and wanted == t.ANY:
            return self._reference(next(iter(known.values())))
        value: Any = original if type(original) in (int, float, bool) else stand_in(original)
        if value is None:
            return _number(_NONE)
        type_ = self._actual(value, wanted)
        if type_.held is t.Held.BOOL:
            return _number(_TRUE if value else _FALSE)
        if type_.held is t.Held.FLOAT:
            return _number(_FLOAT) + struct.pack("<d", value)
        if type_.held is t.Held.INT:
            if not -(2**63) <= (value := int(value)) < 2**63:
                raise self._refuse("an int that does not fit in 64 bits", "keep it as a float or a str")
            return _number(_INT) + _number(value << 1 ^ value >> 63)
        if type_ in (t.STR, t.BYTES):
            return self._text(value)
        if type_ not in known:
            if type_ not in self.places:
                cause = f"a {type(value).__name__}, which the compiled code does not know"
                raise self._refuse(cause, "annotate what holds it with its type")
            whole = isinstance(type_, t.Opaque | t.Array)
            content = _sized(_array(value) if isinstance(type_, t.Array) else bytes(value)) if whole else b""
            self.numbers[id(original)] = known = {**known, type_: self._add(value, type_, content)}
            self.originals.append(original)
        return self._reference(known[type_])

    def _add(self, value: object, type_: t.Type, content: bytes) -> int:
        self.made.append(_number(self.places[type_]) + content)
        self.objects.append((value, type_, self.root))
        return len(self.made)

    def _reference(self, number: int) -> bytes:
        self.children.setdefault(self.holder, []).append(number)
        return _number(_OBJECT + number)

    def _text(self, text: str | bytes) -> bytes:
        key = isinstance(text, str), text
        if key not in self.texts:
            type_, content = (t.STR, _text(text)) if isinstance(text, str) else (t.BYTES, _sized(text))
            self.texts[key] = self._add(text, type_, content)
        return _number(_OBJECT + self.texts[key])

    def _actual(self, value: Any, wanted: t.Type) -> t.Type:
        """The type of the object or number that it becomes."""
        if isinstance(wanted, t.Union):
            fitting = [member for member in wanted.members if _fits(value, member, deeply=False)]
            if len(fitting) > 1:
                fitting = [member for member in fitting if _fits(value, member, deeply=True)] or fitting
            widened = isinstance(value, int) and t.FLOAT in wanted.members
            wanted = fitting[0] if fitting else t.FLOAT if widened else t.ANY
        if isinstance(wanted, t.Instance):
            return t.Instance(type(value))
        return self._natural(value) if wanted == t.ANY else wanted

    def _natural(self, value: Any) -> t.Type:
        if t.Instance(type(value)) in self.places:
            return t.Instance(type(value))
        match value:
            case bool():
                return t.BOOL
            case str() | bytes():
                return t.STR if isinstance(value, str) else t.BYTES
            case list() | tuple():
                return t.List(t.ANY) if isinstance(value, list) else _TUPLE
            case dict():
                return t.Dict(t.STR if all(type(key) is str for key in value) else t.ANY, t.ANY)
            case frozenset() if t.Set(t.ANY, frozenset) in self.places:
                return t.Set(t.ANY, frozenset)
            case set() | frozenset():
                return t.Set(t.ANY)
            case Real():
                return t.INT if isinstance(value, Integral) else t.FLOAT
        others = (each for each in self.compiled.types if not isinstance(each, t.Simple | t.Union))
        return next((each for each in others if _fits(value, each, deeply=True)), t.Instance(type(value)))

    def _contents(self, value: Any, type_: t.Type) -> bytes:
        match type_:
            case t.List(item):
                parts = [self._value(each, item) for each in value]
            case t.Set(key):
                parts = [self._value(each, key) for each in sorted(value, key=_order)]
            case t.Dict(key, item):
                parts = [self._value(name, key) + self._value(each, item) for name, each in value.items()]
            case _:
                slots = sorted(self._slots(value, type_).items())
                parts = [
                    _number(slot) + self._value(*held) for slot, held in slots if held[0] is not _MISSING
                ]
        return _number(len(parts)) + b"".join(parts)

    def _slots(self, value: Any, type_: t.Type) -> Mapping[int, tuple[object, t.Type]]:
        if isinstance(type_, t.Tuple):
            return dict(enumerate(zip(value, type_.items, strict=True)))
        fields = self.compiled.fields.get(type_.python, ()) if isinstance(type_, t.Instance) else ()
        slots = {field.slot: (getattr(value, field.name, _MISSING), field.type) for field in fields}
        if isinstance(value, BaseException):
            own = {slot: held for slot, held in slots.items() if slot >= _ERROR_SLOTS}
            return {_ERROR_ARGS: (value.args, _TUPLE), **own}
        return slots
