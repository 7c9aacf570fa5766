package bindgen_package.internal;

import bindgen_package.internal.Transport.SharedLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks for one library: where the environment says, then in the jar, then on the system. */
final class Loader {
    private final String wanted;
    private final boolean shim;
    private final String fileName;
    private final List<String> tried = new ArrayList<>();
    private SharedLibrary library;
    private String loadedFrom;
    private boolean reachesShim;
    private String tooOld;

    /** {@code wanted} is a name such as "z", a file name such as "libz.so.1", or an absolute path. */
    Loader(String wanted, boolean shim) {
        this.wanted = wanted;
        this.shim = shim;
        String name = new File(wanted).getName();
        boolean isFile = !name.equals(wanted) || name.matches(".*\\.(so(\\..*)?|dylib|dll)");
        fileName = isFile ? name : System.mapLibraryName(name);
    }

    /** Loads the library, or says where it was looked for. */
    void require(String symbol) {
        if (!load()) {
            String fix = shim ? "Build native/" + wanted + ".c, as `bindgen package` does" : "Install it";
            if (LibraryInfo.CLASSIFIERS) {
                fix = "Add the jar whose classifier is " + BindgenPlatform.NAME;
            }
            throw new UnsatisfiedLinkError("cannot load " + fileName + ", which " + symbol + " needs. Tried:\n  "
                    + String.join("\n  ", tried) + "\n" + fix + ", or set " + LibraryInfo.PATH_VARIABLE
                    + " to its folder.");
        }
        if (tooOld != null) {
            throw new UnsatisfiedLinkError(tooOld);
        }
    }

    SharedLibrary exporting(String symbol) {
        require(symbol);
        if (library.find(symbol) == 0) {
            throw new UnsatisfiedLinkError(loadedFrom + " does not export " + symbol);
        }
        return library;
    }

    /** Loads the library, if it can, so that the shim's calls reach it. A bundled shim is linked to it. */
    void share() {
        if (load() && !reachesShim) {
            Transport.CURRENT.share(loadedFrom);
            reachesShim = true;
        }
    }

    /** Searches, the first time only, and says whether the library is loaded. */
    private boolean load() {
        return library != null || tried.isEmpty() && (fromEnvironment() || fromJar() || fromSystem());
    }

    private boolean fromEnvironment() {
        String value = System.getenv(LibraryInfo.PATH_VARIABLE);
        if (value == null || value.isEmpty()) {
            tried.add(LibraryInfo.PATH_VARIABLE + ": not set");
            return false;
        }
        Path path = Path.of(value).toAbsolutePath();
        if (Files.isDirectory(path)) {
            return fromFolder(path);
        }
        return fromFile(shim ? path.resolveSibling(fileName) : path);
    }

    private boolean fromJar() {
        try {
            List<Path> files = new ArrayList<>(Bundle.files());
            String shimName = System.mapLibraryName(LibraryInfo.SHIM);
            files.removeIf(file -> file.endsWith(shimName) != shim);
            if (files.isEmpty()) {
                tried.add(Bundle.FOLDER + " in the jar: not bundled");
                return false;
            }
            for (Path dependency : files.subList(0, files.size() - 1)) {
                if (open(dependency.toString()) == null) {
                    return false;
                }
            }
            reachesShim = fromFile(files.get(files.size() - 1));
            return reachesShim;
        } catch (IOException failure) {
            tried.add(Bundle.FOLDER + " in the jar: cannot extract: " + failure);
            return false;
        }
    }

    private boolean fromSystem() {
        Path given = Path.of(LibraryInfo.LIBRARY);
        if (given.isAbsolute() && fromFile(given.resolveSibling(fileName))
                || Stream.of(LibraryInfo.FOLDERS).map(Path::of).anyMatch(this::fromFolder)
                || use(fileName)) {
            return true;
        }
        return systemFolders().stream().filter(Files::isDirectory).anyMatch(this::fromFolder);
    }

    private static Set<Path> systemFolders() {
        // The JVM puts LD_LIBRARY_PATH, or its like, in java.library.path.
        List<String> names = new ArrayList<>(
                List.of(System.getProperty("java.library.path", "").split(File.pathSeparator)));
        String multiarch = BindgenPlatform.ARCH + "-linux-gnu";
        names.addAll(List.of("/usr/local/lib", "/usr/lib/" + multiarch, "/lib/" + multiarch, "/usr/lib64",
                "/usr/lib", "/opt/homebrew/lib"));
        Set<Path> folders = new LinkedHashSet<>();
        names.stream().filter(name -> !name.isEmpty()).forEach(name -> folders.add(Path.of(name).toAbsolutePath()));
        return folders;
    }

    /** Without its development package a library has only names like libz.so.1. The newest is tried first. */
    private boolean fromFolder(Path folder) {
        if (fromFile(folder.resolve(fileName))) {
            return true;
        }
        // MinGW puts "lib" before a DLL's name, and macOS puts the version before the suffix.
        if (BindgenPlatform.WINDOWS) {
            return fromFile(folder.resolve("lib" + fileName));
        }
        Pattern versioned = Pattern.compile(Pattern.quote(stem()) + "(\\.\\d{1,9})+(\\.dylib)?");
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(versioned.asMatchPredicate())
                    .sorted(Comparator.comparing(this::majorVersion).reversed().thenComparing(name -> name))
                    .anyMatch(name -> fromFile(folder.resolve(name)));
        } catch (IOException failure) {
            tried.add(folder + ": " + failure);
            return false;
        }
    }

    private String stem() {
        return fileName.replaceFirst("\\.dylib$", "");
    }

    private int majorVersion(String name) {
        return Integer.parseInt(name.substring(stem().length() + 1).split("\\.")[0]);
    }

    private boolean fromFile(Path file) {
        if (!Files.isRegularFile(file)) {
            tried.add(file + ": no such file");
            return false;
        }
        return use(file.toString());
    }

    private boolean use(String file) {
        library = open(file);
        loadedFrom = file;
        String complaint = library == null || shim ? null : Version.complaint(library);
        if (complaint != null) {
            tooOld = Version.place(library, file) + " " + complaint;
        }
        return library != null;
    }

    private SharedLibrary open(String file) {
        try {
            return Transport.CURRENT.open(file);
        } catch (UnsatisfiedLinkError failure) {
            String reason = String.valueOf(failure.getMessage());
            tried.add(reason.startsWith(file) ? reason : file + ": " + reason);
            return null;
        }
    }
}
