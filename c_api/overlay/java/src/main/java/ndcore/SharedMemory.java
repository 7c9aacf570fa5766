package ndcore;

import java.lang.ref.Cleaner;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import ndcore.internal.Transport;
import ndcore.raw.C;

/** Buffers and arrays over the same memory, each of which keeps it alive for the other. */
final class SharedMemory {
    /** Starts the cleaner's thread on first use. */
    private static final class Borrowed {
        static final Cleaner CLEANER = Cleaner.create();
    }

    private SharedMemory() {}

    static DataType typeOf(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return DataType.INT8;
        } else if (buffer instanceof ShortBuffer) {
            return DataType.INT16;
        } else if (buffer instanceof IntBuffer) {
            return DataType.INT32;
        } else if (buffer instanceof LongBuffer) {
            return DataType.INT64;
        } else if (buffer instanceof FloatBuffer) {
            return DataType.FLOAT32;
        } else if (buffer instanceof DoubleBuffer) {
            return DataType.FLOAT64;
        }
        throw new IllegalArgumentException("an array holds numbers, not those of a " + buffer.getClass().getName());
    }

    /** Returns what remains, as a buffer that nobody else can move. A slice of bytes would forget their order. */
    static Buffer sliceOf(Buffer buffer) {
        return buffer instanceof ByteBuffer bytes ? bytes.slice().order(bytes.order()) : buffer.slice();
    }

    /** Counts the elements of a data type that remain in a buffer. */
    static long count(Buffer buffer, DataType dtype) {
        long size = Ndcore.dtypeSize(dtype);
        long bytes = buffer.remaining() * Ndcore.dtypeSize(typeOf(buffer));
        if (size > 1 && buffer instanceof ByteBuffer raw && raw.order() != ByteOrder.nativeOrder()) {
            throw new IllegalArgumentException("the buffer is " + raw.order() + ": give it ByteOrder.nativeOrder()");
        }
        for (int i = buffer.position(); dtype == DataType.BOOL && i < buffer.limit(); i++) {
            if (!(buffer instanceof ByteBuffer flags) || (flags.get(i) & ~1) != 0) {
                throw new IllegalArgumentException("element " + i + " is not a byte, or is neither 0 nor 1");
            }
        }
        if (bytes % size != 0) {
            throw new IllegalArgumentException(bytes + " bytes are not a whole number of " + dtype + " elements");
        }
        return bytes / size;
    }

    static NDArray wrap(NDManager manager, Buffer buffer, DataType dtype, long[] shape) {
        Buffer slice = sliceOf(buffer);
        Elements.checkFills(count(slice, dtype), shape);
        if (!slice.isDirect()) {
            throw new IllegalArgumentException("the buffer is not direct: copy it with create");
        }
        if (slice.hasRemaining() && BindgenWrite.inPlace(slice) == 0) {
            throw new IllegalArgumentException("the buffer is unaligned or not in native order: copy it with create");
        }
        return NDArray.TYPE.own(LentBuffers.lend(slice, dtype, shape), manager);
    }

    /** Every view of a direct buffer refers to the first one, so that is the one to watch. */
    static ByteBuffer bufferOver(NDArray array) {
        int size = Elements.length(Elements.byteCount(array));
        boolean writable = array.isContiguous() && !array.isReadonly();
        long held = Elements.contiguous(array, array.dtype());
        ByteBuffer buffer;
        try {
            long data = Elements.data(held);
            buffer = size == 0 ? ByteBuffer.allocateDirect(0) : Transport.CURRENT.rootBuffer(data, size);
            Borrowed.CLEANER.register(buffer, () -> C.nd_array_free(held));
        } catch (RuntimeException | Error failure) {
            C.nd_array_free(held);
            throw failure;
        }
        return (writable ? buffer : buffer.asReadOnlyBuffer()).order(ByteOrder.nativeOrder());
    }
}
