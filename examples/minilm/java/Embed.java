import java.util.Arrays;
import java.util.StringJoiner;
import minilm.Float32Tensor3;
import minilm.Int64Tensor2;
import minilm.Model;

/** Prints each token's vector. An argument is a batch of token ids, such as 101,7592,102/101,2088,102. */
public final class Embed {
    private Embed() {}

    public static void main(String[] batches) {
        try (Model model = Model.create(2)) {
            for (String batch : batches) {
                long[] ids = Arrays.stream(batch.split("[,/]")).mapToLong(Long::parseLong).toArray();
                long[] mask = Arrays.stream(ids).map(id -> id == 0 ? 0 : 1).toArray();
                int rows = batch.split("/").length;
                int length = ids.length / rows;
                Float32Tensor3 vectors = model.run(
                        Int64Tensor2.of(ids, rows, length),
                        Int64Tensor2.of(mask, rows, length),
                        Int64Tensor2.allocate(rows, length)).lastHiddenState();
                StringJoiner line = new StringJoiner(" ");
                for (float value : vectors.toArray()) {
                    line.add(Float.toString(value));
                }
                System.out.println(line);
            }
        }
    }
}
