package bindgen_package;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The Java objects that C may call, by the id that it holds as user data, and their exceptions.
 *
 * <h2>For the generator</h2>
 *
 * <p>Begin with {@code long id = register(callback)}. Then, by lifetime:
 *
 * <ul>
 *   <li>the call: {@code release(id)} in a {@code finally};
 *   <li>once: the upcall uses {@link #take} in place of {@link #get};
 *   <li>until a destroy function: its upcall calls {@code release(id)}; if there is a holder, {@code
 *       holder.bindgenAnchor(id)} after the call;
 *   <li>with a handle: {@code holder.bindgenKeepCallback(key, id)} after the call;
 *   <li>for ever: nothing.
 * </ul>
 *
 * <p>If C did not take the callback, release it; releasing twice is harmless. An upcall is a method
 * in this package, which the transport calls:
 *
 * <pre>{@code
 * try {
 *     Compare target = (Compare) BindgenCallbacks.get(userData);
 *     return target == null ? FALLBACK : target.compare(a, b);
 * } catch (Throwable thrown) {
 *     BindgenCallbacks.fail(thrown);
 *     return FALLBACK;
 * }
 * }</pre>
 *
 * <p>In a library with callbacks, every safe call runs {@link #check} once C has returned: after
 * wrapping what it now owns, and before throwing for a status.
 */
final class BindgenCallbacks {
    /** One registration. An id is its index below a serial number, so a stale id matches nothing. */
    static final class Entry {
        final long id;
        volatile Object strong;
        BindgenKept holder;
        private volatile WeakReference<Object> weak;

        private Entry(long id, Object callback) {
            this.id = id;
            this.strong = callback;
        }

        void weaken(BindgenKept newHolder) {
            holder = newHolder;
            weak = new WeakReference<>(strong);
            strong = null;
        }

        void strengthen() {
            strong = weak.get();
        }

        private Object callback() {
            Object callback = strong;
            return callback != null ? callback : weak.get();
        }
    }

    /**
     * The current callback of one kind that has no user data, for the length of a call on this
     * thread: {@code Object outer = SLOT.push(callback); try { ... } finally { SLOT.pop(outer); }}.
     */
    static final class Slot {
        private final ThreadLocal<Object> current = new ThreadLocal<>();

        Object push(Object callback) {
            Object outer = current.get();
            current.set(callback);
            return outer;
        }

        void pop(Object outer) {
            current.set(outer);
        }

        /** Returns the callback, or null if there is none or an exception is pending. */
        Object get() {
            return isPending() ? null : current.get();
        }
    }

    private static final String PACKAGE = BindgenCallbacks.class.getPackageName();
    private static final AtomicInteger THREADS_PENDING = new AtomicInteger();
    private static final ThreadLocal<Throwable> PENDING = new ThreadLocal<>();
    private static final Deque<Integer> VACANT = new ArrayDeque<>();
    private static volatile Entry[] table = new Entry[16];
    private static int used;
    private static long serial;

    private BindgenCallbacks() {}

    /** Returns an id for a callback: 0 for null, and never otherwise. */
    static long register(Object callback) {
        if (callback == null) {
            return 0;
        }
        synchronized (BindgenGraph.LOCK) {
            int index = VACANT.isEmpty() ? used++ : VACANT.pop();
            Entry[] entries = index < table.length ? table : Arrays.copyOf(table, 2 * index);
            serial = serial % Integer.MAX_VALUE + 1;
            entries[index] = new Entry(serial << 32 | index, callback);
            table = entries;
            return entries[index].id;
        }
    }

    /** Returns the callback to run, or null if the id is stale or an exception is pending. */
    static Object get(long id) {
        Entry entry = entry(id);
        return entry == null || isPending() ? null : entry.callback();
    }

    /** As {@link #get}, and releases the id. */
    static Object take(long id) {
        synchronized (BindgenGraph.LOCK) {
            Object callback = get(id);
            release(id);
            return callback;
        }
    }

    static void release(long id) {
        synchronized (BindgenGraph.LOCK) {
            Entry entry = entry(id);
            if (entry != null) {
                table[(int) id] = null;
                VACANT.push((int) id);
                if (entry.holder != null) {
                    entry.holder.forget(entry);
                }
            }
        }
    }

    static Entry entry(long id) {
        Entry[] entries = table;
        int index = (int) id;
        Entry entry = index >= 0 && index < entries.length ? entries[index] : null;
        return entry != null && entry.id == id ? entry : null;
    }

    /** Takes what an upcall caught, for the enclosing safe call or else the handler. */
    static void fail(Throwable thrown) {
        try {
            if (isPending()) {
                if (PENDING.get() != thrown) {
                    PENDING.get().addSuppressed(thrown);
                }
            } else if (StackWalker.getInstance().walk(BindgenCallbacks::isInSafeCall)) {
                setPending(thrown);
            } else {
                BindgenFailures.report(thrown);
            }
        } catch (VirtualMachineError exhausted) {
            // No room to walk the stack. One so deep almost surely has a safe call on it.
            setPending(thrown);
        }
    }

    /** Throws what a callback threw during the call that has just returned. */
    static void check() {
        if (isPending()) {
            throw BindgenFailures.<RuntimeException>rethrow(takePending());
        }
    }

    static boolean isPending() {
        return THREADS_PENDING.get() != 0 && PENDING.get() != null;
    }

    static Throwable takePending() {
        if (!isPending()) {
            return null;
        }
        Throwable thrown = PENDING.get();
        PENDING.remove();
        THREADS_PENDING.decrementAndGet();
        return thrown;
    }

    static void setPending(Throwable thrown) {
        if (!isPending()) {
            PENDING.set(thrown);
            THREADS_PENDING.incrementAndGet();
        }
    }

    /** Looks past the upcall and the transport for the code that called C. */
    private static boolean isInSafeCall(Stream<StackWalker.StackFrame> frames) {
        return frames.map(StackWalker.StackFrame::getClassName)
                .dropWhile(BindgenCallbacks::isSafeLayer)
                .dropWhile(BindgenCallbacks::isTransport)
                .findFirst()
                .filter(BindgenCallbacks::isSafeLayer)
                .isPresent();
    }

    private static boolean isSafeLayer(String className) {
        return className.startsWith(PACKAGE + ".") && className.lastIndexOf('.') == PACKAGE.length();
    }

    private static boolean isTransport(String className) {
        return className.contains("com.sun.jna.")
                || Stream.of(PACKAGE + ".internal.", PACKAGE + ".raw.", "java.lang.invoke.", "jdk.")
                        .anyMatch(className::startsWith);
    }
}
