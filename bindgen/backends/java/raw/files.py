"""Renders the files of the raw layer."""

import re
from dataclasses import dataclass, field

from bindgen.backends.java import names
from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.raw.calls import Holder, Method, function_view, pointer_view
from bindgen.backends.java.raw.constants import ConstantView, constant_view
from bindgen.backends.java.raw.records import VariableView, record_view, variable_view
from bindgen.backends.java.raw.types import Types
from bindgen.backends.java.runtime import runtime_files, source_path
from bindgen.lower import abi
from bindgen.lower.native import NativeLayer
from bindgen.model import ctype as c
from bindgen.model.api import VersionCheck
from bindgen.model.header import Header
from bindgen.model.library import Library
from bindgen.model.problems import BindgenError, Problem
from bindgen.templating import render

# A class has 65,535 entries in its constant pool, and as many bytes of static initializer.
_POOL_BUDGET = 60_000
# What a member can take of either, with a form of its own on each of six platforms.
_SHARED_ENTRIES = 80

_DOC_COMMENT = re.compile(r"^ *(?:/\*)?\*.*", re.MULTILINE)
_IMPORTS = (
    ("Bits.", "{}.internal.Bits"),
    ("Link.", "{}.internal.Link"),
    ("Upcall.", "{}.internal.Upcall"),
    ("MethodHandle ", "java.lang.invoke.MethodHandle"),
    ("MethodHandles.", "java.lang.invoke.MethodHandles"),
    ("BigInteger(", "java.math.BigInteger"),
    ("StandardCharsets.", "java.nio.charset.StandardCharsets"),
    ("Objects.", "java.util.Objects"),
)


@dataclass
class _Part:
    """As much of `C` as fits in one class."""

    constants: list[ConstantView] = field(default_factory=list)
    variables: list[VariableView] = field(default_factory=list)
    functions: list[tuple[Method, Holder]] = field(default_factory=list)
    pool: int = 0


def raw_files(
    library: Library,
    header: Header,
    native: NativeLayer,
    manager: str = "Manager",
    version: VersionCheck | None = None,
) -> dict[str, str]:
    """The raw layer and the whole runtime, by their paths below the Maven project.

    What the target lacks is left out, since it comes with the sources of a target that has it.
    """
    if header.target.pointer_size != 8 or not header.target.little_endian:
        cause = f"Java packages need a 64-bit little-endian target, and {header.target.triple} is not one"
        raise BindgenError(Problem(cause, "choose a target such as x86_64-linux-gnu", library.sources.origin))
    package = library.names.java_package
    types = Types(header)
    classes = _main_classes(library, native, types)
    for name, java in types.classes.records.items():
        if not header.lacks(record := header.records[name]):
            classes[java] = render("java/raw/record.java.j2", record=record_view(record, types))
    for name, java in types.classes.aliases.items():
        typedef = header.typedefs[name]
        if header.lacks(typedef):
            continue
        doc = javadoc(typedef.doc, f"A view of <code>{escape(name)}</code>.")
        classes[java] = render("java/raw/alias.java.j2", name=java, parent=types.view(typedef.type), doc=doc)
    for pointer in types.classes.pointers:
        if view := pointer_view(pointer, types):
            classes[view.name] = render("java/raw/pointer.java.j2", pointer=view)

    files = runtime_files(package, library.name, manager)
    files[source_path(package, "internal/LibraryInfo.java")] = _library_info(library, header, native, version)
    for name, body in classes.items():
        files[source_path(package, f"raw/{name}.java")] = _source(package, body)
    return files


def _source(package: str, body: str) -> str:
    code = _DOC_COMMENT.sub("", body)
    imports = sorted(name.format(package) for use, name in _IMPORTS if use in code)
    return render("java/raw/file.java.j2", package=package, imports=imports, body=body)


def _main_classes(library: Library, native: NativeLayer, types: Types) -> dict[str, str]:
    """`C`, and where one class cannot hold the header, the superclasses that it inherits the rest from."""
    header = types.header
    parts = [_Part()]

    def part_with_room(entries: int) -> _Part:
        # Every target must put a member in the same class.
        entries = _SHARED_ENTRIES if len(library.targets) > 1 else entries
        if parts[-1].pool + entries > _POOL_BUDGET:
            parts.append(_Part())
        parts[-1].pool += entries
        return parts[-1]

    for name, call in native.functions.items():
        method, holder = function_view(header.functions[name], call, types)
        part = part_with_room(10 + len(method.params))
        if not header.lacks(header.functions[name]):
            part.functions.append((method, holder))
    methods = map(names.raw_function, [*native.functions, *native.variables])
    addresses = names.distinct((names.identifier(f"addressOf_{name}") for name in native.variables), methods)
    for (name, access), address in zip(native.variables.items(), addresses, strict=True):
        part = part_with_room(20)
        if not header.lacks(variable := header.variables[name]):
            part.variables.append(variable_view(variable, access, address, types))
    for constant in header.constants.values():
        view = constant_view(constant)
        part_with_room(3 + 16 * view.literal.count("(")).constants.append(view)

    titles = ["C", *(f"C{number}" for number in range(1, len(parts)))]
    return {
        title: render("java/raw/C.java.j2", name=title, parent=parent, part=part, library=library.name)
        for title, parent, part in zip(titles, [*titles[1:], None], parts, strict=True)
    }


def _library_info(library: Library, header: Header, native: NativeLayer, version: VersionCheck | None) -> str:
    init = native.functions.get(library.init or "")
    if library.init and (not init or init.type.params or not _is_ignorable(init.type.result)):
        cause = f"{library.init} cannot be the library's init function"
        fix = "name a function that has no parameters, and returns nothing, an integer or a pointer"
        raise BindgenError(Problem(cause, fix, library.sources.origin))
    texts = {
        "name": library.name,
        "library": library.binary.library,
        "shim": native.shim_library,
        "path_variable": library.path_variable,
        "init": init.symbol if init and not header.lacks(header.functions[library.init or ""]) else "",
        "version_symbol": version.symbol if version else "",
        "version_kind": version.kind if version else "",
    }
    return render(
        "java/raw/LibraryInfo.java.j2",
        package=library.names.java_package,
        header_only=str(all(each.shimmed and not each.target for each in native.functions.values())).lower(),
        folders=", ".join(names.string_literal(each.as_posix()) for each in library.binary.library_dirs),
        platforms=", ".join(names.string_literal(each.name) for each in library.platforms),
        classifiers=str(library.classifiers).lower(),
        version_size=version.size if version else 0,
        version_least=", ".join(f"{each}L" for each in (version.least if version else ())),
        init_flags="Link.SHIM" if init and init.shimmed else "0",
        **{key: names.string_literal(text) for key, text in texts.items()},
    )


def _is_ignorable(result: c.CType) -> bool:
    return isinstance(c.resolved(result), c.Void) or abi.is_scalar(result)
