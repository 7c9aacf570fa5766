"""Copies of the fixtures, with other contracts."""

import json
import re
import shutil
from pathlib import Path

from tests.support.process import run

PORTED = Path(__file__).parent / "ported"
SIX = ["linux-x86_64", "linux-aarch64", "macos-x86_64", "macos-aarch64", "windows-x86_64", "windows-aarch64"]


def retargeted(source, folder, targets, *, without=(), keys="", tables=""):
    """A copy of a contract's folder, less the top-level keys `without`, and with `keys` and `tables`."""
    shutil.copytree(source, folder, dirs_exist_ok=True)
    text = (folder / "bindgen.toml").read_text()
    for key in ("targets", *without):
        text = re.sub(rf"^{key} = .*\n", "", text, count=1, flags=re.MULTILINE)
    for system in ("linux", "macos"):
        if not any(system in each for each in targets):
            text = re.sub(rf"\[platforms\.{system}\]\n.*\n", "", text)
    (folder / "bindgen.toml").write_text(f"targets = {json.dumps(targets)}\n{keys}\n{text}\n{tables}")
    return folder


def contract(folder, header, rules, name="demo"):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.h").write_text(header)
    (folder / "bindgen.toml").write_text(f'name = "{name}"\nheaders = ["{name}.h"]\n{rules}')
    return folder


def shared_library(file, source, compiler=("cc",)):
    file.parent.mkdir(exist_ok=True)
    code = file.with_name(f"{file.name}.c")
    code.write_text(source)
    run(*compiler, "-shared", "-fPIC", "-O2", code, "-o", file)
    return file
