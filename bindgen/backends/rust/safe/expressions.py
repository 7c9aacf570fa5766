"""Contract expressions as Rust. Arithmetic is done in `i128`, so that nothing wraps."""

from bindgen.backends.rust.names import string
from bindgen.backends.rust.raw.constants import constant_type, float_literal
from bindgen.backends.rust.raw.types import primitive
from bindgen.backends.rust.safe.body import FUNCTION, LITERAL, WHOLE, Body, Value
from bindgen.model import ctype as c
from bindgen.model import expr as e

_CHECKED = {
    "*": "i128::checked_mul",
    "/": "i128::checked_div",
    "%": "i128::checked_rem",
    "<<": "rt::shift_left",
    ">>": "rt::shift_right",
}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def bounds(rust: str) -> range:
    """The values of an integer type. `usize` is taken at its widest."""
    bits = 64 if rust.endswith("size") else int(rust[1:])
    return range(1 << bits) if rust[0] == "u" else range(-(1 << bits - 1), 1 << bits - 1)


def is_integer(value: Value) -> bool:
    return value.rust[0] in "iu"


def as_number(value: Value, rust: str) -> str:
    """The value as this primitive, as a C cast would give it."""
    if value.rust == rust:
        return value.code
    if rust == "bool":
        return truth(value)
    if value.number is not None:
        if rust[0] == "f":
            return float_literal(value.number, rust)
        span = bounds(rust)
        return str((int(value.number) - span.start) % (span.stop - span.start) + span.start)
    if value.rust == FUNCTION:
        value = Value(f"{value.operand}.map_or(0, |function| function as usize)", "usize")
    elif value.is_pointer:
        value = Value(f"{value.operand}.addr()", "usize")
    if value.rust == "bool":
        return f"{rust}::from({value.code})"
    return value.code if value.rust == rust else f"{value.operand} as {rust}"


def fitted(body: Body, value: Value, rust: str, name: str) -> str:
    """The value as this integer, refused where it does not fit."""
    if value.number is not None or not is_integer(value) or rust[0] not in "iu":
        return as_number(value, rust)
    source, target = bounds(value.rust), bounds(rust)
    if target.start <= source.start and source.stop <= target.stop:
        return as_number(value, rust)
    return body.attempt(f"rt::fit::<{rust}, _>({value.code}, {string(name)})")


def truth(value: Value, wanted: bool = True) -> str:
    if value.rust == "bool":
        return value.code if wanted else f"!{value.operand}"
    if value.number is not None:
        return str(bool(value.number) == wanted).lower()
    if value.rust == FUNCTION:
        return f"{value.operand}.{'is_some' if wanted else 'is_none'}()"
    if value.is_pointer:
        return f"{'!' * wanted}{value.operand}.is_null()"
    return f"{value.operand} {'!=' if wanted else '=='} 0{'.0' * (value.rust[0] == 'f')}"


def as_pointer(value: Value, rust: str, *, explicit: bool = False) -> str:
    """The value as this pointer type. Unless `explicit`, it must stand where that type is expected."""
    access, _, pointee = rust.partition(" ")
    suffix, named = "_mut" * (access == "*mut"), f"::<{pointee}>" * explicit
    if value.number == 0:
        return f"ptr::null{suffix}{named}()"
    if not value.is_pointer:
        return f"ptr::with_exposed_provenance{suffix}{named}({as_number(value, 'usize')})"
    had, _, was = value.rust.partition(" ")
    change = "" if was == pointee else f".cast{named}()"
    if had != access and (explicit or suffix):
        change = f".cast_{access[1:]}(){change}"
    return value.operand + change if change else value.code


def convert(body: Body, value: Value, ctype: c.CType, *, explicit: bool = False) -> str:
    """The value where C wants this type."""
    context = body.context
    if isinstance(c.resolved(ctype), c.RecordType | c.Array):
        if value.rust == WHOLE and value.ctype and context.exact(value.ctype) != context.exact(ctype):
            # An array of arrays is shown as one run of numbers.
            return f"mem::transmute::<{context.spell(value.ctype)}, {context.spell(ctype)}>({value.code})"
        if value.rust == WHOLE or value.place:
            return value.place or value.code
        return f"{value.operand}.cast::<{context.spell(ctype)}>().read_unaligned()"
    if context.types.is_function(ctype):
        if value.number == 0:
            return "None"
        if value.rust == FUNCTION and value.ctype and context.exact(value.ctype) == context.exact(ctype):
            return value.code
        if value.rust == FUNCTION and value.ctype:
            return f"mem::transmute::<{context.spell(value.ctype)}, {context.spell(ctype)}>({value.code})"
        return f"mem::transmute::<usize, {context.spell(ctype)}>({as_number(value, 'usize')})"
    if number := primitive(ctype):
        return as_number(value, number)
    rust = context.exact(ctype)
    return as_pointer(value, rust if rust[0] == "*" else "*mut c_void", explicit=explicit)


