"""`functools` and `operator`."""

import functools
import operator
from collections.abc import Iterable
from typing import Any

from bindgen.compiler.script.library.declare import implements


@implements(functools.partial)
def partial(function: Any, /, *first: Any) -> Any:
    return lambda *rest: function(*first, *rest)


@implements(functools.reduce)
def reduce(function: Any, items: Iterable[Any], /, *initial: Any) -> Any:
    rest = iter(items)
    try:
        result = initial[0] if initial else next(rest)
    except StopIteration:
        raise TypeError("reduce() of empty iterable with no initial value") from None
    for item in rest:
        result = function(result, item)
    return result


@implements(operator.add)
def add(a: Any, b: Any, /) -> Any:
    return a + b


@implements(operator.sub)
def subtract(a: Any, b: Any, /) -> Any:
    return a - b


@implements(operator.mul)
def multiply(a: Any, b: Any, /) -> Any:
    return a * b


@implements(operator.truediv)
def divide(a: Any, b: Any, /) -> Any:
    return a / b
