"""Python callables that C can call.

C holds only a number for each registration, which is never used again, so a late call finds nothing
instead of freed memory.
"""

import itertools
import weakref
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from .cdata import backend, ffi
from .errors import report
from .graph import FOREVER, REGISTERED, UNBOUNDED, Kept
from .handles import Handle, owner_of
from .memory import address_of
from .threads import LOCK, Activation, local

Lifetime: TypeAlias = Literal["call", "once", "destroy", "handle", "forever"]

# One that a handle keeps is held weakly here, so that a callback may refer to its own handle.
_registered: "dict[int, Registration | weakref.ref[Registration]]" = REGISTERED
_keys = itertools.count(1)


class Callback(NamedTuple):
    kind: "CallbackType"
    function: Callable[..., object] | None


class CallbackType:
    """A type of C function.

    `run` takes a frame, the callable and C's arguments. `user_data` takes C's arguments, and `report` takes
    an exception's text before them. A `bounded` one is called only within certain functions, which
    the generated code knows.
    """

    def __init__(
        self,
        signature: str,
        run: Callable[..., object],
        *,
        user_data: Callable[..., int] | None = None,
        report: Callable[..., object] | None = None,
        on_error: float = 0,
        bounded: bool = False,
    ) -> None:
        self.bounded = bounded
        self.user_data = user_data
        self._signature = signature
        self._run = run
        self._report = report
        self._on_error = on_error
        self._entries: dict[int, Any] = {}

    def of(self, function: Callable[..., object] | None, name: str, *, optional: bool = False) -> Callback:
        if not callable(function) and not (optional and function is None):
            raise TypeError(f"{name} must be callable, not {type(function).__name__}")
        return Callback(self, function)

    def entry(self, slot: int, key: int) -> Any:
        """The function for C: one that all registrations share, or without user data one for this `key`."""
        if not self.user_data:
            return self._make_entry(slot, lambda *_: key)
        if slot not in self._entries:
            self._entries.setdefault(slot, self._make_entry(slot, self.user_data))
        return self._entries[slot]

    def _make_entry(self, slot: int, find: Callable[..., int]) -> Any:
        from .frame import Frame

        ctype = ffi.typeof(self._signature)
        fallback = None if ctype.result.kind == "void" else self._on_error

        def entry(*arguments: object) -> object:
            caller, registration = local.state.activation, None
            try:
                registration = _find(find(*arguments))
                if registration is None or (function := registration.functions[slot]) is None:
                    return fallback
                caller = caller or registration.call
                if caller and caller.error:
                    self._tell(caller.error, arguments)
                    return fallback
                with Frame() as call:
                    return self._run(call, function, *arguments)
            except BaseException as error:
                self._tell(error, arguments)
                _deliver(error, caller, registration)
                return fallback
            finally:
                if registration and registration.lifetime == "once":
                    registration.release()

        return backend.callback(ctype, entry, fallback)

    def _tell(self, error: BaseException, arguments: tuple[object, ...]) -> None:
        if self._report:
            try:
                text = backend.newp(
                    ffi.typeof("char[]"), (str(error) or repr(error)).encode("utf-8", "replace")
                )
                self._report(address_of(text), *arguments)
            except Exception as second:
                report([second])


class Registration(Kept):
    """Callables with one user data value, `key`, and one lifetime. If all are absent, every address is 0."""

    def __init__(self, lifetime: Lifetime, callbacks: tuple[Callback, ...], call: Activation) -> None:
        self.lifetime = lifetime
        self.functions = [each.function for each in callbacks]
        self.call: Activation | None = call
        self.key = next(_keys) if any(each is not None for each in self.functions) else 0
        self._closures = [
            None if function is None else kind.entry(slot, self.key)
            for slot, (kind, function) in enumerate(callbacks)
        ]
        self.entries = [0 if each is None else address_of(each) for each in self._closures]
        self._holder: weakref.ref[Handle] | None = None
        if self.key:
            _registered[self.key] = self
            if not all(each.kind.bounded for each in callbacks):
                UNBOUNDED.add(self.key)
            if lifetime != "call" and not all(each.kind.user_data for each in callbacks):
                FOREVER[object()] = self._closures  # Another thread may be about to call a replaced one.

    @property
    def destroy(self) -> int:
        """The address of the function that releases a key."""
        return address_of(_DESTROY) if self.key else 0

    def hold(self, holder: Handle | None, slot: str | None = None) -> None:
        """Once C has it, lets a handle keep it. It replaces the one that was in that handle's `slot`."""
        with LOCK:
            owner = owner_of(holder)
            kept = FOREVER if owner is None else owner._kept
            key = (0 if holder is None else holder._address, slot) if slot else self.key
            earlier = kept.pop(key, None)
            if self.key in _registered and (owner is not None or slot):
                kept[key] = self
                if owner is not None:
                    self._holder = weakref.ref(owner)
                    _registered[self.key] = weakref.ref(self)
        if isinstance(earlier, Registration):
            earlier.release()

    def release(self) -> None:
        with LOCK:
            _registered.pop(self.key, None)
            UNBOUNDED.discard(self.key)
            if self._holder and (holder := self._holder()) is not None:
                holder._kept.pop(self.key, None)
        self.functions = [None] * len(self.functions)

    def outlive_holder(self) -> None:
        with LOCK:
            if self.key in _registered:
                _registered[self.key] = self
            self._holder = None

    def holder_destroyed(self) -> None:
        if self.lifetime == "handle":
            self.release()


def _find(key: int) -> Registration | None:
    found = _registered.get(key)
    return found() if isinstance(found, weakref.ref) else found


def _deliver(error: BaseException, caller: Activation | None, registration: Registration | None) -> None:
    """Gives the exception to the enclosing call: this thread's, or the one that passed the callback."""
    with LOCK:
        waiting = caller is local.state.activation or (registration and registration.call is caller)
        if caller and waiting and not caller.error:
            caller.error = error
            return
    report([error])


def _destroy(key: int) -> None:
    if registration := _find(key):
        registration.release()


_DESTROY = backend.callback(ffi.typeof("void(uintptr_t)"), _destroy)
