import counted.Counted;
import counted.Steward;
import counted.SerializablePredictor;
import counted.Thing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Prints a line for each behaviour of SerializablePredictor. */
public final class Predicting {
    private static final AtomicInteger LOADS = new AtomicInteger();
    private static final List<Integer> SIZES = new ArrayList<>();
    private static CountDownLatch entered;
    private static CountDownLatch proceed;

    public static void main(String[] args) throws Exception {
        threads();
        batches();
        failedLoad();
        failedBatch();
        callersScope();
        unloadInFlight();
        cancelled();
        classLoaders(Path.of(args[0]).toUri().toURL());
    }

    private static void show(String name, Object... values) {
        System.out.println(name + ": " + List.of(values));
        LOADS.set(0);
    }

    private static String failure(Callable<?> body) {
        try {
            return "gave " + body.call();
        } catch (Exception e) {
            return (e instanceof ExecutionException ? e.getCause() : e).getMessage();
        }
    }

    private static <T> FutureTask<T> started(Callable<T> body) {
        FutureTask<T> task = new FutureTask<>(body);
        new Thread(task).start();
        return task;
    }

    @SuppressWarnings("unchecked")
    private static <T> T copy(T value, ClassLoader classes) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, classes);
            }
        }.readObject();
    }

    private static List<Integer> multiply(Thing model, List<Integer> batch, Steward scope) {
        return batch.stream().map(each -> Thing.create(each).value() * model.value()).toList();
    }

    private static SerializablePredictor<Integer, Integer> times(int factor) {
        return SerializablePredictor.of(
                steward -> {
                    LOADS.incrementAndGet();
                    Thread.sleep(20);
                    return Thing.create(factor);
                },
                Predicting::multiply);
    }

    private static void threads() throws Exception {
        var predictor = times(3);
        List<FutureTask<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            var copy = copy(predictor, Predicting.class.getClassLoader());
            tasks.add(started(() -> IntStream.range(0, 100).map(copy::predict).sum()));
        }
        int sum = 0;
        for (var task : tasks) {
            sum += task.get();
        }
        show("threads", sum, predictor.predict(1), LOADS.get(), Counted.live());
        var other = times(4);
        show("another predictor", other.predict(1), predictor.predict(1), LOADS.get());
        other.unload();
        predictor.unload();
        predictor.unload();
        show("unload", Counted.live(), predictor.predict(2), LOADS.get());
        predictor.unload();
    }

    private static void batches() throws Exception {
        SerializablePredictor<Integer, Integer> predictor = SerializablePredictor.of(
                steward -> Thing.create(2),
                (model, batch, scope) -> {
                    SIZES.add(batch.size());
                    return multiply(model, batch, scope);
                });
        show("empty", predictor.batchPredict(List.<Integer>of().iterator(), 2).hasNext(), Counted.live());
        Iterator<Integer> results = predictor.batchPredict(List.of(1, 2, 3, 4, 5).iterator(), 2);
        show("lazy", results.next(), List.copyOf(SIZES), Counted.live());
        List<Integer> rest = new ArrayList<>();
        results.forEachRemaining(rest::add);
        show("batches", rest, SIZES, failure(() -> predictor.batchPredict(results, 0)));
        predictor.unload();
    }

    private static void failedLoad() {
        SerializablePredictor<Integer, Integer> predictor = SerializablePredictor.of(
                steward -> {
                    Thing thing = Thing.create(7);
                    if (LOADS.incrementAndGet() == 1) {
                        throw new IOException("no weights");
                    }
                    return thing;
                },
                Predicting::multiply);
        Iterator<Integer> results = predictor.batchPredict(List.of(1, 2, 3).iterator(), 2);
        show("failed load", failure(results::next), Counted.live(), results.next(), LOADS.get());
        predictor.unload();
    }

    private static void failedBatch() {
        SerializablePredictor<Integer, Integer> predictor = SerializablePredictor.of(
                steward -> Thing.create(LOADS.incrementAndGet()),
                (model, batch, scope) -> {
                    int value = Thing.create(batch.get(0)).value();
                    return value < 0 ? List.of() : List.of(6 / value);
                });
        String thrown = failure(() -> predictor.predict(0));
        String tooFew = failure(() -> predictor.predict(-1));
        show("failed batch", thrown, tooFew, predictor.predict(2), LOADS.get(), Counted.live());
        predictor.unload();
    }

    private static void callersScope() {
        var predictor = times(3);
        boolean restored;
        try (Steward steward = Steward.newBaseManager(); Steward scope = steward.scope()) {
            predictor.predict(1);
            restored = Thing.create(0).getManager() == scope;
        }
        show("caller's scope", restored, predictor.predict(2), LOADS.get(), Counted.live());
        predictor.unload();
    }

    private static void pause() throws InterruptedException {
        entered.countDown();
        proceed.await();
    }

    private static FutureTask<Integer> paused(SerializablePredictor<Integer, Integer> predictor) throws Exception {
        entered = new CountDownLatch(1);
        proceed = new CountDownLatch(1);
        FutureTask<Integer> task = started(() -> predictor.predict(2));
        entered.await();
        return task;
    }

    private static void unloadInFlight() throws Exception {
        SerializablePredictor<Integer, Integer> predictor = SerializablePredictor.of(
                steward -> Thing.create(9),
                (model, batch, scope) -> {
                    pause();
                    return multiply(model, batch, scope);
                });
        var task = paused(predictor);
        predictor.unload();
        int meanwhile = Counted.live();
        proceed.countDown();
        show("unload in flight", meanwhile, task.get(), Counted.live());
    }

    private static void cancelled() throws Exception {
        SerializablePredictor<Integer, Integer> predictor = SerializablePredictor.of(
                steward -> {
                    pause();
                    return Thing.create(LOADS.incrementAndGet());
                },
                Predicting::multiply);
        var first = paused(predictor);
        Thread.currentThread().interrupt();
        String waiter = failure(() -> predictor.predict(1));
        boolean interrupted = Thread.interrupted();
        proceed.countDown();
        show("cancelled", waiter, interrupted, first.get(), LOADS.get());
        predictor.unload();
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> useTwoLoaders(URL guest) throws Exception {
        try (var one = new URLClassLoader(new URL[] {guest}); var two = new URLClassLoader(new URL[] {guest})) {
            Object supplier = one.loadClass("Guest").getConstructor().newInstance();
            var predictor = ((Supplier<SerializablePredictor<Integer, Integer>>) supplier).get();
            int results = predictor.predict(1) + copy(predictor, two).predict(2) + copy(predictor, two).predict(3);
            show("class loaders", results, Counted.live());
            return new WeakReference<>(two);
        }
    }

    private static void classLoaders(URL guest) throws Exception {
        WeakReference<ClassLoader> loader = useTwoLoaders(guest);
        for (int i = 0; i < 600 && (loader.get() != null || Counted.live() > 0); i++) {
            System.gc();
            Thread.sleep(50);
        }
        show("collected", loader.get() == null, Counted.live());
    }
}
