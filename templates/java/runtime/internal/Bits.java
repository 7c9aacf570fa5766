package bindgen_package.internal;

import bindgen_package.raw.Memory;

/** Bit-fields of up to 64 bits on a little-endian target. Only the bytes that hold a field are touched. */
public final class Bits {
    private Bits() {}

    public static long unsigned(long address, long offset, int width) {
        long value = 0;
        for (int done = 0; done < width; ) {
            long bit = offset + done;
            int skip = (int) (bit & 7);
            value |= (long) ((Memory.getByte(address + (bit >> 3)) & 0xFF) >> skip) << done;
            done += 8 - skip;
        }
        return value & -1L >>> 64 - width;
    }

    public static long signed(long address, long offset, int width) {
        return unsigned(address, offset, width) << 64 - width >> 64 - width;
    }

    public static void put(long address, long offset, int width, long value) {
        for (int done = 0; done < width; ) {
            long bit = offset + done;
            int skip = (int) (bit & 7);
            int count = Math.min(8 - skip, width - done);
            int mask = (1 << count) - 1 << skip;
            long place = address + (bit >> 3);
            Memory.putByte(place, (byte) (Memory.getByte(place) & ~mask | value >>> done << skip & mask));
            done += count;
        }
    }
}
