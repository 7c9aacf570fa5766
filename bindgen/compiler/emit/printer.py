"""The lines of one C function, and expressions within them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bindgen.compiler.emit import scalars
from bindgen.compiler.emit.scalars import bare, literal
from bindgen.compiler.ir.evaluate import identity
from bindgen.compiler.ir.expr import Expr, leaf, make, rewrite, terms
from bindgen.compiler.ir.tensor import ravel
from bindgen.compiler.ir.types import BOOL, INT64

_LETTERS = {"symbol": "n", "variable": "v", "index": "i", "tensor": "t"}
_LONGEST = 90


def addressed(e: Expr) -> Expr:
    """With an offset in place of each load's indexes."""

    def change(part: Expr) -> Expr:
        if part.op != "load":
            return part
        return make("at", part.type, (part.args[0], ravel(part.args[1:], part.args[0].data.shape)))

    return rewrite(e, frozenset(each for each in e.free if each.op == "tensor"), change)


class Printer:
    """A part that an expression uses twice is computed once, but never outside the select that guards it."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._depth = 1
        self._counts: Counter[str] = Counter()
        self.names: dict[Expr, str] = {}
        # Where a name that is never read must be marked as unused, for the C compiler.
        self._unread: dict[Expr, tuple[int, int]] = {}
        self._uses: Counter[Expr] = Counter()
        self._computed: dict[Expr, str] = {}

    def text(self) -> str:
        lines = list(self._lines)
        for each, (position, depth) in reversed(self._unread.items()):
            lines.insert(position, f"{'    ' * depth}(void){self.names[each]};")
        return "\n".join(lines)

    def line(self, text: str) -> None:
        self._lines.append("    " * self._depth + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        if head == "else":
            self._lines[-1] += " else {"
        else:
            self.line(f"{head} {{".lstrip())
        outside = dict(self._computed)
        self._depth += 1
        yield
        self._depth -= 1
        self._computed = outside
        self.line("}")

    @contextmanager
    def loop(self, index: Expr, end: str, begin: str = "0") -> Iterator[None]:
        name = self.name(index)
        with self.block(f"for (int64_t {name} = {begin}; {name} < {end}; {name}++)"):
            yield

    def fresh(self, letter: str) -> str:
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter] - 1}"

    def name(self, each: Expr) -> str:
        if each not in self.names:
            self.names[each] = self.fresh(_LETTERS[each.op])
        return self.names[each]

    def declared(self, each: Expr) -> None:
        self._unread[each] = len(self._lines), self._depth

    def values(self, *roots: Expr, operands: bool = False) -> list[str]:
        """C for each, after any lines that they need. As `operands`, they keep their parentheses."""
        roots = tuple(map(addressed, roots))
        self._uses = Counter(
            [*roots, *(arg for part in _reached(roots, _operands) for arg in _operands(part))]
        )
        self._computed = {}
        return [self._value(root) if operands else bare(self._value(root)) for root in roots]

    def value(self, root: Expr) -> str:
        return self.values(root)[0]

    def operand(self, root: Expr) -> str:
        return self.values(root, operands=True)[0]

    def store(self, memory: Expr, offset: Expr, value: Expr) -> None:
        # The place is not a load, or it would share a name with one that the value has.
        place, text = self.values(make("place", memory.type, (memory, addressed(offset))), value)
        self.line(f"{place} = {text};")

    def _value(self, e: Expr, *, address: bool = False) -> str:
        if e.known:
            text = literal(e.data, e.type)
            return f"({text})" if text[0] == "-" else text
        if not e.args:
            self._unread.pop(e, None)
            return self.name(e)
        if e not in self._computed:
            text = self._spelled(e, address)
            long = len(text) > _LONGEST and e.op not in ("at", "place")
            if not text.isidentifier() and (self._uses[e] > 1 or long):
                text, value = self.fresh("x"), text
                self.line(f"const {e.type.c} {text} = {bare(value)};")
            self._computed[e] = text
        return self._computed[e]

    def _spelled(self, e: Expr, address: bool) -> str:
        match e.op:
            case "at" | "place":
                text = f"{self._value(e.args[0])}[{bare(self._value(e.args[1], address=True))}]"
                return f"({text} != 0)" if e.type is BOOL and e.op == "at" else text
            case "sum" | "product":
                found = terms(e)
                wraps = not address and sum(_magnitude(c, key) for key, c in found.items()) > INT64.highest
                wraps |= INT64.lowest in found.values()
                spelled = [(c, [self._value(factor) for factor in key]) for key, c in found.items()]
                return scalars.polynomial(spelled, wraps=wraps)
            case "select":
                return self._select(e)
            case "reduce":
                return self._reduce(e)
            case "not" if e.args[0].op == "eq" and self._uses[e.args[0]] == 1:
                return "({} != {})".format(*map(self._value, e.args[0].args))
        return scalars.operation(e, [self._value(arg) for arg in e.args])

    def _select(self, e: Expr) -> str:
        test = self._value(e.args[0])
        certain = set(_certain(e.args[2]))
        for part in _certain(e.args[1]):
            if part in certain and self._uses[part] > 1:
                self._value(part)
        result, start = self.fresh("x"), len(self._lines)
        self.line(f"{e.type.c} {result};")
        sides = []
        for head, side in ((f"if ({bare(test)})", e.args[1]), ("else", e.args[2])):
            with self.block(head):
                sides.append(self._value(side))
                self.line(f"{result} = {bare(sides[-1])};")
        if len(self._lines) - start > 6:
            return result
        del self._lines[start:]
        self._counts["x"] -= 1
        # Literals alone would make it an int.
        return f"{'' if e.type.is_float else f'({e.type.c})'}({test} ? {sides[0]} : {sides[1]})"

    def _reduce(self, e: Expr) -> str:
        extent, index, body = e.args
        total = leaf("variable", e.type)
        end, name = self._value(extent), self.name(total)
        self.line(f"{e.type.c} {name} = {literal(identity(e.data, e), e.type)};")
        with self.loop(index, end):
            step = scalars.operation(make(e.data, e.type, (total, total)), [name, self._value(body)])
            self.line(f"{name} = {bare(step)};")
        return name


def _magnitude(coefficient: int, factors: Sequence[Expr]) -> int:
    size = abs(coefficient)
    for factor in factors:
        size *= max(-factor.low, factor.high, 1)
    return size


def _operands(e: Expr) -> Sequence[Expr]:
    """A sum is spelled from its factors."""
    return [factor for key in terms(e) for factor in key] if e.op == "sum" else e.args


def _reached(roots: Sequence[Expr], operands: Callable[[Expr], Sequence[Expr]]) -> list[Expr]:
    found: dict[Expr, None] = {}
    pending = list(roots)
    while pending:
        if (part := pending.pop()) not in found:
            found[part] = None
            pending += operands(part)
    return list(found)


def _certain(e: Expr) -> list[Expr]:
    """The parts that are evaluated whenever `e` is."""
    return _reached([e], lambda part: part.args[:1] if part.op in ("select", "reduce") else _operands(part))
