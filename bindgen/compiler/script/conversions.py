"""A value as another type."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from bindgen.compiler.script import records
from bindgen.compiler.script.frame import Closure, Frame, was_made_in
from bindgen.compiler.script.joining import fits, is_tuple, join_all, plain
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    INT,
    NEVER,
    NONE,
    NUMBERS,
    STR,
    Array,
    Bound,
    Container,
    Function,
    Held,
    Instance,
    Iterator,
    List,
    Opaque,
    Scalar,
    Tuple,
    Type,
    Union,
    has_default,
    members,
    parts,
    python_class,
    with_parts,
    within,
)
from bindgen.compiler.script.values import CLASS_OF, NOTHING, SLICE, Value, number


def convert(f: Frame, value: Value, wanted: Type, copy: bool = False) -> Value:
    """Unless it may `copy`, a container stays the same object, and so must be made as the wanted type."""
    type_ = value.type
    if type_ == wanted:
        return replace(value, type=wanted)
    if type_ == SLICE:
        raise Unsupported(f"a {type_} is kept with other values", "use it where it is made")
    if plain(type_) in NUMBERS and plain(wanted) in NUMBERS[NUMBERS.index(plain(type_)) :]:
        if value.known and not isinstance(wanted, Scalar):
            return number(float(value.constant) if wanted.held is Held.FLOAT else int(value.constant))
        return Value(wanted, f"({'float' if wanted == Scalar('float32') else wanted.held.c}){value}")
    f.known.widen(type_, wanted, only_empty=copy)
    if ANY in within(wanted):
        expose(f, type_)
    if fits(type_, wanted):
        if value.counted or value.boxed:
            return Value(wanted, value.boxed or value.code, temporary=value.temporary)
        return f.run(wanted, f"py_box(cx, {f.any(value)})")
    if not _converts(type_, wanted, copy):
        if type_ == NONE:
            f.throw(TypeError, f"expected {wanted}, not NoneType")
        if _converts(type_, wanted, True):
            raise Unsupported(
                f"a {type_} is used as a {wanted}",
                f"annotate it as {wanted} where it is made, or pass a copy",
            )
        raise Mismatch(f"expected {wanted}, not {type_}")
    return f.run(wanted, f"py_convert(cx, {f.any(value)}, {f.describe(wanted)}).{wanted.held.member}")


def _converts(type_: Type, wanted: Type, copy: bool) -> bool:
    """Whether it might, at run time."""
    type_, wanted = plain(type_), plain(wanted)
    if type_ == ANY or fits(type_, wanted):
        return True
    if isinstance(type_, Union) or isinstance(wanted, Union):
        return any(_converts(a, b, copy) for a in members(type_) for b in members(wanted))
    if type_ in NUMBERS:
        return wanted in NUMBERS[NUMBERS.index(type_) :]
    if isinstance(type_, Instance):
        if records.is_valued(type_.python) and (copy or wanted == INT):
            return wanted in (INT, STR) and issubclass(type_.python, python_class(wanted))
        return records.is_named_tuple(type_.python) and is_tuple(wanted)
    if isinstance(type_, Tuple) and isinstance(wanted, Tuple) and len(type_.items) != len(wanted.items):
        return False
    similar = (
        type(type_) is type(wanted) and isinstance(type_, Container) and is_tuple(type_) == is_tuple(wanted)
    )
    if not (is_tuple(type_) and is_tuple(wanted)) and not (
        similar and (copy or getattr(type_, "sites", None))
    ):
        return False
    given, goals = parts(type_), parts(wanted)
    count = max(len(given), len(goals)) if given and goals else 0
    return all(_converts(given[at % len(given)], goals[at % len(goals)], copy) for at in range(count))


def common_type(f: Frame, types: Sequence[Type]) -> Type:
    """For values that the runtime converts, whose containers must therefore be made to suit it."""
    common = join_all(types)
    for each in types:
        f.known.widen(each, common)
        if ANY in within(common):
            expose(f, each)
    return common


def expose(f: Frame, type_: Type) -> None:
    """Notes the objects that a dynamic value may now be."""
    for each in within(type_):
        if isinstance(each, Instance | Function | Closure | Bound | Array | Opaque) or each == CLASS_OF:
            f.known.note("dynamic", each)
        elif isinstance(each, Container) and has_default(each):
            for site in each.sites or [None]:
                f.known.note("dynamic with default", (each, site))


def narrowed(f: Frame, value: Value, view: Type) -> Value:
    """For a value that is known to be of that type."""
    if view == value.type or not value.counted:
        return replace(value, type=view)
    if view == NONE:
        return NOTHING
    if view.held is not Held.REF:
        return Value(view, f"PY_UNBOXED({value}).{view.held.member}", boxed=value.code)
    if isinstance(view, Function):
        return Value(view, value.code, view.python)
    if view == List(ANY, tuple):
        return f.run(view, f"py_convert(cx, py_of({value}), &py_sequence_type).o")
    return Value(view, value.code)


def annotated(f: Frame, value: Value, hint: Type, declares: bool) -> Value:
    """An annotation types a dynamic value and an empty container. One that `declares` also widens."""
    if hint in (ANY, NEVER):
        return value
    if value.type == ANY:
        loose = _loosened(hint)
        return value if loose == ANY else convert(f, value, loose)
    f.known.widen(value.type, hint, only_empty=not declares)
    if declares:
        for at, part in enumerate(
            parts(hint) if isinstance(hint, Container) and type(hint) is type(value.type) else ()
        ):
            if isinstance(value.type, Container) and part != ANY and records.is_closed(part):
                f.known.store(value.type, at, part, declared=True)
    return value


def declared(f: Frame, value: Value, hint: Type) -> Value:
    """As its annotation has it, if it can be."""
    value = annotated(f, value, hint, declares=True)
    serves = _converts(value.type, hint, copy=False) and not records.is_valued(python_class(value.type))
    return convert(f, value, hint) if serves else value


def _loosened(hint: Type) -> Type:
    """What a dynamic value can be taken for with no copy."""
    if isinstance(hint, Union):
        return (
            ANY
            if ANY in map(_loosened, hint.members)
            else with_parts(hint, [_loosened(each) for each in hint.members])
        )
    if isinstance(hint, Container | Iterator):
        return ANY if getattr(hint, "factory", None) else with_parts(hint, [ANY] * len(parts(hint)))
    return hint if records.is_closed(hint) and not isinstance(hint, Tuple) else ANY


def storable(f: Frame, container: Type, part: int, value: Value) -> Value:
    """The value as an item of a container, which is widened if need be. `part` counts as `parts` does."""
    wanted = parts(container)[part]
    # What seems to hold `Any` may have been made for less.
    suits = fits(value.type, wanted) and ANY not in within(wanted)
    if not suits and isinstance(container, Container) and container.sites:
        f.known.store(container, part, value.type)
        if not _converts(value.type, wanted, copy=False):
            f.program.report(
                Unsupported(
                    f"a {value.type} is stored in a {container}",
                    "annotate it where it is made, with all that it holds",
                ),
                f.location,
            )
            return Value(wanted, "0")
    if (
        wanted == NEVER
        or (value.type == NONE and not fits(NONE, wanted))
        or not _converts(value.type, wanted, True)
    ):
        raise Mismatch(f"a {value.type} is stored in a {container}", fix="annotate it with all that it holds")
    return convert(f, value, wanted)


def loosen(f: Frame, holder: Value, stored: Sequence[Value]) -> None:
    """What is made only to be put in a dynamic value may later be given items of any type through that."""
    if holder.type == ANY:
        f.known.note("dynamic stores", None)
    if (
        ANY not in (holder.type, *parts(holder.type)[-1:])
        or not f.known.about("dynamic stores")
        or f.definition.in_library
    ):
        return
    here = set(ast.walk(f.statement or f.node))
    for each in (inner for value in stored for inner in within(value.type)):
        if (
            isinstance(each, Container)
            and not has_default(each)
            and all(was_made_in(site, here) for site in each.sites)
        ):
            f.known.store(each, len(parts(each)) - 1, ANY)


def loaded(f: Frame, type_: Type, slot: str, real: str, owned: bool = False) -> Value:
    """What a container's slot holds. `real` describes the slot, which for `Any` only the object knows."""
    if type_ == NEVER:
        f.throw(TypeError, "a container that was thought to stay empty holds an item")
    if type_ == ANY:
        return f.run(
            ANY, f"py_box_slot(cx, {real}, {slot})" if owned else f"py_box(cx, py_view({real}, {slot}))"
        )
    return (f.let if owned else f.hold)(type_, f"{slot}.{type_.held.member}")


