"""Functions that the contract adds to the header: instances, macros and table entries."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bindgen.contract.document import Document
from bindgen.contract.expressions import syntax
from bindgen.contract.matching import selected
from bindgen.contract.rule import Misfit, Rule
from bindgen.model import ctype as c
from bindgen.model.header import LIBC, Compiled, Exported, Function, Header, Instance, Record


def record_named(name: str, header: Header) -> Record | None:
    """The struct or union with this typedef name or tag."""
    target = c.resolved(header.typedefs[name].type) if name in header.typedefs else None
    return header.records.get(target.name if isinstance(target, c.RecordType) else name)


def with_declared(document: Document, header: Header, misfits: list[Misfit]) -> Header:
    functions = dict(header.functions)
    for section, declare in (("macros", _macro), ("tables", _table), ("instances", _instance)):
        known = replace(header, functions=dict(functions))
        for name, rule in document.root.tables(section):
            try:
                for function in declare(name, rule, known):
                    if function.name in functions:
                        fix = "give it a `prefix`" if section == "tables" else "choose another name"
                        raise rule.misfit("", f"there is a function `{function.name}` already", fix)
                    functions[function.name] = function
            except Misfit as misfit:
                misfits.append(misfit)
    if "free" not in functions and _names_libc_free(document.root.values):
        signature = c.FunctionType(c.Void(), (c.Param("pointer", c.Pointer(c.Void())),))
        functions["free"] = Function(name="free", location=LIBC, type=signature, linkage=Exported("free"))
    skipped = tuple(each for each in header.skipped if each.kind != "macro" or each.name not in functions)
    return replace(header, functions=functions, skipped=skipped)


def _names_libc_free(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_names_libc_free, value))
    return isinstance(value, dict) and (
        "free" in (value.get("free"), value.get("free_message")) or any(map(_names_libc_free, value.values()))
    )


def _instance(name: str, rule: Rule, header: Header) -> Iterator[Function]:
    for variadic in selected(rule["of"], header.functions, rule, "function", "of"):
        function = header.functions[variadic]
        if not function.type.variadic:
            if header.prototypes[name].params:
                raise rule.misfit("of", f"`{variadic}` is not variadic", "remove `parameters`")
            yield replace(function, name=name)
            continue
        symbol = function.linkage.symbol if isinstance(function.linkage, Exported) else variadic
        params = (*function.type.params, *header.prototypes[name].params)
        names = [param.name for param in params if param.name]
        if len(set(names)) < len(names):
            raise rule.misfit("parameters", f"a name here is a parameter of `{variadic}` too", "rename it")
        yield replace(
            function,
            name=name,
            type=replace(function.type, params=params, variadic=False),
            linkage=Instance(variadic, symbol, len(function.type.params)),
        )


def _macro(name: str, rule: Rule, header: Header) -> Iterator[Function]:
    macros = {each.name: each for each in header.skipped if each.kind == "macro"}
    for found in selected(name, macros, rule, "function-like macro"):
        yield Function(
            name=name,
            location=macros[found].location,
            platforms=macros[found].platforms,
            type=header.prototypes[name],
            linkage=Compiled(name),
        )


def _table(name: str, rule: Rule, header: Header) -> Iterator[Function]:
    if not selected(name, {*header.records, *header.typedefs}, rule, "struct"):
        return
    if "get" not in rule:
        raise rule.misfit("", "`get` is missing", "give the C expression that points to the table")
    syntax(rule["get"], rule.where("get"))
    record = record_named(name, header)
    entries = (
        [(each, c.callee_of(each.type)) for each in header.members(record) if not each.platforms]
        if record
        else []
    )
    if not record or not any(signature for _, signature in entries):
        raise rule.misfit("", f"`{name}` holds no function pointers", "name the table's struct")
    prefix = rule.get("prefix", "")
    if prefix and not (prefix.isascii() and prefix.isidentifier()):
        raise rule.misfit("prefix", f"{prefix!r} cannot start a C name", "use letters and underscores")
    for field, signature in entries:
        if signature:
            linkage = Compiled(f"({rule['get']})->{field.name}")
            yield Function(
                name=prefix + field.name,
                location=record.location,
                doc=field.doc,
                platforms=record.platforms,
                type=signature,
                linkage=linkage,
            )
