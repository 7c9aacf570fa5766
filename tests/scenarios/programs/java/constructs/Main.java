package scenarios;

import static scenarios.Script.print;
import static scenarios.Script.see;

import constructs.Constructs;
import constructs.Pair;
import constructs.raw.*;
import java.util.List;

/** The constructs' scenarios, in the table's order. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        try (Allocator memory = new Allocator()) {
            constants();
            layouts(memory);
            calls(memory);
        }
    }

    private static void constants() {
        see(C.CASE_CAST, Long.toUnsignedString(C.CASE_ALL_BITS), Integer.toUnsignedLong(C.CASE_TOP));
        see(C.CASE_RATIO, C.CASE_TEXT);
        print("constants");
        see(C.CASE_BELOW, C.CASE_ABOVE, C.CASE_TWICE, C.CASE_READ, C.CASE_ALSO_READ);
        print("enumerators");
    }

    private static void layouts(Allocator memory) {
        case_bits bits = C.case_make_bits(case_bits.allocate(memory));
        case_span span = C.case_make_span(case_span.allocate(memory));
        see(case_bits.SIZE, List.of(bits.low(), bits.wide(), bits.after(), bits.flag()));
        see(case_span.SIZE, List.of(span.head(), span.body()));
        print("bit_fields");

        see(case_tight.SIZE, case_pair.ALIGN, List.of(case_line.SIZE, case_line.ALIGN));
        see(List.of(case_tail.SIZE, case_views.SIZE, case_left.SIZE, case_right.SIZE));
        print("layouts");

        case_tail tail = case_tail.allocate(memory, 2);
        tail.items(0, 1.5);
        tail.items(1, 2.5);
        case_views views = case_views.allocate(memory);
        views.r((byte) 1);
        views.g((byte) 2);
        case_left left = case_left.allocate(memory);
        left.inner().x((short) -2);
        case_right right = case_right.allocate(memory);
        right.inner().x(0.5);
        see(tail.items(1), views.both(), left.inner().x(), right.inner().x());
        print("members");

        case_tight tight = case_tight.allocate(memory);
        tight.pair().a(7);
        case_line line = case_line.allocate(memory);
        line.value(9);
        see(Memory.getByte(tight.address() + 1), Memory.getByte(line.address() + 1));
        print("packing");
    }

    private static void calls(Allocator memory) {
        see(C.case_half(3));
        print("long_double");

        case_either either = case_either.allocate(memory);
        either.whole(41);
        long row = memory.allocate(12);
        Memory.write(row, new int[] {1, 2, 3}, 0, 3);
        see(C.case_next(case_either.allocate(memory), either).whole(), C.case_sum_row(row));
        long chosen = case_chooser.call(C.case_get_chooser(), true, memory.string(""));
        see(case_unary.call(chosen, 5), C.case_sum_doubles(2, 1.5f, 2.25));
        print("calls");

        see(C.case_pasted(), C.case_renamed(), C.case_keywords(1, 2, 3, 4, 5, 6), C.getValue(), C.get_value());
        see(C.case_inline(2), C.case_table(2));
        print("names");

        see(Constructs.scale(new Pair(2, 1.5), 2), Constructs.not(true), Constructs.highByte());
        print("safe_values");

        try {
            see(C.case_not_exported());
        } catch (UnsatisfiedLinkError missing) {
            see(missing.getMessage().contains("case_not_exported"));
        }
        print("not_exported");
    }
}
