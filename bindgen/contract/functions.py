"""One C function with its rules, as a function of the safe layer."""

from dataclasses import dataclass, replace

from bindgen.contract.arguments import Inbound, check_holder, is_fixed_behind, length_slot, scope_of
from bindgen.contract.context import Context, Site
from bindgen.contract.expressions import Scope
from bindgen.contract.matching import FunctionRules, Slot, aliases, find
from bindgen.contract.outcomes import INT, Conventions
from bindgen.contract.outputs import Outbound, is_buffer, pointee_of, written_value
from bindgen.contract.rule import Rule, Unexplained
from bindgen.contract.structs import Structs
from bindgen.contract.tensors import possible_sizes
from bindgen.contract.values import LENGTH_KEYS
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.api import SafeFunction
from bindgen.model.header import Function
from bindgen.model.slots import NEW_HANDLE, Arguments, Outcome, Output


@dataclass(frozen=True)
class FunctionBinder:
    context: Context
    structs: Structs
    conventions: Conventions

    def bind(self, function: Function, rules: FunctionRules) -> SafeFunction:
        """The function, still under its C name. Raises `Unexplained` where it must stay raw."""
        if function.type.variadic:
            raise Unexplained("it is variadic: declare each typed use under [instances]")
        rule, result = rules.rule, function.type.result
        measures = _measures(rules)
        tested = self.conventions.reads(rule)
        slots = [self._implied_out(slot, rules, measures | tested) for slot in rules.params]
        site = Site(self.context, Scope(self.context.header), function.name, slots=slots)
        asked = {
            each.name for slot in slots if "size_query" in slot.rule and (each := length_slot(slot, site))
        }
        outs = [
            slot
            for slot in slots
            if "out" in slot.rule and "fixed" not in slot.rule and slot.name not in asked
        ]
        given = [slot for slot in slots if slot not in outs and slot.name not in asked]

        values = {slot.name: _value(slot, site) for slot in slots}
        before = scope_of(site, {slot.name: values[slot.name] for slot in given})
        inbound = Inbound(replace(site, scope=before), "params")
        for condition in rule.each("requires"):
            inbound.require(
                before.expression(rule, "requires", condition), f"{function.name} requires {condition}"
            )
        arguments = inbound.build(given)

        after = self._after(site, values, result, failing=False)
        outcome = self.conventions.outcome(rule, after, self._after(site, values, result, failing=True))
        if outcome:
            after = after.plus(status=e.Raw(e.STATUS, e.type_of(outcome.status) or INT))
        outbound = Outbound(replace(site, scope=after, from_c=True), before, self.structs)
        if "boolean" in rule:
            answer = after.among(after.names["status"], rule.table("boolean"), "true")
            outbound.add("result", shapes.Truth(INT), answer, Rule())
        if isinstance(c.resolved(result), c.Void):
            rules.result.only((), f"the result of `{function.name}`, which is void")
        elif self.conventions.keeps_result(rule, outcome) and "result" not in measures:
            outbound.result(result, rules.result)
        elif (keys := rules.result.given("owned", "free")) and not (outcome and outcome.free):
            cause = f"the result of `{function.name}` must be freed, but is not returned"
            raise rules.result.misfit(keys[0], cause, "give the function `keep_result = true`")
        by_pointer = {each.name for each in arguments.computed if each.boxed}
        for slot in slots:
            hidden = bool(aliases(slot) & (measures | tested)) and not self.context.handles.of_type(
                _pointee(slot)
            )
            if slot in outs:
                outbound.parameter(slot, hidden=hidden)
            elif not hidden and _is_passed_back(slot, by_pointer):
                outbound.passed_back(slot)

        requirements = (*arguments.requirements, *possible_sizes(outbound.tensors, arguments.computed))
        arguments = replace(arguments, reserved=tuple(outbound.reserved), requirements=requirements)
        if "threads" in rule:
            arguments = _from_any_thread(arguments, rule)
        outputs = tuple(outbound.outputs)
        _check(self.context, function, rule, arguments, outputs)
        if outbound.query and (arguments.registrations or any(each.consumed for each in arguments.inputs)):
            raise Unexplained("a size query repeats the call, which would repeat what it hands to C")
        return SafeFunction(
            name=function.name,
            c_name=function.name,
            doc=function.doc,
            function=replace(function, errno=_reads_errno(outcome), short="short" in rule),
            parameters=tuple(slot.name for slot in slots),
            arguments=arguments,
            outputs=outputs,
            outcome=outcome,
            query=outbound.query,
            iterates="end" in rule,
            deprecated=function.deprecated,
        )

    def _implied_out(self, slot: Slot, rules: FunctionRules, read_afterwards: set[str]) -> Slot:
        """A pointer that a length, status or message is read from needs no `out` of its own."""
        plain = c.resolved(slot.ctype)
        if not isinstance(plain, c.Pointer) or plain.const or self.context.handles.of_type(slot.ctype):
            return slot
        if slot.rule.given("out", "inout", "fixed", "single", "string", "shape", *LENGTH_KEYS):
            return slot
        sized = [
            each
            for each in rules.params
            if any(
                find([slot], each.rule[key])
                for key in each.rule.given(*LENGTH_KEYS)
                if isinstance(each.rule[key], str)
            )
        ]
        if any("out" not in each.rule for each in sized):
            return slot
        written = {each.rule.get("written") for each in rules.params}
        if not aliases(slot) & (read_afterwards | written):
            return slot
        direction = "inout" if any(is_buffer(each) for each in sized) else "out"
        return replace(slot, rule=slot.rule.then(Rule(slot.rule.path, {direction: True})))

    def _after(self, site: Site, values: dict[str, e.Expr], result: c.CType, *, failing: bool) -> Scope:
        """A handle that the call consumed has no value afterwards, nor one that a failing call never made."""
        gone = {
            slot.name
            for slot in site.slots
            if slot.rule.get("consumed") == "always" or ("consumed" in slot.rule and not failing)
        }
        scope = scope_of(site, {name: value for name, value in values.items() if name not in gone})
        made = {
            handle.c_name: values[slot.name]
            for slot in site.slots
            if "out" in slot.rule
            and "fixed" not in slot.rule
            and ("valid_on_error" in slot.rule or not failing)
            and (handle := self.context.handles.of_type(_pointee(slot)))
        }
        special: dict[str, e.Expr] = {"errno": e.Raw(e.ERRNO, INT)}
        if not isinstance(c.resolved(result), c.Void):
            special["result"] = e.Raw(e.RESULT, result)
        return replace(scope, names={**made, **scope.names, **special})


