"""Callback types: an alias for the callable, and the code between it and C."""

from collections.abc import Iterator

from bindgen.backends.python.safe.context import Context, number
from bindgen.backends.python.safe.hints import hint
from bindgen.backends.python.safe.reading import as_lambda, read
from bindgen.backends.python.safe.scope import Code, Scope
from bindgen.backends.python.safe.steps import require, when
from bindgen.backends.python.safe.writing import store, write
from bindgen.backends.python.source import Block, literal
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import CallbackDef
from bindgen.model.slots import Input, answer_name


def callback_alias(context: Context, key: str) -> Block:
    callback = context.api.callbacks[key]
    arguments = ", ".join(hint(context, each.shape, to_c=False) for each in callback.arguments)
    results = [hint(context, each.shape, to_c=True) for each in callback.returns] or ["object"]
    result = results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]"
    labels = ", ".join(each.label for each in callback.arguments)
    doc = "\n\n".join(filter(None, [callback.doc, labels and f"It is given: {labels}."]))
    return Block([f"{context.type_name(key)}: TypeAlias = Callable[[{arguments}], {result}]"], doc, None)


def c_hint(ctype: c.CType) -> str:
    """The Python type of a C value as cffi passes it for the safe layer."""
    return {c.Void: "None", c.Float: "float", c.RecordType: "object"}.get(type(c.resolved(ctype)), "int")


def callback_blocks(context: Context, key: str) -> Iterator[Block]:
    callback = context.api.callbacks[key]
    scope = Scope(context, ["function", "message"])
    names = {param.name: scope.local(f"c_{param.name}") for param in callback.type.params}
    parameters = ["call: _rt.Frame", f"function: {context.type_name(key)}"]
    for param in callback.type.params:
        parameters.append(f"{names[param.name]}: {c_hint(param.type)}")
        scope.values[param.name] = Code(names[param.name])
    scope.values[e.MESSAGE] = Code("message")
    run = context.private("run", key)
    head = f"def {run}({', '.join(parameters)}) -> {c_hint(callback.type.result)}:"
    yield Block([head], "", [*_run(scope, callback)])

    listed, arguments = list(names.values()), [literal(context.flat(callback.type)), run]
    if callback.user_data:
        arguments.append(f"user_data={as_lambda(listed, scope.value(callback.user_data))}")
    if callback.report:
        arguments.append(f"report={as_lambda(['message', *listed], scope.value(callback.report))}")
    if callback.on_error:
        arguments.append(f"on_error={scope.cast(e.Number(callback.on_error), callback.type.result)}")
    if context.is_bounded(callback):
        arguments.append("bounded=True")
    yield Block([f"{context.private('CALLBACK', key)} = _rt.CallbackType({', '.join(arguments)})"], "", None)


def _run(scope: Scope, callback: CallbackDef) -> list[str]:
    lines, arguments = [], []
    for argument in callback.arguments:
        value = read(scope, argument.shape, scope.code(argument.source))
        if not value.isidentifier():
            name = scope.local(argument.label)
            lines.append(f"{name} = {value}")
            value = name
        arguments.append(value)
    results = [scope.local(each.label) for each in callback.returns]
    lines.append(f"{', '.join(results)}{' = ' * bool(results)}function({', '.join(arguments)})")
    for name, each in zip(results, callback.returns, strict=True):
        if callback.is_limited(each):
            scope.values[answer_name(each)] = Code(name)
    lines += [line for requirement in callback.requirements for line in require(scope, requirement)]
    returned = [] if isinstance(c.resolved(callback.type.result), c.Void) else ["return 0"]
    for name, each in zip(results, callback.returns, strict=True):
        if each.name == e.RESULT:
            returned = [f"return {_given(scope, each, name)}"]
        else:
            address = scope.values[each.name].text
            stored = f"{number(each.shape.ctype)}.store({address}, {_given(scope, each, name)})"
            lines += when(
                address, [store(scope, each, name, address) if shapes.in_place(each.shape) else stored]
            )
    return lines + returned


def _given(scope: Scope, returned: Input, name: str) -> str:
    """The C value, checked here so that a wrong one is the callback's exception."""
    shape = returned.shape
    if isinstance(shape, shapes.Handle):
        given = f"_rt.give({name}, {scope.context.type_name(shape.handle)})"
        return f"0 if {name} is None else {given}" if shape.nullable else given
    value = write(scope, returned, name).value
    return f"{number(shape.ctype)}.fit({name})" if value == name else value
