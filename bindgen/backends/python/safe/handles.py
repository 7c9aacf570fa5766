"""Handle classes: their destructors, methods and operators."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bindgen.backends.python.raw.spelling import Speller
from bindgen.backends.python.safe.calls import error_of, framed, status_of
from bindgen.backends.python.safe.context import Context, qualified
from bindgen.backends.python.safe.functions import definition, parameter_names, result_hint
from bindgen.backends.python.safe.hints import hint
from bindgen.backends.python.safe.scope import Code, Scope
from bindgen.backends.python.safe.steps import values_read, when
from bindgen.backends.python.source import Block, literal, tuple_of
from bindgen.lower.steps import CallSteps
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import HandleType, SafeFunction
from bindgen.model.slots import Input, Outcome

_INHERITED = ("as_raw", "close", "closed", "from_raw", "into_raw", "manager")
_OPERATORS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "%": "mod",
    "&": "and",
    "|": "or",
    "^": "xor",
}
_OPERATORS |= {"<<": "lshift", ">>": "rshift", "@": "matmul", "neg": "neg", "~": "invert", "[]": "getitem"}


def handle_class(context: Context, key: str, calls: Sequence[CallSteps]) -> Block:
    handle = context.api.handles[key]
    names = context.members(_INHERITED)
    members = {names.claim(_member(each.function)): each for each in calls}
    body: list[str | Block] = ["", f"_ctype = {literal(Speller(context.header).spell(handle.ctype))}"]
    if handle.threads != "send":
        body.append(f"_threads = {literal(handle.threads)}")
    if handle.depends_on:
        body.append(
            f"_depends_on = {tuple_of(literal(context.type_name(each)) for each in handle.depends_on)}"
        )
    blocks = [definition(context, each, name, members) for name, each in members.items()]
    blocks += _operators(context, {name: each.function for name, each in members.items()})
    blocks += [_hook(context, "_free", handle.free, handle.outcome)] if handle.free else []
    blocks += [_hook(context, "_retain", handle.retain, None)] if handle.retain else []
    for block in blocks:
        body += ["", block]
    return Block([f"class {context.type_name(key)}(_rt.Handle):"], _doc(handle), body)


def _member(function: SafeFunction) -> str:
    """A leading underscore could clash with the runtime's own attributes."""
    return f"c{function.member}" if function.member.startswith("_") else function.member


def _doc(handle: HandleType) -> str:
    threads = {
        "confined": "Only the thread that made it may use it.",
        "send": "One thread at a time may use it.",
        "shared": "Any number of threads may use it at once.",
    }
    return f"{handle.doc or f'A `{handle.c_name}`.'}\n\n{threads[handle.threads]}"


def _hook(context: Context, name: str, call: e.Call, outcome: Outcome | None) -> Block:
    scope = Scope(context, ["result", "errno"])
    scope.objects[e.SELF] = "self"
    scope.values = {e.SELF: Code("self._address"), e.RESULT: Code("result"), e.ERRNO: Code("errno")}
    read = values_read(outcome)
    lines = [
        f"{'result = ' * (e.RESULT in read)}{scope.value(call)}",
        *["errno = _rt.errno()"] * (e.ERRNO in read),
    ]
    if outcome:
        lines += status_of(scope, outcome)
        lines += when(scope.test(outcome.failed).text, [f"raise {error_of(scope, outcome, call.function)}"])
    return Block([f"def {name}(self) -> None:"], "", [*framed(lines)])


def _operators(context: Context, members: dict[str, SafeFunction]) -> Iterator[Block]:
    """Methods with one operator share it, and the operand's type chooses among them."""
    groups: dict[str, list[tuple[str, SafeFunction]]] = defaultdict(list)
    for name, function in members.items():
        if function.operator and function.receiver:
            first = function.arguments.inputs[0].name == function.receiver
            reflected = not first and function.operator not in ("neg", "~", "[]")
            groups[f"__{'r' * reflected}{_OPERATORS[function.operator]}__"].append((name, function))
    for special, group in groups.items():
        result = qualified(_union(result_hint(context, function) for _, function in group), members)
        if special in ("__neg__", "__invert__"):
            yield Block([f"def {special}(self) -> {result}:"], "", [f"return self.{group[0][0]}()"])
        elif special == "__getitem__":
            yield _subscript(context, *group[0], members)
        else:
            operands = [(name, _operands(function)[0].shape) for name, function in group]
            other = qualified(_union(hint(context, shape, to_c=True) for _, shape in operands), members)
            lines: list[str | Block] = []
            for name, shape in sorted(operands, key=lambda it: _class(context, it[1]) == "float | int"):
                if not (kind := _class(context, shape)):
                    lines.append(f"return self.{name}(other)")
                    break
                lines += when(f"isinstance(other, {kind})", [f"return self.{name}(other)"])
            else:
                lines.append("return NotImplemented")
            yield Block([f"def {special}(self, other: {other}) -> {result}:"], "", lines)


def _subscript(
    context: Context, name: str, function: SafeFunction, members: dict[str, SafeFunction]
) -> Block:
    operands = _operands(function)
    required = [each for each in operands if not each.default] or operands[:1]
    hints = [qualified(hint(context, each.shape, to_c=True), members) for each in required]
    names = parameter_names(context, function)
    arguments = [f"{names[each.name]}=key[{index}]" for index, each in enumerate(required)]
    key, passed = (
        (hints[0], "key") if len(hints) == 1 else (f"tuple[{', '.join(hints)}]", ", ".join(arguments))
    )
    head = f"def __getitem__(self, key: {key}) -> {qualified(result_hint(context, function), members)}:"
    return Block([head], "", [f"return self.{name}({passed})"])


def _operands(function: SafeFunction) -> list[Input]:
    return [each for each in function.arguments.inputs if each.name != function.receiver]


def _class(context: Context, shape: shapes.Shape) -> str | None:
    """What `isinstance` can test the operand for."""
    text = hint(context, shape, to_c=True)
    return (
        "float | int"
        if text == "float"
        else text
        if text.isidentifier() and not isinstance(shape, shapes.Callback)
        else None
    )


def _union(hints: Iterator[str]) -> str:
    listed = list(dict.fromkeys(hints))
    return " | ".join(each for each in listed if not (each == "int" and "float" in listed))
