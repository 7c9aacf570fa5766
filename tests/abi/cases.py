"""Seeded random records and signatures, and the values that cross each call.

Values lie on a tape of 64-bit words, one for each scalar in a signature's arguments and then its result.
Both sides of a call walk it: the sender narrows a word to the scalar's type, and the receiver widens what
arrived and compares. An integer's word is its value, and a real's is the bits of a double.
"""

import math
import random
import struct
from dataclasses import dataclass
from itertools import product


@dataclass(frozen=True)
class Scalar:
    """`kind` tells the table-driven hosts what a value is. `bits` is the width of each of its `parts`."""

    c: str
    kind: str
    bits: int
    parts: int = 1

    @property
    def name(self):
        return self.c.replace(" *", "_pointer").replace(" ", "_")


@dataclass(frozen=True)
class Member:
    name: str
    type: "Scalar | Record"
    shape: tuple[int, ...] = ()
    width: int | None = None


@dataclass(frozen=True)
class Record:
    """`members` are those that carry a value: of each union, one."""

    name: str
    c: str
    definition: str
    members: tuple[Member, ...]
    plain: bool
    scalars: int

    @property
    def kind(self):
        return self.name


@dataclass(frozen=True)
class Signature:
    """`start` is its first word on the tape, and `sent` and `returned` count its words."""

    index: int
    params: tuple
    result: "Scalar | Record | None"
    start: int
    sent: int
    returned: int


BOOL = Scalar("_Bool", "bool", 1)
_WIDTHS = {"char": 8, "short": 16, "int": 32, "long": 64, "long long": 64}
INTEGERS = (
    *(
        Scalar(f"{sign} {name}", sign, bits)
        for name, bits in _WIDTHS.items()
        for sign in ("signed", "unsigned")
    ),
    Scalar("enum abi_signed", "signed", 32),
    Scalar("enum abi_byte", "unsigned", 8),
    BOOL,
)
REALS = (Scalar("float", "real", 32), Scalar("double", "real", 64))
# Plain `char` keeps to seven bits, as its sign depends on the machine.
WHOLE = (*INTEGERS, Scalar("char", "char", 7), Scalar("void *", "pointer", 64))
# Only the shim passes these, and only as whole arguments and results.
WIDE = (
    Scalar("long double", "real", 64),
    Scalar("__int128", "int128", 64, 2),
    Scalar("_Complex float", "complex32", 32, 2),
    Scalar("_Complex double", "complex64", 64, 2),
)
SCALARS = (*WHOLE, *REALS, *WIDE)

MAX_PARAMETERS = 24
_SPECIAL_REALS = (0.0, -0.0, math.inf, -math.inf, 2.0**-149, 1.0)


