package ndcore;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import ndcore.internal.Scratch;
import ndcore.raw.C;
import ndcore.raw.Memory;

/** How an {@link NDManager} makes arrays from Java's values and from memory. Elements are in row-major order. */
public abstract class NDManagerOverlay {
    NDManagerOverlay() {}

    abstract NDManager bindgenManager();

    /** Makes a 0-d array of bool. */
    public final NDArray create(boolean value) {
        return Elements.copyOf(bindgenManager(), new boolean[] {value}, new long[0]);
    }

    /** Makes a 0-d array of int8. */
    public final NDArray create(byte value) {
        return Elements.copyOf(bindgenManager(), new byte[] {value}, new long[0]);
    }

    /** Makes a 0-d array of int16. */
    public final NDArray create(short value) {
        return Elements.copyOf(bindgenManager(), new short[] {value}, new long[0]);
    }

    /** Makes a 0-d array of int32. */
    public final NDArray create(int value) {
        return Elements.copyOf(bindgenManager(), new int[] {value}, new long[0]);
    }

    /** Makes a 0-d array of int64. */
    public final NDArray create(long value) {
        return Elements.copyOf(bindgenManager(), new long[] {value}, new long[0]);
    }

    /** Makes a 0-d array of float32. */
    public final NDArray create(float value) {
        return Elements.copyOf(bindgenManager(), new float[] {value}, new long[0]);
    }

    /** Makes a 0-d array of float64. */
    public final NDArray create(double value) {
        return Elements.copyOf(bindgenManager(), new double[] {value}, new long[0]);
    }

    /** Copies values to an array of bool, which is a vector unless a shape is given. */
    public final NDArray create(boolean[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies values to an array of int8, which is a vector unless a shape is given. */
    public final NDArray create(byte[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies values to an array of int16, which is a vector unless a shape is given. */
    public final NDArray create(short[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies values to an array of int32, which is a vector unless a shape is given. */
    public final NDArray create(int[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies values to an array of int64, which is a vector unless a shape is given. */
    public final NDArray create(long[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies values to an array of float32, which is a vector unless a shape is given. */
    public final NDArray create(float[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies values to an array of float64, which is a vector unless a shape is given. */
    public final NDArray create(double[] values, long... shape) {
        return Elements.copyOf(bindgenManager(), values, orElse(shape, values.length));
    }

    /** Copies nested arrays of one primitive, such as a {@code float[][]}. A shape replaces their own. */
    public final NDArray create(Object[] nested, long... shape) {
        return Elements.copyOf(bindgenManager(), nested, orElse(shape, Elements.shapeOf(nested)));
    }

    /** Copies what remains of a buffer to an array of its type, which is a vector unless a shape is given. */
    public final NDArray create(Buffer values, long... shape) {
        return create(values, SharedMemory.typeOf(values), shape);
    }

    /** Copies what remains of a buffer, whose bits are elements of a data type. */
    public final NDArray create(Buffer values, DataType dtype, long... shape) {
        return Elements.copyOf(bindgenManager(), values, dtype, orElse(shape, SharedMemory.count(values, dtype)));
    }

    /** As {@link #wrap(Buffer, DataType, long...)}, with the buffer's own type. */
    public final NDArray wrap(Buffer memory, long... shape) {
        return wrap(memory, SharedMemory.typeOf(memory), shape);
    }

    /**
     * Makes an array over what remains of a direct buffer, with no copy. The buffer stays reachable for as long as
     * any array, view or DLPack tensor uses it. A read-only buffer gives a read-only array.
     *
     * @param memory a direct buffer in native order, such as from {@link ByteBuffer#allocateDirect}
     * @param dtype what its bits are
     * @param shape nothing, for a vector
     * @return the array
     */
    public final NDArray wrap(Buffer memory, DataType dtype, long... shape) {
        return SharedMemory.wrap(bindgenManager(), memory, dtype, orElse(shape, SharedMemory.count(memory, dtype)));
    }

    /** Takes over a {@code DLManagedTensorVersioned}, and copies only if it must. */
    public final NDArray fromDlpack(long tensor) {
        return fromDlpack(tensor, 1, null);
    }

    /**
     * Takes over a DLPack tensor, whose deleter then runs once, when nothing uses its memory any more. If ndcore
     * refuses the tensor, it is still the caller's. Its read-only flag is honoured.
     *
     * @param tensor the address of the C struct, which nothing can check
     * @param majorVersion 0 for a {@code DLManagedTensor}, and else a {@code DLManagedTensorVersioned}
     * @param copy true for always, false for never, and null for only where it must
     * @return the array
     */
    public final NDArray fromDlpack(long tensor, int majorVersion, Boolean copy) {
        try (Scratch scratch = Scratch.open(); BindgenCall call = new BindgenCall()) {
            call.checkManager(bindgenManager());
            long out = scratch.slot();
            long choice = copy == null ? 0 : scratch.slot();
            if (copy != null) {
                Memory.putBoolean(choice, copy);
            }
            if (majorVersion > 0) {
                Elements.check("nd_from_dlpack", C.nd_from_dlpack(tensor, choice, out));
            } else {
                Elements.check("nd_from_dlpack_legacy", C.nd_from_dlpack_legacy(tensor, choice, out));
            }
            return NDArray.TYPE.own(Memory.getLong(out), bindgenManager());
        }
    }

    private static long[] orElse(long[] shape, long... natural) {
        return shape.length == 0 ? natural : shape.clone();
    }
}
