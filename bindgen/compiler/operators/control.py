"""If, Loop and Scan."""

from collections.abc import Callable, Sequence

from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, const, index, leaf
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL, INT64, MAX_DIMENSION, Refused, Type
from bindgen.compiler.operators.node import Node, Subgraph, axis_of, need_rank, only, operator
from bindgen.compiler.operators.shapes import replaced

# Takes the number of the turn and the state. Gives the next state, and then this turn's part of each scan.
_Step = Callable[[Expr, list[Tensor]], list[Tensor]]


class _Cell:
    """A tensor that a branch or a turn sets, and what follows reads. A size of None varies."""

    def __init__(self, b: Builder, element: Type, sizes: Sequence[Expr | None]) -> None:
        self._b = b
        shape = [
            leaf("variable", INT64, None, (0, MAX_DIMENSION)) if size is None else size for size in sizes
        ]
        self.tensor = Tensor(element, shape)
        self.tensor.mutable = True

    def declare(self) -> None:
        for size in self.tensor.shape:
            if size.op == "variable":
                self._b.add(s.Let(size, const(0)))
        self._b.add(s.Allocate(self.tensor))

    def resize(self, shape: Sequence[Expr]) -> None:
        for size, new in zip(self.tensor.shape, shape, strict=True):
            if size.op == "variable":
                self._b.assign(size, new)

    def set(self, x: Tensor) -> None:
        self.resize(x.shape)
        self._b.fill(self.tensor, lambda *at: x[at])

    def copy(self) -> Tensor:
        shape = [self._b.let(size) if size.op == "variable" else size for size in self.tensor.shape]
        return self._b.map(shape, self.tensor.element, lambda *at: self.tensor[at])

    def result(self) -> Tensor:
        self.tensor.mutable = not self.tensor.size.uniform
        return self.copy() if self.tensor.mutable else self.tensor


def _alike(a: Tensor, other: Tensor, what: str) -> None:
    if a.element is not other.element or a.rank != other.rank:
        raise Refused(f"{what} {a} and {other}, which must have the same element type and rank")


def _outer(size: Expr, block: s.Block) -> Expr | None:
    """The size, unless it depends on what the block sets."""
    return size if size.free.isdisjoint(each.written for each in s.walk(block)) else None


@operator("If")
def branch(b: Builder, node: Node) -> list[Tensor]:
    test, graphs = node.scalar(b, 0), (node.get("then_branch"), node.get("else_branch"))
    if test.known:
        taken: list[Tensor] = graphs[not test.data].build([])
        return taken
    statement, results = s.If(test), []
    for block, graph in zip(statement.blocks, graphs, strict=True):
        with b.inside(block):
            results.append(graph.build([]))
    if len(results[0]) != len(results[1]):
        raise Refused("its branches have different numbers of outputs")
    cells = []
    for one, other in zip(*results, strict=True):
        _alike(one, other, "its branches give")
        sizes = [
            size if size is same and _outer(size, statement.then) is not None else None
            for size, same in zip(one.shape, other.shape, strict=True)
        ]
        cells.append(_Cell(b, one.element, sizes))
        cells[-1].declare()
    b.add(statement)
    for block, outputs in zip(statement.blocks, results, strict=True):
        with b.inside(block):
            for cell, output in zip(cells, outputs, strict=True):
                cell.set(output)
    return [cell.result() for cell in cells]


def _repeat(b: Builder, count: Expr, initial: Sequence[Tensor], step: _Step, *, stops: bool) -> list[Tensor]:
    """The last state, then each scan. If it `stops`, the first of the state says whether to go on."""
    sizes: list[list[Expr | None]] = [list(x.shape) for x in initial]
    while True:
        # A dimension is taken to stay as it is, until building the body shows that it does not.
        cells = [_Cell(b, x.element, shape) for x, shape in zip(initial, sizes, strict=True)]
        loop = s.For(index(count), count)
        with b.inside(loop.body):
            if stops:
                b.break_if(~cells[0].tensor[()])
            outputs = step(b.let(loop.index, 0), [cell.copy() for cell in cells])
        if len(outputs) < len(initial):
            raise Refused("its body has too few outputs")
        before, sizes = sizes, []
        for x, shape, new in zip(initial, before, outputs, strict=False):
            _alike(x, new, "its body takes and gives")
            sizes.append([size if size is now else None for size, now in zip(shape, new.shape, strict=True)])
        if sizes == before:
            break
    parts = outputs[len(initial) :]
    length = None if stops or count.low < 0 or count.high > MAX_DIMENSION else count
    scans = [_Cell(b, x.element, [length, *(_outer(size, loop.body) for size in x.shape)]) for x in parts]
    for scan in scans:
        b.shape([const(1) if size.op == "variable" else size for size in scan.tensor.shape])
        scan.declare()
    for cell, x in zip(cells, initial, strict=True):
        cell.declare()
        cell.set(x)
    b.add(loop)
    with b.inside(loop.body):
        for scan, x in zip(scans, parts, strict=True):
            _append(b, scan, loop.index, length, x)
        for cell, x in zip(cells, outputs, strict=False):
            cell.set(x)
    return [cell.result() for cell in (*cells, *scans)]


