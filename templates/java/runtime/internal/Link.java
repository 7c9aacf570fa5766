package bindgen_package.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes the method handles that generated code calls. See {@link Signature} for signatures.
 *
 * <p>A missing library or symbol gives a handle that throws UnsatisfiedLinkError, so that each call
 * fails with the reason, and no class fails to initialize.
 */
public final class Link {
    /** The symbol is in the shim. */
    public static final int SHIM = 1;
    /** The call's errno is kept for {@link Errno}. */
    public static final int ERRNO = 2;
    /** The call is brief and never calls back. */
    public static final int SHORT = 4;

    private static final Map<String, MethodHandle> POINTERS = new ConcurrentHashMap<>();

    private Link() {}

    /** Calls a symbol. The holder's class declares a native method "call" with the handle's type. */
    public static MethodHandle function(MethodHandles.Lookup holder, String symbol, String signature, int flags) {
        Signature parsed = Signature.parse(signature);
        try {
            return Transport.CURRENT.bind(Libraries.exporting(symbol, flags), symbol, parsed, flags, holder);
        } catch (UnsatisfiedLinkError missing) {
            return failing(parsed.methodType(), missing);
        }
    }

    /** Calls a function of the shim, giving it the address of the library's {@code target} first. */
    public static MethodHandle forwarded(
            MethodHandles.Lookup holder, String symbol, String target, String signature, int flags) {
        try {
            return MethodHandles.insertArguments(function(holder, symbol, signature, flags), 0, address(target));
        } catch (UnsatisfiedLinkError missing) {
            return failing(Signature.parse(signature).methodType().dropParameterTypes(0, 1), missing);
        }
    }

    /** Calls a variadic symbol. The handle's last argument is an Object[] of the extra arguments. */
    public static MethodHandle variadic(String symbol, String signature, int flags) {
        MethodHandle call = Variadic.handle(signature, flags);
        try {
            return MethodHandles.insertArguments(call, 0, address(symbol));
        } catch (UnsatisfiedLinkError missing) {
            return failing(call.type().dropParameterTypes(0, 1), missing);
        }
    }

    /** Calls a function pointer, which is the handle's first argument. */
    public static MethodHandle pointer(String signature) {
        return POINTERS.computeIfAbsent(signature, text -> text.contains("|")
                ? Variadic.handle(text, 0)
                : Transport.CURRENT.downcall(Signature.parse(text), 0));
    }

    /** Returns the address of a function or variable of the library. */
    public static long address(String symbol) {
        return Libraries.exporting(symbol, 0).find(symbol);
    }

    /** Returns a handle that gives the address of a variable of the library. */
    public static MethodHandle variable(String symbol) {
        try {
            return MethodHandles.constant(long.class, address(symbol));
        } catch (UnsatisfiedLinkError missing) {
            return failing(MethodType.methodType(long.class), missing);
        }
    }

    /** Returns the function pointer, unless it is null. */
    public static long callable(long function) {
        if (function == 0) {
            throw new NullPointerException("the function pointer is NULL");
        }
        return function;
    }

    /** Throws or returns what a handle threw, which is never a checked exception. */
    public static RuntimeException rethrow(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException plain ? plain : new UndeclaredThrowableException(failure);
    }

    /** A static method of the lookup's class. */
    static MethodHandle method(MethodHandles.Lookup lookup, String name, MethodType type) {
        try {
            return lookup.findStatic(lookup.lookupClass(), name, type);
        } catch (ReflectiveOperationException absent) {
            throw new LinkageError(lookup.lookupClass().getName() + " has no method " + name + type, absent);
        }
    }

    private static MethodHandle failing(MethodType type, UnsatisfiedLinkError reason) {
        MethodHandle fail = method(MethodHandles.lookup(), "fail", MethodType.methodType(Object.class, String.class));
        MethodHandle typed = fail.bindTo(reason.getMessage()).asType(MethodType.methodType(type.returnType()));
        return MethodHandles.dropArguments(typed, 0, type.parameterList());
    }

    static Object fail(String message) {
        throw new UnsatisfiedLinkError(message);
    }
}
