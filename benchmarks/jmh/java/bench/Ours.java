package bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import tally.Counter;
import tally.Local;
import tally.Manager;
import tally.Tally;
import tally.raw.C;

/** The generated package. */
public class Ours extends Call {
    private Manager manager;
    private Counter counter;
    private Local local;

    @Setup
    public void open() {
        manager = Manager.newBaseManager();
        counter = Counter.create(VALUE);
        local = Local.create(VALUE);
        manager.attach(counter);
        manager.attach(local);
        expect(raw(), a + b);
        expect(handle(), VALUE);
        expect(outPointer().value(), VALUE);
        expect(string(), 'n');
    }

    @TearDown
    public void close() {
        manager.close();
    }

    @Benchmark
    public int raw() {
        return C.tally_add(a, b);
    }

    @Benchmark
    public int rawShort() {
        return C.tally_add_short(a, b);
    }

    @Benchmark
    public long handle() {
        return counter.value();
    }

    @Benchmark
    public long handleShort() {
        return counter.valueShort();
    }

    @Benchmark
    public long handleConfined() {
        return local.value();
    }

    @Benchmark
    public Counter outPointer() {
        return counter.view();
    }

    @Benchmark
    public long outScalar() {
        return counter.read();
    }

    @Benchmark
    public Counter owned() {
        try (Counter copy = counter.copy()) {
            return copy;
        }
    }

    @Benchmark
    public int string() {
        return Tally.initial(text);
    }

    @Benchmark
    public int stringAccented() {
        return Tally.initial(accented);
    }

    @Benchmark
    public int stringLong() {
        return Tally.initial(page);
    }
}
