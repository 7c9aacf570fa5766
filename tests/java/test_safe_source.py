"""The safe layer's expressions against Python's integers, and the look of its source."""

import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bindgen.backends.java.safe import arithmetic, safe_files
from bindgen.backends.java.safe.code import WIDTH, wrapped
from bindgen.backends.java.safe.values import as_number, bounds, from_c, literal
from bindgen.contract import bind, load
from bindgen.lower import lower
from bindgen.model import ctype as c
from bindgen.model.problems import BindgenError
from bindgen.parse import parse
from tests.scenarios.languages import FIXTURES
from tests.support import ROOT
from tests.support.java import javac
from tests.support.process import run
from tests.support.safe import build_java
from tests.support.toolchains import jdk17

CARRIERS = {1: "byte", 2: "short", 4: "int", 8: "long"}
INTEGERS = [c.Int("int", size, signed) for size in CARRIERS for signed in (True, False)]


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "%": lambda a, b: a - b * quotient(a, b),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda a, b: a << min(b, 200),
    ">>": lambda a, b: a >> min(b, 200),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
}
UNARY = {"-": operator.neg, "~": operator.invert, "!": operator.not_}


@st.composite
def operands(draw, depth=3):
    """A Java value, its exact result (None where it has none), and whether every step fits a `long`."""
    kind = draw(
        st.sampled_from(["leaf", "unary", "binary", "binary", "binary", "choice"][: 6 if depth else 1])
    )
    if kind == "leaf":
        ctype = draw(st.sampled_from(INTEGERS))
        low, high = bounds(ctype)
        number = draw(st.sampled_from([low, high, 1, 2, 31, 33]) | st.integers(low, high))
        bits = f"{CARRIERS[ctype.size]}Of({literal(number).text})"
        value = literal(number) if draw(st.booleans()) else from_c(bits, ctype)
        return value, number, number < 2**63
    count = {"unary": 1, "binary": 2, "choice": 3}[kind]
    values, numbers, fits = zip(*(draw(operands(depth - 1)) for _ in range(count)), strict=True)
    if kind == "choice":
        value, apply = arithmetic.conditional(*values), lambda test, a, b: a if test else b
    else:
        table, build = (UNARY, arithmetic.unary) if kind == "unary" else (BINARY, arithmetic.binary)
        symbol = draw(st.sampled_from(sorted(table)))
        value, apply = build(symbol, *values), table[symbol]
    try:
        number = int(apply(*numbers))
    except (ZeroDivisionError, ValueError, TypeError):
        number = None
    if None in numbers:
        number = None
    return value, number, all(fits) and number is not None and -(2**63) <= number < 2**63


def test_expressions_are_exact_or_throw(tmp_path):
    cases = []

    @settings(max_examples=600)
    @given(operands())
    def collect(case):
        if case[1] is not None:
            cases.append(case)

    collect()
    shown = [
        f"{'Long.toUnsignedString' if v.is_huge else 'Long.toString'}({as_number(v).text})"
        for v, _, _ in cases
    ]
    narrowing = [
        f"static {each} {each}Of(long bits) {{ return ({each}) bits; }}" for each in CARRIERS.values()
    ]
    (tmp_path / "Cases.java").write_text(
        f"""package bindgen_package;
        @SuppressWarnings("cast") class Cases {{
            {" ".join(narrowing)}
            static void show(java.util.function.Supplier<String> each) {{
                try {{ System.out.println(each.get()); }}
                catch (ArithmeticException e) {{ System.out.println("throws"); }}
            }}
            public static void main(String[] a) {{ {" ".join(f"show(() -> {each});" for each in shown)} }}
        }}"""
    )
    classes = javac(
        tmp_path / "classes", tmp_path / "Cases.java", ROOT / "templates/java/runtime/BindgenMath.java"
    )
    lines = run(jdk17().program("java"), "-cp", classes, "bindgen_package.Cases").stdout.split()
    assert len(cases) > 400
    for (value, number, fits), line in zip(cases, lines, strict=True):
        assert line == str(number) or (line == "throws" and not fits), value.text


@given(
    st.recursive(
        st.sampled_from(['"a, (b"', "name", "List<A>"]),
        lambda inner: st.lists(inner, max_size=6).map(lambda parts: f"function({', '.join(parts)})"),
        max_leaves=40,
    )
)
def test_wrapping_changes_only_spaces(statement):
    lines = wrapped(f"return {statement};", 8)
    assert "".join("".join(lines).split()) == "".join(f"return {statement};".split())
    assert sum(line.count('"a, (b"') for line in lines) == statement.count('"a, (b"')


def files_of(path):
    contract = load(path)
    return safe_files(lower(bind(contract, parse(contract.library.sources))))


@pytest.mark.parametrize("library", ["kit", "edges", "algebra"])
def test_code_stays_within_the_page(library):
    lines = [
        line for text in files_of(FIXTURES / library / "bindgen.toml").values() for line in text.splitlines()
    ]
    assert [line for line in lines if len(line) > WIDTH and not line.lstrip().startswith(("*", "/*"))] == []


def write_library(folder, name, header, rules=""):
    (folder / "a.h").write_text(header)
    (folder / "a.c").write_text("int unused;\n")
    (folder / "bindgen.toml").write_text(f'name = "{name}"\nheaders = ["a.h"]\nsources = ["a.c"]\n{rules}')
    return folder / "bindgen.toml"


def test_classes_take_no_name_of_java_or_of_each_other(tmp_path):
    names = [
        "manager",
        "handle",
        "memory",
        "optional",
        "thread",
        "error",
        "c",
        "factories",
        "lib",
        "lib_exception",
    ]
    header = "".join(f"typedef struct {n} {n}; {n} *{n}_new(void); void {n}_free({n} *);\n" for n in names)
    rules = "".join(f'[handles.{n}]\nfree = "{n}_free"\n' for n in names)
    rules += '[functions."*_new"]\nresult = { owned = true }\n'
    classes = build_java(write_library(tmp_path, "lib", header, rules), tmp_path)
    made = {path.stem for path in (classes / "lib").glob("Lib*.class")}
    renamed = {f"Lib{name.capitalize()}" for name in names[:8]}
    assert made == {*renamed, "Lib", "LibLibrary", "LibException", "LibLibException"}


def test_a_struct_too_wide_for_a_record_is_refused(tmp_path):
    fields = "".join(f"double f{number};" for number in range(128))
    header = f"typedef struct wide {{ {fields} }} wide; void use(const wide *value);"
    with pytest.raises(BindgenError, match="Wide has more fields than a Java record can hold"):
        files_of(write_library(tmp_path, "lib", header, "[structs.wide]\n"))


def test_the_largest_enum_compiles_and_a_larger_is_refused(tmp_path):
    def library(count):
        members = ", ".join(f"BIG_N{number} = {number * 100}" for number in range(count))
        return write_library(tmp_path, "lib", f"enum big {{ {members} }}; void use(enum big value);")

    assert (build_java(library(5000), tmp_path) / "lib/Big.class").is_file()
    with pytest.raises(BindgenError, match="Big has more than 5000 members"):
        files_of(library(5001))
