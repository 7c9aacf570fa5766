package bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The arguments that every binding is given. They are fields, so that the compiler cannot fold them. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public abstract class Call {
    static final long VALUE = 42;

    int a = 19;
    int b = 23;
    String text = "nineteen characters";
    String accented = "dix-neuf caractères";
    String page = "sixteen letters ".repeat(256);

    /** Each set-up checks its binding's answers, so a benchmark of a broken call fails. */
    static void expect(long actual, long expected) {
        if (actual != expected) {
            throw new AssertionError("expected " + expected + ", got " + actual);
        }
    }

    static void check(int status) {
        if (status != 0) {
            throw new IllegalStateException("status " + status);
        }
    }
}
