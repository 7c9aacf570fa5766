"""The source of the C shim, whose functions take and return only scalars and addresses."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bindgen.model import ctype as c
from bindgen.model.header import Header, Target
from bindgen.model.library import Library, Sources
from bindgen.templating import render

_MACROS = {
    "linux": "defined(__linux__)",
    "macos": "defined(__APPLE__)",
    "windows": "defined(_WIN32)",
    "x86_64": "(defined(__x86_64__) || defined(_M_X64))",
    "aarch64": "(defined(__aarch64__) || defined(_M_ARM64))",
}


@dataclass(frozen=True, slots=True)
class Crossing:
    """An argument or result as the caller holds it.

    `type` is the declared one, except that a `va_list` is a pointer, and floating types other than
    `float` and `double` (in `_Complex` too) are `double`, which C converts.
    """

    type: c.CType
    by_address: bool = False


@dataclass(frozen=True, slots=True)
class Wrapper:
    """A shim function. It calls `callee`, or with none an address that has the type of `declared`."""

    symbol: str
    signature: c.FunctionType
    params: tuple[Crossing, ...]
    result: Crossing
    callee: str | None
    declared: str


@dataclass(frozen=True, slots=True)
class Accessor:
    """A shim function that returns the address of `variable`."""

    symbol: str
    variable: str


@dataclass(frozen=True, slots=True)
class _Definition:
    prototype: str
    statements: list[str]


def include_plan(sources: Sources) -> tuple[list[str], tuple[Path, ...]]:
    """What follows `#include` for each header, and the folders that make those relative names resolve."""
    paths = [Path(name) for name in sources.headers if Path(name).is_absolute()]
    if not paths:
        return [f"<{name}>" for name in sources.headers], sources.include_dirs
    root = Path(os.path.commonpath([path.parent for path in paths]))
    names = [
        f'"{Path(name).relative_to(root).as_posix()}"' if Path(name).is_absolute() else f"<{name}>"
        for name in sources.headers
    ]
    return names, tuple(dict.fromkeys((*sources.include_dirs, root)))


def shim_source(
    library: Library,
    header: Header,
    includes: Sequence[str],
    wrappers: Sequence[Wrapper],
    accessors: Sequence[Accessor],
) -> str:
    definitions = [_wrapper(each, header) for each in wrappers]
    definitions += [
        _Definition(f"void *{each.symbol}(void)", [f"return (void *)&{each.variable};"]) for each in accessors
    ]
    defines = [_define(each) for each in library.sources.defines]
    return render(
        "c/shim.c.j2", name=library.name, defines=defines, includes=includes, definitions=definitions
    )


def shared_source(sources: Mapping[Target, str | None]) -> str | None:
    """One file from each target's own. A target that needs no shim gets an empty one."""
    if len(set(sources.values())) == 1:
        return next(iter(sources.values()))
    tests: dict[str | None, list[str]] = {}
    for target, source in sources.items():
        assert target.platform
        tests.setdefault(source, []).append(
            f"({_MACROS[target.platform.system]} && {_MACROS[target.platform.machine]})"
        )
    either, empty = " || \\\n    ", "typedef int shim_is_empty;\n"
    branches = (f"if {either.join(found)}\n{source or empty}" for source, found in tests.items())
    return "#" + "\n#el".join(branches) + "#endif\n"


def _define(define: str) -> tuple[str, str]:
    """The macro's name and its definition. As with `-D`, a value ends at the end of its first line."""
    head, equals, value = define.partition("=")
    return head.partition("(")[0], f"{head} {value if equals else 1}".splitlines()[0].rstrip()


def _wrapper(wrapper: Wrapper, header: Header) -> _Definition:
    # Local names carry a prefix, since the header's macros and typedefs are in scope.
    params = [] if wrapper.callee else ["void (*shim_function)(void)"]
    if wrapper.result.by_address:
        params.append("void *shim_result")
    statements, arguments = [], []
    for index, (param, crossing) in enumerate(zip(wrapper.signature.params, wrapper.params, strict=True)):
        name = argument = f"shim_arg{index}"
        declared = c.resolved(param.type)
        if crossing.by_address:
            # The copy frees callers from aligning what they pass.
            argument = f"shim_value{index}"
            params.append(f"const void *{name}")
            statements.append(f"{declaration(crossing.type, argument, header)};")
            statements.append(f"memcpy((void *)&{argument}, {name}, sizeof {argument});")
        elif isinstance(declared, c.Exotic):
            params.append(f"va_list {name}")
        else:
            params.append(declaration(crossing.type, name, header))
        if isinstance(declared, c.Float | c.Complex) and declared != c.resolved(crossing.type):
            argument = f"({declaration(param.type, '', header)}){argument}"
        arguments.append(argument)

    callee = wrapper.callee or f"((__typeof__(&{wrapper.declared}))shim_function)"
    call = f"{callee}({', '.join(arguments)})"
    result = wrapper.result.type
    if wrapper.result.by_address:
        statements.append(f"{declaration(result, 'shim_value', header)} = {call};")
        statements.append("memcpy(shim_result, (const void *)&shim_value, sizeof shim_value);")
        result = c.Void()
    elif isinstance(c.resolved(result), c.Void):
        statements.append(f"(void){call};" if wrapper.callee else f"{call};")
    else:
        statements.append(f"return {call};")
    return _Definition(
        declaration(result, f"{wrapper.symbol}({', '.join(params) or 'void'})", header), statements
    )


def declaration(ctype: c.CType, name: str, header: Header, *, const: bool = False) -> str:
    """C's way to declare `name` with this type. An empty name gives the type as a cast spells it."""
    match ctype:
        case c.Pointer(pointee, pointee_const):
            inner = f"*const {name}".rstrip() if const else f"*{name}"
            if isinstance(pointee, c.Array | c.FunctionType):
                inner = f"({inner})"
            return declaration(pointee, inner, header, const=pointee_const)
        case c.Array(element, count):
            return declaration(element, f"{name}[{'' if count is None else count}]", header, const=const)
        case c.FunctionType(result, params, variadic):
            types = [declaration(param.type, "", header) for param in params]
            if variadic and types:
                types.append("...")
            return declaration(result, f"{name}({', '.join(types) or ('' if variadic else 'void')})", header)
    return f"{'const ' if const else ''}{_base(ctype, header)} {name}".rstrip()


def _base(ctype: c.CType, header: Header) -> str:
    match ctype:
        case c.Bool():
            return "_Bool"
        case c.Alias(name) | c.Int(name) | c.Float(name) | c.Exotic(spelling=name):
            return name
        case c.Complex(part):
            return f"_Complex {part.name}"
        case c.EnumType(name, integer):
            return (name in header.enums and header.enums[name].spelling) or integer.name
        case c.RecordType(name):
            return header.records[name].spelling or "void"
    return "void"