def place_in(list_: Value, at: object, held: Held) -> str:
    """Where a list of a known type keeps an item."""
    return f"PY_BOOLS({list_})[{at}]" if held is Held.BOOL else f"PY_SLOTS({list_})[{at}].{held.member}"


def item_of(f: Frame, list_: Value, at: object) -> Value:
    type_ = parts(list_.type)[0]
    if type_ in (ANY, NEVER):
        return loaded(f, type_, f"py_list_load({list_}, {at})", f"{list_}->type->item")
    return f.hold(type_, place_in(list_, at, type_.held))


def fresh(f: Frame, value: Value) -> Value:
    """For a container that nothing else refers to yet, so that what is stored in it later can widen it."""
    if not isinstance(value.type, Container) or is_tuple(value.type):
        return value
    wanted = f.known.sited(value.type, f.site)
    if wanted == value.type:
        return replace(value, type=wanted)
    for part, goal in zip(parts(value.type), parts(wanted), strict=True):
        f.known.widen(part, goal)
    if fits(value.type, wanted):
        expose(f, value.type)
        copying = "py_list_join(cx, {}, {}, NULL)" if isinstance(wanted, List) else "py_dict_copy(cx, {}, {})"
        return f.run(wanted, copying.format(f.describe(wanted), value))
    return convert(f, replace(value, type=replace(value.type, sites=frozenset())), wanted, copy=True)


def boolean(code: object) -> Value:
    return number(code == "true") if code in ("true", "false") else Value(BOOL, f"({code})")
