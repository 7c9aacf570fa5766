"""The command, its flags, and input as people have it."""

import re
import shlex
import shutil
import sys
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bindgen
from bindgen.contract.draft import grouping, writing
from bindgen.model.patterns import alternatives
from tests.init.support import PRELUDE, SHELF, Drafted
from tests.support import ROOT, process
from tests.support.native import shared_library
from tests.support.python import install, run_python

PROGRAM = """
import gc, shelf

db = shelf.Db.open("books")
for number in range(2):
    db.add(f"title {number}")
seen = []
db.foreach(lambda title: seen.append(title) or 0)
assert seen == ["title 0", "title 1"], seen
assert db.describe() == db.export() == "2 titles"
try:
    db.add("one more")
except shelf.ShelfError as error:
    assert "full" in str(error)
else:
    raise AssertionError
book = db.book_new("Emma")
assert (book.title(), book.is_open(), book.get_size().width) == ("Emma", True, 4)
book.set_note("a note that C does not copy")
gc.collect()
assert book.note() == "a note that C does not copy"
assert shelf.checksum(b"\\1\\2\\3") == 6
assert shelf.live() == 2
db.close()
assert shelf.live() == 0
"""


def test_an_unedited_draft_makes_a_package_that_works(tmp_path):
    shutil.copy(SHELF / "shelf.h", tmp_path)
    shared_library(tmp_path / "libshelf.so", SHELF / "shelf.c")
    printed = process.bindgen("init", "shelf.h", "--library", "./libshelf.so", cwd=tmp_path).stdout
    assert printed.startswith(
        "Wrote bindgen.toml\nSafe functions: 18 of 26 (69%)\nKept raw until you check them: 8"
    )
    install(tmp_path / "out", tmp_path)
    run_python(tmp_path / "out", "-c", PROGRAM)


def test_the_manual(tmp_path):
    page = (ROOT / "docs/init.md").read_text("utf-8")
    command = f'bindgen() {{ {shlex.quote(sys.executable)} -m bindgen "$@"; }}'
    for script in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        process.run("bash", "-ec", f"{command}\n{script}", cwd=tmp_path, env={"PYTHONPATH": ROOT})
    for block in re.findall(r"```toml\n(.*?)```", page, re.DOTALL):
        for paragraph in block.strip().split("\n\n"):
            assert paragraph in (tmp_path / "bindgen.toml").read_text("utf-8")


def test_paths_are_relative_to_the_contract(tmp_path, monkeypatch):
    (tmp_path / "my include").mkdir()
    (tmp_path / "my include/é.h").write_text("#ifdef WIDE\nvoid ab_wide(void);\n#endif\n")
    (tmp_path / "ab.h").write_text('#include "é.h"\n')
    monkeypatch.chdir(tmp_path)
    draft = bindgen.init(
        "ab.h", out="sub/ab.toml", name="mine", include_dirs=["my include"], defines=["WIDE"]
    )
    assert tomllib.loads(draft.path.read_text("utf-8")) == {
        "name": "mine",
        "headers": ["../ab.h"],
        "include_dirs": ["../my include"],
        "defines": ["WIDE"],
        "library": "mine",
    }
    assert draft.added == ("ab_wide",)
    assert not bindgen.init(out="sub/ab.toml").changed


def test_pkg_config_gives_the_library(tmp_path):
    draft = bindgen.init("zlib.h", out=tmp_path, pkg_config=["zlib"])
    values = tomllib.loads(draft.path.read_text("utf-8"))
    assert (values["headers"], values["pkg_config"], "library" in values) == (["zlib.h"], ["zlib"], False)
    assert not bindgen.init("zlib.h", out=tmp_path).changed


def test_a_header_from_windows_gives_the_same_draft(tmp_path):
    header = (SHELF / "shelf.h").read_bytes()
    (tmp_path / "windows").mkdir()
    assert (
        Drafted(tmp_path / "windows", b"\xef\xbb\xbf" + header.replace(b"\n", b"\r\n")).text
        == Drafted(tmp_path, header).text
    )


