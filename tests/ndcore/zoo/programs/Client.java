import java.nio.file.Path;
import java.time.Duration;
import ndcore.*;

/** As client.py. */
final class Client {
    public static void main(String[] arguments) {
        Translator<float[], String> translator = Translator.of(
                (context, pixel) -> context.normalize(context.manager().create(pixel)),
                (context, scores) -> context.labels().get(scores.argMax().getInt()) + " " + scores.max().getInt());
        for (int i = 1; i < arguments.length; i++) {
            Duration timeout = Duration.ofMillis(arguments[i].contains("stalled") ? 300 : 60_000);
            try (ModelZoo zoo = ModelZoo.open(arguments[i], Path.of(arguments[0], "" + (i - 1)), timeout);
                    Model model = zoo.load("strongest")) {
                System.out.println(model.newPredictor(translator).predict(new float[] {0, 256, 128}));
            } catch (NdcoreException error) {
                String kind = error.getClass().getSimpleName().replace("Exception", "");
                System.out.println(kind + ": " + error.getMessage());
            }
        }
    }
}
