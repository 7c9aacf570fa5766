import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import ndcore.Activation;
import ndcore.Autograd;
import ndcore.Block;
import ndcore.CachedOp;
import ndcore.DataType;
import ndcore.Loss;
import ndcore.NDArray;
import ndcore.NDManager;
import ndcore.Ndcore;
import ndcore.Nn;
import ndcore.Optimizer;
import ndcore.Trainer;

/** ndcore's side of training.py, which describes the requests. training_peer.py is its twin. */
public final class Training {
    /** What is timed, and a number by which to tell that both sides compute the same. */
    private record Job(Runnable call, DoubleSupplier check) {}

    private final NDManager manager;
    private final Path folder;

    private Training(NDManager manager, Path folder) {
        this.manager = manager;
        this.folder = folder;
    }

    private NDArray operand(String name) {
        return manager.load(folder.resolve(name + ".npy"));
    }

    private static Block relu() {
        return Block.activation(Activation.RELU);
    }

    private static Block network(String name) {
        if (name.equals("mlp")) {
            return Block.sequential(Block.dense(256), relu(), Block.dense(128), relu(), Block.dense(10));
        }
        return Block.sequential(
                Block.conv2d(6, 5, 1, 2), relu(), Block.maxPool(2),
                Block.conv2d(16, 5), relu(), Block.maxPool(2), Block.flatten(),
                Block.dense(120), relu(), Block.dense(84), relu(), Block.dense(10));
    }

    private Job step(String model, String rule) {
        List<NDArray> xs = operand("x").unstack(), ys = operand("y").unstack();
        Block network = network(model);
        network.forward(xs.get(0));
        network.parameterNames().forEach(name -> network.setParameter(name, operand(name)));
        Optimizer optimizer = rule.equals("adam") ? Optimizer.adam(0.001) : Optimizer.sgd(0.01, 0.9);
        Trainer trainer = Trainer.create(network, Loss.CROSS_ENTROPY, optimizer);
        DoubleSupplier step = () -> {
            int batch = (int) (trainer.steps() % xs.size());
            return trainer.trainBatch(xs.get(batch), ys.get(batch));
        };
        return new Job(step::getAsDouble, () -> step.getAsDouble() + step.getAsDouble() + step.getAsDouble());
    }

    private Job forward(long stride, long padding) {
        NDArray x = operand("x"), weight = operand("weight");
        return computing(() -> Nn.conv2d(x, weight, null, stride, padding));
    }

    private Job backward(long stride, long padding) {
        NDArray x = operand("x"), weight = operand("weight"), dy = operand("dy");
        x.attachGrad();
        weight.attachGrad();
        Autograd.setRecording(true);
        NDArray y = Nn.conv2d(x, weight, null, stride, padding);
        Autograd.setRecording(false);
        Runnable call = () -> {
            x.zeroGrad();
            weight.zeroGrad();
            y.backward(dy, true);
        };
        return new Job(call, () -> {
            call.run();
            return total(x.grad()) * total(weight.grad());
        });
    }

    private Job chain() {
        List<NDArray> inputs = operand("x").unstack();
        Block block = Block.custom(call -> {
            NDArray a = call.input(0), b = call.input(1);
            call.addOutput(a.mul(b).add(a).mul(0.5).sub(b).abs().add(1).mul(a).sub(2));
            return 0;
        });
        CachedOp graph = CachedOp.create(block, inputs);
        return computing(() -> graph.forwardAll(inputs).get(0));
    }

    private static Job computing(Supplier<NDArray> result) {
        return new Job(() -> result.get().close(), () -> total(result.get()));
    }

    private static double total(NDArray x) {
        return x.astype(DataType.FLOAT64).abs().sum().toFloat();
    }

    private Job job(String[] words) {
        return switch (words[2]) {
            case "step" -> step(words[3], words[4]);
            case "forward" -> forward(Long.parseLong(words[3]), Long.parseLong(words[4]));
            case "backward" -> backward(Long.parseLong(words[3]), Long.parseLong(words[4]));
            case "chain" -> chain();
            default -> throw new IllegalArgumentException("there is no job " + words[2]);
        };
    }

    private static double seconds(Runnable call, int calls) {
        if (calls > 1) {
            call.run();
        }
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            call.run();
        }
        return (System.nanoTime() - start) * 1e-9 / calls;
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        try (NDManager base = NDManager.newBaseManager()) {
            NDManager scope = base.scope();
            Job job = null;
            for (String line; (line = requests.readLine()) != null; ) {
                String[] words = line.split("\t");
                switch (words[0]) {
                    case "name" -> System.out.println("ndcore on " + Ndcore.instructionSet());
                    case "load" -> {
                        scope.close();
                        scope = base.scope();
                        job = new Training(scope, Path.of(words[1])).job(words);
                        System.out.println(job.check().getAsDouble());
                    }
                    case "time" -> {
                        Ndcore.setThreads(Integer.parseInt(words[1]));
                        System.out.println(seconds(job.call(), Integer.parseInt(words[2])));
                    }
                    default -> throw new IllegalArgumentException("there is no request " + words[0]);
                }
            }
            scope.close();
        }
    }
}
