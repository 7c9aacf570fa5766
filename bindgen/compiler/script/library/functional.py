"""`functools` and `operator`."""

import functools
import operator
from collections.abc import Iterable
from typing import Any

from bindgen.compiler.script.library.declare import implements


@implements(functools.partial)
def partial(function: Any, /, *first: Any) -> Any:
    return lambda *rest: function(*first, *rest)


@implements(functools.partial)
def partial_by_name(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *rest, **more: function(*first, *rest, **{**named, **more})


@implements(functools.wraps)
def wraps(_: Any, /) -> Any:
    return lambda function: function


class _Key:
    def __init__(self, compare: Any, value: Any) -> None:
        self.compare, self.value = compare, value

    def __lt__(self, other: "_Key") -> Any:
        return self.compare(self.value, other.value) < 0


@implements(functools.cmp_to_key)
def comparing(compare: Any, /) -> Any:
    return lambda value: _Key(compare, value)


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


_OPERATORS: dict[Any, Any] = {
    operator.add: lambda a, b: a + b,
    operator.sub: lambda a, b: a - b,
    operator.mul: lambda a, b: a * b,
    operator.truediv: lambda a, b: a / b,
    operator.floordiv: lambda a, b: a // b,
    operator.mod: lambda a, b: a % b,
    operator.pow: lambda a, b: a**b,
    operator.matmul: lambda a, b: a @ b,
    operator.and_: lambda a, b: a & b,
    operator.or_: lambda a, b: a | b,
    operator.xor: lambda a, b: a ^ b,
    operator.lshift: lambda a, b: a << b,
    operator.rshift: lambda a, b: a >> b,
    operator.lt: lambda a, b: a < b,
    operator.le: lambda a, b: a <= b,
    operator.eq: lambda a, b: a == b,
    operator.ne: lambda a, b: a != b,
    operator.ge: lambda a, b: a >= b,
    operator.gt: lambda a, b: a > b,
    operator.getitem: lambda a, b: a[b],
    operator.contains: lambda a, b: b in a,
    operator.neg: lambda a: -a,
    operator.not_: lambda a: not a,
}
for _original, _function in _OPERATORS.items():
    implements(_original)(_function)
