package bindgen_package;

import bindgen_package.internal.Scratch;
import bindgen_package.raw.Memory;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * What one call has taken and must give back, however it ends. Calls that pass only scalars, text and
 * single handles need none.
 *
 * <p>The generated code prepares its arguments, calls C, and then calls {@link #returned}, {@link
 * #succeeded} if C did, and {@link #finish} once it has wrapped new handles. Closing undoes, newest first,
 * whatever those have not settled.
 */
final class BindgenCall implements AutoCloseable {
    /** Something to release when the call closes, unless it has found another owner by then. */
    private static final class Debt implements Runnable {
        final long key;
        Runnable release;

        Debt(long key, Runnable release) {
            this.key = key;
            this.release = release;
        }

        Runnable settle() {
            Runnable taken = release;
            release = null;
            return taken;
        }

        @Override
        public void run() {
            if (release != null) {
                settle().run();
            }
        }
    }

    /** Gives a handle what C keeps, once the call has succeeded. With no handle, it is kept for ever. */
    final class Keeper {
        private final Handle holder;
        private final boolean isResult;

        private Keeper(Handle holder, boolean isResult) {
            this.holder = holder;
            this.isResult = isResult;
        }

        private void then(Consumer<Handle> action) {
            if (isResult) {
                onResult = added(onResult, action);
            } else {
                onSuccess = added(onSuccess, () -> action.accept(holder));
            }
        }

        long allocate(long size, long align) {
            Debt block = block(size, align);
            then(keeper -> keep(keeper, block));
            return block.key;
        }

        long copy(long from, long size, long align) {
            long to = from == 0 ? 0 : allocate(size, align);
            if (to != 0) {
                Memory.copy(from, to, size);
            }
            return to;
        }

        /** A callback that lives with the holder, or until the next one with the same key. */
        void callback(Object key, long id) {
            then(keeper -> {
                settle(registered, id);
                if (keeper != null) {
                    keeper.bindgenKeepCallback(key, id);
                }
            });
        }

        /** A callback that something else releases. The holder only keeps it reachable. */
        void untilReleased(long id) {
            onSuccess = added(onSuccess, () -> settle(registered, id));
            then(keeper -> {
                if (keeper != null) {
                    keeper.bindgenAnchor(id);
                }
            });
        }

        void inherit(Handle consumed) {
            if (consumed != null) {
                then(consumed::bindgenCommitInto);
            }
        }

        /** An argument is tied before C runs, while a cycle can still be refused. */
        void dependency(Handle dependency) {
            if (holder != null) {
                holder.bindgenDependOn(dependency);
            }
        }
    }

    // Each list is null until it has an element.
    private List<Runnable> onClose;
    private List<Runnable> onReturn;
    private List<Runnable> onSuccess;
    private List<Consumer<Handle>> onResult;
    private List<Handle> entered;
    private List<Handle> made;
    private List<Debt> registered;
    private List<Debt> blocks;
    private Deque<Debt> owed;
    private Manager manager;
    private boolean hasManager;
    private boolean returned;
    private boolean succeeded;
    private boolean finished;

    private static <T> List<T> added(List<T> list, T element) {
        List<T> result = list == null ? new ArrayList<>(4) : list;
        result.add(element);
        return result;
    }

    /** Runs an action when the call closes. */
    void defer(Runnable action) {
        onClose = added(onClose, action);
    }

    long enter(Handle handle) {
        if (handle == null) {
            return 0;
        }
        long address = handle.bindgenEnter();
        defer(handle::bindgenLeave);
        entered = added(entered, handle);
        return address;
    }

    long consume(Handle handle) {
        long address = consumeOnSuccess(handle);
        if (handle != null) {
            onReturn = added(onReturn, handle::bindgenCommit);
        }
        return address;
    }

    long consumeOnSuccess(Handle handle) {
        if (handle == null) {
            return 0;
        }
        long address = handle.bindgenEnterConsume();
        defer(handle::bindgenLeaveConsume);
        onSuccess = added(onSuccess, handle::bindgenCommit);
        return address;
    }

    /** Returns these handles and those that were entered here, such as the elements of lists. */
    Handle[] withEntered(Handle... others) {
        List<Handle> all = new ArrayList<>(Arrays.asList(others));
        if (entered != null) {
            all.addAll(entered);
        }
        return all.toArray(Handle[]::new);
    }

    /** Returns the address of a slice's elements: its own if C can use it, and else a copy's. */
    long readable(Scratch scratch, Buffer slice) {
        return slice == null ? 0 : share(scratch, slice, false);
    }

    long writable(Scratch scratch, Buffer slice) {
        return slice == null ? 0 : share(scratch, slice, true);
    }

    private long share(Scratch scratch, Buffer slice, boolean writable) {
        if (writable && slice.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        long address = BindgenWrite.inPlace(slice);
        if (address != 0) {
            defer(() -> Reference.reachabilityFence(slice));
            return address;
        }
        long copy = scratch.reserve((long) slice.remaining() * BindgenWrite.elementSize(slice), 16);
        BindgenWrite.copy(slice, copy);
        if (writable) {
            onReturn = added(onReturn, () -> BindgenWrite.copy(copy, slice));
        }
        return copy;
    }

    /** Runs the action once C has returned, as the copying back of a buffer does. */
    void afterReturn(Runnable action) {
        onReturn = added(onReturn, action);
    }

    void advance(ByteBuffer cursor, LongSupplier used) {
        int start = cursor.position();
        onReturn = added(onReturn, () -> cursor.position(start + BindgenRead.count(used.getAsLong())));
    }

    /** Returns zeroed heap memory, which a handle that is made at its address takes over. */
    long allocate(long size, long align) {
        Debt block = block(size, align);
        blocks = added(blocks, block);
        return block.key;
    }

    private Debt block(long size, long align) {
        long memory = Memory.malloc(size + align);
        Debt block = debt(memory + align - 1 & -align, () -> Memory.free(memory));
        Memory.fill(block.key, size, (byte) 0);
        return block;
    }

    private Debt debt(long key, Runnable release) {
        Debt debt = new Debt(key, release);
        defer(debt);
        return debt;
    }

    private static void keep(Handle holder, Debt block) {
        Runnable release = block.settle();
        if (holder != null) {
            holder.bindgenKeep(null, release);
        }
    }

    private static void settle(List<Debt> debts, long key) {
        for (Debt debt : debts) {
            if (debt.key == key) {
                debt.settle();
            }
        }
    }

    Keeper keptBy(Handle holder) {
        return new Keeper(holder, false);
    }

    Keeper keptByResult() {
        return new Keeper(null, true);
    }

    Keeper keptForEver() {
        return new Keeper(null, false);
    }

    /** Returns the user data for callbacks, which is 0 if all are null. */
    long register(Object... callbacks) {
        boolean none = Collections.frequency(Arrays.asList(callbacks), null) == callbacks.length;
        long id = BindgenCallbacks.register(none ? null : callbacks.length == 1 ? callbacks[0] : callbacks);
        registered = added(registered, debt(id, () -> BindgenCallbacks.release(id)));
        return id;
    }

    /** Leaves a registration for C to release even if the call fails. */
    void releasedByC(long id) {
        onReturn = added(onReturn, () -> settle(registered, id));
    }

    void replace(BindgenEntries.Latest latest, long id) {
        onSuccess = added(onSuccess, () -> {
            settle(registered, id);
            BindgenCallbacks.release(latest.id.getAndSet(id));
        });
    }

    void install(BindgenCallbacks.Slot slot, Object callback) {
        Object outer = slot.push(callback);
        defer(() -> slot.pop(outer));
    }

    /** C may call it before it returns, so it is installed now, and withdrawn if the call fails. */
    void install(BindgenEntries.Global global, Object callback) {
        Object earlier = global.callback;
        global.callback = callback;
        defer(() -> {
            if (!succeeded) {
                global.callback = earlier;
            }
        });
    }

    /** Takes no lock, so a virtual thread stays where the library's last error is. */
    void returned() {
        returned = true;
    }

    void succeeded() {
        succeeded = true;
        BindgenSweep failures = new BindgenSweep();
        runAll(onReturn, failures);
        runAll(onSuccess, failures);
        failures.runAndThrow();
    }

    private static void runAll(List<Runnable> actions, BindgenSweep failures) {
        for (int i = 0; actions != null && i < actions.size(); i++) {
            failures.attempt(actions.get(i)::run);
        }
    }

    /** Notes an object that C has handed over, to be freed unless {@link #own} takes it. */
    void owe(BindgenType<?> type, long address) {
        if (address != 0) {
            owed = owed == null ? new ArrayDeque<>() : owed;
            owed.add(debt(address, () -> BindgenHandles.discard(type, address)));
        }
    }

    /** Chooses the manager of new handles: this one if it is not null, and else by the usual rule. */
    void giveTo(Manager given, Handle... arguments) {
        manager = given != null ? given : Manager.bindgenFor(withEntered(arguments));
        hasManager = true;
    }

    /** Throws now if the manager would refuse the result, for a call that cannot be taken back. */
    void checkManager(Manager given, Handle... arguments) {
        Manager chosen = given != null ? given : Manager.bindgenFor(withEntered(arguments));
        synchronized (BindgenGraph.LOCK) {
            IllegalStateException refusal = chosen == null ? null : chosen.bindgenRoster.refusal();
            if (refusal != null) {
                throw refusal;
            }
        }
    }

    <T extends Handle> T own(BindgenType<T> type, long address, Handle... dependencies) {
        return alias(type, address, null, dependencies);
    }

    <T extends Handle> T alias(BindgenType<T> type, long address, Handle original, Handle... dependencies) {
        if (address == 0) {
            return null;
        }
        if (!hasManager) {
            giveTo(null);
        }
        takeOwed(address);
        T handle = original == null
                ? type.own(address, manager, dependencies)
                : type.alias(address, manager, original, dependencies);
        made = added(made, handle);
        defer(() -> {
            if (!finished) {
                handle.close();
            }
        });
        for (int i = 0; blocks != null && i < blocks.size(); i++) {
            if (blocks.get(i).key == address) {
                keep(handle, blocks.get(i));
            }
        }
        return handle;
    }

    /** Objects are taken in the order that they were noted, so the search ends at once. */
    private void takeOwed(long address) {
        for (var debts = owed == null ? null : owed.iterator(); debts != null && debts.hasNext(); ) {
            Debt debt = debts.next();
            if (debt.key == address) {
                debt.settle();
                debts.remove();
                return;
            }
        }
    }

    /** Wraps a callback's argument until the callback returns. */
    <T extends Handle> T loan(BindgenType<T> type, long address) {
        T handle = type.loan(address, null);
        defer(() -> Handle.bindgenEndLoan(handle));
        return handle;
    }

    /** Leaves the new handles to the caller, and gives the first what C keeps with it. */
    <T> T finish(T result) {
        if (made != null && onResult != null) {
            onResult.forEach(action -> action.accept(made.get(0)));
        }
        finished = true;
        return result;
    }

    /** A failure here does not stop the rest. The first is thrown at the end. */
    @Override
    public void close() {
        boolean failed = returned && !succeeded && onReturn != null;
        if (!failed && onClose == null) {
            return;
        }
        BindgenSweep failures = new BindgenSweep();
        runAll(failed ? onReturn : null, failures);
        for (int i = onClose == null ? 0 : onClose.size(); i > 0; i--) {
            failures.attempt(onClose.get(i - 1)::run);
        }
        failures.runAndThrow();
    }
}
