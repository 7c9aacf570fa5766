package bench;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A JNA interface, as JNA's manual writes one. */
public class Jna extends Call {
    /** The library's functions. */
    public interface Tally extends Library {
        int tally_add(int a, int b);

        int tally_initial(String text);

        int tally_counter_new(long value, PointerByReference out);

        void tally_counter_free(Pointer counter);

        long tally_counter_value(Pointer counter);

        int tally_counter_read(Pointer counter, LongByReference out);

        int tally_counter_view(Pointer counter, PointerByReference out);

        int tally_counter_copy(Pointer counter, PointerByReference out);
    }

    private static final Tally TALLY = Native.load("tally", Tally.class);

    private final PointerByReference reused = new PointerByReference();
    private Pointer counter;

    @Setup
    public void open() {
        check(TALLY.tally_counter_new(VALUE, reused));
        counter = reused.getValue();
        expect(raw(), a + b);
        expect(handle(), VALUE);
        expect(TALLY.tally_counter_value(outPointer()), VALUE);
        expect(string(), 'n');
    }

    @TearDown
    public void close() {
        TALLY.tally_counter_free(counter);
    }

    @Benchmark
    public int raw() {
        return TALLY.tally_add(a, b);
    }

    @Benchmark
    public long handle() {
        return TALLY.tally_counter_value(counter);
    }

    @Benchmark
    public Pointer outPointer() {
        PointerByReference out = new PointerByReference();
        check(TALLY.tally_counter_view(counter, out));
        return out.getValue();
    }

    @Benchmark
    public Pointer outPointerReused() {
        check(TALLY.tally_counter_view(counter, reused));
        return reused.getValue();
    }

    @Benchmark
    public long outScalar() {
        LongByReference out = new LongByReference();
        check(TALLY.tally_counter_read(counter, out));
        return out.getValue();
    }

    @Benchmark
    public Pointer owned() {
        PointerByReference out = new PointerByReference();
        check(TALLY.tally_counter_copy(counter, out));
        Pointer copy = out.getValue();
        TALLY.tally_counter_free(copy);
        return copy;
    }

    @Benchmark
    public int string() {
        return TALLY.tally_initial(text);
    }
}
