"""A unique name and a C spelling for every struct, union and enum."""

from collections.abc import Iterable
from dataclasses import dataclass

from clang.cindex import Cursor, CursorKind, TypeKind

from bindgen.parse.cursors import ARRAYS, FUNCTIONS, RECORDS, TAGS, identity, kind_of, type_kind

_KEYWORDS = ("struct ", "union ", "enum ")


@dataclass(eq=False, slots=True)
class Tag:
    """`cursor` is the definition, if there is one. `name` is empty until something uses an unnamed type.

    `members` are its fields or enumerators, and `nested` the tags declared among them.
    An anonymous member has no `spelling`, and its fields are reached through its `holder`.
    """

    cursor: Cursor
    kind: CursorKind
    defined: bool
    members: list[Cursor]
    nested: list[Cursor]
    name: str = ""
    spelling: str = ""
    holder: "Tag | None" = None


class Tags:
    """Tags get their names first, then the types that a typedef names, and unnamed types last."""

    def __init__(self, declarations: Iterable[Cursor]) -> None:
        self._tags: dict[int, Tag] = {}
        self._taken: set[str] = set()
        self.declared: list[tuple[Cursor, Tag]] = []
        pending = list(declarations)[::-1]
        while pending:
            cursor = pending.pop()
            tag = self._find(cursor)
            self.declared.append((cursor, tag))
            if identity(cursor) == identity(tag.cursor):
                pending += reversed(tag.nested)
        for tag in sorted(self._tags.values(), key=lambda tag: not tag.spelling.startswith(_KEYWORDS)):
            self._claim_own_name(tag)
        self.by_spelling = {tag.spelling: tag for tag in self._tags.values() if tag.spelling}

    def _find(self, cursor: Cursor) -> Tag:
        if known := self._tags.get(identity(cursor)):
            return known
        key = identity(cursor.canonical)
        if key not in self._tags:
            definition = cursor.get_definition()
            best = cursor if definition is None else definition
            spelling = "" if best.is_anonymous() else best.type.spelling
            tag = self._tags[key] = Tag(best, best.kind, definition is not None, [], [], spelling=spelling)
            for child in best.get_children():
                kind = kind_of(child)
                if kind is CursorKind.FIELD_DECL or kind is CursorKind.ENUM_CONSTANT_DECL:
                    tag.members.append(child)
                elif kind in TAGS:
                    tag.nested.append(child)
        return self._tags[key]

    def _claim_own_name(self, tag: Tag) -> None:
        if tag.spelling:
            self._claim(tag, tag.cursor.spelling)

    def _claim(self, tag: Tag, wanted: str) -> None:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        tag.name = name

    def of(self, cursor: Cursor, user: Cursor) -> Tag:
        """The tag that `cursor` declares. An unnamed one is named after `user`, the declarator of it."""
        tag = self._find(cursor)
        if not tag.name:
            self._claim_own_name(tag)
        if not tag.name:
            self._name_after(tag, user)
        return tag

    def _name_after(self, tag: Tag, user: Cursor) -> None:
        name, kind = user.spelling, user.kind
        if kind is CursorKind.FIELD_DECL:
            parent = self._find(user.semantic_parent)
            outer = parent.holder or parent
            if tag.kind in RECORDS and tag.cursor.is_anonymous_record_decl():
                tag.holder = outer
                self._claim(tag, f"{outer.name}_anonymous")
                return
            self._claim(tag, f"{outer.name}_{name or 'unnamed'}")
            reachable = outer.spelling and name and not user.is_bitfield()
            expression = f"(({outer.spelling} *)0)->{name}" if reachable else ""
        else:
            self._claim(tag, f"{name or 'unnamed'}_{tag.kind.name.removesuffix('_DECL').lower()}")
            # Nothing outside a parameter list can name a type that is declared in it.
            expression = {CursorKind.TYPEDEF_DECL: f"(*({name} *)0)", CursorKind.PARM_DECL: ""}.get(
                kind, name
            )
        if expression:
            tag.spelling = f"__typeof__({_innermost(expression, user)})"
        elif tag.kind is CursorKind.ENUM_DECL:
            tag.spelling = tag.cursor.enum_type.spelling


def _innermost(expression: str, user: Cursor) -> str:
    """An expression for what is left of a declarator without its pointers, arrays and calls."""
    ctype = user.type.get_canonical()
    while True:
        kind = type_kind(ctype)
        if kind is TypeKind.POINTER:
            expression, ctype = f"(*{expression})", ctype.get_pointee()
        elif kind in ARRAYS:
            expression, ctype = f"{expression}[0]", ctype.element_type
        elif kind in FUNCTIONS:
            params = ctype.argument_types() if kind is TypeKind.FUNCTIONPROTO else ()
            arguments = (f"*({p.spelling} *)0" if type_kind(p) is TypeKind.RECORD else "0" for p in params)
            expression, ctype = f"{expression}({', '.join(arguments)})", ctype.get_result()
        else:
            return expression
