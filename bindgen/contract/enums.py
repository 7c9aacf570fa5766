"""C enums, and groups of macros, as named values."""

from dataclasses import replace
from itertools import count

from bindgen.contract.matching import selected
from bindgen.contract.naming import Labels, TypeNames, label, shared_prefix
from bindgen.contract.rule import Rule, nearest
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model.api import EnumDef, EnumMember
from bindgen.model.header import Constant, Enum, Header


class Enums:
    """Those that the contract names, and any C enum from its first use."""

    def __init__(self, header: Header, names: TypeNames) -> None:
        self._header, self._names = header, names
        self._by_key: dict[str, EnumDef] = {}
        self._by_c_enum: dict[str, EnumDef] = {}
        self.by_name: dict[str, EnumDef] = {}
        self.c_names: dict[str, str] = {}
        self.declared: set[str] = set()
        self.closed: set[str] = set()

    def declare(self, key: str, rule: Rule) -> None:
        header = self._header
        target = c.resolved(header.typedefs[key].type) if key in header.typedefs else None
        enum = header.enums.get(target.name if isinstance(target, c.EnumType) else key)
        integers = [name for name, each in header.constants.items() if c.integer_of(each.type)]
        if "members" in rule:
            chosen = self._chosen(rule, "members", integers)
        elif enum:
            chosen = set(enum.members)
        else:
            selected(key, header.enums, rule, "enum, and it has no `members`, so no constants either")
            return
        chosen -= self._chosen(rule, "except", integers)
        if members := [header.constants[name] for name in integers if name in chosen]:
            self._by_key[key] = made = self._define(key, rule, members, enum)
            self.declared.add(made.name)
            if "closed" in rule:
                self.closed.add(made.name)

    def named(self, rule: Rule) -> EnumDef:
        """The enum that a value rule names."""
        key: str = rule["enum"]
        if (
            found := self._by_key.get(key)
            or self.by_name.get(key)
            or self.of_type(c.Alias(key, self._type(key)))
        ):
            return found
        known = [*self._by_key, *self._header.enums]
        raise rule.misfit("enum", f"there is no enum `{key}`", nearest(key, known, f"add [enums.{key}]"))

    def of_type(self, ctype: c.CType) -> EnumDef | None:
        """The enum that a type means without a rule: a C enum, or a typedef that [enums] names."""
        aliases = c.alias_names(ctype)
        for alias in aliases:
            if alias in self._by_key:
                return self._by_key[alias]
        plain = c.resolved(ctype)
        if not isinstance(plain, c.EnumType):
            return None
        if plain.name not in self._by_c_enum:
            enum, constants = self._header.enums[plain.name], self._header.constants
            members = [constants[name] for name in enum.members if name in constants]
            if not members:
                return None
            self._define(enum.name, Rule(), members, enum)
        return self._by_c_enum[plain.name]

    def _type(self, name: str) -> c.CType:
        if enum := self._header.enums.get(name):
            return c.EnumType(name, enum.integer)
        return self._header.typedefs[name].type if name in self._header.typedefs else c.Void()

    @staticmethod
    def _chosen(rule: Rule, key: str, names: list[str]) -> set[str]:
        known = dict.fromkeys(names)
        return {
            name for each in rule.each(key) for name in selected(each, known, rule, "integer constant", key)
        }

    def _define(self, key: str, rule: Rule, constants: list[Constant], enum: Enum | None) -> EnumDef:
        prefix = rule.get("strip_prefix", shared_prefix([each.name for each in constants]))
        labels = Labels()
        members = tuple(
            EnumMember(
                labels.fresh(label(each.name.removeprefix(prefix))), each.name, int(each.value), each.doc
            )
            for each in constants
        )
        if any(map(self._header.lacks, constants)):
            members = _apart(members, [self._header.lacks(each) for each in constants], flags="flags" in rule)
        integer = enum.integer if enum else _holding([each.value for each in members])
        made = EnumDef(self._names.of(key, rule), enum.doc if enum else "", integer, members, "flags" in rule)
        self.by_name[made.name] = made
        self.c_names[made.name] = enum.name if enum else key
        if enum:
            self._by_c_enum[enum.name] = made
        return made


def _apart(members: tuple[EnumMember, ...], absent: list[bool], *, flags: bool) -> tuple[EnumMember, ...]:
    """The members, of which those that this target lacks can be mistaken for no other."""
    taken = {each.value for each, lacking in zip(members, absent, strict=True) if not lacking}
    spare = (value for value in count(max([0, *taken]) % 2**30 + 1) if value not in taken)
    return tuple(
        replace(each, value=0 if flags else next(spare), absent=True) if lacking else each
        for each, lacking in zip(members, absent, strict=True)
    )


def _holding(values: list[int]) -> c.Int:
    for name, size, signed in (("int", 4, True), ("unsigned int", 4, False), ("long long", 8, True)):
        lowest = -(1 << (8 * size - 1)) if signed else 0
        if all(lowest <= value < lowest + (1 << 8 * size) for value in values):
            return c.Int(name, size, signed)
    return c.Int("unsigned long long", 8, False)


def admits(enum: EnumDef, value: e.Expr) -> e.Expr:
    """The condition that a value is a member, or made of members."""
    if enum.flags:
        mask = 0
        for member in enum.members:
            mask |= member.value
        return e.Binary("==", e.Binary("&", value, e.Number(mask)), value)
    distinct = {member.value: member.c_name for member in reversed(enum.members) if not member.absent}
    if not distinct:
        return e.Number(0)
    return e.joined("||", [e.Binary("==", value, e.Number(*each)) for each in sorted(distinct.items())])