class Batch:
    """`count` signatures over a quarter as many records."""

    def __init__(self, seed, count):
        self._random = random.Random(seed)
        self.records, self.signatures, self.tape = [], [], []
        for index in range(max(24, count // 4)):
            self.records.append(self._record(f"r{index}", plain=index % 2 == 0))
        self._plain = [each for each in self.records if each.plain]
        for _ in range(count):
            self._add_random_signature()

    def _chance(self, probability):
        return self._random.random() < probability

    def _scalar(self, reals=0.4):
        return self._random.choice(REALS if self._chance(reals) else WHOLE)

    def _record(self, name, *, plain):
        keyword = "union" if not plain and self._chance(0.3) else "struct"
        body, members = self._body("m", keyword, plain=plain)
        attributes, before, after = "", "", ""
        if not plain:
            attributes += " __attribute__((packed))" * self._chance(0.25)
            attributes += f" __attribute__((aligned({self._random.choice((8, 16, 32))})))" * self._chance(0.1)
            if self._chance(0.15):
                before = f"#pragma pack(push, {self._random.choice((1, 2, 4))})\n"
                after = "\n#pragma pack(pop)"
        scalars = sum(math.prod(each.shape) * getattr(each.type, "scalars", 1) for each in members)
        definition = f"{before}{keyword} {name} {{ {body} }}{attributes};{after}"
        return Record(name, f"{keyword} {name}", definition, tuple(members), plain, scalars)

    def _body(self, prefix, keyword, *, plain):
        """Most are small, since the rules are hardest for what fits in two registers."""
        texts, groups, reals = [], [], self._random.choice((0.1, 0.5, 0.9))
        for index in range(self._random.choice((1, 2, 2, 2, 3, 3, 4, 7))):
            text, members = self._member(f"{prefix}{index}", reals, plain=plain)
            texts.append(text)
            groups.append(members)
            if not plain and keyword == "struct" and self._chance(0.08):
                texts.append(f"int : {self._random.choice((0, 3, 17))};")
        live = [self._random.choice(groups)] if keyword == "union" else groups
        return " ".join(texts), [member for group in live for member in group]

    def _member(self, name, reals, *, plain):
        if len(name) < 5 and self._chance(0.06):
            keyword = "struct" if plain else self._random.choice(("struct", "union"))
            body, members = self._body(f"{name}_", keyword, plain=plain)
            return f"{keyword} {{ {body} }};", members
        if not plain and self._chance(0.3):
            scalar = self._random.choice(INTEGERS)
            width = self._random.randint(1, scalar.bits)
            return f"{scalar.c} {name} : {width};", [Member(name, scalar, width=width)]
        ctype = self._scalar(reals)
        if self._chance(0.15):
            small = [each for each in self.records[-30:] if each.scalars <= 6 and (each.plain or not plain)]
            ctype = self._random.choice(small or [ctype])
        shape = self._random.choice(((1,), (2,), (2,), (3,), (5,), (2, 2))) if self._chance(0.15) else ()
        attribute = ""
        if self._chance(0.02 if plain else 0.08):
            # In a struct that is otherwise plain, this may or may not move anything.
            attribute = f" __attribute__(({self._random.choice(('packed', 'aligned(4)', 'aligned(16)'))}))"
        bounds = "".join(f"[{each}]" for each in shape)
        return f"{ctype.c} {name}{bounds}{attribute};", [Member(name, ctype, shape)]

    def _add_random_signature(self):
        """Two in three keep to what is called without the shim. Many run out of registers."""
        plain, reals = self._chance(2 / 3), self._random.choice((0.1, 0.4, 0.8))
        records = self._random.choice((0, 0.2, 0.4, 0.7) if plain else (0.3, 0.7))

        def pick(records):
            if self._chance(records):
                return self._random.choice(self._plain if plain else self.records)
            return self._random.choice(WIDE) if not plain and self._chance(0.1) else self._scalar(reals)

        count = self._random.randint(0, self._random.choice((4, 10, 10, MAX_PARAMETERS)))
        params = tuple(pick(records) for _ in range(count))
        self._add(params, None if self._chance(0.1) else pick(0.5))

    def add_crowded_signatures(self):
        """Each kind of small struct where the registers run out, which chance seldom arranges."""
        scalars = dict(zip("fd", REALS, strict=True))
        scalars |= {"i": Scalar("signed int", "signed", 32), "l": Scalar("signed long", "signed", 64)}
        shapes = []
        for codes in ("if", "ff", "ll", "ld", "dl", "dd", "iff", "ffi", "fff", "ldl"):
            members = tuple(Member(f"m{at}", scalars[code]) for at, code in enumerate(codes))
            name, body = f"small_{codes}", " ".join(f"{each.type.c} {each.name};" for each in members)
            shapes.append(
                Record(name, f"struct {name}", f"struct {name} {{ {body} }};", members, True, len(codes))
            )
        self.records += shapes
        # The last shape is returned in memory, whose address takes an integer register too.
        for shape, integers, reals, in_memory in product(shapes, (4, 5, 6), (0, 1, 7, 8), (False, True)):
            before = [scalars[code] for code in "d" * reals + "l" * integers]
            self._add((*before, shape, scalars["d"], scalars["l"]), shapes[-1] if in_memory else shape)

    def _add(self, params, result):
        sent = [word for each in params for word in self._words(each)]
        returned = list(self._words(result)) if result else []
        index = len(self.signatures)
        self.signatures.append(Signature(index, params, result, len(self.tape), len(sent), len(returned)))
        self.tape += [word % 2**64 for word in sent + returned]

    def _words(self, ctype, width=None):
        if isinstance(ctype, Scalar):
            for _ in range(ctype.parts):
                yield self._word(ctype, width or ctype.bits)
            return
        for member in ctype.members:
            for _ in range(math.prod(member.shape)):
                yield from self._words(member.type, member.width)

    def _word(self, scalar, bits):
        if scalar.kind == "real" or scalar.kind.startswith("complex"):
            value = self._random.uniform(-1, 1) * 2.0 ** self._random.randint(-100, 100)
            value = self._random.choice(_SPECIAL_REALS) if self._chance(0.1) else value
            (value,) = struct.unpack("f", struct.pack("f", value)) if bits == 32 else (value,)
            return int.from_bytes(struct.pack("<d", value), "little")
        lowest = -(1 << bits - 1) if scalar.kind == "signed" else 0
        span = (1 << bits) - 1
        return lowest + (
            self._random.choice((0, span)) if self._chance(0.15) else self._random.randint(0, span)
        )
