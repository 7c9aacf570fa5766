"""What annotations say."""

import collections
import inspect
import re
import sys
import types
import typing
from collections import abc
from typing import Any, TypeVar, get_args, get_origin

from bindgen.compiler.script.joining import is_builtin_exception, plain
from bindgen.compiler.script.library.declare import CLASSES, OPAQUES, Unsupported
from bindgen.compiler.script.problems import Unbound
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    INT,
    NEVER,
    NONE,
    SIMPLE,
    Array,
    Dict,
    Instance,
    Iterator,
    List,
    Scalar,
    Set,
    Tuple,
    Type,
    members,
    parts,
    python_class,
    union,
)

_LISTS = (list, collections.deque)
_DICTS = (dict, collections.OrderedDict, collections.defaultdict, collections.Counter)
_CONCRETE: dict[object, type] = {
    **dict.fromkeys((abc.Iterable, abc.Collection, abc.Sequence, abc.MutableSequence, abc.Reversible), list),
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), dict),
    **dict.fromkeys((abc.Set, abc.MutableSet), set),
}
# Modules of the standard library that are written in the subset.
_COMPILED = ("colorsys", "difflib", "textwrap")
_WRAPPERS = (typing.Annotated, typing.Final, typing.ClassVar, typing.Required, typing.NotRequired)


def evaluated(
    annotation: object, names: abc.Mapping[str, Any], own: abc.Mapping[str, Any] | None = None
) -> object:
    """With each quoted part looked up."""
    holder = types.SimpleNamespace(__annotations__={"it": annotation})
    try:
        return typing.get_type_hints(holder, dict(names), dict(own or {}), include_extras=True)["it"]
    except NameError as error:
        raise Unbound(f"in an annotation, {error}", "define or import it at the top of the module") from None
    except (SyntaxError, TypeError, AttributeError) as error:
        raise Unsupported(f"the annotation {annotation!r} is not a type: {error}", "mend it") from None


def class_annotations(cls: type) -> dict[str, object]:
    """Those of its instances' attributes."""
    found = {}
    for base in reversed(cls.__mro__):
        names = getattr(sys.modules.get(base.__module__), "__dict__", {})
        for name, annotation in inspect.get_annotations(base).items():
            if "ClassVar" not in str(annotation) and "InitVar" not in str(annotation):
                found[name] = evaluated(
                    annotation, names, {base.__name__: base, **vars(base).get("__bindgen_names__", {})}
                )
    return found


def original(value: Any) -> Any:
    """What a scripted function, class or instance stands for."""
    if isinstance(value, type):
        unwrap = vars(value).get("__bindgen_class__") or getattr(value, "__bindgen_original__", None)
        return unwrap if isinstance(unwrap, type) else unwrap() if inspect.ismethod(unwrap) else value
    return (
        value.__bindgen_original__()
        if hasattr(type(value), "__bindgen_original__")
        or (inspect.isfunction(value) and hasattr(value, "__bindgen_original__"))
        else value
    )


