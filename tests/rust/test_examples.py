"""The examples, with Python's `sqlite3` and `zstandard` as oracles."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from tests.support import ROOT, rust
from tests.support.process import run

PROGRAMS = Path(__file__).parent / "programs"
DATA = "Zwölf Boxkämpfer ".encode() * 60_000 + random.Random(1).randbytes(300_000)


def example(once, crate, name):
    """Builds the example with its own manifest, beside the bindings that it names."""

    def build(folder):
        shutil.copytree(ROOT / "examples" / name / "rust", folder / "rust")
        (folder / "bindings").symlink_to(crate(f"examples/{name}").parent)
        rust.cargo(folder / "rust", "fmt", "--check")
        rust.build(folder / "rust")

    return once(f"example-{name}-rust", build) / "rust/program"


def test_python_reads_the_rows_that_rust_wrote(once, crate, tmp_path):
    printed = rust.valgrind(example(once, crate, "sqlite"), tmp_path / "notes.db").stdout
    rows = [(1, "crème brûlée", b"\x00\x01\xff"), (2, "Łódź", b""), (3, "smörgåsbord", b"*")]
    with closing(sqlite3.connect(tmp_path / "notes.db")) as db:
        assert db.execute("SELECT * FROM notes").fetchall() == rows
        with pytest.raises(sqlite3.IntegrityError) as refusal:
            db.execute("INSERT INTO notes (title) VALUES ('Łódź')")
    assert printed.splitlines() == [
        *(f"{key} | {title} | {title.upper()} | {data.hex()}" for key, title, data in rows),
        f"refused with code {sqlite3.SQLITE_CONSTRAINT}: {refusal.value}",
    ]


def test_misuse_of_sqlite_does_not_compile(crate, tmp_path):
    rust.assert_refused(rust.application(tmp_path, crate("examples/sqlite"), PROGRAMS / "sqlite_refused.rs"))


@pytest.fixture
def squeeze(once, crate, tmp_path):
    def call(command, data, status=0):
        (tmp_path / "in").write_bytes(data)
        done = run(example(once, crate, "zstd"), command, "in", "out", cwd=tmp_path, status=status)
        return done.stderr if status else (tmp_path / "out").read_bytes()

    return call


@pytest.mark.parametrize("style", ["", "stream-"])
@pytest.mark.parametrize("data", [DATA, b""], ids=["large", "empty"])
def test_zstd_reads_what_the_other_wrote(squeeze, style, data):
    reader = zstandard.ZstdDecompressor().decompressobj()
    assert (reader.decompress(squeeze(f"{style}pack", data)), reader.eof) == (data, True)
    assert squeeze(f"{style}unpack", zstandard.compress(data, 9)) == data


def test_zstd_failures_have_their_messages(squeeze):
    assert "Unknown frame descriptor" in squeeze("stream-unpack", b"not a frame", status=1)
    assert "does not state its size" in squeeze("unpack", squeeze("stream-pack", DATA), status=1)
