package bindgen_package;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Makes one call for each element, as late as it can, and none after the end. */
final class BindgenIterator<T> implements Iterator<T> {
    private BooleanSupplier step;
    private T element;
    private boolean ready;

    private BindgenIterator() {}

    static <T> Iterator<T> whilePresent(Supplier<Optional<T>> call) {
        BindgenIterator<T> iterator = new BindgenIterator<>();
        iterator.step = () -> (iterator.element = call.get().orElse(null)) != null;
        return iterator;
    }

    /** For a call that gives nothing: each element is null. */
    static Iterator<Void> whileTrue(BooleanSupplier call) {
        BindgenIterator<Void> iterator = new BindgenIterator<>();
        iterator.step = call;
        return iterator;
    }

    @Override
    public boolean hasNext() {
        if (!ready && step != null) {
            ready = step.getAsBoolean();
            step = ready ? step : null;
        }
        return ready;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        ready = false;
        return element;
    }
}
