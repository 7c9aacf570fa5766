"""Builds a program into an extension module, in the cache.

The runtime and the bridge in `native/` are compiled once, and linked into each program.
"""

import ctypes
import hashlib
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bindgen.build.cache import cache_folder, cache_key, making
from bindgen.build.output import reporting_file_errors, write_tree
from bindgen.build.tools import c_compiler, run
from bindgen.compiler.script.boundary.ops import Packed
from bindgen.compiler.script.compiled import Compiled
from bindgen.compiler.script.sources import includes, libraries, runtime_files
from bindgen.model.problems import BindgenError, Problem

LIBRARY = "program.so"

_FLAGS = ("-O2", "-fPIC", "-pthread", "-ffp-contract=off", "-fvisibility=hidden", "-ffunction-sections")
_SANITIZERS = ("-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# A sanitizer that was loaded into this Python has no business in the compiler.
_ENVIRONMENT = {"LD_PRELOAD": ""}
_CXX = (".cpp", ".cc", ".cxx")


@dataclass(frozen=True)
class _Unit:
    """One source, with every file that it may read."""

    name: str
    files: Mapping[str, str | bytes]
    flags: tuple[str, ...]


def sanitizing() -> bool:
    return os.environ.get("BINDGEN_SCRIPT_SANITIZE") == "1"


def build(compiled: Compiled, ops: Sequence[tuple[int, Packed]]) -> Path:
    """The folder of `LIBRARY` and the ops' data."""
    flags = _FLAGS + (_sanitizers() if sanitizing() else ())
    bridge = _bridge(frozenset(runtime_files(compiled.headers)))
    own = {"program.c": compiled.source, "openers.c": _openers(ops), **bridge}
    wanted = {header for text in own.values() for header in includes(text)} - own.keys()
    wanted |= {header for _, op in ops for header in includes(op.glue) if not _has(op, header)}
    runtime = runtime_files(sorted({*wanted, *compiled.headers}))
    files = runtime | own
    python = tuple(f"-I{sysconfig.get_path(kind)}" for kind in ("include", "platinclude"))
    units = [
        _Unit(name, _closure(name, files), flags + (python if name in bridge else ()))
        for name in files
        if name.endswith(".c")
    ]
    for _, op in ops:
        code = {name: text for name, text in op.files.items() if name not in op.data}
        given = (*flags, "-I.", *(f"-I{each}" for each in op.include_dirs), *(f"-D{d}" for d in op.defines))
        units.append(_Unit(f"{op.opener}.c", {**runtime, **code, f"{op.opener}.c": op.glue}, given))
        units += [_Unit(source, code, given) for source in op.sources]
    # Two ops may bring the same source.
    units = list({(unit.name, unit.files[unit.name]): unit for unit in units}.values())
    keys = [_key(unit) for unit in units]
    linked = [*libraries(runtime), *(name for _, op in ops for name in op.link), "m"]
    linked += ["stdc++"] * any(unit.name.endswith(_CXX) for unit in units)
    data = {name: op.files[name] for _, op in ops for name in op.data}

    with reporting_file_errors(Path("the cache")):
        folder = cache_folder("script") / cache_key(keys, linked, _digests(data))
        with making(folder) as scratch:
            if scratch:
                _require_python_headers()
                with ThreadPoolExecutor(os.cpu_count()) as pool:
                    objects = list(pool.map(_object, units, keys))
                write_tree(scratch, data)
                options = [*flags, "-shared", "-Wl,--gc-sections", "-o", LIBRARY]
                run(
                    [*c_compiler(), *options, *objects, *(f"-l{name}" for name in linked)],
                    doing="linking the compiled Python",
                    fix="install the library that is named above",
                    cwd=scratch,
                    env=_ENVIRONMENT,
                )
    return folder


def _has(op: Packed, header: str) -> bool:
    return any(f"/{name}".endswith(f"/{header}") for name in op.files)


@cache
def _bridge(runtime: frozenset[str]) -> dict[str, str]:
    paths = sorted(Path(__file__).with_name("native").glob("*.[ch]"))
    unused = ["no_arrays.c" if "array.h" in runtime else "arrays.c"]
    unused += ["printing.c"] * ("printing.h" not in runtime)
    return {f"host_{p.name}": p.read_text(encoding="utf-8") for p in paths if p.name not in unused}


def _openers(ops: Sequence[tuple[int, Packed]]) -> str:
    declared = "".join(f"py_opener {op.opener};\n" for _, op in ops)
    calls = "".join(
        f"    if (!cx->error) {op.opener}(cx, (py_op *)PY_FIELD(cx->globals, {slot}).o, folder, threads);\n"
        for slot, op in ops
    )
    signature = "void host_open_ops(py_context *cx, const char *folder, int threads)"
    return f'#include "op.h"\n{declared}{signature} {{\n{calls}}}\n'


def _closure(name: str, files: Mapping[str, str]) -> dict[str, str]:
    found, waiting = {}, [name]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = files[name]
            waiting += includes(files[name])
    return found


def _digests(files: Mapping[str, str | bytes]) -> list[tuple[str, str]]:
    return [
        (name, hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest())
        for name, text in sorted(files.items())
    ]


def _key(unit: _Unit) -> str:
    machine = sysconfig.get_platform(), sys.version, os.environ.get("CC")
    return cache_key(machine, unit.name, unit.flags, _digests(unit.files))


def _object(unit: _Unit, key: str) -> Path:
    folder = cache_folder("script") / key
    with making(folder) as made:
        if made:
            sources = made.with_name("sources")
            write_tree(sources, unit.files)
            run(
                [*c_compiler(), *unit.flags, "-c", unit.name, "-o", "../made/unit.o"],
                doing=f"compiling {unit.name}",
                fix="install any header that is missing, and check that CC is GCC or Clang",
                cwd=sources,
                env=_ENVIRONMENT,
            )
    return folder / "unit.o"


def _require_python_headers() -> None:
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        cause = "Python.h was not found; it is needed to call compiled code from Python"
        raise BindgenError(Problem(cause, "install Python's headers (Debian: apt install python3-dev)"))


def _sanitizers() -> tuple[str, ...]:
    if not hasattr(ctypes.CDLL(None), "__asan_init"):
        cause = "BINDGEN_SCRIPT_SANITIZE is set, but this Python was started without AddressSanitizer"
        raise BindgenError(Problem(cause, "set LD_PRELOAD=$(gcc -print-file-name=libasan.so)"))
    return _SANITIZERS
