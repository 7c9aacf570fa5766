"""The shape of one value, from its C type and its rule."""

from dataclasses import replace

from bindgen.contract.containers import collection_of
from bindgen.contract.context import Site
from bindgen.contract.ownership import MEMORY_KEYS, OWNERSHIP_KEYS, memory_of, ownership_of
from bindgen.contract.rule import Rule, Unexplained
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.header import Header

BYTE = c.Int("unsigned char", 1, False)
LENGTH_KEYS = ("length", "bytes")

_ELEMENTS: dict[str, c.CType] = {
    "float": c.Float("float", 4, 4),
    "double": c.Float("double", 8, 8),
    **{
        f"{'' if signed else 'u'}int{8 * size}_t": c.Int(name if signed else f"unsigned {name}", size, signed)
        for name, size in (("char", 1), ("short", 2), ("int", 4), ("long long", 8))
        for signed in (True, False)
    },
    "int8_t": c.Int("signed char", 1, True),
}


def shape_of(site: Site, ctype: c.CType, rule: Rule, count: int | None = None) -> shapes.Shape:
    """`count` is the bound that the header gives a pointer parameter."""
    plain = c.resolved(ctype)
    if "shape" in rule:
        cause = (
            f"{site.what} cannot be a tensor, as only a function's parameters and result, and a slice, can"
        )
        raise rule.misfit("shape", cause, "give it a `length` instead")
    if handle := site.context.handles.of_type(ctype):
        keys = (*OWNERSHIP_KEYS, "until", "depends_on") if site.from_c else ()
        rule.only(("nullable", *keys), f"{site.what}, a handle{'' if site.from_c else ' that goes to C'}")
        ownership = ownership_of(site, rule, handle) if site.from_c else None
        return shapes.Handle(ctype, handle.name, _nullable(plain, rule), ownership)
    if isinstance(plain, c.Bool | c.Int | c.EnumType | c.Float):
        return _number(site, ctype, rule)
    if found := site.context.struct(site, ctype, rule):
        return found
    if isinstance(plain, c.Array):
        return _sequence(site, _flattened(plain, rule), rule, None)
    if not isinstance(plain, c.Pointer):
        rule.only((), site.what)
        raise Unexplained(f"`{site.key}` has a type with no safe form")
    if c.callee_of(plain):
        rule.only(("nullable",), f"{site.what}, a function pointer")
        raise Unexplained(f"`{site.key}` is a function pointer that C makes")
    if count is not None or rule.given("string", "path", "zero_terminated", *LENGTH_KEYS):
        return _sequence(site, plain, rule, count)
    pointee = c.resolved(plain.pointee)
    only_read = plain.const or site.from_c or "readonly" in rule or site.key.startswith("fields.")
    if "single" in rule or (isinstance(pointee, c.RecordType) and only_read):
        own = ("single", "nullable", "readonly", *((*MEMORY_KEYS, "until") if site.from_c else ()))
        inner = shape_of(_within(site), plain.pointee, rule.without(*own))
        memory = memory_of(site, rule) if site.from_c else None
        return shapes.Boxed(plain, inner, _nullable(plain, rule), memory)
    raise Unexplained(_advice(site, plain))


def unit_of(shape: shapes.Text | shapes.Items) -> int:
    """The size of one element or code unit."""
    return shape.stride if isinstance(shape, shapes.Items) else 2 if shape.encoding == "utf-16" else 1


def count_of(site: Site, rule: Rule, unit: int) -> e.Expr | None:
    """The rule's extent, in elements."""
    if not (key := rule.one_of(*LENGTH_KEYS)):
        return None
    count = site.scope.expression(rule, key)
    if isinstance(c.resolved(e.type_of(count) or BYTE), c.Pointer | c.Float | c.RecordType | c.Array):
        raise rule.misfit(key, f"the `{key}` of {site.what} is not an integer", "name its length")
    return count if key == "length" or unit == 1 else e.Binary("/", count, e.Number(unit))


def at_most(count: e.Expr, limit: e.Expr) -> e.Expr:
    return e.Conditional(e.Binary("<", count, limit), count, limit)


def _advice(site: Site, pointer: c.Pointer) -> str:
    pointee = c.resolved(pointer.pointee)
    if isinstance(pointee, c.Void):
        return f"a pointer with no extent: give `{site.key}` length"
    if isinstance(pointee, c.Int) and pointee.size == 1:
        return f"a pointer with no extent: give `{site.key}` string or length"
    if pointer.const or site.from_c:
        return f"a pointer with no extent: give `{site.key}` length or single"
    return f"a pointer with no direction: give `{site.key}` out, inout or length"


def _nullable(ctype: c.CType, rule: Rule) -> bool:
    return bool(rule.get("nullable", isinstance(ctype, c.Pointer) and ctype.nullable))