def load(body: Body, address: Value, ctype: c.CType) -> Value:
    """The C value of what lies at an address."""
    exact = body.context.exact
    if isinstance(c.resolved(ctype), c.RecordType | c.Array):
        return address
    if address.place and address.ctype and exact(address.ctype) == exact(ctype):
        return body.typed(address.place, ctype)
    access = address.rust.partition(" ")[0] if address.is_pointer else "*const"
    pointer = Value(as_pointer(address, f"{access} {exact(ctype)}", explicit=True), access)
    return body.typed(f"{pointer.operand}.read_unaligned()", ctype)


def member(body: Body, record: str, holder: str, name: str) -> Value:
    """The C value of a field of the record at the place `holder`."""
    found = body.context.records[record].places[name]
    place, ctype = holder + found.path, found.field.type
    if found.getter:
        return body.typed(f"{place}.{found.getter}()", ctype)
    if isinstance(c.resolved(ctype), c.RecordType | c.Array):
        return Value(f"&raw const {place}", f"*const {body.context.exact(ctype)}")
    return body.typed(place, ctype)


def link(body: Body, path: e.HandlePath) -> str:
    context = body.context
    parents = (context.api.handles[context.traits.named(each)].c_name for each in path.via)
    return body.links[path.param] + "".join(f".parent({string(each)})" for each in parents)


def call(body: Body, function: str, arguments: list[Value]) -> Value:
    context = body.context
    if function not in context.plan.native.functions:
        assert function == "free", function
        return Value(f"rt::free({as_pointer(arguments[0], '*mut c_void')})", "()")
    native = context.plan.native.functions[function]
    passed = [convert(body, value, each.type) for value, each in zip(arguments, native.params, strict=False)]
    passed += [value.code for value in arguments[len(passed) :]]
    # A variadic function that is loaded lazily is first asked for.
    callee = context.function(function) + "()" * (context.lazy and native.type.variadic)
    return body.typed(f"{callee}({', '.join(passed)})", native.result.type)


def call_on(body: Body, expr: e.Call, subject: Value) -> str:
    """A statement that calls a destructor or the like on `subject`."""
    inner = body.nested()
    inner.values[e.SELF] = subject
    return f"{evaluate(inner, expr).code};"


def condition(body: Body, expr: e.Expr, wanted: bool = True) -> str:
    """Whether the expression's truth is `wanted`."""
    match expr:
        case e.Unary("!", operand):
            return condition(body, operand, not wanted)
        case e.Binary("&&" | "||" as operator, left, right):
            joiner = "&&" if (operator == "&&") == wanted else "||"
            other, neutral = ("||", "true") if joiner == "&&" else ("&&", "false")
            sides = [side for each in (left, right) if (side := condition(body, each, wanted)) != neutral]
            # A constant decides alone, unless the side before it has a call to make.
            decisive = [side for side in sides if side in ("true", "false")]
            if decisive and (sides[0] == decisive[0] or not any(isinstance(x, e.Call) for x in e.walk(left))):
                return decisive[0]
            if len(sides) < 2:
                return sides[0] if sides else neutral
            return f" {joiner} ".join(f"({side})" if other in side else side for side in sides)
        case e.Binary(operator, left, right) if operator in e.COMPARISONS:
            operator = operator if wanted else _OPPOSITE[operator]
            return _compare(operator, evaluate(body, left), evaluate(body, right))
    return truth(evaluate(body, expr), wanted)


