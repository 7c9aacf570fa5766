package bindgen_package.internal;

/** Writes UTF-8 to native memory. Unlike the JDK's encoders, it allocates nothing. */
final class Utf8 {
    private Utf8() {}

    /**
     * Writes the text and a terminator by way of {@code chunk}, and returns the size without the terminator.
     * A lone surrogate becomes a question mark, as in {@link String#getBytes}.
     */
    static long encode(String text, long address, byte[] chunk) {
        long written = 0;
        int filled = 0;
        for (int i = 0; i < text.length(); ) {
            if (filled > chunk.length - 5) {
                Transport.CURRENT.write(address + written, chunk, 0, filled);
                written += filled;
                filled = 0;
            }
            int point = text.codePointAt(i);
            i += Character.charCount(point);
            if (point < 0x80) {
                chunk[filled++] = (byte) point;
            } else if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                chunk[filled++] = '?';
            } else {
                int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
                chunk[filled++] = (byte) (0xFF80 >> following | point >> 6 * following);
                while (following-- > 0) {
                    chunk[filled++] = (byte) (0x80 | point >> 6 * following & 0x3F);
                }
            }
        }
        chunk[filled] = 0;
        Transport.CURRENT.write(address + written, chunk, 0, filled + 1);
        return written + filled;
    }
}
