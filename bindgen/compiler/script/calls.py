"""Calling whatever can be called."""

import contextlib
import functools
import inspect
import sys
import types
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from bindgen.compiler.script import annotations, binding, classes, fields, overloads, records, standing
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import annotated, convert, fresh, loosen
from bindgen.compiler.script.definitions import Definition
from bindgen.compiler.script.dispatch import dispatch
from bindgen.compiler.script.frame import Closure, Frame
from bindgen.compiler.script.joining import join_all, plain
from bindgen.compiler.script.library import caches, objects
from bindgen.compiler.script.library.declare import CLASSES, NATIVES, Unsupported
from bindgen.compiler.script.live import is_op, is_static
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import OP
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NUMBERS,
    Bound,
    Function,
    Instance,
    List,
    Opaque,
    Scalar,
    Tuple,
    Type,
    Union,
    python_class,
)
from bindgen.compiler.script.values import CLASS_OF, Conversion, Value

Keywords = dict[str, Value]
_OPERATORS = {
    "__len__": "def size(a): return len(a)",
    "__getitem__": "def item(a, b): return a[b]",
    "__contains__": "def has(a, b): return b in a",
}
_MANAGER = contextlib.contextmanager(iter).__code__
_CACHED = type(functools.cache(len))


def call(f: Frame, callee: Value, *arguments: Value, **keywords: Value) -> Value:
    return call_value(f, callee, arguments, keywords)


