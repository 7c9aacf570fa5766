package bindgen_package;

import bindgen_package.internal.Upcall;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicLong;

/** What the generated entry points for callbacks share. */
final class BindgenEntries {
    /** The destroy function that C calls with a callback's user data. */
    static final class Release {
        static final long ADDRESS = Upcall.stub(MethodHandles.lookup(), "call", "(J)V");

        private static void call(long id) {
            BindgenCallbacks.release(id);
        }
    }

    /** The callback that a function last installed, where C hands back no user data. */
    static final class Global {
        volatile Object callback;

        Object get() {
            return BindgenCallbacks.isPending() ? null : callback;
        }
    }

    /** The registration that a function last made, where no handle holds it. */
    static final class Latest {
        final AtomicLong id = new AtomicLong();
    }

    private BindgenEntries() {}

    /** Picks one callback out of a registration, which may be null. */
    static Object target(Object registration, int slot) {
        return registration instanceof Object[] several ? several[slot] : registration;
    }

    /** Tells C why a callback did not run. */
    static String skipped() {
        return BindgenCallbacks.isPending() ? "an earlier callback threw" : "the callback has been released";
    }
}
