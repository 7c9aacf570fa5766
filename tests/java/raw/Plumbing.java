import constructs.internal.Scratch;
import constructs.internal.Upcall;
import constructs.raw.*;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Memory access, the scratch stack and upcall stubs. The JDK's encoders and arraycopy are the oracles. */
final class Plumbing {
    private static final Allocator HEAP = new Allocator();

    private Plumbing() {}

    static void arraysOfEveryPrimitive() {
        long at = HEAP.allocate(64) + 1;
        Memory.write(at, new long[] {9, 0x0807060504030201L, -1}, 1, 2);
        byte[] bytes = new byte[3];
        short[] shorts = new short[2];
        char[] chars = new char[2];
        int[] ints = new int[3];
        boolean[] truths = new boolean[2];
        Memory.read(at, bytes, 1, 2);
        Memory.read(at, shorts, 0, 2);
        Memory.read(at, chars, 0, 2);
        Memory.read(at, ints, 0, 3);
        Memory.read(at + 15, truths, 0, 2);
        Check.equal(new Object[] {bytes, shorts, chars, ints, truths}, new Object[] {
            new byte[] {0, 1, 2}, new short[] {0x201, 0x403}, new char[] {0x201, 0x403},
            new int[] {0x04030201, 0x08070605, -1}, new boolean[] {true, false}});
        Memory.write(at, new float[] {1.5f, -2}, 0, 2);
        Check.equal(Memory.getFloat(at + 4), -2f);
        Check.fails(IndexOutOfBoundsException.class, "", () -> Memory.read(at, ints, 1, 3));
    }

    static void overlappingCopies() {
        Random random = new Random(1);
        byte[] model = new byte[400_000];
        byte[] actual = new byte[model.length];
        random.nextBytes(model);
        long at = HEAP.bytes(model);
        for (int round = 0; round < 200; round++) {
            int size = random.nextInt(round % 2 == 0 ? 300 : 300_000);
            int from = random.nextInt(100_000);
            int to = random.nextInt(100_000);
            System.arraycopy(model, from, model, to, size);
            Memory.copy(at + from, at + to, size);
            Arrays.fill(model, from, from + size / 64 + round, (byte) round);
            Memory.fill(at + from, size / 64 + round, (byte) round);
            Memory.read(at, actual, 0, actual.length);
            Check.equal(actual, model);
        }
    }

    static void accessAcrossAGibibyteBoundary() {
        long block = Memory.malloc((1L << 30) + 64);
        long boundary = (block + 16 + (1L << 30)) & -(1L << 30);
        Memory.putLong(boundary - 3, 0x41424344454647L);
        Check.equal(List.of(Memory.getString(boundary - 3), Memory.getByte(boundary)), List.of("GFEDCBA", (byte) 'D'));
        Memory.free(block);
    }

    static void directBuffersOfAnyElementType() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(64);
        long start = Memory.address(bytes);
        Check.equal(Memory.address(bytes.asDoubleBuffer().position(3)) - start, 24L);
        Check.equal(Memory.address(bytes.asFloatBuffer().position(3).asReadOnlyBuffer()) - start, 12L);
        Check.equal(Memory.address(bytes.position(2).asCharBuffer().position(3)) - start, 8L);
        Memory.buffer(start, 8).putInt(4, 77);
        Check.equal(Memory.getInt(start + 4), 77);
        Check.fails(IllegalArgumentException.class, "direct", () -> Memory.address(ByteBuffer.allocate(1)));
    }

    static void stringsEncodeAsTheJdkDoes() {
        Random random = new Random(2);
        int[] limits = {0x7F, 0x80, 0x800, 0xFFFF, 0x10FFFF};
        for (int round = 0; round < 1500; round++) {
            int count = round % 100 == 0 ? 20_000 : round % 300;
            int[] points = random.ints(count, 1, limits[round / 300] + 1).toArray();
            String text = new String(points, 0, count);
            byte[] expected = text.getBytes(StandardCharsets.UTF_8);
            try (Scratch scratch = Scratch.open()) {
                long at = scratch.utf8(text);
                Check.equal(List.of(scratch.length(), C.case_length(at)), List.of(0L + expected.length, 0L + expected.length));
                byte[] actual = new byte[expected.length];
                Memory.read(at, actual, 0, actual.length);
                Check.equal(actual, expected);
                Check.equal(Memory.getString(at), new String(expected, StandardCharsets.UTF_8));
                Check.equal(Memory.getUtf16(scratch.utf16(text)), text);
            }
        }
    }

    /** One odd sequence at each place, then the widest text around the size at which the encoder changes. */
    static void oddCharactersEncodeAnywhere() {
        for (String odd : List.of("\u00e9", "\u0141", "\u0100", "\ud83d", "\ude00", "\ud83d\ud83d\ude00\ude00")) {
            for (int i = 0; i < 60; i++) {
                encodes("a".repeat(i) + odd + "b".repeat(i % 11));
            }
        }
        for (int count = 250; count < 260; count++) {
            encodes("\u20ac".repeat(count));
        }
    }

    private static void encodes(String text) {
        try (Scratch scratch = Scratch.open()) {
            long at = scratch.utf8(text);
            scratch.utf8("the next argument");
            byte[] actual = new byte[(int) C.case_length(at)];
            Memory.read(at, actual, 0, actual.length);
            Check.equal(actual, text.getBytes(StandardCharsets.UTF_8));
        }
    }

    static void nulNeedsALength() {
        try (Scratch scratch = Scratch.open()) {
            for (int i = 0; i < 300; i++) {
                String text = "a".repeat(i) + "\0" + "b".repeat(i % 3);
                Check.fails(IllegalArgumentException.class, "index " + i, () -> scratch.utf8(text));
            }
            Check.fails(IllegalArgumentException.class, "index 1", () -> scratch.utf16("a\0b"));
            Check.equal(Memory.getString(scratch.countedUtf8("a\0b"), scratch.length()), "a\0b");
            Check.equal(Memory.getString(scratch.utf8(null)), null);
            Check.fails(IllegalArgumentException.class, "allocate", () -> scratch.allocate(-1, 1));
        }
    }

    private static final long DESCEND = Upcall.stub(MethodHandles.lookup(), "descend", "(I)I");

    /** Each level keeps a value in its frame while C calls back into the next, well past the stack's size. */
    private static int descend(int depth) {
        try (Scratch scratch = Scratch.open()) {
            long slot = scratch.slot();
            long block = scratch.allocate(1000, 64);
            Check.equal(List.of(Memory.getLong(slot), Memory.getLong(block + 992), block % 64), List.of(0L, 0L, 0L));
            Memory.putLong(slot, depth);
            Memory.putInt(block + 992, depth);
            int below = depth == 0 ? 0 : C.case_apply(DESCEND, depth - 1);
            return below + Memory.getInt(slot) + Memory.getInt(block + 992);
        }
    }

    static void scratchSurvivesReentry() {
        Check.equal(List.of(descend(30), descend(30)), List.of(930, 930));
    }

    static void aClosedAllocatorRefuses() {
        Allocator allocator = new Allocator();
        allocator.close();
        allocator.close();
        Check.fails(IllegalStateException.class, "closed", () -> allocator.allocate(1));
    }
}
