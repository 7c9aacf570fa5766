package checks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import kit.Box;
import kit.Kit;

/** Many virtual threads make calls, and all stay alive until memory has been measured. */
final class Crowd {
    private Crowd() {}

    /** Prints the sum of their results, the growth in resident KiB, and what is live. The heap must be fixed. */
    public static void main(String[] arguments) throws Exception {
        LongAdder sum = new LongAdder();
        long before = gather(2_000, new LongAdder());
        long after = gather(Integer.parseInt(arguments[0]), sum);
        System.out.println(sum + " " + (after - before) + " " + Kit.live());
    }

    private static long gather(int count, LongAdder sum) throws Exception {
        CountDownLatch called = new CountDownLatch(count);
        CountDownLatch measured = new CountDownLatch(1);
        var threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        for (int i = 0; i < count; i++) {
            threads.submit(() -> {
                try (Box box = Box.create(1); Box copy = box.copy()) {
                    sum.add(copy.value() + Kit.length("x".repeat(4000)) + Kit.fold(1, x -> x));
                } finally {
                    called.countDown();
                }
                measured.await();
                return null;
            });
        }
        called.await();
        long resident = resident();
        measured.countDown();
        threads.shutdown();
        return resident;
    }

    private static long resident() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }
}
