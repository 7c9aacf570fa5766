"""Where each safe function stands in the package, and what it is called."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bindgen.contract.context import Context, Site
from bindgen.contract.declared import record_named
from bindgen.contract.expressions import Scope, member
from bindgen.contract.matching import FunctionRules
from bindgen.contract.naming import label, stripped
from bindgen.contract.rule import Rule, Unexplained
from bindgen.contract.structs import field_slots, read_field
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import IN_PLACE_OPERATORS, UNARY_OPERATORS, HandleType, SafeFunction
from bindgen.model.slots import Arguments, Input, Output


def _prefixes(context: Context, handle: HandleType, function: str) -> list[str]:
    """By default the type's name, where a new word of the function's name follows it."""
    stem = handle.c_name.removesuffix("_t")
    joined = function.removeprefix(stem)[:1].isupper()
    return context.handles.rules[handle.name].each("prefix") or [stem if joined else f"{stem}_"]


def placed(context: Context, function: SafeFunction, rules: FunctionRules) -> SafeFunction:
    rule, c_name = rules.rule, function.c_name
    general, module = context.root.each("strip_prefix"), rule.get("module") or None
    if module and "method" in rule:
        raise rule.misfit("method", f"`{c_name}` is in a module, so it is no method", "remove `method`")
    receiver = None if module else _receiver(context, function, rules)
    owner = None if module else _class_of(context, function, receiver)
    spell = str if "verbatim" in rule else partial(label, otherwise="call")
    name = short = spell(rule.get("name") or stripped(c_name, general))
    if module and "name" not in rule:
        name = stripped(name, [f"{module}_"])
    elif owner and "name" not in rule:
        short = spell(stripped(c_name, [*_prefixes(context, owner, c_name), *general]))
    elif owner and label(owner.name) not in name and "function" not in rule:
        name = f"{label(owner.name)}_{name}"
    several = len(function.outputs) > 1
    aliases = rule.table("aliases")
    function = replace(
        function,
        name=name,
        owner=owner.name if owner else None,
        member=short if owner else "",
        receiver=receiver.name if receiver else None,
        record=rule.get("record") or (context.names.of(f"{name}_result") if several else None),
        operator=rule.get("operator"),
        verbatim="verbatim" in rule,
        module=module,
        also_function=bool(owner) and "function" in rule,
        aliases=tuple((language, each) for language in aliases.values for each in aliases.each(language)),
        is_property="property" in rule,
        constructor="constructor" in rule,
        short_form="short_form" in rule and any(each.default for each in function.arguments.inputs),
    )
    _check_operator(function, rule)
    _check_role(function, rule)
    return function


def _check_operator(function: SafeFunction, rule: Rule) -> None:
    operator, in_place = function.operator, function.operator in IN_PLACE_OPERATORS
    if operator and (
        not function.receiver
        or len(function.arguments.inputs) != (1 if operator in UNARY_OPERATORS else 2)
        or len(function.outputs) != (0 if in_place else 1)
        or function.record
    ):
        fix = (
            "an in-place operator is a method with one more argument and no result"
            if in_place
            else "an operator is a method with one result, and one more argument unless it is unary"
        )
        raise rule.misfit("operator", f"`{function.c_name}` cannot be the operator `{operator}`", fix)


def _check_role(function: SafeFunction, rule: Rule) -> None:
    name, inputs, outputs = function.c_name, function.arguments.inputs, function.outputs
    if "record" in rule and not outputs:
        raise rule.misfit("record", f"`{name}` gives nothing to put in a record", "remove `record`")
    if function.is_property and (
        not function.receiver or len(inputs) > 1 or not outputs or inputs[0].consumed
    ):
        fix = (
            "a property is a method that gives something, takes no other argument and leaves its handle open"
        )
        raise rule.misfit("property", f"`{name}` cannot be a property", fix)
    if not function.constructor:
        return
    match outputs:
        case (Output(shape=shapes.Handle(nullable=False, ownership=shapes.Owned())),) if not (
            function.module or function.record or (function.outcome and function.outcome.absent)
        ):
            if function.receiver:
                raise rule.misfit(
                    "method", f"`{name}` is a constructor, so it is no method", "remove `method`"
                )
        case _:
            fix = "a constructor always gives one `owned` handle, and is in no module or record"
            raise rule.misfit("constructor", f"`{name}` cannot be a constructor", fix)


def _receiver(context: Context, function: SafeFunction, rules: FunctionRules) -> Input | None:
    inputs, rule = function.arguments.inputs, rules.rule
    if "method" not in rule:
        first = inputs[0] if inputs and rule.get("method") is None and "constructor" not in rule else None
        return (
            first if first and isinstance(first.shape, shapes.Handle) and not first.shape.nullable else None
        )
    site = Site(context, Scope(context.header), function.c_name, slots=rules.params)
    name, _ = site.handle_argument(rule, "method")
    chosen = next(each for each in inputs if each.name == name)
    if shapes.is_nullable(chosen.shape):
        raise rule.misfit("method", f"`{name}` of `{function.c_name}` may be absent", "use `method = false`")
    return chosen


def _class_of(context: Context, function: SafeFunction, receiver: Input | None) -> HandleType | None:
    """The receiver's class; else that of the handle which it makes, or whose prefix it has."""
    handles = context.handles.by_name
    if receiver and isinstance(receiver.shape, shapes.Handle):
        return handles[receiver.shape.handle]
    match function.outputs:
        case (Output(shape=shapes.Handle(handle=made)),):
            return handles[made]
    general = context.root.each("strip_prefix")
    fitting = [
        (len(prefix), name)
        for name, handle in handles.items()
        for prefix in _prefixes(context, handle, function.c_name)
        if function.c_name.startswith(prefix) and prefix not in general
    ]
    return handles[max(fitting)[1]] if fitting else None


