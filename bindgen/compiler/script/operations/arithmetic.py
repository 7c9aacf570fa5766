"""Unary and binary operators."""

import ast

from bindgen.compiler.script import calls, standing
from bindgen.compiler.script.constants import static
from bindgen.compiler.script.conversions import common_type, convert, fresh
from bindgen.compiler.script.dispatch import dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import is_tuple, join_all, plain
from bindgen.compiler.script.operations import building, comparisons, iteration
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.types import (
    BOOL,
    BYTES,
    FLOAT,
    INT,
    NONE,
    NUMBERS,
    STR,
    Function,
    List,
    Tuple,
    parts,
    python_class,
)
from bindgen.compiler.script.values import FALSE, Spread, Value, number

OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"),
    ast.Sub: ("-", "sub"),
    ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"),
    ast.FloorDiv: ("//", "floordiv"),
    ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"),
    ast.MatMult: ("@", "matmul"),
    ast.LShift: ("<<", "lshift"),
    ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"),
    ast.BitOr: ("|", "or"),
    ast.BitXor: ("^", "xor"),
    ast.USub: ("-", "neg"),
    ast.UAdd: ("+", "pos"),
    ast.Invert: ("~", "invert"),
}


def unary(f: Frame, op: type, operand: Value) -> Value:
    symbol, name = OPERATORS[op]

    def applied(a: Value) -> Value:
        if calls.has_method(a.type, f"__{name}__"):
            return calls.method(f, a, f"__{name}__")
        a = standing.underlying(f, a)
        if plain(a.type) == FLOAT and symbol != "~":
            return (
                number(-a.constant if symbol == "-" else a.constant)
                if a.known
                else f.let(FLOAT, f"{symbol}{a}")
            )
        if plain(a.type) not in (BOOL, INT):
            raise Mismatch(f"bad operand type for unary {symbol}: '{python_class(a.type).__name__}'")
        a = convert(f, a, INT)
        return _integers(f, "-" if symbol != "+" else "+", number(-(symbol == "~")), a)

    return calls.shared(f, f"return {symbol}a", operand, otherwise=lambda: dispatch(f, operand, applied))


def binary(f: Frame, op: type, left: Value, right: Value, in_place: bool = False) -> Value:
    symbol = OPERATORS[op][0]
    if symbol == "%" and left.type in (STR, BYTES):
        return f.run(left.type, f"py_percent(cx, {left}, {f.any(right)})")

    def each() -> Value:
        return dispatch(f, left, lambda a: dispatch(f, right, lambda b: _binary(f, op, a, b, in_place)))

    return calls.shared(
        f, f"a {symbol}= b; return a" if in_place else f"return a {symbol} b", left, right, otherwise=each
    )


def _binary(f: Frame, op: type, a: Value, b: Value, in_place: bool) -> Value:
    symbol, name = OPERATORS[op]
    if a.type in NUMBERS and b.type in NUMBERS and (found := numbers(f, symbol, a, b)):
        return found
    attempts = [(a, f"__i{name}__", b)] * in_place + [(a, f"__{name}__", b), (b, f"__r{name}__", a)]
    for attempt in attempts:
        if found := comparisons.special(f, *attempt):
            return found
    if plain(a.type) in NUMBERS and plain(b.type) in NUMBERS and (found := numbers(f, symbol, a, b)):
        return found
    if symbol == "%" and a.type in (STR, BYTES):
        return binary(f, op, a, b)
    if (x := standing.underlying(f, a)) is not a:
        return binary(f, op, x, b)
    if (y := standing.underlying(f, b)) is not b:
        return binary(f, op, a, y, in_place)
    if symbol == "+" and (found := _concatenated(f, a, b)):
        return found
    if symbol == "*" and (found := _repeated(f, a, b) or _repeated(f, b, a)):
        return found
    if (
        symbol == "|"
        and all(isinstance(each.type, Function) or each.type == NONE for each in (a, b))
        and a.type != b.type
    ):
        return static(f, a.constant | b.constant)
    names = " and ".join(f"'{python_class(each.type).__name__}'" for each in (a, b))
    raise Mismatch(f"unsupported operand type(s) for {symbol}{'=' * in_place}: {names}")


def numbers(f: Frame, symbol: str, a: Value, b: Value) -> Value | None:
    """As Python's own numbers have it."""
    if FLOAT in (plain(a.type), plain(b.type)) or (symbol == "**" and b.known and b.constant < 0):
        return _floats(f, symbol, convert(f, a, FLOAT), convert(f, b, FLOAT))
    if plain(a.type) == plain(b.type) == BOOL and symbol in "&|^":
        return f.let(BOOL, f"{a} {symbol} {b}")
    return None if symbol == "@" else _integers(f, symbol, convert(f, a, INT), convert(f, b, INT))


def _nonzero(f: Frame, divisor: Value, message: str) -> None:
    if not divisor.known:
        f.require(f"{divisor} == 0", ZeroDivisionError, message)
    elif not divisor.constant:
        f.throw(ZeroDivisionError, message)


def _floats(f: Frame, symbol: str, a: Value, b: Value) -> Value | None:
    if symbol in ("/", "//", "%"):
        _nonzero(
            f,
            b,
            {"/": "float division by zero", "//": "float floor division by zero", "%": "float modulo"}[
                symbol
            ],
        )
    if symbol == "**":
        return f.run(FLOAT, f"py_float_power(cx, {a}, {b})")
    if symbol in ("//", "%"):
        return f.let(FLOAT, f"py_float_{'modulo' if symbol == '%' else 'floor_divide'}({a}, {b})")
    return f.let(FLOAT, f"{a} {symbol} {b}") if symbol in ("+", "-", "*", "/") else None


