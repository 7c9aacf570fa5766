package bindgen_package;

/** Range checks, and arithmetic that throws where C would wrap. */
final class BindgenMath {
    /** The most elements that every JVM allows in an array. */
    static final int MAX_COUNT = Integer.MAX_VALUE - 8;

    private BindgenMath() {}

    static void check(long value, long low, long high, String name) {
        if (value < low || value > high) {
            throw new IllegalArgumentException(name + " must be from " + low + " to " + high + ", not " + value);
        }
    }

    static void checkUnsigned(long value, long high, String name) {
        if (Long.compareUnsigned(value, high) > 0) {
            throw new IllegalArgumentException(
                    name + " must be from 0 to " + high + ", not " + Long.toUnsignedString(value));
        }
    }

    /** Returns the size in bytes of some elements and a terminator. */
    static long room(long count, long stride) {
        check(count, 0, MAX_COUNT, "the length of a buffer");
        return Math.multiplyExact(count + 1, stride);
    }

    /** Returns an unsigned value that is small enough for signed arithmetic. */
    static long signed(long unsigned) {
        if (unsigned < 0) {
            throw new ArithmeticException(Long.toUnsignedString(unsigned) + " is too large to compute with");
        }
        return unsigned;
    }

    static int compare(long unsigned, long signed) {
        return signed < 0 ? 1 : Long.compareUnsigned(unsigned, signed);
    }

    static long divide(long dividend, long divisor) {
        return divisor == -1 ? Math.negateExact(dividend) : dividend / divisor;
    }

    static long remainder(long dividend, long divisor) {
        return dividend % divisor;
    }

    static long shiftLeft(long value, long by) {
        if (by < 0 || value != 0 && (by > 63 || value << by >> by != value)) {
            throw new ArithmeticException("cannot shift " + value + " left by " + by);
        }
        return value << by;
    }

    static long shiftRight(long value, long by) {
        if (by < 0) {
            throw new ArithmeticException("cannot shift " + value + " right by " + by);
        }
        return value >> Math.min(by, 63);
    }
}
