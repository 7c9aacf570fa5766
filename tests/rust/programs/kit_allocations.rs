//! Ordinary calls must not touch Rust's allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kit::*;

struct Counting(AtomicUsize);

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting(AtomicUsize::new(0));

fn allocations(steps: impl FnOnce() -> Result<()>) -> usize {
    let before = ALLOCATOR.0.load(Relaxed);
    steps().unwrap();
    ALLOCATOR.0.load(Relaxed) - before
}

fn main() {
    let (fits, spills) = ("x".repeat(511), "x".repeat(512));
    let ordinary = allocations(|| {
        assert_eq!((add(1, 2), length(&fits)?, sum(&[1, 2])), (3, 511, 3));
        assert_eq!(KitBox::new(5)?.copy()?.value(), 5);
        let store = Store::open("s")?;
        store.put(3)?;
        assert_eq!((store.get(0)?, store.name()?), (Some(3), "s"));
        Ok(())
    });
    assert_eq!(ordinary, 0);
    assert_ne!(allocations(|| length(&spills).map(|bytes| assert_eq!(bytes, 512))), 0);
}
