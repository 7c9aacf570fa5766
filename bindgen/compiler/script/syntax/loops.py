"""Loops and comprehensions."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from bindgen.compiler.script import calls
from bindgen.compiler.script.code import Binding, Label, Source
from bindgen.compiler.script.definitions import bound_names
from bindgen.compiler.script.frame import Block, Frame
from bindgen.compiler.script.joining import join
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building, iteration
from bindgen.compiler.script.operations.iteration import Cursor
from bindgen.compiler.script.syntax import assignments, conditions, expressions, statements
from bindgen.compiler.script.types import NEVER, Dict, Function, List, Set
from bindgen.compiler.script.values import Value


@contextmanager
def repeating(f: Frame, assigned: Iterable[str]) -> Iterator[Label]:
    """The block is a loop's body, in which these variables change. Gives the label of its start."""
    key, names, sources = ("loop", f.site), dict(f.reached()), {}
    assigned = sorted(set(assigned))
    for name in assigned:
        before = names.pop(name, None)
        if (
            type_ := join(before.view if before else NEVER, f.known.get(key, name), exact=name[0] == "!")
        ) != NEVER:
            unbound = not before or before.source.unbound or (name,) in f.known.about(key)
            sources[name] = Source(name, type_, unbound)
            names[name] = Binding(sources[name], type_)
    f.jump(start := f.label())
    f.emit(f"{start.name}:;")
    start.placed = True
    f.names = names
    f.meetings += sources.values()
    with f.scope():
        yield start
    f.jump(start)
    for jump in start.jumps:
        for name in assigned:
            found, source = jump.names.get(name), sources.get(name)
            if source and not source.unbound and (not found or found.source.unbound):
                f.known.note(key, (name,))
            if found and jump is not start.jumps[0] and found.source is not source:
                type_ = f.known.learn(key, name, found.view, exact=name[0] == "!")
                if not source:
                    f.foreseen[name] = type_
            if found and source:
                source.inputs.append((found, jump))


def cursor(f: Frame, node: ast.expr, backwards: bool = False) -> Cursor:
    """Ranges, and the builtins that wrap other iterables, become plain loops."""
    if isinstance(node, ast.Call):
        with f.at(node):
            called, name = expressions.callee(f, node)
            found = (
                None
                if any(isinstance(each, ast.Starred) for each in node.args) or not called
                else _special(f, node, called, name, backwards)
            )
            return found or iteration.over(f, expressions.call(f, node, called, name), backwards)
    return iteration.over(f, expressions.evaluate(f, node), backwards)


def _special(f: Frame, node: ast.Call, called: Value, name: str | None, backwards: bool) -> Cursor | None:
    keywords = {each.arg: each.value for each in node.keywords}
    function = called.type.python if isinstance(called.type, Function) and not name else None
    if isinstance(called.type, Dict) and name in ("keys", "values", "items") and not node.args:
        return iteration.over_pairs(f, called, name, backwards)
    if function is range and 1 <= len(node.args) <= 3 and not keywords:
        return iteration.over_range(f, [expressions.evaluate(f, each) for each in node.args], backwards)
    if backwards:
        return None
    if function is reversed and len(node.args) == 1 and not keywords:
        return cursor(f, node.args[0], backwards=True)
    if (
        function is enumerate
        and node.args
        and len(rest := [*node.args[1:], *keywords.values()]) <= 1
        and keywords.keys() <= {"start"}
    ):
        inner = cursor(f, node.args[0])
        return iteration.numbered(f, inner, expressions.evaluate(f, rest[0]) if rest else None)
    if function is zip and node.args and keywords.keys() <= {"strict"}:
        inners = [cursor(f, each) for each in node.args]
        return iteration.zipped(
            f, inners, calls.use(f, bool, expressions.evaluate(f, keywords["strict"])) if keywords else None
        )
    return None


def loop(f: Frame, node: ast.For | ast.While) -> None:
    end, spent = f.label(), f.label()
    with f.scope():
        step = cursor(f, node.iter) if isinstance(node, ast.For) else None
        with repeating(
            f, bound_names([node.target if isinstance(node, ast.For) else node.test, *node.body])
        ) as start:
            if isinstance(node, ast.While):
                conditions.branch(f, node.test, body := f.label(), spent)
                f.place(body)
            elif step:
                with f.scope():
                    assignments.assign(f, node.target, step(spent))
            f.blocks.append(Block(f.handler, next=start, end=end))
            try:
                statements.block(f, node.body)
            finally:
                f.blocks.pop()
    f.place(spent)
    statements.block(f, node.orelse)
    f.place(end)


def each(
    f: Frame, source: ast.expr | Value, action: Callable[[Value], object], changed: Iterable[str] = ()
) -> None:
    """Compiles the action for each item. It may assign the variables in `changed`."""
    if isinstance(source, ast.GeneratorExp):
        element = source.elt
        return _clauses(
            f, source, source.generators, lambda: action(expressions.evaluate(f, element)), changed
        )
    end = f.label()
    with f.scope():
        step = iteration.over(f, source) if isinstance(source, Value) else cursor(f, source)
        with repeating(f, changed), f.at(f.node):
            action(building.made(f, step(end)))
    f.place(end)
    f.reached()
    return None


def _clauses(
    f: Frame,
    node: ast.expr,
    clauses: list[ast.comprehension],
    action: Callable[[], object],
    changed: Iterable[str],
) -> None:
    if not clauses:
        with f.at(f.node):
            action()
        return
    clause, end = clauses[0], f.label()
    if clause.is_async:
        raise Unsupported("compiled code has no async for", "write a plain loop")
    with f.scope():
        step = cursor(f, clause.iter)
        outer = {
            name
            for each in getattr(node, "generators", ())[: -len(clauses)]
            for name in bound_names([each.target])
        }
        with f.part(len(clauses)), repeating(f, {*changed, *bound_names([node])} - outer) as start:
            with f.scope():
                assignments.assign(f, clause.target, step(end))
            for test in clause.ifs:
                conditions.branch(f, test, passed := f.label(), start)
                f.place(passed)
            _clauses(f, node, clauses[1:], action, changed)
    f.place(end)
    f.reached()


def collected(f: Frame, source: ast.expr | Value, python: type = list) -> Value:
    """A list, deque or set of the items."""
    made = building.empty(f, Set(NEVER, python) if python in (set, frozenset) else List(NEVER, python))
    each(f, source, lambda item: building.add(f, made, item, last_use=True))
    return f.foresee(made)


def comprehension(f: Frame, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
    made = building.empty(
        f, {ast.ListComp: List(NEVER), ast.SetComp: Set(NEVER), ast.DictComp: Dict(NEVER, NEVER)}[type(node)]
    )

    def action() -> None:
        if isinstance(node, ast.DictComp):
            building.put(f, made, expressions.evaluate(f, node.key), expressions.evaluate(f, node.value))
        else:
            building.add(f, made, expressions.evaluate(f, node.elt), last_use=True)

    _clauses(f, node, node.generators, action, ())
    return made
