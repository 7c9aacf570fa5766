package bindgen_package;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which native objects depend on which. No walk here recurses, so chains may be of any length. */
final class BindgenGraph {
    /**
     * Guards the shape of things: edges, the tree of managers and the callback table. It is never held
     * across C or the user's code. An ordinary call never takes it, nor does a plain node.
     */
    static final Object LOCK = new Object();

    /** One dependency, linked into a list at either end. */
    static final class Edge {
        final BindgenNode dependent;
        final BindgenNode dependency;
        final BindgenLease.Stamp stamp;
        Edge nextDependency;
        private Edge newer;
        private Edge older;

        private Edge(BindgenNode dependent, BindgenNode dependency, BindgenLease.Stamp stamp) {
            this.dependent = dependent;
            this.dependency = dependency;
            this.stamp = stamp;
        }
    }

    private BindgenGraph() {}

    /** Adds an edge; with a stamp, the dependency is really a borrow that can end. Needs the lock. */
    static void link(BindgenNode dependent, BindgenNode dependency, BindgenLease.Stamp stamp) {
        dependent.entangle();
        dependency.entangle();
        Edge edge = new Edge(dependent, dependency, stamp);
        edge.nextDependency = dependent.dependencies;
        dependent.dependencies = edge;
        edge.older = dependency.dependents;
        if (edge.older != null) {
            edge.older.newer = edge;
        }
        dependency.dependents = edge;
        if (stamp != null) {
            dependency.dependentsOfBorrows++;
        }
    }

    /** Removes a freed node's edges, and queues the dependencies that were waiting for it. */
    static void unlink(BindgenNode node, BindgenSweep sweep) {
        synchronized (LOCK) {
            for (Edge edge = node.dependencies; edge != null; edge = edge.nextDependency) {
                BindgenNode dependency = edge.dependency;
                if (edge.stamp != null) {
                    dependency.dependentsOfBorrows--;
                }
                if (edge.older != null) {
                    edge.older.newer = edge.newer;
                }
                if (edge.newer != null) {
                    edge.newer.older = edge.older;
                } else {
                    dependency.dependents = edge.older;
                }
                if (dependency.isDue()) {
                    sweep.push(dependency);
                }
            }
            node.dependencies = null;
        }
    }

    /** Closes a node and its dependents to new calls, and queues them, newest first. Needs the lock. */
    static void close(BindgenNode first, BindgenSweep sweep) {
        Throwable closedAt = BindgenFailures.trace("closed here");
        if (!mark(first, closedAt)) {
            return;
        }
        if (first.dependents == null) {
            sweep.push(first);
            return;
        }
        List<BindgenNode> order = new ArrayList<>(List.of(first));
        Deque<Edge> path = new ArrayDeque<>(List.of(first.dependents));
        while (!path.isEmpty()) {
            Edge edge = path.pop();
            if (edge.older != null) {
                path.push(edge.older);
            }
            if (mark(edge.dependent, closedAt)) {
                order.add(edge.dependent);
                if (edge.dependent.dependents != null) {
                    path.push(edge.dependent.dependents);
                }
            }
        }
        sweep.addAll(order);
    }

    private static boolean mark(BindgenNode node, Throwable closedAt) {
        node.entangle();
        if (node.isClosed()) {
            return false;
        }
        node.closedAt = closedAt;
        node.markClosed();
        if (node.kept != null) {
            node.kept.holdStrongly();
        }
        BindgenRoster.remove(node);
        return true;
    }

    /**
     * Frees whatever depends on the borrows that end before an epoch.
     *
     * @return false if one could not be freed yet
     */
    static boolean closeDependentsOfBorrows(BindgenNode owner, long epoch) {
        BindgenSweep sweep = new BindgenSweep();
        List<BindgenNode> doomed = new ArrayList<>();
        synchronized (LOCK) {
            for (Edge edge = owner.dependents; edge != null; edge = edge.older) {
                if (edge.stamp != null && edge.stamp.endsBefore(epoch)) {
                    doomed.add(edge.dependent);
                }
            }
            for (int i = doomed.size() - 1; i >= 0; i--) {
                close(doomed.get(i), sweep);
            }
        }
        sweep.runInBackground();
        synchronized (LOCK) {
            return doomed.stream().allMatch(node -> node.dependencies == null);
        }
    }

    /** Returns a node and all that depend on it, directly or not. Needs the lock. */
    static List<BindgenNode> withDependents(BindgenNode first) {
        List<BindgenNode> all = new ArrayList<>(List.of(first));
        Set<BindgenNode> seen = new HashSet<>(all);
        for (int i = 0; i < all.size(); i++) {
            for (Edge edge = all.get(i).dependents; edge != null; edge = edge.older) {
                if (seen.add(edge.dependent)) {
                    all.add(edge.dependent);
                }
            }
        }
        return all;
    }

    /** Returns whether a new edge would close a cycle. Needs the lock. */
    static boolean wouldCycle(BindgenNode dependent, BindgenNode dependency) {
        return dependent == dependency
                || dependency.dependencies != null && withDependents(dependent).contains(dependency);
    }

    /**
     * Extends a dependency's guard and home, either of which may be null, to a node that is about to
     * depend on it and to that node's dependents. The caller is in a call on both.
     *
     * @param borrowed receives the guards to release once the caller has let go of the lock
     * @return false, with nothing changed, if another thread stands in the way
     */
    static boolean share(
            BindgenNode node, BindgenGuard guard, BindgenHome home, List<BindgenGuard> borrowed) {
        if (guard == null && home == null) {
            return true;
        }
        boolean gains = guard != null && node.guard == null || home != null && node.home != home;
        List<BindgenNode> family = gains ? withDependents(node) : List.of(node);
        if (guard != null && !borrow(guard, borrowed)) {
            return false;
        }
        for (BindgenNode member : family) {
            if (member != node && !member.isGuarded()
                    || member.home != null && !member.home.isCurrent()
                    || member.guard != null && !borrow(member.guard, borrowed)) {
                return false;
            }
        }
        for (BindgenNode member : family) {
            if (!member.restrict(guard, home)) {
                return false;
            }
            if (guard != null) {
                guard.merge(member.guard);
            }
        }
        return true;
    }

    private static boolean borrow(BindgenGuard guard, List<BindgenGuard> borrowed) {
        return guard.isHeld() || guard.tryAcquire() && borrowed.add(guard);
    }
}
