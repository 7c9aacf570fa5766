package bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** JavaCPP's generated JNI. */
public class JavaCpp extends Call {
    private final JavaCppTally.tally_counter counter = new JavaCppTally.tally_counter();

    @Setup
    public void open() {
        check(JavaCppTally.tally_counter_new(VALUE, counter));
        expect(raw(), a + b);
        expect(handle(), VALUE);
        expect(string(), 'n');
    }

    @TearDown
    public void close() {
        JavaCppTally.tally_counter_free(counter);
    }

    @Benchmark
    public int raw() {
        return JavaCppTally.tally_add(a, b);
    }

    @Benchmark
    public long handle() {
        return JavaCppTally.tally_counter_value(counter);
    }

    @Benchmark
    public int string() {
        return JavaCppTally.tally_initial(text);
    }
}
