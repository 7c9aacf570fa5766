"""Views of functions and function pointers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bindgen.backends.java import names
from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.names import PointerClass, string_literal
from bindgen.backends.java.raw.types import Types, Value
from bindgen.lower import abi
from bindgen.lower.native import Crossing, NativeFunction
from bindgen.lower.shim import declaration
from bindgen.model import ctype as c
from bindgen.model.header import Function


@dataclass(frozen=True, slots=True)
class Method:
    """A static method whose `statements` call a method handle."""

    doc: str
    deprecated: bool
    result: str
    name: str
    params: Sequence[str]
    statements: Sequence[str]


@dataclass(frozen=True, slots=True)
class Holder:
    """The class that links one symbol on first use. `twin` is the native method that JNA registers."""

    name: str
    link: str
    arguments: Sequence[str]
    twin: str = ""


@dataclass(frozen=True, slots=True)
class PointerView:
    """The class of a function-pointer type. A variadic one has no `dispatch`: Java cannot receive it."""

    name: str
    doc: str
    signature: str
    call: Method
    callback: Method
    dispatch: Method | None


@dataclass(frozen=True, slots=True)
class _Call:
    """A signature in Java's terms. A result in memory makes its destination the first of `params`."""

    params: list[tuple[str, Value]]
    result: Value
    extras: str | None

    def declared(self) -> list[str]:
        extras = [f"Object... {self.extras}"] if self.extras else []
        return [f"{value.java} {name}" for name, value in self.params] + extras

    def carried(self) -> list[str]:
        return [f"{value.carrier} {name}" for name, value in self.params]

    @property
    def carried_result(self) -> str:
        return "void" if self.result.in_memory else self.result.carrier

    def statements(self, handle: str, *leading: str) -> list[str]:
        arguments = [*leading, *(value.outward.format(name) for name, value in self.params)]
        call = f"{handle}.invokeExact({', '.join(arguments + ([self.extras] if self.extras else []))})"
        if self.result.in_memory:
            return [f"{call};", f"return {self.params[0][0]};"]
        if self.result.java == "void":
            return [f"{call};"]
        return [f"return {self.result.inward.format(f'({self.result.carrier}) {call}')};"]


def _call(declared: c.FunctionType, params: list[Value], result: Value, *, variadic: bool) -> _Call:
    wanted = [names.raw_constant(each.name or f"arg{index}") for index, each in enumerate(declared.params)]
    *chosen, destination, extras = names.distinct([*wanted, "result", "arguments"])
    named = list(zip(chosen, params, strict=True))
    if result.in_memory:
        named.insert(0, (destination, result))
    return _Call(named, result, extras if variadic else None)


def _signature(params: list[Value], result: Value, fixed: int | None) -> str:
    codes = [each.code for each in params]
    if fixed is not None:
        codes.insert(fixed, "|")
    return string_literal(f"({''.join(codes)}){result.code}")


def _prototype(name: str, signature: c.FunctionType, types: Types) -> str:
    params = [declaration(each.type, each.name, types.header) for each in signature.params]
    listed = ", ".join([*params, "..."] if signature.variadic else params) or "void"
    text = declaration(signature.result, f"{name}({listed})", types.header)
    return f"<code>{escape(text)}</code>"


def _notes(call: _Call) -> list[str]:
    if not call.result.in_memory:
        return []
    return [f"The result is written to {{@code {call.params[0][0]}}}, which is returned."]


def holder_name(name: str) -> str:
    """No C name gives such an identifier. Scala 3 cannot read a class whose name ends with the `$`."""
    return f"{name}$Link"


def function_view(function: Function, native: NativeFunction, types: Types) -> tuple[Method, Holder]:
    name = names.raw_function(function.name)
    # What the shim takes first are addresses.
    leading = [Crossing(abi.ADDRESS)] * (len(native.type.params) - len(native.params))
    params = types.arguments([*leading, *native.params], native.fixed)[len(leading) :]
    if native.fixed is not None:
        params[native.fixed :] = [
            replace(each, carrier="double", code="D", outward="(double) {}") if each.code == "F" else each
            for each in params[native.fixed :]
        ]
    result = types.value(native.result)
    call = _call(function.type, params, result, variadic=native.type.variadic)
    holder = _holder(function, native, call, types)
    doc = javadoc(
        function.doc,
        _prototype(function.name, function.type, types),
        *_notes(call),
        deprecated=function.deprecated,
        indent=4,
    )
    statements = call.statements(f"{holder.name}.HANDLE")
    return Method(
        doc, function.deprecated is not None, result.java, name, call.declared(), statements
    ), holder


def _holder(function: Function, native: NativeFunction, call: _Call, types: Types) -> Holder:
    name = holder_name(names.raw_function(function.name))
    chosen = (("SHIM", native.shimmed), ("ERRNO", function.errno), ("SHORT", function.short))
    flags = " | ".join(f"Link.{flag}" for flag, wanted in chosen if wanted) or "0"
    params = types.arguments([Crossing(each.type) for each in native.type.params], native.fixed)
    signature = _signature(params, types.value(Crossing(native.type.result)), native.fixed)
    symbol = string_literal(native.symbol)
    if native.type.variadic:
        return Holder(name, "variadic", [symbol, signature, flags])
    carried = call.carried()
    link, symbols = "function", [symbol]
    if native.target:
        link, symbols = "forwarded", [symbol, string_literal(native.target)]
        carried.insert(0, "long function$")
    twin = "" if "{" in signature else f"{call.carried_result} call({', '.join(carried)})"
    return Holder(name, link, ["MethodHandles.lookup()", *symbols, signature, flags], twin)


def pointer_view(pointer: PointerClass, types: Types) -> PointerView | None:
    """None where no transport can make the call."""
    declared = pointer.signature
    if abi.obstacle(declared, types.header):
        return None
    params = types.arguments([Crossing(abi.as_parameter(each.type)) for each in declared.params])
    result = types.value(Crossing(declared.result))
    call = _call(declared, params, result, variadic=declared.variadic)
    taken = [name for name, _ in call.params]
    function, callback = names.distinct(["function", "callback"], taken)
    caller = Method(
        javadoc("", "Calls a pointer of this type.", *_notes(call), indent=4),
        False,
        result.java,
        "call",
        [f"long {function}", *call.declared()],
        call.statements("CALL$", f"Link.callable({function})"),
    )

    applied = f"{callback}.apply({', '.join(value.inward.format(name) for name, value in call.params)})"
    returns = call.carried_result != "void"
    note = f" It writes its result to {{@code {taken[0]}}}." if result.in_memory else ""
    receiver = Method(
        javadoc("", f"Runs when C calls the pointer.{note}", indent=8),
        False,
        result.java if returns else "void",
        "apply",
        call.declared(),
        [],
    )
    dispatch = Method(
        "",
        False,
        call.carried_result,
        "dispatch",
        [f"Callback {callback}", *call.carried()],
        [
            f"return {result.outward.replace('(int) ', '', result.java != 'long').format(applied)};"
            if returns
            else f"{applied};"
        ],
    )
    summary = f"The function-pointer type of {escape(pointer.origin)}: {_prototype('(*)', declared, types)}."
    return PointerView(
        pointer.name,
        javadoc(pointer.doc, summary),
        _signature(params, result, len(params) if declared.variadic else None),
        caller,
        receiver,
        None if declared.variadic else dispatch,
    )
