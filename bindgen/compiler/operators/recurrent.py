"""RNN, GRU and LSTM. The inputs of all steps take one matrix product, and each step's state another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, clamp, maximum, scalar, select
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import INT64, Refused
from bindgen.compiler.operators.elementwise import expm1, sigmoid, softplus, tanh
from bindgen.compiler.operators.node import Node, need_rank, operator
from bindgen.compiler.operators.placing import check_lengths
from bindgen.compiler.operators.products import matmul
from bindgen.compiler.operators.shapes import same_shape

_Activation = Callable[[Expr], Expr]
# Each with the defaults of the alpha and beta that it takes.
_ACTIVATIONS: dict[str, tuple[Callable[..., Expr], tuple[float, ...]]] = {
    "relu": (lambda x: maximum(x, 0), ()),
    "tanh": (tanh, ()),
    "sigmoid": (sigmoid, ()),
    "softsign": (lambda x: x / (1 + abs(x)), ()),
    "softplus": (softplus, ()),
    "affine": (lambda x, alpha, beta: alpha * x + beta, (1.0, 0.0)),
    "leakyrelu": (lambda x, alpha: select(x < 0, alpha * x, x), (0.01,)),
    "thresholdedrelu": (lambda x, alpha: select(x > alpha, x, 0), (1.0,)),
    "scaledtanh": (lambda x, alpha, beta: alpha * tanh(beta * x), (1.0, 1.0)),
    "hardsigmoid": (lambda x, alpha, beta: clamp(alpha * x + beta, 0, 1), (0.2, 0.5)),
    "elu": (lambda x, alpha: select(x < 0, alpha * expm1(x), x), (1.0,)),
}
_GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
_USUAL = {"RNN": ["tanh"], "GRU": ["sigmoid", "tanh"], "LSTM": ["sigmoid", "tanh", "tanh"]}


def _activations(node: Node, directions: int) -> Iterator[_Activation]:
    usual = _USUAL[node.op] * directions
    names = node.get("activations", usual)
    if len(names) < len(usual):
        raise Refused(f"it needs {len(usual)} activations")
    given = iter(node.get("activation_alpha", ())), iter(node.get("activation_beta", ()))
    for name in names:
        if name.lower() not in _ACTIVATIONS:
            raise Refused(f"the activation {name!r} is not supported")
        function, defaults = _ACTIVATIONS[name.lower()]
        yield _bound(function, [next(each, default) for each, default in zip(given, defaults, strict=False)])


def _bound(function: Callable[..., Expr], values: Sequence[float]) -> _Activation:
    return lambda x: function(x, *values)


@dataclass
class _Cell:
    """One direction. `step` gives the next states from `fed(n, column)`, the input's share of each gate."""

    b: Builder
    node: Node
    direction: int
    hidden: Expr
    activations: Sequence[_Activation]

    def __post_init__(self) -> None:
        parts = [(0, 2), (2, 1)] if self.resets_first else [(0, _GATES[self.node.op])]
        self.recurrences = [self.matrix(self.node[2], *part) for part in parts]

    @property
    def resets_first(self) -> bool:
        return self.node.op == "GRU" and not self.node.flag("linear_before_reset")

    def matrix(self, weights: Tensor, first: int, gates: int) -> Tensor:
        shape, start = [weights.shape[2], gates * self.hidden], first * self.hidden
        return self.b.map(shape, weights.element.computed, lambda i, j: weights[self.direction, start + j, i])

    def optional(self, position: int, column: Expr) -> Expr | int:
        values = self.node.optional(position)
        return 0 if values is None else values[self.direction, column]

    def clipped(self, value: Expr) -> Expr:
        limit = self.node.get("clip", None)
        return value if limit is None else clamp(value, -limit, limit)

    def step(self, fed: Callable[[Expr, Expr], Expr], states: Sequence[Tensor]) -> list[Tensor]:
        b, size, h, f = self.b, self.hidden, states[0], self.activations[0]
        echo = matmul(b, h, self.recurrences[0])

        def made(body: Callable[[Expr, Expr], Expr]) -> Tensor:
            return b.map(h.shape, h.element, body)

        def bias(k: int, j: Expr) -> Expr | int:
            return self.optional(3, (_GATES[self.node.op] + k) * size + j)

        def gate(k: int, n: Expr, j: Expr, more: Expr | int = 0) -> Expr:
            return self.clipped(fed(n, k * size + j) + echo[n, k * size + j] + bias(k, j) + more)

        if self.node.op == "RNN":
            return [made(lambda n, j: f(gate(0, n, j)))]
        g = self.activations[1]
        if self.node.op == "GRU":
            if self.resets_first:
                reset = matmul(b, made(lambda n, j: f(gate(1, n, j)) * h[n, j]), self.recurrences[1])

            def mixed(n: Expr, j: Expr) -> Expr:
                if self.resets_first:
                    carried = reset[n, j] + bias(2, j)
                else:
                    carried = f(gate(1, n, j)) * (echo[n, 2 * size + j] + bias(2, j))
                keep = f(gate(0, n, j))
                return (1 - keep) * g(self.clipped(fed(n, 2 * size + j) + carried)) + keep * h[n, j]

            return [made(mixed)]

        def peeping(k: int, n: Expr, j: Expr, cell: Tensor) -> Expr:
            return f(
                gate(
                    k,
                    n,
                    j,
                    0 if self.node.optional(7) is None else self.optional(7, k * size + j) * cell[n, j],
                )
            )

        def remembered(n: Expr, j: Expr) -> Expr:
            admit = peeping(0, n, j, states[1])
            keep = 1 - admit if self.node.flag("input_forget") else peeping(2, n, j, states[1])
            return keep * states[1][n, j] + admit * g(gate(3, n, j))

        cell = made(remembered)
        return [made(lambda n, j: peeping(1, n, j, cell) * self.activations[2](cell[n, j])), cell]


