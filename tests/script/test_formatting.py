"""Values as text: repr, format, `%` and print."""

import enum
import locale
import math
import random
import struct
import subprocess
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pytest
from hypothesis import strategies as st

from tests.script.text_cases import Cases, binaries, floats, glued, ints, parts, small, texts

case = Cases()
scalars = st.none() | st.booleans() | ints | floats | texts | binaries
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=2).map(tuple)
        | st.dictionaries(parts, inner, max_size=2)
    ),
    max_leaves=5,
)


def joined(*choices):
    return st.tuples(*(st.sampled_from(["", *each]) for each in choices)).map("".join)


def specifications(types):
    aligns, widths = ["<", "*>", "中^", "0=", "=", "0<"], ["1", "8", "9", "13", "30"]
    return joined(
        aligns, "+- ", ["", "", "z"], "#", "0", widths, ",_", ["", ".0", ".1", ".3", ".17", ".40"], types
    )


@case(values)
def show(value: Any):
    return repr(value), str(value), ascii(value), f"{value}"


@case(st.lists(floats))
def show_floats(numbers: list[float]):
    return [repr(number) for number in numbers]


@case(floats, specifications("eEfFgGn%"))
def format_float(number: float, specification: str):
    return format(number, specification)


@case(ints, joined(["<", "*^", "="], "+ ", "#", "0", ["5", "10", "31"], ",_", "bcdnoxXe%"))
def format_int(number: int, specification: str):
    return format(number, specification), format(number > 0, specification)


@case(scalars, specifications("sdfq") | glued(*"<0.5,_s#中"), messages=False)
def format_anything(value: Any, specification: str):
    return format(value, specification)


@case(texts, joined(["<", "é^", ">", "="], ["0", "+"], ["5", "14"], [".0", ".2"], "sd"))
def format_str(text: str, specification: str):
    return format(text, specification)


directives = joined(
    ["", "-", "+", "0", " #", "#0", "-0"], ["7", "25"], [".", ".3", ".20"], [*"sracdiuoxXeEfFgG%y", "ld"]
)


@case(
    directives,
    scalars.filter(lambda value: not (isinstance(value, float) and 2**63 <= abs(value) < math.inf)),
)
def percent(directive: str, value: Any):
    return ("<%" + directive) % (value,)


@case(
    glued("%s", "%", "%*d", "%.*f", "%(a)s", "%(b", "é", "%%", most=3),
    st.lists(small, max_size=3).map(tuple) | st.just({"a": 1}) | small,
)
def percent_arguments(template: str, arguments: Any):
    return template % arguments


@case(directives, binaries | small | st.floats(-9, 9), messages=False)
def percent_bytes(directive: str, value: Any):
    return (b"%" + directive.encode()) % (value,)


class Point(NamedTuple):
    x: int
    y: float


FIELDS = [
    "{}",
    "{0}",
    "{1!r}",
    "{p.x}",
    "{p[1]:5}",
    "{d[k][0]}",
    "{0:{1}}",
    "{:>{w}}",
    "{{",
    "}}",
    "{0[0]}",
    "é",
]


@case(glued(*FIELDS, most=3) | glued(*"{{{}}}01:!r[].pw", most=7), parts, small, messages=False)
def format_method(template: str, text: str, number: int):
    return template.format(text, number, p=Point(number, 0.5), d={"k": [text]}, w=4)


@case(glued("{a}", "{b:>3}", "{}", "-", most=3))
def format_map(template: str):
    lenient = defaultdict(str)
    lenient["a"] = "x"
    return template.format_map(lenient), template.format_map({"a": 1})


class Colour(enum.Enum):
    RED = 1
    GREEN = 2


@dataclass
class Node:
    name: str
    children: list["Node"]
    hidden: int = field(default=0, repr=False)


class Shown:
    def __repr__(self):
        return "<é>"


