"""Compiling and linking C."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bindgen.build.cache import cache_folder, cache_key
from bindgen.build.tools import c_compiler, run
from bindgen.build.zig import Cross


def compile_objects(
    sources: Sequence[Path], include_dirs: Sequence[Path], defines: Sequence[str], cross: Cross | None = None
) -> list[Path]:
    """Position-independent objects for the sources, in the cache."""
    # Only as `c++` does zig find its C++ headers. It still compiles a `.c` file as C.
    language = "cc" if all(source.suffix == ".c" for source in sources) else "c++"
    compiler = [*(cross.compiler(language) if cross else c_compiler()), "-O2", "-fPIC", "-pthread"]
    version = run([*compiler, "--version"], doing="asking for the C compiler's version", fix="check CC")
    flags = [f"-I{folder}" for folder in include_dirs] + [f"-D{define}" for define in defines]
    # `__FILE__`, and so `assert`, would put this machine's folders in the library.
    folders = sorted({*include_dirs, *(source.parent for source in sources)})
    flags += [f"-ffile-prefix-map={folder}=." for folder in folders]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda source: _object(source, compiler, version, flags), sources))


def _object(source: Path, compiler: list[str], version: str, flags: list[str]) -> Path:
    def step(*options: str, output: Path) -> Path:
        fix = "mend the C code, or the include folders and defines that it is given"
        run([*compiler, *flags, *options, source, "-o", output], doing=f"compiling {source.name}", fix=fix)
        return output

    cache = cache_folder("objects")
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        # The preprocessor's output covers every header, include folder and define, and nothing else.
        text = step("-E", "-P", output=Path(scratch, "text")).read_bytes()
        kept = cache / f"{cache_key(compiler, version, source.name, hashlib.sha256(text).hexdigest())}.o"
        if not kept.exists():
            step("-c", output=Path(scratch, "object")).replace(kept)
    return kept


def link(output: Path, objects: Sequence[Path], flags: Sequence[str], cross: Cross | None = None) -> Path:
    """Links a shared library that looks for its dependencies beside itself first."""
    shared = ["-shared", "-pthread", "-Xlinker", f"-soname={output.name}", "-Wl,-rpath,$ORIGIN"]
    compiler, shared = (cross.compiler(), cross.shared(output.name)) if cross else (c_compiler(), shared)
    run(
        [*compiler, *shared, "-o", output, *objects, "-Wl,--as-needed", *flags, "-lm"],
        doing=f"linking {output.name}",
        fix="list every C source, and every library that they call, in the contract",
    )
    return output


def linker_finds(file_name: str, folders: Sequence[Path]) -> bool:
    """Whether a library is in these folders or the toolchain's own."""
    if any((folder / file_name).is_file() for folder in folders):
        return True
    command = [*c_compiler(), f"-print-file-name={file_name}"]
    found = Path(run(command, doing=f"looking for {file_name}", fix="check CC").strip())
    return found.is_absolute() or Path("/usr/local/lib", file_name).is_file()
