"""Expressions."""

import ast
import operator
import sys
from collections.abc import Callable
from typing import Any

from bindgen.compiler.script import binding, calls, classes, standing, variables
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import narrowed
from bindgen.compiler.script.definitions import Def
from bindgen.compiler.script.dispatch import Choice
from bindgen.compiler.script.frame import Closure, Frame
from bindgen.compiler.script.library import objects
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.live import LONGEST_RECORD
from bindgen.compiler.script.operations import arithmetic, building, comparisons, iteration, subscripts
from bindgen.compiler.script.registry import FORMS
from bindgen.compiler.script.syntax import conditions, hashing, loops
from bindgen.compiler.script.types import ANY, INT, NEVER, STR, Array, Function, without_none
from bindgen.compiler.script.values import NOTHING, SLICE, Spread, Value

_FOLDED: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.USub: operator.neg,
}
_OUTSIDE: dict[type, tuple[str, str]] = {
    ast.Await: ("await", "write plain functions"),
    ast.Yield: ("the value of yield", "use yield as a statement, and pass values in as arguments"),
    ast.YieldFrom: ("the value of yield from", "use it as a statement"),
    ast.Starred: ("`*` here", "make a list first"),
}


def evaluate(f: Frame, node: ast.expr, borrow: bool = False) -> Value:
    """To `borrow`, the caller must be done with the value before any other code can run."""
    f.reached()
    with f.at(node):
        value = _evaluate(f, node, borrow)
        if value.type == NEVER:
            f.throw(TypeError, "a value that cannot be has been used")
        return f.foresee(value)


def _evaluate(f: Frame, node: ast.expr, borrow: bool) -> Value:
    match node:
        case ast.Constant(literal):
            return constant(f, literal)
        case ast.Name(name):
            return variables.read(f, name)
        case ast.NamedExpr(target, source):
            variables.assign(f, target.id, evaluate(f, source), last_use=False)
            return variables.read(f, target.id)
        case ast.Attribute(ast.Call(ast.Name("super")), name):
            return classes.super_attribute(f, f.definition.mangled(name))
        case ast.Attribute(owner, name):
            return classes.attribute(
                f, evaluate(f, owner, borrow=_is_data(f, node)), f.definition.mangled(name), borrow
            )
        case ast.Subscript(owner, key):
            container = evaluate(f, owner, borrow=is_inert(f, key))
            return subscripts.get(f, lasting(f, container), index(f, container, key), borrow)
        case ast.BinOp() | ast.UnaryOp() if (whole := integer(node)) is not None:
            return constant(f, whole)
        case ast.BinOp() if hashing.is_reduction(node):
            return hashing.reduced(f, node)
        case ast.BinOp():
            return _chain(f, node)
        case ast.UnaryOp(ast.Not(), operand):
            return comparisons.negation(comparisons.truth(f, evaluate(f, operand)))
        case ast.UnaryOp(op, operand):
            return arithmetic.unary(f, type(op), evaluate(f, operand))
        case ast.BoolOp():
            return _either(f, node)
        case ast.Compare() if _tests_version(f, node):
            return constant(f, eval(ast.unparse(node), {"sys": sys}))
        case ast.Compare():
            return _compare(f, node)
        case ast.IfExp(test, body, other):
            choice, yes, no = Choice(f), f.label(), f.label()
            conditions.branch(f, test, yes, no)
            for label, source in ((yes, body), (no, other)):
                f.place(label)
                choice.option("true", lambda: evaluate(f, source))  # noqa: B023
            return choice.value()
        case ast.Call():
            return call(f, node, *callee(f, node))
        case ast.Tuple() | ast.List() | ast.Set() | ast.Dict() if (table := _table(f, node)) is not None:
            shared = constant(f, table)
            return shared if isinstance(table, tuple) else calls.method(f, shared, "copy")
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            make = {ast.Tuple: building.tuple_of, ast.List: building.list_of, ast.Set: building.set_of}[
                type(node)
            ]
            return make(f, spread(f, items))
        case ast.Dict(keys, values):
            return building.dict_of(
                f,
                [
                    (evaluate(f, key) if key else None, evaluate(f, each))
                    for key, each in zip(keys, values, strict=True)
                ],
            )
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            return loops.comprehension(f, node)
        case ast.GeneratorExp():
            first = evaluate(f, node.generators[0].iter)
            return calls.call(f, function(f, node), first)
        case ast.Lambda():
            return function(f, node)
        case ast.JoinedStr(pieces):
            return building.joined(f, [evaluate(f, each) for each in pieces])
        case ast.FormattedValue(source, conversion, specification):
            value = evaluate(f, source)
            if conversion != -1:
                value = calls.use(f, {"s": str, "r": repr, "a": ascii}[chr(conversion)], value)
            return calls.use(f, format, value, *([evaluate(f, specification)] if specification else []))
    what, fix = _OUTSIDE.get(type(node), (type(node).__name__, "write it another way"))
    raise Unsupported(f"compiled code has no {what}", fix)