@case(texts, small)
def show_objects(text: str, number: int):
    node = Node(text, [])
    node.children.append(node)
    errors = [repr(ValueError(text)), str(KeyError(text)), repr(TypeError()), str(ValueError(text, number))]
    colours = [repr(Colour.RED), str(Colour.GREEN), f"{Colour.RED:>12}"]
    return repr(node), repr(Point(number, 1.0)), errors, colours, str([Shown()]), ascii(Shown())


class Price:
    currency = "€"

    @property
    def doubled(self):
        return 2

    def __format__(self, specification):
        return f"[{specification}]"


@case(texts, st.integers(0, 9))
def format_constant(text: str, width: int):
    return [
        "{} {!r:>{}} {{}} '\"\\\n\0é".format(text, text, width),
        "{1}{0[k][00]!a:{w}.{w}}{1}".format({"k": [text]}, width, w=width),
        "{0:x} {0.currency} {0.doubled:03}".format(Price()),
        "".format(),
    ]


@case(st.integers(0, 3))
def format_faulty_constant(which: int):
    if which < 2:
        return "{} {}".format(1) if which else "{0} {}".format(1)  # noqa: F524, F525
    return "{a}".format(b=1) if which == 2 else "{".format()  # noqa: F521, F522, F524


@case(texts)
def show_collections(text: str):
    groups = defaultdict(list)
    ordered = OrderedDict()
    for at, character in enumerate(text):
        groups[character].append(at)
        ordered[character] = at
    sets = [repr(set(text[:1])), repr(frozenset(text[:1]))]
    return sets, repr(deque(text)), repr(Counter(text)), repr(groups), repr(ordered)


@case(small)
def show_cycles(number: int):
    items: list[Any] = [number]
    table: dict[str, Any] = {"items": items}
    items.append(items)
    items.append((table,))
    return repr(items), repr(table)


@case(small)
def show_nested(depth: int):
    items: list[Any] = []
    for _ in range(depth):
        items = [items]
    return len(repr(items))


@case(st.just(""))
def chatter(text: str):
    if text:
        print(text, 1, 2.5, None, [text])
        print(text, text, sep="-", end="", flush=True)
        print()
        print("warning", text, file=sys.stderr)


@case(floats)
def decimal_points(number: float):
    text = f"{number:.20e}"
    return text, f"{number:,.3f}", float(text), round(number, 17), float.fromhex(number.hex())


test_agrees_with_cpython = case.test()


def test_print(capsys):
    case.compiled(chatter)("é")
    assert capsys.readouterr() == ("é 1 2.5 None ['é']\né-é\n", "warning é\n")


def test_deep_nesting_raises():
    with pytest.raises(RecursionError):
        case.compiled(show_nested)(300_000)


@pytest.mark.parametrize("count", [2000, pytest.param(1_000_000, marks=pytest.mark.full)])
def test_floats_have_their_shortest_digits(count):
    edges = [2.0**n for n in range(-1074, 1024)] + [float(f"1e{n}") for n in range(-323, 309)]
    numbers = [math.nextafter(edge, to) for edge in edges for to in (0, edge, math.inf)]
    numbers += struct.unpack(f"{count}d", random.Random(0).randbytes(8 * count))
    assert case.compiled(show_floats)(numbers) == show_floats(numbers)


@pytest.mark.parametrize("specification", [".0", ".1", "#.1", "#", "g", "z.1f", "012,"])
@pytest.mark.parametrize("number", [0.0, -0.0, -0.01, 1e16, math.inf])
def test_format_at_the_edges(number, specification):
    case.check(format_float, number, specification)


def test_the_locale_does_not_matter(tmp_path, monkeypatch):
    codes = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (tmp_path / "map").write_text(f"<code_set_name> ASCII\nCHARMAP\n{codes}END CHARMAP\n")
    (tmp_path / "rules").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    )
    # It warns of the other categories, and so exits with 1.
    subprocess.run(
        ["localedef", "-c", "-f", "./map", "-i", "./rules", "./comma"], cwd=tmp_path, capture_output=True
    )
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        assert locale.localeconv()["decimal_point"] == ","
        case.check(decimal_points, 12345.678901234567)
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
