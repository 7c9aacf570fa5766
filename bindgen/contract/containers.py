"""Tuples, sets and maps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bindgen.contract.context import Context, Site
from bindgen.contract.matching import Slot
from bindgen.contract.registrations import CALLBACK_KEYS
from bindgen.contract.rule import Rule, Unexplained
from bindgen.model import ctype as c
from bindgen.model import shapes

# Rust compares and prints no longer tuple.
MAX_TUPLE = 12


def form_of(name: str, rule: Rule, shown: Sequence[Slot]) -> Literal["record", "tuple", "entry"]:
    if not rule.given("tuple", "entry"):
        return "record"
    key = rule.one_of("tuple", "entry", "slice", "init") or ""
    if not 2 <= len(shown) <= (MAX_TUPLE if key == "tuple" else 2):
        wanted = f"a tuple has from 2 to {MAX_TUPLE}" if key == "tuple" else "an entry has a key and a value"
        raise rule.misfit(key, f"`{name}` shows {len(shown)} fields, but {wanted}", f"remove `{key}`")
    for slot in shown:
        if slot.rule.given("tag", *CALLBACK_KEYS) or isinstance(c.resolved(slot.ctype), c.Array):
            cause = f"`{slot.name}` is a union, a callback or an array in place, which only a record can hold"
            raise rule.misfit(key, cause, f"remove `{key}`")
    return "tuple" if key == "tuple" else "entry"


def collection_of(site: Site, items: shapes.Items, rule: Rule) -> shapes.Items:
    """The array as a map if it holds entries, or as a set if its rule says so."""
    element = items.element
    struct = site.context.structs[element.struct] if isinstance(element, shapes.Struct) else None
    if "set" in rule:
        key, items = element, replace(items, collection="set")
    elif struct and struct.form == "entry":
        key, items = struct.fields[0].shape, replace(items, collection="map")
    else:
        return items
    if not _is_key(site.context, key):
        raise Unexplained(f"the keys of `{site.key}` hold lists, tensors or callbacks, which have no hash")
    return items


def _is_key(context: Context, shape: shapes.Shape) -> bool:
    match context.shown(shape):
        case shapes.Struct(struct=name):
            return all(_is_key(context, field.shape) for field in context.structs[name].fields)
        case shapes.Items(numeric=True, element=shapes.Scalar(c.Int(size=1, signed=False))):
            return True
        case shapes.Items() | shapes.Tensor() | shapes.Callback() | shapes.Variant():
            return False
    return True