def call_value(f: Frame, callee: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    def called(each: Value) -> Value:
        match each.type:
            case Function(thing):
                return call_live(f, thing, arguments, keywords)
            case Closure(definition):
                return call_definition(f, definition, arguments, keywords, each)
            case Bound(receiver, name):
                this = f.hold(receiver, f"PY_FIELD({each}, 0).{receiver.held.member}")
                if classes.has_field(f, receiver, name):
                    return call_live(
                        f, classes.member(python_class(receiver), name), [this, *arguments], keywords
                    )
                return call_method(f, this, name, arguments, keywords)
            case Opaque() if each.known and is_op(each.constant):
                return overloads.call(f, OP, [each, *arguments], keywords)
            case Instance() | Opaque() if has_method(each.type, "__call__"):
                return call_method(f, each, "__call__", arguments, keywords)
        if each.type == CLASS_OF:
            raise Unsupported("the class that is called is not known as the code is compiled", "name it")
        raise Mismatch(f"'{python_class(each.type).__name__}' object is not callable")

    return dispatch(f, callee, called)


def use(f: Frame, function: object, *arguments: Value, **keywords: Value) -> Value:
    """Calls a live function."""
    return call_live(f, function, arguments, keywords)


def call_live(f: Frame, thing: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    thing = annotations.original(getattr(thing, "__origin__", thing))
    owner = getattr(thing, "__self__", None) or getattr(thing, "__objclass__", None)
    for key in (thing, (owner, getattr(thing, "__name__", None)) if is_static(owner) else None):
        if isinstance(key, Hashable) and overloads.is_provided(key) and not hasattr(thing, "__objclass__"):
            return overloads.call(f, key, arguments, keywords)
    if isinstance(thing, Conversion):
        return convert(f, arguments[0], thing.type, copy=True)
    if isinstance(thing, type):
        return classes.construct(f, CLASSES.get(thing, thing), arguments, keywords)
    if isinstance(thing, functools.partial):
        given = {name: constant(f, value) for name, value in thing.keywords.items()}
        return call_live(
            f, thing.func, [*(constant(f, each) for each in thing.args), *arguments], given | keywords
        )
    if getattr(thing, "__code__", None) is _MANAGER:
        f.known.note("managers", f.program.definition(thing.__wrapped__))
        return call_live(f, thing.__wrapped__, arguments, keywords)
    if isinstance(owner, type) and records.is_named_tuple(owner) and thing.__name__ == "_make":
        return use(f, objects.spread_over, constant(f, owner), *arguments)
    if isinstance(thing, _CACHED):
        return _call_cached(f, thing, arguments, keywords)
    if hasattr(thing, "__objclass__") and arguments:
        if isinstance(arguments[0].type, Instance) and classes.defines(f, arguments[0].type, thing.__name__):
            return classes.call_builtin(f, arguments[0], thing.__name__, arguments[1:])
        return call_method(f, arguments[0], thing.__name__, arguments[1:], keywords)
    if isinstance(thing, types.MethodType) and not annotations.is_foreign(thing):
        return call_live(f, thing.__func__, [constant(f, thing.__self__), *arguments], keywords)
    if inspect.isroutine(thing) and _is_method_of_value(f, held := getattr(thing, "__self__", None)):
        return call_method(f, constant(f, held), thing.__name__, arguments, keywords)
    if inspect.isfunction(thing) and not annotations.is_foreign(thing):
        if thing in NATIVES:
            return overloads.call_native(f, thing, arguments, keywords)
        if thing.__name__ == "__init__" and thing.__code__.co_filename.startswith("<string>"):
            return classes.initialise(f, thing, arguments, keywords)
        return call_definition(f, f.program.definition(thing), arguments, keywords)
    raise Unsupported(
        f"compiled code has no {annotations.public_name(thing)}",
        "write it in the subset, call it at the top of the module and use its result, or make it an op",
    )


def _is_method_of_value(f: Frame, owner: object) -> bool:
    if owner is None or isinstance(owner, types.ModuleType | type):
        return False
    return (
        isinstance(owner, str | bytes | dict | set | frozenset | list | tuple)
        or f.program.live.stand_in(owner) is not owner
    )


def _call_cached(f: Frame, thing: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    bound = binding.bind(
        f,
        thing.__name__,
        inspect.signature(thing.__wrapped__),
        arguments,
        keywords,
        lambda each: constant(f, each.default),
    )
    if any(
        each.kind > each.POSITIONAL_OR_KEYWORD
        for each in inspect.signature(thing.__wrapped__).parameters.values()
    ):
        raise Unsupported(
            f"the cached function {thing.__name__} has parameters that are not positional", "make them so"
        )
    table = f.program.tables.setdefault((thing, *(value.type for value in bound.values())), {})
    given = (table, thing.cache_parameters()["maxsize"], thing.__wrapped__)
    return use(f, caches.remembered, *(constant(f, each, "cache") for each in given), *bound.values())


def call_definition(
    f: Frame,
    definition: Definition,
    arguments: Sequence[Value],
    keywords: Keywords,
    closure: Value | None = None,
) -> Value:
    def default(parameter: inspect.Parameter) -> Value:
        if closure:
            return fields.read(f, closure, parameter.name, None)
        live = inspect.signature(definition.function, follow_wrapped=False).parameters[parameter.name]
        return constant(f, live.default, parameter.name)

    values = binding.bind(f, definition.name, definition.signature, arguments, keywords, default)
    for name, parameter in definition.signature.parameters.items():
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            values[name] = standing.as_object(f, values[name])
            wanted = definition.hint(parameter.annotation)
            exact = definition.in_library and wanted in (INT, FLOAT) and plain(values[name].type) in NUMBERS
            values[name] = (
                convert(f, values[name], wanted)
                if exact
                else annotated(f, values[name], wanted, declares=False)
            )
    values = dict(zip(values, _of_any_length(f, definition, list(values.values())), strict=True))
    outer = closure.type.outer if closure and isinstance(closure.type, Closure) else None
    lenient = definition.in_library and bool(f.trying or f.version.lenient)
    version = f.program.version(definition, [value.type for value in values.values()], outer, lenient)
    given = [
        convert(f, value, type_).code
        for value, type_ in zip(values.values(), f.program.parameters(version), strict=True)
    ]
    scope = [f"PY_FIELD({closure}, 0).o"] if closure else []
    code = f"{f.program.function(version)}({', '.join(['cx', *scope, *given])})"
    if (result := f.program.result(version)) == NEVER:
        f.emit(f"{code};")
        f.fail()
    value = f.run(result, code)
    if isinstance(result, Function):
        return Value(result, value.code, result.python)
    return fresh(f, value) if definition.in_library and definition.makes_container else value


def _of_any_length(f: Frame, definition: Definition, values: list[Value]) -> list[Value]:
    """A tuple that grows as a function recurses would need a version of it for each length."""
    for caller in f.program.frames:
        if caller.definition is definition and not definition.in_library:
            for at, (old, new) in enumerate(zip(caller.version.types, values, strict=True)):
                if (
                    isinstance(old, Tuple)
                    and isinstance(new.type, Tuple)
                    and len(old.items) < len(new.type.items)
                ):
                    values[at] = convert(f, new, List(join_all(new.type.items), tuple))
    return values


def _registered(type_: Type, name: str) -> Hashable | None:
    if records.is_valued(python_class(type_)):
        return None
    order = (
        *python_class(type_).__mro__,
        *([python_class(type_.plain)] if isinstance(type_, Scalar) else []),
    )
    return next(((cls, name) for cls in order if overloads.is_provided((cls, name))), None)


def as_scalar(whole: Value, each: Value, name: str) -> Value:
    """A number in a union or an attribute may have been NumPy's, and so has its methods and attributes."""
    likely = isinstance(whole.type, Union) or (whole.type != ANY and name in ("item", "tolist", "astype"))
    if "numpy" not in sys.modules or not likely or each.type not in NUMBERS:
        return each
    scalar = Scalar("bool" if each.type == BOOL else f"{each.type}64")
    found = _registered(scalar, name) or _registered(scalar, f".{name}")
    return Value(scalar, each.code) if found and not hasattr(python_class(each.type), name) else each


def has_method(type_: Type, name: str) -> bool:
    own = isinstance(type_, Instance | Opaque) and classes.member(type_.python, name) is not classes.MISSING
    return own or _registered(type_, name) is not None


def is_operator(type_: Type, name: str) -> bool:
    """Whether it is a builtin's special method that is often passed as a value."""
    return (
        name in _OPERATORS
        and not isinstance(type_, Instance | Function)
        and hasattr(python_class(type_), name)
    )


def method(f: Frame, receiver: Value, name: str, *arguments: Value) -> Value:
    return call_method(f, receiver, name, arguments, {})


def call_method(
    f: Frame, receiver: Value, name: str, arguments: Sequence[Value], keywords: Keywords
) -> Value:
    def called(each: Value) -> Value:
        each = as_scalar(receiver, each, name)
        if isinstance(each.type, Instance | Opaque) and not classes.has_field(f, each.type, name):
            found = annotations.original(classes.member(each.type.python, name))
            if inspect.isfunction(found) or isinstance(found, _CACHED):
                return call_live(f, found, [each, *arguments], keywords)
        if (
            not isinstance(each.type, Function)
            and not classes.has_field(f, each.type, name)
            and (key := _registered(each.type, name))
        ):
            return overloads.call(f, key, [each, *arguments], keywords)
        if not classes.defines(f, each.type, name) and (inner := standing.underlying(f, each)) is not each:
            return call_method(f, inner, name, arguments, keywords)
        if is_operator(each.type, name):
            return call_definition(f, f.program.made_up(_OPERATORS[name]), [each, *arguments], keywords)
        return call_value(f, classes.attribute(f, each, name), arguments, keywords)

    if name in ("append", "insert", "extend", "setdefault", "update", "add"):
        loosen(f, receiver, [*arguments, *keywords.values()])
    return dispatch(f, receiver, called)


def shared(f: Frame, text: str, *arguments: Value, otherwise: Callable[[], Value]) -> Value:
    """An operation on a dynamic value has many branches, so it is compiled once, as this function."""
    if all(each.type != ANY for each in arguments) or (
        f.definition.in_library and f.definition.name == "dynamic"
    ):
        return otherwise()
    f.trying += 1
    try:
        return call_definition(
            f, f.program.made_up(f"def dynamic({', '.join('abcd'[: len(arguments)])}): {text}"), arguments, {}
        )
    finally:
        f.trying -= 1
