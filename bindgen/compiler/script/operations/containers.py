"""The constructors and methods of containers that the library's are built from."""

import ast
import functools
from collections import Counter, OrderedDict, defaultdict, deque

from bindgen.compiler.script import calls
from bindgen.compiler.script.conversions import convert, fresh, loaded
from bindgen.compiler.script.dispatch import Choice
from bindgen.compiler.script.frame import Closure, Frame
from bindgen.compiler.script.joining import is_tuple
from bindgen.compiler.script.library import lists
from bindgen.compiler.script.library.containers import BoundedDeque
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building, comparisons, subscripts
from bindgen.compiler.script.registry import form, intrinsic
from bindgen.compiler.script.syntax import loops
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    INT,
    NEVER,
    NONE,
    Bound,
    Dict,
    Function,
    Instance,
    List,
    Set,
    Tuple,
    parts,
)
from bindgen.compiler.script.values import NOTHING, Spread, Value

_LISTS = (list, deque)


def _methods(name: str, *classes: type) -> list[tuple[type, str]]:
    return [(cls, name) for cls in classes]


def _done(f: Frame, call: str) -> Value:
    f.emit(f"{call};")
    f.check()
    return NOTHING


@form(list, set, frozenset, deque, tuple)
def collect(f: Frame, python: type, node: ast.Call) -> Value | None:
    if len(node.args) != 1 or node.keywords or not isinstance(node.args[0], ast.Call | ast.GeneratorExp):
        return None
    made = loops.collected(f, node.args[0], list if python is tuple else python)
    return calls.use(f, tuple, made) if python is tuple else made


def _register_collection(python: type) -> None:
    @intrinsic(python)
    def make(f: Frame, items: Value | None = None, /, maxlen: Value = NOTHING) -> Value | None:
        if maxlen.type != NONE:
            return (
                calls.use(f, BoundedDeque, items or building.tuple_of(f, []), maxlen)
                if python is deque
                else None
            )
        if not items:
            return building.empty(f, List(NEVER, python) if python in _LISTS else Set(NEVER, python))
        if python in _LISTS and isinstance(items.type, List):
            return building.list_of(f, [Spread(items.type, items.code)], python)
        return loops.collected(f, items, python)


def _register_mapping(python: type) -> None:
    @intrinsic(python)
    def make(f: Frame, *items: Value, **named: Value) -> Value | None:
        if any(isinstance(each, Spread) for each in items):
            return None
        factory, items = (
            (items[0] if items else NOTHING, items[1:]) if python is defaultdict else (NOTHING, items)
        )
        if isinstance(factory.type, Bound | Instance):
            factory = calls.use(f, functools.partial, factory)
        if not isinstance(factory.type, Function | Closure) and factory.type != NONE:
            raise Unsupported(
                "the factory of a defaultdict is not known as the code is compiled",
                "name a class, a function or a lambda",
            )
        how = factory.type if isinstance(factory.type, Closure) else factory.constant
        made = building.empty(f, Dict(NEVER, INT if python is Counter else NEVER, python, how))
        if isinstance(how, Closure):
            f.emit(f"PY_DICT_OF({made})->factory = py_retain({factory});")
        if items or named:
            calls.call_method(f, made, "update", items, named)
        return made

    make.spreads = True  # type: ignore[attr-defined]


for _python in (*_LISTS, set, frozenset):
    _register_collection(_python)
for _mapping in (dict, OrderedDict, Counter, defaultdict):
    _register_mapping(_mapping)


@intrinsic(tuple)
def as_tuple(f: Frame, items: Value | None = None, /) -> Value:
    if not items or is_tuple(items.type):
        return items or building.tuple_of(f, [])
    with f.part("tuple"):
        source = items if isinstance(items.type, List) else loops.collected(f, items)
    type_ = List(parts(source.type)[0], tuple)
    return f.run(type_, f"py_list_join(cx, {f.describe(type_)}, {source}, NULL)")


@intrinsic(*_methods("append", *_LISTS), (set, "add"))
def add(f: Frame, self: Value, item: Value, /) -> Value:
    building.add(f, self, item)
    return NOTHING


