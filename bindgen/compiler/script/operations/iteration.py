"""Taking items one at a time, and unpacking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bindgen.compiler.script import calls, records
from bindgen.compiler.script.code import Label
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import common_type, convert, item_of, loaded, narrowed
from bindgen.compiler.script.dispatch import Choice, attempt, dispatch, is_open
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.joining import join_all
from bindgen.compiler.script.library import objects
from bindgen.compiler.script.operations import building, subscripts
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    BYTES,
    INT,
    NEVER,
    NONE,
    STR,
    Dict,
    Function,
    Held,
    Instance,
    Iterator,
    List,
    Set,
    Tuple,
    Type,
    members,
    parts,
    python_class,
)
from bindgen.compiler.script.values import Value, number

# Compiles one step, which gives the next item or goes to the label. The item may be a tuple that is not made.
Cursor = Callable[[Label], Value]


def fixed_types(f: Frame, type_: Type) -> list[Type] | None:
    if isinstance(type_, Instance) and records.is_named_tuple(type_.python):
        f.describe(type_)
        return list(f.known.about(type_).values())
    return list(type_.items) if isinstance(type_, Tuple) else None


def field(f: Frame, record: Value, types: list[Type], at: int) -> Value:
    if record.parts and (record.parts[at].known or not record.code):
        return record.parts[at]
    if types[at] == NEVER:
        f.throw(TypeError, "a tuple's item has no value")
    place = f"PY_FIELD({record}, {at}).{types[at].held.member}"
    return (
        narrowed(f, Value(ANY, place), types[at])
        if isinstance(types[at], Function)
        else f.hold(types[at], place)
    )


def any_field(f: Frame, record: Value, types: list[Type], at: str) -> Value:
    item = common_type(f, types)
    if item == NEVER or (item != ANY and all(each == item for each in types)):
        return loaded(f, item, f"PY_FIELD({record}, {at})", "")
    return f.run(item, f"py_convert(cx, py_item({record}, {at}), {f.describe(item)}).{item.held.member}")


def fixed_items(f: Frame, value: Value) -> list[Value] | None:
    types = fixed_types(f, value.type)
    return None if types is None else [field(f, value, types, at) for at in range(len(types))]


def item_type(f: Frame, type_: Type) -> Type | None:
    """For what the runtime can step through."""
    if type_ in (STR, BYTES, ANY):
        return INT if type_ == BYTES else type_
    if (types := fixed_types(f, type_)) is not None:
        return join_all(types)
    return parts(type_)[0] if isinstance(type_, List | Dict | Set | Iterator) else None


def is_iterable(type_: Type) -> bool:
    own = any(calls.has_method(type_, name) for name in ("__iter__", "__getitem__"))
    return (
        own
        or type_ in (STR, BYTES)
        or isinstance(type_, List | Dict | Set | Iterator)
        or issubclass(python_class(type_), tuple)
    )


def _source(f: Frame, value: Value, backwards: bool = False) -> Value:
    """An object's own iterator, or else the value."""
    if isinstance(value.type, Function) and hasattr(value.type.python, "_member_map_"):
        return constant(f, f.program.tables.setdefault(value.type.python, dict.fromkeys(value.type.python)))  # type: ignore[call-overload]
    if backwards and calls.has_method(value.type, "__reversed__"):
        return calls.method(f, value, "__reversed__")
    if calls.has_method(value.type, "__iter__") and not backwards:
        value = calls.method(f, value, "__iter__")
        return (
            calls.use(f, objects.until_stopped, value)
            if calls.has_method(value.type, "__next__") and not isinstance(value.type, Iterator)
            else value
        )
    if calls.has_method(value.type, "__getitem__"):
        return calls.use(f, objects.from_the_end if backwards else objects.by_position, value)
    if item_type(f, value.type) is None or (backwards and isinstance(value.type, Set | Iterator)):
        raise Mismatch(
            f"'{python_class(value.type).__name__}' object is not {'reversible' if backwards else 'iterable'}"
        )
    return value


