"""The `sys` module: the whole header under its C names."""

from bindgen.backends.rust.comments import doc
from bindgen.backends.rust.names import string
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.project import checks_version
from bindgen.backends.rust.raw.constants import constant_item
from bindgen.backends.rust.raw.functions import function_items, variable_items
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.backends.rust.sources import plain
from bindgen.lower import Plan
from bindgen.model.api import Api
from bindgen.templating import render

_NO_COMPLAINT = """/// The contract names no version, so any library will do.
fn complaint(_: &str, _: impl Fn(&CStr) -> Option<*mut c_void>) -> Option<String> {
    None
}"""


def _version(api: Api, *, lazy: bool) -> str:
    check = api.version_check
    assert check
    return render(
        "rust/sys/version.rs.j2",
        check=check,
        lazy=lazy,
        name=string(api.library.name),
        symbol=string(check.symbol),
        variable=string(api.library.path_variable),
    )


def raw_files(plan: Plan, types: Types, records: Records, *, lazy: bool) -> dict[str, str]:
    header, library = types.header, plan.api.library
    aliases = [
        laid_out(*doc(enum.doc), f"pub type {types.tags[name]} = {types.spell(enum.integer)};")
        for name, enum in header.enums.items()
    ] + [
        laid_out(*doc(typedef.doc), f"pub type {types.typedefs[name]} = {types.spell(typedef.type)};")
        for name, typedef in header.typedefs.items()
        if name in types.typedefs
    ]
    views = [records[name] for name in header.records]
    constants = [constant_item(types, each) for each in header.constants.values()]
    checked = checks_version(plan.api)
    files = {
        "mod.rs": render("rust/sys/mod.rs.j2", library=library, lazy=lazy, checked=checked),
        "support.rs": plain("sys/support.rs"),
        "types.rs": render("rust/sys/types.rs.j2", aliases=aliases, records=views),
        "constants.rs": render("rust/sys/constants.rs.j2", constants=constants),
        "functions.rs": render("rust/sys/items.rs.j2", items=function_items(types, plan.native, lazy=lazy)),
        "variables.rs": render("rust/sys/items.rs.j2", items=variable_items(types, plan.native, lazy=lazy)),
    }
    if checked:
        files["library_version.rs"] = _version(plan.api, lazy=lazy)
    if lazy:
        complaint = "use super::library_version::complaint;" if checked else _NO_COMPLAINT
        files["loader.rs"] = f"{plain('sys/loader.rs')}\n{complaint}\n"
    return {f"src/sys/{name}": text for name, text in files.items()}
