package bindgen_package;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/** Eight threads do random things to a few handles, while {@link Heap} watches. Arguments: seed, steps, kind of thread. */
final class RandomWalk implements Runnable {
    private static final int THREADS = 8;
    private static final int MOVES = 20;
    private static final AtomicReferenceArray<Thing> THINGS = new AtomicReferenceArray<>(24);
    private static final AtomicReferenceArray<Manager> MANAGERS = new AtomicReferenceArray<>(6);
    private static final AtomicIntegerArray SUCCESSES = new AtomicIntegerArray(MOVES);
    private static final AtomicLong BLOCKS = new AtomicLong();
    private static final Queue<Long> CALLBACKS = new ConcurrentLinkedQueue<>();
    private static final Phaser WALKED = new Phaser(THREADS + 1);
    private static volatile boolean finished;

    private final SplittableRandom random;
    private final int steps;

    private RandomWalk(SplittableRandom random, int steps) {
        this.random = random;
        this.steps = steps;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Checks.listen();
        ThreadFactory factory = Executors.defaultThreadFactory();
        if (arguments[2].equals("virtual")) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            factory = (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        }
        SplittableRandom seeds = new SplittableRandom(Long.parseLong(arguments[0]));
        for (int i = 0; i < THREADS; i++) {
            factory.newThread(new RandomWalk(seeds.split(), Integer.parseInt(arguments[1]) / THREADS)).start();
        }
        WALKED.arriveAndAwaitAdvance();
        for (int i = 0; i < THINGS.length(); i++) {
            THINGS.set(i, null);
            MANAGERS.set(i % MANAGERS.length(), null);
        }
        try {
            Checks.collectUntil(() -> Heap.LIVE.isEmpty() && BLOCKS.get() == 0
                    && CALLBACKS.stream().allMatch(id -> BindgenCallbacks.entry(id) == null));
        } finally {
            finished = true;
            System.err.println(Heap.LIVE.size() + " live; successes " + SUCCESSES + Heap.FAULTS.peek());
        }
        for (int move = 0; move < MOVES; move++) {
            Heap.check(SUCCESSES.get(move) > 100, "move " + move + " hardly ever succeeded");
        }
        Checks.same(List.of(), Heap.FAULTS.stream().distinct().toList());
        Checks.same(List.of(), Checks.REPORTED);
        System.out.println("ok");
    }

    @Override
    public void run() {
        for (int i = 0; i < steps; i++) {
            step(0);
            if (random.nextInt(50_000) == 0) {
                System.gc();
            }
        }
        WALKED.arrive();
        while (!finished) {
            BindgenHome.current().deliver();
            LockSupport.parkNanos(1_000_000);
        }
    }

    private void step(int depth) {
        int move = random.nextInt(MOVES);
        try {
            move(move, () -> inside(depth));
            SUCCESSES.incrementAndGet(move);
        } catch (RuntimeException | Error thrown) {
            if (!(thrown instanceof IllegalStateException || thrown instanceof IllegalArgumentException)) {
                thrown.printStackTrace();
                Heap.FAULTS.add(thrown.toString());
            }
        }
    }

    /** What happens while C runs: other threads get a turn, or a callback re-enters. */
    private void inside(int depth) {
        int choice = random.nextInt(4);
        if (choice == 0) {
            Thread.yield();
        } else if (choice == 1 && depth < 3) {
            step(depth + 1);
        }
    }

    private void move(int move, Runnable inside) {
        switch (move) {
            case 0 -> put(Thing.make(type(), random.nextInt(8) == 0 ? null : manager()));
            case 1 -> put(Thing.make(type(), manager(), thing()));
            case 2 -> put(Thing.make(type(), manager(), thing(), thing()));
            case 3, 4 -> thing().call(inside);
            case 5 -> mutate(thing(), inside);
            case 6 -> thing().interrupt(inside);
            case 7 -> thing().consume(random.nextBoolean(), inside);
            case 8 -> thing().close();
            case 9 -> put(random.nextBoolean() ? thing().view() : thing().part(type()));
            case 10 -> thing().hold(thing());
            case 11 -> manager().attach(thing());
            case 12 -> detach(thing());
            case 13 -> manager().tempAttach(thing());
            case 14 -> MANAGERS.set(random.nextInt(MANAGERS.length()), manager().newSubManager());
            case 15 -> closeSometimes(manager());
            case 16 -> put(manager().scope(scope -> inScope(thing(), inside)));
            case 17 -> listen(thing());
            case 18 -> keep(thing());
            default -> readView(thing(), inside);
        }
    }

    private Thing inScope(Thing argument, Runnable inside) {
        Thing.make(type(), Manager.bindgenFor(argument), argument).call(inside);
        return Thing.make(type(), Manager.bindgenFor(argument), argument);
    }

    private static void mutate(Thing thing, Runnable inside) {
        thing.mutate(() -> unchanged(thing, thing.cell().version.get(), inside));
    }

    private static void readView(Thing thing, Runnable inside) {
        int[] version = new int[1];
        List<Thing> view = new ArrayList<>();
        thing.call(() -> {
            version[0] = thing.cell().version.get();
            view.add(thing.view());
        });
        inside.run();
        view.get(0).call(() -> unchanged(thing, version[0], inside));
    }

    private static void unchanged(Thing thing, int version, Runnable inside) {
        inside.run();
        Heap.check(thing.cell().version.get() == version, "changed under a borrow or an exclusive call");
    }

    private void listen(Thing thing) {
        CALLBACKS.add(thing.listen(random.nextInt(2), thing::call));
    }

    private void keep(Thing thing) {
        thing.call(() -> {
            long address = thing.bindgenAddress;
            BLOCKS.incrementAndGet();
            thing.bindgenKeep(null, () -> {
                Heap.check(!Heap.LIVE.containsKey(address), "block released before the destructor");
                BLOCKS.decrementAndGet();
            });
        });
    }

    private static void detach(Thing thing) {
        Manager manager = thing.getManager();
        if (manager != null) {
            manager.detach(thing);
        }
    }

    private void closeSometimes(Manager manager) {
        if (random.nextInt(3) == 0) {
            manager.close();
        }
    }

    private BindgenType<Thing> type() {
        int choice = random.nextInt(9);
        return choice == 0 ? Thing.CONFINED : choice < 5 ? Thing.SEND : Thing.SHARED;
    }

    private void put(Thing thing) {
        THINGS.set(random.nextInt(THINGS.length()), thing);
    }

    private Thing thing() {
        int index = random.nextInt(THINGS.length());
        Thing thing = THINGS.get(index);
        if (thing == null || thing.isClosed() && random.nextInt(4) != 0) {
            thing = Thing.make(type(), manager());
            THINGS.set(index, thing);
        }
        return thing;
    }

    private Manager manager() {
        int index = random.nextInt(MANAGERS.length());
        Manager manager = MANAGERS.get(index);
        if (manager == null || !manager.isOpen() && random.nextInt(8) != 0) {
            manager = Manager.newBaseManager();
            MANAGERS.set(index, manager);
        }
        return manager;
    }
}
