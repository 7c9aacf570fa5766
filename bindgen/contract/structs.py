"""Structs as values: records, options, slices, cursors and tagged unions."""

from dataclasses import dataclass, replace

from bindgen.contract.arguments import Inbound, label_of, length_slot, refuse_closed, scope_of
from bindgen.contract.containers import form_of
from bindgen.contract.context import Context, Site
from bindgen.contract.declared import record_named
from bindgen.contract.expressions import Scope
from bindgen.contract.matching import Slot, SlotMatcher, selected
from bindgen.contract.naming import Labels, label, shared_prefix
from bindgen.contract.ownership import MEMORY_KEYS, OWNERSHIP_KEYS
from bindgen.contract.registrations import CALLBACK_KEYS
from bindgen.contract.rule import Rule, Unexplained
from bindgen.contract.tensors import dimension_slots, tensor_of
from bindgen.contract.values import shape_of
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import StructDef, StructField, VariantCase, VariantDef
from bindgen.model.header import Header, Record
from bindgen.model.slots import Arguments, Output
from bindgen.model.words import pascal

MAX_NESTING = 32

_WRITE_ONLY = ("range", "closed", "default", "readonly")
_READ_ONLY = (*MEMORY_KEYS, *OWNERSHIP_KEYS)


def field_slots(header: Header, record: Record, rule: Rule) -> list[Slot]:
    slots = [
        Slot(each.name, index, each.type, doc=each.doc)
        for index, each in enumerate(header.members(record), 1)
    ]
    return SlotMatcher().apply(slots, rule, "fields", f"`{record.name}`")


def shown_fields(site: Site, slots: list[Slot]) -> list[Slot]:
    """The fields that are not part of another: its length, tag, user data or destroy function."""
    hidden = {length.name for slot in slots if (length := length_slot(slot, site))}
    for slot in slots:
        hidden |= {each.name for each in dimension_slots(slot, site).values()}
        hidden |= {
            site.neighbour(slot.rule, key).name for key in slot.rule.given("tag", "user_data", "destroy")
        }
    return [slot for slot in slots if slot.name not in hidden and not slot.rule.given("fixed", "skip")]


def read_field(site: Site, slot: Slot, *, alone: bool = False) -> shapes.Shape:
    """A field that is `alone` is that of a slice."""
    site = replace(site, key=f"fields.{slot.name}", from_c=True, memory=shapes.Copied())
    if slot.rule.given(*CALLBACK_KEYS):
        raise Unexplained(f"`{site.key}` is a callback, which cannot be read back")
    if alone and "shape" in slot.rule:
        slot.rule.only(("shape", "element", "readonly"), f"{site.what}, a tensor in a struct")
        return tensor_of(site, slot.ctype, slot.rule.without("readonly"))
    return shape_of(site, slot.ctype, slot.rule.without(*_WRITE_ONLY))


@dataclass(frozen=True)
class _Entry:
    """A struct, with why it cannot be written, and why not read, where it cannot."""

    struct: StructDef | None
    unwritable: str
    unreadable: str


