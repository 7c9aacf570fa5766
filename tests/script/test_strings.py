"""The methods of str and bytes, and encodings."""

import itertools
import string
import sys
from collections import defaultdict

import pytest
from hypothesis import strategies as st

from bindgen import BindgenError
from tests.script.support import compiled
from tests.script.text_cases import Cases, binaries, binary_parts, glued, ints, maybe, parts, small, texts

case = Cases()
bounds = maybe(st.integers(-14, 14) | ints)


@case(texts)
def classes(s: str):
    letters = s.isalpha(), s.isalnum(), s.islower(), s.isupper(), s.istitle(), s.isidentifier()
    return letters, s.isdecimal(), s.isdigit(), s.isnumeric(), s.isspace(), s.isascii(), s.isprintable()


@case(texts | glued(*"Σa'\u0345 A"))
def cases(s: str):
    return [s.lower(), s.upper(), s.casefold(), s.title(), s.capitalize(), s.swapcase()]


@case(texts, maybe(parts))
def capwords(s: str, sep: str | None):
    return string.capwords(s, sep)


@case(binaries)
def classes_and_cases_of_bytes(b: bytes):
    classes = [b.isalpha(), b.isalnum(), b.isdigit(), b.isspace(), b.isascii(), b.islower(), b.isupper()]
    return classes, b.istitle(), [b.lower(), b.upper(), b.title(), b.capitalize(), b.swapcase()]


@case(texts, maybe(parts), small)
def split(s: str, sep: str | None, most: int):
    return [s.split(), s.split(sep), s.split(sep, most), s.rsplit(sep), s.rsplit(maxsplit=most, sep=sep)]


@case(binaries, maybe(binary_parts), small)
def split_bytes(b: bytes, sep: bytes | None, most: int):
    return [b.splitlines(), b.splitlines(True), b.split(sep, most), b.rsplit(sep, most), [b.strip(sep)]]


@case(texts | glued(*"a\r\n\v\f\x1c\x1e\x1f\x85\u2029"), maybe(parts))
def lines_and_strips(s: str, chars: str | None):
    return (
        s.splitlines(),
        s.splitlines(keepends=True),
        s.strip(),
        s.strip(chars),
        s.lstrip(chars),
        s.rstrip(chars),
    )


@case(texts, parts, binaries, binary_parts)
def partition(s: str, sep: str, b: bytes, cut: bytes):
    return s.partition(sep), s.rpartition(sep), b.partition(cut), b.rpartition(cut)


@case(texts, parts, bounds, bounds)
def find(s: str, part: str, start: int | None, end: int | None):
    found = [s.find(part), s.find(part, start, end), s.rfind(part, start, end), s.count(part, start, end)]
    return found, s.count(part), part in s, s.startswith(part, start, end), s.endswith(part, start, end)


@case(texts, parts, bounds)
def index(s: str, part: str, start: int | None):
    return s.index(part, start), s.rindex(part)


@case(binaries, binary_parts, st.integers(-1, 256), bounds)
def find_bytes(b: bytes, part: bytes, byte: int, start: int | None):
    return b.find(part, start), b.count(byte), b.rfind(byte, start), b.endswith((part, b"a")), b.index(part)


@case(texts, parts, st.lists(parts, max_size=3).map(tuple))
def affixes(s: str, part: str, several: tuple[str, ...]):
    tests = [s.startswith(part), s.endswith(part), s.startswith(several), s.endswith(("b", part))]
    return tests, s.removeprefix(part), s.removesuffix(part)


@case(texts, parts, parts, small)
def replace(s: str, old: str, new: str, most: int):
    return s.replace(old, new), s.replace(old, new, most), s.replace(old, "") == "".join(s.split(old or None))


@case(parts, st.lists(texts, max_size=4))
def join(sep: str, items: list[str]):
    others = (
        sep.join(x for x in items),
        sep.join(("a", sep)),
        sep.join("aé中"),
        sep.join(dict.fromkeys(items)),
    )
    return sep.join(items), others


@case(st.lists(parts | small | st.none(), max_size=3))
def join_anything(items: list[object]):
    return "-".join(items)


@case(texts, small, parts)
def pad(s: str, width: int, fill: str):
    return [s.zfill(width), s.expandtabs(width), s.ljust(width), s.rjust(width, fill), s.center(width, fill)]


@case(binaries, binary_parts, small)
def edit_bytes(b: bytes, part: bytes, width: int):
    padded = [b.zfill(width), b.expandtabs(), b.center(width), b.ljust(width, b"\xff"), part.join([b, b])]
    return padded, b.replace(part, b"\xe9"), b.removeprefix(part), b.translate(None, part), repr(b)


@case(texts, st.dictionaries(st.sampled_from(b"ab \xe9"), maybe(parts | st.integers(-1, 0x110000))))
def translate(s: str, table: dict[int, int | str | None]):
    return s.translate(table)


