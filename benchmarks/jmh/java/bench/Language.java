package bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Times one language's loops. They are long enough that crossing into the language does not count. */
@OperationsPerInvocation(Language.CALLS)
public abstract class Language extends Call {
    static final int CALLS = 1000;

    private int calls = CALLS;
    private Loops loops;

    abstract Loops loops(long value) throws ReflectiveOperationException;

    @Setup
    public void open() throws ReflectiveOperationException {
        loops = loops(VALUE);
        expect(handle(), CALLS * VALUE);
        expect(outScalar(), CALLS * VALUE);
        expect(string(), CALLS * 'n');
    }

    @TearDown
    public void close() {
        loops.close();
    }

    @Benchmark
    public long handle() {
        return loops.handle(calls);
    }

    @Benchmark
    public long outScalar() {
        return loops.outScalar(calls);
    }

    @Benchmark
    public long string() {
        return loops.string(calls, text);
    }
}
