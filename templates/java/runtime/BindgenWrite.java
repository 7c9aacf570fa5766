package bindgen_package;

import bindgen_package.internal.Scratch;
import bindgen_package.raw.Memory;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Copies arguments to native memory. Each buffer here is a slice of the caller's, and so starts at 0. */
final class BindgenWrite {
    private BindgenWrite() {}

    static <T> List<T> snapshot(java.util.Collection<T> items) {
        return new ArrayList<>(items);
    }

    static <K, V> List<java.util.Map.Entry<K, V>> snapshot(java.util.Map<K, V> map) {
        List<java.util.Map.Entry<K, V>> entries = new ArrayList<>(map.size());
        map.forEach((key, value) -> entries.add(BindgenRead.entry(key, value)));
        return entries;
    }

    static String path(Path path) {
        if (path != null && path.getFileSystem() != FileSystems.getDefault()) {
            throw new IllegalArgumentException("C cannot open " + path.toUri());
        }
        return path == null ? null : path.toString();
    }

    /** Puts text and its terminator, {@code size} bytes in all, in an array of {@code room} bytes. */
    static void text(long text, long size, long array, long room, String name) {
        BindgenMath.check(size, 0, room, "the size of " + name + " with its terminator");
        Memory.fill(array, room, (byte) 0);
        Memory.copy(text, array, size);
    }

    /** Returns the address of a copy, which is 0 only for null. */
    static long array(Scratch scratch, byte[] array) {
        if (array == null) {
            return 0;
        }
        long address = scratch.reserve(array.length, 16);
        Memory.write(address, array, 0, array.length);
        return address;
    }

    static long array(Scratch scratch, short[] array) {
        if (array == null) {
            return 0;
        }
        long address = scratch.reserve(2L * array.length, 16);
        Memory.write(address, array, 0, array.length);
        return address;
    }

    static long array(Scratch scratch, int[] array) {
        if (array == null) {
            return 0;
        }
        long address = scratch.reserve(4L * array.length, 16);
        Memory.write(address, array, 0, array.length);
        return address;
    }

    static long array(Scratch scratch, long[] array) {
        if (array == null) {
            return 0;
        }
        long address = scratch.reserve(8L * array.length, 16);
        Memory.write(address, array, 0, array.length);
        return address;
    }

    static long array(Scratch scratch, float[] array) {
        if (array == null) {
            return 0;
        }
        long address = scratch.reserve(4L * array.length, 16);
        Memory.write(address, array, 0, array.length);
        return address;
    }

    static long array(Scratch scratch, double[] array) {
        if (array == null) {
            return 0;
        }
        long address = scratch.reserve(8L * array.length, 16);
        Memory.write(address, array, 0, array.length);
        return address;
    }

    static int elementSize(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return 1;
        }
        return buffer instanceof ShortBuffer ? 2 : buffer instanceof IntBuffer || buffer instanceof FloatBuffer ? 4 : 8;
    }

    /** Returns the address of a buffer that C can use where it is, or else 0. */
    static long inPlace(Buffer buffer) {
        if (!buffer.isDirect() || !buffer.hasRemaining() || order(buffer) != ByteOrder.nativeOrder()) {
            return 0;
        }
        long address = Memory.address(buffer);
        return (address & elementSize(buffer) - 1) == 0 ? address : 0;
    }

    static void copy(Buffer from, long to) {
        if (from instanceof ByteBuffer bytes && bytes.hasArray()) {
            Memory.write(to, bytes.array(), bytes.arrayOffset(), bytes.remaining());
        } else {
            transfer(from, viewLike(from, to));
        }
    }

    static void copy(long from, Buffer to) {
        if (to instanceof ByteBuffer bytes && bytes.hasArray()) {
            Memory.read(from, bytes.array(), bytes.arrayOffset(), bytes.remaining());
        } else {
            transfer(viewLike(to, from), to);
        }
    }

    private static ByteOrder order(Buffer buffer) {
        if (buffer instanceof ShortBuffer shorts) {
            return shorts.order();
        } else if (buffer instanceof IntBuffer ints) {
            return ints.order();
        } else if (buffer instanceof LongBuffer longs) {
            return longs.order();
        } else if (buffer instanceof FloatBuffer floats) {
            return floats.order();
        }
        return buffer instanceof DoubleBuffer doubles ? doubles.order() : ByteOrder.nativeOrder();
    }

    private static Buffer viewLike(Buffer model, long address) {
        long size = (long) model.remaining() * elementSize(model);
        BindgenMath.check(size, 0, Integer.MAX_VALUE, "the size in bytes of an array that is copied");
        ByteBuffer bytes = Memory.buffer(address, (int) size);
        if (model instanceof ShortBuffer) {
            return bytes.asShortBuffer();
        } else if (model instanceof IntBuffer) {
            return bytes.asIntBuffer();
        } else if (model instanceof LongBuffer) {
            return bytes.asLongBuffer();
        } else if (model instanceof FloatBuffer) {
            return bytes.asFloatBuffer();
        }
        return model instanceof DoubleBuffer ? bytes.asDoubleBuffer() : bytes;
    }

    private static void transfer(Buffer from, Buffer to) {
        int count = from.remaining();
        if (to instanceof ByteBuffer bytes) {
            bytes.put(0, (ByteBuffer) from, 0, count);
        } else if (to instanceof ShortBuffer shorts) {
            shorts.put(0, (ShortBuffer) from, 0, count);
        } else if (to instanceof IntBuffer ints) {
            ints.put(0, (IntBuffer) from, 0, count);
        } else if (to instanceof LongBuffer longs) {
            longs.put(0, (LongBuffer) from, 0, count);
        } else if (to instanceof FloatBuffer floats) {
            floats.put(0, (FloatBuffer) from, 0, count);
        } else {
            ((DoubleBuffer) to).put(0, (DoubleBuffer) from, 0, count);
        }
    }
}
