package ndcore;

import java.util.List;
import java.util.function.BiFunction;

/**
 * What comes before and after a model, for one sample. No array here has the batch's axis. Several threads may call
 * it at once, if they share a {@link Predictor}.
 *
 * @param <I> what is given
 * @param <O> what is predicted
 */
public interface Translator<I, O> {
    /** An array for each of the model's inputs. */
    List<NDArray> processInput(TranslatorContext context, I input);

    /** The prediction, from an array for each of the model's outputs. */
    O processOutput(TranslatorContext context, List<NDArray> outputs);

    /** A translator that gives the model one input, and reads its first output. */
    static <I, O> Translator<I, O> of(
            BiFunction<TranslatorContext, I, NDArray> before, BiFunction<TranslatorContext, NDArray, O> after) {
        return new Translator<>() {
            @Override
            public List<NDArray> processInput(TranslatorContext context, I input) {
                return List.of(before.apply(context, input));
            }

            @Override
            public O processOutput(TranslatorContext context, List<NDArray> outputs) {
                return after.apply(context, outputs.get(0));
            }
        };
    }
}
