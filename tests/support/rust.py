"""Generating crates and building programs on them. One test run shares one target folder."""

import json
import os
import re
import shutil
from pathlib import Path

from tests.support.process import bindgen, run

_EXPECTED = re.compile(r"// error: (E\d+)")


def cargo_environment():
    target = Path(os.environ["XDG_CACHE_HOME"], "cargo-target")
    return {"CARGO_TARGET_DIR": target, "CARGO_INCREMENTAL": 0, "CARGO_TERM_COLOR": "never"}


def cargo(folder, *arguments, env=None, status=0):
    return run("cargo", *arguments, cwd=folder, env={**cargo_environment(), **(env or {})}, status=status)


def generate(folder, *source, verb="generate"):
    """Generates into `folder/bindings`, and returns the crate's folder."""
    bindgen(verb, *source, "--lang", "rust", "--out", folder / "bindings", env=cargo_environment())
    return folder / "bindings/rust"


def clippy(crate):
    cargo(crate, "clippy", "--quiet", "--", "-D", "warnings")


def application(folder, crate, source, *modules):
    """A crate that depends on `crate`, with this text or file as its `main.rs`."""
    (folder / "src").mkdir(parents=True, exist_ok=True)
    name = re.search(r'^name = (".*")', (crate / "Cargo.toml").read_text("utf-8"), re.MULTILINE)[1]
    own = re.sub(r"\W", "_", f"{name[1:-1]}_{folder.parent.name}_{folder.name}", flags=re.ASCII)
    (folder / "Cargo.toml").write_text(
        f'[package]\nname = "{own}"\nversion = "0.1.0"\nedition = "2024"\n\n'
        f"[dependencies]\n{name} = {{ path = {json.dumps(str(crate))} }}\n",
        "utf-8",
    )
    (folder / "src/main.rs").write_text(
        source if isinstance(source, str) else source.read_text("utf-8"), "utf-8"
    )
    for module in modules:
        shutil.copy(module, folder / "src")
    return folder


def _messages(folder, *arguments, status):
    done = cargo(folder, *arguments, "--quiet", "--message-format", "json", status=None)
    messages = [json.loads(line) for line in done.stdout.splitlines()]
    shown = "".join(each["message"]["rendered"] for each in messages if each["reason"] == "compiler-message")
    assert done.returncode == status, shown + done.stderr
    return messages


def build(folder, *options):
    """Builds an application, and returns a copy of its binary outside the target folder."""
    (binary,) = [
        each["executable"]
        for each in _messages(folder, "build", *options, status=0)
        if each.get("executable")
    ]
    return Path(shutil.copy(binary, folder / "program"))


def run_program(folder, crate, source):
    """What a program on `crate` prints."""
    return run(build(application(folder, crate, source))).stdout


def assert_refused(folder):
    """Asserts that the compiler finds exactly the errors that `// error: CODE` marks in `main.rs`."""
    lines = (folder / "src/main.rs").read_text("utf-8").splitlines()
    expected = {(number, code) for number, line in enumerate(lines, 1) for code in _EXPECTED.findall(line)}
    found = {
        (span["line_start"], (each["message"]["code"] or {}).get("code"))
        for each in _messages(folder, "check", status=101)
        if each["reason"] == "compiler-message" and each["message"]["level"] == "error"
        for span in each["message"]["spans"]
        if span["is_primary"]
    }
    assert found == expected, f"unexpected: {sorted(found - expected)}, missing: {sorted(expected - found)}"


def valgrind(program, *arguments):
    options = (
        "--quiet",
        "--error-exitcode=99",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite,indirect",
    )
    return run("valgrind", *options, "--show-leak-kinds=definite,indirect", program, *arguments)
