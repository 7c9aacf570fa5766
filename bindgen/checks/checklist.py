"""What `verify` asks. The model supplies only the questions: the C compiler and the packages answer them.

A probe is a program that prints one `item<TAB>aspect<TAB>value` line for each answer. It may answer twice,
where a package has two ways to the same thing. A value is a decimal integer, `ABSENT`, `UNSTATED`,
`real:` and a double's bits, `text:` and hex bytes, or `bits:` and a comma list of positions in a record.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, TypeAlias, TypeVar

from bindgen.lower import Plan
from bindgen.model import ctype as c
from bindgen.model.header import Constant, Declaration, Field, Record

ABSENT = "absent"
# The language has no such thing, as Java has no typedefs.
UNSTATED = "-"

# Probes look for a field this many bytes around where clang put it, however large its record is.
REACH = 128

_Declared = TypeVar("_Declared", bound=Declaration)

Kind: TypeAlias = Literal["record", "field", "bits", "enum", "typedef", "constant", "function", "variable"]

ASPECTS: dict[Kind, tuple[str, ...]] = {
    "record": ("size", "alignment"),
    "field": ("offset", "size"),
    "bits": ("bits read", "bits written", "value of all ones"),
    "enum": ("size",),
    "typedef": ("size",),
    "constant": ("value",),
    "function": ("binding",),
    "variable": ("binding",),
}

# The values given for each aspect of each item, by its position in the checklist.
Answers: TypeAlias = dict[tuple[int, str], list[str]]


@dataclass(frozen=True, slots=True)
class Item:
    """`name` is the model's key, which for a member is that of its record. `title` is what users read."""

    kind: Kind
    name: str
    title: str
    spelling: str = ""
    member: Field | None = None
    constant: Constant | None = None

    @property
    def window(self) -> tuple[int, int]:
        """The first byte to search for a member, and the byte after the last."""
        offset = self.member.offset if self.member else 0
        return max(0, offset - REACH), offset + REACH

    @property
    def flexible(self) -> bool:
        """Whether it is an array member that takes no room."""
        plain = c.resolved(self.member.type) if self.member else None
        return isinstance(plain, c.Array) and not plain.count


@dataclass(frozen=True, slots=True)
class Difference:
    """`language` is `library` for a missing symbol. `expected` is what the C compiler or the header says."""

    language: str
    declaration: str
    aspect: str
    expected: str
    found: str


def checklist(plan: Plan) -> list[Item]:
    header = plan.api.header

    def own(table: Mapping[str, _Declared]) -> dict[str, _Declared]:
        return {name: each for name, each in table.items() if not header.lacks(each)}

    items = [Item("constant", name, name, constant=each) for name, each in own(header.constants).items()]
    for record in own(header.records).values():
        # C cannot name an anonymous member, whose fields are checked in the record that holds it.
        if record.layout and record.spelling:
            items += _record_items(record, header.members(record))
    items += [Item("enum", name, f"enum {name}", each.spelling) for name, each in own(header.enums).items()]
    items += [
        Item("typedef", name, name, name)
        for name, each in own(header.typedefs).items()
        if header.size_of(each.type)
    ]
    items += [Item("function", name, name) for name in own(header.functions) if name in plan.native.functions]
    return items + [Item("variable", name, name) for name in own(header.variables)]


def _record_items(record: Record, members: Iterator[Field]) -> Iterator[Item]:
    title = f"{'union' if record.union else 'struct'} {record.name}"
    yield Item("record", record.name, title, record.spelling)
    for member in members:
        kind: Kind = "field" if member.bit_width is None else "bits"
        yield Item(kind, record.name, f"{record.name}.{member.name}", record.spelling, member)


def room(plan: Plan) -> tuple[int, int]:
    """The size and alignment of memory that holds any record, with plenty to spare for a wrong one."""
    layouts = [each.layout for each in plan.api.header.records.values() if each.layout]
    size = max((each.size for each in layouts), default=0)
    return size + (1 << 20), max([4096, *(each.align for each in layouts)])


def answers(output: str) -> Answers:
    """What a probe printed. Any other line is from its runtime or the library."""
    found: Answers = {}
    for line in output.splitlines():
        match line.split("\t"):
            case [index, aspect, value] if index.isdecimal():
                found.setdefault((int(index), aspect), []).append(_readable(value))
    return found


def _readable(value: str) -> str:
    kind, _, rest = value.partition(":")
    match kind:
        case "real":
            return repr(struct.unpack("<d", int(rest).to_bytes(8, "little"))[0])
        case "text":
            return repr(bytes.fromhex(rest))[1:]
        case "bits":
            positions = enumerate(int(each) for each in rest.split(",") if each)
            runs = ([bit for _, bit in run] for _, run in groupby(positions, lambda pair: pair[1] - pair[0]))
            return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs) or "none"
    return value


def compare(language: str, items: Sequence[Item], expected: Answers, found: Answers) -> Iterator[Difference]:
    """A question that a probe leaves unanswered counts as `ABSENT`, so that no check passes unasked."""
    for index, item in enumerate(items):
        aspects = ASPECTS[item.kind]
        wanted = [expected.get((index, aspect), [ABSENT])[0] for aspect in aspects]
        given = [found.get((index, aspect), [ABSENT]) for aspect in aspects]
        declared, bound = set(wanted) != {ABSENT}, any(each != [ABSENT] for each in given)
        if declared != bound:
            states = ("present", ABSENT) if declared else (ABSENT, "present")
            yield Difference(language, item.title, "declaration", *states)
            continue
        for aspect, right, values in zip(aspects, wanted, given, strict=True):
            for value in dict.fromkeys(values):
                if value != right and UNSTATED not in (value, right):
                    yield Difference(language, item.title, aspect, right, value)
