package bindgen_package;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Describes one handle class, and wraps addresses in it.
 *
 * <h2>For the generator</h2>
 *
 * <pre>{@code
 * public final class Statement extends Handle {
 *     static final BindgenType<Statement> TYPE = new BindgenType<>(
 *             "Statement", BindgenType.Threading.SEND, C::sqlite3_finalize, Statement::new);
 *
 *     private Statement(BindgenType.Seed seed) {
 *         super(seed);
 *     }
 * }
 *
 * long db = database.bindgenEnter();
 * try {
 *     long address = prepare(db);
 *     return Statement.TYPE.own(address, Manager.bindgenFor(database), database);
 * } finally {
 *     database.bindgenLeave();
 * }
 * }</pre>
 *
 * <p>Wrap before leaving the arguments: that keeps a dependency alive until its new dependent is
 * known. Every method here gives null for address 0.
 *
 * @param <T> the handle class
 */
final class BindgenType<T extends Handle> {
    /** Which threads may use an object. */
    enum Threading {
        CONFINED,
        SEND,
        SHARED
    }

    /** Frees a native object, and throws if C reports a failure. */
    interface Destructor {
        void destroy(long address);
    }

    /** What a handle's constructor passes to {@link Handle}'s. */
    record Seed(
            String name,
            long address,
            BindgenNode node,
            Handle owner,
            BindgenLease lease,
            Handle[] parents) {}

    private static final Handle[] NONE = {};

    final String name;
    final Destructor destructor;
    private final Threading threading;
    private final Function<Seed, T> constructor;
    private final Map<Long, T> statics = new ConcurrentHashMap<>();

    /** The destructor is null for a type that has none. */
    BindgenType(
            String name, Threading threading, Destructor destructor, Function<Seed, T> constructor) {
        this.name = name;
        this.threading = threading;
        this.destructor = destructor == null ? address -> {} : destructor;
        this.constructor = constructor;
    }

    /**
     * Takes ownership of an object. If that fails, frees it and throws.
     *
     * @param manager the one that the call was made on, or {@link Manager#bindgenFor}; null detaches
     * @param dependencies entered handles or their dependencies; nulls are skipped
     */
    T own(long address, Manager manager, Handle... dependencies) {
        if (address == 0 || dependencies.length == 0) {
            return own(address, manager);
        }
        return adopt(address, manager, null, null, NONE, dependencies);
    }

    /** As {@link #own(long, Manager, Handle...)}, for an object that depends on nothing. */
    T own(long address, Manager manager) {
        return address == 0 ? null : adoptPlain(address, manager);
    }

    /**
     * As {@link #own}, for a result that took over the objects of consumed arguments (nulls are
     * skipped): commits each into it, even if this throws. For address 0 it commits nothing.
     */
    T ownConsuming(long address, Manager manager, Handle[] consumed, Handle... dependencies) {
        return address == 0 ? null : adopt(address, manager, null, null, consumed, dependencies);
    }

    /** As {@link #own}, for a new reference to an entered handle's object: they share one guard. */
    T alias(long address, Manager manager, Handle original, Handle... dependencies) {
        if (address == 0) {
            return null;
        }
        BindgenHome home = original.bindgenNode.loan ? null : original.bindgenHome();
        return adopt(address, manager, original.bindgenGuard(), home, NONE, dependencies);
    }

    /** Wraps an object that lives as long as its lender. */
    T borrow(long address, Handle lender) {
        return address == 0 ? null : borrow(address, lender, lender.bindgenLease.stamp());
    }

    /**
     * Wraps an object that lives until its lender's next invalidating call. The lender must itself be
     * entered, even if it is only an argument's {@link Handle#bindgenDependency}.
     */
    T borrowUntilInvalidated(long address, Handle lender) {
        BindgenLease.Stamp stamp =
                new BindgenLease.Stamp(lender.bindgenLease.stamp(), lender.bindgenNode.epoch);
        return address == 0 ? null : borrow(address, lender, stamp);
    }

    /** Wraps an object that is never freed. One address gives one handle, and so one guard. */
    T ofStatic(long address) {
        if (address == 0) {
            return null;
        }
        return statics.computeIfAbsent(
                address, key -> wrap(newNode(address, null, null), NONE));
    }

    /**
     * Wraps a callback's argument, for this thread until {@link Handle#bindgenEndLoan}.
     *
     * @param lender the handle whose call made the callback, or null if that is not known
     */
    T loan(long address, Handle lender) {
        if (address == 0) {
            return null;
        }
        BindgenGuard guard = lender == null ? null : lender.bindgenGuard();
        BindgenGuard held = guard != null && guard.isHeld() ? guard : null;
        BindgenNode node = new BindgenNode(this, address, held, BindgenHome.current());
        node.loan = true;
        return wrap(node, lender == null ? NONE : new Handle[] {lender});
    }

