"""Tuples, sets, maps, nested tensors and detailed errors, from each language. The programs assert."""

import shutil
from pathlib import Path

import pytest

import bindgen
from tests.support import ROOT, hosted, python, rust
from tests.support.java import run_main

LEDGER = ROOT / "tests/fixtures/ledger"
PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="module")
def wheel(once):
    return once("ledger-python", lambda folder: python.install(folder, LEDGER))


def test_python(wheel):
    assert python.run_python(wheel, PROGRAMS / "main.py").stdout == "done\n"


@pytest.mark.full
def test_python_is_typed(wheel, tmp_path):
    python.lint(wheel / "python", tmp_path, PROGRAMS / "main.py")


@pytest.mark.full
def test_java(once, transport):
    path = [hosted.generated(once, LEDGER / "bindgen.toml") / "classes"]
    assert (
        run_main(PROGRAMS / "Main.java", classpath=path, name="ledger", transport=transport).stdout
        == "done\n"
    )


@pytest.mark.full
@pytest.mark.parametrize("binary", hosted.SCALA_VERSIONS)
def test_scala(once, tmp_path, binary):
    folder = hosted.generated(once, LEDGER / "bindgen.toml")
    hosted.scalac(binary, tmp_path, folder / "scala/src", PROGRAMS / "Main.scala", path=[folder / "classes"])
    path = [folder / "classes", tmp_path, *hosted.scala_library(binary)]
    assert run_main("Main", classpath=path, name="ledger", transport="ffm").stdout == "done\n"


@pytest.mark.full
def test_clojure(once):
    folder = hosted.generated(once, LEDGER / "bindgen.toml")
    assert hosted.clojure(PROGRAMS / "main.clj", folder=folder, name="ledger").stdout == "done\n"


@pytest.mark.full
def test_rust(tmp_path):
    crate = rust.generate(tmp_path, LEDGER)
    program = rust.build(rust.application(tmp_path / "program", crate, PROGRAMS / "main.rs"))
    assert rust.valgrind(program).stdout == "done\n"
    rust.clippy(crate)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tuple = true", "entry = true", "shows 3 fields, but an entry has a key and a value"),
        ("entry = true", "entry = true\ntuple = true", "exclude each other"),
        ('KeyError = "LookupError"', 'KeyError = "Overdrawn"', "extends itself"),
        ('KeyError = "LookupError"', 'KeyError = "LookupEror"', "did you mean `LookupError`"),
        ('"status->line"', '"status->file"', "is not an integer"),
        ('"columns"] }', '"columns"], free = "free" }', "`free` does not fit"),
    ],
)
def test_a_wrong_rule_is_refused(tmp_path, old, new, message):
    contract = Path(shutil.copytree(LEDGER, tmp_path / "ledger"), "bindgen.toml")
    contract.write_text(contract.read_text().replace(old, new))
    with pytest.raises(bindgen.BindgenError, match=message):
        bindgen.generate(contract, lang="python", out=tmp_path / "out")


@pytest.mark.full
def test_cpp_sources(tmp_path):
    (tmp_path / "digits.h").write_text("int digits(int number);")
    (tmp_path / "digits.cpp").write_text(
        "#include <sstream>\n"
        'extern "C" int digits(int n) { std::ostringstream s; s << n; return s.str().size(); }'
    )
    (tmp_path / "bindgen.toml").write_text('name = "digits"\nheaders = "digits.h"\nsources = "digits.cpp"')
    python.install(tmp_path / "out", tmp_path)
    assert (
        python.run_python(tmp_path / "out", "-c", "import digits; print(digits.digits(-120))").stdout == "4\n"
    )
    program = 'fn main() { print!("{}", digits::digits(-120)) }'
    assert rust.run_program(tmp_path / "program", rust.generate(tmp_path, tmp_path), program) == "4"
