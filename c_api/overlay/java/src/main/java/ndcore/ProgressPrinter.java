package ndcore;

import java.io.PrintStream;
import java.util.Locale;
import java.util.Objects;

/** A progress function for {@link Trainer#fit}. It prints a line after each epoch, and every ten seconds within one. */
public final class ProgressPrinter implements Progress {
    private static final long PAUSE_NANOS = 10_000_000_000L;

    private final PrintStream out;
    private long printed = System.nanoTime();

    /** Prints to standard error. */
    public ProgressPrinter() {
        this(System.err);
    }

    /** Prints to a stream. */
    public ProgressPrinter(PrintStream out) {
        this.out = Objects.requireNonNull(out, "out");
    }

    @Override
    public boolean call(long epoch, long batch, long batches, double loss, double accuracy) {
        if (batch == batches || System.nanoTime() - printed >= PAUSE_NANOS) {
            String right = Double.isNaN(accuracy) ? "" : String.format(Locale.ROOT, ", accuracy %.4f", accuracy);
            String place = "epoch " + epoch + ", batch " + batch + "/" + batches;
            out.println(place + String.format(Locale.ROOT, ": loss %.4f", loss) + right);
            printed = System.nanoTime();
        }
        return true;
    }
}
