"""`raise`, `try` and `with`."""

import ast
import contextlib
from collections.abc import Callable
from typing import NoReturn

from bindgen.compiler.script import calls, variables
from bindgen.compiler.script.code import Label
from bindgen.compiler.script.conversions import narrowed
from bindgen.compiler.script.dispatch import dispatch, instances, is_instance
from bindgen.compiler.script.frame import Block, Frame
from bindgen.compiler.script.library import __name__ as library
from bindgen.compiler.script.library import managers
from bindgen.compiler.script.operations import comparisons, inspection, iteration
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.syntax import assignments, expressions, statements
from bindgen.compiler.script.types import Function, Instance, Iterator, python_class, union
from bindgen.compiler.script.values import NOTHING, Value

RAISED = Instance(BaseException)


def throw(f: Frame, error: Value, cause: Value | None = None) -> NoReturn:
    def raised(each: Value) -> Value:
        each = calls.call(f, each) if isinstance(each.type, Function) else each
        if not issubclass(python_class(each.type), BaseException):
            raise Mismatch("exceptions must derive from BaseException")
        if cause:
            f.emit(f"py_will_change(cx, {each});")
            f.emit(f"py_replace(cx, &PY_FIELD({each}, PY_ERROR_CAUSE).o, {f.owned(cause)});")
        f.fail(f"cx->error = {f.owned(each)}")

    dispatch(f, error, raised)
    f.stop()


def raise_(f: Frame, node: ast.Raise) -> None:
    if not node.exc and not f.handling:
        f.throw(RuntimeError, "No active exception to reraise")
    error = expressions.evaluate(f, node.exc) if node.exc else f.handling[-1]
    cause = expressions.evaluate(f, node.cause) if node.cause else None
    cause = calls.call(f, cause) if cause and isinstance(cause.type, Function) else cause
    if cause and not cause.counted:
        raise Mismatch("exception causes must derive from BaseException")
    throw(f, error, cause)


def leave(f: Frame, kept: int) -> None:
    """Does what the blocks after the first few do as they are left."""
    before = f.blocks, f.handler
    try:
        for at in reversed(range(kept, len(before[0]))):
            block = before[0][at]
            f.blocks, f.handler = before[0][:at], block.handler
            if block.leave:
                block.leave()
            f.reached()
    finally:
        f.blocks, f.handler = before


def _guarded(f: Frame, body: Callable[[], object], block: Block) -> Label:
    """Compiles the body, and gives the label that its errors go to."""
    f.handler = caught = f.label()
    f.blocks.append(block)
    try:
        with f.scope():
            f.reached()
            body()
    finally:
        f.blocks.pop()
        f.handler = block.handler
    return caught


def _catch(f: Frame, caught: Label) -> Value:
    f.place(caught)
    f.reached()
    f.emit(f.locate())
    f.emit(lambda: " ".join(f.releases(caught.depth, f.deepest)))
    error = f.let(RAISED, "py_take(&cx->error)")
    return Value(RAISED, error.code)


def _finally(
    f: Frame,
    body: Callable[[], object],
    after: Callable[[], None],
    on_error: Callable[[Value], None],
    may_yield: bool,
) -> None:
    caught, end = _guarded(f, body, Block(f.handler, after, may_yield=may_yield)), f.label()
    with f.scope():
        f.reached()
        after()
    f.jump(end)
    with f.scope():
        on_error(_catch(f, caught))
    f.place(end)


def _handling(f: Frame, error: Value, body: list[ast.stmt]) -> None:
    f.handling.append(error)
    try:
        statements.block(f, body)
    finally:
        f.handling.pop()


def try_(f: Frame, node: ast.Try) -> None:
    def on_error(error: Value) -> None:
        _handling(f, error, node.finalbody)
        f.fail(f"cx->error = {f.owned(error)}")

    if node.finalbody:
        _finally(
            f,
            lambda: _except(f, node),
            lambda: statements.block(f, node.finalbody),
            on_error,
            may_yield=False,
        )
    else:
        _except(f, node)


def _except(f: Frame, node: ast.Try) -> None:
    if not node.handlers:
        return statements.block(f, node.body)
    caught, end = _guarded(f, lambda: statements.block(f, node.body), Block(f.handler)), f.label()
    statements.block(f, node.orelse)
    f.jump(end)
    with f.scope():
        error = _catch(f, caught)
        for handler in node.handlers:
            other = f.label()
            with f.scope(), f.at(handler):
                classes = inspection.classes_named(f, handler.type) if handler.type else (BaseException,)
                f.jump(other, comparisons.negation(Value(RAISED, is_instance(f, error, classes))).code)
                f.reached()
                if handler.name:
                    variables.assign(
                        f, handler.name, narrowed(f, error, union(*instances(f, RAISED, classes)[0]))
                    )
                _handling(f, error, handler.body)
                if handler.name and handler.name in f.definition.locals:
                    variables.forget(f, handler.name)
                f.jump(end)
            f.place(other)
        f.fail(f"cx->error = {f.owned(error)}")
    return f.place(end)


def _is_suppress(f: Frame, node: ast.expr) -> bool:
    named = ast.unparse(node) in ("suppress", "contextlib.suppress")
    return named and expressions.evaluate(f, node).constant is contextlib.suppress


def with_(f: Frame, items: list[ast.withitem], body: list[ast.stmt]) -> None:
    if not items:
        return statements.block(f, body)
    source = items[0].context_expr
    if isinstance(source, ast.Call) and _is_suppress(f, source.func):
        handler = ast.ExceptHandler(ast.Tuple(source.args, ast.Load()), None, [])
        return _except(f, ast.Try([ast.With(items[1:], body)], [handler], [], []))
    manager = expressions.evaluate(f, source)
    manager = f.hold(manager.type, manager)
    generated = isinstance(manager.type, Iterator)
    entered = calls.use(f, managers.enter, manager) if generated else calls.method(f, manager, "__enter__")

    def inside() -> None:
        if target := items[0].optional_vars:
            assignments.assign(f, target, entered)
        with_(f, items[1:], body)

    def after() -> None:
        if generated:
            calls.use(f, managers.leave, manager, NOTHING)
        else:
            calls.method(f, manager, "__exit__", NOTHING, NOTHING, NOTHING)

    def on_error(error: Value) -> None:
        if generated:
            calls.use(f, managers.leave, manager, error)
            return
        handled = comparisons.truth(
            f, calls.method(f, manager, "__exit__", inspection.unknown_class(f, error), error, NOTHING)
        )
        if handled.code == "false":
            f.fail(f"cx->error = {f.owned(error)}")
        f.check(f"!{handled}", f"cx->error = {f.owned(error)}")

    return _finally(
        f, inside, after, on_error, may_yield=python_class(manager.type).__module__.startswith(library)
    )


@intrinsic(managers.throw)
def throw_into(f: Frame, generator: Value, error: Value) -> Value:
    f.emit(f"py_will_change(cx, {generator});")
    f.emit(f"cx->error = {f.owned(error)};")
    end = f.label()
    with f.scope():
        iteration.resumed(f, generator, end)
        f.throw(RuntimeError, "generator didn't stop after throw()")
    f.place(end)
    return NOTHING
