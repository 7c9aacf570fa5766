package bindgen_package;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The constants of one enum by value. Only the enum's initializer adds to it. */
final class BindgenNames<T> {
    private static final int SMALL = 64;

    private final Map<Long, T> all = new LinkedHashMap<>();
    private final Object[] small = new Object[SMALL];

    /** Returns the first constant with this value, so that a second name for it is the same object. */
    T add(long value, T constant) {
        T first = all.computeIfAbsent(value, key -> constant);
        if (value >= 0 && value < SMALL) {
            small[(int) value] = first;
        }
        return first;
    }

    @SuppressWarnings("unchecked")
    T find(long value) {
        return value >= 0 && value < SMALL ? (T) small[(int) value] : all.get(value);
    }

    List<T> all() {
        return List.copyOf(all.values());
    }

    /** Names a set of flags, as in {@code READ | WRITE | 0x40}. */
    String union(long flags) {
        StringJoiner text = new StringJoiner(" | ").setEmptyValue("0");
        long rest = flags;
        for (Map.Entry<Long, T> each : all.entrySet()) {
            if ((each.getKey() & ~flags) == 0 && (each.getKey() & rest) != 0) {
                text.add(each.getValue().toString());
                rest &= ~each.getKey();
            }
        }
        return (rest == 0 ? text : text.add("0x" + Long.toHexString(rest))).toString();
    }
}
