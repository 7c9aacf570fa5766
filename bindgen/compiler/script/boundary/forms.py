"""The C type that shows each Python type, and the rules that tell the generator what it is."""

import dataclasses
import enum
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from bindgen.compiler.script import types as t
from bindgen.compiler.script.boundary import adapters
from bindgen.compiler.script.boundary.exports import Requests, docstring
from bindgen.compiler.script.boundary.names import Names, ascii_name, type_name
from bindgen.compiler.script.compiled import Compiled
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.contract.containers import MAX_TUPLE
from bindgen.model.words import snake

MAX_DEPTH = 12
MAX_FIELDS = 100

_NUMBERS = {t.BOOL: "bool", t.INT: "int64_t", t.FLOAT: "double"}
_ELEMENTS = {"bool": "bool", "float16": "uint16_t", "float32": "float", "float64": "double"} | {
    f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)
}

Rule = dict[str, object]


@dataclass(frozen=True)
class Part:
    """A field of a struct. `slot` is its place in a Python record, and `argument` in the constructor."""

    name: str
    form: "Form"
    slot: int = 0
    argument: int = -1


@dataclass(eq=False)
class Form:
    """`kind` names its functions in `forms.h`, and `c` is its C type.

    A struct's `declarations` are its fields, and `rules` its section of the contract. An enum has `members`.
    """

    kind: str
    stem: str
    c: str
    doc: str = ""
    item: "Form | None" = None
    parts: Sequence[Part] = ()
    declarations: Sequence[str] = ()
    rules: Rule = field(default_factory=dict)
    members: dict[str, int] = field(default_factory=dict)
    rank: int = 0
    maker: int = 0
    printer: int = 0

    @property
    def rule(self) -> Rule:
        """For a field, item, parameter or result of this form."""
        if self.kind not in ("pointer", "maybe"):
            return {}
        return {"single": True} | ({"nullable": True} if self.kind == "maybe" else {})

    def declare(self, name: str) -> str:
        return f"{self.c}{' ' * (not self.c.endswith('*'))}{name}"

    @property
    def pointer(self) -> str:
        return f"{self.c}const *" if self.c.endswith("*") else f"const {self.c} *"

    @property
    def is_key(self) -> bool:
        inner = [each.form for each in self.parts] + ([self.item] if self.item else [])
        return self.kind not in ("list", "set", "dict", "array") and all(each.is_key for each in inner)


