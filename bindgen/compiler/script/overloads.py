"""Calling what the compiler, the library or the runtime provides in place of Python's own."""

import functools
import inspect
import typing
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from bindgen.compiler.script import annotations, binding, calls, standing
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import convert, fresh
from bindgen.compiler.script.dispatch import Choice, dispatch, is_open
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library.declare import FOLDS, IMPLEMENTATIONS, NATIVES, Call, Given, Unsupported
from bindgen.compiler.script.operations import building, iteration
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import INTRINSICS
from bindgen.compiler.script.types import ANY, NEVER, NONE, STR, Dict, List, python_class
from bindgen.compiler.script.values import NOTHING, Spread, Value

Keywords = dict[str, Value]

MOST_SPREAD = 4

_signature = functools.cache(inspect.signature)
_hints = functools.cache(typing.get_type_hints)


def is_provided(key: Hashable) -> bool:
    return key in INTRINSICS or key in IMPLEMENTATIONS or key in FOLDS


def _name(key: Any) -> str:
    return (
        f"{key[0].__name__}.{key[1].lstrip('.')}"
        if isinstance(key, tuple)
        else str(getattr(key, "__name__", key))
    )


def call(f: Frame, key: Hashable, arguments: Sequence[Value], keywords: Keywords) -> Value:
    spread = binding.MORE in keywords or any(isinstance(each, Spread) for each in arguments)
    if key in FOLDS and not spread and (folded := _folded(f, key, arguments, keywords)):
        return folded
    for rule in INTRINSICS.get(key, ()):
        suits = (not spread or getattr(rule, "spreads", False)) and _takes(rule, [f, *arguments], keywords)
        if suits and (found := rule(f, *arguments, **keywords)):
            return found
    candidates = [each for each in IMPLEMENTATIONS.get(key, ()) if _takes(each, arguments, keywords, spread)]
    if any(isinstance(each, Spread) for each in arguments):
        candidates.sort(key=lambda each: not inspect.getfullargspec(each).varargs)
    for each in candidates:
        if not _unsuited(each, arguments, keywords):
            return calls.call_live(f, each, arguments, keywords)
    given: dict[int | str, Value] = {**dict(enumerate(arguments)), **keywords}  # type: ignore[dict-item]
    faults = [_unsuited(each, arguments, keywords) for each in candidates]
    unsuited = {
        which
        for each in faults
        if all(is_open(given[one].type) or standing.stands(given[one].type) for one in each)
        for which in each
    }
    ruled = any(_takes(rule, [f, *arguments], keywords) for rule in INTRINSICS.get(key, ()))
    for which, value in given.items():
        if is_open(value.type) and not isinstance(value, Spread) and (which in unsuited or ruled):
            return dispatch(f, value, functools.partial(_with, f, key, arguments, keywords, which))
    inner = {which: standing.underlying(f, value) for which, value in given.items()}
    for which, value in inner.items():
        if value is not given[which]:
            return _with(f, key, arguments, keywords, which, value)
    if binding.MORE not in keywords and spread:
        return _by_count(f, key, arguments, keywords)
    shown = [
        *(f"'{python_class(each.type).__name__}'" for each in arguments),
        *(f"{name}=" for name in keywords),
    ]
    cause = f"{_name(key)}() does not take ({', '.join(shown)})"
    if any(each.type == NONE for each in given.values()) and not f.trying and candidates:
        f.throw(TypeError, cause)
    if spread:
        raise Unsupported(
            f"`**` spreads a dict over the arguments of {_name(key)}",
            "pass them one by one",
        )
    raise Mismatch(cause, fix="check the arguments; the manual lists what compiled code has")


