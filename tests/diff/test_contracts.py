"""Planted faults in what a contract promises. The old side is the frozen ABI of format 1."""

from pathlib import Path

import pytest

import bindgen
from tests.diff.support import START, edited, lines, saved, version
from tests.support import ROOT

FROZEN = Path(__file__).parent / "format1"
HEADER = (FROZEN / "lib.h").read_text()
CONTRACT = (FROZEN / "bindgen.toml").read_text().removeprefix(START)

# A piece of the contract, what replaces it, and every line of the comparison.
CASES = {
    "owned to borrowed": (
        'owned = true, depends_on = "db"',
        'borrowed = "db"',
        "break db_row: result: ownership changed from owned, depending on db to borrowed from db",
    ),
    "owned to retained": (
        'owned = true, depends_on = "db"',
        "retain = true",
        "break db_row: result: ownership changed from owned, depending on db to retained",
    ),
    "freed to static": (
        'free = "db_release"',
        "static = true",
        "break db_name: result: ownership changed from freed by db_release(self) to static",
    ),
    "nullable result": (
        'free = "db_release"',
        'free = "db_release", nullable = true',
        "break db_name: result: gains `optional`",
    ),
    "consumed": (
        '{ consumed = "always" }',
        "{}",
        "break db_put: parameter row: loses `consumed always`",
        "compatible db_put: parameter row: loses `exclusive`",
    ),
    "destructor": (
        'free = "db_close"',
        'free = "db_abort"',
        "break db_abort: no longer has a safe form",
        "break db: free changed from db_close(self) to db_abort(self)",
        "addition db_close: now has a safe form",
    ),
    "retain": (
        'retain = "row_keep"\n',
        "",
        "break row: loses `retain row_keep(self)`",
        "addition row_keep: now has a safe form",
    ),
    "fewer threads": ('"send"', '"confined"', "break db: threads changed from send to confined"),
    "more threads": ('"send"', '"shared"', "compatible db: threads changed from send to shared"),
    "not nullable": (
        "string = true, nullable = true",
        "string = true",
        "break db_open: parameter path: loses `nullable`",
    ),
    "lifetime": ('"call"', '"once"', "break db_each: parameter visit: lifetime changed from call to once"),
    "callback's thread": (
        "on_error = -1",
        'on_error = -1\nthreads = "any"',
        "break Visit: gains `called_on any thread`",
    ),
    "error convention": (
        "ok = 0",
        "ok = 1",
        "break db_open: errors: failure changed from status != 0 to status != 1",
    ),
    "safe to raw": (
        "[functions.db_level]",
        '[functions.db_level]\nraw = "no"',
        "break db_level: no longer has a safe form",
    ),
    "safe name": (
        "[functions.db_level]",
        '[functions.db_level]\nname = "tier"',
        "break db_level: safe name changed from level to tier",
    ),
    "class name": ('"Database"', '"Store"', "break db: safe name changed from Database to Store"),
    "narrower": ("[0, 9]", "[1, 9]", "break db_level: requires changed from level in 0..9 to level in 1..9"),
    "wider": (
        "[0, 9]",
        "[0, 10]",
        "compatible db_level: requires changed from level in 0..9 to level in 0..10",
    ),
    "default": ("[0, 9]", "[0, 9], default = 1", "addition db_level: parameter level: gains `default 1`"),
    "raw to safe": (
        "[errors.status]",
        '[functions.db_sum]\nparams.values = { length = "count" }\n[errors.status]',
        "addition db_sum: now has a safe form",
    ),
    "a rule written another way": ("[functions.db_level]", '[functions."db_lev*"]'),
    "package": (
        "[errors.status]",
        '[rust]\ncrate = "other"\n[errors.status]',
        "break names: rust_crate changed from lib to other",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path):
    old, new, *expected = CASES[name]
    source = version(tmp_path, HEADER, edited(CONTRACT, old, new))
    assert lines(bindgen.diff(FROZEN / "abi.json", source)) == expected


def test_the_frozen_abi_is_still_read_and_still_true():
    assert bindgen.diff(FROZEN / "abi.json", FROZEN).changes == ()


def test_a_closed_enum_may_grow(tmp_path):
    source = version(tmp_path, edited(HEADER, "MODE_WRITE", "MODE_WRITE, MODE_ADD"), CONTRACT)
    assert lines(bindgen.diff(FROZEN, source)) == [
        "addition Mode: gains `member add = MODE_ADD`",
        "addition MODE_ADD: added",
    ]


def test_a_renamed_parameter_changes_no_promise(tmp_path):
    source = version(
        tmp_path, edited(HEADER, "void *user);\n", "void *data);\n"), edited(CONTRACT, '"user"', '"data"')
    )
    assert lines(bindgen.diff(FROZEN, source)) == [
        "compatible db_each: parameter 3 is renamed from user to data"
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ('"count" }', '"count", set = true }', "break f: parameter values: gains `collection set`"),
        ("Busy = 1", "Busy = [1, 3]", "addition Busy: gains `raised_for 3`"),
        ("Busy = 1", "Busy = 3", "break Busy: loses `raised_for 1`"),
        ('extends = { Busy = "Io" }', "", "break Busy: loses `extends Io`"),
    ],
)
def test_collections_and_exceptions(before, after, expected, tmp_path):
    header = "int f(const int *values, int count);\n"
    contract = '[errors.status]\nok = 0\nexceptions = { Busy = 1, Io = 2 }\nextends = { Busy = "Io" }\n'
    contract += '[functions.f]\nerrors = "status"\nparams.values = { length = "count" }\n'
    old = version(tmp_path / "old", header, contract)
    new = version(tmp_path / "new", header, edited(contract, before, after))
    assert lines(bindgen.diff(old, new))[0] == expected


def test_a_bare_header_is_compared_in_c_alone():
    comparison = bindgen.diff(FROZEN, FROZEN / "lib.h")
    assert comparison.changes == ()
    assert "only one side has a contract" in comparison.notes[0]


@pytest.mark.parametrize("name", ["kit", "algebra", "constructs", "edges"])
def test_every_construct_survives_saving(name, tmp_path):
    source = ROOT / "tests/fixtures" / name
    text = bindgen.inspect(source).to_abi()
    assert str(ROOT) not in text
    assert "/usr/" not in text
    (tmp_path / "abi.json").write_text(text)
    assert bindgen.diff(tmp_path / "abi.json", source).changes == ()


def test_the_saved_abi_depends_on_neither_place_nor_order_nor_comments(tmp_path):
    one = version(tmp_path / "one", "int f(int a);\n#define A 1\n", "")
    other = version(tmp_path / "my café/two", "/** One. */\n#define A 1\n\nint f(int a);\n", "")
    assert saved(one).read_text() == saved(other).read_text()
