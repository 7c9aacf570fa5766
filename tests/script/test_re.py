"""`re`, on generated patterns and on those that people write."""
# ruff: noqa: RUF001, SIM905, C416

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from tests.script.support import agree, compiled
from tests.script.text_cases import glued, texts

ATOMS = (
    *"aaabbbAB éÉßİıſKkΣς中😀_-1.^$",
    *r"""\w \W \d \D \s \S \b \B \A \Z \n \x41 \u03c3 \U0001f600 \0 \141 \. \1 (?P=n) (?#c) { [ab] [^a] [a-z]
    [^\W\d_] [\W\d] [^\W] [\S\n] []a-] [À-ž] [^\s\S] [\b-\r] [[:a:]] [\u0100-\U0010ffff]
    (?<=a) (?<!\w\b)""".split(),
)
REPEATS = ("*", "+", "?", "*?", "+?", "??", "{2}", "{,2}", "{1,}", "{1,2}?", "{0}")
OPENINGS = ("(", "(", "(?:", "(?P<n>", "(?=", "(?!", "(?>", "(?i:", "(?-i:", "(?s:", "(?m:", "(?x:")


def _longer(inner):
    groups = st.tuples(st.sampled_from(OPENINGS), inner).map(lambda parts: "".join(parts) + ")")
    repeats = st.tuples(groups | st.sampled_from(ATOMS), st.sampled_from(REPEATS)).map("".join)
    return groups | repeats | st.lists(inner, max_size=4).map("".join) | st.tuples(inner, inner).map("|".join)


patterns = st.recursive(st.sampled_from(ATOMS), _longer, max_leaves=8)
damaged = glued(
    *"()[]{}?*+|^\\-,12789aPxuUiLs<>=!#: \n", "(?", "(?P<", "(?<=", "(?(1)", "(a)", "(?i)", "(?a)"
)
subjects = glued(*"aaaabbbAB  \n\n_-1éÉ\x1c\xa0²", most=10) | glued(
    *"aabb \n1_ßẞİıiſsKkΣσς中😀٣\u0301\u2028\ud800"
)
flags = st.sets(st.sampled_from([re.I, re.M, re.S, re.X, re.A]), max_size=2).map(sum)
templates = glued(*"a\\\\0178gn<>é中-", r"\1", r"\g<0>", r"\g<n>", r"\g<x>", most=4)

WORDS = re.compile(r"\w+|[^\w\s]")
PAIR = re.compile(r"(?P<key>\w+) \s* = \s* (?P<value>\d+)?  # may be left out", re.X | re.I)


@dataclass
class Rule:
    pattern: re.Pattern[str]
    replacement: str


RULES = [Rule(re.compile(r"(a)(b)"), r"\2\1"), Rule(re.compile(r"\s+"), " ")]


class Splitter:
    def __init__(self, *specials):
        self.pattern = re.compile("(" + "|".join(map(re.escape, specials)) + ")")


SPLITTER = Splitter("[a]", "b.", "中")


def described(found: re.Match[str] | None):
    if found is None:
        return None
    spans = [found.span(group) for group in range(found.re.groups + 1)]
    return (
        spans,
        found.groups(),
        found.groupdict("-"),
        found.lastindex,
        found.lastgroup,
        found.pos,
        repr(found),
    )


def matching(source: str, flags: int, text: str, pos: int, endpos: int):
    pattern = re.compile(source, flags)
    return (
        [described(each) for each in pattern.finditer(text, pos, endpos)],
        described(pattern.search(text)),
        described(pattern.match(text, pos)),
        described(pattern.fullmatch(text, endpos=endpos)),
        pattern.findall(text),
        pattern.split(text, pos),
        pattern.subn(lambda found: f"<{found[0]}>", text, pos),
        pattern.flags,
        repr(pattern),
    )


def replacing(source: str, template: str, text: str, count: int):
    found = re.search(source, text)
    return re.subn(source, template, text, count=count), found.expand(template) if found else None


def everyday(text: str):
    words: list[str] = [word.lower() for word in WORDS.findall(text)]
    pairs = {key: value for key, value in PAIR.findall(text)}
    for rule in RULES:
        text = rule.pattern.sub(rule.replacement, text)
    found = PAIR.search(text)
    return (
        words,
        pairs,
        [part for part in SPLITTER.pattern.split(text) if part],
        re.sub(r"^a|B$", "", text, flags=re.I | re.M),
        re.split(r"\W", text, maxsplit=2),
        re.sub(WORDS, lambda each: each.group().upper(), text),
        (found.group("key", 2), found.start(1), found.end("value")) if found else None,
        re.escape(text),
        bool(re.fullmatch("|".join(map(re.escape, words)), text)),
    )


def tally(source: str, text: str) -> int:
    return len(re.findall(source, text))


def group(text: str, number: int) -> str | None:
    found = re.match("(a)|b", text)
    return found.group(number)


