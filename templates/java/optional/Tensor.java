package bindgen_package;

import bindgen_package.raw.Memory;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Numbers in several dimensions, row-major and contiguous. Each subclass has one element type and one
 * rank. The garbage collector frees a tensor, and two are equal if their types, shapes and elements are.
 */
public abstract class Tensor {
    private final String dtype;
    private final Buffer elements;
    private final long[] shape;

    /** Nothing else has the buffer object, whose position is 0, or the shape. */
    Tensor(String dtype, Buffer elements, long[] shape) {
        if (bindgenCount(shape) != elements.remaining()) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " has "
                    + bindgenCount(shape) + " elements, not " + elements.remaining());
        }
        this.dtype = dtype;
        this.elements = elements;
        this.shape = shape;
    }

    /** Returns the size of each axis. */
    public final long[] shape() {
        return shape.clone();
    }

    /** Returns the number of axes. */
    public final int rank() {
        return shape.length;
    }

    /** Returns the number of elements. */
    public final long size() {
        return elements.limit();
    }

    /** Returns the size of one axis. */
    public final long size(int axis) {
        return shape[axis];
    }

    /** Returns a view of the elements in row-major order, which has a position of its own. */
    public abstract Buffer buffer();

    @Override
    public final boolean equals(Object other) {
        return other instanceof Tensor that
                && dtype.equals(that.dtype)
                && Arrays.equals(shape, that.shape)
                && elements.equals(that.elements);
    }

    @Override
    public final int hashCode() {
        return 31 * Arrays.hashCode(shape) + elements.hashCode();
    }

    @Override
    public final String toString() {
        return dtype + Arrays.toString(shape);
    }

    /** Returns the elements for C, to which a {@code bool} other than 0 or 1 could do anything. */
    final Buffer bindgenElements(String name) {
        if (dtype.equals("bool")) {
            for (int i = 0; i < elements.limit(); i++) {
                if ((((ByteBuffer) elements).get(i) & ~1) != 0) {
                    throw new IllegalArgumentException("element " + i + " of " + name + " is neither 0 nor 1");
                }
            }
        }
        return elements;
    }

    /** Fills a tensor that was just allocated from C's memory. */
    static <T extends Tensor> T bindgenFilled(T tensor, long address) {
        Buffer target = ((Tensor) tensor).elements;
        if (target.hasRemaining()) {
            Memory.copy(address, Memory.address(target), (long) target.limit() * BindgenWrite.elementSize(target));
            Reference.reachabilityFence(target);
        }
        return tensor;
    }

    final int bindgenOffset(long... index) {
        long offset = 0;
        for (int axis = 0; axis < index.length; axis++) {
            if (index[axis] < 0 || index[axis] >= shape[axis]) {
                throw new IndexOutOfBoundsException(Arrays.toString(index) + " is outside " + this);
            }
            offset = offset * shape[axis] + index[axis];
        }
        return (int) offset;
    }

    static int bindgenCount(long[] shape) {
        long count = 1;
        for (long size : shape) {
            if (size < 0 || size > BindgenMath.MAX_COUNT) {
                throw new IllegalArgumentException("a tensor cannot have the shape " + Arrays.toString(shape));
            }
            count = Math.min(count * size, Integer.MAX_VALUE);
        }
        if (count > BindgenMath.MAX_COUNT) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " has too many elements");
        }
        return (int) count;
    }

    static ByteBuffer bindgenAllocate(int elementSize, long... shape) {
        long size = (long) bindgenCount(shape) * elementSize;
        if (size > BindgenMath.MAX_COUNT) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " needs 2 GiB or more");
        }
        return ByteBuffer.allocateDirect((int) size).order(ByteOrder.nativeOrder());
    }

    static byte[] bindgenBytes(boolean[] values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (values[i] ? 1 : 0);
        }
        return bytes;
    }

    /** Measures nested arrays along their first elements. */
    static long[] bindgenShape(Object nested, int rank) {
        long[] shape = new long[rank];
        Object first = nested;
        for (int axis = 0; axis < rank; axis++) {
            shape[axis] = Array.getLength(first);
            if (shape[axis] == 0 || !(first instanceof Object[] rows)) {
                break;
            }
            first = rows[0];
        }
        return shape;
    }

    /** Copies nested arrays to {@code flat} from {@code at}, and returns where they end. */
    static int bindgenFlatten(Object nested, long[] shape, int axis, Object flat, int at) {
        int length = Array.getLength(nested);
        if (length != shape[axis]) {
            throw new IllegalArgumentException(
                    "the arrays are ragged: axis " + axis + " has the sizes " + shape[axis] + " and " + length);
        }
        if (!(nested instanceof Object[] rows)) {
            System.arraycopy(nested, 0, flat, at, length);
            return at + length;
        }
        int end = at;
        for (Object row : rows) {
            end = bindgenFlatten(row, shape, axis + 1, flat, end);
        }
        return end;
    }
}