def getters(context: Context, handle: HandleType) -> Iterator[SafeFunction]:
    """One function for each field that the handle's rule lists."""
    header, rule = context.header, context.handles.rules[handle.name]
    if "fields" not in rule:
        return
    pointer = c.resolved(handle.ctype)
    pointee = c.resolved(pointer.pointee) if isinstance(pointer, c.Pointer) else pointer
    record = record_named(pointee.name, header) if isinstance(pointee, c.RecordType) else None
    if not record or not record.layout:
        raise rule.misfit(
            "fields", f"the header does not show the fields of `{handle.c_name}`", "remove `fields`"
        )
    this = e.Raw("self", handle.ctype)
    slots = field_slots(header, record, rule)
    values: dict[str, e.Expr] = {
        slot.name: found for slot in slots if (found := member(this, slot.name, header))
    }
    receiver = Input(this.name, "self", shapes.Handle(handle.ctype, handle.name))
    itself = replace(slots[0], name=this.name, ctype=handle.ctype, rule=rule.table(""))
    site = Site(
        context, Scope(header, values | {"self": this}, f"`{handle.c_name}`"), handle.c_name, slots=[itself]
    )
    for slot in slots:
        if not slot.rule.path or "skip" in slot.rule:
            continue
        try:
            shape = read_field(site, slot)
        except Unexplained as reason:
            raise slot.rule.misfit(
                "", f"`{slot.name}` of `{handle.c_name}` cannot be read", str(reason)
            ) from None
        short = label(slot.rule.get("name", slot.name))
        yield SafeFunction(
            name=f"{label(handle.name)}_{short}",
            c_name=f"{handle.c_name}_field_{slot.name}",
            doc=slot.doc,
            function=None,
            parameters=(),
            arguments=Arguments((receiver,)),
            outputs=(Output(short, shape, values[slot.name]),),
            owner=handle.name,
            member=short,
            receiver=this.name,
        )
