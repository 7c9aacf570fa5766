"""The short way through a function, which comes before the general one. See the runtime's `quick.py`."""

from bindgen.backends.python.raw.stub import is_attribute
from bindgen.backends.python.safe import steps
from bindgen.backends.python.safe.calls import error_of, status_of
from bindgen.backends.python.safe.context import Context, number, qualified
from bindgen.backends.python.safe.hints import hint, is_tuple
from bindgen.backends.python.safe.reading import read
from bindgen.backends.python.safe.scope import Code, Scope
from bindgen.backends.python.safe.steps import when
from bindgen.backends.python.safe.writing import write
from bindgen.backends.python.source import indented
from bindgen.lower.steps import CallSteps
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes, slots

_NUMBERS = shapes.Scalar | shapes.Truth | shapes.Choice


class _Unfit(Exception):
    """The call needs a frame."""


class _Scope(Scope):
    """Pointers are cdata here, which no expression can use, but for loading one of the `cells`."""

    def __init__(self, general: Scope, call: CallSteps) -> None:
        super().__init__(general.context, [*general.context.type_names, *general.objects.values()])
        self.objects = general.objects
        hidden = (
            call.function.arguments.computed,
            call.function.arguments.requirements,
            call.function.outcome,
        )
        self.read = steps.values_read(*hidden) | steps.lengths_read(*hidden)
        self.pointers: dict[str, str] = {}
        self.cells: dict[str, str] = {}

    def code(self, expr: e.Expr) -> Code:
        match expr:
            case e.Load(e.Raw(name)) if name in self.cells:
                return Code(f"{self.cells[name]}[0]")
            case e.Raw(name) if name not in self.values:
                raise _Unfit
            case e.Number(value):
                return super().code(e.Number(value))  # A constant's name would cost a look-up.
            case e.Ancestor():
                raise _Unfit
        return super().code(expr)


def is_raw(context: Context, function: str) -> bool:
    """Whether the raw layer's function is C's own, and takes numbers as the safe layer has them."""
    declared, native = context.header.functions[function], context.plan.native.functions[function]
    types = [declared.type.result, *(each.type for each in declared.type.params)]
    plain = not (native.shimmed or declared.type.variadic or native.symbol != function or declared.errno)
    return plain and is_attribute(function) and not any(map(context.is_character, types))


def quick_lines(general: Scope, call: CallSteps, takes_manager: bool) -> list[str]:
    """Statements that return unless the call needs the general way. Most functions have none."""
    function, context = call.function, general.context
    values = [each.shape for each in function.arguments.inputs] + [each.shape for each in function.outputs]
    if not (
        function.function
        and is_raw(context, function.function.name)
        and any(isinstance(part, shapes.Handle) for each in values for part in shapes.layers(each))
        and not (function.query or function.iterates or function.record or call.release_on_error)
    ):
        return []
    scope, last = _Scope(general, call), []
    try:
        attempt = [line for step in call.prepare for line in _prepare(scope, step)]
        if is_tuple(function) and function.receiver:  # Its memory is read after the call.
            held = scope.local("_held")
            scope.pointers[function.receiver] = f"{held} := self._ticket"
            last = ["finally:", *indented([f"{held} = None"])]
        known = {name: code.text for name, code in scope.values.items()} | scope.pointers | scope.cells
        invocation = (
            f"_lib.{function.function.name}({', '.join(map(known.__getitem__, function.parameters))})"
        )
        if e.RESULT in steps.values_read(function.outputs, function.outcome):
            if not isinstance(c.resolved(function.function.type.result), c.Pointer | c.RecordType):
                scope.values[e.RESULT] = Code(scope.local("answer"))
            else:
                scope.pointers[e.RESULT] = scope.local("pointer")
            invocation = f"{scope.pointers.get(e.RESULT) or scope.values[e.RESULT].text} = {invocation}"
        rest = _conclude(scope, call)
    except _Unfit:
        return []
    lines = ["try:", *indented([*attempt, invocation]), "except _rt.REFUSALS:", *indented(["pass"])]
    lines += ["else:", *indented(rest), *last]
    conditions = ["manager is None"] * takes_manager + ["_rt.innermost() is None"] * call.creates
    callbacks = context.api.callbacks.values()
    if any(function.function.name in each.during for each in callbacks):
        conditions.append("not _rt.REGISTERED")
    elif not all(map(context.is_bounded, callbacks)):
        conditions.append("not _rt.UNBOUNDED")
    if any(each.threads == "confined" for each in context.api.handles.values()):
        conditions.append("not _rt.local.state.mailbox")
    return when(" and ".join(conditions), lines) if conditions else lines


def _prepare(scope: _Scope, step: object) -> list[str]:
    match step:
        case slots.Input(exclusive=False, invalidates=False, consumed=None, retained_by=None):
            return _input(scope, step)
        case slots.Requirement():
            return steps.require(scope, step)
        case slots.Computed(name, ctype, boxed=False) if c.integer_of(ctype):
            scope.values[name] = Code(steps.computed(scope, step), 0)
            return []
        case slots.Reserved(name, ctype, None, None, False, None) if _is_word(scope.context, ctype):
            scope.cells[name] = scope.local(f"q_{name}")
            return [f"{scope.cells[name]} = _rt.cell({scope.context.cell(ctype)})"]
    raise _Unfit


