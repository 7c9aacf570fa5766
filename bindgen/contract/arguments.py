"""Everything that goes towards C: a call's parameters, or the fields of a struct."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from bindgen.contract.context import Site
from bindgen.contract.defaults import check_fits, default_of
from bindgen.contract.enums import admits
from bindgen.contract.expressions import ZERO, Scope
from bindgen.contract.matching import Slot, find
from bindgen.contract.naming import Labels, label
from bindgen.contract.registrations import CALLBACK_KEYS, registrations_of
from bindgen.contract.rule import Rule, Unexplained
from bindgen.contract.tensors import agreement, dimension_slots, tensor_of
from bindgen.contract.values import LENGTH_KEYS, count_of, shape_of, unit_of
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import HandleType
from bindgen.model.slots import NEW_HANDLE, Arguments, Computed, Input, Requirement

_SURFACE_KEYS = ("convert", "one_or_many", "varargs", "python_name")
_INPUT_KEYS = ("default", "range", "closed", "consumed", "retained_by", "exclusive", "inout", *_SURFACE_KEYS)


def label_of(slot: Slot, site: Site) -> str:
    handle = site.context.handles.of_type(slot.ctype)
    return label(slot.rule.get("name") or (handle.name if handle and not slot.named else slot.name))


def length_slot(slot: Slot, site: Site) -> Slot | None:
    """The neighbour that is this slot's length, and nothing else."""
    key = slot.rule.one_of(*LENGTH_KEYS)
    found = find(site.slots, slot.rule[key]) if key and isinstance(slot.rule[key], str) else None
    return found if found and found is not slot and "fixed" not in found.rule else None


def integer_behind(slot: Slot) -> tuple[c.CType, bool]:
    """The type of a length, and whether it is passed through a pointer."""
    plain = c.resolved(slot.ctype)
    return (plain.pointee, True) if isinstance(plain, c.Pointer) else (slot.ctype, False)


def is_fixed_behind(slot: Slot) -> bool:
    """Whether what is fixed is not the pointer, but the integer that it points to."""
    ctype, boxed = integer_behind(slot)
    return "fixed" in slot.rule and boxed and bool(slot.rule.given("inout", "single") and c.integer_of(ctype))


def scope_of(site: Site, values: dict[str, e.Expr]) -> Scope:
    """A scope with each slot's value under all of its names, and each handle type that is to hand."""
    names: dict[str, e.Expr] = {}
    given = {name: each for name, each in site.handle_arguments().items() if name in values}
    for handle in site.context.handles.by_name.values() if given else ():
        for path in site.context.handles.paths(handle.name, given)[:1]:
            names[handle.c_name] = e.Ancestor(path) if path.via else values[path.param]
    for slot in site.slots:
        if slot.name in values:
            names |= dict.fromkeys((f"${slot.position}", slot.rule.get("name", slot.name)), values[slot.name])
    return Scope(site.context.header, names | values, f"`{site.owner}`")


def check_holder(holder: HandleType, key: str) -> None:
    if holder.retain:
        raise Unexplained(f"another reference to the same {holder.name} could use `{key}` after it is freed")


def refuse_closed(site: Site, unchecked: Iterable[shapes.Shape]) -> None:
    if any(isinstance(each, shapes.Choice) and each.enum in site.context.enums.closed for each in unchecked):
        raise Unexplained(f"`{site.key}` holds values of a closed enum, which cannot be checked there")


