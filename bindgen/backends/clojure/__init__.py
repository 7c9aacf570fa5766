"""The Clojure backend: one namespace of functions over the Java jar's safe layer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindgen import templating
from bindgen.backends.clojure import names, naming
from bindgen.backends.clojure.converters import converters, private_names
from bindgen.backends.clojure.functions import function
from bindgen.backends.clojure.names import Symbols, definition, docstring
from bindgen.backends.clojure.project import project_files
from bindgen.backends.clojure.values import Values
from bindgen.backends.java.safe.surface import Surface, is_options
from bindgen.lower import Plan
from bindgen.model.problems import BindgenError, Problem
from bindgen.model.project import Project

# Compiled ahead of time, a file's definitions become one method, which may not exceed 64 kB.
_FORMS_PER_FILE = 400
_TOKEN = re.compile(r"[^\s()\[\]{}]+")


@dataclass(frozen=True, slots=True)
class _Namespace:
    """`parts` are the files that it loads after its `forms`. A module names the `core` that it builds on."""

    name: str
    core: str
    module: str | None
    library: str
    referred: str
    forms: Sequence[str]
    parts: Sequence[str]


def render(plan: Plan) -> Project:
    library, surface = plan.api.library, Surface(plan)
    spaces = {module: Symbols(names.SPECIAL | names.FIXED) for module in (None, *plan.api.modules)}
    functions = [each.function for each in surface.methods]
    symbols = naming.symbols(functions, spaces)
    labels = [names.symbol(each.label) for function in functions for each in function.arguments.inputs]
    labels += [name for space in spaces.values() for name in space.taken]
    values = Values(surface, spaces[None], labels)
    forms: dict[str | None, list[str]] = {module: [] for module in spaces}
    forms[None] += [*converters(values), *_additions(values, spaces[None]), *_tensors(values, spaces[None])]
    for method, (name, *aliases) in zip(surface.methods, symbols, strict=True):
        forms[method.function.module] += [function(values, method, each) for each in (name, *aliases)]
    forms[None] += naming.operators(values, functions, [name for name, *_ in symbols])

    namespace = library.names.clojure_namespace
    files = {f"src/{_path(namespace)}/runtime.clj": _runtime(surface, namespace)}
    for module, own in forms.items():
        files |= _files(values, module, [*_borrowed(values, own), *own] if module else own)
    return Project("clojure", {**project_files(library), **files})


def _path(namespace: str) -> str:
    return namespace.replace("-", "_").replace(".", "/")


def _files(values: Values, module: str | None, forms: Sequence[str]) -> dict[str, str]:
    library, overlay = values.api.library, values.api.overlay
    name = core = library.names.clojure_namespace
    if module:
        name = f"{core.removesuffix('.core')}.{names.symbol(module)}"
        if name in (core, f"{core}.runtime"):
            cause = f"the module {module} would be the Clojure namespace {name}, which is taken"
            raise BindgenError(Problem(cause, "give the module another name", library.sources.origin))
    stem = _path(name)
    chunks = [forms[at : at + _FORMS_PER_FILE] for at in range(0, len(forms), _FORMS_PER_FILE)] or [[]]
    parts = {f"{stem}/part{number}": chunk for number, chunk in enumerate(chunks[1:], 2)}
    loaded = list(parts)
    if overlay and (overlay / f"clojure/src/{stem}/overlay.clj").is_file():
        loaded.append(f"{stem}/overlay")
    view = _Namespace(name, core, module, library.name, " ".join(sorted(values.referred)), chunks[0], loaded)
    files = {
        f"src/{stem}.clj": templating.render(f"clojure/{'module' if module else 'core'}.clj.j2", view=view)
    }
    for path, chunk in parts.items():
        files[f"src/{path}.clj"] = templating.render("clojure/part.clj.j2", namespace=name, forms=chunk)
    return files


def _borrowed(values: Values, forms: Sequence[str]) -> Iterator[str]:
    """The private converters of the main namespace that a module's functions call."""
    used = {token for each in forms for token in _TOKEN.findall(each)}
    for name, hint in private_names(values).items():
        if name in used:
            yield f"(def ^:private {hint}{name} @#'{values.api.library.names.clojure_namespace}/{name})"


def _tensors(values: Values, defined: Symbols) -> Iterator[str]:
    for name, java in values.tensors.items():
        stem = values.stems[name]
        doc = docstring(f"Returns a {name} with a copy of nested sequences, which must not be ragged.")
        yield definition(
            f"defn {defined.claim(stem)}", doc, f"^{java.qualified} [value]", f"(->{stem} value)"
        )
    if values.tensors:
        cases = [f"{each.qualified} (.toArray ^{each.qualified} tensor)" for each in values.tensors.values()]
        flat = names.body(f"{values.core('condp')} {values.core('instance?')} tensor", *cases)
        base = f"{values.surface.package}.{values.java.tensors['Tensor']}"
        doc = docstring("Returns a tensor's elements as nested vectors, or for rank 0 the one element.")
        call = names.form("rt/nested", "(.shape tensor)", flat)
        yield definition(f"defn {defined.claim('tensor->vec')}", doc, f"[^{base} tensor]", call)


def _additions(values: Values, defined: Symbols) -> Iterator[str]:
    """What Java has besides the library's functions."""
    for name in values.api.handles:
        java, symbol = values.java_class(name), defined.claim(f"{values.stems[name]}-from-raw")
        doc = docstring(
            "Takes ownership of a live object from the raw layer, which nothing else will free.\n"
            "It must not outlive the handles in `dependencies`."
        )
        call = f"({java}/fromRaw ({values.core('long')} address) (rt/->handles dependencies))"
        yield definition(f"defn {symbol}", doc, f"^{java} [address & dependencies]", call)
    for name, struct in values.api.structs.items():
        if is_options(struct):
            symbol = defined.claim(f"{values.stems[name]}-defaults")
            doc = docstring(struct.record.doc, "Returns the library's defaults, which a missing key keeps.")
            call = f"({values.stems[name]}-> ({values.java_class(name)}/defaults))"
            yield definition(f"defn {symbol}", doc, "[]", call)


def _runtime(surface: Surface, namespace: str) -> str:
    """The runtime is a plain file, but for its names and the table of error kinds."""
    kinds = zip(surface.errors.values(), names.keywords(surface.errors), strict=True)
    table = names.literal_map([(f"{surface.package}.{name}", kind) for name, kind in kinds])
    text = (templating.TEMPLATES / "clojure/runtime.clj").read_text("utf-8")
    text = text.replace("{bindgen_package.BindgenKind :kind}", names.indented(table, 2))
    text = text.replace("bindgen_package.Manager", f"bindgen_package.{surface.manager}")
    text = text.replace("BindgenException", surface.exception).replace("bindgen_package", surface.package)
    return text.replace("bindgen-namespace", namespace)
