"""Structs and unions, with the layout that clang gives them."""

from clang.cindex import Cursor, CursorKind

from bindgen.model import ctype as c
from bindgen.model.header import Field, Layout, Record
from bindgen.model.problems import Location
from bindgen.parse import limits
from bindgen.parse.attributes import Attributes
from bindgen.parse.files import Files, SourceFile
from bindgen.parse.tags import Tag
from bindgen.parse.types import Types


class Records:
    def __init__(self, files: Files, types: Types, attributes: Attributes) -> None:
        self._files = files
        self._types = types
        self._attributes = attributes
        self._records: dict[str, Record] = {}
        self._sizes: dict[str, tuple[int, int]] = {}

    def read_needed(self) -> dict[str, Record]:
        """Every record that has been used so far, and those that their fields use."""
        while self._types.unread:
            self._read(self._types.unread.popleft(), 0)
        return self._records

    def _read(self, tag: Tag, level: int) -> None:
        if tag.name in self._records:
            return
        file, location = self._files.place(tag.cursor)
        if level > limits.MAX_DEPTH:
            raise limits.too_deep(location)
        self._records[tag.name] = Record(
            name=tag.name,
            location=location,
            doc=self._files.doc(tag.cursor, file),
            deprecated=self._attributes.deprecation(tag.cursor),
            union=tag.kind is CursorKind.UNION_DECL,
            spelling=tag.spelling,
            layout=self._layout(tag, file, location, level) if tag.defined else None,
        )

    def _layout(self, tag: Tag, file: SourceFile, location: Location, level: int) -> Layout:
        # Only `get_fields` lists the field that holds an anonymous member.
        cursors = list(tag.cursor.type.get_fields()) if tag.nested else tag.members
        if len(cursors) > limits.MAX_FIELDS:
            raise limits.too_many(limits.MAX_FIELDS, "fields", location)
        types = [self._types.of(cursor.type, cursor) for cursor in cursors]
        self._measure(tag, types, location, level)
        commented = self._files.has_comments_inside(tag.cursor, file)
        fields = tuple(
            _field(cursor, ctype, self._files.doc(cursor, file) if commented else "")
            for cursor, ctype in zip(cursors, types, strict=True)
        )
        # A typedef that is the record's only name may add an alignment of its own.
        whole = self._types.typedefs.get(tag.spelling, tag.cursor).type
        return Layout(whole.get_size(), whole.get_align(), fields)

    def _measure(self, tag: Tag, types: list[c.CType], location: Location, level: int) -> None:
        """Refuses before asking for offsets: for each one, clang walks all the nested fields."""
        depth, count = 0, len(types)
        for ctype in types:
            while isinstance(ctype := c.resolved(ctype), c.Array):
                ctype = ctype.element
            if isinstance(ctype, c.RecordType):
                self._read(self._types.used[ctype.name], level + 1)
                inner_depth, inner_count = self._sizes.get(ctype.name, (0, 0))
                depth, count = max(depth, inner_depth + 1), count + inner_count
        if depth > limits.MAX_DEPTH:
            raise limits.too_deep(location)
        if count > limits.MAX_NESTED_FIELDS:
            raise limits.too_many(limits.MAX_NESTED_FIELDS, "fields, counting nested ones", location)
        self._sizes[tag.name] = (depth, count)


def _field(cursor: Cursor, ctype: c.CType, doc: str) -> Field:
    name = cursor.spelling
    width = cursor.get_bitfield_width()
    # Clang spells an anonymous member as its type, which has a space in it.
    return Field(
        "" if " " in name else name, ctype, cursor.get_field_offsetof(), width if width >= 0 else None, doc
    )
