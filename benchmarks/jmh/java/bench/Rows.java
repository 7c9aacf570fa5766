package bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import sqlite.Database;
import sqlite.Sqlite;
import sqlite.Statement;

/** Inserts a million rows in one transaction, in memory, and reads every column of them back. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class Rows {
    private static final int ROWS = 1_000_000;
    private static final int BATCH = 1_000;
    private static final String CREATE = "CREATE TABLE t (id INTEGER PRIMARY KEY, score REAL, name TEXT)";
    private static final String INSERT = "INSERT INTO t VALUES (?, ?, ?)";
    private static final String SELECT = "SELECT id, score, name FROM t";

    private final String[] names = new String[1024];
    private long expected;

    /** Prints the version of SQLite that the package loads, and then the driver's. */
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = connect()) {
            System.out.println(Sqlite.libversion() + " " + connection.getMetaData().getDatabaseProductVersion());
        }
    }

    @Setup
    public void prepare() {
        for (int i = 0; i < names.length; i++) {
            names[i] = "customer number " + i;
        }
        for (int id = 0; id < ROWS; id++) {
            expected += digest(id, id * 0.5, name(id));
        }
    }

    private String name(int id) {
        return names[id % names.length];
    }

    private static long digest(long id, double score, String name) {
        return id + (long) score + name.charAt(name.length() - 1);
    }

    private static Connection connect() throws SQLException {
        Properties options = new Properties();
        options.setProperty("jdbc.get_generated_keys", "false");
        return DriverManager.getConnection("jdbc:sqlite::memory:", options);
    }

    @Benchmark
    public void ours() {
        long sum = 0;
        try (Database database = Database.open(":memory:")) {
            database.exec(CREATE);
            database.exec("BEGIN");
            try (Statement insert = database.prepare(INSERT).orElseThrow()) {
                for (int id = 0; id < ROWS; id++) {
                    insert.bindInt64(1, id);
                    insert.bindDouble(2, id * 0.5);
                    insert.bindText(3, name(id));
                    insert.step();
                    insert.reset();
                }
            }
            database.exec("COMMIT");
            try (Statement select = database.prepare(SELECT).orElseThrow()) {
                while (select.step()) {
                    sum += digest(select.columnInt64(0), select.columnDouble(1), select.columnText(2).orElseThrow());
                }
            }
        }
        Call.expect(sum, expected);
    }

    @Benchmark
    public void jdbc() throws SQLException {
        long sum = 0;
        try (Connection connection = connect();
                java.sql.Statement plain = connection.createStatement()) {
            plain.execute(CREATE);
            connection.setAutoCommit(false);
            try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
                for (int id = 0; id < ROWS; id++) {
                    insert.setLong(1, id);
                    insert.setDouble(2, id * 0.5);
                    insert.setString(3, name(id));
                    insert.addBatch();
                    if ((id + 1) % BATCH == 0) {
                        insert.executeBatch();
                    }
                }
            }
            connection.commit();
            try (ResultSet rows = plain.executeQuery(SELECT)) {
                while (rows.next()) {
                    sum += digest(rows.getLong(1), rows.getDouble(2), rows.getString(3));
                }
            }
        }
        Call.expect(sum, expected);
    }
}
