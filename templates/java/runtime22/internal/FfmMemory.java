package bindgen_package.internal;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** The memory half of the FFM transport: one segment spans the address space. */
@SuppressWarnings("restricted")
abstract class FfmMemory extends Transport {
    static final Linker LINKER = Linker.nativeLinker();
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final FunctionDescriptor WORD_TO_WORD =
            FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG);
    private static final MethodHandle MALLOC = libc("malloc", WORD_TO_WORD);
    private static final MethodHandle STRLEN = libc("strlen", WORD_TO_WORD);
    private static final MethodHandle FREE = libc("free", WORD_TO_WORD.dropReturnLayout());

    static MethodHandle libc(String name, FunctionDescriptor descriptor) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), descriptor);
    }

    @Override
    public final long malloc(long size) {
        try {
            return (long) MALLOC.invokeExact(size);
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    @Override
    public final void free(long address) {
        try {
            FREE.invokeExact(address);
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    @Override
    public final long strlen(long address) {
        try {
            return (long) STRLEN.invokeExact(address);
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    @Override
    public final byte getByte(long address) {
        return ALL.get(ValueLayout.JAVA_BYTE, address);
    }

    @Override
    public final void putByte(long address, byte value) {
        ALL.set(ValueLayout.JAVA_BYTE, address, value);
    }

    @Override
    public final short getShort(long address) {
        return ALL.get(ValueLayout.JAVA_SHORT_UNALIGNED, address);
    }

    @Override
    public final void putShort(long address, short value) {
        ALL.set(ValueLayout.JAVA_SHORT_UNALIGNED, address, value);
    }

    @Override
    public final int getInt(long address) {
        return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    @Override
    public final void putInt(long address, int value) {
        ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }

    @Override
    public final long getLong(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    @Override
    public final void putLong(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    @Override
    public final void read(long address, Object array, int index, int count) {
        MemorySegment.copy(ALL, element(array), address, array, index, count);
    }

    @Override
    public final void write(long address, Object array, int index, int count) {
        MemorySegment.copy(array, index, ALL, element(array), address, count);
    }

    private static ValueLayout element(Object array) {
        if (array instanceof byte[]) {
            return ValueLayout.JAVA_BYTE;
        } else if (array instanceof char[]) {
            return ValueLayout.JAVA_CHAR_UNALIGNED;
        } else if (array instanceof short[]) {
            return ValueLayout.JAVA_SHORT_UNALIGNED;
        } else if (array instanceof int[]) {
            return ValueLayout.JAVA_INT_UNALIGNED;
        } else if (array instanceof long[]) {
            return ValueLayout.JAVA_LONG_UNALIGNED;
        } else if (array instanceof float[]) {
            return ValueLayout.JAVA_FLOAT_UNALIGNED;
        }
        return ValueLayout.JAVA_DOUBLE_UNALIGNED;
    }

    @Override
    public final void copy(long from, long to, long size) {
        MemorySegment.copy(ALL, from, ALL, to, size);
    }

    @Override
    public final void fill(long address, long size, byte value) {
        ALL.asSlice(address, size).fill(value);
    }

    @Override
    public final long address(Buffer buffer, int elementSize) {
        return MemorySegment.ofBuffer(buffer).address();
    }

    @Override
    public final ByteBuffer buffer(long address, int size) {
        return ALL.asSlice(address, size).asByteBuffer();
    }
}
