package ndcore;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.StringJoiner;
import ndcore.internal.Scratch;
import ndcore.raw.C;
import ndcore.raw.Memory;

/** How an {@link NDArray}'s elements reach Java and other libraries. They are in row-major order. */
public abstract class NDArrayOverlay extends Handle {
    NDArrayOverlay(BindgenType.Seed seed) {
        super(seed);
    }

    /** Returns a copy of the elements, converted to bool. */
    public final boolean[] toBooleanArray() {
        return Elements.read(self(), DataType.BOOL, new boolean[Elements.length(self().size())]);
    }

    /** Returns a copy of the elements, converted to int16. */
    public final short[] toShortArray() {
        return Elements.read(self(), DataType.INT16, new short[Elements.length(self().size())]);
    }

    /** Returns a copy of the elements, converted to int32. */
    public final int[] toIntArray() {
        return Elements.read(self(), DataType.INT32, new int[Elements.length(self().size())]);
    }

    /** Returns a copy of the elements, converted to int64. */
    public final long[] toLongArray() {
        return Elements.read(self(), DataType.INT64, new long[Elements.length(self().size())]);
    }

    /** Returns a copy of the elements, converted to float32. */
    public final float[] toFloatArray() {
        return Elements.read(self(), DataType.FLOAT32, new float[Elements.length(self().size())]);
    }

    /** Returns a copy of the elements, converted to float64. */
    public final double[] toDoubleArray() {
        return Elements.read(self(), DataType.FLOAT64, new double[Elements.length(self().size())]);
    }

    /** Returns a copy of the elements' bytes, in native order. */
    public final byte[] toByteArray() {
        return Elements.read(self(), self().dtype(), new byte[Elements.length(Elements.byteCount(self()))]);
    }

    /**
     * Returns the elements' own memory as a direct buffer in native order, with no copy. That memory lives, even
     * if the array is closed, until the buffer and all its views are unreachable.
     *
     * @return a buffer that is read-only if the array is. For an array that is not contiguous, a read-only copy
     */
    public final ByteBuffer toByteBuffer() {
        return SharedMemory.bufferOver(self());
    }

    /** Returns the element at these indexes, as by a cast to {@code boolean}. */
    public final boolean getBoolean(long... indexes) {
        try (NDArray element = element(indexes)) {
            return element.toBool();
        }
    }

    /** Returns the element at these indexes, as by a cast to {@code byte}. */
    public final byte getByte(long... indexes) {
        try (NDArray element = element(indexes)) {
            return (byte) element.toInt();
        }
    }

    /** Returns the element at these indexes, as by a cast to {@code short}. */
    public final short getShort(long... indexes) {
        try (NDArray element = element(indexes)) {
            return (short) element.toInt();
        }
    }

    /** Returns the element at these indexes, as by a cast to {@code int}. */
    public final int getInt(long... indexes) {
        try (NDArray element = element(indexes)) {
            return (int) element.toInt();
        }
    }

    /** Returns the element at these indexes, as by a cast to {@code long}. */
    public final long getLong(long... indexes) {
        try (NDArray element = element(indexes)) {
            return element.toInt();
        }
    }

    /** Returns the element at these indexes, as by a cast to {@code float}. */
    public final float getFloat(long... indexes) {
        try (NDArray element = element(indexes)) {
            return (float) element.toFloat();
        }
    }

    /** Returns the element at these indexes, as by a cast to {@code double}. */
    public final double getDouble(long... indexes) {
        try (NDArray element = element(indexes)) {
            return element.toFloat();
        }
    }

    /** Returns the view at these indexes of the first axes. */
    public final NDArray get(long... indexes) {
        return self().get(text(indexes));
    }

    /** Returns the elements that an array of booleans or integers selects. */
    public final NDArray get(NDArray index) {
        return self().get("{}", index);
    }

    /** Replaces all the elements. */
    public final void set(boolean[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements. */
    public final void set(byte[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements. */
    public final void set(short[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements. */
    public final void set(int[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements. */
    public final void set(long[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements. */
    public final void set(float[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements. */
    public final void set(double[] values) {
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, self().shape()));
    }

    /** Replaces all the elements with what remains of a buffer. */
    public final void set(Buffer values) {
        DataType dtype = values instanceof ByteBuffer ? self().dtype() : SharedMemory.typeOf(values);
        replace(Elements.copyOf(NDManager.BINDGEN_NONE, values, dtype, self().shape()));
    }

    /** Lends the elements as a {@code DLManagedTensorVersioned}, with no copy. */
    public final long toDlpack() {
        return toDlpack(1, false);
    }

    /**
     * Lends the elements as a DLPack tensor, which keeps them alive until its deleter is called. The consumer must
     * call it once; {@code manager.fromDlpack(tensor).close()} does so.
     *
     * @param maxMajorVersion the newest that the consumer reads: 0 gives a {@code DLManagedTensor}, which cannot
     *     say that memory is read-only, and any other a {@code DLManagedTensorVersioned}
     * @param copy true for always, false for never, and null for only where it must
     * @return the address of the C struct
     */
    public final long toDlpack(int maxMajorVersion, Boolean copy) {
        boolean versioned = maxMajorVersion > 0;
        boolean copies = copy != null ? copy : !versioned && self().isReadonly();
        long self = bindgenEnter();
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            if (versioned) {
                Elements.check("nd_to_dlpack", C.nd_to_dlpack(self, copies, out));
            } else {
                Elements.check("nd_to_dlpack_legacy", C.nd_to_dlpack_legacy(self, copies, out));
            }
            return Memory.getLong(out);
        } finally {
            bindgenLeave();
        }
    }

    /** Returns the elements as NumPy prints them. */
    @Override
    public final String toString() {
        try {
            return self().toText();
        } catch (IllegalStateException | StateException unreadable) {
            return super.toString();
        }
    }

    private NDArray self() {
        return (NDArray) this;
    }

    private NDArray element(long[] indexes) {
        long self = bindgenEnter();
        try (Scratch scratch = Scratch.open()) {
            long out = scratch.slot();
            Elements.check("nd_get", C.nd_get(self, scratch.utf8(text(indexes)), 0, 0, out));
            return NDArray.TYPE.own(Memory.getLong(out), NDManager.BINDGEN_NONE);
        } finally {
            bindgenLeave();
        }
    }

    private void replace(NDArray temporary) {
        try (temporary) {
            self().set("...", temporary);
        }
    }

    private static String text(long[] indexes) {
        StringJoiner text = new StringJoiner(",").setEmptyValue("...");
        for (long index : indexes) {
            text.add(Long.toString(index));
        }
        return text.toString();
    }
}
