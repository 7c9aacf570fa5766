import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import zstd.CompressionParameter;
import zstd.Compressor;
import zstd.Decompressor;
import zstd.EndDirective;
import zstd.Manager;
import zstd.Zstd;

/** Compresses and decompresses files: {@code Squeeze (pack|unpack|stream-pack|stream-unpack) FROM TO}. */
public final class Squeeze {
    private Squeeze() {}

    public static void main(String[] args) throws IOException {
        Path from = Path.of(args[1]);
        Path to = Path.of(args[2]);
        switch (args[0]) {
            case "pack" -> Files.write(to, pack(Files.readAllBytes(from)));
            case "unpack" -> Files.write(to, unpack(Files.readAllBytes(from)));
            case "stream-pack" -> stream(from, to, Squeeze::pack);
            case "stream-unpack" -> stream(from, to, Squeeze::unpack);
            default -> throw new IllegalArgumentException("there is no command " + args[0]);
        }
    }

    private static byte[] pack(byte[] data) {
        byte[] packed = new byte[Math.toIntExact(Zstd.compressBound(data.length))];
        return Arrays.copyOf(packed, (int) Zstd.compress(packed, data));
    }

    /** Needs a frame that states its size, as one that was packed in one shot does. */
    private static byte[] unpack(byte[] packed) {
        byte[] data = new byte[Math.toIntExact(Zstd.getFrameContentSize(packed).orElseThrow())];
        Zstd.decompress(data, packed);
        return data;
    }

    // Direct buffers pass to C without a copy, and each call advances their positions.
    private static void pack(Manager manager, FileChannel from, FileChannel to) throws IOException {
        Compressor compressor = manager.createCCtx();
        compressor.setParameter(CompressionParameter.CHECKSUM_FLAG, 1);
        ByteBuffer input = ByteBuffer.allocateDirect(1 << 16);
        ByteBuffer output = ByteBuffer.allocateDirect(1 << 16);
        while (from.read(input.clear()) >= 0) {
            for (input.flip(); input.hasRemaining(); drain(output, to)) {
                compressor.compressStream2(output, input, EndDirective.CONTINUE);
            }
        }
        long unwritten;
        do {
            unwritten = compressor.compressStream2(output, input.limit(0), EndDirective.END);
            drain(output, to);
        } while (unwritten > 0);
    }

    private static void unpack(Manager manager, FileChannel from, FileChannel to) throws IOException {
        Decompressor decompressor = manager.createDCtx();
        ByteBuffer input = ByteBuffer.allocateDirect(1 << 16);
        ByteBuffer output = ByteBuffer.allocateDirect(1 << 16);
        long wanted = 0;
        while (from.read(input.clear()) >= 0) {
            // zstd leaves a frame's last byte unread until it has written all of the frame.
            for (input.flip(); input.hasRemaining(); drain(output, to)) {
                wanted = decompressor.decompressStream(output, input);
            }
        }
        if (wanted > 0) {
            throw new EOFException("the file ends in the middle of a frame");
        }
    }

    private interface Job {
        void run(Manager manager, FileChannel from, FileChannel to) throws IOException;
    }

    private static void stream(Path from, Path to, Job job) throws IOException {
        try (Manager manager = Manager.newBaseManager();
                FileChannel source = FileChannel.open(from);
                FileChannel sink = FileChannel.open(
                        to,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.TRUNCATE_EXISTING)) {
            job.run(manager, source, sink);
        }
    }

    private static void drain(ByteBuffer output, FileChannel to) throws IOException {
        for (output.flip(); output.hasRemaining(); ) {
            to.write(output);
        }
        output.clear();
    }
}
