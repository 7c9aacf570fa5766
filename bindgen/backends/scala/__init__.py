"""The Scala backend: thin classes over the Java jar's safe layer, from one source for 2.13 and 3."""

import re
from collections import defaultdict

from bindgen import templating
from bindgen.backends.java.safe.surface import Method, Surface
from bindgen.backends.scala import declarations, names
from bindgen.backends.scala.project import project_files
from bindgen.backends.scala.types import Types
from bindgen.lower import Plan
from bindgen.model.problems import BindgenError, Problem
from bindgen.model.project import Project

_IMPORTS = {
    **{f"{each}Buffer": "java.nio" for each in ("Byte", "Double", "Float", "Int", "Long", "Short")},
    "Path": "java.nio.file",
    "ArraySeq": "scala.collection.immutable",
}
_NOT_CODE = re.compile(r'/\*.*?\*/|"(?:[^"\\]|\\.)*"', re.DOTALL)
_NAME = re.compile(r"(?<![\w.])\w+")


def render(plan: Plan) -> Project:
    library = plan.api.library
    package, java = library.names.scala_package, library.names.java_package
    if package in (java, f"{java}.raw", f"{java}.internal"):
        cause = f"the Scala package {package} is one of Java's, so their classes would clash"
        raise BindgenError(Problem(cause, "give `[scala] package` another name", library.sources.origin))
    types = Types(Surface(plan))
    sources = {name.strip("`"): _source(package, java, body) for name, body in _classes(types).items()}
    for path in sorted((templating.TEMPLATES / "scala/runtime").glob("*.scala")):
        text = path.read_text("utf-8").replace("import _root_.{bindgen_java => jvm}", _java_import(java))
        text = text.replace("[bindgen_package]", f"[{names.quoted(package.rpartition('.')[2])}]")
        sources[path.stem] = text.replace("bindgen_package", names.path(package))
    outer, _, inner = names.path(package).rpartition(".")
    sources["package"] = templating.render(
        "scala/package.scala.j2",
        outer=outer,
        inner=inner,
        java=names.path(java),
        library=library.name,
        exceptions=[names.quoted(each) for each in (types.surface.exception, *types.surface.errors.values())],
    )
    folder = f"src/main/scala/{package.replace('.', '/')}"
    files = {f"{folder}/{name}.scala": text for name, text in sources.items()}
    return Project("scala", {**project_files(library), **files})


def _classes(types: Types) -> dict[str, str]:
    api, spelled = types.api, types.classes
    owned: dict[str | None, list[Method]] = defaultdict(list)
    classes = {}
    for method in types.surface.methods:
        owned[method.function.owner].append(method)
        if method.function.record:
            classes[spelled[method.function.record]] = declarations.result(types, method)
    for name, handle in api.handles.items():
        classes[spelled[name]] = declarations.handle(types, handle, owned[name])
    for name, struct in api.structs.items():
        if not struct.transparent:
            classes[spelled[name]] = declarations.struct(types, struct)
    classes |= {spelled[name]: declarations.enum(types, each) for name, each in api.enums.items()}
    classes |= {spelled[name]: declarations.variant(types, each) for name, each in api.variants.items()}
    if api.callbacks:
        classes["BindgenCallbacks"] = declarations.callbacks(types)
    return classes | {types.library: declarations.library(types, owned[None])}


def _java_import(java: str) -> str:
    outer, _, inner = f"_root_.{names.path(java)}".rpartition(".")
    return f"import {outer}.{{{inner} => jvm}}"


def _source(package: str, java: str, body: str) -> str:
    used = set(_NAME.findall(_NOT_CODE.sub("", body)))
    imports = [f"import {home}.{name}" for name, home in _IMPORTS.items() if name in used]
    imports += [_java_import(java)] if "jvm" in used else []
    return templating.render("scala/file.scala.j2", package=names.path(package), imports=imports, body=body)
