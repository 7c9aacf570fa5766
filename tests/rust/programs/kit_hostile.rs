//! Safe code that compiles, and would crash if lifetimes were all that kept order.
//! The library aborts on a wrong order of destruction, and valgrind finds the rest.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{mem, thread};

use kit::*;

fn panic_text<T>(steps: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(steps)).err().expect("a panic");
    let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
    literal.unwrap_or_else(|| *payload.downcast().unwrap())
}

fn boxed(value: i32) -> KitBox {
    KitBox::new(value).unwrap()
}

fn manager_frees_newest_first() {
    Manager::scope(|manager| {
        manager.attach(boxed(1));
        let store = &*manager.attach(Store::open("s").unwrap());
        manager.attach(store.cursor_open().unwrap()).step().unwrap();
        // The box is newer than the store that needs it.
        store.watch(manager.attach(boxed(4)));
        Manager::scope(|inner| {
            let five = inner.attach(boxed(5));
            manager.attach(five.copy().unwrap());
        });
        assert_eq!(manager.keep(String::from("any value")).len(), 9);
        record();
    });
    assert_eq!(recorded(), "box5,cursor,box99,atom,store,box4,box1");
}

thread_local!(static STORE: OnceCell<Store<'static>> = const { OnceCell::new() });

fn with_store<T>(steps: impl FnOnce(&Store<'static>) -> T) -> T {
    STORE.with(|store| steps(store.get_or_init(|| Store::open("s").unwrap())))
}

fn callbacks_that_meddle() {
    with_store(|store| {
        store.hook(0, |x| with_store(|store| store.fire(x))).unwrap();
        assert!(panic_text(|| store.fire(1)).contains("called again while it was running"));

        let captured = Box::new(41);
        let replaces_itself = move |x| {
            with_store(|store| store.hook(0, |x| x)).unwrap();
            x + *captured
        };
        store.hook(0, replaces_itself).unwrap();
        assert_eq!((store.fire(1), store.fire(1)), (42, 1));
    });
}

fn panics_surface_once() {
    assert_eq!(panic_text(|| on_thread(|_| panic!("far away"), 1)), "far away");
    assert_eq!(panic_text(|| fold(1, |_| fold(1, |_| panic!("deep")))), "deep");
    let mut calls = 0;
    let failing = |_| {
        calls += 1;
        panic!("first")
    };
    assert_eq!(panic_text(|| twice(failing, 0)), "first");
    assert_eq!((calls, fold(2, |x| x)), (1, 3));
}

fn threads_take_turns() {
    let store = Store::open("s").unwrap();
    let remote = store.remote();
    thread::scope(|scope| {
        scope.spawn(|| {
            await_waiter();
            remote.interrupt();
        });
        assert_eq!(store.wait(), 0);
    });

    let elsewhere = || thread::spawn(|| KitBox::zero().is_ok()).join().unwrap();
    let zero = KitBox::zero().unwrap();
    assert!(!elsewhere() && KitBox::zero().is_ok());
    drop(zero);
    assert!(elsewhere());

    let counter = Counter::new().unwrap();
    assert_eq!((counter.clone().references(), counter.references()), (2, 2));
}

fn forgetting_leaks_and_no_more() {
    let store = Store::open("s").unwrap();
    mem::forget(store.cursor_open().unwrap());
    let original = boxed(2);
    mem::forget(original.shadow().unwrap());
    record();
    drop(store);
    assert_eq!(recorded(), "");
    assert!(panic_text(|| boxed(1).absorb(original)).contains("another handle depends on this kit_box"));
}

fn main() {
    if std::env::args().len() > 1 {
        return forgetting_leaks_and_no_more();
    }
    manager_frees_newest_first();
    thread::spawn(callbacks_that_meddle).join().unwrap();
    panics_surface_once();
    threads_take_turns();
    assert_eq!(live(), 0);
}
