"""Reading, assigning and deleting items and slices."""

from collections import Counter
from functools import partial

from bindgen.compiler.script import calls, standing
from bindgen.compiler.script.constants import constant, static
from bindgen.compiler.script.conversions import (
    convert,
    fresh,
    item_of,
    loaded,
    loosen,
    narrowed,
    place_in,
    storable,
)
from bindgen.compiler.script.dispatch import Choice, dispatch, is_open
from bindgen.compiler.script.frame import Closure, Frame
from bindgen.compiler.script.joining import is_tuple, join_all, plain
from bindgen.compiler.script.library.containers import Slice
from bindgen.compiler.script.operations import building, iteration
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    BYTES,
    INT,
    NEVER,
    NONE,
    STR,
    Array,
    Dict,
    Function,
    Held,
    Instance,
    List,
    Type,
    has_default,
    members,
    parts,
    python_class,
)
from bindgen.compiler.script.values import NOTHING, SLICE, Value, number

_OUTSIDE = "list assignment index out of range"


def is_plain(type_: Type) -> bool:
    """Whether indexing it by a number or a str runs none of the user's code."""
    return (
        type_ in (STR, BYTES)
        or isinstance(type_, List | Array)
        or is_tuple(type_)
        or (isinstance(type_, Dict) and type_.key in (STR, INT) and not type_.factory)
    )


def is_mapping(type_: Type) -> bool:
    return isinstance(type_, Dict)


def find(f: Frame, mapping: Value, key: Value) -> str:
    """A `py_pair *` of a dict or set, until that next changes."""
    name = f.unique("pair")
    f.pairs.append(name)
    if parts(mapping.type)[0] == plain(key.type) and key.type in (STR, INT):
        f.emit(f"{name} = py_dict_find_{key.type}({mapping}, {key});")
    else:
        f.emit(f"{name} = py_dict_find(cx, {mapping}, {f.any(key)});")
        f.check()
    return name


def held(f: Frame, mapping: Value, pair: str, part: int = 1) -> Value:
    slot, real = (("key", "key"), ("value", "item"))[part]
    return loaded(f, parts(mapping.type)[part], f"{pair}->{slot}", f"{mapping}->type->{real}")


def position(f: Frame, container: Value, key: Value) -> Value:
    key = standing.underlying(f, key)
    if key.type != ANY and not any(plain(each) in (INT, BOOL, NONE) for each in members(key.type)):
        raise Mismatch(
            f"{python_class(container.type).__name__} indices must be integers or slices, "
            f"not '{python_class(key.type).__name__}'"
        )
    return convert(f, key, INT)


def span(f: Frame, container: Value, key: Value, size: str) -> str:
    bounds = []
    for each in key.parts or ():
        if each.type == NONE or not is_open(each.type):
            bounds.append("PY_OPEN" if each.type == NONE else f"py_given({position(f, container, each)})")
        else:
            bounds.append(
                dispatch(
                    f,
                    each,
                    lambda one: Value(
                        INT, "PY_OPEN" if one.type == NONE else f"py_given({position(f, container, one)})"
                    ),
                ).code
            )
    name = f.unique("span")
    f.spans.append(name)
    f.emit(f"{name} = py_span_of(cx, {size}, {', '.join(bounds)});")
    if bounds[2] != "PY_OPEN":
        f.check()
    return name


def _checked(f: Frame, container: Value, key: Value, size: str, message: str) -> Value:
    at = f.let(INT, position(f, container, key).code)
    f.require(f"!py_index(&{at}, {size})", IndexError, message)
    return at


def get(f: Frame, container: Value, key: Value, borrow: bool = False) -> Value:
    def each() -> Value:
        return dispatch(f, container, lambda one: _get(f, one, key, borrow and one is container))

    return (
        calls.shared(f, "return a[b]", container, key, otherwise=each)
        if container.type == ANY and key.code
        else each()
    )


def _get(f: Frame, container: Value, key: Value, borrow: bool) -> Value:
    type_ = container.type
    if calls.has_method(type_, "__getitem__"):
        return calls.method(f, container, "__getitem__", key)
    if isinstance(type_, Function) and hasattr(type_.python, "_member_map_"):
        return get(f, constant(f, container.constant._member_map_), key)
    if isinstance(type_, Function) and key.known:
        return static(f, container.constant[key.constant])
    if isinstance(type_, Dict):
        return _look_up(f, container, key)
    if (inner := standing.underlying(f, container)) is not container:
        return _get(f, inner, key, False)
    if Instance(Slice) in members(key.type):
        return dispatch(f, key, lambda each: _get(f, container, standing.as_bounds(f, each), False))
    if type_ in (STR, BYTES):
        size = f"PY_STR_OF({container})->size"
        if key.type == SLICE:
            return f.run(type_, f"py_str_slice(cx, {container}, {span(f, container, key, size)})")
        code = f"py_char({container}, {_checked(f, container, key, size, 'string index out of range')})"
        return f.let(INT, code) if type_ == BYTES else f.run(STR, f"py_str_of_char(cx, {code})")
    if (types := iteration.fixed_types(f, type_)) is not None:
        return _of_tuple(f, container, types, key)
    if not isinstance(type_, List):
        raise Mismatch(f"'{python_class(type_).__name__}' object is not subscriptable")
    size = f"PY_LIST_OF({container})->size"
    if key.type == SLICE:
        return fresh(f, f.run(type_, f"py_list_slice(cx, {container}, {span(f, container, key, size)})"))
    at = _checked(f, container, key, size, f"{type_.python.__name__} index out of range")
    if borrow and type_.item.held is Held.REF and type_.item not in (ANY, NEVER, NONE):
        return Value(type_.item, place_in(container, at, Held.REF))
    return item_of(f, container, at)


