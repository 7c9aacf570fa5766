"""Pointers to numbers with a `shape`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from bindgen.contract.context import Site
from bindgen.contract.expressions import ZERO
from bindgen.contract.matching import Slot, find
from bindgen.contract.ownership import MEMORY_KEYS, memory_of
from bindgen.contract.rule import Rule
from bindgen.contract.values import element_type
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.slots import Computed, Requirement

MAX_RANK = 32

_HALVES = ("float16", "bfloat16")
_BITS = c.Int("unsigned short", 2, False)


def tensor_of(site: Site, ctype: c.CType, rule: Rule) -> shapes.Tensor:
    """Where `site` is from C, the tensor is in C's own memory."""
    keys = MEMORY_KEYS if site.from_c else ("readonly",)
    rule.only(("shape", "element", *keys), f"{site.what}, a tensor")
    pointer = c.resolved(ctype)
    if not isinstance(pointer, c.Pointer):
        raise rule.misfit("shape", f"{site.what} is not a pointer to numbers", "remove `shape`")
    if len(rule["shape"]) > MAX_RANK:
        raise rule.misfit("shape", f"{site.what} has more than {MAX_RANK} dimensions", "merge some of them")
    element, dtype = _element(site, pointer.pointee, rule)
    return shapes.Tensor(
        pointer,
        element,
        dtype,
        dimensions=tuple(_dimension(site, rule, each) for each in rule["shape"]),
        axes=tuple(" ".join(str(each).split()) for each in rule["shape"]),
        memory=memory_of(site, rule) if site.from_c else None,
    )


def _element(site: Site, pointee: c.CType, rule: Rule) -> tuple[shapes.Scalar, shapes.ElementName]:
    header, half = site.context.header, rule.get("element") in _HALVES
    plain = c.resolved(_BITS if half else element_type(pointee, rule, header))
    declared = c.resolved(pointee)
    if not isinstance(declared, c.Void) and header.size_of(declared) != header.size_of(plain):
        cause = f"the elements of {site.what} do not have the size of `{rule.get('element')}`"
        raise rule.misfit("element", cause, "remove `element`; the 16-bit floats are held in `uint16_t`")
    if half:
        return shapes.Scalar(_BITS), rule["element"]
    if isinstance(plain, c.Bool):
        return shapes.Scalar(plain), "bool"
    if isinstance(plain, c.Float) and plain.name in ("float", "double"):
        return shapes.Scalar(plain), "float32" if plain.name == "float" else "float64"
    if (integer := c.integer_of(plain)) and integer.size <= 8:
        name = f"{'' if integer.signed else 'u'}int{8 * integer.size}"
        if integer.size < 8 and integer.name.endswith("long"):
            # Java would widen Windows' `long`, where a tensor's elements are C's own.
            integer = c.Int("int" if integer.signed else "unsigned int", integer.size, integer.signed)
        return shapes.Scalar(integer), cast("shapes.ElementName", name)
    fix = "use `length` for a list; where C allocates the tensor, add `out` and `free`"
    raise rule.misfit("shape", f"{site.what} does not point to numbers that every language has", fix)


def _dimension(site: Site, rule: Rule, written: int | str) -> e.Expr:
    size = site.scope.expression(rule, "shape", written)
    if isinstance(size, e.Number):
        fits = isinstance(size.value, int) and 0 <= size.value < 2**63
    else:
        fits = (ctype := e.type_of(size)) is None or bool(c.integer_of(ctype))
    if not fits:
        fix = "give an integer that is not negative, or an integer parameter"
        raise rule.misfit("shape", f"`{written}` is no size for a dimension of {site.what}", fix)
    return size


def dimension_slots(slot: Slot, site: Site) -> dict[int, Slot]:
    """By axis, the neighbours that a tensor argument fills in."""
    written = slot.rule.get("shape") or ()
    named = {axis: find(site.slots, each) for axis, each in enumerate(written) if isinstance(each, str)}
    return {
        axis: found
        for axis, found in named.items()
        if found and "fixed" not in found.rule and c.integer_of(found.ctype)
    }


def agreement(given: e.Dimension, shown: str, wanted: e.Expr, meaning: str) -> Requirement:
    """That an axis of the tensor `shown` has the size `wanted`, which `meaning` names."""
    start, condition = f"axis {given.axis} of {shown} has size {{}}, but", e.Binary("==", given, wanted)
    if isinstance(wanted, e.Number):
        return Requirement(condition, f"{start} must have size {wanted.value}", (given,))
    return Requirement(condition, f"{start} {meaning} is {{}}", (given, wanted))


def possible_sizes(made: Mapping[str, shapes.Tensor], computed: Iterable[Computed]) -> Iterator[Requirement]:
    """That no tensor to allocate, each under its label, has a negative size."""
    measured = {each.name for each in computed if isinstance(each.value, e.Dimension | e.Length)}
    seen: set[e.Expr] = set()
    for shown, tensor in made.items():
        for axis, size in enumerate(tensor.dimensions):
            integer = c.integer_of(e.type_of(size) or c.Void())
            is_measured = isinstance(size, e.Raw) and size.name in measured
            if isinstance(size, e.Number) or size in seen or is_measured or (integer and not integer.signed):
                continue
            seen.add(size)
            yield Requirement(
                e.Binary(">=", size, ZERO), f"axis {axis} of {shown} cannot have size {{}}", (size,)
            )
