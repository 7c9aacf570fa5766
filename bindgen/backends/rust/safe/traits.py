"""What Rust's type system may assume of each handle type, given every use that the API makes of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from bindgen.lower.calls import parts
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import Api, SafeFunction
from bindgen.model.expr import HandlePath
from bindgen.model.slots import NEW_HANDLE, Input


def handles_in(api: Api, shape: shapes.Shape) -> Iterator[shapes.Handle]:
    return (part for part in parts(api, shape) if isinstance(part, shapes.Handle))


def is_const(ctype: c.CType) -> bool:
    plain = c.resolved(ctype)
    return isinstance(plain, c.Pointer) and plain.const


class Traits:
    """Sets of handle types, by their names in the API.

    - `bounded` have a lifetime parameter, for what they depend on. Among them, `retaining` can gain
      dependencies later, so theirs is invariant.
    - `wrapped` have none, yet some function gives one that depends on others: a `Dependent`.
    - `aliased` can have two owners, so that `&mut` proves nothing.
    - `lent_mutably` reach callbacks as a `RefMut`.
    - `linked` need to know their lender when they are borrowed.
    """

    def __init__(self, api: Api) -> None:
        self._api = api
        self._needs: dict[str, set[str]] = defaultdict(set)
        self._holds: dict[str, set[str]] = defaultdict(set)
        self._sometimes_needs: dict[str, set[str]] = defaultdict(set)
        self._lenders: dict[str, set[str]] = defaultdict(set)
        self._pinned: set[str] = set()
        self._running: set[str] = set()
        self.retaining: set[str] = set()
        self.keeping: set[str] = set()
        self.aliased: set[str] = set()
        self.exclusive: set[str] = set()
        self.owned = {name for name, each in api.handles.items() if each.free or each.allocated}
        for name, handle in api.handles.items():
            self._needs[name].update(map(self.named, handle.depends_on))
        for function in api.functions:
            self._study(function)

        self.bounded = {name for name, needs in self._needs.items() if needs}
        while gained := {name for name, held in self._holds.items() if held & self.bounded} - self.retaining:
            self.retaining |= gained
            self.bounded |= gained
        self.wrapped = set(self._sometimes_needs) - self.bounded
        for name in self.bounded:
            self._needs[name] |= self._sometimes_needs.get(name, set())
        needed = set(self.bounded)
        for each in (*self._needs.values(), *self._sometimes_needs.values()):
            needed |= each
        self.linked = self._closure(needed | self.keeping, lambda name: self._lenders[name])
        self.sync, self.send = self._threads()
        self.lent_mutably = self._lent_mutably()

    def named(self, name: str) -> str:
        """The API's name for a handle type that is given by either of its names."""
        handles = self._api.handles
        return name if name in handles else next(key for key, each in handles.items() if each.c_name == name)

    def _types(self, shape: shapes.Shape) -> set[str]:
        return {each.handle for each in handles_in(self._api, shape)}

    def at(self, function: SafeFunction, path: HandlePath) -> set[str]:
        """The types of the handles that a path leads to."""
        if path.via:
            return {self.named(path.via[-1])}
        return self._types(next(each.shape for each in function.arguments.inputs if each.name == path.param))

    def holder(self, function: SafeFunction, name: str) -> set[str]:
        if name != NEW_HANDLE:
            return self.at(function, HandlePath(name))
        made = (each for output in function.outputs for each in handles_in(self._api, output.shape))
        return {each.handle for each in made if isinstance(each.ownership, shapes.Owned)}

    def _study(self, function: SafeFunction) -> None:
        for given in function.arguments.inputs:
            self._study_input(function, given)
        for registration in function.arguments.registrations:
            if registration.holder and registration.lifetime == "handle":
                self.keeping |= self.holder(function, registration.holder)
        if function.arguments.registrations:
            self._running.update(*(self._types(each.shape) for each in function.arguments.inputs))
        for output in function.outputs:
            for made in handles_in(self._api, output.shape):
                if isinstance(made.ownership, shapes.Borrowed):
                    self._lenders[made.handle] |= self.at(function, made.ownership.lender)
                if not isinstance(made.ownership, shapes.Owned):
                    continue
                for path in made.ownership.dependencies:
                    self._sometimes_needs[made.handle] |= self.at(function, path)
                if made.ownership.retain:
                    self.aliased.add(made.handle)
                if (made.ownership.retain or made.ownership.guard) and not self._shared(made.handle):
                    guard = made.ownership.guard
                    self._pinned |= {made.handle, *(self.at(function, HandlePath(guard)) if guard else ())}

    def _study_input(self, function: SafeFunction, given: Input) -> None:
        types = self._types(given.shape)
        if (given.exclusive or given.invalidates) and not given.consumed:
            self.exclusive |= types
        for holder in self.holder(function, given.retained_by) if given.retained_by else ():
            self.keeping.add(holder)
            if given.consumed:
                self._holds[holder] |= types
            elif types and given.retained_by == NEW_HANDLE:
                self._sometimes_needs[holder] |= types
            elif types:
                self._needs[holder] |= types
                self.retaining.add(holder)

    def _shared(self, name: str) -> bool:
        return self._api.handles[name].threads == "shared"

    def _closure(self, names: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
        found, pending = set(names), list(names)
        while pending:
            new = set(step(pending.pop())) - found
            found |= new
            pending += new
        return found

    def _threads(self) -> tuple[set[str], set[str]]:
        """A handle shares the guard of what it depends on, so it leaves a thread only if that is `Sync`."""
        handles = self._api.handles
        pinned = self._closure(self._pinned, lambda name: self._needs[name])
        sync = set(filter(self._shared, handles))
        send = sync | {name for name in handles if handles[name].threads == "send" and name not in pinned}
        while True:
            stays = {name for name in send if not (self._needs[name] <= sync and self._holds[name] <= send)}
            alone = {name for name in sync if not self._sometimes_needs.get(name, set()) <= sync}
            if not stays and not alone:
                return sync, send
            sync, send = sync - stays - alone, send - stays

    def _lent_mutably(self) -> set[str]:
        """A callback may be lent the very handle whose call is running. Those it only gets to share."""
        running = self._closure(
            self._running,
            lambda name: (*self._needs[name], *(each for each in self.bounded if name in self._needs[each])),
        )
        return {
            each.handle
            for callback in self._api.callbacks.values()
            for argument in callback.arguments
            for each in handles_in(self._api, argument.shape)
            if isinstance(each.ownership, shapes.Lent) and each.handle in self.exclusive - self.aliased
            if each.handle not in running & self.owned
        }

    def clonable(self, name: str) -> bool:
        """Whether a second owner breaks none of the promises above."""
        tied = name in self.bounded | self.wrapped | self.keeping | self.exclusive
        return (
            bool(self._api.handles[name].retain) and not tied and (name in self.sync or name not in self.send)
        )
