package ndcore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import ndcore.raw.C;

/**
 * A model with its {@link Translator}. Any number of threads may share it, and it needs no closing.
 *
 * <p>Each batch has a scope. Arrays within a prediction leave it, to where the result of any call on the model goes:
 * this thread's scope, else the model's manager, else the caller.
 *
 * @param <I> what is given
 * @param <O> what is predicted
 */
public final class Predictor<I, O> {
    private final Model model;
    private final Translator<I, O> translator;
    private final List<String> labels;

    Predictor(Model model, Translator<I, O> translator) {
        this.model = model;
        this.translator = Objects.requireNonNull(translator, "translator");
        labels = List.copyOf(model.labels());
    }

    /** The prediction for one input. */
    public O predict(I input) {
        return batchPredict(Collections.singletonList(input), 1).get(0);
    }

    /** A prediction for each input, in batches of 32. */
    public List<O> batchPredict(List<? extends I> inputs) {
        return batchPredict(inputs, 32);
    }

    /** A prediction for each input. The model runs on up to {@code batchSize} of them at once. */
    public List<O> batchPredict(List<? extends I> inputs, int batchSize) {
        if (batchSize < 1) {
            throw new IllegalArgumentException("batchSize must be at least 1, and is " + batchSize);
        }
        NDManager heir = NDManager.bindgenFor(model);
        try (NDManager call = NDManager.newBaseManager()) {
            List<I> all = new ArrayList<>(inputs);
            List<O> predictions = new ArrayList<>(all.size());
            while (predictions.size() < all.size()) {
                int done = predictions.size();
                List<I> batch = all.subList(done, done + Math.min(batchSize, all.size() - done));
                predictions.addAll(call.scope(scope -> run(new TranslatorContext(scope, model, labels), batch)));
            }
            for (AutoCloseable resource : BindgenEscape.resourcesIn(predictions)) {
                if (resource instanceof Handle handle && handle.getManager() == call) {
                    if (heir == null) {
                        call.detach(handle);
                    } else {
                        heir.attach(handle);
                    }
                }
            }
            return predictions;
        }
    }

    private List<O> run(TranslatorContext context, List<I> batch) {
        List<List<NDArray>> samples = batch.stream().map(each -> translator.processInput(context, each)).toList();
        List<NDArray> inputs = across(samples, samples.get(0).size(), "The translator gave %d arrays, and then %d")
                .stream()
                .map(NDArray::stack)
                .toList();
        List<List<NDArray>> outputs = model.predict(inputs).stream().map(NDArray::unstack).toList();
        return across(outputs, batch.size(), "The batch has %d samples, and an output of the model has %d").stream()
                .map(each -> translator.processOutput(context, each))
                .toList();
    }

    /** The columns of rows that must each have {@code length} arrays. */
    private static List<List<NDArray>> across(List<List<NDArray>> rows, int length, String complaint) {
        List<List<NDArray>> columns = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            columns.add(new ArrayList<>());
        }
        for (List<NDArray> row : rows) {
            if (row.size() != length) {
                throw new ShapeException("", C.ND_ERROR_SHAPE, complaint.formatted(length, row.size()));
            }
            for (int i = 0; i < length; i++) {
                columns.get(i).add(row.get(i));
            }
        }
        return columns;
    }
}
