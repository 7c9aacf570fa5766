package ndcore;

import java.util.function.UnaryOperator;

/** How a function becomes a {@link CachedOp}. */
public abstract class CachedOpOverlay extends Handle {
    CachedOpOverlay(BindgenType.Seed seed) {
        super(seed);
    }

    /** Records a function, as {@link Block#of} runs it, on an example whose first axis is the batch. */
    public static CachedOp of(UnaryOperator<NDArray> function, NDArray example) {
        try (Block block = Block.of(function)) {
            return CachedOp.create(block, example);
        }
    }
}
