package bindgen_package.internal;

/** Stands in for the transport's frames on the stack, between a call and its callback. */
public final class FakeC {
    private FakeC() {}

    public static void call(Runnable upcall) {
        upcall.run();
    }
}
