package checks;

import static checks.Suite.fails;
import static checks.Suite.same;

import edges.*;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Shapes in combinations that the kit does not have, and names that Java has taken. */
final class EdgeChecks {
    private EdgeChecks() {}

    static long live() {
        return Edges.live();
    }

    public static void takenNamesGiveWay() {
        try (Manager manager = Manager.newBaseManager()) {
            EdgesObject object = manager.objectNew(3);
            same(List.of(3, 4, 5), List.of(object.hashCode_(), object.close_(), object.class_()));
            same(21, Edges.names(1, 2, 3, 4, 5, 6, ""));
            same(new EdgesList(2, 3), Edges.swap(new EdgesList(3, 2)));
            same(EdgesString.VALUE_2_D, Edges.nextString(EdgesString.NULL));
        }
    }

    public static void bitFieldsAndArraysLieInPlace() {
        Packed packed = new Packed(-3, 7, true, new short[] {1, 2}, List.of(new EdgesList(1, 2), new EdgesList(3, 4)));
        same(new Packed(-2, 6, false, new short[] {1, 3}, packed.pairs()), Edges.nudge(packed));
        fails(IllegalArgumentException.class, "-4 to 3", () -> Edges.nudge(new Packed(4, 0, true, new short[2], packed.pairs())));
        fails(IllegalArgumentException.class, "", () -> Edges.nudge(new Packed(0, 0, true, new short[3], packed.pairs())));
    }

    public static void listsNestInStructs() {
        same(11, Edges.weigh(new Tree(List.of(new Leaf(2, 8), new Leaf(1, null)))));
        same(new Tree(List.of(new Leaf(5, null), new Leaf(6, 7))), Edges.sampleTree());
        same(2, Edges.countAbsent(Arrays.asList(null, "a", null)));
    }

    public static void aNullMidwayLeaksNothing() {
        fails(EdgesException.class, "gave NULL", () -> Edges.three(1));
        same(0L, Edges.live());
        try (Manager manager = Manager.newBaseManager()) {
            ThreeResult three = manager.three(-1);
            same(List.of(0, 1, "text"), List.of(three.first().hashCode_(), three.second().hashCode_(), three.note()));
        }
    }

    public static void aStructGivesItsHandles() {
        try (Manager manager = Manager.newBaseManager()) {
            Holder holder = manager.hold(9);
            same(manager, holder.object().getManager());
            same(9, Edges.peek(new View(holder.object())));
            holder.object().close();
            fails(IllegalStateException.class, "closed", () -> Edges.peek(new View(holder.object())));
        }
    }

    public static void aRefusedCallConsumesNothing() {
        List<EdgesObject> objects = List.of(EdgesObject.create(1), EdgesObject.create(2));
        fails(IllegalStateException.class, "", () -> objects.get(0).eat(objects.get(0)));
        same(3, objects.get(0).eat(objects.get(1)));
        same(true, objects.get(1).isClosed());
    }

    public static void aThrowingCallbackLeaksNoResult() {
        fails(ArithmeticException.class, "", () -> EdgesObject.made((bytes, small, flag) -> 1 / (small - 200)));
    }

    public static void callbacksFillBuffersAndReturnStructs() {
        try (EdgesObject made = EdgesObject.made((bytes, small, flag) -> {
            Arrays.fill(bytes, (byte) (flag ? small - 190 : 0));
            return 250;
        })) {
            same(280, made.hashCode_());
        }
        same(21, Edges.through(pair -> new EdgesList(pair.hashCode_() * 10, pair.class_())));
        fails(NullPointerException.class, "callback", () -> Edges.through(pair -> null));
        same(8, Edges.adopt(() -> EdgesObject.create(8)));
    }

    public static void nestedOptionsKeepTheirDefaults() {
        Outer defaults = Outer.defaults();
        same(List.of(1, 2), List.of(defaults.level(), defaults.inner().depth()));
        same(1 + 2 + 4, Edges.configure(defaults));
        same(1 + 5 + 1, Edges.configure(defaults.withInner(defaults.inner().withDepth(5).withName("x"))));
    }

    public static void aLaterCallbackReplacesAnEarlier() {
        List<String> seen = new ArrayList<>();
        Edges.watch(() -> seen.add("first"));
        Edges.watch(() -> seen.add("second"));
        Edges.notify_();
        Edges.watch(null);
        Edges.notify_();
        same(List.of("second"), seen);
    }

    public static void absentArraysAndDefaultsPass() {
        same(List.of(-1, 0, 2), List.of(Edges.size(), Edges.size(new byte[0]), Edges.size(ByteBuffer.allocate(2))));
        same(-1, Edges.size((byte[]) null));
        same(Optional.empty(), Edges.maybe(false));
        same(Optional.of(4000000000L), Edges.maybe(true));
    }

    public static void aCallbacksAnswerIsCheckedBeforeCSeesIt() {
        same(9, Edges.drain(bytes -> {
            bytes[3] = 9;
            return new Source.Result(Mode.ON, 4);
        }));
        fails(IllegalArgumentException.class, "0 to room", () -> Edges.drain(bytes -> new Source.Result(Mode.ON, 5)));
        fails(IllegalArgumentException.class, "0 to room", () -> Edges.drain(bytes -> new Source.Result(Mode.ON, -1)));
        fails(IllegalArgumentException.class, "known Mode", () -> Edges.drain(bytes -> new Source.Result(Mode.of(7), 0)));
    }

    public static void aSkippedCallbackFreesWhatItWasGiven() {
        fails(ArithmeticException.class, "first", () -> Edges.deal(3, (object, note) -> {
            object.close();
            throw new ArithmeticException("first");
        }));
        same(0L, Edges.live());
    }

    public static void aCappedManagerRefusesBeforeAnythingIsConsumed() {
        try (Manager manager = Manager.newBaseManager()) {
            EdgesObject object = manager.objectNew(1).succeed();
            same(manager, object.getManager());
            manager.cap();
            fails(IllegalStateException.class, "capped", object::succeed);
            same(2, object.hashCode_());
        }
    }

    public static void aLengthBehindAPointerCanBeFixed() {
        same("[1, 1, 2, 2]", Arrays.toString(Edges.stutter(new byte[] {1, 2})));
    }

    public static void eachStructOfABufferIsDisposedOf() {
        same(List.of(new Note("text"), new Note("text")), Edges.notes(2));
        same(0L, Edges.live());
    }

    public static void aLengthThatDoesNotFitIsRefused() {
        fails(IllegalArgumentException.class, "the length of bytes", () -> Edges.size(new byte[256]));
    }

    public static void aMissingSymbolUnpinsAndKeepsItsArguments() {
        try (EdgesObject object = EdgesObject.create(1)) {
            fails(UnsatisfiedLinkError.class, "edge_object_missing", object::missing);
            same(1, object.hashCode_());
        }
    }
}
