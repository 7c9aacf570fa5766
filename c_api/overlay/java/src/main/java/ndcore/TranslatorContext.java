package ndcore;

import java.util.List;

/**
 * What a {@link Translator} works with.
 *
 * @param manager the scope of this batch, which frees every array that the translator makes and does not return
 * @param model the model
 * @param labels the names of its classes
 */
public record TranslatorContext(NDManager manager, Model model, List<String> labels) {
    /** One sample, less the model's mean and divided by its standard deviation. Axis 0 is the channel. */
    public NDArray normalize(NDArray sample) {
        return model.normalize(sample.get("None")).get("0");
    }
}
