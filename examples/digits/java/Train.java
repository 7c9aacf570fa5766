import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import ndcore.Activation;
import ndcore.Block;
import ndcore.CachedOp;
import ndcore.Loss;
import ndcore.Metrics;
import ndcore.Model;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Optimizer;
import ndcore.ProgressPrinter;
import ndcore.Trainer;

/** Trains a network on the digits, and publishes it. Usage: Train DATA ZOO */
public final class Train {
    private Train() {}

    public static void main(String[] arguments) {
        Path data = Path.of(arguments[0]);
        try (NDManager base = NDManager.newBaseManager(); NDManager manager = base.scope()) {
            NDArray images = manager.load(data.resolve("train-images.npy"));
            double mean = images.mean().getDouble();
            double std = images.std().getDouble();
            NDArray x = images.sub(mean).div(std);
            NDArray y = manager.load(data.resolve("train-labels.npy"));

            Block network = Block.sequential(
                    Block.conv2d(16, 3, 1, 1),
                    Block.batchNorm(),
                    Block.activation(Activation.RELU),
                    Block.conv2d(32, 3, 1, 1),
                    Block.activation(Activation.RELU),
                    Block.maxPool(2),
                    Block.flatten(),
                    Block.dropout(0.25),
                    Block.dense(10));
            Trainer trainer = Trainer.create(network, Loss.CROSS_ENTROPY, Optimizer.adam(0.003), 1);
            trainer.fit(x, y, 15, 32, true, new ProgressPrinter());

            Metrics heldOut = trainer.evaluate(
                    manager.load(data.resolve("test-images.npy")).sub(mean).div(std),
                    manager.load(data.resolve("test-labels.npy")));
            System.out.printf(Locale.ROOT, "held-out accuracy %.4f%n", heldOut.accuracy());

            Block classifier = Block.sequential(network, Block.activation(Activation.SOFTMAX));
            CachedOp graph = CachedOp.create(classifier, x.get(":2"));
            List<String> labels = List.of("0123456789".split(""));
            Model model = Model.create(
                    "digits", "1.0", "image-classification", graph, labels, new double[] {mean}, new double[] {std});
            model.publish(Path.of(arguments[1]));
        }
    }
}
