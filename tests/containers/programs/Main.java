import java.util.*;
import ledger.*;

public class Main {
    static void same(Object found, Object wanted) {
        if (!Objects.equals(found, wanted)) throw new AssertionError(found + " is not " + wanted);
    }

    public static void main(String[] arguments) {
        Map<String, long[]> book = new LinkedHashMap<>();
        book.put("z\0é", new long[] {1, 2});
        book.put("a", new long[0]);
        List<Tuple3<String, Long, Double>> totals = Ledger.totals(book);
        same(totals, List.of(new Tuple3<>("z\0é", 3L, 1.5), new Tuple3<>("a", 0L, null)));

        Float32Tensor2 grid = Float32Tensor2.of(new float[][] {{1, 2, 3}, {4, 5, 6}});
        Report report = new Report(book, Set.of(1999L, 2000L), grid, totals.get(0));
        Report copy = Ledger.copy(report);
        same(copy, report);
        same(copy.hashCode(), report.hashCode());
        same(List.copyOf(copy.book().keySet()), List.of("z\0é", "a"));
        same(copy.grid().get(1, 0), 4f);

        same(Ledger.sum(grid, List.of(grid, Float32Tensor2.allocate(0, 5))), 42.0);
        same(Ledger.sum(grid, List.of(), grid), 42.0);
        same(Ledger.count(Set.of(7L, 8L), totals.get(0)), 9L);

        try {
            Ledger.fail(3);
        } catch (LookupError e) {
            same(e instanceof Overdrawn && e instanceof KeyError, true);
            same(List.of(e.getMessage(), e.typeName(), e.file(), e.line()), List.of("no such page", "Missing", "books.py", 12L));
            try {
                Ledger.fail(2);
            } catch (KeyError plain) {
                same(plain.file(), null);
                System.out.println("done");
            }
        }
    }
}
