"""Values, errors and structs."""

from array import array
from dataclasses import replace
from pathlib import Path

import kit
from driver import attempt, caught, scenario, store
from kit import Box, Color, Dish, Mode, Point


@scenario
def init(_):
    return kit.starts(), kit.add(2, 3), kit.add(-7, 3), kit.starts()


@scenario
def scalars(_):
    yield kit.mix(-1, -300, 5000000000, 0.5, 0.25, True)


@scenario
def unsigned(_):
    return kit.flip8(5), kit.flip16(5), kit.flip32(5), kit.flip64(5), kit.flip8(250), kit.flip32(4294967290)


@scenario
def truth(_):
    return kit.exactly_one(True, False), kit.exactly_one(True, True)


@scenario
def defaults(_):
    return kit.scale(4, times=3, negate=True), kit.scale(4), kit.greet(), kit.color_name()


@scenario
def outputs(_):
    return kit.divide(17, 5), kit.split(-2.75), kit.bump(40, 2), kit.scale(4, 3, True)


@scenario
def conditions(_):
    return attempt(kit.divide, 1, 0), kit.prime(4), attempt(kit.prime, 5), attempt(kit.prime, -1)


@scenario
def declared(_):
    return kit.config_swap(8), kit.config_swap(0), kit.config_round(-1.5), kit.clamp(12, 0, 9)


@scenario
def table(_):
    return kit.table_triple(14), kit.table_measure("four")


@scenario
def layers(_):
    box = Box.new(6)
    yield from (kit.risky_looking(), kit.raw.lib.kit_box_value(box.as_raw()))
    pointer = box.into_raw()
    yield from (kit.live(), Box.from_raw(pointer).value())


@scenario
def enums(_):
    unknown = kit.next_color(Color.BLUE)
    yield from (kit.next_color(Color.RED), unknown, kit.next_color(unknown), kit.color_name(Color.GREEN))
    yield from (attempt(kit.color_name, unknown), kit.unit_symbol(kit.Measure.IN_INCHES))


@scenario
def flags(_):
    mode = kit.toggle_write(Mode.READ | Mode.RUN)
    return mode, Mode.WRITE in mode, kit.toggle_write(mode)


@scenario
def text(_):
    yield from (kit.length("grüß 𝄞"), kit.length(""), kit.length("é" * 100000))
    yield from (attempt(kit.length, "a\0b"), kit.count_zeros("a\0b\0"))


@scenario
def text_results(_):
    yield from (kit.spell(1), kit.spell(2), kit.greet("hé", "Zoë"), kit.greet("hi", None), kit.shout("añb"))
    yield from (kit.decimal(12), kit.decimal(34))


@scenario
def utf16(_):
    return kit.count_units("é𝄞"), kit.wide_text()


@scenario
def text_lists(_):
    return kit.join(["a", "é", ""]), kit.join([]), kit.poles()


@scenario
def size_query(_):
    return kit.stars(3), kit.stars(0), len(kit.stars(5000)), kit.primes()


@scenario
def arrays(_):
    yield from (kit.sum([1, -2, 2147483647, 4]), kit.sum([]), kit.sum_floats(array("f", [0.5, 1.25])))
    yield from (kit.sum_to_zero([4, 5]), kit.sum_bytes(b"\x01\xff"))


@scenario
def lengths(_):
    yield from (kit.sum_three([1, 2, 3]), kit.dot([1, 2], [3, 4]), attempt(kit.dot, [1, 2], [3]))
    yield from (kit.trace([1, 2, 3, 4], 2), attempt(kit.trace, [1, 2, 3], 2))


@scenario
def buffers(_):
    buffer = bytearray(3)
    kit.fill(buffer, 254)
    return buffer, kit.squares(2), kit.squares(9), kit.countdown(3), kit.countdown(0)


@scenario
def status(_):
    yield from (attempt(kit.status_fail, code) for code in (0, 1, 77))
    yield from (kit.status_keep(0), kit.status_echo(2), kit.status_plain(2))


@scenario
def error_kinds(_):
    for code, kind in ((2, kit.BusyError), (3, kit.MissingError), (1, kit.BusyError)):
        yield isinstance(caught(kit.status_fail, code), kind)


@scenario
def last_error(_):
    yield from (kit.parse("42"), attempt(kit.parse, "é"), Box.parse("7").value(), attempt(Box.parse, "x"))
    yield from (kit.root(17), attempt(kit.root, -1))


@scenario
def error_outputs(_):
    yield from (kit.halve(8), attempt(kit.halve, 7), attempt(kit.check_even, 2), attempt(kit.check_even, 3))
    yield from (attempt(kit.attempt, 0), attempt(kit.attempt, 9))


@scenario
def errno(_):
    return kit.file_size(Path("/dev/null")), caught(kit.file_size, "/no/such/é").code


@scenario
def handle_message(_):
    return attempt(kit.Store.open, ""), kit.live(), attempt(store(1, 2, 3, 4).put, 5)


@scenario
def answers(_):
    numbers = store(7, -1)
    rows = numbers.cursor_open()
    return numbers.get(0), numbers.get(2), rows.step(), attempt(rows.step), rows.step()


@scenario
def iterator(_):
    for numbers in ((3, 1, 2), (), (3, -1)):
        yield attempt(list, store(*numbers).cursor_open().next())


@scenario
def plain_struct(_):
    yield kit.point_scale(Point(2, 1.25), 3)


@scenario
def record_in(_):
    pie = Dish("pie", "hot", [1, 2], Point(5, 0), "XYZ")
    yield from (kit.recipe_describe(pie), kit.recipe_describe(Dish("", None, [], Point(0, 0), "")))
    yield attempt(kit.recipe_describe, replace(pie, code="TOOLONG"))


@scenario
def record_out(_):
    dish = kit.recipe_load()
    return kit.live(), dish.title, dish.note, dish.amounts, dish.origin, dish.code


@scenario
def options(_):
    yield kit.options_describe(kit.Options())
    yield kit.options_describe(replace(kit.Options.defaults(), height=5, title="é"))
    yield kit.options_describe(kit.Options(adjust=lambda x: x + 1))


@scenario
def slices(_):
    return kit.slice_sum(b"\x01\xff"), kit.slice_sum(b""), kit.slice_sample()


@scenario
def cursors(_):
    source, sink = kit.BufferCursor(bytes([1, 2, 3, 4, 5])), kit.BufferCursor(bytearray(3))
    yield from (kit.pump(sink, source), sink.buffer, source.position)
    sink = kit.BufferCursor(bytearray(3))
    yield from (kit.pump(sink, source), sink.position, source.position)


@scenario
def union(_):
    yield from (kit.token_describe(kit.token_sample(which)) for which in range(3))
    yield caught(kit.token_sample, 9) is not None
    yield kit.token_describe(kit.Token(kit.TokenContentWord("é")))
