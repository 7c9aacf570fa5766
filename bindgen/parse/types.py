"""Clang's types as the model's, noting every typedef and tag that they need."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Literal

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from bindgen.model import ctype as c
from bindgen.parse import limits
from bindgen.parse.attributes import Attributes, convention
from bindgen.parse.cursors import ARRAYS, FUNCTIONS, children, identity, is_const, type_kind
from bindgen.parse.files import Files
from bindgen.parse.tags import Tag, Tags

_INTEGERS = {
    "CHAR_S": ("char", True),
    "CHAR_U": ("char", False),
    "SCHAR": ("signed char", True),
    "UCHAR": ("unsigned char", False),
    "SHORT": ("short", True),
    "USHORT": ("unsigned short", False),
    "INT": ("int", True),
    "UINT": ("unsigned int", False),
    "LONG": ("long", True),
    "ULONG": ("unsigned long", False),
    "LONGLONG": ("long long", True),
    "ULONGLONG": ("unsigned long long", False),
    "INT128": ("__int128", True),
    "UINT128": ("unsigned __int128", False),
}
_FLOATS = {
    "FLOAT": "float",
    "DOUBLE": "double",
    "LONGDOUBLE": "long double",
    "FLOAT16": "_Float16",
    "FLOAT128": "__float128",
}
_EXOTIC: dict[str, Literal["vector", "atomic"]] = {
    "VECTOR": "vector",
    "EXTVECTOR": "vector",
    "ATOMIC": "atomic",
}
_VA_LIST = ("va_list", "__gnuc_va_list", "__builtin_va_list")


def scalar(ctype: Type) -> c.Void | c.Bool | c.Int | c.Float | None:
    """A type that C names with keywords alone."""
    kind = type_kind(ctype).name
    if kind in _INTEGERS:
        name, signed = _INTEGERS[kind]
        return c.Int(name, ctype.get_size(), signed)
    if kind in _FLOATS:
        return c.Float(_FLOATS[kind], ctype.get_size(), ctype.get_align())
    if kind == "BOOL":
        return c.Bool(ctype.get_size())
    return c.Void() if kind == "VOID" else None


def enum_integer(tag: Tag) -> c.Int:
    match scalar(tag.cursor.enum_type.get_canonical()):
        case c.Int() as integer:
            return integer
        case c.Bool():
            return c.Int("unsigned char", 1, False)
    return c.Int("unsigned int", 4, False)


class _Declarator:
    """The declaration whose type is being read. Only it knows the names of parameters."""

    __slots__ = ("_parameters", "cursor")

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self._parameters: list[Cursor] | None = None

    def take_parameters(self, count: int) -> list[Cursor]:
        """Clang lists those of a result's function type first, so the outermost come last."""
        if self._parameters is None:
            self._parameters = children(self.cursor, CursorKind.PARM_DECL)
        if not 0 < count <= len(self._parameters):
            return []
        self._parameters, taken = self._parameters[:-count], self._parameters[-count:]
        return taken