def test_a_quoted_comment_stays_text(tmp_path):
    comment = (
        b'/** The caller must free it \x0c\x7f\x1b caf\xe9 """ \\ \xe2\x80\xa8\rinit = "x"\n[handles.y] */'
    )
    drafted = Drafted(tmp_path, PRELUDE.encode() + comment + b" ab_item *ab_db_get(ab_db *db);")
    assert "The caller must free it" in drafted.text
    assert "init" not in drafted.values
    assert set(drafted.values["handles"]) == {"ab_db", "ab_item"}


@pytest.mark.parametrize(
    ("existing", "arguments", "cause"),
    [
        (None, (), "no header was given"),
        (None, ("missing.h",), "missing.h"),
        (None, ("ab.h", "--name", "Bad Name"), "not a valid `name`"),
        (None, ("ab.h", "--out", "other.h"), "other.h is not a contract"),
        (None, ("ab.h", "--pkg-config", "no-such-package"), "pkg-config does not know"),
        ("name = ", ("ab.h",), "not valid TOML"),
        (
            'name = "ab"\nheaders = ["ab.h"]\n',
            ("other.h",),
            "bindgen.toml:2: error: this contract does not read other.h",
        ),
        ('name = "ab"\nheaders = ["ab.h"]\n', ("ab.h", "--name", "cd"), "is for `ab`"),
        ('name = "ab"\nheaders = ["ab.h"]\nhandles = {}\n', (), "cannot add to the contract"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, monkeypatch, capsys, existing, arguments, cause):
    from bindgen.cli import main

    files = {"ab.h": PRELUDE, "other.h": "int f(void);"} | ({"bindgen.toml": existing} if existing else {})
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    assert main(["init", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == files


@given(st.sets(st.text("abA_1", min_size=1, max_size=12), min_size=1, max_size=40))
def test_patterns_match_exactly_their_names(names):
    found = [name for pattern, _ in grouping.patterns(names) for name in alternatives(pattern)]
    assert sorted(found) == sorted(names)


@given(st.text())
def test_any_text_is_a_comment_or_a_string(text):
    assert tomllib.loads("\n".join([*writing.comment(text), f"key = {writing.spelled(text)}"])) == {
        "key": text
    }


_TYPES = (
    *("int", "size_t", "ab_db *", "const ab_db *", "ab_item *", "ab_item **", "const ab_item **", "void *"),
    *("const char *", "char *", "char **", "const char **", "const void *", "size_t *", "int *", "ab_cb"),
    *("ab_pair", "ab_pair *", "const ab_pair *", "ab_buf *", "const ab_buf *", "double *"),
)
_FUNCTIONS = st.tuples(
    st.sampled_from(("void", *_TYPES)),
    st.sampled_from(
        ("new", "free", "get", "set", "foreach", "is", "next", "init", "dup", "dispose", "strerror")
    ),
    st.lists(
        st.tuples(
            st.sampled_from(_TYPES), st.sampled_from(("", "out", "len", "data", "path", "user", "items", "n"))
        ),
        max_size=4,
        unique_by=lambda each: each[1],
    ),
    st.sampled_from(("", "The caller must free it.", "Returns 0 on success.", "@param data may be NULL")),
)


@settings(max_examples=10)
@given(st.lists(_FUNCTIONS, min_size=10, max_size=40))
def test_any_draft_binds_and_grows(tmp_path_factory, functions):
    start = PRELUDE + "typedef int (*ab_cb)(void *); typedef struct { int a, b; } ab_pair;\n"
    start += "typedef struct { char *data; size_t size; } ab_buf;\n"
    lines = [
        f"/** {comment} */\n{result} ab_{verb}{number}({', '.join(map(' '.join, params)) or 'void'});\n"
        for number, (result, verb, params, comment) in enumerate(functions)
    ]
    folder = tmp_path_factory.mktemp("any")
    first = Drafted(folder, start + "".join(lines[: len(lines) // 2]))
    again = Drafted(folder, start + "".join(lines))
    assert again.text.startswith(first.text)
    assert bindgen.inspect(folder).declarations == again.result.declarations
    assert first.safe <= again.safe
    assert not again.safe & {*first.result.doubted, *again.result.doubted}
