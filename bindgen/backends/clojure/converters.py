"""For each of the API's types, a private `->type` towards Java and `type->` from it. Both keep nil."""

from collections.abc import Iterator, Sequence

from bindgen.backends.clojure import names
from bindgen.backends.clojure.names import body, definition, docstring, form, literal_map
from bindgen.backends.clojure.values import Values
from bindgen.backends.java.safe.surface import Component, is_options
from bindgen.backends.java.safe.types import carrier
from bindgen.model import shapes
from bindgen.model.api import CallbackDef, EnumDef, HandleType, StructDef, VariantDef

# Entries in one literal. The method that builds it may not exceed 64 kB.
_CHUNK = 250
_MAX_PARAMETERS = 20


def converters(values: Values) -> Iterator[str]:
    api = values.api
    structs = [each for each in api.structs.values() if each.named]
    for enum in api.enums.values():
        yield from _enum(values, enum)
    for handle in api.handles.values():
        if handle.conversions:
            yield _maker(values, handle)
    for tensor in {values.java.value(each): each for each in api.tensors}.values():
        yield _tensor(values, tensor)
    # These may hold one another. The hints must be known before the first use.
    for name in (*(each.name for each in structs), *api.variants, *api.callbacks):
        stem = values.stems[name]
        yield form(values.core("declare"), f"^{values.java_class(name)} ->{stem}", f"{stem}->")
    for struct in structs:
        yield from _struct(values, struct)
    for variant in api.variants.values():
        yield from _variant(values, variant)
    for callback in api.callbacks.values():
        yield from _callback(values, callback)


def private_names(values: Values) -> dict[str, str]:
    """Every name that `converters` may define, with the hint that a call of it needs."""
    classes = {name: values.java_class(name) for name in values.java.classes}
    classes |= {name: java.qualified for name, java in values.tensors.items()}
    hints = {f"->{values.stems[name]}": f"^{java} " for name, java in classes.items()}
    hints |= {f"{values.stems[name]}->": "" for name in classes}
    return hints | {values.maker(name): "" for name in values.api.handles}


def _maker(values: Values, handle: HandleType) -> str:
    java, core = values.java_class(handle.name), values.core
    kinds = [each.name for each in values.surface.conversions(handle.name)]
    made = {kind: f"({java}/bindgenOf ({core(kind)} value))" for kind in kinds}
    tests = {"boolean": "boolean?", "double": "number?"}
    clauses = [f"({core(tests.get(kind, 'integer?'))} value) {made[kind]}" for kind in kinds]
    unsigned = [each.function for each in handle.conversions if each.kind == "uint"]
    for method in values.surface.methods:
        if method.function.c_name in unsigned and method.parameters[0].type.name == "long":
            call = f"({values.surface.package}.{method.owner}/{method.name} ({core('unchecked-long')} value))"
            clauses.insert(0, f"(rt/only-unsigned? value) {call}")
    refusal = f":else (rt/unconvertible value {names.string(values.stems[handle.name])})"
    return body(f"{core('defn-')} {values.maker(handle.name)} [value]", body(core("cond"), *clauses, refusal))


def _tensor(values: Values, tensor: shapes.Tensor) -> str:
    java, element, core = values.java.value(tensor), carrier(tensor.element.ctype), values.core
    flat = f"({core('boolean-array')} items)" if element == "boolean" else f"(rt/->{element}s items)"
    sizes = [f"size{axis}" for axis in range(tensor.rank)]
    arguments = [flat, *(f"({core('long')} {each})" for each in sizes)]
    made = body(
        f"{core('let')} [[items {' '.join(sizes)}] (rt/unnested {tensor.rank} value)]",
        form(f"{java.qualified}/of", *(arguments if sizes else [f"({core('aget')} {flat} 0)"])),
    )
    kept = f"({core('or')} ({core('nil?')} value) ({core('instance?')} {java.qualified} value))"
    head = f"{core('defn-')} ->{values.stems[java.name]} ^{java.qualified} [value]"
    return body(head, body(f"if {kept}", "value", made))


def _pair(values: Values, name: str, to_java: str, from_java: str) -> Iterator[str]:
    stem, java, define = values.stems[name], values.java_class(name), values.core("defn-")
    when = f"{values.core('when')} ({values.core('some?')} value)"
    yield body(f"{define} ->{stem} ^{java} [value]", body(when, to_java))
    yield body(f"{define} {stem}-> [^{java} value]", body(when, from_java))