def over(f: Frame, value: Value, backwards: bool = False) -> Cursor:
    if backwards and is_open(value.type):
        return over(f, dispatch(f, value, lambda each: calls.use(f, reversed, each)))
    given = value
    if value.type != ANY or any(
        isinstance(each, Type) and is_iterable(each) for each in f.known.about("dynamic")
    ):
        value = dispatch(f, value, lambda each: _source(f, each, backwards))
    backwards = backwards and not isinstance(value.type, Iterator)
    if not (value.temporary or value.known) or value is not given:
        value = f.hold(value.type, value)
    type_ = value.type
    if isinstance(type_, Dict | Set):
        return over_pairs(f, value, "keys", backwards)
    if isinstance(type_, Iterator):
        return lambda end: resumed(f, value, end)
    if is_open(type_):
        return _over_any(f, value)
    types = fixed_types(f, type_)
    size = (
        str(len(types))
        if types is not None
        else f"PY_{'LIST' if isinstance(type_, List) else 'STR'}_OF({value})->size"
    )
    at = f.counter(size if backwards else -1)

    def step(end: Label) -> Value:
        f.emit(f"{at}{'--' if backwards else '++'};")
        f.jump(end, f"(uint64_t){at} >= (uint64_t){size}")
        if types is not None:
            return any_field(f, value, types, at)
        if isinstance(type_, List):
            return item_of(f, value, at)
        return (
            f.let(INT, f"py_char({value}, {at})")
            if type_ == BYTES
            else f.run(STR, f"py_str_of_char(cx, py_char({value}, {at}))")
        )

    return step


def for_each_length(
    f: Frame,
    choice: Choice,
    items: Value,
    size: object,
    counts: range,
    action: Callable[[list[Value]], Value],
) -> bool:
    """Gives the choice an option for each of these lengths that suits the action. Says whether any does."""

    def option(count: int) -> None:
        choice.option(f"{size} == {count}", lambda: action(unpack(f, items, count, None)))

    return None in [attempt(f, partial(option, count)) for count in counts]


def resumed(f: Frame, generator: Value, end: Label) -> Value:
    more = f.run(BOOL, f"{generator}->type->next(cx, {generator}, &slot)")
    f.jump(end, f"!{more}")
    return loaded(f, parts(generator.type)[0], "slot", f"{generator}->type->item", owned=True)


def _over_any(f: Frame, value: Value) -> Cursor:
    found = (fixed_types(f, each) or [item_type(f, each) or NEVER] for each in members(value.type))
    item, at = common_type(f, [each for types in found for each in types]), f.counter(0)

    def step(end: Label) -> Value:
        boxed = f.let(ANY, "NULL")
        more = f.run(BOOL, f"py_step(cx, {value}, &{at}, &{boxed})")
        f.jump(end, f"!{more}")
        if item == NEVER:
            f.throw(TypeError, "a container that was thought to stay empty holds an item")
        return convert(f, boxed, item) if item != NONE else narrowed(f, boxed, NONE)

    return step


def over_pairs(f: Frame, mapping: Value, which: str, backwards: bool) -> Cursor:
    mapping = f.hold(mapping.type, mapping)
    at, size = (
        f.counter(f"PY_DICT_OF({mapping})->used" if backwards else 0),
        f.counter(f"PY_DICT_OF({mapping})->size"),
    )
    what = "dictionary" if isinstance(mapping.type, Dict) else "Set"

    def step(end: Label) -> Value:
        f.require(
            f"PY_DICT_OF({mapping})->size != {size}", RuntimeError, f"{what} changed size during iteration"
        )
        f.pairs.append(pair := f.unique("pair"))
        f.emit(f"{pair} = py_dict_{'previous' if backwards else 'next'}({mapping}, &{at});")
        f.jump(end, f"!{pair}")
        if which == "items":
            return building.unmade([subscripts.held(f, mapping, pair, part) for part in (0, 1)])
        return subscripts.held(f, mapping, pair, which == "values")

    return step