    private T borrow(long address, Handle lender, BindgenLease.Stamp stamp) {
        BindgenNode node = lender.bindgenNode;
        BindgenGuard guard = lender.bindgenLease.guard();
        BindgenHome home = lender.bindgenLease.home();
        if (threading == Threading.CONFINED && lender.bindgenHome() == null) {
            home = BindgenHome.current();
        } else if (threading == Threading.SEND && guard == null && !node.isGuarded()) {
            synchronized (BindgenGraph.LOCK) {
                if (node.lentGuard == null) {
                    node.lentGuard = new BindgenGuard();
                }
                guard = node.lentGuard;
            }
        }
        BindgenLease lease =
                stamp == null && guard == null && home == null
                        ? BindgenLease.NONE
                        : new BindgenLease(stamp, guard, home);
        Handle[] parents = {lender};
        return constructor.apply(new Seed(name, address, node, lender.bindgenOwner, lease, parents));
    }

    private BindgenNode newNode(long address, BindgenGuard guard, BindgenHome home) {
        if (threading == Threading.CONFINED && home == null) {
            return new BindgenNode(this, address, guard, BindgenHome.current());
        }
        boolean needsGuard = threading == Threading.SEND && guard == null && home == null;
        return new BindgenNode(this, address, needsGuard ? new BindgenGuard() : guard, home);
    }

    private T wrap(BindgenNode node, Handle[] parents) {
        return constructor.apply(new Seed(name, node.address, node, null, BindgenLease.NONE, parents));
    }

    private T adoptPlain(long address, Manager manager) {
        if (manager != null && threading != Threading.CONFINED && !BindgenFailures.DEBUG) {
            BindgenNode node = newNode(address, null, null);
            node.owned = true;
            node.makePlain();
            T handle = wrap(node, NONE);
            if (manager == Manager.BINDGEN_NONE) {
                return handle;
            }
            handle.bindgenBeginIn(manager);
            if (manager.bindgenRoster.members.offer(node, manager.bindgenRoster)) {
                Reference.reachabilityFence(manager);
                return handle;
            }
        }
        return adopt(address, manager, null, null, NONE, NONE);
    }

    private T adopt(
            long address,
            Manager manager,
            BindgenGuard guard,
            BindgenHome home,
            Handle[] consumed,
            Handle[] parents) {
        BindgenGuard familyGuard = guard;
        BindgenHome familyHome = home;
        for (Handle parent : parents) {
            if (parent != null) {
                familyGuard = familyGuard != null ? familyGuard : parent.bindgenGuard();
                familyHome = familyHome != null ? familyHome : parent.bindgenHome();
            }
        }
        BindgenNode node = newNode(address, familyGuard, familyHome);
        node.owned = true;
        T handle = wrap(node, parents.length == 0 ? NONE : parents);
        List<BindgenGuard> borrowed = parents.length == 0 ? List.of() : new ArrayList<>(0);
        if (consumed.length != 0) {
            node.visit(name); // Another thread may close it before it has inherited.
        }
        BindgenSweep sweep = null;
        synchronized (BindgenGraph.LOCK) {
            IllegalStateException refusal = link(node, parents, borrowed);
            if (refusal == null && manager != null) {
                refusal = manager.bindgenRoster.refusal();
            }
            if (refusal != null) {
                sweep = new BindgenSweep();
                sweep.fail(refusal);
                BindgenGraph.close(node, sweep);
            } else if (manager != Manager.BINDGEN_NONE) {
                handle.bindgenMoveTo(manager);
            }
        }
        borrowed.forEach(BindgenGuard::release);
        if (consumed.length != 0) {
            for (Handle predecessor : consumed) {
                if (predecessor != null) {
                    predecessor.bindgenCommitInto(handle);
                }
            }
            node.endVisit();
        }
        if (sweep != null) {
            sweep.attempt(BindgenCallbacks::check); // The caller will not reach its own check.
            sweep.runAndThrow();
        }
        if (node.home != null && node.home.isCurrent()) {
            node.home.deliver();
        }
        Reference.reachabilityFence(manager);
        return handle;
    }

    private static IllegalStateException link(
            BindgenNode node, Handle[] parents, List<BindgenGuard> borrowed) {
        IllegalStateException refusal = null;
        for (Handle parent : parents) {
            if (parent == null) {
                continue;
            }
            BindgenGraph.link(node, parent.bindgenNode, parent.bindgenLease.stamp());
            BindgenGuard guard = parent.bindgenGuard();
            boolean shares =
                    guard == null
                            || guard.root() == node.guard.root()
                            || BindgenGraph.share(node, guard, null, borrowed);
            if (!shares || parent.isClosed()) {
                refusal = parent.bindgenNode.refusal(parent.bindgenName);
            }
        }
        return refusal;
    }
}
