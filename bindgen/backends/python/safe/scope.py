"""The local names of one generated function, and the contract's expressions in terms of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.raw.stub import is_attribute
from bindgen.backends.python.safe.context import Context, number, number_name
from bindgen.backends.python.source import literal, tuple_of
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model.header import Field
from bindgen.model.shapes import Tensor

Rank = IntEnum("Rank", "CHOICE OR AND NOT COMPARE BIT_OR XOR BIT_AND SHIFT SUM PRODUCT UNARY ATOM")
_RANKS = {"|": Rank.BIT_OR, "^": Rank.XOR, "&": Rank.BIT_AND, "<<": Rank.SHIFT, ">>": Rank.SHIFT}
_RANKS |= {"+": Rank.SUM, "-": Rank.SUM, "*": Rank.PRODUCT}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Code(NamedTuple):
    """A Python expression, and how tightly it binds."""

    text: str
    rank: int = Rank.ATOM

    def within(self, rank: int) -> str:
        return self.text if self.rank >= rank else f"({self.text})"


def offset(address: str, by: int) -> str:
    return f"{address} + {by}" if by else address


def load_field(record: str, field: Field) -> Code:
    """The C value of a field: its address if it lies in place."""
    if field.bit_width is not None:
        return Code(f"{number(field.type)}.load_bits({record}, {field.bit_offset}, {field.bit_width})")
    at = offset(record, field.offset)
    if isinstance(c.resolved(field.type), c.Array | c.RecordType):
        return Code(at, Rank.SUM if field.offset else Rank.ATOM)
    return Code(f"{number(field.type)}.load({at})")


class Scope:
    """`values` has the C value of each name, `lengths` or `shapes` its extent, and `objects` the caller's."""

    def __init__(self, context: Context, taken: Iterable[str] = ()) -> None:
        self.context = context
        self.names = Namespace(
            ["call", "self", "max", "min", "strerror", "_c", "_errors", "_lib", "_rt", *taken]
        )
        self.values: dict[str, Code] = {}
        self.lengths: dict[str, str] = {}
        self.shapes: dict[str, str] = {}
        self.tensors: dict[str, str] = {}  # The array that C fills at each address.
        self.objects: dict[str, str] = {}
        self.never_null: set[str] = set()

    def local(self, wanted: str) -> str:
        return self.names.numbered(wanted)

    def value(self, expr: e.Expr) -> str:
        return self.code(expr).text

    def code(self, expr: e.Expr) -> Code:
        match expr:
            case e.Number(value, constant):
                if constant and self._is_plain_constant(constant, value):
                    return Code(f"_lib.{constant}")
                return Code(literal(value), Rank.UNARY if value < 0 else Rank.ATOM)
            case e.Raw(e.DATA_FOLDER):
                return Code("_data.FOLDER")
            case e.Dimension(name, axis):
                return Code(f"{self.shapes[name]}[{axis}]")
            case e.Raw(name):
                return self.values[name]
            case e.Length(name):
                return Code(self.lengths[name])
            case e.Load(address, ctype):
                in_place = isinstance(c.resolved(ctype), c.Array | c.RecordType)
                return (
                    self.code(address) if in_place else Code(f"{number(ctype)}.load({self.value(address)})")
                )
            case e.Member(base, _, field):
                if isinstance(base, e.Raw) and base.name in self.never_null:
                    return load_field(self.code(base).within(Rank.SUM), field)
                name, test = self.tested(self.value(base), "record")
                return Code(f"{load_field(name, field).text} if {test} else 0", Rank.CHOICE)
            case e.Ancestor(path):
                return (
                    Code(f"_rt.ancestor_address({self._path(path)})") if path.via else self.values[path.param]
                )
            case e.Call(function, arguments):
                return Code(self.invoke(function, self.converted(function, arguments)))
            case e.Unary("-" | "~" as operator, operand):
                return Code(operator + self.code(operand).within(Rank.ATOM), Rank.UNARY)
            case e.Binary("/" | "%" as operator, left, right):
                helper = "quotient" if operator == "/" else "remainder"
                return Code(f"_rt.{helper}({self.value(left)}, {self.value(right)})")
            case e.Binary(operator, left, right) if operator in _RANKS:
                rank = _RANKS[operator]
                return Code(
                    f"{self.code(left).within(rank)} {operator} {self.code(right).within(rank + 1)}", rank
                )
            case e.Conditional(e.Binary("!=", e.Raw(name), e.Number(0)), then) if name in self.never_null:
                return self.code(then)
            case e.Conditional(
                e.Binary("<" | "<=" | ">" | ">=" as operator, left, right), then, otherwise
            ) if {left, right} == {then, otherwise}:
                extreme = "min" if operator.startswith("<") == (then == left) else "max"
                return Code(f"{extreme}({self.value(left)}, {self.value(right)})")
            case e.Conditional(condition, then, otherwise):
                chosen, test = self.code(then).within(Rank.OR), self.test(condition).within(Rank.OR)
                return Code(f"{chosen} if {test} else {self.value(otherwise)}", Rank.CHOICE)
        return Code(f"1 if {self.test(expr).text} else 0", Rank.CHOICE)

    def dimensions(self, tensor: Tensor) -> str:
        return tuple_of(map(self.value, tensor.dimensions))

    def test(self, expr: e.Expr, *, negated: bool = False) -> Code:
        """The expression where only its truth matters."""
        match expr:
            case e.Unary("!", operand):
                return self.test(operand, negated=not negated)
            case e.Binary(operator, left, right) if operator in _OPPOSITES:
                sides = [self.code(each).within(Rank.BIT_OR) for each in (left, right)]
                if not negated or not any(map(_is_real, (left, right))):
                    return Code(
                        f" {_OPPOSITES[operator] if negated else operator} ".join(sides), Rank.COMPARE
                    )
                return Code(f"not {f' {operator} '.join(sides)}", Rank.NOT)
            case e.Binary("&&" | "||" as operator):
                either, parts = (operator == "||") != negated, _flattened(expr, operator)
                if members := _membership(parts, "==" if operator == "||" else "!="):
                    subject, *values = (self.code(each).within(Rank.BIT_OR) for each in members)
                    return Code(
                        f"{subject} {'in' if either else 'not in'} ({', '.join(values)})", Rank.COMPARE
                    )
                texts = [self.test(each, negated=negated).within(Rank.NOT) for each in parts]
                return Code((" or " if either else " and ").join(texts), Rank.OR if either else Rank.AND)
        code = self.code(expr)
        return Code(f"not {code.within(Rank.NOT)}", Rank.NOT) if negated else code

    def tested(self, value: str, wanted: str) -> tuple[str, str]:
        """A name for a value, and the condition that gives it that name."""
        if value.isidentifier():
            return value, value
        name = self.local(wanted)
        return name, f"({name} := {value})"

    def handle(self, path: e.HandlePath) -> str:
        return f"_rt.ancestor({self._path(path)})" if path.via else self.objects[path.param]

    def converted(self, function: str, arguments: Sequence[e.Expr]) -> list[str]:
        """Arguments as C would cast them to the parameters."""
        params = self.context.header.functions[function].type.params
        return [self.cast(each, param.type) for each, param in zip(arguments, params, strict=True)]

    def cast(self, expr: e.Expr, ctype: c.CType) -> str:
        source, plain, size = e.type_of(expr), c.resolved(ctype), self.context.size(ctype)
        if isinstance(plain, c.Float | c.RecordType):
            return self.value(expr)
        if isinstance(expr, e.Number) and isinstance(expr.value, int):
            lowest = -(1 << 8 * size - 1) if number_name(ctype).startswith("INT") else 0
            wrapped = (
                int(bool(expr.value))
                if isinstance(plain, c.Bool)
                else (expr.value - lowest) % 256**size + lowest
            )
            return self.value(expr) if wrapped == expr.value else hex(wrapped)
        if source and number_name(source) == number_name(ctype) and not isinstance(expr, e.Conditional):
            return self.value(expr)
        if isinstance(plain, c.Bool):
            return f"1 if {self.test(expr).within(Rank.OR)} else 0"
        return f"{number(ctype)}.cast({self.value(expr)})"

    def invoke(self, function: str, arguments: Sequence[str]) -> str:
        """A call whose arguments and result are C values."""
        signature = self.context.header.functions[function].type
        passed = [
            self.by_value(each, param.type) for each, param in zip(arguments, signature.params, strict=True)
        ]
        text = f"{self.context.callee(function)}({', '.join(passed)})"
        return f"call.address_of({text})" if isinstance(c.resolved(signature.result), c.RecordType) else text

    def by_value(self, value: str, ctype: c.CType) -> str:
        if isinstance(c.resolved(ctype), c.RecordType):
            return f"_rt.by_value({literal(self.context.flat(ctype))}, {value})"
        return value

    def on(self, call: e.Call, address: str) -> str:
        """A call on `SELF`."""
        outer = self.values.copy()
        self.values[e.SELF] = Code(address, Rank.ATOM if address.isidentifier() else Rank.SUM)
        text = self.value(call)
        self.values = outer
        return text

    def freeing(self, call: e.Call, address: str) -> str:
        """The address, which is given to the call when the frame ends."""
        name = self.names.peek("memory")
        text = self.on(call, name)
        callee, _, rest = text.partition("(")
        return f"call.freeing({address}, {callee if rest == f'{name})' else f'lambda {name}: {text}'})"

    def _path(self, path: e.HandlePath) -> str:
        return ", ".join([self.objects.get(path.param, "None"), *map(self.context.type_name, path.via)])

    def _is_plain_constant(self, name: str, value: float) -> bool:
        constant = self.context.header.constants.get(name)
        return bool(
            constant and is_attribute(name) and constant.value == value and c.integer_of(constant.type)
        )


def _is_real(expr: e.Expr) -> bool:
    """NaN makes a comparison and its opposite both false."""
    return any((ctype := e.type_of(part)) and isinstance(c.resolved(ctype), c.Float) for part in e.walk(expr))


def _flattened(expr: e.Expr, operator: str) -> list[e.Expr]:
    if isinstance(expr, e.Binary) and expr.operator == operator:
        return _flattened(expr.left, operator) + _flattened(expr.right, operator)
    return [expr]


def _membership(parts: list[e.Expr], operator: str) -> list[e.Expr] | None:
    """Where every part compares one value with a number: that value, then the numbers."""
    comparisons = [each for each in parts if isinstance(each, e.Binary) and each.operator == operator]
    if len(comparisons) < len(parts) or len({each.left for each in comparisons}) > 1:
        return None
    numbers = [each.right for each in comparisons]
    return [comparisons[0].left, *numbers] if all(isinstance(each, e.Number) for each in numbers) else None
