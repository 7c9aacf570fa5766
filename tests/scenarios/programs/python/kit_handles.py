"""Handles and callbacks."""

import gc
import operator

import kit
from driver import attempt, scenario, store
from kit import Box


@scenario
def handles(_):
    box = Box.new(5)
    yield from (box.copy().value(), box.same().value(), Box.value_or(box, 1), Box.value_or(None, 1))
    yield from (Box.equal(box, box), Box.zero().value())


@scenario
def operators(_):
    a, b = Box.new(5), Box.new(2)
    return (a + b).value(), (-a).value(), a[2], attempt(operator.getitem, a, 32)


@scenario
def handle_lists(_):
    return (
        kit.total([Box.new(1), Box.new(2)]),
        kit.total([]),
        [box.value() for box in Box.new(5).neighbours()],
    )


@scenario
def consumed(_):
    a = Box.new(1)
    return attempt(a.absorb, Box.new(2)), a.value(), attempt(a.absorb, Box.new(-1)), kit.live()


@scenario
def consumed_on_success(_):
    a, negative = Box.new(1), Box.new(-1)
    return attempt(a.try_absorb, Box.new(2)), attempt(a.try_absorb, negative), negative.value(), kit.live()


@scenario
def use_after_consume(_):
    a, b = Box.new(1), Box.new(2)
    a.absorb(b)
    return attempt(b.value), attempt(a.absorb, a)


@scenario
def references(_):
    with store() as owner:
        atom = owner.atom()
        yield atom.references()
    yield from (atom.references(), atom.add(3))


@scenario
def retained(_):
    box, holder = Box.new(4), store()
    holder.watch(box)
    holder.adopt(Box.new(6))
    holder.label("é")
    kit.length("other text")
    window = kit.Window.new([1, 2, 3])
    kit.sum([7, 8, 9])
    return holder.describe(), window.sum()


@scenario
def borrowed(_):
    lender = store()
    lender.put_box(Box.new(12))
    with lender.cursor_open() as rows:
        rows.step()
        yield from (rows.row(), rows.box().value())
        rows.step()
        yield rows.box()
        parent = rows.store()
    yield from (parent.name(), lender.lid().value())


@scenario
def fields(_):
    person = kit.Person.new("Zoë", 30)
    return person.name, person.age, person.home


@scenario
def allocated(_):
    tally = kit.Tally.init(10)
    yield tally.add(1)
    yield from (each.add(2) for each in [tally])


@scenario
def callbacks(_):
    yield from (kit.fold(3, lambda x: x * x), kit.twice(lambda x: x * 3, 2))
    yield kit.compose(lambda x: x + 1, lambda x: x * 10, 4)
    yield from (kit.ask(lambda: (4, 2)), kit.on_thread(lambda x: x + 1, 8))


@scenario
def reentry(_):
    yield kit.fold(2, lambda x: kit.fold(3, lambda y: x * y * kit.length("ab")))
    yield kit.twice(lambda x: kit.twice(lambda y: y + 1, x), 0)


@scenario
def lent(_):
    seen = []
    answer = store(4, 5).visit(lambda name, values, box: seen.extend([name, values, box.value()]) or True)
    return *seen, answer == 1


@scenario
def once(_):
    yield from (attempt(kit.defer, lambda x: x + 1), attempt(kit.defer, lambda _: 0))
    gc.collect()
    yield from (kit.run_deferred(4), kit.run_deferred(4))


@scenario
def forever(_):
    lines = []
    kit.set_logger(lambda line: lines.append(line))
    gc.collect()
    kit.log("é")
    kit.set_logger(lambda line: lines.append("2" + line))
    kit.log("b")
    kit.set_logger(None)
    kit.log("c")
    return lines


@scenario
def held(_):
    task, holder, seen = kit.Task.new(lambda x: x * 2), store(), []
    holder.listen(lambda x: seen.append(x) or 0)
    gc.collect()
    holder.put(7)
    holder.listen(None)
    holder.put(8)
    return *seen, task.run(21)


@scenario
def destroyed(_):
    holder = store()
    holder.hook(0, lambda x: x + 1)
    holder.hook_or_drop(1, lambda x: x * 2)
    gc.collect()
    yield holder.fire(3)
    holder.hook(0, lambda x: x)
    yield from (holder.fire(3), attempt(holder.hook, 2, abs), attempt(holder.hook_or_drop, 2, abs))
