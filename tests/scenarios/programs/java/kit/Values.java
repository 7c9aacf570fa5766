package scenarios;

import static scenarios.Script.see;
import static scenarios.Steps.*;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import kit.*;
import kit.raw.C;

/** Scenarios with few handles: values, errors and structs. */
final class Values {
    private Values() {}

    static void values() {
        scenario("init", m -> see(Kit.starts(), Kit.add(2, 3), Kit.add(-7, 3), Kit.starts()));
        scenario("scalars", m -> see(Kit.mix((byte) -1, (short) -300, 5000000000L, 0.5f, 0.25, true)));
        scenario("unsigned", m -> {
            see(Kit.flip8(5), Kit.flip16(5), Kit.flip32(5), Long.toUnsignedString(Kit.flip64(5)));
            see(Kit.flip8(250), Kit.flip32(4294967290L));
        });
        scenario("truth", m -> see(Kit.exactlyOne(true, false), Kit.exactlyOne(true, true)));
        scenario("defaults", m -> see(Kit.scale(4, 3, true), Kit.scale(4), Kit.greet(), Kit.colorName()));
        scenario("outputs", m -> see(Kit.divide(17, 5), Kit.split(-2.75), Kit.bump(40, 2), Kit.scale(4, 3, true)));
        scenario("conditions", m -> {
            see(outcome(() -> Kit.divide(1, 0)), Kit.prime(4));
            see(outcome(() -> Kit.prime(5)), outcome(() -> Kit.prime(-1)));
        });
        scenario("declared", m -> see(Kit.configSwap(8), Kit.configSwap(0), Kit.configRound(-1.5), Kit.clamp(12, 0, 9)));
        scenario("table", m -> see(Kit.tableTriple(14), Kit.tableMeasure("four")));
        scenario("layers", m -> {
            Box b = box(6);
            see(Kit.riskyLooking(), C.kit_box_value(b.asRaw()));
            long address = b.intoRaw();
            see(Kit.live(), Box.fromRaw(address).value());
        });
        scenario("enums", m -> {
            Color unknown = Kit.nextColor(Color.BLUE);
            see(Kit.nextColor(Color.RED).value(), unknown.value(), Kit.nextColor(unknown).value());
            see(Kit.colorName(Color.GREEN), outcome(() -> Kit.colorName(unknown)), Kit.unitSymbol(Measure.IN_INCHES));
        });
        scenario("flags", m -> {
            Mode mode = Kit.toggleWrite(Mode.READ.or(Mode.RUN));
            see(mode.value(), mode.contains(Mode.WRITE), Kit.toggleWrite(mode).value());
        });
        scenario("text", m -> {
            see(Kit.length("grüß 𝄞"), Kit.length(""), Kit.length("é".repeat(100000)));
            see(outcome(() -> Kit.length("a\0b")), Kit.countZeros("a\0b\0"));
        });
        scenario("text_results", m -> {
            see(Kit.spell(1), Kit.spell(2), Kit.greet("hé", "Zoë"), Kit.greet("hi", null), Kit.shout("añb"));
            see(Kit.decimal(12), Kit.decimal(34));
        });
        scenario("utf16", m -> see(Kit.countUnits("é𝄞"), Kit.wideText()));
        scenario("text_lists", m -> see(Kit.join(List.of("a", "é", "")), Kit.join(List.of()), Kit.poles()));
        scenario("size_query", m -> see(Kit.stars(3), Kit.stars(0), Kit.stars(5000).length(), Kit.primes()));
        scenario("arrays", m -> {
            see(Kit.sum(new int[] {1, -2, 2147483647, 4}), Kit.sum(new int[0]));
            see(Kit.sumFloats(new float[] {0.5f, 1.25f}), Kit.sumToZero(new int[] {4, 5}));
            see(Kit.sumBytes(new byte[] {1, (byte) 255}));
        });
        scenario("lengths", m -> {
            see(Kit.sumThree(new int[] {1, 2, 3}), Kit.dot(new double[] {1, 2}, new double[] {3, 4}));
            see(outcome(() -> Kit.dot(new double[] {1, 2}, new double[] {3})));
            see(Kit.trace(new double[] {1, 2, 3, 4}, 2), outcome(() -> Kit.trace(new double[] {1, 2, 3}, 2)));
        });
        scenario("buffers", m -> {
            byte[] bytes = new byte[3];
            Kit.fill(bytes, 254);
            see(bytes, Kit.squares(2), Kit.squares(9), Kit.countdown(3), Kit.countdown(0));
        });
    }

