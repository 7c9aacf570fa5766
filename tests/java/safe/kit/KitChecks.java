package checks;

import static checks.Suite.fails;
import static checks.Suite.same;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import kit.*;

/** What Java adds to the scenarios that every language passes. */
final class KitChecks {
    private KitChecks() {}

    static long live() {
        return Kit.live();
    }

    public static void aMillionCyclesLeaveNothing() {
        try (Manager manager = Manager.newBaseManager()) {
            for (int i = 0; i < 1_000_000; i++) {
                Box box = manager.boxNew(i);
                box.close();
                box.close();
            }
            same(0L, Kit.live());
        }
    }

    public static void aScalarCallAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Box box = Box.create(1)) {
            long bytes = Long.MAX_VALUE;
            for (int round = 0; round < 50 && bytes >= 1000; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 100_000; i++) {
                    Kit.add(box.value(), i);
                }
                bytes = threads.getCurrentThreadAllocatedBytes() - before;
            }
            same(true, bytes < 1000);
        }
    }

    public static void nullsAreRefusedByName() {
        try (Box box = Box.create(1)) {
            fails(NullPointerException.class, "other", () -> box.add(null));
            fails(NullPointerException.class, "text", () -> Kit.length(null));
            fails(NullPointerException.class, "values", () -> Kit.sum((int[]) null));
            fails(NullPointerException.class, "map", () -> Kit.fold(1, null));
            fails(NullPointerException.class, "an element of boxes", () -> Kit.total(Arrays.asList(box, null)));
            fails(NullPointerException.class, "origin", () -> Kit.recipeDescribe(new Dish("", "", new int[0], null, "")));
            fails(NullPointerException.class, "NULL", () -> Box.fromRaw(0));
        }
    }

    public static void unsignedValuesAreChecked() {
        fails(IllegalArgumentException.class, "bits must be from 0 to 255, not 256", () -> Kit.flip8(256));
        fails(IllegalArgumentException.class, "not -1", () -> Kit.flip16(-1));
        fails(IllegalArgumentException.class, "not 4294967296", () -> Kit.flip32(1L << 32));
        fails(IllegalArgumentException.class, "length", () -> Kit.squares(-1));
        fails(IllegalArgumentException.class, "color", () -> Kit.nextColor(Color.of(1L << 32)));
    }

    public static void everyKindOfBufferPasses() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            for (ByteBuffer bytes : List.of(ByteBuffer.allocate(17), ByteBuffer.allocateDirect(17))) {
                for (int skew = 0; skew < 2; skew++) {
                    IntBuffer ints = bytes.position(skew).order(order).asIntBuffer().put(new int[] {1, 20, 300, 4000});
                    ints.position(1).limit(3);
                    same(320L, Kit.sum(ints));
                    same(320L, Kit.sum(ints.asReadOnlyBuffer()));
                    same(1, ints.position());
                }
            }
        }
        same(0L, Kit.sum(ByteBuffer.allocateDirect(0).asIntBuffer()));
    }

    public static void cWritesOnlyWhatRemains() {
        for (ByteBuffer bytes : List.of(ByteBuffer.allocate(4), ByteBuffer.allocateDirect(4))) {
            Kit.fill(bytes.position(1).limit(3), 7);
            same(ByteBuffer.wrap(new byte[] {0, 7, 8, 0}), bytes.clear());
            fails(ReadOnlyBufferException.class, "", () -> Kit.fill(bytes.asReadOnlyBuffer(), 1));
            fails(ReadOnlyBufferException.class, "", () -> Kit.pump(bytes.asReadOnlyBuffer(), bytes));
            same(0, bytes.position());
        }
    }

    public static void aPathOfAnotherFileSystemIsRefused() {
        fails(IllegalArgumentException.class, "C cannot open", () -> Kit.fileSize(Path.of(URI.create("jrt:/java.base"))));
    }

    public static void recordsAreValues() {
        Dish soup = new Dish("soup", null, new int[] {2, 3, 4}, new Point(1, 2.5), "AB");
        same(soup, Kit.recipeLoad());
        same(soup.hashCode(), Kit.recipeLoad().hashCode());
        same(false, soup.equals(new Dish("soup", null, new int[] {2, 3}, new Point(1, 2.5), "AB")));
        same("Dish[title=soup, note=null, amounts=[2, 3, 4], origin=Point[x=1, y=2.5], code=AB]", soup.toString());
    }

    public static void enumsNameWhatTheyCan() {
        same(true, Kit.nextColor(Color.RED) == Color.GREEN);
        same(List.of(Color.RED, Color.GREEN, Color.BLUE), Color.values());
        same("Color(6) false", Color.of(6) + " " + Kit.nextColor(Color.BLUE).isKnown());
        same("READ | RUN | 0x40", Mode.of(Mode.READ, Mode.RUN, Mode.of(64)).toString());
        same(Mode.RUN, Mode.of(7).without(Mode.READ).and(Mode.of(5)));
        same(true, Mode.none().isEmpty());
    }

    public static void aClosedManagerLeaksNothing() {
        Manager closed = Manager.newBaseManager();
        closed.close();
        fails(IllegalStateException.class, "closed", () -> closed.storeOpen("s"));
        fails(IllegalStateException.class, "closed", () -> closed.tallyInit(1));
        fails(IllegalStateException.class, "closed", () -> closed.windowNew(new int[] {1}));
        fails(IllegalStateException.class, "closed", () -> closed.taskNew(x -> x));
        try (Manager capped = Manager.newBaseManager()) {
            Box box = capped.boxNew(1);
            capped.cap();
            fails(IllegalStateException.class, "", box::neighbours);
            same(1L, Kit.live());
        }
    }

    public static void aFailedCheckUnpinsEverything() {
        Box open = Box.create(1);
        Box closed = Box.create(2);
        closed.close();
        fails(IllegalStateException.class, "Box is closed", () -> Kit.total(List.of(open, closed)));
        fails(IllegalStateException.class, "Box is closed", () -> open.absorb(closed));
        fails(IllegalArgumentException.class, "index", () -> open.bit(32));
        open.close();
    }

    public static void aCheckedExceptionCrossesC() {
        IOException original = new IOException();
        try {
            Kit.fold(2, x -> KitChecks.<RuntimeException>sneak(original));
            throw new AssertionError();
        } catch (Exception thrown) {
            same(original, thrown);
        }
        same(3, Kit.fold(2, x -> x));
    }

    public static void aCallbackExceptionWinsOverTheStatus() {
        try (Store store = Store.open("s")) {
            store.listen(x -> 1 / (x - x));
            fails(ArithmeticException.class, "", () -> store.put(1));
        }
    }

    public static void anIteratorStopsAtItsEnd() {
        try (Store store = Store.open("s"); Rows rows = store.cursorOpen()) {
            store.put(5);
            Iterator<Integer> numbers = rows.next().iterator();
            same(List.of(true, true, 5, false), List.of(numbers.hasNext(), numbers.hasNext(), numbers.next(), numbers.hasNext()));
            fails(NoSuchElementException.class, "", numbers::next);
        }
    }

    public static void anErrorNamesItsFunction() {
        same("kit_status_fail", fails(BusyException.class, "busy", () -> Kit.statusFail(2)).function());
    }

    public static void debugModeSaysWhereAHandleWasClosed() {
        Box box = Box.create(1);
        box.close();
        Throwable[] traces = fails(IllegalStateException.class, "Box", box::value).getSuppressed();
        same(Boolean.getBoolean("kit.debug") ? 2 : 0, traces.length);
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> int sneak(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
