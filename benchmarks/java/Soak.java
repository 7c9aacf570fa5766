import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToLongFunction;
import ndcore.Activation;
import ndcore.Block;
import ndcore.CachedOp;
import ndcore.DataType;
import ndcore.Initializer;
import ndcore.Loss;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Ndcore;
import ndcore.Optimizer;
import ndcore.Random;
import ndcore.ShapeException;
import ndcore.Trainer;

/** Trains and predicts on several threads for some minutes, and fails unless memory stays flat. */
public final class Soak {
    private static final int THREADS = 4, SAMPLES = 30, WARM_UP = 10, COMPARED = 5;
    private static final long MIB = 1 << 20;

    private record Sample(long inUse, long cached, long resident) {}

    private final NDManager manager;
    private final CachedOp shared;
    private final Block network = network();
    private final Trainer trainer = Trainer.create(network, Loss.CROSS_ENTROPY, Optimizer.adam());

    private Soak(NDManager manager, CachedOp shared) {
        this.manager = manager;
        this.shared = shared;
    }

    private static Block network() {
        Block residual = Block.custom(call -> {
            NDArray x = call.input(0), gain = call.parameter("gain", new long[] {32}, Initializer.ONES);
            call.addOutput(x.add(call.child("inner", x).tanh().mul(gain)));
            return 0;
        });
        residual.addChild("inner", Block.dense(32));
        return Block.sequential(
                Block.conv2d(8, 3), Block.batchNorm(), Block.activation(Activation.RELU), Block.maxPool(2),
                Block.flatten(), Block.dense(32), Block.dropout(0.1), residual, Block.dense(4));
    }

    private static NDArray images(long count) {
        return Random.normal(new long[] {count, 1, 12, 12}, 0, 1, DataType.FLOAT32);
    }

    /** Nothing that a round makes is closed but by its scope. */
    private void round() {
        manager.scope(scope -> {
            NDArray x = images(8 + trainer.steps() % 7 * 8), labels = shared.forward(x).argmax(1);
            double loss = trainer.fit(x, labels, 1, 16, true, (epoch, batch, of, mean, right) -> true).loss();
            if (!Double.isFinite(loss)) {
                throw new AssertionError("the loss is " + loss);
            }
            if (!CachedOp.create(network, x).forward(x).eq(network.forward(x)).all().toBool()) {
                throw new AssertionError("a graph and its block disagree");
            }
            try {
                shared.forward(x.flatten(1));
                throw new AssertionError("the graph took an input of the wrong shape");
            } catch (ShapeException expected) {
                return null;
            }
        });
    }

    private long roundsUntil(long deadline) {
        long rounds = 0;
        do {
            round();
            rounds++;
        } while (System.nanoTime() - deadline < 0);
        return rounds;
    }

    private static long resident() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        return 1024 * Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    private static long median(List<Sample> samples, ToLongFunction<Sample> figure) {
        return samples.stream().mapToLong(figure).sorted().toArray()[samples.size() / 2];
    }

    private static boolean isFlat(String name, List<Sample> samples, ToLongFunction<Sample> figure, long slack) {
        long growth = median(samples.subList(SAMPLES - COMPARED, SAMPLES), figure)
                - median(samples.subList(WARM_UP, WARM_UP + COMPARED), figure);
        System.out.printf(Locale.ROOT, "%s: %s (%+,d bytes after warm-up, and %,d are allowed)%n",
                name, growth <= slack ? "flat" : "grows", growth, slack);
        return growth <= slack;
    }

    /** Returns the exit status. The threads rest while `beforeSample` runs and memory is sampled. */
    public static int run(double minutes, Runnable beforeSample) throws Exception {
        List<Sample> samples = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (NDManager base = NDManager.newBaseManager();
                NDManager manager = base.scope()) {
            CachedOp shared = CachedOp.create(network(), images(4));
            List<Soak> workers = new ArrayList<>();
            while (workers.size() < THREADS) {
                workers.add(new Soak(manager, shared));
            }
            System.out.println("seconds     rounds  in use, KiB  cached, KiB  resident, KiB");
            for (long start = System.nanoTime(), rounds = 0; samples.size() < SAMPLES; ) {
                long deadline = start + (long) (minutes * 60e9 * (samples.size() + 1) / SAMPLES);
                List<Callable<Long>> tasks = new ArrayList<>();
                workers.forEach(worker -> tasks.add(() -> worker.roundsUntil(deadline)));
                for (Future<Long> done : threads.invokeAll(tasks)) {
                    rounds += done.get();
                }
                beforeSample.run();
                Sample now = new Sample(Ndcore.memoryInUse(), Ndcore.memoryCached(), resident());
                samples.add(now);
                System.out.printf(Locale.ROOT, "%7.0f %10d %12d %12d %14d%s%n",
                        (System.nanoTime() - start) * 1e-9, rounds, now.inUse() / 1024, now.cached() / 1024,
                        now.resident() / 1024, samples.size() <= WARM_UP ? "  warm-up" : "");
            }
        } finally {
            threads.shutdown();
        }
        boolean flat = isFlat("Native, in use", samples, Sample::inUse, 0)
                & isFlat("Native, cached", samples, Sample::cached, 2 * MIB)
                & isFlat("Resident", samples, Sample::resident, 8 * MIB);
        return flat ? 0 : 1;
    }

    public static void main(String[] arguments) throws Exception {
        System.exit(run(Double.parseDouble(arguments[0]), () -> {}));
    }
}
