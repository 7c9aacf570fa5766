"""Prints the lines of tests/platforms/expected.py."""

import array
import ctypes

import ported
from ported.raw import MissingSymbolError, ffi, lib


def say(name, value):
    try:
        text = value()
    except (OverflowError, ValueError):
        text = "refused"
    except ported.BusyError as failure:
        text = f"busy {failure.code}"
    except ported.PortedError as failure:
        text = f"code {failure.code}"
    except MissingSymbolError as failure:
        text = failure
    print(f"{name}={' '.join(map(str, text)) if isinstance(text, tuple) else text}")


def doubled():
    values = array.array({4: "i", 8: "q"}[ctypes.sizeof(ctypes.c_long)], [1, -2, 3])
    ported.double_each(values)
    return values.tolist()


def entry():
    found = ported.entry_next(ported.Entry(1, -3, 65, 0xF0000000, [5, -7], 0.5))
    return found.mark, found.count, found.letter, found.mask, list(found.history), found.weight


bits, point = ported.bits_next(ported.Bits(1, -200, 30)), ported.point_swap(ported.Point(-1, 2))
say("negate", lambda: ported.negate(-7))
say("negate.wide", lambda: ported.negate(1 << 40))
say("ones", ported.ones)
say("ones.constant", lambda: lib.PORTED_ALL_ONES)
say("separator", lib.PORTED_SEPARATOR.decode)
say("char", lambda: lib.ported_next_char(b"\xc8")[0])
say("letter", lambda: ported.next_letter(0xFF00))
say("letter.wide", lambda: ported.next_letter(0x1F600))
say("sum", lambda: ported.sum([1, -20, 300]))
say("sum.wide", lambda: ported.sum([1 << 40, 1]))
say("doubled", doubled)
say("divide", lambda: tuple(ported.divide(-17, 5)))
say("entry", entry)
say("entry.size", lambda: (ffi.sizeof("ported_entry"), ffi.offsetof("ported_entry", "weight")))
say("bits", lambda: (bits.low, bits.middle, bits.high))
say("bits.size", lambda: ffi.sizeof("ported_bits"))
say("point", lambda: (point.x, point.y))
say("precise.size", lambda: ffi.sizeof("ported_precise"))
say("halve", lambda: lib.ported_halve(5))
say("variadic", lambda: lib.ported_add_all(2, 1, 0.25, -3, 8.5))
say("many", lambda: ported.many(*[1] * 8, 2, 3, 4))
say("apply", lambda: ported.apply(lambda value: value * 3, -5))
say(
    "kind",
    lambda: (
        ported.kind_name(ported.Kind.PIPE),
        ported.Kind.PIPE.value,
        ported.kind_name(ported.Kind.CONSOLE),
    ),
)
say("take", lambda: ported.take(1))
say("errno", ported.fail)
say("copy", lambda: ported.copy("text"))
say("file", lambda: int(ffi.cast("intptr_t", lib.ported_standard_error())))
say("box", lambda: ported.Box.new(-9).value())
say("inline", lambda: ported.twice_negated(21))
say("wide", lambda: ported.wide_length("four"))
say("window", lambda: ported.window_code(ported.Window(40, 67, ported.Point(1, 2))))
say("forks", ported.fork_limit)
say("page", ported.page)
say("umask", lambda: lib.ported_umask)
