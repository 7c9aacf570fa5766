"""The libgit2 example, against git itself. Every repository is a temporary folder with no remote."""

import re
import shutil
from pathlib import Path

import pytest

from tests.examples import EXAMPLES, JavaExample
from tests.support import python, rust
from tests.support.java import compile_project, javac
from tests.support.process import bindgen, run

EXAMPLE = EXAMPLES / "libgit2"
PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture
def alone(tmp_path):
    """An environment without the user's git settings."""
    return {"HOME": tmp_path, "XDG_CONFIG_HOME": None, "GIT_CONFIG_NOSYSTEM": 1, "LC_ALL": "C.UTF-8"}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "le dépôt"


@pytest.fixture
def git(folder, alone):
    return lambda *words: run("git", "-c", "core.quotePath=false", *words, cwd=folder, env=alone).stdout


@pytest.fixture
def made_by_git(folder, git):
    (folder / "docs").mkdir(parents=True)
    git("init", "--initial-branch=main")
    git("config", "user.name", "Café")
    git("config", "user.email", "cafe@example.org")
    (folder / "docs/crème.txt").write_text("brûlée\n", encoding="utf-8")
    (folder / "list.txt").write_text("1\n2\n3\n4\n5\n6\n")
    (folder / "before.md").write_text("This text moves.\n")
    git("add", ".")
    git("commit", "-m", "First")
    git("branch", "old")
    git("tag", "-a", "v1", "-m", "A release")
    git("mv", "before.md", "moved.md")
    (folder / "list.txt").write_text("1\n2\nthree\nand\n4\n5\n6\n")
    git("commit", "-am", "Second")
    (folder / "loose.txt").write_text("untracked\n")
    return folder


@pytest.fixture
def java(once):
    def build(built):
        bindgen("generate", EXAMPLE, "--out", built / "out")
        classes = compile_project(built / "out/java", built / "classes")
        javac(built / "programs", EXAMPLE / "java", PROGRAMS / "GitSurvey.java", classpath=[classes])

    built = once("example-libgit2-java", build)
    return JavaExample("libgit", built / "classes", built / "programs")


def check_history(done, git):
    git("fsck", "--strict")
    log = git("log", "--date-order", "--format=%H|%P|%an <%ae> %at|%s", "main")
    subjects = [line.rsplit("|", 1)[1] for line in log.splitlines()]
    assert subjects == ["Serve crêpes", "Merge the drinks", "Add drinks", "Start the menu"]
    assert done.stdout == log + git("diff", "HEAD~", "HEAD") + git("status", "--short")
    assert "refused: revspec 'dessert' not found" in done.stderr


def test_java_makes_the_history_that_git_sees(java, transport, folder, git, alone):
    check_history(java.run("History", folder, transport=transport, env=alone), git)


def test_java_reads_what_git_reads(java, transport, made_by_git, git, alone):
    done = java.run("GitSurvey", "read", made_by_git, transport=transport, env=alone)
    answers = dict(re.findall(r"^\$ (.*)\n((?:[^$].*\n)+)", done.stdout, re.MULTILINE))
    assert len(answers) == 15
    assert answers == {command: git(*command.split()) for command in answers}


def test_git_reads_what_java_writes(java, transport, made_by_git, git, alone):
    java.run("GitSurvey", "write", made_by_git, transport=transport, env=alone)
    git("fsck", "--strict")
    assert git("log", "-1", "--format=%an|%s|%D") == "Café|Built|HEAD -> built, tag: v2\n"
    assert git("diff", "--name-status", "main", "built") == "A\tadded.bin\nD\tlist.txt\n"
    assert git("branch", "--format=%(refname:short)") == "built\nmain\n"
    assert git("status", "--short") == "?? loose.txt\n"
    assert git("config", "survey.count") == "-7\n"
    assert (made_by_git / "added.bin").read_bytes() == b"a\0b"


def test_misuse_from_java_gives_exceptions(java, transport, made_by_git, alone):
    (made_by_git / "moved.md").write_bytes(b"This text moves.\r\n")
    done = java.run("GitSurvey", "misuse", made_by_git, transport=transport, env=alone)
    assert dict(line.split(": ") for line in done.stdout.splitlines()) == {
        "a short id": "LibgitException",
        "an id of three bytes": "IllegalArgumentException",
        "a branch that exists": "ExistsException",
        "an entry after its walk": "IllegalStateException",
        "an entry of a cleared builder": "IllegalStateException",
        "finding renames while printing": "IllegalStateException",
        "statistics of an unmodified file": "IllegalArgumentException",
        "an author after its repository": "IllegalStateException",
    }


@pytest.mark.full
def test_rust_makes_the_history_that_git_sees(folder, git, alone, tmp_path, monkeypatch):
    rust.clippy(rust.generate(tmp_path, EXAMPLE))
    project = shutil.copytree(EXAMPLE / "rust", tmp_path / "rust")
    rust.cargo(project, "fmt", "--check")
    program = rust.build(project)
    monkeypatch.setenv("HOME", str(alone["HOME"]))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    check_history(rust.valgrind(program, folder), git)


@pytest.mark.full
def test_python_walks_the_history_that_git_made(made_by_git, git, alone, tmp_path):
    python.install(tmp_path / "out", EXAMPLE)
    done = python.run_python(tmp_path / "out", PROGRAMS / "git_log.py", made_by_git, env=alone)
    assert done.stdout == git("log", "--format=%H %an %s")
