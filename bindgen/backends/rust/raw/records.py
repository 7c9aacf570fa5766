"""Structs and unions whose every byte lies where C puts it."""

from dataclasses import dataclass, field
from itertools import groupby

from bindgen.backends.rust.comments import doc
from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.raw.types import Types, primitive
from bindgen.model import ctype as c
from bindgen.model.header import Field, Layout, Record


@dataclass(frozen=True, slots=True)
class Place:
    """How to reach a member: `path` from the record, and for a bit-field the accessors found there."""

    field: Field
    path: str
    getter: str = ""
    setter: str = ""


@dataclass
class RecordView:
    name: str
    doc: list[str]
    union: bool
    layout: Layout | None
    repr: str = "C"
    fields: list[str] = field(default_factory=list)
    offsets: list[tuple[str, int]] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    over_aligned: bool = False


def _round_up(offset: int, align: int) -> int:
    return -(-offset // align) * align


class Records:
    """The view of each record, made on first use."""

    def __init__(self, types: Types) -> None:
        self._types = types
        self._header = types.header
        self._views: dict[str, RecordView] = {}

    def __getitem__(self, name: str) -> RecordView:
        if name not in self._views:
            record = self._header.records[name]
            view = RecordView(self._types.tags[name], doc(record.doc), record.union, record.layout)
            if record.layout:
                self._fill(view, record, record.layout)
            self._views[name] = view
        return self._views[name]

    def _over_aligned(self, ctype: c.CType) -> bool:
        """Whether `repr(align)` occurs in the type, which a packed struct may then not hold."""
        match c.resolved(ctype):
            case c.Array(element):
                return self._over_aligned(element)
            case c.RecordType(name):
                return self[name].over_aligned
        return self._types.align_of(ctype) > 16

    def _fill(self, view: RecordView, record: Record, layout: Layout) -> None:
        whole = [each for each in layout.fields if each.bit_width is None]
        aligns = [(each.offset, self._types.align_of(each.type)) for each in whole]
        view.over_aligned = any(self._over_aligned(each.type) for each in whole)
        packed = (
            any(align > layout.align for _, align in aligns)
            and not any(offset % min(align, layout.align) for offset, align in aligns)
            and not view.over_aligned
        )
        names, methods = Namespace(), Namespace(("default", "clone"))
        declared = {each.name: names.claim(each.name) for each in whole if each.name}
        end, widest = 0, 1

        def add(name: str, spelled: str, offset: int, size: int, align: int, text: str = "") -> None:
            nonlocal end, widest
            if not record.union and offset > _round_up(end, align):
                view.fields.append(f"    pub {names.fresh('_padding')}: [u8; {offset - end}],")
            view.fields.append(laid_out(*doc(text), f"pub {name}: {spelled},", depth=1))
            view.offsets.append((name, offset))
            end, widest = max(end, offset + size), max(widest, align)

        for bits, run in groupby(layout.fields, lambda each: each.bit_width is not None):
            members = list(run)
            if bits:
                if members := [each for each in members if each.name]:
                    start = min(each.offset for each in members)
                    size = _round_up(max(m.bit_offset + (m.bit_width or 0) for m in members), 8) // 8 - start
                    storage = names.fresh("_bits")
                    add(storage, f"[u8; {size}]", start, size, 1)
                    for each in members:
                        self._accessors(view, each, storage, each.bit_offset - 8 * start, methods)
                continue
            for each in members:
                name = path = declared.get(each.name) or names.fresh("anon")
                spelled, align = self._types.spell(each.type), self._types.align_of(each.type)
                if packed:
                    align = min(align, layout.align)
                elif each.offset % align or align > layout.align:
                    spelled, align, path = f"support::Unaligned<{spelled}>", 1, f"{name}.0"
                add(name, spelled, each.offset, self._header.size_of(each.type) or 0, align, each.doc)
                self._reach(view, each, path, methods)

        if _round_up(end, layout.align) < layout.size or not view.fields:
            size = layout.size - (0 if record.union else end)
            view.fields.append(f"    pub {names.fresh('_padding')}: [u8; {size}],")
        if packed:
            view.repr = "C, packed" if layout.align == 1 else f"C, packed({layout.align})"
        elif widest < layout.align:
            view.repr, view.over_aligned = f"C, align({layout.align})", True

    def _reach(self, view: RecordView, member: Field, path: str, methods: Namespace) -> None:
        plain = c.resolved(member.type)
        if member.name:
            view.places[member.name] = Place(member, f".{path}")
        elif isinstance(plain, c.RecordType):
            for name, inner in self[plain.name].places.items():
                view.places[name] = Place(inner.field, f".{path}{inner.path}", inner.getter, inner.setter)
        if isinstance(plain, c.Array) and not plain.count and member.name:
            element = self._types.spell(plain.element)
            elements = (
                f"pub fn {methods.claim(member.name)}(this: *mut Self, count: usize) -> *mut [{element}] "
                f"{{ let first = this.wrapping_byte_add({member.offset}).cast(); "
                "std::ptr::slice_from_raw_parts_mut(first, count) }"
            )
            layout = (
                f"pub fn {methods.fresh('layout')}(count: usize) -> Option<std::alloc::Layout> "
                f"{{ support::flexible::<Self, {element}>({member.offset}, count) }}"
            )
            view.methods += [
                laid_out(f"/// The first `count` elements of `{member.name}`.", elements, depth=1),
                laid_out(f"/// What to allocate for `count` elements of `{member.name}`.", layout, depth=1),
            ]

    def _accessors(self, view: RecordView, member: Field, storage: str, at: int, methods: Namespace) -> None:
        getter, setter = methods.claim(member.name), methods.claim(f"set_{member.name}")
        view.places[member.name] = Place(member, "", getter, setter)
        spelled, number = self._types.spell(member.type), primitive(member.type) or ""
        where = f"self.{storage}, {at}, {member.bit_width}"
        read = f"support::{'signed_bits' if number[0] == 'i' else 'bits'}(&{where})"
        read += " != 0" if number == "bool" else "" if number.endswith("128") else f" as {spelled}"
        write = f"support::set_bits(&mut {where}, value{'' if number == 'u128' else ' as u128'})"
        unsafe = "unsafe " if view.union else ""
        if view.union:
            read, write = f"unsafe {{ {read} }}", f"unsafe {{ {write} }}"
        view.methods += [
            laid_out(*doc(member.doc), f"pub {unsafe}fn {getter}(&self) -> {spelled} {{ {read} }}", depth=1),
            laid_out(f"pub {unsafe}fn {setter}(&mut self, value: {spelled}) {{ {write}; }}", depth=1),
        ]