def over_range(f: Frame, bounds: list[Value], backwards: bool) -> Cursor:
    bounds = [convert(f, each, INT) for each in bounds]
    start, stop, stride = [number(0), bounds[0], number(1)] if len(bounds) == 1 else [*bounds, number(1)][:3]
    if stride.constant in (1, -1) and not backwards:
        at, last = f.counter(start), f.counter(stop)

        def count(end: Label) -> Value:
            f.jump(end, f"{at} {'>=' if stride.constant == 1 else '<='} {last}")
            return f.let(INT, f"{at}{'++' if stride.constant == 1 else '--'}")

        return count
    f.require(f"{stride} == 0", ValueError, "range() arg 3 must not be zero")
    left, by = f.counter(f"(int64_t)py_steps({start}, {stop}, {stride})"), f.counter(stride)
    before = f"(uint64_t){left} * (uint64_t){by}" if backwards else f"-(uint64_t){by}"
    at = f.counter(f"(int64_t)((uint64_t){start} + {before})")

    def step(end: Label) -> Value:
        f.jump(end, f"!{left}")
        f.emit(f"{left} = (int64_t)((uint64_t){left} - 1);")
        return f.let(INT, f"{at} = (int64_t)((uint64_t){at} {'-' if backwards else '+'} (uint64_t){by})")

    return step


def numbered(f: Frame, inner: Cursor, start: Value | None) -> Cursor:
    first, count = f.counter(convert(f, start, INT) if start else 0), f.counter(0)

    def step(end: Label) -> Value:
        item, at = inner(end), f.local(Held.INT)
        f.check(f"__builtin_add_overflow({first}, {count}++, &{at})", "py_overflow(cx)") if start else f.emit(
            f"{at} = {count}++;"
        )
        return building.unmade([Value(INT, at), item])

    return step


def zipped(f: Frame, inners: list[Cursor], strict: Value | None) -> Cursor:
    checked = f.counter(strict, Held.BOOL) if strict and strict.code != "false" else None

    def step(end: Label) -> Value:
        if not checked:
            return building.unmade([inner(end) for inner in inners])
        spent, short = f.label(), f.label()
        items: list[Value] = []
        try:
            for inner in inners:
                items.append(inner(short if items else spent))
        finally:
            names, on = f.names, f.label()
            f.jump(on)
            for label, others in ((short, []), (spent, inners[1:])):
                f.place(label)
                with f.scope():
                    f.jump(end, f"!{checked}")
                    for other in others:
                        done = f.label()
                        with f.scope():
                            other(done)
                            f.throw(ValueError, "zip() has an argument that is longer than argument 1")
                        f.place(done)
                    f.jump(end) if label is spent else f.throw(
                        ValueError, "zip() has an argument that is shorter than argument 1"
                    )
            f.place(on)
            f.names = names
        return building.unmade(items)

    return step


def unpack(f: Frame, value: Value, count: int, star: int | None) -> list[Value]:
    """`star` is the position of the target that takes a list of the rest."""
    items = fixed_items(f, value)
    wanted, starred = count - (star is not None), str(star is not None).lower()
    if items is not None:
        if len(items) < wanted or (star is None and len(items) > wanted):
            f.fail(f"py_wrong_count(cx, {len(items)}, {wanted}, {starred})")
        if star is None:
            return items
        end = len(items) - (wanted - star)
        return [
            *items[:star],
            building.list_of(f, [building.made(f, each) for each in items[star:end]]),
            *items[end:],
        ]
    if len(kinds := [each for each in members(value.type) if each != NONE]) == 1 and kinds[0] != value.type:
        f.require(f"!{value}", TypeError, "cannot unpack non-iterable NoneType object")
        return unpack(f, narrowed(f, value, kinds[0]), count, star)
    with f.part("unpacked"):
        whole = (
            value
            if isinstance(value.type, List)
            else calls.use(f, objects.first_items, value, number(count + 1))
            if star is None
            else calls.use(f, list, value)
        )
    size = f"PY_LIST_OF({whole})->size"
    f.check(
        f"{size} {'!=' if star is None else '<'} {wanted}", f"py_wrong_count(cx, {size}, {wanted}, {starred})"
    )

    item = partial(item_of, f, whole)

    if star is None:
        return [item(at) for at in range(count)]
    rest = f.run(whole.type, f"py_list_slice(cx, {whole}, (py_span){{{star}, 1, {size} - {wanted}}})")
    return [
        *map(item, range(star)),
        calls.use(f, list, replace(rest, temporary=False)),
        *(item(f"{size} - {at}") for at in range(wanted - star, 0, -1)),
    ]
