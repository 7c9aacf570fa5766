"""Maps as loop nests. A large one is a function of its own, built for each instruction set."""

import math
from collections.abc import Sequence
from contextlib import ExitStack

from bindgen.compiler.emit.printer import Printer, addressed
from bindgen.compiler.ir.expr import Expr, const, index, parts, product, substitute
from bindgen.compiler.ir.primitives import MATH
from bindgen.compiler.ir.statements import Map
from bindgen.compiler.ir.tensor import ravel, unravel

_SMALL = 32
_SHORT_ROW = 16


class Loops:
    """Collects the functions. Layers that are alike share one."""

    def __init__(self, name: str, portable: bool) -> None:
        self._name, self._portable = name, portable
        self._functions: dict[str, str] = {}

    def definitions(self) -> list[str]:
        return [text.replace("@", name) for text, name in self._functions.items()]

    def write(self, out: Printer, statement: Map) -> None:
        size = statement.target.size
        if size == 0:
            return
        indexes, value = _merged(statement.indexes, addressed(statement.value))
        cost = _cost(value)
        if not indexes or (size * cost).high <= _SMALL * 4:
            _nest(out, statement.target.memory, indexes, indexes, value)
            return
        outer = max(len(indexes) - 1, 1)
        while outer > 1 and product([each.data for each in indexes[outer:]]).high < _SHORT_ROW:
            outer -= 1
        rows, row = (product([each.data for each in part]) for part in (indexes[:outer], indexes[outer:]))
        function, arguments = self._function(statement.target.memory, indexes, outer, value)
        count, work, *given = out.values(rows, row * cost, *arguments)
        if self._portable:
            out.line(f"{function}(0, {count}, {', '.join(given)});")
            return
        listed = ", ".join(
            f"{{.{member} = {text}}}" for member, text in zip(_members(arguments), given, strict=True)
        )
        out.line(f"BG_RUN({function}, {count}, {work}, {listed});")

    def _function(
        self, target: Expr, indexes: Sequence[Expr], outer: int, value: Expr
    ) -> tuple[str, list[Expr]]:
        needed = parts(value, *(each.data for each in indexes[1:]), *([indexes[0].data] if outer > 1 else []))
        free = value.free.union(*(each.data.free for each in indexes)) - set(indexes)
        arguments = [target, *(part for part in needed if part in free)]
        inner, parameters = Printer(), ["int64_t begin", "int64_t end"]
        for each in arguments:
            pointer = "*restrict " if each.op == "tensor" else ""
            qualifier = "const " if pointer and each is not target else ""
            parameters.append(f"{qualifier}{each.type.c} {pointer}{inner.name(each)}")
            inner.declared(each)
        row = indexes[0] if outer == 1 else index(product([each.data for each in indexes[:outer]]))
        with inner.loop(row, "end", "begin"):
            if outer > 1:
                at = unravel(row, [each.data for each in indexes[:outer]])
                for each, text in zip(indexes, inner.values(*at), strict=False):
                    inner.line(f"const int64_t {inner.name(each)} = {text};")
            _nest(inner, target, indexes, indexes[outer:], value)
        text = f"BG_LOOP void @({', '.join(parameters)}) {{\n{inner.text()}\n}}"
        if not self._portable:
            unpacked = (f"a[{k}].{member}" for k, member in enumerate(_members(arguments)))
            text += f"\nBG_VARIANTS(@, {', '.join(unpacked)})"
        return self._functions.setdefault(text, f"{self._name}_loop{len(self._functions)}"), arguments


def _members(arguments: Sequence[Expr]) -> list[str]:
    """The member of `bg_argument` that carries each."""
    numbers = {"float": "real", "uint": "natural"}
    return [
        "out",
        *("in" if e.op == "tensor" else numbers.get(e.type.kind, "integer") for e in arguments[1:]),
    ]


def _nest(out: Printer, target: Expr, indexes: Sequence[Expr], opened: Sequence[Expr], value: Expr) -> None:
    with ExitStack() as stack:
        for each in opened:
            stack.enter_context(out.loop(each, out.operand(each.data)))
        out.store(target, ravel(indexes, [each.data for each in indexes]), value)


def _merged(all_indexes: Sequence[Expr], value: Expr) -> tuple[list[Expr], Expr]:
    """Joins neighbouring loops wherever one counter serves for both."""
    indexes = [each for each in all_indexes if not each.known]
    for position in reversed(range(len(indexes) - 1)):
        outer, inner = indexes[position : position + 2]
        both = index(outer.data * inner.data)
        quotient = both // inner.data
        joined = substitute(value, {outer: quotient, inner: both - quotient * inner.data})
        if not any(part.op == "floordiv" and both in part.free for part in parts(joined)):
            indexes[position : position + 2], value = [both], joined
    return indexes, value


def _cost(value: Expr) -> Expr:
    """Roughly the operations for one element, which decides whether threads are worth waking."""
    found = list(parts(value))
    steps = sum(
        8 if part.op in MATH else 1 for part in found if part.args and part.op not in ("sum", "product")
    )
    extents = [part.args[0] for part in found if part.op == "reduce"]
    known = min(math.prod(each.data if each.known else 64 for each in extents), 1 << 16)
    return const(max(steps, 1) * (4 * known if extents else 1))
