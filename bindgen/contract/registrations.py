"""How long the callbacks that a call hands to C live, and how C finds them."""

from bindgen.contract.context import Site
from bindgen.contract.matching import Slot
from bindgen.contract.rule import Rule, Unexplained
from bindgen.model import ctype as c
from bindgen.model.slots import NEW_HANDLE, Registration

_SHARED_KEYS = ("lifetime", "destroy", "destroy_on_error", "holder", "replaces")
CALLBACK_KEYS = (*_SHARED_KEYS, "user_data", "callback")


def is_void_pointer(ctype: c.CType) -> bool:
    plain = c.resolved(ctype)
    return isinstance(plain, c.Pointer) and isinstance(c.resolved(plain.pointee), c.Void)


def registrations_of(site: Site, slots: list[Slot], section: str) -> tuple[Registration, ...]:
    pointers = [slot for slot in slots if c.callee_of(slot.ctype) and "fixed" not in slot.rule]
    destroyers = {site.neighbour(slot.rule, "destroy").name for slot in pointers if "destroy" in slot.rule}
    groups: dict[tuple[str | None, str], list[Slot]] = {}
    for slot in pointers:
        if slot.name in destroyers:
            continue
        carrier = site.neighbour(slot.rule, "user_data") if "user_data" in slot.rule else None
        if carrier and not is_void_pointer(carrier.ctype):
            cause = f"`{carrier.name}` of `{site.owner}` is not a `void *`"
            raise slot.rule.misfit("user_data", cause, "name the pointer that C hands back")
        if carrier and "fixed" in carrier.rule:
            cause = f"`{carrier.name}` of `{site.owner}` is a callback's user data, so it cannot be fixed"
            raise carrier.rule.misfit("fixed", cause, "remove it, or narrow the rule")
        groups.setdefault((carrier.name, "") if carrier else (None, slot.name), []).append(slot)
    return tuple(_registration(site, group, carrier, section) for (carrier, _), group in groups.items())


def _shared(group: list[Slot]) -> Rule:
    merged = Rule()
    for slot in group:
        for key in slot.rule.given(*_SHARED_KEYS):
            if merged.get(key, slot.rule[key]) != slot.rule[key]:
                cause = f"callbacks that share user data differ in `{key}`"
                raise slot.rule.misfit(key, cause, "give them the same")
        merged = merged.then(slot.rule)
    return merged


def _registration(site: Site, group: list[Slot], user_data: str | None, section: str) -> Registration:
    rule = _shared(group)
    key = f"{section}.{group[0].name if group[0].named else group[0].position}"
    lifetime = rule.get("lifetime", "destroy" if "destroy" in rule else None)
    if lifetime is None:
        raise Unexplained(f"nothing says how long the callback lives: give `{key}` a lifetime")
    allowed = {
        "destroy": ("destroy", "destroy_on_error", "holder"),
        "handle": ("holder", "replaces"),
        "forever": ("replaces",),
    }.get(lifetime, ())
    for extra in rule.given(*_SHARED_KEYS[1:]):
        if extra not in allowed:
            raise rule.misfit(extra, f"`{extra}` does not fit the lifetime `{lifetime}`", "remove it")
    if section == "fields" and (lifetime not in ("call", "destroy") or not user_data):
        raise rule.misfit(
            "lifetime", f"`{key}` cannot live that way", "give it `user_data`, and `call` or `destroy`"
        )
    if not user_data and lifetime != "call" and not (lifetime == "forever" and "replaces" in rule):
        raise Unexplained(f"a callback that outlives the call needs user data: give `{key}` user_data")
    return Registration(
        callbacks=tuple(slot.name for slot in group),
        user_data=user_data,
        lifetime=lifetime,
        destroy=_destroyer(site, rule) if lifetime == "destroy" else None,
        destroy_on_error="destroy_on_error" in rule,
        holder=_holder(site, rule, lifetime) if section == "params" and "holder" in allowed else None,
        replaces="replaces" in rule,
    )


def _destroyer(site: Site, rule: Rule) -> str:
    if "destroy" not in rule:
        raise rule.misfit(
            "lifetime", "`destroy` is missing", "name the parameter that releases the user data"
        )
    slot = site.neighbour(rule, "destroy")
    match c.callee_of(slot.ctype):
        case c.FunctionType(result, (only,)) if is_void_pointer(only.type) and c.resolved(result) == c.Void():
            return slot.name
    raise rule.misfit(
        "destroy", f"`{slot.name}` of `{site.owner}` is not a `void (*)(void *)`", "name one that is"
    )


def _holder(site: Site, rule: Rule, lifetime: str) -> str | None:
    if "holder" in rule:
        return NEW_HANDLE if rule["holder"] == "result" else site.handle_argument(rule, "holder")[0]
    first = next(iter(site.handle_arguments()), None)
    if first is None and lifetime == "handle":
        raise rule.misfit("lifetime", f"`{site.owner}` has no handle argument", 'give `holder = "result"`')
    return first
