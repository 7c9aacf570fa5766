"""The public types of the safe layer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bindgen.backends.java.javadoc import escape, javadoc
from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.code import Code, method, wrapped
from bindgen.backends.java.safe.outcomes import Failure, factory_name
from bindgen.backends.java.safe.reading import open_struct, read_fields
from bindgen.backends.java.safe.scope import Scope, Unit
from bindgen.backends.java.safe.surface import Component, is_options
from bindgen.backends.java.safe.types import carrier
from bindgen.backends.java.safe.values import Value, as_condition, from_c, literal
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import CallbackDef, EnumDef, HandleType, StructDef, VariantDef
from bindgen.model.problems import BindgenError, Problem
from bindgen.templating import render

# A constructor takes 255 slots, one of them for the object. A long or a double takes two.
_MAX_SLOTS = 254

# A class's initializer has 65,535 bytes, and a constant takes up to 13.
_MAX_CONSTANTS = 5000


@dataclass(frozen=True, slots=True)
class _Type:
    doc: str
    declaration: str
    members: Sequence[str]


def java_type(doc: str, declaration: str, members: Iterable[str] = ()) -> str:
    head = "\n".join(wrapped(f"{declaration} {{", 4)).removesuffix(" {")
    return render("java/safe/type.java.j2", view=_Type(doc, head, list(members))).rstrip("\n")


def _statement(text: str) -> str:
    return "\n".join(wrapped(text, 4))


def record(
    unit: Unit,
    name: str,
    doc: Sequence[str],
    components: Sequence[Component],
    more: Iterable[str] = (),
    parent: str | None = None,
) -> str:
    """`doc` is plain text and then Javadoc. A nested record has a `parent`, or "" for none."""
    if sum(1 + (each.type.name in ("long", "double")) for each in components) > _MAX_SLOTS:
        fix = "give the functions that use it `raw`, or `skip` some of its fields"
        raise BindgenError(
            Problem(
                f"{name} has more fields than a Java record can hold", fix, unit.api.library.sources.origin
            )
        )
    tags = [unit.tag(f"@param {each.name}", each.doc, each.shape) for each in components]
    listed = ", ".join(f"{each.type} {each.name}" for each in components)
    head = f"{'public ' if parent is None else ''}record {name}({listed})"
    head += f" implements {parent}" if parent else ""
    arrays = any("[]" in str(each.type) for each in components)
    values = _by_value(name, [each.name for each in components]) if arrays else ()
    return java_type(javadoc(*doc, *filter(None, tags)), head, [*more, *values])


def tuple_type(name: str, length: int) -> str:
    numbers = range(1, length + 1)
    listed = ", ".join(f"T{each} item{each}" for each in numbers)
    head = f"public record {name}<{', '.join(f'T{each}' for each in numbers)}>({listed})"
    members = _by_value(name, [f"item{each}" for each in numbers], f"<{', '.join('?' * length)}>")
    return java_type(javadoc(f"A tuple of {length} values."), head, members)


def _by_value(name: str, components: Sequence[str], wildcards: str = "") -> Iterator[str]:
    """A record compares arrays by identity, unless it is told otherwise."""
    same = "".join(f" && BindgenValues.equal(this.{each}, that.{each})" for each in components)
    yield method(
        "public boolean equals(Object other)",
        f"return other instanceof {name}{wildcards} that{same};",
        "",
        "@Override",
    )
    listed = ", ".join(components)
    yield method("public int hashCode()", f"return BindgenValues.hash({listed});", "", "@Override")
    pairs = ", ".join(f"{string_literal(each)}, {each}" for each in components)
    yield method(
        "public String toString()",
        f"return BindgenValues.text({string_literal(name)}, {pairs});",
        "",
        "@Override",
    )


def struct_type(unit: Unit, struct: StructDef) -> str:
    name, fields = unit.types.classes[struct.name], unit.surface.fields(struct)
    summary = f"A copy of <code>{escape(struct.record.spelling or struct.record.name)}</code>."
    more = []
    if is_options(struct):
        summary += " A null component keeps the library's default."
        doc = javadoc("Returns the library's defaults.")
        more.append(method(f"public static {name} defaults()", _defaults(unit, struct), doc))
        listed = ", ".join(each.name for each in fields)
        for each in fields:
            doc = javadoc("", f"Returns a copy with another {{@code {each.name}}}.")
            more.append(
                method(
                    f"public {name} {each.wither}({each.type} {each.name})",
                    f"return new {name}({listed});",
                    doc,
                )
            )
    return record(unit, name, (struct.record.doc, summary), fields, more)


def _defaults(unit: Unit, struct: StructDef) -> Code:
    scope, body = Scope(unit, struct.record.name), Code()
    at = scope.local("long", "at", scope.allocate(c.RecordType(struct.record.name)))
    scope.code.add(f"return {_initialised(scope, struct, at)};")
    scope.close_into(body)
    return body


def _initialised(scope: Scope, struct: StructDef, at: str) -> str:
    """The options at `at` after their `init`. Nested ones that have none were set by their parent's."""
    unit = scope.unit
    if struct.init:
        scope.code.add(f"{scope.invoke(struct.init, Value(at, low=1))};")
    open_struct(scope, struct, at)
    texts, values = read_fields(scope, struct.defaults or ()), dict(scope.values)
    for field in struct.fields:
        nested = unit.api.structs[field.shape.struct] if isinstance(field.shape, shapes.Struct) else None
        if field.label not in texts and nested and is_options(nested):
            texts[field.label] = _initialised(scope, nested, values[field.name].text)
    listed = ", ".join(texts.get(field.label, "null") for field in struct.fields)
    return f"new {unit.types.classes[struct.name]}({listed})"


