"""SQLite's functions, called through the generated jar. Python's `sqlite3` uses the same library."""

import sqlite3
from contextlib import closing

import jpype
import pytest

from tests.support.jvm import Loader

SCHEMA = """
    CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL COLLATE NOCASE, data BLOB);
    INSERT INTO t VALUES (7, 'Zoë', x'00ff10');
"""
TEXT = "é\0𝄞"


@pytest.fixture(scope="module")
def java(sqlite_java, transport):
    loader = Loader(sqlite_java.package, name="sqlite", transport=transport)
    loader["sqlite.Sqlite"].initialize()
    return lambda name: loader[f"sqlite.{name}"]


@pytest.fixture
def manager(java):
    with closing(java("Manager").newBaseManager()) as manager:
        yield manager


@pytest.fixture
def db(manager, tmp_path):
    db = manager.open(str(tmp_path / "test.db"))
    db.exec_(SCHEMA)
    return db


def row(db, sql):
    statement = db.prepare(sql).get()
    assert statement.step()
    return statement


def quoted(value):
    """How SQLite describes a value that Python binds."""
    with closing(sqlite3.connect(":memory:")) as oracle:
        return oracle.execute("SELECT typeof(?1) || hex(?1)", [value]).fetchone()[0]


def test_facts_about_the_library(java):
    library = java("Sqlite")
    major, minor, patch = sqlite3.sqlite_version_info
    with closing(sqlite3.connect(":memory:")) as oracle:
        (source,) = oracle.execute("SELECT sqlite_source_id()").fetchone()
        (option,) = oracle.execute("PRAGMA compile_options").fetchone()
    assert library.libversion() == sqlite3.sqlite_version
    assert library.libversionNumber() == major * 1_000_000 + minor * 1000 + patch
    assert library.sourceid() == source
    assert library.compileoptionGet(0).get() == option
    assert library.compileoptionGet(-1).isEmpty()
    assert library.compileoptionUsed(option)
    assert library.errstr(sqlite3.SQLITE_BUSY) == "database is locked"


def test_text_utilities(java, manager):
    library = java("Sqlite")
    for sql in ("SELECT 'é';", "SELECT ';"):
        assert library.complete(sql) == library.complete16(sql) == sqlite3.complete_statement(sql)
    assert library.stricmp("abc", "ABC") == library.strnicmp("abc", "ABD", 2) == 0
    keywords = [library.keywordName(index) for index in range(library.keywordCount())]
    assert "SELECT" in keywords
    assert all(map(library.keywordCheck, keywords))
    assert not library.keywordCheck("SELECTED")
    builder = manager.strNew()
    builder.appendall("gone")
    builder.reset()
    builder.append("é")
    builder.appendchar(2, ord("!"))
    assert (builder.value(), builder.length(), builder.errcode()) == ("é!!", 4, 0)
    assert builder.finish().get() == "é!!"
    assert builder.isClosed()


def test_the_state_of_a_connection(java, db, tmp_path):
    assert (db.lastInsertRowid(), db.changes(), db.changes64()) == (7, 1, 1)
    db.setLastInsertRowid(2**40)
    assert db.lastInsertRowid() == 2**40
    assert db.getAutocommit()
    db.exec_("BEGIN; UPDATE t SET name = 'x'")
    assert (db.getAutocommit(), db.txnState()) == (False, 2)
    assert db.totalChanges() == db.totalChanges64() == 2
    assert (db.name(0).get(), db.readonly("main")) == ("main", 0)
    assert db.filename("main").get() == str(tmp_path / "test.db")
    assert db.filename("missing").isEmpty()
    db.limit(java("Limit").COLUMN, 5)
    assert db.limit(java("Limit").COLUMN, -1) == 5
    assert db.configure(java("Setting").ENABLE_FKEY, True)
    assert row(db, "PRAGMA foreign_keys").columnInt(0) == 1
    db.busyTimeout(123)
    assert row(db, "PRAGMA busy_timeout").columnInt(0) == 123
    db.walAutocheckpoint(45)
    assert row(db, "PRAGMA wal_autocheckpoint").columnInt(0) == 45


def test_whole_tables_and_files(db, tmp_path):
    table = db.getTable("SELECT name, NULL AS blank FROM t")
    assert (list(table.cells()), table.rows(), table.columns()) == (["name", "blank", "Zoë", None], 1, 2)
    column = db.tableColumnMetadata(None, "t", "name")
    assert (column.type().get(), column.collation(), column.notNull()) == ("TEXT", "NOCASE", True)
    assert bytes(db.serialize("main").get()) == (tmp_path / "test.db").read_bytes()
    assert db.serialize("missing").isEmpty()


