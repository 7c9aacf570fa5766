"""Assignment, in all its forms, and `del`."""

import ast

from bindgen.compiler.script import classes, variables
from bindgen.compiler.script.conversions import annotated, convert
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import arithmetic, building, iteration, subscripts
from bindgen.compiler.script.syntax import expressions
from bindgen.compiler.script.types import ANY, FLOAT, INT, STR, Held
from bindgen.compiler.script.values import Value


def assign(f: Frame, target: ast.expr, value: Value, last_use: bool = True) -> None:
    with f.at(target):
        if isinstance(target, ast.Tuple | ast.List):
            star = next((at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None)
            for each, item in zip(
                target.elts, iteration.unpack(f, value, len(target.elts), star), strict=True
            ):
                assign(f, each.value if isinstance(each, ast.Starred) else each, item, last_use)
            return
        value = building.made(f, value)
        match target:
            case ast.Name(name):
                variables.assign(f, name, value, last_use)
            case ast.Attribute(owner, name):
                classes.set_attribute(f, expressions.evaluate(f, owner), f.definition.mangled(name), value)
            case ast.Subscript(owner, key):
                container = expressions.evaluate(
                    f, owner, borrow=not value.counted and expressions.is_inert(f, key)
                )
                subscripts.put(
                    f, expressions.lasting(f, container), expressions.index(f, container, key), value
                )


def _steady(f: Frame, value: Value) -> Value:
    return value if value.known or value.temporary else f.hold(value.type, value)


def plain(f: Frame, node: ast.Assign) -> None:
    source, single = node.value, len(node.targets) == 1
    if (
        single
        and isinstance(node.targets[0], ast.Tuple)
        and isinstance(source, ast.Tuple)
        and not any(isinstance(each, ast.Starred) for each in source.elts)
    ):
        value = building.unmade([_steady(f, expressions.evaluate(f, each)) for each in source.elts])
    else:
        value = expressions.evaluate(f, source)
        if not single or not isinstance(node.targets[0], ast.Name | ast.Subscript | ast.Attribute):
            value = _steady(f, value)
            value = Value(value.type, value.code, value.constant)
    for target in node.targets:
        assign(f, target, value, single)


def declared(f: Frame, node: ast.AnnAssign) -> None:
    if node.value:
        value, hint = expressions.evaluate(f, node.value), f.definition.hint(node.annotation)
        value = annotated(f, value, hint, declares=True)
        assign(f, node.target, convert(f, value, FLOAT) if (value.type, hint) == (INT, FLOAT) else value)


def augmented(f: Frame, node: ast.AugAssign) -> None:
    def combined(old: Value) -> Value:
        return arithmetic.binary(f, type(node.op), old, expressions.evaluate(f, node.value), in_place=True)

    match node.target:
        case ast.Name(name):
            old = variables.read(f, name)
            own = name in f.definition.locals and not variables.is_captured(f, name)
            if (
                own
                and old.type == STR
                and isinstance(node.op, ast.Add)
                and old.code == f.variable(name, Held.REF)
            ):
                more = expressions.evaluate(f, node.value)
                if more.type in (STR, ANY):
                    f.emit(f"py_str_append(cx, &{old}, {convert(f, more, STR)});")
                    return f.check()
                return variables.assign(f, name, arithmetic.binary(f, ast.Add, old, more))
            variables.assign(f, name, combined(old))
        case ast.Attribute(owner, name):
            holder, name = expressions.evaluate(f, owner), f.definition.mangled(name)
            classes.set_attribute(f, holder, name, combined(classes.attribute(f, holder, name)))
        case ast.Subscript(owner, key):
            container = expressions.evaluate(f, owner)
            place = expressions.index(f, container, key)
            subscripts.put(f, container, place, combined(subscripts.get(f, container, place)))
    return None


def delete(f: Frame, target: ast.expr) -> None:
    match target:
        case ast.Name(name) if name in f.definition.locals and not variables.is_captured(f, name):
            variables.local(f, name)
            variables.forget(f, name)
        case ast.Subscript(owner, key):
            container = expressions.evaluate(f, owner)
            subscripts.delete(f, container, expressions.index(f, container, key))
        case ast.Tuple(items) | ast.List(items):
            for each in items:
                delete(f, each)
        case _:
            raise Unsupported("del works only on items and local variables", "assign None to it")
