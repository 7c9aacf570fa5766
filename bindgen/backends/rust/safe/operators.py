"""Operators as `impl`s of `std::ops`, and the numbers that may stand for a handle."""

from collections.abc import Iterator, Mapping

from bindgen.backends.rust.pretty import function_text, laid_out
from bindgen.backends.rust.safe import spelling
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.functions import SafeItem
from bindgen.backends.rust.safe.signature import OWN, RESULT, Parameter
from bindgen.model import shapes as s
from bindgen.model.api import HandleType

_BINARY = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem", "&": "BitAnd", "|": "BitOr", "^": "BitXor",
    "<<": "Shl", ">>": "Shr",
}  # fmt: skip
_TRAITS = {
    **_BINARY,
    **{f"{sign}=": f"{name}Assign" for sign, name in _BINARY.items()},
    "neg": "Neg",
    "~": "Not",
}
_OR_PANIC = ".unwrap_or_else(rt::refuse)"
_INTEGERS = "i8, i16, i32, i64, isize, u8, u16, u32, u64, usize"


def operands(context: Context, handle: HandleType, items: Mapping[str, SafeItem]) -> str:
    """Makes numbers operands for a type. One with no conversion of its own takes the next wider kind's."""
    makers = {each.kind: items[each.function] for each in handle.conversions}
    makes: dict[str, str] = {}
    for kind, maker in makers.items():
        wanted = [each.type for each in maker.signature.parameters.values()]
        if kind == "bool":
            makes["bool"] = maker.path
        elif kind == "int":
            fit = f'rt::fit::<{wanted[0]}, _>(value, "the number")'
            makes[_INTEGERS] = f"|value| {maker.path}({fit}?)"
            if large := makers.get("uint"):
                other = f'{large.path}(rt::fit(value, "the number")?)'
                makes[_INTEGERS] = (
                    f"|value| match {fit} {{ Ok(value) => {maker.path}(value), Err(_) => {other} }}"
                )
            makes.setdefault("bool", f"|value| {maker.path}(value.into())")
        elif kind != "uint":
            rest = ", 0.0" * (kind == "complex")
            for numbers in ("f32, f64", _INTEGERS):
                makes.setdefault(numbers, f"|value| {maker.path}(value as {wanted[0]}{rest})")
            makes.setdefault("bool", f"|value| {maker.path}(u8::from(value).into(){rest})")
        if kind == "complex":
            parts = f"real as {wanted[0]}, imag as {wanted[1]}"
            makes["(f32, f32), (f64, f64)"] = f"|(real, imag)| {maker.path}({parts})"
    lines = (f"    {numbers} =>\n{laid_out(f'{make};', depth=2)}" for numbers, make in makes.items())
    return "\n".join(["rt::operands! {", f"    {context.names[handle.name]};", *lines, "}"])


def operators(item: SafeItem) -> Iterator[tuple[str, str]]:
    """The head and the text of each `impl`, where Rust has the function's operator."""
    function, signature, context = item.function, item.signature, item.context
    trait = _TRAITS.get(function.operator or "", "")
    given = [signature.parameters[each.name] for each in function.arguments.inputs]
    local = any(isinstance(each.shape, s.Handle | s.Struct | s.Boxed) for each in given)
    simple = not any(each.closure or "'h" in each.type or "impl " in _plain(each) for each in given)
    arity = 1 if trait in ("Neg", "Not") else 2
    if not (trait and local and simple) or len(given) != arity or signature.precondition or function.iterates:
        return
    owner = spelling.handle_type(context, function.owner, OWN) if function.owner else ""
    types = [each.type.replace("self", owner) if each.name == "self" else _plain(each) for each in given]
    output = signature.result.replace("Self", owner)
    borrows = spelling.ANY in output or "&" in output.replace("&'", "")
    if borrows:
        output = output.replace(spelling.ANY, RESULT).replace("&", "&'r ").replace("&'r '", "&'")
        types = [
            kind.replace("&", "&'r ", 1) if each.name == "self" else kind
            for kind, each in zip(types, given, strict=True)
        ]

    def call(*arguments: str) -> str:
        named = dict(zip((each.input.name for each in given), arguments, strict=False))
        return f"{item.path}({', '.join(map(named.__getitem__, signature.parameters))})"

    left, right = types[0], types[1:]
    bound = ""
    if right and given[1].adapter == "Operand":
        bound, right = f"T: {given[1].type.removeprefix('impl ')}", ["T"]
    if trait.endswith("Assign"):
        if left.startswith("&") and given[0].name == "self":
            body = call("self", "other") + _OR_PANIC * signature.fallible + ";"
            note = f"/// Panics where [`{item.path}`] fails."
            yield _impl(trait, owner, right, "", body, bound, [note] * signature.fallible)
        return
    yield _impl(trait, left, right, output, call("self", "other"), bound)
    first = given[0].shape
    if not isinstance(first, s.Handle) or not context.converts(first.handle) or "'" in output:
        return
    handle = context.names[first.handle]
    if left == f"&{handle}":
        yield _impl(trait, handle, right, output, call("&self", "other"), bound)
    second = given[-1].shape
    if right and given[0].input.convert and isinstance(second, s.Handle) and types[1].startswith("&"):
        held = f"let left = Operand::<{handle}>::operand(&self){'?' if signature.fallible else _OR_PANIC};"
        kinds = {each.kind for each in context.api.handles[first.handle].conversions}
        # With one type of each kind, a literal's type is inferred.
        for number in ["i64"] * (kinds != {"bool"}) + ["f64"] * bool(kinds & {"float", "complex"}) + ["bool"]:
            for other, passed in ((types[1], "other"), (types[1][1:], "&other")):
                passed = "other" if bound else passed
                yield _impl(trait, number, [other], output, f"{held}\n{call('&left', passed)}")


def _plain(parameter: Parameter) -> str:
    """The type, with an operand as the reference that it may be."""
    if parameter.adapter == "Operand":
        return "&" + parameter.type.removeprefix("impl Operand<").removesuffix(">")
    return parameter.type


def _impl(
    trait: str,
    left: str,
    right: list[str],
    output: str,
    body: str,
    bound: str = "",
    above: list[str] | None = None,
) -> tuple[str, str]:
    """With no `output`, the operator assigns."""
    head = f"ops::{trait}{f'<{right[0]}>' if right else ''} for {left}"
    if RESULT in output and RESULT not in head:
        output = output.replace(RESULT, spelling.STATIC)
    name = trait.lower() if output else f"{trait.removesuffix('Assign').lower()}_assign"
    listed = ", ".join(["self" if output else "&mut self", *(f"other: {each}" for each in right)])
    method = f"fn {name}({listed})" + " -> Self::Output" * bool(output)
    generics = ", ".join([*(each for each in (OWN, RESULT) if each in head), *filter(None, [bound])])
    lines = [laid_out(f"type Output = {output};", depth=1), ""] if output else []
    lines.append(function_text([*(above or ()), "#[inline]"], method, body, 1))
    return head, "\n".join([f"impl{generics and f'<{generics}>'} {head} {{", *lines, "}"])
