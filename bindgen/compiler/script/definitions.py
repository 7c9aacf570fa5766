"""Functions' syntax trees, and the names that they bind."""

import ast
import copy
import functools
import itertools
import linecache
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import Parameter, Signature
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from bindgen.compiler.script.annotations import evaluated, hint_of
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.types import ANY, Container, Type

Def = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_LIBRARY = str(Path(__file__).parent / "library")


@dataclass(eq=False)
class Definition:
    """`function` is the live one that it is, or that it is nested in."""

    node: Def
    function: FunctionType
    file: str
    outer: "Definition | None" = None
    owner: str = ""
    nested: dict[ast.AST, "Definition"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        node = self.node
        self._hints: dict[ast.expr | None, Type] = {}
        self.name: str = getattr(node, "name", "<lambda>")
        self.body = (
            node.body
            if isinstance(node, ast.FunctionDef)
            else [ast.copy_location(ast.Return(node.body), node.body)]
        )
        own = list(own_nodes(self.body))
        self.globals = {name for each in own if isinstance(each, ast.Global) for name in each.names}
        nonlocals = {name for each in own if isinstance(each, ast.Nonlocal) for name in each.names}
        self.assigned = Counter(
            name for name in bound_names(self.body) if name not in self.globals | nonlocals
        )
        self.locals = {*self.assigned, *self.signature.parameters}
        self.is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own)
        # These can change in the middle of an expression.
        self.unsteady = {each.target.id for each in own if isinstance(each, ast.NamedExpr)}
        self.functions = {
            each.name: each
            for each in own
            if isinstance(each, ast.FunctionDef)
            and self.assigned[each.name] == 1
            and each.name not in self.signature.parameters
            and not (each.decorator_list or each.args.defaults or any(each.args.kw_defaults))
        }

    @property
    def in_library(self) -> bool:
        return self.file.startswith(_LIBRARY)

    @functools.cached_property
    def signature(self) -> Signature:
        """Its defaults and annotations are syntax."""
        given = self.node.args
        positional = [*given.posonlyargs, *given.args]
        defaults: dict[ast.arg, ast.expr | None] = dict(
            zip(reversed(positional), reversed(given.defaults), strict=False)
        )
        defaults |= zip(given.kwonlyargs, given.kw_defaults, strict=True)
        groups: tuple[Iterable[ast.arg | None], ...] = (
            given.posonlyargs,
            given.args,
            [given.vararg],
            given.kwonlyargs,
            [given.kwarg],
        )
        kinds = (
            Parameter.POSITIONAL_ONLY,
            Parameter.POSITIONAL_OR_KEYWORD,
            Parameter.VAR_POSITIONAL,
            Parameter.KEYWORD_ONLY,
            Parameter.VAR_KEYWORD,
        )
        return Signature(
            [
                Parameter(
                    each.arg, kind, default=defaults.get(each) or Parameter.empty, annotation=each.annotation
                )
                for kind, group in zip(kinds, groups, strict=True)
                for each in group
                if each
            ]
        )

    def inner(self, node: Def | ast.GeneratorExp) -> "Definition":
        if node not in self.nested:
            made = _generator_function(node) if isinstance(node, ast.GeneratorExp) else node
            self.nested[node] = Definition(made, self.function, self.file, self, self.owner)
        return self.nested[node]

    def hint(self, annotation: ast.expr | None) -> Type:
        """What an annotation in it says, as far as that can be told."""
        if annotation not in self._hints:
            self._hints[annotation] = ANY
            if annotation:
                with suppress(Unsupported):
                    self._hints[annotation] = hint_of(
                        evaluated(ast.unparse(annotation), self.function.__globals__, self.cells)
                    )
        return self._hints[annotation]

    @property
    def makes_container(self) -> bool:
        """Whether a function of the library gives one that is new."""
        return isinstance(self.hint(getattr(self.node, "returns", None)), Container)

    def mangled(self, name: str) -> str:
        private = self.owner.strip("_") and name.startswith("__") and not name.endswith("__")
        return f"_{self.owner.lstrip('_')}{name}" if private else name

    @functools.cached_property
    def cells(self) -> dict[str, Any]:
        code, found = self.function.__code__, {}
        for name, cell in zip(code.co_freevars, self.function.__closure__ or (), strict=True):
            try:
                found[name] = cell.cell_contents
            except ValueError:
                continue
        return found


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Without the insides of nested functions."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, Def | ast.ClassDef):
            pending += ast.iter_child_nodes(node)


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in own_nodes(nodes):
        match node:
            case (
                ast.Name(name, ast.Store() | ast.Del())
                | ast.FunctionDef(name)
                | ast.ExceptHandler(name=str(name))
            ):
                yield name
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)) | ast.MatchMapping(rest=str(name)):
                yield name
            case ast.alias(name, alias):
                yield alias or name.partition(".")[0]


