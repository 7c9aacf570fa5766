"""A library that only pkg-config knows of, and that trusts the count which a callback gives it."""

import os

import pytest

from tests.support import python, rust
from tests.support.java import javac, run_main, write_files
from tests.support.native import shared_library
from tests.support.safe import build_java

FILES = {
    "prefix/tap.h": "typedef int (*tap_source)(int room);\nint tap_drain(tap_source source);\n",
    "tap.c": "int tap_drain(int (*source)(int)) { return source(4); }\n",
    "prefix/tap.pc": "Name: tap\nDescription:\nVersion: 1\n"
    "Cflags: -I${pcfiledir}\nLibs: -L${pcfiledir} -ltap\n",
    "bindgen.toml": """
        name = "tap"
        headers = "tap.h"
        pkg_config = "tap"
        strip_prefix = "tap_"
        callbacks.tap_source.result.range = [0, "room"]
        functions.tap_drain.params.source.lifetime = "call"
    """,
    "Main.java": """
        class Main {
            public static void main(String[] arguments) {
                System.out.println(tap.Tap.drain(room -> room));
                try {
                    tap.Tap.drain(room -> room + 1);
                } catch (IllegalArgumentException refused) {
                    System.out.println(refused.getMessage());
                }
            }
        }
    """,
}
PYTHON = """
import tap
print(tap.drain(lambda room: room))
try:
    tap.drain(lambda room: room + 1)
except ValueError as refused:
    print(refused)
"""
RUST = """
fn main() {
    println!("{:?}", tap::drain(|room| room));
    let refused = std::panic::catch_unwind(|| tap::drain(|room| room + 1)).unwrap_err();
    println!("{}", refused.downcast_ref::<String>().unwrap());
}
"""
REFUSAL = "the callback's result must be from 0 to room"


@pytest.fixture
def contract(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    shared_library(tmp_path / "prefix/libtap.so", tmp_path / "tap.c")
    monkeypatch.setenv("PKG_CONFIG_PATH", os.fspath(tmp_path / "prefix"))
    return tmp_path / "bindgen.toml"


def test_java(contract, tmp_path):
    classes = javac(build_java(contract, tmp_path / "out"), tmp_path / "Main.java")
    done = run_main("Main", classpath=[classes], name="tap", transport="ffm")
    assert done.stdout.splitlines() == ["4", REFUSAL]


def test_python(contract, tmp_path):
    python.install(tmp_path / "out", contract)
    assert python.run_python(tmp_path / "out", "-c", PYTHON).stdout.splitlines() == ["4", REFUSAL]


def test_rust(contract, tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", os.fspath(tmp_path / "prefix"))
    crate = rust.generate(tmp_path, contract)
    answer, refusal = rust.run_program(tmp_path / "program", crate, RUST).splitlines()
    assert answer == "4"
    assert REFUSAL in refusal
