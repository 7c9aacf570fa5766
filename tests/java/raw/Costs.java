import com.sun.management.ThreadMXBean;
import constructs.internal.Errno;
import constructs.internal.Scratch;
import constructs.raw.C;
import constructs.raw.Memory;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** What calls may not consume: the Java heap, and native memory for each thread or frame. */
final class Costs {
    private Costs() {}

    private static long work(int calls) {
        long total = 0;
        for (int i = 0; i < calls; i++) {
            try (Scratch scratch = Scratch.open()) {
                total += C.case_length(scratch.utf8("nineteen characters")) + C.case_length(scratch.utf8("grüß"));
                total += C.case_keywords(i, 1, 2, 3, 4, 5) + Memory.getLong(scratch.slot());
            }
        }
        return total;
    }

    static void callsAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = Long.MAX_VALUE;
        for (int round = 0; round < 500 && allocated >= 10_000; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            work(10_000);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        Check.equal(allocated / 10_000, 0L);
    }

    private static long mappedMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[0]) / 256;
    }

    static void bigBlocksAreFreedWithTheirFrame() throws Exception {
        long before = mappedMegabytes();
        for (int i = 0; i < 200; i++) {
            try (Scratch scratch = Scratch.open()) {
                Memory.putByte(scratch.reserve(64 << 20, 8), (byte) 1);
            }
        }
        Check.equal((mappedMegabytes() - before) / 1000, 0L);
    }

    /** A stack for each of these threads, all alive at once, would take 1,600 MB. */
    static void virtualThreadsShareScratch() throws Exception {
        int count = 100_000;
        CountDownLatch called = new CountDownLatch(count);
        CountDownLatch measured = new CountDownLatch(1);
        AtomicInteger right = new AtomicInteger();
        ExecutorService threads =
                (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        long before = mappedMegabytes();
        for (int i = 0; i < count; i++) {
            int code = 1 + i % 100;
            threads.submit(() -> {
                try (Scratch scratch = Scratch.open()) {
                    C.case_fail((int) C.case_length(scratch.utf8("x".repeat(code))));
                } finally {
                    called.countDown();
                }
                measured.await();
                return right.addAndGet(Errno.get() == code ? 1 : 0);
            });
        }
        called.await();
        long grown = mappedMegabytes() - before;
        measured.countDown();
        threads.shutdown();
        threads.awaitTermination(10, java.util.concurrent.TimeUnit.MINUTES);
        Check.equal(right.get(), count);
        Check.equal(grown / 800, 0L);
    }
}
