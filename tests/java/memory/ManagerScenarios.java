package bindgen_package;

import static bindgen_package.Thing.SEND;
import static bindgen_package.Thing.SHARED;
import static bindgen_package.Thing.make;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Ownership, results and escape. */
final class ManagerScenarios extends Checks {
    record Pair(int number, Thing thing) {}

    public static void childrenCloseFirstThenNewestFirst(Manager manager) {
        Manager first = manager.newSubManager();
        Thing a = named("a", make(SEND, manager));
        named("b", make(SEND, first));
        named("c", make(SEND, manager.newSubManager()));
        manager.attach(() -> a.call(() -> LOG.add("guest")));
        named("d", make(SEND, manager));
        manager.close();
        manager.close();
        logged("c b d guest a");
        same(false, first.isOpen());
        fails("SEND is closed", a::call);
        fails("Manager is closed", manager::newSubManager);
    }

    public static void orderSurvivesManyGaps(Manager manager) {
        List<String> left = new ArrayList<>();
        Thing previous = make(SHARED, manager);
        for (int i = 0; i < 1000; i++) {
            Thing next = make(SHARED, manager);
            if (i % 7 == 0) {
                left.add(0, "n" + i);
                named("n" + i, previous);
            } else {
                previous.close();
            }
            previous = next;
        }
        manager.close();
        logged(String.join(" ", left));
    }

    public static void plainHandlesDoNotWaitForThePackagesLock(Manager manager) throws InterruptedException {
        Thread maker = new Thread(() -> List.of(SEND, SHARED).forEach(type -> make(type, manager).close()));
        synchronized (BindgenGraph.LOCK) {
            maker.start();
            maker.join(60_000);
            same(false, maker.isAlive());
        }
    }

