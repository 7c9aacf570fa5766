"""What each language adds: fetching, recording, functions as blocks, and predictors."""

import re
import shutil
import zipfile

import pytest

from tests.ndcore.zoo import FORMAT1, PROGRAMS, in_rust, manual
from tests.support import rust

SOUND = "green 4"
GRAPH = "strongest/1.10/graph.safetensors"
# Each manner of the server, and a pattern for what comes of it. AT stands for the zoo's address.
ANSWERS = {
    "sound": SOUND,
    "sound/": SOUND,
    "mes modèles": SOUND,
    "mes%20mod%C3%A8les": SOUND,
    "moved": SOUND,
    "private?token=1": SOUND,
    "private": "Io: cannot fetch AT/index.json: HTTP status 403",
    "404": f"Io: cannot fetch AT/{GRAPH}: HTTP status 404",
    "500": "Io: cannot fetch AT/index.json: HTTP status 500",
    "loop": "Io: cannot fetch AT/index.json: too many redirects",
    "to-file": "Io: cannot fetch AT/index.json: .+",
    "silent": "Io: cannot fetch AT/index.json: .+",
    "dropped": f"Io: cannot fetch AT/{GRAPH}: .*(ended|EOF).*",
    "dropped-index": "Io: cannot fetch AT/index.json: .*(ended|EOF).*",
    "stalled": "Io: cannot fetch AT/.*(timed out|timeout).*",
    "cut": f"Format: .*AT: strongest 1.10: {GRAPH} is truncated: .*",
    "flipped": f"Format: .*AT: strongest 1.10: {GRAPH} has the wrong checksum: .*",
    "endless": f"Format: .*AT: strongest 1.10: {GRAPH} is too long: .*",
}
CHECKS = re.findall(r"public static void (\w+)", (PROGRAMS / "ZooChecks.java").read_text())


def local_answers(folder):
    shutil.copytree(FORMAT1, folder / "format1")
    with zipfile.ZipFile(folder / "models.jar", "w", zipfile.ZIP_DEFLATED) as archive:
        for each in FORMAT1.rglob("*.*"):
            archive.write(each, each.relative_to(FORMAT1))
            archive.write(each, f"é/inner/{each.relative_to(FORMAT1)}")
    (folder / "cut.zip").write_bytes((folder / "models.jar").read_bytes()[:200])
    return {
        f"{folder}/format1": SOUND,
        f"{folder}/models.jar": SOUND,
        f"{folder}/models.jar!/é/inner/": SOUND,
        f"{folder}/models.jar!/other": "Io: cannot fetch AT/index.json: there is no such file",
        f"{folder}/missing": "Io: cannot fetch AT/index.json: there is no such file",
        f"{folder}/cut.zip": "Io: cannot fetch AT!/index.json: .*(?i:zip).*",
    }


@pytest.mark.parametrize("language", ["python", "java", "java-17", in_rust("rust")])
def test_every_location_gives_a_model_or_a_clear_error(request, language, server, secure_server, tmp_path):
    answers = {f"{server.address}/{manner}": answer for manner, answer in ANSWERS.items()}
    answers[f"{secure_server.address}/sound"] = "Io: cannot fetch AT/index.json: .*(?i:certificat).*"
    answers |= local_answers(tmp_path / "mes modèles")
    runner, program, how = {
        "python": ("python", PROGRAMS / "client.py", {}),
        "java": ("java", "Client", {}),
        "java-17": ("java", "Client", {"transport": "jna"}),
        "rust": ("rust_program", "client", {}),
    }[language]
    caches = tmp_path / "le dépôt"
    lines = request.getfixturevalue(runner)(program, caches, *answers, **how).stdout.splitlines()
    wrong = {
        location: line
        for (location, answer), line in zip(answers.items(), lines, strict=True)
        if not re.fullmatch(answer.replace("AT", re.escape(location)), line)
    }
    assert wrong == {}
    assert list(caches.rglob("*.part")) == []


def test_java(java, transport):
    lines = java("checks.Suite", "ZooChecks", transport=transport, path=[FORMAT1.parent]).stdout.splitlines()
    assert sorted(lines) == sorted(f"{each} ok" for each in CHECKS)


@pytest.mark.full
def test_rust(rust_program):
    assert rust_program("checks", FORMAT1).stdout == "0 bytes are in use\n"


@pytest.mark.full
def test_rusts_zoo_is_clean_under_clippy(crate):
    rust.cargo(crate, "clippy", "--quiet", "--features", "zoo", "--", "-D", "warnings")


def test_scala(scala):
    assert scala("Checks", FORMAT1).stdout == "0 bytes are in use\n"


@pytest.fixture(scope="module")
def manual_folder(python, tmp_path_factory):
    """Where the manual's Python has published its zoo."""
    folder = tmp_path_factory.mktemp("manual")
    (folder / "manual.py").write_text(manual("python"))
    python("manual.py", cwd=folder)
    return folder


@pytest.mark.parametrize(
    ("runner", "program"), [("java", "Manual"), ("scala", "Manual"), in_rust("rust_program", "manual")]
)
def test_the_manual(request, manual_folder, runner, program):
    assert request.getfixturevalue(runner)(program, cwd=manual_folder).stdout == "green\n"


def test_clojure_and_its_manual(clojure_main, manual_folder):
    shutil.copytree(FORMAT1, manual_folder / "zoo1")
    (manual_folder / "manual.clj").write_text(manual("clojure"))
    printed = clojure_main("-i", "manual.clj", "-i", PROGRAMS / "checks.clj", cwd=manual_folder).stdout
    assert printed == "green\nepoch 1, batch 1/1: loss 4.0000\n0 bytes are in use\n"