def binary(source: bytes, data: bytes):
    found = re.search(source, data, re.I)
    return re.findall(rb"\w+", data), re.sub(source, rb"\g<0>!", data), found and found[0], re.escape(data)


def mixed(text: str):
    return re.findall(b"a", text)


@pytest.fixture(scope="module")
def functions():
    return compiled(matching, replacing, everyday, tally, group)


def examples(quick):
    return pytest.mark.parametrize("many", [quick, pytest.param(20 * quick, marks=pytest.mark.full)])


def check(many, function, *strategies):
    @settings(max_examples=many, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.tuples(*strategies))
    def each(arguments):
        try:
            function(*arguments)
        except NotImplementedError:
            reject()
        except Exception:
            pass
        agree(function, function.__wrapped__, *arguments)

    each()


pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")


@examples(400)
def test_generated_patterns(functions, many):
    check(many, functions.matching, patterns, flags, subjects, st.integers(-1, 2), st.integers(2, 20))


@examples(400)
def test_damaged_patterns(functions, many):
    check(many, functions.tally, damaged, st.just("aa1 {,}\n#P-"))


@examples(200)
def test_templates(functions, many):
    sources = st.sampled_from(["(?P<n>a)|b*", "(a)(b)?", "z"])
    check(many, functions.replacing, sources, templates, subjects, st.integers(-1, 3))


@examples(50)
def test_known_patterns(functions, many):
    check(many, functions.everyday, texts | glued("ab", " ", "=", "12", "\n", "[a]", "b.", "中", "B"))


@pytest.mark.parametrize("source", [r"\w", r"\d", r"\s", r"\b", r"[^\W\d_]", r"(?i)[a-zà-ÿ]", r"(?a)\w|\s"])
def test_classes_of_every_character(functions, source):
    for last in (0x100, 0x110000):
        agree(functions.tally, tally, source, "".join(map(chr, range(last))))


def test_case_is_ignored_as_python_ignores_it(functions):
    cased = "".join(each for each in map(chr, range(0x20000)) if each.swapcase() != each or each.istitle())
    for each in cased:
        assert functions.tally(f"(?i){each}", cased) == tally(f"(?i){each}", cased), each


@pytest.mark.parametrize(
    "source",
    [r"(a)?(?(1)b|c)", r"a*+a|b++", r"(?=(ab))(a)", r"((a)|b)+", r"(?a:\b)\w", r"(?<=ab|ca)b", r"(?i)(a)\1"],
)
def test_rarer_syntax(functions, source):
    for text in ("abcab aAéa", "abbca 中aA"):
        agree(functions.matching, matching, source, 0, text, 0, 99)


@pytest.mark.parametrize("source", [r"((?>a{2,}|)\w\B){2}", "a*(b)?+a"])
def test_atomic_groups_that_pcre2_would_optimise_wrongly(functions, source):
    agree(functions.matching, matching, source, 0, " aaaba", 0, 99)


@pytest.mark.parametrize("source", [r"\N{DASH}", "a{70000}", "(|a){,2}", "(" * 300 + ")" * 300])
def test_what_pcre2_cannot_match_is_refused(functions, source):
    with pytest.raises(NotImplementedError, match="compiled code cannot match"):
        functions.tally(source, "a")


@pytest.mark.parametrize("source", ["a**", "(a", "a)", "[b-a]", "\\q", "a\n(?P<1>a)", "(?<=a+)", "\\2", "[a"])
def test_messages(functions, source):
    with pytest.raises(re.error) as expected:
        re.compile(source)
    with pytest.raises(re.error) as found:
        functions.tally(source, "")
    assert str(found.value) == str(expected.value)


def test_missing_groups_and_matches(functions):
    for arguments in [("a", 1), ("b", 1), ("a", 2), ("a", -1), ("c", 0)]:
        agree(functions.group, group, *arguments)


@pytest.mark.parametrize("letter", ["b", "中"])
def test_long_subjects_and_patterns(functions, letter):
    agree(functions.tally, tally, f"(a|{letter})*c", f"a{letter}" * 500_000 + "c")
    words = [f"{letter}{number}x" for number in range(10_000)]
    agree(functions.matching, matching, "|".join(words), 0, " ".join(words[::500]), 0, 999)


def test_threads_share_patterns(functions):
    def work(number):
        text = f"k{number} = {number} 中" * (number % 3)
        return (
            functions.everyday(text) == everyday(text)
            and functions.tally(f"{number}|q", text) == number % 3 * 2
        )

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(1500)))


def test_bytes():
    functions = compiled(binary, mixed)
    for source in (rb"\xe9\w*", b"\xc9|A", rb"\u0041", rb"\b.", b"(?u)a"):
        agree(functions.binary, binary, source, b"a \xe9b\xc9 c")
    agree(functions.mixed, mixed, "a")
