package ndcore;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.util.HashMap;
import java.util.Map;
import ndcore.internal.Link;
import ndcore.internal.Scratch;
import ndcore.internal.Upcall;
import ndcore.raw.C;
import ndcore.raw.Memory;

/**
 * Keeps reachable the direct buffers that arrays lie in, until ndcore is done with each, on any thread.
 *
 * <p>That can be after the JVM has gone, if a host such as Python holds the memory, and a call into Java would
 * then crash. A release function cannot be withdrawn, but a DLPack tensor's deleter can, so a buffer is lent as
 * such a tensor, with our deleter in front of ndcore's own until the JVM shuts down.
 */
final class LentBuffers {
    private record Loan(Buffer buffer, long deleter) {}

    /** The offset of that field in a {@code DLManagedTensorVersioned}. */
    private static final int DELETER = 16;

    private static final Map<Long, Loan> LOANS = new HashMap<>();
    private static final MethodHandle DELETE = Link.pointer("(J)V");
    private static final long RELEASE = Upcall.stub(MethodHandles.lookup(), "release", "(J)V");
    private static boolean withdrawn;

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(LentBuffers::withdraw, "ndcore-buffers"));
        } catch (IllegalStateException shuttingDown) {
            withdrawn = true;
        }
    }

    private LentBuffers() {}

    /** Returns a new array over a buffer that the shape fills exactly. */
    static long lend(Buffer buffer, DataType dtype, long[] shape) {
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            long sizes = BindgenWrite.array(scratch, shape);
            long data = Memory.address(buffer);
            int type = (int) dtype.value();
            int status = C.nd_from_memory(data, sizes, shape.length, 0, type, buffer.isReadOnly(), 0, 0, out);
            Elements.check("nd_from_memory", status);
            long bare = Memory.getLong(out);
            try {
                Elements.check("nd_to_dlpack", C.nd_to_dlpack(bare, false, out));
            } finally {
                C.nd_array_free(bare);
            }
            long tensor = Memory.getLong(out);
            hold(tensor, buffer);
            try {
                long neverCopy = scratch.slot();
                Elements.check("nd_from_dlpack", C.nd_from_dlpack(tensor, neverCopy, out));
            } catch (NdcoreException refused) {
                release(tensor);
                throw refused;
            }
            return Memory.getLong(out);
        }
    }

    static void release(long tensor) {
        Loan loan;
        synchronized (LOANS) {
            loan = LOANS.remove(tensor);
        }
        try {
            DELETE.invokeExact(loan.deleter(), tensor);
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    private static void hold(long tensor, Buffer buffer) {
        synchronized (LOANS) {
            LOANS.put(tensor, new Loan(buffer, Memory.getLong(tensor + DELETER)));
            if (!withdrawn) {
                Memory.putLong(tensor + DELETER, RELEASE);
            }
        }
    }

    private static void withdraw() {
        synchronized (LOANS) {
            withdrawn = true;
            LOANS.forEach((tensor, loan) -> Memory.putLong(tensor + DELETER, loan.deleter()));
        }
    }
}
