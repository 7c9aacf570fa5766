"""What a bundle takes and gives, under names that every language accepts."""

import json
import re
import unicodedata
from dataclasses import dataclass

from bindgen.compiler.emit.scalars import COMPARISONS
from bindgen.compiler.ir.expr import Expr, terms
from bindgen.compiler.ir.statements import Program
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BOOL
from bindgen.compiler.reserved import RESERVED

FORMAT_VERSION = 1
_LONGEST_NAME = 60
_LONGEST_FORMULA = 400
_DEEPEST_FORMULA = 16


@dataclass(frozen=True)
class Port:
    """`shape` is in the contract's expressions. C allocates an output if any of them names one of `found`."""

    name: str
    identifier: str
    tensor: Tensor
    shape: tuple[int | str, ...]
    found: dict[int, str]

    @property
    def c(self) -> str:
        return "bool" if self.tensor.element is BOOL else self.tensor.element.c


@dataclass(frozen=True)
class Signature:
    name: str
    inputs: tuple[Port, ...]
    dimensions: dict[Expr, str]
    outputs: tuple[Port, ...]

    def to_json(self) -> str:
        def described(port: Port) -> dict[str, object]:
            shape = [None if axis in port.found else size for axis, size in enumerate(port.shape)]
            return {
                "name": port.name,
                "identifier": port.identifier,
                "type": port.tensor.element.name,
                "shape": shape,
            }

        inputs, outputs = (list(map(described, ports)) for ports in (self.inputs, self.outputs))
        whole = {"version": FORMAT_VERSION, "name": self.name, "dimensions": list(self.dimensions.values())}
        return json.dumps(whole | {"inputs": inputs, "outputs": outputs}, indent=2) + "\n"


class _Names:
    """Two names differ in more than case and underscores, since languages respell them."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._taken: set[str] = set()

    def add(self, wanted: str, kind: str) -> str:
        plain = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
        name = re.sub("[^A-Za-z0-9]+", "_", plain)[:_LONGEST_NAME].strip("_")
        if not name[:1].isalpha():
            name = f"{kind}_{name}".strip("_")
        own = rf"{self._prefix}_(model|error|free|signature|h|ok)\w*"
        if name in RESERVED.split() or re.fullmatch(rf"(?i:{own})|(u?int\w*|size)_t|\w+_(MAX|MIN)", name):
            name += "_"
        unique, count = name, 1
        while (key := unique.replace("_", "").lower()) in self._taken:
            count += 1
            unique = f"{name.rstrip('_')}_{count}"
        self._taken.add(key)
        return unique


def signature(program: Program, name: str) -> Signature:
    names = _Names(name)
    given = [names.add(each, "input") for each in program.inputs]
    made = [names.add(each, "output") for each, _ in program.outputs]
    dimensions = {symbol: names.add(each, "size") for each, symbol in program.dimensions.items()}
    known = _Formulas(program, dimensions)

    def port(original: str, identifier: str, tensor: Tensor) -> Port:
        sizes = [size.data if size.known else known.text(size) for size in tensor.shape]
        found = {
            k: names.add(f"{identifier}_size_{k}", "size") for k, size in enumerate(sizes) if size is None
        }
        return Port(
            original,
            identifier,
            tensor,
            tuple(found[k] if size is None else size for k, size in enumerate(sizes)),
            found,
        )

    inputs = tuple(port(each, i, t) for (each, t), i in zip(program.inputs.items(), given, strict=True))
    outputs = tuple(port(each, i, t) for (each, t), i in zip(program.outputs, made, strict=True))
    return Signature(name, inputs, dimensions, outputs)


class _Formulas:
    """Sizes in terms of the inputs' dimensions, as expressions that mean the same in C and in a contract."""

    def __init__(self, program: Program, dimensions: dict[Expr, str]) -> None:
        self._values = {each.written: each.expressions[0] for each in program.body if each.expressions}
        self._texts: dict[Expr, tuple[str, int] | None] = {e: (name, 0) for e, name in dimensions.items()}

    def text(self, e: Expr) -> str | None:
        found = self._spelled(e, 0)
        return found and (found[0][1:-1] if found[0][0] == "(" else found[0])

    def _spelled(self, e: Expr, level: int) -> tuple[str, int] | None:
        """The text and its depth."""
        if e in self._texts:
            return self._texts[e]
        if e.type.is_float or level > 4 * _DEEPEST_FORMULA or (e.known and abs(e.data) >= 2**31):
            return None
        if e.op == "symbol":
            return self._spelled(self._values[e], level + 1) if e in self._values else None
        operands = (
            list(dict.fromkeys(f for key in terms(e) for f in key)) if e.op in ("sum", "product") else e.args
        )
        parts = {each: self._spelled(each, level + 1) for each in operands}
        texts = {each: part[0] for each, part in parts.items() if part}
        text = _formula(e, texts) if len(texts) == len(parts) else None
        depth = 1 + max((part[1] for part in parts.values() if part), default=0)
        fits = text and len(text) <= _LONGEST_FORMULA and depth <= _DEEPEST_FORMULA
        self._texts[e] = (text, depth) if text and fits else None
        return self._texts[e]


def _formula(e: Expr, texts: dict[Expr, str]) -> str | None:
    if e.op in ("sum", "product"):
        text = ""
        for key, c in sorted(terms(e).items(), key=lambda term: term[1] < 0):
            term = " * ".join(
                [*(texts[each] for each in key), *([str(abs(c))] if abs(c) != 1 or not key else [])]
            )
            text += f" {'-' if c < 0 else '+'} {term}" if text else "-" * (c < 0) + term
        return f"({text})" if all(abs(c) < 2**31 for c in terms(e).values()) else None
    a = [texts[each] for each in e.args]
    match e.op:
        case "const":
            return str(e.data) if e.data >= 0 else f"({e.data})"
        case "floordiv" if e.args[0].low >= 0 and e.args[1].low > 0:
            return f"({a[0]} / {a[1]})"
        case "min" | "max":
            return f"({a[0]} {'<' if e.op == 'min' else '>'} {a[1]} ? {a[0]} : {a[1]})"
        case "lt" | "le" | "eq":
            return f"({a[0]} {COMPARISONS[e.op]} {a[1]})"
        case "select":
            return f"({a[0]} ? {a[1]} : {a[2]})"
    return None
