package bindgen_package;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an owning handle comes to hold after it is made: dependencies, and callbacks. */
final class BindgenTies {
    private record Slot(long address, Object key) {}

    private record Target(BindgenNode node, BindgenLease.Stamp stamp) {}

    private final Map<Target, Handle> dependencies = new LinkedHashMap<>();
    private final Map<Object, Object> callbacks = new HashMap<>();

    private BindgenTies() {}

    private static BindgenTies of(Handle owner) {
        if (owner.bindgenTies == null) {
            owner.bindgenTies = new BindgenTies();
        }
        return owner.bindgenTies;
    }

    /** Tells apart the slots of an owner and of the objects borrowed from it. */
    static Object slot(Handle holder, Object key) {
        return new Slot(holder.bindgenAddress, key);
    }

    /** Returns what lives with an owner, which its manager keeps reachable from now. Needs the lock. */
    static BindgenKept kept(Handle owner) {
        BindgenNode node = owner.bindgenNode;
        if (node.loan) {
            // The object outlives the loan, by how long nobody knows: nothing is ever released.
            return new BindgenKept(null, true);
        }
        if (node.kept == null) {
            node.entangle();
            node.kept = new BindgenKept(of(owner).callbacks, node.isClosed());
            if (node.roster != null && !node.isClosed()) {
                owner.bindgenManager.bindgenPins.put(node, owner);
            }
        }
        return node.kept;
    }

    static void depend(Handle holder, Handle dependency) {
        BindgenNode node = holder.bindgenNode;
        BindgenNode target = dependency.bindgenNode;
        if (node == target && holder.bindgenAddress != dependency.bindgenAddress) {
            return; // Two parts of one object die together.
        }
        List<BindgenGuard> borrowed = new ArrayList<>();
        try {
            synchronized (BindgenGraph.LOCK) {
                target.entangle();
                if (dependency.isClosed()) {
                    throw target.refusal(dependency.bindgenName);
                }
                if (BindgenGraph.wouldCycle(node, target)) {
                    throw new IllegalArgumentException(
                            holder.bindgenName + " cannot hold a " + dependency.bindgenName
                                    + " that depends on it");
                }
                if (!tie(holder.bindgenOwner, dependency, borrowed)) {
                    throw new IllegalStateException(
                            holder.bindgenName + " is open to other threads, so it cannot hold a "
                                    + dependency.bindgenName + ", which is not");
                }
            }
        } finally {
            borrowed.forEach(BindgenGuard::release);
        }
    }

    /** Passes what a consumed handle held to the owner that now holds its object. */
    static void inherit(Handle heir, Handle consumed) {
        List<BindgenGuard> borrowed = new ArrayList<>();
        BindgenSweep sweep = new BindgenSweep();
        synchronized (BindgenGraph.LOCK) {
            if (consumed.bindgenNode.kept != null) {
                consumed.bindgenNode.kept.bequeath(kept(heir));
            }
            for (Handle dependency : parents(consumed)) {
                if (BindgenGraph.wouldCycle(heir.bindgenNode, dependency.bindgenNode)) {
                    continue;
                }
                // C has the object already, so it is too late to refuse: the heir closes instead.
                if (!tie(heir, dependency, borrowed) || dependency.isClosed()) {
                    link(heir, dependency);
                    BindgenGraph.close(heir.bindgenNode, sweep);
                }
            }
        }
        borrowed.forEach(BindgenGuard::release);
        sweep.runInBackground();
    }

    private static boolean tie(Handle owner, Handle dependency, List<BindgenGuard> borrowed) {
        BindgenGuard guard = dependency.bindgenGuard();
        if (!BindgenGraph.share(owner.bindgenNode, guard, dependency.bindgenHome(), borrowed)) {
            return false;
        }
        link(owner, dependency);
        return true;
    }

    private static void link(Handle owner, Handle dependency) {
        Target target = new Target(dependency.bindgenNode, dependency.bindgenLease.stamp());
        if (!owner.bindgenNode.isFreed()
                && of(owner).dependencies.putIfAbsent(target, dependency) == null) {
            BindgenGraph.link(owner.bindgenNode, target.node(), target.stamp());
        }
    }

    /** Searches a handle's lenders and dependencies, nearest first. */
    static <T extends Handle> T find(Handle handle, Class<T> type) {
        for (Handle parent : handle.bindgenParents) {
            if (type.isInstance(parent)) {
                return type.cast(parent);
            }
        }
        Set<Handle> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Handle> queue = new ArrayList<>(List.of(handle));
        synchronized (BindgenGraph.LOCK) {
            for (int i = 0; i < queue.size(); i++) {
                for (Handle parent : parents(queue.get(i))) {
                    if (type.isInstance(parent)) {
                        return type.cast(parent);
                    }
                    if (seen.add(parent)) {
                        queue.add(parent);
                    }
                }
            }
        }
        return null;
    }

    private static List<Handle> parents(Handle handle) {
        List<Handle> all = new ArrayList<>(Arrays.asList(handle.bindgenParents));
        all.removeIf(parent -> parent == null);
        if (handle.bindgenTies != null) {
            all.addAll(handle.bindgenTies.dependencies.values());
        }
        return all;
    }
}
