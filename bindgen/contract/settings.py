"""The part of a contract that is needed before the header is read."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bindgen.contract.about import about
from bindgen.contract.document import Document
from bindgen.contract.rule import Rule
from bindgen.contract.targets import target_settings
from bindgen.model.library import Binary, CMakeProject, Library, PackageNames, Prototype, Sources

_WORD = r"[A-Za-z_][A-Za-z0-9_]*"
_DOTTED = rf"{_WORD}(\.{_WORD})*"
_DASHED = r"[A-Za-z][\w-]*(\.[A-Za-z][\w-]*)*"
NAME = r"[a-z][a-z0-9_]*"
DEFINE = rf"{_WORD}(\([\w, .]*\))?(=.*)?"


def _checked(rule: Rule, key: str, default: str, form: str, example: str) -> str:
    value: str = rule.get(key, default)
    if not re.fullmatch(form, value, re.ASCII):
        raise rule.misfit(key, f"{value!r} is not a valid `{key}`", f"give one such as {example}")
    return value


def _required(rule: Rule, key: str, example: str) -> None:
    if not rule.get(key):
        raise rule.misfit(key, f"`{key}` is missing", f"add `{key} = {example}`")


def _package_names(root: Rule, name: str) -> PackageNames:
    java = root.table("java")
    package = _checked(java, "package", name, _DOTTED, "org.example.foo")
    python = root.table("python")
    return PackageNames(
        java_package=package,
        java_group=_checked(java, "group", package, _DASHED, "org.example"),
        java_artifact=_checked(java, "artifact", name, r"[A-Za-z][\w.-]*", "foo"),
        scala_package=_checked(
            root.table("scala"), "package", f"{package}.scaladsl", _DOTTED, "foo.scaladsl"
        ),
        clojure_namespace=_checked(
            root.table("clojure"), "namespace", package.replace("_", "-") + ".core", _DASHED, "foo.core"
        ),
        rust_crate=_checked(root.table("rust"), "crate", name, r"[A-Za-z][\w-]*", "foo"),
        python_package=_checked(python, "package", name, _WORD, "foo"),
        python_distribution=_checked(python, "distribution", "", r"([^\W_]([\w.-]*[^\W_])?)?", "foo-c"),
    )


def _absolute(folder: Path, name: str) -> Path:
    return Path(re.sub("^//", "/", os.path.normpath(folder / name)))


def _exists(path: Path) -> bool:
    """`Path.exists` raises for a name that is too long, or in a folder that cannot be read."""
    return os.path.exists(path)  # noqa: PTH110


def _existing(rule: Rule, key: str, folder: Path) -> tuple[Path, ...]:
    paths = tuple(_absolute(folder, each) for each in rule.each(key))
    for path in paths:
        if not _exists(path):
            raise rule.misfit(key, f"{path} does not exist", "paths are relative to the contract")
    return paths


def _pkg_config(root: Rule) -> dict[str, list[str]]:
    """The `-I`, `-D`, `-L` and `-l` values of the named packages."""
    found: dict[str, list[str]] = {"-I": [], "-D": [], "-L": [], "-l": []}
    if packages := root.each("pkg_config"):
        command = ["pkg-config", "--cflags", "--libs", "--", *packages]
        try:
            done = subprocess.run(command, capture_output=True, check=False)
        except FileNotFoundError:
            raise root.misfit("pkg_config", "pkg-config is not installed", "install it") from None
        if done.returncode:
            cause = f"pkg-config does not know {', '.join(packages)}"
            raise root.misfit("pkg_config", cause, "install its development package, or set PKG_CONFIG_PATH")
        for flag in shlex.split(os.fsdecode(done.stdout)):
            found.get(flag[:2], []).append(flag[2:])
    return found


def _prototypes(document: Document) -> Iterator[Prototype]:
    for section in ("instances", "macros"):
        for name, rule in document.root.tables(section):
            if not re.fullmatch(_WORD, name):
                raise rule.misfit("", f"`{name}` is not a C identifier", "name one function")
            _required(rule, *(("of", '"foo_config"') if section == "instances" else ("returns", '"int"')))
            parameters = rule.get("parameters", "").strip() or "void"
            yield Prototype(name, rule.get("returns", "void"), parameters, document.locate(rule.path))


def _cmake(root: Rule, folder: Path) -> CMakeProject | None:
    if root.one_of("sources", "cmake") != "cmake":
        return None
    rule = root.table("cmake")
    _required(rule, "target", '"foo"')
    options = {
        key: ("ON" if value else "OFF") if isinstance(value, bool) else str(value)
        for key, value in rule.get("options", {}).items()
    }
    project = next(iter(_existing(rule, "folder", folder)), folder)
    return CMakeProject(project, rule["target"], options, "prebuilt" in rule)


def _data(root: Rule, folder: Path) -> tuple[Path, ...]:
    named: dict[str, Path] = {}
    for path in _existing(root, "data", folder):
        if not path.is_file():
            raise root.misfit("data", f"{path} is not a file", "list each file by itself")
        if (other := named.setdefault(path.name.casefold(), path)) != path:
            raise root.misfit("data", f"{other} and {path} would have one name in the package", "rename one")
    return tuple(named.values())


def library_of(document: Document, folder: Path) -> Library:
    root = document.root
    _required(root, "name", '"foo"')
    _required(root, "headers", '["foo.h"]')
    name = _checked(root, "name", "", NAME, "foo_bar, in lower case")
    targets = target_settings(root, lambda rule, key: _existing(rule, key, folder))
    for rule in (root, *(each for _, each in root.tables("platforms"))):
        for define in rule.each("defines"):
            if not re.fullmatch(DEFINE, define):
                raise rule.misfit("defines", f"{define!r} is not a define", "write NAME or NAME=value")
    flags = _pkg_config(root)
    beside = {each: _absolute(folder, each) for each in root.each("headers")}
    sources = Sources(
        headers=tuple(str(path) if _exists(path) else each for each, path in beside.items()),
        include_dirs=(*_existing(root, "include_dirs", folder), *map(Path, flags["-I"])),
        defines=(*flags["-D"], *root.each("defines")),
        allow=tuple(root.each("allow")),
        deny=tuple(root.each("deny")),
        allow_files=tuple(root.each("allow_files")),
        deny_files=tuple(root.each("deny_files")),
        target=targets[0].triple if targets else None,
        prototypes=tuple(_prototypes(document)),
        origin=document.locate(("headers",)) if document.text else None,
    )
    built = root.given("sources", "cmake")
    has_cpp = any(each.endswith((".cpp", ".cc", ".cxx")) for each in root.each("sources"))
    library: str = root.get("library", flags["-l"][0] if flags["-l"] and not built else name)
    binary = Binary(
        library=str(_absolute(folder, library)) if "/" in library else library,
        library_dirs=tuple(map(Path, flags["-L"])),
        c_sources=_existing(root, "sources", folder),
        link=(*root.each("link"), *(flags["-l"] if built else ()), *["stdc++"] * has_cpp),
        cmake=_cmake(root, folder),
        bundle=tuple(_absolute(folder, each) for each in root.each("bundle")),
    )
    version = _checked(root, "version", "0.1.0", r"\d+\.\d+\.\d+(-[A-Za-z0-9.-]+)?", "1.2.3")
    names, manager = _package_names(root, name), root.get("manager", "Manager")
    data, package = _data(root, folder), about(root.table("package"), folder)
    classifiers = "classifiers" in root.table("java")
    described = Library(
        name, version, sources, binary, names, root.get("init"), manager, data, package, targets, classifiers
    )
    if classifiers and not described.platforms:
        raise root.table("java").misfit("classifiers", "there are no `targets` to name the jars", "list them")
    return described
