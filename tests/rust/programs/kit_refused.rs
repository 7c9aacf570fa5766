//! Ways to get round a lifetime or a thread's guard, none of which may compile.

use std::{mem, thread};

use kit::*;

fn confined_handle_leaves_its_thread(pen: Pen) {
    thread::spawn(move || drop(pen)); // error: E0277
}

fn borrowed_handle_is_swapped_out(store: Store, mut own: KitBox) {
    let mut lid = store.lid();
    mem::swap(&mut *lid, &mut own); // error: E0596
}

fn dependent_handle_is_swapped_out(mut shadow: Dependent<KitBox>, mut own: KitBox) {
    mem::swap(&mut *shadow, &mut own); // error: E0596
}

fn borrowed_handle_is_consumed(store: Store, own: KitBox) {
    _ = own.absorb(*store.lid()); // error: E0507
}

fn dependent_leaves_its_thread(shadow: Dependent<'static, KitBox>, lid: Ref<'static, KitBox>) {
    thread::spawn(move || drop(shadow)); // error: E0277
    thread::spawn(move || drop(lid)); // error: E0277
}

fn dependent_is_dropped_last() {
    let _shadow;
    let original = KitBox::new(1).unwrap();
    _shadow = original.shadow().unwrap(); // error: E0597
}

fn holder_is_dropped_last(store: Store) {
    let watched = KitBox::new(1).unwrap();
    store.watch(&watched); // error: E0597
}

fn borrowed_holder_retains_something_brief(rows: Rows) {
    let watched = KitBox::new(1).unwrap();
    rows.store().watch(&watched); // error: E0597
}

fn holder_retains_a_loan(store: Store) {
    store.visit(|_, _, lent| store.watch(lent) == ()); // error: E0521
}

fn handle_escapes_its_manager() {
    let mut escaped = None;
    Manager::scope(|manager| escaped = Some(manager.attach(KitBox::new(1).unwrap()))); // error: E0521
}

fn managed_handle_depends_on_a_local() {
    Manager::scope(|manager| {
        let store = Store::open("s").unwrap();
        manager.attach(store.cursor_open().unwrap()); // error: E0597
    });
}

fn remote_makes_an_ordinary_call(store: Store) {
    _ = store.remote().put(1); // error: E0599
}

fn main() {}
