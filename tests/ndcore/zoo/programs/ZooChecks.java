package checks;

import static checks.Suite.fails;
import static checks.Suite.same;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import ndcore.*;

/** Recording, functions as blocks, and predictors. The frozen zoo is on the class path. */
final class ZooChecks {
    static long live() {
        return Ndcore.memoryInUse();
    }

    public static void aCollectorRestoresTheModes() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray x = manager.create(new double[] {1, 2});
            x.attachGrad();
            GradientCollector collector = new GradientCollector();
            GradientCollector paused = GradientCollector.pause();
            same(false, x.mul(x).isTracked());
            paused.close();
            same(true, Autograd.isTraining());
            collector.backward(x.mul(x));
            CompletableFuture.runAsync(() -> fails(IllegalStateException.class, "belongs to", collector::close)).join();
            collector.close();
            paused.close();
            same(false, Autograd.isRecording() || Autograd.isTraining());
            same(new double[] {2, 4}, x.grad().toDoubleArray());
            fails(IllegalStateException.class, "closed", () -> collector.backward(x));
        }
    }

    public static void aVirtualThreadIsRefusedWhereThereAreAny() throws Exception {
        if (Runtime.version().feature() >= 21) {
            var threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            threads.submit(() -> fails(IllegalStateException.class, "virtual", GradientCollector::new)).get();
        }
    }

    public static void aRunFreesWhatItMade() {
        try (NDManager manager = NDManager.newBaseManager()) {
            NDArray x = manager.create(new double[][] {{1, 2}});
            Block block = manager.attach(Block.of(each -> x.mul(each).add(1)));
            long before = live();
            block.forward(x).close();
            same(before, live());
            CachedOp graph = CachedOp.of(each -> each.mul(each).add(1), x);
            same(new double[] {10, 17}, graph.forward(manager.create(new double[][] {{3, 4}})).toDoubleArray());
        }
    }

    public static void aFunctionsExceptionIsThrown() {
        try (NDManager base = NDManager.newBaseManager(); NDManager manager = base.scope()) {
            NDArray x = manager.ones(1, 2);
            Block refusing = Block.sequential(Block.of(each -> {
                throw new ArithmeticException("too cold " + each.add(1).size());
            }));
            fails(ArithmeticException.class, "too cold", () -> refusing.forward(x));
            fails(NullPointerException.class, "returned null", () -> Block.of(each -> null).forward(x));
            fails(IllegalArgumentException.class, "was given 2", () -> Block.of(each -> each).forwardAll(x, x));
        }
    }

    public static void aFunctionsParametersAreTrained() {
        try (NDManager base = NDManager.newBaseManager(); NDManager manager = base.scope()) {
            Block gain = Block.ofCall(call -> call.input().mul(call.parameter("gain", 1, Initializer.ZEROS)));
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            Progress progress = new ProgressPrinter(new PrintStream(text));
            Trainer.create(gain, Loss.MSE, Optimizer.sgd(0.25))
                    .fit(manager.ones(4, 1), manager.ones(4, 1).mul(2), 2, 4, false, progress);
            same(1.5, gain.parameter("gain").getDouble(0));
            same(List.of("epoch 1, batch 1/1: loss 4.0000", "epoch 2, batch 1/1: loss 1.0000"),
                    text.toString().lines().toList());
        }
    }

    public static void threadsShareAPredictor() {
        try (ModelZoo zoo = ModelZoo.open("classpath:/format1"); Model model = zoo.load(null, "1.9", "colour")) {
            same(new ModelZoo.Entry("strongest", "1.10", "colour"), zoo.list().get(0));
            fails(ValueException.class, "It has: strongest 1.10", () -> zoo.load("weakest"));
            Predictor<Integer, Integer> predictor = model.newPredictor(Translator.of(
                    (context, red) -> context.manager().create(new float[] {red, 0, 0}),
                    (context, scores) -> scores.getInt(0)));
            List<Integer> reds = IntStream.range(0, 50).boxed().toList();
            List<CompletableFuture<?>> runs = new ArrayList<>();
            for (int size : new int[] {1, 7, 50, Integer.MAX_VALUE}) {
                Runnable run = () -> same(reds, predictor.batchPredict(reds, size));
                runs.add(CompletableFuture.runAsync(run, task -> new Thread(task).start()));
            }
            runs.forEach(CompletableFuture::join);
            same(List.of(), predictor.batchPredict(List.of()));
            fails(IllegalArgumentException.class, "at least 1", () -> predictor.batchPredict(reds, 0));
        }
    }

    public static void onlyAPredictionsArraysOutliveItsScope() {
        try (ModelZoo zoo = ModelZoo.open("classpath:format1"); Model model = zoo.load("strongest")) {
            Predictor<Long, NDArray> predictor = model.newPredictor(Translator.of(
                    (context, size) -> context.manager().ones(size).toType(DataType.FLOAT32),
                    (context, scores) -> scores));
            try (NDArray scores = predictor.predict(3L)) {
                same(new float[] {2, 2, 2}, scores.toFloatArray());
            }
            try (NDManager base = NDManager.newBaseManager(); NDManager scope = base.scope()) {
                same(scope, predictor.predict(3L).getManager());
            }
            fails(ShapeException.class, "", () -> predictor.batchPredict(List.of(3L, 4L), 1));
        }
    }
}
