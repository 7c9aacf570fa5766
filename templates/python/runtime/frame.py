"""One safe call: what it pins, what it gives to C, and the handles that come back."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from . import graph
from .arguments import operand
from .callbacks import Callback, Lifetime, Registration
from .errors import HandleError, report
from .handles import Handle, owner_of
from .manager import Manager, current_scope
from .marshal import Scratch
from .memory import present
from .pins import Pins, Use
from .threads import LOCK, Activation, Guard, local

H = TypeVar("H", bound=Handle)

# One wrapper for each static object, so that its guard sees every thread.
_statics: dict[tuple[type[Handle], int], Handle] = {}


class _Effects:
    """What only some calls have."""

    def __init__(self) -> None:
        self.succeeded: bool | None = None
        self.consumed: list[tuple[Handle, bool]] = []
        self.registrations: list[Registration] = []
        self.undo: list[Callable[[deque[Handle]], object]] = []
        self.made: list[Handle] = []
        self.ending: list[Handle] = []


class Frame(Activation, Scratch, Pins):
    """Used in a `with`, whose end releases everything and raises a callback's exception."""

    _effects: _Effects | None = None

    def __init__(self, manager: Manager | None = None) -> None:
        Scratch.__init__(self)
        self.thread = local.state
        self.pinned = []
        self._manager = manager
        if manager is not None:
            if not isinstance(manager, Manager):
                raise TypeError(f"manager must be a Manager of this package, not {type(manager).__name__}")
            manager._check_accepts()

    def __enter__(self) -> Self:
        self._outer = self.thread.activation
        self.thread.activation = self
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        while self.afterwards:
            try:
                self.afterwards.pop()()
            except BaseException as error:
                self.error = self.error or error
        thread = self.thread
        thread.activation = self._outer
        due: deque[Handle] = deque()
        if self._effects:
            self._conclude(self._effects, kind, due)
        if self.pinned:
            with LOCK:
                self.unpin(due)
            self.pinned = []
        if due or thread.mailbox:
            report(graph.destroy(due, thread))
        self.release_memory()
        if self.error:
            context = self.error.__context__
            try:
                raise self.error
            finally:
                # The library's own failure followed from this exception, and would only hide its cause.
                self.error.__context__, context, self.error = context, None, None

    @property
    def effects(self) -> _Effects:
        self._effects = self._effects or _Effects()
        return self._effects

    # Before C is called. `settle` must follow the call.

    def operand(self, kind: type[H], value: object, name: str) -> H:
        """The handle, or for a number one that ends with the call."""
        handle = operand(kind, value, name)
        if handle is not value:
            self.effects.ending.append(handle)
        return handle

    def consume(self, handle: H, kind: type[H], name: str = "self", *, always: bool = False) -> int:
        address = self.pin(handle, kind, name, Use.CONSUMING)
        self.effects.consumed.append((handle, always))
        return address

    def register(self, lifetime: Lifetime, *callbacks: Callback) -> Registration:
        registration = Registration(lifetime, callbacks, self)
        self.effects.registrations.append(registration)
        return registration

    def depend(self, holder: Handle | None, dependency: Handle | None) -> None:
        """C keeps a pointer to `dependency` in `holder`. Should the call fail, this is undone."""
        if holder is None or dependency is None:
            return
        with LOCK:
            owner = holder._owner
            graph.enlist(owner)
            one_object = owner is dependency._owner and (dependency is holder or not dependency._fleeting)
            if one_object or id(dependency) in owner._dependencies:
                return
            names = f"this {type(holder).__name__} cannot hold a {type(dependency).__name__}"
            if any(each is owner for each in graph.dependencies([dependency])):
                raise HandleError(f"{names} that depends on it")
            if dependency._closed and not self.effects.succeeded:
                raise dependency._closed_error()
            gained = [guard for guard in dependency._guards if guard not in owner._guards]
            if gained and self._used_elsewhere(owner):
                raise HandleError(f"{names} while another call uses it")
            if not owner._owned:  # Nobody knows when C's object ends, so the dependency never does.
                graph.enlist(dependency)
                graph.FOREVER[id(dependency)] = dependency
                dependency._calls += 1
                return
            self._tie(owner, dependency)
            self.effects.undo.append(lambda due: graph.unlink(owner, dependency, due))

    def inherit(self, heir: Handle | None, consumed: Handle | None) -> None:
        """C is about to hand `consumed` to `heir`, which must be able to depend on all that it does."""
        for dependency in () if consumed is None else list(consumed._dependencies.values()):
            self.depend(heir, dependency)

    def keep(self, holder: Handle | None, address: int) -> None:
        """C keeps a pointer to this call's memory in `holder`. Should the call fail, this is undone."""
        if address:
            with LOCK:
                key, kept = object(), _kept_by(holder)
                kept[key] = self.blocks[address]
            self.effects.undo.append(lambda _: kept.pop(key))

    def keep_items(
        self, holder: Handle | None, address: int, handles: Iterable[Handle | None] | None
    ) -> None:
        self.keep(holder, address)
        for handle in handles or ():
            self.depend(holder, handle)

    # After it.

    def settle(self, succeeded: bool = True) -> None:
        effects = self.effects
        effects.succeeded = succeeded
        for handle, always in effects.consumed:
            if always or succeeded:
                with LOCK:
                    handle._owned = False
                    ended: deque[Handle] = deque()
                    graph.close(handle, ended)
                effects.ending += ended

    def bequeath(self, consumed: Handle | None, heir: Handle | None) -> None:
        """Passes what a consumed handle kept alive to the handle that took it over."""
        if consumed is None or consumed._owned:
            return
        with LOCK:
            owner, kept = owner_of(heir), _kept_by(heir)
            for each in consumed._kept.values():
                kept[object()] = each
                if kept is graph.FOREVER and isinstance(each, graph.Kept):
                    each.outlive_holder()
            consumed._kept = {}
            self.effects.undo.clear()  # C has it, even if the call failed.
            for dependency in list(consumed._dependencies.values()):
                if owner is not None and all(each is not owner for each in graph.dependencies([dependency])):
                    self._tie(owner, dependency)

    def own(
        self,
        kind: type[H],
        address: int,
        *dependencies: Handle | None,
        retain: bool = False,
        guard: Handle | None = None,
    ) -> H:
        handle = kind._wrap(present(address))
        if retain:
            handle._retain()
        if address in self.blocks:
            handle._kept[address] = self.blocks[address]
        handle._owned = True
        self.effects.made.append(handle)
        with LOCK:
            handle._guards = () if guard is None else guard._guards
            for dependency in dependencies:
                if dependency is not None:
                    self._tie(handle, dependency)
            handle._guards += self._own_guards(handle)
        return handle

    def borrow(self, kind: type[H], address: int, lender: Handle | None, *, brief: bool = False) -> H:
        if lender is None:
            return self.static(kind, address)
        handle = kind._wrap(present(address))
        with LOCK:
            root = handle._root = lender._owner
            handle._fleeting = brief or lender._fleeting
            self._tie(handle, lender)
            if brief:
                root._brief[id(handle)] = lender._dependents[id(handle)]
            if guards := self._own_guards(handle):
                # Its lender admits any thread. Every borrow of one object must meet at one guard.
                shared = root._kept.setdefault((kind, address), guards)
                handle._guards += shared if isinstance(shared, tuple) else ()
        return handle

    def lend(self, kind: type[H], address: int) -> H:
        """A callback's argument, for its thread alone, until it returns."""
        handle = kind._wrap(present(address))
        handle._fleeting, handle._guards = True, (Guard(self.thread),)
        self.effects.ending.append(handle)
        return handle

    def static(self, kind: type[H], address: int) -> H:
        if (kind, address) not in _statics:
            handle = kind._wrap(present(address))
            handle._guards = self._own_guards(handle)
            _statics.setdefault((kind, address), handle)
        found = _statics[kind, address]
        assert isinstance(found, kind)
        return found

    def discard(self) -> None:
        """Closes the handles made so far, when the call ends."""
        self.effects.ending += self.effects.made

    def _own_guards(self, handle: Handle) -> tuple[Guard, ...]:
        if handle._threads == "confined" and not any(guard.home for guard in handle._guards):
            return (Guard(self.thread),)
        return (Guard(),) if handle._threads == "send" and not handle._guards else ()

    def _tie(self, handle: Handle, dependency: Handle) -> None:
        graph.link(handle, dependency)
        graph.share_guards(handle, dependency._guards)
        if dependency._closed:  # Another thread closed it during this call.
            self.effects.ending.append(handle)

    def _used_elsewhere(self, owner: Handle) -> bool:
        """Whether another thread may be in a call on the owner or a dependent, under no guard of ours."""
        ours = [id(handle) for handle, *_ in self.pinned]
        return any(
            each._calls > ours.count(id(each))
            and not any(guard.holder is self.thread for guard in each._guards)
            for each in graph.dependents(owner)
        )

    def _conclude(self, effects: _Effects, kind: type[BaseException] | None, due: "deque[Handle]") -> None:
        if effects.succeeded is None and kind and not issubclass(kind, Exception):
            self.settle()  # Ctrl-C arrives just after C returns. A leak is better than a double free.
        with LOCK:
            for registration in effects.registrations:
                registration.call = None
            for undo in () if effects.succeeded else effects.undo:
                undo(due)
            if effects.made and not kind and not self.error:
                self._adopt(effects.made)
            for handle in [*effects.ending, *(effects.made if kind or self.error else ())]:
                graph.close(handle, due)
        for registration in effects.registrations:
            if registration.lifetime == "call" or not effects.succeeded:
                registration.release()
        self._effects = None

    def _adopt(self, made: list[Handle]) -> None:
        managers = (root._manager for _, root, *_ in self.pinned if root._manager)
        manager = (
            self._manager or current_scope() or max(managers, key=lambda each: each._serial, default=None)
        )
        if manager:
            try:
                manager._check_accepts()
            except HandleError as error:
                self.error = error
                return
            for handle in made:
                if not handle._closed and not handle._manager:
                    manager._take(handle)
        else:
            for handle in made:
                handle._issue_ticket()


def _kept_by(holder: Handle | None) -> dict[object, object]:
    owner = owner_of(holder)
    return graph.FOREVER if owner is None else owner._kept


def give(handle: H, kind: type[H]) -> int:
    """Closes a handle without its destructor, and gives its address to C. What it kept lasts for ever."""
    with Frame() as call:
        address = call.consume(handle, kind, "the handle")
        call.settle()
        call.bequeath(handle, None)
    return address