def _integers(f: Frame, symbol: str, a: Value, b: Value) -> Value:
    if symbol in ("+", "-", "*"):
        if a.known and b.known:
            exact = {"+": a.constant + b.constant, "-": a.constant - b.constant, "*": a.constant * b.constant}
            return number(exact[symbol]) if -(2**63) <= exact[symbol] < 2**63 else f.fail("py_overflow(cx)")
        result = f.local(INT.held)
        f.check(
            f"__builtin_{ {'+': 'add', '-': 'sub', '*': 'mul'}[symbol] }_overflow({a}, {b}, &{result})",
            "py_overflow(cx)",
        )
        return Value(INT, result)
    if symbol in ("<<", ">>"):
        if not (b.known and b.constant >= 0):
            f.require(f"{b} < 0", ValueError, "negative shift count")
        if symbol == ">>":
            return f.let(INT, f"{a} >> ({b} > 63 ? 63 : {b})")
        f.check(f"!py_shift_left({a}, {b}, &{(result := f.local(INT.held))})", "py_overflow(cx)")
        return Value(INT, result)
    if symbol == "**":
        return _integers(f, "*", a, a) if b.constant == 2 else f.run(INT, f"py_power(cx, {a}, {b})")
    if symbol in "&|^":
        return f.let(INT, f"{a} {symbol} {b}")
    _nonzero(
        f,
        b,
        {"/": "division by zero", "//": "integer division or modulo by zero", "%": "integer modulo by zero"}[
            symbol
        ],
    )
    if symbol == "/":
        return f.let(FLOAT, f"py_divide({a}, {b})")
    positive = b.known and b.constant > 0
    if symbol == "//" and not positive:
        f.check(f"{a} == INT64_MIN && {b} == -1", "py_overflow(cx)")
    return f.let(INT, f"py_{'modulo' if symbol == '%' else 'floor_divide'}{'_by' * positive}({a}, {b})")


def _concatenated(f: Frame, a: Value, b: Value) -> Value | None:
    if a.type == b.type and a.type in (STR, BYTES):
        return f.run(a.type, f"py_str_concat(cx, 2, (py_ref[]){{{a}, {b}}})")
    first, second = iteration.fixed_items(f, a), iteration.fixed_items(f, b)
    if first is not None and second is not None and len(first) + len(second) <= 16:
        return building.tuple_of(f, [*first, *second])
    a, b = (
        building.tuple_of(f, items) if items is not None else each
        for each, items in ((a, first), (b, second))
    )
    if is_tuple(a.type) and is_tuple(b.type):
        type_ = List(common_type(f, [*parts(a.type), *parts(b.type)]), tuple)
        return f.run(type_, f"py_list_join(cx, {f.describe(type_)}, {a}, {b})")
    if isinstance(a.type, List) and isinstance(b.type, List) and a.type.python is b.type.python:
        return building.list_of(f, [Spread(a.type, a.code), Spread(b.type, b.code)], a.type.python)
    return None


def _repeated(f: Frame, sequence: Value, times: Value) -> Value | None:
    if plain(times.type) not in (BOOL, INT):
        return None
    if isinstance(sequence.type, Tuple):
        if times.known and len(sequence.type.items) * times.constant <= 16:
            return building.tuple_of(f, (iteration.fixed_items(f, sequence) or []) * times.constant)
        sequence = convert(f, sequence, List(join_all(sequence.type.items), tuple))
    if isinstance(sequence.type, List):
        sequence = fresh(f, sequence)
        return f.run(sequence.type, f"py_list_repeat(cx, {sequence}, {times})")
    return (
        f.run(sequence.type, f"py_str_repeat(cx, {sequence}, {times})")
        if sequence.type in (STR, BYTES)
        else None
    )


@intrinsic(abs)
def absolute(f: Frame, value: Value, /) -> Value | None:
    if calls.has_method(value.type, "__abs__"):
        return calls.method(f, value, "__abs__")
    if plain(value.type) in (BOOL, INT):
        f.check(f"{value} == INT64_MIN", "py_overflow(cx)")
        return f.let(INT, f"{value} < 0 ? -{value} : {value}")
    return f.let(FLOAT, f"fabs({value})") if plain(value.type) == FLOAT else None


@intrinsic(pow)
def power(f: Frame, base: Value, exp: Value, mod: Value | None = None) -> Value:
    if not mod or mod.type == NONE:
        return binary(f, ast.Pow, base, exp)
    return f.run(
        INT, f"py_power_modulo(cx, {convert(f, base, INT)}, {convert(f, exp, INT)}, {convert(f, mod, INT)})"
    )


@intrinsic(int)
def integer(f: Frame, value: Value = FALSE, /) -> Value | None:
    if plain(value.type) == FLOAT:
        return f.run(INT, f"py_truncate(cx, {value})")
    if calls.has_method(value.type, "__int__"):
        return calls.method(f, value, "__int__")
    return convert(f, value, INT) if plain(value.type) in NUMBERS else None


@intrinsic(float)
def floating(f: Frame, value: Value = FALSE, /) -> Value | None:
    if value.constant in ("inf", "-inf", "nan"):
        return number(float(value.constant))
    if calls.has_method(value.type, "__float__"):
        return calls.method(f, value, "__float__")
    return convert(f, value, FLOAT) if plain(value.type) in NUMBERS else None
