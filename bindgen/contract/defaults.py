"""The values of arguments that are left out."""

from bindgen.contract.context import Site
from bindgen.contract.expressions import Scope
from bindgen.contract.matching import Slot
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.slots import Default

_Number = shapes.Scalar | shapes.Truth | shapes.Choice


def check_fits(value: int | float, ctype: c.CType, slot: Slot, key: str) -> None:
    if integer := c.integer_of(ctype):
        bits = 8 * integer.size
        lowest = -(1 << bits - 1) if integer.signed else 0
        if not isinstance(value, int) or not lowest <= value < lowest + (1 << bits):
            raise slot.rule.misfit(
                key, f"{value} does not fit `{slot.name}`, a C {integer.name}", "give one that does"
            )


def default_of(site: Site, slot: Slot, shape: shapes.Shape) -> Default | None:
    rule = slot.rule
    if (value := rule.get("default")) is None:
        return None
    if "varargs" in rule and value != []:
        cause = f"the items of {site.what} are listed one by one, so leaving them out gives none"
        raise rule.misfit("default", cause, "give `[]`, or remove the default")
    nullable, shape = shapes.is_nullable(shape), site.context.shown(shape)
    match shape, value:
        case _, "NULL":
            if nullable:
                return Default(None)
            if isinstance(shape, _Number):
                return Default(_number(site, slot, shape, value))
        case shapes.Items(writable=False, collection="list"), []:
            return Default(())
        case shapes.Items(element=shapes.Scalar() as element, numeric=True, writable=False), list():
            return Default(tuple(_number(site, slot, element, each) for each in value))
        case _, list():
            pass
        case shapes.Text(), str():
            return Default(value)
        case shapes.Handle(), _ if "convert" in rule:
            constant = Scope(site.context.header).constant(rule, "default").value
            return Default(value if isinstance(value, bool) else constant)
        case _ if isinstance(shape, _Number):
            return Default(_number(site, slot, shape, value))
    fix = 'give a number, a string or a list of numbers, as its type is; "NULL" needs `nullable`'
    raise rule.misfit("default", f"the default does not fit {site.what}", fix)


def _number(site: Site, slot: Slot, shape: _Number, value: object) -> bool | int | float:
    number = Scope(site.context.header).constant(slot.rule, "default", value).value
    if isinstance(shape, shapes.Truth) or isinstance(shape.ctype, c.Bool):
        return bool(number)
    check_fits(number, shape.ctype, slot, "default")
    return float(number) if isinstance(shape.ctype, c.Float) else number