@intrinsic(*_methods("extend", *_LISTS))
def extend(f: Frame, self: Value, items: Value, /) -> Value:
    if isinstance(items.type, List | Tuple):
        building.extend(f, self, items)
    else:
        loops.each(f, items, lambda item: building.add(f, self, item, last_use=True))
    return NOTHING


@intrinsic(*_methods("insert", *_LISTS))
def insert(f: Frame, self: Value, at: Value, item: Value, /) -> Value:
    return _done(f, f"py_list_insert(cx, {self}, {convert(f, at, INT)}, {building.stored(f, self, 0, item)})")


@intrinsic(*_methods("pop", *_LISTS))
def pop(f: Frame, self: Value, at: Value | None = None, /) -> Value:
    _done(f, f"slot = py_list_pop(cx, {self}, {convert(f, at, INT) if at else -1})")
    return loaded(f, parts(self.type)[0], "slot", f"{self}->type->item", owned=True)


@intrinsic(*_methods("clear", *_LISTS, dict, set))
def clear(f: Frame, self: Value, /) -> Value:
    return _done(f, f"py_{'list' if isinstance(self.type, List) else 'dict'}_clear(cx, {self})")


@intrinsic(*_methods("reverse", *_LISTS))
def reverse(f: Frame, self: Value, /) -> Value:
    return _done(f, f"py_list_reverse(cx, {self})")


@intrinsic(*_methods("copy", *_LISTS, dict, set, frozenset))
def copy(f: Frame, self: Value, /) -> Value:
    made_as = f"{self}->type"
    if ANY in parts(self.type):
        # The original may hold only some types, and its copy takes any.
        seen = f.describe(self.type)
        made_as = f"strcmp({made_as}->name, ({seen})->name) ? {made_as} : {seen}"
    call = (
        f"py_list_join(cx, {made_as}, {self}, NULL)"
        if isinstance(self.type, List)
        else f"py_dict_copy(cx, {made_as}, {self})"
    )
    made = fresh(f, original := f.run(self.type, call))
    if isinstance(getattr(self.type, "factory", None), Closure):
        f.emit(f"py_replace(cx, &PY_DICT_OF({made})->factory, py_retain(PY_DICT_OF({original})->factory));")
    return made


@intrinsic(lists.find)
def find(f: Frame, sequence: Value, item: Value, start: Value, stop: Value) -> Value:
    return f.run(
        INT, f"py_find(cx, {sequence}, {f.any(item)}, {convert(f, start, INT)}, {convert(f, stop, INT)})"
    )


@intrinsic(lists.sort_by)
def sort_by(f: Frame, items: Value, keys: Value, backwards: Value) -> Value:
    f.include("sorting.h")
    return _done(f, f"py_list_sort(cx, {items}, {keys}, {comparisons.truth(f, backwards)})")


@intrinsic((dict, "get"))
def get(f: Frame, self: Value, key: Value, default: Value = NOTHING, /) -> Value:
    pair, choice = subscripts.find(f, self, key), Choice(f, exact=True)
    choice.option(pair, lambda: subscripts.held(f, self, pair))
    choice.option("true", lambda: default)
    return choice.value()


@intrinsic((dict, "setdefault"))
def set_default(f: Frame, self: Value, key: Value, default: Value = NOTHING, /) -> Value:
    def missing() -> Value:
        building.put(f, self, key, default)
        return default

    pair, choice = subscripts.find(f, self, key), Choice(f, exact=True)
    choice.option(pair, lambda: subscripts.held(f, self, pair))
    choice.option("true", missing)
    return choice.value()


@intrinsic((dict, "pop"))
def pop_key(f: Frame, self: Value, key: Value, default: Value | None = None, /) -> Value:
    def removed() -> Value:
        value = subscripts.held(f, self, pair)
        f.emit(f"py_dict_remove(cx, {self}, {pair});")
        return value

    f.emit(f"py_will_change(cx, {self});")
    pair, choice = subscripts.find(f, self, key), Choice(f)
    choice.option(pair, removed)
    choice.option("true", lambda: default or f.fail(f"py_raise_with(cx, &py_KeyError, {f.any(key)})"))
    return choice.value()


@intrinsic((set, "discard"))
def discard(f: Frame, self: Value, key: Value, /) -> Value:
    f.run(BOOL, f"py_dict_discard(cx, {self}, {f.any(key)})")
    return NOTHING
