"""Unedited drafts of real libraries."""

import random
import sys
from pathlib import Path

import pytest

import bindgen
from bindgen import contract
from bindgen.contract.draft import grouping
from bindgen.contract.matching import function_rules
from bindgen.parse import parse
from tests.support import java, python, rust
from tests.support.process import run

HERE = Path(__file__).parent
LIBRARIES = {
    "libgit2": ("git2.h", "git2"),
    "libarchive": ("archive_entry.h", "archive"),
    "zstd": ("zstd.h", "zstd"),
}
OWNERSHIP = ("owned", "borrowed", "static", "free", "consumed", "retained_by", "lifetime", "copied", "retain")


def _draft(name, folder):
    header, library = LIBRARIES[name]
    return bindgen.init(header, library=library, out=folder)


def _ownership(draft):
    """Each destructor by its type, and the keys of each safe function's results and parameters."""
    loaded = contract.load(draft.path)
    root, safe = loaded.document.root, {each.name for each in draft.declarations if each.status == "safe"}
    found = {
        key: f"{verb} = {rule[verb]}"
        for kind, verb in (("handles", "free"), ("structs", "dispose"))
        for key, rule in root.tables(kind)
        if verb in rule
    }
    for name, rules in function_rules(root, parse(loaded.library.sources), []).items():
        for slot, rule in [("result", rules.result), *((each.position, each.rule) for each in rules.params)]:
            if name in safe and (keys := rule.given(*OWNERSHIP)):
                found[f"{name}.{slot}"] = " ".join(keys)
    return found


@pytest.fixture(scope="module")
def drafts(tmp_path_factory):
    return {name: _draft(name, tmp_path_factory.mktemp(name)) for name in LIBRARIES}


@pytest.mark.parametrize("name", LIBRARIES)
def test_most_functions_are_safe(drafts, name):
    statuses = [each.status for each in drafts[name].declarations if each.kind == "function"]
    assert statuses.count("safe") >= 0.55 * len(statuses)


def test_ownership_rules_are_those_that_were_checked(drafts):
    """A rule that is not in `checked.txt` must be read against the library's source, and then added."""
    lines = (HERE / "checked.txt").read_text("utf-8").splitlines()
    checked = dict(line.split(": ") for line in lines if not line.startswith("#"))
    rules = {key: each for draft in drafts.values() for key, each in _ownership(draft).items()}
    drawn = random.Random(2).sample(sorted(rules), 60)
    assert {key: each for key, each in rules.items() if each != "copied" or key in drawn} == checked


@pytest.mark.parametrize("header", ["archive_entry.h", pytest.param("sqlite3.h", marks=pytest.mark.full)])
def test_wildcards_say_what_lists_would(tmp_path, monkeypatch, header):
    def functions(folder):
        loaded = contract.load(bindgen.init(header, out=tmp_path / folder).path)
        return contract.bind(loaded, parse(loaded.library.sources)).functions, '*"]' in loaded.document.text

    short, has_wildcards = functions("short")
    tables = grouping.tables
    monkeypatch.setattr(grouping, "tables", lambda listed, _, prefix: tables(listed, None, prefix))
    assert has_wildcards
    assert functions("long") == (short, False)


@pytest.mark.full
@pytest.mark.parametrize("name", LIBRARIES)
def test_it_compiles_and_runs_clean(drafts, tmp_path, name):
    out = bindgen.generate(drafts[name].path, lang="java,rust", out=tmp_path / "out").out
    java.compile_project(out / "java")
    rust.clippy(out / "rust")
    program = rust.build(rust.application(tmp_path / "app", out / "rust", HERE / f"programs/{name}.rs"))
    rust.valgrind(program, tmp_path / "work")
    python.install(tmp_path / "python", drafts[name].path)
    python.run_python(tmp_path / "python", "-c", f"import {Path(LIBRARIES[name][0]).stem}")
    run(sys.executable, "-m", "ruff", "check", "--no-cache", ".", cwd=tmp_path / "python/python")
