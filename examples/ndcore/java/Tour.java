import java.util.Locale;
import ndcore.Fft;
import ndcore.Linalg;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Random;

/** A short tour of ndcore. It prints the same numbers in each language. */
public final class Tour {
    private Tour() {}

    public static void main(String[] arguments) {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray a = manager.create(new double[][] {{4, 1, 2}, {1, 3, 0}, {2, 0, 5}});
            NDArray b = a.mul(2).add(manager.create(new double[] {10, 20, 30}));
            show("broadcast", b);
            show("indexed", b.get("1:, ::2"));
            show("sums", b.sum(0));

            Random.seed(7);
            NDArray noise = manager.randomNormal(3);
            show("noise", noise);
            show("solved", Linalg.solve(a, noise));
            show("spectrum", Fft.fft(b.get(0)).abs());
        }
    }

    private static void show(String label, NDArray array) {
        StringBuilder line = new StringBuilder(label);
        for (double value : array.toDoubleArray()) {
            line.append(String.format(Locale.ROOT, " %.6f", value));
        }
        System.out.println(line);
    }
}
