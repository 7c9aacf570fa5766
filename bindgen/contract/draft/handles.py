"""Which types are handles, and which function frees each."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.guess import Section, Values
from bindgen.contract.draft.survey import Call, Survey, Value, is_const, is_void, pointee, record_of
from bindgen.model import ctype as c

_STATES = v.among("state ctx context")
_FILLERS = v.among("handle object obj ex all")
_LINKS = v.among("parent next prev children owner")
# What the first does to an existing object, the second undoes, and the object lives on.
_UNDONE_BY = {"open": "close", "init": "close", "acquire": "release", "lock": "release", "claim": "release"}
_MANY_KINDS = 5


@dataclass(eq=False)
class Handle:
    """A type that functions point to, under any of its `names`. `links` are the structs that it points to."""

    key: str
    opaque: bool
    linked: bool
    links: frozenset[str]
    tag: str
    names: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    takers: list[tuple[Call, Value]] = field(default_factory=list)
    givers: list[tuple[Call, Value]] = field(default_factory=list)
    free: Call | None = None
    retain: Call | None = None
    starter: Call | None = None

    @property
    def is_given(self) -> bool:
        """Whether the library hands out pointers through which it can be changed."""
        return any(not is_const(given_type(value)) for _, value in self.givers)

    def rest(self, call: Call, verbs: frozenset[str]) -> list[str]:
        """The words of a function's name that are neither these verbs nor the type's."""
        joined = f"{self.key} {self.tag}".lower()
        others = (word for word in call.words if word not in verbs | self.words | _FILLERS)
        initials = {word[0] for word in self.words}
        return [word for word in others if word not in initials and (len(word) < 3 or word not in joined)]

    def alias(self, ctype: c.CType) -> str:
        """The other name that a pointer's type has for the struct, which may mean another kind of object."""
        own = next(iter(c.alias_names(pointee(ctype) or ctype)), self.key)
        return (
            own if own not in (self.key, self.tag) and not own.startswith(self.key.removesuffix("_t")) else ""
        )


def given_type(value: Value) -> c.CType:
    """The type of what C gives as a result, or through a parameter."""
    return (value.position and value.target) or value.type


class Handles:
    """`pointed` has every type that functions point to, and `found` those that are handles."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.pointed: dict[str, Handle] = {}
        for call in survey.calls.values():
            for value in (call.result, *call.params):
                if value.position and (taken := self._note(value.type)):
                    taken.takers.append((call, value))
                elif given := self._note(given_type(value)):
                    given.givers.append((call, value))
        for each in self.pointed.values():
            each.free = _destructor(each)
            each.starter = _starter(each)
            each.retain = _retainer(each)
            if not each.free:
                each.free, each.retain = _put_and_get(each)
        self.found = {name: each for name, each in self.pointed.items() if self._is_handle(name, each)}

    def of(self, ctype: c.CType | None) -> Handle | None:
        return self.found.get(_identity(ctype)) if ctype else None

    def arguments(self, call: Call) -> list[tuple[Value, Handle]]:
        return [
            (each, found)
            for each in call.params
            if (found := self.of(each.type)) and found.starter is not call
        ]

    def is_context(self, handle: Handle) -> bool:
        """Whether it is what other things are made in, and so not what they take over."""
        return (
            bool(handle.words & v.CONTEXTS or not handle.words) or len(self._made_from[handle]) >= _MANY_KINDS
        )

    @cached_property
    def nouns(self) -> frozenset[str]:
        """The words that name handles, and so are no verbs in this library."""
        found = {word for each in self.found.values() for word in each.words}
        return frozenset(found | ({"ref"} if "reference" in found else set()))

    def sections(self) -> list[Section]:
        return [_section(each, self._survey.prefix) for each in self.found.values()]

    @cached_property
    def _made_from(self) -> dict[Handle, set[Handle]]:
        made: dict[Handle, set[Handle]] = defaultdict(set)
        for child in self.found.values():
            for call, _ in child.givers:
                for _, parent in self.arguments(call)[:1] if child.free else ():
                    made[parent].add(child)
        return made

    def _note(self, ctype: c.CType) -> Handle | None:
        header, identity = self._survey.header, _identity(ctype)
        if not identity or not (target := pointee(ctype)):
            return None
        names = [*c.alias_names(target)[-1:], *c.alias_names(ctype)[-1:], identity]
        if identity not in self.pointed:
            record = header.records.get(record_of(target) or "")
            fields = [each for each in header.members(record) if pointee(each.type)] if record else []
            links = frozenset(filter(None, (record_of(pointee(each.type)) for each in fields)))
            linked = identity in links or any(each.name in _LINKS for each in fields)
            key = next(
                (name for name in _usual_names(identity) if self._is_name_of(name, identity)), names[0]
            )
            self.pointed[identity] = Handle(key, not (record and record.layout), linked, links, identity)
            self.pointed[identity].words = set(self._survey.words(key)) - set(v.parts(self._survey.prefix))
        self.pointed[identity].names |= {*names, *c.alias_names(target)}
        return self.pointed[identity]

    def _is_name_of(self, name: str, identity: str) -> bool:
        typedef = self._survey.header.typedefs.get(name)
        return typedef is not None and record_of(typedef.type) == identity

    def _is_handle(self, identity: str, handle: Handle) -> bool:
        header = self._survey.header
        declared = header.records.get(identity) or header.typedefs[identity]
        if identity not in header.records:
            generic = v.among("void voidp voidpf pointer gpointer data buffer mem memory")
            return bool(
                handle.free
                and handle.givers
                and not set(v.parts(identity)) & generic
                and "ptr" not in identity.lower()
            )
        if declared.location.file not in header.files:
            return handle.opaque and bool(handle.free)
        return handle.opaque or handle.is_given or bool(handle.starter)


def _identity(ctype: c.CType) -> str:
    """The struct that a pointer points to, or the typedef that makes a `void *` a type of its own."""
    target = pointee(ctype)
    if target and is_void(target):
        return next(iter(c.alias_names(target) or c.alias_names(ctype)), "")
    return record_of(target) or ""


def _alone(handle: Handle) -> list[Call]:
    return [call for call, _ in handle.takers if len(call.params) == 1]


def _destructor(handle: Handle) -> Call | None:
    """The function that takes only this type, and whose name adds nothing to a verb and the type's own."""
    made = [set(call.words) for call, _ in handle.givers if call.has(v.MAKES)]
    exact, paired = [], []
    for call in _alone(handle):
        verb = call.has(v.DESTRUCTORS)
        if not verb or "__" in call.name or handle.alias(call.params[0].type):
            continue
        if call.result.target and not (verb == "unref" and _gives_its_own(call)):
            continue
        rest = set(handle.rest(call, frozenset([verb])))
        if not rest:
            exact.append(call)
        elif any(each >= rest for each in made):
            paired.append(call)
    if not exact and len({frozenset(handle.rest(each, frozenset(v.DESTRUCTORS))) for each in paired}) > 1:
        return None

    undoing = {
        undoer
        for call, value in handle.takers
        for doer, undoer in _UNDONE_BY.items()
        if value.position == 1 and call.has((doer,)) and not handle.rest(call, frozenset([doer]))
        if not call.result.target
    }

    def rank(call: Call) -> tuple[bool, bool, int, int]:
        verb = call.has(v.DESTRUCTORS)
        of_contents = verb == "dispose" and not handle.is_given
        return (
            call.deprecated,
            verb in undoing,
            -1 if of_contents else v.DESTRUCTORS.index(verb),
            len(call.name),
        )

    return min(exact or paired, key=rank, default=None)


