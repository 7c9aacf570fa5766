"""The C that calls one function of a contract with the values of compiled Python.

It is given each argument, and then the descriptor of its result.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bindgen.compiler.script import types as t
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.ops.expressions import PLAIN_C, Expressions, is_address, local
from bindgen.compiler.script.values import c_string
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes as s
from bindgen.model.api import Api, SafeFunction
from bindgen.model.slots import Computed, Input, Outcome, Output, Requirement, Reserved

_CHECK = "if (cx->error) goto done;"


@dataclass(frozen=True)
class Model:
    """What is particular to a model, whose one handle is the op's state. `errors` are by status."""

    errors: Mapping[str, type[Exception]] = field(default_factory=dict)


def _dtype(ctype: c.CType) -> str:
    if isinstance(ctype, c.Float):
        return f"float{8 * ctype.size}"
    return f"{'u' * (not ctype.signed)}int{8 * ctype.size}" if isinstance(ctype, c.Int) else "bool"


def type_of(shape: s.Shape, label: str, inward: bool) -> t.Type:
    found: list[t.Type]
    match shape:
        case s.Truth() | s.Scalar(c.Bool()):
            found = [t.BOOL]
        case s.Scalar(c.Float()):
            found = [t.FLOAT]
        case s.Scalar() | s.Choice():
            found = [t.INT]
        case s.Text(encoding="utf-8"):
            found = [t.STR]
        case s.Tensor(dtype=dtype) if dtype != "bfloat16":
            found = [t.Array(dtype, shape.rank)]
        case s.Items(element=s.Scalar(ctype), terminated=False) if shape.numeric and ctype.size == 1:
            found = [t.Array("uint8", 1)] * inward + [t.BYTES] * (not (inward and shape.writable))
        case s.Items(element=s.Scalar(ctype), terminated=False) if shape.numeric:
            found = [t.Array(_dtype(ctype), 1)]
        case _:
            what = "a handle" if isinstance(shape, s.Handle) else f"a {type(shape).__name__.lower()}"
            raise Unsupported(f"`{label}` is {what} ({s.described(shape)}), which an op cannot pass", PLAIN_C)
    return t.union(*found, *[t.NONE] * s.is_nullable(shape))


