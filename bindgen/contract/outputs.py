"""What a call gives back: its result and its out-parameters."""

from dataclasses import dataclass, field, replace

from bindgen.contract.arguments import integer_behind, label_of, length_slot
from bindgen.contract.context import Site
from bindgen.contract.expressions import Scope
from bindgen.contract.matching import Slot
from bindgen.contract.naming import Labels
from bindgen.contract.ownership import MEMORY_KEYS, owned
from bindgen.contract.rule import Rule, Unexplained
from bindgen.contract.structs import Structs
from bindgen.contract.tensors import tensor_of
from bindgen.contract.values import BYTE, LENGTH_KEYS, at_most, count_of, shape_of, unit_of
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.slots import Computed, Output, Reserved, SizeQuery

_OUTPUT_KEYS = ("out", "valid_on_error", "skip", "python_name")


def is_buffer(slot: Slot) -> bool:
    """Whether an out-parameter is an array to allocate, not a place for C to put one value."""
    return not slot.rule.given(*MEMORY_KEYS) and bool(slot.count or slot.rule.given("shape", *LENGTH_KEYS))


def pointee_of(slot: Slot, site: Site, key: str) -> c.CType:
    plain = c.resolved(slot.ctype)
    if not isinstance(plain, c.Pointer) or plain.const or c.callee_of(plain):
        raise slot.rule.misfit(
            key, f"`{slot.name}` of `{site.owner}` cannot be written through", f"remove `{key}`"
        )
    return plain.pointee


def written_value(slot: Slot, pointee: c.CType) -> e.Expr:
    """What an out-parameter holds after the call."""
    address = e.Raw(slot.name, slot.ctype)
    return (
        address
        if isinstance(c.resolved(pointee), c.RecordType | c.Array | c.Void)
        else e.Load(address, pointee)
    )


