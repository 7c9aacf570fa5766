"""What is known of a library before its header is read: where it is, and what its packages are called."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from bindgen.model.about import About
from bindgen.model.platforms import PLATFORMS, Platform, library_stem, platform_of
from bindgen.model.problems import Location


@dataclass(frozen=True, slots=True)
class Prototype:
    """A signature from the contract for clang to read: `result (parameters)`, both as C text."""

    name: str
    result: str
    parameters: str
    location: Location


@dataclass(frozen=True, slots=True)
class Sources:
    """The headers to read.

    A header is an absolute path, or a name to look for as `#include <name>` does. A define is `NAME` or
    `NAME=value`. `allow` and `deny` are patterns over declaration names; `allow_files` and `deny_files`
    are patterns over the ends of paths, which add to and take from the files bound by default.
    `target` is a triple, or None for this machine. `origin` is the contract that named the headers.
    """

    headers: tuple[str, ...]
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    allow_files: tuple[str, ...] = ()
    deny_files: tuple[str, ...] = ()
    target: str | None = None
    prototypes: tuple[Prototype, ...] = ()
    origin: Location | None = None


@dataclass(frozen=True, slots=True)
class CMakeProject:
    """A CMake project whose `target` is the library. `options` become `-DNAME=value`.

    A `prebuilt` one is built when packaging even for Rust, whose crate then embeds it as it does a `bundle`.
    """

    folder: Path
    target: str
    options: Mapping[str, str] = field(default_factory=dict)
    prebuilt: bool = False


@dataclass(frozen=True, slots=True)
class Binary:
    """Where the native code comes from.

    `library` is a name (`z`), a soname (`libz.so.1`) or an absolute path. `c_sources` or `cmake` build
    it, and `link` names the other libraries that `c_sources` need. `bundle` lists prebuilt files to ship
    in the package, dependencies first.
    """

    library: str
    library_dirs: tuple[Path, ...] = ()
    c_sources: tuple[Path, ...] = ()
    link: tuple[str, ...] = ()
    cmake: CMakeProject | None = None
    bundle: tuple[Path, ...] = ()


@dataclass(frozen=True, slots=True)
class TargetSettings:
    """One entry of `targets`, with what it adds to `Sources` and `Binary`. Its `library` replaces theirs."""

    triple: str
    library: str | None = None
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    c_sources: tuple[Path, ...] = ()
    link: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class PackageNames:
    """What each ecosystem calls the package. The Scala and Clojure artifacts share Java's group."""

    java_package: str
    java_group: str
    java_artifact: str
    scala_package: str
    clojure_namespace: str
    rust_crate: str
    python_package: str
    python_distribution: str = ""


@dataclass(frozen=True, slots=True)
class Library:
    """`name` is a lower-case identifier. `init` is a function without parameters to call once, first.

    `manager` names the manager class. `data` lists files, each with a name of its own, that travel in the
    package and lie in one folder (`expr.DATA_FOLDER`) when it runs. With `classifiers`, each platform's
    libraries are in a jar of their own.
    """

    name: str
    version: str
    sources: Sources
    binary: Binary
    names: PackageNames
    init: str | None = None
    manager: str = "Manager"
    data: tuple[Path, ...] = ()
    about: About = field(default_factory=About)
    targets: tuple[TargetSettings, ...] = ()
    classifiers: bool = False

    @property
    def platforms(self) -> tuple[Platform, ...]:
        """The only platforms on which the packages load. With none, they do not ask."""
        return tuple(filter(None, (platform_of(each.triple) for each in self.targets)))

    def for_each_target(self) -> list["Library"]:
        return [self._for(each) for each in self.targets] or [self]

    def _for(self, target: TargetSettings) -> "Library":
        sources, binary, platform = self.sources, self.binary, platform_of(target.triple)
        sources = replace(
            sources,
            target=target.triple,
            include_dirs=target.include_dirs + sources.include_dirs,
            defines=sources.defines + target.defines,
        )
        name = Path(binary.library).name
        if target.library:
            binary = replace(binary, library=target.library)
        elif len(self.targets) > 1 and Path(binary.library).is_absolute():
            # The file is for one platform, which packaging learns from it.
            binary = replace(
                binary, library=library_stem(name), bundle=(*binary.bundle, Path(binary.library))
            )
        elif platform and any(each.library_file(name) == name for each in PLATFORMS):
            binary = (
                binary if platform.library_file(name) == name else replace(binary, library=library_stem(name))
            )
        c_sources = binary.c_sources + target.c_sources if binary.c_sources else ()
        binary = replace(binary, c_sources=c_sources, link=binary.link + target.link)
        return replace(self, sources=sources, binary=binary)

    @property
    def path_variable(self) -> str:
        """The environment variable that tells a package where the library is."""
        return f"{self.name.upper()}_LIBRARY_PATH"
