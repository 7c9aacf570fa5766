package bindgen_package;

import static bindgen_package.Thing.SEND;
import static bindgen_package.Thing.SHARED;
import static bindgen_package.Thing.make;

import bindgen_package.internal.FakeC;
import java.util.List;

/** The lifetimes of callbacks and blocks, and exceptions in callbacks. */
final class CallbackScenarios extends Checks {
    private static final Runnable THROWS = () -> {
        throw new ArithmeticException("boom");
    };

    public static void staleIdsFindNothing(Manager manager) {
        long old = BindgenCallbacks.register("old");
        same("old", BindgenCallbacks.take(old));
        long fresh = BindgenCallbacks.register("fresh");
        BindgenCallbacks.release(old);
        for (long id : new long[] {old, 0, -1, Long.MAX_VALUE}) {
            same(null, BindgenCallbacks.get(id));
        }
        same("fresh", BindgenCallbacks.take(fresh));
    }

    public static void keptThingsOutliveTheDestructor(Manager manager) {
        Thing thing = make(SEND, manager);
        long id = thing.listen(null, () -> LOG.add("callback"));
        thing.call(() -> thing.part(SEND).bindgenKeep(null, () -> LOG.add("block")));
        thing.cell().onFree = () -> Thing.upcall(id);
        thing.close();
        logged("callback block");
        same(null, BindgenCallbacks.get(id));
    }

    public static void aReplacedSlotIsReleasedOnceNotRunning(Manager manager) {
        for (BindgenType<Thing> type : List.of(SEND, SHARED)) {
            LOG.clear();
            Thing thing = make(type, manager);
            thing.call(() -> thing.bindgenKeep("slot", () -> LOG.add("first")));
            thing.call(() -> thing.bindgenKeep("slot", () -> LOG.add("second")));
            logged("first");
            thing.call(() -> {
                thing.call(() -> thing.bindgenKeep("slot", null));
                logged("first");
            });
            thing.close();
            logged("first second");
        }
    }

    public static void aResultInheritsFromWhatItConsumed(Manager manager) {
        Thing db = named("db", make(SEND, manager));
        Thing old = named("object", make(SEND, manager, db));
        long id = old.listen("slot", () -> LOG.add("callback"));
        long address = old.bindgenEnterConsume();
        Thing heir = SHARED.ownConsuming(address, manager, new Handle[] {old});
        old.bindgenLeaveConsume();
        same(true, old.isClosed());
        heir.fire(id);
        db.call(() -> elsewhere(() -> fails("in use by", heir::call)));
        db.close();
        logged("callback object db");
        same(null, BindgenCallbacks.get(id));
    }

    public static void anInheritedCallbackDoesNotDefeatTheBackstop(Manager manager) {
        elsewhere(() -> {
            Thing holder = make(SEND, null);
            Thing part = make(SEND, manager);
            part.listen(null, holder::call);
            holder.call(() -> {
                Heap.free(part.bindgenEnterConsume());
                part.bindgenCommitInto(holder);
                part.bindgenLeaveConsume();
            });
        });
        collectUntil(() -> !WARNINGS.isEmpty());
        WARNINGS.clear();
    }

    public static void anAnchoredCallbackLastsUntilItsDestroyFunction(Manager manager) {
        Thing thing = make(SEND, manager);
        long id = BindgenCallbacks.register(new StringBuilder("target"));
        thing.call(() -> thing.bindgenAnchor(id));
        thing.close();
        System.gc();
        same("target", BindgenCallbacks.take(id).toString());
    }

    public static void anExceptionSurfacesFromItsCall(Manager manager) {
        Thing thing = make(SEND, manager);
        long bad = thing.listen(null, THROWS);
        long good = thing.listen(null, () -> LOG.add("ran"));
        fails("boom", () -> thing.call(() -> {
            FakeC.call(() -> Thing.upcall(bad));
            FakeC.call(() -> Thing.upcall(good));
            make(SEND, manager).close();
            elsewhere(() -> same(true, BindgenCallbacks.get(good) != null));
        }));
        logged("");
        thing.fire(good);
        logged("ran");
        thing.cell().onFree = () -> FakeC.call(() -> Thing.upcall(bad));
        fails("boom", thing::close);
    }

    public static void anExceptionWithNoCallGoesToTheHandler(Manager manager) {
        long bad = make(SEND, manager).listen(null, THROWS);
        Runnable upcall = () -> Thing.upcall(bad);
        List.of(upcall).forEach(FakeC::call);
        same("boom", REPORTED.remove(0).getMessage());
        BindgenCallbacks.check();
    }

    public static void slotsNestAndStayOnTheirThread(Manager manager) {
        BindgenCallbacks.Slot slot = new BindgenCallbacks.Slot();
        Object none = slot.push("outer");
        Object outer = slot.push("inner");
        same("inner", slot.get());
        elsewhere(() -> same(null, slot.get()));
        slot.pop(outer);
        same("outer", slot.get());
        slot.pop(none);
        same(null, slot.get());
    }
}
