"""Branches within an expression, and an operation on a value that has one of several types."""

from collections.abc import Callable
from collections.abc import Iterator as Iterating
from contextlib import contextmanager
from functools import partial
from types import GeneratorType

from bindgen.compiler.script import variables
from bindgen.compiler.script.conversions import convert, narrowed
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import is_builtin_exception, is_tuple, is_view, plain
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import (
    ANY,
    NONE,
    SIMPLE,
    Array,
    Container,
    Dict,
    Instance,
    Iterator,
    List,
    Set,
    Simple,
    Type,
    Union,
    members,
    python_class,
)
from bindgen.compiler.script.values import CLASS_OF, Value, c_string

_DYNAMIC: tuple[Type, ...] = (
    Dict(ANY, ANY),
    List(ANY),
    *SIMPLE.values(),
    List(ANY, tuple),
    Set(ANY),
    Iterator(ANY),
)


class Choice:
    """A value that each of several paths gives."""

    def __init__(self, f: Frame, exact: bool = False) -> None:
        self.f, self.end, self.name = f, f.label(), f.unique("!" if exact else "$")
        self._given: list[Value] = []

    def give(self, value: Value) -> None:
        variables.bind(self.f, self.name, value, last_use=False)
        self._given.append(value)
        self.f.jump(self.end)

    @contextmanager
    def when(self, condition: str = "true") -> Iterating[None]:
        """The block runs in any case as Python, so `condition` must not be known to be false."""
        other = self.f.label()
        self.f.jump(other, "false" if condition == "true" else f"!({condition})")
        with self.f.scope():
            yield
        self.f.place(other)

    def option(self, condition: str, make: Callable[[], Value]) -> None:
        if self.f.names is not None and condition != "false":
            with self.when(condition):
                self.give(make())

    def value(self) -> Value:
        self.f.place(self.end)
        self.f.reached()
        first = self._given[0]
        literal = first.known and isinstance(first.type, Simple)
        if literal and all(each.type == first.type and each.code == first.code for each in self._given):
            variables.forget(self.f, self.name)
            return first
        return variables.take(self.f, self.name)


def is_open(type_: Type) -> bool:
    return type_ == ANY or isinstance(type_, Union)


def possible(f: Frame, type_: Type) -> list[Type]:
    """The types that a value may really have. A named tuple comes before other tuples."""
    found = (
        [*(each for each in f.known.about("dynamic") if isinstance(each, Type)), *_DYNAMIC]
        if type_ == ANY
        else members(type_)
    )
    return sorted(
        found,
        key=lambda each: (
            not isinstance(each, Instance),
            isinstance(each, Instance) and is_builtin_exception(each.python),
            not _is_variant(each),
        ),
    )


def _kind(type_: Type) -> str:
    type_ = plain(type_)
    if isinstance(type_, Simple) and type_ != CLASS_OF:
        return type_.name.upper()
    if is_tuple(type_) or issubclass(python_class(type_), tuple):
        return "TUPLE"
    return {List: "LIST", Dict: "DICT", Set: "SET", Iterator: "GENERATOR", Array: "ARRAY"}.get(
        type(type_), ""
    )


def _is_variant(type_: Type) -> bool:
    return isinstance(type_, Container) and python_class(type_) not in (list, tuple, dict, set)


def _of_class(f: Frame, value: Value, type_: Type) -> str:
    """What tells a deque from a list of the same items, and the like."""
    rivals = [each for each in members(value.type) if each != type_ and _kind(each) == _kind(type_)]
    if not _is_variant(type_) or not (rivals := [each for each in rivals if is_view(each, type_)]):
        return ""
    if python_class(type_) in map(python_class, rivals):
        return f" && {value}->type == {f.describe(type_)}"
    return f' && !strcmp({value}->type->name, "{python_class(type_).__name__}")'


def test(f: Frame, value: Value, type_: Type) -> str:
    """C for whether a value is of one of its possible types, given that it is of none that comes before."""
    kind = _kind(type_)
    if type_ == NONE:
        return f"!{value}"
    if isinstance(type_, Instance) and is_builtin_exception(type_.python):
        return f"py_is_instance({value}, {f.describe(type_)})"
    if not kind or isinstance(type_, Instance):
        return f"({value} && {value}->type == {f.describe(type_)})"
    if type_ == List(ANY, tuple):
        return f"(py_kind_of({value}) == PY_TUPLE || py_kind_of({value}) == PY_SEQUENCE)"
    if kind in ("TUPLE", "ARRAY") or sum(_kind(each) == kind for each in members(value.type)) > 1:
        return f"({value} && py_fits({value}->type, {f.describe(type_)}){_of_class(f, value, type_)})"
    return f"py_kind_of({value}) == PY_{kind}"


