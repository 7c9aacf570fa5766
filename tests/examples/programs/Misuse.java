import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import sqlite.Database;
import sqlite.FunctionFlag;
import sqlite.Manager;
import sqlite.OpenFlag;
import sqlite.Statement;
import sqlite.StatementCounter;

/** Does one thing that crashes in C, prints what was thrown, and shows that the connection still works. */
public final class Misuse {
    private Misuse() {}

    public static void main(String[] args) {
        try (Manager manager = Manager.newBaseManager()) {
            Database db = manager.databaseOpenWith(":memory:", OpenFlag.READWRITE.or(OpenFlag.NOMUTEX));
            try {
                switch (args[0]) {
                    case "reset" -> resetWhileRunning(db);
                    case "threads" -> stepFromTwoThreads(db);
                    case "selector" -> prepare(db, "SELECT 1").status(StatementCounter.of(1 << 30), true);
                    case "bindings" -> clearBindingsOfARow(db);
                    default -> throw new AssertionError(args[0]);
                }
            } catch (IllegalStateException | IllegalArgumentException e) {
                System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
            }
            Statement answer = prepare(db, "SELECT 6 * 7");
            System.out.println(answer.step() + " " + answer.columnInt(0));
        }
    }

    private static void resetWhileRunning(Database db) {
        Statement[] running = new Statement[1];
        db.createFunction("sabotage", 0, FunctionFlag.UTF8, (context, arguments) -> running[0].reset());
        running[0] = prepare(db, "SELECT sabotage() FROM (SELECT 1 UNION SELECT 2)");
        running[0].step();
    }

    /** The first thread is held inside its step, so the second is sure to meet it. */
    private static void stepFromTwoThreads(Database db) {
        Semaphore inside = new Semaphore(0);
        Semaphore leave = new Semaphore(0);
        db.createFunction("pause", 0, FunctionFlag.UTF8, (context, arguments) -> {
            inside.release();
            leave.acquireUninterruptibly();
        });
        Statement first = prepare(db, "SELECT pause()");
        Statement second = prepare(db, "SELECT 2");
        CompletableFuture<Boolean> other = CompletableFuture.supplyAsync(first::step);
        inside.acquireUninterruptibly();
        try {
            second.step();
        } finally {
            leave.release();
            other.join();
        }
    }

    private static void clearBindingsOfARow(Database db) {
        Statement echo = prepare(db, "SELECT ?");
        echo.bindText(1, "x".repeat(1 << 22));
        echo.step();
        echo.clearBindings();
        echo.columnText(0);
    }

    private static Statement prepare(Database db, String sql) {
        return db.prepare(sql).orElseThrow();
    }
}
