package bindgen_package.internal;

import bindgen_package.internal.Signature.Type;
import bindgen_package.raw.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Calls through java.lang.foreign. Pointers cross as longs, so a scalar call allocates nothing. */
@SuppressWarnings("restricted")
final class FfmTransport extends FfmMemory {
    private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO_OFFSET = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    @Override
    public String name() {
        return "ffm";
    }

    @Override
    SharedLibrary open(String file) {
        try {
            SymbolLookup lookup = SymbolLookup.libraryLookup(file, Arena.global());
            return symbol -> lookup.find(symbol).map(MemorySegment::address).orElse(0L);
        } catch (IllegalArgumentException failure) {
            // The JDK drops the loader's reason, such as a missing dependency, so ask again.
            throw new UnsatisfiedLinkError(dlopen(file, RTLD_LAZY).orElse(failure.getMessage()));
        }
    }

    @Override
    void share(String file) {
        dlopen(file, RTLD_LAZY | RTLD_GLOBAL);
    }

    /** Calls dlopen where the system has it, and returns its complaint. */
    private static Optional<String> dlopen(String file, int flags) {
        if (LINKER.defaultLookup().find("dlopen").isEmpty()) {
            return Optional.empty();
        }
        ValueLayout word = ValueLayout.JAVA_LONG;
        MethodHandle dlopen = libc("dlopen", FunctionDescriptor.of(word, word, ValueLayout.JAVA_INT));
        MethodHandle dlerror = libc("dlerror", FunctionDescriptor.of(word));
        try (Scratch scratch = Scratch.open()) {
            long name = scratch.utf8(file);
            // The JVM calls dlsym when it first runs this code, and that frees the message. So the first
            // round is a rehearsal, which reads the name in its place.
            for (boolean rehearsal = true; ; rehearsal = false) {
                if ((long) dlopen.invokeExact(name, flags) != 0) {
                    return Optional.empty();
                }
                long message = (long) dlerror.invokeExact();
                String complaint = Memory.getString(rehearsal ? name : message);
                if (!rehearsal) {
                    return Optional.ofNullable(complaint);
                }
            }
        } catch (Throwable unexpected) {
            throw Link.rethrow(unexpected);
        }
    }

    @Override
    MethodHandle bind(
            SharedLibrary library, String symbol, Signature signature, int flags, MethodHandles.Lookup holder) {
        return link(signature, flags).bindTo(MemorySegment.ofAddress(library.find(symbol)));
    }

    @Override
    MethodHandle downcall(Signature signature, int flags) {
        return MethodHandles.filterArguments(link(signature, flags), 0, viewOf(0));
    }

    /** A handle that takes the function as a segment, and then only primitives. */
    private static MethodHandle link(Signature signature, int flags) {
        boolean errno = (flags & Link.ERRNO) != 0;
        List<Linker.Option> options = new ArrayList<>();
        if (signature.fixed() >= 0) {
            options.add(Linker.Option.firstVariadicArg(signature.fixed()));
        }
        // Before Java 24 a critical call cannot capture errno.
        if (errno) {
            options.add(Linker.Option.captureCallState("errno"));
        } else if ((flags & Link.SHORT) != 0) {
            options.add(Linker.Option.critical(false));
        }
        MethodHandle call = LINKER.downcallHandle(descriptor(signature), options.toArray(Linker.Option[]::new));
        int first = 1;
        if (signature.result().isStruct()) {
            MethodHandle room = own("room", SegmentAllocator.class, long.class);
            call = MethodHandles.dropReturn(MethodHandles.filterArguments(call, first++, room));
        }
        if (errno) {
            call = keepingErrno(call, first);
        }
        for (Type param : signature.params()) {
            call = param.isStruct() ? MethodHandles.filterArguments(call, first, viewOf(param.size())) : call;
            first++;
        }
        return call;
    }

    /** Room for the state that the linker captures, on the scratch stack. */
    record Capture(Scratch scratch, long address) {}

