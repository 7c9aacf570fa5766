package bindgen_package;

import java.lang.ref.Cleaner;

/** Frees a base manager or a detached handle that became unreachable while open. */
final class BindgenBackstop implements Runnable {
    private static volatile Thread cleanerThread;

    private final Throwable madeAt = BindgenFailures.trace("made or detached here");
    private final Cleaner.Cleanable cleanable;
    private volatile BindgenMember target;

    /** Starts the cleaner's thread on first use. */
    private static final class Lazy {
        static final Cleaner CLEANER = Cleaner.create();
    }

    /** Watches a wrapper; the target is its {@link BindgenNode} or {@link BindgenRoster}. */
    BindgenBackstop(Object wrapper, BindgenMember target) {
        this.target = target;
        this.cleanable = Lazy.CLEANER.register(wrapper, this);
    }

    static boolean runsOn(Object thread) {
        return thread == cleanerThread;
    }

    void cancel() {
        target = null;
        cleanable.clean();
    }

    @Override
    public void run() {
        BindgenMember leaked = target;
        if (leaked == null) {
            return;
        }
        cleanerThread = Thread.currentThread();
        BindgenSweep sweep = new BindgenSweep();
        if (leaked instanceof BindgenRoster roster) {
            if (roster.close(sweep) > 0) {
                warn("Manager");
            }
        } else if (leaked instanceof BindgenNode node && !node.isClosed()) {
            sweep.close(node);
            sweep.run();
            warn(node.type.name);
        }
        sweep.runInBackground();
    }

    private void warn(String name) {
        String hint = madeAt == null ? "; run with -Dbindgen_name.debug=true to see where" : "";
        BindgenFailures.warn(name + " became unreachable without being closed" + hint, madeAt);
    }
}
