package ndcore;

import java.lang.invoke.MethodHandles;
import java.lang.ref.Cleaner;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import ndcore.internal.Scratch;
import ndcore.internal.Transport;
import ndcore.internal.Upcall;
import ndcore.raw.C;
import ndcore.raw.Memory;

/** Buffers and arrays over the same memory, each of which keeps it alive for the other. */
final class SharedMemory {
    /** The buffers that arrays lie in, by the context that ndcore gives back when it is done with one. */
    private static final class Lent {
        static final Map<Long, Buffer> BUFFERS = new ConcurrentHashMap<>();
        static final AtomicLong SERIAL = new AtomicLong();
        static final long RELEASE = Upcall.stub(MethodHandles.lookup(), "release", "(J)V");

        static void release(long context) {
            BUFFERS.remove(context);
        }
    }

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
        long address = Memory.address(slice);
        if (slice.hasRemaining() && BindgenWrite.inPlace(slice) == 0) {
            throw new IllegalArgumentException("the buffer is not aligned, or not in native order: copy it with create");
        }
        long context = Lent.SERIAL.incrementAndGet();
        long array = 0;
        Lent.BUFFERS.put(context, slice);
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            long sizes = BindgenWrite.array(scratch, shape);
            int type = (int) dtype.value();
            int status = C.nd_from_memory(
                    address, sizes, shape.length, 0, type, slice.isReadOnly(), Lent.RELEASE, context, out);
            Elements.check("nd_from_memory", status);
            array = Memory.getLong(out);
        } finally {
            if (array == 0) {
                Lent.release(context);
            }
        }
        return NDArray.TYPE.own(array, manager);
    }

    /** Every view of a direct buffer refers to the first one, so that is the one to watch. */
    static ByteBuffer bufferOver(NDArray array) {
        int size = Elements.length(Elements.byteCount(array));
        boolean writable = array.isContiguous() && !array.isReadonly();
        long held = Elements.contiguous(array, array.dtype());
        ByteBuffer buffer;
        try {
            buffer = size == 0 ? ByteBuffer.allocateDirect(0) : Transport.CURRENT.rootBuffer(Elements.data(held), size);
            Borrowed.CLEANER.register(buffer, () -> C.nd_array_free(held));
        } catch (RuntimeException | Error failure) {
            C.nd_array_free(held);
            throw failure;
        }
        return (writable ? buffer : buffer.asReadOnlyBuffer()).order(ByteOrder.nativeOrder());
    }
}
