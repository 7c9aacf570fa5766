package bindgen_package.internal;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/**
 * The memory half of the JNA transport.
 *
 * <p>Each of JNA's own accessors is a JNI call. These go through direct buffers instead, which the JIT
 * compiler turns into plain loads and stores. One buffer is a window on a gibibyte of the address space.
 */
abstract class JnaMemory extends Transport {
    private static final int WINDOW_BITS = 30;
    /** A window reaches this far past its gibibyte, so that a short block never needs two. */
    private static final int OVERLAP = 1 << 16;
    private static final Window[] WINDOWS = new Window[1024];

    /** Its fields are final, so threads may share it without a lock. */
    private record Window(long number, long base, ByteBuffer bytes) {
        int index(long address) {
            return (int) (address - base);
        }
    }

    private static Window window(long address) {
        long number = address >>> WINDOW_BITS;
        Window window = WINDOWS[(int) number & WINDOWS.length - 1];
        return window != null && window.number() == number ? window : openWindow(number);
    }

    private static Window openWindow(long number) {
        long base = Math.max(number << WINDOW_BITS, 1);
        ByteBuffer bytes = new Pointer(base).getByteBuffer(0, (1 << WINDOW_BITS) + OVERLAP);
        Window window = new Window(number, base, bytes.order(ByteOrder.nativeOrder()));
        WINDOWS[(int) number & WINDOWS.length - 1] = window;
        return window;
    }

    @Override
    public final long malloc(long size) {
        return Native.malloc(size);
    }

    @Override
    public final void free(long address) {
        Native.free(address);
    }

    @Override
    public final byte getByte(long address) {
        Window window = window(address);
        return window.bytes().get(window.index(address));
    }

    @Override
    public final void putByte(long address, byte value) {
        Window window = window(address);
        window.bytes().put(window.index(address), value);
    }

    @Override
    public final short getShort(long address) {
        Window window = window(address);
        return window.bytes().getShort(window.index(address));
    }

    @Override
    public final void putShort(long address, short value) {
        Window window = window(address);
        window.bytes().putShort(window.index(address), value);
    }

    @Override
    public final int getInt(long address) {
        Window window = window(address);
        return window.bytes().getInt(window.index(address));
    }

    @Override
    public final void putInt(long address, int value) {
        Window window = window(address);
        window.bytes().putInt(window.index(address), value);
    }

    @Override
    public final long getLong(long address) {
        Window window = window(address);
        return window.bytes().getLong(window.index(address));
    }

    @Override
    public final void putLong(long address, long value) {
        Window window = window(address);
        window.bytes().putLong(window.index(address), value);
    }

    @Override
    public final void read(long address, Object array, int index, int count) {
        if (count == 0) {
            return;
        }
        if (array instanceof byte[] bytes && count <= OVERLAP) {
            Window window = window(address);
            window.bytes().get(window.index(address), bytes, index, count);
        } else if (array instanceof byte[] values) {
            new Pointer(address).read(0, values, index, count);
        } else if (array instanceof char[] values) {
            chars(address, count).get(values, index, count);
        } else if (array instanceof short[] values) {
            new Pointer(address).read(0, values, index, count);
        } else if (array instanceof int[] values) {
            new Pointer(address).read(0, values, index, count);
        } else if (array instanceof long[] values) {
            new Pointer(address).read(0, values, index, count);
        } else if (array instanceof float[] values) {
            new Pointer(address).read(0, values, index, count);
        } else {
            new Pointer(address).read(0, (double[]) array, index, count);
        }
    }

    @Override
    public final void write(long address, Object array, int index, int count) {
        if (count == 0) {
            return;
        }
        if (array instanceof byte[] bytes && count <= OVERLAP) {
            Window window = window(address);
            window.bytes().put(window.index(address), bytes, index, count);
        } else if (array instanceof byte[] values) {
            new Pointer(address).write(0, values, index, count);
        } else if (array instanceof char[] values) {
            chars(address, count).put(values, index, count);
        } else if (array instanceof short[] values) {
            new Pointer(address).write(0, values, index, count);
        } else if (array instanceof int[] values) {
            new Pointer(address).write(0, values, index, count);
        } else if (array instanceof long[] values) {
            new Pointer(address).write(0, values, index, count);
        } else if (array instanceof float[] values) {
            new Pointer(address).write(0, values, index, count);
        } else {
            new Pointer(address).write(0, (double[]) array, index, count);
        }
    }

    /** JNA's own copies take a char for a wchar_t, which has four bytes on most systems. */
    private CharBuffer chars(long address, int count) {
        return buffer(address, Math.multiplyExact(2, count)).order(ByteOrder.nativeOrder()).asCharBuffer();
    }

    @Override
    public final void copy(long from, long to, long size) {
        for (long done = 0; done < size; done += OVERLAP) {
            int count = (int) Math.min(size - done, OVERLAP);
            long offset = to < from ? done : size - done - count;
            Window source = window(from + offset);
            Window target = window(to + offset);
            target.bytes().put(target.index(to + offset), source.bytes(), source.index(from + offset), count);
        }
    }

    @Override
    public final void fill(long address, long size, byte value) {
        if (size > 256) {
            new Pointer(address).setMemory(0, size, value);
            return;
        }
        long done = 0;
        for (; done + 8 <= size; done += 8) {
            putLong(address + done, (value & 0xFFL) * 0x0101010101010101L);
        }
        for (; done < size; done++) {
            putByte(address + done, value);
        }
    }

    @Override
    public final long strlen(long address) {
        Window window = window(address);
        int start = window.index(address);
        for (int i = 0; i < 128; i++) {
            if (window.bytes().get(start + i) == 0) {
                return i;
            }
        }
        return new Pointer(address).indexOf(0, (byte) 0);
    }

    @Override
    public final long address(Buffer buffer, int elementSize) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer)) + (long) buffer.position() * elementSize;
    }

    @Override
    public final ByteBuffer buffer(long address, int size) {
        if (size > OVERLAP) {
            return rootBuffer(address, size);
        }
        Window window = window(address);
        return window.bytes().slice(window.index(address), size);
    }

    @Override
    public final ByteBuffer rootBuffer(long address, int size) {
        return new Pointer(address).getByteBuffer(0, size);
    }
}
