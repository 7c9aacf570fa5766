"""The Scala type that shows each shape, and the expressions that convert it to Java's and back."""

from collections.abc import Iterable
from dataclasses import dataclass

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.surface import Surface
from bindgen.backends.java.safe.types import JavaType
from bindgen.backends.scala import names
from bindgen.model import shapes, words
from bindgen.model.api import CallbackDef, StructDef
from bindgen.model.slots import Input

# Scala 2.13 has no function type with more parameters, nor a longer tuple.
_MAX_ARITY = 22

# Scala's type, and the runtime's functions that convert it to Java's and back.
_COLLECTIONS = {
    "list": ("Seq", "list", "seq"),
    "set": ("Set", "javaSet", "set"),
    "map": ("Map", "javaMap", "map"),
}


@dataclass(frozen=True, slots=True)
class Mapping:
    """`to_java` and `from_java` are expressions in which `{}` stands, once, for the value to convert.

    One that `lends` gives Java's value only to the function that is passed to its `use`.
    """

    type: str
    to_java: str = "{}"
    from_java: str = "{}"
    lends: bool = False

    @property
    def argument(self) -> str:
        """The type as the parameter of a function type."""
        return f"({self.type})" if "=>" in self.type or self.type.startswith("(") else self.type


def as_function(conversion: str) -> str:
    """An inner `x` hides an outer one only where that has no further use."""
    return f"x => {conversion.format('x')}"


def optional(inner: Mapping) -> Mapping:
    """An `Option`, for a value that is null in Java where it is absent."""
    return Mapping(
        f"Option[{inner.type}]",
        f"{_mapped('{}', inner.to_java)}.orNull",
        _mapped("Option({})", inner.from_java),
    )


def from_optional(inner: Mapping) -> Mapping:
    """An `Option`, for a result that is an `Optional` in Java."""
    return Mapping(f"Option[{inner.type}]", from_java=_mapped("BindgenConvert.option({})", inner.from_java))


def _mapped(option: str, conversion: str) -> str:
    return option if conversion == "{}" else f"{option}.map({as_function(conversion)})"


