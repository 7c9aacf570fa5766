import constructs.internal.Errno;
import constructs.raw.*;
import java.util.ArrayList;
import java.util.List;

/** The raw layer of tests/fixtures/constructs. Expected values are gcc's on x86-64. */
final class Constructs {
    private static final Allocator HEAP = new Allocator();

    private Constructs() {}

    static void initRunsOnceAndFirst() {
        Check.equal(C.case_starts(), 1);
        C.getValue();
        Check.equal(C.case_starts(), 1);
    }

    static void constants() {
        Check.equal(C.CASE_CAST, 65534);
        Check.equal(C.CASE_ALL_BITS, -1L);
        Check.equal(C.CASE_TOP, 1 << 31);
        Check.equal(C.CASE_RATIO, 1.5f);
        Check.equal(C.CASE_TEXT, "say \"grüß\" \\" + "u0041 */");
        Check.equal(C.CASE_NOT_TEXT, new byte[] {-1, 0, -128});
        Check.equal(C.CASE_SENTINEL, -1L);
        Check.equal(C.CASE_LOWEST, Long.MIN_VALUE);
        Check.equal(C.CASE_ENDLESS, Double.NEGATIVE_INFINITY);
        Check.equal(0L + C.CASE_BELOW, -1L);
        Check.equal(C.CASE_ABOVE, 4294967296L);
        Check.equal(List.of(C.CASE_TWICE, C.CASE_READ, C.CASE_ALSO_READ), List.of(7, 1, 1));
    }

    static void bitFields() {
        case_bits bits = C.case_make_bits(case_bits.allocate(HEAP));
        Check.equal(List.of(case_bits.SIZE, case_bits.OFFSET_after, case_bits.OFFSET_flag), List.of(8L, 3L, 4L));
        Check.equal(List.of(bits.low(), bits.wide(), bits.after(), bits.flag()), List.of(-3, 32767, (byte) 200, true));
        bits.low(10);
        Check.equal(List.of(bits.low(), bits.wide()), List.of(2, 32767));

        case_span span = C.case_make_span(case_span.allocate(HEAP));
        Check.equal(List.of(case_span.SIZE, span.head(), span.body()), List.of(9L, (byte) 2, Long.MAX_VALUE));
        span.body(1L << 62 | 1);
        Check.equal(List.of(Memory.getLong(span.address()), span.body()), List.of(6L, 1L << 62 | 1));
    }

    static void packedAndAligned() {
        Check.equal(List.of(case_tight.SIZE, case_tight.OFFSET_pair, case_pair.ALIGN), List.of(17L, 1L, 8L));
        case_tight tight = case_tight.allocate(HEAP);
        tight.pair().b(1.5);
        Check.equal(C.case_scale(tight.pair(), tight.pair(), 2).b(), 3.0);

        Check.equal(List.of(case_line.SIZE, case_line.ALIGN, case_line.OFFSET_value), List.of(64L, 64L, 1L));
        case_line line = case_line.allocateArray(HEAP, 2);
        Check.equal(line.address() % 64, 0L);
        line.value(6);
        Check.equal(C.case_bump(line.element(1), line).value(), 7);
    }

    static void flexibleArray() {
        Check.equal(case_tail.SIZE, 8L);
        case_tail tail = case_tail.allocate(HEAP, 1000);
        tail.count((short) 1000);
        for (int i = 0; i < 1000; i++) {
            tail.items(i, i);
        }
        Check.equal(List.of(C.case_sum_tail(tail.address()), tail.items(999)), List.of(499500.0, 999.0));
    }

    static void unionsAndUnnamedTypes() {
        case_either either = case_either.allocate(HEAP);
        either.whole(41);
        Check.equal(C.case_next(case_either.allocate(HEAP), either).whole(), 42L);

        case_views views = case_views.allocate(HEAP);
        views.r((byte) 1);
        views.g((byte) 2);
        Check.equal(List.of(case_views.SIZE, views.both()), List.of(2L, (short) 0x0201));

        Check.equal(List.of(case_left.SIZE, case_right.SIZE), List.of(16L, 8L));
        Check.equal(case_left.allocate(HEAP).inner().x(), (short) 0);
        Check.equal(case_right.allocate(HEAP).inner().x(), 0.0);
        Check.equal(case_left_choice.allocate(HEAP).f(), 0f);
        Check.fails(NullPointerException.class, "case_left", () -> new case_left(0));
    }

    static void plainStructsByValue() {
        case_pair_t pair = case_pair_t.allocate(HEAP);
        pair.a(2);
        pair.b(1.5);
        case_pair scaled = C.case_scale(case_pair.allocate(HEAP), pair, 2);
        Check.equal(List.of(scaled.a(), scaled.b(), pair.a()), List.of(4, 3.0, 2));

        case_grid grid = case_grid.allocate(HEAP);
        grid.cells(5, (short) -9);
        grid.corners(1, pair);
        grid.address_(77);
        case_grid turned = C.case_turn(case_grid.allocate(HEAP), grid);
        Check.equal(List.of(turned.cells(0), turned.corners(0).b()), List.of((short) -9, 1.5));
        Check.equal(List.of(turned.address_(), turned.class_(), grid.class_()), List.of(77L, 1, 0));
        Check.fails(IndexOutOfBoundsException.class, "6", () -> grid.cells(6));
    }

