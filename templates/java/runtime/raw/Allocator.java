package bindgen_package.raw;

import bindgen_package.internal.Upcall;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Native memory and callbacks that last until the allocator is closed. Any thread may use it.
 *
 * <pre>{@code
 * try (Allocator allocator = new Allocator()) {
 *     long out = allocator.allocate(8);
 *     C.open(allocator.string("data.db"), out);
 *     long handle = Memory.getLong(out);
 * }
 * }</pre>
 */
public final class Allocator implements AutoCloseable {
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private boolean closed;

    /** Makes an empty allocator. */
    public Allocator() {}

    /** Returns zeroed memory, aligned for any scalar. */
    public long allocate(long size) {
        return allocate(size, 16);
    }

    /** Returns zeroed memory whose address is a multiple of {@code align}, a power of two. */
    public long allocate(long size, long align) {
        if (size < 0 || align <= 0 || Long.bitCount(align) != 1 || size > Long.MAX_VALUE - align) {
            throw new IllegalArgumentException("cannot allocate " + size + " bytes aligned to " + align);
        }
        long block = Memory.malloc(size + align - 1);
        long address = (block + align - 1) & -align;
        Memory.fill(address, size, (byte) 0);
        own(() -> Memory.free(block));
        return address;
    }

    /** Returns a copy of the bytes, followed by a zero. */
    public long bytes(byte[] bytes) {
        long address = allocate(bytes.length + 1L);
        Memory.write(address, bytes, 0, bytes.length);
        return address;
    }

    /** Returns a zero-terminated UTF-8 copy, or 0 for null. */
    public long string(String text) {
        return text == null ? 0 : bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    long own(Upcall upcall) {
        own(upcall::close);
        return upcall.address();
    }

    private synchronized void own(Runnable release) {
        if (closed) {
            release.run();
            throw new IllegalStateException("the Allocator is closed");
        }
        releases.push(release);
    }

    /** Frees everything. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        closed = true;
        while (!releases.isEmpty()) {
            releases.pop().run();
        }
    }
}
