import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import zstd.CompressionDictionary;
import zstd.CompressionParameter;
import zstd.Compressor;
import zstd.Decompressor;
import zstd.EndDirective;
import zstd.Manager;
import zstd.ResetDirective;
import zstd.Zstd;
import zstd.ZstdException;

/** Calls two contexts in a seeded random order, which zstd forbids, and then makes a round trip with them. */
public final class Interleave {
    private Interleave() {}

    public static void main(String[] args) {
        Random random = new Random(1);
        byte[] data = new byte[300_000];
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) random.nextInt(7);
        }
        byte[] room = new byte[400_000];
        int frameSize = (int) Zstd.compress(room, data);
        byte[] frame = Arrays.copyOf(room, frameSize);
        try (Manager manager = Manager.newBaseManager()) {
            Compressor packer = manager.createCCtx();
            Decompressor unpacker = manager.createDCtx();
            CompressionDictionary dictionary = manager.createCDict(Arrays.copyOf(data, 5000));
            ByteBuffer packed = ByteBuffer.wrap(frame);
            int failures = 0;
            for (int step = 0; step < 1500; step++) {
                byte[] in = Arrays.copyOf(data, 1 << random.nextInt(19));
                byte[] out = new byte[1 << random.nextInt(20)];
                try {
                    switch (random.nextInt(12)) {
                        case 0, 1, 2 -> packer.compressStream2(
                                ByteBuffer.wrap(out), ByteBuffer.wrap(in), EndDirective.of(random.nextInt(3)));
                        case 3 -> packer.compressCCtx(out, in);
                        case 4 -> packer.compress2(out, in);
                        case 5 -> packer.compressUsingCDict(out, in, dictionary);
                        case 6 -> packer.refPrefix(in);
                        case 7 -> packer.loadDictionary(in);
                        case 8 -> packer.setParameter(CompressionParameter.COMPRESSION_LEVEL, random.nextInt(5));
                        case 9 -> unpacker.decompressDCtx(out, frame);
                        default -> unpacker.decompressStream(
                                ByteBuffer.wrap(out), packed.hasRemaining() ? packed : packed.rewind());
                    }
                } catch (ZstdException e) {
                    failures++;
                    packed.rewind();
                }
            }
            packer.reset(ResetDirective.SESSION_AND_PARAMETERS);
            byte[] again = new byte[data.length];
            int size = (int) packer.compress2(room, data);
            unpacker.decompressDCtx(again, Arrays.copyOf(room, size));
            System.out.println((failures > 0) + " " + Arrays.equals(again, data));
        }
    }
}