class Types:
    """`aliases` and `used` collect what is needed. A record's fields wait in `unread`, not on the stack."""

    def __init__(
        self, files: Files, tags: Tags, typedefs: Mapping[str, Cursor], attributes: Attributes
    ) -> None:
        self._files = files
        self._tags = tags
        self._attributes = attributes
        self.typedefs = typedefs
        self.aliases: dict[str, c.Alias] = {}
        self.used: dict[str, Tag] = {}
        self.unread: deque[Tag] = deque()
        self._cache: dict[int, c.CType] = {}
        self._sizes: dict[str, tuple[int, int]] = {}
        self._depth = 0

    def of(self, ctype: Type, declarator: Cursor) -> c.CType:
        """The type of a field, variable or typedef."""
        found = self._cache.get(identity(ctype)) or self._convert(ctype, _Declarator(declarator))
        return self._attributes.with_nullability(found, declarator)

    def signature(self, function: Cursor) -> c.FunctionType:
        found = c.resolved(self._convert(function.type, _Declarator(function)))
        assert isinstance(found, c.FunctionType)
        return replace(found, result=self._attributes.with_nullability(found.result, function))

    def enumerator(self, cursor: Cursor, tag: Tag) -> c.CType:
        """`int`, or the enum's own integer where that is fixed or `int` is too narrow."""
        ctype = cursor.type
        key = identity(ctype)
        if key not in self._cache and isinstance(basic := scalar(ctype), c.Int):
            self._cache[key] = basic
        found = self._cache.get(key)
        return found if isinstance(found, c.Int) else enum_integer(tag)

    def named(self, spelling: str) -> c.CType | None:
        """The type that a typedef's name or a tag, with its keyword, stands for."""
        if spelling in self.typedefs:
            return self.alias(self.typedefs[spelling])
        tag = self._tags.by_spelling.get(spelling)
        return self.use(tag) if tag else None

    def use(self, tag: Tag) -> c.CType:
        is_enum = tag.kind is CursorKind.ENUM_DECL
        if tag.name not in self.used:
            self.used[tag.name] = tag
            if not is_enum:
                self.unread.append(tag)
        return c.EnumType(tag.name, enum_integer(tag)) if is_enum else c.RecordType(tag.name)

    def alias(self, typedef: Cursor) -> c.CType:
        name = typedef.spelling
        if name in _VA_LIST:
            return c.Exotic("va_list", "__builtin_va_list", typedef.type.get_size(), typedef.type.get_align())
        if name in self.aliases:
            return self.aliases[name]
        typedef = self.typedefs.get(name, typedef)
        underlying = typedef.underlying_typedef_type
        target = self.of(underlying, typedef)
        if name not in self.typedefs:
            return target
        depth, parts = self._size(target)
        self._sizes[name] = (depth + 1, parts + 1)
        self._check(depth + 1, parts + 1, typedef)
        align = typedef.type.get_align()
        self.aliases[name] = c.Alias(name, target, align if 0 < align != underlying.get_align() else None)
        return self.aliases[name]

    def _size(self, ctype: c.CType) -> tuple[int, int]:
        """The depth of a type, and how many parts it has with its typedefs written out."""
        match ctype:
            case c.Alias(name):
                return self._sizes[name]
            case c.Pointer(inner) | c.Array(inner):
                depth, parts = self._size(inner)
                return depth + 1, parts + 1
            case c.FunctionType(result, params):
                sizes = [self._size(result), *(self._size(param.type) for param in params)]
                return max(sizes)[0] + 1, sum(parts for _, parts in sizes) + 1
        return 0, 1

    def _check(self, depth: int, parts: int, declarator: Cursor) -> None:
        if depth > limits.MAX_DEPTH:
            raise limits.too_deep(self._files.location(declarator))
        if parts > limits.MAX_TYPE_PARTS:
            raise limits.too_many(limits.MAX_TYPE_PARTS, "parts", self._files.location(declarator))

    def _convert(self, ctype: Type, declarator: _Declarator) -> c.CType:
        key = identity(ctype)
        if known := self._cache.get(key):
            return known
        self._check(self._depth, 0, declarator.cursor)
        self._depth += 1
        found = inner = self._build(ctype, declarator)
        self._depth -= 1
        while isinstance(inner, c.Pointer | c.Array):
            inner = inner.pointee if isinstance(inner, c.Pointer) else inner.element
        # Clang has one type for signatures that differ only in the names of their parameters.
        if not isinstance(inner, c.FunctionType):
            self._cache[key] = found
        return found

    def _build(self, ctype: Type, declarator: _Declarator) -> c.CType:
        kind = type_kind(ctype)
        if kind is TypeKind.POINTER:
            pointee = ctype.get_pointee()
            return c.Pointer(self._convert(pointee, declarator), is_const(pointee))
        if kind is TypeKind.TYPEDEF:
            return self.alias(ctype.get_declaration())
        if kind is TypeKind.ELABORATED:
            return self._convert(ctype.get_named_type(), declarator)
        if kind in (TypeKind.RECORD, TypeKind.ENUM):
            return self.use(self._tags.of(ctype.get_declaration(), declarator.cursor))
        if kind in ARRAYS:
            if _is_va_list_tag(ctype.element_type):
                return c.Exotic("va_list", "__builtin_va_list", ctype.get_size(), ctype.get_align())
            count = ctype.element_count if kind is TypeKind.CONSTANTARRAY else None
            return c.Array(self._convert(ctype.element_type, declarator), count)
        if kind in FUNCTIONS:
            return self._function(ctype, declarator)
        if basic := scalar(ctype):
            return basic
        if kind is TypeKind.COMPLEX and isinstance(part := scalar(ctype.element_type), c.Float):
            return c.Complex(part)
        canonical = ctype.get_canonical()
        if kind.name not in _EXOTIC and identity(canonical) != identity(ctype):
            return self._convert(canonical, declarator)
        size, align = max(ctype.get_size(), 0), max(ctype.get_align(), 1)
        return c.Exotic(_EXOTIC.get(kind.name, "other"), ctype.spelling, size, align)

    def _function(self, ctype: Type, declarator: _Declarator) -> c.FunctionType:
        has_prototype = ctype.kind is TypeKind.FUNCTIONPROTO
        types = ctype.argument_types() if has_prototype else ()
        if cursors := declarator.take_parameters(len(types)):
            params = [self._param(cursor.type, cursor, cursor.spelling) for cursor in cursors]
        else:
            params = [self._param(each, declarator.cursor, None) for each in types]
        result = ctype.get_result()
        return c.FunctionType(
            self._convert(result, declarator),
            tuple(params),
            has_prototype and ctype.is_function_variadic(),
            convention(ctype, chain([result], types)),
        )

    def _param(self, ctype: Type, cursor: Cursor, name: str | None) -> c.Param:
        """With no `name`, clang has no declaration of the parameter, and `cursor` is its function's."""
        found = self._convert(ctype, _Declarator(cursor))
        count: int | None = None
        match c.resolved(found):
            case c.Array(element, count):
                found = c.Pointer(element, is_const(ctype))
            case c.FunctionType():
                found = c.Pointer(found)
            case c.Pointer(c.RecordType("__va_list_tag")):
                tag = ctype.get_canonical().get_pointee()
                found = c.Exotic("va_list", "__builtin_va_list", tag.get_size(), tag.get_align())
        if name is not None:
            found = self._attributes.with_nullability(found, cursor)
        return c.Param(name or "", found, count)


def _is_va_list_tag(ctype: Type) -> bool:
    return type_kind(ctype) is TypeKind.RECORD and ctype.get_declaration().spelling == "__va_list_tag"
