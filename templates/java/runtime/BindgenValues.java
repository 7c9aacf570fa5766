package bindgen_package;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Equality, hashing and text for records that hold arrays, in lists and optionals too. */
final class BindgenValues {
    private BindgenValues() {}

    /** Joins two arrays of one primitive. */
    @SuppressWarnings("unchecked")
    static <T> T joined(T first, T second) {
        int split = Array.getLength(first);
        int rest = Array.getLength(second);
        Object both = Array.newInstance(first.getClass().getComponentType(), split + rest);
        System.arraycopy(first, 0, both, 0, split);
        System.arraycopy(second, 0, both, split, rest);
        return (T) both;
    }

    static boolean equal(Object left, Object right) {
        return Arrays.deepEquals(nested(left), nested(right));
    }

    static int hash(Object... values) {
        return Arrays.deepHashCode(nested(values));
    }

    /** Takes the name and then the value of each component. */
    static String text(String record, Object... components) {
        StringJoiner text = new StringJoiner(", ", record + "[", "]");
        for (int i = 0; i < components.length; i += 2) {
            text.add(components[i] + "=" + new BindgenDeep(components[i + 1]));
        }
        return text.toString();
    }

    /** A value in a map or set, which is looked into as a component is. */
    private record BindgenDeep(Object value) {
        @Override
        public boolean equals(Object other) {
            return other instanceof BindgenDeep that && equal(value, that.value);
        }

        @Override
        public int hashCode() {
            return hash(value);
        }

        @Override
        public String toString() {
            String listed = Arrays.deepToString(nested(value));
            return listed.substring(1, listed.length() - 1);
        }
    }

    /** Turns lists and optionals into arrays, which {@link Arrays} looks into. */
    private static Object[] nested(Object... values) {
        Object[] result = values.clone();
        for (int i = 0; i < result.length; i++) {
            if (result[i] instanceof List<?> list) {
                result[i] = nested(list.toArray());
            } else if (result[i] instanceof java.util.Map<?, ?> map) {
                var held = new java.util.LinkedHashMap<Object, BindgenDeep>();
                map.forEach((key, value) -> held.put(new BindgenDeep(key), new BindgenDeep(value)));
                result[i] = held;
            } else if (result[i] instanceof java.util.Set<?> set) {
                var held = new java.util.LinkedHashSet<BindgenDeep>();
                set.forEach(item -> held.add(new BindgenDeep(item)));
                result[i] = held;
            } else if (result[i] instanceof Optional<?> optional) {
                result[i] = nested(optional.stream().toArray());
            }
        }
        return result;
    }
}
