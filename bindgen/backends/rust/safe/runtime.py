"""The crate's `rt` module: what every library has, and the parts that only some need."""

import hashlib

from bindgen.backends.rust.names import string
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.project import DATA
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.sources import plain
from bindgen.model.api import Api
from bindgen.model.library import Library

_ALWAYS = ("mod", "callback", "error", "handle", "manager", "panic", "scratch", "values", "views")
_EXPORTS = ("Dependent", "Error", "Leased", "Managed", "Ref", "RefMut", "Rejected", "Remote", "Result")
# Users may reshape to a higher rank than the library has.
_LEAST_RANK = 8


def runtime_exports(context: Context) -> str:
    """What the crate's root takes from `rt`."""
    manager = "Manager" if context.manager == "Manager" else f"Manager as {context.manager}"
    names = [*_EXPORTS, manager, *(name for part in context.extras.values() for name in part)]
    return f"rt::{{{', '.join(sorted(names))}}}"


def runtime_files(context: Context) -> dict[str, str]:
    files = {name: plain(f"runtime/{name}.rs") for name in (*_ALWAYS, *context.extras)}
    if "shape" in files:
        files["shape"] += _ranks(context.api)
    if "data" in files:
        files["data"] += _data(context.api.library)
    for name, exports in context.extras.items():
        files["mod"] += f"\nmod {name};\n{'pub' if exports else 'pub(crate)'} use {name}::*;\n"
    return {f"src/rt/{name}.rs": text for name, text in files.items()}


def _ranks(api: Api) -> str:
    rank = max(_LEAST_RANK, *(each.rank for each in api.tensors))
    return f"shapes!({' '.join(f'A{axis} W{axis}' for axis in range(rank))});\n"


def _data(library: Library) -> str:
    digest = hashlib.sha256()
    for file in library.data:
        with file.open("rb") as stream:
            digest.update(f"{file.name}/".encode() + hashlib.file_digest(stream, "sha256").digest())
    files = (
        f"({string(file.name)}, include_bytes!({string(f'../../{DATA}/{file.name}')}))"
        for file in library.data
    )
    items = (
        f"const NAME: &str = {string(library.name)};",
        f'const KEY: &str = "data-{digest.hexdigest()[:32]}";',
        f"static FILES: &[(&str, &[u8])] = &[{', '.join(files)}];",
    )
    return laid_out(*items) + "\n"
