"""Reading and assigning names.

A local variable has a C variable for each way of holding a value, and its type follows the flow of control.
One that a nested function uses is also kept in the function's scope record.
"""

import builtins
from dataclasses import replace

from bindgen.compiler.script import fields
from bindgen.compiler.script.code import Binding, Jump, Source, raising
from bindgen.compiler.script.compiled import Constant
from bindgen.compiler.script.constants import constant, static
from bindgen.compiler.script.conversions import convert, narrowed
from bindgen.compiler.script.definitions import spelled
from bindgen.compiler.script.frame import Closure, Frame, Scope, Version
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.problems import Unbound
from bindgen.compiler.script.types import ANY, NONE, Function, Held, Type
from bindgen.compiler.script.values import Value

OUTER, SCOPE = "<outer>", "<scope>"


def bind(f: Frame, name: str, value: Value, last_use: bool = True) -> None:
    """Assigns only the C variable."""
    _write(f, name, value, last_use)
    flag(f, name, True)
    f.names = {**f.reached(), name: Binding(Source(name, value.type), value.type)}


def flag(f: Frame, name: str, bound: bool) -> None:
    """Records whether it has a value, if that turns out to be in doubt anywhere."""
    f.emit(lambda: f"{f.variable(f'{name} set', Held.BOOL)} = {int(bound)};" if name in f.flagged else "")


def _write(f: Frame, name: str, value: Value, last_use: bool) -> None:
    place = f.variable(name, value.type.held)
    if value.code != place:
        f.emit(
            f"py_replace(cx, &{place}, {f.owned(value, last_use)});"
            if value.counted
            else f"{place} = {value};"
        )


def forget(f: Frame, name: str) -> None:
    if name in f.reached() and f.reached()[name].source.type.held is Held.REF:
        f.emit(f"PY_CLEAR({f.variable(name, Held.REF)});")
    flag(f, name, False)
    f.names = {other: binding for other, binding in f.reached().items() if other != name}


def _held(f: Frame, binding: Binding) -> Value:
    source = binding.source
    source.used = True
    value = Value(source.type, f.variable(source.name, source.type.held))
    if source.type == NONE or isinstance(source.type, Function):
        return narrowed(f, replace(value, type=ANY), source.type)
    return narrowed(f, value, binding.view)


def local(f: Frame, name: str) -> Value:
    binding = f.reached().get(name)
    error = raising(
        UnboundLocalError,
        f"cannot access local variable '{spelled(name)}' where it is not associated with a value",
    )
    if not binding and name in f.foreseen and f.is_outdated:
        binding = Binding(Source(name, f.foreseen[name]), f.foreseen[name])
    if not binding:
        f.fail(error)
    if binding.source.unbound:
        f.flagged.add(name)
        f.check(f"!{f.variable(f'{name} set', Held.BOOL)}", error)
    return _held(f, binding)


def take(f: Frame, name: str) -> Value:
    """The last use of one of the compiler's own variables."""
    value = local(f, name)
    f.names = {other: binding for other, binding in f.reached().items() if other != name}
    if isinstance(value.type, Function):
        return static(f, value.constant)
    return f.let(value.type, f"py_take(&{value})") if value.counted else value


def narrow(f: Frame, name: str, view: Type) -> dict[str, Binding]:
    names = f.reached()
    return (
        {**names, name: Binding(names[name].source, view)}
        if name in names and not is_shared(f, name)
        else names
    )


def is_shared(f: Frame, name: str) -> bool:
    """Whether a nested function assigns it."""
    return name in f.known.about(("shared", f.version))


def is_captured(f: Frame, name: str) -> bool:
    return name in f.known.about(("captured", f.version))


def own_scope(f: Frame) -> Value:
    """Null if nested functions use none of its variables."""
    return Value(
        Scope(f.version), f.variable(SCOPE, Held.REF) if f.known.about(("captured", f.version)) else "NULL"
    )


def _enclosing(f: Frame, name: str) -> tuple[Version, Value] | None:
    """The function that a name belongs to, and its scope."""
    chain, version = [], f.version.outer
    while version and name not in version.definition.locals:
        chain.append(version)
        version = version.outer
    if not version:
        return None
    scope = Value(Scope(f.version.outer or version), f.variable(OUTER, Held.REF))
    for each in chain:
        f.known.note(("captured", each), OUTER)
        scope = fields.read(f, scope, OUTER, None)
    return version, scope


def closure(f: Frame, type_: Closure, scope: Value, defaults: dict[str, Value]) -> Value:
    made = f.run(type_, f"py_record_new(cx, {f.describe(type_)})")
    for name, value in {OUTER: scope, **defaults}.items():
        fields.write(f, made, name, value, new=True)
    return made


