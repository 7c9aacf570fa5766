package ndcore;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.LongConsumer;
import ndcore.internal.Scratch;
import ndcore.raw.C;
import ndcore.raw.Memory;

/** Copies elements between Java and an array's own memory, with nothing in between. */
final class Elements {
    private static final Map<Class<?>, DataType> TYPES = Map.of(
            boolean.class, DataType.BOOL,
            byte.class, DataType.INT8,
            short.class, DataType.INT16,
            int.class, DataType.INT32,
            long.class, DataType.INT64,
            float.class, DataType.FLOAT32,
            double.class, DataType.FLOAT64);

    private Elements() {}

    static void check(String function, int status) {
        if (status != C.ND_OK) {
            throw NdcoreException.ofStatus(function, status, Memory.getString(C.nd_last_error()));
        }
    }

    static int length(long count) {
        if (count > BindgenMath.MAX_COUNT) {
            throw new IllegalStateException("Java has no array or buffer of " + count + " elements: take a slice");
        }
        return (int) count;
    }

    static long byteCount(NDArray array) {
        return Math.multiplyExact(array.size(), Ndcore.dtypeSize(array.dtype()));
    }

    /** Measures nested arrays along their first elements. */
    static long[] shapeOf(Object nested) {
        int rank = 0;
        for (Class<?> type = nested.getClass(); type.isArray(); type = type.getComponentType()) {
            rank++;
        }
        long[] shape = new long[rank];
        Object first = nested;
        for (int axis = 0; axis < rank; axis++) {
            shape[axis] = Array.getLength(first);
            if (shape[axis] == 0 || !(first instanceof Object[] rows)) {
                break;
            }
            first = rows[0];
        }
        return shape;
    }

    /** Copies an array of primitives, or of such arrays. */
    static NDArray copyOf(NDManager manager, Object values, long[] shape) {
        Class<?> type = values.getClass();
        while (type.isArray()) {
            type = type.getComponentType();
        }
        DataType dtype = TYPES.get(type);
        if (dtype == null) {
            throw new IllegalArgumentException("an array holds numbers of a primitive type, not " + type.getName());
        }
        long[] own = shapeOf(values);
        checkFills(count(own), shape);
        long size = Ndcore.dtypeSize(dtype);
        return filled(manager, dtype, shape, address -> writeRows(values, own, 0, address, size));
    }

    static NDArray copyOf(NDManager manager, Buffer values, DataType dtype, long[] shape) {
        Buffer slice = SharedMemory.sliceOf(values);
        checkFills(SharedMemory.count(slice, dtype), shape);
        return filled(manager, dtype, shape, address -> {
            if (slice.hasRemaining()) {
                BindgenWrite.copy(slice, address);
            }
        });
    }

    static void checkFills(long count, long[] shape) {
        if (count != count(shape)) {
            throw new ShapeException(
                    "nd_from_bytes",
                    C.ND_ERROR_SHAPE,
                    count + " elements cannot have the shape " + Arrays.toString(shape));
        }
    }

    /** Fills a Java array that has exactly the room for the elements as {@code dtype}. */
    static <T> T read(NDArray array, DataType dtype, T target) {
        long contiguous = contiguous(array, dtype);
        try {
            if (Array.getLength(target) != 0) {
                readRow(data(contiguous), target);
            }
            return target;
        } finally {
            C.nd_array_free(contiguous);
        }
    }

    /** Returns a new reference to the array, or to a copy where it has another type or is not contiguous. */
    static long contiguous(NDArray array, DataType dtype) {
        long self = array.bindgenEnter();
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            check("nd_astype", C.nd_astype(self, (int) dtype.value(), false, C.ND_DEVICE_CPU, out));
            long converted = Memory.getLong(out);
            if (C.nd_is_contiguous(converted, out) == C.ND_OK && Memory.getBoolean(out)) {
                return converted;
            }
            try {
                check("nd_copy", C.nd_copy(converted, out));
                return Memory.getLong(out);
            } finally {
                C.nd_array_free(converted);
            }
        } finally {
            array.bindgenLeave();
        }
    }

    static long data(long array) {
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            check("nd_get_data", C.nd_get_data(array, out));
            return Memory.getLong(out);
        }
    }

    /** The array joins its manager only once it is full, so nobody can close it meanwhile. */
    private static NDArray filled(NDManager manager, DataType dtype, long[] shape, LongConsumer writer) {
        long array;
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            long sizes = BindgenWrite.array(scratch, shape);
            check("nd_empty", C.nd_empty(sizes, shape.length, (int) dtype.value(), C.ND_DEVICE_CPU, out));
            array = Memory.getLong(out);
        }
        try {
            writer.accept(data(array));
        } catch (RuntimeException | Error failure) {
            C.nd_array_free(array);
            throw failure;
        }
        return NDArray.TYPE.own(array, manager);
    }

    /** Returns -1 for a shape that no array has. */
    private static long count(long[] shape) {
        long count = 1;
        for (long size : shape) {
            if (size < 0 || Math.multiplyHigh(count, size) != 0 || count * size < 0) {
                return -1;
            }
            count *= size;
        }
        return count;
    }

    /** Returns the address after the last element. */
    private static long writeRows(Object values, long[] shape, int axis, long address, long size) {
        int length = Array.getLength(values);
        if (length != shape[axis]) {
            throw new IllegalArgumentException(
                    "the arrays are ragged: axis " + axis + " has the sizes " + shape[axis] + " and " + length);
        }
        if (!(values instanceof Object[] rows)) {
            if (length != 0) {
                writeRow(address, values);
            }
            return address + length * size;
        }
        long end = address;
        for (Object row : rows) {
            end = writeRows(row, shape, axis + 1, end, size);
        }
        return end;
    }

    private static void writeRow(long address, Object array) {
        int length = Array.getLength(array);
        if (array instanceof boolean[] booleans) {
            Memory.write(address, booleans, 0, length);
        } else if (array instanceof byte[] bytes) {
            Memory.write(address, bytes, 0, length);
        } else if (array instanceof short[] shorts) {
            Memory.write(address, shorts, 0, length);
        } else if (array instanceof int[] ints) {
            Memory.write(address, ints, 0, length);
        } else if (array instanceof long[] longs) {
            Memory.write(address, longs, 0, length);
        } else if (array instanceof float[] floats) {
            Memory.write(address, floats, 0, length);
        } else {
            Memory.write(address, (double[]) array, 0, length);
        }
    }

    private static void readRow(long address, Object array) {
        int length = Array.getLength(array);
        if (array instanceof boolean[] booleans) {
            Memory.read(address, booleans, 0, length);
        } else if (array instanceof byte[] bytes) {
            Memory.read(address, bytes, 0, length);
        } else if (array instanceof short[] shorts) {
            Memory.read(address, shorts, 0, length);
        } else if (array instanceof int[] ints) {
            Memory.read(address, ints, 0, length);
        } else if (array instanceof long[] longs) {
            Memory.read(address, longs, 0, length);
        } else if (array instanceof float[] floats) {
            Memory.read(address, floats, 0, length);
        } else {
            Memory.read(address, (double[]) array, 0, length);
        }
    }
}
