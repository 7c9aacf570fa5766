"""C expressions in the contract, parsed by pycparser and resolved against a scope."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from bindgen.contract.rule import KeyPath, Misfit, Rule, nearest
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model.header import Header

MAX_LENGTH = 2000
MAX_DEPTH = 50

ZERO = e.Number(0)


class UnknownName(Misfit):
    """An expression names something that its scope lacks."""


def mentioned(value: object) -> set[str]:
    """The names that an expression's text holds."""
    return set(re.findall(r"[$A-Za-z_]\w*", value)) if isinstance(value, str) else set()


@cache
def _parsed(text: str) -> Any:
    import pycparser  # Only contracts with expressions pay for it.

    try:
        [declaration] = pycparser.CParser().parse(f"int x = ({text});").ext
    except (pycparser.c_parser.ParseError, ValueError, RecursionError):
        return None
    return declaration.init


def syntax(text: str, path: KeyPath) -> Any:
    if len(text) > MAX_LENGTH:
        raise Misfit(path, f"the expression is over {MAX_LENGTH} characters", "shorten it")
    if (tree := _parsed(text)) is None:
        raise Misfit(path, f"`{text}` is not a C expression", "use C's operators, such as && and ->")
    return tree


def member(base: e.Expr, name: str, header: Header) -> e.Member | None:
    """The field of the struct that `base` is or points to."""
    ctype = c.resolved(e.type_of(base) or c.Void())
    record = c.resolved(ctype.pointee) if isinstance(ctype, c.Pointer) else ctype
    if isinstance(record, c.RecordType):
        for each in header.members(header.records[record.name]):
            if each.name == name:
                return e.Member(base, record.name, each)
    return None


@dataclass(frozen=True)
class Scope:
    """What the names in an expression mean. `owner` says whose they are, for messages."""

    header: Header
    names: Mapping[str, e.Expr] = field(default_factory=dict)
    owner: str = ""

    def plus(self, **names: e.Expr) -> Scope:
        return replace(self, names={**self.names, **names})

    def expression(self, rule: Rule, key: str, value: Any = None) -> e.Expr:
        """The value of `key`, or `value`, which was written under it."""
        value = rule[key] if value is None else value
        if not isinstance(value, str):
            return e.Number(int(value) if isinstance(value, bool) else value)
        path = rule.where(key)
        return _Reader(self, path).read(syntax(value, path), 0)

    def constant(self, rule: Rule, key: str, value: Any = None) -> e.Number:
        found = self.expression(rule, key, value)
        if not isinstance(found, e.Number):
            raise rule.misfit(key, f"`{key}` must be a constant", "give a number or a constant of the header")
        return found

    def among(self, subject: e.Expr, rule: Rule, key: str) -> e.Expr:
        """The condition that `subject` is one of the codes under `key`."""
        codes = [self.constant(rule, key, each) for each in rule.each(key)]
        return e.joined("||", [e.Binary("==", subject, code) for code in codes])

    def call_on_self(self, rule: Rule, key: str, ctype: c.CType) -> e.Call | None:
        """A function's name, or a call that takes `self`."""
        if key not in rule:
            return None
        text = rule[key] if "(" in rule[key] else f"{rule[key]}(self)"
        call = Scope(self.header, {"self": e.Raw(e.SELF, ctype)}).expression(rule, key, text)
        if not isinstance(call, e.Call) or e.SELF not in e.names_in(call):
            raise rule.misfit(key, f"`{key}` must call a function on `self`", "give the function's name")
        return call


def _clash(given: c.CType | None, wanted: c.CType) -> bool:
    """Whether a value of one type surely is no argument for the other."""
    given, wanted = given and c.resolved(given), c.resolved(wanted)
    if isinstance(wanted, c.RecordType | c.Complex | c.Exotic):
        return True
    if isinstance(given, c.Pointer) and isinstance(wanted, c.Pointer):
        records = [c.resolved(each.pointee) for each in (given, wanted)]
        return all(isinstance(each, c.RecordType) for each in records) and records[0] != records[1]
    if isinstance(wanted, c.Pointer):
        return isinstance(given, c.Int | c.EnumType | c.Bool | c.Float)
    return isinstance(given, c.Pointer)


