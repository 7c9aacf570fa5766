import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import onnxruntime.Environment;
import onnxruntime.InvalidInputException;
import onnxruntime.LoggingLevel;
import onnxruntime.Manager;
import onnxruntime.Session;
import onnxruntime.SessionOptions;
import onnxruntime.Value;

/** Runs a classifier on rows of numbers: {@code Infer MODEL NUMBER...}. Its outputs are scores and labels. */
public final class Infer {
    private Infer() {}

    public static void main(String[] args) {
        float[] numbers = new float[args.length - 1];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = Float.parseFloat(args[i + 1]);
        }
        try (Manager manager = Manager.newBaseManager()) {
            Environment environment = manager.environmentCreate(LoggingLevel.ERROR, "infer");
            SessionOptions options = manager.sessionOptionsCreate();
            options.setIntraOpNumThreads(1);
            Session session = environment.load(Path.of(args[0]), options);

            List<String> inputs = List.of(session.inputName(0));
            List<String> outputs = new ArrayList<>();
            for (long i = 0; i < session.outputCount(); i++) {
                outputs.add(session.outputName(i));
            }
            long[] declared = session.inputTypeInfo(0).asTensor().orElseThrow().dimensions();
            print(inputs.get(0), Arrays.toString(declared));

            long width = declared[1];
            Value rows = manager.fromFloats(numbers, new long[] {numbers.length / width, width});
            List<Value> results = session.run(null, inputs, List.of(rows), outputs);
            print("shape", Arrays.toString(results.get(0).info().dimensions()));
            print(outputs.get(0), Arrays.toString(results.get(0).floats()));
            print(outputs.get(1), Arrays.toString(results.get(1).longs()));

            try {
                session.run(null, inputs, List.of(manager.fromFloats(numbers, new long[] {numbers.length})), outputs);
            } catch (InvalidInputException e) {
                System.err.println("refused: " + e.getMessage());
            }
        }
    }

    private static void print(String name, String values) {
        System.out.println(name + " = " + values);
    }
}
