"""Small questions about cursors and types that `clang.cindex` answers awkwardly."""

from clang.cindex import Cursor, CursorKind, Type, TypeKind

RECORDS = (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL)
TAGS = (*RECORDS, CursorKind.ENUM_DECL)
ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY, TypeKind.VARIABLEARRAY)
FUNCTIONS = (TypeKind.FUNCTIONPROTO, TypeKind.FUNCTIONNOPROTO)


def kind_of(cursor: Cursor) -> CursorKind:
    """The cursor's kind. libclang has attributes that its Python bindings have no name for."""
    try:
        return cursor.kind
    except ValueError:
        return CursorKind.UNEXPOSED_ATTR


def type_kind(ctype: Type) -> TypeKind:
    try:
        return ctype.kind
    except ValueError:
        return TypeKind.UNEXPOSED


def children(cursor: Cursor, kind: CursorKind) -> list[Cursor]:
    return [child for child in cursor.get_children() if kind_of(child) is kind]


def identity(node: Cursor | Type) -> int:
    """The address of clang's own node: an exact key within one translation unit, read without a call."""
    address: int = node.data[0]
    return address


def is_const(ctype: Type) -> bool:
    """Whether the type is const, through typedefs. An array is const if its elements are."""
    return bool(ctype.get_canonical().is_const_qualified())
