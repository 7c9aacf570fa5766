"""Which handles depend on which, and the order in which they end.

A handle holds its dependencies strongly and its dependents weakly. A borrowed handle is a dependent of its
lender with no destructor. Closing marks a handle and its dependents at once; each is destroyed when no call
uses it and its dependents are gone. All but `destroy` need the lock. No walk recurses.

An owned, shared handle with no manager and no ties stays out of the graph, and holds a *ticket*: its pointer,
as an object that a quick call refers to for as long as C runs. `enlist` takes the ticket away, and learns
from whether it lives on that such calls are in flight.
"""

import traceback
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .cdata import ffi
from .errors import DEBUG, report
from .memory import address_of
from .threads import LOCK, Activation, Guard, ThreadState, local

if TYPE_CHECKING:
    from .handles import Handle


class Kept:
    """Something that must hear when the handle that keeps it is destroyed."""

    def outlive_holder(self) -> None:
        """Called before the destructor."""

    def holder_destroyed(self) -> None:
        """Called after it, or when this is replaced."""


# What C may use for as long as the process lasts.
FOREVER: dict[object, object] = {}
# The callbacks that C may call, by their keys.
REGISTERED: dict[int, Any] = {}
# The keys of those that it may call within any function.
UNBOUNDED: set[int] = set()
# The tickets that were taken away during a call, and whose they were.
_revoked: dict[int, tuple[object, "Handle"]] = {}


def enlist(handle: "Handle") -> None:
    """Brings a handle into the graph for good. Its quick calls in flight count as one call."""
    if handle._ticket is None:
        return
    handle._dependencies, handle._dependents, handle._brief, handle._kept = {}, {}, {}, {}
    handle._known = address_of(handle._ticket)
    handle._calls += 1
    handle._uses += 1
    watch = weakref.ref(handle._ticket, _returned)
    _revoked[id(watch)] = watch, handle
    handle._ticket = None


def _returned(watch: object) -> None:
    errno = ffi.errno
    with LOCK:
        _, handle = _revoked.pop(id(watch))
        handle._calls -= 1
        handle._uses -= 1
        closed = handle._closed
    if closed:
        report(destroy(deque([handle]), local.state))
    ffi.errno = errno


def trace(label: str) -> str:
    return f"\n{label} here:\n{''.join(traceback.format_stack())}" if DEBUG else ""


def dependents(handle: "Handle") -> list["Handle"]:
    """The handle and all that depend on it, depth first and newest first."""
    found: dict[int, Handle] = {}
    stack = [handle]
    while stack:
        each = stack.pop()
        if id(each) not in found:
            found[id(each)] = each
            stack += [one for ref in list(each._dependents.values()) if (one := ref()) is not None]
    return list(found.values())


def dependencies(handles: Iterable["Handle"]) -> Iterator["Handle"]:
    """The handles and all that they depend on, nearest first."""
    queue = deque(handles)
    seen = set(map(id, queue))
    while queue:
        each = queue.popleft()
        yield each
        for key, dependency in list(each._dependencies.items()):
            if key not in seen:
                seen.add(key)
                queue.append(dependency)


def link(handle: "Handle", dependency: "Handle") -> None:
    enlist(handle)
    enlist(dependency)
    handle._dependencies[id(dependency)] = dependency
    dependency._dependents[id(handle)] = weakref.ref(handle)


def unlink(handle: "Handle", dependency: "Handle", due: "deque[Handle]") -> None:
    del handle._dependencies[id(dependency)], dependency._dependents[id(handle)]
    if dependency._closed:
        due.appendleft(dependency)


def share_guards(handle: "Handle", guards: tuple[Guard, ...]) -> None:
    if guards:
        for each in dependents(handle):
            each._guards += tuple(guard for guard in guards if guard not in each._guards)


def close(handle: "Handle", due: "deque[Handle]") -> None:
    """Refuses new calls on the handle and its dependents, and queues them for `destroy`."""
    enlist(handle)
    for each in dependents(handle) if handle._dependents and not handle._closed else (handle,):
        if not each._closed:
            each._closed = True
            if DEBUG:
                each._history += trace("Closed")
            if each._manager:
                each._manager._resources.pop(id(each), None)
        due.append(each)


def destroy(due: "deque[Handle]", thread: ThreadState) -> list[BaseException]:
    """Destroys those that are ready, with this thread's mail, and returns the destructors' failures."""
    errors: list[BaseException] = []
    if LOCK._is_owned():
        thread.mailbox.extend(due)
        return errors
    while due or thread.mailbox:
        with LOCK:
            if not due:
                close(thread.mailbox.popleft(), due)
            handle = due.popleft()
            guards = handle._guards if handle._owned else ()
            if not _claim(handle, guards, thread):
                continue
        kept = [each for each in handle._kept.values() if isinstance(each, Kept)]
        for each in kept:
            each.outlive_holder()
        if handle._owned:
            _run_destructor(handle, thread, errors)
        for each in kept:
            each.holder_destroyed()
        with LOCK:
            for guard in guards:
                guard.release(due)
            _detach(handle, due)
        handle._kept = {}
    return errors


def _detach(handle: "Handle", due: "deque[Handle]") -> None:
    """Dependencies that nothing else holds come back as mail, so a long chain does not recurse."""
    handle._owner._brief.pop(id(handle), None)
    for dependency in list(handle._dependencies.values()):
        unlink(handle, dependency, due)
    handle._root, handle._destroyed = None, True


def _claim(handle: "Handle", guards: tuple[Guard, ...], thread: ThreadState) -> bool:
    """Whether this thread is to destroy the handle now. If not, what is in the way will offer it again."""
    if handle._claimed or handle._calls or handle._dependents:
        return False
    for guard in guards:
        if not guard.admits(thread):
            (guard.home.mailbox if guard.home else guard.waiting).append(handle)
            return False
    handle._claimed = True
    for guard in guards:
        guard.acquire(thread)
    return True


def _run_destructor(handle: "Handle", thread: ThreadState, errors: list[BaseException]) -> None:
    outer = thread.activation
    thread.activation = activation = Activation()
    try:
        handle._free()
    except BaseException as error:
        errors.append(error)
    finally:
        thread.activation = outer
    if activation.error:
        errors.append(activation.error)