def _within(site: Site) -> Site:
    """What a pointer leads to is read at once, with it."""
    return replace(site, memory=shapes.Copied())


def _number(site: Site, ctype: c.CType, rule: Rule) -> shapes.Shape:
    plain, integer = c.resolved(ctype), c.integer_of(ctype)
    rule.only(("enum", "boolean") if integer else (), f"{site.what}, a number")
    if integer and integer.size <= 8:
        if rule.one_of("enum", "boolean") == "boolean":
            return shapes.Truth(integer)
        enums = site.context.enums
        enum = enums.named(rule) if "enum" in rule else rule.get("enum", True) and enums.of_type(ctype)
        return shapes.Choice(integer, enum.name) if enum else shapes.Scalar(integer)
    if isinstance(plain, c.Bool) or (isinstance(plain, c.Float) and plain.name in ("float", "double")):
        return shapes.Scalar(plain)
    raise Unexplained(f"`{site.key}` is a number that not every language has")


def _flattened(array: c.Array, rule: Rule) -> c.Array:
    """An array of arrays of numbers is one array, row by row."""
    while "items" not in rule and isinstance(inner := c.resolved(array.element), c.Array):
        array = c.Array(inner.element, array.count and inner.count and array.count * inner.count)
    return array


def element_type(element: c.CType, rule: Rule, header: Header) -> c.CType:
    if "element" in rule:
        name = rule["element"]
        if name in _ELEMENTS or name in header.typedefs:
            return _ELEMENTS.get(name) or c.Alias(name, header.typedefs[name].type)
        raise rule.misfit(
            "element", f"`{name}` is not a known type", f"give a typedef, or {', '.join(_ELEMENTS)}"
        )
    plain = c.resolved(element)
    is_byte = isinstance(plain, c.Void) or (isinstance(plain, c.Int) and plain.name == "char")
    return BYTE if is_byte else element


def _sequence(site: Site, ctype: c.Pointer | c.Array, rule: Rule, bound: int | None) -> shapes.Shape:
    header = site.context.header
    pointer = isinstance(ctype, c.Pointer)
    held = ctype.pointee if isinstance(ctype, c.Pointer) else ctype.element
    keys = (
        *LENGTH_KEYS,
        *(("nullable",) if pointer else ()),
        *((*MEMORY_KEYS, "until") if site.from_c else ()),
    )
    shape: shapes.Text | shapes.Items
    if key := rule.one_of("string", "path"):
        rule.only((*keys, key), f"{site.what}, a string")
        shape = shapes.Text(ctype, "utf-16" if rule[key] == "utf-16" else "utf-8", key == "path")
        if not isinstance(c.resolved(held), c.Void) and (
            not c.integer_of(held) or header.size_of(held) != unit_of(shape)
        ):
            fix = "for an array of strings, write `items = { string = true }`"
            raise rule.misfit(key, f"{site.what} does not point to {shape.encoding} characters", fix)
        shape = replace(shape, counted=bool(rule.given(*LENGTH_KEYS)))
    else:
        rule.only((*keys, "zero_terminated", "element", "items", "readonly", "set"), f"{site.what}, an array")
        shape = _items(site, ctype, element_type(held, rule, header), rule)
    shape = replace(shape, nullable=_nullable(ctype, rule))
    if isinstance(ctype, c.Array):
        bound = ctype.count
        if not bound and not (site.from_c and rule.given("string", "zero_terminated", *LENGTH_KEYS)):
            raise Unexplained(f"`{site.key}` is a flexible array, which can only be read, by its `length`")
    if not site.from_c:
        return shape
    count = count_of(site, rule, unit_of(shape))
    if bound and count:
        count = at_most(count, e.Number(bound))
    elif bound and isinstance(shape, shapes.Items) and not shape.terminated:
        count = e.Number(bound)
    return replace(shape, count=count, memory=memory_of(site, rule) if pointer else shapes.Copied())


def _items(site: Site, ctype: c.Pointer | c.Array, element: c.CType, rule: Rule) -> shapes.Items:
    rule.one_of("zero_terminated", *LENGTH_KEYS)
    inner = rule.table("items")
    if inner.given(*LENGTH_KEYS) and not site.from_c:
        raise Unexplained(f"the elements of `{site.key}` have lengths of their own")
    stride = site.context.header.size_of(element)
    if not stride:
        raise Unexplained(f"the elements of `{site.key}` have no size")
    each = shape_of(replace(_within(site), key=f"{site.key}.items"), element, inner)
    if isinstance(each.ctype, c.Array) and not site.from_c:
        raise Unexplained(f"`{site.key}` is an array of arrays")
    shape = shapes.Items(ctype, each, stride, terminated="zero_terminated" in rule)
    return collection_of(site, shape, rule)
