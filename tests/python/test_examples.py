"""The examples and the manual, against Python's own SQLite and another zstd binding."""

import random
import re
import sqlite3
from contextlib import closing

import zstandard

from tests.support import ROOT
from tests.support.python import lint, run_python

NOTES = ROOT / "examples/sqlite/python/notes.py"
SQUEEZE = ROOT / "examples/zstd/python/squeeze.py"


def test_sqlite(example, tmp_path):
    assert run_python(example("sqlite"), NOTES, tmp_path / "é.db").stdout.splitlines() == [
        "Grüße eßürG [0001ff]",
        "café éfac []",
        "naïve evïan [cafe]",
        "refused: UNIQUE constraint failed: notes.title",
    ]
    with closing(sqlite3.connect(tmp_path / "é.db")) as database:
        rows = database.execute("SELECT * FROM notes").fetchall()
    assert rows == [("Grüße", b"\x00\x01\xff"), ("café", b""), ("naïve", b"\xca\xfe")]


def test_a_sql_function_cannot_reset_its_own_statement(example):
    program = """
import sqlite
database = sqlite.Database.open(":memory:")
database.create_function("f", 0, sqlite.FunctionFlag.UTF8, lambda *_: rows.reset())
rows = database.prepare("SELECT f()")
rows.step()
"""
    assert (
        "HandleError: this Statement is in use"
        in run_python(example("sqlite"), "-c", program, status=1).stderr
    )


def test_zstd(example, tmp_path):
    data = random.Random(1).randbytes(300_000) + b"text " * 100_000
    (tmp_path / "data").write_bytes(data)
    assert run_python(example("zstd"), SQUEEZE, tmp_path / "data").stdout.count("bytes, same") == 2
    for name in ("data.zst", "data.stream.zst"):
        assert zstandard.decompress((tmp_path / name).read_bytes(), len(data)) == data


def test_the_examples_and_their_packages_are_clean(example, mypy_cache):
    lint(example("sqlite") / "python", mypy_cache, NOTES)
    lint(example("zstd") / "python", mypy_cache, SQUEEZE)


def test_the_manual_runs(example):
    programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    assert len(programs) == 3
    run_python(example("sqlite"), "-c", "\n".join(programs))
