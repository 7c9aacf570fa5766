package checks;

import static checks.Suite.fails;
import static checks.Suite.same;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import ndcore.BufferException;
import ndcore.DataType;
import ndcore.IndexException;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Ndcore;
import ndcore.NdcoreException;
import ndcore.ShapeException;
import ndcore.raw.Memory;

/** ndcore as a Java program uses it. */
final class NdcoreChecks {
    /** Where a DLManagedTensorVersioned has its flags and its data, and what the flags are. */
    private static final int FLAGS = 24;
    private static final int DATA = 32;
    private static final long READ_ONLY = 1;
    private static final long COPIED = 2;

    private NdcoreChecks() {}

    static long live() {
        collectUntil(() -> Ndcore.memoryInUse() == 0);
        return Ndcore.memoryInUse();
    }

    private static boolean collectUntil(BooleanSupplier done) {
        for (int i = 0; i < 200 && !done.getAsBoolean(); i++) {
            collect();
        }
        return done.getAsBoolean();
    }

    private static void collect() {
        System.gc();
        java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
    }

    private static ByteBuffer direct(int size) {
        return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
    }

    private static void is(NDArray array, DataType dtype, long... shape) {
        same(dtype, array.getDataType());
        same(shape, array.getShape());
    }

    public static void scalarsOfEveryPrimitive() {
        try (NDManager manager = NDManager.newBaseManager()) {
            is(manager.create(true), DataType.BOOL);
            is(manager.create((byte) 1), DataType.INT8);
            is(manager.create((short) 1), DataType.INT16);
            is(manager.create(1), DataType.INT32);
            is(manager.create(1f), DataType.FLOAT32);
            same(Long.MIN_VALUE, manager.create(Long.MIN_VALUE).getLong());
            same(0.1, manager.create(0.1).getDouble());
        }
    }

    public static void arraysOfEveryPrimitiveComeBack() {
        try (NDManager manager = NDManager.newBaseManager()) {
            same(new boolean[] {true, false}, manager.create(new boolean[] {true, false}).toBooleanArray());
            same(new byte[] {-128, 127}, manager.create(new byte[] {-128, 127}).toByteArray());
            same(new short[] {-300, 300}, manager.create(new short[] {-300, 300}).toShortArray());
            same(new int[] {1 << 30, -1}, manager.create(new int[] {1 << 30, -1}).toIntArray());
            same(new long[] {1L << 62, -1}, manager.create(new long[] {1L << 62, -1}).toLongArray());
            same(new float[] {Float.NaN, -0f}, manager.create(new float[] {Float.NaN, -0f}).toFloatArray());
            same(new double[] {1, 2}, manager.create(new int[] {1, 2}).toDoubleArray());
            same(new float[0], manager.create(new float[0]).toFloatArray());
            int[] large = IntStream.range(0, 3_000_000).toArray();
            same(large, manager.create(large, 1000, 3000).toIntArray());
        }
    }

