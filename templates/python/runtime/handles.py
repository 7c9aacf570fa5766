"""The base of every handle class."""

import sys
import weakref
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Self

from . import graph
from .cdata import ffi
from .errors import ClosedError, HandleError, raise_first, report
from .memory import address_of
from .threads import LOCK, Guard, local

if TYPE_CHECKING:
    from .manager import Manager


class Handle:
    """A native object, freed by `close`, at the end of a `with`, by its `Manager`, or on its last reference.

    A borrowed handle frees nothing, and ends with its lender.
    """

    _ctype: ClassVar[str] = "void *"
    _threads: ClassVar[Literal["confined", "send", "shared"]] = "send"
    _depends_on: ClassVar[tuple[str, ...]] = ()

    _address = 0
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

    _dependencies: dict[int, "Handle"]
    _dependents: dict[int, "weakref.ref[Handle]"]
    _brief: dict[int, "weakref.ref[Handle]"]
    _kept: dict[object, object]

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} comes from a function of the library, or from_raw")

    @classmethod
    def _wrap(cls, address: int) -> Self:
        handle = cls.__new__(cls)
        handle._dependencies, handle._dependents, handle._brief, handle._kept = {}, {}, {}, {}
        handle._history = graph.trace("Made")
        handle._address = address
        return handle

    @property
    def _owner(self) -> "Handle":
        # An overlay may give handles a length or `==`, so the runtime tests them only with `is`.
        return self if self._root is None else self._root

    def _free(self) -> None:
        """Calls the destructor."""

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
        thread = local.state
        due: deque[Handle] = deque()
        with LOCK:
            if self._owned and not self._closed:
                if any(guard.home not in (None, thread) for guard in self._guards):
                    raise self._thread_error()
                graph.close(self, due)
        raise_first(graph.destroy(due, thread))

    def __enter__(self) -> Self:
        if self._closed:
            raise self._closed_error()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self, _finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        # A managed handle can only be garbage together with its manager, which closes it in order.
        if self._address and not self._closed and not self._manager and not _finalizing():
            errno, thread = ffi.errno, local.state
            thread.mailbox.append(self)
            report(graph.destroy(deque(), thread))
            ffi.errno = errno

    def __reduce__(self) -> NoReturn:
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
    """The handle whose destructor ends this one's object, if there is one."""
    return handle._owner if handle is not None and handle._owner._owned else None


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
