"""Files that were rendered once for each target, sorted into those that are alike."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from bindgen.lower import Plan
from bindgen.model.platforms import Platform

_Key = TypeVar("_Key", bound=Hashable)


def platform_plans(plan: Plan) -> dict[Platform, Plan]:
    """Each target's own plan, for a package that has several."""
    return dict(zip(plan.api.library.platforms, plan.each, strict=True))


def grouped(values: Mapping[Platform, _Key]) -> dict[_Key, list[Platform]]:
    """The platforms that have each value, in the order of `targets`."""
    groups: dict[_Key, list[Platform]] = {}
    for platform, value in values.items():
        groups.setdefault(value, []).append(platform)
    return groups


def all_keys(tables: Iterable[Iterable[_Key]]) -> list[_Key]:
    """Every key once. One that the first table lacks comes after what it follows in its own."""
    order: list[_Key] = []
    for table in tables:
        known, added = set(order), dict[_Key | None, list[_Key]]()
        last: _Key | None = None
        for key in table:
            if key in known:
                last = key
            else:
                added.setdefault(last, []).append(key)
        order = [*added.get(None, ()), *(each for key in order for each in (key, *added.get(key, ())))]
    return order


def summarised(chosen: Sequence[Platform], everyone: Iterable[Platform]) -> list[str | Platform]:
    """The platforms, with a system's name in place of all of its own."""
    left_out = {each.system for each in everyone if each not in chosen}
    return list(dict.fromkeys(each if each.system in left_out else each.system for each in chosen))
