package checks;

import static checks.Suite.fails;
import static checks.Suite.same;

import algebra.Algebra;
import algebra.Bfloat16Tensor1;
import algebra.BoolTensor1;
import algebra.Bounds;
import algebra.Float16Tensor1;
import algebra.Float32Tensor0;
import algebra.Float32Tensor1;
import algebra.Float32Tensor2;
import algebra.Float64Tensor2;
import algebra.Int32Tensor1;
import algebra.Int64Tensor2;
import algebra.Model;
import algebra.Outputs;
import algebra.Side;
import algebra.Stats;
import algebra.Tensor;
import algebra.ValueException;
import algebra.Vector;
import algebra.Workspace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.List;

/** Numbers for handles, short lists, properties, modules and tensors. */
final class AlgebraChecks {
    private AlgebraChecks() {}

    static long live() {
        return Algebra.live();
    }

    private static void holds(Vector vector, double... values) {
        same(values, vector.values());
    }

    public static void numbersStandForHandles() {
        try (Workspace workspace = Workspace.newBaseManager()) {
            Vector x = workspace.of(1, 2, 3);
            holds(x.add(1), 2, 3, 4);
            holds(x.mul(2.5), 2.5, 5, 7.5);
            holds(x.sub(1), 0, 1, 2);
            holds(x.scale(), 2, 4, 6);
            holds(x.clip(2), 2, 2, 3);
            holds(x.clip(null, 2), 1, 2, 2);
            holds(x.clip(2, 2.5), 2, 2, 2.5);
            holds(x.clip(1.5, workspace.of(2)), 1.5, 2, 2);
            same(10L, live());
        }
    }

    public static void aTemporaryNeedsNoManager() {
        try (Workspace workspace = Workspace.newBaseManager()) {
            Vector x = workspace.of(1, 2);
            try (Workspace scope = workspace.scope()) {
                scope.cap();
                x.addInplace(10);
                fails(IllegalStateException.class, "Workspace is capped", () -> x.add(1));
            }
            holds(x, 11, 12);
            same(workspace, x.add(1).getManager());
            x.close();
            fails(IllegalStateException.class, "Vector is closed", () -> x.add(1));
            same(1L, live());
        }
    }

    public static void propertiesAndAliases() {
        try (Vector x = Vector.create(new double[] {4, 5}); Vector square = x.times(x)) {
            same(List.of(2L, 2L, 2L, false), List.of(x.size(), x.getSize(), x.length(), x.isEmpty()));
            same(new double[] {16, 25}, square.getValues());
        }
    }

    public static void shortListsAndDefaults() {
        try (Workspace workspace = Workspace.newBaseManager()) {
            Vector x = workspace.of(1, 2, 4, 8);
            same(List.of(15.0, 4.0, 3.0, 0.0),
                    List.of(x.sum(), x.sum(2), x.sum(new long[] {0, 1}), x.sum(new long[0])));
            same(List.of(104.0, 15.5), List.of(x.sum(2, 100), x.sum(null, 0.5)));
            holds(x.take(), 4, 8);
            holds(x.take(0), 1);
            holds(x.take(3, 0, 1), 8, 1, 2);
            same(List.of(2.0, 4.0, 2.0, 8.0),
                    List.of(x.end(), x.end(Side.RIGHT), x.end(Side.RIGHT, 2), x.end(Side.RIGHT, null)));
            holds(workspace.of());
            holds(Vector.concat(x.take(0), x.take(3)), 1, 8);
            holds(workspace.concat(List.of(x.take(0), x.take(3)), true), 8, 1);
            fails(NullPointerException.class, "an element of vectors", () -> Vector.concat(x, null));
        }
    }

    public static void modulesAreClasses() {
        try (Vector x = Vector.of(-1, 5)) {
            same(List.of(2.0, 6.0, new Bounds(-1, 5)), List.of(Stats.mean(x), Stats.sum(x), Stats.bounds(x)));
        }
        try (Vector empty = Vector.of()) {
            fails(ValueException.class, "", () -> Stats.mean(empty));
        }
    }

