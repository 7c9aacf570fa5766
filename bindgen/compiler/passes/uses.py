"""Which statements read each tensor."""

from collections import defaultdict

from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.expr import Expr, parts
from bindgen.compiler.ir.tensor import Tensor


class Uses:
    """`whole` are the tensors that must be in memory: the outputs, and what kernels read."""

    def __init__(self, program: s.Program) -> None:
        self.readers: dict[Expr, dict[s.Statement, None]] = defaultdict(dict)
        self.whole = {tensor.root for _, tensor in program.outputs}
        self.block = {each: block for block in s.all_blocks(program.body) for each in block}
        for statement in s.walk(program.body):
            self.whole.update(statement.buffers)
            self.add(statement)

    def add(self, statement: s.Statement) -> None:
        for each in statement.reads:
            self.readers[each][statement] = None

    def remove(self, statement: s.Statement) -> None:
        for each in statement.reads:
            self.readers[each].pop(statement, None)

    def only_map(self, maker: s.Map | s.Kernel) -> s.Map | None:
        """The one statement that reads what this makes, if that is a map in the same block."""
        readers = self.readers[maker.target.root.memory]
        if len(readers) != 1 or maker.target.root in self.whole:
            return None
        (reader,) = readers
        return reader if isinstance(reader, s.Map) and self.block[reader] is self.block[maker] else None


def loads(value: Expr, tensor: Tensor) -> list[Expr]:
    return [part for part in parts(value) if part.op == "load" and part.args[0] is tensor.root.memory]
