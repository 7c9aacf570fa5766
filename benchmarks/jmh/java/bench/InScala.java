package bench;

/** Runs ScalaLoops, which is compiled after this class. */
public class InScala extends Language {
    @Override
    Loops loops(long value) throws ReflectiveOperationException {
        return (Loops) Class.forName("bench.ScalaLoops").getConstructor(long.class).newInstance(value);
    }
}
