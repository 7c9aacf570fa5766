import embeddings.Pipeline;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Our side of benchmarks/pipeline.py, which describes the requests. */
public final class Embedding {
    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        try (Pipeline pipeline = Pipeline.create(Integer.parseInt(arguments[0]))) {
            for (String request; (request = requests.readLine()) != null; ) {
                String[] words = request.split("\t");
                List<String> texts = Files.readAllLines(Path.of(words[0]));
                int size = Integer.parseInt(words[1]);
                ByteBuffer bytes = ByteBuffer.allocate(texts.size() * 384 * Float.BYTES);
                FloatBuffer vectors = bytes.asFloatBuffer();
                long start = System.nanoTime();
                for (int at = 0; at < texts.size(); at += size) {
                    vectors.put(pipeline.embed(texts.subList(at, at + size)).toArray());
                }
                double seconds = (System.nanoTime() - start) / 1e9;
                if (words.length > 2) {
                    Files.write(Path.of(words[2]), bytes.array());
                }
                System.out.println(seconds);
            }
        }
    }
}
