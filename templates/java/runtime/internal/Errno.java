package bindgen_package.internal;

/** The errno of this thread's latest call to a function that the contract says sets it. */
public final class Errno {
    private static final ThreadLocal<int[]> LAST = ThreadLocal.withInitial(() -> new int[1]);

    private Errno() {}

    /** Returns the value. It belongs to the Java thread, so a virtual thread may move before it asks. */
    public static int get() {
        return LAST.get()[0];
    }

    static void set(int value) {
        LAST.get()[0] = value;
    }
}
