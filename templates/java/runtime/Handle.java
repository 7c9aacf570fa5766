package bindgen_package;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;

/**
 * A native object. An owned handle frees it when the handle or its {@link Manager} is closed. A
 * borrowed handle frees nothing and is closed when its lender is. Using a closed handle, or one that
 * another thread is using, throws {@link IllegalStateException}.
 */
public abstract class Handle implements AutoCloseable {
    /*
     * For the generator. BindgenType makes handles, and BindgenCallbacks has the rest on callbacks.
     *
     * Each handle argument is entered, and left in the finally of a try that begins straight after:
     *
     *   bindgenEnter           bindgenLeave           any ordinary call
     *   bindgenEnterExclusive  bindgenLeaveExclusive  invalidates borrows, or must not be re-entered
     *   bindgenEnterAnyThread  bindgenLeaveAnyThread  skips the guard
     *   bindgenEnterConsume    bindgenLeaveConsume    rolls back unless bindgenCommit[Into] came first
     *
     * Everything else happens between the two. Leaving or wrapping can run destructors, so read errno
     * and the library's last error first. Leaving never throws, and fences the handle.
     */
    private static final VarHandle BINDGEN_MANAGER;

    static {
        try {
            BINDGEN_MANAGER = MethodHandles.lookup().findVarHandle(Handle.class, "bindgenManager", Manager.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    final String bindgenName;
    final long bindgenAddress;
    final BindgenNode bindgenNode;
    final BindgenLease bindgenLease;

    /** The handle that stands for the node: this one, unless it is borrowed from another. */
    final Handle bindgenOwner;

    /** Keeps reachable the lender, or the dependencies that the handle was made with. */
    final Handle[] bindgenParents;

    /** Keeps the manager reachable. It outlasts closing, for the result of a consuming call. */
    volatile Manager bindgenManager;

    /** Keeps later dependencies and callbacks reachable. The graph's lock guards it. */
    BindgenTies bindgenTies;

    Handle(BindgenType.Seed seed) {
        bindgenName = seed.name();
        bindgenAddress = seed.address();
        bindgenNode = seed.node();
        bindgenLease = seed.lease();
        bindgenOwner = seed.owner() == null ? this : seed.owner();
        bindgenParents = seed.parents();
    }

    /**
     * Closes the handles that depend on this one, and frees the object. It never waits: if calls are
     * in flight, the last to return frees it. Closing again, or closing a borrowed handle, does
     * nothing.
     *
     * @throws IllegalStateException if the handle is confined to another thread
     */
    @Override
    public final void close() {
        if (bindgenIsBorrowed()) {
            return;
        }
        BindgenSweep sweep = new BindgenSweep();
        if (bindgenNode.home != null || !sweep.closePlain(bindgenNode)) {
            bindgenCloseEntangled();
        }
        Reference.reachabilityFence(this);
        sweep.runAndThrow();
    }

    private void bindgenCloseEntangled() {
        BindgenHome home = bindgenNode.home;
        if (home != null && home.isCurrent()) {
            home.deliver();
        } else if (home != null && !isClosed()) {
            throw home.wrongThread(bindgenName);
        }
        BindgenSweep sweep = new BindgenSweep();
        sweep.close(bindgenNode);
        Reference.reachabilityFence(this);
        sweep.runAndThrow();
    }

    /**
     * Tells whether the handle can no longer be used.
     *
     * @return true once it is closed or consumed, or its borrow has ended
     */
    public final boolean isClosed() {
        return bindgenNode.isClosed() || bindgenLease.hasEnded(bindgenNode);
    }

    /**
     * Gives the address for the raw layer. The caller must keep this handle open and reachable, and
     * respect its threading, for as long as it uses the address.
     *
     * @return the address, which the handle still owns
     */
    public final long asRaw() {
        if (isClosed()) {
            throw bindgenNode.explain(bindgenName + " is closed");
        }
        return bindgenAddress;
    }

    /**
     * Closes the handle without freeing the object. Callbacks that it holds stay alive for ever.
     *
     * @return the address, which the caller must now free, before anything that it depends on
     * @throws IllegalStateException if the handle is borrowed, in use or has open dependents
     */
    public final long intoRaw() {
        long address = bindgenEnterConsume();
        try {
            synchronized (BindgenGraph.LOCK) {
                if (bindgenNode.kept != null) {
                    bindgenNode.kept.bequeath(null);
                }
            }
            bindgenCommit();
        } finally {
            bindgenLeaveConsume();
        }
        return address;
    }

    /**
     * Gives the manager that will close this handle.
     *
     * @return the manager, or null if the handle is detached, borrowed or closed
     */
    public final Manager getManager() {
        return isClosed() ? null : bindgenManager;
    }

    @Override
    public String toString() {
        return bindgenName + (isClosed() ? "(closed)" : "@0x" + Long.toHexString(bindgenAddress));
    }

    final long bindgenEnter() {
        return bindgenBegin(false);
    }

    final void bindgenLeave() {
        bindgenEnd(false);
    }

    /** Also ends the owner's until-invalidated borrows, but for this handle and its lenders. */
    final long bindgenEnterExclusive() {
        long address = bindgenBegin(true);
        BindgenNode node = bindgenNode;
        long epoch = node.epoch + 1;
        if (bindgenLease.stamp() != null) {
            bindgenLease.stamp().renew(epoch);
        }
        if (node.dependentsOfBorrows != 0 && !BindgenGraph.closeDependentsOfBorrows(node, epoch)) {
            if (bindgenLease.stamp() != null) {
                bindgenLease.stamp().renew(node.epoch);
            }
            bindgenEnd(true);
            throw new IllegalStateException(
                    bindgenName + " cannot change: a handle that depends on its contents is in use");
        }
        node.epoch = epoch;
        return address;
    }

    final void bindgenLeaveExclusive() {
        bindgenEnd(true);
    }

    final long bindgenEnterAnyThread() {
        if (bindgenIsFleeting()) {
            return bindgenEnter();
        }
        bindgenNode.visit(bindgenName);
        return bindgenAddress;
    }

    final void bindgenLeaveAnyThread() {
        if (bindgenIsFleeting()) {
            bindgenLeave();
        } else {
            bindgenNode.endVisit();
            Reference.reachabilityFence(this);
        }
    }

    final long bindgenEnterConsume() {
        if (bindgenIsBorrowed()) {
            throw new IllegalStateException(bindgenName + " is borrowed, and cannot be given away");
        }
        bindgenBegin(true);
        boolean hasDependents = bindgenNode.dependents != null;
        if (hasDependents || !bindgenNode.beginConsume()) {
            bindgenEnd(true);
            throw hasDependents
                    ? new IllegalStateException(bindgenName + " has open handles that depend on it")
                    : bindgenNode.refusal(bindgenName);
        }
        bindgenNode.epoch++;
        return bindgenAddress;
    }

    /** Records that C took the object: the handle closes with no destructor. */
    final void bindgenCommit() {
        bindgenNode.owned = false;
        new BindgenSweep().close(bindgenNode);
    }

    /**
     * Commits, and passes this handle's callbacks, blocks and dependencies to the entered handle
     * that took it, if not null. For a result that took it, see {@link BindgenType#ownConsuming}.
     */
    final void bindgenCommitInto(Handle holder) {
        bindgenCommit();
        if (holder != null) {
            BindgenTies.inherit(holder.bindgenOwner, this);
        }
    }

    final void bindgenLeaveConsume() {
        bindgenNode.endConsume();
        bindgenEnd(true);
    }

    /** Ends a {@link BindgenType#loan}, which may be null, and frees what depends on it. */
    static void bindgenEndLoan(Handle loan) {
        if (loan == null) {
            return;
        }
        BindgenNode node = loan.bindgenNode;
        if (node.dependents == null && node.dependencies == null && node.kept == null) {
            node.markClosed();
        } else {
            BindgenSweep sweep = new BindgenSweep();
            sweep.close(node);
            sweep.runInBackground();
        }
    }

    /**
     * Makes this handle depend on another, if not null, that C is about to store in it. Call it with
     * both entered and before C, because it throws for a cycle.
     */
    final void bindgenDependOn(Handle dependency) {
        if (dependency != null) {
            BindgenTies.depend(this, dependency);
        }
    }

    /** Returns the nearest lender or dependency of a class, or null; never this handle. */
    final <T extends Handle> T bindgenDependency(Class<T> type) {
        return BindgenTies.find(this, type);
    }

    /** Returns the address of {@link #bindgenDependency}, or 0. It is valid while this is entered. */
    final long bindgenDependencyAddress(Class<? extends Handle> type) {
        Handle dependency = bindgenDependency(type);
        return dependency == null ? 0 : dependency.bindgenAddress;
    }

    /**
     * Runs a release after the destructor. Call it once C has taken the block.
     *
     * @param key null, or a slot (by {@code equals}) whose earlier release runs as soon as is safe
     * @param release null only empties the slot; it must not refer to a handle or a user's object
     */
    final void bindgenKeep(Object key, Runnable release) {
        Runnable earlier = null;
        synchronized (BindgenGraph.LOCK) {
            BindgenKept kept = BindgenTies.kept(bindgenOwner);
            if (key != null) {
                earlier = kept.replace(bindgenNode, BindgenTies.slot(this, key), release);
            } else if (release != null) {
                kept.add(release);
            }
        }
        if (earlier != null) {
            earlier.run();
        }
    }

    /** As {@link #bindgenKeep}, for a registered callback; id 0 only empties the slot. */
    final void bindgenKeepCallback(Object key, long id) {
        bindgenAnchor(id);
        bindgenKeep(key, id == 0 ? null : () -> BindgenCallbacks.release(id));
    }

    /** Makes this handle, and not the table, keep a callback reachable. It releases nothing. */
    final void bindgenAnchor(long id) {
        synchronized (BindgenGraph.LOCK) {
            BindgenCallbacks.Entry entry = BindgenCallbacks.entry(id);
            if (entry != null) {
                BindgenTies.kept(bindgenOwner).anchor(entry);
            }
        }
    }

    final boolean bindgenIsBorrowed() {
        return bindgenOwner != this || !bindgenNode.owned && !bindgenNode.isClosed();
    }

    final BindgenGuard bindgenGuard() {
        return bindgenNode.guard != null ? bindgenNode.guard : bindgenLease.guard();
    }

    final BindgenHome bindgenHome() {
        return bindgenNode.home != null ? bindgenNode.home : bindgenLease.home();
    }

    /** Names the manager of a handle that no other thread has seen, and so needs no fence. */
    final void bindgenBeginIn(Manager manager) {
        BINDGEN_MANAGER.setRelease(this, manager);
    }

    /** Gives an open, owned handle to a manager or, for null, the backstop. Needs the lock. */
    final void bindgenMoveTo(Manager manager) {
        BindgenRoster.remove(bindgenNode);
        bindgenManager = manager;
        if (manager == null) {
            bindgenNode.backstop = new BindgenBackstop(this, bindgenNode);
        } else {
            manager.bindgenRoster.add(bindgenNode);
            if (bindgenNode.kept != null) {
                manager.bindgenPins.put(bindgenNode, this);
            }
        }
    }

    /** Returns whether the object can go away without its node being closed and drained. */
    private boolean bindgenIsFleeting() {
        return bindgenLease.stamp() != null || bindgenNode.loan;
    }

    private long bindgenBegin(boolean exclusive) {
        bindgenNode.enter(bindgenName, exclusive);
        if (bindgenLease != BindgenLease.NONE) {
            bindgenLease.enter(bindgenNode, bindgenName, exclusive);
        }
        return bindgenAddress;
    }

    private void bindgenEnd(boolean exclusive) {
        if (bindgenLease != BindgenLease.NONE) {
            bindgenLease.leave();
        }
        bindgenNode.leave(exclusive);
        Reference.reachabilityFence(this);
    }
}