def _table(f: Frame, node: ast.Tuple | ast.List | ast.Set | ast.Dict) -> object:
    """A long display of literals is kept with the program's state, and not built an item at a time."""
    items = [*node.keys, *node.values] if isinstance(node, ast.Dict) else node.elts
    if len(items) <= LONGEST_RECORD or not all(_is_literal(each) for each in items):
        return None
    return f.program.folded.setdefault(node, ast.literal_eval(node))


def _is_literal(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Tuple):
        return all(map(_is_literal, node.elts))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return isinstance(node.operand, ast.Constant) and type(node.operand.value) in (int, float)
    return isinstance(node, ast.Constant)


def _is_data(f: Frame, node: ast.Attribute) -> bool:
    """Whether no class has a property of this name, which could run code."""
    return all(classes.member(cls, node.attr) is classes.MISSING for cls in f.program.classes)


def lasting(f: Frame, container: Value) -> Value:
    """A borrowed value serves only where no code of the user's runs as it is indexed."""
    return (
        container
        if subscripts.is_plain(container.type) or container.temporary or container.known
        else f.hold(container.type, container)
    )


def is_inert(f: Frame, node: ast.expr) -> bool:
    """Whether it is arithmetic on numbers in variables."""
    match node:
        case ast.Constant():
            return True
        case ast.Name(name):
            found = (f.names or {}).get(name)
            return bool(found and (found.view.held.member != "o" or found.view == STR))
        case ast.BinOp(left, _, right):
            return is_inert(f, left) and is_inert(f, right)
        case ast.UnaryOp(_, operand):
            return is_inert(f, operand)
    return False


def integer(node: ast.expr, depth: int = 8) -> int | None:
    """Arithmetic on literals is done first, so that `2**63 - 1` can be written."""
    if isinstance(node, ast.Constant):
        return node.value if type(node.value) is int else None
    if not isinstance(node, ast.BinOp | ast.UnaryOp) or type(node.op) not in _FOLDED or not depth:
        return None
    operands = [
        integer(each, depth - 1)
        for each in ([node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand])
    ]
    if None in operands or (
        isinstance(node.op, ast.Pow | ast.LShift)
        and not (0 <= (operands[1] or 0) <= 128 and abs(operands[0] or 0) < 2**128)
    ):
        return None
    return int(_FOLDED[type(node.op)](*operands))


def _chain(f: Frame, node: ast.BinOp) -> Value:
    """A long sum is as deep as it is long, so it is walked without recursion."""
    steps = [node]
    while (
        isinstance(left := steps[-1].left, ast.BinOp)
        and integer(left) is None
        and not hashing.is_reduction(left)
    ):
        steps.append(left)
    value = evaluate(f, steps[-1].left)
    for step in reversed(steps):
        with f.at(step):
            right = evaluate(f, step.right)
            inverts = isinstance(step.op, ast.Pow) and isinstance(step.right, ast.UnaryOp) and not right.known
            value = (
                calls.use(f, objects.power, value, right)
                if inverts and value.type == right.type == INT
                else arithmetic.binary(f, type(step.op), value, right)
            )
    return value


def _either(f: Frame, node: ast.BoolOp) -> Value:
    choice, is_or = Choice(f, exact=True), isinstance(node.op, ast.Or)
    for operand in node.values[:-1]:
        stop, on = f.label(), f.label()
        with f.scope():
            value = evaluate(f, operand)
            stop = f.label()
            conditions.split(f, operand, value, *((stop, on) if is_or else (on, stop)))
            f.place(stop)
            f.reached()
            choice.give(
                narrowed(f, value, without_none(value.type)) if is_or and value.type != ANY else value
            )
        f.place(on)
    choice.option("true", lambda: evaluate(f, node.values[-1]))
    return choice.value()


def _tests_version(f: Frame, node: ast.Compare) -> bool:
    """That is decided now, so that code for other Pythons is left out."""
    version = node.left
    while (
        isinstance(version, ast.Subscript | ast.Attribute) and getattr(version, "attr", "") != "version_info"
    ):
        version = version.value
    return (
        getattr(version, "attr", "") == "version_info"
        and f.definition.function.__globals__.get("sys") is sys
        and {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} == {"sys"}
    )


