"""The constructs scenarios."""

import constructs
from constructs.raw import MissingSymbolError, ffi, lib
from showing import show

text = lib.CASE_TEXT.decode()
show("constants", lib.CASE_CAST, lib.CASE_ALL_BITS, lib.CASE_TOP, lib.CASE_RATIO, text)
show("enumerators", lib.CASE_BELOW, lib.CASE_ABOVE, lib.CASE_TWICE, lib.CASE_READ, lib.CASE_ALSO_READ)

bits, span = lib.case_make_bits(), lib.case_make_span()
fields = [bits.low, bits.wide, bits.after, bits.flag]
show("bit_fields", ffi.sizeof(bits), fields, ffi.sizeof(span), [span.head, ffi.get_bits(span, "body")])

line = [ffi.sizeof("struct case_line"), ffi.alignof("struct case_line")]
others = ("struct case_tail", "union case_views", "struct case_left", "struct case_right")
show(
    "layouts",
    ffi.sizeof("struct case_tight"),
    ffi.alignof("struct case_pair"),
    line,
    [*map(ffi.sizeof, others)],
)

tight, aligned = ffi.new("struct case_tight *"), ffi.new("struct case_line *")
tight.pair.a, aligned.value = 7, 9
show("packing", ffi.sizeof("case_mode"), ffi.buffer(tight)[1], ffi.buffer(aligned)[1])
show("long_double", lib.case_half(3))

tail, views = ffi.new("struct case_tail *", [2, [1.5, 2.5]]), ffi.new("union case_views *")
left, right = ffi.new("struct case_left *"), ffi.new("struct case_right *")
views.r, views.g, left.inner.x, right.inner.x = 1, 2, -2, 0.5
show("members", tail.items[1], views.both, left.inner.x, right.inner.x)

show(
    "calls",
    lib.case_next({"whole": 41}).whole,
    lib.case_sum_row([1, 2, 3]),
    lib.case_get_chooser()(True, b"")(5),
    lib.case_sum_doubles(2, ffi.cast("float", 1.5), 2.25),
)
show(
    "names",
    lib.case_pasted(),
    lib.case_renamed(),
    lib.case_keywords(1, 2, 3, 4, 5, 6),
    lib.getValue(),
    lib.get_value(),
    lib.case_inline(2),
    lib.case_table[2],
)
show(
    "safe_values", constructs.scale(constructs.Pair(2, 1.5), 2), constructs.not_(True), constructs.high_byte()
)

try:
    lib.case_not_exported()
except MissingSymbolError as error:
    show("not_exported", "case_not_exported" in str(error))
