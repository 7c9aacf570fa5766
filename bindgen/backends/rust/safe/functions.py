"""Safe functions as items: their documentation, their other names, and the views that forward to them."""

from dataclasses import dataclass

from bindgen.backends.rust.comments import doc, prose
from bindgen.backends.rust.pretty import function_text
from bindgen.backends.rust.raw.types import deprecation
from bindgen.backends.rust.safe.calls import Call
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.defaults import default_of
from bindgen.backends.rust.safe.definitions import derives, record_fields, struct_item
from bindgen.backends.rust.safe.signature import Signature
from bindgen.lower.steps import CallSteps
from bindgen.model.api import SafeFunction


@dataclass(frozen=True)
class SafeItem:
    """One function, under its Rust name. Each of `others` is another name, and whether it is a short form."""

    context: Context
    steps: CallSteps
    name: str
    signature: Signature
    others: tuple[tuple[str, bool], ...] = ()

    @property
    def function(self) -> SafeFunction:
        return self.steps.function

    @property
    def path(self) -> str:
        """How any module of the crate names it."""
        function, context = self.function, self.context
        if function.owner:
            return f"{context.names[function.owner]}::{self.name}"
        return "::".join(["crate", *filter(None, [context.modules.get(function.module or "")]), self.name])

    def _above(self, *, short: bool = False, more: str = "") -> list[str]:
        function, notes = self.function, [more]
        for each in self.signature.parameters.values():
            value = each.input.default and each.input.default.value
            if each.input.default and value is not None and not short:
                usual = " ".join(prose(repr(list(value) if isinstance(value, tuple) else value)))
                usual = usual.lower() if isinstance(value, bool) else usual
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
        texts = [function_text(self._above(), self.signature.text(self.name), body, depth)]
        for name, short in self.others:
            note = f"This is [`{self.path}`]{' with its defaults' * short}."
            above = self._above(short=short, more=note)
            texts.append(self._forward(above, name, self.path, short=short, depth=depth))
        return "\n\n".join(texts)

    def _forward(
        self, above: list[str], name: str, callee: str, *, short: bool, depth: int, method: bool = False
    ) -> str:
        """A function that calls `callee`, which as a `method` already has its receiver."""
        arguments = (
            default_of(self.context, each) if short and each.input.default else each.name
            for each in self.signature.parameters.values()
            if not method or each.name != "self"
        )
        call = f"{callee}({', '.join(arguments)})"
        call = f"unsafe {{ {call} }}" if self.signature.precondition else call
        return function_text(above, self.signature.text(name, forwarding=True, short=short), call, depth)

    def forwarded(self, view: str) -> str:
        """The methods of a view, which reach the handle through `inner`."""
        safety = ["///", "/// # Safety", "///", "/// As there."] * bool(self.signature.precondition)
        above = [f"/// See [`{self.path}`].", *safety, "#[inline]"]
        callee = f"{view}::inner(self).{self.name}"
        return "\n\n".join(
            self._forward(above, name, callee, short=short, depth=1, method=True)
            for name, short in ((self.name, False), *self.others)
        )

    def record(self) -> str | None:
        """The struct that holds the outputs."""
        function = self.function
        if not function.record:
            return None
        types = self.signature.record_types()
        fields = zip(
            record_fields(function.outputs), types, (each.doc for each in function.outputs), strict=True
        )
        derived = derives(self.context, [each.shape for each in function.outputs])
        above = [f"/// What `{function.c_name}` gives.", *derived]
        return struct_item(above, self.context.names[function.record], list(fields))
