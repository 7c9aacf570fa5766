"""`math`, `round`, numbers from text, and the methods of int and float."""

import math

import pytest
from hypothesis import strategies as st

from tests.script.text_cases import Cases, binaries, floats, glued, ints, maybe, small

case = Cases()


@case(floats)
def total(x: float):
    smooth = [
        math.fabs(x),
        math.cbrt(x),
        math.atan(x),
        math.tanh(x),
        math.asinh(x),
        math.erf(x),
        math.erfc(x),
    ]
    exact = [math.degrees(x), math.radians(x), math.ulp(x)], math.frexp(x), math.modf(x)
    return smooth, exact, math.isnan(x), math.isinf(x), math.isfinite(x), x.is_integer(), x.hex(), x.real


@case(st.integers(0, 17), floats | st.sampled_from([-1.0, 1.0, 0.0, 710.0]))
def partial(which: int, x: float):
    match which:
        case 0:
            return math.sqrt(x)
        case 1:
            return math.exp(x)
        case 2:
            return math.exp2(x)
        case 3:
            return math.expm1(x)
        case 4:
            return math.log(x)
        case 5:
            return math.log10(x)
        case 6:
            return math.log1p(x)
        case 7:
            return math.log2(x)
        case 8:
            return math.sin(x)
        case 9:
            return math.cos(x)
        case 10:
            return math.tan(x)
        case 11:
            return math.asin(x)
        case 12:
            return math.acos(x)
        case 13:
            return math.sinh(x)
        case 14:
            return math.cosh(x)
        case 15:
            return math.acosh(x)
    return math.atanh(x)


@case(st.integers(0, 3), floats, floats)
def of_two(which: int, x: float, y: float):
    match which:
        case 0:
            return math.pow(x, y)
        case 1:
            return math.fmod(x, y)
        case 2:
            return math.remainder(x, y)
    return math.log(x, y)


@case(floats, floats, st.floats(-0.1, 1))
def total_of_two(x: float, y: float, tolerance: float):
    close = math.isclose(x, y), math.isclose(x, y, rel_tol=tolerance), math.isclose(x, y, abs_tol=tolerance)
    return math.atan2(x, y), math.copysign(x, 1.0 if math.isnan(y) else y), math.nextafter(x, y), close


@case(floats, ints)
def whole(x: float, n: int):
    return math.floor(x), math.ceil(x), math.trunc(x), round(x), math.floor(n), math.ceil(n), round(n)  # noqa: RUF057


@case(floats, ints | st.integers(-1100, 1100))
def scale(x: float, n: int):
    return math.ldexp(x, n)


@case(st.lists(floats, max_size=6) | st.lists(st.sampled_from([1.0, 1e16, -1e16, 1e-16, 2.0**-53, 0.1])))
def sums(values: list[float]):
    return math.fsum(values), math.fsum(x for x in values), math.prod(values, start=1.0)


@case(st.lists(small, max_size=5))
def product(values: list[int]):
    return math.prod(values), math.fsum(values)


normal = floats.filter(lambda x: not 0 < abs(x) < 1e-290)


@case(normal, normal, st.lists(st.floats(1e-3, 1e3), max_size=3))
def lengths(x: float, y: float, point: list[float]):
    return math.hypot(x, y), math.hypot(x, y, 3), math.hypot(), math.dist(point, (1.0, 2.0))


@case(ints, ints, ints)
def divisors(a: int, b: int, c: int):
    return math.gcd(a, b), math.gcd(a, b, c), math.gcd(), math.gcd(c)


@case(ints, small, small)
def multiples(a: int, b: int, c: int):
    return math.lcm(a, b), math.lcm(a, b, c), math.lcm()


@case(ints)
def of_ints(n: int):
    return math.isqrt(n), math.sqrt(n), math.log(n), math.log2(n)


@case(st.integers(-1, 70), st.integers(-1, 70))
def combinations(n: int, k: int):
    return math.comb(n, k)


@case(st.integers(-1, 22), maybe(small))
def permutations(n: int, k: int | None):
    return math.perm(n, k), math.factorial(n)


@case(
    floats | st.integers(-99999, 99999).map(lambda n: n / 1000), st.integers(-20, 20) | st.integers(-330, 330)
)
def round_float(x: float, places: int):
    return round(x, places), round(x, ndigits=2)


@case(ints | st.integers(-99, 99).map(lambda n: n * 50), maybe(st.integers(-21, 2)))
def round_int(n: int, places: int | None):
    return round(n, places)


@case(ints)
def int_methods(n: int):
    return hex(n), oct(n), bin(n), n.bit_length(), n.bit_count(), n.as_integer_ratio(), n.real, n.denominator


orders = st.sampled_from(["big", "little", "big", "little", "middle"])


@case(
    ints | st.sampled_from([127, 128, -128, -129, 255, 256]),
    st.integers(-1, 10).filter(bool),
    orders,
    st.booleans(),
)
def to_bytes(n: int, size: int, order: str, signed: bool):
    return n.to_bytes(size, order, signed=signed)


@case(binaries | st.binary(min_size=8, max_size=8), orders, st.booleans())
def from_bytes(data: bytes, order: str, signed: bool):
    return int.from_bytes(data, order, signed=signed)


@case(floats)
def ratio(x: float):
    return x.as_integer_ratio()


numerals = glued(*"00119_-+ xXbofz٣\u2003\x1c\0", "0x", "0b", "9223372036854775808", most=5)


@case(numerals | ints.map(str), st.sampled_from([10, 10, 0, 0, 2, 8, 16, 36, 1, 37]))
def read_int(text: str, base: int):
    return int(text, base)


@case(numerals | ints.map(str))
def read_decimal(text: str):
    return int(text)


@case(numerals | ints.map(str))
def read_decimal_bytes(text: str):
    return int(text.encode())


@case(glued(*"0015..eE_-+ ٣\xa0", "inf", "Infinity", "nAn", "400", most=6) | floats.map(repr))
def read_float(text: str):
    return float(text)


@case(glued(*"01f8.p-+ _", "0x", "inf", "1074", "00000000000008", most=6) | floats.map(float.hex))
def read_hex_float(text: str):
    return float.fromhex(text)


@case(st.integers(-3, 23).map(float))
def gamma(x: float):
    return math.gamma(x)


@case(st.sampled_from([-2.0, 0.0, 1.0, 2.0, 1e308, math.inf, -math.inf, math.nan]))
def log_gamma(x: float):
    return math.lgamma(x)


test_agrees_with_cpython = case.test()


@pytest.mark.parametrize("x", [-7.5, -0.3, 1e-9, 0.5, 3.7, 100.1, 171.5])
def test_gamma_is_close(x):
    assert case.compiled(gamma)(x) == pytest.approx(math.gamma(x), rel=1e-14)
    assert case.compiled(log_gamma)(x) == pytest.approx(math.lgamma(x), rel=1e-14)


@pytest.mark.parametrize(
    "tail", ["", "0" * 2000, "0" * 2000 + "1", "e99999999999999999999", "e-330"], ids=len
)
def test_every_digit_of_a_float_counts(tail):
    case.check(read_float, "9007199254740993." + tail)
    case.check(read_float, "0." + "0" * 3000 + "25e3001")
