import classifier.Guess;
import classifier.Pipeline;
import classifier.Uint8Tensor3;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;

/** Prints the five likeliest labels for each PNG or JPEG file. */
public final class Classify {
    private Classify() {}

    public static void main(String[] files) throws IOException {
        try (Pipeline pipeline = Pipeline.create()) {
            for (String file : files) {
                for (Guess guess : pipeline.classify(pixels(ImageIO.read(new File(file))))) {
                    System.out.println(guess.probability() + " " + guess.label());
                }
            }
        }
    }

    private static Uint8Tensor3 pixels(BufferedImage image) {
        int height = image.getHeight();
        int width = image.getWidth();
        int[] packed = image.getRGB(0, 0, width, height, null, 0, width);
        byte[] channels = new byte[packed.length * 3];
        for (int at = 0; at < channels.length; at++) {
            channels[at] = (byte) (packed[at / 3] >> (16 - 8 * (at % 3)));
        }
        return Uint8Tensor3.of(channels, height, width, 3);
    }
}