    /** Supplies the call's state argument, which is at {@code position}, and reads it afterwards. */
    private static MethodHandle keepingErrno(MethodHandle call, int position) {
        MethodHandle target =
                MethodHandles.filterArguments(call, position, own("state", MemorySegment.class, Capture.class));
        MethodHandle cleanup = own("endCapture", void.class, Capture.class);
        cleanup = MethodHandles.dropArguments(cleanup, 0, call.type().parameterList().subList(0, position));
        Class<?> result = call.type().returnType();
        if (result != void.class) {
            cleanup = MethodHandles.collectArguments(MethodHandles.identity(result), 1, cleanup);
        }
        target = MethodHandles.tryFinally(target, MethodHandles.dropArguments(cleanup, 0, Throwable.class));
        return MethodHandles.collectArguments(target, position, own("beginCapture", Capture.class));
    }

    static Capture beginCapture() {
        Scratch scratch = Scratch.open();
        return new Capture(scratch, scratch.reserve(CALL_STATE.byteSize(), 8));
    }

    static MemorySegment state(Capture capture) {
        return view(capture.address(), CALL_STATE.byteSize());
    }

    static void endCapture(Capture capture) {
        Errno.set(Memory.getInt(capture.address() + ERRNO_OFFSET));
        capture.scratch().close();
    }

    @Override
    Upcall upcall(Signature signature, MethodHandle target) {
        MethodHandle address = own("addressOf", long.class, MemorySegment.class);
        Type result = signature.result();
        int position = result.isStruct() ? 1 : 0;
        for (Type param : signature.params()) {
            target = param.isStruct() ? MethodHandles.filterArguments(target, position, address) : target;
            position++;
        }
        if (result.isStruct()) {
            // Fill fresh room, then return it: the linker copies from it after the target has returned.
            target = MethodHandles.filterArguments(target, 0, address);
            List<Class<?>> rest = target.type().dropParameterTypes(0, 1).parameterList();
            MethodHandle giveRoom = MethodHandles.dropArguments(MethodHandles.identity(MemorySegment.class), 1, rest);
            MethodHandle fresh = own("fresh", MemorySegment.class, long.class);
            fresh = MethodHandles.insertArguments(fresh, 0, result.size());
            target = MethodHandles.foldArguments(MethodHandles.foldArguments(giveRoom, target), fresh);
        }
        Arena arena = Arena.ofShared();
        return new Upcall(LINKER.upcallStub(target, descriptor(signature), arena).address(), arena::close);
    }

    static MemorySegment fresh(long size) {
        return Arena.ofAuto().allocate(size, 8);
    }

    static long addressOf(MemorySegment segment) {
        return segment.address();
    }

    static MemorySegment view(long address, long size) {
        return ALL.asSlice(address, size);
    }

    /** Gives the caller's own memory, which as a member of a packed struct may have any alignment. */
    static SegmentAllocator room(long address) {
        return (size, align) -> view(address, size);
    }

    private static MethodHandle viewOf(long size) {
        return MethodHandles.insertArguments(own("view", MemorySegment.class, long.class, long.class), 1, size);
    }

    private static MethodHandle own(String name, Class<?> result, Class<?>... params) {
        return Link.method(MethodHandles.lookup(), name, MethodType.methodType(result, params));
    }

    private static FunctionDescriptor descriptor(Signature signature) {
        MemoryLayout[] params = signature.params().stream().map(FfmTransport::layout).toArray(MemoryLayout[]::new);
        return signature.result().code() == 'V'
                ? FunctionDescriptor.ofVoid(params)
                : FunctionDescriptor.of(layout(signature.result()), params);
    }

    private static MemoryLayout layout(Type type) {
        return switch (type.code()) {
            case 'B' -> ValueLayout.JAVA_BYTE;
            case 'S' -> ValueLayout.JAVA_SHORT;
            case 'I' -> ValueLayout.JAVA_INT;
            case 'J' -> ValueLayout.JAVA_LONG;
            case 'F' -> ValueLayout.JAVA_FLOAT;
            case 'D' -> ValueLayout.JAVA_DOUBLE;
            default -> structLayout(type);
        };
    }

    private static MemoryLayout structLayout(Type struct) {
        List<MemoryLayout> members = new ArrayList<>();
        long end = 0;
        for (Type member : struct.members()) {
            long offset = Signature.roundUp(end, member.align());
            if (offset > end) {
                members.add(MemoryLayout.paddingLayout(offset - end));
            }
            members.add(layout(member));
            end = offset + member.size();
        }
        if (struct.size() > end) {
            members.add(MemoryLayout.paddingLayout(struct.size() - end));
        }
        return MemoryLayout.structLayout(members.toArray(MemoryLayout[]::new));
    }
}