_FOLDS: dict[str, Callable[[int, int], int]] = {
    "+": int.__add__,
    "-": int.__sub__,
    "*": int.__mul__,
    "&": int.__and__,
    "|": int.__or__,
    "^": int.__xor__,
    "<<": lambda left, right: left << min(max(right, 0), 64),
}


@dataclass(frozen=True)
class _Reader:
    scope: Scope
    path: KeyPath

    def read(self, node: Any, depth: int) -> e.Expr:
        if depth > MAX_DEPTH:
            raise Misfit(self.path, f"the expression is over {MAX_DEPTH} levels deep", "simplify it")
        found = self._read(node, depth + 1)
        if (
            isinstance(found, e.Number)
            and isinstance(found.value, int)
            and not -(2**63) <= found.value < 2**64
        ):
            raise Misfit(self.path, "a number here does not fit 64 bits", "use a smaller one")
        return found

    def _read(self, node: Any, depth: int) -> e.Expr:
        match type(node).__name__:
            case "ID":
                return self._name(node.name)
            case "Constant" if node.type.endswith("int") and node.value[0].isdigit():
                digits = node.value.rstrip("uUlL")
                return e.Number(int(digits[:80], 8 if re.fullmatch(r"0[0-7]+", digits) else 0))
            case "UnaryOp" if node.op == "sizeof" and type(node.expr).__name__ == "ID":
                return self._size(node.expr.name)
            case "UnaryOp" if node.op in ("-", "~", "!"):
                operand = self.read(node.expr, depth)
                if isinstance(operand, e.Number) and isinstance(operand.value, int) and node.op != "!":
                    return e.Number(-operand.value if node.op == "-" else ~operand.value)
                return e.Unary(node.op, operand)
            case "BinaryOp":
                left, right = self.read(node.left, depth), self.read(node.right, depth)
                match left, right:
                    case e.Number(int(first)), e.Number(int(second)) if node.op in _FOLDS:
                        return e.Number(_FOLDS[node.op](first, second))
                return e.Binary(node.op, left, right)
            case "TernaryOp":
                return e.Conditional(
                    *(self.read(each, depth) for each in (node.cond, node.iftrue, node.iffalse))
                )
            case "StructRef":
                if found := member(self.read(node.name, depth), node.field.name, self.scope.header):
                    return found
                raise Misfit(self.path, f"there is no field `{node.field.name}` there", "check the struct")
            case "FuncCall" if type(node.name).__name__ == "ID":
                given = node.args.exprs if node.args else []
                return self._call(node.name.name, tuple(self.read(each, depth) for each in given))
        fix = "use integers, names, calls, `->` and C's operators; an out-parameter needs no `*`"
        raise Misfit(self.path, "the expression has a form that contracts do not", fix)

    def _name(self, name: str) -> e.Expr:
        header = self.scope.header
        if name in self.scope.names:
            return self.scope.names[name]
        if name == "NULL":
            return ZERO
        if (constant := header.constants.get(name)) and not isinstance(constant.value, bytes):
            return e.Number(constant.value, name)
        place = f" in {self.scope.owner}" if self.scope.owner else ""
        fix = nearest(name, [*self.scope.names, *header.constants], "name a parameter, field or constant")
        raise UnknownName(self.path, f"`{name}` has no value{place} at that point", fix)

    def _size(self, name: str) -> e.Expr:
        header = self.scope.header
        named = header.typedefs[name].type if name in header.typedefs else c.RecordType(name)
        if (name in header.typedefs or name in header.records) and (size := header.size_of(named)):
            return e.Number(size)
        raise Misfit(self.path, f"`{name}` has no known size", "name a typedef or struct of the header")

    def _call(self, name: str, arguments: tuple[e.Expr, ...]) -> e.Call:
        functions = self.scope.header.functions
        if name not in functions:
            raise Misfit(
                self.path, f"there is no function `{name}`", nearest(name, functions, "check the name")
            )
        signature = functions[name].type
        if len(arguments) != len(signature.params) or signature.variadic:
            cause = f"`{name}` takes {len(signature.params)} arguments, not {len(arguments)}"
            raise Misfit(self.path, cause, "write the call with all its arguments")
        for index, (argument, param) in enumerate(zip(arguments, signature.params, strict=True), 1):
            if _clash(e.type_of(argument), param.type):
                raise Misfit(
                    self.path, f"argument {index} of `{name}` has another type", "check its signature"
                )
        return e.Call(name, arguments, signature.result)
