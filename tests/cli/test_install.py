"""Installed outside the checkout, bindgen generates what the checkout does."""

import shutil
import sys

import pytest

from tests.cli.tally import contents
from tests.support import ROOT
from tests.support.process import bindgen, run


@pytest.fixture
def clone(tmp_path):
    """A repository of the working tree, so that changes not yet committed are tested too."""
    folder = tmp_path / "clone"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]):
        run(*git, *command, cwd=folder)
    return folder


def wheel(clone):
    """Built from the sdist, so a file that either leaves out is missed."""
    run(sys.executable, "-m", "build", "--no-isolation", cwd=clone)
    [built] = clone.glob("dist/*-py3-none-any.whl")
    return built


def git_url(clone):
    return f"git+{clone.as_uri()}"


def assert_generates_the_same(program, tally, env):
    bindgen("generate", "--lang", "all", "--out", "expected", cwd=tally)
    run(program, "generate", "--lang", "all", cwd=tally, env=env)
    assert contents(tally / "bindings") == contents(tally / "expected")
    bindgen("generate", "ndcore", "--lang", "rust", "--out", "expected-ndcore", cwd=tally)
    run(program, "generate", "ndcore", "--lang", "rust", "--out", "ndcore-out", cwd=tally, env=env)
    assert contents(tally / "ndcore-out") == contents(tally / "expected-ndcore")


@pytest.mark.parametrize("requirement", [wheel, pytest.param(git_url, marks=pytest.mark.full)])
def test_installed_beside_our_dependencies(requirement, clone, tally, tmp_path):
    site = tmp_path / "site"
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, requirement(clone))
    shutil.rmtree(clone)
    env = {"PYTHONPATH": site}
    where = "from bindgen.templating import TEMPLATES; print(TEMPLATES)"
    assert run(sys.executable, "-c", where, cwd=tally, env=env).stdout == f"{site}/bindgen/templates\n"
    assert_generates_the_same(site / "bin/bindgen", tally, env)


@pytest.mark.full
def test_declared_dependencies_are_enough(clone, tally, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", git_url(clone))
    assert_generates_the_same(tmp_path / "venv/bin/bindgen", tally, {"PYTHONPATH": None})
