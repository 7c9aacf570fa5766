"""How each function and variable is reached: directly, through the shared C shim, or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bindgen.lower import abi
from bindgen.lower.shim import Accessor, Crossing, Wrapper, include_plan, shim_source
from bindgen.model import ctype as c
from bindgen.model.header import Compiled, Exported, Function, Header, Instance, Variable
from bindgen.model.library import Library

__all__ = ["Crossing", "NativeFunction", "NativeLayer", "NativeVariable", "lower_native"]


@dataclass(frozen=True, slots=True)
class NativeFunction:
    """Call `symbol`, whose real C signature is `type`. It is in the shim if `shimmed`, else in the library.

    The arguments are, in order:

    1. if `target` is set, the address of that symbol of the library. The caller looks it up, so a
       missing symbol fails there like any other, and the shim loads without it;
    2. if `result.by_address`, the address of room for a `result.type`;
    3. one for each of `params`: a value of its `type`, or if `by_address` the address of one.

    Only a shimmed call has a `target` or anything by address. If `fixed` is set, the call is variadic
    and only that many parameters are named. Further entries of `type.params` are an instance's extras,
    already promoted, and `type.variadic` says whether callers may add their own.
    """

    symbol: str
    type: c.FunctionType
    params: tuple[Crossing, ...]
    result: Crossing
    shimmed: bool = False
    target: str | None = None
    fixed: int | None = None


@dataclass(frozen=True, slots=True)
class NativeVariable:
    """`symbol` is the variable, or if `shimmed` a function `void *(void)` that returns its address."""

    symbol: str
    shimmed: bool = False


@dataclass(frozen=True)
class NativeLayer:
    """Every function and variable is in `functions`, `variables` or `skipped`, under its C name.

    `shim_source` is None where nothing needs the shim. It belongs at `shim_path` in a project, compiles
    with `shim_include_dirs` on the include path, and becomes the library `shim_library`.
    """

    functions: Mapping[str, NativeFunction]
    variables: Mapping[str, NativeVariable]
    skipped: Mapping[str, str]
    shim_library: str
    shim_source: str | None
    shim_include_dirs: tuple[Path, ...]

    def needed_symbols(self, header: Header) -> dict[str, str]:
        """The library's symbol for each declaration. The shim's own have none, unless it only forwards."""
        called = {
            name: each.target if each.shimmed else each.symbol
            for name, each in self.functions.items()
            if not header.lacks(header.functions[name])
        }
        return {name: symbol for name, symbol in called.items() if symbol} | {
            name: each.symbol
            for name, each in self.variables.items()
            if not each.shimmed and not header.lacks(header.variables[name])
        }

    @property
    def shim_path(self) -> str:
        return f"native/{self.shim_library}.c"

    @property
    def shim_files(self) -> dict[str, str]:
        """What each generated project includes."""
        return {self.shim_path: self.shim_source} if self.shim_source else {}


def lower_native(library: Library, header: Header) -> NativeLayer:
    shim_library = f"{library.name}_shim"
    functions: dict[str, NativeFunction] = {}
    skipped: dict[str, str] = {}
    wrappers: list[Wrapper] = []
    for name, function in header.functions.items():
        callee = _compiled_callee(function, header)
        obstacle = "it has no symbol" if callee else abi.obstacle(function.type, header, errno=function.errno)
        if not obstacle:
            functions[name] = _direct(function)
        elif reason := _refusal(function, obstacle, header):
            skipped[name] = reason
        else:
            functions[name] = call = _shimmed(function, f"{shim_library}_{name}", exported=not callee)
            declared = function.linkage.of if isinstance(function.linkage, Instance) else name
            if not header.lacks(function):
                wrappers.append(
                    Wrapper(call.symbol, function.type, call.params, call.result, callee, declared)
                )

    variables = {name: _variable(each, shim_library) for name, each in header.variables.items()}
    accessors = [
        Accessor(variables[name].symbol, each.linkage.callee)
        for name, each in header.variables.items()
        if isinstance(each.linkage, Compiled) and not header.lacks(each)
    ]
    includes, folders = include_plan(library.sources)
    source = shim_source(library, header, includes, wrappers, accessors) if wrappers or accessors else None
    return NativeLayer(functions, variables, skipped, shim_library, source, folders)


def _compiled_callee(function: Function, header: Header) -> str | None:
    linkage = function.linkage
    if isinstance(linkage, Instance) and linkage.of in header.functions:
        linkage = header.functions[linkage.of].linkage
    return linkage.callee if isinstance(linkage, Compiled) else None


def _symbol(function: Function) -> str:
    assert not isinstance(function.linkage, Compiled)
    return function.linkage.symbol


def _direct(function: Function) -> NativeFunction:
    declared = function.type
    types = [abi.as_parameter(param.type) for param in declared.params]
    fixed = len(types) if declared.variadic else None
    passed = types
    if isinstance(function.linkage, Instance):
        fixed = function.linkage.fixed
        passed = types[:fixed] + [abi.promoted(each) for each in types[fixed:]]
        declared = replace(declared, variadic=False)
    params = tuple(
        param if each is param.type else replace(param, type=each)
        for param, each in zip(declared.params, passed, strict=True)
    )
    return NativeFunction(
        _symbol(function),
        replace(declared, params=params),
        tuple(map(Crossing, types)),
        Crossing(declared.result),
        fixed=fixed,
    )


def _refusal(function: Function, obstacle: str, header: Header) -> str | None:
    """Why the shim cannot make the call either."""
    signature = function.type
    if signature.variadic and not isinstance(function.linkage, Instance):
        return f"{obstacle}, and C cannot forward variable arguments; declare typed instances in the contract"
    if len(signature.params) > abi.MAX_ARGUMENT_WORDS:
        return f"it has more than {abi.MAX_ARGUMENT_WORDS} parameters"
    for ctype in (signature.result, *(param.type for param in signature.params)):
        plain = c.resolved(ctype)
        if isinstance(plain, c.RecordType):
            record = header.records[plain.name]
            if not record.layout:
                return f"it passes {record.spelling} by value, which the header never defines"
            if not record.spelling and plain is ctype:
                return "it passes a struct or union with no name by value"
    return None


def _crossing(ctype: c.CType) -> Crossing:
    plain = c.resolved(ctype)
    if isinstance(plain, c.Void) or abi.is_scalar(plain):
        return Crossing(ctype)
    if isinstance(plain, c.Float):
        return Crossing(abi.DOUBLE)
    if isinstance(plain, c.Complex) and not abi.is_scalar(plain.part):
        return Crossing(c.Complex(abi.DOUBLE), by_address=True)
    return Crossing(ctype, by_address=True)


def _shimmed(function: Function, symbol: str, *, exported: bool) -> NativeFunction:
    declared = function.type
    crossings = tuple(_crossing(abi.as_parameter(param.type)) for param in declared.params)
    result = _crossing(declared.result)
    params = [c.Param("function", abi.ADDRESS)] if exported else []
    if result.by_address:
        params.append(c.Param("result", c.Pointer(result.type)))
    for index, each in enumerate(crossings):
        params.append(
            c.Param(f"arg{index}", c.Pointer(each.type, const=True) if each.by_address else each.type)
        )
    signature = c.FunctionType(c.Void() if result.by_address else result.type, tuple(params))
    target = _symbol(function) if exported else None
    return NativeFunction(symbol, signature, crossings, result, shimmed=True, target=target)


def _variable(variable: Variable, shim_library: str) -> NativeVariable:
    if isinstance(variable.linkage, Exported):
        return NativeVariable(variable.linkage.symbol)
    return NativeVariable(f"{shim_library}_{variable.name}", shimmed=True)
