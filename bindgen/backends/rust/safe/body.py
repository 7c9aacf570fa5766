"""Statements under construction, and the C values that they have defined."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.pretty import is_operand
from bindgen.backends.rust.safe.context import Context
from bindgen.model import ctype as c
from bindgen.model.words import snake

FUNCTION = "fn"  # an `Option` of a function pointer
LITERAL = "literal"
WHOLE = "whole"  # a struct or array itself, and not its address


@dataclass(frozen=True, slots=True)
class Value:
    """A Rust expression for a C value.

    `rust` is a primitive, a pointer type without aliases, or one of the kinds above. Where it is the address
    of a variable, that is `place`, of type `ctype`. Reserved memory has room for `limit` elements.
    """

    code: str
    rust: str
    ctype: c.CType | None = None
    place: str | None = None
    number: int | float | None = None
    limit: str | None = None

    @property
    def is_pointer(self) -> bool:
        return self.rust.startswith("*")

    @property
    def operand(self) -> str:
        """The code, safe to put before `.` or `as`, or beside an operator."""
        return self.code if is_operand(self.code) else f"({self.code})"


def propagate(result: str) -> str:
    return f"{result}?"


def or_panic(result: str) -> str:
    return f"{result}.unwrap_or_else(rt::refuse)"


@dataclass
class Body:
    """One block. `attempt` unwraps a `Result` as this block must, and `scratch` names its native memory.

    `rejected` is the field that gives handles back with an error. `values`, `lengths`, `links` and `tensors`
    give code for the C names in scope.
    """

    context: Context
    attempt: Callable[[str], str] = propagate
    scratch: str = "scratch"
    borrows_scratch: bool = False
    rejected: str = ""
    names: Namespace = field(default_factory=lambda: Namespace(("scratch", "initialize_library"), raw=False))
    statements: list[str] = field(default_factory=list)
    values: dict[str, Value] = field(default_factory=dict)
    lengths: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    tensors: dict[str, str] = field(default_factory=dict)

    def nested(self, attempt: Callable[[str], str] | None = None) -> Body:
        """A block inside this one, with the same names in scope."""
        return replace(
            self,
            attempt=attempt or self.attempt,
            statements=[],
            values=dict(self.values),
            lengths=dict(self.lengths),
        )

    def add(self, *statements: str) -> None:
        self.statements += statements

    def let(self, stem: str, code: str, *, mutable: bool = False, typed: str = "") -> str:
        name = self.names.fresh("_" * stem.startswith("_") + snake(stem))
        self.add(f"let {'mut ' * mutable}{name}{typed and ': '}{typed} = {code};")
        return name

    def bind(self, stem: str, value: Value) -> Value:
        """The value, evaluated once and now."""
        if value.place or value.number is not None or re.fullmatch(r"\w+", value.code):
            return value
        return replace(value, code=self.let(stem, value.code))

    def fail(self, error: str) -> str:
        """An expression that leaves with this error."""
        if self.attempt is or_panic:
            return f"rt::refuse::<()>({error})"
        if self.rejected and self.attempt is not propagate:
            field = error if error == "error" else f"error: {error}"
            return f"return Err(Rejected {{ {field}, {self.rejected} }})"
        return f"return Err({error})"

    def declare_scratch(self, result: str) -> None:
        if re.search(r"(?<![\w.:])scratch[.)]", self.block(result)):
            self.statements.insert(0, "let scratch = rt::Scratch::new();")

    def block(self, result: str = "") -> str:
        return f"{{ {' '.join(filter(None, (*self.statements, result)))} }}"

    def expression(self, result: str) -> str:
        return self.block(result) if self.statements else result or "{}"

    def zero(self, ctype: c.CType) -> str:
        """The value of a C type whose bytes are all zero."""
        rust = self.typed("", ctype).rust
        if rust.startswith("*"):
            return "ptr::null_mut()" if rust.startswith("*mut") else "ptr::null()"
        zeros = {FUNCTION: "None", "bool": "false", "f32": "0.0", "f64": "0.0"}
        return zeros.get(rust, "0" if rust[0] in "iu" else "mem::zeroed()")

    def typed(self, code: str, ctype: c.CType) -> Value:
        """The value of `code`, which has this C type."""
        context = self.context
        if isinstance(c.resolved(ctype), c.RecordType | c.Array):
            return Value(code, WHOLE, ctype)
        return Value(code, FUNCTION if context.types.is_function(ctype) else context.exact(ctype), ctype)

    def address(self, place: str, ctype: c.CType, *, mutable: bool = True) -> Value:
        access = "mut" if mutable else "const"
        return Value(f"&raw {access} {place}", f"*{access} {self.context.exact(ctype)}", ctype, place)


def succeeded(result: str, wrapper: str = "Ok") -> str:
    """`result` as the last expression of a block that gives a `Result`."""
    if wrapper == "Ok" and result.endswith("?") and is_operand(result):
        return result[:-1]
    return f"{wrapper}({result})"
