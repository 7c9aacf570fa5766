"""The raw layer of a header with no contract, and the `constructs` fixture."""

from dataclasses import replace

from bindgen.backends.java.raw import raw_files
from bindgen.lower.native import lower_native
from bindgen.model import ctype as c
from bindgen.model.header import Instance
from bindgen.model.library import Binary, Library, PackageNames, Sources
from bindgen.parse import parse
from tests.support import ROOT
from tests.support.java import compile_project, javac, write_files
from tests.support.native import shared_library

CONSTRUCTS = ROOT / "tests/fixtures/constructs"


def plain_library(name, *headers, library=None, init=None, **sources):
    names = PackageNames(name, name, name, name, name, name, name)
    headers = Sources(tuple(map(str, headers)), **sources)
    return Library(name, "1.0.0", headers, Binary(library or name), names, init)


def constructs():
    """The fixture's library and header, with what a contract would add: errno, short calls, an instance."""
    library = plain_library("constructs", CONSTRUCTS / "constructs.h", init="case_start")
    header = parse(library.sources)
    functions = {
        name: replace(each, errno=name.startswith("case_fail"), short=name in ("case_not", "case_fail"))
        for name, each in header.functions.items()
    }
    variadic = functions["case_sum_doubles"]
    extras = (c.Param("x", c.Float("float", 4, 4)), c.Param("y", c.Float("double", 8, 8)))
    functions["case_sum_two"] = replace(
        variadic,
        name="case_sum_two",
        type=c.FunctionType(variadic.type.result, variadic.type.params + extras),
        linkage=Instance(variadic.name, variadic.name, 1),
    )
    return library, replace(header, functions=functions)


def build_shim(folder, native, flags=()):
    """Compiles the shim into `folder`. A warning is an error."""
    write_files(folder, native.shim_files)
    strict = ("-Wall", "-Wextra", "-Werror", *(f"-I{each}" for each in native.shim_include_dirs))
    output = folder / f"lib{native.shim_library}.so"
    return shared_library(output, folder / native.shim_path, flags=(*strict, *flags))


def build_raw_java(folder, library, header):
    """Compiles the raw layer into `folder/classes`, and any shim into `folder/lib`."""
    native = lower_native(library, header)
    files = raw_files(library, header, native)
    # The rest of the runtime belongs to the safe layer, and needs its generated classes.
    files = {path: text for path, text in files.items() if "/raw/" in path or "/internal/" in path}
    compile_project(write_files(folder, files), folder / "classes")
    if native.shim_source:
        build_shim(folder / "lib", native)
    return native


def constructs_java(once):
    """A folder with the fixture's raw layer and test programs in `classes`, and its libraries in `lib`.

    That shim is not linked against the library. The one in `linked` is, as in a jar that bundles both.
    """

    def build(folder):
        shared_library(folder / "lib/libconstructs.so", CONSTRUCTS / "constructs.c")
        native = build_raw_java(folder, *constructs())
        build_shim(folder / "linked", native, flags=[f"-L{folder / 'lib'}", "-lconstructs"])
        javac(folder / "classes", ROOT / "tests/java/raw")

    return once("constructs-java", build)
