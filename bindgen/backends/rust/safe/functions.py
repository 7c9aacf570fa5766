"""Safe functions as items: their documentation, the views that forward to them, and operators."""

from dataclasses import dataclass

from bindgen.backends.rust.comments import doc, prose
from bindgen.backends.rust.pretty import function_text, laid_out
from bindgen.backends.rust.raw.types import deprecation
from bindgen.backends.rust.safe import spelling
from bindgen.backends.rust.safe.calls import Call
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.definitions import derives, record_fields, struct_item
from bindgen.backends.rust.safe.signature import OWN, RESULT, Signature
from bindgen.lower.steps import CallSteps
from bindgen.model import shapes as s
from bindgen.model.api import SafeFunction

_OPERATORS = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem", "&": "BitAnd", "|": "BitOr", "^": "BitXor",
    "<<": "Shl", ">>": "Shr", "neg": "Neg", "~": "Not",
}  # fmt: skip


@dataclass(frozen=True)
class SafeItem:
    """One function, under its Rust name."""

    context: Context
    steps: CallSteps
    name: str
    signature: Signature

    @property
    def function(self) -> SafeFunction:
        return self.steps.function

    def _above(self) -> list[str]:
        function, notes = self.function, []
        for each in self.signature.parameters.values():
            if each.input.default and each.input.default.value is not None:
                usual = " ".join(prose(repr(each.input.default.value)))
                usual = usual.lower() if isinstance(each.input.default.value, bool) else usual
                notes.append(f"The usual `{each.name}` is {usual}.")
        notes.append(f"Calls `{function.c_name}`." if function.function else "")
        if self.signature.precondition:
            notes += ["# Safety", self.signature.precondition]
        return [*doc(function.doc, *notes), *deprecation(function.deprecated), "#[inline]"]

    def text(self, depth: int) -> str:
        statements = Call(self.context, self.steps, self.signature).statements()
        body = f"unsafe {{ {' '.join(statements)} }}"
        if self.function.iterates:
            body = f"rt::iterate(move || {body})"
        return function_text(self._above(), self.signature.text(self.name), body, depth)

    def forwarded(self, view: str) -> str:
        """The method of a view, which reaches the handle through `inner`."""
        arguments = ", ".join(each.name for each in self.signature.parameters.values() if each.name != "self")
        call = f"{view}::inner(self).{self.name}({arguments})"
        call = f"unsafe {{ {call} }}" if self.signature.precondition else call
        above = [f"/// See [`{self.context.names[self.function.owner or '']}::{self.name}`]."]
        above += ["///", "/// # Safety", "///", "/// As there."] * bool(self.signature.precondition)
        return function_text([*above, "#[inline]"], self.signature.text(self.name, forwarding=True), call, 1)

    def record(self) -> str | None:
        """The struct that holds several outputs."""
        function = self.function
        if not function.record or len(function.outputs) < 2:
            return None
        types = self.signature.record_types()
        fields = zip(
            record_fields(function.outputs), types, (each.doc for each in function.outputs), strict=True
        )
        derived = derives(self.context, [each.shape for each in function.outputs])
        above = [f"/// What `{function.c_name}` gives.", *derived]
        return struct_item(above, self.context.names[function.record], list(fields))

    def operator(self) -> tuple[str, str] | None:
        """The head and the text of an `impl` of `std::ops`, where Rust has the operator."""
        function, signature, context = self.function, self.signature, self.context
        trait = _OPERATORS.get(function.operator or "")
        operands = [signature.parameters[each.name] for each in function.arguments.inputs]
        local = any(isinstance(each.shape, s.Handle | s.Struct | s.Boxed) for each in operands)
        simple = not any(each.closure or "impl " in each.type or "'h" in each.type for each in operands)
        arity = 1 if trait in ("Neg", "Not") else 2
        if (
            not trait
            or not local
            or not simple
            or len(operands) != arity
            or signature.precondition
            or self.function.iterates
        ):
            return None
        owner = function.owner and spelling.handle_type(context, function.owner, OWN)
        types = [
            each.type.replace("self", owner or "") if each.name == "self" else each.type for each in operands
        ]
        output = signature.result.replace("Self", owner or "")
        if spelling.ANY in output or "&" in output.replace("&'", ""):
            output = output.replace(spelling.ANY, RESULT).replace("&", "&'r ").replace("&'r '", "&'")
            types = [
                kind.replace("&", "&'r ", 1) if each.name == "self" else kind
                for kind, each in zip(types, operands, strict=True)
            ]
        head = f"ops::{trait}{f'<{types[1]}>' if arity == 2 else ''} for {types[0]}"
        if RESULT in output and RESULT not in head:
            output = output.replace(RESULT, spelling.STATIC)
        names = dict(zip((each.input.name for each in operands), ("self", "other"), strict=False))
        path = f"{context.names[function.owner]}::" if function.owner else "crate::"
        call = f"{path}{self.name}({', '.join(map(names.__getitem__, signature.parameters))})"
        method = f"fn {trait.lower()}(self{f', other: {types[1]}' if arity == 2 else ''}) -> Self::Output"
        generics = ", ".join(each for each in (OWN, RESULT) if each in head)
        lines = [
            laid_out(f"type Output = {output};", depth=1),
            "",
            function_text(["#[inline]"], method, call, 1),
        ]
        return head, "\n".join([f"impl{generics and f'<{generics}>'} {head} {{", *lines, "}"])
