package bindgen_package;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A predictor that can be sent to other processes, such as Spark's executors, where a handle cannot go. It
 * holds two functions. The first use in a process loads the model, which all copies and threads there then
 * share, and each batch runs in a scope of its own.
 *
 * <p>Each call of {@link #of} stands for another model, so make a predictor once and keep it.
 *
 * @param <I> what is given
 * @param <O> what is predicted
 */
public final class SerializablePredictor<I, O> implements Serializable {
    private static final long serialVersionUID = 1;

    /**
     * The models of this process, kept with the class that wrote their loader. So another class loader's copy
     * of that class gets models of its own types, and nothing here keeps a class loader alive.
     */
    private static final ClassValue<Map<UUID, BindgenSlot>> SLOTS = new ClassValue<>() {
        @Override
        protected Map<UUID, BindgenSlot> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    /** What the copies of one predictor have in common. */
    private final UUID id = UUID.randomUUID();

    /** Makes the model. */
    private final Loader<?> loader;

    /** Takes the model that the loader made. */
    private final BatchFunction<Object, I, O> function;

    /**
     * Makes a model. What it captures must be serializable.
     *
     * @param <M> the type of the model
     */
    @FunctionalInterface
    public interface Loader<M> extends Serializable {
        /**
         * Loads the model.
         *
         * @param manager receives every handle made meanwhile, and is closed if this throws or on unloading
         * @return a handle, or any object that holds some
         * @throws Exception if it cannot, in which case the next batch tries again
         */
        M load(Manager manager) throws Exception;
    }

    /**
     * Runs a model on one batch. Several threads may call it at once. What it captures must be serializable.
     *
     * @param <M> the type of the model
     * @param <I> what is given
     * @param <O> what is predicted
     */
    @FunctionalInterface
    public interface BatchFunction<M, I, O> extends Serializable {
        /**
         * Predicts.
         *
         * @param model the model of this process
         * @param inputs one input or more
         * @param scope receives every handle made meanwhile, and is closed after the batch
         * @return a prediction for each input, in order, which holds no handle of the scope
         * @throws Exception if it cannot, which leaves the model loaded
         */
        List<O> predict(M model, List<I> inputs, Manager scope) throws Exception;
    }

    private SerializablePredictor(Loader<?> loader, BatchFunction<Object, I, O> function) {
        this.loader = Objects.requireNonNull(loader, "loader");
        this.function = Objects.requireNonNull(function, "function");
    }

    /**
     * Makes a predictor, and loads nothing.
     *
     * @param <M> the type of the model
     * @param <I> what is given
     * @param <O> what is predicted
     * @param loader makes the model, once in each process that predicts
     * @param function runs it on one batch
     * @return the predictor
     */
    @SuppressWarnings("unchecked")
    public static <M, I, O> SerializablePredictor<I, O> of(Loader<M> loader, BatchFunction<M, I, O> function) {
        return new SerializablePredictor<>(loader, (BatchFunction<Object, I, O>) function);
    }

    /**
     * Predicts for one input, as a batch of its own.
     *
     * @param input the input
     * @return its prediction
     */
    public O predict(I input) {
        return run(Collections.singletonList(input)).get(0);
    }

    /**
     * Predicts as the result is read, holding one batch at a time. Between batches there is nothing to close.
     *
     * @param inputs the inputs
     * @param batchSize the most inputs that the model is given at once
     * @return a prediction for each input, in order
     */
    public Iterator<O> batchPredict(Iterator<? extends I> inputs, int batchSize) {
        Objects.requireNonNull(inputs, "inputs");
        if (batchSize < 1) {
            throw new IllegalArgumentException("batchSize must be at least 1, and is " + batchSize);
        }
        return new Iterator<>() {
            private final List<I> waiting = new ArrayList<>();
            private Iterator<O> ready = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                return ready.hasNext() || !waiting.isEmpty() || inputs.hasNext();
            }

            @Override
            public O next() {
                if (!ready.hasNext() && hasNext()) {
                    while (waiting.size() < batchSize && inputs.hasNext()) {
                        waiting.add(inputs.next());
                    }
                    // A batch that fails stays, so a caller who goes on skips no input.
                    ready = run(new ArrayList<>(waiting)).iterator();
                    waiting.clear();
                }
                return ready.next();
            }
        };
    }

    /** Frees this process's model, once the batches that are using it end. A later batch loads it again. */
    public void unload() {
        BindgenSlot slot = slots().remove(id);
        if (slot != null) {
            leave(slot);
        }
    }

    private Map<UUID, BindgenSlot> slots() {
        return SLOTS.get(loader.getClass().getNestHost());
    }

    private List<O> run(List<I> batch) {
        int size = batch.size();
        BindgenSlot slot = slots().compute(id, (key, old) -> (old == null ? new BindgenSlot() : old).enter());
        try {
            unchecked("Loading the model", () -> slot.load(loader));
            try (Manager scope = slot.manager.scope()) {
                List<O> results = unchecked("A batch", () -> function.predict(slot.model, batch, scope));
                if (results.size() != size) {
                    throw new IllegalStateException(
                            "The batch has " + size + " inputs, and gave " + results.size() + " predictions");
                }
                return new ArrayList<>(results);
            }
        } finally {
            leave(slot);
        }
    }

    private static void leave(BindgenSlot slot) {
        if (slot.leave() && slot.manager != null) {
            slot.manager.close();
        }
    }

    private static <T> T unchecked(String what, Callable<T> body) {
        try {
            return body.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IllegalStateException(what + " failed: " + e, e);
        }
    }

    /** One model. Its users are the running batches, and the table while that lists it. */
    private static final class BindgenSlot {
        private final ReentrantLock loading = new ReentrantLock();
        private int users = 1;
        private Object model;

        /** Set once the model is there. */
        private volatile Manager manager;

        synchronized BindgenSlot enter() {
            users++;
            return this;
        }

        /** Tells whether that was the last user. */
        synchronized boolean leave() {
            return --users == 0;
        }

        /** A task that is cancelled while another loads stops waiting. */
        Object load(Loader<?> loader) throws Exception {
            if (manager == null) {
                loading.lockInterruptibly();
                try {
                    if (manager == null) {
                        manager = loaded(loader);
                    }
                } finally {
                    loading.unlock();
                }
            }
            return model;
        }

        private Manager loaded(Loader<?> loader) throws Exception {
            Manager owner = Manager.newBaseManager();
            try {
                model = owner.bindgenAsScope(() -> loader.load(owner));
                return owner;
            } catch (Throwable failure) {
                try (owner) {
                    throw failure;
                }
            }
        }
    }
}
