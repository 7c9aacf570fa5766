"""The header's types for cffi, each built on first use with the layout that the C compiler gives it.

cffi's own parser works out offsets by rules that know little of packing and nothing of alignment. Here
every offset and size is stated, so none can differ.
"""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import _cffi_backend
import cffi

from .declarators import Parameters, Parsed, Step, parse

# A name, a type and an offset in bytes; for a bit-field, its signedness, and its offset and width in bits.
Field: TypeAlias = tuple[str, str, int] | tuple[str, str, int, int]
# A size, an alignment and the fields.
Layout: TypeAlias = tuple[int, int, tuple[Field, ...]]
# The integer type and the enumerators.
Enumeration: TypeAlias = tuple[str, Mapping[str, int]]

MALLOC_ALIGNMENT = 16

# The functions that `cffi.FFI` itself makes types and values with.
backend: Any = _cffi_backend


@dataclass(frozen=True)
class _Function:
    """A function type, which cffi has only as a pointer."""

    pointer: Any


class Ffi(cffi.FFI):
    """A cffi `FFI` that knows the header's structs, unions, enums and typedefs by their C names."""

    def __init__(self) -> None:
        super().__init__()
        self._layouts: Mapping[str, Layout | None] = {}
        self._enums: Mapping[str, Enumeration] = {}
        self._aliases: Mapping[str, str] = {}
        self._building = threading.RLock()
        self._ready: dict[str, Any] = {}
        self._named: dict[str, Any] = {}
        self._unfinished: dict[Any, Layout] = {}
        self._open: set[Any] = set()
        self._standard: Any = backend.FFI()

    def declare(
        self,
        layouts: Mapping[str, Layout | None],
        enums: Mapping[str, Enumeration],
        aliases: Mapping[str, str],
    ) -> None:
        self._layouts, self._enums, self._aliases = layouts, enums, aliases

    def typeof(self, cdecl: Any) -> Any:
        """As cffi's. A function type stands for a pointer to it."""
        return self._typeof(cdecl) if isinstance(cdecl, str) else backend.typeof(cdecl)

    def new(self, cdecl: Any, init: Any = None) -> Any:
        """As cffi's, and aligned as the type asks."""
        ctype = self._typeof(cdecl) if isinstance(cdecl, str) else cdecl
        composite = ctype.kind in ("pointer", "array") and ctype.item.kind in ("struct", "union", "array")
        align = backend.alignof(ctype.item) if composite else 1
        if align <= MALLOC_ALIGNMENT:
            return backend.newp(ctype, init)

        def aligned(size: int) -> Any:
            block = self.new("char[]", size + align)
            start = block + -int(self.cast("uintptr_t", block)) % align
            return self.gc(start, lambda _: self.release(block))

        return self._standard.new_allocator(aligned, None)(ctype, init)

    def addressof(self, cdata: Any, *fields_or_indexes: Any) -> Any:
        """As cffi's. Given `lib` and a name, it is the address of that function or variable."""
        if isinstance(cdata, self.CData):
            return super().addressof(cdata, *fields_or_indexes)
        return cdata._address_of(*fields_or_indexes)

    def list_types(self) -> tuple[list[str], list[str], list[str]]:
        """The names of the typedefs, structs and unions."""
        structs, unions = (
            sorted(name.removeprefix(kind) for name in self._layouts if name.startswith(kind))
            for kind in ("struct ", "union ")
        )
        return sorted(self._aliases), structs, unions

    def get_bits(self, record: Any, field: str) -> int:
        """Reads any bit-field of a struct or a pointer to one, even one that cffi has no attribute for."""
        address, offset, width, signed = self._bits(record, field)
        return read_bits(address, offset, width, signed=signed)

    def set_bits(self, record: Any, field: str, value: int) -> None:
        """Writes any bit-field of a struct or a pointer to one."""
        address, offset, width, signed = self._bits(record, field)
        write_bits(address, offset, width, value, signed=signed)

    def _bits(self, record: Any, field: str) -> tuple[int, int, int, bool]:
        pointer = record if self.typeof(record).kind == "pointer" else self.addressof(record)
        if not pointer:
            raise ValueError("the pointer is null")
        name = self.typeof(pointer).item.cname
        layout = self._layouts.get(name)
        for each in layout[2] if layout else ():
            if each[0] == field and len(each) == 4:
                return int(self.cast("uintptr_t", pointer)), each[2], each[3], each[1] == "signed"
        raise AttributeError(f"{name} has no bit-field {field!r}")

    def _typeof(self, cdecl: str, consider_function_as_funcptr: bool = False) -> Any:
        """Where every method of cffi's `FFI` turns text into a type."""
        if cdecl not in self._ready:
            with self._building:
                ctype = self._build(parse(cdecl))
                while self._unfinished:
                    self._finish(next(reversed(self._unfinished)))
                self._ready[cdecl] = ctype.pointer if isinstance(ctype, _Function) else ctype
        return self._ready[cdecl]

    def _build(self, parsed: Parsed) -> Any:
        name, steps = parsed
        if name not in self._named:
            self._named[name] = self._base(name)
        ctype = self._named[name]
        for step in steps:
            ctype = self._derive(ctype, step)
        return ctype

    def _derive(self, ctype: Any, step: Step) -> Any:
        if step == "*":
            return ctype.pointer if isinstance(ctype, _Function) else backend.new_pointer_type(ctype)
        self._finish(ctype)
        if not isinstance(step, Parameters):
            if ctype in self._open:  # A pointer to an array of a struct that has no size yet.
                return ctype
            return backend.new_array_type(backend.new_pointer_type(ctype), step)
        built = [
            each.pointer if isinstance(each, _Function) else each for each in map(self._build, step.types)
        ]
        for each in built:
            self._finish(each)
        if self._open.intersection([ctype, *built]):  # A struct's own field takes it by value.
            return _Function(self._standard.typeof("void *"))
        parameters = tuple(each for each in built if each.kind != "void")
        return _Function(backend.new_function_type(parameters, ctype, step.variadic))

    def _base(self, name: str) -> Any:
        if name in self._aliases:
            return self._build(parse(self._aliases[name]))
        if name in self._enums:
            integer, members = self._enums[name]
            values = tuple(members.values())
            return backend.new_enum_type(name, tuple(members), values, self._standard.typeof(integer))
        if name in self._layouts:
            ctype = (backend.new_union_type if name.startswith("union ") else backend.new_struct_type)(name)
            if layout := self._layouts[name]:
                self._unfinished[ctype] = layout
            return ctype
        if name in ("__int128", "unsigned __int128"):
            return self._standard.typeof("unsigned char[16]")
        try:
            return self._standard.typeof(name)
        except self._standard.error:
            return super()._typeof(name)  # type: ignore[misc]  # The user's own, from `cdef`.

    def _finish(self, ctype: Any) -> None:
        if ctype not in self._unfinished:
            return
        size, align, members = self._unfinished.pop(ctype)
        self._open.add(ctype)
        fields = []
        for each in members:
            if len(each) == 3:
                member = self._build(parse(each[1]))
                self._finish(member)
                fields.append((each[0], member, -1, each[2]))
            elif unit := self._unit(each, size):
                fields.append(unit)
        backend.complete_struct_or_union(ctype, fields, None, size, align)
        self._open.remove(ctype)

    def _unit(self, field: tuple[str, str, int, int], size: int) -> tuple[str, Any, int, int] | None:
        """cffi takes no offset for a bit-field, but does for an anonymous struct that holds just that."""
        name, sign, bit, width = field
        for length in (1, 2, 4, 8):
            start = min(bit // 8, size - length)
            shift = bit - 8 * start
            if start >= 0 and shift + width <= 8 * length:
                integer = self._standard.typeof(f"{'' if sign == 'signed' else 'u'}int{8 * length}_t")
                if width == 8 * length:
                    return name, integer, -1, start
                unit = backend.new_struct_type("struct $bits")
                padding = [("", integer, shift)] if shift else []
                backend.complete_struct_or_union(unit, [*padding, (name, integer, width)])
                return "", unit, -1, start
        return None


ffi = Ffi()


def read_bits(address: int, offset: int, width: int, *, signed: bool) -> int:
    whole = int.from_bytes(_holding(address, offset, width)[:], "little")
    value = (whole >> offset % 8) % (1 << width)
    return value - (1 << width) if signed and value >> (width - 1) else value


def write_bits(address: int, offset: int, width: int, value: int, *, signed: bool) -> None:
    lowest = -(1 << (width - 1)) if signed else 0
    if not lowest <= value < lowest + (1 << width):
        raise OverflowError(f"{value} does not fit in {width} bits")
    memory, mask = _holding(address, offset, width), ((1 << width) - 1) << offset % 8
    merged = (int.from_bytes(memory[:], "little") & ~mask) | ((int(value) << offset % 8) & mask)
    memory[:] = merged.to_bytes(len(memory), "little")


def _holding(address: int, offset: int, width: int) -> Any:
    return ffi.buffer(ffi.cast("char *", address + offset // 8), (offset % 8 + width + 7) // 8)
