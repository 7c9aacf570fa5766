"""The type that holds the values of two others."""

from collections.abc import Iterable
from dataclasses import replace

from bindgen.compiler.script.types import (
    ANY,
    FLOAT,
    INT,
    LITERAL,
    NEVER,
    NUMBERS,
    Array,
    Bound,
    Container,
    Instance,
    Iterator,
    List,
    Scalar,
    Tuple,
    Type,
    Union,
    members,
    parts,
    union,
    with_parts,
    within,
)

# Beyond this, as when a list comes to hold lists like itself, a value is dynamic.
DEEPEST_TYPE = 8
LARGEST_TYPE = 400


def join(a: Type, b: Type, exact: bool = False) -> Type:
    """Unless it is `exact`, a literal int and a float join as a float."""
    if exact:
        a, b = firm(a), firm(b)
    if a is b or b == NEVER:
        return a
    if a == NEVER:
        return bounded(b)
    if ANY in (a, b):
        return ANY
    if (isinstance(a, Scalar) or isinstance(b, Scalar)) and (scalar := _scalar(a, b)):
        return scalar
    found: list[Type] = []
    for member in map(plain, (*members(a), *members(b))):
        _include(found, member)
    if any(isinstance(each, Array) for each in found):
        found = [_as_given(each, [*members(a), *members(b)]) for each in found]
    if FLOAT in found:
        found = [each for each in found if each is not LITERAL]
    return bounded(union(*found))


def _include(found: list[Type], member: Type) -> None:
    """Once it has merged with one, it may merge with another."""
    for at, other in enumerate(found):
        if merged := _merged(other, member):
            del found[at]
            return _include(found, merged)
    return found.append(member)


def _as_given(member: Type, given: list[Type]) -> Type:
    """Beside arrays a scalar keeps its dtype, as it is what an operation on one of no axes gives."""
    same = {each for each in given if plain(each) == member}
    return same.pop() if member in NUMBERS and len(same) == 1 and member not in same else member


def join_all(types: Iterable[Type], exact: bool = True) -> Type:
    found: Type = NEVER
    for each in types:
        found = join(found, each, exact)
    return found


def firm(type_: Type) -> Type:
    """With no int that would give way."""
    if isinstance(type_, Union) and any(each is LITERAL for each in type_.members):
        return union(*map(firm, type_.members))
    return INT if type_ is LITERAL else type_


def plain(type_: Type) -> Type:
    return type_.plain if isinstance(type_, Scalar) else type_


def _scalar(a: Type, b: Type) -> Type | None:
    """A Python number gives way to a NumPy scalar of its kind, or of a wider one."""
    if plain(a) not in NUMBERS or plain(b) not in NUMBERS:
        return None
    narrow, wide = sorted((a, b), key=lambda each: (NUMBERS.index(plain(each)), isinstance(each, Scalar)))
    if isinstance(wide, Scalar) and (narrow in (wide, *NUMBERS) or plain(narrow) != plain(wide)):
        return wide
    return Scalar("float64" if plain(wide) == FLOAT else "int64")


def _merged(a: Type, b: Type) -> Type | None:
    """One type for both, if there is one that is not a union."""
    if a == b == INT:
        return a if a is b else INT
    if is_tuple(a) and is_tuple(b):
        if isinstance(a, Tuple) and isinstance(b, Tuple) and len(a.items) == len(b.items):
            return Tuple(tuple(join(x, y, exact=True) for x, y in zip(a.items, b.items, strict=True)))
        return List(join_all((*parts(a), *parts(b))), tuple)
    if isinstance(a, Container) and isinstance(b, Container) and alike(a, b):
        both = with_parts(a, [join(x, y, exact=True) for x, y in zip(parts(a), parts(b), strict=True)])
        assert isinstance(both, Container)
        reached = [each == both or bool(each.sites) or is_view(both, each) for each in (a, b)]
        related = both in (a, b) or NEVER in (*within(a), *within(b))
        if all(reached) and (
            a == b or a.sites & b.sites or (related and not _holds(a, b) and not _holds(b, a))
        ):
            return replace(both, sites=a.sites | b.sites)
    elif isinstance(a, Iterator | Bound) and type(a) is type(b):
        both = with_parts(a, [join(parts(a)[0], parts(b)[0], exact=True)])
        if a == b or (isinstance(a, Iterator) and _will_become(a, both) and _will_become(b, both)):
            return both
    elif is_raised_as(a, b) or is_raised_as(b, a):
        return b if is_raised_as(a, b) else a
    return a if a == b else None


def _will_become(iterator: Type, wider: Type) -> bool:
    """Whether it lacks at most what its empty containers are to hold."""
    (item,), (goal,) = parts(iterator), parts(wider)
    return item in (NEVER, goal) or (NEVER in within(item) and len(members(item)) == len(members(goal)))


def _holds(outer: Container, inner: Container) -> bool:
    """One type for both would then have to hold itself."""
    return any(isinstance(each, Container) and each.sites & inner.sites for each in within(outer))


def is_tuple(type_: Type) -> bool:
    return isinstance(type_, Tuple) or (isinstance(type_, List) and type_.python is tuple)


def alike(a: Type, b: Type) -> bool:
    """Whether they differ only in their parts."""
    return type(a) is type(b) and len(parts(a)) == len(parts(b)) and with_parts(a, parts(b)) == b


def is_view(view: Type, real: Type) -> bool:
    return all(seen in (ANY, held) for seen, held in zip(parts(view), parts(real), strict=True))


def is_raised_as(type_: Type, base: Type) -> bool:
    return (
        isinstance(type_, Instance)
        and isinstance(base, Instance)
        and is_builtin_exception(base.python)
        and issubclass(type_.python, base.python)
    )


def is_builtin_exception(cls: type) -> bool:
    return issubclass(cls, BaseException) and cls.__module__ in ("builtins", "json.decoder", "re")


def fits(type_: Type, wanted: Type) -> bool:
    """Whether a value serves as it is, but for boxing."""
    if wanted in (type_, ANY) or type_ == NEVER:
        return True
    if isinstance(type_, Union):
        return all(fits(member, wanted) for member in type_.members)
    if isinstance(wanted, Union):
        return any(fits(plain(type_), plain(member)) for member in wanted.members)
    if isinstance(type_, Container | Iterator) and alike(type_, wanted):
        return is_view(wanted, type_) or type_ == Iterator(NEVER)
    return is_raised_as(type_, wanted)


def bounded(type_: Type, depth: int = DEEPEST_TYPE) -> Type:
    if not (inner := parts(type_)):
        return type_
    if depth <= 0 or (depth == DEEPEST_TYPE and len(within(type_)) > LARGEST_TYPE):
        return ANY
    cut = [bounded(part, depth - 1) for part in inner]
    return type_ if all(a is b for a, b in zip(cut, inner, strict=True)) else with_parts(type_, cut)


def sites_of(type_: Type) -> tuple[object, ...]:
    """All that tells it from an equal type."""
    return tuple(each.sites if isinstance(each, Container) else each is LITERAL for each in within(type_))
