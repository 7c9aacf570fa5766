import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import ndcore.Model;
import ndcore.ModelZoo;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Translator;

/** Loads the model by name, and reads the held-out digits. Usage: Predict DATA ZOO */
public final class Predict {
    private record Guess(String label, double probability) {}

    private static final Translator<float[], Guess> TRANSLATOR = Translator.of(
            (context, pixels) -> context.normalize(context.manager().create(pixels, 1, 8, 8)),
            (context, scores) -> new Guess(context.labels().get(scores.argMax().getInt()), scores.max().getDouble()));

    private Predict() {}

    public static void main(String[] arguments) {
        try (NDManager manager = NDManager.newBaseManager();
                ModelZoo zoo = ModelZoo.open(arguments[1]);
                Model model = zoo.load("digits")) {
            NDArray all = manager.load(Path.of(arguments[0], "test-images.npy"));
            List<float[]> images = all.unstack().stream().map(NDArray::toFloatArray).toList();
            for (Guess guess : model.newPredictor(TRANSLATOR).batchPredict(images, 64)) {
                System.out.printf(Locale.ROOT, "%s %.6f%n", guess.label(), guess.probability());
            }
        }
    }
}
