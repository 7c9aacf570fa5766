package bench;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Times the named benchmarks in turn in one JVM, so that a slow spell of the machine falls on all alike.
 * Prints a name, nanoseconds a call and bytes a call for each sample.
 */
public final class InTurn {
    private static final int CALLS = Language.CALLS;
    private static final int LOOPS = 100;
    private static final int WARM_UP = 100;
    private static final int SAMPLES = 150;

    static volatile long sink;

    private InTurn() {}

    public static void main(String[] names) throws ReflectiveOperationException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<LongSupplier> loops = new ArrayList<>();
        for (String name : names) {
            loops.add(loop(name));
        }
        StringBuilder report = new StringBuilder();
        double calls = (double) LOOPS * CALLS;
        for (int round = 0; round < WARM_UP + SAMPLES; round++) {
            for (int i = 0; i < names.length; i++) {
                long bytes = threads.getCurrentThreadAllocatedBytes();
                long nanoseconds = time(loops.get(i));
                bytes = threads.getCurrentThreadAllocatedBytes() - bytes;
                if (round >= WARM_UP) {
                    report.append(names[i] + " " + nanoseconds / calls + " " + bytes / calls + "\n");
                }
            }
        }
        System.out.print(report);
    }

    private static long time(LongSupplier loop) {
        long start = System.nanoTime();
        for (int i = 0; i < LOOPS; i++) {
            sink = loop.getAsLong();
        }
        return System.nanoTime() - start;
    }

    /** Each benchmark has a loop of its own, so that the compiler sees one callee in it. */
    private static LongSupplier loop(String name) throws ReflectiveOperationException {
        String[] parts = name.split("\\.");
        Class<?> type = Class.forName("bench." + parts[0]);
        Object state = type.getConstructor().newInstance();
        type.getMethod("open").invoke(state);
        return switch (state instanceof Language ? parts[1] : name) {
            case "handle" -> ((Language) state)::handle;
            case "outScalar" -> ((Language) state)::outScalar;
            case "string" -> ((Language) state)::string;
            case "Ours.raw" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Ours) state).raw();
                }
                return sum;
            };
            case "Ours.handle" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Ours) state).handle();
                }
                return sum;
            };
            case "Ours.string" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Ours) state).string();
                }
                return sum;
            };
            case "Jni.raw" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Jni) state).raw();
                }
                return sum;
            };
            case "Jni.handle" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Jni) state).handle();
                }
                return sum;
            };
            case "Jni.string" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Jni) state).string();
                }
                return sum;
            };
            case "Jni.stringOnStack" -> () -> {
                long sum = 0;
                for (int i = 0; i < CALLS; i++) {
                    sum += ((Jni) state).stringOnStack();
                }
                return sum;
            };
            default -> throw new IllegalArgumentException("there is no loop for " + name);
        };
    }
}
