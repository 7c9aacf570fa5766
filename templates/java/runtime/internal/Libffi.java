package bindgen_package.internal;

import bindgen_package.internal.Signature.Type;
import bindgen_package.raw.Memory;
import com.sun.jna.Native;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The calls that direct mapping cannot make, through the libffi inside JNA: one call interface a signature. */
final class Libffi {
    private static final Map<Signature, Libffi> INTERFACES = new ConcurrentHashMap<>();

    private final Signature signature;
    private final long cif;

    private Libffi(Signature signature) {
        this.signature = signature;
        List<Type> params = signature.params();
        cif = Native.ffi_prep_cif(0, params.size(), describe(signature.result()), describe(params));
    }

    static Libffi of(Signature signature) {
        return INTERFACES.computeIfAbsent(signature, Libffi::new);
    }

    /** Makes an ffi_type, which is its size, alignment, kind and members. */
    private static long describe(Type type) {
        int kind = switch (type.code()) {
            case 'V' -> 0;
            case 'F' -> 2;
            case 'D' -> 3;
            case 'B' -> 6;
            case 'S' -> 8;
            case 'I' -> 10;
            case 'J' -> 12;
            default -> 13;
        };
        long address = Memory.malloc(24);
        Memory.putLong(address, type.size());
        Memory.putShort(address + 8, (short) type.align());
        Memory.putShort(address + 10, (short) kind);
        Memory.putLong(address + 16, type.isStruct() ? describe(type.members()) : 0);
        return address;
    }

    private static long describe(List<Type> types) {
        long array = Memory.malloc(8L * types.size() + 8);
        for (int i = 0; i < types.size(); i++) {
            Memory.putLong(array + 8L * i, describe(types.get(i)));
        }
        Memory.putLong(array + 8L * types.size(), 0);
        return array;
    }

    /** A handle that takes the function's address and its arguments in an Object[]. */
    MethodHandle downcall() {
        MethodType type = MethodType.methodType(Object.class, Libffi.class, Object[].class);
        return Link.method(MethodHandles.lookup(), "call", type).bindTo(this);
    }

    static Object call(Libffi self, Object[] arguments) {
        List<Type> params = self.signature.params();
        Type result = self.signature.result();
        int first = arguments.length - params.size();
        try (Scratch scratch = Scratch.open()) {
            // libffi moves whole words, so every value gets a padded copy.
            long values = scratch.reserve(8L * params.size(), 8);
            for (int i = 0; i < params.size(); i++) {
                long value = scratch.reserve(params.get(i).size() + 8, 16);
                store(value, params.get(i), arguments[first + i]);
                Memory.putLong(values + 8L * i, value);
            }
            long room = scratch.reserve(result.size() + 16, 16);
            Native.ffi_call(self.cif, (Long) arguments[0], room, values);
            if (result.isStruct()) {
                Memory.copy(room, (Long) arguments[1], result.size());
            }
            return load(room, result);
        }
    }

    Upcall upcall(MethodHandle target) {
        int count = target.type().parameterCount();
        MethodHandle spread = target.asType(target.type().generic()).asSpreader(Object[].class, count);
        Native.ffi_callback callback = (ignored, room, values) -> receive(spread, new Object[count], room, values);
        long closure = Native.ffi_prep_closure(cif, callback);
        // JNA's closure starts with the address of its code, and holds the callback only weakly.
        return new Upcall(Memory.getLong(closure), () -> {
            Native.ffi_free_closure(closure);
            Reference.reachabilityFence(callback);
        });
    }

    private void receive(MethodHandle target, Object[] arguments, long room, long values) {
        List<Type> params = signature.params();
        Type result = signature.result();
        int first = arguments.length - params.size();
        try {
            for (int i = 0; i < params.size(); i++) {
                arguments[first + i] = load(Memory.getLong(values + 8L * i), params.get(i));
            }
            if (result.isStruct()) {
                // libffi may give room that overlaps the arguments.
                try (Scratch scratch = Scratch.open()) {
                    long value = scratch.allocate(result.size(), 16);
                    arguments[0] = value;
                    target.invoke(arguments);
                    Memory.copy(value, room, result.size());
                }
            } else {
                store(room, result, (Object) target.invokeExact(arguments));
            }
        } catch (Throwable failure) {
            Upcall.report(failure);
        }
    }

    private static Object load(long address, Type type) {
        return switch (type.code()) {
            case 'B' -> (Object) Memory.getByte(address);
            case 'S' -> (Object) Memory.getShort(address);
            case 'I' -> (Object) Memory.getInt(address);
            case 'J' -> (Object) Memory.getLong(address);
            case 'F' -> (Object) Memory.getFloat(address);
            case 'D' -> (Object) Memory.getDouble(address);
            default -> (Object) address;
        };
    }

    private static void store(long address, Type type, Object value) {
        switch (type.code()) {
            case 'B', 'S', 'I', 'J' -> Memory.putLong(address, ((Number) value).longValue());
            case 'F' -> Memory.putFloat(address, (Float) value);
            case 'D' -> Memory.putDouble(address, (Double) value);
            case '{' -> Memory.copy((Long) value, address, type.size());
            default -> { }
        }
    }
}
