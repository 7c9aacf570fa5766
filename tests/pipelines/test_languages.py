"""One pipeline from C and from each language. The programs assert."""

import tomllib
from pathlib import Path

import pytest

from tests.support import hosted, python, rust
from tests.support.java import run_main
from tests.support.process import bindgen, run

HERE = Path(__file__).parent
PROGRAMS = HERE / "programs"
ENTRIES = "bill,parse,positions,stocked,find,chunks,depth,boxed,Till"


def c_program(output, main, bundles, *flags):
    """Builds a program on bundles with `cc` alone."""
    contracts = {folder: tomllib.loads((folder / "bindgen.toml").read_text("utf-8")) for folder in bundles}
    sources = [folder / each for folder, contract in contracts.items() for each in contract["sources"]]
    libraries = [f"-l{each}" for contract in contracts.values() for each in contract["link"]]
    includes = [
        f"-I{folder / each}"
        for folder in bundles
        for each in (".", *contracts[folder].get("include_dirs", ()))
    ]
    run("cc", "-Wall", "-Wextra", "-Werror", *flags, *includes, main, *sources, *libraries, "-o", output)
    return output


@pytest.fixture(scope="module")
def shop(once):
    return (
        once("shop", lambda folder: bindgen("compile", f"{HERE}/shop/shop.py:{ENTRIES}", "--out", folder))
        / "c"
    )


@pytest.fixture(scope="module")
def jvm(once, shop):
    return once("shop-jvm", lambda folder: hosted.build_java(folder, shop))


@pytest.mark.parametrize(
    "flags",
    [
        "-O0",
        pytest.param("-O2 -std=c99", marks=pytest.mark.full),
        pytest.param("-g -fsanitize=address,undefined -fno-sanitize-recover=all", marks=pytest.mark.full),
        pytest.param("-g -fsanitize=thread", marks=pytest.mark.full),
    ],
)
def test_c(shop, tmp_path, flags):
    program = c_program(tmp_path / "main", PROGRAMS / "main.c", [shop], *flags.split())
    assert run(program).stdout == "done\n"
    assert "python" not in run("ldd", program).stdout


def test_the_header_suits_cpp(shop):
    run("c++", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-x", "c++", shop / "shop.h")


@pytest.mark.parametrize("transport", ["jna", pytest.param("ffm", marks=pytest.mark.full)])
def test_java(jvm, transport):
    options = ("-Dfile.encoding=UTF-8",)
    done = run_main(
        PROGRAMS / "Main.java", classpath=[jvm / "classes"], name="shop", transport=transport, options=options
    )
    assert done.stdout == "done\n"


@pytest.mark.full
@pytest.mark.parametrize("binary", hosted.SCALA_VERSIONS)
def test_scala(jvm, tmp_path, binary):
    hosted.scalac(binary, tmp_path, jvm / "scala/src", PROGRAMS / "Main.scala", path=[jvm / "classes"])
    path = [jvm / "classes", tmp_path, *hosted.scala_library(binary)]
    assert run_main("Main", classpath=path, name="shop", transport="ffm").stdout == "done\n"


@pytest.mark.full
def test_clojure(jvm):
    assert hosted.clojure(PROGRAMS / "main.clj", folder=jvm, name="shop").stdout == "done\n"


@pytest.mark.full
def test_rust(shop, tmp_path):
    crate = rust.generate(tmp_path, shop)
    program = rust.build(rust.application(tmp_path / "program", crate, PROGRAMS / "main.rs"))
    assert rust.valgrind(program).stdout == "done\n"
    rust.clippy(crate)


@pytest.mark.full
def test_python(shop, tmp_path):
    python.install(tmp_path, shop)
    assert python.run_python(tmp_path, PROGRAMS / "main.py").stdout == "done\n"
    python.lint(tmp_path / "python", tmp_path / "cache", PROGRAMS / "main.py")
