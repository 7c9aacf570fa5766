package bindgen_package;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Admits one thread at a time, re-entrantly, to a family of {@code send} handles.
 *
 * <p>A thread that finds the guard taken posts its work and tries once more; the holder looks for
 * mail after letting go. Both steps are volatile, so one of the two always sees the other.
 *
 * <p>Guards merge as in union-find. The absorbed one stays owned for good and forwards to the other.
 */
final class BindgenGuard extends BindgenMailbox {
    private static final long BACKSTOP_PATIENCE = TimeUnit.SECONDS.toNanos(10);
    private static final long BACKSTOP_POLL = TimeUnit.MICROSECONDS.toNanos(50);
    private static final Object MERGED = new Object();
    private static final VarHandle OWNER;

    static {
        try {
            OWNER = MethodHandles.lookup().findVarHandle(BindgenGuard.class, "owner", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private volatile Object owner;
    private volatile BindgenGuard forward;
    private int depth;
    private int rank;

    BindgenGuard root() {
        BindgenGuard guard = this;
        for (BindgenGuard next = forward; next != null; next = next.forward) {
            guard = next;
        }
        return guard;
    }

    boolean isHeld() {
        return root().owner == Thread.currentThread();
    }

    boolean tryAcquire() {
        Object me = Thread.currentThread();
        for (BindgenGuard guard = this; guard != null; guard = guard.forward) {
            Object holder = guard.owner;
            if (holder == me || holder == null && OWNER.compareAndSet(guard, (Object) null, me)) {
                guard.depth++;
                return true;
            }
        }
        return false;
    }

    void acquire(String name) {
        if (!tryAcquire()) {
            acquireContended(name);
        }
    }

    /** Waits for the backstop alone: a program with one thread must never be told of a second. */
    private void acquireContended(String name) {
        long start = System.nanoTime();
        do {
            Object holder = root().owner;
            if (holder != null && holder != MERGED) {
                if (!BindgenBackstop.runsOn(holder)
                        || System.nanoTime() - start > BACKSTOP_PATIENCE) {
                    throw new IllegalStateException(name + " is in use by " + holder);
                }
                LockSupport.parkNanos(BACKSTOP_POLL);
            }
        } while (!tryAcquire());
    }

    /** Lets go once, and on the last time does the work that was posted meanwhile. */
    void release() {
        BindgenGuard guard = root();
        if (guard.depth == 1 && guard.hasMail() || guard.letGo() && guard.tryAcquire()) {
            guard.deliver();
        }
    }

    private void deliver() {
        BindgenSweep sweep = new BindgenSweep();
        do {
            if (root().depth == 1) {
                sweep.addAll(root().takeMail());
                sweep.run();
            }
        } while (root().letGo() && tryAcquire());
        sweep.runInBackground();
    }

    /** Returns whether the guard is now free with mail waiting. */
    private boolean letGo() {
        if (--depth != 0) {
            return false;
        }
        owner = null;
        return hasMail();
    }

    @Override
    void post(Object work) {
        synchronized (BindgenGraph.LOCK) {
            if (forward == null) {
                super.post(work);
            } else {
                root().post(work);
            }
        }
    }

    /** Counts calls that this thread, the holder, began before their handle had a guard. */
    void adoptCalls(int calls) {
        root().depth += calls;
    }

    /** Makes two guards one. The caller holds both, and the graph's lock. */
    void merge(BindgenGuard other) {
        BindgenGuard first = root();
        BindgenGuard second = other.root();
        if (first == second) {
            return;
        }
        BindgenGuard winner = first.rank >= second.rank ? first : second;
        BindgenGuard loser = winner == first ? second : first;
        winner.rank = Math.max(winner.rank, loser.rank + 1);
        winner.depth += loser.depth;
        loser.takeMail().forEach(winner::post);
        loser.forward = winner;
        loser.owner = MERGED;
    }
}
