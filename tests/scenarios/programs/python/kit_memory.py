"""The six memory rules."""

import gc
import weakref

import kit
from driver import attempt, elsewhere, scenario, store, throw
from kit import Box


@scenario
def close_order(manager):
    with manager.new_sub_manager() as parent:
        Box.new(1, manager=parent)
        Box.new(2, manager=parent.new_sub_manager())
        Box.new(3, manager=parent)
        kit.record()
    yield kit.recorded()


@scenario
def dependents_first(manager):
    owner, box = store(), Box.new(2)
    rows = owner.cursor_open(manager=manager.new_sub_manager())
    box.shadow()
    kit.record()
    for each in (owner, box, owner):
        each.close()
    return kit.recorded(), attempt(rows.step)


@scenario
def retainer_first(_):
    with Box.new(4) as box:
        store().watch(box)
        kit.record()
    yield kit.recorded()


@scenario
def failing_destructor(manager):
    scope = manager.scope()
    Box.new(1), kit.Fuse.new(2), Box.new(3)
    kit.record()
    return attempt(scope.close), kit.recorded()


@scenario
def results(manager):
    a = Box.new(1)
    with manager.scope():
        a.add(a)
        yield kit.live()
    yield kit.live()
    with manager.new_sub_manager() as child:
        # This thread has a scope, which would take the result.
        elsewhere(a.add, Box.new(2, manager=child)).result()
    yield kit.live()


@scenario
def escape(manager):
    with manager.scope() as scope:
        Box.new(1)
        kept = scope.ret(Box.new(2))
    boxes = manager.scope(lambda _: [Box.new(5), Box.new(3), Box.new(4)][1:])
    return kept.value(), kit.total(boxes), kit.live()


@scenario
def escape_dependent(manager):
    with manager.scope() as scope:
        yield attempt(scope.ret, store().cursor_open())


@scenario
def use_after_close(_):
    with Box.new(1) as box, store() as lender:
        box.close()
        lid = lender.lid()
    return attempt(box.value), attempt(kit.total, [box]), attempt(lid.value)


@scenario
def stale_borrow(_):
    rows = store(1, 2).cursor_open()
    rows.step()
    box = rows.box()
    rows.step()
    yield attempt(box.value)


@scenario
def stale_loan(_):
    kept = []
    store().visit(lambda _name, _values, box: kept.append(box) or True)
    yield attempt(kept[0].value)


@scenario
def exclusive(_):
    numbers, seen = store(1), []
    numbers.visit(lambda *_: seen.extend([numbers.get(0), attempt(numbers.clear)]) or True)
    return *seen, attempt(numbers.clear)


@scenario
def close_in_callback(_):
    numbers, seen = store(), []
    numbers.visit(lambda *_: numbers.close() or seen.append(kit.live()) or True)
    return *seen, kit.live()


@scenario
def close_in_flight(_):
    with store(1) as numbers:
        waiter = elsewhere(numbers.wait)
        kit.await_waiter()
    yield kit.live()
    kit.wake()
    yield from (waiter.result(), kit.live())


@scenario
def one_thread_at_a_time(_):
    numbers = store(1)
    rows = numbers.cursor_open()
    waiter = elsewhere(numbers.wait)
    kit.await_waiter()
    return attempt(numbers.put, 2), attempt(rows.step), attempt(numbers.interrupt), waiter.result()


@scenario
def confined(_):
    pen = kit.Pen.new()
    return pen.stroke(), elsewhere(pen.stroke).result(), pen.stroke()


@scenario
def across_threads(_):
    yield elsewhere(Box.new(3).value).result()
    atom = kit.Counter.new()
    for future in [elsewhere(lambda: [atom.add(1) for _ in range(1000)]) for _ in range(4)]:
        future.result()
    yield atom.add(0)


@scenario
def backstop(manager):
    manager.detach(Box.new(1))
    manager.detach(kit.Task.new(lambda x: x))
    yield kit.live()


@scenario
def throwing(_):
    yield from (attempt(kit.fold, 3, throw), kit.last_mapped(), attempt(kit.twice, throw, 1))
    yield from (attempt(kit.evaluate, throw), "boom" in kit.last_error())
    yield kit.evaluate(lambda call: call.answer(6))


@scenario
def released(_):
    def is_released(use):
        def function(x):
            return x

        reference = weakref.ref(function)
        use(function)
        del function
        gc.collect()
        return reference() is None

    holder = store()
    yield is_released(lambda f: kit.fold(1, f))
    yield is_released(lambda f: (kit.defer(f), kit.run_deferred(0)))
    yield is_released(lambda f: attempt(holder.hook, 2, f))
    yield is_released(lambda f: attempt(holder.hook_or_drop, 2, f))
    yield is_released(lambda f: (holder.hook(0, f), holder.hook(0, abs)))
    yield is_released(lambda f: (holder.listen(f), holder.listen(None)))
    yield is_released(lambda f: kit.Task.new(f).close())
