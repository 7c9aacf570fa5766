import java.nio.file.Path;
import java.util.List;
import onnxruntime.*;

/** Calls that would read or write out of bounds in C, and the exception that each gives. */
public final class OrtMisuse {
    private OrtMisuse() {}

    public static void main(String[] args) {
        try (Manager manager = Manager.newBaseManager()) {
            Environment environment = manager.environmentCreate(LoggingLevel.FATAL, "misuse");
            SessionOptions options = manager.sessionOptionsCreate();
            Session session = environment.load(Path.of(args[0]), options);
            Value rows = manager.fromFloats(new float[] {1, 2, 3}, new long[] {1, 3});
            List<String> scores = List.of("scores");

            attempt("no file", () -> environment.load(Path.of(args[0] + ".missing"), options));
            attempt("no model", () -> environment.loadBytes(new byte[] {-1, -1}, options));
            attempt("too few numbers", () -> manager.fromFloats(new float[2], new long[] {3}));
            attempt("too many numbers", () -> manager.fromLongs(new long[4], new long[] {3}));
            attempt("a negative dimension", () -> manager.fromFloats(new float[1], new long[] {-1, -1}));
            attempt("floats as longs", rows::longs);
            attempt("more names than inputs", () -> session.run(null, List.of("rows", "more"), List.of(rows), scores));
            attempt("no such input", () -> session.inputName(9));

            Value result = session.run(null, List.of("rows"), List.of(rows), scores).get(0);
            environment.close();
            attempt("a session after its environment", session::inputCount);
            System.out.println("a result after its session: " + result.floats().length);
        }
    }

    private static void attempt(String what, Runnable action) {
        try {
            action.run();
            System.out.println(what + ": allowed");
        } catch (RuntimeException e) {
            System.out.println(what + ": " + e.getClass().getSimpleName());
        }
    }
}
