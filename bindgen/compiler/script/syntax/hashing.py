"""Products that are masked or reduced at once, as hashes have them, are worked out in 128 bits."""

import ast
from dataclasses import dataclass

from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.operations import arithmetic
from bindgen.compiler.script.syntax import expressions
from bindgen.compiler.script.types import INT, Held
from bindgen.compiler.script.values import Value

_CARRIED = (ast.Add, ast.Sub, ast.Mult, ast.LShift, ast.BitOr, ast.BitXor)
_DEEPEST = 8


@dataclass(frozen=True)
class _Wide:
    """C for an `__int128` whose magnitude is at most `bound`."""

    code: str
    bound: int


def _grows(node: ast.expr, depth: int = _DEEPEST) -> bool:
    if not depth or not isinstance(node, ast.BinOp) or not isinstance(node.op, _CARRIED):
        return False
    return isinstance(node.op, ast.Mult | ast.LShift) or any(
        _grows(each, depth - 1) for each in (node.left, node.right)
    )


def is_reduction(node: ast.BinOp) -> bool:
    return isinstance(node.op, ast.BitAnd | ast.Mod) and (_grows(node.left) or _grows(node.right))


def reduced(f: Frame, node: ast.BinOp) -> Value:
    return _narrow(f, _combined(f, node, _DEEPEST))


def _operand(f: Frame, node: ast.expr, depth: int) -> Value | _Wide:
    if isinstance(node, ast.BinOp) and _grows(node, depth) and expressions.integer(node) is None:
        return _combined(f, node, depth - 1)
    return expressions.evaluate(f, node)


def _combined(f: Frame, node: ast.BinOp, depth: int) -> Value | _Wide:
    left, right = _operand(f, node.left, depth), _operand(f, node.right, depth)
    symbol, a, b = arithmetic.OPERATORS[type(node.op)][0], _widened(left), _widened(right)
    count = right.constant if isinstance(right, Value) and right.known else -1
    if a and b and symbol == "%" and isinstance(left, _Wide):
        divisor = _narrow(f, right)
        f.require(f"{divisor} == 0", ZeroDivisionError, "integer modulo by zero")
        return f.let(INT, f"py_wide_modulo({a.code}, {divisor})")
    if a and b and symbol == "<<":
        symbol, b = "*", _Wide(f"((__int128)1 << {count})", 1 << count) if 0 <= count < 64 else None
    if a and b and symbol != "%":
        bitwise = 1 << max(a.bound, b.bound).bit_length()
        bound = {"*": a.bound * b.bound, "+": a.bound + b.bound, "-": a.bound + b.bound}.get(symbol, bitwise)
        if bound < 2**127 or symbol in "&|^":
            return _Wide(f"({a.code} {symbol} {b.code})", bound)
    return arithmetic.binary(f, type(node.op), _narrow(f, left), _narrow(f, right))


def _widened(value: Value | _Wide) -> _Wide | None:
    if isinstance(value, _Wide):
        return value
    bound = abs(value.constant) if value.known and value.type == INT else 2**63
    return _Wide(f"(__int128){value}", bound) if value.type == INT else None


def _narrow(f: Frame, value: Value | _Wide) -> Value:
    if isinstance(value, Value):
        return value
    result = f.local(Held.INT)
    f.check(f"!py_narrow({value.code}, &{result})", "py_overflow(cx)")
    return Value(INT, result)


def reduced_early(f: Frame, node: ast.stmt, following: ast.stmt | None) -> ast.stmt:
    """Before `h &= MASK` or `h %= PRIME`, which may be done twice, `h *= k` does that too."""
    match node, following:
        case (
            ast.AugAssign(ast.Name(name), ast.Mult() | ast.LShift() as op, factor),
            ast.AugAssign(
                ast.Name(again), ast.BitAnd() | ast.Mod() as how, ast.Constant() | ast.Name() as by
            ),
        ) if name == again != getattr(by, "id", None) and name in f.reached():
            if f.reached()[name].view == INT:
                whole = ast.BinOp(ast.BinOp(ast.Name(name, ast.Load()), op, factor), how, by)
                made = ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], whole), node)
                return f.program.folded.setdefault(node, made)  # type: ignore[return-value]
    return node
