"""Sees what no object is told of: `is`, `type`, `id` and `callable`, and a `try` around an op."""

import ast
import dis
import linecache
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any
from weakref import ref

_BUILTINS = {
    "type": "asks for the type of",
    "callable": "asks for the type of",
    "id": "asks for the identity of",
}


def is_users(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("bindgen", "numpy")


def callers(until: FrameType | None = None) -> Iterator[FrameType]:
    """The user's frames, from the innermost."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame is not until:
        if is_users(frame):
            yield frame
        frame = frame.f_back


def is_guarded(frame: FrameType) -> bool:
    """Whether an `except` clause of the frame covers its line."""
    text = "".join(linecache.getlines(frame.f_code.co_filename))
    first = frame.f_code.co_firstlineno
    return any(first <= start <= frame.f_lineno <= end for start, end in _guarded_lines(text))


@lru_cache(maxsize=16)
def _guarded_lines(text: str) -> list[tuple[int, int]]:
    tries = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Try) and node.handlers]
    return [(node.body[0].lineno, node.body[-1].end_lineno or 0) for node in tries]


@lru_cache(maxsize=256)
def _silent_uses(code: CodeType) -> dict[int, str]:
    """What each such instruction does, by its offset."""
    found, builtins = {}, {}
    for each in dis.get_instructions(code):
        start = each.positions and (each.positions.lineno, each.positions.col_offset)
        if each.opname == "IS_OP" or each.opname.endswith(("_IF_NONE", "_IF_NOT_NONE")):
            found[each.offset] = "uses `is` on"
        elif each.opname == "LOAD_GLOBAL" and each.argval in _BUILTINS:
            builtins[start] = _BUILTINS[each.argval]
        elif each.opname == "CALL" and start in builtins:
            found[each.offset] = builtins.pop(start)
    return found


@contextmanager
def watching(values: Sequence["ref[Any]"], report: Callable[[int, str, str, int], None]) -> Iterator[None]:
    """Reports a value's number, the deed, the file and the line.

    A tracer cannot see an instruction's operands, but those are what has a reference fewer after it.
    """

    def counts() -> list[int]:
        return [0 if each() is None else sys.getrefcount(each()) for each in values]

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        if not is_users(frame) or not (uses := _silent_uses(frame.f_code)):
            return None
        pending: list[tuple[list[int], str, int]] = []

        def on_step(frame: FrameType, event: str, argument: object) -> Any:
            while pending:
                before, deed, line = pending.pop()
                for number, (old, new) in enumerate(zip(before, counts(), strict=False)):
                    if new < old:
                        report(number, deed, frame.f_code.co_filename, line)
            if event == "opcode" and frame.f_lasti in uses:
                pending.append((counts(), uses[frame.f_lasti], frame.f_lineno))
            return on_step

        frame.f_trace = on_step  # Python 3.13 ignores the next line without this.
        frame.f_trace_opcodes = True
        return on_step

    outer = sys.gettrace()
    sys._getframe().f_trace_opcodes = (
        True  # Python 3.12 sends no such events unless a frame has asked already.
    )
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(outer)
