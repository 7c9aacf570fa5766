"""The Java type that shows each shape."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from bindgen.backends.java.raw import types as raw
from bindgen.backends.java.safe.names import JDK_TYPES
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import Api, StructDef

_BOXES = {"int": "Integer"}


@dataclass(frozen=True, slots=True)
class JavaType:
    """`package` is empty for a primitive, and for an array of them, whose `name` ends with `[]`."""

    name: str
    package: str = ""
    arguments: tuple[JavaType, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}<{', '.join(map(str, self.arguments))}>" if self.arguments else self.name

    @property
    def qualified(self) -> str:
        """The full name, without type arguments."""
        return f"{self.package}.{self.name}" if self.package else self.name

    @property
    def is_array(self) -> bool:
        return self.name.endswith("[]")

    @property
    def is_primitive(self) -> bool:
        return not self.package and not self.is_array

    @property
    def boxed(self) -> JavaType:
        return jdk(_BOXES.get(self.name, self.name.capitalize())) if self.is_primitive else self


VOID = JavaType("void")
BOOLEAN = JavaType("boolean")
# Only a package with sets, maps or entries keeps these names for java.util.
COLLECTIONS = ("Map", "Set")


def jdk(name: str, *arguments: JavaType) -> JavaType:
    return JavaType(name, JDK_TYPES.get(name, "java.lang"), tuple(each.boxed for each in arguments))


def util(name: str, *arguments: JavaType) -> JavaType:
    """One of `COLLECTIONS`."""
    return JavaType(name, "java.util", tuple(each.boxed for each in arguments))


def carrier(ctype: c.CType) -> str:
    """The primitive that holds a C value's bits, as in the raw layer. Anything in memory is an address."""
    if integer := c.integer_of(ctype):
        return raw.primitive(integer) or "long"
    match c.resolved(ctype):
        case c.Void():
            return "void"
        case c.Bool():
            return "boolean"
        case c.Float(name):
            return "float" if name == "float" else "double"
    return "long"


def primitive(ctype: c.CType) -> str:
    """The primitive that holds a C value. Only 64-bit unsigned values have none wide enough."""
    integer = c.integer_of(ctype)
    forms = (integer.forms or (integer,)) if integer else ()
    unsigned = max((each.size for each in forms if not each.signed and each.name != "char"), default=0)
    if unsigned and carrier(ctype) != "long":
        return "int" if unsigned < 4 else "long"
    return carrier(ctype)


def has_collections(api: Api) -> bool:
    sets = any(isinstance(each, shapes.Items) and each.collection == "set" for each in api.shapes)
    return sets or any(each.form == "entry" for each in api.structs.values())


def narrowing(shape: shapes.Items) -> str:
    """How a buffer's elements lie in C where they are narrower there than in Java, and otherwise ""."""
    integer = c.integer_of(shape.element.ctype)
    if not (integer and raw.is_widened(integer)):
        return ""
    return f"BindgenNarrow.{'' if integer.signed else 'U'}INT{8 * integer.size}"


def tensor_name(tensor: shapes.Tensor) -> str:
    return f"{tensor.dtype.capitalize()}Tensor{tensor.rank}"


def buffer_of(shape: shapes.Shape) -> JavaType | None:
    """The NIO buffer that a function takes, in a second overload, in place of an array."""
    if isinstance(shape, shapes.Items) and shape.numeric:
        return jdk(f"{carrier(shape.element.ctype).capitalize()}Buffer")
    return None


@dataclass(frozen=True)
class Types:
    """`classes` gives the Java name of each handle, enum, struct, variant, callback and result record.

    `tensors` gives that of each `tensor_name`, and of their superclass `Tensor`, and `tuples` that of the
    generic record of each length.
    """

    api: Api
    package: str
    classes: Mapping[str, str]
    tensors: Mapping[str, str]
    tuples: Mapping[int, str]

    def named(self, name: str) -> JavaType:
        return JavaType(self.classes[name], self.package)

    def shown(self, shape: shapes.Shape) -> tuple[shapes.Shape, bool]:
        """The shape that shows through boxes and slices, and whether it can be absent."""
        nullable = shapes.is_nullable(shape)
        if isinstance(shape, shapes.Boxed):
            inner = shape.inner
        elif isinstance(shape, shapes.Struct) and self.api.structs[shape.struct].transparent:
            inner = self.api.structs[shape.struct].fields[0].shape
        else:
            return shape, nullable
        shown, absent = self.shown(inner)
        return shown, nullable or absent

    def nullable(self, shape: shapes.Shape) -> bool:
        return self.shown(shape)[1]

    def value(self, shape: shapes.Shape) -> JavaType:
        """The type of an argument, a field or an element, which is null where it is absent."""
        shown, nullable = self.shown(shape)
        plain = self._plain(shown)
        return plain.boxed if nullable else plain

    def result(self, shape: shapes.Shape) -> JavaType:
        """The type of a function's output, which is an `Optional` where it can be absent."""
        return jdk("Optional", self.value(shape)) if self.nullable(shape) else self.value(shape)

    def struct(self, struct: StructDef) -> JavaType:
        if struct.named:
            return self.named(struct.name)
        fields = tuple(self.value(each.shape).boxed for each in struct.fields)
        if struct.form == "entry":
            return util("Map.Entry", *fields)
        return JavaType(self.tuples[len(fields)], self.package, fields)

    def _plain(self, shape: shapes.Shape) -> JavaType:
        match shape:
            case shapes.Scalar(ctype):
                return JavaType(primitive(ctype))
            case shapes.Truth():
                return BOOLEAN
            case shapes.Text(path=path):
                return jdk("Path" if path else "String")
            case shapes.Items(element=element) if shape.numeric:
                return JavaType(f"{carrier(element.ctype)}[]")
            case shapes.Items(element=element, collection="map"):
                return util("Map", *self.value(element).arguments)
            case shapes.Items(element=element, collection="set"):
                return util("Set", self.value(element))
            case shapes.Struct(struct=name) if not self.api.structs[name].named:
                return self.struct(self.api.structs[name])
            case shapes.Items(element=element):
                return jdk("List", self.value(element))
            case shapes.Tensor():
                return JavaType(self.tensors[tensor_name(shape)], self.package)
            case shapes.Cursor():
                return jdk("ByteBuffer")
            case shapes.Choice(enum=name) | shapes.Handle(handle=name) | shapes.Struct(struct=name):
                return self.named(name)
            case shapes.Callback(callback=name) | shapes.Variant(variant=name):
                return self.named(name)
        raise AssertionError(shape)