def _of_tuple(f: Frame, container: Value, types: list[Type], key: Value) -> Value:
    if key.type == SLICE:
        if all(
            each.known and each.type in (INT, NONE) and each.constant != 0 for each in (key.parts or ())[2:]
        ) and all(each.known and each.type in (INT, NONE) for each in key.parts or ()):
            return building.tuple_of(
                f,
                (iteration.fixed_items(f, container) or [])[
                    slice(*(each.constant for each in key.parts or ()))
                ],
            )
        return _get(f, convert(f, container, List(join_all(types), tuple)), key, False)
    if key.known and key.type in (INT, BOOL):
        if not -len(types) <= key.constant < len(types):
            f.throw(IndexError, "tuple index out of range")
        return iteration.field(f, container, types, key.constant % len(types))
    at = _checked(f, container, key, str(len(types)), "tuple index out of range")
    return iteration.any_field(f, container, types, at.code)


def _look_up(f: Frame, mapping: Value, key: Value) -> Value:
    type_ = mapping.type
    assert isinstance(type_, Dict)
    pair = find(f, mapping, key)
    absent = f"py_raise_with(cx, &py_KeyError, {f.any(key)})"
    hidden = f.known.hidden_defaults() if type_.item == ANY else []
    if not has_default(type_) and not hidden:
        f.check(f"!{pair}", absent)
        return held(f, mapping, pair)

    def from_hidden(real: Type) -> Value:
        with f.part(real):
            return convert(f, _look_up(f, narrowed(f, mapping, real), key), ANY)

    def missing() -> Value:
        factory = type_.factory
        if not factory:
            return number(0)
        with f.part("missing"):
            value = calls.call(
                f,
                Value(factory, f"PY_DICT_OF({mapping})->factory")
                if isinstance(factory, Closure)
                else static(f, factory),
            )

        building.put(f, mapping, key, value)
        return value

    choice = Choice(f, exact=True)
    choice.option(pair, lambda: held(f, mapping, pair))
    for real in [] if has_default(type_) else hidden:
        choice.option(f"{mapping}->type == {f.describe(real)}", partial(from_hidden, real))
    choice.option("true", missing if has_default(type_) else lambda: f.fail(absent))
    return choice.value()


def put(f: Frame, container: Value, key: Value, value: Value) -> None:
    def each() -> Value:
        return dispatch(f, container, lambda one: _put(f, one, key, value))

    loosen(f, container, [value])
    if container.type == ANY and key.code:
        calls.shared(f, "a[b] = c", container, key, value, otherwise=each)
    else:
        each()


def _changeable(container: Value, what: str) -> List:
    if not isinstance(container.type, List) or is_tuple(container.type):
        raise Mismatch(f"'{python_class(container.type).__name__}' object does not support item {what}")
    return container.type


def _put(f: Frame, container: Value, key: Value, value: Value) -> Value:
    if calls.has_method(container.type, "__setitem__"):
        calls.method(f, container, "__setitem__", key, value)
        return NOTHING
    if isinstance(container.type, Dict):
        building.put(f, container, key, value)
        return NOTHING
    item, size = _changeable(container, "assignment").item, f"PY_LIST_OF({container})->size"
    if key.type == SLICE:
        with f.part("slice"):
            value = value if isinstance(value.type, List) else calls.use(f, list, value)
        building.admit(f, container, 0, parts(value.type)[0])
        f.emit(f"py_will_change(cx, {container});")
        f.emit(f"py_list_assign(cx, {container}, {span(f, container, key, size)}, {value});")
        f.check()
    elif item == ANY:
        at = position(f, container, key)
        f.emit(f"py_list_set(cx, {container}, {at}, {building.stored(f, container, 0, value)});")
        f.check()
    else:
        value = storable(f, container.type, 0, value)
        f.emit(f"py_will_change(cx, {container});")
        at = _checked(f, container, key, size, _OUTSIDE)
        place = place_in(container, at, item.held)
        f.emit(f"py_replace(cx, &{place}, {f.owned(value)});" if value.counted else f"{place} = {value};")
    return NOTHING


def delete(f: Frame, container: Value, key: Value) -> None:
    def deleted(each: Value) -> Value:
        if calls.has_method(each.type, "__delitem__"):
            calls.method(f, each, "__delitem__", key)
        elif isinstance(each.type, Dict):
            found = f.run(BOOL, f"py_dict_discard(cx, {each}, {f.any(key)})")
            if each.type.python is not Counter:
                f.check(f"!{found}", f"py_raise_with(cx, &py_KeyError, {f.any(key)})")
        else:
            _changeable(each, "deletion")
            size = f"PY_LIST_OF({each})->size"
            f.emit(f"py_will_change(cx, {each});")
            chosen = (
                span(f, each, key, size)
                if key.type == SLICE
                else f"(py_span){{{_checked(f, each, key, size, _OUTSIDE)}, 1, 1}}"
            )
            f.emit(f"py_list_delete(cx, {each}, {chosen});")
        return NOTHING

    dispatch(f, container, deleted)
