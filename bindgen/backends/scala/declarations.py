"""The classes of the Scala package, each with its companion."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.surface import Component, Method, is_options
from bindgen.backends.java.safe.types import carrier
from bindgen.backends.remarks import described
from bindgen.backends.scala import methods, names
from bindgen.backends.scala.arguments import Arguments
from bindgen.backends.scala.names import definition, listed, quoted, scaladoc, text
from bindgen.backends.scala.types import Mapping, Types, optional
from bindgen.model import shapes
from bindgen.model.api import CallbackDef, EnumDef, HandleType, StructDef, VariantDef
from bindgen.templating import render


@dataclass(frozen=True, slots=True)
class _Block:
    head: str
    members: Sequence[str]


def block(head: str, members: Iterable[str] = ()) -> str:
    return render("scala/block.scala.j2", view=_Block(head, list(members))).rstrip("\n")


def handle(types: Types, arguments: Arguments, declared: HandleType, own: Sequence[Method]) -> str:
    name, java = types.classes[declared.name], types.java_class(declared.name)
    doc = scaladoc(text(declared.doc), f"A handle to a `{text(declared.c_name)}`.")
    head = f"{doc}\nfinal class {name}(val asJava: {java}){types.mixins(name, 'Handle')}"
    from_raw = definition(
        f"def fromRaw(address: Long, dependencies: Handle*)(implicit manager: {types.manager}): {name}",
        f"manager.attach(new {name}({java}.fromRaw(address, dependencies.map(_.asJava): _*)))",
    )
    doc = scaladoc("Gives the implicit manager a live object from the raw layer, which nothing else frees.")
    statics = [
        f"{doc}\n{from_raw}",
        *methods.members(types, arguments, [each for each in own if each.static]),
    ]
    instance = methods.members(types, arguments, [each for each in own if not each.static])
    companion = f"object {name}{types.mixins(name, suffix='CompanionOverlay')}"
    return f"{block(head, instance)}\n\n{block(companion, statics)}"


def functions(types: Types, arguments: Arguments, name: str, summary: str, own: Sequence[Method]) -> str:
    """The library's object, or a module's."""
    head = f"{scaladoc(summary)}\nobject {name}{types.mixins(name)}"
    return block(head, methods.members(types, arguments, own))


@dataclass(frozen=True, slots=True)
class LeftNumber:
    """The class `name`, which gives each of `numbers` the operators of a handle."""

    name: str
    numbers: Sequence[str]
    source: str


def left_number(
    types: Types, arguments: Arguments, declared: str, own: Sequence[Method]
) -> LeftNumber | None:
    if not (operators := list(methods.reflected(types, own))):
        return None
    name = f"NumberBefore{types.classes[declared].strip('`')}"
    doc = scaladoc("A number on the left of an operator.")
    head = f"{doc}\nfinal class {name}(left: {arguments.operand(declared).type})"
    return LeftNumber(name, list(arguments.numbers(declared)), block(head, operators))


@dataclass(frozen=True, slots=True)
class _Tensor:
    name: str
    dtype: str
    rank: int
    element: str
    buffer: str

    def listed(self, stem: str, suffix: str = "") -> list[str]:
        """One parameter or argument for each axis."""
        return [f"{stem}{axis}{suffix}" for axis in range(self.rank)]


def tensor(types: Types, shape: shapes.Tensor) -> str:
    element = carrier(shape.element.ctype).capitalize()
    buffer = f"{'Byte' if element == 'Boolean' else element}Buffer"
    view = _Tensor(types.value(shape).type, shape.dtype, shape.rank, element, buffer)
    return render("scala/tensor.scala.j2", view=view).rstrip("\n")


@dataclass(frozen=True, slots=True)
class _Constant:
    doc: str
    name: str
    java: str


@dataclass(frozen=True, slots=True)
class _Enum:
    doc: str
    name: str
    java: str
    flags: bool
    constants: Sequence[_Constant]


def enum(types: Types, declared: EnumDef) -> str:
    spelled = zip(
        declared.members, types.constants(declared.name), types.surface.constants(declared), strict=True
    )
    constants = [
        _Constant(scaladoc(text(each.doc), f"`{text(each.c_name)}`"), name, quoted(java))
        for each, name, java in spelled
    ]
    summary = "A set of flags." if declared.flags else "Named values. A newer library may give others."
    name, java = types.classes[declared.name], types.java_class(declared.name)
    view = _Enum(scaladoc(text(declared.doc), summary), name, java, declared.flags, constants)
    return render("scala/enum.scala.j2", view=view).rstrip("\n")


@dataclass(frozen=True, slots=True)
class _Field:
    name: str
    mapping: Mapping
    java: Component


def _fields(components: Sequence[Component], mappings: Iterable[Mapping]) -> list[_Field]:
    space = Namespace(names.CASE_CLASS_MEMBERS | {f"_{n + 1}" for n in range(len(components))})
    return [
        _Field(quoted(space.claim(each.name)), mapping, each)
        for each, mapping in zip(components, mappings, strict=True)
    ]


def _case_class(types: Types, name: str, doc: Sequence[str], fields: Sequence[_Field], defaults: bool) -> str:
    tags = [(f"param {each.name}", described(types.java, each.java.doc, each.java.shape)) for each in fields]
    declared = [
        f"{each.name}: {each.mapping.type}" + f" = {name}.defaults.{each.name}" * defaults for each in fields
    ]
    return f"{scaladoc(*doc, tags=tags)}\n{listed(f'final case class {name}', declared)}"


def _from_java(name: str, java: str, fields: Sequence[_Field]) -> str:
    read = [each.mapping.from_java.format(f"value.{quoted(each.java.name)}()") for each in fields]
    made = listed(f"new {name}", read, indent=2)
    body = definition(
        f"def fromJava(value: {java}): {name}", made if fields else f"value match {{ case _ => {made} }}"
    )
    return f"{scaladoc('Converts the Java record.')}\n{body}"


def struct(types: Types, declared: StructDef) -> str:
    name, java = types.classes[declared.name], types.java_class(declared.name)
    mappings = [_struct_field(types, declared, each.label, each.shape) for each in declared.fields]
    fields = _fields(types.surface.fields(declared), mappings)
    summary = f"A copy of `{text(declared.record.spelling or declared.record.name)}`."
    statics = [_from_java(name, java, fields)]
    if is_options(declared):
        summary += " A field that is left out keeps the library's default."
        doc = scaladoc("The library's defaults.")
        statics.append(f"{doc}\ndef defaults: {name} = fromJava({java}.defaults())")
    written = listed(f"new {java}", [each.mapping.to_java.format(each.name) for each in fields], indent=2)
    as_java = f"{scaladoc('Converts to the Java record.')}\n{definition(f'def asJava: {java}', written)}"
    head = _case_class(types, name, (text(declared.record.doc), summary), fields, is_options(declared))
    return f"{block(head, [as_java])}\n\n{block(f'object {name}', statics)}"


def _struct_field(types: Types, owner: StructDef, label: str, shape: shapes.Shape) -> Mapping:
    """In options, a field whose default cannot be read is absent until it is given."""
    mapping = types.value(shape, stored=True)
    nested = isinstance(shape, shapes.Struct) and is_options(types.api.structs[shape.struct])
    readable = nested or any(each.label == label for each in owner.defaults or ())
    return mapping if not is_options(owner) or readable or types.java.nullable(shape) else optional(mapping)


def result(types: Types, method: Method) -> str:
    record = method.function.record
    assert record
    name = types.classes[record]
    fields = _fields(method.components, (types.result(each.shape, stored=True) for each in method.components))
    head = _case_class(types, name, [f"What `{text(method.function.c_name)}` gives."], fields, False)
    return f"{head}\n\n{block(f'object {name}', [_from_java(name, types.java_class(record), fields)])}"


def variant(types: Types, declared: VariantDef) -> str:
    name, java = types.classes[declared.name], types.java_class(declared.name)
    hidden = (types.terms - {"None", "Some"}) | {"Boolean", "Byte", "Double", "Float", "Long", "Short"}
    cases, branches, space = [], [], Namespace(hidden)
    for case, title in zip(declared.cases, types.surface.cases(declared), strict=True):
        own = quoted(space.claim(f"{title}Value" if title in hidden else title))
        record = f"{java}.{quoted(title)}"
        if case.shape:
            data = types.value(case.shape, stored=True)
            head, written = f"final case class {own}(value: {data.type})", data.to_java.format("value")
            branches.append(f"case that: {record} => {own}({data.from_java.format('that.value()')})")
        else:
            head, written = f"case object {own}", ""
            branches.append(f"case _: {record} => {own}")
        doc = scaladoc(f"The case whose tag is {case.tag}.")
        cases.append(
            block(f"{doc}\n{head} extends {name}", [f"def asJava: {java} = new {record}({written})"])
        )
    doc = scaladoc("Converts the Java record.")
    cases.append(
        block(
            f"{doc}\ndef fromJava(value: {java}): {name} = (value: @unchecked) match", ["\n".join(branches)]
        )
    )
    doc = scaladoc(text(declared.doc), "One case of a tagged union.")
    as_java = f"{scaladoc('Converts to the Java record.')}\ndef asJava: {java}"
    trait = block(f"{doc}\nsealed trait {name} extends Product with Serializable", [as_java])
    return f"{trait}\n\n{block(f'object {name}', cases)}"


def callbacks(types: Types) -> str:
    adapters = (each for callback in types.api.callbacks.values() for each in _adapters(types, callback))
    doc = scaladoc("Converts functions to the interfaces of the Java package, and back.")
    owner = quoted(types.api.library.names.scala_package.rpartition(".")[2])
    return block(f"{doc}\nprivate[{owner}] object BindgenCallbacks", adapters)


def _adapters(types: Types, callback: CallbackDef) -> Iterator[str]:
    function, java = types.callback(callback), types.java_class(callback.name)
    if function.type == java:
        return
    arguments = {f"a{n}": types.value(each.shape) for n, each in enumerate(callback.arguments, 1)}
    call = f"f({', '.join(each.from_java.format(name) for name, each in arguments.items())})"
    back = f"f.call({', '.join(each.to_java.format(name) for name, each in arguments.items())})"
    given = [types.value(each.shape) for each in callback.returns]
    if len(given) == 1:
        call, back = given[0].to_java.format(call), given[0].from_java.format(back)
    elif given:
        parts = zip(given, types.surface.signature(callback).components, strict=True)
        written = ", ".join(each.to_java.format(f"r._{n}") for n, each in enumerate(given, 1))
        read = ", ".join(each.from_java.format(f"r.{quoted(part.name)}()") for each, part in parts)
        call, back = f"{{ val r = {call}; new {java}.Result({written}) }}", f"{{ val r = {back}; ({read}) }}"
    name, taken = types.java.classes[callback.name], f"({', '.join(arguments)})"
    yield definition(f"def {quoted(f'to{name}')}(f: {function.type}): {java}", f"{taken} => {call}")
    yield definition(f"def {quoted(f'from{name}')}(f: {java}): {function.type}", f"{taken} => {back}")
