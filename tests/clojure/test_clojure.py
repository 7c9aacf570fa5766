"""Generated Clojure, loaded with reflection as an error."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from bindgen.backends.clojure import names
from bindgen.backends.clojure.project import CLOJURE_VERSION
from tests.examples.test_sqlite_java import check_notebook
from tests.examples.test_zstd_java import DATA
from tests.support import ROOT, bare_headers, hosted
from tests.support.awkward import COMMENT, awkward
from tests.support.hosted import clojure

HERE = Path(__file__).parent


def test_awkward_names_and_sizes_compile_ahead_of_time(once, tmp_path):
    compiled = f"(binding [*compile-path* {names.string(str(tmp_path))}] (compile 'org.type.edges.core))"
    how = {"folder": awkward(once), "name": "edges", "env": {"COMMENT": COMMENT, "LC_ALL": "C.UTF-8"}}
    done = clojure("-e", compiled, "-m", "awkward", path=[HERE, tmp_path], **how)
    assert "Ran 8 tests" in done.stdout
    assert (tmp_path / "org/type/edges/core/part4__init.class").exists()


def test_operators_arguments_and_tensors(once):
    folder = hosted.generated(once, ROOT / "tests/fixtures/algebra/bindgen.toml")
    assert "Ran 3 tests" in clojure("-m", "algebra-test", folder=folder, name="algebra", path=[HERE]).stdout


def test_the_sqlite_example_and_the_manual_run_on_the_packaged_jars(once, tmp_path):
    dist, file = hosted.packaged(once) / "out/dist", tmp_path / "notes.db"
    path = [dist / "sqlite-0.1.0.jar", dist / "sqlite-clojure-0.1.0.jar", ROOT / "examples/sqlite/clojure"]
    manual = re.search(r"```clojure\n(.*?)```", (ROOT / "docs/clojure.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "demo.clj").write_text(manual, "utf-8")
    done = clojure(
        "-i", tmp_path / "demo.clj", "-m", "notebook", file, folder=tmp_path, name="sqlite", path=path
    )
    assert done.stdout.startswith("42\n")
    check_notebook(done.stdout, file)


def test_the_jar_is_installed_and_deps_edn_agrees_with_its_pom(once):
    folder = hosted.packaged(once)
    installed = folder / "repository/sqlite/sqlite-clojure/0.1.0"
    for name in ("sqlite-clojure-0.1.0.jar", "sqlite-clojure-0.1.0.pom"):
        assert (installed / name).read_bytes() == (folder / "out/dist" / name).read_bytes()
    pom = ElementTree.parse(installed / "sqlite-clojure-0.1.0.pom")
    needed = {"{}/{} {}".format(*(part.text for part in each)) for each in pom.findall("{*}dependencies/*")}
    read = '(doseq [[k v] (:deps (read-string (slurp "deps.edn")))] (println k (:mvn/version v)))'
    listed = clojure("-e", read, folder=folder, name="sqlite", cwd=folder / "out/clojure").stdout
    assert (
        set(listed.splitlines())
        == needed
        == {"sqlite/sqlite 0.1.0", f"org.clojure/clojure {CLOJURE_VERSION}"}
    )


def test_the_zstd_example(once, tmp_path):
    folder = hosted.generated(once, ROOT / "examples/zstd/bindgen.toml")
    (tmp_path / "plain").write_bytes(DATA)
    (tmp_path / "packed").write_bytes(zstandard.compress(DATA))
    jobs = {"pack": "plain", "stream-pack": "plain", "unpack": "packed", "stream-unpack": "packed"}
    calls = " ".join(f'(squeeze/-main "{job}" "{source}" "{job}")' for job, source in jobs.items())
    path = [ROOT / "examples/zstd/clojure"]
    clojure("-e", f"(require 'squeeze) {calls}", folder=folder, name="zstd", path=path, cwd=tmp_path)
    for style in ("", "stream-"):
        packed = (tmp_path / f"{style}pack").read_bytes()
        assert zstandard.ZstdDecompressor().decompressobj().decompress(packed) == DATA
        assert (tmp_path / f"{style}unpack").read_bytes() == DATA


@pytest.mark.parametrize("name", bare_headers.NAMES)
def test_a_real_header_loads_cleanly(once, name):
    check = f"(require '{name}.core) (every? (comp :doc meta) (vals (ns-publics '{name}.core)))"
    assert clojure("-e", check, folder=hosted.bare(once, name), name=name).stdout == "true\n"


def test_clojure_reads_any_string_as_it_was(tmp_path):
    texts = []

    @settings(max_examples=200)
    @given(st.text(st.sampled_from('"\\u0\n\r\x00é𝄞')) | st.text())
    def collect(text):
        texts.append(text)

    collect()
    (tmp_path / "texts.clj").write_text(f"[{' '.join(map(names.string, texts))}]", "utf-8")
    show = '(println (.formatHex (java.util.HexFormat/of) (.getBytes ^String text "UTF-8")))'
    done = clojure(
        "-e", f'(doseq [text (load-file "texts.clj")] {show})', folder=tmp_path, name="none", cwd=tmp_path
    )
    assert done.stdout.splitlines() == [text.encode().hex() for text in texts]
