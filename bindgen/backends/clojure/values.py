"""The forms that convert each shape from Clojure's data to Java's, and back.

Every form towards Java has a known class, so that the compiler picks an overload without reflection.
"""

from collections.abc import Iterable

from bindgen.backends.clojure import names
from bindgen.backends.clojure.names import Symbols, form
from bindgen.backends.java.safe.surface import Surface
from bindgen.backends.java.safe.types import JavaType
from bindgen.model import shapes
from bindgen.model.api import StructDef
from bindgen.model.slots import Input

# `float` would refuse an infinity.
_CASTS = {"float": "unchecked-float"}


class Values:
    """`defined` are the namespace's public names, and `labels` those of parameters: either hides core's."""

    def __init__(self, surface: Surface, defined: Symbols, labels: Iterable[str]) -> None:
        self.surface, self.api, self.java = surface, surface.api, surface.types
        self._hidden = defined.taken | set(labels)
        self.referred = {"defmacro", "defn"}
        stems = Symbols()
        self.stems = {name: stems.claim(names.symbol(name)) for name in self.java.classes}
        self.tensors = {each.name: each for each in map(self.java.value, self.api.tensors)}
        self.stems |= {name: stems.claim(name.lower().replace("tensor", "-tensor")) for name in self.tensors}
        self.tables = {name: defined.claim(f"{self.stems[name]}-values") for name in self.api.enums}

    def core(self, name: str) -> str:
        """A name of `clojure.core`, of which the namespace refers only to those that it uses."""
        if name in self._hidden:
            return f"clojure.core/{name}"
        self.referred.add(name)
        return name

    def java_class(self, name: str) -> str:
        return self.java.named(name).qualified

    def maker(self, handle: str) -> str:
        """The private function that makes a handle from a number, for one call."""
        return f"number->{self.stems[handle]}"

    def hint(self, shape: shapes.Shape) -> str:
        """The hint for a value that is the same in both languages, or "" for one that is converted."""
        shown, _ = self.java.shown(shape)
        if isinstance(shown, shapes.Handle | shapes.Tensor) or (
            isinstance(shown, shapes.Text) and not shown.path
        ):
            return f"^{self.java.value(shown).qualified.removeprefix('java.lang.')} "
        return "^java.nio.ByteBuffer " if isinstance(shown, shapes.Cursor) else ""

    def to_java(self, shape: shapes.Shape, value: str, *, buffer: bool = False, boxed: bool = False) -> str:
        """`value` is a symbol or a call. Numbers become a `buffer` or an array. Nil stays nil."""
        shown, nullable = self.java.shown(shape)
        java = self.java.value(shown)
        match shown:
            case shapes.Scalar() | shapes.Truth():
                return self._primitive(java, value, nullable=nullable, boxed=boxed)
            case shapes.Text(path=True):
                return f"(rt/->path {value})"
            case shapes.Items(writable=writable) if shown.numeric:
                element = java.name.removesuffix("[]")
                value = f"(rt/writable {value})" if writable else value
                return f"(rt/->{element}-buffer {value})" if buffer else f"(rt/->{element}s {value})"
            case shapes.Items(element=element, collection=collection):
                return form(
                    f"rt/->{collection}", self._function(self.to_java(element, "x", boxed=True)), value
                )
            case shapes.Struct(struct=name) if not self.api.structs[name].named:
                return self._to_tuple(self.api.structs[name], value)
            case shapes.Tensor(writable=False):
                return f"(->{self.stems[java.name]} {value})"
            case shapes.Tensor():
                return f"^{java.qualified} (rt/writable-tensor {java.qualified} {value})"
            case shapes.Handle() | shapes.Text() | shapes.Cursor():
                return self.hint(shown) + value
        return f"(->{self.stems[_type_name(shown)]} {value})"

    def _tuple_class(self, struct: StructDef) -> str:
        return self.java.struct(struct).qualified.replace("Map.Entry", "Map$Entry")

    def _to_tuple(self, struct: StructDef, value: str) -> str:
        items = [f"x{number}" for number in range(1, len(struct.fields) + 1)]
        java = self._tuple_class(struct)
        written = (
            self.to_java(each.shape, item, boxed=True)
            for each, item in zip(struct.fields, items, strict=True)
        )
        made = form("rt/entry" if struct.form == "entry" else f"{java}.", *written)
        return f"^{java} " + form(
            "rt/->tuple", str(len(items)), form(f"{self.core('fn')} [{' '.join(items)}]", made), value
        )

    def _from_tuple(self, struct: StructDef, value: str) -> str:
        accessors = zip(struct.fields, self.surface.accessors(struct), strict=True)
        read = (self.from_java(each.shape, f"(.{name} x)", stored=True) for each, name in accessors)
        convert = form(
            f"{self.core('fn')} [^{self._tuple_class(struct)} x]", form(self.core("vector"), *read)
        )
        return form("rt/unless-nil", convert, value)

    def _primitive(self, java: JavaType, value: str, *, nullable: bool, boxed: bool) -> str:
        cast, box = self.core(_CASTS.get(java.name, java.name)), java.boxed.name
        if nullable:
            return f"^{box} (rt/unless-nil {self._function(f'({box}/valueOf ({cast} x))')} {value})"
        return f"({box}/valueOf ({cast} {value}))" if boxed else f"({cast} {value})"

    def from_java(self, shape: shapes.Shape, value: str, *, stored: bool = False) -> str:
        """Numbers that are `stored` in a map become a vector, so that maps compare by value."""
        shown, _ = self.java.shown(shape)
        match shown:
            case shapes.Items(writable=writable) if shown.numeric:
                vector = stored and not writable and self.java.value(shown).name != "byte[]"
                return f"(rt/array-> {value})" if vector else value
            case shapes.Items(element=element, collection=collection):
                return form(
                    f"rt/{collection}->", self._function(self.from_java(element, "x", stored=stored)), value
                )
            case shapes.Struct(struct=name) if not self.api.structs[name].named:
                return self._from_tuple(self.api.structs[name], value)
            case shapes.Choice() | shapes.Struct() | shapes.Variant() | shapes.Callback():
                return f"({self.stems[_type_name(shown)]}-> {value})"
        return value

    def result(self, shape: shapes.Shape, value: str, *, stored: bool = False) -> str:
        """A function's output, which Java gives as an `Optional` where it can be absent."""
        present = f"(rt/optional-> {value})" if self.java.nullable(shape) else value
        return self.from_java(shape, present, stored=stored)

    def _function(self, converted: str) -> str:
        if converted.rpartition(" ")[2] == "x":
            return self.core("identity")
        head, _, rest = converted.partition(" ")
        return head[1:] if rest == "x)" else f"({self.core('fn')} [x] {converted})"

    def default(self, given: Input) -> str:
        assert given.default
        value, (shape, _) = given.default.value, self.java.shown(given.shape)
        if value is None:
            return "nil"
        if isinstance(value, str):
            return names.string(value).replace("\n", "\\n")
        if isinstance(value, tuple):
            return f"[{' '.join(map(names.number, value))}]"
        if isinstance(shape, shapes.Handle):
            return str(value).lower() if isinstance(value, bool) else names.number(value)
        if isinstance(shape, shapes.Choice):
            enum = self.api.enums[shape.enum]
            known = zip(enum.members, names.keywords(each.label for each in enum.members), strict=True)
            return next((name for each, name in known if each.value == value), names.number(value))
        java = self.java.value(shape).name
        if java == "boolean":
            return str(bool(value)).lower()
        return names.number(float(value) if java in ("float", "double") else int(value))

    def noun(self, shape: shapes.Shape) -> str:
        """What a docstring calls such a value."""
        shown, nullable = self.java.shown(shape)
        return self._noun(shown) + ", or nil" * nullable

    def _noun(self, shape: shapes.Shape) -> str:
        match shape:
            case shapes.Choice(enum=name):
                kind = "set of keys" if self.api.enums[name].flags else "key"
                return f"{kind} of `{self.tables[name]}`"
            case shapes.Items(element=element, collection=collection) if not shape.numeric:
                return f"{collection.replace('list', 'sequence')} of ({self.noun(element)})"
            case shapes.Struct(struct=name) if not self.api.structs[name].named:
                return f"[{'; '.join(self.noun(each.shape) for each in self.api.structs[name].fields)}]"
            case shapes.Tensor():
                return f"`{self.stems[self.java.value(shape).name]}`"
            case shapes.Struct(struct=name):
                return f"map of {' '.join(names.keywords(f.label for f in self.api.structs[name].fields))}"
            case shapes.Variant(variant=name):
                cases = names.keywords(each.name for each in self.api.variants[name].cases)
                return f"[case value], for a case of {' '.join(cases)}"
            case shapes.Callback(callback=name):
                callback = self.api.callbacks[name]
                taken = " ".join(names.symbol(each.label) for each in callback.arguments)
                keys = " ".join(names.keywords(each.label for each in callback.returns))
                return f"function of [{taken}]" + f" that gives a map of {keys}" * (len(callback.returns) > 1)
        return self.java.value(shape).name


def _type_name(shape: shapes.Shape) -> str:
    match shape:
        case shapes.Choice(enum=name) | shapes.Struct(struct=name):
            return name
        case shapes.Variant(variant=name) | shapes.Callback(callback=name):
            return name
    raise AssertionError(shape)
