import embeddings.Float32Tensor2;
import embeddings.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Prints the embedding of each line of a file. */
public final class Embed {
    private Embed() {}

    public static void main(String[] arguments) throws IOException {
        try (Pipeline pipeline = Pipeline.create(2)) {
            Float32Tensor2 vectors = pipeline.embed(Files.readAllLines(Path.of(arguments[0])));
            float[] values = vectors.toArray();
            int width = (int) vectors.size(1);
            for (int at = 0; at < values.length; at += width) {
                System.out.println(Arrays.toString(Arrays.copyOfRange(values, at, at + width)));
            }
        }
    }
}
