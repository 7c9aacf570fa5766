"""Scalar expressions. They are pure, simplified as they are made, and equal only if identical.

Sums and products of int64 are kept as polynomials, so that sizes and addresses can be compared and divided.
`a == b` and `a == 1` ask what is known now; `a.eq(b)` and `a < b` are expressions for run time.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

from bindgen.compiler.ir.primitives import COMPARISONS, MATH, compute
from bindgen.compiler.ir.types import BOOL, FLOAT32, FLOAT64, INT64, Type

_MAX_TERMS = 32
_serial = itertools.count()
_interned: "WeakValueDictionary[object, Expr]" = WeakValueDictionary()


def _binary(op: str, *, swapped: bool = False) -> "Callable[[Expr, Scalar], Expr]":
    return (lambda a, b: apply(op, b, a)) if swapped else (lambda a, b: apply(op, a, b))


class Expr:
    """`op` is one of the primitives, or one of these.

    const: `data` is the value. symbol: a value that is set once. variable: one that is assigned.
    index: a loop's counter, below `data`. tensor: the memory of the tensor `data`.
    load: (tensor, *indexes). at: (tensor, offset).
    reduce: (extent, index, body), combined by the primitive `data`.
    sum: `data` holds a coefficient for each argument, then a constant. product: of its arguments.

    `free` holds the symbols, variables, indexes and tensors that it reads. `low` and `high` bound it.
    """

    __slots__ = ("__weakref__", "args", "data", "depth", "free", "high", "low", "op", "order", "type")

    def __init__(self, op: str, type: Type, args: tuple["Expr", ...] = (), data: Any = None) -> None:
        self.op, self.type, self.args, self.data = op, type, args, data
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        self.free: frozenset[Expr] = frozenset().union(*(arg.free for arg in args))
        if op == "reduce":
            self.free -= {args[1]}
        self.order: tuple[Any, ...] = (self.depth, op, type.name, [arg.order for arg in args], data)
        self.low, self.high = type.lowest, type.highest

    __add__, __radd__ = _binary("add"), _binary("add", swapped=True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", swapped=True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", swapped=True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", swapped=True)
    __floordiv__, __rfloordiv__ = _binary("floordiv"), _binary("floordiv", swapped=True)
    __and__, __rand__ = _binary("and"), _binary("and", swapped=True)
    __or__, __ror__ = _binary("or"), _binary("or", swapped=True)
    __xor__, __lshift__, __rshift__ = _binary("xor"), _binary("shl"), _binary("shr")
    __lt__, __gt__ = _binary("lt"), _binary("lt", swapped=True)
    __le__, __ge__ = _binary("le"), _binary("le", swapped=True)
    eq = _binary("eq")
    __hash__ = object.__hash__
    __array_ufunc__ = None

    def ne(self, other: "Scalar") -> "Expr":
        return ~self.eq(other)

    def __mod__(self, other: "Scalar") -> "Expr":
        """Of integers, with the divisor's sign."""
        return self - self // other * other

    def __neg__(self) -> "Expr":
        return apply("neg", self)

    def __abs__(self) -> "Expr":
        return apply("abs", self)

    def __invert__(self) -> "Expr":
        return apply("not", self)

    def __eq__(self, other: object) -> bool:
        return self is other or (self.known and not isinstance(other, Expr) and bool(self.data == other))

    def __bool__(self) -> bool:
        raise TypeError("an expression has no truth until run time: use select, or compare it with ==")

    def __repr__(self) -> str:
        return str(self.data) if self.known else f"{self.op}({', '.join(map(repr, self.args))})"

    @property
    def known(self) -> bool:
        return self.op == "const"

    @property
    def uniform(self) -> bool:
        """Whether it depends on symbols alone, and so has one value wherever it stands."""
        return all(each.op == "symbol" for each in self.free)

    def to(self, target: Type) -> "Expr":
        """Converts it as a C cast would, to a type that is computed with."""
        if target is self.type:
            return self
        if self.known:
            return const(compute("cast", target, np.asarray(self.data, self.type.dtype)).item(), target)
        return self.ne(0) if target is BOOL else make("cast", target, (self,))


Scalar: TypeAlias = Expr | int | float
Terms: TypeAlias = dict[tuple[Expr, ...], int]


