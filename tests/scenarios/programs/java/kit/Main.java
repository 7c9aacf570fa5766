package scenarios;

/** The kit's scenarios, in the table's order. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Values.values();
        Values.errors();
        Values.structs();
        Handles.handles();
        Handles.callbacks();
        Rules.memory();
    }
}
