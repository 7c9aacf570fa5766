"""The special methods of a handle class."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bindgen.backends.python.safe.context import Context, qualified
from bindgen.backends.python.safe.functions import parameter_names, result_hint
from bindgen.backends.python.safe.hints import hint, number_hint
from bindgen.backends.python.safe.steps import when
from bindgen.backends.python.source import Block
from bindgen.model import shapes
from bindgen.model.api import BINARY_OPERATORS, IN_PLACE_OPERATORS, UNARY_OPERATORS, SafeFunction
from bindgen.model.slots import Input

_NAMES = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod", "**": "pow", "//": "floordiv"}
_NAMES |= {"&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift", "@": "matmul"}
_NAMES |= {f"{symbol}=": f"i{name}" for symbol, name in _NAMES.items()}
_NAMES |= {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_NAMES |= {"neg": "neg", "pos": "pos", "abs": "abs", "~": "invert", "[]": "getitem"}

Members = dict[str, SafeFunction]


def operator_blocks(context: Context, members: Members) -> Iterator[Block]:
    """Methods with one operator share it, and the operand's type chooses among them."""
    groups: dict[str, Members] = defaultdict(dict)
    for name, function in members.items():
        if function.operator and function.receiver:
            first = function.arguments.inputs[0].name == function.receiver
            reflected = not first and function.operator in BINARY_OPERATORS
            groups[f"__{'r' * reflected}{_NAMES[function.operator]}__"][name] = function
    for special, group in groups.items():
        name, function = next(iter(group.items()))
        if function.operator in UNARY_OPERATORS:
            head = f"def {special}(self) -> {qualified(result_hint(context, function), members)}:"
            yield Block([head], "", [f"return self.{name}{'' if function.is_property else '()'}"])
        elif function.operator == "[]":
            yield _subscript(context, name, function, members)
        else:
            yield _binary(context, special, group, members)
            if function.operator in BINARY_OPERATORS and f"__r{_NAMES[function.operator]}__" not in groups:
                yield from _reflected(context, special, group, members)


def _binary(context: Context, special: str, group: Members, members: Members) -> Block:
    in_place = any(each.operator in IN_PLACE_OPERATORS for each in group.values())
    result = "Self" if in_place else _union(result_hint(context, each) for each in group.values())
    operands = [(name, _operands(function)[0]) for name, function in group.items()]
    other = _union(_hint(context, given) for _, given in operands)
    lines: list[str | Block] = []
    for name, given in sorted(
        operands, key=lambda it: (it[1].convert, _class(context, it[1]) == "float | int")
    ):
        call = [f"self.{name}(other)", "return self"] if in_place else [f"return self.{name}(other)"]
        if not (kind := _class(context, given)):
            lines += call
            break
        lines += when(f"isinstance(other, {kind}){' or _rt.is_number(other)' * given.convert}", call)
    else:
        lines.append("return NotImplemented")
    head = f"def {special}(self, other: {qualified(other, members)}) -> {qualified(result, members)}:"
    # `object` compares with anything, and gives a bool. An operand may be taken by only one of + and +=.
    ignored = "override" if special in ("__eq__", "__ne__") else "misc, unused-ignore" * in_place
    return Block([head], "", lines, comment=ignored and f"type: ignore[{ignored}]")


def _reflected(context: Context, special: str, group: Members, members: Members) -> Iterator[Block]:
    """A number on the left, where the receiver converts."""
    for name, function in group.items():
        left, right = function.arguments.inputs[0], _operands(function)[0].shape
        if left.convert and isinstance(right, shapes.Handle) and right.handle == function.owner:
            kind = context.type_name(right.handle)
            own = f"_rt.operand({kind}, self)" if kind in context.overlay.classes else "self"
            types = number_hint(context, right.handle), result_hint(context, function)
            other, result = (qualified(each, members) for each in types)
            lines = when("_rt.is_number(other)", [f"return _rt.operand({kind}, other).{name}({own})"])
            head = f"def __r{special[2:]}(self, other: {other}) -> {result}:"
            yield Block([head], "", [*lines, "return NotImplemented"])
            return


def _subscript(context: Context, name: str, function: SafeFunction, members: Members) -> Block:
    operands = _operands(function)
    required = [each for each in operands if not each.default] or operands[:1]
    hints = [qualified(_hint(context, each), members) for each in required]
    names = parameter_names(context, function)
    arguments = [f"{names[each.name]}=key[{index}]" for index, each in enumerate(required)]
    key, passed = (
        (hints[0], "key") if len(hints) == 1 else (f"tuple[{', '.join(hints)}]", ", ".join(arguments))
    )
    head = f"def __getitem__(self, key: {key}) -> {qualified(result_hint(context, function), members)}:"
    return Block([head], "", [f"return self.{name}({passed})"])


def _operands(function: SafeFunction) -> list[Input]:
    return [each for each in function.arguments.inputs if each.name != function.receiver]


def _hint(context: Context, given: Input) -> str:
    text = hint(context, given.shape, to_c=True)
    if given.convert and isinstance(given.shape, shapes.Handle):
        return f"{text} | {number_hint(context, given.shape.handle)}"
    return text


def _class(context: Context, given: Input) -> str | None:
    """What `isinstance` can test the operand for."""
    text = hint(context, given.shape, to_c=True)
    if text == "float":
        return "float | int"
    return text if text.isidentifier() and not isinstance(given.shape, shapes.Callback) else None


def _union(hints: Iterable[str]) -> str:
    listed = list(
        dict.fromkeys(part for each in hints for part in (each.split(" | ") if "[" not in each else [each]))
    )
    return " | ".join(each for each in listed if not (each == "int" and "float" in listed))