def _compare(operator: str, left: Value, right: Value) -> str:
    if left.number is not None and right.number is not None:
        order = "<" if left.number < right.number else ">" if left.number > right.number else "="
        return str(order != "=" if operator == "!=" else order in operator).lower()
    for value, other in ((left, right), (right, left)):
        if other.number == 0 and operator in ("==", "!=") and not is_integer(value):
            return truth(value, operator == "!=")
    rust = (
        "f64" if "f" in (left.rust[0], right.rust[0]) and FUNCTION not in (left.rust, right.rust) else "i128"
    )
    for value, other in ((left, right), (right, left)):
        if is_integer(value) and value.number is None:
            span = bounds(value.rust)
            # A comparison with a type's own limit would draw a warning.
            inside = span if operator in ("==", "!=") else span[1:-1]
            if (other.number in inside) if isinstance(other.number, int) else other.rust == value.rust:
                rust = value.rust
    return f"{_side(left, rust)} {operator} {_side(right, rust)}"


def _side(value: Value, rust: str) -> str:
    code = as_number(value, rust)
    return code if value.number is not None else Value(code, rust).operand


def _number(body: Body, number: e.Number) -> Value:
    constant = body.context.header.constants.get(number.constant or "")
    if constant and (rust := primitive(constant_type(body.context.types, constant))):
        return Value(f"sys::{body.context.types.constants[constant.name]}", rust, number=number.value)
    return Value(str(number.value), LITERAL, number=number.value)


def _member(body: Body, expr: e.Member) -> Value:
    base, spelled = evaluate(body, expr.base), body.context.spell(c.RecordType(expr.record))
    if base.place and base.rust.endswith(f" {spelled}"):
        return member(body, expr.record, base.place, expr.field.name)
    found = member(body, expr.record, "record", expr.field.name)
    pointer = Value(as_pointer(base, f"*const {spelled}", explicit=True), "*")
    zero = "mem::zeroed()" if found.ctype else "ptr::null()"
    return Value(f"{pointer.operand}.as_ref().map_or({zero}, |record| {found.code})", found.rust, found.ctype)


def _choice(body: Body, expr: e.Conditional) -> Value:
    then, otherwise = evaluate(body, expr.then), evaluate(body, expr.otherwise)
    pointer = next((each for each in (then, otherwise) if each.is_pointer), None)
    rust = pointer.rust if pointer else then.rust if then.rust == otherwise.rust != LITERAL else "i128"
    first, second = (
        as_pointer(each, rust, explicit=True) if pointer else as_number(each, rust)
        for each in (then, otherwise)
    )
    if rust == "i128" and then.number is not None:
        first += "_i128"
    return Value(f"if {condition(body, expr.condition)} {{ {first} }} else {{ {second} }}", rust, then.ctype)


def _arithmetic(body: Body, operator: str, left: Value, right: Value) -> Value:
    if operator in "*/" and right.number == 1:
        return left
    if operator in _CHECKED:
        arguments = f"{as_number(left, 'i128')}, {as_number(right, 'i128')}"
        return Value(body.attempt(f"rt::checked({_CHECKED[operator]}({arguments}))"), "i128")
    first = _side(left, "i128") + "_i128" * (left.number is not None and right.number is not None)
    return Value(f"{first} {operator} {_side(right, 'i128')}", "i128")


def evaluate(body: Body, expr: e.Expr) -> Value:
    match expr:
        case e.Number():
            return _number(body, expr)
        case e.Raw(e.DATA_FOLDER):
            return Value(body.attempt("rt::data_folder()"), "*const c_char")
        case e.Dimension(name, axis):
            return Value(f"{body.tensors[name]}.sizes()[{axis}]", "usize")
        case e.Raw(name):
            return body.values[name]
        case e.Length(name):
            return Value(body.lengths[name], "usize")
        case e.Load(address, ctype):
            return load(body, evaluate(body, address), ctype)
        case e.Member():
            return _member(body, expr)
        case e.Ancestor(path):
            return (
                Value(f"{link(body, path)}.address", "*mut c_void") if path.via else body.values[path.param]
            )
        case e.Call(function, arguments):
            return call(body, function, [evaluate(body, each) for each in arguments])
        case e.Conditional():
            return _choice(body, expr)
        case e.Unary("-" | "~" as operator, operand):
            value = evaluate(body, operand)
            if isinstance(value.number, int):
                return _number(body, e.Number(-value.number if operator == "-" else ~value.number))
            return Value(f"{operator.replace('~', '!')}{_side(value, 'i128')}", "i128")
        case e.Binary(operator, left, right) if operator not in (*e.COMPARISONS, "&&", "||"):
            return _arithmetic(body, operator, evaluate(body, left), evaluate(body, right))
    return Value(condition(body, expr), "bool")