def _by_count(f: Frame, key: Hashable, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """For a sequence of unknown length after `*`: a call for each length that may serve."""
    first = next(at for at, each in enumerate(arguments) if isinstance(each, Spread))
    items, choice = building.list_of(f, arguments[first:]), Choice(f, exact=True)

    def called(taken: list[Value]) -> Value:
        return call(f, key, [*arguments[:first], *taken], keywords)

    size = f"PY_LIST_OF({items})->size"
    if not iteration.for_each_length(f, choice, items, size, range(MOST_SPREAD + 1), called):
        raise Mismatch(f"{_name(key)}() does not take the items after `*`", fix="pass them one by one")
    message = f"compiled code spreads up to {MOST_SPREAD} suitable items over {_name(key)}()"
    choice.option("true", lambda: f.throw(TypeError, message))
    return choice.value()


def _with(
    f: Frame, key: Hashable, arguments: Sequence[Value], keywords: Keywords, which: int | str, value: Value
) -> Value:
    if isinstance(which, str):
        return call(f, key, arguments, {**keywords, which: value})
    return call(f, key, [*arguments[:which], value, *arguments[which + 1 :]], keywords)


def _folded(f: Frame, key: Hashable, arguments: Sequence[Value], keywords: Keywords) -> Value | None:
    if not _takes(FOLDS[key], arguments, keywords):
        return None
    given = (
        tuple(each.constant for each in arguments),
        tuple((name, each.constant) for name, each in keywords.items()),
    )
    # The call's constants must be the same objects in each pass.
    memo = (
        key,
        repr(given),
        tuple(id(each) for each in given[0] if not isinstance(each, str | bytes | int | float)),
    )
    if memo not in f.program.folded:
        f.program.folded[memo] = FOLDS[key](*given[0], **dict(given[1]))
    if not isinstance(made := f.program.folded[memo], Call):
        return None

    def value(each: object) -> Value:
        if isinstance(each, Given):
            return arguments[each.which] if isinstance(each.which, int) else keywords[each.which]
        return constant(f, each)

    return calls.call_live(
        f,
        made.function,
        list(map(value, made.arguments)),
        {name: value(each) for name, each in made.keywords.items()},
    )


def _takes(
    function: Callable[..., Any], arguments: Sequence[object], keywords: Keywords, partly: bool = False
) -> bool:
    try:
        (_signature(function).bind_partial if partly else _signature(function).bind)(
            *arguments, **{name: each for name, each in keywords.items() if name != binding.MORE}
        )
    except TypeError:
        return False
    return True


def _unsuited(
    function: Callable[..., Any], arguments: Sequence[Value], keywords: Keywords
) -> list[int | str]:
    """The arguments, by position or keyword, that may not be of the types that it takes."""
    plain = {name: name for name in keywords if name != binding.MORE}
    found = []
    for name, which in _signature(function).bind_partial(*range(len(arguments)), **plain).arguments.items():
        for each in which if isinstance(which, tuple | dict) else [which]:
            value = arguments[each] if isinstance(each, int) else keywords[each]
            if not isinstance(value, Spread) and not annotations.admits(
                _hints(function).get(name, Any), value.type
            ):
                found.append(each)
    return found


def call_native(
    f: Frame, function: Callable[..., Any], arguments: Sequence[Value], keywords: Keywords
) -> Value:
    native, hints, signature = NATIVES[function], _hints(function), _signature(function)
    f.include(native.header)
    given = ["cx"] * native.fails
    for name, value in binding.bind(
        f, function.__name__, signature, arguments, keywords, lambda each: constant(f, each.default)
    ).items():
        kind = signature.parameters[name].kind
        if kind is inspect.Parameter.VAR_POSITIONAL or kind is inspect.Parameter.VAR_KEYWORD:
            given.append(
                convert(
                    f,
                    value,
                    List(ANY, tuple) if kind is inspect.Parameter.VAR_POSITIONAL else Dict(STR, ANY),
                    copy=True,
                ).code
            )
        elif name not in hints:
            given.append(value.code)
        else:
            value = standing.underlying(f, value) if native.symbol.startswith("py_text_") else value
            given.append(
                f.any(value)
                if hints[name] is object
                else convert(f, value, annotations.type_of_annotation(hints[name]), copy=True).code
            )
    code, result = f"{native.symbol}({', '.join(given)})", annotations.type_of_annotation(hints["return"])
    if result in (NONE, NEVER):
        f.emit(f"{code};")
        if result == NEVER:
            f.fail()
        if native.fails:
            f.check()
        return NOTHING
    f.describe(result)
    return fresh(f, (f.run if native.fails else f.let)(result, code))
