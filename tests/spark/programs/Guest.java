import counted.SerializablePredictor;
import counted.Thing;
import java.util.function.Supplier;

/** A user's code, which Predicting loads in several class loaders. Its model has a type of its own. */
public final class Guest implements Supplier<SerializablePredictor<Integer, Integer>> {
    private record Model(Thing thing) {}

    @Override
    public SerializablePredictor<Integer, Integer> get() {
        return SerializablePredictor.of(
                steward -> new Model(Thing.create(5)),
                (model, batch, scope) -> batch.stream().map(each -> each * model.thing().value()).toList());
    }
}
