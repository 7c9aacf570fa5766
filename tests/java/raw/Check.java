import java.util.Objects;

/** Assertions, and a main that runs the named static methods of a class. */
final class Check {
    private Check() {}

    static void equal(Object actual, Object expected) {
        if (!Objects.deepEquals(actual, expected)) {
            throw new AssertionError("got " + actual + ", expected " + expected);
        }
    }

    static void fails(Class<? extends Throwable> type, String text, Runnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            if (type.isInstance(failure) && String.valueOf(failure.getMessage()).contains(text)) {
                return;
            }
            throw new AssertionError("expected " + type.getName() + " about " + text, failure);
        }
        throw new AssertionError("expected " + type.getName());
    }

    /** Prints "name ok", or the name and its failure, for each method named after the class. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        for (int i = 1; i < arguments.length; i++) {
            try {
                Class.forName(arguments[0]).getDeclaredMethod(arguments[i]).invoke(null);
                System.out.println(arguments[i] + " ok");
            } catch (java.lang.reflect.InvocationTargetException failure) {
                System.out.println(arguments[i] + " " + failure.getCause());
                failure.getCause().printStackTrace();
            }
        }
    }
}
