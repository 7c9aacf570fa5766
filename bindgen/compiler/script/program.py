"""Compiles functions, and all that they use, until their types stop changing."""

import ast
import functools
import importlib
import pkgutil
import sys
import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import astuple
from types import FunctionType

from bindgen.compiler.script import entries, functions, hooks, library, operations, records, translation
from bindgen.compiler.script.code import identifier
from bindgen.compiler.script.compiled import Compiled, Entry, Request
from bindgen.compiler.script.constants import Constants
from bindgen.compiler.script.definitions import Definition, definition_of
from bindgen.compiler.script.descriptors import Descriptors
from bindgen.compiler.script.frame import Frame, Version
from bindgen.compiler.script.joining import bounded, sites_of
from bindgen.compiler.script.knowledge import Knowledge
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.live import Live
from bindgen.compiler.script.problems import Unbound, Undefined
from bindgen.compiler.script.types import Instance, Iterator, Type
from bindgen.model.problems import BindgenError, Location, Problem

__all__ = ["Program", "Undefined", "compile_script"]

MOST_PASSES = 100
MOST_VERSIONS = 20_000
MOST_APART = 8
# A function is compiled in the middle of its first caller, which takes up to so many of Python's frames.
DEEPEST_CALL, FRAMES_A_CALL = 500, 60

_COMPILING = threading.RLock()


class Program:
    def __init__(self, location: Location) -> None:
        self.location, self.requested_file = location, location.file
        self.known, self.live = Knowledge(), Live(self)
        self.classes: dict[type, dict[str, Type]] = {}
        self.ops: dict[int, object] = {}
        self.frames: list[Frame] = []
        self.folded: dict[Hashable, object] = {}
        # The tables of cached functions.
        self.tables: dict[Hashable, dict[object, object]] = {}
        self._definitions: dict[Hashable, Definition] = {}
        self._versions: dict[Hashable, Version] = {}
        self._apart: Counter[Hashable] = Counter()
        self.begin()

    def forget(self) -> None:
        """Starts again, knowing only where ints gave way to floats."""
        self.known, self.live, self.classes = Knowledge(self.known.floats), Live(self), {}

    def begin(self) -> None:
        """Forgets all that the last pass wrote."""
        self.constants, self.descriptors = Constants(self), Descriptors(self)
        self.headers = {"language.h"}
        self.known.misfits.clear()
        self.names: dict[Version, str] = {}
        self.written: dict[Hashable, functions.Written] = {}
        self.problems: dict[Problem, bool] = {}

    def report(self, problem: Unsupported, location: Location) -> None:
        self.problems[Problem(problem.cause, problem.fix, location)] = isinstance(problem, Unbound)

    def definition(self, function: FunctionType) -> Definition:
        if function not in self._definitions:
            self._definitions[function] = definition_of(function)
        return self._definitions[function]

    def made_up(self, text: str, **names: object) -> Definition:
        """A function of the library whose source the compiler writes, with these globals."""
        key = text, *names.items()
        if key not in self._definitions:
            node = ast.parse(text).body[0]
            assert isinstance(node, ast.FunctionDef)
            holder = FunctionType(compile("", "", "exec"), names)
            self._definitions[key] = Definition(node, holder, library.__file__)
        return self._definitions[key]

    def version(
        self, definition: Definition, types: Sequence[Type], outer: Version | None, lenient: bool
    ) -> Version:
        """The library's, but for constructors, are also kept apart by where their arguments were made."""
        types = tuple(map(bounded, types))
        nested = any(frame.definition is definition for frame in self.frames)
        apart = definition.in_library and not nested and definition.name != "__init__"
        key: tuple[Hashable, ...] = (
            definition,
            types,
            outer,
            lenient,
            tuple(map(sites_of, types)) if apart else None,
        )
        if key not in self._versions and apart and self.frames:
            # What a call makes may come back as its argument, and so be made in a new place each time.
            place = (*key[:-1], self.frames[-1].site)
            self._apart[place] += 1
            key = place if self._apart[place] > MOST_APART else key
        if key not in self._versions:
            if len(self._versions) >= MOST_VERSIONS:
                cause = f"the code needs over {MOST_VERSIONS:,} functions, one for each set of types"
                raise BindgenError(Problem(cause, "compile a smaller part of it", self.location))
            self._versions[key] = Version(definition, types, outer, lenient)
        version = self._versions[key]
        for at, type_ in enumerate(types):
            self.known.learn(("parameters", version), at, type_, exact=True)
        return version

    def parameters(self, version: Version) -> list[Type]:
        return [self.known.get(("parameters", version), at) for at in range(len(version.types))]

    def result(self, version: Version) -> Type:
        given = self.known.get("results", version)
        return Iterator(given) if version.definition.is_generator else given

    def function(self, version: Version) -> str:
        """Its name in C. It is compiled now, unless that has begun."""
        if version not in self.names:
            self.names[version] = f"f{len(self.names)}_{identifier(version.definition.name)}"
            if len(self.frames) >= DEEPEST_CALL:
                raise self.too_deep()
            self._compile(version)
        if version not in self.written:
            self.known.note("recursive", version)
        return self.names[version]

    def _compile(self, version: Version) -> None:
        node = version.definition.node
        for _ in range(MOST_PASSES + (node.end_lineno or 0) - node.lineno):
            self.frames.append(frame := Frame(self, version))
            try:
                self.written[version] = functions.write(frame, self.names[version], self.parameters(version))
            finally:
                self.frames.pop()
            if not frame.is_outdated:
                return
            del self.written[version]
        own = Location(version.definition.file, node.lineno)
        raise self.unsettled(frame.location if version.definition.in_library else own)

    def finish(self) -> None:
        """Compiles the special methods of each class that is used."""
        while True:
            self.descriptors.complete()
            classes = [
                each
                for each in self.descriptors.names
                if isinstance(each, Instance) and each not in self.descriptors.hooks
            ]
            if not classes:
                return
            for each in classes:
                self.descriptors.hooks[each] = {} if self._is_only_a_base(each) else hooks.hooks(self, each)

    def _is_only_a_base(self, type_: Instance) -> bool:
        """Its methods may need what its subclasses add."""
        made = [each.python for each in self.known.about("made") if isinstance(each, Instance)]
        return type_.python not in made and any(issubclass(each, type_.python) for each in made)

    def too_deep(self) -> BindgenError:
        cause = f"calls nest over {DEEPEST_CALL} deep, each to another function or with other types"
        fix = "if recursion wraps a function in a new one at each step, pass data, such as a list, instead"
        return BindgenError(Problem(cause, fix, self.frames[-1].location))

    @staticmethod
    def unsettled(location: Location) -> BindgenError:
        return BindgenError(
            Problem("the types of this code never settle", "annotate its functions and containers", location)
        )

    def files(self) -> tuple[str, ...]:
        return tuple(sorted({each.definition.file for each in self.names if not each.definition.in_library}))