    /** Heap notices an object that is freed twice, or never. */
    public static void closingRacesWithMovingAndWithTheManager(Manager manager) throws InterruptedException {
        for (int round = 0; round < 200; round++) {
            Manager child = manager.newSubManager();
            List<Thing> things = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                things.add(make(i % 2 == 0 ? SEND : SHARED, child));
            }
            Thread closer = new Thread(() -> things.forEach(Thing::close));
            closer.start();
            for (int i = 0; i < things.size(); i += 3) {
                try {
                    manager.attach(things.get(i));
                } catch (IllegalStateException closed) {
                    same(true, things.get(i).isClosed());
                }
            }
            child.close();
            closer.join();
            same(null, manager.bindgenRoster.members.newest());
        }
    }

    public static void dependentsCloseFirstInAnyManager(Manager manager) {
        try (Manager other = Manager.newBaseManager()) {
            Thing db = named("db", make(SEND, manager));
            Thing old = named("old", make(SEND, other, db));
            named("leaf", make(SEND, null, old));
            named("new", make(SEND, manager, db));
            db.close();
            db.close();
            logged("new leaf old db");
            same(null, old.getManager());
        }
    }

    public static void failingDestructorsDoNotStopTheRest(Manager manager) {
        named("a", make(SEND, manager));
        for (String text : List.of("older", "newer")) {
            make(SEND, manager).cell().onFree = () -> {
                throw new ArithmeticException(text);
            };
        }
        same("older", fails("newer", manager::close).getSuppressed()[0].getMessage());
        logged("a");
    }

    public static void resultsJoinTheScopeOrTheNewestManager(Manager manager) {
        Manager sub = manager.newSubManager();
        Thing weights = make(SHARED, manager);
        Thing x = make(SHARED, sub);
        same(null, Manager.bindgenFor());
        same(sub, Manager.bindgenFor(weights, null, x.view(), weights));
        Manager outer = manager.scope();
        Manager inner = sub.scope();
        same(inner, Manager.bindgenFor(weights));
        elsewhere(() -> same(manager, Manager.bindgenFor(weights)));
        elsewhere(inner::close);
        same(outer, Manager.bindgenFor(weights));
        outer.close();
        same(manager, Manager.bindgenFor(weights));
    }

    public static void aScopePromotesWhatItReturns(Manager manager) {
        Thing outside = make(SEND, manager.newSubManager());
        Manager before = outside.getManager();
        manager.scope(scope -> {
            named("dropped", make(SEND, scope));
            Thing db = make(SEND, scope);
            List<Object> all = new ArrayList<>(List.of(outside, make(SEND, scope, db), db.view()));
            all.add(Map.of(make(SEND, scope), Optional.of(new Pair(1, db))));
            all.add(new Thing[] {make(SEND, scope.newSubManager()), null});
            all.add(all);
            return all;
        });
        logged("dropped");
        same(5, Heap.LIVE.size());
        same(before, outside.getManager());
    }

    public static void nothingEscapesItsDependency(Manager manager) {
        try (Manager scope = manager.scope()) {
            Thing db = make(SEND, scope);
            Thing statement = make(SEND, scope, make(SEND, null, db));
            fails("would outlive", () -> scope.ret(statement));
            fails("would outlive", () -> manager.attach(statement));
            fails("would outlive", () -> scope.ret(db.view()));
            same(scope, statement.getManager());
            scope.ret(db);
            same(manager, scope.ret(statement).getManager());
        }
        fails("would outlive", () -> manager.scope(scope -> make(SEND, scope, make(SEND, scope))));
        same(3, Heap.LIVE.size());
        fails("no parent", () -> manager.ret(make(SEND, manager)));
    }

    public static void attachDetachAndTempAttach(Manager manager) {
        Thing thing = make(SEND, manager);
        Thing loose = manager.detach(make(SEND, manager));
        try (Manager sub = manager.newSubManager()) {
            fails("does not belong", () -> sub.detach(thing));
            fails("borrowed", () -> sub.attach(thing.view()));
            same(sub, sub.tempAttach(thing).getManager());
            sub.tempAttach(loose);
            AutoCloseable guest = () -> LOG.add("guest");
            sub.detach(sub.attach(guest));
        }
        same(manager, thing.getManager());
        same(null, loose.getManager());
        Manager origin = manager.newSubManager();
        try (Manager sub = manager.newSubManager()) {
            sub.tempAttach(origin.attach(named("loose", loose)));
            origin.close();
            loose.call();
        }
        logged("loose");
        fails("closed", () -> manager.attach(loose));
    }

    public static void aRefusedResultIsFreedInOrder(Manager manager) {
        Thing db = named("db", make(SEND, manager));
        manager.cap();
        fails("capped", () -> make(SEND, manager, db));
        same(1, Heap.LIVE.size());
        Manager sub = manager.newSubManager();
        db.call(() -> {
            elsewhere(db::close);
            Heap.Cell late = Thing.allocate(SEND, db);
            late.onFree = () -> LOG.add("late");
            fails("closed", () -> SEND.own(late.address, sub, db));
        });
        logged("late db");
    }

    public static void longChainsNeedNoStack(Manager manager) {
        for (BindgenType<Thing> type : List.of(SEND, SHARED)) {
            Thing first = make(type, manager);
            Thing last = first;
            Thing view = first;
            Manager deep = manager;
            for (int i = 0; i < 50_000; i++) {
                deep = deep.newSubManager();
                last = make(type, deep, last);
                view = view.view();
            }
            view.mutate(() -> {});
            last.call(first::close);
            same(0, Heap.LIVE.size());
        }
    }

    public static void theBackstopFreesAnUnreachableManagerOnce(Manager manager) {
        elsewhere(() -> {
            Manager lost = Manager.newBaseManager();
            Thing db = named("db", make(SEND, lost));
            db.listen(null, db::call);
            named("statement", make(SEND, lost.newSubManager(), db));
            lost.attach(lost::isOpen);
        });
        collectUntil(() -> !WARNINGS.isEmpty());
        logged("statement db");
        same(1, WARNINGS.size());
        WARNINGS.clear();
    }

    public static void aHandleKeepsWhatItNeedsReachable(Manager manager) {
        Thing statement = make(SEND, null, make(SEND, Manager.newBaseManager()), make(SEND, null));
        Thing view = make(SEND, null).view();
        long id = make(SEND, manager.newSubManager()).listen(null, new Thread()::getName);
        named("canary", make(SEND, null));
        collectUntil(() -> !WARNINGS.isEmpty());
        statement.call();
        view.call();
        same(true, BindgenCallbacks.get(id) != null);
        same(1, WARNINGS.size());
        view.bindgenOwner.close();
        statement.bindgenParents[0].getManager().close();
        statement.bindgenParents[1].close();
        WARNINGS.clear();
    }

    public static void theBackstopIsNotASecondThread(Manager manager) {
        Thing db = make(SEND, manager);
        make(SEND, null, db).cell().onFree = () -> {
            LOG.add("freeing");
            LockSupport.parkNanos(200_000_000);
        };
        collectUntil(() -> !LOG.isEmpty());
        db.call();
        collectUntil(() -> !WARNINGS.isEmpty());
        WARNINGS.clear();
    }

    public static void theBackstopLeavesAConfinedHandleToItsThread(Manager manager) {
        named("lost", make(Thing.CONFINED, null));
        collectUntil(() -> !WARNINGS.isEmpty());
        logged("");
        make(Thing.CONFINED, manager);
        logged("lost");
        WARNINGS.clear();
    }
}
