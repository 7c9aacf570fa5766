package bindgen_package.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** A way to reach native code and memory that passes only primitives: JNA or java.lang.foreign. */
public abstract class Transport {
    /** The transport in use. It is a constant, so the JIT compiler inlines calls through it. */
    public static final Transport CURRENT = choose();

    static final int RTLD_LAZY = 1;
    static final int RTLD_GLOBAL = System.getProperty("os.name").startsWith("Mac") ? 0x8 : 0x100;

    Transport() {}

    private static Transport choose() {
        String property = LibraryInfo.NAME + ".transport";
        String wanted = System.getProperty(property, "");
        if (!wanted.isEmpty() && !wanted.equals("jna") && !wanted.equals("ffm")) {
            throw new UnsatisfiedLinkError(property + " is \"" + wanted + "\": set it to jna or ffm");
        }
        String withoutFfm = "it needs Java 22 or later";
        if (!wanted.equals("jna") && Runtime.version().feature() >= 22) {
            try {
                // By name, since that class is compiled for Java 22 and shading drops Multi-Release.
                Class<?> type = Class.forName(Transport.class.getPackageName() + ".FfmTransport");
                return (Transport) type.getDeclaredConstructor().newInstance();
            } catch (ClassNotFoundException absent) {
                withoutFfm = "this jar was built without JDK 22 or later";
            } catch (ReflectiveOperationException failure) {
                throw new LinkageError("cannot start the FFM transport", failure);
            }
        }
        if (wanted.equals("ffm")) {
            throw new UnsatisfiedLinkError(property + " is ffm, but " + withoutFfm);
        }
        try {
            return new JnaTransport();
        } catch (NoClassDefFoundError absent) {
            String need = LibraryInfo.NAME + " needs net.java.dev.jna:jna on the class path";
            throw new LinkageError(wanted.isEmpty() ? need + ". FFM cannot serve, as " + withoutFfm : need, absent);
        }
    }

    /** A loaded shared library. It is never unloaded. */
    interface SharedLibrary {
        /** The address of a symbol, or 0 if there is none. */
        long find(String symbol);
    }

    /** Returns "jna" or "ffm". */
    public abstract String name();

    /** Loads a library by path or file name, or throws UnsatisfiedLinkError with the system's reason. */
    abstract SharedLibrary open(String file);

    /** Makes a loaded library's symbols visible to libraries that were not linked against it. */
    abstract void share(String file);

    /** Calls a symbol that exists. The holder's class declares a native method "call" of the same type. */
    abstract MethodHandle bind(
            SharedLibrary library, String symbol, Signature signature, int flags, MethodHandles.Lookup holder);

    /** Calls any address, which is the handle's first argument. */
    abstract MethodHandle downcall(Signature signature, int flags);

    /** Makes a function pointer from a target that never throws. */
    abstract Upcall upcall(Signature signature, MethodHandle target);

    public abstract long malloc(long size);

    public abstract void free(long address);

    public abstract byte getByte(long address);

    public abstract short getShort(long address);

    public abstract int getInt(long address);

    public abstract long getLong(long address);

    public abstract void putByte(long address, byte value);

    public abstract void putShort(long address, short value);

    public abstract void putInt(long address, int value);

    public abstract void putLong(long address, long value);

    /** Copies into an array of any primitive but boolean. The caller has checked the range. */
    public abstract void read(long address, Object array, int index, int count);

    /** Copies from an array of any primitive but boolean. The caller has checked the range. */
    public abstract void write(long address, Object array, int index, int count);

    /** Copies between blocks that may overlap. */
    public abstract void copy(long from, long to, long size);

    public abstract void fill(long address, long size, byte value);

    public abstract long strlen(long address);

    /** The address of a direct buffer's element at its position. */
    public abstract long address(Buffer buffer, int elementSize);

    /** A buffer over memory that it does not own. */
    public abstract ByteBuffer buffer(long address, int size);

    /** As {@link #buffer}, but never a view of another, so that it is reachable while its own views are. */
    public ByteBuffer rootBuffer(long address, int size) {
        return buffer(address, size);
    }
}