def _pointee(slot: Slot) -> c.CType:
    plain = c.resolved(slot.ctype)
    return plain.pointee if isinstance(plain, c.Pointer) else c.Void()


def _measures(rules: FunctionRules) -> set[str]:
    """Names that only say how long an output is."""
    outputs = [rules.result, *(slot.rule for slot in rules.params if "out" in slot.rule)]
    return {
        each
        for rule in outputs
        for key in rule.given("written", "shape", *LENGTH_KEYS)
        for each in rule.each(key)
        if isinstance(each, str)
    }


def _value(slot: Slot, site: Site) -> e.Expr:
    """What a parameter's name means in an expression."""
    address = e.Raw(slot.name, slot.ctype)
    if is_fixed_behind(slot):
        return written_value(slot, _pointee(slot))
    if (
        "fixed" in slot.rule
        or site.context.handles.of_type(slot.ctype)
        or is_buffer(slot)
        or ("nullable" in slot.rule and "out" not in slot.rule)
    ):
        return address
    if key := slot.rule.one_of("out", "inout"):
        return written_value(slot, pointee_of(slot, site, key))
    is_length = any(length_slot(each, site) is slot for each in site.slots)
    if ("single" in slot.rule or is_length) and isinstance(c.resolved(slot.ctype), c.Pointer):
        return written_value(slot, _pointee(slot))
    return address


def _is_passed_back(slot: Slot, by_pointer: set[str]) -> bool:
    plain = c.resolved(slot.ctype)
    if is_fixed_behind(slot):
        return "inout" in slot.rule
    if slot.name in by_pointer:
        return isinstance(plain, c.Pointer) and not plain.const
    return "inout" in slot.rule and not is_buffer(slot)


def _from_any_thread(arguments: Arguments, rule: Rule) -> Arguments:
    if any(each.exclusive for each in arguments.inputs):
        raise rule.misfit(
            "threads", "a call with exclusive use of a handle cannot admit other threads", "remove it"
        )
    inputs = (replace(each, any_thread=isinstance(each.shape, shapes.Handle)) for each in arguments.inputs)
    return replace(arguments, inputs=tuple(inputs))


def _reads_errno(outcome: Outcome | None) -> bool:
    parts = outcome.expressions if outcome else ()
    return any(e.ERRNO in e.names_in(part) for part in parts)


def _check(
    context: Context, function: Function, rule: Rule, arguments: Arguments, outputs: tuple[Output, ...]
) -> None:
    name = function.name
    if "short" in rule and arguments.registrations:
        raise rule.misfit("short", f"`{name}` takes a callback, so it cannot be `short`", "remove it")
    for values in (arguments.inputs, outputs):
        spelled = [each.python_name or each.label for each in values]
        if repeated := {each for each in spelled if spelled.count(each) > 1}:
            raise rule.misfit(
                "params", f"two values of `{name}` are `{min(repeated)}` in Python", "rename one"
            )
    holders = [
        *(each.retained_by for each in arguments.inputs),
        *(each.holder for each in arguments.registrations),
    ]
    made = [
        each
        for each in outputs
        if isinstance(each.shape, shapes.Handle) and isinstance(each.shape.ownership, shapes.Owned)
    ]
    if NEW_HANDLE in holders and len(made) != 1:
        raise rule.misfit(
            "params", f"`{name}` does not give exactly one owned handle to be the holder", "name an argument"
        )
    for each in arguments.inputs:
        if each.retained_by == NEW_HANDLE and isinstance(holder := made[0].shape, shapes.Handle):
            check_holder(context.handles.by_name[holder.handle], f"params.{each.name}")
        if each.name in holders and (each.consumed or shapes.is_nullable(each.shape)):
            raise Unexplained(f"`params.{each.name}` may be gone or absent, so it cannot keep anything alive")
    if "end" not in rule:
        return
    if arguments.registrations or any(each.consumed or each.retained_by for each in arguments.inputs):
        raise rule.misfit(
            "end", f"`{name}` hands something over to C, so it cannot be repeated", "use `absent`"
        )
    for output in outputs:
        for part in shapes.layers(output.shape):
            if (
                isinstance(part, shapes.Handle)
                and isinstance(part.ownership, shapes.Borrowed)
                and part.ownership.brief
            ):
                raise rule.misfit("end", "an iterator cannot give a handle that `until` ends", "use `absent`")
