"""What the statements of one Java method can see, and what they ask of the rest of the package."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bindgen.backends.java import names as raw_names
from bindgen.backends.java.javadoc import escape
from bindgen.backends.java.raw.types import Types as RawTypes
from bindgen.backends.java.safe import arithmetic
from bindgen.backends.java.safe.code import Code, method
from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.surface import Surface
from bindgen.backends.java.safe.types import carrier
from bindgen.backends.java.safe.values import INT_MAX, SUM, Place, Value, as_number, from_c, literal, to_c
from bindgen.backends.remarks import described
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model.shapes import Shape
from bindgen.model.slots import Input

_RESOURCES = {"scratch": "Scratch", "call": "BindgenCall"}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "&&": "||", "||": "&&"}

# Fills a method's body, and gives its result type and parameters.
Builder = Callable[["Scope"], tuple[str, list[str]]]
Finder = Literal["id", "once", "thread", "global"]


@dataclass(frozen=True, slots=True)
class Entry:
    """A C entry point for a callback. One that has no user data belongs to the one `site` that passes it."""

    callback: str
    slot: int
    finder: Finder
    site: str = ""


class Unit:
    """One package: its surface, and the helpers and entry points that its methods turn out to need."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.api = surface.api
        self.header = surface.api.header
        self.types = surface.types
        self.raw = RawTypes(self.header)
        self.helpers: dict[str, str] = {}
        self.entries: dict[Entry, str] = {}
        self.globals: dict[str, str] = {}
        self.nested = Namespace(surface.types.classes.values())
        self._needs: dict[str, list[str]] = {}

    def tag(
        self, head: str, doc: str, shape: Shape, given: Input | None = None, *, nullable: bool = False
    ) -> str:
        """A block tag of Javadoc about a value, or "" where there is nothing to say."""
        text = "; ".join(filter(None, (described(self.types, doc, shape, given), "may be null" * nullable)))
        return f"{head} {escape(text)}" if text else ""

    def entry(self, entry: Entry) -> str:
        if entry not in self.entries:
            self.entries[entry] = self.nested.fresh(f"{self.types.classes[entry.callback]}Entry")
        return f"BindgenUpcalls.{self.entries[entry]}"

    def helper(self, name: str, build: Builder) -> list[str]:
        """Makes a method of `BindgenStructs` once, and tells which resources it takes first."""
        if name not in self._needs:
            scope = Scope(self, name)
            result, parameters = build(scope)
            self._needs[name] = [each for each in _RESOURCES if each in scope.used]
            taken = [f"{_RESOURCES[each]} {each}" for each in self._needs[name]]
            self.helpers[name] = method(
                f"static {result} {name}({', '.join(taken + parameters)})", scope.code
            )
        return self._needs[name]