def _run(
    cell: _Cell, x: Tensor, starts: Sequence[Tensor | None], y: Tensor | None, backwards: bool
) -> list[Tensor]:
    """Fills one direction of `y`, and gives its last states."""
    b, node, d, lengths = cell.b, cell.node, cell.direction, cell.node.optional(4)
    steps, shape, real = x.shape[0], [x.shape[1], cell.hidden], x.element.computed
    inputs = matmul(b, x, cell.matrix(node[1], 0, _GATES[node.op]))
    states = [b.buffer(shape, real, 0 if s is None else lambda n, j, s=s: s[d, n, j]) for s in starts]
    with b.loop(steps) as step:

        def length(n: Expr) -> Expr:
            return steps if lengths is None else lengths[n].to(INT64)

        def time(n: Expr) -> Expr:
            return maximum(length(n) - 1 - step, 0) if backwards else step

        def active(n: Expr) -> Expr | bool:
            return lengths is None or step < length(n)

        before = [b.map(shape, real, lambda n, j, s=s: s[n, j]) for s in states]
        after = cell.step(lambda n, column: inputs[time(n), n, column] + cell.optional(3, column), before)
        for state, old, new in zip(states, before, after, strict=True):
            b.fill(state, lambda n, j, old=old, new=new: select(active(n), new[n, j], old[n, j]))
        if y is not None:
            with b.loop(shape[0]) as n, b.when(scalar(active(n))), b.loop(shape[1]) as j:
                b.store(y, [time(n), d, n, j], states[0][n, j])
    return states


@operator("RNN", "GRU", "LSTM")
def recurrent(b: Builder, node: Node) -> list[Tensor | None]:
    direction = node.choice("direction", "forward", "reverse", "bidirectional")
    directions, batch_first = 1 + (direction == "bidirectional"), node.choice("layout", 0, 1)

    def time_first(x: Tensor) -> Tensor:
        return b.transpose(need_rank(x, 3, 3), (1, 0, 2) if batch_first else (0, 1, 2))

    x, hidden = time_first(node[0]), need_rank(node[2], 3, 3).shape[2]
    hidden = b.same(hidden, node.get("hidden_size", hidden), "hidden_size and the weights' size")
    (steps, batch, features), rows = x.shape, _GATES[node.op] * hidden
    for position, shape in {1: [rows, features], 2: [rows, hidden], 3: [2 * rows], 7: [3 * hidden]}.items():
        if node.optional(position) is not None:
            same_shape(
                b,
                node[position].shape,
                [directions, *shape],
                f"the dimensions of input {position + 1} and those needed",
            )
    if node.optional(4) is not None:
        check_lengths(b, node[4], batch, steps)
    starts = [given and time_first(given) for given in map(node.optional, (5, 6)[: 1 + (node.op == "LSTM")])]
    for start in filter(None, starts):
        same_shape(
            b, start.shape, [directions, batch, hidden], "the first state's dimensions and those needed"
        )
    y = b.buffer([steps, directions, batch, hidden], x.element) if node.wants(0) else None
    activations, each = list(_activations(node, directions)), len(_USUAL[node.op])
    lasts = [
        _run(
            _Cell(b, node, d, hidden, activations[d * each :]), x, starts, y, direction == "reverse" or d == 1
        )
        for d in range(directions)
    ]
    finals = [
        time_first(
            b.map(
                [directions, batch, hidden],
                x.element,
                lambda d, n, j, s=states: select(d.eq(0), s[0][n, j], s[-1][n, j]),
            )
        )
        for states in zip(*lasts, strict=True)
    ]
    return [b.transpose(y, (2, 0, 1, 3)) if y and batch_first else y, *finals]
