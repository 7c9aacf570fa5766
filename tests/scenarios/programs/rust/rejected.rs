//! The scenarios that must not compile. Each marked line must give that error, and no other line any.

use std::thread;

use kit::*;

fn use_after_consume(a: KitBox, b: KitBox) {
    _ = a.absorb(b);
    b.value(); // error: E0382
    _ = a.absorb(a); // error: E0505
}

fn dependents_first(s: Store, b: KitBox) {
    let mut c = s.cursor_open().unwrap();
    let _shadow = b.shadow().unwrap();
    drop(s); // error: E0505
    drop(b); // error: E0505
    _ = c.step();
}

fn retainer_first(b: KitBox) {
    let s = Store::open("s").unwrap();
    s.watch(&b);
    drop(b); // error: E0505
}

fn escape_dependent() {
    let _rows = {
        let s = Store::open("s").unwrap();
        s.cursor_open().unwrap() // error: E0597
    };
}

fn use_after_close(b: KitBox, s: Store) {
    drop(b);
    total(&[&b]); // error: E0382
    let l = s.lid();
    drop(s); // error: E0505
    l.value();
}

fn stale_borrow(mut c: Rows) {
    let b = c.r#box().unwrap();
    _ = c.step(); // error: E0502
    b.value();
}

fn stale_loan(s: Store) {
    let mut kept = None;
    s.visit(|_, _, b| kept.replace(b).is_none()); // error: E0521
}

fn exclusive(mut s: Store) {
    s.visit(|_, _, _| s.clear() == ()); // error: E0502
}

fn close_in_callback(s: Store) {
    s.visit(|_, _, _| drop(s) == ()); // error: E0505 // error: E0507
}

fn close_in_flight(s: Store) {
    thread::scope(|scope| {
        scope.spawn(|| s.wait()); // error: E0277
    });
}

fn one_thread_at_a_time(mut c: Rows, b: KitBox) {
    thread::scope(|scope| {
        scope.spawn(|| c.step()); // error: E0277
        scope.spawn(|| b.value()); // error: E0277
    });
}

fn confined(p: Pen) {
    thread::spawn(move || p.stroke()); // error: E0277
}

fn main() {}