def test_errors(java, db):
    with pytest.raises(java("SqliteException")) as error:
        db.prepare("SELECT é")
    assert error.value.getMessage() == db.errmsg() == db.errmsg16() == "no such column: é"
    assert (error.value.code(), db.errcode(), db.errorOffset()) == (1, 1, 7)
    insert = db.prepare("INSERT INTO t (name) VALUES (NULL)").get()
    with pytest.raises(java("ConstraintException")):
        insert.step()
    assert db.extendedErrcode() == sqlite3.SQLITE_CONSTRAINT_NOTNULL
    assert insert.reset() == sqlite3.SQLITE_CONSTRAINT
    with pytest.raises(java("ConstraintException")):
        insert.step()
    insert.close()


def test_a_failed_open_is_closed(java, manager, tmp_path):
    before = java("Sqlite").memoryUsed()
    with pytest.raises(java("SqliteException"), match="unable to open database file"):
        manager.open(str(tmp_path / "missing/test.db"))
    assert java("Sqlite").memoryUsed() == before


def test_the_other_ways_to_open(java, manager, db, tmp_path):
    assert row(manager.open16(str(tmp_path / "test.db")), "SELECT id FROM t").columnInt(0) == 7
    assert (
        manager.databaseOpenWith(str(tmp_path / "test.db"), java("OpenFlag").READONLY).readonly("main") == 1
    )


@pytest.mark.parametrize("method", ["prepare", "prepareLegacy", "prepare16", "prepare16Legacy"])
def test_a_comment_gives_no_statement(db, method):
    assert getattr(db, method)("-- nothing").isEmpty()
    assert getattr(db, method)("SELECT 'é'").get().columnName(0).get() == "'é'"


def test_facts_about_a_statement(java, db):
    sql = "SELECT name AS n FROM t WHERE id = :key ORDER BY data"
    statement = db.prepareWith(sql, java("PrepareFlag").PERSISTENT).get()
    assert (statement.bindParameterCount(), statement.bindParameterIndex(":key")) == (1, 1)
    assert statement.bindParameterName(1).get() == ":key"
    statement.bindInt(1, 7)
    assert (statement.sql().get(), statement.expandedSql().get()) == (sql, sql.replace(":key", "7"))
    assert (statement.readonly(), statement.isexplain(), statement.busy()) == (True, 0, False)
    assert (statement.columnCount(), statement.dataCount()) == (1, 0)
    assert (statement.step(), statement.busy(), statement.dataCount()) == (True, True, 1)
    assert statement.status(java("StatementCounter").RUN, False) == 1
    assert statement.database().lastInsertRowid() == 7
    names = {"Name": "n", "DatabaseName": "main", "TableName": "t", "OriginName": "name", "Decltype": "TEXT"}
    for what, expected in names.items():
        assert getattr(statement, f"column{what}")(0).get() == expected
        assert getattr(statement, f"column{what}16")(0).get() == expected
    assert not statement.step()
    statement.clearBindings()
    assert statement.expandedSql().get() == sql.replace(":key", "NULL")


VALUES = [
    ("Int", [-5], -5),
    ("Int64", [2**62], 2**62),
    ("Double", [0.25], 0.25),
    ("Null", [], None),
    ("Text", [TEXT], TEXT),
    ("Text", [""], ""),
    ("Text16", [TEXT], TEXT),
    ("Text64", [TEXT], TEXT),
    ("Blob", [b"\0\xff"], b"\0\xff"),
    ("Blob", [b""], b""),
    ("Blob64", [b"\1"], b"\1"),
    ("Zeroblob", [2], b"\0\0"),
    ("Zeroblob64", [3], b"\0\0\0"),
]


@pytest.mark.parametrize(("kind", "arguments", "value"), VALUES)
def test_binding_a_value(db, kind, arguments, value):
    statement = db.prepare("SELECT typeof(?1) || hex(?1)").get()
    getattr(statement, f"bind{kind}")(1, *arguments)
    assert statement.step()
    assert statement.columnText(0).get() == quoted(value)


