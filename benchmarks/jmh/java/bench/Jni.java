package bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** JNI by hand, in jni.c. A handle is a bare address, and nothing is checked. */
public class Jni extends Call {
    static {
        System.loadLibrary("byhand");
    }

    private long counter;

    private static native int add(int a, int b);

    private static native int initial(String text);

    private static native int initialOnStack(String text, int length);

    private static native long create(long value);

    private static native void free(long counter);

    private static native long value(long counter);

    private static native long copy(long counter);

    @Setup
    public void open() {
        counter = create(VALUE);
        expect(raw(), a + b);
        expect(handle(), VALUE);
        expect(string(), 'n');
        expect(stringOnStack(), 'n');
    }

    @TearDown
    public void close() {
        free(counter);
    }

    @Benchmark
    public int raw() {
        return add(a, b);
    }

    @Benchmark
    public long handle() {
        return value(counter);
    }

    @Benchmark
    public long owned() {
        long copy = copy(counter);
        free(copy);
        return copy;
    }

    @Benchmark
    public int string() {
        return initial(text);
    }

    @Benchmark
    public int stringOnStack() {
        return initialOnStack(text, text.length());
    }

    @Benchmark
    public int stringAccented() {
        return initialOnStack(accented, accented.length());
    }

    @Benchmark
    public int stringLong() {
        return initial(page);
    }
}
