"""A function that is being compiled for certain types of arguments."""

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NoReturn

from bindgen.compiler.script.code import Code, Label, raising
from bindgen.compiler.script.definitions import Definition
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import Type
from bindgen.compiler.script.values import SLICE, Value
from bindgen.model.problems import Location

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program


@dataclass(eq=False)
class Version:
    """A function for certain types of arguments. A `lenient` one raises where others are refused."""

    definition: Definition
    types: tuple[Type, ...]
    outer: "Version | None"
    lenient: bool


@dataclass(frozen=True)
class Scope(Type):
    """The record of a function's variables that nested ones use."""

    version: Version

    def __str__(self) -> str:
        return "cell"


@dataclass(frozen=True)
class Closure(Type):
    """A nested function. Its record holds the scope that it was made in, and its defaults."""

    definition: Definition
    outer: Version

    def __str__(self) -> str:
        return f"function {self.definition.name}"


@dataclass
class Block:
    """A loop, or a statement that has something to do as it is left."""

    handler: Label
    leave: Callable[[], None] | None = None
    next: Label | None = None
    end: Label | None = None
    may_yield: bool = True


class Frame(Code):
    def __init__(self, program: "Program", version: Version) -> None:
        super().__init__(version.definition.is_generator)
        self.program, self.version, self.definition = program, version, version.definition
        self.known = program.known
        self._known_at_first = self.known.version
        self.node: ast.AST = self.definition.node
        self.line = self.definition.node.lineno
        self.statement: ast.stmt | None = None
        self._part: Hashable = None
        self.blocks: list[Block] = []
        self.handling: list[Value] = []
        self.borrowed: set[str] = set()
        self.flagged: set[str] = set()
        # The variables that loops have been found to assign in this pass.
        self.foreseen: dict[str, Type] = {}
        self.resumptions: list[str] = []
        self.done = self.label()
        # How many types are being tried for a value, of which only some need serve.
        self.trying = 0

    @property
    def is_outdated(self) -> bool:
        """Whether more has been learnt since it began, so that its code will be written again."""
        return self.known.version != self._known_at_first

    def foresee(self, value: Value) -> Value:
        """As the next pass will have it, if there is to be one, so that this one learns from its uses."""
        type_ = self.known.current(value.type) if self.is_outdated else value.type
        return value if type_ is value.type else replace(value, type=type_)

    @property
    def site(self) -> Hashable:
        return self.version, self.node, self._part

    @property
    def location(self) -> Location:
        """The user's line, which for the library's code is the one that called it."""
        frames = [frame for frame in self.program.frames if not frame.definition.in_library]
        return Location(frames[-1].definition.file, frames[-1].line) if frames else self.program.location

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        """What cannot be compiled in it is reported, and ends this path through the code."""
        before, first = (self.node, self.line), len(self.labels)
        self.node, self.line = node, getattr(node, "lineno", self.line)
        try:
            yield
        except Unsupported as problem:
            if isinstance(problem, Mismatch) and (
                self.version.lenient or (problem.certain and self.expects(problem.raises))
            ):
                for label in [each for each in self.labels[first:] if not each.placed]:
                    self.place(label)
                self.throw(problem.raises, problem.cause)
            self.program.report(problem, self.location)
            self.fail()
        finally:
            self.node, self.line = before

    def expects(self, exception: type[BaseException]) -> bool:
        """Whether this line is under a `try` that names this class, or a base below `Exception`."""
        names = {cls.__name__ for cls in exception.__mro__} - {"Exception", "BaseException"}
        return any(
            isinstance(name, ast.Name) and name.id in names
            for node in ast.walk(self.definition.node)
            if isinstance(node, ast.Try) and node.lineno <= self.line <= (node.body[-1].end_lineno or 0)
            for handler in node.handlers
            for name in ast.walk(handler.type or ast.Pass())
        )

    @contextmanager
    def part(self, name: Hashable) -> Iterator[None]:
        """Keeps apart the containers that one expression makes."""
        before, self._part = self._part, (self._part, name)
        try:
            yield
        finally:
            self._part = before

    def throw(self, exception: type[BaseException], message: str) -> NoReturn:
        self.fail(raising(exception, message))

    def require(self, failure: str, exception: type[BaseException], message: str) -> None:
        self.check(failure, raising(exception, message))

    def describe(self, type_: Type) -> str:
        """A pointer to its `py_type`."""
        return self.program.descriptors.pointer(type_)

    def include(self, header: str) -> None:
        self.program.headers.add(header)

    @staticmethod
    def any(value: Value) -> str:
        """As a `py_value`."""
        if SLICE in (value.type, *(each.type for each in value.parts or ())):
            raise Mismatch("unhashable type: 'slice'")
        if value.boxed or value.counted:
            return f"py_of({value.boxed or value})"
        return f"py_of_{value.type.held.name.lower()}({value})"

    def locate(self) -> str:
        if self.definition.in_library:
            return "(void)at;"
        return f"py_locate(cx, {self.program.constants.file(self.definition.file)}, at);"


def was_made_in(site: Hashable, nodes: set[ast.AST]) -> bool:
    """For one of a container's `sites`."""
    match site:
        case ((Version(), node, _), _):
            return node in nodes
    return False
