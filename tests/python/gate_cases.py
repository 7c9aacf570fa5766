"""The memory rules for handles whose calls take the quick way. Usage: CASE..."""

import contextlib
import gc
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import gate
from gate import ClosedError, Gate, HandleError, Manager


def refused(kind, function):
    with contextlib.suppress(kind):
        function()
        return False
    return True


@contextlib.contextmanager
def in_flight(handle):
    with ThreadPoolExecutor(1) as pool:
        waiter = pool.submit(handle.wait)
        gate.await_waiter()
        try:
            yield
        finally:
            gate.open()
        assert waiter.result() == 7


def calls_take_no_frame():
    frame, gate._runtime.Frame = gate._runtime.Frame, None
    with Gate() as first:
        assert not first.copy(0).closed
    gate._runtime.Frame = frame


def the_last_call_frees():
    def with_a_manager(handle):
        with Manager() as manager:
            manager.attach(handle)

    for close in (Gate.close, with_a_manager):
        handle = Gate()
        with in_flight(handle):
            close(handle)
            assert handle.closed and gate.live() == 1
            assert refused(ClosedError, lambda handle=handle: handle.copy(0))
        assert gate.live() == 0


def exclusive_calls_see_quick_ones():
    for use in (Gate.reset, Gate.spend, Gate.into_raw):
        handle = Gate()
        with in_flight(handle):
            assert refused(HandleError, lambda use=use, handle=handle: use(handle))
        handle.spend()


def a_traceback_delays_nothing():
    try:
        with Gate() as handle:
            handle.copy(1)
    except gate.RefusedError:
        assert gate.live() == 0


def dependents_end_first():
    handle = Gate()
    key = handle.key_new()
    handle.close()
    assert key.closed
    key = Gate().key_new()
    assert gate.live() == 1


def a_revived_handle_is_closed():
    class Keeper:
        def __del__(self):
            revived.append(self.handle)

    revived, keeper = [], Keeper()
    keeper.handle, keeper.cycle = Gate(), keeper
    del keeper
    gc.collect()
    assert refused(ClosedError, lambda: revived[0].copy(0))


def random_walk():
    handles, failures = [Gate() for _ in range(3)], []

    def walk(seed):
        rng = random.Random(seed)
        for _ in range(3000):
            slot = rng.randrange(3)
            try:
                match rng.randrange(10):
                    case 0:
                        handles[slot].close()
                    case 1:
                        rng.choice([Gate.spend, Gate.reset, Gate.key_new])(handles[slot])
                    case 2:
                        with Manager() as manager:
                            manager.attach(handles[slot])
                    case _:
                        handles[rng.randrange(3)] = handles[slot].copy(0)
            except HandleError:
                handles[slot] = Gate()
            except Exception as error:
                failures.append(error)

    Manager.set_error_handler(failures.append)
    sys.setswitchinterval(1e-6)
    threads = [threading.Thread(target=walk, args=(seed,)) for seed in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    handles.clear()
    assert not failures, failures


if __name__ == "__main__":
    for name in sys.argv[1:]:
        globals()[name]()
        gc.collect()
        print(name, gate.live())
