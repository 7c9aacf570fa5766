//! Keeps a few notes in the SQLite file that its argument names.

use sqlite::{Database, ErrorKind, FunctionFlag, Statement};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let db = Database::open(&std::env::args().nth(1).ok_or("usage: notebook FILE")?)?;
    db.exec("DROP TABLE IF EXISTS notes")?;
    db.exec("CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT UNIQUE, data BLOB)")?;

    // A statement borrows its database, so it is always finalized first.
    let insert = db.prepare("INSERT INTO notes (title, data) VALUES (?, ?)")?;
    let mut insert = insert.ok_or("the SQL is empty")?;
    db.exec("BEGIN")?;
    add(&mut insert, "crème brûlée", &[0, 1, 0xff])?;
    add(&mut insert, "Łódź", &[])?;
    add(&mut insert, "smörgåsbord", &[42])?;
    db.exec("COMMIT")?;

    // SQLite's own upper() knows only ASCII.
    db.create_function("shout", 1, FunctionFlag::DETERMINISTIC, |context, args| {
        context.result_text(&args[0].text().unwrap_or_default().to_uppercase());
    })?;

    let rows = db.prepare("SELECT id, title, shout(title), data FROM notes")?;
    let mut rows = rows.ok_or("the SQL is empty")?;
    while rows.step()? {
        let id = rows.column_int64(0);
        let title = rows.column_text(1).unwrap_or_default();
        let shouted = rows.column_text(2).unwrap_or_default();
        // These bytes are SQLite's own, and can be used until the next step.
        let data = rows.column_blob(3);
        let hex: String = data.iter().map(|byte| format!("{byte:02x}")).collect();
        println!("{id} | {title} | {shouted} | {hex}");
    }

    match add(&mut insert, "Łódź", &[]) {
        Err(error) if error.kind() == ErrorKind::Constraint => {
            println!("refused with code {}: {error}", error.code().unwrap_or(0));
        }
        other => other?,
    }
    Ok(())
}

fn add(insert: &mut Statement, title: &str, data: &[u8]) -> sqlite::Result<()> {
    insert.reset();
    insert.bind_text(1, title)?;
    insert.bind_blob(2, data)?;
    insert.step()?;
    Ok(())
}
