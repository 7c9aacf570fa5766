package bindgen_package;

import bindgen_package.internal.Bits;
import bindgen_package.internal.Scratch;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;

/** Copies arrays whose elements are narrower in C than in Java, as those of C's long are on Windows. */
enum BindgenNarrow {
    INT8(8, true),
    UINT8(8, false),
    INT16(16, true),
    UINT16(16, false),
    INT32(32, true),
    UINT32(32, false);

    private final int bits;
    private final boolean signed;

    BindgenNarrow(int bits, boolean signed) {
        this.bits = bits;
        this.signed = signed;
    }

    long readable(BindgenCall call, Scratch scratch, Buffer slice) {
        if (slice == null) {
            return 0;
        }
        long address = scratch.reserve((long) slice.remaining() * bits / 8, 16);
        copy(slice, address);
        return address;
    }

    long writable(BindgenCall call, Scratch scratch, Buffer slice) {
        if (slice == null) {
            return 0;
        }
        if (slice.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        long address = readable(call, scratch, slice);
        call.afterReturn(() -> copy(address, slice));
        return address;
    }

    /** Refuses an element that does not fit. */
    void copy(Buffer from, long to) {
        long low = signed ? -1L << bits - 1 : 0;
        for (int i = 0; i < from.remaining(); i++) {
            long value = from instanceof LongBuffer longs
                    ? longs.get(i)
                    : from instanceof IntBuffer ints ? ints.get(i) : ((ShortBuffer) from).get(i);
            BindgenMath.check(value, low, low + (1L << bits) - 1, "an element of an array");
            Bits.put(to, (long) i * bits, bits, value);
        }
    }

    long[] longs(long address, long count) {
        return copy(address, LongBuffer.allocate(BindgenRead.count(count))).array();
    }

    int[] ints(long address, long count) {
        return copy(address, IntBuffer.allocate(BindgenRead.count(count))).array();
    }

    short[] shorts(long address, long count) {
        return copy(address, ShortBuffer.allocate(BindgenRead.count(count))).array();
    }

    private <T extends Buffer> T copy(long from, T to) {
        for (int i = 0; i < to.remaining(); i++) {
            long value = signed ? Bits.signed(from, (long) i * bits, bits) : Bits.unsigned(from, (long) i * bits, bits);
            if (to instanceof LongBuffer longs) {
                longs.put(i, value);
            } else if (to instanceof IntBuffer ints) {
                ints.put(i, (int) value);
            } else {
                ((ShortBuffer) to).put(i, (short) value);
            }
        }
        return to;
    }
}
