"""Handle classes: their destructors, methods and conversions."""

from collections.abc import Sequence
from dataclasses import replace

from bindgen.backends.python.safe.calls import error_of, framed, status_of
from bindgen.backends.python.safe.context import Context, qualified
from bindgen.backends.python.safe.functions import definition
from bindgen.backends.python.safe.operators import operator_blocks
from bindgen.backends.python.safe.quick import is_raw
from bindgen.backends.python.safe.scope import Code, Scope
from bindgen.backends.python.safe.steps import values_read, when
from bindgen.backends.python.source import Block, literal, tuple_of
from bindgen.lower.steps import CallSteps
from bindgen.model import expr as e
from bindgen.model.api import HandleType, SafeFunction
from bindgen.model.slots import Outcome

_INHERITED = ("as_raw", "close", "closed", "from_raw", "into_raw", "manager")


def handle_class(context: Context, key: str, calls: Sequence[CallSteps]) -> Block:
    """Where the overlay has a class of this name, the base for that."""
    handle, title = context.api.handles[key], context.type_name(key)
    names = context.members(_INHERITED)
    members = {names.claim(_member(each.function)): each for each in calls}
    aliases = {names.claim(alias): each for each in calls for alias in each.function.aliases_in("python")}
    hidden = {*members, *aliases}
    body: list[str | Block] = ["", f"_ctype = {literal(context.speller.spell(handle.ctype))}"]
    if handle.threads != "send":
        body.append(f"_threads = {literal(handle.threads)}")
    if handle.depends_on:
        body.append(
            f"_depends_on = {tuple_of(literal(context.type_name(each)) for each in handle.depends_on)}"
        )
    body += ["_ticketed = True"] * context.is_ticketed(key)
    blocks = [definition(context, each, "__new__", hidden) for each in calls if each.function.constructor]
    blocks += [definition(context, each, name, hidden) for name, each in (members | aliases).items()]
    blocks += operator_blocks(context, {name: each.function for name, each in members.items()})
    blocks += _conversions(context, key, hidden)
    blocks += [_hook(context, "_free", handle.free, handle.outcome)] if handle.free else []
    blocks += _drop(context, handle, hidden) if context.is_ticketed(key) else []
    blocks += [_hook(context, "_retain", handle.retain, None)] if handle.retain else []
    for block in blocks:
        body += ["", block]
    name = context.module.claim(f"{title}Base") if title in context.overlay.classes else title
    return Block([f"class {name}(_rt.Handle):"], _doc(handle), body)


def _conversions(context: Context, key: str, hidden: set[str]) -> list[Block]:
    blocks, makers = [], []
    for kind, call in context.plan.conversions(key).items():
        static = replace(call, function=replace(call.function, owner=key, deprecated=None))
        blocks.append(definition(context, static, f"_from_{kind}", hidden))
        makers.append(f"{kind}=_from_{kind}")
    return [*blocks, Block([f"_makers = _rt.makers({', '.join(makers)})"], "", None)] if makers else []


def _drop(context: Context, handle: HandleType, hidden: set[str]) -> list[Block]:
    """A destructor that takes the ticket as it is."""
    match handle.free:
        case e.Call(function, (e.Raw(e.SELF),)) if not handle.outcome and is_raw(context, function):
            head = qualified("def _drop(self, ticket: object) -> None:", hidden)
            return [Block([head], "", [f"_lib.{function}(ticket)"])]
    return []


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