def leaf(op: str, type: Type, data: Any = None, bounds: tuple[Any, Any] | None = None) -> Expr:
    """A new symbol, variable, index or tensor."""
    made = Expr(op, type, (), data)
    made.free, made.order = frozenset([made]), (1, op, next(_serial))
    if bounds:
        made.low, made.high = bounds
    return made


def index(extent: Expr) -> Expr:
    return leaf("index", INT64, extent, (0, max(min(extent.high, INT64.highest) - 1, 0)))


def const(value: Any, type: Type = INT64) -> Expr:
    if type.is_float:
        value = compute("cast", type, np.asarray(float(value))).item()
    elif not type.lowest <= (value := int(value)) <= type.highest:
        value = (value - type.lowest) % (type.highest - type.lowest + 1) + type.lowest
    return make("const", type, (), value)


def make(op: str, type: Type, args: tuple[Expr, ...], data: Any = None) -> Expr:
    """The one expression of this form, with no simplifying."""
    key = (op, type, args, data.hex() if isinstance(data, float) else data)
    if (found := _interned.get(key)) is None:
        found = _interned[key] = Expr(op, type, args, data)
        if not type.is_float and (bounds := _bounds(found)):
            # A product of sizes keeps its sign: one that overflowed is refused as a tensor's size.
            sizes = op in ("sum", "product") and all(_is_size(each) for each in found.free)
            if sizes or type.lowest <= bounds[0] <= bounds[1] <= type.highest:
                found.low, found.high = bounds
    return found


def _is_size(leaf: Expr) -> bool:
    return leaf.op == "index" or (leaf.op == "symbol" and leaf.low >= 0 and leaf.high < 2**32)


