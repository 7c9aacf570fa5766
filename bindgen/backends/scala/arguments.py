"""The types of parameters that take several kinds of value, through implicit conversions.

Overloads could not do this, since only one of them may have default arguments.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindgen.backends.java.safe.surface import Parameter
from bindgen.backends.scala.types import Mapping, Types
from bindgen.model import shapes

# What else each number may be written as. An Int that does not fit a narrower type is not taken.
_NARROWER = {"Long": ("Int",), "Float": ("Int",), "Double": ("Int", "Float")}
_OPERANDS = {"Long": ("Int", "Long"), "Double": ("Float", "Double")}


@dataclass(frozen=True, slots=True)
class Source:
    """A type that converts, and what is `made` of its `value`."""

    name: str
    type: str
    made: str


@dataclass(frozen=True, slots=True)
class Argument:
    """It holds a value of the type `java`, or if it `lends`, a way to get a handle of that type."""

    name: str
    doc: str
    java: str
    lends: bool
    sources: Sequence[Source]


class Arguments:
    """Collects those that the package's methods use."""

    def __init__(self, types: Types) -> None:
        self._types = types
        self.used: dict[str, Argument] = {}

    def mapping(self, parameter: Parameter) -> Mapping | None:
        given = parameter.input
        shown, nullable = self._types.java.shown(given.shape)
        if isinstance(shown, shapes.Handle) and given.convert:
            return self.operand(shown.handle, nullable=nullable)
        if isinstance(shown, shapes.Items) and given.one_or_many and parameter.type.is_array:
            element = parameter.type.name.removesuffix("[]").capitalize()
            doc = f"One `{element}`, or a `Seq` or `Array` of them"
            return self._use(f"{element}s", doc, f"Array[{element}]", list(_lists(element)), nullable)
        if isinstance(shown, shapes.Scalar | shapes.Truth) and nullable and given.default:
            name = self._types.value(shown).type
            sources = [
                Source(f"from{each}", each, f"{name}.box({_widened('value', each, name)})")
                for each in (name, *_NARROWER.get(name, ()))
            ]
            return self._use(name, f"One `{name}`", f"java.lang.{parameter.type.name}", sources, True)
        return None

    def operand(self, handle: str, *, nullable: bool = False) -> Mapping:
        name, java = self._types.classes[handle], self._types.java_class(handle)
        sources = [Source("fromHandle", name, "() => value.asJava, false")]
        for each, kind in self.numbers(handle).items():
            made = f"() => {java}.bindgenOf({_widened('value', each, kind)}), true"
            sources.append(Source(f"from{each}", each, made))
        doc = "A handle, or a number from which one is made for the call"
        return self._use(f"{name.strip('`')}OrNumber", doc, java, sources, nullable, lends=True)

    def numbers(self, handle: str) -> dict[str, str]:
        """Each type that converts to the handle, and the primitive that Java takes for it."""
        kinds = [each.name.capitalize() for each in self._types.surface.conversions(handle)]
        numbers = {each: kind for kind in kinds for each in _OPERANDS.get(kind, (kind,))}
        return dict.fromkeys(_OPERANDS["Long"] * ("Double" in kinds), "Double") | numbers

    def _use(
        self, name: str, doc: str, java: str, sources: list[Source], nullable: bool, *, lends: bool = False
    ) -> Mapping:
        """Each of `sources` gives the constructor's arguments."""
        if nullable:
            name, doc = f"{name}OrNone", f"{doc}; or an `Option` of that"
        made = [Source(each.name, each.type, f"new {name}({each.made})") for each in sources]
        if nullable:
            absent = f"new {name}({'() => null, false' if lends else 'null'})"
            made += [
                Source(f"{each.name}Option", f"Option[{each.type}]", f"value.fold({absent})({each.name})")
                for each in sources
            ]
            made.append(Source("fromNone", "None.type", f"value.getOrElse[{name}]({absent})"))
        self.used[name] = Argument(name, f"{doc}.", java, lends, made)
        return Mapping(f"{self._types.argument}.{name}", "{}" if lends else "{}.asJava", lends=lends)


def _widened(value: str, given: str, wanted: str) -> str:
    return value if given == wanted else f"{value}.to{wanted}"


def _lists(element: str) -> Iterator[Source]:
    for each in (element, *_NARROWER.get(element, ())):
        widened = "value" if each == element else f"value.map(_.to{element})"
        yield Source(f"from{each}", each, f"Array({_widened('value', each, element)})")
        yield Source(f"from{each}Seq", f"Seq[{each}]", f"{widened}.toArray")
        yield Source(f"from{each}Array", f"Array[{each}]", widened)
    yield Source("fromNil", "Seq[Nothing]", f"value.toArray[{element}]")
