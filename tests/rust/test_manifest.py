"""What an overlay adds to Cargo.toml."""

import tomllib

import pytest

from tests.support.java import write_files
from tests.support.process import bindgen


def generate(folder, extra, status):
    contract = 'name = "one"\nheaders = ["one.h"]\n'
    files = {"bindgen.toml": contract, "one.h": "int one(void);\n", "overlay/rust/Cargo.extra.toml": extra}
    return bindgen(
        "generate", write_files(folder, files), "--lang", "rust", "--out", folder / "out", status=status
    )


def test_tables_are_appended(tmp_path):
    generate(tmp_path, '\ufeff[dependencies.log]\r\nversion = "0.4"\r\n', 0)
    manifest = tomllib.loads((tmp_path / "out/rust/Cargo.toml").read_text("utf-8"))
    assert (manifest["package"]["name"], manifest["dependencies"]) == ("one", {"log": {"version": "0.4"}})


@pytest.mark.parametrize("extra", ['[dependencies]\nlog = "0.4"', 'log = "0.4"', "[features"])
def test_anything_else_is_refused(tmp_path, extra):
    assert "Cargo.extra.toml: error: this cannot be appended" in generate(tmp_path, extra, 2).stderr
    assert not (tmp_path / "out").exists()
