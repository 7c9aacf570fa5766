"""`unicodedata`, and what str's methods say of each character."""

import sys
import unicodedata

import pytest
from hypothesis import strategies as st

from tests.script.text_cases import Cases, characters, glued, parts, texts

case = Cases()
FORMS = ("NFC", "NFD", "NFKC", "NFKD")
marked = glued(
    *"aeAé\u0301\u0323\u0327\u0308\u0344\u0345\u05b0\u0f73\u0b47\u0b3e\u212b\u1e69가각\u1100\u1161\u11a8\u11a7ﬁ①"
)


@case(marked | texts, st.sampled_from([*FORMS, "nfc"]))
def normalize(text: str, form: str):
    return unicodedata.normalize(form, text), unicodedata.is_normalized(form, text)


@case(characters | parts, st.integers(0, 4), messages=False)
def demand(c: str, which: int):
    if which == 0:
        return str(unicodedata.decimal(c))
    if which == 1:
        return str(unicodedata.digit(c))
    if which == 2:
        return str(unicodedata.numeric(c))
    return unicodedata.name(c) if which == 3 else unicodedata.category(c)


@case(characters)
def describe(c: str) -> str:
    words = unicodedata.category(c), unicodedata.bidirectional(c), unicodedata.east_asian_width(c)
    numbers = unicodedata.decimal(c, None), unicodedata.digit(c, -1), unicodedata.numeric(c, None)
    others = (
        unicodedata.combining(c),
        unicodedata.mirrored(c),
        unicodedata.name(c, ""),
        unicodedata.decomposition(c),
    )
    forms = [unicodedata.normalize(form, c) for form in FORMS]
    forms.append(unicodedata.normalize("NFC", forms[1]))
    classes = [
        c.isalpha(),
        c.isalnum(),
        c.isdecimal(),
        c.isdigit(),
        c.isnumeric(),
        c.isspace(),
        c.isprintable(),
    ]
    classes += [c.islower(), c.isupper(), c.istitle(), c.isidentifier(), ("a" + c).isidentifier()]
    cases = [
        c.lower(),
        c.upper(),
        c.casefold(),
        (c + "a").title(),
        c.swapcase(),
        f"A{c}Σ".lower(),
        f"AΣ{c}".lower(),
    ]
    return repr((words, numbers, others, forms, classes, cases, c.splitlines(), c.encode("utf-8", "replace")))


@case()
def look_up():
    return unicodedata.lookup("snowman")


test_agrees_with_cpython = case.test()


@pytest.mark.parametrize("step", [257, pytest.param(1, marks=pytest.mark.full)])
def test_every_character(step):
    ours = case.compiled(describe)
    for c in map(chr, {*range(0x400), *range(0, sys.maxunicode + 1, step)}):
        assert ours(c) == describe(c)


def test_a_long_run_of_marks_is_sorted_quickly():
    """Sorting by insertion would take 10**11 steps."""
    count = 400_000
    text, _ = case.compiled(normalize)("a" + "\u0301\u0323" * count, "NFD")
    assert text == "a" + "\u0323" * count + "\u0301" * count
