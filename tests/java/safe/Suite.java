package checks;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;

/** Runs each public check of a class, and prints its name and "ok" or what went wrong. */
final class Suite {
    private Suite() {}

    /** After each check, the class's {@code live} must give 0. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> suite = Class.forName("checks." + arguments[0]);
        for (Method check : suite.getDeclaredMethods()) {
            if (Modifier.isPublic(check.getModifiers())) {
                String outcome;
                try {
                    check.invoke(null);
                    Object live = suite.getDeclaredMethod("live").invoke(null);
                    outcome = live.equals(0L) ? "ok" : live + " allocations are live";
                } catch (InvocationTargetException failure) {
                    outcome = failure.getCause() + " at " + Arrays.toString(failure.getCause().getStackTrace());
                }
                System.out.println(check.getName() + " " + outcome);
            }
        }
    }

    static void same(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected and got " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    static <T extends Throwable> T fails(Class<T> kind, String text, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | LinkageError thrown) {
            if (kind.isInstance(thrown) && String.valueOf(thrown.getMessage()).contains(text)) {
                return kind.cast(thrown);
            }
            throw thrown;
        }
        throw new AssertionError("nothing was thrown");
    }
}
