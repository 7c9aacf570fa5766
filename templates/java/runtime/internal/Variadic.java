package bindgen_package.internal;

import bindgen_package.raw.Struct;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls a variadic function, with one downcall for each list of argument types that it meets. */
final class Variadic {
    /** The JVM takes 255 slots of arguments, two for each word, and a transport needs a few for itself. */
    private static final int MAX_ARGUMENTS = 100;

    private final String signature;
    private final int flags;
    private final Map<String, MethodHandle> downcalls = new ConcurrentHashMap<>();

    private Variadic(String signature, int flags) {
        this.signature = signature;
        this.flags = flags;
    }

    /** A handle that takes the function's address, its named arguments and an Object[] of the rest. */
    static MethodHandle handle(String signature, int flags) {
        MethodType named = Signature.parse(signature).methodType().insertParameterTypes(0, long.class);
        MethodType type = MethodType.methodType(Object.class, Variadic.class, Object[].class, Object[].class);
        return Link.method(MethodHandles.lookup(), "call", type)
                .bindTo(new Variadic(signature, flags))
                .asCollector(0, Object[].class, named.parameterCount())
                .asType(named.appendParameterTypes(Object[].class));
    }

    static Object call(Variadic function, Object[] named, Object[] extras) throws Throwable {
        // Java passes a lone null as the array itself.
        Object[] given = extras == null ? new Object[1] : extras;
        if (named.length - 1 + given.length > MAX_ARGUMENTS) {
            throw new IllegalArgumentException("a variadic call takes at most " + MAX_ARGUMENTS + " arguments");
        }
        Object[] arguments = Arrays.copyOf(named, named.length + given.length);
        StringBuilder codes = new StringBuilder();
        try (Scratch scratch = Scratch.open()) {
            for (int i = 0; i < given.length; i++) {
                Object value = promote(given[i], scratch);
                arguments[named.length + i] = value;
                codes.append(value instanceof Integer ? 'I' : value instanceof Long ? 'J' : 'D');
            }
            return (Object) function.downcalls.computeIfAbsent(codes.toString(), function::link).invokeExact(arguments);
        }
    }

    private MethodHandle link(String codes) {
        MethodHandle call = Transport.CURRENT.downcall(Signature.parse(signature.replace("|", "|" + codes)), flags);
        return call.asType(call.type().generic()).asSpreader(Object[].class, call.type().parameterCount());
    }

    /** Applies C's default argument promotions, giving an Integer, a Long or a Double. */
    private static Object promote(Object value, Scratch scratch) {
        if (value == null) {
            return 0L;
        } else if (value instanceof Integer || value instanceof Long || value instanceof Double) {
            return value;
        } else if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        } else if (value instanceof Float single) {
            return single.doubleValue();
        } else if (value instanceof Character character) {
            return (int) character;
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof String text) {
            return scratch.utf8(text);
        } else if (value instanceof Struct struct) {
            return struct.address();
        }
        throw new IllegalArgumentException("a variadic argument is a primitive, a String, a Struct or null, not a "
                + value.getClass().getName());
    }
}