class Types:
    """`classes` gives the Scala name of each of the API's types: Java's, unless Scala has that name."""

    def __init__(self, surface: Surface) -> None:
        self.surface, self.api, self.java = surface, surface.api, surface.types
        others = (surface.manager, *surface.modules.values(), *self.java.tensors.values())
        self._space = Namespace((*self.java.classes.values(), surface.library_class, *others))
        self.classes = {name: self._renamed(java) for name, java in self.java.classes.items()}
        self.library = self._renamed(surface.library_class, "Library")
        self.manager = self._renamed(surface.manager)
        self.modules = {name: self._renamed(java) for name, java in surface.modules.items()}
        self.argument = names.quoted(self._space.claim("Argument"))
        self.terms = frozenset((*self.classes.values(), *names.PREDEFINED, "BindgenConvert"))

    def mixins(self, name: str, *parents: str, suffix: str = "Overlay") -> str:
        """The `extends` clause of a class or object, with the overlay's trait for it if there is one."""
        trait = name.strip("`") + suffix
        if self.api.overlay and (self.api.overlay / "scala" / self.folder / f"{trait}.scala").is_file():
            parents += (trait,)
        return f" extends {' with '.join(parents)}" if parents else ""

    @property
    def folder(self) -> str:
        return f"src/main/scala/{self.api.library.names.scala_package.replace('.', '/')}"

    def _renamed(self, java: str, suffix: str = "") -> str:
        if java not in names.PREDEFINED and not java.startswith("Bindgen"):
            return names.quoted(java)
        prefix = "" if suffix else words.pascal(self.api.library.name)
        return names.quoted(self._space.claim(prefix + java + suffix))

    def java_class(self, name: str) -> str:
        return f"jvm.{names.quoted(self.java.classes[name])}"

    def value(self, shape: shapes.Shape, *, boxed: bool = False, stored: bool = False) -> Mapping:
        """A value that Java has `boxed` or not. Numbers `stored` in a case class must compare by value."""
        shown, nullable = self.java.shown(shape)
        plain = self._plain(shown, boxed or nullable, stored)
        return optional(plain) if nullable else plain

    def result(self, shape: shapes.Shape, *, boxed: bool = False, stored: bool = False) -> Mapping:
        shown, nullable = self.java.shown(shape)
        plain = self._plain(shown, boxed or nullable, stored)
        return from_optional(plain) if nullable else plain

    def _plain(self, shape: shapes.Shape, boxed: bool, stored: bool) -> Mapping:
        java = self.java.value(shape)
        match shape:
            case shapes.Scalar() | shapes.Truth():
                name = java.name.capitalize()
                return Mapping(name, f"{name}.box({{}})", f"{name}.unbox({{}})") if boxed else Mapping(name)
            case shapes.Items(writable=writable) if shape.numeric:
                element = java.name.removesuffix("[]").capitalize()
                if stored and not writable:
                    return Mapping(f"Seq[{element}]", "{}.toArray", "ArraySeq.unsafeWrapArray({})")
                return Mapping(f"Array[{element}]")
            case shapes.Items(element=inner, collection=collection):
                each = self.value(inner, boxed=True, stored=stored or collection == "set")
                scala, to_java, from_java = _COLLECTIONS[collection]
                return Mapping(
                    f"{scala}[{each.type[1:-1] if collection == 'map' else each.type}]",
                    f"BindgenConvert.{to_java}({{}})({as_function(each.to_java)})",
                    f"BindgenConvert.{from_java}({{}})({as_function(each.from_java)})",
                )
            case shapes.Struct(struct=name) if not self.api.structs[name].named:
                return self._tuple(self.api.structs[name])
            case shapes.Handle(handle=name) | shapes.Choice(enum=name):
                return Mapping(self.classes[name], "{}.asJava", f"new {self.classes[name]}({{}})")
            case shapes.Tensor():
                return Mapping(java.name, "{}.asJava", f"new {java.name}({{}})")
            case shapes.Struct(struct=name) | shapes.Variant(variant=name):
                return Mapping(self.classes[name], "{}.asJava", f"{self.classes[name]}.fromJava({{}})")
            case shapes.Callback(callback=name):
                return self.callback(self.api.callbacks[name])
        return Mapping(java.name)

    def _tuple(self, struct: StructDef) -> Mapping:
        items = [self.value(each.shape, boxed=True, stored=True) for each in struct.fields]
        written = ", ".join(each.to_java.format(f"x._{n}") for n, each in enumerate(items, 1))
        accessors = zip(items, self.surface.accessors(struct), strict=True)
        read = _tuple(each.from_java.format(f"x.{name}()") for each, name in accessors)
        maker = (
            "BindgenConvert.entry" if struct.form == "entry" else f"new jvm.{self.java.struct(struct).name}"
        )
        return Mapping(
            _tuple(each.type for each in items),
            f"BindgenConvert.through({{}})(x => {maker}({written}))",
            f"BindgenConvert.through({{}})(x => {read})",
        )

    def callback(self, callback: CallbackDef) -> Mapping:
        """A function, or Java's own interface where no function type is wide enough."""
        if max(len(callback.arguments), len(callback.returns)) > _MAX_ARITY:
            return Mapping(self.java_class(callback.name))
        arguments = [self.value(each.shape) for each in callback.arguments]
        taken = arguments[0].argument if len(arguments) == 1 else _tuple(each.type for each in arguments)
        given = [self.value(each.shape).type for each in callback.returns] or ["Unit"]
        name = self.java.classes[callback.name]
        return Mapping(
            f"{taken} => {given[0] if len(given) == 1 else _tuple(given)}",
            f"BindgenCallbacks.to{name}({{}})",
            f"BindgenCallbacks.from{name}({{}})",
        )

    def default(self, given: Input, *, plain: bool = False) -> str:
        """A `plain` one is no `Some`, for a parameter whose type converts it."""
        assert given.default
        value, (shape, nullable) = given.default.value, self.java.shown(given.shape)
        if value is None:
            return "None"
        literal = self._literal(value, shape, self.java.value(shape))
        return f"Some({literal})" if nullable and not plain else literal

    def _literal(self, value: float | str | tuple[float, ...], shape: shapes.Shape, java: JavaType) -> str:
        if isinstance(value, tuple):
            element = java.name.removesuffix("[]").capitalize()
            numbers = ", ".join(_element(each, element) for each in value)
            return f"Array[{element}]({numbers})" if java.is_array else "Seq.empty"
        if isinstance(value, str):
            return f"Path.of({string_literal(value)})" if java.name == "Path" else string_literal(value)
        if isinstance(shape, shapes.Choice):
            enum, owner = self.api.enums[shape.enum], self.classes[shape.enum]
            known = zip(enum.members, self.constants(shape.enum), strict=True)
            named = (f"{owner}.{name}" for each, name in known if each.value == value)
            return next(named, f"{owner}({names.number(value, 'Long')})")
        if isinstance(shape, shapes.Handle):
            kinds = [each.name.capitalize() for each in self.surface.conversions(shape.handle)]
            if not isinstance(value, bool):
                kinds = [each for each in kinds if each != "Boolean"] or kinds
            return _element(value, kinds[-1] if isinstance(value, float) else kinds[0])
        return _element(value, java.name.capitalize())

    def constants(self, enum: str) -> list[str]:
        """The name of each member, which starts with a capital so that a pattern can match it."""
        space = Namespace({"BindgenConvert"})
        plain = [words.pascal(each.label) for each in self.api.enums[enum].members]
        return [names.quoted(space.claim(each if each[:1].isupper() else f"Value{each}")) for each in plain]


def _element(value: float, scala_type: str) -> str:
    """An unsigned element keeps its bits."""
    if scala_type == "Boolean":
        return str(bool(value)).lower()
    half = {"Byte": 2**7, "Short": 2**15, "Int": 2**31}.get(scala_type)
    return names.number((int(value) + half) % (2 * half) - half if half else value, scala_type)


def _tuple(types: Iterable[str]) -> str:
    return f"({', '.join(types)})"
