import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import resnet.Float32Tensor4;
import resnet.Model;

/** Prints the logits of the pictures in a file of floats. */
public final class Classify {
    public static void main(String[] arguments) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(arguments[0]));
        FloatBuffer floats = ByteBuffer.allocateDirect(bytes.length).put(bytes).flip()
                .order(ByteOrder.nativeOrder()).asFloatBuffer();
        Float32Tensor4 pictures = Float32Tensor4.of(floats, floats.remaining() / (3 * 224 * 224), 3, 224, 224);
        try (Model model = Model.create()) {
            for (float logit : model.run(pictures).logits().toArray()) {
                System.out.print(logit + " ");
            }
        }
    }
}
