"""A handle type: its struct, its destructor, and the views that forward its methods."""

from dataclasses import dataclass, replace

from bindgen.backends.rust.comments import doc
from bindgen.backends.rust.names import string
from bindgen.backends.rust.pretty import function_text, laid_out
from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe.body import Body, Value, or_panic
from bindgen.backends.rust.safe.calls import error_of, free_status, status_of
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.rust.safe.functions import SafeItem
from bindgen.backends.rust.safe.signature import OWN
from bindgen.backends.rust.safe.spelling import handle_type
from bindgen.backends.rust.safe.writing import pointer_of
from bindgen.model.api import HandleType
from bindgen.model.expr import ERRNO, RESULT, SELF
from bindgen.templating import render

# The methods that every handle may have.
OWN_METHODS = (
    *("as_raw", "borrow_raw", "from_raw", "into_raw", "close", "remote", "clone", "drop", "deref", "fmt"),
    *("as_core", "from_core", "to_link", "run_destructor"),
)


@dataclass(frozen=True, slots=True)
class _Handle:
    name: str
    c_name: str
    doc: list[str]
    generics: str
    anonymous: str
    marker: str
    pointer: str
    cast: str
    owned: bool
    fallible: bool
    remote: bool
    threads: list[str]
    methods: list[str]
    destructor: str
    blocks: list[str]


def _destructor(context: Context, handle: HandleType) -> str:
    if not handle.free:
        return ""
    body = Body(context)
    body.names.claim("address")
    body.values[SELF] = Value("address", "*mut c_void")
    call = x.evaluate(body, handle.free)
    if outcome := handle.outcome:
        body.values[RESULT] = replace(call, code=body.let("_result", call.code))
        body.values[ERRNO] = Value(body.let("_errno", "rt::errno()"), "i32")
        status_of(body, outcome)
        free_status(body, outcome)
        failure = body.nested(or_panic)
        refusal = body.fail(error_of(failure, outcome, handle.free.function))
        body.add(f"if {x.condition(body, outcome.failed)} {failure.block(refusal + ';')}")
        if body.block().count("_errno") == 1:
            del body.statements[1]
    else:
        body.add(f"{call.code};")
    signature = "unsafe fn run_destructor(address: *mut c_void) -> Result<()>"
    return function_text(["#[inline]"], signature, f"unsafe {body.block('Ok(())')}", 1)


def _clone(context: Context, handle: HandleType) -> str:
    assert handle.retain
    body = Body(context, or_panic)
    body.add(x.call_on(body, handle.retain, Value("self.as_raw()", pointer_of(context, handle.name))))
    method = f"fn clone(&self) -> Self {{ unsafe {body.block('Self::from_raw(self.as_raw())')} }}"
    return laid_out(
        "/// Adds a reference to the same object.",
        f"impl Clone for {context.names[handle.name]} {{ {method} }}",
    )


def _view(view: str, spelled: str, methods: list[str]) -> list[str]:
    generics = f"<{OWN}>" * (OWN in spelled)
    return [f"impl{generics} {view}<'_, {spelled}> {{\n" + "\n\n".join(methods) + "\n}"] if methods else []


def handle_item(context: Context, handle: HandleType, items: list[SafeItem]) -> str:
    name, traits = handle.name, context.traits
    spelled, pointer = handle_type(context, name, OWN), pointer_of(context, name)
    receivers = [(each, each.signature.parameters.get(each.function.receiver or "")) for each in items]
    exclusive = [each for each, receiver in receivers if receiver and "mut " in receiver.type]
    remote = [
        each
        for each, receiver in receivers
        if receiver and receiver.input.any_thread and receiver.type == "&self" and name not in traits.sync
        if not each.steps.creates and not each.steps.retained and not each.function.arguments.registrations
        if not any(mark in each.signature.result for mark in "&'")
    ]
    blocks = _view("Remote", spelled, [each.forwarded("Remote") for each in remote])
    if name in traits.lent_mutably:
        blocks += _view("RefMut", spelled, [each.forwarded("RefMut") for each in exclusive])
    if name in traits.wrapped:
        methods = [each.forwarded("Dependent") for each in exclusive]
        if handle.outcome:
            close = "pub fn close(self) -> Result<()> { Dependent::into_inner(self).close() }"
            methods.append(laid_out(f"/// See [`{context.names[name]}::close`].", close, depth=1))
        blocks += _view("Dependent", spelled, methods)
    if traits.clonable(name) and name in traits.owned:
        blocks.append(_clone(context, handle))
    borrow = f"&{OWN} mut &{OWN} ()" if name in traits.retaining else f"&{OWN} ()"
    note = f"A `{handle.c_name}`." + f" It borrows what it depends on for `{OWN}`." * (name in traits.bounded)
    view = _Handle(
        name=context.names[name],
        c_name=string(handle.c_name),
        doc=doc(handle.doc, note),
        generics=f"<{OWN}>" * (name in traits.bounded),
        anonymous=handle_type(context, name),
        marker=f"({borrow}, *mut ())" if name in traits.bounded else "*mut ()",
        pointer=pointer,
        cast=".cast()" * (pointer != "*mut c_void"),
        owned=name in traits.owned,
        fallible=bool(handle.free and handle.outcome),
        remote=bool(remote),
        threads=["Send"] * (name in traits.send) + ["Sync"] * (name in traits.sync),
        methods=[each.text(1) for each in items],
        destructor=_destructor(context, handle),
        blocks=blocks,
    )
    return render("rust/safe/handle.rs.j2", handle=view, resumes=bool(context.api.callbacks)).rstrip()
