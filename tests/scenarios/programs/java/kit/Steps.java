package scenarios;

import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kit.*;

/** The table's vocabulary. */
final class Steps {
    private Steps() {}

    static void scenario(String name, Consumer<Manager> steps) {
        try (Manager base = Manager.newBaseManager(); Manager scope = base.scope()) {
            steps.accept(scope);
        }
        Script.print(name);
        System.out.println(name + ".live=" + Kit.live());
    }

    static String outcome(Supplier<Object> step) {
        try {
            return Script.text(step.get());
        } catch (KitException failure) {
            return "error:" + failure.code() + ":" + failure.getMessage();
        } catch (IllegalArgumentException | IllegalStateException refusal) {
            return "refused";
        } catch (UnsupportedOperationException thrown) {
            return thrown.getMessage().equals("boom") ? "thrown" : thrown.toString();
        }
    }

    static String done(Runnable step) {
        return outcome(() -> {
            step.run();
            return "ok";
        });
    }

    static KitException failure(Runnable step) {
        try {
            step.run();
            return null;
        } catch (KitException failure) {
            return failure;
        }
    }

    static int boom() {
        throw new UnsupportedOperationException("boom");
    }

    static Box box(int value) {
        return Box.create(value);
    }

    static Store store(int... values) {
        Store store = Store.open("s");
        for (int value : values) {
            store.put(value);
        }
        return store;
    }

    /** Starts a thread. The result waits for it. */
    static <T> Supplier<T> elsewhere(Callable<T> action) {
        FutureTask<T> task = new FutureTask<>(action);
        new Thread(task).start();
        return () -> Script.unchecked(task::get);
    }

    static boolean collectUntil(BooleanSupplier done) {
        long deadline = System.nanoTime() + 30_000_000_000L;
        while (!done.getAsBoolean() && System.nanoTime() < deadline) {
            long start = System.nanoTime();
            System.gc();
            // A collection stops the cleaner too, which under emulation would never get its turn.
            java.util.concurrent.locks.LockSupport.parkNanos(10 * (System.nanoTime() - start));
        }
        return done.getAsBoolean();
    }

    static boolean released(Consumer<Mapper> use) {
        WeakReference<Mapper> function = lend(use);
        return collectUntil(() -> function.get() == null);
    }

    private static WeakReference<Mapper> lend(Consumer<Mapper> use) {
        int[] captured = {1};
        Mapper function = x -> x + captured[0];
        use.accept(function);
        return new WeakReference<>(function);
    }
}
