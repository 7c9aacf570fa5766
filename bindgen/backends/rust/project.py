"""The crate around the sources: its manifest, and the build script that finds or builds the library."""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bindgen.backends.about import README, readme_file, toml
from bindgen.backends.rust.names import string
from bindgen.backends.rust.platforms import build_scripts
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.sources import plain
from bindgen.backends.rust.vendored import Vendored, vendored
from bindgen.lower import Plan
from bindgen.model.about import LICENSES
from bindgen.model.api import Api
from bindgen.model.library import Library
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.templating import render

Linking = Literal["system", "sources", "cmake", "lazy"]

# Where the crate keeps the library's data files.
DATA = "data"


@dataclass(frozen=True, slots=True)
class _Crate:
    name: str
    version: str
    library: str
    about: dict[str, str]
    linking: Linking
    compiles: bool
    flags: bool
    halves: bool
    folders: str
    settings: str
    helpers: list[str]


def linking(library: Library) -> Linking:
    """A library outside the system's folders is loaded lazily too: no rpath would reach the final binary."""
    binary = library.binary
    if binary.bundle or (binary.cmake and binary.cmake.prebuilt):
        return "lazy"
    if binary.cmake or binary.c_sources:
        return "cmake" if binary.cmake else "sources"
    return "lazy" if Path(binary.library).is_absolute() else "system"


def checks_version(api: Api) -> bool:
    """A library that the crate compiles from source is as new as its header."""
    return api.version_check is not None and linking(api.library) in ("system", "lazy")


def needs_initializing(api: Api) -> bool:
    """Whether safe functions must prepare the library. One that is loaded lazily is checked as it loads."""
    return bool(api.library.init) or (checks_version(api) and linking(api.library) == "system")


def has_halves(api: Api) -> bool:
    """Whether the crate needs the 16-bit floats of `half`."""
    return any(each.dtype in ("float16", "bfloat16") for each in api.tensors)


def semantic(version: str) -> str:
    """Cargo wants three numbers. Whatever follows them becomes a pre-release."""
    found = re.fullmatch(r"(\d+)(?:\.(\d+))?(?:\.(\d+))?(.*)", version)
    *numbers, rest = found.groups("0") if found else ("0", "0", "0", version)
    suffix = "-".join(re.findall(r"[0-9A-Za-z]+", rest))
    if not re.fullmatch(r"([-+][0-9A-Za-z]+([-.][0-9A-Za-z]+)*)*", rest):
        rest = f"-{suffix}" if suffix else ""
    return ".".join(str(int(number)) for number in numbers) + rest


def _file_names(library: Library) -> list[str]:
    name = Path(library.binary.library).name
    named = [name] if re.search(r"\.(so|dylib|dll)\b", name) or "/" in library.binary.library else []
    bundled = [each.name for each in library.binary.bundle[-1:]]
    usual = [f"lib{name}.so", f"lib{name}.dylib"]
    if any(each.system == "windows" for each in library.platforms):
        usual += [f"{name}.dll", f"lib{name}.dll"]
    return list(dict.fromkeys([*(named or usual), *bundled]))


def _about(library: Library) -> dict[str, str]:
    """Terms that SPDX does not list are given to Cargo as a file."""
    about = library.about
    own_terms = "LicenseRef-" in about.license or not about.license
    keys: dict[str, str | list[str]] = {
        "description": about.description or f"Bindings to the {library.name} C library",
        "authors": list(map(str, about.authors)),
        "license": "" if own_terms else about.license,
        "license-file": about.license_file if own_terms else "",
        "homepage": "" if about.homepage == about.repository else about.homepage,
        "repository": about.repository,
        "readme": README if about.readme else "",
    }
    return {key: toml(value) for key, value in keys.items() if value}


def _extended(manifest: str, api: Api) -> str:
    """The manifest, with the overlay's tables after its own."""
    path = api.overlay and api.overlay / "rust/Cargo.extra.toml"
    if not path or not path.is_file():
        return manifest
    try:
        extra = path.read_text("utf-8-sig")
        if not all(isinstance(each, dict) for each in tomllib.loads(extra).values()):
            raise ValueError("it has a key outside any table")
        tomllib.loads(whole := f"{manifest}\n{extra}")
    except (OSError, ValueError) as error:
        cause = f"this cannot be appended to Cargo.toml: {error}"
        fix = "write only tables that the manifest lacks, such as [features] and [dependencies.NAME]"
        raise BindgenError(Problem(cause, fix, Location(str(path)))) from None
    return whole


def _crate(plan: Plan, copies: Vendored) -> _Crate:
    library, shim = plan.api.library, plan.native.shim_source
    binary, how = library.binary, linking(library)
    compiles = how == "sources" or shim is not None
    settings: dict[str, str | list[str]] = {}
    if compiles:
        settings["SHIM"] = [plan.native.shim_path] if shim else []
        settings["INCLUDE_DIRS"] = list(map(copies.place, plan.native.shim_include_dirs))
        settings["DEFINES"] = list(library.sources.defines)
    if how == "sources":
        settings |= {"SOURCES": list(map(copies.place, binary.c_sources)), "LINK": list(binary.link)}
    elif how == "cmake" and binary.cmake:
        settings |= {"PROJECT": copies.place(binary.cmake.folder), "TARGET": binary.cmake.target}
        settings["OPTIONS"] = [f"-D{name}={value}" for name, value in binary.cmake.options.items()]
    else:
        own = (
            [Path(binary.library).parent] if Path(binary.library).is_absolute() and not binary.bundle else []
        )
        settings["PATH_VARIABLE"] = library.path_variable
        settings["FOLDERS"] = [each.as_posix() for each in (*own, *binary.library_dirs)]
        settings |= {"FILE_NAMES": _file_names(library)} if how == "lazy" else {"LIBRARY": binary.library}
    constants = [
        f"const {name}: &str = {string(value)};"
        if isinstance(value, str)
        else f"const {name}: &[&str] = &[{', '.join(map(string, value))}];"
        for name, value in {"NAME": library.name, **settings}.items()
    ]
    helpers = {"compiler": compiles, "shared_shim": compiles and how == "lazy", how: how != "sources"}
    return _Crate(
        name=json.dumps(library.names.rust_crate),
        version=semantic(library.version),
        library=library.name,
        about=_about(library),
        linking=how,
        compiles=compiles,
        flags=any(enum.flags for enum in plan.api.enums.values()),
        halves=has_halves(plan.api),
        folders=json.dumps(
            ["/build.rs", *[f"/{DATA}"] * bool(library.data), f"/{LICENSES}", "/native", "/src"]
        ),
        settings=laid_out(*constants),
        helpers=[plain(f"build/{name}.rs").rstrip() for name, used in helpers.items() if used],
    )


def project_files(plan: Plan) -> dict[str, str | bytes]:
    library, how = plan.api.library, linking(plan.api.library)
    copies = vendored(plan, built=how in ("sources", "cmake"))
    crates = [_crate(each, copies) for each in plan.each]
    crate, scripts = crates[0], [render("rust/build/build.rs.j2", crate=each) for each in crates]
    files: dict[str, str | bytes] = {
        "Cargo.toml": _extended(render("rust/Cargo.toml.j2", crate=crate), plan.api),
        **build_scripts(scripts, library.platforms),
        **plan.native.shim_files,
        **copies.files,
        **library.about.files,
        **readme_file(library),
    }
    if how == "lazy":
        files["native/README"] = plain("build/README")
    if how == "cmake":
        files["native/static.cmake"] = plain("build/static.cmake")
    return files
