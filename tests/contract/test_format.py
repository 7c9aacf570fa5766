"""Contracts that users have stored, and the reference that they wrote them from."""

import re
from pathlib import Path

from bindgen.contract import schema
from bindgen.lower import lower
from tests.contract.support import bind_file
from tests.support import ROOT

FROZEN = Path(__file__).parent / "format1"
REFERENCE = (ROOT / "docs/contract.md").read_text(encoding="utf-8")


def test_format_1_means_what_it_did():
    """Nothing in `format1` may ever change."""
    rows = lower(bind_file(FROZEN / "bindgen.toml")).rows
    found = {f"{row.name}: {row.signature}" for row in rows if row.signature}
    assert found >= set((FROZEN / "signatures.txt").read_text(encoding="utf-8").splitlines())


def test_the_reference_example_binds(tmp_path):
    (tmp_path / "bindgen.toml").write_text(re.search(r"```toml\n(.*?)```", REFERENCE, re.DOTALL)[1])
    rows = {row.name: row for row in lower(bind_file(tmp_path / "bindgen.toml")).rows}
    assert rows["sqlite3_open"].signature == "Database.open(filename: string) -> owned Database, can fail"


def test_the_reference_has_every_key():
    keys, seen, pending = set(), set(), [schema.CONTRACT]
    while pending:
        kind = pending.pop()
        if isinstance(kind, schema.Named):
            pending.append(kind.each)
        elif isinstance(kind, dict) and id(kind) not in seen:
            seen.add(id(kind))
            keys |= set(kind)
            pending += kind.values()
    written = set(re.findall(r"\w+", " ".join(re.findall(r"(?<!`)`([^`\n]+)`(?!`)", REFERENCE))))
    assert keys - written == set()
