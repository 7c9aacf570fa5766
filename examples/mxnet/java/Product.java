import java.util.Arrays;
import java.util.List;
import mxnet.Manager;
import mxnet.Mxnet;
import mxnet.MxnetException;
import mxnet.NDArray;
import mxnet.Operator;

/** Multiplies two matrices with MXNet, and then two whose shapes do not fit. */
public final class Product {
    private Product() {}

    public static void main(String[] args) {
        try (Manager manager = Manager.newBaseManager()) {
            NDArray left = manager.ndArrayCreate(new int[] {2, 3});
            left.copyFrom(new float[] {1, 2, 3, 4, 5, 6});
            NDArray right = manager.ndArrayCreate(new int[] {2, 3});
            right.copyFrom(new float[] {1, 0, 2, 0, 1, 0.5f});

            Operator dot = Mxnet.operators().stream()
                    .filter(each -> each.name().equals("dot"))
                    .findFirst()
                    .orElseThrow();
            NDArray product = dot.invoke(List.of(left, right), List.of("transpose_b"), List.of("True")).get(0);

            float[] values = new float[4];
            product.copyTo(values);
            System.out.println(Arrays.toString(product.shape()) + " " + Arrays.toString(values));

            try {
                dot.invoke(List.of(left, right), List.of(), List.of());
            } catch (MxnetException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }
}
