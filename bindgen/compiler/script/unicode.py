"""C tables of what this Python says of each character."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise, takewhile
from operator import eq

_BLOCK = 128
_NAMES_A_GROUP = 16
_HANGUL = range(0xAC00, 0xD7A4)


@cache
def _everything() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))


def _assigned() -> list[str]:
    return [c for c in _everything() if unicodedata.category(c) not in ("Cn", "Co", "Cs")]


def _array(declaration: str, items: Iterable[object]) -> str:
    texts = list(map(str, items))
    rows = "".join(",".join(texts[at : at + 16]) + ",\n" for at in range(0, len(texts), 16))
    return f"{declaration}[] = {{\n{rows}}};\n"


def _braces(*fields: object) -> str:
    return f"{{{','.join(map(str, fields))}}}"


def _bits(*flags: bool) -> int:
    return sum(flag << bit for bit, flag in enumerate(flags))


class _Pool:
    """Texts as code points, each after its length. No text is at position zero."""

    def __init__(self) -> None:
        self.codes = [0]
        self._places: dict[str, int] = {}

    def place(self, text: str) -> int:
        if text not in self._places:
            self._places[text] = len(self.codes)
            self.codes += [len(text), *map(ord, text)]
        return self._places[text]


def _trie(name: str, record: str, rows: Sequence[str]) -> str:
    """What `PY_LOOK_UP` reads: each distinct record once, and each distinct block of their numbers once."""
    records = {row: number for number, row in enumerate(dict.fromkeys(rows))}
    numbers = [records[row] for row in rows]
    blocks: dict[tuple[int, ...], int] = {}
    index = [
        blocks.setdefault(tuple(numbers[at : at + _BLOCK]), len(blocks)) for at in range(0, len(rows), _BLOCK)
    ]
    return (
        _array(f"const uint16_t {name}_blocks", index)
        + _array(f"const uint16_t {name}_numbers", (number for block in blocks for number in block))
        + _array(f"const {record} {name}_records", records)
    )


def _rows(row: Callable[[str], str]) -> list[str]:
    """For what is the same of every character that is unassigned, private or a surrogate."""
    rows = [row(chr(sys.maxunicode))] * (sys.maxunicode + 1)
    for c in _assigned():
        rows[ord(c)] = row(c)
    return rows


def printable() -> str:
    """The code points at which being printable begins and ends, in turn."""
    steps = enumerate(pairwise(map(str.isprintable, _everything())), 1)
    return _array("static const uint32_t printable_edges", (at for at, (a, b) in steps if a != b))


def _is_case_ignorable(c: str) -> bool:
    """Python shows this only in whether it looks past the character to decide that a sigma ends a word."""
    sigma, final = "\N{GREEK CAPITAL LETTER SIGMA}", "\N{GREEK SMALL LETTER FINAL SIGMA}"
    return f"A{c}{sigma}".lower()[-1] == final and f"{c}{sigma}".lower()[-1] != final


def characters() -> str:
    """A `py_character` for each."""
    pool = _Pool()

    def row(c: str) -> str:
        cases = c.lower(), c.upper(), c.title(), c.casefold()
        expands = max(map(len, cases)) > 1
        flags = _bits(
            *(c.isalpha(), c.isdecimal(), c.isdigit(), c.isnumeric()),
            *(c.islower(), c.isupper(), c.istitle() and not c.isupper(), _is_case_ignorable(c)),
            *(c.isidentifier(), f"a{c}".isidentifier(), expands),
        )
        changes = [pool.place(case) if expands else ord(case) - ord(c) for case in cases]
        return _braces(_braces(*changes), flags, unicodedata.decimal(c, 0))

    return _trie("py_character", "py_character", _rows(row)) + _array(
        "const uint32_t py_expansions", pool.codes
    )


def properties() -> str:
    """A `py_properties` for each."""
    words: dict[str, int] = {}

    @cache
    def row(category: str, direction: str, width: str, rest: str) -> str:
        return _braces(*(words.setdefault(word, len(words)) for word in (category, direction, width)), rest)

    def numbers(c: str) -> str:
        digits = f"{unicodedata.decimal(c, -1)},{unicodedata.digit(c, -1)}"
        return (
            f"{unicodedata.combining(c)},{unicodedata.mirrored(c)},{digits},{unicodedata.numeric(c, 'NAN')}"
        )

    asked = unicodedata.category, unicodedata.bidirectional, unicodedata.east_asian_width
    rows = list(map(row, *(map(ask, _everything()) for ask in asked), _rows(numbers)))
    return _trie("py_properties", "py_properties", rows) + _array(
        "const py_str py_property_words", (f'PY_ASCII("{word}")' for word in words)
    )


def normal() -> str:
    """A `normal` record for each, and the pairs that compose. Hangul syllables are left to arithmetic."""
    pool = _Pool()
    pairs = {}
    for c in _assigned():
        parts = unicodedata.decomposition(c).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.normalize("NFC", c) == c:
            pairs[int(parts[0], 16), int(parts[1], 16)] = ord(c)
    seconds = {second for _, second in pairs} | {*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)}

    def row(c: str) -> str:
        forms = [unicodedata.normalize(form, c) for form in ("NFD", "NFKD", "NFC", "NFKC")]
        places = [0 if form == c or ord(c) in _HANGUL else pool.place(form) for form in forms[:2]]
        flags = _bits(*(form != c for form in forms), ord(c) in seconds)
        return _braces(_braces(*places), unicodedata.combining(c), flags)

    packed = (f"{a << 42 | b << 21 | c:#x}" for (a, b), c in sorted(pairs.items()))
    return (
        _trie("py_normal", "normal", _rows(row))
        + _array("static const uint32_t decomposed", pool.codes)
        + _array("static const uint64_t compositions", packed)
    )


def _dictionary(name: str, texts: dict[int, str]) -> str:
    """Texts by code point, in groups, where each begins with how much it shares with the one before."""
    lines: list[list[str]] = []
    previous = ""
    for number, text in enumerate(texts.values()):
        if number % _NAMES_A_GROUP == 0:
            lines.append([])
            previous = ""
        shared = sum(takewhile(bool, map(eq, previous, text)))
        lines[-1].append(f"\\{shared:03o}{text[shared:]}\\n")
        previous = text
    return _array(f"static const uint32_t {name}_codes", texts) + _array(
        f"static const char *const {name}_groups", (f'"{"".join(line)}"' for line in lines)
    )


def names() -> str:
    """Names and decompositions. A name that ends in its own code point is kept once for a whole run."""
    named: dict[int, str] = {}
    last = ""
    for code, c in enumerate(_everything()):
        name = unicodedata.name(c, "")
        if name and name.endswith(f"-{code:04X}"):
            name = name.rpartition("-")[0] + "-"
        if name != last:
            named[code] = last = name
    decomposed = {ord(c): text for c in _assigned() if (text := unicodedata.decomposition(c))}
    return (
        f"enum {{ GROUP = {_NAMES_A_GROUP} }};\n"
        + _dictionary("name", named)
        + _dictionary("decomposition", decomposed)
    )
