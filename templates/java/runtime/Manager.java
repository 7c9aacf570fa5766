package bindgen_package;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Owns handles, and frees them when it is closed. Managers form a tree, and any thread may use one.
 *
 * <pre>{@code
 * try (Manager manager = Manager.newBaseManager()) {
 *     try (Manager scope = manager.scope()) {
 *         // Handles made here are freed at the brace, unless passed to scope.ret.
 *     }
 * }
 * }</pre>
 */
public final class Manager extends Factories implements AutoCloseable {
    /*
     * For the generator. Factories declares "abstract Manager bindgenManager();". Its functions pass
     * that manager to BindgenType.own; all others pass bindgenFor(their handle arguments).
     */
    private static final ThreadLocal<Manager> SCOPE = new ThreadLocal<>();

    /** Stands for no manager and no backstop, for a handle that one call makes and closes. */
    static final Manager BINDGEN_NONE = new Manager();

    final BindgenRoster bindgenRoster;

    /**
     * What the tree keeps reachable but the backstop must not: handles that hold callbacks, by node,
     * and other resources, each to its place in a roster. The graph's lock guards it.
     */
    final Map<Object, Object> bindgenPins;

    private final Manager parent;
    private Manager outerScope;

    private Manager() {
        parent = null;
        bindgenPins = Map.of();
        bindgenRoster = new BindgenRoster(bindgenPins);
    }

    private Manager(Manager parent) {
        this.parent = parent;
        bindgenPins = parent == null ? new IdentityHashMap<>(2) : parent.bindgenPins;
        synchronized (BindgenGraph.LOCK) {
            if (parent == null) {
                bindgenRoster = new BindgenRoster(bindgenPins);
                bindgenRoster.backstop = new BindgenBackstop(this, bindgenRoster);
            } else if (parent.isOpen()) {
                bindgenRoster = new BindgenRoster(parent.bindgenRoster);
            } else {
                throw parent.bindgenRoster.refusal();
            }
        }
    }

    /**
     * Makes the root of a new tree.
     *
     * @return a manager for the caller to close
     */
    public static Manager newBaseManager() {
        return new Manager(null);
    }

    /**
     * Sets what receives failures that have no caller: those of deferred destructors, and those of
     * callbacks outside any safe call. It may run on any thread.
     *
     * @param handler the handler, or null for the default, which logs to {@link System.Logger}
     */
    public static void setErrorHandler(Consumer<? super Throwable> handler) {
        BindgenFailures.handler = handler;
    }

    /**
     * Makes a child, which opens no scope.
     *
     * @return a manager that is closed with this one at the latest
     */
    public Manager newSubManager() {
        return new Manager(this);
    }

    /**
     * Makes a child that, until it is closed, receives the results of this thread's calls other than
     * those made on a manager.
     *
     * @return the scope
     */
    public Manager scope() {
        Manager scope = new Manager(this);
        scope.outerScope = currentScope();
        SCOPE.set(scope);
        return scope;
    }

    /**
     * Runs a function in a new scope, and frees all that it made except what it returns.
     *
     * @param <T> the type of the result
     * @param body the function, which is given the scope
     * @return the function's result, whose handles from the scope now belong to this manager
     */
    public <T> T scope(Function<? super Manager, ? extends T> body) {
        try (Manager scope = scope()) {
            T result = body.apply(scope);
            scope.promote(result, true);
            return result;
        }
    }

    /**
     * Moves handles to this manager's parent, unless they belong to an ancestor already.
     *
     * @param <T> the type of the value
     * @param value a resource, or collections, maps, arrays, optionals and records that hold some
     * @return the value
     * @throws IllegalStateException if one would outlive a handle that it depends on; none moves
     */
    public <T> T ret(T value) {
        if (parent == null) {
            throw new IllegalStateException("A base manager has no parent; use detach");
        }
        promote(value, false);
        return value;
    }

    /**
     * Makes this manager close a resource. A handle leaves the manager that it had.
     *
     * @param <T> the type of the resource
     * @param resource an owned handle, or anything else that can be closed
     * @return the resource
     * @throws IllegalStateException if a handle would outlive one that it depends on
     */
    public <T extends AutoCloseable> T attach(T resource) {
        Objects.requireNonNull(resource, "resource");
        synchronized (BindgenGraph.LOCK) {
            checkAccepts();
            if (resource instanceof Handle handle) {
                checkMovable(handle);
                BindgenEscape.check(List.of(handle), bindgenRoster);
            } else if (resource instanceof Manager other && other.parent != null) {
                throw new IllegalArgumentException("A sub-manager cannot change its parent");
            }
            take(resource);
        }
        return resource;
    }

    /**
     * Leaves a resource for the caller to close.
     *
     * @param <T> the type of the resource
     * @param resource a resource of this manager, or a handle that is detached already
     * @return the resource
     */
    public <T extends AutoCloseable> T detach(T resource) {
        Objects.requireNonNull(resource, "resource");
        synchronized (BindgenGraph.LOCK) {
            if (resource instanceof Handle handle) {
                checkMovable(handle);
                if (handle.bindgenManager == this || handle.bindgenManager == null) {
                    handle.bindgenMoveTo(null);
                    return resource;
                }
            } else if (rosterOf(resource) == bindgenRoster) {
                ((BindgenMember) bindgenPins.remove(resource)).unlink();
                return resource;
            }
        }
        throw new IllegalArgumentException("The resource does not belong to this manager");
    }

