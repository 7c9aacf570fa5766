"""The handles that one call uses, which stay alive and to itself until it ends."""

from collections import deque
from enum import Enum, auto
from typing import TypeVar

from . import graph
from .errors import HandleError, report
from .handles import Handle
from .threads import LOCK, Guard, ThreadState

H = TypeVar("H", bound=Handle)


class Use(Enum):
    ORDINARY = auto()
    ANY_THREAD = auto()
    EXCLUSIVE = auto()
    CONSUMING = auto()


_ORDINARY, _ANY_THREAD, _EXCLUSIVE, _CONSUMING = Use


class Pins:
    """Each method takes a handle that must be of class `kind`, and gives its address."""

    thread: ThreadState
    pinned: list[tuple[Handle, Handle, Use, tuple[Guard, ...]]]

    def pin(self, handle: H, kind: type[H], name: str = "self", use: Use = _ORDINARY) -> int:
        if not isinstance(handle, kind):
            raise TypeError(f"{name} must be a {kind.__name__}, not {type(handle).__name__}")
        thread = self.thread
        with LOCK:
            if handle._closed:
                raise handle._closed_error()
            root = handle._owner
            if use is _ANY_THREAD:
                if root._consuming:
                    raise _in_use(handle)
                guards: tuple[Guard, ...] = ()
                root._visits += 1
            else:
                if use is not _ORDINARY:
                    graph.enlist(root)
                guards = handle._guards
                for guard in guards:
                    if not guard.admits(thread):
                        raise handle._thread_error()
                if root._exclusive or (use is not _ORDINARY and root._uses):
                    raise _in_use(handle)
                if use is _CONSUMING:
                    _check_consumable(handle)
                    root._consuming = True
                for guard in guards:
                    guard.acquire(thread)
                root._uses += 1
                root._exclusive = use is not _ORDINARY
            handle._calls += 1
            self.pinned.append((handle, root, use, guards))
            if handle._closed:  # A finalizer or a signal handler has run since the first test.
                raise handle._closed_error()
        return handle._address

    def pin_any_thread(self, handle: H, kind: type[H], name: str = "self") -> int:
        fleeting = isinstance(handle, Handle) and handle._fleeting
        return self.pin(handle, kind, name, _ORDINARY if fleeting else _ANY_THREAD)

    def pin_exclusive(self, handle: H, kind: type[H], name: str = "self") -> int:
        return self.pin(handle, kind, name, _EXCLUSIVE)

    def pin_invalidating(self, handle: H, kind: type[H], name: str = "self") -> int:
        """Also ends the brief borrows of its owner, but for this handle and its lenders."""
        address = self.pin(handle, kind, name, _EXCLUSIVE)
        brief = handle._owner._brief
        if brief:
            due: deque[Handle] = deque()
            with LOCK:
                spared = set(map(id, graph.dependencies([handle])))
                ended = [
                    each
                    for ref in list(brief.values())
                    if (each := ref()) is not None and id(each) not in spared
                ]
                for each in ended:
                    graph.close(each, due)
            report(graph.destroy(due, self.thread))
            if not all(each._destroyed for each in ended):
                raise HandleError(f"a handle that depends on the contents of this {kind.__name__} is in use")
        return address

    def unpin(self, due: "deque[Handle]") -> None:
        """Needs the lock."""
        for handle, root, use, guards in self.pinned:
            handle._calls -= 1
            if use is _ANY_THREAD:
                root._visits -= 1
            else:
                root._uses -= 1
                if use is not _ORDINARY:
                    root._exclusive = root._consuming = False
            for guard in guards:
                guard.release(due)
            if handle._closed:
                due.append(handle)


def _in_use(handle: Handle) -> HandleError:
    return HandleError(f"this {type(handle).__name__} is in use, and one of the two calls needs it to itself")


def _check_consumable(handle: Handle) -> None:
    if not handle._owned:
        raise HandleError(f"this {type(handle).__name__} is borrowed, so it cannot be given away")
    if handle._visits:
        raise _in_use(handle)
    if any(each._owned for each in graph.dependents(handle)[1:]):
        raise HandleError(f"this {type(handle).__name__} has open handles that depend on it")
