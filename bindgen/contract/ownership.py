"""Who owns the memory and the handles that come from C."""

from bindgen.contract.context import Site
from bindgen.contract.matching import selected
from bindgen.contract.rule import Rule, Unexplained
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import HandleType
from bindgen.model.expr import HandlePath

MEMORY_KEYS = ("copied", "static", "borrowed", "free")
OWNERSHIP_KEYS = ("owned", "retain", "static", "borrowed")


def memory_of(site: Site, rule: Rule) -> shapes.Memory:
    match rule.one_of(*MEMORY_KEYS):
        case "copied":
            return shapes.Copied()
        case "static":
            return shapes.Static()
        case "borrowed":
            return _borrowed(site, rule)
        case "free" if free := site.scope.call_on_self(rule, "free", c.Pointer(c.Void())):
            return shapes.Freed(free)
    if site.memory is None:
        raise Unexplained(
            f"nothing says who frees the memory: give `{site.key}` copied, static, borrowed or free"
        )
    return site.memory


def ownership_of(site: Site, rule: Rule, handle: HandleType) -> shapes.Ownership:
    match key := rule.one_of(*OWNERSHIP_KEYS):
        case "static":
            return shapes.Static()
        case "borrowed":
            return _borrowed(site, rule)
        case "owned" | "retain":
            for needed, call in (
                ("free", handle.free),
                ("retain", handle.retain if key == "retain" else True),
            ):
                if not call:
                    cause = f"{site.what} is `{key}`, but its handle type has no `{needed}`"
                    raise rule.misfit(key, cause, f"add `{needed}` to [handles.{handle.c_name}]")
            return owned(site, rule, handle)
    if site.ownership is None:
        raise Unexplained(
            f"nothing says who owns the handle: give `{site.key}` owned, borrowed, retain or static"
        )
    return site.ownership


def owned(site: Site, rule: Rule, handle: HandleType) -> shapes.Owned:
    given = site.handle_arguments()
    paths = [
        HandlePath(site.handle_argument(rule, "depends_on", each)[0]) for each in rule.each("depends_on")
    ]
    kept = {slot.name for slot in site.slots if "consumed" not in slot.rule}
    for wanted in handle.depends_on:
        found = site.context.handles.paths(
            wanted, {name: each for name, each in given.items() if name in kept}
        )
        if not found:
            raise Unexplained(f"its {handle.name} depends on a {wanted}, which no argument leads to")
        paths += found
    guard = next(iter(given), None) if "retain" in rule and handle.threads != "shared" else None
    return shapes.Owned(tuple(dict.fromkeys(paths)), "retain" in rule, guard)


def _borrowed(site: Site, rule: Rule) -> shapes.Borrowed:
    reference = rule["borrowed"]
    first, *steps = reference.split(".") if isinstance(reference, str) else [reference]
    name, lender = site.handle_argument(rule, "borrowed", first)
    via = []
    for step in steps:
        if step != "parent" or len(lender.depends_on) != 1:
            cause = f"`{reference}` does not lead to one handle that `{name}` depends on"
            raise rule.misfit("borrowed", cause, 'write "argument" or "argument.parent"')
        lender = site.context.handles.by_name[lender.depends_on[0]]
        via.append(lender.name)
    if any(slot.name == name and slot.rule.given("consumed", "nullable") for slot in site.slots):
        raise rule.misfit("borrowed", f"`{name}` may be gone or absent, so it cannot lend", "use `copied`")
    if "until" in rule and lender.retain:
        cause = f"another reference to the same {lender.name} could invalidate {site.what} unseen"
        raise rule.misfit("until", cause, "use `copied` or `retain`")
    for pattern in rule.each("until"):
        for function in selected(pattern, site.context.header.functions, rule, "function", "until"):
            site.context.invalidators[function][lender.name] = rule
    return shapes.Borrowed(HandlePath(name, tuple(via)), "until" in rule)
