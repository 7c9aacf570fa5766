"""The builtins that make iterators, step them and reduce them."""

import ast

from bindgen.compiler.script import calls, variables
from bindgen.compiler.script.dispatch import Choice
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library import iterators
from bindgen.compiler.script.operations import arithmetic, comparisons, iteration
from bindgen.compiler.script.registry import form, intrinsic
from bindgen.compiler.script.syntax import expressions, loops
from bindgen.compiler.script.types import Iterator, parts
from bindgen.compiler.script.values import FALSE, Spread, Value, number


@form(any, all)
def search(f: Frame, function: object, node: ast.Call) -> Value | None:
    if len(node.args) != 1 or node.keywords or not isinstance(node.args[0], ast.GeneratorExp):
        return None
    choice, wanted = Choice(f), function is any

    def look(item: Value) -> None:
        holds = comparisons.truth(f, item)
        choice.option((holds if wanted else comparisons.negation(holds)).code, lambda: number(wanted))

    with f.scope():
        loops.each(f, node.args[0], look)
        choice.give(number(not wanted))
    return choice.value()


@form(sum)
def total(f: Frame, _: object, node: ast.Call) -> Value | None:
    if len(node.args) != 1 or node.keywords or not isinstance(node.args[0], ast.GeneratorExp):
        return None
    name = f"$sum{node.lineno}_{node.col_offset}_{node.end_col_offset}"
    variables.bind(f, name, number(0))
    loops.each(
        f,
        node.args[0],
        lambda item: variables.bind(f, name, arithmetic.binary(f, ast.Add, variables.local(f, name), item)),
        [name],
    )
    return variables.take(f, name)


@form(sorted)
def in_order(f: Frame, _: object, node: ast.Call) -> Value | None:
    if (
        len(node.args) != 1
        or isinstance(node.args[0], ast.Starred)
        or not all(each.arg for each in node.keywords)
    ):
        return None
    made = loops.collected(f, node.args[0])
    calls.call_method(
        f, made, "sort", [], {str(each.arg): expressions.evaluate(f, each.value) for each in node.keywords}
    )
    return made


def _lazily(f: Frame, text: str, *arguments: Value) -> Value:
    """A generator whose body has the arguments as `a0`, `a1` and so on."""
    names = ", ".join(f"a{at}" for at in range(len(arguments)))
    return calls.call_definition(f, f.program.made_up(f"def lazy({names}):\n {text}"), arguments, {})


def _names(first: int, count: int) -> str:
    return ", ".join(f"a{at}" for at in range(first, first + count))


@intrinsic(zip)
def zipped(f: Frame, *sources: Value, strict: Value = FALSE) -> Value | None:
    if len(sources) == 1 and isinstance(sources[0], Spread):
        rows = Value(sources[0].type, sources[0].code)
        types = iteration.fixed_types(f, parts(rows.type)[0])
        if types is None:
            return calls.use(f, iterators.transposed, rows, strict)
        columns = "".join(f"\n  yield tuple([row[{at}] for row in a0])" for at in range(len(types)))
        items = "".join(f"tuple([row[{at}] for row in a0]), " for at in range(len(types)))
        text = f"def columns(a0):\n if not a0: raise ValueError('not enough values')\n return ({items})"
        if (
            isinstance(f.statement, ast.Assign)
            and f.statement.value is f.node
            and isinstance(f.statement.targets[0], ast.Tuple | ast.List)
        ):
            return calls.call_definition(f, f.program.made_up(text), [rows], {})
        return _lazily(f, f"if a0:{columns or ' yield from ()'}", rows)
    if not sources or any(isinstance(each, Spread) for each in sources):
        return None
    return _lazily(f, f"yield from zip({_names(1, len(sources))}, strict=a0)", strict, *sources)


zipped.spreads = True  # type: ignore[attr-defined]


@intrinsic(map)
def mapped(f: Frame, function: Value, *sources: Value) -> Value | None:
    return (
        _lazily(f, f"for items in zip({_names(1, len(sources))}): yield a0(*items)", function, *sources)
        if len(sources) > 1
        else None
    )


@intrinsic(next)
def following(f: Frame, source: Value, default: Value | None = None, /) -> Value | None:
    if not isinstance(source.type, Iterator):
        return None
    choice, end = Choice(f), f.label()
    choice.option("true", lambda: iteration.resumed(f, source, end))
    f.place(end)
    choice.option("true", lambda: default or f.fail("py_raise_bare(cx, &py_StopIteration)"))
    return choice.value()


def _extreme(f: Frame, op: type, values: tuple[Value, ...]) -> Value | None:
    if len(values) < 2:
        return None
    best = values[0]
    for value in values[1:]:
        choice = Choice(f)
        choice.option(comparisons.truth(f, comparisons.compare(f, op, value, best)).code, lambda: value)  # noqa: B023
        choice.option("true", lambda: best)  # noqa: B023
        best = choice.value()
    return best


@intrinsic(min)
def least(f: Frame, *values: Value) -> Value | None:
    return _extreme(f, ast.Lt, values)


@intrinsic(max)
def greatest(f: Frame, *values: Value) -> Value | None:
    return _extreme(f, ast.Gt, values)
