"""Reading and writing the fields of records."""

from bindgen.compiler.script import records
from bindgen.compiler.script.conversions import convert, narrowed
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.types import ANY, NEVER, NONE, Function, Held, members
from bindgen.compiler.script.values import Value


def _bit(slot: int) -> str:
    return f"(UINT64_C(1) << {slot % 64})"


def is_set(f: Frame, owner: Value, name: str) -> str:
    field = records.fields_of(f.program, owner.type).get(name)
    if not field or field.type == NEVER:
        return "false"
    if field.type.held is Held.REF and field.type != ANY and NONE not in members(field.type):
        return f"PY_FIELD({owner}, {field.slot}).o"
    return f"(PY_RECORD_OF({owner})->assigned & {_bit(field.slot)})"


def read(f: Frame, owner: Value, name: str, missing: str | None, borrow: bool = False) -> Value:
    """`missing` raises if it has no value. To `borrow` it, no other code may run meanwhile."""
    field = records.fields_of(f.program, owner.type).get(name)
    if not field or field.type == NEVER:
        f.fail(missing or 'py_raise(cx, &py_AttributeError, "an attribute has no value")')
    if missing:
        f.check(f"!{is_set(f, owner, name)}", missing)
    place = f"PY_FIELD({owner}, {field.slot}).{field.type.held.member}"
    if field.type == NONE or isinstance(field.type, Function):
        return narrowed(f, Value(ANY, place), field.type)
    return Value(field.type, place) if borrow and field.type.held is Held.REF else f.hold(field.type, place)


def write(f: Frame, owner: Value, name: str, value: Value, new: bool = False) -> None:
    """A `new` record is not yet shared."""
    type_ = records.learn_field(f.program, owner.type, name, value.type)
    slot = records.fields_of(f.program, owner.type)[name].slot
    value = convert(f, value, type_)
    place = f"PY_FIELD({owner}, {slot}).{type_.held.member}"
    if not new:
        f.emit(f"py_will_change(cx, {owner});")
    f.emit(f"PY_RECORD_OF({owner})->assigned |= {_bit(slot)};")
    f.emit(f"py_replace(cx, &{place}, {f.owned(value)});" if value.counted else f"{place} = {value};")