def _append(b: Builder, scan: _Cell, turn: Expr, length: Expr | None, x: Tensor) -> None:
    for size, new in zip(scan.tensor.shape[1:], x.shape, strict=True):
        b.check(turn.eq(0) | size.eq(new), "a dimension of a scan output changes from {} to {}", size, new)
    if not scan.tensor.size.uniform:
        scan.resize(b.shape([turn + 1 if length is None else length, *x.shape]))
        b.add(s.Allocate(scan.tensor))
    with b.loops(x.shape) as at:
        b.store(scan.tensor, [turn, *at], x[at])


@operator("Loop")
def loop(b: Builder, node: Node) -> list[Tensor]:
    body: Subgraph = node.get("body")
    count, stops = node.scalar(b, 0, INT64.highest), node.optional(1) is not None
    going = node.scalar(b, 1, True)

    def step(turn: Expr, state: list[Tensor]) -> list[Tensor]:
        again, *rest = body.build([b.map([], INT64, lambda: turn), b.map([], BOOL, lambda: True), *state[1:]])
        test = only(b, again)
        return [b.map([], BOOL, lambda: test), *rest]

    if not stops and node.optional(0) is None:
        raise Refused("it has neither a count nor a condition, so it would never end")
    initial = [b.map([], BOOL, lambda: going), *(node[k] for k in range(2, len(node.inputs)))]
    return _repeat(b, count, initial, step, stops=stops)[1:]


@operator("Scan")
def scan(b: Builder, node: Node) -> list[Tensor]:
    body: Subgraph = node.get("body")
    count = node.get("num_scan_inputs")
    if not 0 < count <= len(node.inputs) - (node.version < 9):
        raise Refused(f"num_scan_inputs cannot be {count}")
    if node.version < 9:
        return _batched_scan(b, node, body, count)
    state, inputs = node.all[:-count], node.all[-count:]
    axes = [axis_of(a, x.rank) for x, a in zip(inputs, _each(node, "scan_input_axes", count), strict=True)]
    results = _scanned(b, body, state, inputs, axes, _each(node, "scan_input_directions", count))
    made = len(results) - len(state)
    outputs = zip(
        results[len(state) :],
        _each(node, "scan_output_axes", made),
        _each(node, "scan_output_directions", made),
        strict=True,
    )
    return results[: len(state)] + [_laid_along(b, *each) for each in outputs]


def _each(node: Node, name: str, count: int) -> list[int]:
    values: list[int] = node.get(name, [0] * count)
    if len(values) != count:
        raise Refused(f"{name} must have {count} values")
    return values


def _item(b: Builder, x: Tensor, axis: int, position: Expr) -> Tensor:
    return b.map(replaced(x.shape, axis), x.element, lambda *at: x[[*at[:axis], position, *at[axis:]]])


def _scanned(
    b: Builder,
    body: Subgraph,
    state: Sequence[Tensor],
    inputs: Sequence[Tensor],
    axes: Sequence[int],
    backwards: Sequence[int],
) -> list[Tensor]:
    length = inputs[0].shape[axes[0]]
    for x, axis in zip(inputs, axes, strict=True):
        length = b.same(length, x.shape[axis], "the lengths of the scanned inputs")

    def step(turn: Expr, now: list[Tensor]) -> list[Tensor]:
        listed = zip(inputs, axes, backwards, strict=True)
        return body.build(
            now + [_item(b, x, axis, length - 1 - turn if back else turn) for x, axis, back in listed]
        )

    return _repeat(b, length, state, step, stops=False)


def _laid_along(b: Builder, x: Tensor, axis: int, backwards: int) -> Tensor:
    y = b.map(x.shape, x.element, lambda i, *rest: x[x.shape[0] - 1 - i, *rest]) if backwards else x
    axis = axis_of(axis, x.rank)
    return b.transpose(y, [*range(1, axis + 1), 0, *range(axis + 1, x.rank)])


def _batched_scan(b: Builder, node: Node, body: Subgraph, count: int) -> list[Tensor]:
    """In opset 8 every tensor has a batch axis first."""
    if node.optional(0) is not None:
        raise Refused("sequence_lens is not supported")
    tensors = [need_rank(node[k], 1 + (k >= len(node.inputs) - count)) for k in range(1, len(node.inputs))]
    for x in tensors:
        b.same(x.shape[0], tensors[0].shape[0], "the batch sizes")

    def step(turn: Expr, _: list[Tensor]) -> list[Tensor]:
        items = [_item(b, x, 0, turn) for x in tensors]
        return _scanned(
            b, body, items[:-count], items[-count:], [0] * count, _each(node, "directions", count)
        )

    return _repeat(b, tensors[0].shape[0], [], step, stops=False)