@pytest.mark.parametrize(("kind", "arguments", "value"), VALUES)
def test_the_result_of_a_function(java, db, kind, arguments, value):
    def function(context, _):
        getattr(context, f"result{kind}")(*arguments)

    db.createFunction("f", 0, java("FunctionFlag").UTF8, function)
    assert row(db, "SELECT typeof(f()) || hex(f())").columnText(0).get() == quoted(value)


def test_columns(java, db):
    statement = row(db, "SELECT id, 1 << 40, 0.5, name, data, NULL FROM t")
    assert [statement.columnType(index).value() for index in range(6)] == [1, 1, 2, 3, 4, 5]
    assert (statement.columnInt(0), statement.columnInt64(1), statement.columnDouble(2)) == (7, 2**40, 0.5)
    assert (statement.columnText(3).get(), statement.columnBytes(3)) == ("Zoë", 4)
    assert (statement.columnText16(3).get(), statement.columnBytes16(3)) == ("Zoë", 6)
    blob = statement.columnBlob(4)
    assert statement.columnText(5).isEmpty()
    assert not statement.step()
    assert bytes(blob) == b"\0\xff\x10"


@pytest.mark.parametrize("method", ["createFunction", "createFunctionLegacy", "createFunction16"])
def test_the_arguments_of_a_function(java, db, method):
    seen, kept = [], []

    def function(_, arguments):
        whole, real, text, blob = arguments
        seen.extend(
            [whole.asInt(), whole.asInt64(), real.asDouble(), real.type(), text.text().get(), text.bytes()]
        )
        seen.extend([text.text16().get(), text.bytes16(), bytes(blob.blob()), blob.frombind()])
        kept.extend([text, text.dup()])

    getattr(db, method)("f", 4, java("FunctionFlag").UTF8, function)
    jpype.JClass("java.lang.System").gc()
    db.exec_("SELECT f(id, 0.5, name, data) FROM t")
    assert seen == [7, 7, 0.5, java("Datatype").FLOAT, "Zoë", 4, "Zoë", 6, b"\0\xff\x10", False]
    lent, copy = kept
    with pytest.raises(jpype.JClass("java.lang.IllegalStateException")):
        lent.text()
    statement = db.prepare("SELECT ?").get()
    statement.bindValue(1, copy)
    copy.close()
    assert statement.expandedSql().get() == "SELECT 'Zoë'"


@pytest.mark.parametrize(
    ("method", "arguments", "code", "message"),
    [
        ("resultError", ["é"], sqlite3.SQLITE_ERROR, "é"),
        ("resultError16", ["é"], sqlite3.SQLITE_ERROR, "é"),
        ("resultErrorCode", [sqlite3.SQLITE_FULL], sqlite3.SQLITE_FULL, "database or disk is full"),
        ("resultErrorToobig", [], sqlite3.SQLITE_TOOBIG, "string or blob too big"),
    ],
)
def test_a_function_that_fails(java, db, method, arguments, code, message):
    db.createFunction(
        "f", 0, java("FunctionFlag").UTF8, lambda context, _: getattr(context, method)(*arguments)
    )
    with pytest.raises(java("SqliteException")) as error:
        db.exec_("SELECT f()")
    assert (error.value.code(), error.value.getMessage()) == (code, message)


def test_a_function_outlives_the_borrowed_connection_that_made_it(java, db):
    with closing(db.prepare("SELECT 1").get()) as statement:
        flags = java("FunctionFlag").UTF8
        statement.database().createFunctionLegacy("f", 0, flags, lambda context, _: context.resultInt(3))
    jpype.JClass("java.lang.System").gc()
    assert row(db, "SELECT f()").columnInt(0) == 3


def test_an_interrupt_ends_a_query(java, db):
    db.createFunction("f", 0, java("FunctionFlag").UTF8, lambda *_: db.interrupt())
    with pytest.raises(java("SqliteException"), match="interrupted"):
        db.exec_(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000) SELECT f() FROM n"
        )


def test_blobs(java, db):
    db.exec_("INSERT INTO t VALUES (8, 'x', x'01')")
    with closing(db.blobOpen("main", "t", "data", 7, True)) as blob:
        buffer = jpype.JByte[2]
        blob.write(b"AB", 1)
        blob.read(buffer, 0)
        assert (bytes(buffer), blob.bytes()) == (b"\0A", 3)
        with pytest.raises(java("SqliteException")):
            blob.read(buffer, 2)
        blob.reopen(8)
        assert blob.bytes() == 1
    assert row(db, "SELECT hex(data) FROM t").columnText(0).get() == "004142"
