"""A model as an op. The model compiler's bundle is kept in the cache, under a name that each use replaces."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from bindgen.build.cache import cache_folder, cache_key
from bindgen.build.output import reporting_file_errors, write_tree
from bindgen.compiler.script.boundary.ops import Packed
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.ops.functions import signature_of
from bindgen.compiler.script.ops.glue import Glue, Model
from bindgen.compiler.script.ops.objects import Op
from bindgen.model.api import Api
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.templating import TEMPLATES, render

_NAME = "zzmodelzz"
_WEIGHTS = "weights.safetensors"
_COMPILER = Path(__file__).resolve().parents[2]
_ERRORS = {"BadInput": ValueError, "NoMemory": MemoryError}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _compiler_digest() -> str:
    folders = [each for each in _COMPILER.iterdir() if each.name not in ("script", "__pycache__")]
    folders += [TEMPLATES / "c" / "model", TEMPLATES.parent / "c_api" / "kernels"]
    files = [each for folder in sorted(folders) for each in (folder, *sorted(folder.rglob("*")))]
    return cache_key([_digest(each) for each in files if each.is_file() and each.suffix != ".pyc"])


def _locations(message: Any) -> Iterator[str]:
    """The files of an ONNX model's external data."""
    if message.DESCRIPTOR.name == "TensorProto":
        yield from (each.value for each in message.external_data if each.key == "location")
        return
    for described, value in message.ListFields():
        if described.message_type:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from _locations(each)


def _content_key(path: Path) -> list[str]:
    """What cannot be read is left for the compiler to explain."""
    import onnx
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

    key = []
    with suppress(OSError, DecodeError):
        key.append(hashlib.sha256(content := path.read_bytes()).hexdigest())
        for name in sorted(set(_locations(onnx.ModelProto.FromString(content)))):
            key.append(_digest(path.parent / name) if (path.parent / name).is_file() else "")
    return key


def cached_bundle(path: Path, shape: Any) -> Path:
    with reporting_file_errors(Path("the cache")):
        folder = cache_folder("models") / cache_key(
            _compiler_digest(), _content_key(path), sorted(shape.items())
        )
        if not folder.exists():
            from bindgen.compiler.pipeline import compile_file  # It loads every operator.

            files = compile_file(path, _NAME, shape, portable=False)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                write_tree(made := Path(scratch, "made"), files)
                try:
                    made.rename(folder)
                except OSError:
                    if not folder.exists():
                        raise
    return folder


def model_op(api: Api, folder: Path, title: str, where: Location) -> Op:
    """`api` is that of the bundle in `folder`."""
    run = next(each for each in api.functions if each.c_name == f"{_NAME}_model_run")
    try:
        glue = Glue(api, run, title, Model(_ERRORS))
    except Unsupported as problem:
        fix = "export it with float32 inputs and outputs"
        raise BindgenError(Problem(f"the model cannot be an op: {problem.cause}", fix, where)) from None
    ports = json.loads((folder / "signature.json").read_text(encoding="utf-8"))["inputs"]
    names = [each["name"] for each in ports]
    if not all(name.isidentifier() and name.isascii() and name[0] != "_" for name in names):
        names = [each["identifier"] for each in ports]
    code = {
        p.name: p.read_text(encoding="utf-8")
        for p in sorted(folder.iterdir())
        if p.suffix in (".c", ".h", ".inc")
    }
    has_weights = (folder / _WEIGHTS).exists()

    def packed(name: str) -> Packed:
        def renamed(text: str) -> str:
            return (
                text.replace(_NAME, name)
                .replace(_NAME.upper(), name.upper())
                .replace(_WEIGHTS, f"{name}_{_WEIGHTS}")
            )

        view = {"name": _NAME, "includes": [f'"{_NAME}.h"'], "init": None, "model": {"weights": has_weights}}
        files: dict[str, str | bytes] = {renamed(file): renamed(text) for file, text in code.items()}
        sources = tuple(file for file in files if file.endswith(".c"))
        data = {renamed(_WEIGHTS): (folder / _WEIGHTS).read_bytes()} if has_weights else {}
        text = renamed(render("c/op/glue.c.j2", glue=glue, **view))
        return Packed(text, f"{name}_open", files | data, sources, tuple(data), link=("m", "pthread"))

    signature = signature_of(glue, names)
    return Op(title, signature, dict(zip(signature.parameters, glue.types, strict=True)), glue.result, packed)
