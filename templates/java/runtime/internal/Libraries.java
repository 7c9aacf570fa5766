package bindgen_package.internal;

import bindgen_package.internal.Transport.SharedLibrary;

/** The library and its shim, each loaded once, when a call first needs it. */
final class Libraries {
    private static final Loader MAIN = new Loader(LibraryInfo.LIBRARY, false);
    private static final Loader SHIM = new Loader(LibraryInfo.SHIM, true);
    private static boolean initialized;

    private Libraries() {}

    /** The initialized library, or with {@link Link#SHIM} its shim, provided that it has the symbol. */
    static synchronized SharedLibrary exporting(String symbol, int flags) {
        BindgenPlatform.require();
        if (!initialized && !LibraryInfo.INIT.isEmpty()) {
            long init = find(LibraryInfo.INIT, LibraryInfo.INIT_FLAGS).find(LibraryInfo.INIT);
            try {
                Link.pointer("()V").invokeExact(init);
            } catch (Throwable failure) {
                throw Link.rethrow(failure);
            }
            initialized = true;
        }
        return find(symbol, flags);
    }

    private static SharedLibrary find(String symbol, int flags) {
        // Elsewhere a library also gives the symbols of the C library that it uses.
        if (BindgenPlatform.WINDOWS && symbol.equals("free")) {
            return Transport.CURRENT.open("ucrtbase.dll");
        }
        if ((flags & Link.SHIM) == 0) {
            return MAIN.exporting(symbol);
        }
        // The system ends a process whose shim calls into a library that is not there.
        if (!LibraryInfo.HEADER_ONLY) {
            MAIN.require(symbol);
        }
        MAIN.share();
        return SHIM.exporting(symbol);
    }
}
