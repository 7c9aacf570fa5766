"""Making containers, and adding to them."""

from collections.abc import Sequence

from bindgen.compiler.script import calls
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import convert, expose, storable
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import bounded, firm, join_all, plain
from bindgen.compiler.script.library.declare import UNKNOWN
from bindgen.compiler.script.types import (
    ANY,
    NEVER,
    STR,
    Container,
    Dict,
    Function,
    List,
    Scalar,
    Set,
    Tuple,
    Type,
    parts,
)
from bindgen.compiler.script.values import Spread, Value


def unmade(items: Sequence[Value]) -> Value:
    """A tuple that may be taken apart again before it needs to exist."""
    return Value(Tuple(tuple(firm(each.type) for each in items)), "", parts=tuple(items))


def made(f: Frame, value: Value) -> Value:
    return value if value.code or not isinstance(value.type, Tuple) else tuple_of(f, value.parts or ())


def tuple_of(f: Frame, items: Sequence[Value]) -> Value:
    if any(isinstance(each, Spread) for each in items):
        return calls.use(f, tuple, list_of(f, items))
    items = [made(f, each) for each in items]
    known = tuple(each.constant for each in items) if all(each.known for each in items) else UNKNOWN
    type_ = bounded(Tuple(tuple(firm(each.type) for each in items)))
    if not isinstance(type_, Tuple):
        return convert(f, calls.use(f, tuple, list_of(f, [convert(f, each, ANY) for each in items])), ANY)
    if (
        isinstance(known, tuple)
        and len(known) <= 16
        and not any(isinstance(each.type, Function | Tuple) for each in items)
    ):
        shared = constant(f, f.program.folded.setdefault(repr(known), known))
        return Value(shared.type, shared.code, known, parts=tuple(items))
    given = [convert(f, each, wanted) for each, wanted in zip(items, type_.items, strict=True)]
    record = f.run(type_, f"py_record_new(cx, {f.describe(type_)})")
    for at, each in enumerate(given):
        f.emit(f"PY_FIELD({record}, {at}).{each.type.held.member} = {f.owned(each)};")
    return Value(
        type_,
        record.code,
        known,
        temporary=True,
        parts=tuple(Value(each.type, each.code, each.constant, parts=each.parts) for each in given),
    )


def empty(f: Frame, type_: Container, room: object = 0) -> Value:
    """It holds at least what `type_` does."""
    made_ = bounded(f.known.sited(type_, f.site))
    call = (
        f"py_list_new(cx, {f.describe(made_)}, {room})"
        if isinstance(made_, List)
        else f"py_dict_new(cx, {f.describe(made_)})"
    )
    return f.run(made_, call)


def _joined(types: Sequence[Type]) -> Type:
    return (
        types[0]
        if types and all(each == types[0] and isinstance(each, Scalar) for each in types)
        else join_all([plain(each) for each in types])
    )


def _item_type(items: Sequence[Value]) -> Type:
    return _joined([parts(each.type)[0] if isinstance(each, Spread) else each.type for each in items])


def list_of(f: Frame, items: Sequence[Value], python: type = list) -> Value:
    room = " + ".join(f"PY_LIST_OF({each})->size" for each in items if isinstance(each, Spread))
    result = empty(f, List(_item_type(items), python), f"{len(items)} + {room}" if room else len(items))
    for each in items:
        if isinstance(each, Spread):
            extend(f, result, each)
        else:
            add(f, result, each)
    return Value(result.type, result.code, temporary=True, parts=None if room else tuple(items))


def set_of(f: Frame, items: Sequence[Value]) -> Value:
    if any(isinstance(each, Spread) for each in items):
        return calls.use(f, set, list_of(f, items))
    result = empty(f, Set(_item_type(items)))
    for each in items:
        add(f, result, each)
    return result


def dict_of(f: Frame, pairs: Sequence[tuple[Value | None, Value]]) -> Value:
    """With no key, a value is a dict whose pairs are added."""
    keys = [key.type if key else _part(value.type, 0) for key, value in pairs]
    values = [value.type if key else _part(value.type, 1) for key, value in pairs]
    result = empty(f, Dict(_joined(keys), _joined(values)))
    for key, value in pairs:
        if key:
            put(f, result, key, value)
        else:
            calls.method(f, result, "update", value)
    return result


def _part(mapping: Type, at: int) -> Type:
    return parts(mapping)[at] if isinstance(mapping, Dict) else NEVER


def add(f: Frame, container: Value, item: Value, last_use: bool = False) -> None:
    """To a list or a set."""
    item = _item(f, container, 0, item)
    if isinstance(container.type, List) and container.type.item != ANY:
        f.check(
            f"!py_list_push(cx, {container}, PY_{item.type.held.member.upper()}({f.owned(item, last_use)}))"
        )
    else:
        function = "py_list_append" if isinstance(container.type, List) else "py_set_add"
        f.emit(f"{function}(cx, {container}, {f.any(item)});")
        f.check()


def _item(f: Frame, container: Value, part: int, item: Value) -> Value:
    """The runtime boxes a number itself, if the container needs that."""
    if parts(container.type)[part] == ANY and not item.counted:
        admit(f, container, part, item.type)
        return item
    return storable(f, container.type, part, item)


def stored(f: Frame, container: Value, part: int, item: Value) -> str:
    """A `py_value` for the runtime to store."""
    return f.any(_item(f, container, part, item))


def put(f: Frame, mapping: Value, key: Value, value: Value) -> None:
    f.emit(f"py_dict_set(cx, {mapping}, {stored(f, mapping, 0, key)}, {stored(f, mapping, 1, value)});")
    f.check()


def admit(f: Frame, container: Value, part: int, type_: Type) -> None:
    """Makes sure that a container can hold what the runtime is about to copy into it."""
    if type_ != NEVER:
        lines, f.lines = f.lines, []
        try:
            with f.scope():
                storable(f, container.type, part, Value(type_, "0"))
        finally:
            f.lines = lines
        if parts(container.type)[part] == ANY:
            expose(f, type_)


def extend(f: Frame, container: Value, sequence: Value) -> None:
    for part in parts(sequence.type):
        admit(f, container, 0, part)
    f.emit(f"py_list_extend(cx, {container}, {sequence});")
    f.check()


def joined(f: Frame, texts: Sequence[Value]) -> Value:
    if all(each.known for each in texts):
        return f.program.constants.text("".join(each.constant for each in texts))
    return (
        texts[0]
        if len(texts) == 1
        else f.run(STR, f"py_str_concat(cx, {len(texts)}, (py_ref[]){{{', '.join(map(str, texts))}}})")
    )
