package bindgen_package;

import java.lang.System.Logger.Level;
import java.util.function.Consumer;

/** Debug traces, warnings, and failures that have no caller to be thrown to. */
final class BindgenFailures {
    static final boolean DEBUG = Boolean.getBoolean("bindgen_name.debug");

    static volatile Consumer<? super Throwable> handler;

    private BindgenFailures() {}

    /** Returns the current stack in debug mode, and null otherwise. */
    static Throwable trace(String label) {
        return DEBUG ? new Throwable(label) : null;
    }

    static void warn(String message, Throwable where) {
        logger().log(Level.WARNING, message, where);
    }

    /** Gives a failure to the handler. Never throws: C may be next on the stack. */
    static void report(Throwable failure) {
        try {
            Consumer<? super Throwable> current = handler;
            if (current == null) {
                logger().log(Level.ERROR, "A destructor or callback failed", failure);
            } else {
                current.accept(failure);
            }
        } catch (Throwable second) {
            failure.printStackTrace();
            second.printStackTrace();
        }
    }

    /** Throws anything unwrapped, as Scala and Clojure code may have thrown it. */
    @SuppressWarnings("unchecked")
    static <T extends Throwable> T rethrow(Throwable failure) throws T {
        throw (T) failure;
    }

    private static System.Logger logger() {
        return System.getLogger(BindgenFailures.class.getPackageName());
    }
}
