package bindgen_package;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Runs the destructors that are due, on one thread and outside the graph's lock, and gathers their
 * failures. A node that is not yet due is dropped: whoever is in its way will offer it again.
 */
final class BindgenSweep {
    private Object next;
    private Deque<Object> later;
    private Throwable failure;

    /** Frees a node if it is due, with nobody to throw to. */
    static void offer(BindgenNode node) {
        if (node.isDue()) {
            BindgenSweep sweep = new BindgenSweep();
            sweep.push(node);
            sweep.runInBackground();
        }
    }

    /** Puts a {@link BindgenNode} or a {@link Runnable} at the front of the queue. */
    void push(Object work) {
        if (next != null) {
            if (later == null) {
                later = new ArrayDeque<>();
            }
            later.push(next);
        }
        next = work;
    }

    /** Puts work at the front of the queue, in its order. */
    void addAll(List<?> work) {
        for (int i = work.size() - 1; i >= 0; i--) {
            push(work.get(i));
        }
    }

    void close(BindgenNode node) {
        synchronized (BindgenGraph.LOCK) {
            BindgenGraph.close(node, this);
        }
    }

    /** Closes a node, and frees or queues it, if that needs no lock; returns whether it did. */
    boolean closePlain(BindgenNode node) {
        boolean claimed = node.closeAndClaim();
        if (!claimed && !node.closeIfPlain()) {
            return false;
        }
        node.unlink();
        if (claimed) {
            destroy(node);
        } else {
            push(node);
        }
        return true;
    }

    void run() {
        while (next != null) {
            Object work = next;
            next = later == null ? null : later.poll();
            if (work instanceof BindgenNode node) {
                free(node);
            } else {
                attempt(((Runnable) work)::run);
            }
        }
    }

    void runAndThrow() {
        run();
        if (failure != null) {
            throw BindgenFailures.<RuntimeException>rethrow(failure);
        }
    }

    void runInBackground() {
        run();
        if (failure != null) {
            BindgenFailures.report(failure);
        }
    }

    void attempt(AutoCloseable action) {
        try {
            action.close();
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        } else if (failure != thrown) {
            failure.addSuppressed(thrown);
        }
    }

    private void free(BindgenNode node) {
        if (!node.isDue() || sentHome(node)) {
            return;
        }
        BindgenGuard guard = node.guard;
        if (guard != null && !guard.tryAcquire()) {
            guard.post(node);
            if (!guard.tryAcquire()) {
                return;
            }
        }
        try {
            if (!sentHome(node) && node.claim()) {
                destroy(node);
                // Those that waited for this node share its guard: free them before letting go.
                while (guard != null && next instanceof BindgenNode waiting && isOurs(waiting)) {
                    next = later == null ? null : later.poll();
                    if (waiting.claim()) {
                        destroy(waiting);
                    }
                }
            }
        } finally {
            if (guard != null) {
                guard.release();
            }
        }
    }

    private static boolean isOurs(BindgenNode node) {
        return node.guard != null && node.guard.isHeld() && node.home == null;
    }

    private static boolean sentHome(BindgenNode node) {
        BindgenHome home = node.home;
        if (home == null || home.isCurrent()) {
            return false;
        }
        home.post(node);
        return true;
    }

    private void destroy(BindgenNode node) {
        if (node.owned) {
            // An exception that is already pending belongs to the call around this one.
            Throwable outer = BindgenCallbacks.takePending();
            try {
                node.type.destructor.destroy(node.address);
            } catch (Throwable thrown) {
                fail(thrown);
            }
            Throwable fromCallback = BindgenCallbacks.takePending();
            if (fromCallback != null) {
                fail(fromCallback);
            }
            if (outer != null) {
                BindgenCallbacks.setPending(outer);
            }
        }
        if (node.dependencies != null) {
            BindgenGraph.unlink(node, this);
        }
        if (node.kept != null) {
            node.kept.release(this);
        }
    }
}