    public static void aModelReadsItsDataAndGivesARecord() {
        try (Model model = Model.create()) {
            Float32Tensor2 x = Float32Tensor2.of(new float[][] {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 1, 1}});
            Outputs outputs = model.run(x, BoolTensor1.of(new boolean[] {true, true, true, false}));
            float[] scores = outputs.scores().toArray();
            same(0f, scores[3]);
            same(model.total().total().get(), (double) scores[0] + scores[1] - scores[2]);
            same(true, scores[0] != 0 && outputs.scores().buffer().isDirect());
            same(Int64Tensor2.of(new long[] {2, 2}, 1, 2), outputs.found());
            Outputs none = model.run(Float32Tensor2.allocate(0, 3), BoolTensor1.allocate(0));
            same("float32[0] int64[0, 2]", none.scores() + " " + none.found());
        }
    }

    public static void sizesAreCheckedBeforeTheCall() {
        try (Model model = Model.create()) {
            Class<IllegalArgumentException> refused = IllegalArgumentException.class;
            fails(refused, "axis 0 of mask has size 5, but batch (axis 0 of x) is 7",
                    () -> model.run(Float32Tensor2.allocate(7, 3), BoolTensor1.allocate(5)));
            fails(refused, "4", () -> model.run(Float32Tensor2.allocate(1, 4), BoolTensor1.allocate(1)));
            BoolTensor1 notBoolean = BoolTensor1.of(ByteBuffer.wrap(new byte[] {2}), 1);
            fails(refused, "neither 0 nor 1", () -> model.run(Float32Tensor2.allocate(1, 3), notBoolean));
            fails(refused, "pairs", () -> Tensor.accumulate(Int32Tensor1.allocate(2), Int32Tensor1.allocate(3)));
            fails(refused, "", () -> Tensor.eye(-1));
            fails(refused, "", () -> Tensor.eye(1L << 20));
            fails(refused, "has 6 elements, not 5", () -> Float32Tensor2.of(new float[5], 2, 3));
            fails(refused, "ragged", () -> Float32Tensor2.of(new float[][] {{1}, {2, 3}}));
            fails(IndexOutOfBoundsException.class, "[0, 3]", () -> Float32Tensor2.allocate(2, 3).get(0, 3));
        }
    }

    public static void tensorsOfEveryKind() {
        Float64Tensor2 a = Float64Tensor2.of(new double[][] {{1, 2, 3}, {4, 5, 6}});
        Float64Tensor2 product = Tensor.matmul(a, Float64Tensor2.of(new double[] {1, 10, 100}, 3, 1));
        same(Float64Tensor2.of(new double[][] {{321}, {654}}), product);
        same(new byte[] {1, 0, 0, 1}, Tensor.eye(2).toArray());
        Bfloat16Tensor1 narrow = Tensor.narrow(Float32Tensor1.of(new float[] {0.5f}), Float32Tensor0.of(2));
        same((short) 0x3f80, narrow.get(0));
        same(new boolean[] {false, true},
                Tensor.signs(Float16Tensor1.of(new short[] {0x3c00, (short) 0xbc00})).toArray());
    }

    public static void cWritesToEveryKindOfBuffer() {
        List<IntBuffer> buffers = new ArrayList<>(List.of(IntBuffer.allocate(3)));
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            buffers.add(ByteBuffer.allocateDirect(12).order(order).asIntBuffer());
        }
        Int32Tensor1 pairs = Int32Tensor1.of(new int[] {1, 2, 3, 4});
        for (IntBuffer buffer : buffers) {
            Tensor.accumulate(Int32Tensor1.of(buffer.put(1, 10).position(1), 2), pairs);
            same(List.of(0, 13, 7), List.of(buffer.get(0), buffer.get(1), buffer.get(2)));
            Int32Tensor1 frozen = Int32Tensor1.of(buffer.asReadOnlyBuffer(), 2);
            fails(ReadOnlyBufferException.class, "", () -> Tensor.accumulate(frozen, pairs));
        }
    }
}
