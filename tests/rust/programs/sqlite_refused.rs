use sqlite::{Blob, Database, FunctionFlag, Statement};

fn use_after_close(blob: Blob) {
    _ = blob.close();
    blob.bytes(); // error: E0382
}

fn statement_outlives_its_database() -> Statement<'static> {
    let db = Database::open(":memory:").unwrap();
    db.prepare("SELECT 1").unwrap().unwrap() // error: E0515
}

fn column_after_the_next_step(mut rows: Statement) -> u8 {
    let data = rows.column_blob(0);
    _ = rows.step(); // error: E0502
    data[0]
}

fn statement_leaves_its_thread(mut rows: Statement<'static>) {
    std::thread::spawn(move || rows.step()); // error: E0277
}

fn function_borrows_a_local(db: Database) {
    let answer = 42;
    _ = db.create_function("f", 0, FunctionFlag::empty(), |it, _| it.result_int(answer)); // error: E0373
}

fn main() {}
