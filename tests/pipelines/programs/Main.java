import java.nio.file.*;
import java.util.*;
import java.util.stream.IntStream;
import shop.*;

public class Main {
    static void same(Object found, Object wanted) {
        if (!Objects.deepEquals(found, wanted)) throw new AssertionError(found + " is not " + wanted);
    }

    static void values(Pipeline shop) {
        List<Order> orders = shop.parse(List.of("茶", "-", "a\0😀"));
        same(orders.get(1), new Order(List.of(new Line("a\0😀", 3)), Size.LARGE, "a\0😀", null, 3));
        same(shop.parse(List.of("-"), Size.SMALL, List.of()).size(), 1);
        same(shop.bill(orders.get(0)), new Tuple2<>(16.0, "€"));
        Map<String, long[]> places = shop.positions(List.of("z", "a", "z"));
        same(List.copyOf(places.keySet()), List.of("z", "a"));
        same(places.get("z"), new long[] {0, 2});
        same(shop.stocked(Map.of("a", 1L, "b", 2L), Set.of(2L)), Set.of("b"));
        same(shop.find(List.of(new long[0], new long[] {7}), 7L), Optional.of(1L));
        same(shop.find(List.of(), null), Optional.empty());
        same(shop.chunks(new byte[] {1, 0, 3}, 2).get(0), new byte[] {1, 0});
        try {
            shop.bill(orders.get(1));
            same("no exception", "one");
        } catch (LookupError e) {
            same(e instanceof NotForSale && e instanceof KeyError, true);
            same(List.of(e.getMessage(), e.typeName(), e.file(), e.line()), List.of("'a\\x00😀'", "NotForSale", "prices.py", 12L));
        }
    }

    public static void main(String[] arguments) throws java.io.IOException {
        try (Pipeline shop = Pipeline.create(); Till till = Till.create(List.of("tea"), 10)) {
            IntStream.range(0, 400).parallel().forEach(round -> {
                values(shop);
                till.sell("tea");
            });
            same(till.taken(), 1210L);
            try {
                same(shop.depth(-1), "no end");
            } catch (RecursionError e) {
                same(shop.depth(100), 1L);
            }
        }
        same(Files.readString(Path.of("/proc/self/maps")).contains("libpython"), false);
        System.out.println("done");
    }
}
