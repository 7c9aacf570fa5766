"""Closures: the functions through which C calls them, and their registration."""

from collections.abc import Mapping

from bindgen.backends.rust.pretty import laid_out
from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe.body import FUNCTION, LITERAL, Body, Value, or_panic
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.reading import read
from bindgen.backends.rust.safe.spelling import (
    callback_shapes,
    callback_signature,
    lent,
    pointee,
    slice_field,
)
from bindgen.backends.rust.safe.writing import Operand, require, write
from bindgen.model import ctype as c
from bindgen.model import shapes as s
from bindgen.model.api import CallbackDef
from bindgen.model.expr import MESSAGE, RESULT
from bindgen.model.slots import Registration, answer_name

_LIFETIMES = {"call": "Call", "once": "Once", "destroy": "Destroy", "handle": "Kept", "forever": "Kept"}
_DESTROY = c.Pointer(c.FunctionType(c.Void(), (c.Param("", c.Pointer(c.Void())),)))


def _slot(body: Body, shape: s.Callback, closure: str, kind: str) -> str:
    """The `Option<Slot>` for a closure of this kind, such as `FnMut`."""
    callback = body.context.api.callbacks[shape.callback]
    inner, function = body.nested(), "function" if shape.nullable else closure
    if kind in ("Fn", "Arc"):
        call = function
    else:
        cell, enter = ("Single", "{}.take()") if kind == "FnOnce" else ("Exclusive", "(*{}.enter())")
        call = enter.format(inner.let("cell", f"rt::{cell}::new({function})"))
    arguments = ", ".join(f"arg{index}" for index in range(len(callback.arguments)))
    boxed = f"move |{arguments}| {call}({arguments})" if kind != "Fn" else function
    slot = inner.expression(f"rt::slot::<callbacks::{body.context.names[shape.callback]}>(Box::new({boxed}))")
    return f"{closure}.map(|function| {slot})" if shape.nullable else f"Some({slot})"


def register(
    body: Body, step: Registration, closures: Mapping[str, tuple[s.Callback, str, str]], entry: int = 0
) -> tuple[str, dict[str, Value]]:
    """Registers closures, each a shape, its code and its kind. Gives the variable and the C values.

    One with no user data is found by the number of its own C function, `entry`.
    """
    context = body.context
    slots = ", ".join(_slot(body, *closures[name]) for name in step.callbacks)
    registered = body.let("registered", f"rt::register(rt::Lifetime::{_LIFETIMES[step.lifetime]}, [{slots}])")
    values = {}
    for index, name in enumerate(step.callbacks):
        shape = closures[name][0]
        pointer = f"Some(callbacks::{context.stems[shape.callback]}::<{index if step.user_data else entry}>)"
        if shape.nullable:
            pointer = f"if {registered}.has({index}) {{ {pointer} }} else {{ None }}"
        values[name] = Value(pointer, FUNCTION, c.Pointer(context.api.callbacks[shape.callback].type))
    if step.user_data:
        values[step.user_data] = Value(f"{registered}.user_data()", "*mut c_void")
    if step.destroy:
        values[step.destroy] = Value(f"{registered}.destructor()", FUNCTION, _DESTROY)
    return registered, values


def _arguments(body: Body, callback: CallbackDef) -> list[str]:
    passed = []
    for output, shape in zip(callback.arguments, callback_shapes(callback)[0], strict=True):
        _, reading, borrow = lent(body.context, shape)
        code = read(body, shape, x.evaluate(body, output.source), reading, lossy=True)
        if borrow:
            name = body.let(output.label, code, mutable="mut" in borrow)
            optional = s.is_nullable(slice_field(body.context, shape) or shape)
            code = f"{name}.as_deref{'_mut' * ('mut' in borrow)}()" if optional else borrow + name
        passed.append(code)
    return passed


