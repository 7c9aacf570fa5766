"""The C model and the contract's rules, joined as the API model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bindgen.contract import surface
from bindgen.contract.callbacks import Callbacks
from bindgen.contract.clashes import clashes
from bindgen.contract.context import Context
from bindgen.contract.conversions import check_converted, with_conversions
from bindgen.contract.declared import with_declared
from bindgen.contract.document import Document
from bindgen.contract.enums import Enums
from bindgen.contract.expressions import Scope
from bindgen.contract.functions import FunctionBinder
from bindgen.contract.handles import Handles
from bindgen.contract.matching import FunctionRules, function_rules, selected
from bindgen.contract.naming import TypeNames, distinct
from bindgen.contract.outcomes import Conventions
from bindgen.contract.reach import implicit_calls, trimmed
from bindgen.contract.rule import Misfit, Unexplained
from bindgen.contract.structs import Structs
from bindgen.contract.version import version_check
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import Api, HandleType, SafeFunction, Verdict
from bindgen.model.header import Header, Skipped
from bindgen.model.library import Library


class _Misfits(list[Misfit]):
    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except Misfit as misfit:
            self.append(misfit)


def bind_rules(
    document: Document, library: Library, header: Header, overlay: Path | None, raw: Mapping[str, str]
) -> Api:
    """`raw` gives the reason for each function that stays raw whatever its rules say."""
    misfits = _Misfits()
    with misfits.noted():  # One that no step goes on from ends the binding.
        return _bound(document, library, header, overlay, raw, misfits)
    raise document.error(misfits)


def _bound(
    document: Document,
    library: Library,
    header: Header,
    overlay: Path | None,
    raw: Mapping[str, str],
    misfits: _Misfits,
) -> Api:
    def stop_if_wrong() -> None:
        if misfits:
            raise document.error(misfits)

    header = with_declared(document, header, misfits)
    stop_if_wrong()
    rules = function_rules(document.root, header, misfits)
    context = _context(document, _without_skipped(header, rules), misfits)
    structs, conventions = Structs(context), Conventions(document.root)
    callbacks = Callbacks(context, structs)
    context.struct, context.callback = structs.shape, callbacks.shape
    context.structs = structs.by_name
    for key, rule in document.root.tables("structs"):
        with misfits.noted():
            structs.declare(key, rule)
    with misfits.noted():
        errors = conventions.errors(header)
    with misfits.noted():
        _check_init(context, library)
    with misfits.noted():
        version = version_check(document.root, context.header)
    stop_if_wrong()

    handles: dict[str, HandleType] = {}
    functions: list[SafeFunction] = []
    declared: list[str | None] = []
    for record in structs.declared():
        with misfits.noted():
            declared.append(structs.check(record))
    for handle in context.handles.by_name.values():
        with misfits.noted():
            handles[handle.name] = _with_outcome(handle, context, conventions)
            functions += surface.getters(context, handle)
    verdicts = _bind_functions(
        FunctionBinder(context, structs, conventions), rules, functions, library, raw, misfits
    )
    with misfits.noted():
        functions = _with_invalidation(functions, context)
    misfits += [*conventions.unfit(), *callbacks.unused()]
    stop_if_wrong()

    functions = distinct(functions)
    safe = {each.c_name: each for each in functions if each.function}
    for name, handle in handles.items():
        with misfits.noted():
            handles[name] = with_conversions(handle, context, safe)
    stop_if_wrong()
    for name, function in safe.items():
        with misfits.noted():
            check_converted(function, rules[name], handles)
    misfits += clashes(functions, rules, context.names)
    stop_if_wrong()

    bound = {each.c_name: each.function for each in functions if each.function}
    api = Api(
        library=library,
        header=replace(context.header, functions={**context.header.functions, **bound}),
        handles=handles,
        enums=context.enums.by_name,
        structs=structs.by_name,
        variants=structs.variants,
        callbacks=callbacks.by_name,
        errors=errors,
        functions=tuple(functions),
        verdicts=verdicts,
        covered=frozenset(),
        overlay=overlay,
        version_check=version,
    )
    return trimmed(
        api, {*filter(None, declared), *context.enums.declared}, context.enums.c_names | callbacks.keys
    )


def _context(document: Document, header: Header, misfits: _Misfits) -> Context:
    root = document.root
    names = TypeNames(root)
    with misfits.noted():
        names.reserve_given()
    handles, enums = Handles(root, header, names), Enums(header, names)
    for section, declare in (("handles", handles.declare), ("enums", enums.declare)):
        for key, rule in root.tables(section):
            with misfits.noted():
                declare(key, rule)
    if not misfits:
        with misfits.noted():
            handles.check_dependencies()
    return Context(root, header, names, enums, handles)


def _reason(rules: FunctionRules, key: str) -> str:
    return "the contract says so" if rules.rule[key] is True else str(rules.rule[key])


def _without_skipped(header: Header, rules: dict[str, FunctionRules]) -> Header:
    gone = {name: each for name, each in header.functions.items() if "skip" in rules[name].rule}
    skipped = (
        Skipped(name, "function", _reason(rules[name], "skip"), each.location) for name, each in gone.items()
    )
    functions = {name: each for name, each in header.functions.items() if name not in gone}
    return replace(header, functions=functions, skipped=(*header.skipped, *skipped))


def _check_init(context: Context, library: Library) -> None:
    root, functions = context.root, context.header.functions
    if library.init and selected(library.init, functions, root, "function", "init"):
        function = functions.get(library.init)
        if not function or function.type.params:
            raise root.misfit(
                "init", f"`{library.init}` is not one function without parameters", "name one that is"
            )


def _with_outcome(handle: HandleType, context: Context, conventions: Conventions) -> HandleType:
    rule = context.handles.rules[handle.name]
    if "errors" not in rule:
        return handle
    if not handle.free or isinstance(c.resolved(handle.free.ctype), c.Void):
        raise rule.misfit("errors", f"`{handle.c_name}` has no destructor with a status", "remove `errors`")
    scope = Scope(context.header, {"result": e.Raw(e.RESULT, handle.free.ctype)}, f"`{handle.free.function}`")
    return replace(handle, outcome=conventions.outcome(rule, scope, scope))


def _bind_functions(
    binder: FunctionBinder,
    rules: dict[str, FunctionRules],
    functions: list[SafeFunction],
    library: Library,
    raw: Mapping[str, str],
    misfits: _Misfits,
) -> dict[str, Verdict]:
    context = binder.context
    implicit = implicit_calls(context, binder.structs) | {library.init}
    verdicts = {}
    for name, function in context.header.functions.items():
        reason = ""
        if "raw" in rules[name].rule:
            reason = _reason(rules[name], "raw")
        elif name in raw:
            reason = raw[name]
        elif name not in implicit:
            with misfits.noted():
                try:
                    functions.append(surface.placed(context, binder.bind(function, rules[name]), rules[name]))
                except Unexplained as unexplained:
                    reason = str(unexplained)
        verdicts[name] = Verdict(reason, rules[name].applied)
    return verdicts


def _with_invalidation(functions: list[SafeFunction], context: Context) -> list[SafeFunction]:
    """Functions that an `until` names get exclusive use of the lender."""
    changed = []
    for function in functions:
        inputs = function.arguments.inputs
        for lender, rule in context.invalidators.get(function.c_name, {}).items():
            hit = [
                each
                for each in inputs
                if isinstance(each.shape, shapes.Handle) and each.shape.handle == lender
            ]
            if not hit or any(each.any_thread for each in hit):
                cause = f"`{function.c_name}` takes no {lender} that it could have to itself"
                raise rule.misfit("until", cause, "name functions of the lender, or use `copied`")
            inputs = tuple(
                replace(each, exclusive=True, invalidates=True) if each in hit else each for each in inputs
            )
        changed.append(replace(function, arguments=replace(function.arguments, inputs=inputs)))
    return changed
