package bindgen_package;

import static bindgen_package.Thing.CONFINED;
import static bindgen_package.Thing.SEND;
import static bindgen_package.Thing.SHARED;
import static bindgen_package.Thing.make;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/** Guards, borrows and consuming calls. */
final class HandleScenarios extends Checks {
    private static void sharesGuard(Thing one, Thing other) {
        one.call(() -> elsewhere(() -> fails("in use by", other::call)));
        other.call(() -> elsewhere(() -> fails("in use by", one::call)));
        elsewhere(() -> one.call(other::call));
    }

    public static void debugModeSaysWhere(Manager manager) {
        Thing thing = make(SEND, manager);
        thing.close();
        Throwable[] places = fails("closed", thing::call).getSuppressed();
        List<String> expected = Boolean.getBoolean("bindgen_name.debug") ? List.of("made here", "closed here") : List.of();
        same(expected, Stream.of(places).map(Throwable::getMessage).toList());
    }

    public static void theLastCallRunsTheDestructors(Manager manager) {
        for (BindgenType<Thing> type : List.of(SEND, SHARED, CONFINED)) {
            LOG.clear();
            Manager sub = manager.newSubManager();
            Thing statement = named("statement", make(type, sub, named("db", make(type, sub))));
            statement.call(() -> {
                statement.call(() -> elsewhere(sub::close));
                fails("closed", statement::call);
                logged("");
            });
            logged("statement db");
        }
    }

    public static void closeHandsOverToTheGuardsHolder(Manager manager) {
        Thing db = make(SEND, manager);
        Thing statement = make(SEND, manager, db);
        statement.cell().onFree = () -> {
            throw new ArithmeticException("late");
        };
        db.call(() -> {
            elsewhere(statement::close);
            same(2, Heap.LIVE.size());
        });
        same("late", REPORTED.remove(0).getMessage());
    }

    public static void familiesShareAGuard(Manager manager) {
        Thing a = make(SEND, manager);
        Thing b = make(SEND, manager);
        sharesGuard(make(SEND, manager, a), make(SHARED, manager, a.view()));
        a.call(() -> elsewhere(b::call));
        make(SEND, manager, a, b);
        sharesGuard(a, b);
        Thing alias = SEND.alias(Thing.allocate(SEND).address, manager, a);
        sharesGuard(alias, b);
        a.close();
        alias.call();
        Thing shared = make(SHARED, manager);
        shared.call(() -> elsewhere(shared::call));
        sharesGuard(shared.part(SEND), shared.part(SEND));
    }

    public static void confinedHandlesStayHome(Manager manager) {
        Thing home = make(CONFINED, manager);
        Thing db = make(SEND, manager);
        Thing cursor = named("cursor", make(CONFINED, manager, db));
        for (Thing thing : List.of(home, cursor, make(SHARED, manager, home), db.part(CONFINED))) {
            elsewhere(() -> fails("confined", thing::call));
        }
        elsewhere(() -> fails("confined", home::close));
        elsewhere(db::call);
        elsewhere(named("db", db)::close);
        logged("");
        home.call();
        logged("cursor db");
    }

    public static void exclusiveCallsRefuseEvenTheirOwnThread(Manager manager) {
        for (BindgenType<Thing> type : List.of(SEND, SHARED, CONFINED)) {
            Thing thing = make(type, manager);
            thing.mutate(() -> fails("to itself", thing::call));
            thing.view().call(() -> fails("to itself", () -> thing.mutate(() -> {})));
            thing.call(() -> fails("to itself", thing::intoRaw));
            thing.mutate(() -> elsewhere(() -> thing.interrupt(() -> {})));
            thing.interrupt(() -> fails("to itself", thing::intoRaw));
            thing.interrupt(thing::close);
            same(0, Heap.LIVE.size());
        }
    }

    public static void consumingCommitsOrRollsBack(Manager manager) {
        Thing thing = make(SEND, manager);
        Thing dependent = make(SEND, manager, thing);
        fails("depend on it", thing::intoRaw);
        fails("borrowed", thing.part(SEND)::intoRaw);
        dependent.consume(false, () -> fails("to itself", () -> dependent.interrupt(() -> {})));
        dependent.call();
        dependent.consume(false, dependent::close);
        same(1, Heap.LIVE.size());
        Thing again = SEND.own(thing.intoRaw(), manager);
        fails("closed", thing::asRaw);
        again.consume(true, again::close);
    }

    public static void invalidationEndsOtherBorrows(Manager manager) {
        Thing owner = make(SEND, manager);
        Thing part = owner.part(SEND);
        Thing view = owner.view();
        Thing sibling = owner.view();
        Thing inner = view.view();
        Thing innermost = inner.view().part(SEND);
        named("cursor", make(SEND, manager, sibling));
        inner.mutate(() -> logged("cursor"));
        same(List.of(false, false, false, true, true),
                Stream.of(part, view, inner, sibling, innermost).map(Thing::isClosed).toList());
        make(SEND, manager, view).call(() -> fails("cannot change", () -> part.mutate(() -> {})));
        part.mutate(() -> {});
        fails("since changed", inner::call);
        part.close();
        part.call();
        owner.close();
        fails("closed", part::call);
    }

    public static void loansAndStatics(Manager manager) {
        Thing db = make(SEND, manager);
        Thing fixed = SEND.ofStatic(-1);
        same(fixed, SEND.ofStatic(-1));
        fixed.close();
        same(-1L, fixed.asRaw());
        db.mutate(() -> {
            Thing loan = SEND.loan(db.asRaw(), db);
            Thing part = loan.part(SEND);
            named("child", make(SEND, manager, loan));
            same(db.asRaw(), part.bindgenDependencyAddress(Thing.class));
            elsewhere(() -> fails("confined", () -> part.interrupt(() -> {})));
            Handle.bindgenEndLoan(loan);
            logged("child");
            fails("callback that has returned", part::call);
        });
    }

    public static void retainingAddsADependency(Manager manager) {
        for (BindgenType<Thing> type : List.of(SEND, SHARED)) {
            LOG.clear();
            Thing holder = named("holder", make(type, manager));
            Thing held = named("held", make(SEND, manager));
            holder.hold(held);
            sharesGuard(holder, held);
            fails("depends on it", () -> held.hold(make(SEND, manager, holder)));
            fails("depends on it", () -> held.hold(held));
            held.close();
            logged("holder held");
        }
        Thing holder = make(SEND, manager);
        Thing dependent = make(SEND, manager, holder);
        holder.hold(make(CONFINED, manager));
        elsewhere(() -> fails("confined", dependent::call));
    }

    public static void callsAllocateNothing(Manager manager) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (BindgenType<Thing> type : List.of(SEND, SHARED, CONFINED)) {
            Thing statement = make(type, manager, make(type, manager));
            statement.mutate(() -> {});
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100_000; i++) {
                statement.bindgenEnter();
                statement.bindgenLeave();
                statement.bindgenEnterExclusive();
                statement.bindgenLeaveExclusive();
                BindgenCallbacks.check();
            }
            same(0L, (threads.getCurrentThreadAllocatedBytes() - before) / 100_000);
        }
    }
}
