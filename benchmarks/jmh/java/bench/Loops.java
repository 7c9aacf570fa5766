package bench;

/** The same three loops, written in each JVM language as its users would. Each sums its calls' results. */
public interface Loops {
    long handle(int calls);

    long outScalar(int calls);

    long string(int calls, String text);
}