@dataclass
class Outbound:
    """`site` has the values after the call, and `before` those before it. `tensors` are allocated for it."""

    site: Site
    before: Scope
    structs: Structs
    labels: Labels = field(default_factory=Labels)
    outputs: list[Output] = field(default_factory=list)
    reserved: list[Reserved] = field(default_factory=list)
    tensors: dict[str, shapes.Tensor] = field(default_factory=dict)
    query: SizeQuery | None = None

    def add(self, label: str, shape: shapes.Shape, source: e.Expr, rule: Rule) -> None:
        if "skip" not in rule:
            shown, spelled = self.labels.fresh(label), rule.get("python_name")
            self.outputs.append(Output(shown, shape, source, "valid_on_error" in rule, python_name=spelled))
        elif rule.given("owned", "free") or self._is_disposed(shape.ctype):
            raise rule.misfit("skip", "a value that must be freed would leak", "remove `skip`")

    def result(self, ctype: c.CType, rule: Rule) -> None:
        if "skip" not in rule or rule.given("owned", "free") or self._is_disposed(ctype):
            shape = self._value(replace(self.site, key="result"), ctype, rule.without(*_OUTPUT_KEYS[1:]))
            self.add(rule.get("name", "result"), shape, e.Raw(e.RESULT, ctype), rule)

    def parameter(self, slot: Slot, *, hidden: bool) -> None:
        site = replace(self.site, key=f"params.{slot.name if slot.named else slot.position}")
        rule, shown = slot.rule.without(*_OUTPUT_KEYS), label_of(slot, site)
        handle = site.context.handles.of_type(slot.ctype)
        if handle and handle.allocated:
            rule.only(("owned", "depends_on"), f"{site.what}, a handle that the caller allocates")
            self.reserved.append(Reserved(slot.name, handle.allocated, kept=True))
            shape: shapes.Shape = shapes.Handle(slot.ctype, handle.name, ownership=owned(site, rule, handle))
            self.add(shown, shape, e.Raw(slot.name, slot.ctype), slot.rule)
            return
        pointee = pointee_of(slot, site, "out")
        if is_buffer(slot) and "shape" in rule:
            tensor = tensor_of(replace(site, scope=self.before, from_c=False), slot.ctype, rule)
            made = None if "skip" in slot.rule else tensor
            self.reserved.append(Reserved(slot.name, tensor.element.ctype, tensor.count, tensor=made))
            self.tensors[shown] = tensor
            self.add(shown, tensor, e.Raw(slot.name, slot.ctype), slot.rule)
            return
        if is_buffer(slot):
            self.add(shown, self._buffer(site, slot, rule), e.Raw(slot.name, slot.ctype), slot.rule)
            return
        if (keys := rule.given(*MEMORY_KEYS)) and not isinstance(c.resolved(pointee), c.Pointer):
            cause = f"`{keys[0]}` does not fit {site.what}, through which C gives no pointer"
            raise rule.misfit(keys[0], cause, "remove it")
        if not site.context.header.size_of(pointee) or (
            rule.given("string", "path", "zero_terminated")
            and not isinstance(c.resolved(pointee), c.Pointer | c.Array)
        ):
            raise slot.rule.misfit(
                "out", f"nothing says how much room {site.what} needs", "give it a `length`"
            )
        init = None
        if not hidden and (
            "skip" not in slot.rule or rule.given("owned", "free") or self._is_disposed(pointee)
        ):
            shape = self._value(site, pointee, rule.without("single"))
            init = self.structs.by_name[shape.struct].init if isinstance(shape, shapes.Struct) else None
            self.add(shown, shape, written_value(slot, pointee), slot.rule)
        self.reserved.append(Reserved(slot.name, pointee, init=init))

    def passed_back(self, slot: Slot) -> None:
        """An argument that C changed: one that is `inout`, or a length that was passed by pointer."""
        site = replace(self.site, key=f"params.{slot.name}")
        pointee = pointee_of(slot, site, "inout")
        kept = {key: slot.rule[key] for key in slot.rule.given("enum", "boolean")}
        if "nullable" in slot.rule or isinstance(c.resolved(pointee), c.Pointer):
            raise Unexplained(
                f"`{site.key}` is `inout`, which only a number or struct that is never null can be"
            )
        if self._is_disposed(pointee):
            raise Unexplained(f"C could free the copy that `{site.key}` is given: use `out`, or `allocated`")
        self.add(
            label_of(slot, site),
            shape_of(site, pointee, Rule(slot.rule.path, kept)),
            written_value(slot, pointee),
            slot.rule,
        )

    def _value(self, site: Site, ctype: c.CType, rule: Rule) -> shapes.Shape:
        return (
            tensor_of(site, ctype, rule) if "shape" in rule else self._disposed(shape_of(site, ctype, rule))
        )

    def _is_disposed(self, ctype: c.CType) -> bool:
        plain = c.resolved(ctype)
        return isinstance(plain, c.RecordType) and self.structs.disposer(plain) is not None

    def _disposed(self, shape: shapes.Shape) -> shapes.Shape:
        return (
            replace(shape, dispose=self.structs.disposer(shape.ctype))
            if isinstance(shape, shapes.Struct)
            else shape
        )

    def _buffer(self, site: Site, slot: Slot, rule: Rule) -> shapes.Shape:
        inner = rule.without("written", "size_query", "nullable")
        shape = shape_of(replace(site, memory=shapes.Copied()), slot.ctype, inner, slot.count)
        if not isinstance(shape, shapes.Text | shapes.Items):
            raise slot.rule.misfit("out", f"{site.what} is not a buffer", "remove its length")
        if isinstance(shape, shapes.Items):
            shape = replace(shape, element=self._disposed(shape.element))
        text, unit = isinstance(shape, shapes.Text), unit_of(shape)
        element = (
            shape.element.ctype
            if isinstance(shape, shapes.Items)
            else c.Int("unsigned short", 2, False)
            if unit == 2
            else BYTE
        )
        scale = unit if "bytes" in rule else 1
        written = site.scope.expression(rule, "written") if "written" in rule else None
        if written and scale > 1:
            written = e.Binary("/", written, e.Number(scale))
        if "size_query" in rule:
            self._ask(site, slot, SizeQuery(slot.name, element, written or e.Number(0), None, scale, text))
            return replace(shape, count=None if text else written, nullable=False)
        room = count_of(replace(site, scope=self.before), rule, unit) or e.Number(slot.count or 0)
        held = (
            e.Binary("+", room, e.Number(1)) if scale > 1 else room
        )  # A byte count may end within an element.
        self.reserved.append(Reserved(slot.name, element, held))
        if written and not any(
            isinstance(part, e.Load | e.Call) for part in (*e.walk(room), *e.walk(written))
        ):
            written = at_most(written, room)
        return replace(shape, count=written or (None if text else room), nullable=False)

    def _ask(self, site: Site, slot: Slot, query: SizeQuery) -> None:
        rule, capacity = slot.rule, length_slot(slot, site)
        if self.query or "written" not in rule or not capacity:
            fix = "one buffer of a function can have it, with `written` and a `length` that names a parameter"
            raise rule.misfit("size_query", f"the size of {site.what} cannot be asked for", fix)
        ctype, boxed = integer_behind(capacity)
        too_small = None
        if rule["size_query"] is not True:
            if "status" not in site.scope.names:
                raise rule.misfit("size_query", f"`{site.owner}` has no status to test", "give it `errors`")
            too_small = site.scope.among(site.scope.names["status"], rule, "size_query")
        self.query = replace(
            query, capacity=Computed(capacity.name, ctype, e.Number(0), boxed), too_small=too_small
        )
