package bindgen_package.internal;

import bindgen_package.raw.Memory;
import com.sun.jna.Function;
import com.sun.jna.FunctionMapper;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls through JNA's direct mapping, with one class for each function so that each links on its own. */
final class JnaTransport extends JnaMemory {
    private final Map<Class<?>, String> symbols = new ConcurrentHashMap<>();
    private final Map<String, Object> options = new HashMap<>();

    JnaTransport() {
        FunctionMapper mapper = (library, method) -> symbols.get(method.getDeclaringClass());
        options.put(com.sun.jna.Library.OPTION_FUNCTION_MAPPER, mapper);
        if (!Platform.isWindows()) {
            // Without RTLD_GLOBAL, which JNA would add, one library's symbols never replace another's.
            options.put(com.sun.jna.Library.OPTION_OPEN_FLAGS, RTLD_LAZY);
        }
    }

    private record Loaded(NativeLibrary library) implements SharedLibrary {
        @Override
        public long find(String symbol) {
            try {
                return Pointer.nativeValue(library.getGlobalVariableAddress(symbol));
            } catch (UnsatisfiedLinkError absent) {
                return 0;
            }
        }
    }

    @Override
    public String name() {
        return "jna";
    }

    @Override
    SharedLibrary open(String file) {
        try {
            return new Loaded(NativeLibrary.getInstance(file, options));
        } catch (UnsatisfiedLinkError failure) {
            // JNA's own heading is followed by the system's reason, and then by its other attempts.
            String reason = failure.getMessage().lines().skip(1).findFirst().orElse(failure.getMessage());
            throw new UnsatisfiedLinkError(reason);
        }
    }

    @Override
    void share(String file) {
        if (!Platform.isWindows()) {
            NativeLibrary.getInstance(file, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, RTLD_LAZY | RTLD_GLOBAL));
        }
    }

    @Override
    MethodHandle bind(
            SharedLibrary library, String symbol, Signature signature, int flags, MethodHandles.Lookup holder) {
        if (signature.hasStruct() || Spill.isNeeded(signature)) {
            return MethodHandles.insertArguments(downcall(signature, flags), 0, library.find(symbol));
        }
        symbols.put(holder.lookupClass(), symbol);
        Native.register(holder.lookupClass(), ((Loaded) library).library());
        MethodHandle call = Link.method(holder, "call", signature.methodType());
        return (flags & Link.ERRNO) == 0 ? call : keepingErrno(call);
    }

    @Override
    MethodHandle downcall(Signature signature, int flags) {
        if (Spill.isNeeded(signature)) {
            return Spill.downcall(signature, plain -> downcall(plain, flags));
        }
        MethodType type = signature.methodType().insertParameterTypes(0, long.class);
        if ((flags & Link.ERRNO) == 0) {
            return Libffi.of(signature).downcall().asCollector(Object[].class, type.parameterCount()).asType(type);
        }
        // Native.ffi_call does not save errno. The shim takes those calls that also pass a struct.
        MethodType boxed = MethodType.methodType(Object.class, Class.class, Object[].class);
        MethodHandle invoke = Link.method(MethodHandles.lookup(), "invoke", boxed).bindTo(type.returnType());
        return keepingErrno(invoke.asCollector(Object[].class, type.parameterCount()).asType(type));
    }

    static Object invoke(Class<?> result, Object[] arguments) {
        Function function = Function.getFunction(new Pointer((Long) arguments[0]));
        return function.invoke(result, Arrays.copyOfRange(arguments, 1, arguments.length));
    }

    private static MethodHandle keepingErrno(MethodHandle call) {
        if (Platform.isWindows()) {
            WindowsErrno.link();
        }
        MethodHandle keep = Link.method(MethodHandles.lookup(), "keepErrno", MethodType.methodType(void.class));
        Class<?> result = call.type().returnType();
        return MethodHandles.filterReturnValue(
                call, result == void.class ? keep : MethodHandles.foldArguments(MethodHandles.identity(result), keep));
    }

    static void keepErrno() {
        Errno.set(Platform.isWindows() ? Memory.getInt(WindowsErrno._errno()) : Native.getLastError());
    }

    /** On Windows JNA saves GetLastError, which is not errno. */
    private static final class WindowsErrno {
        static {
            Native.register(WindowsErrno.class, "ucrtbase");
        }

        static void link() {}

        static native long _errno();
    }

    @Override
    Upcall upcall(Signature signature, MethodHandle target) {
        return Libffi.of(signature).upcall(target);
    }
}
