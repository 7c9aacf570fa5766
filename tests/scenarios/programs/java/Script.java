package scenarios;

import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Collects one scenario's values, as the table writes them. */
final class Script {
    private static final List<String> VALUES = Collections.synchronizedList(new ArrayList<>());

    private Script() {}

    static void see(Object... values) {
        for (Object value : values) {
            VALUES.add(text(value));
        }
    }

    static void print(String name) {
        System.out.println(name + "=" + String.join("|", VALUES));
        VALUES.clear();
    }

    static String text(Object value) {
        List<String> parts = new ArrayList<>();
        if (value instanceof Optional<?> optional) {
            return text(optional.orElse(null));
        } else if (value instanceof Double || value instanceof Float) {
            return String.format(Locale.ROOT, "%.2f", value);
        } else if (value instanceof Byte bits) {
            return text(Byte.toUnsignedInt(bits));
        } else if (value instanceof Iterable<?> items) {
            items.forEach(item -> parts.add(text(item)));
        } else if (value instanceof Record) {
            for (RecordComponent each : value.getClass().getRecordComponents()) {
                parts.add(text(unchecked(() -> each.getAccessor().invoke(value))));
            }
        } else if (value != null && value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(text(Array.get(value, i)));
            }
        } else {
            return value == null ? "none" : value.toString();
        }
        return String.join(",", parts);
    }

    static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception failure) {
            throw new AssertionError(failure);
        }
    }
}
