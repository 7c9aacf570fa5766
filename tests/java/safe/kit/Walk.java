package checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Level;
import kit.*;

/** Eight threads take random steps on shared handles and managers. The kit aborts at any misuse. */
final class Walk {
    private static final int THREADS = 8;
    private static final AtomicReferenceArray<Box> BOXES = new AtomicReferenceArray<>(16);
    private static final AtomicReferenceArray<Store> STORES = new AtomicReferenceArray<>(6);
    private static final AtomicReferenceArray<Rows> ROWS = new AtomicReferenceArray<>(6);
    private static final AtomicReferenceArray<Counter> COUNTERS = new AtomicReferenceArray<>(4);
    private static final AtomicReferenceArray<Task> TASKS = new AtomicReferenceArray<>(4);
    private static final AtomicReferenceArray<Manager> MANAGERS = new AtomicReferenceArray<>(4);
    private static final LongAdder DONE = new LongAdder();
    private static final LongAdder REFUSED = new LongAdder();
    private static final java.util.logging.Logger WARNINGS = java.util.logging.Logger.getLogger("kit");

    private final Random random;

    private Walk(long seed) {
        random = new Random(seed);
    }

    /** Takes a number of steps. Prints how many were done and refused, and what is live at the end. */
    public static void main(String[] arguments) throws Exception {
        WARNINGS.setLevel(Level.SEVERE);
        new Walk(-1).fill();
        List<FutureTask<Object>> walks = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            Walk walk = new Walk(seed);
            walks.add(new FutureTask<>(() -> walk.run(Integer.parseInt(arguments[0]) / THREADS), null));
            new Thread(walks.get(seed)).start();
        }
        for (FutureTask<Object> walk : walks) {
            walk.get();
        }
        for (AtomicReferenceArray<?> pool : List.of(BOXES, STORES, ROWS, COUNTERS, TASKS, MANAGERS)) {
            for (int i = 0; i < pool.length(); i++) {
                pool.set(i, null);
            }
        }
        long deadline = System.nanoTime() + 60_000_000_000L;
        while (Kit.live() != 0 && System.nanoTime() < deadline) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println(DONE + " " + REFUSED + " " + Kit.live());
    }

    private void fill() {
        for (int i = 0; i < BOXES.length(); i++) {
            MANAGERS.set(i % MANAGERS.length(), Manager.newBaseManager());
            BOXES.set(i, Box.create(i));
            STORES.set(i % STORES.length(), Store.open("s"));
            ROWS.set(i % ROWS.length(), STORES.get(0).cursorOpen());
            COUNTERS.set(i % COUNTERS.length(), Counter.create());
            TASKS.set(i % TASKS.length(), Task.create(x -> x));
        }
    }

    private void run(int steps) {
        for (int i = 0; i < steps; i++) {
            try {
                step();
                DONE.increment();
            } catch (IllegalStateException | IllegalArgumentException | KitException | ArithmeticException refusal) {
                REFUSED.increment();
            }
            if (random.nextInt(10_000) == 0) {
                System.gc();
            }
        }
    }

    private <T> T any(AtomicReferenceArray<T> pool) {
        return pool.get(random.nextInt(pool.length()));
    }

    private <T> void put(AtomicReferenceArray<T> pool, T value) {
        pool.set(random.nextInt(pool.length()), value);
    }

    private Handle anyHandle() {
        return any(List.of(BOXES, BOXES, STORES, ROWS, COUNTERS, TASKS).get(random.nextInt(6)));
    }

    private void step() {
        switch (random.nextInt(34)) {
            case 0, 1, 2 -> put(BOXES, any(MANAGERS).boxNew(random.nextInt(9)));
            case 3, 4 -> put(STORES, any(MANAGERS).storeOpen(random.nextInt(9) == 0 ? "" : "s"));
            case 5 -> put(ROWS, any(STORES).cursorOpen());
            case 6 -> put(COUNTERS, any(STORES).atom());
            case 7 -> put(BOXES, any(BOXES).shadow());
            case 8 -> put(BOXES, any(STORES).lid());
            case 9 -> any(ROWS).box().ifPresent(box -> put(BOXES, box));
            case 10 -> put(STORES, any(ROWS).store());
            case 11 -> any(BOXES).neighbours().forEach(box -> put(BOXES, box));
            case 12 -> put(TASKS, any(MANAGERS).taskNew(callback()));
            case 13 -> any(BOXES).value();
            case 14 -> Kit.total(List.of(any(BOXES), any(BOXES)));
            case 15 -> any(BOXES).tryAbsorb(any(BOXES));
            case 16 -> any(STORES).put(random.nextInt(9));
            case 17 -> any(STORES).watch(any(BOXES));
            case 18 -> any(STORES).describe();
            case 19 -> any(STORES).clear();
            case 20 -> any(STORES).listen(callback());
            case 21 -> any(STORES).hook(random.nextInt(3), callback());
            case 22 -> any(STORES).fire(1);
            case 23 -> any(ROWS).step();
            case 24 -> any(COUNTERS).add(1);
            case 25 -> any(TASKS).run(1);
            case 26 -> any(STORES).label("label");
            case 27 -> any(MANAGERS).attach(anyHandle());
            case 28 -> any(MANAGERS).detach(anyHandle());
            case 29, 30 -> anyHandle().close();
            case 31 -> put(BOXES, any(MANAGERS).scope(scope -> any(BOXES).copy().copy()));
            case 32 -> put(MANAGERS, random.nextBoolean() ? Manager.newBaseManager() : any(MANAGERS).newSubManager());
            default -> MANAGERS.getAndSet(random.nextInt(MANAGERS.length()), Manager.newBaseManager()).close();
        }
    }

    /** One that closes a handle, uses one or throws, on whichever thread runs it. */
    private Mapper callback() {
        int kind = random.nextInt(4);
        return x -> {
            if (kind == 0) {
                anyHandle().close();
            }
            return kind == 1 ? any(BOXES).value() : x / (kind - 2) * 0;
        };
    }
}
