"""Planning memory: tensors whose lives do not overlap share room in one arena.

A size that is known on entry gets a place in the arena. Any other gets a buffer that grows at run time.
"""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.expr import Expr, const, substitute
from bindgen.compiler.ir.tensor import Tensor

ALIGNMENT = 64
_TYPICAL_DIMENSION = const(64)


@dataclass
class Memory:
    """The arena is `fixed` bytes and then each region, which is as large as the largest of its sizes.

    The first `prologue` statements work out and check all that those sizes need.
    """

    prologue: int
    fixed: int = 0
    offsets: dict[Tensor, int] = field(default_factory=dict)
    regions: list[list[Expr]] = field(default_factory=list)
    region_of: dict[Tensor, int] = field(default_factory=dict)
    buffers: int = 0
    buffer_of: dict[Tensor, int] = field(default_factory=dict)


def byte_size(tensor: Tensor) -> Expr:
    return tensor.size * tensor.element.size


def plan(program: s.Program, placed: Sequence[Tensor]) -> Memory:
    """`placed` are the tensors that lie in the caller's memory."""
    on_entry = set(program.dimensions.values())
    memory = Memory(_hoist(program.body, on_entry))
    lives = {tensor: life for tensor, life in _lives(program).items() if tensor not in placed}
    top = {statement.written for statement in program.body if not isinstance(statement, s.Allocate)}
    fixed = [tensor for tensor in lives if tensor.size.known]
    sized = [t for t in lives if not t.size.known and t.size.free <= on_entry and t.memory in top]
    planned = set(sized)
    rest = [tensor for tensor in lives if not tensor.size.known and tensor not in planned]
    _pack(memory, fixed, lives)
    for region, members in enumerate(_shared(sized, lives)):
        memory.regions.append(list(dict.fromkeys(map(byte_size, members))))
        memory.region_of |= dict.fromkeys(members, region)
    for members in _shared(rest, lives):
        memory.buffer_of |= dict.fromkeys(members, memory.buffers)
        memory.buffers += 1
    return memory


def _hoist(body: s.Block, on_entry: set[Expr]) -> int:
    """Moves to the front what depends only on the inputs' dimensions, and counts it."""
    early, late = [], []
    for statement in body:
        sets_symbol = isinstance(statement, s.Let) and statement.target.op == "symbol"
        if (sets_symbol or isinstance(statement, s.Check)) and statement.reads <= on_entry:
            early.append(statement)
            on_entry |= {statement.written} if statement.written is not None else set()
        else:
            late.append(statement)
    body[:] = early + late
    return len(early)


def _lives(program: s.Program) -> dict[Tensor, tuple[int, int]]:
    """The first and last step that needs each tensor, in the order that they are made."""
    lives: dict[Tensor, tuple[int, int]] = {}
    step = 0

    def visit(block: s.Block) -> set[Tensor]:
        nonlocal step
        touched: set[Tensor] = set()
        for statement in block:
            step += 1
            start, written = step, statement.written
            used = {each.data for each in statement.reads if each.op == "tensor"}
            if written is not None and written.op == "tensor":
                lives.setdefault(written.data, (step, step))
                used.add(written.data)
            for inner in statement.blocks:
                used |= visit(inner)
            # What a loop reads from outside must last until the loop ends.
            for tensor in used:
                if tensor in lives and lives[tensor][0] <= start:
                    lives[tensor] = lives[tensor][0], step
            touched |= used
        return touched

    visit(program.body)
    for _, tensor in program.outputs:
        if tensor.root in lives:
            lives[tensor.root] = lives[tensor.root][0], step + 1
    return lives


def _pack(memory: Memory, tensors: Sequence[Tensor], lives: dict[Tensor, tuple[int, int]]) -> None:
    """Gives each the lowest offset that is free when it is made."""
    taken: list[tuple[int, int, int]] = []
    for tensor in tensors:
        first, last = lives[tensor]
        size = -(-byte_size(tensor).data // ALIGNMENT) * ALIGNMENT
        taken, offset = [each for each in taken if each[2] >= first], 0
        for start, end, _ in taken:
            if start - offset >= size:
                break
            offset = max(offset, end)
        bisect.insort(taken, (offset, offset + size, last))
        memory.offsets[tensor], memory.fixed = offset, max(memory.fixed, offset + size)


def _shared(tensors: Sequence[Tensor], lives: dict[Tensor, tuple[int, int]]) -> list[list[Tensor]]:
    """Groups that can share room. Each tensor joins the free group that is likely to be nearest in size."""
    groups: list[list[Tensor]] = []
    sizes: list[int] = []
    for tensor in tensors:
        size = byte_size(tensor)
        guess = substitute(size, dict.fromkeys(size.free, _TYPICAL_DIMENSION)).data
        free = [k for k, group in enumerate(groups) if lives[group[-1]][1] < lives[tensor][0]]
        if free:
            best = min(free, key=lambda k: (sizes[k] < guess, abs(sizes[k] - guess)))
            groups[best].append(tensor)
            sizes[best] = max(sizes[best], guess)
        else:
            groups.append([tensor])
            sizes.append(guess)
    return groups
