"""The module `math`."""

import math
from collections.abc import Iterable
from typing import Any

from bindgen.compiler.script.library.declare import implements, native
from bindgen.compiler.script.library.families import functions

_HEADER, _PREFIX = "maths.h", "py_math_"


@functions(math, "sqrt exp exp2 expm1 log log10 log1p log2 gamma lgamma", _HEADER, _PREFIX)
@functions(math, "sin cos tan asin acos sinh cosh acosh atanh", _HEADER, _PREFIX)
@functions(math, "fabs cbrt atan tanh asinh erf erfc", _HEADER, "", fails=False)
def _of_one(x: float, /) -> float:
    raise NotImplementedError


@functions(math, "pow fmod remainder", _HEADER, _PREFIX)
@functions(math, "hypot", _HEADER, _PREFIX, fails=False)
@functions(math, "atan2 copysign nextafter", _HEADER, "", fails=False)
def _of_two(x: float, y: float, /) -> float:
    raise NotImplementedError


@functions(math, "isnan isinf isfinite", _HEADER, _PREFIX, fails=False)
def _is(x: float, /) -> bool:
    raise NotImplementedError


@functions(math, "floor ceil trunc", _HEADER, _PREFIX)
def _whole(x: object, /) -> int:
    raise NotImplementedError


@functions(math, "ldexp", _HEADER, _PREFIX)
def _ldexp(x: float, i: int, /) -> float:
    raise NotImplementedError


@functions(math, "isqrt", _HEADER, _PREFIX)
def _isqrt(n: int, /) -> int:
    raise NotImplementedError


@implements(math.log)
def log(x: float, base: float, /) -> float:
    return math.log(x) / math.log(base)


@implements(math.degrees)
def degrees(x: float, /) -> float:
    return x * (180 / math.pi)


@implements(math.radians)
def radians(x: float, /) -> float:
    return x * (math.pi / 180)


@native(_HEADER, "py_math_mantissa", fails=False)
def _mantissa(x: float) -> float:
    raise NotImplementedError


@native(_HEADER, "py_math_exponent", fails=False)
def _exponent(x: float) -> int:
    raise NotImplementedError


@implements(math.frexp)
def frexp(x: float, /) -> tuple[float, int]:
    return _mantissa(x), _exponent(x)


@native(_HEADER, "py_math_fraction", fails=False)
def _fraction(x: float) -> float:
    raise NotImplementedError


@native(_HEADER, "trunc", fails=False)
def _truncated(x: float) -> float:
    raise NotImplementedError


@implements(math.modf)
def modf(x: float, /) -> tuple[float, float]:
    return _fraction(x), _truncated(x)


@implements(math.ulp)
def ulp(x: float, /) -> float:
    size = math.fabs(x)
    if not math.isfinite(size):
        return size
    above = math.nextafter(size, math.inf)
    return size - math.nextafter(size, 0.0) if math.isinf(above) else above - size


@implements(math.isclose)
def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    if math.isinf(a) or math.isinf(b):
        return a == b
    gap = math.fabs(float(a) - float(b))
    return gap == 0 or gap <= math.fabs(rel_tol * a) or gap <= math.fabs(rel_tol * b) or gap <= abs_tol


@native(_HEADER, "py_math_fsum")
def _fsum(values: list[float]) -> float:
    raise NotImplementedError


@implements(math.fsum)
def fsum(values: Iterable[float], /) -> float:
    return _fsum(list(values))


@native(_HEADER, "py_math_norm", fails=False)
def _norm(values: list[float]) -> float:
    raise NotImplementedError


@implements(math.hypot)
def hypot(*coordinates: float) -> float:
    return _norm(list(coordinates))


@implements(math.dist)
def dist(p: Iterable[float], q: Iterable[float], /) -> float:
    first, second = list(p), list(q)
    if len(first) != len(second):
        raise ValueError("both points must have the same number of dimensions")
    return _norm([float(first[at]) - float(second[at]) for at in range(len(first))])


@implements(math.prod)
def prod(values: Iterable[Any], /, *, start: Any = 1) -> object:
    product = start
    for value in values:
        product = product * value
    return product


@implements(math.gcd)
@native(_HEADER, "py_math_gcd")
def gcd(a: int, b: int, /) -> int:
    raise NotImplementedError


@implements(math.gcd)
def gcd_of_many(*integers: int) -> int:
    result = 0
    for each in integers:
        # Alone, the least int has a magnitude too large to hold.
        if each and each != result:
            result = gcd(result, each) if result else each
    return abs(result)


@implements(math.lcm)
def lcm(*integers: int) -> int:
    if 0 in integers:
        return 0
    result = 1
    for each in integers:
        result = abs(result // gcd(result, each) * each)
    return result


def _check_counts(n: int, k: int) -> None:
    if n < 0 or k < 0:
        raise ValueError(f"{'n' if n < 0 else 'k'} must be a non-negative integer")


@implements(math.factorial)
def factorial(n: int, /) -> int:
    if n < 0:
        raise ValueError("factorial() not defined for negative values")
    return perm(n, n)


@implements(math.perm)
def perm(n: int, k: int | None = None, /) -> int:
    if k is None:
        return factorial(n)
    _check_counts(n, k)
    if k > n:
        return 0
    result = 1
    for taken in range(k):
        result *= n - taken
    return result


@implements(math.comb)
def comb(n: int, k: int, /) -> int:
    _check_counts(n, k)
    if k > n:
        return 0
    result = 1
    for taken in range(min(k, n - k)):
        # Dividing first means that no step is larger than the answer.
        common = gcd(result, taken + 1)
        result = result // common * ((n - taken) // ((taken + 1) // common))
    return result
