"""The frozen zoo and its servers, and the programs of this folder and of examples/digits, compiled once."""

import json
import re
import shutil
import ssl
import sys
from pathlib import Path

import pytest

from tests.ndcore.zoo import DIGITS, FORMAT1, PROGRAMS, manual
from tests.ndcore.zoo.server import serving
from tests.support import ROOT, rust
from tests.support.hosted import QUICK, clojure, scala_library, scalac
from tests.support.java import javac, run_main, write_files
from tests.support.process import run


@pytest.fixture
def server():
    with serving(FORMAT1) as made:
        yield made


@pytest.fixture(scope="session")
def certificate(once):
    """A folder with a key, and a certificate for the loopback address that nobody trusts."""
    subject = ("-subj", "/CN=zoo", "-addext", "subjectAltName=IP:127.0.0.1")
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem")
    return once(
        "zoo-tls", lambda at: run("openssl", "req", "-x509", *key, *subject, "-out", "cert.pem", cwd=at)
    )


@pytest.fixture
def secure_server(server, certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate / "cert.pem", certificate / "key.pem")
    with serving(FORMAT1, tls, server.address) as made:
        yield made


@pytest.fixture(scope="session")
def python(python_site):
    def python(program, *arguments, **how):
        return run(sys.executable, program, *arguments, env={"PYTHONPATH": python_site}, **how)

    return python


@pytest.fixture(scope="session")
def java(once, jar):
    def build(folder):
        main = f"public static void main(String[] arguments) {{\n{manual('java')}}}"
        write_files(folder, {"Manual.java": f"import ndcore.*;\nclass Manual {{ {main} }}"})
        sources = folder, ROOT / "tests/java/safe/Suite.java", PROGRAMS, DIGITS / "java"
        javac(folder, *sources, classpath=[jar])

    def java(main, *arguments, transport="ffm", path=(), **how):
        path = [jar, once("zoo-java", build), *path]
        how |= {"name": "ndcore", "transport": transport, "options": QUICK, "env": {"LC_ALL": "C.UTF-8"}}
        return run_main(main, *arguments, classpath=path, **how)

    return java


@pytest.fixture(scope="session")
def scala(once, jar, scala_jar):
    def build(folder):
        source = (
            "import ndcore.scaladsl._\nobject Manual { def main(args: Array[String]): Unit =\n"
            f"scala.util.Using.resource(NDManager()) {{ implicit manager =>\n{manual('scala')}}} }}"
        )
        write_files(folder, {"Manual.scala": source})
        scalac("2.13", folder, folder, PROGRAMS, DIGITS / "scala", path=[jar, scala_jar])

    def scala(main, *arguments, **how):
        path = [jar, scala_jar, once("zoo-scala", build), *scala_library("2.13")]
        return run_main(
            main, *arguments, classpath=path, name="ndcore", transport="ffm", options=QUICK, **how
        )

    return scala


@pytest.fixture(scope="session")
def clojure_main(jar, clojure_jar):
    def main(*arguments, **how):
        path = [jar, clojure_jar, DIGITS / "clojure"]
        return clojure(*arguments, folder=DIGITS, name="ndcore", path=path, **how)

    return main


@pytest.fixture(scope="session")
def rust_program(once, crate):
    def build(folder):
        shutil.copytree(DIGITS / "rust/src", folder / "src")
        manifest = (DIGITS / "rust/Cargo.toml").read_text("utf-8")
        main = f"fn main() -> ndcore::Result<()> {{\n{manual('rust')}Ok(()) }}"
        files = {f"src/bin/{each.name}": each.read_bytes() for each in PROGRAMS.glob("*.rs")}
        files["Cargo.toml"] = manifest.replace('"../bindings/rust"', json.dumps(str(crate)))
        write_files(folder, {**files, "src/bin/manual.rs": main})
        done = rust.cargo(folder, "build")
        assert not re.search("^warning", done.stderr, re.MULTILINE), done.stderr
        for each in (folder / "src/bin").iterdir():
            shutil.copy(Path(rust.cargo_environment()["CARGO_TARGET_DIR"], "debug", each.stem), folder)

    return lambda name, *arguments, **how: run(once("zoo-rust", build) / name, *arguments, **how)