def _returns(body: Body, callback: CallbackDef, call: str) -> str:
    """Stores what the closure returned, and gives the result for C."""
    if not callback.returns:
        body.add(f"{call};")
        return "" if isinstance(c.resolved(callback.type.result), c.Void) else "mem::zeroed()"
    names = [body.names.fresh("answer") for _ in callback.returns]
    body.add(f"let {names[0] if len(names) == 1 else '(' + ', '.join(names) + ')'} = {call};")
    result = "" if isinstance(c.resolved(callback.type.result), c.Void) else "mem::zeroed()"
    declared = {each.name: pointee(each.type) for each in callback.type.params}
    answers = list(zip(names, callback.returns, callback_shapes(callback)[1], strict=True))
    for name, each, shape in answers:
        if callback.is_limited(each):
            body.values[answer_name(each)] = write(body, shape, Operand(name, owned=True))
    for requirement in callback.requirements:
        require(body, requirement)
    for name, each, shape in answers:
        if isinstance(shape, s.Handle):
            raw = (
                f"{name}.map_or(ptr::null_mut(), rt::into_raw)" if shape.nullable else f"rt::into_raw({name})"
            )
            value = Value(raw, "*mut c_void")
        else:
            value = write(body, shape, Operand(name, owned=True))
        if each.name == RESULT:
            result = x.convert(body, value, callback.type.result)
        else:
            target, ctype = body.values[each.name], declared[each.name] or shape.ctype
            body.add(f"if {x.truth(target)} {{ {target.code}.write({x.convert(body, value, ctype)}); }}")
    if not body.statements[-1].startswith(f"let {result} ="):
        return result
    body.statements.pop()
    return call


def callback_items(context: Context, callback: CallbackDef) -> list[str]:
    """The type of the closure, and the function that C is given."""
    name, body = context.names[callback.name], Body(context, or_panic)
    for each in ("function", "closures", "message", "SLOT"):
        body.names.claim(each)
    params = {each.name: body.names.claim(each.name) for each in callback.type.params}
    for param in callback.type.params:
        whole = isinstance(c.resolved(param.type), c.RecordType)
        spelled = params[param.name]
        body.values[param.name] = (
            body.address(spelled, param.type, mutable=False) if whole else body.typed(spelled, param.type)
        )
    found, slot = "rt::by_entry(SLOT)", "0" if callback.user_data is None else "SLOT"
    if callback.user_data is not None:
        found = f"rt::by_user_data({x.as_pointer(x.evaluate(body, callback.user_data), '*const c_void')})"

    inner = body.nested()
    result = _returns(inner, callback, f"function({', '.join(_arguments(inner, callback))})")
    inner.declare_scratch(result)
    failed = body.nested()
    failed.values[MESSAGE] = Value("message.as_ptr()", "*const c_char")
    if callback.report:
        failed.add(f"{x.evaluate(failed, callback.report).code};")
    fallback = "mem::zeroed()" if isinstance(c.resolved(callback.type.result), c.RecordType) else ""
    if not fallback and not isinstance(c.resolved(callback.type.result), c.Void):
        fallback = x.convert(body, Value("", LITERAL, number=callback.on_error), callback.type.result)
    closure = f"|function: &{name}| {inner.expression(result)}"
    invoke = f"rt::invoke(closures, {slot}, {str(callback.any_thread).lower()}, {closure})"
    if callback.report:
        ending = f"called.unwrap_or_else(|message| {failed.block(fallback)})"
    else:
        ending = f"called.unwrap_or({fallback or '()'})"
    listed = ", ".join(f"{params[each.name]}: {context.spell(each.type)}" for each in callback.type.params)
    signature = (
        f'pub(crate) unsafe extern "C" fn {context.stems[callback.name]}<const SLOT: usize>({listed})'
        + context.types.returns(callback.type.result, "sys::")
    )
    return [
        laid_out(f"pub(crate) type {name}<'f> = dyn Fn{callback_signature(context, callback)} + 'f;"),
        laid_out(f"{signature} {{ unsafe {{ let closures = {found}; let called = {invoke}; {ending} }} }}"),
    ]
