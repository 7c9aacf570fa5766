"""Making instances, and reading and assigning attributes."""

import dataclasses
import enum
import functools
import inspect
import types
from collections.abc import Sequence
from typing import Any

from bindgen.compiler.script import (
    annotations,
    binding,
    calls,
    fields,
    overloads,
    records,
    standing,
    variables,
)
from bindgen.compiler.script.code import raising
from bindgen.compiler.script.constants import constant, static
from bindgen.compiler.script.conversions import annotated, convert, declared
from bindgen.compiler.script.dispatch import Choice, dispatch
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library import objects
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import building
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import (
    ANY,
    FLOAT,
    NEVER,
    STR,
    Bound,
    Function,
    Instance,
    List,
    Opaque,
    Type,
    python_class,
)
from bindgen.compiler.script.values import CLASS_OF, NOTHING, Value

MISSING = object()
_BUILT_IN = (types.MemberDescriptorType, types.MethodDescriptorType, types.WrapperDescriptorType)


def member(cls: type, name: str, after: type | None = None) -> Any:
    """What a class defines or inherits, other than from Python's own classes."""
    order = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    for base in order:
        if name in vars(base) and not annotations.is_foreign(base):
            found = vars(base)[name]
            made = inspect.isfunction(found) and (
                annotations.is_foreign(inspect.unwrap(found))
                or inspect.unwrap(found).__code__.co_filename.startswith("<string>")
            )
            slot = isinstance(found, _BUILT_IN) or type(found).__name__ == "_tuplegetter"
            return MISSING if slot or (made and name != "__init__") else found
    return MISSING


def check_field(f: Frame, type_: Type, name: str) -> None:
    if isinstance(type_, Instance) and (problem := f.program.live.refused.get((type_.python, name))):
        raise Unsupported(f"{problem.cause}, which {type_}.{name} holds", problem.fix)


def has_field(f: Frame, type_: Type, name: str) -> bool:
    check_field(f, type_, name)
    return isinstance(type_, Instance) and name in f.known.about(type_)


def defines(f: Frame, type_: Type, name: str) -> bool:
    return has_field(f, type_, name) or member(python_class(type_), name) is not MISSING


