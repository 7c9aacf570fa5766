package ndcore;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import ndcore.raw.C;

/** Where a zoo's files come from. The core decides which to fetch, checks them and keeps them. */
final class ZooSource {
    private static final int MOST_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private interface Copier {
        void copy(String path, OutputStream out, long most) throws IOException;
    }

    private final UnaryOperator<String> address;
    private final Copier copier;

    private ZooSource(UnaryOperator<String> address, Copier copier) {
        this.address = address;
        this.copier = copier;
    }

    static ZooSource at(String location, Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("timeout must be positive, and is " + timeout);
        }
        if (location.matches("(?is)https?://.*")) {
            return server(location, (int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE)));
        }
        if (location.startsWith("classpath:")) {
            return classPath(prefix(location.substring("classpath:".length())));
        }
        Path whole = Path.of(location).toAbsolutePath();
        int mark = location.lastIndexOf("!/");
        if (mark >= 0 && Files.isRegularFile(Path.of(location.substring(0, mark)))) {
            return archive(Path.of(location.substring(0, mark)), prefix(location.substring(mark + 2)));
        }
        return Files.isRegularFile(whole) ? archive(whole, "") : folder(whole);
    }

    int fetch(String path, String destination, long most) {
        try (OutputStream out = Files.newOutputStream(Path.of(destination))) {
            copier.copy(path, out, most);
            return 0;
        } catch (IOException | IllegalArgumentException cause) {
            throw failure("cannot fetch " + address.apply(path), cause);
        }
    }

    static int sha256(String file, byte[] result) {
        try (InputStream plain = Files.newInputStream(Path.of(file));
                DigestInputStream in = new DigestInputStream(plain, MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            System.arraycopy(in.getMessageDigest().digest(), 0, result, 0, result.length);
            return 0;
        } catch (IOException | NoSuchAlgorithmException cause) {
            throw failure("cannot compute the checksum of " + file, cause);
        }
    }

    private static ZooSource folder(Path folder) {
        return new ZooSource(path -> folder.resolve(path).toString(), (path, out, most) -> {
            copy(Files.newInputStream(folder.resolve(path)), out, most);
        });
    }

    private static ZooSource archive(Path file, String prefix) {
        return new ZooSource(path -> file + "!/" + prefix + path, (path, out, most) -> {
            try (ZipFile zip = new ZipFile(file.toFile())) {
                ZipEntry entry = zip.getEntry(prefix + path);
                copy(entry == null ? null : zip.getInputStream(entry), out, most);
            }
        });
    }

    private static ZooSource classPath(String prefix) {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
        return new ZooSource(path -> "classpath:" + prefix + path, (path, out, most) -> {
            copy(loader.getResourceAsStream(prefix + path), out, most);
        });
    }

    private static ZooSource server(String location, int timeoutMillis) {
        String base = location.split("\\?", 2)[0];
        String query = location.substring(base.length());
        UnaryOperator<String> address = path -> base + (base.endsWith("/") ? "" : "/") + path;
        return new ZooSource(address, (path, out, most) -> {
            download(escaped(address.apply(path) + query), timeoutMillis, out, most);
        });
    }

    /** HttpClient has no timeout for a stalled body. HttpURLConnection does not redirect from HTTP to HTTPS itself. */
    private static void download(URI first, int timeoutMillis, OutputStream out, long most) throws IOException {
        URI uri = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            try {
                connection.setInstanceFollowRedirects(false);
                connection.setUseCaches(false);
                connection.setConnectTimeout(timeoutMillis);
                connection.setReadTimeout(timeoutMillis);
                connection.setRequestProperty("Accept", "*/*");
                int status = connection.getResponseCode();
                if (status == HttpURLConnection.HTTP_OK) {
                    long length = connection.getContentLengthLong();
                    long copied = copy(connection.getInputStream(), out, most);
                    if (copied < Math.min(length, most)) {
                        throw new IOException("the connection ended after " + copied + " of " + length + " bytes");
                    }
                    return;
                }
                String next = connection.getHeaderField("Location");
                if (!REDIRECTS.contains(status) || next == null) {
                    throw new IOException("HTTP status " + status);
                }
                String scheme = uri.getScheme();
                uri = uri.resolve(escaped(next));
                if (!"https".equalsIgnoreCase(uri.getScheme()) && !scheme.equalsIgnoreCase(uri.getScheme())) {
                    throw new IOException("refused a redirect to " + uri);
                }
            } finally {
                connection.disconnect();
            }
        }
        throw new IOException("too many redirects");
    }

    /** Escapes spaces and accents, and leaves the escapes that are there. */
    private static URI escaped(String address) {
        StringBuilder text = new StringBuilder();
        for (byte each : address.getBytes(StandardCharsets.UTF_8)) {
            text.append(each > ' ' ? String.valueOf((char) each) : "%%%02X".formatted(each));
        }
        return URI.create(text.toString());
    }

    /** Copies up to {@code most} bytes, and closes the input, which is null for a missing file. */
    private static long copy(InputStream in, OutputStream out, long most) throws IOException {
        if (in == null) {
            throw new NoSuchFileException(null);
        }
        try (in) {
            byte[] buffer = new byte[1 << 16];
            long copied = 0;
            int count;
            while (copied < most && (count = in.read(buffer, 0, (int) Math.min(buffer.length, most - copied))) >= 0) {
                out.write(buffer, 0, count);
                copied += count;
            }
            return copied;
        }
    }

    private static String prefix(String folder) {
        String bare = folder.replaceAll("^/+|/+$", "");
        return bare.isEmpty() ? "" : bare + "/";
    }

    /** The JDK's own exceptions often say what went wrong only by their class. */
    private static IoException failure(String what, Exception cause) {
        String why = cause instanceof NoSuchFileException
                ? "there is no such file"
                : cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
        IoException failure = new IoException("", C.ND_ERROR_IO, what + ": " + why);
        failure.initCause(cause);
        return failure;
    }
}
