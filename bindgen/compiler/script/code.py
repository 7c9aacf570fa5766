"""One C function as it is written: its variables, temporaries, labels and jumps."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from bindgen.compiler.script.joining import join_all
from bindgen.compiler.script.problems import Unreachable
from bindgen.compiler.script.types import ANY, NONE, Held, Type, members, union
from bindgen.compiler.script.values import NOTHING, Value, c_string


@dataclass(eq=False)
class Source:
    """One assignment of a variable or, with `inputs`, the meeting of several."""

    name: str
    type: Type
    unbound: bool = False
    used: bool = False
    inputs: list[tuple["Binding", "Jump"]] = field(default_factory=list)


@dataclass(frozen=True)
class Binding:
    """`view` is what tests have narrowed it to."""

    source: Source
    view: Type


Names = dict[str, Binding]


@dataclass(eq=False)
class Label:
    """`depth` is the number of temporaries that are in use there."""

    name: str
    depth: int
    jumps: list["Jump"] = field(default_factory=list)
    placed: bool = False


@dataclass(eq=False)
class Jump:
    """`steps` convert the variables that have another type at the label."""

    label: Label
    names: Names
    condition: str | None
    line: int
    before: list[str]
    failing: bool = False
    steps: list["Line"] = field(default_factory=list)


Line = str | Jump | Callable[[], str]


def identifier(name: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "_", name).strip("_")


class Code:
    """A temporary is null whenever it is not in use, so an error's handler may release them all.

    `names` is None where the code cannot be reached. It is replaced, and never changed.
    """

    def __init__(self, resumable: bool) -> None:
        self.resumable = resumable
        self.lines: list[Line] = []
        self.names: Names | None = {}
        self.line = 0
        self.depth = self.deepest = self.spare = 0
        self.locals: dict[str, Held] = {}
        # What lasts across a yield, by its C name. Only a generator has any.
        self.kept: dict[str, Held] = {}
        self.variables: dict[tuple[str, Held], str] = {}
        self.pairs: list[str] = []
        self.spans: list[str] = []
        self.meetings: list[Source] = []
        self.labels: list[Label] = []
        self._count = 0
        self.handler = self.exit = self.label()

    def emit(self, line: Line) -> None:
        self.lines.append(line)

    def unique(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def variable(self, name: str, held: Held) -> str:
        if (name, held) not in self.variables:
            if self.resumable:
                c = f"PY_FIELD(self, {len(self.kept) + 1}).{held.member}"
                self.kept[c] = held
            else:
                c = f"t{name[1:]}" if name[0] == "#" else self.unique(f"v_{identifier(name)}_")
                self.locals[c] = held
            self.variables[name, held] = c
        return self.variables[name, held]

    def counter(self, start: object, held: Held = Held.INT) -> str:
        """A number that may change, and that lasts across a yield."""
        name = self.variable(self.unique("$"), held)
        self.emit(f"{name} = {start};")
        return name

    def local(self, held: Held) -> str:
        name = self.unique("n")
        self.locals[name] = held
        return name

    def temporary(self) -> str:
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)
        return self.variable(f"#{self.depth - 1}", Held.REF)

    def releases(self, first: int, last: int) -> list[str]:
        return [f"PY_CLEAR({self.variable(f'#{at}', Held.REF)});" for at in reversed(range(first, last))]

    def let(self, type_: Type, code: str) -> Value:
        """Evaluates C now. It takes over a reference."""
        if type_ == NONE:
            self.emit(f"(void)({code});")
            return NOTHING
        name = self.temporary() if type_.held is Held.REF else self.local(type_.held)
        self.emit(f"{name} = {code};")
        return Value(type_, name, temporary=type_.held is Held.REF)

    def hold(self, type_: Type, code: object) -> Value:
        """Likewise for a borrowed reference."""
        return self.let(type_, f"py_retain({code})" if type_.held is Held.REF else str(code))

    def run(self, type_: Type, code: str) -> Value:
        """Calls what may fail."""
        value = self.let(type_, code)
        self.check()
        return value

    @staticmethod
    def owned(value: Value, last_use: bool = False) -> str:
        if not value.counted or value.code == "NULL":
            return value.code
        return f"py_take(&{value})" if last_use and value.temporary else f"py_retain({value})"

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Releases the temporaries that are made in it. Compiling goes on even if its end is not reached."""
        depth = self.depth
        try:
            yield
            if self.names is not None:
                self.lines += self.releases(depth, self.depth)
        except Unreachable:
            self.names = None
        finally:
            self.depth = depth

    def reached(self) -> Names:
        if self.names is None:
            raise Unreachable
        return self.names

    def stop(self) -> NoReturn:
        self.names = None
        raise Unreachable

    def label(self) -> Label:
        self.labels.append(Label(self.unique("l"), self.depth))
        return self.labels[-1]

    def jump(self, label: Label, condition: str | None = None, names: Names | None = None) -> None:
        if self.names is not None and condition != "false":
            condition = None if condition == "true" else condition
            jump = Jump(
                label,
                self.names if names is None else names,
                condition,
                self.line,
                self.releases(label.depth, self.depth),
            )
            label.jumps.append(jump)
            self.emit(jump)
            self.names = self.names if condition else None

    def check(self, condition: str | None = "cx->error", raising: str | None = None) -> None:
        """Goes to the handler if the condition holds."""
        before = [f"{raising};"] * bool(raising) + [f"at = {self.line};"]
        jump = Jump(
            self.handler, self.reached(), condition and f"PY_UNLIKELY({condition})", self.line, before, True
        )
        self.handler.jumps.append(jump)
        self.emit(jump)

    def fail(self, raising: str | None = None) -> NoReturn:
        self.check(None, raising)
        self.stop()

    def place(self, label: Label) -> None:
        """The code before it falls through."""
        self.jump(label)
        label.placed = True
        if label.jumps:
            self.emit(f"{label.name}:;")
            self.names = self._met(label.jumps)

    def _met(self, jumps: list[Jump]) -> Names:
        states = list({id(jump.names): jump.names for jump in jumps}.values())
        if len(states) == 1:
            return states[0]
        met = {}
        for name in dict.fromkeys(name for state in states for name in state):
            found = [state.get(name) for state in states]
            if (first := found[0]) and all(each and each.source is first.source for each in found):
                views = dict.fromkeys(each.view for each in found if each)
                met[name] = Binding(first.source, _widest(first.source.type, list(views)))
                continue
            source = Source(name, join_all([each.view for each in found if each], exact=name[0] == "!"))
            source.unbound = any(not each or each.source.unbound for each in found)
            source.inputs = [(jump.names[name], jump) for jump in jumps if name in jump.names]
            self.meetings.append(source)
            met[name] = Binding(source, source.type)
        return met

    def text(self, lines: list[Line] | None = None) -> list[str]:
        written: list[str] = []
        for line in self.lines if lines is None else lines:
            if isinstance(line, Jump):
                steps = " ".join([*line.before, *self.text(line.steps), f"goto {line.label.name};"])
                line = f"if ({line.condition}) {{ {steps} }}" if line.condition else steps
            elif not isinstance(line, str):
                line = line()
            if line.endswith(":;") and written[-1:] == [f"goto {line[:-2]};"]:
                written.pop()
            written += [line] * bool(line)
        return written


def _widest(stored: Type, views: list[Type]) -> Type:
    if len(views) == 1:
        return views[0]
    both = union(*views)
    return stored if both == ANY or set(members(both)) >= set(members(stored)) else both


def raising(exception: type[BaseException], message: str) -> str:
    return f'py_raise(cx, &py_{exception.__name__}, "%s", {c_string(message)})'