def read(f: Frame, name: str) -> Value:
    definition = f.definition
    missing = raising(
        NameError, f"cannot access free variable '{spelled(name)}' where it is not associated with a value"
    )
    if name in definition.locals:
        if is_shared(f, name):
            return fields.read(f, own_scope(f), name, missing)
        value = local(f, name)
        return f.hold(value.type, value) if name in definition.unsteady and not value.known else value
    if name not in definition.globals:
        if found := _enclosing(f, name):
            version, scope = found
            if node := version.definition.functions.get(name):
                return closure(f, Closure(version.definition.inner(node), version), scope, {})
            f.known.note(("captured", version), name)
            return fields.read(f, scope, name, missing)
        if name in definition.cells:
            return constant(f, definition.cells[name], name)
        if name in definition.function.__code__.co_freevars:
            raise Unbound(f"{name} has no value yet", "assign it before the function is compiled")
    return read_global(f, definition.function.__globals__, name)


def _variable(f: Frame, names: dict[str, object], name: str, stored: Type | None = None) -> tuple[Type, str]:
    """The type and place of a global that the code assigns."""
    key, value = (id(names), name), f.program.live.stand_in(names[name])
    first = f.program.live.type_of(value)
    f.known.learn("globals", key, first, exact=True)
    type_ = f.known.learn("globals", key, stored or first, exact=True)
    f.known.widen(first, type_)
    return type_, f.program.constants.place(key, Constant(name, type_, value))


def is_assigned(f: Frame, names: dict[str, object], name: str) -> bool:
    return (id(names), name) in f.known.about("globals")


def read_global(f: Frame, names: dict[str, object], name: str) -> Value:
    if is_assigned(f, names, name):
        return f.hold(*_variable(f, names, name))
    if name not in names and not hasattr(builtins, name):
        raise Unbound(f"the name {name} is not defined", "define or import it")
    return constant(f, names[name] if name in names else getattr(builtins, name), name)


def assign_global(f: Frame, names: dict[str, object], name: str, value: Value) -> None:
    type_, place = _variable(f, names, name, value.type)
    value = convert(f, value, type_)
    f.emit("py_will_change(cx, cx->globals);")
    f.emit(f"py_replace(cx, &{place}, {f.owned(value)});" if value.counted else f"{place} = {value};")


def assign(f: Frame, name: str, value: Value, last_use: bool = True) -> None:
    if name in f.definition.globals:
        if name not in f.definition.function.__globals__:
            raise Unbound(f"the global {name} has no first value", "assign it at the top of the module")
        assign_global(f, f.definition.function.__globals__, name, value)
    elif name in f.definition.locals:
        if is_captured(f, name):
            fields.write(f, own_scope(f), name, value)
        bind(f, name, value, last_use)
    elif found := _enclosing(f, name):
        f.known.note(("captured", found[0]), name)
        f.known.note(("shared", found[0]), name)
        fields.write(f, found[1], name, value)
    else:
        raise Unsupported(
            f"{name} belongs to a function that is not compiled", "keep it in an object, or in a global"
        )


def settle(f: Frame) -> None:
    """Once the function is compiled, converts the variables that are read after paths of other types meet."""
    body, done = f.lines, set()
    f.handler = f.exit
    while waiting := [source for source in reversed(f.meetings) if source.used and source not in done]:
        done.update(waiting)
        for source in waiting:
            for binding, jump in source.inputs:
                binding.source.used = True
                if binding.source.type != source.type or binding.view != source.type:
                    _convert_on(f, jump, binding, source)
    f.lines = body


def _convert_on(f: Frame, jump: Jump, binding: Binding, source: Source) -> None:
    f.lines, f.names, f.line, f.depth = [], jump.names, jump.line, f.deepest
    deepest, error = f.deepest, f.temporary()
    with f.scope():
        try:
            _write(f, source.name, convert(f, _held(f, binding), source.type), last_use=True)
        except Unsupported as problem:
            f.program.report(problem, f.location)
    f.spare, f.deepest = max(f.spare, f.deepest), deepest
    if not f.lines:
        return
    if jump.failing:
        f.lines = [f"{error} = py_take(&cx->error);", *f.lines, f"cx->error = py_take(&{error});"]
    if binding.source.unbound:
        f.flagged.add(source.name)
        f.lines = [f"if ({f.variable(f'{source.name} set', Held.BOOL)}) {{", *f.lines, "}"]
    jump.steps += f.lines