    public static void nestedArraysKeepTheirShape() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray cube = manager.create(new short[][][] {{{1, 2}, {3, 4}, {5, 6}}});
            is(cube, DataType.INT16, 1, 3, 2);
            same(new short[] {1, 3, 5, 2, 4, 6}, cube.transpose().toShortArray());
            is(manager.create(new double[2][3], 3, 2), DataType.FLOAT64, 3, 2);
            is(manager.create(new float[2][0]), DataType.FLOAT32, 2, 0);
            fails(IllegalArgumentException.class, "ragged", () -> manager.create(new int[][] {{1}, {2, 3}}));
            fails(IllegalArgumentException.class, "java.lang.String", () -> manager.create(new String[] {"1"}));
            fails(NullPointerException.class, "", () -> manager.create(new int[][] {{1}, null}));
            fails(ShapeException.class, "[2, 2]", () -> manager.create(new int[3], 2, 2));
            fails(ShapeException.class, "", () -> manager.create(new int[0], 1L << 32, 1L << 32));
            fails(ShapeException.class, "", () -> manager.create(new int[1], -1, -1));
        }
    }

    public static void buffersAreCopiedFromTheirPosition() {
        try (NDManager manager = NDManager.newBaseManager()) {
            DoubleBuffer swapped = ByteBuffer.allocateDirect(24).asDoubleBuffer();
            swapped.put(new double[] {1, 2, 3}).position(1);
            same(new double[] {2, 3}, manager.create(swapped).toDoubleArray());
            same(1, swapped.position());
            is(manager.create(FloatBuffer.allocate(6), 2, 3), DataType.FLOAT32, 2, 3);
            is(manager.create(FloatBuffer.allocate(6), DataType.COMPLEX64), DataType.COMPLEX64, 3);
            same(255, manager.create(ByteBuffer.wrap(new byte[] {-1}), DataType.UINT8).getInt(0));
            same(7f, manager.create(direct(4).putFloat(0, 7), DataType.FLOAT32).getFloat(0));
            Class<IllegalArgumentException> refused = IllegalArgumentException.class;
            fails(refused, "nativeOrder", () -> manager.create(ByteBuffer.allocate(4), DataType.FLOAT32));
            fails(refused, "whole number", () -> manager.create(direct(5), DataType.FLOAT32));
            fails(refused, "CharBuffer", () -> manager.create(CharBuffer.allocate(1)));
            fails(refused, "neither 0 nor 1", () -> manager.create(ByteBuffer.wrap(new byte[] {2}), DataType.BOOL));
        }
    }

    public static void arithmeticReadsAsInDjl() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray a = manager.create(new float[] {1, 2, 3, 4, 5, 6}, 2, 3);
            same(new float[] {7, 9, 11}, a.add(manager.ones(2, 3)).sum(0).toFloatArray());
            is(a.mul(2.5).sub(1), DataType.FLOAT32, 2, 3);
            same(21f, a.sum(0, 1).getFloat());
            is(manager.zeros(2, 3).reshape(3, 2), DataType.FLOAT64, 3, 2);
            same(new long[] {0, 2, 4}, manager.arange(0, 6, 2).toLongArray());
            fails(ShapeException.class, "add", () -> a.add(manager.zeros(4)));
        }
    }

    public static void indexing() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray a = manager.create(new int[][] {{0, 1, 2, 3}, {4, 5, 6, 7}});
            same(new int[] {1, 3, 5, 7}, a.get(":, 1::2").toIntArray());
            same(new int[] {4, 5, 6, 7}, a.get(-1).toIntArray());
            same(new int[] {6, 7}, a.get(a.gt(5)).toIntArray());
            same(List.of(6, 7f, false), List.of(a.getInt(1, 2), a.getFloat(-1, -1), a.getBoolean(0, 0)));
            a.set("0, 1:", 9);
            a.get(":, 0").set(new int[] {-1, -2});
            same(new int[] {-1, 9, 9, 9, -2, 5, 6, 7}, a.toIntArray());
            fails(IndexException.class, "", () -> a.getInt(2, 0));
            fails(NdcoreException.class, "", () -> a.getInt(0));
            fails(ShapeException.class, "", () -> a.set(new int[7]));
        }
    }

    public static void readingNeedsNoManager() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray a = manager.create(new int[][] {{1, 2}, {3, 4}}).transpose();
            manager.cap();
            a.set(new int[] {5, 6, 7, 8});
            same(List.of(6f, 7f), List.of(a.getFloat(0, 1), a.toFloatArray()[2]));
            fails(IllegalStateException.class, "NDManager is capped", () -> manager.create(new int[100]));
        }
    }

    public static void text() {
        NDArray a;
        try (NDManager manager = NDManager.newBaseManager()) {
            a = manager.create(new float[][] {{1, 2.5f}, {-3, 4}});
            same("[[ 1.   2.5]\n [-3.   4. ]]", a.toString());
        }
        same("NDArray(closed)", a.toString());
        fails(IllegalStateException.class, "NDArray is closed", a::toFloatArray);
    }

    public static void aViewOfABufferKeepsTheArraysMemory() {
        FloatBuffer view;
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray a = manager.create(new float[1000]);
            view = a.toByteBuffer().slice().order(ByteOrder.nativeOrder()).asFloatBuffer().put(3, 7);
            same(7f, a.getFloat(3));
            same(true, a.get("::2").toByteBuffer().isReadOnly());
            same(0, a.get(":0").toByteBuffer().capacity());
        }
        for (int i = 0; i < 5; i++) {
            collect();
        }
        same(true, Ndcore.memoryInUse() >= 4000);
        same(7f, view.get(3));
        Reference.reachabilityFence(view);
    }

    public static void anArrayKeepsItsBufferUntilAnotherThreadFreesIt() throws InterruptedException {
        try (NDManager manager = NDManager.newBaseManager()) {
            ByteBuffer buffer = direct(16);
            WeakReference<ByteBuffer> watched = new WeakReference<>(buffer);
            NDArray a = manager.wrap(buffer.asFloatBuffer(), 2, 2);
            a.set("1, 0", 5);
            same(5f, buffer.getFloat(8));
            NDArray row = a.get(1);
            a.close();
            buffer = null;
            collect();
            same(List.of(false, 5f), List.of(watched.refersTo(null), row.getFloat(0)));
            Thread other = new Thread(row::close);
            other.start();
            other.join();
            same(true, collectUntil(() -> watched.refersTo(null)));
        }
    }

    public static void wrappingRefusesWhatCannotBeShared() {
        try (NDManager manager = NDManager.newBaseManager()) {
            Class<IllegalArgumentException> refused = IllegalArgumentException.class;
            fails(refused, "not direct", () -> manager.wrap(FloatBuffer.allocate(1)));
            fails(refused, "native order", () -> manager.wrap(ByteBuffer.allocateDirect(4).asFloatBuffer()));
            fails(BufferException.class, "aligned", () -> manager.wrap(direct(5).position(1), DataType.FLOAT32));
            fails(ShapeException.class, "", () -> manager.wrap(direct(4), 5));
            is(manager.wrap(direct(0), DataType.INT32), DataType.INT32, 0);
            NDArray frozen = manager.wrap(direct(4).asReadOnlyBuffer());
            fails(BufferException.class, "", () -> frozen.set("0", 1));
            same(true, frozen.toByteBuffer().isReadOnly());
        }
    }

    public static void dlpackSharesOrCopiesAsAsked() {
        try (NDManager manager = NDManager.newBaseManager()) {
            ByteBuffer buffer = direct(4);
            NDArray a = manager.wrap(buffer);
            long shared = a.toDlpack();
            long copied = a.toDlpack(1, true);
            same(1, Memory.getInt(shared));
            same(List.of(0L, COPIED), List.of(Memory.getLong(shared + FLAGS), Memory.getLong(copied + FLAGS)));
            same(Memory.address(buffer), Memory.getLong(shared + DATA));
            List<NDArray> arrays = List.of(
                    manager.fromDlpack(shared),
                    manager.fromDlpack(a.toDlpack(0, null), 0, false),
                    manager.fromDlpack(copied),
                    manager.fromDlpack(a.toDlpack(), 1, true));
            a.close();
            buffer.put(0, (byte) 9);
            same(List.of(9, 9, 0, 0), arrays.stream().map(each -> each.getInt(0)).toList());
        }
    }

    public static void dlpackHonoursReadOnly() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray frozen = manager.wrap(direct(4).asReadOnlyBuffer());
            long tensor = frozen.toDlpack();
            same(READ_ONLY, Memory.getLong(tensor + FLAGS));
            NDManager closed = manager.newSubManager();
            closed.close();
            fails(IllegalStateException.class, "closed", () -> closed.fromDlpack(tensor));
            same(true, manager.fromDlpack(tensor).isReadonly());
            fails(BufferException.class, "", () -> frozen.toDlpack(0, false));
            same(false, manager.fromDlpack(frozen.toDlpack(0, null), 0, null).isReadonly());
            fails(NdcoreException.class, "", () -> manager.fromDlpack(0));
        }
    }

    public static void threadsShareOneManager() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray one = manager.create(1L);
            long total = IntStream.range(0, 20_000).parallel().mapToLong(i -> {
                try (NDArray sum = one.add(i)) {
                    return sum.getLong();
                }
            }).sum();
            same(20_000L * 20_001 / 2, total);
        }
    }
}
