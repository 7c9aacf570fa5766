"""Compiling test functions, and comparing them with CPython.

    functions = compiled(split, join)      # in a fixture: one program, and so one C build
    agree(functions.split, split, "a b")   # or functions[split], or `a, b = functions`

`python -m tests.script.sanitized PYTEST_ARGUMENTS` runs tests under ASan, UBSan and LSan.
"""

import copy
import dataclasses
import enum
import math
from collections import deque
from collections.abc import Iterator
from functools import cache

from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.host.functions import load_functions


class Functions(tuple):
    """Compiled functions, by position, by name or by their originals."""

    def __getitem__(self, key):
        if isinstance(key, int | slice):
            return super().__getitem__(key)
        return {name: each for each in self for name in (each.__name__, each.__wrapped__)}[key]

    def __getattr__(self, name):
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@cache
def compiled(*functions):
    return Functions(load_functions([Request(function.__name__, function) for function in functions]))


def agree(function, original, /, *args, **kwargs):
    """Asserts the same result or class of exception, and the same changes to the arguments.

    Where CPython's result holds an int beyond 64 bits, OverflowError is expected. Returns CPython's outcome.
    """
    expected, expected_after = _outcome(original, args, kwargs)
    found, found_after = _outcome(function, args, kwargs)
    call = f"{original.__name__}(*{args!r}, **{kwargs!r})"
    if _too_big(comparable(expected)):
        assert isinstance(found, OverflowError), f"{call} gave {found!r}, and should overflow"
        return expected
    if isinstance(expected, Exception):
        assert type(found) is type(expected), f"{call} gave {found!r}, not {expected!r}"
    else:
        assert comparable(found) == comparable(expected), f"{call} gave {found!r}, not {expected!r}"
    assert comparable(found_after) == comparable(expected_after), (
        f"{call} left its arguments as {found_after!r}"
    )
    return expected


def _outcome(function, args, kwargs):
    args, kwargs = copy.deepcopy((args, kwargs))
    try:
        result = function(*args, **kwargs)
        result = ("iterator", list(result)) if isinstance(result, Iterator) else result
    except Exception as error:
        result = error
    return result, (args, kwargs)


def _too_big(value):
    if isinstance(value, tuple | list | frozenset):
        return any(map(_too_big, value))
    return type(value) is int and not -(2**63) <= value < 2**63


def comparable(value, within=()):
    """What is equal only for values of the same types, and in a dict the same order. NaN equals NaN."""
    kind = type(value)
    if id(value) in within:
        return "cycle", within.index(id(value))

    def each(items):
        return tuple(comparable(item, (*within, id(value))) for item in items)

    if isinstance(value, float):
        return kind, "nan" if math.isnan(value) else value.hex()
    if isinstance(value, enum.Enum | str | bytes | int | type) or value is None:
        return kind, value
    if hasattr(value, "dtype"):
        return kind, value.dtype.name, value.shape, comparable(value.tolist())
    if isinstance(value, dict):
        return kind, each(value), each(value.values())
    if isinstance(value, set | frozenset):
        return kind, frozenset(each(value))
    if isinstance(value, list | tuple | deque):
        return kind, each(value)
    if isinstance(value, Exception):
        return kind, each(value.args)
    if isinstance(value, Iterator):
        return "iterator"
    if dataclasses.is_dataclass(value):
        return kind, each(getattr(value, field.name, ...) for field in dataclasses.fields(value))
    if hasattr(value, "__dict__") and not callable(value):
        names = sorted(vars(value))
        return kind, tuple(names), each(getattr(value, name) for name in names)
    return kind, value
