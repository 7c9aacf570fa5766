package bindgen_package.raw;

import bindgen_package.internal.Transport;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Reads and writes native memory in native byte order, at any alignment. A pointer is a {@code long}.
 *
 * <p>As in C, nothing checks an address, and a wrong one can crash the process.
 */
public final class Memory {
    private static final Transport TRANSPORT = Transport.CURRENT;

    private Memory() {}

    /** Returns uninitialized memory from C's malloc, never 0, or throws OutOfMemoryError. */
    public static long malloc(long size) {
        if (size < 0) {
            throw new IllegalArgumentException("cannot allocate " + size + " bytes");
        }
        long address = TRANSPORT.malloc(Math.max(size, 1));
        if (address == 0) {
            throw new OutOfMemoryError("cannot allocate " + size + " bytes of native memory");
        }
        return address;
    }

    /** Calls C's free. */
    public static void free(long address) {
        TRANSPORT.free(address);
    }

    /** Reads a C {@code bool}, which is one byte. */
    public static boolean getBoolean(long address) {
        return getByte(address) != 0;
    }

    /** Writes a C {@code bool}, which is one byte. */
    public static void putBoolean(long address, boolean value) {
        putByte(address, (byte) (value ? 1 : 0));
    }

    /** Reads an 8-bit integer. */
    public static byte getByte(long address) {
        return TRANSPORT.getByte(address);
    }

    /** Writes an 8-bit integer. */
    public static void putByte(long address, byte value) {
        TRANSPORT.putByte(address, value);
    }

    /** Reads a 16-bit integer. */
    public static short getShort(long address) {
        return TRANSPORT.getShort(address);
    }

    /** Writes a 16-bit integer. */
    public static void putShort(long address, short value) {
        TRANSPORT.putShort(address, value);
    }

    /** Reads a 32-bit integer. */
    public static int getInt(long address) {
        return TRANSPORT.getInt(address);
    }

    /** Writes a 32-bit integer. */
    public static void putInt(long address, int value) {
        TRANSPORT.putInt(address, value);
    }

    /** Reads a 64-bit integer or a pointer. */
    public static long getLong(long address) {
        return TRANSPORT.getLong(address);
    }

    /** Writes a 64-bit integer or a pointer. */
    public static void putLong(long address, long value) {
        TRANSPORT.putLong(address, value);
    }

    /** Reads a float. */
    public static float getFloat(long address) {
        return Float.intBitsToFloat(getInt(address));
    }

    /** Writes a float. */
    public static void putFloat(long address, float value) {
        putInt(address, Float.floatToRawIntBits(value));
    }

    /** Reads a double. */
    public static double getDouble(long address) {
        return Double.longBitsToDouble(getLong(address));
    }

    /** Writes a double. */
    public static void putDouble(long address, double value) {
        putLong(address, Double.doubleToRawLongBits(value));
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, boolean[] array, int index, int count) {
        Objects.checkFromIndexSize(index, count, array.length);
        for (int i = 0; i < count; i++) {
            array[index + i] = getBoolean(address + i);
        }
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, boolean[] array, int index, int count) {
        Objects.checkFromIndexSize(index, count, array.length);
        for (int i = 0; i < count; i++) {
            putBoolean(address + i, array[index + i]);
        }
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, byte[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, byte[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, char[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, char[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, short[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, short[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, int[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, int[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, long[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, long[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, float[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, float[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements into the array, starting at its {@code index}. */
    public static void read(long address, double[] array, int index, int count) {
        TRANSPORT.read(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code count} elements from the array, starting at its {@code index}. */
    public static void write(long address, double[] array, int index, int count) {
        TRANSPORT.write(address, array, Objects.checkFromIndexSize(index, count, array.length), count);
    }

    /** Copies {@code size} bytes between blocks, which may overlap. */
    public static void copy(long from, long to, long size) {
        TRANSPORT.copy(from, to, Objects.checkIndex(size, Long.MAX_VALUE));
    }

    /** Sets {@code size} bytes to one value. */
    public static void fill(long address, long size, byte value) {
        TRANSPORT.fill(address, Objects.checkIndex(size, Long.MAX_VALUE), value);
    }

    /** Reads zero-terminated UTF-8, or returns null for address 0. */
    public static String getString(long address) {
        return address == 0 ? null : getString(address, TRANSPORT.strlen(address));
    }

    /** Reads {@code size} bytes of UTF-8, or returns null for address 0. */
    public static String getString(long address, long size) {
        if (address == 0) {
            return null;
        }
        byte[] bytes = new byte[Math.toIntExact(size)];
        read(address, bytes, 0, bytes.length);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Reads zero-terminated UTF-16, or returns null for address 0. */
    public static String getUtf16(long address) {
        long size = 0;
        while (address != 0 && getShort(address + size) != 0) {
            size += 2;
        }
        return getUtf16(address, size);
    }

    /** Reads {@code size} bytes of UTF-16, or returns null for address 0. */
    public static String getUtf16(long address, long size) {
        if (address == 0) {
            return null;
        }
        char[] units = new char[Math.toIntExact(size / 2)];
        read(address, units, 0, units.length);
        return new String(units);
    }

    /** Writes UTF-16 and a terminator: {@code 2 * text.length() + 2} bytes. */
    public static void putUtf16(long address, String text) {
        write(address, text.toCharArray(), 0, text.length());
        putShort(address + 2L * text.length(), (short) 0);
    }

    /** Returns the address at a direct buffer's position. Keep the buffer reachable while C uses it. */
    public static long address(Buffer buffer) {
        if (!buffer.isDirect()) {
            throw new IllegalArgumentException("the buffer is not direct: make it with ByteBuffer.allocateDirect");
        }
        int elementSize = 4;
        if (buffer instanceof ByteBuffer) {
            elementSize = 1;
        } else if (buffer instanceof ShortBuffer || buffer instanceof CharBuffer) {
            elementSize = 2;
        } else if (buffer instanceof LongBuffer || buffer instanceof DoubleBuffer) {
            elementSize = 8;
        }
        return TRANSPORT.address(buffer, elementSize);
    }

    /** Returns a buffer in native byte order over memory that it neither owns nor keeps alive. */
    public static ByteBuffer buffer(long address, int size) {
        ByteBuffer buffer = size == 0 ? ByteBuffer.allocateDirect(0) : TRANSPORT.buffer(address, size);
        return buffer.order(ByteOrder.nativeOrder());
    }
}
