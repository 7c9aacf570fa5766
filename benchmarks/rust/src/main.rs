//! Times safe calls and the same calls by hand, in turn. Prints a name and nanoseconds for each sample.

use std::ffi::{CString, c_char, c_int, c_void};
use std::hint::black_box;
use std::ptr;
use std::time::Instant;

use tally::Counter;

const CALLS: i64 = 200_000;
const WARM_UP: usize = 20;
const SAMPLES: usize = 100;
const VALUE: i64 = 42;
const TEXT: &str = "nineteen characters";

unsafe extern "C" {
    fn tally_initial(text: *const c_char) -> i32;
    fn tally_counter_value(counter: *const c_void) -> i64;
    fn tally_counter_read(counter: *const c_void, out: *mut i64) -> c_int;
    fn tally_counter_copy(counter: *const c_void, out: *mut *mut c_void) -> c_int;
    fn tally_counter_free(counter: *mut c_void);
}

/// Each closure gets a loop of its own, which also checks its answers.
#[inline(never)]
fn time<T: Copy>(argument: T, answer: i64, call: impl Fn(T) -> i64) -> f64 {
    let (argument, start) = (black_box(argument), Instant::now());
    let sum: i64 = (0..black_box(CALLS)).map(|_| call(argument)).sum();
    let elapsed = start.elapsed();
    assert_eq!(sum, CALLS * answer);
    elapsed.as_secs_f64() * 1e9 / CALLS as f64
}

fn safe(counter: &Counter) -> [(&'static str, f64); 4] {
    let string = |text| tally::initial(black_box(text)).unwrap().into();
    [
        ("handle", time(counter, VALUE, Counter::value)),
        ("outScalar", time(counter, VALUE, |it| it.read().unwrap())),
        ("string", time(TEXT, b'n'.into(), string)),
        ("owned", time(counter, VALUE, |it| it.copy().unwrap().value())),
    ]
}

fn by_hand(counter: &Counter) -> [(&'static str, f64); 4] {
    let raw: *const c_void = counter.as_raw().cast();
    // SAFETY, in each closure: the counter is alive, and the arguments outlive the call.
    let handle = |it| unsafe { tally_counter_value(it) };
    let out_scalar = |it| {
        let mut out = 0;
        assert!(unsafe { tally_counter_read(it, &mut out) } == 0);
        out
    };
    let string = |text| {
        let text = CString::new(black_box(text)).unwrap();
        unsafe { tally_initial(text.as_ptr()) }.into()
    };
    let owned = |it| unsafe {
        let mut copy = ptr::null_mut();
        assert!(tally_counter_copy(it, &mut copy) == 0);
        let value = tally_counter_value(copy);
        tally_counter_free(copy);
        value
    };
    [
        ("handle", time(raw, VALUE, handle)),
        ("outScalar", time(raw, VALUE, out_scalar)),
        ("string", time(TEXT, b'n'.into(), string)),
        ("owned", time(raw, VALUE, owned)),
    ]
}

fn main() {
    let counter = Counter::new(VALUE).unwrap();
    for round in 0..WARM_UP + SAMPLES {
        for (side, samples) in [("Safe", safe(&counter)), ("ByHand", by_hand(&counter))] {
            for (name, nanoseconds) in samples.into_iter().filter(|_| round >= WARM_UP) {
                println!("{side}.{name} {nanoseconds}");
            }
        }
    }
}