class Structs:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._rules: dict[str, tuple[str, Rule]] = {}
        self._entries: dict[str, _Entry] = {}
        self._open: list[str] = []
        self._variant_names: dict[tuple[str, str], str] = {}
        self.by_name: dict[str, StructDef] = {}
        self.variants: dict[str, VariantDef] = {}

    def declare(self, key: str, rule: Rule) -> None:
        header = self._context.header
        for name in selected(key, {*header.records, *header.typedefs}, rule, "struct"):
            record = record_named(name, header)
            if not record or not record.layout or record.union:
                raise rule.misfit("", f"`{name}` is not a struct with fields", f"use [handles.{name}]")
            self._rules[record.name] = (name, rule)

    def declared(self) -> list[str]:
        return list(self._rules)

    def check(self, record: str) -> str | None:
        """Resolves a declared struct, used or not, and gives its name if it has a safe form."""
        if "position" in self._rules[record][1]:
            self._cursor(c.Pointer(c.RecordType(record)), record)
            return None
        struct = self._entry(record).struct
        return struct.name if struct else None

    def disposer(self, record: c.RecordType) -> e.Call | None:
        rule = self._rules.get(record.name, ("", Rule()))[1]
        return Scope(self._context.header).call_on_self(rule, "dispose", c.Pointer(record))

    def shape(self, site: Site, ctype: c.CType, rule: Rule) -> shapes.Shape | None:
        """The shape of a struct or union in place, or of a pointer to a cursor. None for any other type."""
        plain = c.resolved(ctype)
        if isinstance(plain, c.Pointer):
            pointee = c.resolved(plain.pointee)
            if not isinstance(pointee, c.RecordType):
                return None
            if pointee.name not in self._rules and not rule.given(
                "single", "length", "bytes", "zero_terminated"
            ):
                sections = f"[handles.{pointee.name}] or [structs.{pointee.name}]"
                raise Unexplained(f"a pointer to an undescribed struct: add {sections}")
            if "position" not in self._rules.get(pointee.name, ("", Rule()))[1]:
                return None
            if site.from_c or not site.key.startswith("params."):
                raise Unexplained(f"`{site.key}` is a cursor, which can only be an argument")
            rule.only(("single",), f"{site.what}, a cursor")
            return self._cursor(plain, pointee.name)
        if not isinstance(plain, c.RecordType):
            return None
        if "tag" in rule:
            return self._variant(site, plain, rule)
        if "fields" in rule and not self._context.header.records[plain.name].union:
            cause = f"{site.what} is a struct, whose fields have a section of their own"
            raise rule.misfit("fields", cause, f"move these rules to [structs.{plain.name}]")
        rule.only((), f"{site.what}, a struct")
        entry = self._entry(plain.name)
        if reason := entry.unreadable if site.from_c else entry.unwritable:
            raise Unexplained(reason)
        assert entry.struct
        return shapes.Struct(plain, entry.struct.name)

    def _entry(self, name: str) -> _Entry:
        if name in self._open or len(self._open) > MAX_NESTING:
            raise Unexplained(f"`{name}` holds itself, or lies over {MAX_NESTING} structs deep")
        if name not in self._entries:
            self._open.append(name)
            try:
                self._entries[name] = self._resolve(self._context.header.records[name])
            except Unexplained as reason:
                self._entries[name] = _Entry(None, str(reason), str(reason))
            finally:
                self._open.pop()
        return self._entries[name]

    def _overlaps(self, record: Record) -> bool:
        """Whether it is a union, or has one as an anonymous member."""
        inner = (
            c.resolved(each.type) for each in (record.layout.fields if record.layout else ()) if not each.name
        )
        records = self._context.header.records
        return record.union or any(
            self._overlaps(records[each.name]) for each in inner if isinstance(each, c.RecordType)
        )

    def _resolve(self, record: Record) -> _Entry:
        context = self._context
        key, rule = self._rules.get(record.name, (record.name, Rule()))
        if not record.layout or self._overlaps(record) or "position" in rule:
            raise Unexplained(f"`{key}` is incomplete, a cursor, or a union with no `tag`")
        # A field that only some targets have would give the struct another form on each.
        partial = {each.name for each in context.header.members(record) if each.platforms}
        slots = [each for each in field_slots(context.header, record, rule) if each.name not in partial]
        init = Scope(context.header).call_on_self(rule, "init", c.Pointer(c.RecordType(record.name)))
        site = Site(context, Scope(context.header), key, slots=slots)
        if init:
            slots = _options(site, slots)
        site = replace(site, slots=slots)
        site = replace(
            site, scope=scope_of(site, {slot.name: e.Raw(slot.name, slot.ctype) for slot in slots})
        )
        shown = shown_fields(site, slots)
        if "slice" in rule and [slot.name for slot in shown] != [rule["slice"]]:
            fix = "give that field its `length`, and `skip` the others"
            raise rule.misfit("slice", f"`{rule['slice']}` is not the only field that `{key}` shows", fix)

        form, alone = form_of(key, rule, shown), "slice" in rule and not init
        write, unwritable = self._write(site, slots, alone)
        labels = Labels()
        names = {slot.name: labels.fresh(label_of(slot, site)) for slot in shown}
        read: dict[str, Output] = {}
        unreadable = ""
        for slot in shown:
            try:
                shape = read_field(
                    replace(site, slots=[each for each in slots if not context.handles.of_type(each.ctype)]),
                    slot,
                    alone=alone,
                )
                read[slot.name] = Output(names[slot.name], shape, e.Raw(slot.name, slot.ctype), doc=slot.doc)
            except Unexplained as reason:
                unreadable = unreadable or f"{reason}, in [structs.{key}]"
        if not shown or (unreadable and not write):
            return _Entry(
                None, unwritable or f"`{key}` shows no fields", unreadable or f"`{key}` shows no fields"
            )

        known = {each.name: each.shape for each in (write.inputs if write else ())}
        known |= {name: each.shape for name, each in read.items()}
        fields = tuple(StructField(slot.name, names[slot.name], known[slot.name], slot.doc) for slot in shown)
        defaults = self._defaults(fields, read) if init else None
        name = context.names.of(key, rule)
        outputs = None if unreadable else tuple(read.values())
        self.by_name[name] = StructDef(
            name, record, fields, write, outputs, init, defaults, "slice" in rule, form
        )
        return _Entry(self.by_name[name], unwritable, unreadable)

    @staticmethod
    def _write(site: Site, slots: list[Slot], alone: bool) -> tuple[Arguments | None, str]:
        written = [
            replace(slot, rule=slot.rule.without(*_READ_ONLY)) for slot in slots if "skip" not in slot.rule
        ]
        try:
            if any(slot.rule.given("owned", "free") for slot in slots):
                raise Unexplained("a field is the caller's to free, so it only comes from C")
            return Inbound(replace(site, slots=written), "fields", alone=alone).build(written), ""
        except Unexplained as reason:
            return None, f"{reason}, in [structs.{site.owner}]"

    def _defaults(self, fields: tuple[StructField, ...], read: dict[str, Output]) -> tuple[Output, ...]:
        defaults = []
        for each in fields:
            if each.name in read and not any(
                isinstance(part, shapes.Handle) for part in shapes.layers(each.shape)
            ):
                defaults.append(read[each.name])
            elif not shapes.is_nullable(each.shape) and not (
                isinstance(each.shape, shapes.Struct) and self.by_name[each.shape.struct].init
            ):
                raise Unexplained(
                    f"the default of `fields.{each.name}` cannot be read: give its struct an `init`"
                )
        return tuple(defaults)

    def _cursor(self, pointer: c.Pointer, name: str) -> shapes.Cursor:
        context = self._context
        key, rule = self._rules[name]
        slots = field_slots(context.header, context.header.records[name], rule)
        site = Site(context, Scope(context.header), key, slots=slots)
        if "slice" not in rule:
            raise rule.misfit(
                "position", "`position` needs `slice`", "name the field that points to the buffer"
            )
        data, position = site.neighbour(rule, "slice"), site.neighbour(rule, "position")
        length, target = length_slot(data, site), c.resolved(data.ctype)
        if not (length and c.integer_of(length.ctype) and c.integer_of(position.ctype)):
            fix = f"give `fields.{data.name}` a `length` that names a field"
            raise rule.misfit("slice", f"`{key}` needs integer fields for its length and position", fix)
        if not isinstance(target, c.Pointer) or (context.header.size_of(target.pointee) or 1) != 1:
            raise rule.misfit("slice", f"`{data.name}` does not point to bytes", "a cursor is over bytes")
        writable = not target.const and "readonly" not in data.rule
        return shapes.Cursor(pointer, name, data.name, length.name, position.name, writable)

    def _variant(self, site: Site, ctype: c.RecordType, rule: Rule) -> shapes.Variant:
        header = self._context.header
        union, tag = header.records[ctype.name], site.neighbour(rule, "tag")
        rule.only(("tag", "cases", "fields"), f"{site.what}, a tagged union")
        if not (
            union.union and c.integer_of(tag.ctype) and rule.get("cases") and site.key.startswith("fields.")
        ):
            raise rule.misfit(
                "tag", f"{site.what} must be a union field with `cases` and an integer tag", "check both"
            )
        slots = field_slots(header, union, rule)
        inner = replace(site, slots=slots, scope=Scope(header), owner=union.name)
        table, labels = rule.table("cases"), Labels()
        members, prefix = list(table.values.values()), shared_prefix(list(table.values))
        cases: dict[int, VariantCase] = {}
        for constant, member in table.values.items():
            value = int(inner.scope.constant(table, constant, constant).value)
            if value in cases:
                raise table.misfit(constant, f"`{constant}` has the value of an earlier case", "keep one")
            shape = self._case(inner, inner.neighbour(table, constant)) if member else None
            name = member if member and members.count(member) == 1 else constant.removeprefix(prefix)
            cases[value] = VariantCase(pascal(labels.fresh(label(name))), value, shape)
        place = (site.owner, site.key)
        if place not in self._variant_names:
            self._variant_names[place] = self._context.names.of(
                f"{site.owner}_{site.key.removeprefix('fields.')}"
            )
        name = self._variant_names[place]
        if site.from_c or name not in self.variants:
            self.variants[name] = VariantDef(name, union.doc, tuple(cases.values()))
        return shapes.Variant(ctype, name, tag.name)

    @staticmethod
    def _case(site: Site, slot: Slot) -> shapes.Shape:
        if site.from_c:
            return read_field(site, slot)
        if slot.rule.given("length", "bytes"):
            raise Unexplained(f"`{slot.name}` has a length, which a union has no room for")
        site = replace(site, key=f"fields.{slot.name}")
        shape = shape_of(site, slot.ctype, slot.rule.without(*_READ_ONLY))
        refuse_closed(site, shapes.layers(shape))
        return shape


def _options(site: Site, slots: list[Slot]) -> list[Slot]:
    """The fields of options that rules describe or name. Their pointers may be absent."""
    ruled = [slot for slot in slots if slot.rule.path]
    named = {slot.name for slot in ruled} | {
        length.name for slot in ruled if (length := length_slot(slot, site))
    }
    for slot in ruled:
        named |= {
            site.neighbour(slot.rule, key).name for key in slot.rule.given("tag", "user_data", "destroy")
        }
    absent = Rule((), {"nullable": True})
    return [
        replace(slot, rule=absent.then(slot.rule)) if isinstance(c.resolved(slot.ctype), c.Pointer) else slot
        for slot in slots
        if slot.name in named
    ]
