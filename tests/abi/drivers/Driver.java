import abi.raw.Allocator;
import abi.raw.C;
import abi.raw.Memory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Java's side of the tape, driven by the table. */
public final class Driver {
    private static final Set<String> BY_ADDRESS = Set.of("int128", "complex32", "complex64");
    private static final Map<String, String[]> RECORDS = new HashMap<>();
    private static final Map<String, Method> FUNCTIONS = new HashMap<>();
    private static LongBuffer tape;
    private static Allocator heap;
    private static int current;
    private static int checked;

    private Driver() {}

    public static void main(String[] arguments) throws Exception {
        tape = ByteBuffer.wrap(Files.readAllBytes(Path.of("tape"))).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        Arrays.stream(C.class.getMethods()).forEach(method -> FUNCTIONS.put(method.getName(), method));
        for (String line : Files.readAllLines(Path.of("table"))) {
            String[] row = line.split(" ");
            if (!row[0].equals("call")) {
                RECORDS.put(row[1], row);
                continue;
            }
            try (Allocator allocator = new Allocator()) {
                heap = allocator;
                List<String> params = List.of(row).subList(5, row.length);
                start(row);
                call(row[4], params);
                if (Boolean.parseBoolean(row[3])) {
                    start(row);
                    beCalled(row[4], params);
                }
            }
        }
        System.out.println("checked " + C.abi_checked() + " " + checked);
    }

    private static void start(String[] row) {
        current = Integer.parseInt(row[1]);
        tape.position(Integer.parseInt(row[2]));
        C.abi_start(current, tape.position());
    }

    private static void call(String result, List<String> params) throws Exception {
        Method function = FUNCTIONS.get("f" + current);
        Class<?>[] types = function.getParameterTypes();
        List<Object> values = new ArrayList<>();
        if (inMemory(result)) {
            values.add(room(result, types[0]));
        }
        for (String kind : params) {
            Class<?> type = types[values.size()];
            values.add(inMemory(kind) ? fill(kind, room(kind, type)) : scalar(type));
        }
        check(result, function.invoke(null, values.toArray()));
    }

    private static void beCalled(String result, List<String> params) throws Exception {
        InvocationHandler handler = (proxy, method, values) -> {
            int at = inMemory(result) ? 1 : 0;
            for (String kind : params) {
                check(kind, values[at++]);
            }
            if (inMemory(result)) {
                return fill(result, values[0]);
            }
            return result.equals("void") ? null : scalar(method.getReturnType());
        };
        Class<?> face = Class.forName("abi.raw.callback" + current + "$Callback");
        Object callback = Proxy.newProxyInstance(face.getClassLoader(), new Class<?>[] {face}, handler);
        Method allocate = face.getDeclaringClass().getMethod("allocate", Allocator.class, face);
        FUNCTIONS.get("drive" + current).invoke(null, allocate.invoke(null, heap, callback));
    }

    private static boolean inMemory(String kind) {
        return RECORDS.containsKey(kind) || BY_ADDRESS.contains(kind);
    }

    private static Object room(String kind, Class<?> type) throws Exception {
        return BY_ADDRESS.contains(kind) ? heap.allocate(16) : type.getMethod("allocate", Allocator.class).invoke(null, heap);
    }

    private static Object scalar(Class<?> type) {
        long word = tape.get();
        return switch (type.getName()) {
            case "boolean" -> (Object) (word != 0);
            case "byte" -> (Object) (byte) word;
            case "short" -> (Object) (short) word;
            case "int" -> (Object) (int) word;
            case "float" -> (Object) (float) Double.longBitsToDouble(word);
            case "double" -> (Object) Double.longBitsToDouble(word);
            default -> (Object) word;
        };
    }

    private static Object fill(String kind, Object target) throws Exception {
        if (kind.equals("complex32")) {
            Memory.putFloat((long) target, (float) scalar(float.class));
            Memory.putFloat((long) target + 4, (float) scalar(float.class));
        } else if (BY_ADDRESS.contains(kind)) {
            Memory.putLong((long) target, tape.get());
            Memory.putLong((long) target + 8, tape.get());
        } else {
            for (Place place : places(kind, target)) {
                Class<?> type = place.getter().getReturnType();
                place.store(inMemory(place.kind()) ? fill(place.kind(), room(place.kind(), type)) : scalar(type));
            }
        }
        return target;
    }

    private static void check(String kind, Object value) throws Exception {
        if (RECORDS.containsKey(kind)) {
            for (Place place : places(kind, value)) {
                check(place.kind(), place.load());
            }
        } else if (kind.equals("complex32")) {
            check("real", Memory.getFloat((long) value));
            check("real", Memory.getFloat((long) value + 4));
        } else if (BY_ADDRESS.contains(kind)) {
            check("signed", Memory.getLong((long) value));
            check("signed", Memory.getLong((long) value + 8));
        } else if (!kind.equals("void")) {
            checked++;
            if (widened(kind, value) != tape.get()) {
                System.out.println("mismatch " + current + " in the host at word " + (tape.position() - 1));
            }
        }
    }

    private static long widened(String kind, Object value) {
        if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        Number number = (Number) value;
        if (kind.equals("real")) {
            return Double.doubleToRawLongBits(number.doubleValue());
        }
        int bits = value instanceof Byte ? 8 : value instanceof Short ? 16 : value instanceof Integer ? 32 : 64;
        return kind.equals("signed") ? number.longValue() : number.longValue() & -1L >>> 64 - bits;
    }

    /** A member of a view, or with an index one of its elements. */
    private record Place(String kind, Object view, Method getter, Long index) {
        Object load() throws Exception {
            return index == null ? getter.invoke(view) : getter.invoke(view, index);
        }

        void store(Object value) throws Exception {
            Class<?> type = getter.getReturnType();
            if (index == null) {
                view.getClass().getMethod(getter.getName(), type).invoke(view, value);
            } else {
                view.getClass().getMethod(getter.getName(), long.class, type).invoke(view, index, value);
            }
        }
    }

    private static List<Place> places(String kind, Object view) throws Exception {
        String[] row = RECORDS.get(kind);
        List<Place> found = new ArrayList<>();
        for (int at = 2; at < row.length; at += 4) {
            long count = Long.parseLong(row[at + 2]);
            if (count == 0) {
                found.add(new Place(row[at + 1], view, view.getClass().getMethod(row[at]), null));
            }
            for (long index = 0; index < count; index++) {
                found.add(new Place(row[at + 1], view, view.getClass().getMethod(row[at], long.class), index));
            }
        }
        return found;
    }
}
