import java.util.{HexFormat, Locale}
import scala.util.Using

import sqlite.scaladsl._

/** Keeps a few notes in the SQLite file that its argument names. */
object Notebook {
  // Closing the manager closes each statement, and then the database.
  def main(args: Array[String]): Unit = Using.resource(Manager()) { implicit manager =>
    val db = Database.open(args(0))
    db.exec("DROP TABLE IF EXISTS notes")
    db.exec("CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT UNIQUE, data BLOB)")

    val insert = db.prepare("INSERT INTO notes (title, data) VALUES (?, ?)").get
    def add(title: String, data: Byte*): Unit = {
      insert.reset()
      insert.bindText(1, title)
      insert.bindBlob(2, data.toArray)
      val _ = insert.step()
    }
    db.exec("BEGIN")
    add("crème brûlée", 0, 1, -1)
    add("Łódź")
    add("smörgåsbord", 42)
    db.exec("COMMIT")

    // SQLite's own upper() knows only ASCII.
    db.createFunction(
      "shout",
      arity = 1,
      FunctionFlag.Deterministic,
      (context, arguments) => context.resultText(arguments.head.text().fold("")(_.toUpperCase(Locale.ROOT)))
    )

    val rows = db.prepare("SELECT id, title, shout(title), data FROM notes").get
    while (rows.step()) {
      val texts = Seq(1, 2).flatMap(rows.columnText).mkString(" | ")
      println(s"${rows.columnInt64(0)} | $texts | ${HexFormat.of().formatHex(rows.columnBlob(3))}")
    }

    try add("Łódź")
    catch { case e: ConstraintException => println(s"refused with code ${e.code}: ${e.getMessage}") }
  }
}