def dispatch(f: Frame, value: Value, action: Callable[[Value], Value]) -> Value:
    """Compiles the action for each type that the value may have. One that it does not suit raises."""
    if not is_open(value.type):
        try:
            return action(value)
        except Mismatch as mismatch:
            if value.type != NONE or f.trying:
                raise
            f.throw(mismatch.raises, mismatch.cause)
    kinds = sorted(possible(f, value.type), key=lambda each: each == NONE)
    whole = value.type != ANY and all(_exists(f, each) for each in kinds)
    kinds = [each for each in kinds if _exists(f, each)]
    if whole and len(kinds) == 2 and kinds[1] == NONE:
        return _unless_none(f, value, kinds[0], action)
    choice = Choice(f, exact=True)
    refused: list[tuple[Type, Mismatch]] = []

    def take(kind: Type, condition: str) -> None:
        choice.option(condition, lambda: action(narrowed(f, value, kind)))

    for kind in kinds:
        last = kind is kinds[-1] and not refused and whole
        condition = "true" if last else test(f, value, kind)
        if mismatch_ := attempt(f, partial(take, kind, condition)):
            refused.append((kind, mismatch_))
    if refused and len(refused) == len(kinds) and (whole or f.trying):
        raise refused[0][1]
    with f.scope():
        f.reached()
        kind, why = refused[-1] if refused else (NONE, Mismatch("unsupported type: 'NoneType'"))
        for other, reason in refused:
            if reason.raises is not why.raises:
                f.require(test(f, value, other), reason.raises, reason.cause)
        message = why.cause.replace("%", "%%").replace(f"'{python_class(kind).__name__}'", "'%s'", 1)
        name = f", py_type_name({value})" * ("'%s'" in message)
        f.fail(f"py_raise(cx, &py_{why.raises.__name__}, {c_string(message)}{name})")
    result = choice.value()
    return convert(f, result, ANY) if value.type == ANY and len(members(result.type)) > 3 else result


def _exists(f: Frame, type_: Type) -> bool:
    """An annotation stands for all of a class's subclasses, of which the program may make only some."""
    return (
        not isinstance(type_, Instance)
        or is_builtin_exception(type_.python)
        or type_ in f.known.about("made")
    )


def attempt(f: Frame, compile_: Callable[[], object]) -> Mismatch | None:
    before = len(f.lines), f.names, len(f.labels)
    f.trying += 1
    try:
        compile_()
    except Mismatch as mismatch:
        del f.lines[before[0] :], f.labels[before[2] :]
        f.names = before[1]
        return mismatch
    finally:
        f.trying -= 1
    return None


def _unless_none(f: Frame, value: Value, kind: Type, action: Callable[[Value], Value]) -> Value:
    """An optional value is nearly always used as if it were there, which needs no branches."""
    choice = Choice(f, exact=True)
    mismatch = attempt(f, lambda: choice.option(f"!{value}", lambda: action(narrowed(f, value, NONE))))
    if mismatch:
        f.require(f"!{value}", mismatch.raises, mismatch.cause)
        return action(narrowed(f, value, kind))
    if mismatch := attempt(f, lambda: choice.option("true", lambda: action(narrowed(f, value, kind)))):
        with f.scope():
            f.throw(mismatch.raises, mismatch.cause)
    return choice.value()


def instances(f: Frame, type_: Type, classes: tuple[type, ...]) -> tuple[list[Type], list[Type]]:
    """The possible types that are instances of these classes, and those that may not be."""
    known = [Instance(cls) for cls in f.known.about("classes") if isinstance(cls, type)]
    yes, no = [], []
    for each in dict.fromkeys([*(known if type_ == ANY else []), *possible(f, type_)]):
        cls = python_class(each)
        if issubclass(cls, classes) or (cls is GeneratorType and issubclass(type(iter(())), classes)):
            yes.append(each)
            continue
        no.append(each)
        if isinstance(each, Instance) and is_builtin_exception(cls):
            named = [Instance(other) for other in classes if is_builtin_exception(other)]
            own = [
                other
                for other in known
                if not is_builtin_exception(other.python) and issubclass(other.python, classes)
            ]
            yes += [other for other in (*own, *named) if issubclass(other.python, cls)]
    return list(dict.fromkeys(yes)), no


def is_instance(f: Frame, value: Value, classes: tuple[type, ...]) -> str:
    yes, no = instances(f, value.type, classes)
    if object in classes or not no:
        return "true"
    found = " || ".join(test(f, value, each) for each in yes) or "false"
    earlier = [each for each in no if _of_class(f, value, each) and _kind(each) in map(_kind, yes)]
    return (
        " && ".join([f"({found})", *(f"!{test(f, value, each)}" for each in earlier)]) if earlier else found
    )
