"""How two versions of a function or variable differ in C."""

from collections.abc import Iterator

from bindgen.checks.diff.abi import Facts, Finding, changed
from bindgen.checks.diff.spelling import Types


def parameter_names(function: Facts) -> list[str]:
    return [each.partition(": ")[0] for each in function.get("params", ())]


def compare_functions(name: str, old: Facts, new: Facts, types: Types) -> Iterator[Finding]:
    yield from _symbols(name, old, new)
    yield from types.compare("result", old["result"], new["result"], "library")
    if old.get("convention") != new.get("convention"):
        conventions = (each.get("convention", "c") for each in (old, new))
        yield Finding("break", changed("calling convention", *conventions))
    before, after = ([each.partition(": ")[2] for each in side["params"]] for side in (old, new))
    if len(before) != len(after) or old.get("variadic") != new.get("variadic"):
        lists = (", ".join(a + ["..."] * b.get("variadic", 0)) for a, b in ((before, old), (after, new)))
        yield Finding("break", changed("parameters", *(f"({each})" for each in lists)))
        return

    old_names, new_names = parameter_names(old), parameter_names(new)
    # `copy(to, from)` and `copy(from, to)` have one type, and do the opposite.
    if old_names != new_names and sorted(old_names) == sorted(new_names) and all(old_names):
        orders = (f"({', '.join(each)})" for each in (old_names, new_names))
        yield Finding("break", changed("order of parameters", *orders))
        return
    yield from _nullability("result", "result", old, new)
    for index, (was, now) in enumerate(zip(old_names, new_names, strict=True)):
        number = str(index + 1)
        aspect = f"parameter {number}" + f" ({now})" * bool(now)
        yield from types.compare(aspect, before[index], after[index], "caller")
        yield from _nullability(aspect, number, old, new)
        if was and now and was != now:
            yield Finding("compatible", f"parameter {number} is renamed from {was} to {now}")
        least, needed = (each.get("bounds", {}).get(number) for each in (old, new))
        if least and needed and least != needed:
            yield Finding("break", changed(f"array length of {aspect}", least, needed))


def compare_variables(name: str, old: Facts, new: Facts, types: Types) -> Iterator[Finding]:
    yield from _symbols(name, old, new)
    yield from types.compare("type", old["type"], new["type"], "either")
    if old.get("const") != new.get("const"):
        yield (
            Finding("break", "is now const")
            if "const" in new
            else Finding("compatible", "is no longer const")
        )


def _symbols(name: str, old: Facts, new: Facts) -> Iterator[Finding]:
    was, now = old.get("symbol", name), new.get("symbol", name)
    if was == now:
        return
    if was and now:
        yield Finding("break", changed("symbol", was, now))
    elif was:
        yield Finding("break", "is no longer a plain exported symbol")
    else:
        yield Finding("compatible", "is now an exported symbol")


def _nullability(aspect: str, key: str, old: Facts, new: Facts) -> Iterator[Finding]:
    """An annotation where there was none only tells what was already so."""
    was, now = (each.get("nullable", {}).get(key) for each in (old, new))
    if None not in (was, now) and was != now:
        what = f"{aspect} may {'now' if now else 'no longer'} be null"
        yield Finding("break" if now == (key == "result") else "compatible", what)
