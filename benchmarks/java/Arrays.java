import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.function.Supplier;
import ndcore.DataType;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Ndcore;

/** Times the operations of array_cases.py. Each line of input is a request, and gets a line in reply. */
public final class Arrays implements AutoCloseable {
    private final NDManager manager = NDManager.newBaseManager();
    private final NDArray a, b, row, column, flat, turned, aT, bT, narrow, four, alternate, mask;

    private Arrays(Path file) {
        try (NDArray pair = manager.load(file)) {
            a = pair.get("0").copy();
            b = pair.get("1").copy();
        }
        row = b.get("0, :");
        column = b.get(":, :1").copy();
        flat = a.reshape(-1);
        turned = b.reshape(a.shape()[1], a.shape()[0]);
        aT = a.transpose();
        bT = turned.transpose();
        narrow = a.reshape(-1, 4);
        four = b.get("0, :4");
        alternate = a.get(":, ::2");
        mask = a.gt(b);
    }

    private Supplier<NDArray> operation(String name) {
        DataType other = a.dtype() == DataType.FLOAT32 ? DataType.FLOAT64 : DataType.FLOAT32;
        return switch (name) {
            case "a + b" -> () -> a.add(b);
            case "a * 2.5" -> () -> a.mul(2.5);
            case "a / b" -> () -> a.div(b);
            case "a > b" -> () -> a.gt(b);
            case "maximum(a, b)" -> () -> a.maximum(b);
            case "where(mask, a, b)" -> () -> mask.where(a, b);
            case "sqrt(a)" -> () -> a.sqrt();
            case "astype(a, other float)" -> () -> a.astype(other);
            case "exp(a)" -> () -> a.exp();
            case "log(a)" -> () -> a.log();
            case "sin(a)" -> () -> a.sin();
            case "tanh(a)" -> () -> a.tanh();
            case "a ** b" -> () -> a.pow(b);
            case "a + row" -> () -> a.add(row);
            case "a * column" -> () -> a.mul(column);
            case "rows of 4 + row" -> () -> narrow.add(four);
            case "a + b.T" -> () -> a.add(bT);
            case "a.T * 2.5" -> () -> aT.mul(2.5);
            case "a[:, ::2] * 2.5" -> () -> alternate.mul(2.5);
            case "sum(a)" -> () -> a.sum();
            case "sum(a, 0)" -> () -> a.sum(0);
            case "sum(a, 1)" -> () -> a.sum(1);
            case "max(a, 0)" -> () -> a.max(0);
            case "max(a, 1)" -> () -> a.max(1);
            case "argmax(a, 1)" -> () -> a.argmax(1);
            case "var(a, 1)" -> () -> a.var(1);
            case "cumulative_sum(a, 1)" -> () -> a.cumulativeSum(1);
            case "sort(flat)" -> () -> flat.sort();
            case "matmul" -> () -> a.matmul(turned);
            default -> throw new IllegalArgumentException("there is no operation " + name);
        };
    }

    private static double seconds(Supplier<NDArray> operation, int calls) {
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            operation.get().close();
        }
        return (System.nanoTime() - start) * 1e-9;
    }

    private static double total(Supplier<NDArray> operation) {
        try (NDArray result = operation.get();
                NDArray wide = result.astype(DataType.FLOAT64);
                NDArray sum = wide.sum()) {
            return sum.toFloat();
        }
    }

    @Override
    public void close() {
        manager.close();
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        Arrays operands = null;
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\t");
            double reply = 0;
            switch (words[0]) {
                case "load" -> {
                    if (operands != null) {
                        operands.close();
                    }
                    operands = new Arrays(Path.of(words[1]));
                }
                case "threads" -> Ndcore.setThreads(Integer.parseInt(words[1]));
                case "total" -> reply = total(operands.operation(words[1]));
                case "time" -> reply = seconds(operands.operation(words[1]), Integer.parseInt(words[2]));
                default -> throw new IllegalArgumentException("there is no request " + words[0]);
            }
            System.out.println(reply);
        }
        if (operands != null) {
            operands.close();
        }
    }
}
