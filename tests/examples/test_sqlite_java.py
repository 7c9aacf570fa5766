"""The SQLite example, with Python's `sqlite3` as the oracle."""

import sqlite3
from contextlib import closing

import pytest

from tests.manual import blocks, java_main, promised
from tests.support import ROOT
from tests.support.process import run

ROWS = [(1, "crème brûlée", b"\x00\x01\xff"), (2, "Łódź", b""), (3, "smörgåsbord", b"*")]


def check_notebook(printed, file):
    with closing(sqlite3.connect(file)) as db:
        assert db.execute("SELECT * FROM notes").fetchall() == ROWS
        with pytest.raises(sqlite3.IntegrityError) as refusal:
            db.execute("INSERT INTO notes (title) VALUES ('Łódź')")
    assert printed.splitlines()[-4:] == [
        *(f"{key} | {title} | {title.upper()} | {data.hex()}" for key, title, data in ROWS),
        f"refused with code {sqlite3.SQLITE_CONSTRAINT}: {refusal.value}",
    ]


def test_python_reads_the_rows_that_java_wrote(sqlite_java, transport, tmp_path):
    done = sqlite_java.run("Notebook", tmp_path / "notes.db", transport=transport)
    check_notebook(done.stdout, tmp_path / "notes.db")
    assert not done.stderr


@pytest.mark.parametrize(("index", "package"), [(0, "com.sun.jna"), (1, "sqlite")])
def test_the_page_on_migrating_prints_what_it_says(sqlite_java, tmp_path, index, package):
    example = blocks("docs/migrating.md", "java")[index]
    main = java_main(tmp_path, example, f"{package}.*", "com.sun.jna.ptr.*")
    assert sqlite_java.run(main, transport="jna").stdout.splitlines() == promised(example)


@pytest.mark.full
def test_make_demo(tmp_path):
    done = run("make", "--no-print-directory", "demo", f"DEMO={tmp_path}", cwd=ROOT)
    check_notebook(done.stdout, tmp_path / "notes.db")


@pytest.mark.parametrize(
    ("misuse", "exception", "named"),
    [
        ("reset", "IllegalStateException", "Statement"),
        ("threads", "IllegalStateException", "in use by"),
        ("selector", "IllegalArgumentException", "counter"),
        ("bindings", "IllegalArgumentException", "sqlite3_stmt_busy"),
    ],
)
def test_what_crashes_in_c_throws(sqlite_java, transport, misuse, exception, named):
    thrown, afterwards = sqlite_java.run("Misuse", misuse, transport=transport).stdout.splitlines()
    assert thrown.startswith(exception)
    assert named in thrown
    assert afterwards == "true 42"
