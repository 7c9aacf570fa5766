package bindgen_package.internal;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * A C signature, written like a JVM descriptor: "(JI)D".
 *
 * <p>Arguments and results are I, J (pointers too), F, D, or V for no result. Braces enclose the
 * members of a plain struct, which may also be B and S, as may arguments that Apple silicon packs on the
 * stack. A bar follows the named parameters of a variadic
 * function. Java passes a struct as its address, and the address for a struct result as a first argument.
 *
 * @param fixed the number of named parameters of a variadic function, else -1
 */
record Signature(List<Type> params, Type result, int fixed) {

    /** A scalar, or a struct with its members. */
    record Type(char code, List<Type> members, long size, long align) {
        boolean isStruct() {
            return code == '{';
        }

        Class<?> carrier() {
            return switch (code) {
                case 'V' -> void.class;
                case 'B' -> byte.class;
                case 'S' -> short.class;
                case 'I' -> int.class;
                case 'F' -> float.class;
                case 'D' -> double.class;
                default -> long.class;
            };
        }
    }

    static Signature parse(String text) {
        int close = text.indexOf(')');
        int bar = text.indexOf('|');
        List<Type> params = types(text.substring(1, close).replace("|", ""));
        int fixed = bar < 0 ? -1 : types(text.substring(1, bar)).size();
        return new Signature(params, types(text.substring(close + 1)).get(0), fixed);
    }

    private static List<Type> types(String text) {
        List<List<Type>> open = new ArrayList<>();
        List<Type> current = new ArrayList<>();
        for (char code : text.toCharArray()) {
            if (code == '{') {
                open.add(current);
                current = new ArrayList<>();
            } else if (code == '}') {
                Type struct = struct(current);
                current = open.remove(open.size() - 1);
                current.add(struct);
            } else {
                current.add(scalar(code));
            }
        }
        return current;
    }

    private static Type scalar(char code) {
        int size = switch (code) {
            case 'V', 'B' -> 1;
            case 'S' -> 2;
            case 'I', 'F' -> 4;
            case 'J', 'D' -> 8;
            default -> throw new IllegalArgumentException("no type has the code " + code);
        };
        return new Type(code, List.of(), size, size);
    }

    private static Type struct(List<Type> members) {
        long end = 0;
        long align = 1;
        for (Type member : members) {
            end = roundUp(end, member.align()) + member.size();
            align = Math.max(align, member.align());
        }
        return new Type('{', members, roundUp(end, align), align);
    }

    static long roundUp(long offset, long align) {
        return (offset + align - 1) & -align;
    }

    boolean hasStruct() {
        return result.isStruct() || params.stream().anyMatch(Type::isStruct);
    }

    /** The type of the method handles that make or receive this call. */
    MethodType methodType() {
        List<Class<?>> carriers = new ArrayList<>();
        if (result.isStruct()) {
            carriers.add(long.class);
        }
        params.forEach(param -> carriers.add(param.carrier()));
        return MethodType.methodType(result.isStruct() ? void.class : result.carrier(), carriers);
    }
}
