"""The contract's [package], and the project files and wheel that it fills."""

import json
import re
import sys
import tomllib
import zipfile
from email.utils import getaddresses
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from packaging.metadata import Metadata

import bindgen
from bindgen import BindgenError, contract
from bindgen.backends.about import pom_about, toml
from bindgen.build.release import check_release
from tests.publishing import DESCRIPTION, TEXTS, TINY, describe
from tests.support import ROOT
from tests.support.process import run
from tests.support.rust import cargo


def files(folder):
    return {each.relative_to(folder): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def pom(library):
    return ElementTree.fromstring(f"<project>{pom_about(library, 'Java')}</project>")


@pytest.fixture(scope="module")
def generated(once):
    return once("tiny-generated", lambda out: bindgen.generate(TINY, lang="all", out=out))


@pytest.mark.parametrize("folder", ["java", "scala/2.13", "scala/3", "clojure"])
def test_a_pom_has_what_central_requires(generated, folder):
    root = ElementTree.parse(generated / folder / "pom.xml")

    def texts(path):
        return [each.text for each in root.findall(path, {"": "http://maven.apache.org/POM/4.0.0"})]

    assert texts("description") == [DESCRIPTION.replace("${", "${dollar}{")]
    assert texts("url") == ["https://example.org/tiny?a=1&b=2"]
    assert texts("licenses/license/name") == ["MIT", "Apache-2.0"]
    assert texts("developers/developer/name") == ['Example, "R&D" é', "The tiny project"]
    assert texts("scm/connection") == ["scm:git:https://example.org/git/tiny.git"]


def test_cargo_reads_the_manifest(generated):
    done = cargo(generated / "rust", "metadata", "--no-deps", "--format-version", "1")
    (crate,) = json.loads(done.stdout)["packages"]
    assert done.stderr == ""
    assert (crate["description"], crate["license"]) == (DESCRIPTION, "MIT OR Apache-2.0")
    assert crate["authors"] == ['Example, "R&D" é <tiny@example.org>', "The tiny project"]


def test_the_wheel_says_what_hatchling_would(tmp_path):
    (ours,) = bindgen.package(TINY, lang="python", out=tmp_path).artifacts
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=tmp_path / "python")
    (theirs,) = tmp_path.glob("python/dist/*.whl")
    for file in (ours, theirs):
        with zipfile.ZipFile(file) as wheel:
            said = Metadata.from_email(wheel.read("tiny_c-1.2.3.dist-info/METADATA"), validate=True)
            texts = {
                name: wheel.read(f"tiny_c-1.2.3.dist-info/licenses/{name}") for name in said.license_files
            }
        assert texts == {f"licenses/{name}": text for name, text in TEXTS.items()}
        assert (said.name, said.summary, said.license_expression) == (
            "tiny-c",
            DESCRIPTION,
            "MIT OR Apache-2.0",
        )
        assert getaddresses([said.author_email]) == [('Example, "R&D" é', "tiny@example.org")]
        assert said.project_urls["Repository"] == "https://example.org/git/tiny.git"
        assert said.description.strip() == (TINY / "README.md").read_text("utf-8").strip()


def test_output_depends_on_neither_the_folder_nor_line_ends(generated, project, tmp_path):
    for name in ("bindgen.toml", "LICENSE", "OTHER", "README.md"):
        (project / name).write_bytes(b"\xef\xbb\xbf" + (project / name).read_bytes().replace(b"\n", b"\r\n"))
    bindgen.generate(project, lang="all", out=tmp_path / "out")
    assert files(tmp_path / "out") == files(generated)


@pytest.mark.parametrize(
    ("expression", "names"),
    [
        ("mit and zlib", ["MIT AND Zlib"]),
        ("(MIT OR Zlib) AND ISC", ["(MIT OR Zlib) AND ISC"]),
        ("MIT OR Apache-2.0 WITH LLVM-exception", ["MIT", "Apache-2.0 WITH LLVM-exception"]),
    ],
)
def test_a_pom_lists_only_choices_apart(project, expression, names):
    library = contract.load(describe(project, f'license = "{expression}"')).library
    assert [each.text for each in pom(library).findall("licenses/license/name")] == names


