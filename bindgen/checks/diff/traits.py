"""Shapes, slots and expressions as traits: short texts that outlast the model's classes.

A parameter is `$1`, and a type goes by its C name if it has one, so renaming either changes nothing here.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from bindgen.checks.diff.spelling import spelled
from bindgen.checks.diff.versions import is_version_name
from bindgen.contract.enums import admits
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes as s
from bindgen.model import slots
from bindgen.model.api import Api


def present(**traits: object) -> list[str]:
    """True is the word alone, and what is false or None is left out."""
    return [
        word if value is True else f"{word} {value}"
        for word, value in traits.items()
        if value is not None and value is not False and value != ""
    ]


@dataclass(frozen=True)
class Traits:
    """`positions` has the `$n` of each parameter."""

    api: Api
    positions: Mapping[str, str] = field(default_factory=dict)

    def name(self, name: str | None) -> str:
        if name and name.startswith("c-answer-"):
            return self.name(name.removeprefix("c-answer-"))
        return self.positions.get(name or "") or (name or "").removeprefix("c-")

    def handle(self, name: str) -> str:
        return self.api.handles[name].c_name

    def expression(self, expr: e.Expr | None, *, nested: bool = False) -> str:
        def inner(part: e.Expr) -> str:
            return self.expression(part, nested=True)

        match expr:
            case None:
                return ""
            case e.Number(value, constant):
                return constant if constant and is_version_name(constant) else str(value)
            case e.Raw(name):
                return self.name(name)
            case e.Length(name):
                return f"length({self.name(name)})"
            case e.Dimension(name, axis):
                return f"size({self.name(name)}, {axis})"
            case e.Load(address):
                return f"*{inner(address)}"
            case e.Member(base, _, member):
                return f"{inner(base)}->{member.name}"
            case e.Ancestor(path):
                return self._path(path)
            case e.Call(function, arguments):
                return f"{function}({', '.join(map(self.expression, arguments))})"
            case e.Unary(operator, operand):
                return operator + inner(operand)
            case e.Binary(operator, left, right):
                text = f"{inner(left)} {operator} {inner(right)}"
            case e.Conditional(condition, then, otherwise):
                text = f"{inner(condition)} ? {inner(then)} : {inner(otherwise)}"
        return f"({text})" if nested else text

    def _path(self, path: e.HandlePath) -> str:
        return ".".join([self.name(path.param), *map(self.handle, path.via)])

    def shape(self, shape: s.Shape, *, given: bool = False) -> list[str]:
        """A value that the caller has `given` is `nullable`, and any other is `optional`."""
        traits = [f"is {self._kind(shape)}"]
        for depth, layer in enumerate(s.layers(shape)):
            prefix = "item_" * depth
            own = [*self._layer(layer), *["nullable" if given else "optional"] * s.is_nullable(layer)]
            traits += [prefix + each for each in own]
        return traits

    def _kind(self, shape: s.Shape) -> str:
        match shape:
            case s.Scalar(c.Int() | c.Float()):
                return "number"
            case s.Text(encoding=encoding):
                return ("path" if shape.path else "string") + (
                    "" if encoding == "utf-8" else f" in {encoding}"
                )
            case s.Items(element=s.Scalar(ctype)):
                return f"[{spelled(ctype, self.api.header)}]"
            case s.Items(element=element):
                return f"[{self._kind(element)}]"
            case s.Tensor(dtype=dtype, dimensions=dimensions):
                return f"{dtype}[{', '.join(map(self.expression, dimensions))}]"
            case s.Boxed(inner=inner):
                return self._kind(inner)
            case s.Handle(handle=handle):
                return self.handle(handle)
            case s.Struct(ctype):
                return spelled(ctype, self.api.header)
            case s.Cursor(data=data, length=length, position=position):
                return f"cursor({data}, {length}, {position})"
            case s.Variant(variant=variant, tag=tag):
                return f"{variant} by {tag}"
        return s.described(shape).removesuffix("?")

    def _layer(self, shape: s.Shape) -> Iterator[str]:
        if isinstance(shape, s.Text | s.Items):
            yield from present(length=self.expression(shape.count))
        if isinstance(shape, s.Items):
            yield from present(zero_terminated=shape.terminated)
            yield from present(collection=shape.collection != "list" and shape.collection)
        if isinstance(shape, s.Items | s.Tensor | s.Cursor):
            yield from present(writable=shape.writable)
        if isinstance(shape, s.Text | s.Items | s.Tensor | s.Boxed):
            yield from present(ownership=self._ownership(shape.memory))
        if isinstance(shape, s.Handle):
            yield from present(ownership=self._ownership(shape.ownership))
        if isinstance(shape, s.Struct):
            yield from present(dispose=self.expression(shape.dispose))

    def _ownership(self, ownership: s.Memory | s.Ownership | None) -> str:
        match ownership:
            case s.Borrowed(lender, brief):
                return f"borrowed from {self._path(lender)}" + " until it changes" * brief
            case s.Freed(free):
                return f"freed by {self.expression(free)}"
            case s.Owned(dependencies, retain):
                needs = " and ".join(sorted(map(self._path, dependencies)))
                return ("retained" if retain else "owned") + f", depending on {needs}" * bool(needs)
            case s.Copied():
                return "copied"
            case s.Static():
                return "static"
            case s.Lent():
                return "lent"
        return ""

    def input(self, given: slots.Input) -> list[str]:
        return self.shape(given.shape, given=True) + present(
            default=given.default and json.dumps(given.default.value),
            exclusive=given.exclusive,
            invalidates=given.invalidates,
            any_thread=given.any_thread,
            consumed=given.consumed,
            retained_by=self.name(given.retained_by),
            convert=given.convert,
            one_or_many=given.one_or_many,
            varargs=given.varargs,
            python_name=given.python_name,
        )

    def output(self, taken: slots.Output) -> list[str]:
        return self.shape(taken.shape) + present(
            source=self.expression(taken.source).removeprefix("*"),
            valid_on_error=taken.valid_on_error,
            python_name=taken.python_name,
        )

    def arguments(self, arguments: slots.Arguments) -> dict[str, list[str]]:
        parts = {self.name(each.name): self.input(each) for each in arguments.inputs}
        for computed in arguments.computed:
            parts[self.name(computed.name)] = present(computed=self.expression(computed.value))
        for reserved in arguments.reserved:
            traits = present(capacity=self.expression(reserved.count), init=self.expression(reserved.init))
            parts.setdefault(self.name(reserved.name), []).extend(traits)
        for registration in arguments.registrations:
            for name in registration.callbacks:
                parts[self.name(name)] += present(
                    lifetime=registration.lifetime,
                    user_data=self.name(registration.user_data),
                    destroy=self.name(registration.destroy),
                    destroy_on_error=registration.destroy_on_error,
                    holder=self.name(registration.holder),
                    replaces=registration.replaces,
                )
        return parts | {"": self.requirements(arguments.requirements, arguments.inputs)}

    def requirements(self, given: Iterable[slots.Requirement], inputs: Iterable[slots.Input]) -> list[str]:
        shapes = (layer for each in inputs for layer in s.layers(each.shape))
        enums = [each.enum for each in shapes if isinstance(each, s.Choice)]
        return [f"requires {self._condition(each.condition, enums)}" for each in given]

    def _condition(self, condition: e.Expr, enums: list[str]) -> str:
        """Closed enums and ranges have forms of their own, since they may grow."""
        value = next((each for each in e.walk(condition) if isinstance(each, e.Raw | e.Load)), None)
        if value and any(condition == admits(self.api.enums[name], value) for name in enums):
            return f"{self.expression(value)} is a known value"
        match condition:
            case e.Binary("&&", e.Binary(">=", one, e.Number(low)), e.Binary("<=", same, e.Number(high))) if (
                one == same
            ):
                return f"{self.expression(one)} in {low}..{high}"
        return self.expression(condition)

    def outcome(self, outcome: slots.Outcome | None) -> list[str]:
        if not outcome:
            return []
        status, code = self.expression(outcome.status), self.expression(outcome.code)
        return present(
            status=status != "result" and status,
            failure=self.expression(outcome.failed),
            code=code != "status" and code,
            absent=self.expression(outcome.absent),
            message=self.expression(outcome.message),
            details=bool(outcome.details),
            free_message=self.expression(outcome.free_message),
            free=self.expression(outcome.free),
        )
