"""The innermost loops of operations on arrays, as C: each is a `py_loop`."""

import hashlib
from collections.abc import Sequence

from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.functions import Written
from bindgen.compiler.script.operations.arrays.elements import (
    at,
    cast,
    computed,
    decoded,
    encoded,
    kind,
    rounded,
    stored,
)

_PARAMETERS = "py_context *cx, char *const *data, const int64_t *steps, int64_t count"
_EACH = "for (int64_t i = 0; i < count; i++)"


def _function(f: Frame, result: str, parameters: str, body: Sequence[str]) -> str:
    """Its name follows from its text, so it is written once. In `body`, SELF stands for that name."""
    f.include("array_loops.h")
    f.include("array_math.h")
    name = f"loop_{hashlib.sha256(repr((result, body)).encode()).hexdigest()[:12]}"
    head = f"PY_LOOP {result} {name}({parameters})"
    lines = [f"    {line.replace('SELF', name)}" for line in body]
    f.program.written[name] = Written([f"{head};"], [f"{head} {{", *lines, "}"])
    return name


def loop(f: Frame, operands: int, *body: str) -> str:
    """In `body`, operand k is at `pk`, and its elements are `sk` bytes apart."""
    places = ", ".join(f"*const p{k} = data[{k}]" for k in range(operands))
    steps = ", ".join(f"s{k} = steps[{k}]" for k in range(operands))
    used = "".join(f", (void)p{k}, (void)s{k}" for k in range(operands))
    head = [f"char {places};", f"const int64_t {steps};", f"(void)cx{used};"]
    return _function(f, "void", _PARAMETERS, [*head, *body])


def _place(which: int, dtype: str, step: str, index: str = "i") -> str:
    """`step` is "any", "dense" or "none"."""
    if step == "dense":
        return f"(({stored(dtype)} *)p{which})[{index}]"
    return at(dtype, f"p{which} + ({index}) * s{which}" if step == "any" else f"p{which}")


def _read(which: int, source: str, dtype: str, step: str, index: str = "i") -> str:
    return cast(decoded(source, _place(which, source, step, index)), source, dtype)


def _is(which: int, dtype: str, step: str) -> str:
    return f"s{which} == {f'sizeof({stored(dtype)})' if step == 'dense' else 0}"


def elementwise(f: Frame, inputs: Sequence[tuple[str, str, bool]], result: str, expression: str) -> str:
    """Each input has its dtype, the one that it is used as, and whether it is an array. They are x1, x2..."""
    arrays = [k for k, (_, _, is_array) in enumerate(inputs, 1) if is_array]

    def variant(step: str, fixed: int = 0) -> str:
        steps = {k: step if k in arrays and k != fixed else "none" for k in range(1, len(inputs) + 1)}
        before, within, tests = "", "", [_is(0, result, step)]
        for k, (source, dtype, _) in enumerate(inputs, 1):
            line = f"const {computed(dtype)} x{k} = {_read(k, source, dtype, steps[k])}; (void)x{k}; "
            before, within = (before + line, within) if steps[k] == "none" else (before, within + line)
            tests += [_is(k, source, steps[k])] * (k in arrays)
        work = f"{before}{_EACH} {{ {within}{_place(0, result, step)} = {encoded(result, expression)}; }}"
        return f"if ({' && '.join(tests)}) {{ {work} }} else" if step == "dense" else f"{{ {work} }}"

    broadcast = [variant("dense", fixed) for fixed in arrays] if len(arrays) == 2 else []
    return loop(f, len(inputs) + 1, variant("dense"), *broadcast, variant("any"))


def _pairwise(f: Frame, dtype: str, sources: Sequence[str]) -> str:
    """C for the sum of a run's floats, or of two runs' products. It adds in the order that NumPy does."""
    c, ks = computed(dtype), range(1, len(sources) + 1)

    def term(step: str, index: str) -> str:
        return " * ".join(_read(k, source, dtype, step, index) for k, source in zip(ks, sources, strict=True))

    def lanes(step: str) -> str:
        return f"for (; i + 8 <= count; i += 8) for (int j = 0; j < 8; j++) r[j] += {term(step, 'i + j')};"

    def call(name: str, start: str, count: str) -> str:
        return f"{name}({''.join(f'p{k} + {start} * s{k}, s{k}, ' for k in ks)}{count})"

    dense = " && ".join(_is(k, source, "dense") for k, source in zip(ks, sources, strict=True))
    body = [
        f"{c} r[8] = {{0}}, sum;",
        "int64_t i = 0, half = count / 16 * 8;",
        f"if (count > 128) return {call('SELF', '0', 'half')} + {call('SELF', 'half', 'count - half')};",
        f"if ({dense}) {lanes('dense')}",
        f"else {lanes('any')}",
        "sum = ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]));",
        f"for (; i < count; i++) sum += {term('any', 'i')};",
        "return sum;",
    ]
    parameters = "".join(f"char *p{k}, int64_t s{k}, " for k in ks) + "int64_t count"
    return call(_function(f, c, parameters, body), "0", "count")


def folding(f: Frame, sources: Sequence[str], dtype: str, expression: str, adds: bool) -> str:
    """It makes the result, x0, `expression` of itself and the inputs. Where it `adds`, floats go pairwise."""
    c, inputs = computed(dtype), list(enumerate(sources, 1))

    def each(steps: Sequence[str], target: str) -> str:
        given = ", ".join(f"x{k} = {_read(k, source, dtype, steps[k])}" for k, source in inputs)
        own = "total" if steps[0] == "none" else _read(0, dtype, dtype, steps[0])
        value = expression if steps[0] == "none" else encoded(dtype, expression)
        return f"{_EACH} {{ const {c} x0 = {own}, {given}; {target} = {value}; }}"

    last = len(sources)
    fast = ["dense", *["none"] * (last - 1), "dense"]
    tests = " && ".join(_is(k, each_, fast[k]) for k, each_ in enumerate([dtype, *sources]))
    if adds and kind(dtype) == "f":
        folded = f"total = {rounded(dtype, f'total + {_pairwise(f, dtype, sources)}')};"
    else:
        folded = each(["none", *["any"] * last], "total")
    own = _place(0, dtype, "none")
    return loop(
        f,
        last + 1,
        f"if (!s0) {{ {c} total = {decoded(dtype, own)}; {folded} {own} = {encoded(dtype, 'total')}; }}",
        f"else if ({tests}) {each(fast, _place(0, dtype, 'dense'))}",
        f"else {each(['any'] * (last + 1), _place(0, dtype, 'any'))}",
    )


def running(f: Frame, source: str, dtype: str, expression: str) -> str:
    """Each result is `expression` of the one before, x0, and an element, x1."""
    step = f"const {computed(dtype)} x1 = {_read(1, source, dtype, 'any')}; x0 = i ? {expression} : x1;"
    store = f"{_place(0, dtype, 'any')} = {encoded(dtype, 'x0')};"
    return loop(f, 2, f"{computed(dtype)} x0 = 0;", f"{_EACH} {{ {step} {store} }}")


def searching(f: Frame, dtype: str, better: str) -> str:
    """The place of the first NaN, or else of the first element than which none is `better`."""
    c, nan = computed(dtype), "if (isnan(x)) { found = i; break; } " * (kind(dtype) == "f")
    test = f"const {c} x = {_read(1, dtype, dtype, 'any')}; {nan}if (x {better} best) best = x, found = i;"
    start = f"{c} best = {_read(1, dtype, dtype, 'none')}; int64_t found = 0;"
    return loop(f, 2, start, f"{_EACH} {{ {test} }}", "*(int64_t *)p0 = found;")
