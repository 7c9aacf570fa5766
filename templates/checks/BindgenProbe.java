import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Answers a checklist about a raw layer. It uses reflection, so that what is absent only goes unanswered. */
public final class BindgenProbe {
    private final StringBuilder output = new StringBuilder();
    private final Set<String> methods = new HashSet<>();
    private final Map<String, Field> fields = new HashMap<>();
    private final String raw;
    private final Class<?> main;
    private final Method read;
    private final Method write;
    private final long base;
    private String item;
    private long first;
    private byte[] window;

    private BindgenProbe(String raw, long room) throws ReflectiveOperationException {
        this.raw = raw;
        main = type("C");
        Arrays.stream(main.getMethods()).forEach(method -> methods.add(method.getName()));
        Arrays.stream(main.getFields()).forEach(field -> fields.put(field.getName(), field));
        Class<?> memory = type("Memory");
        read = memory.getMethod("read", long.class, byte[].class, int.class, int.class);
        write = memory.getMethod("write", long.class, byte[].class, int.class, int.class);
        base = (long) memory.getMethod("malloc", long.class).invoke(null, room);
    }

    /** Only the package takes this for the platform. Whatever reaches memory must know the true one. */
    private static void pretend(String raw, String system, String machine) {
        String name = System.setProperty("os.name", system);
        String arch = System.setProperty("os.arch", machine);
        try {
            Class.forName(raw.replaceFirst("raw$", "internal.BindgenPlatform"));
        } catch (ClassNotFoundException older) {
            // A package without that class is for one platform.
        }
        System.setProperty("os.name", name);
        System.setProperty("os.arch", arch);
    }

    /** The arguments are the raw package, the checklist's file, how many bytes hold any record, and any platform. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 3) {
            pretend(arguments[0], arguments[3], arguments[4]);
        }
        BindgenProbe probe = new BindgenProbe(arguments[0], Long.parseLong(arguments[2]));
        for (String line : Files.readAllLines(Path.of(arguments[1]))) {
            try {
                probe.answer(line.split("\t"));
            } catch (ClassNotFoundException | NoSuchFieldException | NoSuchMethodException absent) {
                continue;
            }
        }
        System.out.print(probe.output);
    }

    private void answer(String[] row) throws ReflectiveOperationException {
        item = row[0];
        switch (row[1]) {
            case "constant" -> say("value", shown(constant(row[2], row[4]).get(null), row[3]));
            case "method" -> say("binding", methods.contains(row[2]) ? "present" : "absent");
            case "record", "typedef" -> {
                Class<?> view = row.length > 3 ? alias(row[2], row[3]) : type(row[2]);
                say("size", view.getField("SIZE").get(null));
                say("alignment", view.getField("ALIGN").get(null));
            }
            case "field", "bits" -> {
                Object view = type(row[2]).getConstructor(long.class).newInstance(base);
                first = Long.parseLong(row[4]);
                window = new byte[(int) (Long.parseLong(row[5]) - first)];
                Method getter = getter(view, row[3]);
                if (row[1].equals("bits")) {
                    bitField(view, getter, row[6]);
                } else {
                    say("offset", view.getClass().getField(row[6]).get(null));
                    field(view, getter);
                }
            }
            default -> {
                for (String aspect : new String[] {"size", "bits read", "bits written", "value of all ones"}) {
                    say(aspect, "-");
                }
            }
        }
    }

    /** What is of another kind on some platforms has the name of the first of those as a suffix. */
    private static List<String> forms(String name) {
        return Stream.of("linux", "macos", "windows")
                .flatMap(system -> Stream.of(name + "_" + system + "_x86_64", name + "_" + system + "_aarch64"))
                .toList();
    }

    private Field constant(String name, String kind) throws NoSuchFieldException {
        for (String form : forms(name)) {
            if (fields.containsKey(form) && fields.get(form).getType().getSimpleName().equals(kind)) {
                return fields.get(form);
            }
        }
        return main.getField(name);
    }

    private Class<?> alias(String name, String parent) throws ClassNotFoundException {
        for (String form : forms(name)) {
            try {
                if (type(form).getSuperclass().getSimpleName().equals(parent)) {
                    return type(form);
                }
            } catch (ClassNotFoundException absent) {
                continue;
            }
        }
        return type(name);
    }

