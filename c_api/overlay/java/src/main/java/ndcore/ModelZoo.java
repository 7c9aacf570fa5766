package ndcore;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The models that one index lists. Any number of threads may use it. It belongs to no manager, and the models that it
 * loads outlive it.
 */
public final class ModelZoo implements AutoCloseable {
    /**
     * A model that can be loaded.
     *
     * @param name its name
     * @param version its version
     * @param task what it is for
     */
    public record Entry(String name, String version, String task) {}

    private final ZooSource source;
    private final Catalog catalog;

    private ModelZoo(String location, ZooSource source, Path cache) {
        this.source = source;
        try (NDManager manager = NDManager.newBaseManager()) {
            catalog = manager.detach(Catalog.create(manager, location, source::fetch, cache));
        }
    }

    /** Opens a zoo with the default cache. See {@link #open(String, Path, Duration)}. */
    public static ModelZoo open(String location) {
        return open(location, null);
    }

    /** Opens a zoo that has 30 seconds to answer. See {@link #open(String, Path, Duration)}. */
    public static ModelZoo open(String location, Path cache) {
        return open(location, cache, Duration.ofSeconds(30));
    }

    /**
     * Reads a zoo's index.
     *
     * @param location a folder; a jar or zip, perhaps with {@code !/folder} after it; {@code classpath:folder}; or
     *     an HTTP or HTTPS address
     * @param cache where checked copies of its files are kept, or null for the default
     * @param timeout how long a server may be silent
     */
    public static ModelZoo open(String location, Path cache, Duration timeout) {
        return new ModelZoo(location, ZooSource.at(location, timeout), cache);
    }

    /** Opens the zoo in a folder, a jar or a zip, with the default cache. */
    public static ModelZoo open(Path location) {
        return open(location, null);
    }

    /** Opens the zoo in a folder, a jar or a zip. */
    public static ModelZoo open(Path location, Path cache) {
        return open(location.toAbsolutePath().toString(), cache);
    }

    /** Every model, by name and then from the highest version down. */
    public List<Entry> list() {
        return list(null, null, null);
    }

    /** The models that match. Null matches anything. */
    public List<Entry> list(String name, String version, String task) {
        Listing found = catalog.find(name, version, task);
        return IntStream.range(0, found.names().size())
                .mapToObj(i -> new Entry(found.names().get(i), found.versions().get(i), found.tasks().get(i)))
                .toList();
    }

    /** Loads the highest version of a model. */
    public Model load(String name) {
        return load(name, null, null);
    }

    /** Loads one version of a model. */
    public Model load(String name, String version) {
        return load(name, version, null);
    }

    /**
     * Loads the highest version of the one model that matches. Null matches anything. The model joins this thread's
     * scope, and with none it is the caller's to close.
     */
    public Model load(String name, String version, String task) {
        return catalog.load(source::fetch, ZooSource::sha256, name, version, task);
    }

    @Override
    public void close() {
        catalog.close();
    }
}
