package bindgen_package;

/** The thread that confined handles belong to, and the destructors that wait for it. */
final class BindgenHome extends BindgenMailbox {
    private static final ThreadLocal<BindgenHome> CURRENT =
            ThreadLocal.withInitial(BindgenHome::new);

    private final Thread thread = Thread.currentThread();

    private BindgenHome() {}

    static BindgenHome current() {
        return CURRENT.get();
    }

    boolean isCurrent() {
        return thread == Thread.currentThread();
    }

    IllegalStateException wrongThread(String name) {
        return new IllegalStateException(name + " is confined to " + thread);
    }

    /** Runs the destructors that other threads left. Only the home thread calls this. */
    void deliver() {
        if (hasMail()) {
            BindgenSweep sweep = new BindgenSweep();
            sweep.addAll(takeMail());
            sweep.runInBackground();
        }
    }
}
