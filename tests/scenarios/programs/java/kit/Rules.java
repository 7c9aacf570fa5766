package scenarios;

import static scenarios.Script.see;
import static scenarios.Steps.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import kit.*;

/** Scenarios of the six memory rules. */
final class Rules {
    private Rules() {}

    static void memory() {
        ownership();
        results();
        noCrash();
        scenario("backstop", m -> {
            m.detach(box(1));
            m.detach(Task.create(x -> x));
            collectUntil(() -> Kit.live() == 0);
            see(Kit.live());
        });
        callbacks();
    }

    private static void ownership() {
        scenario("close_order", outer -> {
            Manager m = outer.newSubManager();
            m.boxNew(1);
            m.newSubManager().boxNew(2);
            m.boxNew(3);
            Kit.record();
            m.close();
            see(Kit.recorded());
        });
        scenario("dependents_first", m -> {
            Store s = store();
            Rows c = m.newSubManager().attach(s.cursorOpen());
            Box b = box(2);
            b.shadow();
            Kit.record();
            s.close();
            b.close();
            s.close();
            see(Kit.recorded(), outcome(c::step));
        });
        scenario("retainer_first", m -> {
            Store s = store();
            Box b = box(4);
            s.watch(b);
            Kit.record();
            b.close();
            see(Kit.recorded());
        });
        scenario("failing_destructor", outer -> {
            Manager m = outer.newSubManager();
            m.boxNew(1);
            m.fuseNew(2);
            m.boxNew(3);
            Kit.record();
            see(done(m::close), Kit.recorded());
        });
    }

    private static void results() {
        scenario("results", outer -> {
            Box a = box(1);
            Manager scope = outer.scope();
            a.add(a);
            see(Kit.live());
            scope.close();
            see(Kit.live());
            Manager m = outer.newSubManager();
            Box b = m.boxNew(2);
            // This thread is in the scenario's scope, and another is in none.
            elsewhere(() -> a.add(b)).get();
            m.close();
            see(Kit.live());
        });
        scenario("escape", m -> {
            Box b;
            try (Manager scope = m.scope()) {
                box(1);
                b = scope.ret(box(2));
            }
            List<Box> kept = m.scope(scope -> {
                box(5);
                return List.of(box(3), box(4));
            });
            see(b.value(), Kit.total(kept), Kit.live());
        });
        scenario("escape_dependent", m -> {
            try (Manager scope = m.scope()) {
                see(outcome(() -> scope.ret(store().cursorOpen())));
            }
        });
    }

    private static void noCrash() {
        scenario("use_after_close", m -> {
            Box b = box(1);
            b.close();
            b.close();
            Store s = store();
            Box lid = s.lid();
            s.close();
            see(outcome(b::value), outcome(() -> Kit.total(List.of(b))), outcome(lid::value));
        });
        scenario("stale_borrow", m -> {
            Rows c = store(1, 2).cursorOpen();
            c.step();
            Box b = c.box().orElseThrow();
            c.step();
            see(outcome(b::value));
        });
        scenario("stale_loan", m -> {
            List<Box> kept = new ArrayList<>();
            store().visit((name, values, box) -> kept.add(box));
            see(outcome(kept.get(0)::value));
        });
        scenario("exclusive", m -> {
            Store s = store(1);
            s.visit((name, values, box) -> {
                see(s.get(0), done(s::clear));
                return true;
            });
            see(done(s::clear));
        });
        scenario("close_in_callback", m -> {
            Store s = store();
            s.visit((name, values, box) -> {
                s.close();
                see(Kit.live());
                return true;
            });
            see(Kit.live());
        });
        threads();
    }

    private static void threads() {
        scenario("close_in_flight", m -> {
            Store s = store(1);
            Supplier<Integer> waiter = elsewhere(s::wait_);
            Kit.awaitWaiter();
            s.close();
            see(Kit.live());
            Kit.wake();
            see(waiter.get(), Kit.live());
        });
        scenario("one_thread_at_a_time", m -> {
            Store s = store(1);
            Rows c = s.cursorOpen();
            Supplier<Integer> waiter = elsewhere(s::wait_);
            Kit.awaitWaiter();
            see(done(() -> s.put(2)), outcome(c::step), done(s::interrupt), waiter.get());
        });
        scenario("confined", m -> {
            Pen p = Pen.create();
            see(p.stroke(), elsewhere(() -> outcome(p::stroke)).get(), p.stroke());
        });
        scenario("across_threads", m -> {
            see(elsewhere(box(3)::value).get());
            Counter a = Counter.create();
            List<Supplier<Object>> adders = new ArrayList<>();
            while (adders.size() < 4) {
                adders.add(elsewhere(() -> {
                    for (int i = 0; i < 1000; i++) {
                        a.add(1);
                    }
                    return null;
                }));
            }
            adders.forEach(Supplier::get);
            see(a.add(0));
        });
    }

    private static void callbacks() {
        scenario("throwing", m -> {
            see(outcome(() -> Kit.fold(3, x -> boom())), Kit.lastMapped(), outcome(() -> Kit.twice(x -> boom(), 1)));
            see(outcome(() -> Kit.evaluate(call -> boom())), Kit.lastError().contains("boom"));
            see(Kit.evaluate(call -> call.answer(6)));
        });
        scenario("released", m -> {
            Store s = store();
            see(released(f -> Kit.fold(1, f)));
            see(released(f -> {
                Kit.defer(f);
                Kit.runDeferred(0);
            }));
            see(released(f -> done(() -> s.hook(2, f))), released(f -> done(() -> s.hookOrDrop(2, f))));
            see(released(f -> {
                s.hook(0, f);
                s.hook(0, x -> x);
            }));
            see(released(f -> {
                s.listen(f);
                s.listen(null);
            }));
            see(released(f -> Task.create(f).close()));
        });
    }
}
