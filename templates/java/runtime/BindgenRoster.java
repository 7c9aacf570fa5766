package bindgen_package;

import java.lang.ref.WeakReference;
import java.util.Map;

/**
 * What a {@link Manager} has to close, with no strong path to a wrapper, so that the backstop can
 * hold it. The graph's lock guards it, except that plain nodes come and go without that lock.
 */
final class BindgenRoster extends BindgenMember {
    /** An attached resource that is not one of our handles. The base manager's pins keep it alive. */
    static final class Guest extends BindgenMember {
        private final WeakReference<AutoCloseable> resource;

        Guest(AutoCloseable resource) {
            this.resource = new WeakReference<>(resource);
        }
    }

    private static long created;

    final long serial = ++created;
    final BindgenMembers members = new BindgenMembers();
    volatile boolean closed;
    volatile boolean capped;
    BindgenBackstop backstop;

    private final BindgenRoster parent;
    private final int depth;
    private final WeakReference<Map<Object, Object>> pins;
    private final BindgenMembers children = new BindgenMembers();

    BindgenRoster(Map<Object, Object> pins) {
        this.parent = null;
        this.depth = 0;
        this.pins = new WeakReference<>(pins);
    }

    BindgenRoster(BindgenRoster parent) {
        this.parent = parent;
        this.depth = parent.depth + 1;
        this.pins = parent.pins;
        parent.children.add(this, null);
    }

    /** Returns whether this is the other roster or one of its descendants. */
    boolean isWithin(BindgenRoster other) {
        BindgenRoster ancestor = this;
        while (ancestor.depth > other.depth) {
            ancestor = ancestor.parent;
        }
        return ancestor == other;
    }

    /** Returns why nothing can be attached, or null. */
    IllegalStateException refusal() {
        if (closed || capped) {
            return new IllegalStateException("Manager is " + (closed ? "closed" : "capped"));
        }
        return null;
    }

    void add(BindgenMember member) {
        members.add(member, this);
    }

    /** Takes a node from its manager, or from the backstop. */
    static void remove(BindgenNode node) {
        BindgenRoster roster = node.roster;
        if (roster != null) {
            if (node.kept != null) {
                roster.unpin(node);
            }
            roster.members.remove(node);
        } else if (node.backstop != null) {
            node.backstop.cancel();
            node.backstop = null;
        }
    }

    private void unpin(Object key) {
        Map<Object, Object> pinned = pins.get();
        if (pinned != null) {
            pinned.remove(key);
        }
    }

    /**
     * Closes the children and then the members, newest first, taking the lock for one at a time: a
     * resource may use older ones as it closes.
     *
     * @return the number of handles closed
     */
    int close(BindgenSweep sweep) {
        int handles = 0;
        for (BindgenRoster current = this; current != parent; ) {
            AutoCloseable resource = null;
            BindgenRoster childless = null;
            synchronized (BindgenGraph.LOCK) {
                current.closed = true;
                BindgenMember member = current.members.newest();
                if (current.children.newest() instanceof BindgenRoster child) {
                    current = child;
                } else if (member instanceof BindgenNode node) {
                    BindgenGraph.close(node, sweep);
                    node.unlink(); // Another thread may have closed it, and not yet taken it out.
                    childless = current;
                    handles++;
                } else if (member instanceof Guest guest) {
                    // Once the manager is unreachable, whether a guest is still there is chance.
                    resource = pins.get() == null ? null : guest.resource.get();
                    guest.unlink();
                    unpin(resource);
                } else {
                    if (current.parent != null) {
                        current.parent.children.remove(current);
                    }
                    if (current.backstop != null) {
                        current.backstop.cancel();
                    }
                    current = current.parent;
                }
            }
            if (resource != null) {
                sweep.attempt(resource);
            }
            sweep.run();
            while (childless != null
                    && childless.members.newest() instanceof BindgenNode node
                    && sweep.closePlain(node)) {
                sweep.run();
                handles++;
            }
        }
        return handles;
    }
}
