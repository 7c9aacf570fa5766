"""Packaging for Python, linting the result, and running programs on it in processes of their own."""

import sys
import zipfile

from tests.support.process import bindgen, run


def install(folder, *source):
    """Packages `source` into `folder`, and unpacks the wheel in `folder / "site"`."""
    bindgen("package", *source, "--lang", "python", "--out", folder)
    (wheel,) = (folder / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")


def run_python(folder, *arguments, env=None, **how):
    """Runs Python on what `install` left. A warning, or an exception that nobody could catch, fails it."""
    environment = {"PYTHONPATH": folder / "site", "PYTHONUTF8": 1, **(env or {})}
    done = run(sys.executable, "-X", "dev", "-W", "error", *arguments, env=environment, **how)
    assert "Exception ignored" not in done.stderr, done.stderr
    return done


def lint(project, cache, *programs):
    """Checks a generated project, and programs that use it, with ruff and `mypy --strict`."""
    run(sys.executable, "-m", "ruff", "check", "--no-cache", "--output-format=concise", ".", cwd=project)
    run(sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache, "src", *programs, cwd=project)
