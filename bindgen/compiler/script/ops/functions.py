"""A C or C++ function of the user's, as an op."""

import keyword
import os
import re
from collections.abc import Iterable, Sequence
from inspect import Parameter, Signature
from pathlib import Path

from bindgen.compiler.script.boundary.ops import Packed
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.ops.glue import Glue
from bindgen.compiler.script.ops.objects import Op
from bindgen.model.api import Api
from bindgen.model.library import Library
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.templating import render

_INCLUDE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n]+)', re.MULTILINE)


def signature_of(glue: Glue, names: Sequence[str]) -> Signature:
    """Only the last parameters keep their defaults."""
    parameters: list[Parameter] = []
    for name, given in reversed(list(zip(names, glue.inputs, strict=True))):
        optional = given.default and all(each.default is not each.empty for each in parameters)
        default = given.default.value if given.default and optional else Parameter.empty
        spelled = f"{name}_" if keyword.iskeyword(name) else name
        parameters.insert(0, Parameter(spelled, Parameter.POSITIONAL_OR_KEYWORD, default=default))
    return Signature(parameters)


def function_op(api: Api, name: str, where: Location) -> Op:
    """`name` is the function's in C, or in the packages."""
    library = api.library
    found = [each for each in api.functions if each.function and name in (each.c_name, each.name)]
    if not found and name in api.verdicts:
        cause = f"{name} has no safe form: {api.verdicts[name].reason}"
        raise BindgenError(Problem(cause, "describe it in the contract", where))
    if not found:
        listed = ", ".join(each.c_name for each in api.functions[:12])
        raise BindgenError(
            Problem(f"the headers declare no function {name}", f"name one such as {listed}", where)
        )
    try:
        glue = Glue(api, found[0], name)
        if library.binary.cmake or (not library.binary.c_sources and os.sep in library.binary.library):
            raise Unsupported(
                "its library is a file or a CMake project", "list its C or C++ files as `sources`"
            )
    except Unsupported as problem:
        raise BindgenError(Problem(f"{name} cannot be an op: {problem.cause}", problem.fix, where)) from None
    files, includes, settings = _gathered(api, where)

    def packed(prefix: str) -> Packed:
        text = render(
            "c/op/glue.c.j2", glue=glue, name=prefix, includes=includes, init=library.init, model=None
        )
        return Packed(text, f"{prefix}_open", files, **settings)

    signature = signature_of(glue, [each.python_name or each.label for each in glue.inputs])
    return Op(
        found[0].name,
        signature,
        dict(zip(signature.parameters, glue.types, strict=True)),
        glue.result,
        packed,
    )


def _reached(library: Library, starts: Iterable[Path]) -> list[Path]:
    """These files, and those of the user's that they include."""
    found = list(dict.fromkeys(starts))
    for path in found:
        for name in map(os.fsdecode, _INCLUDE.findall(path.read_bytes())):
            places = (Path(os.path.normpath(each / name)) for each in (path.parent, *_folders(library)))
            found += [
                each for each in [next(filter(Path.is_file, places), None)] if each and each not in found
            ]
    return found


def _folders(library: Library) -> list[Path]:
    own = [Path(each).parent for each in library.sources.headers if Path(each).is_absolute()]
    return [Path(os.path.normpath(each)) for each in dict.fromkeys((*library.sources.include_dirs, *own))]


def _gathered(api: Api, where: Location) -> tuple[dict[str, bytes], list[str], dict[str, tuple[str, ...]]]:
    """The files by their paths in a bundle, what the glue includes, and the rest of a `Packed`."""
    library, binary = api.library, api.library.binary
    headers = [Path(os.path.normpath(each)) for each in library.sources.headers]
    sources = [Path(os.path.normpath(each)) for each in binary.c_sources]
    entries = [next((p for d in _folders(library) if (p := d / each).is_file()), each) for each in headers]
    try:
        paths = _reached(library, [*filter(Path.is_absolute, entries), *sources])
    except OSError as error:
        raise BindgenError(
            Problem(f"cannot read {error.filename}: {error.strerror}", "check its path", where)
        ) from None
    folders = [each for each in _folders(library) if any(path.is_relative_to(each) for path in paths)]
    root = os.path.commonpath([*folders, *(each.parent for each in paths)] or [Path(os.sep)])

    def placed(path: Path) -> str:
        return Path("ops", library.name, path.relative_to(root)).as_posix()

    settings = {
        "sources": tuple(map(placed, sources)),
        "include_dirs": tuple(map(placed, folders)),
        "defines": library.sources.defines,
        "link": binary.link
        if sources
        else (re.sub(r"^lib|\.so\b.*", "", binary.library) if ".so" in binary.library else binary.library,),
    }
    includes = [f'"{placed(each)}"' if each.is_absolute() else f"<{each.as_posix()}>" for each in entries]
    return {placed(each): each.read_bytes() for each in paths}, includes, settings