def _unwrapped(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    while True:
        if get_origin(annotation) in _WRAPPERS:
            annotation = get_args(annotation)[0]
        elif isinstance(annotation, typing.NewType):
            annotation = annotation.__supertype__
        elif hasattr(get_origin(annotation) or annotation, "__value__"):
            alias = (get_origin(annotation) or annotation).__value__
            annotation = alias[get_args(annotation)] if get_args(annotation) else alias
        else:
            break
    origin = original(get_origin(annotation) or annotation)
    origin = types.NoneType if origin is None else typing.Union if origin is types.UnionType else origin
    return CLASSES.get(origin, origin) if isinstance(origin, type) else origin, get_args(annotation)


def type_of_annotation(annotation: object) -> Type:
    """An abstract container is taken for the usual concrete one."""
    return _type_of(annotation, abstract=True)


def hint_of(annotation: object) -> Type:
    """`Any` for whatever it leaves to the value."""
    try:
        return _type_of(annotation, abstract=False)
    except Unsupported:
        return ANY


def _type_of(annotation: object, abstract: bool) -> Type:
    origin, arguments = _unwrapped(annotation)

    def inner(at: int) -> Type:
        return _type_of(arguments[at], abstract) if at < len(arguments) else ANY

    if origin in (Any, object, inspect.Parameter.empty) or isinstance(origin, TypeVar | typing.ForwardRef):
        return ANY
    if origin in (typing.NoReturn, typing.Never):
        return NEVER
    if origin is typing.Union:
        found = [inner(at) for at in range(len(arguments))]
        return union(*map(plain, found))
    if origin is typing.Literal:
        return union(*(_type_of(type(each), abstract) for each in arguments))
    if not isinstance(origin, type):
        raise Unsupported(
            f"{annotation} is not a type that compiled code has", "see the subset in the manual"
        )
    if typing.is_typeddict(origin):
        return Dict(SIMPLE[str], ANY)
    origin = _CONCRETE.get(origin, origin) if abstract else origin
    if origin in SIMPLE:
        return SIMPLE[origin]
    if origin in _LISTS or (origin is tuple and (arguments[1:] == (...,) or annotation in (tuple, tuple))):
        return List(inner(0), origin)
    if origin is tuple:
        return Tuple(tuple(inner(at) for at in range(len(arguments))))
    if origin in (set, frozenset):
        return Set(inner(0), origin)
    if origin in _DICTS:
        value = INT if origin is collections.Counter else inner(1)
        return Dict(
            inner(0), value, origin, python_class(value) if origin is collections.defaultdict else None
        )
    if origin in (abc.Iterator, abc.Generator) and abstract:
        return Iterator(inner(0))
    if origin.__module__ == "numpy":
        return _numpy_type(origin, arguments)
    return OPAQUES.get(origin) or _instances(origin)


def _numpy_type(origin: type, arguments: tuple[Any, ...]) -> Type:
    numpy = sys.modules["numpy"]

    def name(scalar: object) -> str | None:
        return str(numpy.dtype(scalar).name) if scalar in numpy.sctypeDict.values() else None

    if origin is not numpy.ndarray:
        if dtype := name(origin):
            return Scalar(dtype)
        raise Unsupported(f"np.{origin.__name__} is not one type", "name one, such as np.float32")
    shape, element = (*map(get_args, arguments), (), ())[:2]
    rank = len(shape) if arguments and get_origin(arguments[0]) is tuple and ... not in shape else None
    return Array(name(element[0]) if element else None, rank)


def _instances(cls: type) -> Type:
    if is_builtin_exception(cls):
        return Instance(cls)
    if is_foreign(cls) or getattr(cls, "_is_protocol", False):
        raise Unsupported(
            f"{cls.__qualname__} is not a type that compiled code has",
            "name a class of your own, or a type of the subset",
        )
    found, pending = [], [cls]
    while pending:
        each = pending.pop()
        if original(each) is each:
            pending += each.__subclasses__()
            found += [] if inspect.isabstract(each) else [Instance(each)]
    return union(*found)


def _module_of(thing: object) -> str:
    """A wrapper is of its decorator's, whatever it claims."""
    if inspect.isfunction(thing) and hasattr(thing, "__wrapped__"):
        return str(thing.__globals__.get("__name__"))
    return getattr(thing, "__module__", None) or ""


def is_foreign(thing: object) -> bool:
    """Whether a class or function is of the standard library or NumPy, whose source is not compiled."""
    package = _module_of(thing).partition(".")[0]
    if package in _COMPILED:
        return False
    file = getattr(sys.modules.get(package), "__file__", None) or sys.base_prefix
    if inspect.isfunction(thing):
        file = thing.__globals__.get("__file__") or file
    return package == "numpy" or (package in sys.stdlib_module_names and file.startswith(sys.base_prefix))


def admits(annotation: object, type_: Type) -> bool:
    """Whether a parameter of the library takes every value of a type."""
    origin, arguments = _unwrapped(annotation)
    if isinstance(origin, TypeVar) and origin.__constraints__:
        arguments, origin = origin.__constraints__, typing.Union
    if origin is typing.Literal:
        origin, arguments = typing.Union, tuple(map(type, arguments))
    if origin in (Any, object, inspect.Parameter.empty) or isinstance(origin, TypeVar):
        return True
    if origin is typing.Union:
        return all(any(admits(each, member) for each in arguments) for member in members(type_))
    if len(members(type_)) != 1:
        return all(admits(annotation, member) for member in members(type_))
    if type_ == ANY:
        return False
    if origin in (float, int, bool) and plain(type_) in (BOOL, INT, SIMPLE[origin]):
        return origin is not bool or plain(type_) == BOOL
    if origin is abc.Callable:
        return type_ != NONE and ("__call__" in dir(python_class(type_)) or hasattr(type_, "receiver"))
    if getattr(origin, "_is_protocol", False) and origin.__module__ != "collections.abc":
        return True
    if not issubclass(python_class(type_), origin):
        return False
    if isinstance(type_, Tuple) and origin is tuple and arguments and ... not in arguments:
        return len(arguments) == len(type_.items) and all(map(_admits_part, arguments, type_.items))
    if arguments and not isinstance(type_, Array):
        held = parts(type_) if isinstance(type_, Tuple) else parts(type_)[: len(arguments)]
        return all(
            _admits_part(arguments[at if isinstance(type_, Dict) else 0], part)
            for at, part in enumerate(held)
        )
    return True


def _admits_part(annotation: object, part: Type) -> bool:
    """Items are checked as they are converted, so it is enough that some might do."""
    return part in (ANY, NEVER) or any(admits(annotation, member) for member in members(part))


def public_name(thing: object) -> str:
    """As the user knows it: `struct.pack`, and not `_struct.pack`."""
    module = re.sub(r"^_(?!_)|\._.*", "", _module_of(thing)) if is_foreign(thing) else _module_of(thing)
    name = getattr(thing, "__qualname__", None) or type(thing).__qualname__
    if inspect.isfunction(thing):
        name = thing.__code__.co_qualname.partition(".<locals>")[0]
    return name if module in ("", "builtins") else f"{module}.{name}"
