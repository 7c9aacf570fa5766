package bindgen_package.internal;

import bindgen_package.internal.Transport.SharedLibrary;
import bindgen_package.raw.Memory;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Asks a library for its version, which may not be below that of the header. */
final class Version {
    private Version() {}

    /** Says what is wrong with the library, or gives null. */
    static String complaint(SharedLibrary library) {
        long[] least = LibraryInfo.VERSION_LEAST;
        if (least.length == 0) {
            return null;
        }
        long address = library.find(LibraryInfo.VERSION_SYMBOL);
        String found = "has no " + LibraryInfo.VERSION_SYMBOL;
        if (address != 0) {
            long[] version = read(address, least.length);
            if (Arrays.compareUnsigned(Arrays.copyOf(version, least.length), least) >= 0) {
                return null;
            }
            found = "is version " + text(version);
        }
        return found + ", but this package was generated from the header of version " + text(least)
                + ". Install a newer " + LibraryInfo.NAME + ", or set " + LibraryInfo.PATH_VARIABLE + " to one.";
    }

    /** The path of a library that the system found by its file's name, where the system can tell it. */
    static String place(SharedLibrary library, String file) {
        long symbol = library.find(LibraryInfo.VERSION_SYMBOL);
        if (symbol == 0 || BindgenPlatform.WINDOWS || file.contains("/")) {
            return file;
        }
        try (Scratch scratch = Scratch.open()) {
            long dladdr = Transport.CURRENT.open(BindgenPlatform.MACOS ? "libSystem.dylib" : "libdl.so.2").find("dladdr");
            long info = scratch.allocate(32, 8);
            boolean known = dladdr != 0 && (int) Link.pointer("(JJ)I").invokeExact(dladdr, symbol, info) != 0;
            return known ? Memory.getString(Memory.getLong(info)) : file;
        } catch (UnsatisfiedLinkError noLibdl) {
            return file;
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    private static long[] read(long address, int count) {
        try (Scratch scratch = Scratch.open()) {
            switch (LibraryInfo.VERSION_KIND) {
                case "variable":
                    return new long[] {Bits.unsigned(address, 0, 8 * LibraryInfo.VERSION_SIZE)};
                case "result":
                    long result = (long) Link.pointer("()J").invokeExact(address);
                    return new long[] {LibraryInfo.VERSION_SIZE == 4 ? result & 0xFFFFFFFFL : result};
                case "text":
                    String text = Memory.getString((long) Link.pointer("()J").invokeExact(address));
                    Matcher numbers = Pattern.compile("\\d{1,18}(\\.\\d{1,18})*").matcher(String.valueOf(text));
                    String dotted = numbers.find() ? numbers.group() : "0";
                    return Arrays.stream(dotted.split("\\.")).mapToLong(Long::parseLong).toArray();
                default:
                    List<Long> slots = LongStream.range(0, count).mapToObj(i -> scratch.slot()).toList();
                    Link.pointer("(" + "J".repeat(count) + ")V").asSpreader(1, Object[].class, count)
                            .invoke(address, slots.toArray());
                    return slots.stream().mapToLong(slot -> Memory.getInt(slot) & 0xFFFFFFFFL).toArray();
            }
        } catch (Throwable failure) {
            throw Link.rethrow(failure);
        }
    }

    private static String text(long[] version) {
        return Arrays.stream(version).mapToObj(Long::toUnsignedString).collect(Collectors.joining("."));
    }
}
