"""The types of the live objects that code refers to."""

import collections
import enum
import functools
import inspect
import sys
import types
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bindgen.compiler.script import records
from bindgen.compiler.script.annotations import is_foreign, original
from bindgen.compiler.script.joining import DEEPEST_TYPE, join_all
from bindgen.compiler.script.library.declare import OPAQUES, SNAPSHOTS, Unsupported
from bindgen.compiler.script.types import (
    ANY,
    INT,
    NEVER,
    SIMPLE,
    Array,
    Container,
    Dict,
    Function,
    Instance,
    List,
    Opaque,
    Scalar,
    Set,
    Tuple,
    Type,
    parts,
    with_parts,
)
from bindgen.compiler.script.values import Conversion

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

# A longer tuple is taken for a table, whose items have one type.
LONGEST_RECORD = 16

_DICTS = (dict, collections.OrderedDict, collections.defaultdict, collections.Counter)
_KNOWN = (
    type,
    types.ModuleType,
    types.MethodType,
    types.GenericAlias,
    types.UnionType,
    functools.partial,
    Conversion,
)


def stand_in(value: Any) -> Any:
    """What compiled code has in place of a live object."""
    value = original(value)
    return SNAPSHOTS[type(value)](value) if type(value) in SNAPSHOTS else value


def is_static(value: object) -> bool:
    """Whether it is used only for what it is, and holds no state."""
    if (
        any(value is each for each in (NotImplemented, Ellipsis, sys.stdout, sys.stderr))
        or isinstance(value, _KNOWN)
        or type(value) is object
        or inspect.isroutine(value)
    ):
        return True
    foreign = is_foreign(type(value)) and isinstance(value, Hashable)
    return foreign and (callable(value) or type(value).__module__.startswith(("typing", "numpy.dtypes")))


def is_op(value: object) -> bool:
    return hasattr(type(value), "__bindgen_op__")


class _TooDeep(Exception):
    """Containers are nested so deeply, or within themselves, that they are best dynamic."""


