package bindgen_package;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * One of a manager's lists, oldest first. It has a latch of its own, which costs one atomic operation
 * where a monitor costs two, and under which nothing blocks or takes another lock.
 *
 * <p>It is an array with gaps, as links would cost a collector's write barrier at each end.
 */
final class BindgenMembers {
    private static final int SPINS = 64;
    private static final BindgenMember[] EMPTY = {};
    private static final VarHandle LATCH;

    static {
        try {
            LATCH = MethodHandles.lookup().findVarHandle(BindgenMembers.class, "latch", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private volatile int latch;
    private BindgenMember[] items = EMPTY;

    /** The place after the newest member. */
    private int end;

    void add(BindgenMember member, BindgenRoster roster) {
        acquire();
        try {
            append(member, roster);
        } finally {
            LATCH.setRelease(this, 0);
        }
    }

    /** Adds unless the roster refuses. Whoever closes it, and then asks for the newest, misses nothing. */
    boolean offer(BindgenMember member, BindgenRoster roster) {
        acquire();
        try {
            if (roster.closed || roster.capped) {
                return false;
            }
            append(member, roster);
            return true;
        } finally {
            LATCH.setRelease(this, 0);
        }
    }

    /** Does nothing if the member has left already. */
    void remove(BindgenMember member) {
        acquire();
        try {
            if (member.index < end && items[member.index] == member) {
                items[member.index] = null;
                member.roster = null;
                while (end > 0 && items[end - 1] == null) {
                    end--;
                }
            }
        } finally {
            LATCH.setRelease(this, 0);
        }
    }

    /** Returns null if there is none. */
    BindgenMember newest() {
        acquire();
        try {
            return end == 0 ? null : items[end - 1];
        } finally {
            LATCH.setRelease(this, 0);
        }
    }

    private void append(BindgenMember member, BindgenRoster roster) {
        if (end == items.length) {
            makeRoom();
        }
        member.index = end;
        member.roster = roster;
        items[end++] = member;
    }

    /** Closes the gaps, and leaves as much room again as the members take. */
    private void makeRoom() {
        int live = 0;
        for (int i = 0; i < end; i++) {
            BindgenMember member = items[i];
            if (member != null) {
                items[i] = null;
                member.index = live;
                items[live++] = member;
            }
        }
        end = live;
        items = Arrays.copyOf(items, 2 * live + 16);
    }

    private void acquire() {
        if (!LATCH.compareAndSet(this, 0, 1)) {
            await();
        }
    }

    private void await() {
        for (int tries = 0; latch != 0 || !LATCH.compareAndSet(this, 0, 1); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }
}