@dataclass
class Inbound:
    """Builds the `Arguments` for some of a site's slots. `section` is `params` or `fields`.

    A field that is `alone` is that of a slice.
    """

    site: Site
    section: str
    labels: Labels = field(default_factory=Labels)
    inputs: list[Input] = field(default_factory=list)
    computed: dict[str, Computed] = field(default_factory=dict)
    requirements: list[Requirement] = field(default_factory=list)
    measured_by: dict[str, str] = field(default_factory=dict)
    alone: bool = False

    def build(self, slots: list[Slot]) -> Arguments:
        registrations = registrations_of(self.site, slots, self.section)
        hidden = {name for each in registrations for name in (each.user_data, each.destroy)}
        hidden |= {length.name for slot in slots if (length := length_slot(slot, self.site))}
        hidden |= {each.name for slot in slots for each in dimension_slots(slot, self.site).values()}
        hidden |= {self.site.neighbour(slot.rule, "tag").name for slot in slots if "tag" in slot.rule}
        positions = {name: index for each in registrations for index, name in enumerate(each.callbacks)}
        for slot in slots:
            site = replace(self.site, key=f"{self.section}.{slot.name if slot.named else slot.position}")
            if "fixed" in slot.rule:
                self._fixed(site, slot)
            elif slot.name in positions:
                slot.rule.only((*CALLBACK_KEYS, "nullable", "default"), f"{site.what}, a callback")
                self._add(site, slot, site.context.callback(site, slot, positions[slot.name]))
            elif "shape" in slot.rule and (self.section == "params" or self.alone):
                self._tensor(site, slot)
            elif slot.name not in hidden:
                self._input(site, slot)
        self._check_order()
        computed, requirements = tuple(self.computed.values()), tuple(self.requirements)
        return Arguments(tuple(self.inputs), computed, (), registrations, requirements)

    def require(self, condition: e.Expr, message: str) -> None:
        self.requirements.append(Requirement(condition, message))

    def _fixed(self, site: Site, slot: Slot) -> None:
        boxed = is_fixed_behind(slot) and self.section == "params"
        directions = ("inout", "single", "readonly", "skip") if boxed else ("out",)
        slot.rule.only(("fixed", "string", "path", "nullable", *directions), f"{site.what}, which is fixed")
        if boxed:
            slot = replace(slot, ctype=integer_behind(slot)[0])
        plain = c.resolved(slot.ctype)
        if not isinstance(plain, c.Int | c.EnumType | c.Bool | c.Float | c.Pointer):
            raise slot.rule.misfit("fixed", f"{site.what} is not a number or pointer", "remove `fixed`")
        if slot.rule["fixed"] == "DATA_FOLDER" and "DATA_FOLDER" not in site.context.header.constants:
            value = self._data_folder(site, slot)
        else:
            value = site.scope.expression(slot.rule, "fixed")
        if isinstance(value, e.Number) and not isinstance(plain, c.Pointer):
            check_fits(value.value, slot.ctype, slot, "fixed")
        if isinstance(plain, c.Pointer) and not _is_address(value, plain):
            fix = "give `NULL`; or, for a pointer to that number, add `inout` or `single`"
            raise slot.rule.misfit("fixed", f"{site.what} is a pointer, but is fixed to a number", fix)
        self.computed[slot.name] = Computed(slot.name, slot.ctype, value, boxed)

    def _data_folder(self, site: Site, slot: Slot) -> e.Expr:
        plain = c.resolved(slot.ctype)
        pointee = c.integer_of(plain.pointee) if isinstance(plain, c.Pointer) and plain.const else None
        if self.section != "params" or not pointee or pointee.size != 1:
            cause = f"{site.what} is not a `const char *` parameter, so it cannot be DATA_FOLDER"
            raise slot.rule.misfit("fixed", cause, "remove `fixed`")
        if not site.context.root.each("data"):
            raise slot.rule.misfit("fixed", "the package has no data folder", "list its files under `data`")
        return e.Raw(e.DATA_FOLDER, slot.ctype)

    def _tensor(self, site: Site, slot: Slot) -> None:
        tensor = tensor_of(site, slot.ctype, slot.rule.without("inout", "python_name"))
        writable = (
            isinstance(tensor.ctype, c.Pointer) and not tensor.ctype.const and "readonly" not in slot.rule
        )
        shown = self._add(site, slot, replace(tensor, writable=writable and not self.alone)).label
        named = dimension_slots(slot, site)
        for axis, (size, text) in enumerate(zip(tensor.dimensions, tensor.axes, strict=True)):
            given, neighbour = e.Dimension(slot.name, axis), named.get(axis)
            if neighbour and neighbour.name not in self.computed:
                self.computed[neighbour.name] = Computed(neighbour.name, neighbour.ctype, given)
                self.measured_by[neighbour.name] = f"{text} (axis {axis} of {shown})"
                if "range" in neighbour.rule:
                    self._range(site, neighbour.rule, given, self.measured_by[neighbour.name])
            else:
                meaning = self.measured_by.get(neighbour.name, text) if neighbour else text
                self.requirements.append(agreement(given, shown, size, meaning))

    def _input(self, site: Site, slot: Slot) -> None:
        rule = slot.rule.without(*_INPUT_KEYS)
        if "written" in rule:
            fix = "add `out`; for the caller's own buffer, remove it and return the count"
            raise rule.misfit("written", f"`written` does not fit {site.what}, which is not `out`", fix)
        if "inout" in slot.rule and (text := rule.given("string", "path")):
            fix = f"use `out` with a `length`, or drop `{text[0]}` to pass a buffer that C changes"
            raise slot.rule.misfit("inout", f"{site.what} is a copy, so C's changes would be lost", fix)
        if "inout" in slot.rule and not rule.given("string", *LENGTH_KEYS):
            rule = rule.then(Rule(rule.path, {"single": True}))
        shape = shape_of(site, slot.ctype, rule, slot.count)
        if isinstance(shape, shapes.Items) and self.section == "params":
            shape = self._writable(site, slot, shape)
        made = self._add(site, slot, shape)
        if isinstance(shape, shapes.Text | shapes.Items):
            self._extent(site, slot, shape, made.label)
        self.limit(site, slot.rule, made, e.Raw(slot.name, slot.ctype))

    def _writable(self, site: Site, slot: Slot, shape: shapes.Items) -> shapes.Items:
        if not isinstance(shape.ctype, c.Pointer) or shape.ctype.const or "readonly" in slot.rule:
            return shape
        if shape.numeric and not shape.terminated and "retained_by" not in slot.rule:
            return replace(shape, writable=True)
        if shape.numeric or "inout" in slot.rule or shape.collection != "list":
            raise Unexplained(f"C may write to an array that is a copy: give `{site.key}` readonly or out")
        return shape

    def _add(self, site: Site, slot: Slot, shape: shapes.Shape) -> Input:
        rule = slot.rule
        is_handle = isinstance(shape, shapes.Handle) and self.section == "params"
        for key in rule.given("consumed", "exclusive") if not is_handle else ():
            raise rule.misfit(
                key, f"`{key}` does not fit {site.what}, which is no handle argument", "remove it"
            )
        self._check_surface(site, rule, shape)
        made = Input(
            slot.name,
            self.labels.fresh(label_of(slot, site)),
            shape,
            default_of(site, slot, shape),
            exclusive=bool(rule.given("consumed", "exclusive")),
            consumed=rule.get("consumed") or None,
            retained_by=self._holder(site, slot, shape),
            doc=slot.doc,
            convert="convert" in rule,
            one_or_many="one_or_many" in rule,
            varargs="varargs" in rule,
            python_name=rule.get("python_name"),
        )
        self.inputs.append(made)
        return made

    def _check_surface(self, site: Site, rule: Rule, shape: shapes.Shape) -> None:
        items = shape if isinstance(shape, shapes.Items) and not shape.writable else None
        numbers = bool(items and items.numeric)
        handles = bool(items and isinstance(items.element, shapes.Handle))
        needs = {
            "convert": (isinstance(shape, shapes.Handle), "a handle argument"),
            "one_or_many": (numbers, "an argument that is a list of numbers for C to read"),
            "varargs": (numbers or handles, "an argument that is a list of handles or numbers for C to read"),
            "python_name": (True, "a function's parameter"),
        }
        for key in rule.given(*needs):
            fits, wanted = needs[key]
            if not fits or self.section != "params":
                raise rule.misfit(
                    key, f"`{key}` does not fit {site.what}, which is not {wanted}", "remove it"
                )
        if rule.one_of("one_or_many", "varargs") == "varargs" and any(each.varargs for each in self.inputs):
            raise rule.misfit("varargs", f"`{site.owner}` has two lists with `varargs`", "keep it on one")

    def _holder(self, site: Site, slot: Slot, shape: shapes.Shape) -> str | None:
        rule = slot.rule
        if "retained_by" not in rule:
            return None
        flat = isinstance(shape, shapes.Handle | shapes.Text) or (
            isinstance(shape, shapes.Items) and shape.numeric
        )
        if self.section != "params" or not flat:
            raise Unexplained(f"`{site.key}` is retained, but is not a handle, string or buffer argument")
        holder = (
            NEW_HANDLE if rule["retained_by"] == "result" else site.handle_argument(rule, "retained_by")[0]
        )
        if holder in (given := site.handle_arguments()):
            check_holder(given[holder], site.key)
        if holder == slot.name:
            raise rule.misfit("retained_by", f"{site.what} cannot keep itself", "name another argument")
        return holder

    def _extent(self, site: Site, slot: Slot, shape: shapes.Text | shapes.Items, shown: str) -> None:
        given, unit, rule = e.Length(slot.name), unit_of(shape), slot.rule
        text = isinstance(shape, shapes.Text)
        needed = None
        if length := length_slot(slot, site):
            self._derive(
                site,
                slot,
                length,
                given if "length" in rule or unit == 1 else e.Binary("*", given, e.Number(unit)),
            )
        elif "bytes" in rule:
            needed = site.scope.expression(rule, "bytes")
            self._at_least(
                shape, slot, e.Binary("*", given, e.Number(unit)), needed, f"{rule['bytes']} bytes", shown
            )
        elif needed := count_of(site, rule, unit):
            self._at_least(shape, slot, given, needed, f"{rule['length']} elements", shown)
        if isinstance(shape.ctype, c.Array) and (room := shape.ctype.count):
            ends = (text and not (length or needed)) or (isinstance(shape, shapes.Items) and shape.terminated)
            exact = not (text or length or needed or ends)
            bound = e.Number(room - 1 if ends else room)
            amount = f"{'exactly' if exact else 'at most'} {bound.value} {'bytes' if text else 'elements'}"
            self.require(
                e.Binary("==" if exact else "<=", given, bound),
                f"{shown} must have {amount}",
            )
        elif slot.count and not text:
            self._at_least(shape, slot, given, e.Number(slot.count), f"{slot.count} elements", shown)

    def _at_least(
        self, shape: shapes.Shape, slot: Slot, given: e.Expr, needed: e.Expr, amount: str, shown: str
    ) -> None:
        condition: e.Expr = e.Binary(">=", given, needed)
        if not isinstance(needed, e.Number):
            condition = e.Binary("&&", e.Binary(">=", needed, ZERO), condition)
        if shapes.is_nullable(shape):
            condition = e.Binary("||", e.Binary("==", e.Raw(slot.name, slot.ctype), ZERO), condition)
        self.require(condition, f"{shown} must have at least {amount}")

    def _derive(self, site: Site, slot: Slot, length: Slot, value: e.Expr) -> None:
        ctype, boxed = integer_behind(length)
        if not c.integer_of(ctype) or (boxed and self.section != "params"):
            key = slot.rule.given(*LENGTH_KEYS)[0]
            raise slot.rule.misfit(
                key, f"`{length.name}` of `{site.owner}` is not an integer", "name its length"
            )
        if "out" in length.rule:
            cause = f"`{length.name}` tells `{site.owner}` the length of `{slot.name}`, so it is not `out`"
            raise length.rule.misfit("out", cause, "use `inout`")
        if first := self.computed.get(length.name):
            self.require(
                e.Binary("==", first.value, value), f"the arrays that {length.name} measures differ in length"
            )
            return
        self.computed[length.name] = Computed(length.name, ctype, value, boxed)
        if "range" in length.rule:
            self._range(site, length.rule, value, f"the length of {label_of(slot, site)}")

    def limit(self, site: Site, rule: Rule, made: Input, value: e.Expr) -> None:
        """Holds an input, whose C value is `value`, to its range or its closed enum."""
        shape = made.shape
        if isinstance(shape, shapes.Boxed) and not shape.nullable and not shapes.in_place(shape.inner):
            shape = shape.inner
            value = e.Load(value, shape.ctype)
        if "range" in rule:
            if not isinstance(shape.ctype, c.Int):
                raise rule.misfit("range", f"{site.what} is not an integer", "remove `range`")
            self._range(site, rule, value, made.label)
        enums = site.context.enums
        if isinstance(shape, shapes.Choice) and rule.get("closed", shape.enum in enums.closed):
            self.require(
                admits(enums.by_name[shape.enum], value), f"{made.label} is not a known {shape.enum}"
            )
        elif "closed" in rule:
            raise rule.misfit("closed", f"{site.what} is not an enum", "give it an `enum`")
        refuse_closed(site, list(shapes.layers(shape))[1:])

    def _range(self, site: Site, rule: Rule, value: e.Expr, shown: str) -> None:
        low, high = (site.scope.expression(rule, "range", each) for each in rule["range"])
        texts = [
            bound.value if isinstance(bound, e.Number) else text
            for bound, text in zip((low, high), rule["range"], strict=True)
        ]
        within = e.Binary("&&", e.Binary(">=", value, low), e.Binary("<=", value, high))
        self.require(within, f"{shown} must be from {texts[0]} to {texts[1]}")

    def _check_order(self) -> None:
        try:
            TopologicalSorter(
                {name: e.names_in(each.value) for name, each in self.computed.items()}
            ).prepare()
        except CycleError as cycle:
            slot = next(each for each in self.site.slots if each.name in cycle.args[1])
            raise slot.rule.misfit(
                "fixed", f"`{slot.name}` is fixed by its own value", "use other names"
            ) from None


def _is_address(value: e.Expr, pointer: c.Pointer) -> bool:
    """Libraries give meanings to addresses such as -1, but not where a number is to be found."""
    pointee = c.integer_of(pointer.pointee)
    match value:
        case e.Number(number):
            return number == 0 or not pointee or pointee.size == 1
        case e.Conditional(_, first, second):
            return _is_address(first, pointer) and _is_address(second, pointer)
    return isinstance(c.resolved(e.type_of(value) or c.Void()), c.Pointer | c.Array | c.RecordType)
