import java.util.HexFormat;
import java.util.Locale;
import sqlite.ConstraintException;
import sqlite.Database;
import sqlite.FunctionFlag;
import sqlite.Manager;
import sqlite.Statement;

/** Keeps a few notes in the SQLite file that its argument names. */
public final class Notebook {
    private Notebook() {}

    public static void main(String[] args) {
        // Closing the manager closes each statement, and then the database.
        try (Manager manager = Manager.newBaseManager()) {
            Database db = manager.open(args[0]);
            db.exec("DROP TABLE IF EXISTS notes");
            db.exec("CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT UNIQUE, data BLOB)");

            Statement insert = db.prepare("INSERT INTO notes (title, data) VALUES (?, ?)").orElseThrow();
            db.exec("BEGIN");
            add(insert, "crème brûlée", new byte[] {0, 1, (byte) 0xff});
            add(insert, "Łódź", new byte[0]);
            add(insert, "smörgåsbord", new byte[] {42});
            db.exec("COMMIT");

            // SQLite's own upper() knows only ASCII.
            db.createFunction("shout", 1, FunctionFlag.DETERMINISTIC, (context, arguments) ->
                    context.resultText(arguments.get(0).text().orElse("").toUpperCase(Locale.ROOT)));

            Statement rows = db.prepare("SELECT id, title, shout(title), data FROM notes").orElseThrow();
            while (rows.step()) {
                System.out.printf(
                        "%d | %s | %s | %s%n",
                        rows.columnInt64(0),
                        rows.columnText(1).orElseThrow(),
                        rows.columnText(2).orElseThrow(),
                        HexFormat.of().formatHex(rows.columnBlob(3)));
            }

            try {
                add(insert, "Łódź", new byte[0]);
            } catch (ConstraintException e) {
                System.out.println("refused with code " + e.code() + ": " + e.getMessage());
            }
        }
    }

    private static void add(Statement insert, String title, byte[] data) {
        insert.reset();
        insert.bindText(1, title);
        insert.bindBlob(2, data);
        insert.step();
    }
}
