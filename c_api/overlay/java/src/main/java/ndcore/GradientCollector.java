package ndcore;

import ndcore.internal.Scratch;

/**
 * Records this thread's operations for {@link #backward} until it is closed, which restores the earlier modes.
 *
 * <p>The modes belong to the native thread, which a virtual thread may leave or share at any time. So a virtual
 * thread is refused. It may still call {@link Trainer#fit}, which records within one native call.
 */
public final class GradientCollector implements AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final boolean wasRecording;
    private final boolean wasTraining;
    private boolean closed;

    /** Starts recording, with dropout and batch norm as in training. */
    public GradientCollector() {
        this(true, true);
    }

    /** Starts recording, and says whether dropout and batch norm act as in training. */
    public GradientCollector(boolean training) {
        this(true, training);
    }

    private GradientCollector(boolean recording, boolean training) {
        if (Scratch.onVirtualThread()) {
            throw new IllegalStateException("A virtual thread cannot record gradients; use a platform thread");
        }
        wasRecording = Autograd.setRecording(recording);
        wasTraining = Autograd.setTraining(training);
    }

    /** Stops recording and training until the result is closed. */
    public static GradientCollector pause() {
        return new GradientCollector(false, false);
    }

    /** Adds the gradient of the sum of {@code target} to each array that collects one. */
    public void backward(NDArray target) {
        checkThread();
        if (closed) {
            throw new IllegalStateException("This GradientCollector is closed");
        }
        target.backward();
    }

    /** Restores the modes that this thread had. Closing again does nothing. */
    @Override
    public void close() {
        checkThread();
        if (!closed) {
            closed = true;
            Autograd.setRecording(wasRecording);
            Autograd.setTraining(wasTraining);
        }
    }

    private void checkThread() {
        if (Thread.currentThread() != thread) {
            throw new IllegalStateException("This GradientCollector belongs to the thread " + thread.getName());
        }
    }
}
