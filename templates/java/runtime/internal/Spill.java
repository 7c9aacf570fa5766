package bindgen_package.internal;

import bindgen_package.internal.Signature.Type;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Makes a variadic call as a plain one where the two differ, since JNA cannot tell libffi which it is.
 *
 * <p>On arm64, macOS puts each extra argument in a word of the stack, and Windows passes every argument of a
 * variadic function as an integer.
 */
final class Spill {
    private static final int REGISTERS = 8;
    private static final Type WORD = new Type('J', List.of(), 8, 8);

    private Spill() {}

    static boolean isNeeded(Signature signature) {
        return signature.fixed() >= 0 && (BindgenPlatform.MACOS_AARCH64 || BindgenPlatform.WINDOWS_AARCH64);
    }

    /** As {@link Transport#downcall}, by means of {@code plain}, which makes any other call. */
    static MethodHandle downcall(Signature signature, Function<Signature, MethodHandle> plain) {
        List<Type> params = signature.params();
        if (params.stream().anyMatch(Type::isStruct)) {
            throw new UnsatisfiedLinkError("here, a variadic call that passes a struct needs Java 22 or later");
        }
        int first = BindgenPlatform.MACOS ? signature.fixed() : 0;
        long used = params.subList(0, first).stream().filter(each -> "FD".indexOf(each.code()) < 0).count();
        int padding = BindgenPlatform.MACOS ? (int) Math.max(0, REGISTERS - used) : 0;
        List<Type> words = new ArrayList<>(params.subList(0, first));
        words.addAll(Collections.nCopies(padding + params.size() - first, WORD));

        int before = signature.result().isStruct() ? 2 : 1;
        MethodHandle call = plain.apply(new Signature(words, signature.result(), -1));
        call = MethodHandles.insertArguments(call, before + first, Collections.nCopies(padding, 0L).toArray());
        for (int i = first; i < params.size(); i++) {
            MethodType type = MethodType.methodType(long.class, params.get(i).carrier());
            call = MethodHandles.filterArguments(call, before + i, Link.method(MethodHandles.lookup(), "word", type));
        }
        return call;
    }

    static long word(byte value) {
        return value;
    }

    static long word(short value) {
        return value;
    }

    static long word(int value) {
        return value;
    }

    static long word(long value) {
        return value;
    }

    static long word(float value) {
        return Float.floatToRawIntBits(value);
    }

    static long word(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
