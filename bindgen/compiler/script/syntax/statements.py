"""Statements."""

import ast
import importlib
from collections.abc import Sequence

from bindgen.compiler.script import calls, variables
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import annotated, convert
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.syntax import (
    assignments,
    conditions,
    exceptions,
    expressions,
    hashing,
    loops,
    patterns,
)
from bindgen.compiler.script.values import NOTHING, Value

_OUTSIDE: dict[type, tuple[str, str]] = {
    ast.ClassDef: ("class inside a function", "move it to the top of the module"),
    ast.AsyncFunctionDef: ("async def", "write a plain function"),
    ast.TryStar: ("except*", "use a plain except"),
}


def block(f: Frame, nodes: Sequence[ast.stmt]) -> None:
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if f.names is not None:
            with f.scope(), f.at(node):
                f.statement = node
                _statement(f, hashing.reduced_early(f, node, following))


def _statement(f: Frame, node: ast.stmt) -> None:
    match node:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Global() | ast.Nonlocal():
            pass
        case ast.Expr(ast.Yield(source)):
            _yield(f, expressions.evaluate(f, source) if source else NOTHING)
        case ast.Expr(ast.YieldFrom(source)):
            loops.each(f, source, lambda item: _yield(f, item))
        case ast.Expr(source):
            expressions.evaluate(f, source)
        case ast.Assign():
            assignments.plain(f, node)
        case ast.AnnAssign():
            assignments.declared(f, node)
        case ast.AugAssign():
            assignments.augmented(f, node)
        case ast.Delete(targets):
            for target in targets:
                assignments.delete(f, target)
        case ast.Return(source):
            give_back(f, expressions.evaluate(f, source) if source else NOTHING)
        case ast.If():
            _if(f, node)
        case ast.For() | ast.While():
            loops.loop(f, node)
        case ast.Break() | ast.Continue():
            at = max(at for at, each in enumerate(f.blocks) if each.next)
            label = f.blocks[at].end if isinstance(node, ast.Break) else f.blocks[at].next
            exceptions.leave(f, at + 1)
            assert label
            f.jump(label)
        case ast.Raise():
            exceptions.raise_(f, node)
        case ast.Assert(test, message):
            conditions.branch(f, test, holds := f.label(), fails := f.label())
            f.place(fails)
            with f.scope():
                f.reached()
                exceptions.throw(
                    f, calls.use(f, AssertionError, *([expressions.evaluate(f, message)] if message else []))
                )
            f.place(holds)
        case ast.Try():
            exceptions.try_(f, node)
        case ast.With(items, body):
            exceptions.with_(f, items, body)
        case ast.Match():
            patterns.match(f, node)
        case ast.FunctionDef(name):
            decorators = [expressions.evaluate(f, each) for each in node.decorator_list]
            value = expressions.function(f, node)
            for decorator in reversed(decorators):
                value = calls.call(f, decorator, value)
            variables.assign(f, name, value)
        case ast.Import() | ast.ImportFrom():
            _import(f, node)
        case _:
            what, fix = _OUTSIDE.get(type(node), (type(node).__name__, "write it another way"))
            raise Unsupported(f"compiled code has no {what}", fix)


def _if(f: Frame, node: ast.If) -> None:
    end = f.label()
    rest: list[ast.stmt] = [node]
    while len(rest) == 1 and isinstance(first := rest[0], ast.If):
        conditions.branch(f, first.test, yes := f.label(), no := f.label())
        f.place(yes)
        block(f, first.body)
        f.jump(end)
        f.place(no)
        rest = first.orelse
    block(f, rest)
    f.place(end)


def give_back(f: Frame, value: Value) -> None:
    if any(each.leave for each in f.blocks):
        variables.bind(f, name := f.unique("$"), value)
        exceptions.leave(f, 0)
        value = variables.take(f, name)
    if not f.resumable:
        value = annotated(
            f,
            value,
            f.definition.hint(getattr(f.definition.node, "returns", None)),
            declares=not f.definition.in_library,
        )
        value = convert(f, value, f.known.learn("results", f.version, value.type))
        f.emit(f"result = {f.owned(value, last_use=True)};")
    f.jump(f.done)


def _yield(f: Frame, value: Value) -> None:
    manages = f.definition in f.known.about("managers")
    if not manages and not all(each.may_yield for each in f.blocks):
        raise Unsupported(
            "yield is guarded by a `finally` or a `with`, which would not run if the generator were dropped",
            "collect a list instead",
        )
    value = convert(f, value, f.known.learn("results", f.version, value.type, exact=True))
    f.resumptions.append(label := f.unique("resume"))
    f.emit(f"item->{value.type.held.member} = {f.owned(value, last_use=True)};")
    f.emit(f"return PY_FIELD(self, 0).i = {len(f.resumptions)}, true;")
    f.emit(f"{label}:;")
    if manages:
        f.check()


def _import(f: Frame, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        try:
            if isinstance(node, ast.Import):
                found = importlib.import_module(alias.name) if alias.asname else __import__(alias.name)
            else:
                found = getattr(
                    __import__(
                        node.module or "", f.definition.function.__globals__, None, [alias.name], node.level
                    ),
                    alias.name,
                )
        except (ImportError, AttributeError) as error:
            kind = type(error) if isinstance(error, ImportError) else ImportError
            if f.expects(kind):
                exceptions.throw(f, calls.use(f, kind, constant(f, str(error))))
            raise Unsupported(
                f"{alias.name} cannot be imported: {error}", "install it, or mend its name"
            ) from None
        variables.assign(f, alias.asname or alias.name.partition(".")[0], constant(f, found, alias.name))