def variant_type(unit: Unit, variant: VariantDef) -> str:
    name, cases = unit.types.classes[variant.name], []
    for case, title in zip(variant.cases, unit.surface.cases(variant), strict=True):
        data = [Component("value", unit.types.value(case.shape), case.shape)] if case.shape else []
        cases.append(record(unit, title, (f"The case whose tag is {case.tag}.",), data, parent=name))
    return java_type(
        javadoc(variant.doc, "One case of a tagged union."), f"public sealed interface {name}", cases
    )


def callback_type(unit: Unit, callback: CallbackDef) -> str:
    signature = unit.surface.signature(callback)
    tags = [unit.tag(f"@param {each.name}", each.doc, each.shape) for each in signature.parameters]
    summary = "Runs when C calls it" + (", on any thread." if callback.any_thread else ".")
    listed = ", ".join(f"{each.type} {each.name}" for each in signature.parameters)
    members = [
        javadoc(summary, *filter(None, tags)) + "\n" + _statement(f"{signature.result} call({listed});")
    ]
    if signature.components:
        members.append(record(unit, "Result", ("What C is given.",), signature.components, parent=""))
    doc = javadoc(callback.doc, "A function for C to call. What it throws comes out of the call that ran it.")
    return java_type(
        f"{doc}\n@FunctionalInterface", f"public interface {unit.types.classes[callback.name]}", members
    )


@dataclass(frozen=True, slots=True)
class _Constant:
    doc: str
    name: str
    value: str


@dataclass(frozen=True, slots=True)
class _Enum:
    doc: str
    name: str
    flags: bool
    constants: Sequence[_Constant]


def enum_type(unit: Unit, enum: EnumDef) -> str:
    if len(enum.members) > _MAX_CONSTANTS:
        cause = f"{enum.name} has more than {_MAX_CONSTANTS} members, which is all that a Java class can hold"
        raise BindgenError(Problem(cause, "leave some out with `except`", unit.api.library.sources.origin))
    constants = [
        _Constant(javadoc(each.doc, f"<code>{escape(each.c_name)}</code>"), name, literal(each.value).text)
        for each, name in zip(enum.members, unit.surface.constants(enum), strict=True)
    ]
    summary = (
        "A set of flags."
        if enum.flags
        else "Named values. Those that the header names can be compared with ==."
    )
    view = _Enum(javadoc(enum.doc, summary), unit.types.classes[enum.name], enum.flags, constants)
    return render("java/safe/enum.java.j2", view=view).rstrip("\n")


