"""The base of every handle class."""

import sys
import weakref
from collections import deque
from collections.abc import Callable
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from . import graph
from .cdata import backend, ffi
from .errors import DEBUG, ClosedError, HandleError, raise_first, report
from .graph import UNBOUNDED
from .memory import address_of, present
from .threads import LOCK, Guard, local

if TYPE_CHECKING:
    from .manager import Manager

_NOTHING: Any = MappingProxyType({})
_new, _references, _locked = object.__new__, sys.getrefcount, LOCK._is_owned
_get_errno, _set_errno = backend.get_errno, backend.set_errno


class Handle:
    """A native object, freed by `close`, at the end of a `with`, by its `Manager`, or on its last reference.

    A borrowed handle frees nothing, and ends with its lender.
    """

    _ctype: ClassVar[str] = "void *"
    _threads: ClassVar[Literal["confined", "send", "shared"]] = "send"
    _depends_on: ClassVar[tuple[str, ...]] = ()
    _ticketed: ClassVar[bool] = False
    _makers: ClassVar[dict[str, Callable[..., Any]]] = {}  # What makes one from each kind of number.

    _ticket: Any = None
    _known = 0  # The address, where there is no ticket.
    _owned = False  # The destructor is ours to run.
    _fleeting = False  # It can end while its owner lasts.
    _root: "Handle | None" = None  # The owner that it is borrowed from, through any number of lenders.
    _manager: "Manager | None" = None
    _guards: tuple[Guard, ...] = ()
    _history = ""

    _closed = False
    _claimed = False
    _destroyed = False
    _calls = 0

    # These count the calls on an owner and on all that is borrowed from it.
    _uses = 0
    _visits = 0
    _exclusive = False
    _consuming = False

    _dependencies: dict[int, "Handle"] = _NOTHING
    _dependents: dict[int, "weakref.ref[Handle]"] = _NOTHING
    _brief: dict[int, "weakref.ref[Handle]"] = _NOTHING
    _kept: dict[object, object] = _NOTHING

    def __new__(cls, *_: Any, **__: Any) -> Self:
        raise TypeError(f"a {cls.__name__} comes from a function of the library, or from_raw")

    @classmethod
    def _wrap(cls, address: int) -> Self:
        handle = _new(cls)
        handle._dependencies, handle._dependents, handle._brief, handle._kept = {}, {}, {}, {}
        handle._history = graph.trace("Made")
        handle._known = address
        return handle

    @classmethod
    def _own(cls, ticket: Any) -> Self:
        """The result of a quick call."""
        if not ticket:
            present(0)
        handle = _new(cls)
        handle._ticket = ticket
        handle._owned = True
        if DEBUG:
            handle._history = graph.trace("Made")
        return handle

    def _issue_ticket(self) -> None:
        """For a new handle with no manager."""
        tied = self._dependencies or self._dependents or self._kept or self._guards
        if self._ticketed and not tied and not self._closed:
            self._ticket = ffi.cast(self._ctype, self._known)

    @property
    def _address(self) -> int:
        ticket = self._ticket
        return self._known or (0 if ticket is None else address_of(ticket))

    @property
    def _owner(self) -> "Handle":
        # An overlay may give handles a length or `==`, so the runtime tests them only with `is`.
        return self if self._root is None else self._root

    def _free(self) -> None:
        """Calls the destructor."""

    def _drop(self, ticket: Any) -> None:
        """Calls the destructor of a handle that kept its ticket to the end."""
        self._known = address_of(ticket)
        self._free()

    def _retain(self) -> None:
        """Adds a reference."""

    @classmethod
    def from_raw(cls, pointer: Any, *dependencies: "Handle", manager: "Manager | None" = None) -> Self:
        """Takes ownership of a pointer from the raw layer, given the handles that it must not outlive."""
        from .frame import Frame

        if not (address := address_of(pointer)):
            raise ValueError(f"a {cls.__name__} cannot be null")
        with Frame(manager) as call:
            for dependency in dependencies:
                call.pin(dependency, Handle, "a dependency")
            with LOCK:
                given = {type(each).__name__ for each in graph.dependencies(dependencies)}
            if missing := [name for name in cls._depends_on if name not in given]:
                raise TypeError(f"a {cls.__name__} needs the {missing[0]} that it depends on")
            return call.own(cls, address, *dependencies)

    def as_raw(self) -> Any:
        """The pointer, for the raw layer. Keep this handle open and referenced while you use it."""
        if self._closed:
            raise self._closed_error()
        return ffi.cast(self._ctype, self._address)

    def into_raw(self) -> Any:
        """Closes the handle without freeing the object, and gives the pointer for the caller to free."""
        from .frame import give

        return ffi.cast(self._ctype, give(self, Handle))

    @property
    def closed(self) -> bool:
        """Whether it has been closed or consumed, or its borrow has ended."""
        return self._closed

    @property
    def manager(self) -> "Manager | None":
        """The manager that will close it."""
        return None if self._closed else self._manager

    def close(self) -> None:
        """Closes the handles that depend on this one, then frees the object.

        It never waits: if calls are in flight, the last to return frees it. Closing again, or closing a
        borrowed handle, does nothing.
        """
        if (
            self._ticket is not None
            and not (UNBOUNDED or local.state.mailbox)
            and (ticket := self._surrender()) is not None
        ):
            self._drop(ticket)
            return
        thread = local.state
        due: deque[Handle] = deque()
        with LOCK:
            if self._owned and not self._closed:
                if any(guard.home not in (None, thread) for guard in self._guards):
                    raise self._thread_error()
                graph.close(self, due)
        raise_first(graph.destroy(due, thread))

    def _surrender(self) -> Any:
        """Closes the handle and gives its ticket, unless a call is using it."""
        if _locked() or DEBUG:
            return None
        with LOCK:
            if self._calls:
                return None
            held, self._ticket = [self._ticket], None
            if _references(held[0]) != 2:
                self._ticket = held.pop()
                return None
            self._closed = self._claimed = True
            return held.pop()

    def __enter__(self) -> Self:
        if self._closed:
            raise self._closed_error()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self, _finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if _finalizing():
            return
        # Another finalizer may have revived the handle, and put it to use.
        if _references(self._ticket) == 2 and not (self._calls or UNBOUNDED or _locked()):
            ticket, self._ticket = self._ticket, None
            self._closed = True
            errno = _get_errno()
            try:
                self._drop(ticket)
            except Exception as error:
                report([error])
            _set_errno(errno)
        # A managed handle can only be garbage together with its manager, which closes it in order.
        elif self._address and not self._closed and not self._manager:
            errno, thread = ffi.errno, local.state
            thread.mailbox.append(self)
            report(graph.destroy(deque(), thread))
            ffi.errno = errno

    def __reduce__(self) -> str | tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {'closed' if self._closed else hex(self._address)}>"

    def _closed_error(self) -> ClosedError:
        state = "is no longer lent" if self._fleeting else "is closed"
        return ClosedError(f"this {type(self).__name__} {state}{self._history}")

    def _thread_error(self) -> HandleError:
        confined = any(guard.home for guard in self._guards)
        return HandleError(
            f"this {type(self).__name__} is {'confined to' if confined else 'in use by'} another thread"
        )


def owner_of(handle: Handle | None) -> Handle | None:
    """The handle whose destructor ends this one's object, if there is one. It needs the lock."""
    if handle is None or not handle._owner._owned:
        return None
    graph.enlist(handle._owner)
    return handle._owner


def _find(handle: Handle | None, via: tuple[type[Handle], ...]) -> Handle | None:
    with LOCK:
        for kind in via:
            above = graph.dependencies(() if handle is None else list(handle._dependencies.values()))
            handle = next((each for each in above if isinstance(each, kind)), None)
    return handle


def ancestor(handle: Handle | None, *via: type[Handle]) -> Handle | None:
    """What a pinned handle depends on, through each class in turn. Where that is unknown, the handle."""
    found = _find(handle, via)
    return handle if found is None else found


def ancestor_address(handle: Handle | None, *via: type[Handle]) -> int:
    found = _find(handle, via)
    return 0 if found is None else found._address
