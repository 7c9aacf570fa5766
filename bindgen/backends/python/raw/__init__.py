"""The raw layer: tables that the runtime turns into cffi types and functions, and a stub that types them."""

from pathlib import PurePath

from bindgen.backends.python.raw import stub, tables
from bindgen.backends.python.raw.spelling import Speller
from bindgen.backends.python.source import literal, table
from bindgen.lower import Plan
from bindgen.lower.native import NativeLayer
from bindgen.templating import render


def _is_header_only(native: NativeLayer) -> bool:
    inline = all(each.shimmed and not each.target for each in native.functions.values())
    return bool(native.shim_source) and inline and all(each.shimmed for each in native.variables.values())


def raw_files(plan: Plan) -> dict[str, str]:
    header, library, native = plan.api.header, plan.api.library, plan.native
    name, speller = library.name, Speller(header)
    functions = (
        (
            c_name,
            tables.absent(header.functions[c_name], header)
            or tables.function(header.functions[c_name], each, speller.spell),
        )
        for c_name, each in native.functions.items()
    )
    symbols = {
        "functions": table("FUNCTIONS: dict[str, binding.Function]", functions),
        "variables": table(
            "VARIABLES: dict[str, binding.Variable | binding.Absent]", tables.variables(native, speller)
        ),
        "constants": table("CONSTANTS: dict[str, binding.Constant]", tables.constants(speller)),
    }
    types = {
        "layouts": table("LAYOUTS: dict[str, Layout | None]", tables.layouts(speller)),
        "enums": table("ENUMS: dict[str, Enumeration]", tables.enums(speller)),
        "typedefs": table("TYPEDEFS: dict[str, str]", speller.typedefs()),
    }
    loader = [PurePath(library.binary.library).name, library.path_variable]
    loader += [native.shim_library] if native.shim_source else []
    arguments = [*map(literal, loader), *["header_only=True"] * _is_header_only(native)]
    if folders := library.binary.library_dirs:
        arguments.append(f"folders=({''.join(f'{literal(each.as_posix())},' for each in folders)})")
    version = plan.api.version_check
    members, typing = stub.members(header, native)
    place = "the running platform" if len(library.targets) > 1 else header.target.triple
    return {
        "raw/__init__.py": render(
            "python/raw/__init__.py.j2",
            name=name,
            loader=", ".join(arguments),
            version=version
            and f"({literal(version.symbol)}, {literal(version.kind)}, {version.size}, {version.least})",
            init=library.init and literal(library.init),
        ),
        "raw/__init__.pyi": render("python/raw/__init__.pyi.j2", name=name, members=members, typing=typing),
        "raw/_symbols.py": render("python/raw/_symbols.py.j2", name=name, **symbols),
        "raw/_types.py": render("python/raw/_types.py.j2", name=name, target=place, **types),
    }
