"""The safe layer: what the contract explains, with its rules as lifetimes and bounds."""

from collections import defaultdict

from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.safe import definitions
from bindgen.backends.rust.safe.callbacks import callback_items
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.functions import SafeItem
from bindgen.backends.rust.safe.handles import OWN_METHODS, handle_item
from bindgen.backends.rust.safe.signature import Signature
from bindgen.backends.rust.sources import plain
from bindgen.templating import render

_RUNTIME = ("mod", "callback", "error", "handle", "manager", "panic", "scratch", "values", "views")
_RUNTIME_EXPORTS = "Dependent, Error, Leased, Managed, Manager, Ref, RefMut, Rejected, Remote, Result"
# Each library uses only a part of these modules, and C's parameters need not all be read.
_ALLOWED = {
    "callbacks": "dead_code, unused_variables",
    "convert": "dead_code, unused_mut, unused_unsafe, unused_variables",
}


def _items(context: Context) -> dict[str | None, list[SafeItem]]:
    """The functions of each handle type, and under None those of the crate."""
    items: dict[str | None, list[SafeItem]] = defaultdict(list)
    namespaces: dict[str | None, Namespace] = defaultdict(lambda: Namespace(OWN_METHODS))
    namespaces[None] = Namespace(("drop", "initialize_library"))
    for steps in context.plan.calls:
        function = steps.function
        name = namespaces[function.owner].claim(function.member if function.owner else function.name)
        items[function.owner].append(SafeItem(context, steps, name, Signature(context, function)))
    return items


def _module(items: list[str], allowed: str = "") -> str:
    return render("rust/safe/items.rs.j2", items=items, allowed=allowed)


def safe_files(context: Context) -> dict[str, str]:
    api, items = context.api, _items(context)
    everything = [each for listed in items.values() for each in listed]
    structs = [each for each in api.structs.values() if not each.transparent]
    records = {each.function.record: record for each in everything if (record := each.record())}
    operators = dict(reversed([operator for each in everything if (operator := each.operator())]))
    modules = {
        "callbacks": [item for each in api.callbacks.values() for item in callback_items(context, each)],
        "convert": [item for each in structs for item in definitions.converters(context, each)],
        "functions": [each.text(0) for each in items[None]],
        "operators": list(operators.values())[::-1],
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
    files |= {f"src/rt/{name}.rs": plain(f"runtime/{name}.rs") for name in _RUNTIME}
    files["src/prelude.rs"] = plain("safe/prelude.rs")

    stems = sorted((f"{context.stems[name]}", name) for name in api.handles)
    for stem, name in stems:
        files[f"src/handles/{stem}.rs"] = _module([handle_item(context, api.handles[name], items[name])])
    if stems:
        listed = [(stem, context.names[name]) for stem, name in stems]
        files["src/handles/mod.rs"] = render("rust/safe/handles.rs.j2", handles=listed)
    names = [*modules, *["handles"] * bool(stems), "prelude", "rt", "sys"]
    exports = [f"{name}::*" for name in ("functions", "handles", "types") if name in names]
    if api.overlay and (api.overlay / "rust/src/overlay.rs").is_file():
        names.append("overlay")
        exports.append("overlay::*")
    files["src/lib.rs"] = render(
        "rust/safe/lib.rs.j2",
        library=api.library,
        modules=sorted(names),
        exports=sorted([*exports, f"rt::{{{_RUNTIME_EXPORTS}}}"]),
        init=api.library.init and context.types.functions[api.library.init],
    )
    return files