@functools.cache
def _load_rules(with_numpy: bool) -> None:
    """Those for arrays are loaded only if the user's code has loaded NumPy."""
    for package in (operations, library):
        for module in pkgutil.iter_modules(package.__path__):
            if with_numpy or module.name != "arrays":
                importlib.import_module(f"{package.__name__}.{module.name}")


def compile_script(requests: Sequence[Request]) -> Compiled:
    with _COMPILING:
        _load_rules("numpy" in sys.modules)
        location, limit = entries.location_of(requests[0]), sys.getrecursionlimit()
        sys.setrecursionlimit(limit + DEEPEST_CALL * FRAMES_A_CALL)
        try:
            program = Program(location)
            while True:
                floats = len(program.known.floats)
                found = _settled(program, requests)
                if floats == len(program.known.floats):
                    return _compiled(program, found)
                program.forget()
        except RecursionError:
            cause = "the code nests too deeply to compile"
            raise BindgenError(Problem(cause, "split its deepest statement", location)) from None
        finally:
            sys.setrecursionlimit(limit)


def _settled(program: Program, requests: Sequence[Request]) -> list[Entry]:
    for _ in range(MOST_PASSES):
        before = program.known.version
        program.begin()
        found = [entries.entry(program, number, request) for number, request in enumerate(requests)]
        try:
            program.finish()
        except Unsupported as problem:
            program.report(problem, program.location)
        if before == program.known.version and not program.problems:
            program.known.make_misfits_dynamic()
        if before == program.known.version:
            return [each for each in found if each]
    raise program.unsettled(program.location)


def _compiled(program: Program, found: list[Entry]) -> Compiled:
    if program.problems:
        ordered = sorted(program.problems, key=lambda each: astuple(each.location or program.location))
        raise (Undefined if any(program.problems.values()) else BindgenError)(*ordered)
    source = translation.source(program, found)
    types = tuple(program.descriptors.names)
    fields = {
        each.python: tuple(records.fields_of(program, each).values())
        for each in types
        if isinstance(each, Instance)
    }
    constants = tuple(program.constants.slots.values())
    ops = tuple(each.value for each in constants if id(each.value) in program.ops)
    return Compiled(
        source, tuple(sorted(program.headers)), tuple(found), types, fields, constants, ops, program.files()
    )
