package bindgen_package.internal;

import java.util.Locale;

/** The platform that this JVM runs on. Its flags are constants, so the JIT compiler drops the other branches. */
public final class BindgenPlatform {
    static final String SYSTEM = system();
    static final String ARCH = System.getProperty("os.arch").replace("amd64", "x86_64").replace("arm64", "aarch64");
    static final String NAME = SYSTEM + "-" + ARCH;

    public static final boolean LINUX = SYSTEM.equals("linux");
    public static final boolean MACOS = SYSTEM.equals("macos");
    public static final boolean WINDOWS = SYSTEM.equals("windows");
    public static final boolean LINUX_X86_64 = NAME.equals("linux-x86_64");
    public static final boolean LINUX_AARCH64 = NAME.equals("linux-aarch64");
    public static final boolean MACOS_X86_64 = NAME.equals("macos-x86_64");
    public static final boolean MACOS_AARCH64 = NAME.equals("macos-aarch64");
    public static final boolean WINDOWS_X86_64 = NAME.equals("windows-x86_64");
    public static final boolean WINDOWS_AARCH64 = NAME.equals("windows-aarch64");

    private BindgenPlatform() {}

    private static String system() {
        String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        return name.startsWith("mac") ? "macos" : name.split(" ")[0];
    }

    /** Returns the failure for what the header declares only on other platforms. */
    public static UnsupportedOperationException absent(String name, String platforms) {
        return new UnsupportedOperationException(name + " is not available on " + NAME + ", only on " + platforms);
    }

    /** Refuses a platform whose layouts the package does not know. */
    static void require() {
        if (!LibraryInfo.PLATFORMS.isEmpty() && !LibraryInfo.PLATFORMS.contains(NAME)) {
            throw new UnsatisfiedLinkError("this package of " + LibraryInfo.NAME + " is not for " + NAME
                    + ", only for " + String.join(", ", LibraryInfo.PLATFORMS));
        }
    }
}