class Glue:
    """`inputs` are the op's parameters, and `lines` the body of its `call`."""

    def __init__(self, api: Api, function: SafeFunction, title: str, model: Model | None = None) -> None:
        arguments, outcome = function.arguments, function.outcome
        self.api, self.function, self.title, self.model = api, function, title, model
        self.c = Expressions(api.header)
        self.inputs = [each for each in arguments.inputs if not (model and isinstance(each.shape, s.Handle))]
        self.types = [type_of(each.shape, each.label, inward=True) for each in self.inputs]
        results = [type_of(each.shape, each.label, inward=False) for each in function.outputs]
        self.result = t.Tuple(tuple(results)) if len(results) > 1 else results[0] if results else t.NONE
        if function.query or function.iterates or (outcome and outcome.absent):
            raise Unsupported("it is asked for a size first, iterates, or may give nothing", PLAIN_C)
        if kept := [each.label for each in self.inputs if each.retained_by]:
            raise Unsupported(f"it keeps `{kept[0]}` after the call", PLAIN_C)

        self.held: list[str] = []
        self.lines = [
            f"void *{local(each.name)} = state;" for each in arguments.inputs if each not in self.inputs
        ]
        for at, given in enumerate(self.inputs):
            self._take(given, f"arguments[{at}]")
        counted = [each for each in arguments.reserved if each.count or each.tensor]
        for reserved in arguments.reserved:
            if reserved not in counted:
                self._reserve(reserved)
        for computed in arguments.computed:
            self._compute(computed)
        for requirement in arguments.requirements:
            self._require(requirement)
        for reserved in counted:
            self._allocate(reserved)
        self._call()
        if outcome:
            self._test(outcome)
        self._give(function.outputs)

    def _hold(self, name: str, code: str) -> str:
        self.held.append(held := local(name, "held"))
        self.lines += [f"{held} = {code};", _CHECK]
        return held

    def _raising(self, exception: type[Exception], text: str, *values: str) -> str:
        given = [c_string(f"%s: {text}"), c_string(self.title), *values]
        return f"py_raise(cx, &py_{exception.__name__}, {', '.join(given)});"

    def _narrow(self, name: str, ctype: c.CType, label: str, code: str) -> None:
        """Declares a number, which must fit if it is an integer."""
        self.lines.append(f"{self.c.declared(ctype, name)} = {code};")
        if c.integer_of(ctype):
            refuse = self._raising(OverflowError, "%s does not fit its C type", c_string(label))
            self.lines.append(f"if ((py_wide){name} != (py_wide){code}) {{ {refuse} goto done; }}")

    def _take(self, given: Input, slot: str) -> None:
        name, shape, label = local(given.name), given.shape, c_string(f"{self.title}: {given.label}")
        if isinstance(shape, s.Text):
            lending = f"py_lend_text(cx, {slot}.o, {int(shape.counted)}, {label})"
        elif isinstance(shape, s.Items | s.Tensor):
            lending = f"py_lend_buffer(cx, {slot}.o, {int(shape.writable)}, {label})"
        else:
            member = "f" if isinstance(shape.ctype, c.Float) else "i"
            return self._narrow(name, shape.ctype, given.label, f"{slot}.{member}")
        return self.lines.append(f"void *{name} = py_lent_data({self._hold(given.name, lending)});")

    def _compute(self, computed: Computed) -> None:
        name = local(computed.name, "m" if computed.boxed else "c")
        if is_address(computed.ctype):
            self.lines.append(f"void *{name} = {self.c.as_type(computed.value, computed.ctype)};")
        else:
            self._narrow(name, computed.ctype, computed.name, self.c.value(computed.value))
        self.lines += [f"void *{local(computed.name)} = &{name};"] * computed.boxed

    def _require(self, requirement: Requirement) -> None:
        pieces = requirement.pieces
        text = "".join(each.replace("%", "%%") if isinstance(each, str) else "%lld" for each in pieces)
        values = [f"(long long){self.c.whole(each)}" for each in pieces if not isinstance(each, str)]
        refuse = self._raising(ValueError, text, *values)
        self.lines.append(f"if (!{self.c.whole(requirement.condition)}) {{ {refuse} goto done; }}")

    def _about(self, call: e.Call | None, address: str) -> list[str]:
        """Calls a function on a pointer that is not null."""
        this = local(e.SELF)
        return [f"{{ void *{this} = {address}; if ({this}) {self.c.value(call)}; }}"] if call else []

    def _pointer(self, expr: e.Expr) -> str:
        return self.c.as_type(expr, c.Pointer(c.Void()))

    def _reserve(self, reserved: Reserved) -> None:
        memory, name = local(reserved.name, "m"), local(reserved.name)
        self.lines.append(f"{self.c.declared(reserved.ctype, memory)};")
        self.lines.append(f"void *{name} = memset(&{memory}, 0, sizeof {memory});")
        self.lines += self._about(reserved.init, name)

    def _sizes(self, sizes: Sequence[e.Expr]) -> str:
        return f"(const int64_t[]){{{', '.join(f'(int64_t){self.c.whole(each)}' for each in sizes) or 0}}}"

    def _descriptor(self, at: int) -> str:
        return f"type->fields[{at}].type" if len(self.function.outputs) > 1 else "type"

    def _allocate(self, reserved: Reserved) -> None:
        sources = [
            each.source.name if isinstance(each.source, e.Raw) else "" for each in self.function.outputs
        ]
        if reserved.tensor and reserved.name in sources:
            type_, sizes = self._descriptor(sources.index(reserved.name)), reserved.tensor.dimensions
            held = self._hold(reserved.name, f"py_array_new(cx, {type_}, {self._sizes(sizes)})")
            return self.lines.append(f"void *{local(reserved.name)} = PY_DATA({held});")
        count = reserved.tensor.count if reserved.tensor else reserved.count or e.Number(0)
        self._require(Requirement(e.Binary(">=", count, e.Number(0)), f"{reserved.name} has a negative size"))
        size = f"sizeof({self.c.declared(reserved.ctype, '')})"
        shape = f"(const int64_t[]){{(int64_t)({self.c.whole(count)} + 1), {size}}}"
        held = self._hold(reserved.name, f"py_array_scratch(cx, &py_uint8_dtype, 2, {shape})")
        return self.lines.append(
            f"void *{local(reserved.name)} = memset(PY_DATA({held}), 0, (size_t)py_array_size({held}));"
        )

    def _call(self) -> None:
        declared = self.function.function
        assert declared
        call = f"{self.c.callee(declared.name)}({', '.join(map(local, self.function.parameters))});"
        if not isinstance(c.resolved(declared.type.result), c.Void):
            call = f"{self.c.declared(declared.type.result, local(e.RESULT))} PY_MAYBE_UNUSED = {call}"
        steps = (
            ["errno = 0;", call, f"int {local(e.ERRNO)} PY_MAYBE_UNUSED = errno;"]
            if declared.errno
            else [call]
        )
        self.lines += [_CHECK, *(["py_pause(cx);", *steps, "py_resume(cx);"] if self.model else steps)]

    def _freeing(self, output: Output) -> list[str]:
        memory = getattr(output.shape, "memory", None)
        return self._about(memory.free, self._pointer(output.source)) if isinstance(memory, s.Freed) else []

    def _test(self, outcome: Outcome) -> None:
        status, code = local(e.STATUS), f"(long long){self.c.whole(outcome.code)}"
        self.lines.append(f"py_wide {status} PY_MAYBE_UNUSED = {self.c.whole(outcome.status)};")
        steps = [f"const char *message = {self._pointer(outcome.message) if outcome.message else 'NULL'};"]
        for error in self.api.errors if self.model else ():
            if self.model and error.name in self.model.errors:
                refuse = self._raising(self.model.errors[error.name], "%s", "message")
                steps.append(f"if ({code} == {error.codes[0]}) {refuse} else")
        steps.append(self._raising(RuntimeError, "%s (code %lld)", 'message ? message : "it failed"', code))
        steps += self._about(outcome.free_message, "(void *)message")
        steps += [
            line for each in self.function.outputs if each.valid_on_error for line in self._freeing(each)
        ]
        self.lines += [f"if ({self.c.whole(outcome.failed)}) {{", *(f"    {each}" for each in steps), "}"]
        self.lines += [*self._about(outcome.free, f"(void *)(uintptr_t){status}"), _CHECK]

    def _read(self, output: Output, type_: str) -> str:
        """An owned slot."""
        shape, source = output.shape, output.source
        if isinstance(shape, s.Tensor) and not shape.memory and isinstance(source, e.Raw):
            return f"PY_O(py_retain({local(source.name, 'held')}))"
        if isinstance(shape, s.Tensor | s.Text | s.Items):
            sizes = (
                shape.dimensions if isinstance(shape, s.Tensor) else (shape.count,) if shape.count else None
            )
            given = "NULL" if sizes is None else self._sizes(sizes)
            return f"PY_O(py_copy_back(cx, {type_}, {self._pointer(source)}, {given}))"
        if isinstance(shape.ctype, c.Float):
            return f"PY_F({self.c.value(source)})"
        whole = self.c.whole(source)
        if isinstance(shape, s.Truth):
            return f"PY_I({whole} != 0)"
        return f"PY_I({whole} > INT64_MAX ? (py_overflow(cx), 0) : (int64_t){whole})"

    def _give(self, outputs: Sequence[Output]) -> None:
        several = len(outputs) > 1
        self.lines += ["result.o = py_record_new(cx, type);"] * several
        for at, output in enumerate(outputs):
            place = f"PY_FIELD(result.o, {at})" if several else "result"
            self.lines.append(f"if (!cx->error) {place} = {self._read(output, self._descriptor(at))};")
        self.lines += [line for each in outputs for line in self._freeing(each)]
