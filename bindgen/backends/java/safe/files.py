"""Renders the files of the safe layer."""

import re
from collections import defaultdict

from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.runtime import source_path
from bindgen.backends.java.safe import declarations, methods
from bindgen.backends.java.safe.declarations import java_type
from bindgen.backends.java.safe.names import JDK_TYPES, RUNTIME_IMPORTS
from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.surface import Surface
from bindgen.backends.java.safe.upcalls import EntryView, entry_view
from bindgen.lower import Plan
from bindgen.templating import render

_NOT_CODE = re.compile(r'/\*.*?\*/|"(?:[^"\\]|\\.)*"', re.DOTALL)
_CLASS_NAME = re.compile(r"(?<![\w.])[A-Z]\w*")


def safe_files(plan: Plan) -> dict[str, str]:
    """The safe layer, by its paths below the Maven project. The runtime comes with the raw layer."""
    unit = Unit(Surface(plan))
    classes = _public_types(unit)
    entries: list[EntryView] = []
    while len(entries) < len(unit.entries):
        entries += [entry_view(unit, each) for each in list(unit.entries)[len(entries) :]]
    if entries:
        text = render("java/safe/upcalls.java.j2", entries=entries, latest=list(unit.globals.values()))
        classes["BindgenUpcalls"] = text.rstrip("\n")
    if unit.helpers:
        members = ["private BindgenStructs() {}", *(unit.helpers[name] for name in sorted(unit.helpers))]
        doc = javadoc("Copies structs to and from native memory.")
        classes["BindgenStructs"] = java_type(doc, "final class BindgenStructs", members)
    header = unit.header
    deprecated = any(
        each.deprecated is not None for each in (*header.functions.values(), *header.constants.values())
    )
    package = unit.surface.package
    return {
        source_path(package, f"{name}.java"): _source(package, body, deprecated)
        for name, body in classes.items()
    }


def _public_types(unit: Unit) -> dict[str, str]:
    api, surface, names = unit.api, unit.surface, unit.types.classes
    members: dict[str, list[str]] = defaultdict(list)
    classes = dict(declarations.exception_types(unit))
    for method in surface.methods:
        members[method.owner] += methods.members(unit, method)
        if method.factory:
            members["Factories"] += methods.factories(unit, method)
        if record := method.function.record:
            summary = f"What <code>{escape(method.function.c_name)}</code> gives."
            classes[names[record]] = declarations.record(
                unit, names[record], ("", summary), method.components
            )
    for name, handle in api.handles.items():
        classes[names[name]] = declarations.handle_type(unit, handle, members[names[name]])
    classes |= {names[name]: declarations.enum_type(unit, each) for name, each in api.enums.items()}
    classes |= {names[name]: declarations.variant_type(unit, each) for name, each in api.variants.items()}
    classes |= {names[name]: declarations.callback_type(unit, each) for name, each in api.callbacks.items()}
    for name, struct in api.structs.items():
        if not struct.transparent:
            classes[names[name]] = declarations.struct_type(unit, struct)

    library = surface.library_class
    doc = javadoc(f"The functions of {api.library.name} that belong to no handle.")
    classes[library] = java_type(
        doc, f"public final class {library}", [f"private {library}() {{}}", *members[library]]
    )
    doc = javadoc("", "The functions that make handles, as methods of {@link Manager}.")
    own = ["Factories() {}", "abstract Manager bindgenManager();"]
    classes["Factories"] = java_type(doc, "public abstract class Factories", [*own, *members["Factories"]])
    return classes


def _source(package: str, body: str, deprecated: bool) -> str:
    """With anything `deprecated` in the header, a class that calls C may have to use it."""
    used = set(_CLASS_NAME.findall(_NOT_CODE.sub("", body)))
    imports = [f"{home}.{name}" for name, home in JDK_TYPES.items() if name in used]
    imports += [f"{package}.{home}.{name}" for name, home in RUNTIME_IMPORTS.items() if name in used]
    if deprecated and "C" in used:
        body = re.sub(
            r"^(?=public |final )", '@SuppressWarnings("deprecation")\n', body, count=1, flags=re.MULTILINE
        )
    return render("java/safe/file.java.j2", package=package, imports=sorted(imports), body=body)
