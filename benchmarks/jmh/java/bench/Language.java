package bench;

/** Times one language's loops. They are long enough that crossing into the language does not count. */
public abstract class Language extends Call {
    static final int CALLS = 1000;

    private int calls = CALLS;
    private Loops loops;

    abstract Loops loops(long value) throws ReflectiveOperationException;

    public void open() throws ReflectiveOperationException {
        loops = loops(VALUE);
        expect(handle(), CALLS * VALUE);
        expect(outScalar(), CALLS * VALUE);
        expect(string(), CALLS * 'n');
    }

    public long handle() {
        return loops.handle(calls);
    }

    public long outScalar() {
        return loops.outScalar(calls);
    }

    public long string() {
        return loops.string(calls, text);
    }
}
