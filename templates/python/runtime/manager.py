"""Managers: scoped ownership of handles."""

import dataclasses
import itertools
import sys
import warnings
from collections import deque
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Protocol, Self, TypeVar, overload

from . import errors, graph
from .errors import ClosedError, HandleError
from .handles import Handle
from .threads import LOCK, ThreadState, local


class Closeable(Protocol):
    def close(self) -> object: ...


T = TypeVar("T")
C = TypeVar("C", bound=Closeable)
H = TypeVar("H", bound=Handle)

_serials = itertools.count()
# A context variable, so that tasks which share a thread do not share their scopes.
_scope: "ContextVar[Manager | None]" = ContextVar("scope", default=None)
innermost = _scope.get


def current_scope() -> "Manager | None":
    """Passes over scopes that have closed, in whatever order, and those of other threads."""
    scope = _scope.get()
    while scope and (scope._closed or scope._thread is not local.state):
        scope = scope._outer
    return scope


def unscoped(function: Callable[..., T], *arguments: object) -> T:
    token = _scope.set(None)
    try:
        return function(*arguments)
    finally:
        _scope.reset(token)


class Manager:
    """Owns handles, and closes them when it is closed. Managers form a tree, and any thread may use one."""

    _closed = True
    _parent: "Manager | None" = None
    _outer: "Manager | None" = None
    _thread: ThreadState | None = None

    def __init__(self) -> None:
        """Makes the root of a new tree."""
        self._serial = next(_serials)
        self._children: dict[int, Manager] = {}
        self._resources: dict[int, Closeable] = {}
        self._origins: dict[int, Manager | None] = {}
        self._capped = False
        self._history = graph.trace("Made")
        self._closed = False

    @classmethod
    def new_base_manager(cls) -> Self:
        """The same as `Manager()`."""
        return cls()

    @staticmethod
    def set_error_handler(handler: Callable[[BaseException], object] | None) -> None:
        """Sets what receives failures that have no caller, on any thread. With None they are logged."""
        errors.handler = handler

    @property
    def closed(self) -> bool:
        return self._closed

    def new_sub_manager(self) -> Self:
        """Makes a child, which is closed with this manager at the latest. It opens no scope."""
        child = type(self)()
        child._parent = self
        with LOCK:
            if self._closed:
                raise ClosedError("this Manager is closed")
            self._children[id(child)] = child
        return child

    @overload
    def scope(self) -> Self: ...

    @overload
    def scope(self, body: Callable[[Self], T]) -> T: ...

    def scope(self, body: Callable[[Self], T] | None = None) -> Self | T:
        """Makes a child that receives the results of this thread's calls until it is closed.

        Given a function, it runs that in the scope, keeps the handles that it returns, and closes the rest.
        """
        scope = self.new_sub_manager()
        scope._thread, scope._outer = local.state, current_scope()
        _scope.set(scope)
        if body is None:
            return scope
        with scope:
            result = body(scope)
            scope._promote(result, self, only_own=True)
            return result

    def ret(self, value: T) -> T:
        """Moves a handle, or those in collections and dataclasses, to the parent unless they are above."""
        if self._parent is None:
            raise HandleError("a base manager has no parent; use detach")
        self._promote(value, self._parent, only_own=False)
        return value

    def attach(self, resource: C) -> C:
        """Makes this manager close a handle, which leaves its old manager, or anything with `close`."""
        if not callable(getattr(resource, "close", None)):
            raise TypeError(f"a {type(resource).__name__} has no close method")
        with LOCK:
            self._check_accepts()
            if isinstance(resource, Handle):
                _check_movable(resource)
                self._check_escape([resource])
            elif isinstance(resource, Manager) and resource._parent:
                raise ValueError("a sub-manager cannot change its parent")
            self._take(resource)
        return resource

    def detach(self, resource: C) -> C:
        """Leaves a resource to the caller. A handle is then freed on its last reference."""
        with LOCK:
            if isinstance(resource, Handle):
                _check_movable(resource)
                if resource._manager in (self, None):
                    _leave(resource)
                    return resource
            elif self._resources.pop(id(resource), None) is not None:
                return resource
        raise ValueError("the resource does not belong to this manager")

    def temp_attach(self, handle: H) -> H:
        """Takes a handle until this manager closes, and then gives it back, or closes it if it cannot."""
        with LOCK:
            self._check_accepts()
            _check_movable(handle)
            origin = handle._manager
            if origin is not self:
                self._take(handle)
                self._origins[id(handle)] = origin
        return handle

    def cap(self) -> None:
        """Refuses further resources, to expose a leak into a long-lived manager. Children are allowed."""
        self._capped = True

    def close(self) -> None:
        """Closes the children and then the resources, newest first. Closing again does nothing.

        A failure does not stop the rest. The first is raised at the end, with the others as its notes.
        """
        errors.raise_first(self._close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self, _finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not self._closed and not self._parent and not _finalizing():
            unclosed = any(each._resources for each in self._tree())
            errors.report(self._close())
            if unclosed:
                warnings.warn(f"a Manager was never closed{self._history}", ResourceWarning, stacklevel=2)

    def _tree(self) -> "list[Manager]":
        """This manager and those below it, in the order of closing."""
        order, stack = [], [self]
        while stack:
            order.append(stack.pop())
            stack += reversed(list(order[-1]._children.values()))
        return order[::-1]

    def _close(self) -> list[BaseException]:
        with LOCK:
            tree = [] if self._closed else self._tree()
            for manager in tree:
                manager._closed = True
                manager._children = {}
            if self._parent:
                self._parent._children.pop(id(self), None)
        failures: list[BaseException] = []
        for manager in tree:
            while manager._resources:
                failures += manager._close_newest()
        if _scope.get() in tree:
            _scope.set(current_scope())
        return failures

    def _close_newest(self) -> list[BaseException]:
        due: deque[Handle] = deque()
        with LOCK:
            if not self._resources:
                return []
            key, resource = self._resources.popitem()
            if isinstance(resource, Handle):
                origin = self._origins.pop(key, self)
                if origin is None:
                    resource._manager = None
                elif origin._closed:
                    graph.close(resource, due)
                else:
                    origin._take(resource)
        if isinstance(resource, Handle):
            return graph.destroy(due, local.state)
        try:
            resource.close()
        except BaseException as error:
            return [error]
        return []

    def _check_accepts(self) -> None:
        if self._closed:
            raise ClosedError("this Manager is closed")
        if self._capped:
            raise HandleError("this Manager is capped, and takes nothing more")

    def _take(self, resource: Closeable) -> None:
        if isinstance(resource, Handle):
            graph.enlist(resource)
            _leave(resource)
            resource._manager = self
        self._origins.pop(id(resource), None)
        self._resources[id(resource)] = resource

    def _is_within(self, other: "Manager") -> bool:
        manager: Manager | None = self
        while manager and manager is not other:
            manager = manager._parent
        return manager is other

    def _check_escape(self, handles: list[Handle]) -> None:
        """Refuses where a manager below this one would close what the handles depend on."""
        moving = set(map(id, handles))
        for each in graph.dependencies(handles):
            if (
                id(each) not in moving
                and each.manager
                and each.manager is not self
                and each.manager._is_within(self)
            ):
                name = type(each).__name__
                raise HandleError(
                    f"the handle would outlive the {name} that it depends on; move both together"
                )

    def _promote(self, value: object, parent: "Manager", *, only_own: bool) -> None:
        found = _contents(value)
        with LOCK:
            tree = self._tree()
            moving: list[tuple[Manager | None, Closeable]] = []
            escaping = []
            for each in found:
                if not isinstance(each, Handle):
                    moving += [(one, one._resources[id(each)]) for one in tree if id(each) in one._resources]
                elif not each._owned:
                    escaping.append(each)
                elif each.manager in tree or not (
                    only_own or (each.manager and parent._is_within(each.manager))
                ):
                    _check_movable(each)
                    escaping.append(each)
                    moving.append((None, each))
            parent._check_escape(escaping)
            if moving:
                parent._check_accepts()
            for former, resource in moving:
                if former:
                    del former._resources[id(resource)]
                parent._take(resource)


def _leave(handle: Handle) -> None:
    if handle._manager:
        handle._manager._resources.pop(id(handle), None)
    handle._manager = None


def _check_movable(handle: Handle) -> None:
    if handle._closed:
        raise handle._closed_error()
    if not handle._owned:
        raise HandleError(f"this {type(handle).__name__} is borrowed, so it ends with its lender")


def _contents(value: object) -> list[object]:
    """The value and all that it holds in collections and dataclasses, to any depth."""
    found, seen = [value], {id(value)}
    for each in found:
        inner: list[object] = []
        if isinstance(each, Mapping):
            inner = [*each.keys(), *each.values()]
        elif isinstance(each, list | tuple | set | frozenset | deque):
            inner = list(each)
        elif dataclasses.is_dataclass(each) and not isinstance(each, type):
            inner = [getattr(each, field.name, None) for field in dataclasses.fields(each)]
        for item in inner:
            if id(item) not in seen:
                seen.add(id(item))
                found.append(item)
    return found