@case(texts)
def translate_with_defaults(s: str):
    table = defaultdict(str)
    table[ord("a")] = "A"
    return s.translate(table), len(table)


@case(texts, parts, parts, parts)
def maketrans(s: str, old: str, new: str, dropped: str):
    tables = (
        str.maketrans(old, new),
        str.maketrans(old, new, dropped),
        str.maketrans({old: new, "x": dropped}),
    )
    return tables, s.translate(tables[0]), s.translate(tables[1]), s.translate(tables[2])


@case(binaries, binary_parts, binary_parts)
def maketrans_bytes(b: bytes, old: bytes, new: bytes):
    return b.translate(bytes.maketrans(old, new), delete=b"a")


@case(texts, texts, st.integers(-14, 14), st.integers(-14, 14), st.integers(-3, 3))
def operators(s: str, t: str, start: int, stop: int, step: int):
    grown = s
    for piece in (t, "x", s, "中", t):
        grown += piece
    known = {s[start:stop]: 1, s + t: 2}
    return s < t, s == t, s * step, grown, known.get(t), "".join(list(s + t)) in known, s[start:stop:step]


@case(parts, st.integers(-1, 0x110000) | ints)
def codes(s: str, code: int):
    return chr(code), ord(s), ord(b"\xff"), sys.intern(s)


encodings = st.sampled_from(
    [
        "utf-8",
        "UTF8",
        "utf_8_sig",
        "ascii",
        "US-ASCII",
        "latin-1",
        "ISO-8859-1",
        "cp1252",
        "utf-16",
        "utf-16le",
        "UTF-16-BE",
        "utf-32",
        "utf-32-le",
        "utf-32-be",
        "nonsense",
    ]
)
handlers = st.sampled_from(
    [
        "strict",
        "ignore",
        "replace",
        "backslashreplace",
        "xmlcharrefreplace",
        "surrogateescape",
        "surrogatepass",
        "other",
    ]
)
damaged = st.lists(
    st.sampled_from([b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\0\0", b"\xed\xa0\x80", "é中😀".encode()])
    | st.sampled_from(b"a\0\x10\x11\x80\x81\x8f\x90\xa0\xbf\xc1\xc2\xd8\xdc\xe0\xed\xf0\xf4\xf5").map(
        lambda byte: bytes([byte])
    ),
    max_size=8,
).map(b"".join)


@case(texts | glued(*"a€\x81é"), encodings, handlers, messages=False)
def encode(s: str, encoding: str, errors: str):
    return s.encode(encoding, errors), bytes(s, encoding, errors=errors)


@case(damaged, encodings, handlers, messages=False)
def decode(b: bytes, encoding: str, errors: str):
    return b.decode(encoding, errors), str(b, encoding, errors)


@case(texts, damaged, encodings)
def codec_messages(s: str, b: bytes, encoding: str):
    found = []
    try:
        found.append(s.encode(encoding).hex())
    except UnicodeEncodeError as error:
        found.append(str(error))
    try:
        found.append(b.decode(encoding))
    except UnicodeDecodeError as error:
        found.append(str(error))
    return found


@case(binaries, parts, small, glued(*"0aF9 \ng"), messages=False)
def hexadecimal(b: bytes, sep: str, group: int, digits: str):
    return b.hex(), b.hex(":", group), bytes.fromhex(b.hex(" ")), bytes.fromhex(digits), b.hex(sep or "-")


@case(st.lists(st.integers(-1, 256), max_size=3), small)
def make_bytes(values: list[int], count: int):
    return bytes(), bytes(values), bytes(x % 256 for x in values), bytes(count), bytes(b"a")  # noqa: UP018


test_agrees_with_cpython = case.test()


def test_search_agrees_on_repetitive_text():
    """These make the search give up comparing at each place."""
    for unit, size, flaw in itertools.product(["a", "ab", "aab", "中a"], [9, 30], ["b", "c", "a"]):
        run = unit * size
        for part in (run + flaw, flaw + run, run + flaw + run, run + flaw + unit):
            for text in (run * 5, run * 4 + part + run * 4, (part[:-1] + "d") * 4 + run * 3 + part):
                case.check(find, text, part, 1, None)


def test_search_is_not_quadratic():
    """Comparing at each place would take 10**12 steps."""
    half = "a" * 10**6
    found = case.compiled(find)(half * 4, half + "b" + half, None, None)
    assert found == ([-1, -1, -1, 0], 0, False, False, False)


def test_a_huge_result_raises():
    with pytest.raises(MemoryError):
        case.compiled(pad)("a", 2**62, " ")


def japanese(s: str) -> bytes:
    return s.encode("shift_jis")


def test_an_encoding_that_is_missing_is_refused():
    with pytest.raises(BindgenError, match="'shift_jis' is not supported"):
        compiled(japanese)
