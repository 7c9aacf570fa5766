package bindgen_package;

import bindgen_package.raw.Memory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/** Copies text and arrays out of native memory. With a count of 0, the address is never used. */
final class BindgenRead {
    private BindgenRead() {}

    static int count(long count) {
        return (int) within(count, BindgenMath.MAX_COUNT);
    }

    static long within(long count, long capacity) {
        if (count < 0 || count > capacity) {
            throw new IllegalStateException("C gave a length of " + count + ", where " + capacity + " is the most");
        }
        return count;
    }

    /** Counts the elements before the first that is all zero. */
    static long countToZero(long address, long stride, long most) {
        for (long count = 0; count < most; count++) {
            long zeros = 0;
            while (zeros < stride && Memory.getByte(address + count * stride + zeros) == 0) {
                zeros++;
            }
            if (zeros == stride) {
                return count;
            }
        }
        return most;
    }

    /** Reads a field of a struct, or gives 0 where there is no struct. */
    static long field(long struct, LongUnaryOperator reader) {
        return struct == 0 ? 0 : reader.applyAsLong(struct);
    }

    static String utf8(long address, long count) {
        return new String(bytes(address, count), StandardCharsets.UTF_8);
    }

    static String utf16(long address, long count) {
        return count == 0 ? "" : Memory.getUtf16(address, 2L * count(count));
    }

    /** The list cannot be changed, and may hold null. */
    static <T> List<T> list(long address, long count, long stride, LongFunction<T> element) {
        List<T> list = new ArrayList<>(count(count));
        for (long i = 0; i < count; i++) {
            list.add(element.apply(address + i * stride));
        }
        return Collections.unmodifiableList(list);
    }

    /** It keeps the order of the elements, and cannot be changed. */
    static <T> java.util.Set<T> set(long address, long count, long stride, LongFunction<T> element) {
        return Collections.unmodifiableSet(new java.util.LinkedHashSet<>(list(address, count, stride, element)));
    }

    /** It keeps the order of the entries, and cannot be changed. */
    static <K, V> java.util.Map<K, V> map(
            long address, long count, long stride, LongFunction<java.util.Map.Entry<K, V>> element) {
        var map = new java.util.LinkedHashMap<K, V>();
        list(address, count, stride, element).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(map);
    }

    static <K, V> java.util.Map.Entry<K, V> entry(K key, V value) {
        return new java.util.AbstractMap.SimpleImmutableEntry<>(key, value);
    }

    static byte[] bytes(long address, long count) {
        byte[] array = new byte[count(count)];
        if (array.length != 0) {
            Memory.read(address, array, 0, array.length);
        }
        return array;
    }

    static short[] shorts(long address, long count) {
        short[] array = new short[count(count)];
        if (array.length != 0) {
            Memory.read(address, array, 0, array.length);
        }
        return array;
    }

    static int[] ints(long address, long count) {
        int[] array = new int[count(count)];
        if (array.length != 0) {
            Memory.read(address, array, 0, array.length);
        }
        return array;
    }

    static long[] longs(long address, long count) {
        long[] array = new long[count(count)];
        if (array.length != 0) {
            Memory.read(address, array, 0, array.length);
        }
        return array;
    }

    static float[] floats(long address, long count) {
        float[] array = new float[count(count)];
        if (array.length != 0) {
            Memory.read(address, array, 0, array.length);
        }
        return array;
    }

    static double[] doubles(long address, long count) {
        double[] array = new double[count(count)];
        if (array.length != 0) {
            Memory.read(address, array, 0, array.length);
        }
        return array;
    }
}