class Forms:
    """Each comes after those that it holds. It adds to `requests` the entries that they call."""

    def __init__(
        self, prefix: str, compiled: Compiled, requests: Requests, symbols: Names, titles: Names
    ) -> None:
        self._prefix, self._compiled, self._requests = prefix, compiled, requests
        self._symbols, self._titles = symbols, titles
        self._open: list[t.Type] = []
        self._forms: dict[object, Form] = {}
        self._done: dict[tuple[t.Type, bool], Form] = {}

    def __iter__(self) -> Iterator[Form]:
        return iter(self._forms.values())

    def passed(self, type_: t.Type, *, inward: bool, by_pointer: bool = False) -> Form:
        """That of a parameter or result, which points to any struct."""
        form = self.of(type_, inward)
        return self._pointing("pointer", form) if form.declarations or by_pointer else form

    def of(self, type_: t.Type, inward: bool) -> Form:
        if type_ in self._open:
            raise Unsupported(
                f"{type_} holds itself", "give a list of nodes that refer to each other by index"
            )
        if len(self._open) >= MAX_DEPTH:
            raise Unsupported(f"types are nested more than {MAX_DEPTH} deep", "flatten them, or use Any")
        if (type_, inward) not in self._done:
            self._open.append(type_)
            self._done[type_, inward] = self._make(type_, inward)
            self._open.pop()
        return self._done[type_, inward]

    def _make(self, type_: t.Type, inward: bool) -> Form:
        match type_:
            case t.Union(members) if t.NONE in members:
                return self._pointing("maybe", self.of(t.without_none(type_), inward))
            case t.Union(members) if not inward and set(members) == {t.INT, t.FLOAT}:
                return self.of(t.FLOAT, inward)
            case t.Scalar() if not inward:
                return self.of(type_.plain, inward)
            case t.Simple(name) if type_ in _NUMBERS:
                return self._forms.setdefault(name, Form(name, name, _NUMBERS[type_]))
            case t.NEVER:
                return self.of(t.INT, inward)
            case t.STR:
                return self._text("str", "Text in UTF-8, which may hold zeros.")
            case t.BYTES:
                return self._slice("bytes", "bytes", "Bytes.", "const uint8_t *", {})
            case t.ANY | t.NONE | t.List(t.ANY) | t.Dict(t.STR | t.ANY, t.ANY):
                return self._json(inward)
            case t.Iterator(item) if not inward:
                return self._collection("list", self.of(item, inward))
            case t.List(item):
                return self._collection("list", self.of(item, inward))
            case t.Set(key):
                return self._collection("set", self._key(key, inward))
            case t.Dict(key, item):
                pair = {"key": self._key(key, inward), "value": self.of(item, inward)}
                return self._collection("dict", self._tuple("entry", pair))
            case t.Tuple(items) if 2 <= len(items) <= MAX_TUPLE:
                return self._tuple(
                    "tuple", {f"item{k}": self.of(each, inward) for k, each in enumerate(items, 1)}
                )
            case t.Array(str(dtype), int(rank)) if dtype in _ELEMENTS:
                return self._array(dtype, rank)
            case t.Instance(cls) if issubclass(cls, enum.Enum) and len(cls):
                return self._enum(cls)
            case t.Instance(cls) if dataclasses.is_dataclass(cls) or hasattr(cls, "_fields"):
                return self._record(cls, inward)
        raise Unsupported(f"{type_} has no form in other languages", _way_round(type_))

    def _add(self, key: object, kind: str, stem: str, fill: Callable[[Form], None]) -> Form:
        if key not in self._forms:
            stem = self._symbols.add(stem, "type")
            self._forms[key] = Form(kind, stem, f"{self._prefix}_{stem}")
            fill(self._forms[key])
        return self._forms[key]

    def _pointing(self, kind: str, item: Form) -> Form:
        stem = f"{'optional' if kind == 'maybe' else kind}_{item.stem}"
        return self._forms.setdefault((kind, item), Form(kind, stem, item.pointer, item=item))

    def _slice(
        self, kind: str, stem: str, doc: str, pointer: str, rule: Rule, item: Form | None = None
    ) -> Form:
        def fill(form: Form) -> None:
            form.doc, form.item, form.declarations = doc, item, [f"{pointer}data", "size_t size"]
            form.rules = {"slice": "data", "fields.data": {"length": "size", **rule}}

        return self._add((kind, item), kind, stem, fill)

    def _text(self, kind: str, doc: str) -> Form:
        return self._slice(
            kind, kind, f"{doc} In a result, a zero follows it.", "const char *", {"string": True}
        )

    def _json(self, inward: bool) -> Form:
        form = self._text("json", "Any value, as JSON in UTF-8.")
        if inward:
            form.maker = self._requests.add(adapters.from_json)
        else:
            form.printer = self._requests.add(adapters.to_json)
        return form

    def _key(self, type_: t.Type, inward: bool) -> Form:
        if not (form := self.of(type_, inward)).is_key:
            raise Unsupported(
                f"a key of type {type_} holds a sequence", "use a list of pairs, or a str as the key"
            )
        return form

    def _collection(self, kind: str, item: Form) -> Form:
        rule: Rule = {"set": True} if kind == "set" else {}
        rule |= {"items": item.rule} if item.rule else {}
        doc = {"list": "A list.", "set": "A set.", "dict": "A dict, whose entries are in order."}[kind]
        return self._slice(kind, f"{item.stem.removesuffix('_entry')}_{kind}", doc, item.pointer, rule, item)

    def _tuple(self, kind: str, items: dict[str, Form]) -> Form:
        def fill(form: Form) -> None:
            form.doc = "A tuple." if kind == "tuple" else "A key and its value."
            _hold(form, {kind: True}, [Part(name, each) for name, each in items.items()])

        stem = "_".join([*(each.stem for each in items.values()), kind])
        return self._add((kind, *items.values()), "tuple", stem, fill)

    def _array(self, dtype: str, rank: int) -> Form:
        def fill(form: Form) -> None:
            sizes = [f"size{axis}" for axis in range(rank)]
            form.doc, form.rank = f"An array of {dtype} with {rank} axes, dense and row-major.", rank
            form.declarations = [f"const {_ELEMENTS[dtype]} *data", *(f"int64_t {each}" for each in sizes)]
            rule: Rule = {"shape": sizes, **({"element": dtype} if dtype == "float16" else {})}
            form.rules = {"slice": "data", "fields.data": rule}

        return self._add((dtype, rank), "array", f"{dtype}_array{rank}", fill)

    def _enum(self, cls: type[enum.Enum]) -> Form:
        def fill(form: Form) -> None:
            numbered = all(type(each.value) is int and abs(each.value) < 2**31 for each in cls)
            for position, each in enumerate(cls):
                stem = self._symbols.add(f"{form.stem}_{ascii_name(each.name, 'value')}", "value")
                form.members[f"{self._prefix}_{stem}".upper()] = each.value if numbered else position
            form.doc, form.maker = docstring(cls), self._requests.supply(cls, list(cls))
            form.rules = {"name": type_name(cls.__name__, self._titles), "strip_prefix": f"{form.c}_".upper()}

        return self._add(cls, "enum", snake(cls.__name__), fill)

    def _record(self, cls: type, inward: bool) -> Form:
        own = _field_names(cls)
        if not 0 < len(own) <= MAX_FIELDS:
            raise Unsupported(f"{cls.__name__} has {len(own)} fields", f"give it from 1 to {MAX_FIELDS}")
        fields = {each.name: each for each in self._compiled.fields[cls]}
        forms = {name: self.of(fields[name].type, inward) for name in own}

        def fill(form: Form) -> None:
            names, taken = Names(bare=True), _constructor_names(cls)
            parts = [
                Part(
                    names.add(name, "field"),
                    each,
                    fields[name].slot,
                    taken.index(name) if name in taken else -1,
                )
                for name, each in forms.items()
            ]
            form.doc = docstring(cls)
            _hold(form, {"name": type_name(cls.__name__, self._titles)}, parts)

        form = self._add(cls, "record", snake(cls.__name__), fill)
        if inward:
            self._construct(cls, form, dict(zip(own, form.parts, strict=True)))
        return form

    def _construct(self, cls: type, form: Form, parts: dict[str, Part]) -> None:
        """An argument is made by its constructor, so that `__post_init__` runs."""
        form.maker = self._requests.add(cls)
        if stray := [name for name in _constructor_names(cls) if name not in parts]:
            cause = f"the constructor of {cls.__name__} takes `{stray[0]}`, which is no field"
            raise Unsupported(cause, "make it a field, or pass the fields one by one")
        for entry in self._compiled.entries[form.maker : form.maker + 1]:
            for parameter, type_ in entry.parameters:
                if self.of(type_, True) is not parts[parameter.name].form:
                    cause = (
                        f"`{parameter.name}` of {cls.__name__} is given as {type_}, but holds other types too"
                    )
                    raise Unsupported(cause, "assign only values of its annotated type")


