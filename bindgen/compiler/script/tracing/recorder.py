"""Runs a function on traced values, and writes each call of an op as a line of Python."""

import copy
import dataclasses
import gc
import inspect
import keyword
import math
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PosixPath
from types import FrameType
from typing import Any
from weakref import ref

from bindgen.compiler.script import types as t
from bindgen.compiler.script.annotations import is_foreign
from bindgen.compiler.script.host.functions import hints, location_of
from bindgen.compiler.script.host.program import TRACERS
from bindgen.compiler.script.live import attributes_of, is_op, is_static
from bindgen.compiler.script.tracing.values import Node, node_of, traced_value
from bindgen.compiler.script.tracing.watching import callers, is_guarded, is_users, watching
from bindgen.model.problems import BindgenError, Location, Problem

_FIX = "move that into a function of its own, decorate it with @bindgen.script, and call it here"
_VALUES = (int, float, str, bytes, range, PosixPath)
_CONTAINERS = (list, tuple, set, frozenset, deque, dict)


class _Current(threading.local):
    recorder: "Recorder | None" = None


_CURRENT = _Current()


@contextmanager
def _recording(recorder: "Recorder | None") -> Iterator[None]:
    outer, _CURRENT.recorder = _CURRENT.recorder, recorder
    try:
        yield
    finally:
        _CURRENT.recorder = outer


class _Tracer:
    """Passes on to this thread's recorder, if it has one."""

    def __call__(self, op: Any, /, *args: Any, **kwargs: Any) -> Any:
        if recorder := _CURRENT.recorder:
            with _recording(None):
                return recorder.call(op, args, kwargs)
        if node := next(filter(None, map(node_of, (*args, *kwargs.values()))), None):
            fix = "call each op in the thread that is traced"
            raise node.recorder.refuse(f"{node.origin} is used by another thread", fix)
        return op.__bindgen_run__(*args, **kwargs)

    def read(self, instance: object, name: str, value: object) -> object:
        recorder = _CURRENT.recorder
        return recorder.read(instance, name, value) if recorder else value

    def write(self, instance: object, name: str) -> None:
        if recorder := _CURRENT.recorder:
            cause = f"plain Python sets `.{name}` of a scripted instance, which a trace cannot record"
            raise recorder.refuse(cause, "set it before tracing, or in a method of its class")


def _parts(value: Any) -> list[Any]:
    """What it holds, unless it is an op or lives in compiled code."""
    if isinstance(value, _CONTAINERS):
        return [*value, *value.values()] if isinstance(value, dict) else list(value)
    cls = type(value)
    own = is_foreign(cls) or is_static(value) or is_op(value) or hasattr(cls, "__bindgen_original__")
    return [] if own else list(attributes_of(value).values())


def _within(values: Sequence[Any], stop: Callable[[object], object]) -> list[Any]:
    """These, and all that they hold."""
    found, seen = list(values), set()
    for value in found:
        if not stop(value) and type(value) not in (str, int, float) and id(value) not in seen:
            seen.add(id(value))
            found += _parts(value)
    return found


