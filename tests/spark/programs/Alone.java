import embeddings.Float32Tensor2;
import embeddings.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Prints the embedding of each line of some files, in batches of 32, with neither Spark nor a predictor. */
public final class Alone {
    public static void main(String[] files) throws IOException {
        try (Pipeline pipeline = Pipeline.create()) {
            for (String file : files) {
                List<String> texts = Files.readAllLines(Path.of(file));
                for (int from = 0; from < texts.size(); from += 32) {
                    Float32Tensor2 vectors = pipeline.embed(texts.subList(from, Math.min(from + 32, texts.size())));
                    float[] all = vectors.toArray();
                    int width = (int) vectors.size(1);
                    for (int at = 0; at < all.length; at += width) {
                        System.out.println(Arrays.toString(Arrays.copyOfRange(all, at, at + width)));
                    }
                }
            }
        }
    }
}
