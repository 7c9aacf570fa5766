"""Python's side of the tape, driven by the table."""

import struct
from array import array
from functools import partial
from pathlib import Path

from abi.raw import ffi, lib

TAPE = array("Q", Path("tape").read_bytes())
ROWS = [line.split() for line in Path("table").read_text().splitlines()]
RECORDS = {
    name: (keyword, list(zip(rest[::4], rest[1::4], map(int, rest[2::4]), map(int, rest[3::4]), strict=True)))
    for keyword, name, *rest in ROWS
    if keyword != "call"
}


class Tape:
    checked = 0

    def start(self, signature, position):
        self.signature, self.position = signature, position
        lib.abi_start(signature, position)

    def scalar(self, kind):
        if kind.startswith("complex"):
            return complex(self.scalar("real"), self.scalar("real"))
        if kind == "int128":
            return self.scalar("unsigned") + (self.scalar("signed") << 64)
        word = TAPE[self.position]
        self.position += 1
        match kind:
            case "signed":
                return word - (word >> 63 << 64)
            case "real":
                return struct.unpack("d", struct.pack("Q", word))[0]
            case "char":
                return bytes([word])
            case "pointer":
                return ffi.cast("void *", word)
        return bool(word) if kind == "bool" else word

    def make(self, kind):
        if kind not in RECORDS:
            return None if kind == "void" else self.scalar(kind)
        record = ffi.new(f"{RECORDS[kind][0]} {kind} *")[0]
        for member, _, store in places(kind, record):
            store(self.make(member))
        return record

    def check(self, kind, value):
        if kind in RECORDS:
            for member, load, _ in places(kind, value):
                self.check(member, load())
        elif kind != "void":
            before, wanted = self.position, self.scalar(kind)
            self.checked += self.position - before
            # Only their text tells the two zeros apart. A `bool` bit-field reads as a number.
            if value != wanted or (isinstance(wanted, float | complex) and repr(value) != repr(wanted)):
                print(f"mismatch {self.signature} in the host at word {before}", flush=True)

    def receive(self, result, params, *arguments):
        for kind, value in zip(params, arguments, strict=True):
            self.check(kind, value)
        return self.make(result)


def places(kind, record):
    """The kind of each member or element, and how to load and store it."""
    attributes = dict(ffi.typeof(record).fields)
    for name, member, count, width in RECORDS[kind][1]:
        if width and name not in attributes:
            yield member, partial(ffi.get_bits, record, name), partial(ffi.set_bits, record, name)
        elif count:
            whole = getattr(record, name)
            for row in whole if ffi.typeof(whole).item.kind == "array" else [whole]:
                for at in range(len(row)):
                    yield member, partial(row.__getitem__, at), partial(row.__setitem__, at)
        else:
            yield member, partial(getattr, record, name), partial(setattr, record, name)


tape = Tape()
for _, index, position, calls_back, result, *params in (row for row in ROWS if row[0] == "call"):
    tape.start(int(index), int(position))
    tape.check(result, getattr(lib, f"f{index}")(*map(tape.make, params)))
    if calls_back == "True":
        tape.start(int(index), int(position))
        getattr(lib, f"drive{index}")(ffi.callback(f"callback{index}", partial(tape.receive, result, params)))
print("checked", lib.abi_checked(), tape.checked)
