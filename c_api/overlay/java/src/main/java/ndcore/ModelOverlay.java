package ndcore;

import java.nio.file.Path;

/** How a {@link Model} is published and put to use. */
public abstract class ModelOverlay extends Handle {
    ModelOverlay(BindgenType.Seed seed) {
        super(seed);
    }

    /** Adds the model to the zoo in a folder, which is made if need be. A version is never replaced. */
    public final void publish(Path folder) {
        ((Model) this).publishWith(folder, ZooSource::sha256);
    }

    /** A predictor, which works for as long as this model is open. */
    public final <I, O> Predictor<I, O> newPredictor(Translator<I, O> translator) {
        return new Predictor<>((Model) this, translator);
    }
}
