"""The Scala backend: thin classes over the Java jar's safe layer, from one source for 2.13 and 3."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from bindgen import templating
from bindgen.backends.java.safe.surface import Method, Surface
from bindgen.backends.scala import declarations, names
from bindgen.backends.scala.arguments import Arguments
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
    owned: dict[tuple[str | None, str | None], list[Method]] = defaultdict(list)
    for method in types.surface.methods:
        owned[method.function.owner, method.function.module].append(method)
    arguments = Arguments(types)
    classes = _classes(types, arguments, owned)
    found = (declarations.left_number(types, arguments, name, owned[name, None]) for name in plan.api.handles)
    lefts = list(filter(None, found))
    if arguments.used:
        classes[types.argument] = templating.render(
            "scala/argument.scala.j2",
            name=types.argument,
            owner=names.quoted(package.rpartition(".")[2]),
            arguments=[arguments.used[name] for name in sorted(arguments.used)],
            lefts=lefts,
        ).rstrip("\n")
    sources = {name.strip("`"): _source(package, java, body) for name, body in classes.items()}
    outer, _, inner = names.path(package).rpartition(".")
    sources["package"] = templating.render(
        "scala/package.scala.j2",
        outer=outer,
        inner=inner,
        java=names.path(java),
        library=library.name,
        exceptions=[names.quoted(each) for each in (types.surface.exception, *types.surface.errors.values())],
        argument=types.argument,
        lefts=lefts,
    )
    files = {f"{types.folder}/{name}.scala": text for name, text in (sources | _runtime(types)).items()}
    return Project("scala", {**project_files(library), **files})


def _runtime(types: Types) -> dict[str, str]:
    """Plain files, but for the names of the packages and the manager, and the manager's overlay."""
    package, java = types.api.library.names.scala_package, types.surface.package
    manager = f"jvm.{names.quoted(types.surface.manager)}"
    words = {
        "jvm.Manager) extends AutoCloseable": f"{manager}){types.mixins(types.manager, 'AutoCloseable')}",
        "jvm.Manager": manager,
        "Manager": types.manager,
        "import _root_.{bindgen_java => jvm}": _java_import(java),
        "[bindgen_package]": f"[{names.quoted(package.rpartition('.')[2])}]",
        "bindgen_package": names.path(package),
    }
    pattern = re.compile("|".join(r"\bManager\b" if each == "Manager" else re.escape(each) for each in words))
    return {
        words.get(path.stem, path.stem).strip("`"): pattern.sub(
            lambda m: words[m[0]], path.read_text("utf-8")
        )
        for path in sorted((templating.TEMPLATES / "scala/runtime").glob("*.scala"))
    }


def _classes(
    types: Types, arguments: Arguments, owned: Mapping[tuple[str | None, str | None], Sequence[Method]]
) -> dict[str, str]:
    api, spelled = types.api, types.classes
    classes = {types.value(each).type: declarations.tensor(types, each) for each in api.tensors}
    for method in types.surface.methods:
        if method.function.record and spelled[method.function.record] not in classes:
            classes[spelled[method.function.record]] = declarations.result(types, method)
    for name, handle in api.handles.items():
        classes[spelled[name]] = declarations.handle(types, arguments, handle, owned[name, None])
    for name, struct in api.structs.items():
        if struct.named:
            classes[spelled[name]] = declarations.struct(types, struct)
    classes |= {spelled[name]: declarations.enum(types, each) for name, each in api.enums.items()}
    classes |= {spelled[name]: declarations.variant(types, each) for name, each in api.variants.items()}
    if api.callbacks:
        classes["BindgenCallbacks"] = declarations.callbacks(types)
    for module, name in types.modules.items():
        summary = f"The {module} functions of {api.library.name}."
        classes[name] = declarations.functions(types, arguments, name, summary, owned[None, module])
    summary = f"The functions of {api.library.name} that belong to no handle."
    classes[types.library] = declarations.functions(
        types, arguments, types.library, summary, owned[None, None]
    )
    return classes


def _java_import(java: str) -> str:
    outer, _, inner = f"_root_.{names.path(java)}".rpartition(".")
    return f"import {outer}.{{{inner} => jvm}}"


def _source(package: str, java: str, body: str) -> str:
    used = set(_NAME.findall(_NOT_CODE.sub("", body)))
    imports = [f"import {home}.{name}" for name, home in _IMPORTS.items() if name in used]
    imports += [_java_import(java)] if "jvm" in used else []
    return templating.render("scala/file.scala.j2", package=names.path(package), imports=imports, body=body)