@dataclass(frozen=True, slots=True)
class _Kind:
    name: str
    condition: str


def exception_types(unit: Unit) -> Iterator[tuple[str, str]]:
    surface, library = unit.surface, unit.api.library.name
    families: dict[str, list[_Kind]] = {}
    for error in unit.api.errors:
        test = " || ".join(f"code == {literal(each).text}" for each in error.codes) or "false"
        families.setdefault(factory_name(error.family), []).append(_Kind(surface.errors[error.name], test))
    text = render("java/safe/exception.java.j2", name=surface.exception, library=library, families=families)
    yield surface.exception, text.rstrip("\n")
    extended = {each.parent for each in unit.api.errors}
    for error in unit.api.errors:
        name, parent = surface.errors[error.name], surface.errors.get(error.parent or "", surface.exception)
        final = error.name not in extended
        text = render(
            "java/safe/error.java.j2",
            name=name,
            parent=parent,
            library=library,
            codes=error.codes,
            final=final,
        )
        yield name, text.rstrip("\n")


def handle_type(unit: Unit, handle: HandleType, methods: Sequence[str], parent: str) -> str:
    name = unit.types.classes[handle.name]
    threads = {
        "confined": "Only the thread that made it may use it.",
        "send": "One thread at a time may use it.",
        "shared": "Any number of threads may use it at once.",
    }
    doc = javadoc(
        handle.doc, f"A handle to a <code>{escape(handle.c_name)}</code>. {threads[handle.threads]}"
    )
    destructor = f"{name}::bindgenFree" if handle.free else "null"
    made = (
        f"{string_literal(name)}, BindgenType.Threading.{handle.threads.upper()}, {destructor}, {name}::new"
    )
    members = [
        _statement(f"static final BindgenType<{name}> TYPE = new BindgenType<>({made});"),
        method(f"private {name}(BindgenType.Seed seed)", "super(seed);"),
        render(
            "java/safe/from_raw.java.j2",
            name=name,
            depends=[unit.types.classes[each] for each in handle.depends_on],
        ).rstrip("\n"),
        *methods,
    ]
    if handle.free:
        members.append(
            method("private static void bindgenFree(long self)", _destructor(unit, handle, handle.free))
        )
    if handle.retain:
        scope = Scope(unit, handle.c_name, ["self"])
        with scope.code.when("self != 0"):
            scope.code.add(f"{scope.invoke(handle.retain, Value('self', low=1))};")
        scope.code.add("return self;")
        members.append(method("static long bindgenRetain(long self)", scope.code))
    return java_type(doc, f"public final class {name} extends {parent}", members)


def _destructor(unit: Unit, handle: HandleType, free: e.Call) -> Code:
    scope, outcome, body = Scope(unit, free.function, ["self"]), handle.outcome, Code()
    call = scope.invoke(free, Value("self", low=1))
    if outcome is None or carrier(free.ctype) == "void":
        scope.code.add(f"{call};")
    else:
        scope.values[e.RESULT] = from_c(scope.local(carrier(free.ctype), "result", call), free.ctype)
    if outcome:
        scope.values[e.ERRNO] = from_c("Errno.get()", c.Int("int", 4, True))
        scope.values[e.STATUS] = scope.held("status", scope.value(outcome.status))
        failure = Failure(scope, outcome)
        with scope.code.when(as_condition(scope.value(outcome.failed)).text):
            scope.code.add(f"throw {failure.read(at_once=True)};")
        failure.free_status()
    scope.close_into(body)
    return body
