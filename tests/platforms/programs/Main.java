import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;
import ported.*;
import ported.raw.*;

/** Prints the lines of tests/platforms/expected.py. It compiles once, for every platform. */
public final class Main {
    private Main() {}

    static void say(String name, Callable<Object> value) {
        String text;
        try {
            text = String.valueOf(value.call());
        } catch (IllegalArgumentException failure) {
            text = "refused";
        } catch (BusyException failure) {
            text = "busy " + failure.code();
        } catch (PortedException failure) {
            text = "code " + failure.code();
        } catch (Exception failure) {
            text = failure.getMessage();
        }
        System.out.println(name + "=" + text);
    }

    public static void main(String[] arguments) {
        say("negate", () -> Ported.negate(-7));
        say("negate.wide", () -> Ported.negate(1L << 40));
        say("ones", () -> Long.toUnsignedString(Ported.ones()));
        say("ones.constant", () -> Long.toUnsignedString(C.PORTED_ALL_ONES));
        say("separator", () -> C.PORTED_SEPARATOR);
        say("char", () -> Ported.nextChar((byte) 200) & 0xFF);
        say("letter", () -> Ported.nextLetter(0xFF00));
        say("letter.wide", () -> Ported.nextLetter(0x1F600));
        say("sum", () -> Ported.sum(new long[] {1, -20, 300}));
        say("sum.wide", () -> Ported.sum(LongBuffer.wrap(new long[] {1L << 40, 1})));
        say("doubled", () -> {
            long[] values = {1, -2, 3};
            Ported.doubleEach(values);
            return Arrays.toString(values);
        });
        say("divide", () -> Ported.divide(-17, 5).quotient() + " " + Ported.divide(-17, 5).remainder());
        say("entry", () -> {
            Entry next = Ported.entryNext(new Entry((byte) 1, -3, 65, 0xF0000000L, new long[] {5, -7}, 0.5));
            return next.mark() + " " + next.count() + " " + next.letter() + " " + next.mask() + " "
                    + Arrays.toString(next.history()) + " " + next.weight();
        });
        say("entry.size", () -> ported_entry.SIZE + " " + ported_entry.OFFSET_weight);
        say("bits", () -> {
            PortedBits next = Ported.bitsNext(new PortedBits(1, -200, 30));
            return next.low() + " " + next.middle() + " " + next.high();
        });
        say("bits.size", () -> ported_bits.SIZE);
        say("point", () -> Ported.pointSwap(new Point(-1, 2)).x() + " " + Ported.pointSwap(new Point(-1, 2)).y());
        say("precise.size", () -> ported_precise.SIZE);
        say("halve", () -> C.ported_halve(5));
        say("variadic", () -> C.ported_add_all(2, 1, 0.25, -3, 8.5));
        byte one = 1;
        say("many", () -> Ported.many(one, one, one, one, one, one, one, one, (byte) 2, (short) 3, 4));
        say("apply", () -> Ported.apply(value -> value * 3, -5));
        say("kind", () -> Ported.kindName(Kind.PIPE) + " " + Kind.PIPE.value() + " " + Ported.kindName(Kind.CONSOLE));
        say("take", () -> {
            Ported.take(1);
            return "taken";
        });
        say("errno", () -> {
            Ported.fail();
            return "no failure";
        });
        say("copy", () -> Ported.copy("text"));
        say("file", C::ported_standard_error);
        say("box", () -> {
            try (Manager manager = Manager.newBaseManager()) {
                return manager.boxNew(-9).value();
            }
        });
        say("inline", () -> Ported.twiceNegated(21));
        say("wide", () -> Ported.wideLength("four"));
        say("window", () -> Ported.windowCode(new Window(40, 67, new Point(1, 2))));
        say("forks", Ported::forkLimit);
        say("page", Ported::page);
        say("umask", C::ported_umask);
    }
}
