"""A bundle runs on other machines, so it must not read files by the paths that they have on this one."""

import re
from pathlib import Path

from bindgen.compiler.script.compiled import Compiled
from bindgen.compiler.script.library.paths import PosixPath
from bindgen.compiler.script.state import _number
from bindgen.compiler.script.values import c_string
from bindgen.model.problems import BindgenError, Problem

_FIX = (
    "read the file at the top of the module, so that what it holds is saved in the bundle, "
    "or take its path as an argument"
)


def _saved(text: str) -> bytes:
    """As the state has it, within a str whose other characters are no wider."""
    if max(text) <= "\xff":
        return text.encode("latin-1")
    return b"".join(_number(ord(each)) for each in text)


def _literal(text: str) -> bytes:
    """Likewise, as the C source has it."""
    if max(text) <= "\xff":
        return c_string(text.encode("latin-1"))[:-1].encode()
    return ("{" + ", ".join(str(ord(each)) for each in text)).encode()


def refuse_local_paths(compiled: Compiled, state: bytes) -> None:
    """For a program that reads files, and holds an absolute Path or the name of an entry's folder."""
    if "files.h" not in compiled.headers:
        return
    paths = [str(each.value) for each in compiled.constants if isinstance(each.value, PosixPath)]
    for entry in compiled.entries:
        folder = str(Path(entry.location.file).absolute().parent)
        spellings = [(_saved(folder), state), (_literal(folder), compiled.source.encode())]
        named = any(re.search(re.escape(name) + rb"(?![\w.-])", text) for name, text in spellings)
        found = [folder] * (named and folder != "/") + [each for each in paths if Path(each).is_absolute()]
        if found:
            cause = f"the code reads files as it runs, and holds a path of this machine: {found[0]}"
            raise BindgenError(Problem(cause, _FIX, entry.location))
