"""What each thread is doing, and the guards that admit one thread at a time."""

import threading
from collections import deque
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .handles import Handle

# Guards the state of every handle, guard and manager. It is never held across C or the user's code. A
# finalizer can run anywhere, so it is re-entrant, and a thread that holds it puts off destructors.
LOCK: Any = threading.RLock()


class Activation:
    """A stretch of C on some thread. The first exception of a callback within it waits in `error`."""

    error: BaseException | None = None


class ThreadState:
    """`mailbox` has the handles that this thread is to close at the end of its next call."""

    __slots__ = ("activation", "mailbox")

    def __init__(self) -> None:
        self.activation: Activation | None = None
        self.mailbox: deque[Handle] = deque()


class _Local(threading.local):
    def __init__(self) -> None:
        self.state = ThreadState()


local = _Local()


class Guard:
    """Admits one thread at a time, or only `home`. `waiting` are closed handles for its holder to free."""

    __slots__ = ("depth", "holder", "home", "waiting")

    def __init__(self, home: ThreadState | None = None) -> None:
        self.home = home
        self.holder: ThreadState | None = None
        self.depth = 0
        self.waiting: list[Handle] = []

    def admits(self, thread: ThreadState) -> bool:
        return (self.home or self.holder or thread) is thread

    def acquire(self, thread: ThreadState) -> None:
        self.depth += 1
        self.holder = thread

    def release(self, due: "deque[Handle]") -> None:
        self.depth -= 1
        if not self.depth:
            self.holder = None
            while self.waiting:
                due.appendleft(self.waiting.pop())