def _compare(f: Frame, node: ast.Compare) -> Value:
    left = evaluate(f, node.left)
    if len(node.ops) == 1:
        return _compared(f, node.ops[0], left, node.comparators[0])[0]
    choice = Choice(f)
    with f.scope():
        for op, operand in zip(node.ops, node.comparators, strict=True):
            answer, left = _compared(f, op, left, operand)
            if operand is node.comparators[-1]:
                choice.give(answer)
            else:
                choice.option(comparisons.negation(comparisons.truth(f, answer)).code, lambda: answer)  # noqa: B023
    return choice.value()


def _compared(f: Frame, op: ast.cmpop, left: Value, operand: ast.expr) -> tuple[Value, Value]:
    if isinstance(op, ast.In | ast.NotIn):
        match operand:
            case ast.List() | ast.Tuple() | ast.Set() if (table := _table(f, operand)) is not None:
                return comparisons.compare(f, type(op), left, constant(f, table)), NOTHING
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) if not any(
                isinstance(each, ast.Starred) for each in items
            ):
                found = comparisons.among(f, left, [evaluate(f, each) for each in items])
                return (found if isinstance(op, ast.In) else comparisons.negation(found)), NOTHING
            case ast.Call(ast.Attribute(owner, "keys"), [], []):
                right = evaluate(f, owner)
                right = right if subscripts.is_mapping(right.type) else calls.method(f, right, "keys")
                return comparisons.compare(f, type(op), left, right), right
    right = evaluate(f, operand)
    return comparisons.compare(f, type(op), left, right), right


def index(f: Frame, container: Value, node: ast.expr) -> Value:
    """A slice, and a tuple that indexes an array, are not made: they have only `parts`."""
    if isinstance(node, ast.Slice):
        return Value(
            SLICE,
            "",
            parts=tuple(
                evaluate(f, each) if each else NOTHING for each in (node.lower, node.upper, node.step)
            ),
        )
    if isinstance(node, ast.Tuple) and (
        isinstance(without_none(container.type), Array)
        or any(isinstance(each, ast.Slice) for each in node.elts)
    ):
        if any(isinstance(each, ast.Starred) for each in node.elts):
            return evaluate(f, node)
        return building.unmade([index(f, NOTHING, each) for each in node.elts])
    return standing.as_bounds(f, evaluate(f, node))


def spread(f: Frame, nodes: list[ast.expr]) -> list[Value]:
    found: list[Value] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            found.append(evaluate(f, node))
        elif (items := iteration.fixed_items(f, value := evaluate(f, node.value))) is not None:
            found += items
        else:
            with f.at(node):
                value = calls.use(f, list, value)
            found.append(Spread(value.type, value.code))
    return found


def function(f: Frame, node: Def | ast.GeneratorExp) -> Value:
    definition = f.definition.inner(node)
    given = definition.signature.parameters.values()
    defaults = {each.name: evaluate(f, each.default) for each in given if each.default is not each.empty}
    return variables.closure(f, Closure(definition, f.version), variables.own_scope(f), defaults)


def callee(f: Frame, node: ast.Call) -> tuple[Value | None, str | None]:
    """What is called, or the object and the name of its method. For `super()` there is no object."""
    match node.func:
        case ast.Attribute(ast.Call(ast.Name("super")), name):
            return None, f.definition.mangled(name)
        case ast.Attribute(owner, name):
            value = evaluate(f, owner)
            if not isinstance(value.type, Function):
                return value, f.definition.mangled(name)
            return classes.attribute(f, value, f.definition.mangled(name)), None
    return evaluate(f, node.func), None


def call(f: Frame, node: ast.Call, called: Value | None, name: str | None) -> Value:
    if called and not name and isinstance(called.type, Function):
        rule = FORMS.get(called.type.python)
        if rule and (found := rule(f, called.type.python, node)):
            return found
    generated = len(node.args) == 1 and not node.keywords and isinstance(node.args[0], ast.GeneratorExp)
    if generated and called and name == "join" and called.type == STR:
        return calls.method(f, called, name, loops.collected(f, node.args[0]))
    arguments = spread(f, node.args)
    keywords: dict[str, Value] = {}
    for each in node.keywords:
        key, value = each.arg or binding.MORE, evaluate(f, each.value)
        with f.part(each):
            keywords[key] = (
                calls.use(f, objects.merged_keywords, keywords[key], value) if key in keywords else value
            )
    if not called:
        return classes.call_super(f, name or "", arguments, keywords)
    return (
        calls.call_method(f, called, name, arguments, keywords)
        if name
        else calls.call_value(f, called, arguments, keywords)
    )
