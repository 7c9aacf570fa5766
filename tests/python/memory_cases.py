"""Cases that would crash if a memory rule were broken. The kit aborts on any misuse. Usage: CASE..."""

import asyncio
import contextlib
import gc
import random
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import kit
from kit import Box, ClosedError, HandleError, Manager, Store


@contextlib.contextmanager
def raises(kind, text=""):
    try:
        yield
    except kind as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__}")


def elsewhere(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def last_reference():
    rows = Store.open("s").cursor_open()
    assert not rows.step()
    kit.record()
    del rows
    assert kit.recorded() == "cursor,box99,atom,store"


def long_chains():
    for close in (False, True):
        first = last = Box.new(0)
        for _ in range(5000):
            last = last.shadow()
        if close:
            first.close()
            assert last.closed
        del first, last
        assert kit.live() == 0


def callback_cycle():
    def make():
        store = Store.open("s")
        rows = store.cursor_open()
        store.listen(lambda _: rows.row_size())
        store.hook(0, lambda _: len(store.name()))
        gc.collect()
        assert store.fire(0) == 1

    make()


def forgotten_manager():
    manager = Manager()
    Box.new(1, manager=manager)
    Box.new(2, manager=manager.new_sub_manager())
    kit.record()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        del manager
        gc.collect()
    assert [each.category for each in caught] == [ResourceWarning]
    assert kit.recorded() == "box2,box1"


def confined_is_freed_at_home():
    pens = [kit.Pen.new()]
    with raises(HandleError, "confined"):
        elsewhere(pens[0].close)
    with Manager() as manager:
        kit.Pen.new(manager=manager)
        elsewhere(manager.close)
    elsewhere(pens.clear)
    assert kit.live() == 2
    assert kit.live() == 0


def destructor_waits_for_the_guard():
    with Store.open("s") as store, ThreadPoolExecutor(1) as pool:
        before, rows = kit.live(), store.cursor_open()
        waiter = pool.submit(store.wait)
        kit.await_waiter()
        rows.close()
        assert kit.live() > before
        kit.wake()
        waiter.result()
        assert kit.live() == before


def lending_and_capping():
    with Manager() as home:
        box = Box.new(1, manager=home)
        with home.new_sub_manager() as borrower:
            assert borrower.temp_attach(box).manager is borrower
            guest = borrower.attach(Manager())
        assert (box.manager, box.value(), guest.closed) == (home, 1, True)
        home.cap()
        with raises(HandleError, "capped"):
            box.copy()
        assert kit.live() == 1
    with raises(ClosedError, "Manager"):
        Box.new(1, manager=home)


def dependencies_are_protected():
    with Store.open("s") as store, Box.new(1) as box:
        with raises(HandleError, "borrowed"):
            box.absorb(store.lid())
        shadow = box.shadow()
        with raises(HandleError, "depend on it"):
            box.into_raw()
        assert shadow.value() == 10
        store.put(1)
        rows = store.cursor_open()
        rows.step()
        of_row = rows.box().shadow()
        with raises(HandleError, "depends on it"):
            store.adopt(of_row)
        with raises(HandleError, "depends on it"):
            store.watch(rows.box())
        rows.step()
        assert of_row.closed


def scopes_belong_to_tasks():
    async def task(manager):
        with manager.scope() as scope:
            await asyncio.sleep(0)
            assert (await asyncio.to_thread(Box.new, 1)).manager is None
            return Box.new(1).manager is scope

    async def both(manager):
        return await asyncio.gather(task(manager), task(manager))

    with Manager() as manager:
        assert asyncio.run(both(manager)) == [True, True]


def failures_find_a_caller():
    seen = []
    Manager.set_error_handler(seen.append)
    with raises(ZeroDivisionError):
        kit.on_thread(lambda x: 1 // x, 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    with raises(KeyboardInterrupt):
        kit.fold(1, lambda _: signal.raise_signal(signal.SIGINT))
    kit.defer(lambda x: 1 // x)
    with raises(ZeroDivisionError):
        kit.run_deferred(0)
    assert seen == []
    kit.defer(lambda x: 1 // x)
    assert kit.raw.lib.kit_run_deferred(0) == -1
    kit.Fuse.new(2)
    assert [type(each) for each in seen] == [ZeroDivisionError, kit.BusyError]
    Manager.set_error_handler(None)


def random_walk(steps=2500):
    """Eight threads share every handle."""
    handles, failures, done = [None] * 12, [], []
    base = Manager()
    managers = [base.new_sub_manager() for _ in range(3)]

    def step(rng):
        def pick(kind):
            return rng.choice([each for each in handles if isinstance(each, kind)])

        def renew():
            index = rng.randrange(3)
            old, managers[index] = managers[index], base.new_sub_manager()
            old.close()

        made = rng.choice(
            [
                lambda: Box.new(0, manager=rng.choice([None, *managers])),
                lambda: Store.open("s", manager=rng.choice([None, *managers])),
                lambda: kit.Pen.new().stroke(),
                lambda: pick(Box).shadow(),
                lambda: pick(Box).same(),
                lambda: pick(Box).value(),
                lambda: pick(Box).absorb(pick(Box)),
                lambda: pick(Store).put(0),
                lambda: pick(Store).clear(),
                lambda: pick(Store).watch(pick(Box)),
                lambda: pick(Store).adopt(pick(Box)),
                lambda: pick(Store).atom(),
                lambda: pick(Store).interrupt(),
                lambda: pick(Store).cursor_open(),
                lambda: pick(Store).visit(lambda *_: step(rng) or True),
                lambda: pick(kit.Rows).step(),
                lambda: pick(kit.Rows).box(),
                lambda: pick(kit.Rows).store(),
                lambda: pick(kit.Handle).close(),
                lambda: rng.choice(managers).attach(pick(kit.Handle)),
                lambda: gc.collect(0),
                renew,
            ]
        )()
        if isinstance(made, kit.Handle):
            handles[rng.randrange(len(handles))] = made

    def walk(seed):
        rng = random.Random(seed)
        for _ in range(steps):
            try:
                done.append(step(rng))
            except (HandleError, kit.KitError, IndexError):
                pass
            except Exception as error:
                failures.append(error)

    Manager.set_error_handler(failures.append)
    sys.setswitchinterval(1e-5)
    threads = [threading.Thread(target=walk, args=(seed,)) for seed in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    base.close()
    handles.clear()
    if failures:
        raise failures[0]
    assert len(done) > steps


def long_random_walk():
    random_walk(125_000)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        globals()[name]()
        gc.collect()
        print(name, kit.live())
