"""The safe layer: what the contract explains, with its rules as lifetimes and bounds."""

import textwrap
from collections import defaultdict

from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.pretty import WIDTH
from bindgen.backends.rust.project import checks_version, has_halves
from bindgen.backends.rust.safe import definitions
from bindgen.backends.rust.safe.callbacks import callback_items
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.functions import SafeItem
from bindgen.backends.rust.safe.handles import OWN_METHODS, handle_item
from bindgen.backends.rust.safe.operators import operands, operators
from bindgen.backends.rust.safe.runtime import runtime_exports, runtime_files
from bindgen.backends.rust.safe.signature import Signature
from bindgen.backends.rust.sources import plain
from bindgen.model.api import SafeFunction
from bindgen.templating import render

# Each library uses only a part of these modules, and C's parameters need not all be read.
_ALLOWED = {
    "callbacks": "dead_code, unused_variables",
    "convert": "dead_code, unused_mut, unused_unsafe, unused_variables",
}


def _items(context: Context) -> dict[str | None, list[SafeItem]]:
    """The functions of each handle type, and under None all others."""
    items: dict[str | None, list[SafeItem]] = defaultdict(list)
    scopes: dict[tuple[str | None, str | None], Namespace] = {}

    def claim(function: SafeFunction, name: str) -> str:
        reserved = OWN_METHODS if function.owner else ("drop", "initialize_library")
        return scopes.setdefault((function.owner, function.module), Namespace(reserved)).claim(name)

    def own(function: SafeFunction) -> str:
        return "new" if function.constructor else function.member if function.owner else function.name

    # The names that the contract gives come before those that are derived from them.
    names = [claim(steps.function, own(steps.function)) for steps in context.plan.calls]
    for steps, name in zip(context.plan.calls, names, strict=True):
        function, short = steps.function, steps.function.short_form
        others = [(claim(function, alias), short) for alias in function.aliases_in("rust")]
        if short:
            others.insert(0, (name, True))
            name = claim(function, f"{own(function)}_with")
        item = SafeItem(context, steps, name, Signature(context, function), tuple(others))
        items[function.owner].append(item)
    return items


def _module(items: list[str], allowed: str = "") -> str:
    return render("rust/safe/items.rs.j2", items=items, allowed=allowed)


def _use(path: str) -> str:
    """A `pub use`, whose list is filled as rustfmt would."""
    head, _, names = path.removesuffix("}").partition("{")
    if len(line := f"pub use {path};") <= WIDTH:
        return line
    filled = textwrap.wrap(f"{names},".replace(" as ", "~"), WIDTH - 4)
    return "\n".join([f"pub use {head}{{", *(f"    {each.replace('~', ' as ')}" for each in filled), "};"])


def safe_files(context: Context) -> dict[str, str]:
    api, items = context.api, _items(context)
    everything = [each for listed in items.values() for each in listed]
    structs = [each for each in api.structs.values() if each.named]
    records = {each.function.record: record for each in everything if (record := each.record())}
    impls = dict(reversed([impl for each in everything for impl in operators(each)]))
    by_name = {each.function.c_name: each for each in everything}
    converting = [each for each in api.handles.values() if context.converts(each.name)]
    modules = {
        "callbacks": [item for each in api.callbacks.values() for item in callback_items(context, each)],
        "convert": [item for each in structs for item in definitions.converters(context, each)],
        "functions": [each.text(0) for each in items[None] if not each.function.module],
        "operators": [*(operands(context, each, by_name) for each in converting), *reversed(impls.values())],
        "types": [
            definitions.error_kinds(context),
            *(definitions.enum_item(context, each) for each in api.enums.values()),
            *(item for each in structs for item in definitions.struct_items(context, each)),
            *(definitions.variant_item(context, each) for each in api.variants.values()),
            *records.values(),
        ],
    }
    modules = {name: listed for name, listed in modules.items() if listed}
    files = {f"src/{name}.rs": _module(listed, _ALLOWED.get(name, "")) for name, listed in modules.items()}
    for module, name in context.modules.items():
        listed = [each.text(0) for each in items[None] if each.function.module == module]
        files[f"src/{name.removeprefix('r#')}.rs"] = _module(listed)
    files |= runtime_files(context)
    files["src/prelude.rs"] = plain("safe/prelude.rs")

    stems = sorted((f"{context.stems[name]}", name) for name in api.handles)
    for stem, name in stems:
        files[f"src/handles/{stem}.rs"] = _module([handle_item(context, api.handles[name], items[name])])
    if stems:
        handles = [(stem, context.names[name]) for stem, name in stems]
        files["src/handles/mod.rs"] = render("rust/safe/handles.rs.j2", handles=handles)
    names = [*modules, *["handles"] * bool(stems), "prelude", "rt"]
    public = ["sys", *context.modules.values()]
    exports = [f"{name}::*" for name in ("functions", "handles", "types") if name in names]
    if api.overlay and (api.overlay / "rust/src/overlay.rs").is_file():
        names.append("overlay")
        exports.append("overlay::*")
    files["src/lib.rs"] = render(
        "rust/safe/lib.rs.j2",
        library=api.library,
        modules=sorted([*names, *public]),
        public=public,
        exports=[
            _use(each)
            for each in sorted([*exports, runtime_exports(context), *["half::{bf16, f16}"] * has_halves(api)])
        ],
        checks_version=checks_version(api) and not context.lazy,
        init=api.library.init and context.types.functions[api.library.init],
    )
    return files
