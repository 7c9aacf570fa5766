"""How much of each library the contracts make safe, and what they must leave raw."""

import fnmatch
import json
import re

import pytest

from bindgen.build.tools import c_compiler
from tests.examples import EXAMPLES
from tests.support.process import bindgen, run


def statuses(once, name):
    folder = once(f"report-{name}", lambda folder: bindgen("generate", EXAMPLES / name, "--out", folder))
    rows = json.loads((folder / "report.json").read_text("utf-8"))["declarations"]
    return {row["name"]: row["status"] for row in rows if row["kind"] == "function"}


def exported(library):
    path = run(*c_compiler(), f"-print-file-name=lib{library}.so").stdout.strip()
    return set(re.findall(r" T (\w+)", run("nm", "-D", "--defined-only", path).stdout))


def deprecated(folder, header):
    """SQLite's marker expands to nothing, so macros are left as they are."""
    (folder / "all.c").write_text(f"#include <{header}>\n")
    text = run(*c_compiler(), "-E", "-fdirectives-only", folder / "all.c").stdout
    return set(re.findall(r"^(?:SQLITE_API )?\w+_DEPRECATED\b[^;{]*?\b((?:sqlite3|ZSTD)_\w+)\(", text, re.M))


@pytest.mark.parametrize(("name", "library", "least"), [("sqlite", "sqlite3", 0.6), ("zstd", "zstd", 0.9)])
def test_the_share_that_is_safe(once, tmp_path, name, library, least):
    status = statuses(once, name)
    counted = (status.keys() & exported(library)) - deprecated(tmp_path, f"{library}.h")
    safe = [function for function in counted if status[function] == "safe"]
    print(f"{name}: {len(safe)} of {len(counted)}")
    assert len(safe) >= least * len(counted) > 0


@pytest.mark.parametrize(
    "pattern",
    [
        "shutdown",
        "os_*",
        "*alloc*",
        "free",
        "msize",
        "*mutex*",
        "vfs_*",
        "uri_*",
        "*vtab*",
        "*module*",
        "*_extension",
    ],
)
def test_what_no_contract_can_make_safe_is_raw(once, pattern):
    status = statuses(once, "sqlite")
    assert {status[name] for name in fnmatch.filter(status, f"sqlite3_{pattern}")} == {"raw"}


def test_the_programs_use_only_the_safe_layer():
    programs = sorted(EXAMPLES.glob("*/java/*.java"))
    assert len(programs) >= 3
    assert not [each for each in programs if re.search(r"\.raw\b|Raw\(|unsafe", each.read_text("utf-8"))]
