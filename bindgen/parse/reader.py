"""Gathers the declarations of the bound files into a `Header`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from clang.cindex import Cursor, CursorKind, TranslationUnit

from bindgen.model import ctype as c
from bindgen.model import header as h
from bindgen.model.library import Sources
from bindgen.model.patterns import matches
from bindgen.model.problems import Location
from bindgen.parse import constants, diagnostics, platform, prototypes
from bindgen.parse.attributes import MENTIONS_NULLABILITY, Attributes
from bindgen.parse.cursors import TAGS, kind_of
from bindgen.parse.evaluate import Question, evaluate
from bindgen.parse.files import Files
from bindgen.parse.macros import Macro, Macros
from bindgen.parse.records import Records
from bindgen.parse.symbols import Symbols
from bindgen.parse.tags import Tag, Tags
from bindgen.parse.types import Types, enum_integer
from bindgen.parse.unit import Clang

DENIED = "matches `deny`"
NOT_ALLOWED = "does not match `allow`"
HIDDEN = "hidden by a macro of the same name"

_KINDS = {CursorKind.STRUCT_DECL: "struct", CursorKind.UNION_DECL: "union", CursorKind.ENUM_DECL: "enum"}
_Declared = TypeVar("_Declared", bound=h.Declaration)


def parse(sources: Sources) -> h.Header:
    """Reads the headers. Raises `BindgenError` if they are missing, not C, or beyond the limits."""
    clang = Clang(sources)
    unit = clang.read(prototypes.source(sources.prototypes))
    diagnostics.check(unit, clang)
    return _Reader(clang, unit).header()


def libclang_version() -> str:
    """The version of the libclang in use, such as `22.1.4`."""
    parts = [Question(f"__clang_{part}__") for part in ("major", "minor", "patchlevel")]
    return ".".join(str(answer.bits) for answer in evaluate(Clang(Sources(())), parts))


class _Reader:
    def __init__(self, clang: Clang, unit: TranslationUnit) -> None:
        self._clang = clang
        self._sources = sources = clang.sources
        self._top: dict[CursorKind, list[Cursor]] = defaultdict(list)
        for cursor in unit.cursor.get_children():
            kind = kind_of(cursor)
            self._top[CursorKind.STRUCT_DECL if kind in TAGS else kind].append(cursor)
        self._files = files = Files(unit, self._top[CursorKind.INCLUSION_DIRECTIVE], sources)
        texts = [repr(sources).encode(), *(file.text for file in files.all)]
        self._attributes = Attributes(unit.cursor, any(map(MENTIONS_NULLABILITY.search, texts)))
        self._tags = Tags(self._top[CursorKind.STRUCT_DECL])
        typedefs = {cursor.spelling: cursor for cursor in reversed(self._top[CursorKind.TYPEDEF_DECL])}
        self._types = Types(files, self._tags, typedefs, self._attributes)
        self._skipped: dict[tuple[str, str], h.Skipped] = {}

    def header(self) -> h.Header:
        files, types = self._files, self._types
        tags = dict.fromkeys(tag for cursor, tag in self._tags.declared if files.is_bound(cursor))
        for tag in tags:
            if tag.name and self._wanted(tag.name, _KINDS[tag.kind], tag.cursor):
                types.use(tag)
        for cursors in self._bound(CursorKind.TYPEDEF_DECL, "typedef"):
            self._typedef(cursors[0])
        apple = "apple" in platform.triple(self._sources.target)
        symbols = Symbols(files, types, self._attributes, "_" * apple)
        functions = self._functions(symbols)
        variables = {
            each.name: each for each in map(symbols.variable, self._bound(CursorKind.VAR_DECL, "variable"))
        }
        signatures = self._prototypes()
        target, statics, macros = self._evaluate(variables)
        records = Records(files, types, self._attributes).read_needed()

        enum_tags = [
            tag for tag in {**tags, **dict.fromkeys(types.used.values())} if _KINDS[tag.kind] == "enum"
        ]
        values = {
            each.name: each for tag in enum_tags for each in self._enumerators(tag, tag in tags)
        } | statics
        self._overlay(values, macros)
        enums = {tag.name: self._enum(tag, values) for tag in enum_tags if tag.name in types.used}
        typedefs = {name: self._describe(alias) for name, alias in types.aliases.items()}
        for kind, needed in (("struct", records), ("union", records), ("enum", enums), ("typedef", typedefs)):
            for name in needed:
                self._skipped.pop((name, kind), None)
        return h.Header(
            target=target,
            includes=tuple(file.path for file in files.entries),
            files=tuple(file.path for file in files.all if file.bound),
            functions=functions,
            variables={name: each for name, each in variables.items() if name not in statics},
            records=self._in_order(records),
            enums=self._in_order(enums),
            constants=self._in_order(values),
            typedefs=self._in_order(typedefs),
            skipped=tuple(sorted(self._skipped.values(), key=lambda each: files.order(each.location))),
            prototypes=signatures,
        )

    def _in_order(self, declarations: Mapping[str, _Declared]) -> dict[str, _Declared]:
        return dict(sorted(declarations.items(), key=lambda item: self._files.order(item[1].location)))

    def _skip(self, name: str, kind: str, reason: str, where: Cursor | Location) -> None:
        location = where if isinstance(where, Location) else self._files.location(where)
        self._skipped[name, kind] = h.Skipped(name, kind, reason, location)

    def _wanted(self, name: str, kind: str, where: Cursor | Location, allowed: bool = False) -> bool:
        """Applies `allow` and `deny`, and notes what they remove."""
        allow, deny = self._sources.allow, self._sources.deny
        if deny and matches(name, *deny):
            self._skip(name, kind, DENIED, where)
        elif allow and not allowed and not matches(name, *allow):
            self._skip(name, kind, NOT_ALLOWED, where)
        else:
            return True
        return False

    def _bound(self, kind: CursorKind, word: str) -> Iterable[list[Cursor]]:
        """The declarations of each wanted name that a bound file declares. Those in bound files lead."""
        inside: dict[str, list[Cursor]] = defaultdict(list)
        later: dict[str, list[Cursor]] = defaultdict(list)
        for cursor in self._top[kind]:
            if self._files.is_bound(cursor):
                inside[cursor.spelling].append(cursor)
            elif cursor.spelling in inside:
                later[cursor.spelling].append(cursor)
        return [found + later[name] for name, found in inside.items() if self._wanted(name, word, found[0])]

    def _typedef(self, cursor: Cursor) -> None:
        found = self._types.alias(cursor)
        self._types.aliases.setdefault(cursor.spelling, c.Alias(cursor.spelling, found))

    def _describe(self, alias: c.Alias) -> h.Typedef:
        cursor = self._types.typedefs[alias.name]
        file, location = self._files.place(cursor)
        doc, deprecated = self._files.doc(cursor, file), self._attributes.deprecation(cursor)
        return h.Typedef(
            name=alias.name, location=location, doc=doc, deprecated=deprecated, type=alias.target
        )

    def _functions(self, symbols: Symbols) -> dict[str, h.Function]:
        functions = {}
        for cursors in self._bound(CursorKind.FUNCTION_DECL, "function"):
            function = symbols.function(cursors)
            if isinstance(function, str):
                self._skip(cursors[0].spelling, "function", function, cursors[0])
            else:
                functions[function.name] = function
        return functions

    def _prototypes(self) -> dict[str, c.FunctionType]:
        wanted = {f"{prototypes.PREFIX}{i}": each.name for i, each in enumerate(self._sources.prototypes)}
        cursors = self._top[CursorKind.FUNCTION_DECL]
        return {
            wanted[each.spelling]: self._types.signature(each) for each in cursors if each.spelling in wanted
        }

    def _evaluate(
        self, variables: Mapping[str, h.Variable]
    ) -> tuple[h.Target, dict[str, h.Constant], list[tuple[Macro, constants.Value | str]]]:
        """Everything that needs a value from clang, in one batch."""
        table = Macros(self._top[CursorKind.MACRO_DEFINITION], self._files)
        macros = []
        for macro in table.bound():
            if self._wanted(macro.name, "macro", macro.location):
                if fault := table.fault(macro):
                    self._skip(macro.name, "macro", fault, macro.location)
                else:
                    macros.append(macro)
        scalars = (c.Bool, c.Int, c.Float, c.EnumType, c.Pointer)
        candidates = [
            each
            for each in variables.values()
            if each.const
            and isinstance(each.linkage, h.Compiled)
            and isinstance(c.resolved(each.type), scalars)
        ]
        questions = [Question("__SIZEOF_POINTER__"), Question("__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__")]
        questions += [Question(each.name) for each in candidates]
        questions += [Question(macro.name, macro=True) for macro in macros]
        pointer, little, *found = constants.values(self._clang, self._types, questions)
        assert isinstance(pointer, constants.Value)
        assert isinstance(little, constants.Value)
        target = h.Target(platform.triple(self._sources.target), int(pointer.value), bool(little.value))
        statics = {
            each.name: h.Constant(
                name=each.name,
                location=each.location,
                doc=each.doc,
                deprecated=each.deprecated,
                type=each.type,
                value=value.value,
            )
            for each, value in zip(candidates, found, strict=False)
            if isinstance(value, constants.Value)
        }
        return target, statics, list(zip(macros, found[len(candidates) :], strict=True))

    def _overlay(
        self, values: dict[str, h.Constant], macros: list[tuple[Macro, constants.Value | str]]
    ) -> None:
        """Adds the macros. One that repeats an enumerator is that enumerator, and any other hides it."""
        for macro, found in macros:
            name, earlier = macro.name, values.get(macro.name)
            if isinstance(found, str):
                self._skip(name, "macro", found, macro.location)
            elif earlier and earlier.value == found.value:
                values[name] = replace(earlier, doc=earlier.doc or macro.doc)
            else:
                if earlier:
                    self._skip(name, "constant", HIDDEN, earlier.location)
                values[name] = h.Constant(
                    name=name, location=macro.location, doc=macro.doc, type=found.type, value=found.value
                )

    def _enumerators(self, tag: Tag, bound: bool) -> Iterable[h.Constant]:
        files = self._files
        enum = tag.name if tag.name in self._types.used else None
        commented = files.has_comments_inside(tag.cursor, files.place(tag.cursor)[0])
        for cursor in tag.members:
            file, location = files.place(cursor)
            name = cursor.spelling
            if self._wanted(name, "constant", location, allowed=enum is not None or not bound):
                yield h.Constant(
                    name=name,
                    location=location,
                    doc=files.doc(cursor, file) if commented else "",
                    deprecated=self._attributes.deprecation(cursor),
                    type=self._types.enumerator(cursor, tag),
                    value=cursor.enum_value,
                    enum=enum,
                )

    def _enum(self, tag: Tag, values: Mapping[str, h.Constant]) -> h.Enum:
        file, location = self._files.place(tag.cursor)
        names = (member.spelling for member in tag.members)
        return h.Enum(
            name=tag.name,
            location=location,
            doc=self._files.doc(tag.cursor, file),
            deprecated=self._attributes.deprecation(tag.cursor),
            spelling=tag.spelling,
            integer=enum_integer(tag),
            members=tuple(name for name in names if name in values and values[name].enum == tag.name),
        )
