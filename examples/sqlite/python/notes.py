"""Keeps notes in a new SQLite file. Usage: python notes.py FILE"""

import sys

from sqlite import ConstraintError, Context, Database, FunctionFlag, Value

NOTES = {"Grüße": b"\x00\x01\xff", "café": b"", "naïve": b"\xca\xfe"}


def reverse(context: Context, arguments: list[Value]) -> None:
    context.result_text((arguments[0].text() or "")[::-1])


def main(path: str) -> None:
    with Database.open(path) as database:
        database.exec("CREATE TABLE notes (title TEXT UNIQUE, body BLOB)")

        # Closing the database closes its statements. Text with no statement in it prepares as None.
        insert = database.prepare("INSERT INTO notes VALUES (?, ?)")
        assert insert
        database.exec("BEGIN")
        for title, body in NOTES.items():
            insert.bind_text(1, title)
            insert.bind_blob(2, body)
            insert.step()
            insert.reset()
        database.exec("COMMIT")

        database.create_function("reverse", 1, FunctionFlag.UTF8, reverse)
        rows = database.prepare("SELECT title, reverse(title), body FROM notes ORDER BY rowid")
        assert rows
        while rows.step():
            print(rows.column_text(0), rows.column_text(1), f"[{rows.column_blob(2).hex()}]")

        try:
            database.exec("INSERT INTO notes VALUES ('café', NULL)")
        except ConstraintError as error:
            print(f"refused: {error.message}")


if __name__ == "__main__":
    main(sys.argv[1])
