package ndcore;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** How a function becomes a {@link Block}. Each run has a scope, which frees the arrays that it made. */
public abstract class BlockOverlay extends Handle {
    BlockOverlay(BindgenType.Seed seed) {
        super(seed);
    }

    /** A block of one input and no parameters. */
    public static Block of(UnaryOperator<NDArray> function) {
        Objects.requireNonNull(function, "function");
        return ofCall(call -> {
            long count = call.inputCount();
            if (count != 1) {
                throw new IllegalArgumentException("This block takes 1 input, and was given " + count);
            }
            return function.apply(call.input());
        });
    }

    /**
     * A block whose function finds its inputs, parameters and children in the call, and returns its output. Any
     * that it adds to the call come before that one.
     */
    @SuppressWarnings("try")
    public static Block ofCall(Function<BlockCall, NDArray> function) {
        Objects.requireNonNull(function, "function");
        return Block.custom(call -> {
            try (NDManager base = NDManager.newBaseManager(); NDManager scope = base.scope()) {
                call.addOutput(Objects.requireNonNull(function.apply(call), "A block's function returned null"));
                return 0;
            }
        });
    }
}