def _field_names(cls: Any) -> Sequence[str]:
    return [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else cls._fields


def _constructor_names(cls: type) -> list[str]:
    return list(inspect.signature(cls).parameters)


def _hold(form: Form, rules: Rule, parts: Sequence[Part]) -> None:
    form.parts, form.declarations = parts, [each.form.declare(each.name) for each in parts]
    form.rules = rules | {f"fields.{each.name}": each.form.rule for each in parts if each.form.rule}


def _way_round(type_: t.Type) -> str:
    match type_:
        case t.Union():
            return "use one type, a dataclass with an optional field for each, or Any, which is JSON"
        case t.Array():
            return "say its dtype and rank, as in `np.ndarray[tuple[int, int], np.dtype[np.float32]]`"
        case t.Tuple():
            return f"a tuple has from 2 to {MAX_TUPLE} items: use a named tuple, or a list"
        case t.Iterator():
            return "take a list"
        case t.Scalar():
            return f"take a {type_.plain}"
        case t.Instance(cls) if issubclass(cls, enum.Enum):
            return "give the enum a member"
        case t.Instance(cls):
            return f"make it a dataclass, or compile {cls.__name__} itself to call its methods"
    return "use numbers, text, containers, dataclasses or arrays; a method that starts with `_` is left out"
