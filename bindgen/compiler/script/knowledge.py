"""What is known of a program's types. It only grows, and the code is compiled again until it stops."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import cast

from bindgen.compiler.script.joining import alike, bounded, is_tuple, join, join_all, sites_of
from bindgen.compiler.script.types import (
    ANY,
    FLOAT,
    INT,
    NEVER,
    Container,
    Dict,
    Type,
    members,
    parts,
    python_class,
    union,
    with_parts,
)


class Knowledge:
    """Where an int has given way to a float, what was learnt from the int is too wide. So `floats` lists
    those places, and all else is then learnt afresh.
    """

    def __init__(self, floats: Iterable[tuple[Hashable, Hashable]] = ()) -> None:
        self.version = 0
        self.floats = set(floats)
        # The parts of containers that this pass has asked to widen.
        self.misfits: dict[tuple[Hashable, int], None] = {}
        self._types: dict[Hashable, dict[Hashable, Type]] = defaultdict(dict)
        for subject, key in self.floats:
            self._types[subject][key] = FLOAT

    def about(self, subject: Hashable) -> dict[Hashable, Type]:
        """In the order that they were learnt."""
        return self._types[subject]

    def get(self, subject: Hashable, key: Hashable = None) -> Type:
        return self._types[subject].get(key, NEVER)

    def learn(self, subject: Hashable, key: Hashable, type_: Type, exact: bool = False) -> Type:
        known = self._types[subject]
        old = known.get(key)
        new = join(old or NEVER, type_, exact)
        if new is not old and (old is None or new != old or sites_of(new) != sites_of(old)):
            if old == INT and new == FLOAT:
                self.floats.add((subject, key))
            known[key] = new
            self.version += 1
        return known[key]

    def note(self, subject: Hashable, key: Hashable) -> None:
        """A fact with no type."""
        self.learn(subject, key, NEVER)

    def _held(self, type_: Container, site: Hashable) -> list[Type]:
        return [join(part, self.get(site, at), exact=True) for at, part in enumerate(parts(type_))]

    def sited(self, type_: Container, site: Hashable) -> Type:
        """The type of a container that is made at `site`, given what is stored in it later."""
        site = site, python_class(type_).__name__
        held = self._held(type_, site)
        for at in range(len(held)):
            if (site, at) in self.about("declared float"):
                held[at] = union(*(FLOAT if each == INT else each for each in members(held[at])))
        return with_parts(replace(type_, sites=frozenset([site])), held)

    def hidden_defaults(self) -> list[Type]:
        """The types of the defaultdicts and Counters that a dynamic value may be, as they are made now."""
        made = cast("Iterable[tuple[Dict, Hashable]]", self.about("dynamic with default"))
        found = (bounded(with_parts(type_, self._held(type_, site))) for type_, site in made)
        return list(dict.fromkeys(found))

    def current(self, type_: Type) -> Type:
        """An empty container with what has been stored in it since it was made."""
        if not isinstance(type_, Container) or NEVER not in parts(type_):
            return type_
        held = [
            join_all(self.get(site, at) for site in type_.sites) if part == NEVER else part
            for at, part in enumerate(parts(type_))
        ]
        return with_parts(type_, held)

    def store(self, container: Container, part: int, type_: Type, declared: bool = False) -> None:
        """A container that is `declared` to hold floats makes floats of ints."""
        for site in container.sites:
            self.learn(site, part, type_, exact=True)
            if declared and FLOAT in members(type_) and INT not in members(type_):
                self.note("declared float", (site, part))

    def widen(self, type_: Type, wanted: Type, only_empty: bool = False) -> None:
        """Has the containers of a type made as `wanted` has them, from the next pass on."""
        for member in members(type_):
            targets = [
                each
                for each in members(wanted)
                if each == ANY or alike(member, each) or (is_tuple(member) and is_tuple(each))
            ]
            if not targets or (member in targets and wanted != ANY):
                continue
            sites = member.sites if isinstance(member, Container) else frozenset()
            target = max(targets, key=lambda each: isinstance(each, Container) and bool(each.sites & sites))
            for at, part in enumerate(parts(member)):
                goal = (
                    ANY
                    if target == ANY
                    else parts(target)[min(at, len(parts(target)) - 1)]
                    if parts(target)
                    else NEVER
                )
                self.widen(part, goal, only_empty)
                if not isinstance(member, Container) or goal in (part, NEVER):
                    continue
                if part == NEVER or not (only_empty or goal == ANY):
                    self.store(member, at, goal, declared=part != NEVER)
                if not only_empty and goal != ANY and not is_tuple(member):
                    self.misfits.update(dict.fromkeys((site, at) for site in member.sites))

    def make_misfits_dynamic(self) -> None:
        """For when nothing more is learnt. A container that still has not the wanted type would be copied."""
        for site, part in self.misfits:
            self.learn(site, part, ANY)