    /** The form that does not refuse this platform. */
    private static Method getter(Object view, String name) throws ReflectiveOperationException {
        for (String form : Stream.concat(Stream.of(name), forms(name).stream()).toList()) {
            try {
                view.getClass().getMethod(form).invoke(view);
                return view.getClass().getMethod(form);
            } catch (NoSuchMethodException | InvocationTargetException elsewhere) {
                continue;
            }
        }
        throw new NoSuchMethodException(name);
    }

    /** A scalar lies where copying it through its accessors leaves a trace. Anything else gives its address. */
    private void field(Object view, Method getter) throws ReflectiveOperationException {
        fill(1);
        Object value = getter.invoke(view);
        if (!getter.getReturnType().isPrimitive()) {
            say("offset", (long) value.getClass().getMethod("address").invoke(value) - base);
            say("size", value.getClass().getField("SIZE").get(null));
            return;
        }
        Method setter;
        try {
            setter = setter(view, getter);
        } catch (NoSuchMethodException addressOnly) {
            say("offset", (long) value - base);
            say("size", "-");
            return;
        }
        BitSet trace = changed(view, setter, value, 0);
        say("offset", trace.isEmpty() ? "elsewhere" : first + trace.nextSetBit(0) / 8);
        say("size", trace.cardinality());
        if (!getter.invoke(view).equals(value)) {
            say("offset", "one to read and another to write");
        }
    }

    private void bitField(Object view, Method getter, String unsigned) throws ReflectiveOperationException {
        fill(0xFF);
        Object ones = getter.invoke(view);
        say("value of all ones", shown(ones, unsigned));
        fill(0);
        Object zero = getter.invoke(view);
        BitSet seen = new BitSet();
        for (int bit = 0; bit < 8 * window.length; bit++) {
            window[bit / 8] = (byte) (1 << bit % 8);
            write.invoke(null, base + first, window, 0, window.length);
            seen.set(bit, !getter.invoke(view).equals(zero));
            window[bit / 8] = 0;
        }
        say("bits read", positions(seen));
        say("bits written", positions(changed(view, setter(view, getter), ones, 0)));
        say("bits written", positions(changed(view, setter(view, getter), zero, 0xFF)));
    }

    private static Method setter(Object view, Method getter) throws NoSuchMethodException {
        Method found = view.getClass().getMethod(getter.getName(), getter.getReturnType());
        if (found.getReturnType() != void.class) {
            throw new NoSuchMethodException("that one reads an element of an array");
        }
        return found;
    }

    /** The bits of a window full of {@code background} that change when the value is stored. */
    private BitSet changed(Object view, Method setter, Object value, int background)
            throws ReflectiveOperationException {
        fill(background);
        BitSet before = BitSet.valueOf(window);
        setter.invoke(view, value);
        read.invoke(null, base + first, window, 0, window.length);
        before.xor(BitSet.valueOf(window));
        return before;
    }

    private void fill(int value) throws IllegalAccessException, InvocationTargetException {
        Arrays.fill(window, (byte) value);
        write.invoke(null, base + first, window, 0, window.length);
    }

    private String positions(BitSet bits) {
        StringBuilder text = new StringBuilder("bits:");
        bits.stream().forEach(bit -> text.append(8L * first + bit).append(','));
        return text.toString();
    }

    private static String shown(Object value, String unsigned) {
        if (value instanceof String text) {
            return shown(text.getBytes(StandardCharsets.UTF_8), unsigned);
        } else if (value instanceof byte[] bytes) {
            return "text:" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        } else if (value instanceof Float || value instanceof Double) {
            return "real:" + Long.toUnsignedString(Double.doubleToRawLongBits(((Number) value).doubleValue()));
        } else if (!Boolean.parseBoolean(unsigned)) {
            return value.toString();
        } else if (value instanceof Byte number) {
            return Integer.toString(Byte.toUnsignedInt(number));
        } else if (value instanceof Short number) {
            return Integer.toString(Short.toUnsignedInt(number));
        } else if (value instanceof Integer number) {
            return Integer.toUnsignedString(number);
        }
        return value instanceof Long number ? Long.toUnsignedString(number) : value.toString();
    }

    private Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName(raw + "." + name);
    }

    private void say(String aspect, Object value) {
        output.append(item).append('\t').append(aspect).append('\t').append(value).append('\n');
    }
}
