"""The native libraries of a package, built once a target for every language."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from bindgen.build import cc, core
from bindgen.build.binaries import read_library
from bindgen.build.job import NOTICES, Natives
from bindgen.build.tools import Progress
from bindgen.build.zig import Cross
from bindgen.lower import Plan
from bindgen.lower.native import NativeLayer
from bindgen.model.header import LIBC, Target
from bindgen.model.library import Binary, Library
from bindgen.model.platforms import Platform, host, library_stem, listed
from bindgen.model.problems import BindgenError, Location, Problem, naming_target

_NAMES_SHOWN = 5


def build_targets(plan: Plan, folder: Path, progress: Progress | None = None) -> dict[Platform, Natives]:
    """The libraries of each target, in a folder of its own."""
    if not plan.others:
        target = plan.api.header.target
        return {platform_for(target): build_natives(plan.api.library, plan.native, target, folder, progress)}
    built = {}
    for own in plan.each:
        target = own.api.header.target
        with naming_target(target.name):
            natives = build_natives(own.api.library, own.native, target, folder / target.name, progress)
        built[platform_for(target)] = natives
    return built


def platform_for(target: Target) -> Platform:
    """A target that is none of the six can be built for only on a machine of its kind."""
    return target.platform or host()


def runs_here(target: Target) -> bool:
    """Whether this machine's own compiler builds for the target."""
    here = host()
    return (
        here.system == "linux"
        and "linux" in target.triple
        and (target.platform == here or target.triple.startswith(f"{here.machine}-"))
    )


def build_natives(
    library: Library, native: NativeLayer, target: Target, folder: Path, progress: Progress | None = None
) -> Natives:
    """Builds the library, if it comes as source, and the shim, in `folder`. Adds the prebuilt files."""
    binary, platform = library.binary, platform_for(target)
    files = _prebuilt(library, target)
    cross = _cross(target) if binary.cmake or binary.c_sources or native.shim_source else None
    folder.mkdir(parents=True, exist_ok=True)

    if binary.cmake:
        from bindgen.build.cmake import build_cmake  # It locks with fcntl, which not every system has.

        core.require_tools(library)
        options = {**(cross.cmake_options() if cross else {}), **binary.cmake.options}
        files += build_cmake(replace(binary.cmake, options=options), folder, progress)
    elif binary.c_sources:
        files.append(_from_sources(library, native, files, folder / file_name(binary, platform), cross))

    main = _main(binary, files, platform)
    shim = _shim(library, native, main, folder, cross) if native.shim_source else None
    natives = Natives(tuple(file for file in files if file != main), main, shim, tuple(folder.glob(NOTICES)))
    for name, count in Counter(file.name for file in natives.files).items():
        if count > 1:
            raise BindgenError(Problem(f"{count} libraries to bundle are called {name}", "bundle only one"))
    return natives


def _cross(target: Target) -> Cross | None:
    if runs_here(target):
        return None
    if not target.platform:
        cause = f"native code for {target.triple} cannot be built on {host().name}"
        raise BindgenError(Problem(cause, "run `bindgen package` on a Linux machine of that kind"))
    return Cross.of(target)


def _prebuilt(library: Library, target: Target) -> list[Path]:
    """The files to bundle that are for this target. A library named by its path is one of them."""
    binary, wanted = library.binary, library.platforms or (target.platform,)
    files, named = list(dict.fromkeys(binary.bundle)), Path(binary.library)
    built = binary.cmake or binary.c_sources
    if named.is_absolute() and not built and named.name not in {file.name for file in files}:
        files.append(named)
    problems: list[Problem] = []
    chosen = []
    for file in files:
        try:
            found = [each.platform for each in read_library(file)]
        except BindgenError as error:
            problems += error.problems
            continue
        if target.platform in found:
            chosen.append(file)
        elif not set(found) & set(wanted):
            kinds = listed(each or "another kind of machine" for each in found or [None])
            own = listed(each or target.name for each in wanted)
            cause = f"the library to bundle is for {kinds}, and the package is for {own}"
            problems.append(
                Problem(cause, "bundle another, or list its platform in `targets`", Location(str(file)))
            )
    if problems:
        raise BindgenError(*problems)
    return chosen


def file_name(binary: Binary, platform: Platform | None = None) -> str:
    return (platform or host()).library_file(Path(binary.library).name)