def _retainer(handle: Handle) -> Call | None:
    if not handle.free or not handle.free.has(("unref", "decref", "release", "free", "destroy")):
        return None
    # Where the verb comes first, as in `ref_device`, only an `unref` shows that it is no noun.
    anywhere = handle.free.has(("unref", "decref"))
    counting = (call for call in _alone(handle) if v.RETAINS & set(call.words[0 if anywhere else -1 :]))
    fitting = (call for call in counting if not call.result.target or _gives_its_own(call))
    return next((call for call in fitting if not handle.rest(call, v.RETAINS | {"up", "add", "inc"})), None)


def _gives_its_own(call: Call) -> bool:
    return _identity(call.result.type) == _identity(call.params[0].type)


def _put_and_get(handle: Handle) -> tuple[Call | None, Call | None]:
    """The pair that counts references as Linux does: `get` gives back its argument, and `put` drops it."""
    named = {
        call.words[-1]: call
        for call in _alone(handle)
        if call.words and not handle.rest(call, frozenset(call.words[-1:]))
    }
    put, get = named.get("put"), named.get("get")
    return (put, get) if put and get and _gives_its_own(get) and not put.result.target else (None, None)


def _starter(handle: Handle) -> Call | None:
    """The function that prepares a struct of the caller's, which has a destructor or is a state."""
    if handle.opaque or handle.is_given or not (handle.free or handle.words & _STATES):
        return None
    verbs = v.among("init initialize")
    starters = (call for call, value in handle.takers if value.position == 1 and not value.const)
    return next((call for call in starters if call.has(verbs) and not handle.rest(call, verbs)), None)


def _section(handle: Handle, prefix: str) -> Section:
    # Without the prefix, `foo_t` would be a class named `T`.
    values: Values = {"name": prefix.rstrip("_").capitalize()} if handle.key == f"{prefix}t" else {}
    evidence = "Its fields are hidden" if handle.opaque else "The library hands out pointers to it"
    if handle.starter:
        values["allocated"], evidence = True, f"`{handle.starter.name}` prepares one that the caller provides"
    if handle.free:
        values["free"] = handle.free.name
        evidence += f", and `{handle.free.has((*v.DESTRUCTORS, 'put'))}` names its destructor"
    else:
        evidence += ", and no function is plainly its destructor"
    if handle.retain:
        values["retain"] = handle.retain.name
        evidence += f"; `{handle.retain.has(v.RETAINS) or 'get'}` adds a reference"
    return Section("handles", handle.key, values, evidence)


def _usual_names(tag: str) -> list[str]:
    """What a struct's own typedef is commonly called, as others may stand for special uses of it."""
    bare = re.sub(r"_(?:s|st|struct)$", "", tag.strip("_"))
    return [bare, f"{bare}_t"]
