"""The C function that runs a program."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from bindgen.compiler.emit import kernels
from bindgen.compiler.emit.loops import Loops
from bindgen.compiler.emit.printer import Printer
from bindgen.compiler.emit.scalars import string
from bindgen.compiler.emit.signature import Signature
from bindgen.compiler.emit.weights import Weights, place_weights
from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.expr import Expr, maximum
from bindgen.compiler.ir.tensor import Tensor, ravel
from bindgen.compiler.passes.memory import byte_size, plan

# The buffers of a run: the arena, the kernels' scratch, and then those of the plan.
_ARENA, _SCRATCH, _FIRST_BUFFER = range(3)


@dataclass(frozen=True)
class Graph:
    """`arena` is the size in bytes of all its memory, if it allocates nothing."""

    body: str
    loops: Sequence[str]
    kernels: Sequence[str]
    weights: Weights
    buffers: int
    arena: int | None


def write_graph(program: s.Program, signature: Signature, portable: bool) -> Graph:
    return _Writer(program, signature, portable).graph()


class _Writer:
    """Its parameters are `input0`, `size0`, `output0` and `output0_size0`, whatever the header calls them."""

    def __init__(self, program: s.Program, signature: Signature, portable: bool) -> None:
        self._program, self._signature = program, signature
        self._out, self._loops = Printer(), Loops(signature.name, portable)
        self._calls = kernels.Calls(self._out, self._scratch)
        self._statements = list(s.walk(program.body))
        self._kernels = [each for each in self._statements if isinstance(each, s.Kernel)]
        made = {each.written for each in program.body if isinstance(each, s.Map | s.Kernel)}
        self._placed: dict[Tensor, int] = {}
        for number, port in enumerate(signature.outputs):
            # Where the sizes might differ, the check of that comes only after the tensor is written.
            root = port.tensor.root
            if not port.found and root.memory in made and root.size is port.tensor.size:
                self._placed.setdefault(root, number)
        self._memory = plan(program, list(self._placed))
        bounds = [kernels.scratch_bound(each) for each in self._kernels]
        varies = self._memory.regions or self._memory.buffers or any(port.found for port in signature.outputs)
        self._arena = None
        if portable and not (signature.dimensions or varies) and all(each.known for each in bounds):
            self._arena = self._memory.fixed + 4 * max((each.data for each in bounds), default=0)
        self._declared: set[Tensor] = set()

    def graph(self) -> Graph:
        out, body, prologue = self._out, self._program.body, self._memory.prologue
        for number, port in enumerate(self._signature.inputs):
            self._parameter(port.tensor.memory, f"input{number}", port.c)
        for number, symbol in enumerate(self._signature.dimensions):
            out.names[symbol] = f"size{number}"
            limits = f'"the dimension {self._signature.dimensions[symbol]}", size{number}'
            out.line(f"if (!bg_is_dimension(run, {limits})) return BG_BAD_INPUT;")
        weights = self._constants()
        self._block(body[:prologue])
        self._write_arena()
        self._block(body[prologue:])
        self._outputs()
        headers = sorted({kernels.header(each) for each in self._kernels})
        buffers = _FIRST_BUFFER + self._memory.buffers
        return Graph(out.text(), self._loops.definitions(), headers, weights, buffers, self._arena)

    def _parameter(self, memory: Expr, name: str, c_type: str) -> None:
        self._out.names[memory] = f"((const uint8_t *){name})" if c_type == "bool" else name
        self._out.declared(memory)

    def _constants(self) -> Weights:
        read = self._program.results.union(*(each.reads for each in self._statements))
        found = [
            e.data
            for e in sorted(read, key=lambda e: e.order)
            if e.op == "tensor" and e.data.data is not None
        ]
        weights = place_weights(found, self._signature.name)
        for tensor in found:
            self._out.line(
                f"const {tensor.memory.type.c} *{self._out.name(tensor.memory)} = {weights.places[tensor]};"
            )
            self._out.declared(tensor.memory)
        return weights

    def _reserve(self, declaration: str, buffer: int, size: str) -> None:
        self._out.line(f"{declaration} = bg_reserve(run, {buffer}, {size});")
        self._out.line(f"if (!{declaration.rpartition('*')[2]}) return BG_NO_MEMORY;")

    def _write_arena(self) -> None:
        end = str(self._memory.fixed)
        for number, sizes in enumerate(self._memory.regions):
            self._out.line(f"const int64_t region{number} = {end};")
            end = f"region{number} + bg_room({self._out.value(reduce(maximum, sizes))})"
        if self._memory.offsets or self._memory.regions:
            if self._arena is None:
                self._reserve("char *arena", _ARENA, end)
            else:
                self._out.line("char *arena = run->arena;")

    def _scratch(self, floats: str) -> str:
        if self._arena is not None:
            return f"(float *)(run->arena + {self._memory.fixed})"
        self._reserve("float *scratch", _SCRATCH, f"4 * {floats}")
        return "scratch"

    def _allocate(self, tensor: Tensor) -> None:
        out, memory, pointer = self._out, self._memory, f"{tensor.memory.type.c} *"
        name, first = out.name(tensor.memory), tensor not in self._declared
        self._declared.add(tensor)
        if tensor in memory.buffer_of:
            if first or not tensor.size.uniform:
                size = out.value(byte_size(tensor))
                self._reserve(pointer * first + name, _FIRST_BUFFER + memory.buffer_of[tensor], size)
        elif first:
            if tensor in self._placed:
                place = f"output{self._placed[tensor]}"
            else:
                offset = memory.offsets.get(tensor)
                place = f"(arena + {f'region{memory.region_of[tensor]}' if offset is None else offset})"
            out.line(f"{pointer}{name} = ({pointer}){place};")
            out.declared(tensor.memory)

    def _block(self, block: s.Block) -> None:
        for statement in block:
            self._statement(statement)

    def _statement(self, statement: s.Statement) -> None:
        out = self._out
        match statement:
            case s.Let(target, value):
                text = out.value(value)
                out.line(f"{'const ' * (target.op == 'symbol')}{target.type.c} {out.name(target)} = {text};")
                out.declared(target)
            case s.Assign(target, value):
                out.line(f"{out.name(target)} = {out.value(value)};")
            case s.Check():
                self._check(statement)
            case s.Allocate(tensor):
                self._allocate(tensor)
            case s.Store(tensor, indexes, value):
                out.store(tensor.memory, ravel(indexes, tensor.shape), value)
            case s.Map(tensor):
                self._allocate(tensor)
                self._loops.write(out, statement)
            case s.Kernel(tensor):
                self._allocate(tensor.root)
                self._calls.write(statement)
            case s.For(index, extent, body):
                with out.loop(index, out.operand(extent)):
                    self._block(body)
            case s.Break():
                out.line("break;")
            case s.If(condition, then, otherwise):
                with out.block(f"if ({out.value(condition)})"):
                    self._block(then)
                if otherwise:
                    with out.block("else"):
                        self._block(otherwise)

    def _check(self, check: s.Check) -> None:
        with self._out.block(f"if ({self._out.value(~check.condition)})"):
            shown = [f"(long long){each}" for each in self._out.values(*check.values, operands=True)]
            text = check.place.replace("%", "%%") + ": " * bool(check.place)
            text += check.message.replace("%", "%%").replace("{}", "%lld")
            self._out.line(
                f"return bg_fail({', '.join(['run->message', 'BG_BAD_INPUT', string(text), *shown])});"
            )

    def _outputs(self) -> None:
        out = self._out
        for number, port in enumerate(self._signature.outputs):
            if self._placed.get(port.tensor.root) == number:
                continue
            source, size = out.values(port.tensor.root.memory, byte_size(port.tensor))
            if not port.found:
                out.line(f"bg_copy(output{number}, {source}, {size});")
                continue
            out.line(f"if (!(*output{number} = bg_duplicate(run, {source}, {size}))) return BG_NO_MEMORY;")
            for axis in port.found:
                out.line(f"*output{number}_size{axis} = {out.value(port.tensor.shape[axis])};")
        out.line("return 0;")