class Live:
    def __init__(self, program: "Program") -> None:
        self.program = program
        self._types: dict[int, Type] = {}
        self._stand_ins: dict[int, tuple[object, object]] = {}
        self._instances: dict[int, Any] = {}
        self._pending: list[Any] = []
        self._attributes: dict[tuple[type, str], Type] = {}
        # An attribute that cannot be saved is refused where it is used, unless its instance needs it.
        self.refused: dict[tuple[type, str], Unsupported] = {}
        self._broken: Unsupported | None = None
        # Each attribute's value in the first instance.
        self.settings: dict[tuple[type, str], object] = {}

    def stand_in(self, value: object) -> Any:
        """The same one each time."""
        if id(value) not in self._stand_ins:
            self._stand_ins[id(value)] = value, stand_in(value)
        return self._stand_ins[id(value)][1]

    def type_of(self, value: object) -> Type:
        if id(value) not in self._types:
            self._types[id(self._keep(value))] = self._of_column([value], id(value))
            while self._pending:
                self._read_instances()
        if self._broken:
            raise self._broken
        for (cls, name), type_ in self._attributes.items():
            field = records.learn_field(self.program, Instance(cls), name, self._current(type_))
            self.program.known.widen(self._current(type_), field)
        return self._current(self._types[id(value)])

    def _keep(self, value: object) -> object:
        self.stand_in(value)
        return value

    def _current(self, type_: Type) -> Type:
        """With what the code stores in its containers."""
        type_ = with_parts(type_, [self._current(part) for part in parts(type_)])
        if isinstance(type_, Container) and type_.sites:
            return self.program.known.sited(type_, next(iter(type_.sites)))
        return type_

    def _read_instances(self) -> None:
        columns: dict[tuple[type, str], list[object]] = collections.defaultdict(list)
        batch, self._pending = self._pending, []
        for instance in batch:
            for name, value in attributes_of(instance).items():
                columns[type(instance), name].append(value)
        for key, column in columns.items():
            self._note_setting(key, column)
            try:
                if key not in self.refused:
                    self._attributes[key] = join_all(
                        [self._of_column(column, key), self._attributes.get(key, NEVER)]
                    )
            except Unsupported as problem:
                if key in self._attributes or key[1] in self.program.known.about(Instance(key[0])):
                    self._broken = problem
                self.refused[key] = problem
                self.program.known.note("refused", key)

    def _note_setting(self, key: tuple[type, str], column: list[object]) -> None:
        first = self.settings.setdefault(key, column[0])
        if type(first) not in (bool, str) or any(
            type(each) is not type(first) or each != first for each in column
        ):
            self.program.known.note("varies", key)

    def _of_column(self, values: Collection[Any], site: Hashable) -> Type:
        try:
            return self._of_all(values, site, 0)
        except _TooDeep:
            self._read_dynamic(values, site)
            return ANY

    def _of_all(self, values: Collection[Any], site: Hashable, depth: int) -> Type:
        """One type for many values, so that a big table is read a column at a time."""
        if (classes := set(map(type, values))) <= SIMPLE.keys():
            if int in classes and any(type(each) is int and not -(2**63) <= each < 2**63 for each in values):
                raise Unsupported(
                    "a constant holds an int that does not fit in 64 bits", "keep it as a float or a str"
                )
            return join_all([SIMPLE[cls] for cls in classes])
        if depth > DEEPEST_TYPE - 2:
            raise _TooDeep
        groups: dict[object, list[Any]] = collections.defaultdict(list)
        for value in values:
            value = value if type(value) in SIMPLE else self.stand_in(value)
            groups[
                type(value), getattr(value, "default_factory", None) if isinstance(value, dict) else None
            ].append(value)
        return join_all([self._of_class(group, site, depth + 1) for group in groups.values()])

    def _read_dynamic(self, values: Collection[Any], site: Hashable) -> None:
        pending, seen = list(values), set()
        while pending:
            if type(value := pending.pop()) in SIMPLE or id(value) in seen:
                continue
            seen.add(id(value))
            if type(value) in (*_DICTS, list, tuple, set, frozenset, collections.deque):
                pending += [*value, *(value.values() if isinstance(value, dict) else ())]
            else:
                self.program.known.note("dynamic", self._of_all([value], site, 0))

    def _of_class(self, group: list[Any], site: Hashable, depth: int) -> Type:
        cls = type(first := group[0])

        def held(role: Hashable, values: list[Any]) -> Type:
            return self._of_all(values, (site, cls.__name__, role), depth)

        def sited(type_: Container) -> Type:
            return replace(type_, sites=frozenset([site]))

        if cls in SIMPLE:
            return held(0, group)
        if cls is tuple and len(first) <= LONGEST_RECORD and all(len(each) == len(first) for each in group):
            return Tuple(tuple(held(at, [each[at] for each in group]) for at in range(len(first))))
        if cls in (list, tuple, collections.deque, set, frozenset, *_DICTS):
            item = held(0, [item for each in group for item in each])
            if cls in _DICTS:
                value = held(1, [value for each in group for value in each.values()])
                value = join_all([value, INT]) if cls is collections.Counter else value
                return sited(Dict(item, value, cls, getattr(first, "default_factory", None)))
            return (
                List(item, cls)
                if cls is tuple
                else sited(Set(item, cls) if isinstance(first, set | frozenset) else List(item, cls))
            )
        return join_all(list(dict.fromkeys(map(self._of_object, group))))

    def _of_object(self, value: Any) -> Type:
        cls, numpy = type(value), sys.modules.get("numpy")
        if cls in OPAQUES:
            return OPAQUES[cls]
        if is_op(value):
            self.program.ops[id(value)] = value
            return Opaque(cls, "py_op_type", "op.h")
        if numpy and isinstance(value, numpy.ndarray | numpy.generic):
            return (
                Array(value.dtype.name, value.ndim)
                if isinstance(value, numpy.ndarray)
                else Scalar(value.dtype.name)
            )
        if is_static(value):
            return Function(value)
        records.declare(self.program, cls)
        self.program.known.note("made", Instance(cls))
        if id(value) not in self._instances:
            self._instances[id(value)] = value
            self._pending.append(value)
        return Instance(cls)


def attributes_of(instance: Any) -> dict[str, object]:
    if isinstance(instance, enum.Enum):
        own = {name: value for name, value in vars(instance).items() if not name.startswith("_")}
        return {"name": instance.name, "value": instance.value, **own}
    if isinstance(instance, tuple):
        return dict(zip(instance._fields, instance, strict=True))  # type: ignore[attr-defined]
    slots = [
        name
        for cls in type(instance).__mro__
        for name, each in vars(cls).items()
        if isinstance(each, types.MemberDescriptorType) and not is_foreign(cls)
    ]
    return {name: getattr(instance, name) for name in slots if hasattr(instance, name)} | getattr(
        instance, "__dict__", {}
    )
