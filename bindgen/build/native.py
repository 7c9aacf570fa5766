"""The native libraries of a package, built once for every language."""

from collections import Counter
from pathlib import Path

from bindgen.build import cc, core
from bindgen.build.job import NOTICES, Natives, host_platform
from bindgen.build.tools import Progress
from bindgen.lower.native import NativeLayer
from bindgen.model.header import Target
from bindgen.model.library import Binary, Library
from bindgen.model.problems import BindgenError, Location, Problem


def build_natives(
    library: Library, native: NativeLayer, target: Target, folder: Path, progress: Progress | None = None
) -> Natives:
    """Builds the library, if it comes as source, and the shim, in `folder`. Adds the prebuilt files."""
    binary = library.binary
    files = _prebuilt(binary)
    if binary.cmake or binary.c_sources or native.shim_source:
        _check_host(target)
    folder.mkdir(parents=True, exist_ok=True)

    if binary.cmake:
        from bindgen.build.cmake import build_cmake  # It locks with fcntl, which not every system has.

        core.require_tools(library)
        files += build_cmake(binary.cmake, folder, progress)
    elif binary.c_sources:
        files.append(_from_sources(library, native, files, folder))

    main = _main(binary, files)
    shim = _shim(library, native, main, folder) if native.shim_source else None
    natives = Natives(tuple(file for file in files if file != main), main, shim, tuple(folder.glob(NOTICES)))
    for name, count in Counter(file.name for file in natives.files).items():
        if count > 1:
            raise BindgenError(Problem(f"{count} libraries to bundle are called {name}", "bundle only one"))
    return natives


def _check_host(target: Target) -> None:
    system, _, machine = host_platform().partition("-")
    if system != "linux":
        fix = "run `bindgen generate`, and build the library and any native/*.c with your own compiler"
        raise BindgenError(Problem("`package` builds native code only on Linux", fix))
    if not (target.triple.startswith(f"{machine}-") and "linux" in target.triple):
        cause = f"native code for {target.triple} cannot be built on {host_platform()}"
        raise BindgenError(Problem(cause, "run `bindgen package` on a machine of that kind"))


def _prebuilt(binary: Binary) -> list[Path]:
    """The files to bundle. A library named by its path is one, since a package holds no such path."""
    files, named = list(dict.fromkeys(binary.bundle)), Path(binary.library)
    built = binary.cmake or binary.c_sources
    if named.is_absolute() and not built and named.name not in {file.name for file in files}:
        files.append(named)
    if problems := [problem for file in files if (problem := _unfit(file))]:
        raise BindgenError(*problems)
    return files


def _unfit(file: Path) -> Problem | None:
    fix = "name a shared library, such as libfoo.so.1"
    try:
        with file.open("rb") as stream:
            magic = stream.read(4)
    except OSError as error:
        return Problem(f"cannot read the library to bundle: {error.strerror}", fix, Location(str(file)))
    if host_platform().startswith("linux") and magic != b"\x7fELF":
        return Problem("the file to bundle is not a shared library", fix, Location(str(file)))
    return None


def file_name(binary: Binary) -> str:
    name = Path(binary.library).name
    return name if name.endswith(".so") or ".so." in name else f"lib{name}.so"


def _main(binary: Binary, files: list[Path]) -> Path | None:
    """The library itself: the one that was built, else the file of its name, else the last."""
    if not (binary.cmake or binary.c_sources):
        for file in files:
            if f"{file.name}.".startswith(f"{file_name(binary)}."):
                return file
    return files[-1] if files else None


def _against(file: Path) -> list[str]:
    """Flags to link with a file so that only its name is recorded, even if it has no soname."""
    return [f"-L{file.parent}", f"-l:{file.name}"]


def _from_sources(library: Library, native: NativeLayer, bundled: list[Path], folder: Path) -> Path:
    binary = library.binary
    objects = cc.compile_objects(binary.c_sources, native.shim_include_dirs, library.sources.defines)
    flags = ["-Wl,--no-undefined", *(flag for file in reversed(bundled) for flag in _against(file))]
    flags += [f"-L{each}" for each in binary.library_dirs] + [f"-l{each}" for each in binary.link]
    return cc.link(folder / file_name(binary), objects, flags)


def _shim(library: Library, native: NativeLayer, main: Path | None, folder: Path) -> Path:
    binary = library.binary
    source = folder / Path(native.shim_path).name
    source.write_bytes((native.shim_source or "").encode())
    objects = cc.compile_objects([source], native.shim_include_dirs, defines=())

    # Inline functions may call the library. If it is not here, they find it once a package has loaded it.
    flags = ["-Wl,-z,lazy"]
    if main:
        flags += _against(main)
    elif cc.linker_finds(file_name(binary), binary.library_dirs):
        flags += [*(f"-L{each}" for each in binary.library_dirs), f"-l:{file_name(binary)}"]
    return cc.link(folder / f"lib{native.shim_library}.so", objects, flags)
