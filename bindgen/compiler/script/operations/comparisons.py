"""Truth, comparison and membership."""

import ast
import enum
import operator
from collections.abc import Sequence

from bindgen.compiler.script import calls, classes, records, standing
from bindgen.compiler.script.conversions import boolean, convert, expose
from bindgen.compiler.script.dispatch import Choice, dispatch, is_open
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import is_tuple, plain
from bindgen.compiler.script.library import objects
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.operations import inspection, iteration, subscripts
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    BYTES,
    FLOAT,
    INT,
    NONE,
    NUMBERS,
    STR,
    Array,
    Dict,
    Function,
    Instance,
    List,
    Set,
    Tuple,
    members,
    python_class,
    without_none,
)
from bindgen.compiler.script.values import CLASS_OF, FALSE, Value, number

# The symbol, the method, and the method of the other operand.
ORDERS: dict[type, tuple[str, str, str]] = {
    ast.Eq: ("==", "eq", "eq"),
    ast.NotEq: ("!=", "ne", "ne"),
    ast.Lt: ("<", "lt", "gt"),
    ast.LtE: ("<=", "le", "ge"),
    ast.Gt: (">", "gt", "lt"),
    ast.GtE: (">=", "ge", "le"),
}


_FROM_LESS = {"le": "a < b or a == b", "gt": "not a < b and a != b", "ge": "not a < b"}


def negation(value: Value) -> Value:
    return boolean({"true": "false", "false": "true"}.get(value.code, f"!({value})"))


@intrinsic(bool)
def truth(f: Frame, value: Value = FALSE, /) -> Value:
    type_ = plain(value.type)
    if value.known and (type_ in (*NUMBERS, STR, BYTES, NONE) or isinstance(type_, Function)):
        return number(bool(value.constant))
    if type_ in NUMBERS:
        return Value(BOOL, value.code) if type_ == BOOL else boolean(f"{value} != 0")
    if type_ in (STR, BYTES) or isinstance(type_, List | Dict | Set | Tuple):
        size = inspection.size_of(value)
        return number(size.constant > 0) if size.known else f.let(BOOL, f"{size} != 0")
    if records.is_valued(python_class(type_)) and not calls.has_method(type_, "__bool__"):
        return truth(f, standing.underlying(f, value))
    if calls.has_method(type_, "__bool__"):
        return convert(f, calls.method(f, value, "__bool__"), BOOL)
    if (
        isinstance(there := without_none(type_), Instance)
        and not issubclass(there.python, tuple | int | str)
        and not any(calls.has_method(there, name) for name in ("__bool__", "__len__"))
    ):
        return f.let(BOOL, f"{value} != NULL") if there != type_ else number(True)
    return f.run(BOOL, f"py_truth(cx, {f.any(value)})")


def compare(f: Frame, op: type, a: Value, b: Value) -> Value:
    if op in (ast.In, ast.NotIn, ast.Is, ast.IsNot):
        found = contains(f, b, a) if op in (ast.In, ast.NotIn) else identical(f, a, b)
        return found if op in (ast.In, ast.Is) else negation(found)
    symbol, name, mirror = ORDERS[op]
    equality = op in (ast.Eq, ast.NotEq)
    for this, method, other in ((a, name, b), (b, mirror, a)):
        through_hook = (
            equality
            and isinstance(this.type, Instance)
            and (method == "eq" or classes.member(this.type.python, "__ne__") is classes.MISSING)
        )
        if not through_hook and (answer := special(f, this, f"__{method}__", other)):
            return answer
    if getattr(getattr(python_class(a.type), f"__{name}__"), "__module__", None) == "functools":
        if not calls.has_method(a.type, "__lt__"):
            raise Unsupported("total_ordering starts from another method than __lt__", "define __lt__")
        return calls.call_definition(
            f, f.program.made_up(f"def order(a, b): return {_FROM_LESS[name]}"), [a, b], {}
        )
    if plain(a.type) in NUMBERS and plain(b.type) in NUMBERS:
        return _numbers(f, op, a, b)
    if a.type == b.type and a.type in (STR, BYTES):
        if a.known and b.known and equality:
            return number((a.constant == b.constant) == (op is ast.Eq))
        return f.let(
            BOOL,
            f"{'!' * (op is ast.NotEq)}py_str_equal({a}, {b})"
            if equality
            else f"py_str_compare({a}, {b}) {symbol} 0",
        )
    if not equality:
        if any(
            isinstance(member, Instance | Array)
            for each in (a, b)
            if is_open(each.type)
            for member in members(each.type)
        ):
            return dispatch(f, a, lambda x: dispatch(f, b, lambda y: compare(f, op, x, y)))
        return f.run(BOOL, f"py_compare(cx, {f.any(a)}, {f.any(b)}, PY_{name.upper()})")
    for this, other in ((a, b), (b, a)):
        if other.type == STR and type(this.constant).__module__ == "numpy.dtypes":
            return compare(f, op, f.program.constants.text(this.constant.name), other)
    if CLASS_OF in (a.type, b.type) or all(isinstance(each.type, Function) for each in (a, b)):
        found = identical(f, a, b)
    else:
        for each in (a, b):
            if isinstance(each.type, Instance) and calls.has_method(each.type, "__eq__"):
                expose(f, Tuple((a.type, b.type)))
        found = f.run(BOOL, f"py_equal(cx, {f.any(a)}, {f.any(b)})")
    return found if op is ast.Eq else negation(found)


