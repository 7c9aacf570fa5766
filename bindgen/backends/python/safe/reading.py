"""Values that come from C, each as one Python expression."""

import re
from dataclasses import replace

from bindgen.backends.python.safe.context import number
from bindgen.backends.python.safe.hints import is_bytes, is_filled
from bindgen.backends.python.safe.scope import Code, Rank, Scope
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.slots import Output


def read(scope: Scope, shape: shapes.Shape, value: Code, *, field: bool = False) -> str:
    """What the safe layer shows for the C `value`. A `field` has its numbers in a list."""
    context = scope.context
    match shape:
        case shapes.Scalar(c.Bool()) | shapes.Truth():
            condition = re.fullmatch(r"1 if ([\w.]+ (?:[!=<>]=|[<>]|in) [\w.(), -]+) else 0", value.text)
            return (
                condition[1]
                if condition and " if " not in condition[1]
                else f"{value.within(Rank.BIT_OR)} != 0"
            )
        case shapes.Scalar():
            return value.text
        case shapes.Choice(ctype, enum):
            # Python's flags are never negative.
            unsigned = context.api.enums[enum].flags and ctype.signed
            bits = f"{number(replace(ctype, signed=False))}.cast({value.text})" if unsigned else value.text
            return f"{context.type_name(enum)}({bits})"
        case shapes.Struct(struct=struct, dispose=dispose):
            at = scope.freeing(dispose, value.text) if dispose else value.text
            return f"{context.private('read', struct)}(call, {at})"
        case shapes.Tensor(memory=None):
            return scope.tensors[value.text]
        case shapes.Tensor(dtype=dtype):  # `release` has seen to its memory.
            return f'_tensors.read({value.text}, {scope.dimensions(shape)}, "{dtype}")'
        case shapes.Text() | shapes.Items() | shapes.Boxed() | shapes.Handle():
            if not shape.nullable:
                return _pointed(scope, shape, value.text, field)
            name, test = scope.tested(value.text, "address")
            return f"{_pointed(scope, shape, name, field)} if {test} else None"
    raise AssertionError(f"{shapes.described(shape)} cannot be read alone")


def read_at(scope: Scope, shape: shapes.Shape, address: str, *, field: bool = False) -> str:
    stored = (
        Code(address, Rank.SUM) if shapes.in_place(shape) else Code(f"{number(shape.ctype)}.load({address})")
    )
    return read(scope, shape, stored, field=field)


def release(scope: Scope, output: Output) -> str:
    """A statement after which the frame frees an output, which may be null, as it ends."""
    shape, value = output.shape, scope.code(output.source)
    if isinstance(shape, shapes.Text | shapes.Tensor) and isinstance(shape.memory, shapes.Freed):
        return scope.freeing(shape.memory.free, value.text)
    if isinstance(shape, shapes.Text | shapes.Items | shapes.Boxed | shapes.Handle):
        shape = replace(shape, nullable=True)
    return f"_ = {read(scope, shape, value)}"


def _pointed(
    scope: Scope, shape: shapes.Text | shapes.Items | shapes.Boxed | shapes.Handle, address: str, field: bool
) -> str:
    if isinstance(shape, shapes.Handle):
        return _handle(scope, shape, address)
    if isinstance(shape.memory, shapes.Freed):
        address = scope.freeing(shape.memory.free, address)
    if isinstance(shape, shapes.Boxed):
        return read_at(
            scope, shape.inner, address if shape.nullable else f"_rt.present({address})", field=field
        )
    room = shape.ctype.count if isinstance(shape.ctype, c.Array) else None
    if isinstance(shape, shapes.Items):
        return _items(scope, shape, address, room, field)
    arguments = [address, *([scope.value(shape.count)] if shape.count else [])]
    arguments += [f"limit={room}"] * bool(room) + ["wide=True"] * (shape.encoding == "utf-16")
    return f"_rt.read_{'path' if shape.path else 'text'}({', '.join(arguments)})"


def _items(scope: Scope, shape: shapes.Items, address: str, room: int | None, field: bool) -> str:
    if shape.terminated:
        name, address = scope.tested(address, "address")
        count = f"_rt.count_to_zero({name}, {shape.stride}{f', {room}' if room else ''})"
    elif shape.count is None:
        count = str(room or 0)
    else:
        count = scope.value(shape.count)
        count = f"min({count}, {room})" if room and count != str(room) else count
    if not shape.numeric:
        at = scope.local("at")
        element = read_at(scope, shape.element, at, field=field)
        items = f"_rt.read_items({address}, {count}, {shape.stride}, {as_lambda([at], element)})"
        return items if shape.collection == "list" else f"_rt.as_{shape.collection}({items})"
    reader = "call.lent" if is_filled(shape) else "_rt.read"
    if is_bytes(shape):
        return f"{reader}_bytes({address}, {count})"
    numbers = f"{reader}_array({address}, {count}, {number(shape.element.ctype)})"
    return f"{numbers}.tolist()" if field and not is_filled(shape) else numbers


def as_lambda(parameters: list[str], body: str) -> str:
    """A lambda, or just the function that it would pass its parameters to."""
    listed = ", ".join(parameters)
    callee, _, rest = body.partition("(")
    if rest == f"{listed})" and " " not in callee and not callee.startswith("_c."):
        return callee
    return f"lambda{' ' * bool(listed)}{listed}: {body}"


def _handle(scope: Scope, shape: shapes.Handle, address: str) -> str:
    arguments = [scope.context.type_name(shape.handle), address]
    match shape.ownership:
        case shapes.Owned(dependencies, retain, guard):
            method = "own"
            arguments += [*map(scope.handle, dependencies), *["retain=True"] * retain]
            arguments += [f"guard={scope.objects[guard]}"] if guard in scope.objects else []
        case shapes.Borrowed(lender, brief):
            method = "borrow"
            arguments += [scope.handle(lender), *["brief=True"] * brief]
        case shapes.Static():
            method = "static"
        case _:
            method = "lend"
    return f"call.{method}({', '.join(arguments)})"
