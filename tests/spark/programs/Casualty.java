import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/** Holds one executor in its fourth task, and tells the test which process to kill. */
public final class Casualty implements SparkPlugin, ExecutorPlugin {
    private final AtomicInteger tasks = new AtomicInteger();

    @Override
    public DriverPlugin driverPlugin() {
        return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return this;
    }

    @Override
    public void onTaskStart() {
        System.err.println("Starting a task");
        if (tasks.incrementAndGet() != 4) {
            return;
        }
        try {
            Path marker = Path.of(System.getenv("CASUALTY"));
            Files.createSymbolicLink(marker, Path.of(Long.toString(ProcessHandle.current().pid())));
        } catch (FileAlreadyExistsException anotherWasFirst) {
            return;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        while (true) {
            LockSupport.park();
        }
    }
}
