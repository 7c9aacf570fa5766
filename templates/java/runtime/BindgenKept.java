package bindgen_package;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The callbacks and native blocks that live with one object. The graph's lock guards it. */
final class BindgenKept {
    private final List<Runnable> releases = new ArrayList<>();
    private final Map<Object, Runnable> slots = new HashMap<>();
    private final Set<BindgenCallbacks.Entry> anchored = new HashSet<>();

    /** The owning wrapper's strong references to callbacks, which may well refer back to it. */
    private final WeakReference<Map<Object, Object>> anchors;

    private boolean strong;

    BindgenKept(Map<Object, Object> anchors, boolean strong) {
        this.anchors = new WeakReference<>(anchors);
        this.strong = strong;
    }

    void add(Runnable release) {
        releases.add(release);
    }

    /**
     * Fills or, given null, empties a slot, in a call on the node.
     *
     * @return the earlier release if it can run now, or null
     */
    Runnable replace(BindgenNode node, Object key, Runnable release) {
        Runnable earlier = slots.remove(key);
        boolean guarded = node.guard != null && node.guard.isHeld();
        boolean alone = !guarded && node.hasOneCall();
        if (release != null) {
            // When unguarded calls overlap, nobody knows which of them C saw last.
            if (node.isGuarded() || alone) {
                slots.put(key, release);
            } else {
                add(release);
            }
        }
        if (earlier == null || alone) {
            return earlier;
        }
        if (guarded) {
            node.guard.post(earlier);
        } else {
            add(earlier);
        }
        return null;
    }

    /** Moves the strong reference to a callback from the table to the wrapper. */
    void anchor(BindgenCallbacks.Entry entry) {
        Map<Object, Object> held = anchors.get();
        if (!strong && held != null && entry.holder == null) {
            held.put(entry, entry.strong);
            anchored.add(entry);
            entry.weaken(this);
        }
    }

    void forget(BindgenCallbacks.Entry entry) {
        anchored.remove(entry);
        entry.holder = null;
        Map<Object, Object> held = anchors.get();
        if (held != null) {
            held.remove(entry);
        }
    }

    /** Gives the callbacks back to the table: the destructor may run after the wrapper has gone. */
    void holdStrongly() {
        strong = true;
        anchored.forEach(BindgenCallbacks.Entry::strengthen);
    }

    /** Passes everything to an heir or, given null, keeps it for ever. */
    void bequeath(BindgenKept heir) {
        List<BindgenCallbacks.Entry> entries = List.copyOf(anchored);
        holdStrongly();
        entries.forEach(this::forget);
        List<Runnable> all = takeReleases();
        if (heir != null) {
            entries.forEach(heir::anchor);
            heir.releases.addAll(all);
        }
    }

    /** Queues every release, after the destructor. */
    void release(BindgenSweep sweep) {
        synchronized (BindgenGraph.LOCK) {
            takeReleases().forEach(sweep::push);
        }
    }

    private List<Runnable> takeReleases() {
        List<Runnable> all = new ArrayList<>(releases);
        all.addAll(slots.values());
        releases.clear();
        slots.clear();
        return all;
    }
}
