package bindgen_package;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The state of one native object, shared by its owning handle and all that are borrowed from it.
 * It has no strong path to any of them, so the backstop can hold it.
 *
 * <p>A node with a guard or a home counts its calls in a plain field that those protect. Any other
 * counts them in {@code state}. Whoever removes the last obstacle to the destructor of a closing
 * node (a call, a dependent) offers the node to a {@link BindgenSweep}.
 *
 * <p>A <em>plain</em> node has had no edge, callback or block, and is in the manager that it was made in.
 * It is made and closed without the graph's lock. So whoever holds that lock, and is about to act on
 * whether a node is closed, first calls {@link #entangle}.
 */
final class BindgenNode extends BindgenMember {
    private static final long CALL = 1L;
    private static final long CALLS = (1L << 28) - 1;
    private static final long VISIT = 1L << 28;
    private static final long VISITS = CALLS << 28;
    private static final long GUARDED = 1L << 56;
    private static final long EXCLUSIVE = 1L << 57;
    private static final long CONSUMING = 1L << 58;
    private static final long CLOSING = 1L << 59;
    private static final long FREED = 1L << 60;
    private static final long PLAIN = 1L << 61;
    private static final int ALONE = -1;
    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(BindgenNode.class, "state", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    final BindgenType<?> type;
    final long address;

    /** Whether the destructor is ours to run. */
    boolean owned;

    boolean loan;
    BindgenGuard guard;
    BindgenHome home;

    /** The number of invalidating calls so far. */
    long epoch;

    // The graph's lock guards writes to these.
    volatile BindgenGraph.Edge dependents;
    BindgenGraph.Edge dependencies;
    int dependentsOfBorrows;
    BindgenGuard lentGuard;
    BindgenKept kept;
    BindgenBackstop backstop;
    Throwable closedAt;

    private final Throwable madeAt = BindgenFailures.trace("made here");
    private volatile long state;
    private int calls;

    BindgenNode(BindgenType<?> type, long address, BindgenGuard guard, BindgenHome home) {
        this.type = type;
        this.address = address;
        this.guard = guard;
        this.home = home;
        STATE.set(this, guard != null || home != null ? GUARDED : 0L);
    }

    /** Only for a node that no other thread has seen. */
    void makePlain() {
        STATE.set(this, (long) STATE.get(this) | PLAIN);
    }

    /** From now on, closing takes the graph's lock. */
    void entangle() {
        if ((state & PLAIN) != 0) {
            STATE.getAndBitwiseAnd(this, ~PLAIN);
        }
    }

    /** Closes an idle, unguarded, plain node and wins the right to run its destructor, or does nothing. */
    boolean closeAndClaim() {
        return STATE.compareAndSet(this, PLAIN, CLOSING | FREED);
    }

    /** Closes a plain node that is open, or does nothing. */
    boolean closeIfPlain() {
        for (long seen = state; (seen & (PLAIN | CLOSING)) == PLAIN; seen = state) {
            if (STATE.compareAndSet(this, seen, seen | CLOSING)) {
                return true;
            }
        }
        return false;
    }

    void enter(String name, boolean exclusive) {
        for (long seen = state; (seen & GUARDED) == 0; seen = state) {
            if ((seen & (CLOSING | EXCLUSIVE | (exclusive ? CALLS : 0))) != 0) {
                throw refusal(name);
            }
            if (STATE.compareAndSet(this, seen, seen + (exclusive ? EXCLUSIVE + CALL : CALL))) {
                return;
            }
        }
        if (home != null && !home.isCurrent() || isClosed()) {
            throw refusal(name);
        }
        BindgenGuard held = guard;
        if (held != null) {
            held.acquire(name);
            // The guard's last holder may have freed the node, or confined it.
            if (isClosed() || home != null && !home.isCurrent()) {
                held.release();
                throw refusal(name);
            }
        }
        if (exclusive ? calls != 0 : calls == ALONE) {
            if (held != null) {
                held.release();
            }
            throw refusal(name);
        }
        calls = exclusive ? ALONE : calls + 1;
    }

    void leave(boolean exclusive) {
        if ((state & GUARDED) == 0) {
            subtract(exclusive ? EXCLUSIVE + CALL : CALL);
            return;
        }
        calls = exclusive ? 0 : calls - 1;
        BindgenGuard held = guard;
        if (isClosed() && calls == 0) {
            BindgenSweep.offer(this);
        }
        if (held != null) {
            held.release();
        }
        if (home != null) {
            home.deliver();
        }
    }

    /** Keeps the object alive for a call that any thread may make at any time. */
    void visit(String name) {
        long seen;
        do {
            seen = state;
            if ((seen & (CLOSING | CONSUMING)) != 0) {
                throw refusal(name);
            }
        } while (!STATE.compareAndSet(this, seen, seen + VISIT));
    }

    void endVisit() {
        subtract(VISIT);
    }

    private void subtract(long amount) {
        if (((long) STATE.getAndAdd(this, -amount) & CLOSING) != 0) {
            BindgenSweep.offer(this);
        }
    }

    /** Shuts out visits as well, during an exclusive call; fails if there is one. */
    boolean beginConsume() {
        long seen;
        do {
            seen = state;
            if ((seen & VISITS) != 0) {
                return false;
            }
        } while (!STATE.compareAndSet(this, seen, seen | CONSUMING));
        return true;
    }

    void endConsume() {
        STATE.getAndBitwiseAnd(this, ~CONSUMING);
    }

    boolean isClosed() {
        return (state & CLOSING) != 0;
    }

    boolean isFreed() {
        return (state & FREED) != 0;
    }

    boolean isGuarded() {
        return (state & GUARDED) != 0;
    }

    /** Refuses new calls from now on; returns whether it was open. */
    boolean markClosed() {
        return ((long) STATE.getAndBitwiseOr(this, CLOSING) & CLOSING) == 0;
    }

    /** Returns whether only the guard and the home can still stand in the destructor's way. */
    boolean isDue() {
        return (state & (CLOSING | FREED | CALLS | VISITS)) == CLOSING && dependents == null;
    }

    /** Wins the right to run the destructor. The caller holds the guard, on the home thread. */
    boolean claim() {
        return calls == 0 && isDue() && ((long) STATE.getAndBitwiseOr(this, FREED) & FREED) == 0;
    }

    /** Returns whether the caller's is the only call that can be using the object. */
    boolean hasOneCall() {
        long seen = state;
        return dependents == null && (seen & VISITS) == 0 && (seen & CALLS) + Math.abs(calls) <= 1;
    }

    /**
     * Puts the node under a guard, which the caller holds, or on a home, or both. An unguarded node
     * must be new, or in the caller's call and no other: if not, this changes nothing and fails.
     */
    boolean restrict(BindgenGuard newGuard, BindgenHome newHome) {
        long seen = state;
        boolean shared = (seen & GUARDED) == 0;
        if (shared) {
            while ((seen & CALLS) <= CALL && !STATE.compareAndSet(this, seen, seen | EXCLUSIVE)) {
                seen = state;
            }
            if ((seen & CALLS) > CALL) {
                return false;
            }
            calls = (seen & EXCLUSIVE) != 0 ? ALONE : (int) (seen & CALLS);
        }
        if (guard == null && newGuard != null) {
            guard = newGuard;
            newGuard.adoptCalls(Math.abs(calls));
        }
        if (home == null) {
            home = newHome;
        }
        if (shared) {
            STATE.getAndAdd(this, GUARDED - EXCLUSIVE - (seen & CALLS));
        }
        return true;
    }

    /** Explains why a call cannot begin. */
    IllegalStateException refusal(String name) {
        if (isClosed()) {
            return explain(name + (loan ? " was lent to a callback that has returned" : " is closed"));
        }
        if (home != null && !home.isCurrent()) {
            return home.wrongThread(name);
        }
        return new IllegalStateException(
                name + " is in use by another call, and one of the two needs it to itself");
    }

    /** Adds, in debug mode, where the object was made and closed. */
    IllegalStateException explain(String message) {
        IllegalStateException failure = new IllegalStateException(message);
        if (madeAt != null) {
            failure.addSuppressed(madeAt);
        }
        if (closedAt != null) {
            failure.addSuppressed(closedAt);
        }
        return failure;
    }
}
