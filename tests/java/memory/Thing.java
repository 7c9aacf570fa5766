package bindgen_package;

import bindgen_package.BindgenType.Threading;
import bindgen_package.internal.FakeC;
import java.util.function.Supplier;

/** A handle class on {@link Heap}, written as the generator writes one. */
final class Thing extends Handle {
    static final BindgenType<Thing> SEND = type(Threading.SEND);
    static final BindgenType<Thing> SHARED = type(Threading.SHARED);
    static final BindgenType<Thing> CONFINED = type(Threading.CONFINED);

    private Thing(BindgenType.Seed seed) {
        super(seed);
    }

    private static BindgenType<Thing> type(Threading threading) {
        return new BindgenType<>(threading.name(), threading, Heap::free, Thing::new);
    }

    static Heap.Cell allocate(BindgenType<Thing> type, Thing... dependencies) {
        Heap.Cell cell = Heap.allocate(Threading.valueOf(type.name));
        for (Thing dependency : dependencies) {
            cell.hold(dependency.cell());
        }
        return cell;
    }

    static Thing make(BindgenType<Thing> type, Manager manager, Thing... dependencies) {
        return entered(dependencies, 0, () -> type.own(allocate(type, dependencies).address, manager, dependencies));
    }

    static <T> T entered(Thing[] things, int from, Supplier<T> body) {
        if (from == things.length) {
            return body.get();
        }
        things[from].bindgenEnter();
        try {
            return entered(things, from + 1, body);
        } finally {
            things[from].bindgenLeave();
        }
    }

    Heap.Cell cell() {
        return Heap.at(bindgenAddress);
    }

    void call() {
        call(() -> {});
    }

    void call(Runnable inside) {
        long address = bindgenEnter();
        try {
            Heap.at(address).use(inside);
            BindgenCallbacks.check();
        } finally {
            bindgenLeave();
        }
    }

    void mutate(Runnable inside) {
        long address = bindgenEnterExclusive();
        try {
            Heap.at(address).version.incrementAndGet();
            Heap.at(address).use(inside);
        } finally {
            bindgenLeaveExclusive();
        }
    }

    void interrupt(Runnable inside) {
        long address = bindgenEnterAnyThread();
        try {
            Heap.at(address).visit(inside);
        } finally {
            bindgenLeaveAnyThread();
        }
    }

    void consume(boolean succeeds, Runnable inside) {
        long address = bindgenEnterConsume();
        try {
            Heap.at(address).use(inside);
            if (succeeds) {
                Heap.free(address);
                bindgenCommit();
            }
        } finally {
            bindgenLeaveConsume();
        }
    }

    void hold(Thing other) {
        entered(new Thing[] {this, other}, 0, () -> {
            bindgenDependOn(other);
            cell().hold(other.cell());
            return null;
        });
    }

    Thing part(BindgenType<Thing> type) {
        return entered(new Thing[] {this}, 0, () -> type.borrow(bindgenAddress, this));
    }

    Thing view() {
        return entered(new Thing[] {this}, 0, () -> SHARED.borrowUntilInvalidated(bindgenAddress, this));
    }

    /** Makes C call back. */
    void fire(long id) {
        call(() -> FakeC.call(() -> upcall(id)));
    }

    static void upcall(long id) {
        try {
            if (BindgenCallbacks.get(id) instanceof Runnable target) {
                target.run();
            }
        } catch (Throwable thrown) {
            BindgenCallbacks.fail(thrown);
        }
    }

    long listen(Object key, Runnable callback) {
        long id = BindgenCallbacks.register(callback);
        try {
            call(() -> bindgenKeepCallback(key, id));
        } catch (IllegalStateException refused) {
            BindgenCallbacks.release(id);
            throw refused;
        }
        return id;
    }
}
