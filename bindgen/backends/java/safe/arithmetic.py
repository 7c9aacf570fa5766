"""The contract's operators in Java. They never wrap: what could overflow is checked."""

import operator
from dataclasses import replace

from bindgen.backends.java.safe.values import (
    CONDITIONAL,
    INT_MAX,
    LONG_MAX,
    UNARY,
    UNSIGNED_MAX,
    Value,
    as_condition,
    as_number,
    condition,
    literal,
)
from bindgen.model.expr import COMPARISONS

_PRECEDENCE = {"*": 12, "/": 12, "%": 12, "+": 11, "-": 11, ">>": 10, ">>>": 10, "&": 7, "^": 6, "|": 5}
_PRECEDENCE |= {"<": 9, "<=": 9, ">": 9, ">=": 9, "==": 8, "!=": 8, "&&": 4, "||": 3}
_EXACT = {"+": ("add", operator.add), "-": ("subtract", operator.sub), "*": ("multiply", operator.mul)}
_ANY = (-LONG_MAX - 1, LONG_MAX)


def negated(value: Value) -> Value:
    value = as_condition(value)
    return condition(f"!{value.within(UNARY)}", UNARY)


def unary(symbol: str, value: Value) -> Value:
    if symbol == "!":
        return negated(value) if value.type == "boolean" else binary("==", value, literal(0))
    value = _signed(as_number(value))
    if symbol == "~":
        return Value(f"~{value.within(UNARY)}", _widest(value), ~value.high, ~value.low, UNARY)
    if value.text.isdigit():
        return literal(-value.low)
    return binary("-", literal(0), value)


def binary(symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("&&", "||"):
        return _infix(symbol, as_condition(left), as_condition(right), "boolean", 0, 1)
    left, right = as_number(left), as_number(right)
    if symbol in COMPARISONS:
        return _comparison(symbol, left, right)
    if left.is_real or right.is_real:
        return _infix(symbol, left, right, _widest(left, right), *_ANY)
    if symbol in _EXACT:
        return _exact(symbol, _signed(left), _signed(right))
    if symbol in "&|^":
        return _bitwise(symbol, left, right)
    if left.is_huge and right.low >= 0 and symbol in "/%":
        name = "divideUnsigned" if symbol == "/" else "remainderUnsigned"
        return Value(f"Long.{name}({left.text}, {right.text})")
    if symbol == ">>" and right.fits(0, 63 if left.type == "long" else 31):
        return _infix(
            ">>>" if left.is_huge else ">>", left, right, _widest(left), min(left.low, 0), max(left.high, 0)
        )
    if symbol in "/%" and right.fits(1, LONG_MAX):
        return _infix(symbol, left, right, _widest(left, right), min(left.low, 0), max(left.high, 0))
    name = {"/": "divide", "%": "remainder", "<<": "shiftLeft", ">>": "shiftRight"}[symbol]
    return Value(f"BindgenMath.{name}({_signed(left).text}, {_signed(right).text})", "long", *_ANY)


def conditional(test: Value, then: Value, otherwise: Value) -> Value:
    if then.type == otherwise.type == "boolean":
        java = "boolean"
    else:
        then, otherwise = as_number(then), as_number(otherwise)
        if min(then.low, otherwise.low) < 0:
            then, otherwise = _signed(then), _signed(otherwise)
        java = _widest(then, otherwise)
        if java == "int" and {then.type, otherwise.type} != {"int"}:
            # Between narrow operands, Java's choice of type depends on their values.
            then = then if then.type == "int" else _cast(then, "int")
            otherwise = otherwise if otherwise.type == "int" else _cast(otherwise, "int")
    text = f"{as_condition(test).within(CONDITIONAL + 1)} ? {then.within(CONDITIONAL + 1)} : {otherwise.text}"
    return Value(text, java, min(then.low, otherwise.low), max(then.high, otherwise.high), CONDITIONAL)


def _widest(*values: Value) -> str:
    types = {each.type for each in values}
    return next((java for java in ("double", "float", "long") if java in types), "int")


def _cast(value: Value, java: str) -> Value:
    return replace(value, text=f"({java}) {value.within(UNARY)}", type=java, precedence=UNARY, bits=None)


def _signed(value: Value) -> Value:
    return Value(f"BindgenMath.signed({value.text})", "long", 0, LONG_MAX) if value.is_huge else value


def _infix(symbol: str, left: Value, right: Value, java: str, low: int, high: int) -> Value:
    level = _PRECEDENCE[symbol]
    second = right.within(level if symbol in ("&&", "||") else level + 1)
    return Value(f"{left.within(level)} {symbol} {second}", java, low, high, level)


def _comparison(symbol: str, left: Value, right: Value) -> Value:
    if (left.is_huge or right.is_huge) and not (left.is_real or right.is_real):
        if left.low < 0:
            left, right = literal(0), Value(f"BindgenMath.compare({right.text}, {left.text})", "int")
        elif right.low < 0:
            left, right = Value(f"BindgenMath.compare({left.text}, {right.text})", "int"), literal(0)
        elif symbol not in ("==", "!="):
            left, right = Value(f"Long.compareUnsigned({left.text}, {right.text})", "int"), literal(0)
    return _infix(symbol, left, right, "boolean", 0, 1)


def _exact(symbol: str, left: Value, right: Value) -> Value:
    name, apply = _EXACT[symbol]
    ends = [apply(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    low, high = min(ends), max(ends)
    if low < _ANY[0] or high > LONG_MAX:
        return Value(
            f"Math.{name}Exact({left.text}, {right.text})", "long", max(low, _ANY[0]), min(high, LONG_MAX)
        )
    if _widest(left, right) == "int" and (low < -INT_MAX - 1 or high > INT_MAX):
        left = _cast(left, "long")
    return _infix(symbol, left, right, _widest(left, right), low, high)


def _bitwise(symbol: str, left: Value, right: Value) -> Value:
    natural = [each.high for each in (left, right) if each.low >= 0]
    if symbol == "&" and natural:
        low, high = 0, min(natural)
    elif len(natural) == 2:
        low, high = 0, min(2 ** max(natural).bit_length() - 1, UNSIGNED_MAX)
    else:
        left, right = _signed(left), _signed(right)
        low, high = _ANY if _widest(left, right) == "long" else (-INT_MAX - 1, INT_MAX)
    return _infix(symbol, left, right, _widest(left, right), low, high)