def _bounds(e: Expr) -> tuple[int, int] | None:
    lows, highs = [arg.low for arg in e.args], [arg.high for arg in e.args]
    match e.op:
        case "const":
            return e.data, e.data
        case "sum":
            ends = [sorted((c * low, c * high)) for c, low, high in zip(e.data, lows, highs, strict=False)]
            return sum(end[0] for end in ends) + e.data[-1], sum(end[1] for end in ends) + e.data[-1]
        case "product":
            low = high = 1
            for arg in e.args:
                corners = [a * b for a in (low, high) for b in (arg.low, arg.high)]
                low, high = min(corners), max(corners)
            return low, high
        case "floordiv" if lows[1] >= 0:
            corners = [a // max(b, 1) for a in (lows[0], highs[0]) for b in (lows[1], highs[1])]
            return min(*corners, 0) if lows[1] == 0 else min(corners), max(*corners, 0)
        case "min":
            return min(lows), min(highs)
        case "max":
            return max(lows), max(highs)
        case "select":
            return min(lows[1:]), max(highs[1:])
        case "cast" if not e.args[0].type.is_float:
            return lows[0], highs[0]
    return None


def scalar(value: Scalar, type: Type | None = None) -> Expr:
    """An expression for a number, converted to `type` if that is given."""
    if isinstance(value, Expr):
        return value.to(type or value.type)
    natural = FLOAT64 if isinstance(value, float | np.floating) else INT64
    if type is None or (natural is FLOAT64 and not type.is_float):
        return const(value, BOOL if isinstance(value, bool) else natural).to(type or natural)
    return const(value, type)


def _unified(values: Sequence[Scalar]) -> tuple[Expr, ...]:
    """A number takes the type of the expression beside it. Otherwise the wider kind wins."""
    types = {value.type for value in values if isinstance(value, Expr)}
    if any(isinstance(value, float) for value in values) and not any(each.is_float for each in types):
        types = {FLOAT64}
    elif types <= {BOOL}:
        types = {BOOL if all(isinstance(value, Expr | bool) for value in values) else INT64}
    if len(types) > 1:
        types = {FLOAT64 if FLOAT64 in types else FLOAT32 if FLOAT32 in types else INT64}
    (common,) = types
    return tuple(scalar(value, common) for value in values)


def apply(op: str, *values: Scalar) -> Expr:
    """A primitive whose arguments are of one type, such as `apply("exp", x)`."""
    args = _unified(values)
    type = args[0].type
    if op in MATH and not type.is_float:
        return apply(op, *(arg.to(FLOAT64) for arg in args))
    if type is BOOL and op in ("add", "sub", "mul", "neg"):
        return apply(op, *(arg.to(INT64) for arg in args))
    if type is INT64 and (polynomial := _polynomial(op, args)) is not None:
        return polynomial
    result = BOOL if op in COMPARISONS else type
    if not all(arg.known for arg in args) and (simpler := _simplified(op, args)) is not None:
        return simpler
    return convert(op, result, *args)


def convert(op: str, result: Type, *args: Expr) -> Expr:
    """A primitive whose result has a type of its own, such as `convert("bitcast", UINT32, x)`."""
    if all(arg.known for arg in args):
        value = compute(op, result, *(np.asarray(arg.data, arg.type.dtype) for arg in args))
        # A Python float would lose a NaN's payload.
        if op != "bitcast" or not np.isnan(value):
            return const(value.item(), result)
    if op.startswith("narrow_") and args[0].op == op.replace("narrow", "widen"):
        return args[0].args[0]
    return make(op, result, args)


def _simplified(op: str, args: tuple[Expr, ...]) -> Expr | None:
    a, b = args[0], args[-1]
    if op == "not" and a.op == "not":
        return a.args[0]
    if op in ("mul", "div", "pow") and b == 1:
        return a
    if op == "mul" and a == 1:
        return b
    if a.type.is_float:
        return None
    if a.type is BOOL and op in ("and", "or"):
        for one, other in ((a, b), (b, a)):
            if one.known or one is other:
                return other if one == (op == "and") else one
    if op == "div" and a.low >= 0 and b.low >= 0:
        return a // b
    if op == "rem" and a.low >= 0 and b.low > 0:
        return a % b
    if op == "abs" and a.low >= 0:
        return a
    if op in ("lt", "le", "eq", "min", "max"):
        low, high = _gap(a, b)
        if op in ("min", "max") and (low >= 0 or high <= 0):
            return a if (low >= 0) == (op == "min") else b
        if op in COMPARISONS:
            outcomes = {"lt": (low > 0, high <= 0), "le": (low >= 0, high < 0)}
            always, never = outcomes.get(op, (low == high == 0, low > 0 or high < 0))
            return const(always, BOOL) if always or never else None
    return None


def _gap(a: Expr, b: Expr) -> tuple[int, int]:
    """Bounds on b - a."""
    if a is b:
        return 0, 0
    low, high = b.low - a.high, b.high - a.low
    if a.type is INT64 and min(a.low, b.low) > INT64.lowest and not (a.known or b.known):
        difference = b - a
        if difference.low > INT64.lowest and max(-low, high) <= INT64.highest:
            return max(low, difference.low), min(high, difference.high)
    return low, high


def select(condition: "Expr | bool", a: Scalar, b: Scalar) -> Expr:
    """`a` if the condition holds, else `b`. Only that one is evaluated, so it can guard a load."""
    test, (a, b) = scalar(condition, BOOL), _unified((a, b))
    if test.known or a is b:
        return b if test == 0 else a
    if test.op == "not":
        return select(test.args[0], b, a)
    if test.op == "eq" and not a.type.is_float and {a, b} == set(test.args):
        return b
    return make("select", a.type, (test, a, b))


def minimum(a: Scalar, b: Scalar) -> Expr:
    return apply("min", a, b)


def maximum(a: Scalar, b: Scalar) -> Expr:
    return apply("max", a, b)


def clamp(value: Scalar, low: Scalar, high: Scalar) -> Expr:
    return minimum(maximum(value, low), high)


def product(values: Sequence[Scalar]) -> Expr:
    return math.prod(values, start=const(1))  # type: ignore[return-value]


def terms(e: Expr) -> Terms:
    """An int64 expression as coefficients by their factors."""
    if e.known:
        return {(): e.data}
    parts, coefficients = (e.args, e.data) if e.op == "sum" else ((e,), (1, 0))
    keys = [part.args if part.op == "product" else (part,) for part in parts]
    return {key: c for key, c in zip([*keys, ()], coefficients, strict=True) if c}


def from_terms(found: Terms) -> Expr:
    wrapped = {key: (c + 2**63) % 2**64 - 2**63 for key, c in found.items()}
    constant = wrapped.pop((), 0)
    parts = [(make("product", INT64, key) if key[1:] else key[0], c) for key, c in wrapped.items() if c]
    if not parts:
        return const(constant)
    if len(parts) == 1 and parts[0][1] == 1 and not constant:
        return parts[0][0]
    parts.sort(key=lambda part: part[0].order)
    return make("sum", INT64, tuple(part for part, _ in parts), (*(c for _, c in parts), constant))


def _polynomial(op: str, args: tuple[Expr, ...]) -> Expr | None:
    if op == "neg":
        return args[0] * -1
    if op == "floordiv":
        return _quotient(*args)
    if op not in ("add", "sub", "mul"):
        return None
    left, right = terms(args[0]), terms(args[1])
    if op == "mul":
        if len(left) * len(right) > _MAX_TERMS or max(map(len, left)) + max(map(len, right)) > _MAX_TERMS:
            return None
        pairs, left = itertools.product(left.items(), right.items()), {}
        for (a, c), (b, d) in pairs:
            key = tuple(sorted(a + b, key=lambda factor: factor.order))
            left[key] = left.get(key, 0) + c * d
    else:
        for key, c in right.items():
            left[key] = left.get(key, 0) + (c if op == "add" else -c)
    return from_terms(left)


def _quotient(a: Expr, b: Expr) -> Expr | None:
    """Takes out of a size or an address what the divisor goes into."""
    if b == 1:
        return a
    if a.known and b.known:
        return None
    if a.low == INT64.lowest or b.low < 0 or b == 0 or len(divisor := terms(b)) != 1:
        return None
    ((factors, scale),) = divisor.items()
    if not b.known and not all(map(_is_size, a.free | b.free)):
        return None
    whole: Terms = {}
    for key, c in terms(a).items():
        if c % scale == 0 and all(key.count(each) >= factors.count(each) for each in factors):
            rest = list(key)
            for each in factors:
                rest.remove(each)
            whole[tuple(rest)] = c // scale
    quotient = from_terms(whole)
    remainder = a - quotient * b
    if remainder == 0 or (remainder.low >= 0 and (b - _largest(remainder)).low > 0):
        return quotient
    if remainder.op == "floordiv" and all(e.known and 0 < e.data < 2**31 for e in (b, remainder.args[1])):
        return quotient + remainder.args[0] // (b * remainder.args[1])
    return quotient + convert("floordiv", INT64, remainder, b) if remainder.low >= 0 else None


def _largest(e: Expr) -> Expr:
    """An upper bound that does not depend on indexes, if `e` grows with them; otherwise `e`."""
    found = terms(e)
    if any(c < 0 for c in found.values()) or any(f.low < 0 for key in found for f in key):
        return e
    bound = const(0)
    for key, c in found.items():
        bound += c * product([f.data - 1 if f.op == "index" and f.data.uniform else f for f in key])
    return bound


def rebuilt(e: Expr, args: Sequence[Expr]) -> Expr:
    """The same operation on other arguments."""
    match e.op:
        case "sum":
            return sum((arg * c for arg, c in zip(args, e.data, strict=False)), const(e.data[-1]))
        case "product":
            return product(args)
        case "select":
            return select(*args)
        case "cast":
            return args[0].to(e.type)
        case "load":
            loaded: Expr = args[0].data.load(args[1:])
            return loaded
        case "reduce" | "at":
            return make(e.op, e.type, tuple(args), e.data)
    if e.op in COMPARISONS or e.type is args[0].type:
        return apply(e.op, *args)
    return convert(e.op, e.type, *args)


def rewrite(e: Expr, within: frozenset[Expr], change: Callable[[Expr], Expr]) -> Expr:
    """Applies `change`, from the leaves up, to each part of `e` that reads any of `within`."""
    done: dict[Expr, Expr] = {}

    def visit(part: Expr) -> Expr:
        if part.free.isdisjoint(within):
            return part
        if part not in done:
            if part.op == "select" and (test := visit(part.args[0])).known:
                done[part] = visit(part.args[1 if test.data else 2])
            else:
                args = tuple(map(visit, part.args))
                done[part] = change(part if args == part.args else rebuilt(part, args))
        return done[part]

    return visit(e)


def substitute(e: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replaces leaves, all at once."""
    return rewrite(e, frozenset(values), lambda part: part if part.args else values.get(part, part))


def parts(*roots: Expr) -> Iterator[Expr]:
    """Each distinct part, in a fixed order."""
    seen, pending = set(), list(reversed(roots))
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            pending += reversed(part.args)
            yield part