def _is_word(context: Context, ctype: c.CType) -> bool:
    return not isinstance(c.resolved(ctype), c.RecordType | c.Array) and not context.is_character(ctype)


def _pointee(ctype: c.CType) -> c.CType:
    pointer = c.resolved(ctype)
    if not isinstance(pointer, c.Pointer):
        raise _Unfit
    return pointer.pointee


def _is_constant_text(ctype: c.CType) -> bool:
    """cffi would let C write into the `bytes` object, which may be shared."""
    pointer = c.resolved(ctype)
    return isinstance(pointer, c.Pointer) and pointer.const


def _is_ticket(context: Context, shape: shapes.Shape) -> bool:
    return isinstance(shape, shapes.Handle) and context.is_ticketed(shape.handle, shape.ctype)


def _input(scope: _Scope, given: slots.Input) -> list[str]:
    context, shape, value = scope.context, given.shape, scope.objects[given.name]
    absent = f"_rt.NULL if {value} is None else " * shapes.is_nullable(shape)
    local = scope.local(f"q_{given.name}")
    match shape:
        case shapes.Scalar(c.Bool()):
            scope.values[given.name] = Code(f"bool({value})")
            return []
        case shapes.Scalar() | shapes.Truth() | shapes.Choice():
            scope.values[given.name] = Code(written := write(scope, given, value).text, 0)
            if not written.isidentifier():
                return []
            scope.values[given.name] = Code(written)
            if isinstance(shape, shapes.Scalar) and given.name in scope.read:
                scope.values[given.name] = Code(local)
                return [f"{local} = {number(shape.ctype)}.fit({written})"]
            return []
        case shapes.Handle(ctype, handle) if context.is_ticketed(handle, ctype):
            if not given.convert or value == "self":
                scope.pointers[given.name] = f"{absent}{value}._ticket"
                return []
            kind = context.type_name(handle)
            scope.pointers[given.name] = f"{absent.replace(f'if {value} ', f'if {local} ')}{local}._ticket"
            kept = f"{value} is None or " * shape.nullable + f"isinstance({value}, {kind})"
            return [f"{local} = {value} if {kept} else _rt.operand({kind}, {value})"]
        case shapes.Boxed(inner=inner) if isinstance(inner, _NUMBERS) and _is_word(context, inner.ctype):
            item = write(scope, slots.Input(given.name, given.label, inner), value).text
            scope.pointers[given.name] = f"{absent}({item},)"
            return []
        case shapes.Text(ctype, "utf-8", path=False, counted=False) if _is_constant_text(ctype):
            if given.name not in scope.read:
                scope.pointers[given.name] = f"{absent}_rt.encoded({value})"
                return []
        case shapes.Items(element=element, writable=False, terminated=False):
            if shape.numeric and shape.stride > 1 and _is_word(context, _pointee(shape.ctype)):
                scope.pointers[given.name] = local
            elif _is_ticket(context, element) and not shape.nullable:
                # Only the call may refer to tickets: a local would live on in a traceback.
                scope.pointers[given.name] = f"_rt.tickets({local})"
            else:
                raise _Unfit
            scope.lengths[given.name] = scope.local(f"{local}_length")
            absent = absent.replace("_rt.NULL", "(_rt.NULL, 0)")
            length = scope.lengths[given.name] if given.name in scope.read else "_"
            return [f"{local}, {length} = {absent}_rt.listed({value})"]
    raise _Unfit


def _conclude(scope: _Scope, call: CallSteps) -> list[str]:
    function, outcome, lines = call.function, call.function.outcome, []
    if outcome:
        if outcome.absent or outcome.free or outcome.free_message:
            raise _Unfit
        lines += status_of(scope, outcome)
        lines += when(scope.test(outcome.failed).text, [f"raise {error_of(scope, outcome, function.c_name)}"])
    match function.outputs:
        case ():
            return [*lines, "return"]
        case (
            slots.Output(shape=shapes.Scalar() | shapes.Truth() | shapes.Choice() as shape, source=source),
        ):
            value = read(scope, shape, scope.code(source))
            if "[0]" not in value or isinstance(shape, shapes.Choice):
                return [*lines, f"return {value}"]
            name = scope.local("number")
            kind = qualified(hint(scope.context, shape, to_c=False), scope.objects.values())
            return [*lines, f"{name}: {kind} = {value}", f"return {name}"]
        case (
            slots.Output(shape=shapes.Items(ctype, count=count) as items, source=e.Load(e.Raw()) as source),
        ):
            plain = items.numeric and not isinstance(items.memory, shapes.Freed) and not items.terminated
            if is_tuple(function) and plain and count and _is_word(scope.context, _pointee(ctype)):
                return [*lines, f"return _rt.read_tuple({scope.value(source)}, {scope.value(count)})"]
        case (slots.Output(shape=shapes.Handle(ctype, handle, False, ownership), source=source),) if (
            ownership == shapes.Owned() and scope.context.is_ticketed(handle, ctype)
        ):
            returned = isinstance(source, e.Raw) and source.name == e.RESULT
            ticket = scope.pointers[e.RESULT] if returned else scope.value(source)
            if returned or (isinstance(source, e.Load) and isinstance(source.address, e.Raw)):
                return [*lines, f"return {scope.context.type_name(handle)}._own({ticket})"]
    raise _Unfit