def _generator_function(node: ast.GeneratorExp) -> ast.FunctionDef:
    """It takes the first iterable."""
    body: ast.stmt = ast.Expr(ast.Yield(node.elt))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = ast.If(test, [body], [])
        source = ast.Name("_items_", ast.Load()) if clause is node.generators[0] else clause.iter
        body = ast.For(clause.target, source, [body], [])
    made = ast.parse("def genexpr(_items_): pass").body[0]
    assert isinstance(made, ast.FunctionDef)
    outer = [each.target.id for each in own_nodes([node]) if isinstance(each, ast.NamedExpr)]
    made.body = [ast.Nonlocal(outer), body]
    return ast.fix_missing_locations(ast.copy_location(made, node))


def _rename_comprehensions(root: ast.AST) -> None:
    """Each one's variables get names of their own, and so can be the function's."""
    found = [node for node in ast.walk(root) if isinstance(node, Comprehension)]
    for number, node in enumerate(reversed(found)):
        names = set(bound_names(clause.target for clause in node.generators))
        outside = set(ast.walk(node.generators[0].iter))
        for inner in itertools.filterfalse(outside.__contains__, ast.walk(node)):
            if isinstance(inner, ast.Name) and inner.id in names:
                inner.id += f"·{number}"
            elif isinstance(inner, ast.arg) and inner.arg in names:
                inner.arg += f"·{number}"


def spelled(name: str) -> str:
    return name.partition("·")[0]


@functools.lru_cache(maxsize=64)
def _functions_in(text: str) -> dict[tuple[int, str], list[tuple[Def, str]]]:
    """By their first line and name, each with the class that it is in."""
    found: dict[tuple[int, str], list[tuple[Def, str]]] = {}
    pending: list[tuple[ast.AST, str]] = [(ast.parse(text), "")]
    while pending:
        node, owner = pending.pop()
        if isinstance(node, Def):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            found.setdefault((first, getattr(node, "name", "<lambda>")), []).append((node, owner))
        pending += [
            (child, node.name if isinstance(node, ast.ClassDef) else owner)
            for child in ast.iter_child_nodes(node)
        ]
    return found


def _covers(node: Def, code: CodeType) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    places = [(line or 0, column or 0) for line, _, column, last in code.co_positions() if last]
    return all(start < place <= end for place in places)


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    if code.co_flags & 0x280:
        raise Unsupported(f"{function.__qualname__} is async", "write a plain function")
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    found = _functions_in(text).get((code.co_firstlineno, code.co_name), [])
    if len(found) > 1:
        found = sorted(
            (each for each in found if _covers(each[0], code)), key=lambda each: -each[0].col_offset
        )
    if not found:
        raise Unsupported(
            f"the source of {function.__qualname__} cannot be found",
            "define it in a file, and do not edit that while it runs",
        )
    node = copy.deepcopy(found[0][0])
    _rename_comprehensions(node)
    return Definition(node, function, code.co_filename, owner=found[0][1])