def construct(f: Frame, cls: type, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    descriptor = f.describe(Instance(cls))
    f.known.note("made", Instance(cls))
    if issubclass(cls, enum.Enum):
        return calls.use(
            f,
            objects.member_of,
            constant(f, f.program.tables.setdefault(cls, dict.fromkeys(cls))),
            f.program.constants.text(cls.__qualname__),
            NOTHING if member(cls, "_missing_") is MISSING else static(f, cls._missing_),
            *arguments,
        )
    if inspect.isabstract(cls):
        raise Mismatch(f"Can't instantiate abstract class {cls.__name__}")
    if records.is_named_tuple(cls):
        given = binding.bind(
            f,
            cls.__name__,
            inspect.signature(cls),
            arguments,
            keywords,
            lambda each: constant(f, each.default),
        )
        made = f.run(Instance(cls), f"py_record_new(cx, {descriptor})")
        for name, value in given.items():
            store(f, made, name, value, new=True)
        return made
    made = f.run(Instance(cls), f"py_record_new(cx, {descriptor})")
    start = member(cls, "__init__")
    if issubclass(cls, BaseException):
        set_arguments(f, made, arguments)
    elif start is MISSING and (arguments or keywords):
        raise Mismatch(f"{cls.__name__}() takes no arguments")
    if start is not MISSING:
        calls.call_live(f, start, [made, *arguments], keywords)
    return made


def set_arguments(f: Frame, error: Value, arguments: Sequence[Value]) -> None:
    given = convert(f, building.tuple_of(f, arguments), List(ANY, tuple))
    f.emit(f"py_replace(cx, &PY_FIELD({error}, PY_ERROR_ARGS).o, {f.owned(given)});")


def initialise(
    f: Frame, function: types.FunctionType, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    """What a dataclass's own `__init__` does."""
    made = arguments[0]
    cls: Any = next(
        base for base in python_class(made.type).__mro__ if vars(base).get("__init__") is function
    )

    def default(name: str) -> Value:
        field = cls.__dataclass_fields__[name]
        with f.part(name):
            return (
                constant(f, field.default, name)
                if field.default_factory is dataclasses.MISSING
                else calls.use(f, field.default_factory)
            )

    given = binding.bind(
        f, cls.__name__, inspect.signature(function), arguments, keywords, lambda each: default(each.name)
    )
    for each in dataclasses.fields(cls):
        if each.name in given:
            store(f, made, each.name, given.pop(each.name), new=True)
        elif each.default is not dataclasses.MISSING or each.default_factory is not dataclasses.MISSING:
            store(f, made, each.name, default(each.name), new=True)
    if hasattr(cls, "__post_init__"):
        calls.method(f, made, "__post_init__", *list(given.values())[1:])
    return NOTHING


def store(f: Frame, owner: Value, name: str, value: Value, new: bool = False) -> None:
    check_field(f, owner.type, name)
    f.known.note("varies", (python_class(owner.type), name))
    hint = f.program.classes[python_class(owner.type)].get(name, ANY)
    fixed = records.is_closed(hint) and (hint == FLOAT or f.known.get(owner.type, name) == hint)
    fields.write(
        f, owner, name, declared(f, value, hint) if fixed else annotated(f, value, hint, declares=True), new
    )


def set_attribute(f: Frame, owner: Value, name: str, value: Value) -> None:
    def assign(each: Value) -> Value:
        cls = python_class(each.type)
        if isinstance(each.type, Function):
            names = _namespace(f, each.type.python)
            if name not in names or annotations.is_foreign(each.type.python) or callable(names[name]):
                raise Unsupported(
                    f"{each.type}.{name} is assigned, and it is no variable of yours",
                    "give it a first value where it is defined, or keep it in an instance",
                )
            variables.assign_global(f, names, name, value)
            return NOTHING
        if not isinstance(each.type, Instance) or issubclass(cls, tuple) or annotations.is_foreign(cls):
            raise Mismatch(f"'{cls.__name__}' object attribute '{name}' is read-only", AttributeError)
        if isinstance(found := member(cls, name), property):
            if not found.fset:
                raise Mismatch(f"property '{name}' of '{cls.__name__}' object has no setter", AttributeError)
            calls.use(f, found.fset, each, value)
        elif getattr(getattr(cls, "__dataclass_params__", None), "frozen", False):
            raise Mismatch(f"cannot assign to field '{name}'", AttributeError)
        else:
            f.describe(each.type)
            store(f, each, name, value)
        return NOTHING

    dispatch(f, owner, assign)


def attribute(f: Frame, owner: Value, name: str, borrow: bool = False) -> Value:
    def read(each: Value) -> Value:
        each = calls.as_scalar(owner, each, name)
        type_, cls = each.type, python_class(each.type)
        if isinstance(type_, Function):
            return _static_attribute(f, type_.python, name)
        if type_ == CLASS_OF and name in ("__name__", "__qualname__"):
            text = f"py_type_name(PY_FIELD({each}, 0).o)"
            return f.run(STR, f"py_str_from_utf8(cx, {text}, (int64_t)strlen({text}))")
        if name in ("__class__", "__dict__"):
            return calls.use(f, type if name == "__class__" else vars, each)
        if isinstance(type_, Instance | Opaque) and (
            found := _own_attribute(f, each, name, borrow and each is owner)
        ):
            return found
        for base in cls.__mro__:
            if overloads.is_provided((base, f".{name}")):
                return overloads.call(f, (base, f".{name}"), [each], {})
        if calls.has_method(type_, name) or calls.is_operator(type_, name):
            return _bound(f, each, name)
        if (inner := standing.underlying(f, each)) is not each:
            return _bound(f, each, name) if calls.has_method(inner.type, name) else read(inner)
        if isinstance(vars(cls).get(name), staticmethod):
            return static(f, getattr(cls, name))
        if hasattr(cls, name) and annotations.is_foreign(cls) and not f.trying:
            raise Unsupported(
                f"compiled code has no {cls.__name__}.{name}", "write it with what the manual lists"
            )
        raise Mismatch(f"'{cls.__name__}' object has no attribute '{name}'", AttributeError)

    return dispatch(f, owner, read)


def _namespace(f: Frame, thing: Any) -> dict[str, object]:
    """The same dict each time."""
    if not isinstance(thing, type):
        return getattr(thing, "__dict__", {})
    return f.program.folded.setdefault(("vars", thing), dict(vars(thing)))  # type: ignore[return-value]


def _variable(f: Frame, thing: Any, name: str) -> Value | None:
    """An attribute of a class or function that the code assigns."""
    for owner in getattr(thing, "__mro__", [thing]):
        if name in getattr(owner, "__dict__", ()):
            names = _namespace(f, owner)
            return variables.read_global(f, names, name) if variables.is_assigned(f, names, name) else None
    return None


def _static_attribute(f: Frame, thing: Any, name: str) -> Value:
    if variable := _variable(f, thing, name):
        return variable
    if isinstance(thing, types.ModuleType) and name in vars(thing):
        return variables.read_global(f, vars(thing), name)
    if not hasattr(thing, name):
        raise Mismatch(f"{Function(thing)} has no attribute '{name}'", AttributeError)
    found = getattr(thing, name)
    # Looking up a method of a class makes a new object each time.
    return static(f, found) if inspect.isroutine(found) else constant(f, found, name)


def _bound(f: Frame, owner: Value, name: str) -> Value:
    made = f.run(Bound(owner.type, name), f"py_record_new(cx, {f.describe(Bound(owner.type, name))})")
    f.emit(f"PY_FIELD({made}, 0).{owner.type.held.member} = {f.owned(owner)};")
    return made


def _own_attribute(f: Frame, owner: Value, name: str, borrow: bool) -> Value | None:
    cls = python_class(owner.type)
    f.describe(owner.type)
    found = member(cls, name)
    if isinstance(found, property):
        return calls.use(f, found.fget, owner)
    stored = has_field(f, owner.type, name) and f.known.get(owner.type, name) != NEVER
    if stored and (
        found is MISSING or name in getattr(cls, "__dataclass_fields__", ()) or isinstance(found, cls)
    ):
        missing = raising(AttributeError, f"'{cls.__name__}' object has no attribute '{name}'")
        return _as_setting(
            f, cls, name, fields.read(f, owner, name, None if issubclass(cls, tuple) else missing, borrow)
        )
    if found is MISSING:
        return None
    if not stored:
        return _class_attribute(f, owner, name, found)
    choice = Choice(f)
    choice.option(fields.is_set(f, owner, name), lambda: fields.read(f, owner, name, None))
    choice.option("true", lambda: _class_attribute(f, owner, name, found))
    return choice.value()


def _as_setting(f: Frame, cls: type, name: str, value: Value) -> Value:
    """A bool or str that all instances share is a constant, so that branches it rules out are left out."""
    varies = f.known.about("varies")
    if (cls, name) not in f.program.live.settings or (cls, name) in varies or cls in varies:
        return value
    setting = constant(f, f.program.live.settings[cls, name])
    if setting.type != value.type:
        return value
    differs = f"!py_str_equal({value}, {setting})" if value.counted else f"{value} != {setting}"
    f.require(differs, TypeError, f"a {cls.__name__} with another {name} must be annotated as one")
    return setting


def _class_attribute(f: Frame, owner: Value, name: str, found: Any) -> Value:
    if isinstance(found, functools.cached_property):
        store(f, owner, name, value := calls.use(f, found.func, owner))
        return value
    if isinstance(found, staticmethod | classmethod):
        return static(f, getattr(python_class(owner.type), name))
    if inspect.isfunction(annotations.original(found)) or hasattr(found, "cache_parameters"):
        return _bound(f, owner, name)
    if hasattr(type(found), "__get__"):
        raise Unsupported(f"{python_class(owner.type).__name__}.{name} is a descriptor", "use a property")
    return _variable(f, python_class(owner.type), name) or constant(f, found, name)


def _inherited(f: Frame, name: str) -> tuple[Value, Any]:
    """The method's `self`, and what `super()` has."""
    method = f.definition
    while method.outer:
        method = method.outer
    this = variables.read(f, next(iter(method.signature.parameters)))
    cls: Any = this.type.python if isinstance(this.type, Function) else python_class(this.type)
    return this, member(cls, name, after=annotations.original(f.definition.cells["__class__"]))


def super_attribute(f: Frame, name: str) -> Value:
    this, found = _inherited(f, name)
    if found is MISSING or (hasattr(found, "__get__") and not isinstance(found, property)):
        raise Unsupported(f"super().{name} is no property or constant of yours", "call it where you name it")
    return calls.use(f, found.fget, this) if isinstance(found, property) else constant(f, found, name)


def call_super(f: Frame, name: str, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    this, found = _inherited(f, name)
    if found is not MISSING:
        return calls.call_live(
            f,
            getattr(found, "__func__", found),
            [this, *arguments][isinstance(found, staticmethod) :],
            keywords,
        )
    return call_builtin(f, this, name, arguments)


def call_builtin(f: Frame, this: Value, name: str, arguments: Sequence[Value]) -> Value:
    """A method of one of Python's own classes, which the user's class overrides."""
    cls = python_class(this.type)
    if issubclass(cls, BaseException) and name == "__str__":
        return f.run(STR, f"py_error_text(cx, {this})")
    if name != "__init__":
        raise Unsupported(f"no base class of yours defines {name}", "write out what it should do")
    if issubclass(cls, BaseException):
        set_arguments(f, this, arguments)
    return NOTHING
