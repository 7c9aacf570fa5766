"""Renders the files of the safe layer."""

import re
from collections import defaultdict

from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.runtime import optional_class, source_path
from bindgen.backends.java.safe import declarations, methods
from bindgen.backends.java.safe.declarations import java_type
from bindgen.backends.java.safe.names import JDK_TYPES, RUNTIME_IMPORTS
from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.surface import Surface
from bindgen.backends.java.safe.tensors import tensor_types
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
    sources = {name: _source(unit.surface, body, deprecated) for name, body in classes.items()}
    if base := unit.types.tensors.get("Tensor"):
        sources[base] = optional_class(package, "Tensor", base)
    return {source_path(package, f"{name}.java"): text for name, text in sources.items()}


def _overlay(unit: Unit, name: str) -> str | None:
    """The overlay's class that adds members to a generated one, as its superclass."""
    path = source_path(unit.surface.package, f"{name}Overlay.java")
    return f"{name}Overlay" if unit.api.overlay and (unit.api.overlay / "java" / path).is_file() else None


def _extends(unit: Unit, name: str) -> str:
    parent = _overlay(unit, name)
    return f" extends {parent}" if parent else ""


def _public_types(unit: Unit) -> dict[str, str]:
    api, surface, names = unit.api, unit.surface, unit.types.classes
    members: dict[str, list[str]] = defaultdict(list)
    classes = dict(declarations.exception_types(unit)) | dict(tensor_types(unit))
    for method in surface.methods:
        members[method.owner] += methods.members(unit, method)
        if method.factory:
            members["Factories"] += methods.factories(unit, method)
        if (record := method.function.record) and names[record] not in classes:
            summary = f"What <code>{escape(method.function.c_name)}</code> gives."
            classes[names[record]] = declarations.record(
                unit, names[record], ("", summary), method.components
            )
    for name, handle in api.handles.items():
        own = [*members[names[name]], *methods.conversions(unit, handle)]
        parent = _overlay(unit, names[name]) or "Handle"
        classes[names[name]] = declarations.handle_type(unit, handle, own, parent)
    classes |= {names[name]: declarations.enum_type(unit, each) for name, each in api.enums.items()}
    classes |= {names[name]: declarations.variant_type(unit, each) for name, each in api.variants.items()}
    classes |= {names[name]: declarations.callback_type(unit, each) for name, each in api.callbacks.items()}
    for name, struct in api.structs.items():
        if struct.named:
            classes[names[name]] = declarations.struct_type(unit, struct)

    classes |= {name: declarations.tuple_type(name, length) for length, name in unit.types.tuples.items()}

    groups = {surface.library_class: f"The functions of {api.library.name} that belong to no handle."}
    groups |= {java: f"The {name} functions of {api.library.name}." for name, java in surface.modules.items()}
    for name, summary in groups.items():
        head = f"public final class {name}{_extends(unit, name)}"
        classes[name] = java_type(javadoc(summary), head, [f"private {name}() {{}}", *members[name]])
    doc = javadoc("", f"The functions that make handles, as methods of {{@link {surface.manager}}}.")
    own = ["Factories() {}", f"abstract {surface.manager} bindgenManager();", *members["Factories"]]
    classes["Factories"] = java_type(
        doc, f"public abstract class Factories{_extends(unit, surface.manager)}", own
    )
    return classes


def _source(surface: Surface, body: str, deprecated: bool) -> str:
    """With anything `deprecated` in the header, a class that calls C may have to use it."""
    package, used = surface.package, set(_CLASS_NAME.findall(_NOT_CODE.sub("", body)))
    imports = [f"{home}.{name}" for name, home in JDK_TYPES.items() if name in used]
    imports += [f"java.util.{name}" for name in surface.collections if name in used]
    imports += [f"{package}.{home}.{name}" for name, home in RUNTIME_IMPORTS.items() if name in used]
    if deprecated and "C" in used:
        body = re.sub(
            r"^(?=public |final )", '@SuppressWarnings("deprecation")\n', body, count=1, flags=re.MULTILINE
        )
    return render("java/safe/file.java.j2", package=package, imports=sorted(imports), body=body)
