package bindgen_package.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.JarEntry;

/** The libraries inside the jar, extracted to a folder of the user's cache that is named by their content. */
final class Bundle {
    static final String ROOT = Bundle.class.getPackageName().replaceFirst("internal$", "").replace('.', '/');
    static final String FOLDER = ROOT + "native/" + BindgenPlatform.NAME + "/";

    private static List<Path> extracted;

    private Bundle() {}

    /** A jar that holds only one platform's libraries is another module, so only the loader sees into it. */
    private static URL resource(String name) {
        URL own = Bundle.class.getResource("/" + name);
        ClassLoader loader = Bundle.class.getClassLoader();
        return own != null || loader == null ? own : loader.getResource(name);
    }

    /** The files in the order to load them, or none where the jar has no index for this platform. */
    static synchronized List<Path> files() throws IOException {
        if (extracted == null) {
            extracted = resource(FOLDER + "index") == null ? List.of() : extract();
        }
        return extracted;
    }

    private static List<Path> extract() throws IOException {
        List<String> names;
        try (InputStream index = open(FOLDER + "index")) {
            names = new String(index.readAllBytes(), StandardCharsets.UTF_8).lines().filter(n -> !n.isBlank()).toList();
        }
        MessageDigest digest = sha256();
        long[] sizes = new long[names.size()];
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = measure(FOLDER + names.get(i), digest);
            digest.update(("/" + names.get(i) + "/" + sizes[i]).getBytes(StandardCharsets.UTF_8));
        }
        Path folder = extract("native", FOLDER, HexFormat.of().formatHex(digest.digest(), 0, 16), names, sizes);
        return names.stream().map(folder::resolve).toList();
    }

    /** Adds a file to the digest and returns its size. A jar's own checksum saves inflating it at every start. */
    private static long measure(String name, MessageDigest digest) throws IOException {
        URL url = resource(name);
        if (url != null && url.openConnection() instanceof JarURLConnection jar) {
            JarEntry entry = jar.getJarEntry();
            if (entry.getCrc() != -1 && entry.getSize() != -1) {
                digest.update(ByteBuffer.allocate(Long.BYTES).putLong(entry.getCrc()).array());
                return entry.getSize();
            }
        }
        try (InputStream content = new DigestInputStream(open(name), digest)) {
            return content.transferTo(OutputStream.nullOutputStream());
        }
    }

    /** Puts files from the jar's folder {@code source} in one part of the cache, and returns where they are. */
    static Path extract(String part, String source, String digest, List<String> names, long[] sizes)
            throws IOException {
        String key = LibraryInfo.NAME + "-" + digest;
        try {
            return extractTo(cache().resolve("bindgen").resolve(part).resolve(key), source, names, sizes);
        } catch (IOException unwritable) {
            // A service's user may have no home. Nobody else can write to this folder.
            Path folder = Files.createTempDirectory(key);
            folder.toFile().deleteOnExit();
            names.forEach(name -> folder.resolve(name).toFile().deleteOnExit());
            return extractTo(folder, source, names, sizes);
        }
    }

    private static Path cache() throws IOException {
        String chosen = System.getenv(BindgenPlatform.WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        Path folder = chosen != null && Path.of(chosen).isAbsolute()
                ? Path.of(chosen)
                : Path.of(System.getProperty("user.home"), BindgenPlatform.MACOS ? "Library/Caches" : ".cache");
        if (!folder.isAbsolute()) {
            throw new IOException("the user has no home folder");
        }
        return folder;
    }

    /** Each file appears by an atomic rename, so a JVM that starts at the same time sees all of it or none. */
    private static Path extractTo(Path folder, String source, List<String> names, long[] sizes) throws IOException {
        Files.createDirectories(folder);
        for (int i = 0; i < sizes.length; i++) {
            Path file = folder.resolve(names.get(i));
            if (Files.isRegularFile(file) && Files.size(file) == sizes[i]) {
                continue;
            }
            Path partial = Files.createTempFile(folder, ".partial", null);
            try {
                try (InputStream content = open(source + names.get(i));
                        OutputStream out = Files.newOutputStream(partial)) {
                    content.transferTo(out);
                }
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        }
        return folder;
    }

    private static InputStream open(String name) throws IOException {
        InputStream own = Bundle.class.getResourceAsStream("/" + name);
        if (own != null) {
            return own;
        }
        URL url = resource(name);
        if (url == null) {
            throw new IOException("the jar lacks " + name);
        }
        return url.openStream();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every JDK has SHA-256", impossible);
        }
    }
}
