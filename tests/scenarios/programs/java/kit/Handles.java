package scenarios;

import static scenarios.Script.see;
import static scenarios.Steps.*;

import java.util.List;
import kit.*;

/** Scenarios of handles and callbacks. */
final class Handles {
    private Handles() {}

    static void handles() {
        scenario("handles", m -> {
            Box b = box(5);
            see(b.copy().value(), b.same().value(), Box.valueOr(b, 1), Box.valueOr(null, 1));
            see(Box.equal(b, b), Box.zero().value());
        });
        scenario("operators", m -> {
            Box a = box(5);
            see(a.add(box(2)).value(), a.negate().value(), a.bit(2), outcome(() -> a.bit(32)));
        });
        scenario("handle_lists", m -> {
            see(Kit.total(List.of(box(1), box(2))), Kit.total(List.of()));
            see(box(5).neighbours().stream().map(Box::value).toList());
        });
        scenario("consumed", m -> {
            Box a = box(1);
            see(done(() -> a.absorb(box(2))), a.value(), done(() -> a.absorb(box(-1))), Kit.live());
        });
        scenario("consumed_on_success", m -> {
            Box a = box(1);
            Box n = box(-1);
            see(done(() -> a.tryAbsorb(box(2))), done(() -> a.tryAbsorb(n)), n.value(), Kit.live());
        });
        scenario("use_after_consume", m -> {
            Box a = box(1);
            Box b = box(2);
            a.absorb(b);
            see(outcome(b::value), done(() -> a.absorb(a)));
        });
        scenario("references", m -> {
            Store s = store();
            Counter a = s.atom();
            see(a.references());
            s.close();
            see(a.references(), a.add(3));
        });
        scenario("retained", m -> {
            Box b = box(4);
            Store s = store();
            s.watch(b);
            s.adopt(box(6));
            s.label("é");
            Kit.length("other text");
            see(s.describe());
            Window w = Window.create(new int[] {1, 2, 3});
            Kit.sum(new int[] {7, 8, 9});
            see(w.sum());
        });
        scenario("borrowed", m -> {
            Store s = store();
            s.putBox(box(12));
            Rows c = s.cursorOpen();
            c.step();
            see(c.row(), c.box().orElseThrow().value());
            c.step();
            see(c.box());
            Store t = c.store();
            c.close();
            see(t.name(), s.lid().value());
        });
        scenario("fields", m -> {
            Person p = Person.create("Zoë", 30);
            see(p.name(), p.age(), p.home());
        });
        scenario("allocated", m -> {
            Tally t = Tally.init(10);
            see(t.add(1), List.of(t).get(0).add(2));
        });
    }

    static void callbacks() {
        scenario("callbacks", m -> {
            see(Kit.fold(3, x -> x * x), Kit.twice(x -> x * 3, 2), Kit.compose(x -> x + 1, x -> x * 10, 4));
            see(Kit.ask(() -> new Oracle.Result(4, 2)), Kit.onThread(x -> x + 1, 8));
        });
        scenario("reentry", m -> {
            see(Kit.fold(2, x -> Kit.fold(3, y -> x * y * (int) Kit.length("ab"))));
            see(Kit.twice(x -> Kit.twice(y -> y + 1, x), 0));
        });
        scenario("lent", m -> see(store(4, 5).visit((name, values, box) -> {
            see(name, values, box.value());
            return true;
        }) != 0));
        scenario("once", m -> {
            see(done(() -> Kit.defer(x -> x + 1)), done(() -> Kit.defer(x -> 0)));
            System.gc();
            see(Kit.runDeferred(4), Kit.runDeferred(4));
        });
        scenario("forever", m -> {
            Kit.setLogger(line -> see(line));
            System.gc();
            Kit.log("é");
            Kit.setLogger(line -> see("2" + line));
            Kit.log("b");
            Kit.setLogger(null);
            Kit.log("c");
        });
        scenario("held", m -> {
            int[] two = {2};
            Task t = Task.create(x -> x * two[0]);
            Store s = store();
            s.listen(x -> {
                see(x);
                return two[0] - 2;
            });
            System.gc();
            s.put(7);
            s.listen(null);
            s.put(8);
            see(t.run(21));
        });
        scenario("destroyed", m -> {
            int[] one = {1};
            Store s = store();
            s.hook(0, x -> x + one[0]);
            s.hookOrDrop(1, x -> x * 2 * one[0]);
            System.gc();
            see(s.fire(3));
            s.hook(0, x -> x);
            see(s.fire(3), done(() -> s.hook(2, x -> x)), done(() -> s.hookOrDrop(2, x -> x)));
        });
    }
}
