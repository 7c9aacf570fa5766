"""Values that go to C, each as one Python expression."""

from dataclasses import dataclass, replace

from bindgen.backends.python.safe.context import number
from bindgen.backends.python.safe.reading import as_lambda
from bindgen.backends.python.safe.scope import Scope
from bindgen.backends.python.source import literal
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.slots import Input


@dataclass(frozen=True, slots=True)
class Written:
    """`text` gives the C value, or if `sized` a pair of that and a length."""

    text: str
    sized: bool = False

    @property
    def value(self) -> str:
        if not self.sized:
            return self.text
        return f"({self.text})[0]" if self.text.startswith("(0, 0) if") else f"{self.text}[0]"


def write(scope: Scope, given: Input, value: str, *, to: str | None = None) -> Written:
    """Converts `value`. What lies in place is written `to` an address, or else to memory of the call's."""
    written = _present(scope, given, value, to)
    if not shapes.is_nullable(given.shape):
        return written
    return Written(
        f"{'(0, 0)' if written.sized else 0} if {value} is None else {written.text}", written.sized
    )


def store(scope: Scope, given: Input, value: str, address: str) -> str:
    """Puts `value` at an address, and gives that."""
    if shapes.in_place(given.shape):
        return write(scope, given, value, to=address).value
    return f"{number(given.shape.ctype)}.store({address}, {write(scope, given, value).value})"


def reserve(scope: Scope, ctype: c.CType, *more: str) -> str:
    arguments = [str(scope.context.size(ctype)), *more, *scope.context.aligned(ctype)]
    return f"call.reserve({', '.join(arguments)})"


def _present(scope: Scope, given: Input, value: str, to: str | None) -> Written:
    context, shape, name = scope.context, given.shape, literal(given.label)
    if shapes.in_place(shape):
        to = to or reserve(scope, shape.ctype)
    match shape:
        case shapes.Scalar(c.Bool()) | shapes.Truth():
            return Written(f"1 if {value} else 0")
        case shapes.Choice(ctype, enum) if context.api.enums[enum].flags and ctype.signed:
            return Written(f"{number(ctype)}.cast({value})")
        case shapes.Scalar() | shapes.Choice():
            return Written(value)
        case shapes.Text():
            flags = {"wide": shape.encoding == "utf-16", "path": shape.path, "counted": shape.counted}
            head = f"_rt.put_text({to}, {_room(shape)}, " if to else "call.text("
            return Written(f"{head}{', '.join([value, name, *_flags(flags)])})", sized=True)
        case shapes.Items():
            return Written(_items(scope, given, shape, value, to), sized=True)
        case shapes.Handle(handle=handle):
            arguments = [value, context.type_name(handle), *([] if value == "self" else [name])]
            method = "consume" if given.consumed else _pin(given)
            return Written(
                f"call.{method}({', '.join(arguments + _flags({'always': given.consumed == 'always'}))})"
            )
        case shapes.Struct(struct=struct):
            return Written(f"{context.private('write', struct)}(call, {to}, {value})")
        case shapes.Boxed(inner=inner):
            return Written(store(scope, replace(given, shape=inner), value, reserve(scope, inner.ctype)))
        case shapes.Cursor():
            return Written(_cursor(scope, shape, value, name), sized=True)
    raise AssertionError(f"{shapes.described(shape)} cannot be written alone")


def _pin(given: Input) -> str:
    if given.invalidates:
        return "pin_invalidating"
    return "pin_exclusive" if given.exclusive else "pin_any_thread" if given.any_thread else "pin"


def _flags(flags: dict[str, bool]) -> list[str]:
    return [f"{name}=True" for name, wanted in flags.items() if wanted]


def _room(shape: shapes.Text | shapes.Items) -> int:
    count = shape.ctype.count if isinstance(shape.ctype, c.Array) else None
    return max((count or 0) - (isinstance(shape, shapes.Items) and shape.terminated), 0)


def _items(scope: Scope, given: Input, shape: shapes.Items, value: str, to: str | None) -> str:
    value = f"_rt.entries({value}, {literal(given.label)})" if shape.collection == "map" else value
    arguments = [*([to, str(_room(shape))] if to else []), value, literal(given.label)]
    element = shape.element
    if not shape.numeric:
        at, item = scope.local("at"), scope.local("item")
        stored = store(scope, replace(given, shape=element), item, at)
        arguments += [str(shape.stride), as_lambda([at, item], stored)]
        arguments += [] if to else scope.context.aligned(element.ctype)
        return f"{'_rt.put_items' if to else 'call.items'}({', '.join(arguments)})"
    pointer = c.resolved(shape.ctype)
    untyped = isinstance(pointer, c.Pointer) and isinstance(c.resolved(pointer.pointee), c.Void)
    if not (untyped and shape.stride == 1):
        is_char = isinstance(element.ctype, c.Int) and element.ctype.name == "char"
        arguments.append("_rt.UINT8" if is_char else number(element.ctype))
    if to:
        return f"_rt.put_numbers({', '.join(arguments)})"
    flags = {"writable": shape.writable, "terminated": shape.terminated, "retained": bool(given.retained_by)}
    return f"call.numbers({', '.join(arguments + _flags(flags))})"


def _cursor(scope: Scope, shape: shapes.Cursor, value: str, name: str) -> str:
    header = scope.context.header
    fields = {field.name: field for field in header.members(header.records[shape.record])}
    arguments = [value, name, reserve(scope, c.RecordType(shape.record)), f"data={fields[shape.data].offset}"]
    for role, field in (("length", fields[shape.length]), ("position", fields[shape.position])):
        arguments.append(f"{role}=({field.offset}, {number(field.type)})")
    return f"call.cursor({', '.join(arguments + _flags({'writable': shape.writable}))})"
