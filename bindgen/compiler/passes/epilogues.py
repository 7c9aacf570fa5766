"""Moving the start of a map into the kernel whose result it reads.

A factor for each channel goes into the weights, which folds batch normalisation. A term for each channel
becomes the bias, another tensor the residual, and what follows the activation.
"""

import numpy as np

from bindgen.compiler.ir import kernels as k
from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.evaluate import folded
from bindgen.compiler.ir.expr import Expr, leaf, parts, rewrite, substitute
from bindgen.compiler.ir.tensor import Tensor, constant, indexes_of, ravel, reindexed
from bindgen.compiler.ir.types import FLOAT32, Array
from bindgen.compiler.passes.activations import activation
from bindgen.compiler.passes.uses import Uses, loads

_Call = k.Dense | k.Convolution | k.LayerNorm


def fuse_epilogues(program: s.Program) -> None:
    uses = Uses(program)
    placed: dict[s.Statement, s.Block] = {}
    for call in s.walk(program.body):
        if not isinstance(call, _Call) or not (reader := uses.only_map(call)) or reader.pinned:
            continue
        if any(each.mutable for each in call.buffers):
            continue
        if reader.target.size is call.target.size and call.target.shape[-1].known:
            uses.remove(reader)
            if made := _Fusion(call, reader).statements():
                # It moves to the map's place, where its residual is ready.
                placed[call], placed[reader] = [], placed.get(reader, [reader])[:-1] + made
                uses.whole.update(call.buffers)
            if not made or reader in made:
                uses.add(reader)
    for block in s.all_blocks(program.body):
        block[:] = [new for statement in block for new in placed.get(statement, [statement])]


class _Fusion:
    """`value` is the map's, in the kernel's own indexes, with `x` for all that the kernel does so far."""

    def __init__(self, call: _Call, reader: s.Map) -> None:
        self._call, self._reader = call, reader
        self._at = indexes_of(call.target.shape)
        self._x = leaf("symbol", FLOAT32)
        self._value = reader.at(reindexed(self._at, call.target.shape, reader.target.shape))

    def statements(self) -> s.Block:
        """What stands in the map's place, if anything was moved."""
        call, reader = self._call, self._reader
        found = loads(self._value, call.target)
        if len(found) != 1 or not self._is_aligned(found[0]):
            return []
        self._absorb(found[0], call.target.memory)
        start = self._value
        self._affine()
        if not isinstance(call, k.LayerNorm):
            self._residual(call)
            self._activation(call)
        if self._value is start:
            return []
        if self._value is self._x and reader.target.element is FLOAT32:
            call.target = Tensor(FLOAT32, call.target.shape)
            call.target.reshaped = reader.target
            return [call]
        rest = s.Map(call.target, self._at, substitute(self._value, {self._x: found[0]}))
        reader.value = rest.at(reindexed(reader.indexes, reader.target.shape, call.target.shape))
        return [call, reader]

    def _is_aligned(self, load: Expr) -> bool:
        """Whether it reads the same place in a tensor of the same size."""
        if load.op != "load" or load.type is not FLOAT32:
            return False
        source, target = load.args[0].data, self._call.target
        return source.size is target.size and ravel(load.args[1:], source.shape) is ravel(
            self._at, target.shape
        )

    def _absorb(self, part: Expr, within: Expr) -> None:
        x = leaf("symbol", FLOAT32)
        self._value = rewrite(self._value, frozenset([within]), lambda each: x if each is part else each)
        self._x = x

    def _next(self) -> tuple[Expr, Expr] | None:
        """The one operation on `x`, and its other operand."""
        users = [part for part in parts(self._value) if self._x in part.args]
        if len(users) != 1 or len(users[0].args) != 2:
            return None
        return users[0], users[0].args[users[0].args[0] is self._x]

    def _per_channel(self, value: Expr) -> Array | None:
        found = folded(value, self._at[-1:], [self._call.target.shape[-1].data])
        return found.astype(np.float64) if found is not None and np.isfinite(found).all() else None

    def _affine(self) -> None:
        call = self._call
        scale, shift = np.ones(count := call.target.shape[-1].data), np.zeros(count)
        scales = isinstance(call, k.LayerNorm) or not call.packed
        while (found := self._next()) and (values := self._per_channel(found[1])) is not None:
            op, leads = found[0].op, found[0].args[0] is self._x
            if op == "add" or (op == "sub" and leads):
                shift += values if op == "add" else -values
            elif scales and (op == "mul" or (op == "div" and leads and values.all())):
                scale, shift = (each * (values if op == "mul" else 1 / values) for each in (scale, shift))
            else:
                break
            self._absorb(found[0], self._x)
        with np.errstate(all="ignore"):
            term, scaled = constant(shift, FLOAT32) if shift.any() else None, (scale != 1).any()
            if isinstance(call, k.LayerNorm):
                call.gamma, call.beta = constant(scale, FLOAT32) if scaled else None, term
                return
            call.bias = term
            if scaled:
                factors = scale if isinstance(call, k.Dense) else scale.reshape(-1, 1, 1, 1)
                call.weights = constant(call.weights.data * factors, FLOAT32)

    def _residual(self, call: k.Weighted) -> None:
        if (found := self._next()) and found[0].op == "add" and self._is_aligned(found[1]):
            call.residual = found[1].args[0].data
            self._absorb(found[0], self._x)

    def _activation(self, call: k.Weighted) -> None:
        """Takes the largest function of `x` alone that leaves no other use of it."""
        value, x = self._value, self._x
        for part in sorted(parts(value), key=lambda each: -each.depth):
            if part.args and part.free == {x} and (found := activation(part, x)):
                self._absorb(part, x)
                if x not in self._value.free:
                    call.activation = found
                    return
                self._value, self._x = value, x
