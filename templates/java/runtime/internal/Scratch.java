package bindgen_package.internal;

import bindgen_package.raw.Memory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A stack of native memory for the arguments of one call.
 *
 * <pre>{@code
 * try (Scratch scratch = Scratch.open()) {
 *     long out = scratch.slot();
 *     C.open(scratch.utf8(path), out);
 *     return Memory.getLong(out);
 * }
 * }</pre>
 *
 * <p>Frames nest, so a callback may open its own. Close each exactly once, on the thread that opened it.
 * A platform thread keeps its stack. A virtual thread borrows one for each frame, so memory follows the
 * number of calls in flight, and not the number of threads.
 */
public final class Scratch implements AutoCloseable {
    private static final int CAPACITY = 16 * 1024;
    private static final int POOL_SIZE = 64;
    private static final ThreadLocal<Scratch> OWN = ThreadLocal.withInitial(Scratch::owned);
    private static final AtomicReferenceArray<Scratch> POOL = new AtomicReferenceArray<>(POOL_SIZE);
    private static final MethodHandle IS_VIRTUAL = isVirtualMethod();

    /** The memory of a platform thread's stack, which the collector frees after the thread. Else null. */
    private final ByteBuffer owner;
    private final long base;
    private final byte[] chunk = new byte[Utf8.ROOM];
    private int used;
    /** For each open frame, {@code blockCount} in the high half and {@code used} in the low. */
    private long[] frames = new long[8];
    private int depth;
    /** What did not fit, and came from malloc. */
    private long[] blocks = new long[4];
    private int blockCount;
    private long length;

    private Scratch(ByteBuffer owner, long base) {
        this.owner = owner;
        this.base = base;
    }

    private static Scratch owned() {
        ByteBuffer memory = ByteBuffer.allocateDirect(CAPACITY);
        return new Scratch(memory, Memory.address(memory));
    }

    private static MethodHandle isVirtualMethod() {
        try {
            return MethodHandles.lookup().findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException beforeVirtualThreads) {
            return MethodHandles.empty(MethodType.methodType(boolean.class, Thread.class));
        }
    }

    /** Whether the current thread is a virtual one. */
    public static boolean onVirtualThread() {
        try {
            return (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    /** Opens a frame. */
    public static Scratch open() {
        Scratch stack = onVirtualThread() ? borrow() : OWN.get();
        if (stack.depth == stack.frames.length) {
            stack.frames = Arrays.copyOf(stack.frames, 2 * stack.depth);
        }
        stack.frames[stack.depth++] = (long) stack.blockCount << 32 | stack.used;
        return stack;
    }

    /** Frees everything that the innermost frame allocated. */
    @Override
    public void close() {
        long frame = frames[--depth];
        used = (int) frame;
        if (blockCount != 0 || owner == null) {
            release((int) (frame >>> 32));
        }
    }

    private static Scratch borrow() {
        for (int i = 0; i < POOL_SIZE; i++) {
            Scratch stack = POOL.get(i);
            if (stack != null && POOL.compareAndSet(i, stack, null)) {
                return stack;
            }
        }
        return new Scratch(null, Memory.malloc(CAPACITY));
    }

    private void release(int blocksToKeep) {
        while (blockCount > blocksToKeep) {
            Memory.free(blocks[--blockCount]);
        }
        if (owner == null) {
            for (int i = 0; i < POOL_SIZE; i++) {
                if (POOL.get(i) == null && POOL.compareAndSet(i, null, this)) {
                    return;
                }
            }
            Memory.free(base);
        }
    }

    /** Returns eight zeroed bytes: room for any scalar out-parameter. */
    public long slot() {
        long address = reserve(8, 8);
        Memory.putLong(address, 0);
        return address;
    }

    /** Returns zeroed memory. The alignment is a power of two. */
    public long allocate(long size, long align) {
        long address = reserve(size, align);
        Memory.fill(address, size, (byte) 0);
        return address;
    }

    /** Returns memory that the caller will fill. Its address is never 0, even for no bytes. */
    public long reserve(long size, long align) {
        long start = Signature.roundUp(base + used, align) - base;
        if (size < 0 || size > CAPACITY - start) {
            return overflow(size, align);
        }
        used = (int) (start + size);
        return base + start;
    }

    private long overflow(long size, long align) {
        if (size < 0 || size > Long.MAX_VALUE - align) {
            throw new IllegalArgumentException("cannot allocate " + Long.toUnsignedString(size) + " bytes");
        }
        if (blockCount == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * blockCount);
        }
        long block = Memory.malloc(size + align);
        blocks[blockCount++] = block;
        return Signature.roundUp(block, align);
    }

    /** Returns a zero-terminated UTF-8 copy, or 0 for null. A NUL in the text would cut it, and is refused. */
    public long utf8(String text) {
        return encode(text, false);
    }

    /** As {@link #utf8}, for a function that is also told the {@link #length}, so NUL is allowed. */
    public long countedUtf8(String text) {
        return encode(text, true);
    }

    /** Returns a zero-terminated UTF-16 copy in native byte order, or 0 for null. NUL is refused. */
    public long utf16(String text) {
        refuseNul(text, false);
        return countedUtf16(text);
    }

    /** As {@link #utf16}, for a function that is also told the {@link #length}, so NUL is allowed. */
    public long countedUtf16(String text) {
        length = text == null ? 0 : 2L * text.length();
        if (text == null) {
            return 0;
        }
        long address = reserve(length + 2, 2);
        Memory.putUtf16(address, text);
        return address;
    }

    /** The size in bytes of the string copied last, without its terminator. */
    public long length() {
        return length;
    }

    private long encode(String text, boolean allowNul) {
        if (text == null) {
            length = 0;
            return 0;
        }
        if (text.length() > Utf8.LONGEST || used > CAPACITY - Utf8.ROOM) {
            return encodeLong(text, allowNul);
        }
        long address = base + used;
        int size = text.length();
        if (!Utf8.ascii(text, address, chunk)) {
            refuseNul(text, allowNul);
            size = Utf8.encode(text, address, chunk);
        }
        used += size + 1;
        length = size;
        return address;
    }

    /** The JDK's encoder allocates, but it uses vector instructions. */
    private long encodeLong(String text, boolean allowNul) {
        refuseNul(text, allowNul);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        long address = reserve(bytes.length + 1L, 1);
        Memory.write(address, bytes, 0, bytes.length);
        Memory.putByte(address + bytes.length, (byte) 0);
        length = bytes.length;
        return address;
    }

    private static void refuseNul(String text, boolean allowed) {
        if (!allowed && text != null && text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("a C string cannot hold the NUL at index " + text.indexOf(0));
        }
    }
}
