"""Scalar operations in C. Whatever C leaves undefined goes through `runtime/scalar.h`."""

import math
from collections.abc import Sequence

from bindgen.compiler.ir.expr import Expr
from bindgen.compiler.ir.primitives import MATH, saturation_type
from bindgen.compiler.ir.types import BOOL, FLOAT32, INT64, UINT64, Type

_INFIX = {"add": "+", "sub": "-", "mul": "*", "div": "/", "and": "&", "or": "|", "xor": "^"}
COMPARISONS = {"lt": "<", "le": "<=", "eq": "=="}
_LOGIC = {"and": "&&", "or": "||", "xor": "!=", "min": "&&", "max": "||"}
# These have forms in the runtime that the C compiler can vectorise.
_OWN = ("exp", "tanh", "erf")


def literal(value: float, type: Type) -> str:
    if type.is_float:
        if not math.isfinite(value):
            text = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
            return text if type is FLOAT32 else f"(double){text}"
        return f"{type.dtype.type(value)!s}f" if type is FLOAT32 else repr(value)
    if value == INT64.lowest:
        return "INT64_MIN"
    return str(int(value)) if abs(value) < 2**31 else f"{type.name.upper()}_C({value})"


def string(text: str) -> str:
    """A literal in ASCII, with no trigraph."""
    plain = (chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(plain)}"'


def bare(text: str) -> str:
    """Without parentheses around the whole."""
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return text[1:-1] if position == len(text) - 1 and position else text
    return text


def polynomial(terms: Sequence[tuple[int, list[str]]], *, wraps: bool) -> str:
    """A sum of coefficients times factors, which are all int64_t."""
    text = ""
    for coefficient, factors in sorted(terms, key=lambda term: term[0] < 0):
        size = abs(coefficient)
        parts = [*factors, *([literal(size, UINT64 if wraps else INT64)] if size != 1 or not factors else [])]
        term = " * ".join(f"(uint64_t){part}" if wraps else part for part in parts)
        text += (
            (f" - {term}" if coefficient < 0 else f" + {term}") if text else "-" * (coefficient < 0) + term
        )
    return f"(int64_t)({text})" if wraps else f"({text})"


def operation(e: Expr, args: Sequence[str]) -> str:
    """The result can stand as an operand. That of an int64 is an int64_t."""
    op, source, a, b = e.op, e.args[0].type, args[0], args[-1]
    listed = ", ".join(map(bare, args))
    if op == "cast":
        if source.is_float and e.type.is_integer:
            a = f"bg_to_{saturation_type(e.type).name}({listed})"
        return f"({e.type.c}){a}"
    if op == "bitcast":
        return f"((union {{ {source.c} from; {e.type.c} to; }}){{{listed}}}).to"
    if op in COMPARISONS:
        return f"({a} {COMPARISONS[op]} {b})"
    if e.type is not source:
        return f"bg_{op}({listed})"
    if source is BOOL:
        return f"(!{a})" if op == "not" else f"({a} {_LOGIC[op]} {b})"
    return _of_floats(e, args, listed) if source.is_float else _of_integers(e, args, listed)


def _of_floats(e: Expr, args: Sequence[str], listed: str) -> str:
    suffix = "f" if e.type is FLOAT32 else ""
    if e.op in _INFIX:
        return f"({args[0]} {_INFIX[e.op]} {args[1]})"
    if e.op == "neg":
        return f"(-{args[0]})"
    if e.op in ("min", "max") or (e.op in _OWN and suffix):
        return f"bg_{e.op}{suffix}({listed})"
    return f"{e.op if e.op in MATH else {'abs': 'fabs', 'rem': 'fmod'}[e.op]}{suffix}({listed})"


def _of_integers(e: Expr, args: Sequence[str], listed: str) -> str:
    op, type, a, b = e.op, e.type, args[0], args[-1]
    unsigned = "uint64_t" if type.size == 8 else "uint32_t"
    if op in ("add", "sub", "mul", "and", "or", "xor"):
        return f"({type.c})(({unsigned}){a} {_INFIX[op]} ({unsigned}){b})"
    if op in ("neg", "not"):
        return f"({type.c})({'0 - ' if op == 'neg' else '~'}({unsigned}){a})"
    if op == "floordiv" and type is INT64 and e.args[0].low >= 0 and e.args[1].low > 0:
        return f"({a} / {b})"
    family = "int" if type.kind == "int" else "uint"
    call = f"bg_{op}_{family}({listed})"
    return call if type is INT64 else f"({type.c}){call}"