def test_cargo_gets_terms_of_ones_own_as_a_file(project):
    file = describe(project, 'license = "LicenseRef-Tiny"\nlicense_files = "LICENSE"')
    bindgen.generate(file, lang="rust", out=project / "out")
    crate = tomllib.loads((project / "out/rust/Cargo.toml").read_text())["package"]
    assert "license" not in crate
    assert (project / "out/rust" / crate["license-file"]).read_bytes() == TEXTS["LICENSE"]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("<&\"'\\${}\n\t")))
def test_text_stays_text(project, text):
    library = contract.load(
        describe(project, f"description = {json.dumps('a' + text, ensure_ascii=False)}")
    ).library
    line = " ".join(f"a{text}".split())
    assert pom(library).findtext("description").replace("${dollar}", "$") == line
    assert tomllib.loads(f"key = {toml(library.about.description)}")["key"] == line


@pytest.mark.parametrize(
    ("package", "message"),
    [
        ('license = "Apache 2"', "not an SPDX licence expression"),
        ('license_files = "COPYING"', "cannot read .*COPYING"),
        ('license_files = "."', "cannot read"),
        ('license_files = "latin1"', "not UTF-8"),
        ('license_files = ["LICENSE", "./LICENSE"]', "another file called LICENSE"),
        ('notices = { "a/b" = "OTHER" }', "cannot hold a file called"),
        ('description = "bell \\u0007"', r"U\+0007"),
        ('homepage = "example.org"', "not a public web address"),
        ('repository = "https://me:word@example.org/foo"', "not a public web address"),
        ('authors = "Name <address"', "not an author"),
    ],
)
def test_bad_metadata_is_refused_at_its_line(project, package, message):
    (project / "latin1").write_bytes("©".encode("latin-1"))
    with pytest.raises(BindgenError, match=f"(?s)bindgen.toml:5.*{message}"):
        bindgen.generate(describe(project, package), out=project / "out")
    assert not (project / "out").exists()


def test_a_release_names_all_that_is_missing(project):
    with pytest.raises(BindgenError) as refusal:
        bindgen.package(describe(project, ""), lang="all", out=project / "out", release=True)
    assert re.findall(r"add `(\w+)", str(refusal.value)) == ["license", "authors", "repository", "license"]
    assert not (project / "out").exists()


def test_a_release_holds_no_path_of_this_machine(project):
    library, out = project / "libtiny.so", project / "out"
    run("cc", "-shared", "-fPIC", project / "tiny.c", "-o", library)
    with pytest.raises(BindgenError, match="this machine's path"):
        bindgen.package(project, lang="python", out=out, library=library, release=True)
    bindgen.package(project, lang="python", out=out, library=library.name, bundle=[library], release=True)
    file = project / "bindgen.toml"
    file.write_text(file.read_text("utf-8").replace('sources = "tiny.c"', 'bundle = "libtiny.so"'), "utf-8")
    bindgen.generate(project, lang="all", out=out)
    assert [name for name, text in files(out).items() if project.parent.name.encode() in text] == []


def test_the_manuals_contract_is_fit_for_a_release(project):
    text = re.search(r"```toml\n(.*?)```", (ROOT / "docs/publishing.md").read_text("utf-8"), re.DOTALL)[1]
    (project / "bindgen.toml").write_text(text)
    (project / "third_party").mkdir()
    (project / "third_party/zlib.txt").write_text("terms")
    library = contract.load(project / "bindgen.toml").library
    check_release(library, ["java", "rust", "python"])
    assert sorted(library.about.files) == ["licenses/LICENSE", "licenses/NOTICE-zlib.txt"]
