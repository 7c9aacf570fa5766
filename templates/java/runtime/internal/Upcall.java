package bindgen_package.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A C function pointer that runs Java code, on any thread. See {@link Signature} for signatures.
 *
 * <p>Nothing unwinds through C: what the target throws goes to the thread's uncaught-exception handler,
 * and C gets zero.
 */
public final class Upcall implements AutoCloseable {
    private static final Set<Upcall> OPEN = ConcurrentHashMap.newKeySet();
    private static final MethodHandle REPORT =
            Link.method(MethodHandles.lookup(), "report", MethodType.methodType(void.class, Throwable.class));

    private final long address;
    private final Runnable release;

    Upcall(long address, Runnable release) {
        this.address = address;
        this.release = release;
    }

    /** A pointer, never freed, to the static method {@code name} of the lookup's class. */
    public static long stub(MethodHandles.Lookup lookup, String name, String signature) {
        return of(signature, Link.method(lookup, name, Signature.parse(signature).methodType())).address();
    }

    /** A pointer to the static method {@code name}, which gets {@code receiver} before C's arguments. */
    public static <T> Upcall of(
            MethodHandles.Lookup lookup, String name, String signature, Class<T> type, T receiver) {
        MethodType method = Signature.parse(signature).methodType().insertParameterTypes(0, type);
        return of(signature, Link.method(lookup, name, method).bindTo(receiver));
    }

    /** A pointer to {@code target}, valid until it is closed. */
    public static Upcall of(String signature, MethodHandle target) {
        MethodHandle zero = MethodHandles.zero(target.type().returnType());
        MethodHandle guarded =
                MethodHandles.catchException(target, Throwable.class, MethodHandles.filterReturnValue(REPORT, zero));
        Upcall upcall = Transport.CURRENT.upcall(Signature.parse(signature), guarded);
        OPEN.add(upcall);
        return upcall;
    }

    static void report(Throwable failure) {
        try {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } catch (Throwable ignored) {
            // The JVM too ignores what a handler throws, and here it would end the process.
        }
    }

    public long address() {
        return address;
    }

    /** Frees the pointer, which C must not be running or call again. */
    @Override
    public void close() {
        if (OPEN.remove(this)) {
            release.run();
        }
    }
}