def _enum(values: Values, enum: EnumDef) -> Iterator[str]:
    table, java, stem = values.tables[enum.name], values.java_class(enum.name), values.stems[enum.name]
    keys = names.keywords(each.label for each in enum.members)
    numbers = [names.number(each.value) for each in enum.members]
    if len(values.api.library.targets) > 1:
        # Java's constants have the running platform's values.
        numbers = [f"(.value {java}/{each})" for each in values.surface.constants(enum)]
    entries = list(zip(keys, numbers, strict=True))
    chunks = [
        "[" + "\n ".join(" ".join(each) for each in entries[at : at + _CHUNK]) + "]"
        for at in range(0, len(entries), _CHUNK)
    ]
    if len(chunks) > 1:
        chunks = [f"({body(values.core('fn') + ' []', each)})" for each in chunks]
    summary = (
        "The bits of each flag. In a set of flags, bits that have no name are one number."
        if enum.flags
        else "The number of each keyword. A value that has no name is a number."
    )
    members = "\n".join(
        f"{key} - {' '.join(each.doc.split()) or each.c_name}"
        for key, each in zip(keys, enum.members, strict=True)
    )
    yield definition(f"def {table}", docstring(enum.doc, summary, members), form("rt/table", *chunks))
    kind = "flags" if enum.flags else "enum"
    yield from _pair(
        values,
        enum.name,
        f"({java}/of (rt/->{kind} {table} {names.string(stem)} value))",
        f"(rt/{kind}-> {table} (.value value))",
    )


def _written(values: Values, java: str, components: Sequence[Component], keys: Sequence[str], of: str) -> str:
    """A record from the map `of`. Only what can be absent may be missing."""
    arguments = [
        values.to_java(each.shape, f"(rt/field {of} {key})" if each.type.is_primitive else f"({key} {of})")
        for each, key in zip(components, keys, strict=True)
    ]
    return form(f"{java}.", *arguments)


def _read(values: Values, components: Sequence[Component], keys: Sequence[str], of: str) -> str:
    read = [values.from_java(each.shape, f"(.{each.name} {of})", stored=True) for each in components]
    return literal_map(list(zip(keys, read, strict=True)))


def _struct(values: Values, struct: StructDef) -> Iterator[str]:
    java, fields = values.java_class(struct.name), values.surface.fields(struct)
    keys = names.keywords(each.label for each in struct.fields)
    written = _written(values, java, fields, keys, "value")
    if is_options(struct):
        merged = f"(rt/options ({values.stems[struct.name]}-> ({java}/defaults)) value)"
        written = body(f"{values.core('let')} [value {merged}]", written)
    yield from _pair(values, struct.name, written, _read(values, fields, keys, "value"))


def _variant(values: Values, variant: VariantDef) -> Iterator[str]:
    java, keys = values.java_class(variant.name), names.keywords(each.name for each in variant.cases)
    written, read = [], []
    for case, key, title in zip(variant.cases, keys, values.surface.cases(variant), strict=True):
        record = f"{java}${title}"
        if case.shape:
            data = values.to_java(case.shape, f"({values.core('second')} value)")
            held = values.from_java(case.shape, f"(.value ^{record} value)", stored=True)
            written.append(f"{key} ({record}. {data})")
            read.append(f"{record} [{key} {held}]")
        else:
            written.append(f"{key} ({record}.)")
            read.append(f"{record} [{key}]")
    yield from _pair(
        values,
        variant.name,
        body(f"{values.core('case')} ({values.core('first')} value)", *written),
        body(f"{values.core('condp')} {values.core('instance?')} value", *read),
    )


def _callback(values: Values, callback: CallbackDef) -> Iterator[str]:
    java, signature = values.java_class(callback.name), values.surface.signature(callback)
    arguments = {f"a{n}": each.shape for n, each in enumerate(signature.parameters, 1)}
    call = form("value", *(values.from_java(shape, name) for name, shape in arguments.items()))
    back = form(".call value", *(values.to_java(shape, name) for name, shape in arguments.items()))
    if signature.components:
        keys, let = names.keywords(each.label for each in callback.returns), values.core("let")
        call = body(
            f"{let} [given {call}]", _written(values, f"{java}$Result", signature.components, keys, "given")
        )
        back = body(f"{let} [given {back}]", _read(values, signature.components, keys, "given"))
    elif callback.returns:
        shape = callback.returns[0].shape
        call, back = values.to_java(shape, call), values.from_java(shape, back)
    taken = f"[{' '.join(arguments)}]"
    yield from _pair(
        values,
        callback.name,
        body(f"{values.core('reify')} {java}", body(f"call [{' '.join(('_', *arguments))}]", call)),
        body(f"{values.core('fn')} {taken if len(arguments) <= _MAX_PARAMETERS else f'[& {taken}]'}", back),
    )