    static void structInTheLastIntegerRegister() {
        case_pair pair = case_pair.allocate(HEAP);
        pair.a(6);
        pair.b(0.5);
        Check.equal(C.case_crowded(7, 1, 2, 3, 4, 5, pair), 7021.5);
    }

    static void scalars() {
        Check.equal(List.of(C.case_not(true), C.case_not(false)), List.of(false, true));
        Check.equal(C.case_high_byte(), (byte) 250);
        Check.equal(C.case_widen((byte) -1, (byte) -1, (short) -1, (short) -1, -1), 255L + 65535 + 4294967295L - 2);
        Check.equal(C.case_half(3), 1.5);
        long row = HEAP.allocate(16);
        Memory.write(row, new int[] {1, 2, 3}, 0, 3);
        Check.equal(C.case_sum_row(row), 6);
        Memory.write(row, new double[] {1, 2}, 0, 2);
        Check.equal(Memory.getDouble(C.case_conjugate(HEAP.allocate(16), row) + 8), -2.0);
    }

    static void namesAndLinkage() {
        Check.equal(List.of(C.case_pasted(), C.case_renamed(), C.getValue(), C.get_value()), List.of(11, 2, 1, 2));
        Check.equal(C.case_keywords(1, 2, 3, 4, 5, 6), 21);
        Check.equal(List.of(C.case_inline(2), C.case_inline_calling()), List.of(6, 20));
    }

    @SuppressWarnings("deprecation")
    static void globals() throws InterruptedException {
        Check.equal(C.case_table(2), 5);
        C.case_counter(C.case_counter() + 2);
        Check.equal(List.of(C.case_retired(), Memory.getInt(C.addressOf_case_counter())), List.of(42, 42));
        Thread other = new Thread(() -> C.case_per_thread(1));
        other.start();
        other.join();
        Check.equal(C.case_per_thread(), 9);
    }

    static void missingSymbolsFailAtEachCall() {
        for (int i = 0; i < 2; i++) {
            Check.fails(UnsatisfiedLinkError.class, "export case_not_exported", C::case_not_exported);
            Check.fails(UnsatisfiedLinkError.class, "case_variable_not_exported", C::case_variable_not_exported);
            Check.fails(UnsatisfiedLinkError.class, "export case_union_not_exported",
                    () -> C.case_union_not_exported(case_either.allocate(HEAP)));
        }
    }

    static void variadicCalls() {
        Check.equal(C.case_sum_doubles(2, 1.5f, 2.25), 3.75);
        Check.equal(C.case_sum_two(2, 1.5f, 2.25), 3.75);
        Check.equal(C.case_sum_doubles(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.), 55.0);
        Check.equal(C.case_sum_doubles(0), 0.0);
        long buffer = HEAP.allocate(100);
        long format = HEAP.string("%d %d %c %d %lld %s %.1f %zu");
        C.case_format(buffer, 100, format, (byte) -1, (short) 2, 'c', true, 1L << 40, "é", 0.5f, null);
        Check.equal(Memory.getString(buffer), "-1 2 c 1 1099511627776 é 0.5 0");
        Check.fails(IllegalArgumentException.class, "not a [I", () -> C.case_sum_doubles(1, new int[1], 1));
    }

    static void errno() {
        Check.equal(List.of(C.case_fail(13), C.getValue(), Errno.get()), List.of(-1, 1, 13));
        Check.equal(List.of(C.case_fail_variadic(2, 0.5), Errno.get()), List.of(-1, 2));
        Check.equal(List.of(C.case_fail_with_pair(case_pair.allocate(HEAP), 34).a(), Errno.get()), List.of(-1, 34));
    }

    static void callingFunctionPointers() {
        Check.equal(case_unary.call(case_chooser.call(C.case_get_chooser(), true, HEAP.string("")), 5), -5);
        Check.fails(NullPointerException.class, "NULL", () -> case_unary.call(0, 1));
    }

    static void lambdasAsFunctionPointers() {
        try (Allocator allocator = new Allocator()) {
            long square = case_unary.allocate(allocator, x -> x * x);
            long reentrant = case_unary.allocate(allocator, x -> C.case_apply(square, x) + 1);
            long mapper = case_mapper.allocate(allocator, (result, pair, small, by) -> {
                result.a(pair.a() + (small & 0xFF));
                result.b(pair.b() * by);
            });
            System.gc();
            Check.equal(List.of(C.case_apply(reentrant, -3), C.case_apply_on_new_thread(square, 4)), List.of(10, 16));
            Check.equal(C.case_map(mapper), 258.5);
            Check.equal(C.case_ask(case_ask_question.allocate(allocator, (hint, weight) -> hint && weight == 0.25)), true);
        }
    }

    static void anExceptionNeverUnwindsThroughC() {
        List<String> seen = new ArrayList<>();
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> seen.add(failure.getMessage()));
        long throwing = case_unary.allocate(HEAP, x -> {
            throw new IllegalStateException("from Java");
        });
        Check.equal(List.of(C.case_apply(throwing, 1), seen), List.of(0, List.of("from Java")));
    }
}