    /**
     * Takes a handle until this manager closes, and then gives it back to where it was. If that
     * manager has closed meanwhile, the handle is closed.
     *
     * @param <T> the type of the handle
     * @param handle an owned handle
     * @return the handle
     */
    public <T extends Handle> T tempAttach(T handle) {
        synchronized (BindgenGraph.LOCK) {
            checkAccepts();
            checkMovable(handle);
            Manager origin = handle.bindgenManager;
            if (origin != this) {
                take(handle);
                take(() -> giveBack(handle, origin));
            }
        }
        return handle;
    }

    /** Refuses further resources, to expose a leak into a long-lived manager. Children are allowed. */
    public void cap() {
        synchronized (BindgenGraph.LOCK) {
            bindgenRoster.capped = true;
        }
    }

    /**
     * Tells whether the manager can be used.
     *
     * @return false once it has begun to close
     */
    public boolean isOpen() {
        return !bindgenRoster.closed;
    }

    /**
     * Closes the children and then the resources, newest first. A failure does not stop the rest:
     * the first is thrown at the end, with the others suppressed. Closing again does nothing.
     */
    @Override
    public void close() {
        BindgenSweep sweep = new BindgenSweep();
        bindgenRoster.close(sweep);
        Reference.reachabilityFence(this);
        currentScope();
        sweep.runAndThrow();
    }

    @Override
    Manager bindgenManager() {
        return this;
    }

    /**
     * Chooses the manager for a result: this thread's innermost scope, else the newest manager among
     * the arguments (nulls are skipped, and a borrowed one counts as its owner), else null.
     */
    static Manager bindgenFor(Handle... arguments) {
        Manager chosen = currentScope();
        if (chosen != null) {
            return chosen;
        }
        for (Handle argument : arguments) {
            chosen = bindgenNewer(chosen, argument);
        }
        return chosen;
    }

    static Manager bindgenFor(Handle argument) {
        Manager scope = currentScope();
        return scope != null ? scope : bindgenNewer(null, argument);
    }

    static Manager bindgenFor(Handle first, Handle second) {
        Manager scope = currentScope();
        return scope != null ? scope : bindgenNewer(bindgenNewer(null, first), second);
    }

    private static Manager bindgenNewer(Manager chosen, Handle argument) {
        Manager manager = argument == null ? null : argument.bindgenOwner.bindgenManager;
        boolean newer = manager != null
                && (chosen == null || manager.bindgenRoster.serial > chosen.bindgenRoster.serial);
        return newer ? manager : chosen;
    }

    /** Runs a function with this manager as the thread's scope, and leaves the manager open. */
    <T> T bindgenAsScope(Callable<T> body) throws Exception {
        Manager outer = SCOPE.get();
        SCOPE.set(this);
        try {
            return body.call();
        } finally {
            SCOPE.set(outer);
        }
    }

    /** Drops scopes that have closed, in whatever order and on whatever thread. */
    private static Manager currentScope() {
        Manager scope = SCOPE.get();
        while (scope != null && !scope.isOpen()) {
            scope = scope.outerScope;
            SCOPE.set(scope);
        }
        return scope;
    }

    private void promote(Object value, boolean onlyOwn) {
        List<AutoCloseable> found = BindgenEscape.resourcesIn(value);
        List<AutoCloseable> moving = new ArrayList<>();
        List<Handle> escaping = new ArrayList<>();
        synchronized (BindgenGraph.LOCK) {
            for (AutoCloseable resource : found) {
                if (resource instanceof Handle handle) {
                    handle.bindgenNode.entangle();
                }
                BindgenRoster roster = rosterOf(resource);
                boolean own = roster != null && roster.isWithin(bindgenRoster);
                boolean above = roster != null && parent.bindgenRoster.isWithin(roster);
                if (!(resource instanceof Handle handle)) {
                    if (own) {
                        moving.add(resource);
                    }
                } else if (handle.bindgenIsBorrowed()) {
                    escaping.add(handle);
                } else if (own || !onlyOwn && !above) {
                    checkMovable(handle);
                    escaping.add(handle);
                    moving.add(handle);
                }
            }
            BindgenEscape.check(escaping, parent.bindgenRoster);
            if (!moving.isEmpty()) {
                parent.checkAccepts();
                moving.forEach(parent::take);
            }
        }
    }

    private void giveBack(Handle handle, Manager origin) {
        synchronized (BindgenGraph.LOCK) {
            if (handle.bindgenNode.roster == bindgenRoster && (origin == null || origin.isOpen())) {
                handle.bindgenMoveTo(origin);
            }
        }
    }

    private BindgenRoster rosterOf(AutoCloseable resource) {
        if (resource instanceof Handle handle) {
            return handle.bindgenNode.roster;
        }
        return bindgenPins.get(resource) instanceof BindgenMember guest ? guest.roster : null;
    }

    private void take(AutoCloseable resource) {
        if (resource instanceof Handle handle) {
            handle.bindgenMoveTo(this);
            return;
        }
        BindgenMember guest = new BindgenRoster.Guest(resource);
        if (bindgenPins.put(resource, guest) instanceof BindgenMember earlier) {
            earlier.unlink();
        }
        bindgenRoster.add(guest);
    }

    private void checkAccepts() {
        IllegalStateException refusal = bindgenRoster.refusal();
        if (refusal != null) {
            throw refusal;
        }
    }

    private static void checkMovable(Handle handle) {
        handle.bindgenNode.entangle();
        if (handle.isClosed()) {
            throw handle.bindgenNode.explain(handle.bindgenName + " is closed");
        }
        if (handle.bindgenIsBorrowed()) {
            throw new IllegalArgumentException(
                    handle.bindgenName + " is borrowed, so it has no manager and ends with its lender");
        }
    }
}