def special(f: Frame, this: Value, method: str, other: Value) -> Value | None:
    """An operator's method, unless there is none or it declines."""
    found = calls.method(f, this, method, other) if calls.has_method(this.type, method) else None
    return found if found and found.type != Function(NotImplemented) else None


def _numbers(f: Frame, op: type, a: Value, b: Value) -> Value:
    symbol, name, _ = ORDERS[op]
    if a.known and b.known:
        return number(getattr(operator, name)(a.constant, b.constant))
    whole = [each for each in (a, b) if plain(each.type) == INT]
    if (
        len(whole) == 1
        and FLOAT in (plain(a.type), plain(b.type))
        and not (whole[0].known and abs(whole[0].constant) <= 2**53)
    ):
        # The order is 2 for NaN, which the float itself then shows to be neither less nor greater.
        real, sign = (b, "") if whole[0] is a else (a, "-")
        return f.let(BOOL, f"(isnan({real}) ? {real} : {sign}py_order_mixed({whole[0]}, {real})) {symbol} 0")
    return f.let(BOOL, f"{a} {symbol} {b}")


def identical(f: Frame, a: Value, b: Value) -> Value:
    for this, other in ((a, b), (b, a)):
        if this.type == CLASS_OF:
            return inspection.is_class(f, this, other)
        if this.type == NONE or isinstance(this.type, Function):
            if not is_open(other.type):
                return number(other.type == this.type)
            if other.type != ANY and this.type not in members(other.type):
                return number(False)
    if all(each.counted and not is_open(each.type) for each in (a, b)) or NONE in (a.type, b.type):
        return f.let(BOOL, f"{a} == {b}")
    if a.type == b.type == INT or a.type == b.type == FLOAT:
        raise Unsupported("`is` compares two numbers, for which CPython's answer is not defined", "use ==")
    return f.let(BOOL, f"py_is({f.any(a)}, {f.any(b)})")


def among(f: Frame, item: Value, options: Sequence[Value]) -> Value:
    if all(each.type == item.type and each.type in (INT, STR) for each in options):
        tests = [
            f"{item} == {each}" if item.type == INT else f"py_str_equal({item}, {each})" for each in options
        ]
        return f.let(BOOL, " || ".join(tests) or "false")
    choice = Choice(f)
    with f.scope():
        for each in options:
            f.reached()
            choice.option(truth(f, compare(f, ast.Eq, item, each)).code, lambda: number(True))
    choice.option("true", lambda: number(False))
    return choice.value()


def contains(f: Frame, container: Value, item: Value) -> Value:
    def within(each: Value) -> Value:
        type_ = each.type
        if calls.has_method(type_, "__contains__"):
            return truth(f, calls.method(f, each, "__contains__", item))
        if type_ in (STR, BYTES):
            return dispatch(f, item, lambda part: _in_text(f, each, part))
        if isinstance(type_, Dict | Set):
            return f.let(BOOL, f"{subscripts.find(f, each, item)} != NULL")
        if isinstance(type_, List) or is_tuple(type_):
            return f.run(BOOL, f"py_find(cx, {each}, {f.any(item)}, 0, INT64_MAX) >= 0")
        if (inner := standing.underlying(f, each)) is not each:
            return within(inner)
        if isinstance(type_, Function) and isinstance(type_.python, enum.EnumMeta):
            return contains(f, calls.use(f, list, each), item)
        if not iteration.is_iterable(type_):
            raise Mismatch(f"argument of type '{python_class(type_).__name__}' is not iterable")
        return calls.use(f, objects.is_among, item, each)

    return (
        calls.shared(f, "return b in a", container, item, otherwise=lambda: dispatch(f, container, within))
        if container.type == ANY
        else dispatch(f, container, within)
    )


def _in_text(f: Frame, text: Value, part: Value) -> Value:
    part = standing.underlying(f, part)
    if part.type == text.type:
        return f.let(BOOL, f"py_str_contains({text}, {part})")
    if text.type == BYTES and plain(part.type) in (INT, BOOL):
        f.require(f"(uint64_t){part} > 255", ValueError, "byte must be in range(0, 256)")
        return f.let(
            BOOL, f"memchr(PY_STR_OF({text})->data, (int){part}, (size_t)PY_STR_OF({text})->size) != NULL"
        )
    raise Mismatch(f"'in <string>' requires string as left operand, not '{python_class(part.type).__name__}'")
