"""Branching on a condition, and what it tells of a variable's type."""

import ast

from bindgen.compiler.script import variables
from bindgen.compiler.script.code import Label
from bindgen.compiler.script.dispatch import instances
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.operations import comparisons, inspection
from bindgen.compiler.script.syntax import expressions
from bindgen.compiler.script.types import ANY, NEVER, NONE, Function, Type, members, union, without_none
from bindgen.compiler.script.values import Value


def branch(f: Frame, node: ast.expr, yes: Label, no: Label) -> None:
    """Goes to one label or the other."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            branch(f, operand, no, yes)
        case ast.BoolOp(op, operands):
            for operand in operands[:-1]:
                on = f.label()
                branch(f, operand, *((yes, on) if isinstance(op, ast.Or) else (on, no)))
                f.place(on)
            branch(f, operands[-1], yes, no)
        case _:
            with f.scope():
                split(f, node, expressions.evaluate(f, node), yes, no)


def split(f: Frame, node: ast.expr, value: Value, yes: Label, no: Label) -> None:
    """Likewise, for a condition that has been evaluated."""
    with f.at(node):
        holds = comparisons.truth(f, value).code
        name, if_so, if_not = _tested(f, node)
    if if_so != NEVER:
        f.jump(yes, "true" if if_not == NEVER else holds, variables.narrow(f, name, if_so))
    if f.names is not None:
        f.jump(no, names=variables.narrow(f, name, if_not))


def _variable(f: Frame, node: ast.expr) -> tuple[str, Type] | None:
    node = node.target if isinstance(node, ast.NamedExpr) else node
    if isinstance(node, ast.Name) and node.id in f.reached() and not variables.is_shared(f, node.id):
        return node.id, f.reached()[node.id].view
    return None


def _tested(f: Frame, node: ast.expr) -> tuple[str, Type, Type]:
    """A variable, and its types if the condition holds and if it does not."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            name, if_so, if_not = _tested(f, operand)
            return name, if_not, if_so
        case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]) if found := _variable(
            f, left
        ):
            name, type_ = found
            sides = NONE if type_ == ANY or NONE in members(type_) else NEVER, without_none(type_)
            return name, sides[isinstance(op, ast.IsNot)], sides[isinstance(op, ast.Is)]
        case ast.Call(ast.Name("isinstance") as function, [subject, kinds], []) if found := _variable(
            f, subject
        ):
            if expressions.evaluate(f, function).type == Function(isinstance):
                classes = inspection.classes_named(f, kinds)
                yes, no = instances(f, found[1], classes)
                if object not in classes:
                    return found[0], union(*yes) if no else found[1], ANY if found[1] == ANY else union(*no)
        case _ if found := _variable(f, node):
            return found[0], without_none(found[1]), found[1]
    return "", ANY, ANY
