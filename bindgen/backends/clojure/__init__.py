"""The Clojure backend: one namespace of functions over the Java jar's safe layer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindgen import templating
from bindgen.backends.clojure import names
from bindgen.backends.clojure.converters import converters
from bindgen.backends.clojure.functions import function
from bindgen.backends.clojure.names import Symbols, definition, docstring
from bindgen.backends.clojure.project import project_files
from bindgen.backends.clojure.values import Values
from bindgen.backends.java.safe.surface import Surface, is_options
from bindgen.lower import Plan
from bindgen.model.project import Project

# Compiled ahead of time, a file's definitions become one method, which may not exceed 64 kB.
_FORMS_PER_FILE = 400


@dataclass(frozen=True, slots=True)
class _Namespace:
    name: str
    library: str
    referred: str
    forms: Sequence[str]
    parts: Sequence[str]


def render(plan: Plan) -> Project:
    library, surface = plan.api.library, Surface(plan)
    defined = Symbols(names.SPECIAL | names.FIXED)
    functions = [each.function for each in surface.methods]
    symbols = [defined.claim(names.symbol(each.name, verbatim=each.verbatim)) for each in functions]
    labels = (names.symbol(each.label) for function in functions for each in function.arguments.inputs)
    values = Values(surface, defined, labels)
    forms = [*converters(values), *_additions(values, defined)]
    forms += [function(values, each, name) for each, name in zip(surface.methods, symbols, strict=True)]

    namespace = library.names.clojure_namespace
    stem = namespace.replace("-", "_").replace(".", "/")
    chunks = [forms[at : at + _FORMS_PER_FILE] for at in range(0, len(forms), _FORMS_PER_FILE)] or [[]]
    parts = {f"{stem}/part{number}": chunk for number, chunk in enumerate(chunks[1:], 2)}
    view = _Namespace(namespace, library.name, " ".join(sorted(values.referred)), chunks[0], list(parts))
    files = {
        f"src/{stem}.clj": templating.render("clojure/core.clj.j2", view=view),
        f"src/{stem}/runtime.clj": _runtime(surface, namespace),
    }
    for path, chunk in parts.items():
        files[f"src/{path}.clj"] = templating.render("clojure/part.clj.j2", namespace=namespace, forms=chunk)
    return Project("clojure", {**project_files(library), **files})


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
    text = text.replace("BindgenException", surface.exception).replace("bindgen_package", surface.package)
    return text.replace("bindgen-namespace", namespace)
