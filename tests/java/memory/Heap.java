package bindgen_package;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A pretend C library that records every use that would be undefined behaviour in a real one. */
final class Heap {
    static final Map<Long, Cell> LIVE = new ConcurrentHashMap<>();
    static final Queue<String> FAULTS = new ConcurrentLinkedQueue<>();
    private static final AtomicLong NEXT = new AtomicLong();

    private Heap() {}

    /** One object. Using it also uses all that it depends on. */
    static final class Cell {
        final long address = NEXT.incrementAndGet();
        final List<Cell> dependencies = new CopyOnWriteArrayList<>();
        final AtomicInteger version = new AtomicInteger();
        volatile Runnable onFree = () -> {};
        private final BindgenType.Threading threading;
        private final Thread creator = Thread.currentThread();
        private final AtomicReference<Thread> user = new AtomicReference<>();
        private final AtomicInteger calls = new AtomicInteger();
        private final AtomicInteger dependents = new AtomicInteger();

        private Cell(BindgenType.Threading threading) {
            this.threading = threading;
        }

        void hold(Cell dependency) {
            dependency.dependents.incrementAndGet();
            dependencies.add(dependency);
        }

        void visit(Runnable body) {
            calls.incrementAndGet();
            check(LIVE.containsKey(address), "use after free");
            try {
                body.run();
            } finally {
                check(LIVE.containsKey(address), "freed during a call");
                calls.decrementAndGet();
            }
        }

        void use(Runnable body) {
            visit(() -> occupy(() -> useDependencies(body)));
        }

        private void useDependencies(Runnable body) {
            Object[] all = dependencies.toArray();
            Runnable nested = body;
            for (int i = Math.max(0, all.length - 3); i < all.length; i++) {
                Cell dependency = (Cell) all[i];
                Runnable inner = nested;
                nested = () -> dependency.visit(() -> dependency.occupy(inner));
            }
            nested.run();
        }

        private void occupy(Runnable body) {
            Thread me = Thread.currentThread();
            check(threading != BindgenType.Threading.CONFINED || creator == me, "wrong thread");
            boolean first = user.compareAndSet(null, me);
            check(first || threading == BindgenType.Threading.SHARED || user.get() == me, "concurrent use");
            try {
                body.run();
            } finally {
                if (first) {
                    user.set(null);
                }
            }
        }
    }

    static Cell allocate(BindgenType.Threading threading) {
        Cell cell = new Cell(threading);
        LIVE.put(cell.address, cell);
        return cell;
    }

    static Cell at(long address) {
        Cell cell = LIVE.get(address);
        check(cell != null, "use after free, or double free");
        return cell != null ? cell : new Cell(BindgenType.Threading.SHARED);
    }

    static void free(long address) {
        Cell cell = at(address);
        check(cell.calls.get() == 0, "freed during a call");
        check(cell.dependents.get() == 0, "freed before a dependent");
        try {
            cell.use(cell.onFree);
        } finally {
            check(LIVE.remove(address) != null, "double free");
            cell.dependencies.forEach(dependency -> dependency.dependents.decrementAndGet());
        }
    }

    static void check(boolean holds, String fault) {
        if (!holds) {
            FAULTS.add(fault);
        }
    }
}
