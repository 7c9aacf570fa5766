"""`compile`."""

import keyword
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from bindgen.api.commands import kept_notes, package_source
from bindgen.api.results import Result
from bindgen.api.source import Source, StrPath
from bindgen.build.languages import select
from bindgen.build.output import check_output, reporting_file_errors, write_output, write_tree
from bindgen.build.tools import require
from bindgen.model.problems import BindgenError, Location, Problem, installing

FOLDER = "c"

_SCRIPT = re.compile(r"(?P<file>.*\.py)(:+(?P<entries>[^:/]*))?", re.DOTALL | re.IGNORECASE)
_Shapes = Mapping[str, int | Sequence[int | str]]

# Its header would hide one of C's own, or its symbols would be the runtime's.
_TAKEN_NAMES = """
alloca assert bg endian errno fcntl features float inttypes limits math ndk pthread sched stdarg stdbool
stddef stdint stdio stdlib string strings time unistd
"""


def compile(
    source: StrPath,
    *,
    name: str | None = None,
    lang: str | Iterable[str] = (),
    out: StrPath = "bindings",
    shape: Mapping[str, int | Sequence[int | str]] | None = None,
    portable: bool = False,
    install: bool = False,
) -> Result:
    """Compiles a model, or `file.py:entry`, to C in `out/c/`, and packages it as `package` does.

    `shape` gives the size of a model's dimension, or the shape of an input, by its name.
    """
    path, folder, languages = Path(source), Path(out), select(lang) if lang else ()
    script = None if path.suffix.lower() != ".py" and path.is_file() else _SCRIPT.fullmatch(str(path))
    if not script and (path.is_dir() or not path.exists()):
        cause = f"cannot read the model or pipeline: {'it is a folder' if path.is_dir() else 'no such file'}"
        fix = "give the path of a model, or of a Python file with an entry, as in pipeline.py:predict"
        raise BindgenError(Problem(cause, fix, Location(str(path))))
    name = bundle_name(name, Path(script["file"]).stem) if script else bundle_name(name, path.stem, "model")
    require(*(tool for language in languages for tool in language.tools if not tool.optional))
    if not script:
        bundled = _compile_model(path, name, shape or {}, portable)
    elif shape or portable:
        fix = "remove it" if portable else "give the shape where the pipeline loads its model"
        raise BindgenError(Problem(f"--{'portable' if portable else 'shape'} is only for a model", fix))
    else:
        bundled = _compile_python(Path(script["file"]), re.findall(r"[^,\s]+", script["entries"] or ""), name)
    files = {f"{FOLDER}/{file}": text for file, text in bundled.items()}
    if not languages:
        notes = kept_notes(write_output(folder, {FOLDER: files}))
        if install:
            notes += ("there is no jar to install without --lang, such as --lang java",)
        return Result(str(path), folder, (FOLDER,), tuple(files), (), notes=notes)
    check_output(folder, {FOLDER: files})
    with reporting_file_errors(folder), tempfile.TemporaryDirectory(prefix="bindgen-") as scratch:
        write_tree(Path(scratch), files)
        bundle = Source([Path(scratch, FOLDER)])
        result = package_source(bundle, languages, folder, {FOLDER: files}, install=install)
    return replace(
        result, source=str(path), languages=(FOLDER, *result.languages), files=(*files, *result.files)
    )


def _compile_model(path: Path, name: str, shape: _Shapes, portable: bool) -> dict[str, str | bytes]:
    if not all(map(find_spec, ("onnx", "numpy"))):
        raise BindgenError(Problem("compiling needs ONNX and NumPy", installing("onnx")))
    from bindgen.compiler.pipeline import compile_file  # It loads ONNX and NumPy.

    return compile_file(path, name, shape, portable)


def _compile_python(path: Path, entries: Sequence[str], name: str) -> dict[str, str | bytes]:
    from bindgen.compiler.script.boundary import bundle, loading  # They load the whole compiler.

    with loading.imported(path) as module:
        return bundle.bundle_files(name, loading.exports_of(module, entries, path))


def bundle_name(given: str | None, stem: str, kind: str = "pipeline") -> str:
    """The name that was given, or else one made from a file's."""
    return _checked(given) if given is not None else _name_of(stem, kind)


def _checked(name: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise BindgenError(
            Problem(f"the name {name!r} is not a lower-case identifier", "give one such as my_model")
        )
    if _is_taken(name):
        raise BindgenError(Problem(f"C already uses the name {name}", f"give another, such as my_{name}"))
    return name


def _name_of(stem: str, kind: str) -> str:
    name = re.sub("[^a-z0-9]+", "_", stem.lower()).strip("_")
    usable = name[:1].isalpha() and not _is_taken(name) and not keyword.iskeyword(name)
    return name if usable else f"{kind}_{name}".strip("_")


def _is_taken(name: str) -> bool:
    return name in _TAKEN_NAMES.split() or name.startswith(("bg_", "ndk_"))
