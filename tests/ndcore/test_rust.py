"""The packaged crate, which needs nothing but itself."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.support import ROOT, rust

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(autouse=True)
def _only_the_crate(crate, monkeypatch):
    monkeypatch.delenv("NDCORE_LIBRARY_PATH", raising=False)


def test_clippy(crate):
    rust.clippy(crate)


def test_collections_shared_memory_and_dlpack(crate, tmp_path):
    printed = rust.run_program(tmp_path, crate, PROGRAMS / "exchange.rs")
    assert printed == f"{np.array([[1.5, -2.0], [3.0, 40.25]])}\n"


def test_the_manuals_examples_run(crate, tmp_path):
    blocks = re.findall(r"```rust\n(.*?)```", (ROOT / "docs/ndcore-rust.md").read_text("utf-8"), re.DOTALL)
    source = f'fn main() -> ndcore::Result<()> {{ {"".join(blocks)} println!("{len(blocks)}"); Ok(()) }}'
    assert rust.run_program(tmp_path, crate, source).endswith("\n3\n")
