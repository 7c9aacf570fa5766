import math
from collections.abc import Callable, Iterator
from functools import cache, partial

LIMIT = 10
NAMES = {"one": 1, "two": 2}
CALLS = 0


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n: int) -> bool:
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def runaway(n: int) -> int:
    return runaway(n + 1) + 1


def loops(n: int) -> list[int]:
    found = []
    for i in range(n):
        if i % 2:
            continue
        for j in range(i, 0, -3):
            if j > LIMIT:
                break
            found.append(i * j)
        else:
            found.append(-i)
    while n > 0:
        n //= 2
    else:
        found.append(n)
    return found


def mean(values: list[float]) -> float:
    total = 0
    for value in values:
        total += value
    return total / len(values)


def retyped(text: str) -> int:
    text = text.split()
    text = [len(word) for word in text]
    text = sum(text)
    return text


def unbound(flag: bool) -> int:
    if flag:
        value = 1
    return value


def optional(name: str | None, fallback: int | None = None) -> int:
    if name is None:
        return fallback or -1
    if (found := NAMES.get(name)) is not None:
        return found + 1
    return fallback + 1


def best(words: list[str]) -> str | None:
    longest = None
    for word in words:
        if longest is None or len(word) > len(longest):
            longest = word
    return longest


def unpacking(values: list[int]) -> tuple[int, list[int], int, int]:
    first, *middle, last = values
    first, last = last, first
    (a, b), c = (first, last), 3
    return a, middle, b, c


def comprehensions(n: int) -> tuple[list[list[int]], dict[int, str], set[int], int]:
    i = 100
    grid = [[i * j for j in range(i) if j % 2] for i in range(n)]
    return grid, {k: "x" * k for k in range(n)}, {x % 3 for row in grid for x in row}, i


def chunks(items, size):
    for start in range(0, len(items), size):
        yield items[start : start + size]


def walk(depth: int) -> Iterator[str]:
    if depth:
        yield from walk(depth - 1)
        yield f"{depth}"
        yield from (each * 2 for each in walk(depth - 1))


def generators(text: str, size: int) -> list[str]:
    pieces = chunks(text, size)
    first = next(pieces, "none")
    lengths = (len(each) for each in chunks([1, 2, 3], 2))
    return [first, *pieces, str(sum(lengths)), str(list(lengths))]


def closures(values: list[int], offset: int) -> list[int]:
    count = 0

    def shifted(value, scale=2):
        nonlocal count
        count += 1
        return value * scale + offset

    def depth(n):
        return 0 if n <= 0 else 1 + depth(n - 1)

    return [*map(shifted, values), shifted(1, scale=5), count, depth(offset)]


def adder(n: int) -> Callable[[int], int]:
    return lambda x: x + n


def functions(x: int, which: str) -> int:
    table = {
        "double": lambda v: v * 2,
        "add": adder(5),
        "abs": abs,
        "fib": fibonacci,
        "base": partial(max, 3),
    }
    return table[which](x)


def variadic(*values: int, scale: int = 1, **named: int) -> int:
    return (sum(values) + sum(named.values())) * scale


def spreading(values: list[int]) -> list[int]:
    options = {"scale": 2, "extra": 1}
    return [variadic(), variadic(1, 2, scale=3), variadic(*values, a=1), variadic(1, **options)]


class Refused(ValueError):
    def __init__(self, code: int) -> None:
        super().__init__(f"refused with {code}")
        self.code = code


def risky(n):
    if n == 1:
        raise Refused(7)
    if n == 2:
        return [1][n]
    if n == 3:
        return {"a": 1}["b"]
    assert n != 4, "four"
    return 10 // n


def handling(n: int) -> list[str]:
    log = []
    for _ in range(2):
        try:
            try:
                log.append(str(risky(n)))
                if n == 5:
                    continue
                if n == 6:
                    return log
            except Refused as error:
                log.append(f"{error.code} {error} {error!r}")
                raise RuntimeError("wrapped") from error
            except LookupError as error:
                log.append(f"{type(error).__name__} {error.args}")
                break
            else:
                log.append("else")
            finally:
                log.append("finally")
        except (RuntimeError, AssertionError) as error:
            log.append(f"{error} {isinstance(error.__cause__, ValueError)}")
    return log


class Recorder:
    def __init__(self, log):
        self.log = log

    def __enter__(self):
        self.log.append("enter")
        return self

    def __exit__(self, kind, error, trace):
        self.log.append("clean" if kind is None else kind.__name__)
        return kind is KeyError


def managing(n: int) -> list[str]:
    log = []
    with Recorder(log) as recorder, Recorder(log):
        recorder.log.append(str(risky(n)))
    return log


def matching(command: str) -> str:
    match command.split():
        case []:
            return "nothing"
        case ["go", ("north" | "south") as way]:
            return way
        case ["take", *items] if items:
            return "+".join(items)
        case [word]:
            return word.upper()
    return "unknown"


def counted(n: int) -> int:
    global CALLS
    before = CALLS
    for _ in range(n):
        CALLS += 1
    return CALLS - before


@cache
def paths(a: int, b: int) -> int:
    return 1 if not a or not b else paths(a - 1, b) + paths(a, b - 1)


def cached(n: int) -> int:
    return paths(n, n)


def formatted(x: float, n: int, s: str) -> str:
    return f"{x} {x:8.3f} {n:>{n}} {s!r} {n=} {[x, n]} {math.pi:.2e} " + "%s/%d" % (s, n)


def chained(a: int, b: float, c: int) -> tuple[bool, bool, bool]:
    return a < b <= c, not a == b != c, a in (1, 2) and c not in [3, 4]


def built(n: int) -> str:
    text = ""
    for i in range(n):
        text += chr(97 + i % 26) if i % 7 else "é😀"
    return text[::-1][1:-1:2]


CASES = {
    fibonacci: [(0,), (15,)],
    is_even: [(10,), (7,)],
    runaway: [(0,)],
    loops: [(0,), (15,)],
    mean: [([],), ([1.5, 2.0],)],
    retyped: [("a bb ccc",), ("",)],
    unbound: [(True,), (False,)],
    optional: [(None,), (None, 3), ("one",), ("x", 1), ("x",)],
    best: [([],), (["a", "ccc", "ddd"],)],
    unpacking: [([1],), ([1, 2],), ([1, 2, 3, 4],)],
    comprehensions: [(0,), (5,)],
    walk: [(3,)],
    generators: [("", 2), ("abcdefg", 3), ("a", 0)],
    closures: [([1, 2], 3)],
    functions: [(6, which) for which in ("double", "add", "abs", "fib", "base", "other")],
    variadic: [(), (1, 2)],
    spreading: [([],), ([4, 5],)],
    handling: [(n,) for n in range(8)],
    managing: [(n,) for n in range(6)],
    matching: [("",), ("go south",), ("take a b",), ("take",), ("go west",)],
    counted: [(3,), (2,)],
    cached: [(30,)],
    formatted: [(0.1, 4, "é'"), (1e22, 0, "")],
    chained: [(1, 1.5, 2), (2, 2.0, 3), (2**53 + 1, 2.0**53, 0), (1, math.nan, 1)],
    built: [(0,), (40,)],
}
