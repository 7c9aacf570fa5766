"""Answers a checklist about a package. Usage: probe.py FOLDER PACKAGE CHECKLIST ROOM [PLATFORM TYPES]

With PLATFORM, the package takes that for the running one, and TYPES names what stands for its C types.
"""

import importlib
import json
import struct
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import cffi

Answers = Iterator[tuple[str, object]]

sys.path[0] = sys.argv[1]
if foreign := sys.argv[5:]:
    host = sys.modules[f"{sys.argv[2]}._runtime.host"] = ModuleType("host")
    vars(host)["PLATFORM"] = foreign[0]
raw = importlib.import_module(f"{sys.argv[2]}.raw")
ffi, lib = raw.ffi, raw.lib
for name, stand_in in json.loads(foreign[1] if foreign else "{}").items():
    ffi._named[name] = ffi.typeof(stand_in)
declared = set(dir(lib))
memory = ffi.new("char[]", int(sys.argv[4]))


def binding(name: str) -> Answers:
    if name in declared:
        yield "binding", "present"


def constant(name: str) -> Answers:
    match getattr(lib, name):
        case float(value):
            yield "value", f"real:{int.from_bytes(struct.pack('<d', value), 'little')}"
        case bytes(value):
            yield "value", f"text:{value.hex()}"
        case int(value):
            yield "value", int(value)
        case value:
            yield "value", int(ffi.cast("uintptr_t", value)) if isinstance(value, ffi.CData) else ascii(value)


def layout(ctype: str) -> Answers:
    yield "size", ffi.sizeof(ctype)
    yield "alignment", ffi.alignof(ctype)


def field(record: str, name: str, flexible: bool) -> Answers:
    yield "offset", ffi.offsetof(record, name)
    yield "size", "-" if flexible else ffi.sizeof(dict(ffi.typeof(record).fields)[name].type)


def bit_field(record: str, name: str, first: int, end: int) -> Answers:
    """Through `get_bits` and `set_bits`, and through the attribute where cffi can have one."""
    pointer = ffi.cast(f"{record} *", memory)
    yield from trace(partial(ffi.get_bits, pointer, name), partial(ffi.set_bits, pointer, name), first, end)
    if name in dict(ffi.typeof(record).fields):
        yield from trace(partial(getattr, pointer, name), partial(setattr, pointer, name), first, end)


def trace(read: Callable[[], int], write: Callable[[int], None], first: int, end: int) -> Answers:
    window, bits = ffi.buffer(memory + first, end - first), range(8 * (end - first))
    full = (1 << len(bits)) - 1

    def holding(pattern: int) -> int:
        window[:] = pattern.to_bytes(end - first, "little")
        return read()

    def positions(is_set: Callable[[int], int]) -> str:
        return "bits:" + ",".join(str(8 * first + bit) for bit in bits if is_set(bit))

    yield "value of all ones", holding(full)
    yield "bits read", positions(lambda bit: holding(1 << bit))
    for background in (0, full):
        value = holding(background ^ full)
        holding(background)
        write(value)
        changed = int.from_bytes(window[:], "little") ^ background
        yield "bits written", positions(lambda bit, changed=changed: changed >> bit & 1)


QUESTIONS = {each.__name__: each for each in (binding, constant, layout, field, bit_field)}

for item, (question, *arguments) in enumerate(json.loads(Path(sys.argv[3]).read_bytes())):
    try:
        for aspect, answer in QUESTIONS[question](*arguments):
            print(item, aspect, answer, sep="\t")
    except (AttributeError, LookupError, TypeError, ValueError, cffi.CDefError, cffi.FFIError):
        continue  # What the package lacks, or cffi refuses, goes unanswered.
