package bindgen_package.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Writes short text to native memory as zero-terminated UTF-8, a word at a time and by way of a chunk. Unlike
 * the JDK's encoders, it allocates nothing.
 */
final class Utf8 {
    /** The most characters in a text. */
    static final int LONGEST = 256;
    /** The bytes that the chunk and the native memory must each have. */
    static final int ROOM = 3 * LONGEST + 8;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private Utf8() {}

    /** Returns false, having written rubbish, if the text has a NUL or is not ASCII. */
    @SuppressWarnings("deprecation") // It drops each character's high byte, and those are tested first.
    static boolean ascii(String text, long address, byte[] chunk) {
        int count = text.length();
        // For a string that the JVM stores as bytes, the compiler removes this loop. With charAt it would not,
        // once any code in the process had used charAt on a wider string.
        for (int end = 1; end <= count; end++) {
            if (text.codePointBefore(end) > 0xFF) {
                return false;
            }
        }
        text.getBytes(0, count, chunk, 0);
        // Subtracting one sets a byte's top bit if it is NUL.
        long faults = 0;
        int whole = count & -8;
        for (int i = 0; i < whole; i += 8) {
            long word = (long) WORDS.get(chunk, i);
            faults |= word | word - ONES;
            Transport.CURRENT.putLong(address + i, word);
        }
        long inText = (1L << 8 * (count - whole)) - 1;
        long last = (long) WORDS.get(chunk, whole) & inText;
        Transport.CURRENT.putLong(address + whole, last);
        return ((faults | (last | last - ONES) & inText) & ONES << 7) == 0;
    }

    /** Returns the size without the terminator. A lone surrogate becomes "?", as in {@link String#getBytes}. */
    static int encode(String text, long address, byte[] chunk) {
        int size = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit < 0x80) {
                chunk[size++] = (byte) unit;
            } else if (unit < 0x800) {
                chunk[size++] = (byte) (0xC0 | unit >> 6);
                chunk[size++] = following(unit);
            } else if (!Character.isSurrogate(unit)) {
                chunk[size++] = (byte) (0xE0 | unit >> 12);
                chunk[size++] = following(unit >> 6);
                chunk[size++] = following(unit);
            } else {
                size = surrogate(text, i, chunk, size);
            }
        }
        chunk[size] = 0;
        for (int i = 0; i <= size; i += 8) {
            Transport.CURRENT.putLong(address + i, (long) WORDS.get(chunk, i));
        }
        return size;
    }

    /** The first of a pair writes all four bytes. Returns the new size. */
    private static int surrogate(String text, int index, byte[] chunk, int size) {
        int point = text.codePointAt(index);
        if (Character.isSupplementaryCodePoint(point)) {
            chunk[size++] = (byte) (0xF0 | point >> 18);
            chunk[size++] = following(point >> 12);
            chunk[size++] = following(point >> 6);
            chunk[size++] = following(point);
        } else if (index == 0 || !Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index))) {
            chunk[size++] = '?';
        }
        return size;
    }

    private static byte following(int bits) {
        return (byte) (0x80 | bits & 0x3F);
    }
}
