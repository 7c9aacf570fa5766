"""The library's functions, variables and constants as attributes, each bound on first use."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from .cdata import backend, ffi
from .loader import Loader, MissingSymbolError

_Row = TypeVar("_Row")
_WIDE = ("__int128", "unsigned __int128")


class Direct(NamedTuple):
    """A function with a symbol of another name. `extras` are the types that a variadic one is given."""

    symbol: str
    signature: str
    extras: tuple[str, ...] | None = None


class Shimmed(NamedTuple):
    """A function of the shim, given the address of `target` first. `&` marks a type passed by address."""

    symbol: str
    result: str
    parameters: tuple[str, ...]
    target: str | None = None


class Variable(NamedTuple):
    """A global, or if `shimmed` a function that gives its address."""

    symbol: str
    pointer: str
    const: bool = False
    shimmed: bool = False


class Sentinel(NamedTuple):
    """A constant pointer."""

    pointer: str
    address: int


class Absent(NamedTuple):
    """Something that the header declares only on other platforms."""

    message: str


# Text alone is the signature of a function whose symbol is its name.
Function: TypeAlias = str | Direct | Shimmed | Absent
Constant: TypeAlias = int | float | bytes | Sentinel | Absent


class Lib:
    """What the header declares, under its C names."""

    def __init__(
        self,
        loader: Loader,
        functions: Mapping[str, Function],
        variables: Mapping[str, Variable | Absent] | None = None,
        constants: Mapping[str, Constant] | None = None,
    ) -> None:
        self.__loader = loader
        self.__functions = functions
        self.__variables = variables or {}
        self.__constants = constants or {}

    def __dir__(self) -> list[str]:
        return [*self.__functions, *self.__variables, *self.__constants]

    def __getattr__(self, name: str) -> Any:
        if name in self.__variables:
            pointer = self._address_of(name)
            item = ffi.typeof(pointer).item
            if item.kind == "array" and item.length is None:
                return ffi.cast(backend.new_pointer_type(item.item), pointer)
            return pointer[0]
        if name in self.__functions:
            try:
                value = _bind(self.__loader, name, _present(self.__functions[name]))
            except MissingSymbolError as error:
                value = _missing(str(error))
        elif name in self.__constants:
            constant = _present(self.__constants[name])
            value = ffi.cast(*constant) if isinstance(constant, Sentinel) else constant
        else:
            raise AttributeError(
                f"the header has no function, variable or constant {name!r}", name=name, obj=self
            )
        self.__dict__[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_Lib__"):
            self.__dict__[name] = value
        elif name in self.__variables and not _present(self.__variables[name]).const:
            self._address_of(name)[0] = value
        else:
            raise AttributeError(f"{name} is not a variable that can be written")

    def _address_of(self, name: str) -> Any:
        if name in self.__variables:
            variable = _present(self.__variables[name])
            address = self.__loader.address(variable.symbol, shimmed=variable.shimmed)
            if variable.shimmed:
                address = ffi.cast("void *(*)(void)", address)()
            return ffi.cast(variable.pointer, address)
        function = _present(self.__functions[name])
        if isinstance(function, Shimmed):
            if function.target is None:
                raise TypeError(f"{name} is compiled into its callers, and has no address")
            return self.__loader.address(function.target)
        symbol, signature, _ = Direct(name, function) if isinstance(function, str) else function
        return ffi.cast(signature, self.__loader.address(symbol))


def _present(row: _Row | Absent) -> _Row:
    if isinstance(row, Absent):
        raise MissingSymbolError(row.message)
    return row


def _missing(message: str) -> Callable[..., Any]:
    def missing(*_: object) -> Any:
        raise MissingSymbolError(message)

    return missing


def _bind(loader: Loader, name: str, function: str | Direct | Shimmed) -> Any:
    if isinstance(function, Shimmed):
        return _through_shim(loader, name, function)
    symbol, signature, extras = Direct(name, function) if isinstance(function, str) else function
    callee: Any = ffi.cast(signature, loader.address(symbol))
    if not ffi.typeof(signature).ellipsis:
        return callee
    fixed = len(ffi.typeof(signature).args)

    def variadic(*arguments: Any) -> Any:
        rest = arguments[fixed:]
        if extras is not None:
            _check_count(name, fixed + len(extras), arguments)
            rest = tuple(map(_typed, extras, rest))
        return callee(*arguments[:fixed], *map(_promoted, rest))

    return variadic


def _check_count(name: str, count: int, arguments: tuple[Any, ...]) -> None:
    if len(arguments) != count:
        raise TypeError(f"{name} takes {count} arguments, not {len(arguments)}")


def _typed(ctype: str, value: Any) -> Any:
    """The value as cdata, checked as any other argument is."""
    if isinstance(value, bytes) and ffi.typeof(ctype).kind == "pointer":
        return value
    item: Any = ffi.new(backend.new_pointer_type(ffi.typeof(ctype)), value)[0]
    return item if isinstance(item, ffi.CData) else backend.cast(ffi.typeof(ctype), item)


def _promoted(value: Any) -> Any:
    """C's promotions. An integer takes a whole register or stack slot, whichever width C then reads."""
    if isinstance(value, int):
        return _typed("long long" if value < 0 else "unsigned long long", value)
    if isinstance(value, float) or (isinstance(value, ffi.CData) and ffi.typeof(value).cname == "float"):
        return ffi.cast("double", float(value))
    return ffi.new("char[]", value) if isinstance(value, bytes) else value


def _through_shim(loader: Loader, name: str, function: Shimmed) -> Callable[..., Any]:
    symbol, result, parameters, target = function
    first = [loader.address(target)] if target else []
    returned = result.removeprefix("&")
    types = ["void *"] * (len(first) + (result != returned))
    types += ["void *" if each.startswith("&") else each for each in parameters]
    outcome = ffi.typeof(result if result == returned else "void")
    signature = backend.new_function_type(tuple(map(ffi.typeof, types)), outcome, False)
    callee: Any = ffi.cast(signature, loader.address(symbol, shimmed=True))

    def shimmed(*arguments: Any) -> Any:
        _check_count(name, len(parameters), arguments)
        passed = [
            _boxed(ctype[1:], value) if ctype.startswith("&") else value
            for ctype, value in zip(parameters, arguments, strict=True)
        ]
        if result == returned:
            return callee(*first, *passed)
        box = _boxed(returned, None)
        callee(*first, box, *passed)
        if returned in _WIDE:
            return int.from_bytes(ffi.buffer(box)[:], sys.byteorder, signed=returned == "__int128")
        return box if ffi.typeof(returned).kind == "array" else box[0]

    return shimmed


def _boxed(ctype: str, value: Any) -> Any:
    if ctype in _WIDE and isinstance(value, int):
        value = value.to_bytes(16, sys.byteorder, signed=ctype == "__int128")
    return ffi.new(ctype if ffi.typeof(ctype).kind == "array" else f"{ctype} *", value)