class Recorder:
    def __init__(self, function: Callable[..., Any], reserved: Sequence[str]) -> None:
        self.function = function
        self.lines: list[str] = []
        self.names: dict[str, object] = {}
        # The annotation of the first op's parameter that each input is given for.
        self.wanted: dict[str, object] = {}
        self._taken = set(reserved)
        self._constants: dict[int, tuple[object, list[Any], str]] = {}
        self._values: list[ref[Any]] = []
        self._nodes: list[Node] = []
        self._problem: Problem | None = None
        self._root: FrameType | None = None
        self._count = 0
        # The attributes of scripted instances that ops were seen to change.
        self._changed: set[tuple[int, str]] = set()

    def run(self, inputs: Sequence[Node], invoke: Callable[[list[Any]], Any]) -> None:
        """A refusal stands even if the function catches it."""
        self._root = sys._getframe()
        TRACERS.append(_Tracer())
        try:
            with _recording(self), watching(self._values, self._report):
                result = invoke([self.value(node) for node in inputs])
            self.lines.append(f"return {self.written(result)[0]}")
        except Exception as error:
            if self._problem is None and isinstance(error, TypeError) and "TracedValue" in str(error):
                self._blame(error)
            if self._problem is None:
                raise
        else:
            del result
            self._check_nothing_kept()
        finally:
            TRACERS.pop()
            self._root = None
        if self._problem:
            raise BindgenError(self._problem)

    def value(self, node: Node) -> Any:
        made = traced_value(node)
        self._values.append(ref(made))
        self._nodes.append(node)
        return made

    def refuse(self, cause: str, fix: str, location: Location | None = None) -> BindgenError:
        frame = next(callers(self._root), None)
        here = Location(frame.f_code.co_filename, frame.f_lineno) if frame else location_of(self.function)
        problem = Problem(cause, fix, location or here)
        self._problem = self._problem or problem
        return BindgenError(problem)

    def misuse(self, node: Node, deed: str, location: Location | None = None) -> BindgenError:
        return self.refuse(f"plain Python {deed} {node.origin}, which a trace cannot record", _FIX, location)

    def _report(self, number: int, deed: str, file: str, line: int) -> None:
        self.misuse(self._nodes[number], deed, Location(file, line))

    def _blame(self, error: TypeError) -> None:
        """C code, such as `str.join`, has refused a traced value for its type."""
        places = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if is_users(frame)]
        location = Location(places[-1][0].f_code.co_filename, places[-1][1]) if places else None
        self.refuse(
            f"plain Python uses a traced value, which a trace cannot record ({error})", _FIX, location
        )

    def _check_nothing_kept(self) -> None:
        if any(each() is not None for each in self._values):
            gc.collect()
        for value, node in zip(self._values, self._nodes, strict=True):
            if value() is not None:
                cause = f"{node.origin} is kept after the function returns, which the graph would not do"
                self.refuse(cause, "return it, or give it to a method of a scripted instance")

    def unpack(self, node: Node, types: Sequence[t.Type | None]) -> list[Any]:
        names = [self._variable() for _ in types]
        self.lines.append(f"{', '.join(names) + ',' * (len(names) == 1) or '()'} = {node.code}")
        items = zip(names, node.example, types, strict=True)
        return [
            self.value(dataclasses.replace(node, code=name, example=example, type=type_))
            for name, example, type_ in items
        ]

    def call(self, op: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        name = op.__name__
        if any(map(is_guarded, callers(self._root))):
            cause = f"`{name}` is called inside `try`, and a trace cannot record the `except`"
            raise self.refuse(cause, "move the whole `try` statement into a function with @bindgen.script")
        member = inspect.getattr_static(type(self._example(args[0])), name, None) if args else None
        is_property = isinstance(member, property) and member.fget is op
        is_method = is_property or member is op or getattr(member, "__wrapped__", None) is op
        written = [self.written(each) for each in (*args, *kwargs.values())]
        codes, examples = [code for code, _ in written], [example for _, example in written]
        listed = [*codes[is_method : len(args)], *map("{}={}".format, kwargs, codes[len(args) :])]
        callee = f"{codes[0]}.{name}" if is_method else self._constant(op)
        code = callee if is_property else f"{callee.removesuffix('.__call__')}({', '.join(listed)})"
        self._note_annotations(op, args, kwargs)

        given, keywords = tuple(examples[: len(args)]), dict(zip(kwargs, examples[len(args) :], strict=True))
        if hasattr(op, "__bindgen_choose__"):
            op, given = op.__bindgen_choose__(given, keywords)
        traced = {id(node.example) for node in self._nodes}
        before = _within(examples[is_method:], lambda each: id(each) in traced)
        residents = [each for each in examples if hasattr(type(each), "__bindgen_home__")]
        state = _state(residents)
        result = op.__bindgen_run__(*given, **keywords)
        self._changed |= {key for key, now in _state(residents).items() if not _same(state.get(key, ()), now)}
        if not _same(before, _within(examples[is_method:], lambda each: id(each) in traced)):
            cause = f"`{name}` changes an argument that plain Python made, which a trace cannot follow"
            raise self.refuse(cause, "have an op make that value and return it")

        entry, variable = getattr(op, "__bindgen_entry__", None), self._variable()
        self.lines.append(f"{variable} = {code}")
        node = Node(self, variable, result, f"the result of `{name}`", from_model=entry is None)
        if entry:
            node = dataclasses.replace(node, type=entry.result, compiled=op.__bindgen_program__.compiled)
        return self.value(node)

    def read(self, instance: object, name: str, value: object) -> object:
        """An attribute is a constant, unless an op has changed it."""
        if (id(instance), name) not in self._changed:
            return value
        variable = self._variable()
        self.lines.append(f"{variable} = {self._constant(instance)}.{name}")
        return self.value(Node(self, variable, value, f"the attribute `{name}`, which an op changes"))

    def _note_annotations(self, op: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> None:
        if source := getattr(op, "__wrapped__", None):
            annotations = hints(source)
            for name, value in inspect.signature(source).bind(*args, **kwargs).arguments.items():
                if (node := node_of(value)) and name in annotations:
                    self.wanted.setdefault(node.code, annotations[name])

    @staticmethod
    def _example(value: Any) -> Any:
        return node.example if (node := node_of(value)) else value

    def written(self, value: Any) -> tuple[str, Any]:
        """The code that gives it, and what it is for the example."""
        if node := node_of(value):
            if node.recorder is not self:
                raise self.refuse(f"{node.origin} belongs to another trace", "pass it as an argument")
            return node.code, node.example
        cls = type(value)
        if value is None or cls in (bool, int) or (cls is float and math.isfinite(value)):
            return repr(value), value
        if cls in (str, bytes) and len(value) < 60:
            return repr(value), value
        if not any(map(node_of, _within([value], node_of))):
            return self._constant(value), value
        if cls is dict:
            pairs = [(self.written(key), self.written(item)) for key, item in value.items()]
            code = ", ".join(f"{key[0]}: {item[0]}" for key, item in pairs)
            return f"{{{code}}}", {key[1]: item[1] for key, item in pairs}
        if cls in (list, tuple) or (isinstance(value, tuple) and hasattr(cls, "_fields")):
            codes, items = zip(*map(self.written, value), strict=True)
            code = ", ".join(codes)
            if cls in (list, tuple):
                return f"[{code}]" if cls is list else f"({code}{',' * (len(codes) == 1)})", cls(items)
            return f"{self._constant(cls)}({code})", cls(*items)
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        if fields and all(field.init for field in fields) and not hasattr(cls, "__post_init__"):
            held = {field.name: self.written(getattr(value, field.name)) for field in fields}
            code = ", ".join(f"{name}={each[0]}" for name, each in held.items())
            return f"{self._constant(cls)}({code})", cls(**{name: each[1] for name, each in held.items()})
        cause = f"plain Python puts a traced value in a {cls.__name__}, which a trace cannot record"
        raise self.refuse(cause, "make it in a function with @bindgen.script, or use a tuple, list or dict")

    def _constant(self, value: Any) -> str:
        """A container is kept as it is now, since plain Python may go on to change it."""
        is_container = type(value) in (list, dict, set, tuple)
        contents = _within([value], lambda each: not isinstance(each, _CONTAINERS)) if is_container else []
        known = self._constants.get(id(value))
        if known is None or not _same(known[1], contents):
            wish = getattr(value, "__name__", None) or type(value).__name__.lower()
            name = self._name(f"constant_{wish}" if is_foreign(type(value)) and not callable(value) else wish)
            leaves = {id(each): each for each in contents if not isinstance(each, _CONTAINERS)}
            self.names[name] = copy.deepcopy(value, leaves) if is_container else value
            self._constants[id(value)] = known = value, contents, name
        return known[2]

    def _name(self, wish: str) -> str:
        name = stem = wish if wish.isidentifier() and not keyword.iskeyword(wish) else "op"
        while name in self._taken:
            name = f"{stem}_{len(self._taken)}" if name == stem else f"{name}_"
        self._taken.add(name)
        return name

    def _variable(self) -> str:
        self._count += 1
        return self._name(f"v{self._count}")


def _same(before: Sequence[object], after: Sequence[object]) -> bool:
    return len(before) == len(after) and all(
        a is b or (type(a) is type(b) and type(a) in _VALUES and repr(a) == repr(b))
        for a, b in zip(before, after, strict=True)
    )


def _state(residents: Sequence[object]) -> dict[tuple[int, str], list[Any]]:
    """What each attribute holds. A tuple is made anew each time that it is read, so only its items count."""
    return {
        (id(each), name): [
            part for part in _within([value], lambda _: False) if not isinstance(part, tuple | frozenset)
        ]
        for each in residents
        for name, value in _attributes(each).items()
    }


def _attributes(resident: object) -> dict[str, Any]:
    try:
        return vars(resident)
    except TypeError:  # One cannot leave compiled code, which compiling the graph will report.
        return {}