    static void errors() {
        scenario("status", m -> {
            see(done(() -> Kit.statusFail(0)), done(() -> Kit.statusFail(1)), done(() -> Kit.statusFail(77)));
            see(Kit.statusKeep(0), Kit.statusEcho(2), Kit.statusPlain(2));
        });
        scenario("error_kinds", m -> {
            see(failure(() -> Kit.statusFail(2)) instanceof BusyException);
            see(failure(() -> Kit.statusFail(3)) instanceof MissingException);
            see(failure(() -> Kit.statusFail(1)) instanceof BusyException);
        });
        scenario("last_error", m -> {
            see(Kit.parse("42"), outcome(() -> Kit.parse("é")), Box.parse("7").value(), outcome(() -> Box.parse("x")));
            see(Kit.root(17), outcome(() -> Kit.root(-1)));
        });
        scenario("error_outputs", m -> {
            see(Kit.halve(8), outcome(() -> Kit.halve(7)), done(() -> Kit.checkEven(2)), done(() -> Kit.checkEven(3)));
            see(done(() -> Kit.attempt(0)), done(() -> Kit.attempt(9)));
        });
        scenario("errno", m -> {
            see(Kit.fileSize(Path.of("/dev/null")), failure(() -> Kit.fileSize(Path.of("/no/such/é"))).code());
        });
        scenario("handle_message", m -> {
            see(outcome(() -> Store.open("")), Kit.live(), done(() -> store(1, 2, 3, 4).put(5)));
        });
        scenario("answers", m -> {
            Store s = store(7, -1);
            Rows c = s.cursorOpen();
            see(s.get(0), s.get(2), c.step(), outcome(c::step), c.step());
        });
        scenario("iterator", m -> {
            see(store(3, 1, 2).cursorOpen().next(), store().cursorOpen().next());
            see(outcome(() -> store(3, -1).cursorOpen().next()));
        });
    }

    static void structs() {
        scenario("plain_struct", m -> see(Kit.pointScale(new Point(2, 1.25), 3)));
        scenario("record_in", m -> {
            see(Kit.recipeDescribe(new Dish("pie", "hot", new int[] {1, 2}, new Point(5, 0), "XYZ")));
            see(Kit.recipeDescribe(new Dish("", null, new int[0], new Point(0, 0), "")));
            see(outcome(() -> Kit.recipeDescribe(new Dish("pie", "hot", new int[] {1, 2}, new Point(5, 0), "TOOLONG"))));
        });
        scenario("record_out", m -> {
            Dish r = Kit.recipeLoad();
            see(Kit.live(), r.title(), r.note(), r.amounts(), r.origin(), r.code());
        });
        scenario("options", m -> {
            Options options = Options.defaults();
            see(Kit.optionsDescribe(options), Kit.optionsDescribe(options.withHeight(5).withTitle("é")));
            see(Kit.optionsDescribe(options.withAdjust(x -> x + 1)));
        });
        scenario("slices", m -> see(Kit.sliceSum(new byte[] {1, -1}), Kit.sliceSum(new byte[0]), Kit.sliceSample()));
        scenario("cursors", m -> {
            ByteBuffer source = ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5});
            ByteBuffer sink = ByteBuffer.allocate(3);
            see(Kit.pump(sink, source), sink.array(), source.position());
            ByteBuffer direct = ByteBuffer.allocateDirect(3);
            see(Kit.pump(direct, source), direct.position(), source.position());
        });
        scenario("union", m -> {
            for (int n = 0; n < 3; n++) {
                see(Kit.tokenDescribe(Kit.tokenSample(n)));
            }
            see(failure(() -> Kit.tokenSample(9)) != null, Kit.tokenDescribe(new Token(new TokenContent.Word("é"))));
        });
    }
}
