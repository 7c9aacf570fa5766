import embeddings.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Prints the token ids of each line of a file. */
public final class TokenIds {
    public static void main(String[] arguments) throws IOException {
        try (Pipeline pipeline = Pipeline.create()) {
            StringBuilder printed = new StringBuilder();
            for (long[] ids : pipeline.tokenize(Files.readAllLines(Path.of(arguments[0])))) {
                printed.append(Arrays.toString(ids)).append('\n');
            }
            System.out.print(printed);
        }
    }
}
