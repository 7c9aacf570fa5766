"""Functions and variables: declared where the linker finds them as they are, and wrapped otherwise."""

from dataclasses import dataclass, field, replace

from bindgen.backends.rust.comments import doc
from bindgen.backends.rust.names import Namespace, escaped_bytes, string
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.raw.types import Types, deprecation, primitive
from bindgen.lower.native import NativeFunction, NativeLayer, NativeVariable
from bindgen.model import ctype as c
from bindgen.model.header import Function, Variable


@dataclass
class Items:
    """What goes inside one `extern` block, and what follows it."""

    declared: list[str] = field(default_factory=list)
    wrapped: list[str] = field(default_factory=list)


def _link_name(name: str, symbol: str) -> list[str]:
    return [] if name.removeprefix("r#") == symbol else [f"#[link_name = {string(symbol)}]"]


def _lookup(symbol: str) -> str:
    return f'symbol!(c"{escaped_bytes(symbol.encode())}")'


def _callee(types: Types, name: str, symbol: str, signature: c.FunctionType, *, lazy: bool) -> str:
    """A statement after which `name` is the function `symbol`."""
    if lazy:
        pointer = types.pointer_to(signature)
        return f"let {name}: {pointer} = unsafe {{ std::mem::transmute({_lookup(symbol)}) }};"
    params = [f"_: {types.spell(each.type)}" for each in signature.params] + ["..."] * signature.variadic
    declared = f"fn {name}({', '.join(params)}){types.returns(signature.result)};"
    return f'unsafe extern "C" {{ #[link_name = {string(symbol)}] {declared} }}'


def _wrapper_body(types: Types, call: NativeFunction, names: list[str], *, lazy: bool) -> str:
    signature = call.type
    if call.fixed is not None:
        signature = replace(signature, params=signature.params[: call.fixed], variadic=True)
    statements = [_callee(types, "function", call.symbol, signature, lazy=lazy)]
    arguments = []
    if call.target and lazy:
        arguments.append(_lookup(call.target))
    elif call.target:
        statements.append(_callee(types, "target", call.target, c.FunctionType(c.Void(), ()), lazy=False))
        arguments.append("target as *mut c_void")
    if call.result.by_address:
        statements.append("let mut result = std::mem::MaybeUninit::zeroed();")
        arguments.append("result.as_mut_ptr()")
    for name, crossing, param in zip(names, call.params, call.type.params[len(arguments) :], strict=True):
        if crossing.by_address:
            arguments.append(f"&raw const {name}")
        else:
            promoted = primitive(crossing.type) != primitive(param.type)
            arguments.append(f"{name} as {types.spell(param.type)}" if promoted else name)
    invoke = f"function({', '.join(arguments)})"
    if call.result.by_address:
        invoke += "; result.assume_init()"
    return " ".join([*statements, f"unsafe {{ {invoke} }}"])


def _function(types: Types, items: Items, function: Function, call: NativeFunction, *, lazy: bool) -> None:
    name, scope = types.functions[function.name], Namespace(("function", "target", "result"), raw=False)
    names = [scope.claim(each.name or f"arg{at}") for at, each in enumerate(function.type.params, 1)]
    params = [f"{name}: {types.spell(each.type)}" for name, each in zip(names, call.params, strict=True)]
    signature = f"fn {name}({', '.join(params + ['...'] * call.type.variadic)})"
    signature += types.returns(call.result.type)
    above = [*doc(function.doc), *deprecation(function)]
    if types.header.lacks(function):
        refusal = f"{{ support::absent({string(types.header.absence(function))}) }}"
        head = f"pub unsafe fn {name}({', '.join(params)}){types.returns(call.result.type)}"
        if lazy and call.type.variadic:
            head = f"pub fn {name}() -> {types.pointer_to(call.type)}"
        items.wrapped.append(laid_out(*above, "#[allow(unused_variables)]", f"{head} {refusal}"))
    elif lazy and call.type.variadic:
        above = [*doc(function.doc, "Returns the variadic function, to be called."), *deprecation(function)]
        body = f"unsafe {{ std::mem::transmute({_lookup(call.symbol)}) }}"
        items.wrapped.append(
            laid_out(*above, f"pub fn {name}() -> {types.pointer_to(call.type)} {{ {body} }}")
        )
    elif lazy or call.shimmed or (call.fixed is not None and not call.type.variadic):
        body = _wrapper_body(types, call, names, lazy=lazy)
        items.wrapped.append(laid_out(*above, "#[inline]", f"pub unsafe {signature} {{ {body} }}"))
    else:
        items.declared.append(laid_out(*above, *_link_name(name, call.symbol), f"pub {signature};", depth=1))


def _variable(types: Types, items: Items, variable: Variable, found: NativeVariable, *, lazy: bool) -> None:
    name, spelled = types.variables[variable.name], types.spell(variable.type)
    if not lazy and not found.shimmed and not types.header.lacks(variable):
        above = [*doc(variable.doc), *deprecation(variable), *_link_name(name, found.symbol)]
        declared = f"pub static {'' if variable.const else 'mut '}{name}: {spelled};"
        items.declared.append(laid_out(*above, declared, depth=1))
        return
    body = f"{_lookup(found.symbol)}.cast()"
    if types.header.lacks(variable):
        body = f"support::absent({string(types.header.absence(variable))})"
    elif found.shimmed:
        signature = c.FunctionType(c.Pointer(c.Void()), ())
        body = (
            f"{_callee(types, 'address', found.symbol, signature, lazy=lazy)} unsafe {{ address().cast() }}"
        )
    above = [*doc(variable.doc, "Returns the variable's address."), *deprecation(variable)]
    pointer = f"*{'const' if variable.const else 'mut'} {spelled}"
    items.wrapped.append(laid_out(*above, f"pub fn {name}() -> {pointer} {{ {body} }}"))


def function_items(types: Types, native: NativeLayer, *, lazy: bool) -> Items:
    items = Items()
    for name, call in native.functions.items():
        _function(types, items, types.header.functions[name], call, lazy=lazy)
    return items


def variable_items(types: Types, native: NativeLayer, *, lazy: bool) -> Items:
    items = Items()
    for name, found in native.variables.items():
        _variable(types, items, types.header.variables[name], found, lazy=lazy)
    return items