class Scope:
    """`values`, `lengths`, `handles` and `tensors` are by C name. Error messages name `subject`."""

    def __init__(self, unit: Unit, subject: str, taken: Iterable[str] = ()) -> None:
        self.unit = unit
        self.subject = subject
        self.code = Code()
        self.names = Namespace(taken)
        self.values: dict[str, Value] = {}
        self.lengths: dict[str, Value] = {}
        self.handles: dict[str, str] = {}
        self.tensors: dict[str, str] = {}
        self.used: set[str] = set()
        self._resources = {each: self.names.fresh(each) for each in _RESOURCES}

    def resource(self, name: str) -> str:
        self.used.add(name)
        return self._resources[name]

    @property
    def scratch(self) -> str:
        return self.resource("scratch")

    @property
    def call(self) -> str:
        return self.resource("call")

    def close_into(self, outer: Code) -> None:
        """Adds the statements to `outer`, inside a `try` of the resources that they used."""
        made = {"scratch": "Scratch.open()", "call": "new BindgenCall()"}
        opened = [
            f"{java} {self._resources[k]} = {made[k]}" for k, java in _RESOURCES.items() if k in self.used
        ]
        if not opened:
            outer.extend(self.code)
            return
        with outer.block(f"try ({'; '.join(opened)})"):
            outer.extend(self.code)

    def local(self, java: str, name: str, text: str) -> str:
        name = self.names.fresh(name)
        self.code.add(f"{java} {name} = {text};")
        return name

    def held(self, name: str, value: Value) -> Value:
        """The value, evaluated here and once."""
        if value.is_simple:
            return value
        if value.bits:
            bits = self.held(name, value.bits)
            return Value(
                value.text.replace(value.bits.text, bits.text), value.type, value.low, value.high, bits=bits
            )
        return Value(self.local(value.type, name, value.text), value.type, value.low, value.high)

    def allocate(self, ctype: c.CType) -> str:
        """Zeroed scratch memory for one value."""
        size, align = self.unit.header.size_of(ctype) or 0, self.unit.header.align_of(ctype)
        if size <= 8 and align <= 8:
            return f"{self.scratch}.slot()"
        return f"{self.scratch}.allocate({size}, {align})"

    def struct_helper(self, name: str, build: Builder, *arguments: str) -> str:
        resources = [self.resource(each) for each in self.unit.helper(name, build)]
        return f"BindgenStructs.{name}({', '.join([*resources, *arguments])})"

    def handle(self, path: e.HandlePath) -> str:
        """The handle at the end of a path. Where a dependency is unknown, it is the last that is known."""
        text = self.handles[path.param]
        for name in path.via:
            text = f"BindgenHandles.parent({text}, {self.unit.types.classes[name]}.class)"
        return text

    def raw_call(self, name: str, arguments: Sequence[Value]) -> str:
        """A call of the raw layer. A struct result lies in scratch memory, and this gives its address."""
        signature = self.unit.header.functions[name].type
        passed = [
            self._view(param.type, value.text) or to_c(value, param.type)
            for param, value in zip(signature.params, arguments, strict=False)
        ]
        passed += [value.text for value in arguments[len(passed) :]]
        if self.unit.raw.view(signature.result):
            passed.insert(0, self._view(signature.result, self.allocate(signature.result)))
            return f"C.{raw_names.raw_function(name)}({', '.join(passed)}).address()"
        return f"C.{raw_names.raw_function(name)}({', '.join(passed)})"

    def _view(self, ctype: c.CType, address: str) -> str:
        view = self.unit.raw.view(ctype)
        return f"new {self.unit.surface.package}.raw.{view}({address})" if view else ""

    def invoke(self, call: e.Call, on: Value) -> str:
        """A call that takes `on` as `SELF`, as an expression that can stand as a statement."""
        self.values[e.SELF] = on
        return self.raw_call(call.function, [self.value(each) for each in call.arguments])

    def value(self, expr: e.Expr) -> Value:
        match expr:
            case e.Number():
                return self._number(expr)
            case e.Raw(e.DATA_FOLDER):
                return Value(f"{self.scratch}.utf8(BindgenData.folder())", low=1)
            case e.Raw(name):
                return self.values[name]
            case e.Dimension(name, axis):
                return Value(f"{self.tensors[name]}.size({axis})", "long", 0, INT_MAX)
            case e.Length(name):
                return self.lengths[name]
            case e.Load(address, ctype):
                return Place(self.value(address).text, ctype).load()
            case e.Member():
                return self._member(expr)
            case e.Ancestor(path):
                return self._ancestor(path)
            case e.Call(function, arguments, ctype):
                return from_c(self.raw_call(function, [self.value(each) for each in arguments]), ctype)
            case e.Unary("!", e.Binary(symbol, left, right)) if symbol in _OPPOSITES:
                return self._opposite(symbol, left, right)
            case e.Unary(symbol, operand):
                return arithmetic.unary(symbol, self.value(operand))
            case e.Binary(symbol, left, right):
                return arithmetic.binary(symbol, self.value(left), self.value(right))
            case e.Conditional(e.Raw(name) | e.Binary("!=", e.Raw(name), e.Number(0)), then) if (
                self.values[name].low > 0
            ):
                return self.value(then)
            case e.Conditional(test, then, otherwise):
                return arithmetic.conditional(self.value(test), self.value(then), self.value(otherwise))

    def _opposite(self, symbol: str, left: e.Expr, right: e.Expr) -> Value:
        """The negation, without `!` where that reads better. NaN fails a comparison and its opposite."""
        if symbol in ("&&", "||"):
            return self.value(e.Binary(_OPPOSITES[symbol], e.Unary("!", left), e.Unary("!", right)))
        operands = self.value(left), self.value(right)
        if any(each.is_real for each in operands):
            return arithmetic.negated(arithmetic.binary(symbol, *operands))
        return arithmetic.binary(_OPPOSITES[symbol], *operands)

    def _number(self, number: e.Number) -> Value:
        constant = self.unit.header.constants.get(number.constant or "")
        integer = c.integer_of(constant.type) if constant else None
        if (
            constant
            and integer
            and integer.size <= 8
            and isinstance(number.value, int)
            and abs(number.value) <= INT_MAX
        ):
            java = "long" if carrier(integer) == "long" else "int"
            return Value(f"C.{raw_names.raw_constant(constant.name)}", java, number.value, number.value)
        return literal(number.value)

    def _member(self, member: e.Member) -> Value:
        base = self.value(member.base)
        field = Place.of(base.within(SUM), member.field).load()
        if base.low > 0:
            return field
        if base.is_simple or not any(isinstance(each, e.Call) for each in e.walk(member.base)):
            return arithmetic.conditional(base, field, literal(0))
        at = self.names.fresh("at")
        field = as_number(Place.of(at, member.field).load())
        return Value(
            f"BindgenRead.field({base.text}, {at} -> {field.text})", "long", min(field.low, 0), field.high
        )

    def _ancestor(self, path: e.HandlePath) -> Value:
        if not path.via:
            return self.values[path.param]
        if path.param not in self.handles:
            return literal(0)
        nearest = self.handle(e.HandlePath(path.param, path.via[:-1]))
        return Value(
            f"BindgenHandles.parentAddress({nearest}, {self.unit.types.classes[path.via[-1]]}.class)"
        )
