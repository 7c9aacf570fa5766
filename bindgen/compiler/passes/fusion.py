"""Fusing maps: one is computed where it is read, if that repeats no work."""

from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.builder import MAX_DEPTH
from bindgen.compiler.ir.expr import Expr, parts, product, rewrite
from bindgen.compiler.passes.uses import Uses, loads

_MAX_PARTS = 200
_CHEAP_PARTS = 12


def fuse_maps(program: s.Program) -> None:
    uses = Uses(program)
    # Going backwards, both arms of a fork have joined their reader before the fork is looked at.
    for maker in reversed(list(s.walk(program.body))):
        if isinstance(maker, s.Map) and not maker.pinned and maker.target not in uses.whole:
            readers = list(uses.readers[maker.target.memory])
            if _is_cheap(maker.value) or _is_read_once(maker, uses.only_map(maker)):
                uses.remove(maker)
                for reader in readers:
                    _inline(maker, reader)
                    uses.add(reader)


def _is_cheap(value: Expr) -> bool:
    """Such as a range, or a mask that is made from indexes."""
    found = list(parts(value))
    costly = any(
        part.op in ("load", "reduce") or (part.type.is_float and part.op not in ("const", "select"))
        for part in found
    )
    return len(found) <= _CHEAP_PARTS and not costly


def _is_read_once(maker: s.Map, reader: s.Map | None) -> bool:
    if not reader or len(found := loads(reader.value, maker.target)) != 1:
        return False
    own, theirs = list(parts(maker.value)), list(parts(reader.value))
    if len(own) + len(theirs) > _MAX_PARTS or maker.value.depth + reader.value.depth > 2 * MAX_DEPTH:
        return False
    loops = [part for part in theirs if part.op == "reduce"]
    if loops and any(part.op == "reduce" for part in own):
        return False
    # Each use of an index would copy the reader's arithmetic for it.
    if len(list(parts(*found[0].args[1:]))) * sum(part.op == "floordiv" for part in own) > _MAX_PARTS:
        return False
    count = reader.target.size * product([each.args[0] for each in loops if each.args[1] in found[0].free])
    return count is maker.target.size or (count <= maker.target.size) == 1


def _inline(maker: s.Map, reader: s.Statement) -> None:
    memory = maker.target.memory

    def change(part: Expr) -> Expr:
        return maker.at(part.args[1:]) if part.op == "load" and part.args[0] is memory else part

    reader.change_expressions(lambda value: rewrite(value, frozenset([memory]), change))
