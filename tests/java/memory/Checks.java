package bindgen_package;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;

/** Assertions, and a runner for the public methods of scenario classes, which prints a line each. */
class Checks {
    static final List<String> LOG = new CopyOnWriteArrayList<>();
    static final List<String> WARNINGS = new CopyOnWriteArrayList<>();
    static final List<Throwable> REPORTED = new CopyOnWriteArrayList<>();
    private static final Logger LOGGER = Logger.getLogger(Checks.class.getPackageName());

    public static void main(String[] classes) throws ReflectiveOperationException {
        listen();
        for (String name : classes) {
            for (Method method : Class.forName(Checks.class.getPackageName() + "." + name).getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) {
                    System.out.println(method.getName() + " " + run(method));
                }
            }
        }
    }

    static void listen() {
        Manager.setErrorHandler(REPORTED::add);
        LOGGER.setFilter(entry -> !WARNINGS.add(entry.getMessage()));
    }

    private static String run(Method scenario) throws IllegalAccessException {
        List.of(LOG, WARNINGS, REPORTED, Heap.FAULTS, Heap.LIVE.keySet()).forEach(each -> each.clear());
        try (Manager manager = Manager.newBaseManager()) {
            scenario.invoke(null, manager);
        } catch (InvocationTargetException failure) {
            failure.getCause().printStackTrace();
            return failure.getCause().toString();
        }
        boolean clean = Heap.FAULTS.isEmpty() && Heap.LIVE.isEmpty() && REPORTED.isEmpty() && WARNINGS.isEmpty();
        return clean ? "ok" : Heap.LIVE.size() + " leaked " + Heap.FAULTS + REPORTED + WARNINGS;
    }

    static void same(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    static RuntimeException fails(String words, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException thrown) {
            if (!String.valueOf(thrown.getMessage()).contains(words)) {
                throw thrown;
            }
            return thrown;
        }
        throw new AssertionError("nothing thrown; expected: " + words);
    }

    /** Logs a name when the thing is freed. */
    static Thing named(String name, Thing thing) {
        thing.cell().onFree = () -> LOG.add(name);
        return thing;
    }

    static void logged(String names) {
        same(names, String.join(" ", LOG));
    }

    static void elsewhere(Runnable action) {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Thread thread = new Thread(action);
        thread.setUncaughtExceptionHandler((where, thrown) -> failure.set(thrown));
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            failure.set(e);
        }
        if (failure.get() != null) {
            throw new AssertionError(failure.get());
        }
    }

    static void collectUntil(BooleanSupplier done) {
        for (int i = 0; !done.getAsBoolean(); i++) {
            if (i == 1000) {
                throw new AssertionError("never collected");
            }
            System.gc();
            LockSupport.parkNanos(10_000_000);
        }
    }
}