def _main(binary: Binary, files: list[Path], platform: Platform) -> Path | None:
    """The library itself: the one that was built, else the file of its name, else the last."""
    if not (binary.cmake or binary.c_sources):
        wanted = file_name(binary, platform)
        exact = (file for file in files if f"{file.name}.".startswith(f"{wanted}."))
        alike = (file for file in files if library_stem(file.name) == library_stem(wanted))
        return next(exact, None) or next(alike, files[-1] if files else None)
    return files[-1]


def _against(file: Path, folder: Path, cross: Cross | None) -> list[str]:
    """Flags to link with a file so that only its name is recorded, even if it has no soname."""
    if not cross or cross.platform.system == "linux":
        return [f"-L{file.parent}", f"-l:{file.name}"]
    if cross.platform.system == "macos":
        return [str(file)]
    return [str(cross.import_library(file.name, read_library(file)[0].exports, (), folder))]


def _from_sources(
    library: Library, native: NativeLayer, bundled: list[Path], output: Path, cross: Cross | None
) -> Path:
    binary = library.binary
    objects = cc.compile_objects(binary.c_sources, native.shim_include_dirs, library.sources.defines, cross)
    flags = ["-Wl,--no-undefined"] * (not cross or cross.platform.system == "linux")
    flags += [flag for file in reversed(bundled) for flag in _against(file, output.parent, cross)]
    flags += [f"-L{each}" for each in binary.library_dirs if not cross] + [
        f"-l{each}" for each in binary.link
    ]
    return cc.link(output, objects, flags, cross)


def _shim(
    library: Library, native: NativeLayer, main: Path | None, folder: Path, cross: Cross | None
) -> Path:
    binary, platform = library.binary, cross.platform if cross else host()
    source = folder / Path(native.shim_path).name
    source.write_bytes((native.shim_source or "").encode())
    objects = cc.compile_objects([source], native.shim_include_dirs, (), cross)

    # Inline functions may call the library. If it is not here, they find it once a package has loaded it.
    if cross and platform.system == "windows":
        dll = main.name if main else file_name(binary, platform)
        variables = {each.symbol for each in native.variables.values() if not each.shimmed}
        called = {each.target if each.shimmed else each.symbol for each in native.functions.values()}
        symbols = read_library(main)[0].exports if main else {*variables, *filter(None, called)} - {"free"}
        flags = [str(cross.import_library(dll, symbols, variables, folder))]
    else:
        flags = ["-Wl,-z,lazy" if platform.system == "linux" else "-Wl,-undefined,dynamic_lookup"]
        if main:
            flags += _against(main, folder, cross)
        elif not cross and cc.linker_finds(file_name(binary), binary.library_dirs):
            flags += [*(f"-L{each}" for each in binary.library_dirs), f"-l:{file_name(binary)}"]
    return cc.link(folder / platform.library_file(native.shim_library), objects, flags, cross)


def missing_symbols(plan: Plan, natives: Natives) -> dict[str, str]:
    """The symbol of each declaration that none of these files exports."""
    header = plan.api.header
    libraries = (each for file in natives.files for each in read_library(file))
    exports = {name for each in libraries if each.platform == header.target.platform for name in each.exports}
    exports |= {name for name, each in header.functions.items() if each.location == LIBC}
    needed = plan.native.needed_symbols(header)
    return {name: symbol for name, symbol in needed.items() if symbol not in exports}


def shortfalls(plan: Plan, natives: Mapping[Platform, Natives]) -> Iterator[str]:
    """What the user should know of the prebuilt libraries: where there is none, and what each lacks."""
    bundled = any(each.library for each in natives.values())
    for own, (platform, found) in zip(plan.each, natives.items(), strict=True):
        binary, header = own.api.library.binary, own.api.header
        if bundled and not found.library:
            wanted = file_name(binary, platform)
            yield f"no library is bundled for {platform.name}, where the package looks for {wanted}"
        if not found.library or binary.cmake or binary.c_sources or not header.target.platform:
            continue
        if missing := list(missing_symbols(own, found)):
            shown = [
                *missing[:_NAMES_SHOWN],
                *[f"{len(missing) - _NAMES_SHOWN} more"] * (len(missing) > _NAMES_SHOWN),
            ]
            advice = (
                ""
                if own.api.version_check
                else "; if it is older than the header, [library_version] would refuse it"
            )
            lack = f"{found.library.name} for {platform.name} lacks {listed(shown)}"
            yield f"{lack}, which the header declares{advice}"
