"""The functions that C calls."""

from dataclasses import replace

from bindgen.contract.arguments import Inbound, label_of, length_slot, scope_of
from bindgen.contract.context import Context, Site
from bindgen.contract.expressions import Scope
from bindgen.contract.matching import Slot, SlotMatcher, selected, slots_of
from bindgen.contract.naming import Labels
from bindgen.contract.registrations import is_void_pointer
from bindgen.contract.rule import Misfit, Rule, Unexplained, nearest
from bindgen.contract.structs import Structs
from bindgen.contract.values import LENGTH_KEYS, shape_of
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import CallbackDef
from bindgen.model.slots import Input, Output, Requirement, answer_name


class Callbacks:
    def __init__(self, context: Context, structs: Structs) -> None:
        self._context, self._structs = context, structs
        self._rules = dict(context.root.tables("callbacks"))
        self._names: dict[tuple[str, bool], str] = {}
        self._used: set[str] = set()
        self.by_name: dict[str, CallbackDef] = {}
        self.keys: dict[str, str] = {}

    def shape(self, site: Site, slot: Slot, position: int) -> shapes.Callback:
        signature, plain = c.callee_of(slot.ctype), c.resolved(slot.ctype)
        assert signature and isinstance(plain, c.Pointer)
        key = self._key(site, slot, plain)
        self._used.add(key)
        carried = "user_data" in slot.rule
        if (key, carried) not in self._names:
            made = self._define(key, signature, carried)
            self._names[key, carried], self.keys[made.name], self.by_name[made.name] = made.name, key, made
        known = self.by_name[self._names[key, carried]]
        if _canonical(known.type) != _canonical(signature):
            cause = f"{site.what} has another signature than other uses of `{key}`"
            raise slot.rule.misfit("callback", cause, "describe it under another name")
        if known.any_thread and not carried and slot.rule.get("lifetime") == "call":
            raise Unexplained(f"a callback on another thread needs user data: give `{site.key}` user_data")
        self.by_name[known.name] = replace(known, slots=tuple(sorted({*known.slots, position})))
        return shapes.Callback(
            slot.ctype, known.name, position, bool(slot.rule.get("nullable", plain.nullable))
        )

    def unused(self) -> list[Misfit]:
        typedefs = self._context.header.typedefs
        return [
            Misfit(
                rule.path,
                f"no callback uses `{key}`",
                nearest(key, typedefs, f'add `callback = "{key}"` to one'),
            )
            for key, rule in self._rules.items()
            if key not in self._used
            and key not in typedefs
            and "optional" not in rule
            and not _named(self._context.root.values, key)
        ]

    def _key(self, site: Site, slot: Slot, pointer: c.Pointer) -> str:
        if (key := slot.rule.get("callback")) is None:
            typedefs = [*c.alias_names(slot.ctype), *c.alias_names(pointer.pointee)]
            described = [name for name in typedefs if name in self._rules]
            return next(iter(described or typedefs), f"{site.owner}_{label_of(slot, site)}")
        if key not in self._rules:
            raise slot.rule.misfit(
                "callback", f"there is no [callbacks.{key}]", nearest(key, self._rules, "add it")
            )
        return str(key)

    def _define(self, key: str, signature: c.FunctionType, carried: bool) -> CallbackDef:
        context, rule = self._context, self._rules.get(key, Rule())
        slots = SlotMatcher().apply(slots_of(signature.params), rule, "params", f"the callback `{key}`")
        site = Site(context, Scope(context.header), key, slots=slots)
        site = replace(
            site, scope=scope_of(site, {slot.name: e.Raw(slot.name, slot.ctype) for slot in slots})
        )
        try:
            crossing = (signature.result, *(slot.ctype for slot in slots))
            if (
                signature.variadic
                or signature.convention != "c"
                or any(isinstance(c.resolved(each), c.RecordType) for each in crossing)
            ):
                raise Unexplained(
                    "it is variadic, has another calling convention, or passes a struct by value"
                )
            user_data = self._user_data(site, rule) if carried else None
            arguments, returns = self._values(site, user_data, signature.result, rule.table("result"))
            requirements = _limits(site, returns, rule.table("result"))
        except Unexplained as reason:
            raise Unexplained(f"{reason}, in [callbacks.{key}]") from None
        report: e.Call | None = None
        if "report" in rule:
            message = e.Raw(e.MESSAGE, c.Pointer(c.Int("char", 1, True), const=True))
            call = site.scope.plus(message=message).expression(rule, "report")
            if not isinstance(call, e.Call):
                raise rule.misfit(
                    "report", "`report` must be a call", "call the function that takes the error"
                )
            report = call
        typedef = context.header.typedefs.get(key)
        params = tuple(
            replace(param, name=slot.name) for param, slot in zip(signature.params, slots, strict=True)
        )
        return CallbackDef(
            name=context.names.of(key, None if (key, not carried) in self._names else rule),
            doc=typedef.doc if typedef else "",
            type=replace(signature, params=params),
            arguments=arguments,
            returns=returns,
            user_data=user_data,
            slots=(),
            on_error=site.scope.constant(rule, "on_error", rule.get("on_error", 0)).value,
            report=report,
            any_thread="threads" in rule,
            requirements=requirements,
            during=frozenset(
                name
                for each in rule.each("during")
                for name in selected(each, context.header.functions, rule, "function", "during")
            ),
        )

    def _user_data(self, site: Site, rule: Rule) -> e.Expr:
        if "user_data" in rule:
            return site.scope.expression(rule, "user_data")
        handles = self._context.handles
        free = [
            slot
            for slot in site.slots
            if is_void_pointer(slot.ctype) and not slot.rule.path and not handles.of_type(slot.ctype)
        ]
        if len(free) != 1:
            raise Unexplained("nothing says which argument is the user data: give user_data")
        return e.Raw(free[0].name, free[0].ctype)

    def _values(
        self, site: Site, user_data: e.Expr | None, result: c.CType, rule: Rule
    ) -> tuple[tuple[Output, ...], tuple[Input, ...]]:
        hidden = {length.name for slot in site.slots if (length := length_slot(slot, site))}
        hidden |= {user_data.name} if isinstance(user_data, e.Raw) else set()
        labels, arguments, returns = Labels(), [], []
        if not isinstance(c.resolved(result), c.Void):
            returns.append(
                Input(
                    e.RESULT,
                    labels.fresh("result"),
                    self._returned(replace(site, key="result"), result, rule),
                )
            )
        for slot in site.slots:
            if slot.name in hidden or "skip" in slot.rule:
                continue
            here = replace(site, key=f"params.{slot.name if slot.named else slot.position}", slots=())
            shown, plain = labels.fresh(label_of(slot, site)), c.resolved(slot.ctype)
            if "out" in slot.rule:
                if not isinstance(plain, c.Pointer) or plain.const:
                    raise slot.rule.misfit("out", f"{here.what} cannot be written through", "remove `out`")
                if slot.rule.given(*LENGTH_KEYS) and not isinstance(c.resolved(plain.pointee), c.Pointer):
                    fix = "remove `out`: a callback writes to any buffer that is not `const`"
                    raise slot.rule.misfit("out", f"{here.what} is a buffer that C provides", fix)
                returns.append(
                    Input(slot.name, shown, self._returned(here, plain.pointee, slot.rule.without("out")))
                )
                continue
            lent = replace(here, from_c=True, memory=shapes.Lent(), ownership=shapes.Lent())
            shape = shape_of(lent, slot.ctype, slot.rule, slot.count)
            if isinstance(shape, shapes.Items) and shape.numeric and isinstance(plain, c.Pointer):
                shape = replace(shape, writable=not plain.const and "readonly" not in slot.rule)
            arguments.append(Output(shown, shape, e.Raw(slot.name, slot.ctype)))
        return tuple(arguments), tuple(returns)

    def _returned(self, site: Site, ctype: c.CType, rule: Rule) -> shapes.Shape:
        shape = shape_of(site, ctype, rule.without("owned", "consumed", "range", "closed"))
        if isinstance(shape, shapes.Handle) and not rule.given("owned", "consumed"):
            raise Unexplained(f"C must own a handle that a callback gives it: give `{site.key}` owned")
        if not isinstance(shape, shapes.Handle) and not self._is_flat(shape):
            raise Unexplained(f"`{site.key}` needs memory that would outlive the callback")
        return shape

    def _is_flat(self, shape: shapes.Shape) -> bool:
        if isinstance(shape, shapes.Struct):
            return all(self._is_flat(each.shape) for each in self._structs.by_name[shape.struct].fields)
        return isinstance(shape, shapes.Scalar | shapes.Truth | shapes.Choice)


def _limits(site: Site, returns: tuple[Input, ...], result: Rule) -> tuple[Requirement, ...]:
    """The ranges and closed enums of what a callback gives to C."""
    inbound, rules = Inbound(site, "params"), {slot.name: slot.rule for slot in site.slots}
    for each in returns:
        key, rule = ("result", result) if each.name == e.RESULT else (f"params.{each.name}", rules[each.name])
        shown = replace(each, label=f"the callback's {each.label}")
        inbound.limit(replace(site, key=key), rule, shown, e.Raw(answer_name(each), each.shape.ctype))
    return tuple(inbound.requirements)


def _named(value: object, key: str) -> bool:
    """Whether any rule, even one of a function that stays raw, says `callback = key`."""
    if isinstance(value, dict):
        return value.get("callback") == key or _named(list(value.values()), key)
    return isinstance(value, list) and any(_named(each, key) for each in value)


def _canonical(ctype: c.CType) -> object:
    """What is left of a type without typedefs, qualifiers and parameter names."""
    match plain := c.resolved(ctype):
        case c.Pointer(pointee):
            return ("pointer", _canonical(pointee))
        case c.FunctionType(result, params, variadic):
            return (_canonical(result), [_canonical(param.type) for param in params], variadic)
    return plain
