"""A safe function's signature: where the contract's rules become borrows and bounds."""

from dataclasses import dataclass, replace

from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.safe import spelling
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.reading import output_shape
from bindgen.backends.rust.safe.spelling import ANY, FIELD, STATIC, Reading
from bindgen.backends.rust.safe.traits import handles_in, is_const
from bindgen.lower.calls import parts
from bindgen.model import shapes as s
from bindgen.model.api import SafeFunction
from bindgen.model.expr import DATA_FOLDER, HandlePath, names_in
from bindgen.model.slots import NEW_HANDLE, Input

RESULT, HOLDER, OWN = "'r", "'h", "'a"


@dataclass(frozen=True, slots=True)
class Parameter:
    """`closure` is the kind of a callback, such as `FnMut`. A `mutable` one is a `&mut`.

    `adapter` is the runtime's trait through which it takes more types than its shape's own.
    """

    input: Input
    name: str
    shape: s.Shape
    type: str
    closure: str = ""
    mutable: bool = False
    adapter: str = ""


class Signature:
    """`returned` is what success gives. `given_back` are the handles that a failure returns to the caller.

    A function that Rust cannot prove safe has the `precondition` under which it is.
    """

    def __init__(self, context: Context, function: SafeFunction) -> None:
        self._context, self._function = context, function
        inputs, outcome = function.arguments.inputs, function.outcome
        self._inputs = {each.name: each for each in inputs}
        self._parts = [part for each in function.outputs for part in parts(context.api, each.shape)]
        self._bounds: list[str] = []
        self.reading = self._reading()
        self._lenders = self._find_lenders()
        self.reading = replace(self.reading, lifetime=self._lifetime())
        self.fallible = self._fallible()
        self.precondition = self._precondition()

        self.names = Namespace(("scratch", "initialize_library"), raw=False)
        ordered = sorted(inputs, key=lambda each: each.name != function.receiver)
        self.parameters = {each.name: self._parameter(each) for each in ordered}
        self.given_back = [
            each for each in self.parameters.values() if each.input.consumed == "success" and outcome
        ]
        self.returned = self._returned()

    def _reading(self) -> Reading:
        context, traits = self._context, self._context.traits
        views: dict[s.Memory, bool] = {}
        leased: list[s.Ownership] = [s.Static()]
        for part in self._parts:
            if isinstance(part, s.Handle) and isinstance(part.ownership, s.Borrowed):
                if traits.at(self._function, part.ownership.lender) & traits.sync:
                    leased.append(part.ownership)
            elif isinstance(part, s.Text | s.Items) and part.memory:
                views[part.memory] = views.get(part.memory, True) and self._stays_unchanged(part)
        dependent = any(
            each.retained_by == NEW_HANDLE
            and handle.handle in (traits.bounded if each.consumed else context.api.handles)
            for each in self._inputs.values()
            for handle in handles_in(context.api, each.shape)
        )
        return Reading(RESULT, tuple(filter(views.get, views)), tuple(leased), dependent)

    def _stays_unchanged(self, shape: s.Text | s.Items) -> bool:
        """Whether Rust may have a reference to the memory, which nothing may then write to."""
        memory, traits = shape.memory, self._context.traits
        if isinstance(memory, s.Borrowed) and memory.brief:
            # `&mut` ends the borrow, but not through another name for the lender.
            lenders = traits.at(self._function, memory.lender)
            return not self._function.iterates and not lenders & (traits.aliased | traits.lent_mutably)
        return isinstance(memory, s.Static | s.Borrowed) and is_const(shape.ctype)

    def _find_lenders(self) -> dict[str, bool]:
        """The inputs that the result borrows from: true for the handle itself, false for its parents."""
        context, paths = self._context, list[HandlePath]()
        for part in self._parts:
            match part:
                case s.Handle(ownership=s.Borrowed(lender)):
                    paths.append(lender)
                case s.Handle(ownership=s.Owned(dependencies)):
                    paths += dependencies
                case s.Text(memory=s.Borrowed(lender) as kept) | s.Items(memory=s.Borrowed(lender) as kept):
                    paths += [lender] * (kept in self.reading.views)
                case s.Struct() | s.Variant() if not spelling.slice_field(context, part):
                    paths += map(HandlePath, self._inputs if spelling.borrows(context, part) else ())
        paths += [HandlePath(each.name) for each in self._inputs.values() if each.retained_by == NEW_HANDLE]
        lenders: dict[str, bool] = {}
        for path in paths:
            given = self._inputs.get(path.param)
            types = {each.handle for each in handles_in(context.api, given.shape)} if given else set()
            if given and types and (types & context.traits.bounded or not given.consumed):
                # The parameter of a type that retains says nothing of how long its parents live.
                covariant = types <= context.traits.bounded - context.traits.retaining
                itself = not given.consumed and not (
                    path.via and covariant and isinstance(given.shape, s.Handle)
                )
                lenders[path.param] = lenders.get(path.param, False) or itself
        return lenders

    def _lifetime(self) -> str:
        receiver = self._inputs.get(self._function.receiver or "")
        if receiver and list(self._lenders) == [receiver.name] and not self._holder_of(receiver):
            return ANY if self._lenders[receiver.name] else OWN
        free = any(
            isinstance(each, s.Handle) and each.handle in self._context.traits.retaining
            for each in self._parts
        )
        return RESULT if self._lenders or free else STATIC

    def _holder_of(self, given: Input) -> str | None:
        """The lifetime that a handle must outlive because another input retains it."""
        traits, holder = self._context.traits, given.retained_by
        types = {each.handle for each in handles_in(self._context.api, given.shape)}
        if holder in (None, NEW_HANDLE) or not (types & traits.bounded if given.consumed else types):
            return None
        return OWN if holder == self._function.receiver else HOLDER

    def _lifetimes(self, given: Input) -> tuple[str, str]:
        """The lifetime of the borrow of a handle, and that of its type's parameter."""
        holder, result = self._holder_of(given), self.reading.lifetime
        borrow = parameter = ANY
        if given.name in self._lenders and result == RESULT:
            borrow, parameter = (RESULT, ANY) if self._lenders[given.name] else (ANY, RESULT)
        wanted = [parameter] * (parameter != ANY)
        if holder and given.consumed:
            wanted.insert(0, holder)
        elif holder:
            self._bounds += [f"{holder}: {borrow}"] * (borrow != ANY)
            borrow = holder
        if given.name == self._function.receiver:
            wanted.insert(0, OWN)
        elif any(each.retained_by == given.name and self._holder_of(each) for each in self._inputs.values()):
            wanted.insert(0, HOLDER)
        self._bounds += [f"{wanted[0]}: {each}" for each in wanted[1:]]
        return borrow, wanted[0] if wanted else ANY

    def _parameter(self, given: Input) -> Parameter:
        context, function = self._context, self._function
        declared = dict(
            zip(function.parameters, function.function.type.params if function.function else (), strict=False)
        )
        shape = spelling.sized(given.shape, declared[given.name].type if given.name in declared else None)
        name = "self" if given.name == function.receiver else self.names.claim(given.label)
        if isinstance(shape, s.Callback):
            return self._closure(given, name, shape)
        maybe = "Maybe" * s.is_nullable(shape)
        if given.one_or_many and isinstance(shape, s.Items) and not shape.writable:
            spelled = f"impl {maybe}OneOrMany<{spelling.taken(context, spelling.inner_of(shape))}>"
            return Parameter(given, name, shape, spelled, adapter=f"{maybe}OneOrMany")
        if isinstance(shape, s.Handle) and self._converts(given):
            spelled = f"impl {maybe}Operand<{context.names[shape.handle]}>"
            return Parameter(given, name, shape, spelled, adapter=f"{maybe}Operand")
        if not isinstance(shape, s.Handle):
            lifetime = self._lifetimes(given)[0] if any(handles_in(context.api, shape)) else ANY
            mutable = isinstance(shape, s.Items) and shape.writable
            return Parameter(given, name, shape, spelling.taken(context, shape, lifetime), mutable=mutable)
        borrow, lifetime = self._lifetimes(given)
        exclusive = given.exclusive or given.invalidates
        prefix = "" if given.consumed else "&" + f"{borrow} " * (borrow != ANY) + "mut " * exclusive
        if name == "self":
            return Parameter(given, name, replace(shape, nullable=False), prefix + name)
        spelled = prefix + spelling.handle_type(context, shape.handle, lifetime)
        return Parameter(given, name, shape, f"Option<{spelled}>" if shape.nullable else spelled)

    def _converts(self, given: Input) -> bool:
        """Whether a number will do. The handle made from it ends with the call, so nothing may borrow it."""
        tied = given.consumed or given.exclusive or given.invalidates or given.retained_by
        if not given.convert or tied or given.name in (self._function.receiver, *self._lenders):
            return False
        return isinstance(given.shape, s.Handle) and self._context.converts(given.shape.handle)

    def _closure(self, given: Input, name: str, shape: s.Callback) -> Parameter:
        context, function = self._context, self._function
        step = next(each for each in function.arguments.registrations if given.name in each.callbacks)
        callback = context.api.callbacks[shape.callback]
        holders = context.traits.holder(function, step.holder) if step.holder else set()
        kind = spelling.closure_kind(
            callback, step, shared=not holders or bool(holders & context.traits.sync)
        )
        bounds = kind + spelling.callback_signature(context, callback)
        if step.lifetime == "call":
            bounds += " + Sync" * callback.any_thread
            spelled = (
                f"Option<&{'mut ' * (kind == 'FnMut')}({f'dyn {bounds}'})>"
                if shape.nullable
                else f"impl {bounds}"
            )
            spelled = spelled if "+" in bounds else spelled.replace(f"(dyn {bounds})", f"dyn {bounds}")
        else:
            confined = holders and all(context.api.handles[each].threads == "confined" for each in holders)
            bounds += " + Send" * (callback.any_thread or not confined) + " + Sync" * (kind == "Fn")
            spelled = f"Option<Box<dyn {bounds}>>" if shape.nullable else f"impl {bounds} + 'static"
        return Parameter(given, name, shape, spelled, closure=kind)

    def _fallible(self) -> bool:
        """Whether ordinary use can fail. Any other failure, such as a broken contract, is a panic."""
        context, function = self._context, self._function
        arguments = function.arguments
        if function.outcome or arguments.requirements or any(each.count for each in arguments.reserved):
            return True
        if any(map(self._converts, arguments.inputs)) or any(
            isinstance(part, s.Tensor) for part in self._parts
        ):
            return True
        if any(DATA_FOLDER in names_in(each.value) for each in arguments.computed):
            return True
        for part in (part for each in arguments.inputs for part in parts(context.api, each.shape)):
            write = context.api.structs[part.struct].write if isinstance(part, s.Struct) else None
            # The length of a Rust array is right by its type.
            plain = spelling.is_plain(context, part)
            checked = write and any(not plain or names_in(each.condition) for each in write.requirements)
            if checked or (isinstance(part, s.Text) and not part.counted):
                return True
        return any(
            isinstance(part, s.Variant)
            or (isinstance(part, s.Handle) and isinstance(part.ownership, s.Owned) and not part.nullable)
            or (isinstance(part, s.Handle) and spelling.view_of(context, part, self.reading) == "Leased")
            or (
                isinstance(part, s.Text)
                and isinstance(part.memory, s.Borrowed)
                and part.memory in self.reading.views
                and part.encoding == "utf-8"
                and not part.path
            )
            for part in self._parts
        )

    def _precondition(self) -> str:
        traits, function = self._context.traits, self._function
        for given in self._inputs.values():
            # A borrow that this call would end is a copy, so only a handle or exclusive use is at stake.
            types = {each.handle for each in handles_in(self._context.api, given.shape)}
            if given.exclusive and not given.consumed and types & traits.aliased:
                return (
                    "No other handle to the same object may be in use during the call, or have lent a handle."
                )
        for part in self._parts:
            ownership = part.ownership if isinstance(part, s.Handle) else None
            brief = isinstance(ownership, s.Borrowed) and ownership.brief
            if (
                brief
                and isinstance(ownership, s.Borrowed)
                and traits.at(function, ownership.lender) & traits.lent_mutably
            ):
                return "The result must not be used after another name for its lender has invalidated it."
        return ""

    def _returned(self) -> str:
        context, function = self._context, self._function
        absent = function.outcome is not None and function.outcome.absent is not None
        spelled = [spelling.given(context, output_shape(each), self.reading) for each in function.outputs]
        result = spelled[0] if spelled else "()"
        if function.record:
            borrows = any(FIELD in each for each in self.record_types())
            result = context.names[function.record] + f"<{self.reading.lifetime}>" * borrows
        if self._function.iterates or not absent:
            return result
        return f"Option<{result}>" if spelled else "bool"

    def record_types(self) -> list[str]:
        reading = replace(self.reading, lifetime=FIELD)
        return [spelling.given(self._context, output_shape(each), reading) for each in self._function.outputs]

    @property
    def result(self) -> str:
        if self._function.iterates:
            return f"impl Iterator<Item = Result<{self.returned}>>"
        if self.given_back:
            types = ["Self" if each.name == "self" else each.type for each in self.given_back]
            return f"Result<{self.returned}, Rejected<{tupled(types)}>>"
        return f"Result<{self.returned}>" if self.fallible else self.returned

    def text(self, name: str, *, forwarding: bool = False, short: bool = False) -> str:
        """A `short` one leaves out the parameters that have defaults."""
        listed = []
        for each in (each for each in self.parameters.values() if not (short and each.input.default)):
            rebound = each.mutable and s.is_nullable(each.shape) and not forwarding
            listed.append(each.type if each.name == "self" else f"{'mut ' * rebound}{each.name}: {each.type}")
        # A handle that is given back keeps its own lifetime, which then needs a name.
        rest = f"({', '.join(listed)})" + f" -> {self.result}" * (self.result != "()")
        for each in self.given_back:
            rest = rest.replace(each.type, each.type.replace(ANY, "'g")) if each.name != "self" else rest
        generics = ", ".join(each for each in (RESULT, HOLDER, "'g") if each in rest)
        where = f" where {', '.join(dict.fromkeys(self._bounds))}" if self._bounds else ""
        return (
            f"pub {'unsafe ' * bool(self.precondition)}fn {name}{generics and f'<{generics}>'}{rest}{where}"
        )


def tupled(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _is_brief(memory: s.Memory | s.Ownership | None) -> bool:
    return isinstance(memory, s.Borrowed) and memory.brief
