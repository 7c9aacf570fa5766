import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Describes a package's raw layer: its constants and methods, which symbols resolve, and one call's result. */
final class Survey {
    private Survey() {}

    /** The arguments are the package and a file of symbols. The test supplies the class Call. */
    public static void main(String[] arguments) throws Exception {
        Class<?> raw = Class.forName(arguments[0] + ".raw.C");
        for (Field field : raw.getFields()) {
            System.out.println("constant " + field.getName() + " " + text(field.get(null)));
        }
        for (Method method : raw.getMethods()) {
            System.out.println("method " + method.getName() + " -");
        }
        for (Class<?> holder : raw.getDeclaredClasses()) {
            Class.forName(holder.getName());
        }
        Method address = Class.forName(arguments[0] + ".internal.Link").getMethod("address", String.class);
        List<String> symbols = Files.readAllLines(Path.of(arguments[1]));
        for (String symbol : symbols) {
            System.out.println("symbol " + symbol + " " + address.invoke(null, symbol));
        }
        System.out.println("call result " + Class.forName("Call").getMethod("call").invoke(null));
    }

    private static String text(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return Long.toString(Double.doubleToLongBits(((Number) value).doubleValue()));
        } else if (value instanceof String string) {
            return text(string.getBytes(StandardCharsets.UTF_8));
        }
        return value instanceof byte[] bytes ? "x" + HexFormat.of().formatHex(bytes) : value.toString();
    }
}
