//! Rust's side of the tape. `calls.rs` has the batch.

mod sys;

use std::ffi::c_void;
use std::sync::LazyLock;

static TAPE: LazyLock<Vec<u8>> = LazyLock::new(|| std::fs::read("tape").unwrap());
static mut CURRENT: i32 = 0;
static mut POSITION: usize = 0;
static mut CHECKED: usize = 0;

unsafe fn start(signature: i32, position: i32) {
    (CURRENT, POSITION) = (signature, position as usize);
    sys::abi_start(signature, position);
}

unsafe fn next() -> u64 {
    POSITION += 1;
    u64::from_le_bytes(TAPE[8 * POSITION - 8..8 * POSITION].try_into().unwrap())
}

unsafe fn expect(word: u64) {
    CHECKED += 1;
    if word != next() {
        println!("mismatch {} in the host at word {}", { CURRENT }, POSITION - 1);
    }
}

trait Value {
    unsafe fn make() -> Self;
    unsafe fn check(self);
}

unsafe fn make<T: Value>() -> T {
    T::make()
}

macro_rules! value {
    ($($type:ty),* => $make:expr, $v:ident => $check:expr) => {$(
        impl Value for $type {
            unsafe fn make() -> Self {
                $make
            }

            unsafe fn check(self) {
                let $v = self;
                $check
            }
        }
    )*};
}
value!(i8, i16, i32, i64, u8, u16, u32, u64, *mut c_void => next() as Self, v => expect(v as u64));
value!(bool => next() != 0, v => expect(v as u64));
value!(f32, f64 => f64::from_bits(next()) as Self, v => expect((v as f64).to_bits()));
value!(i128 => next() as i128 | (next() as i128) << 64, v => [v as u64, (v >> 64) as u64].check());
value!(sys::support::Complex<f32>, sys::support::Complex<f64>
    => Self { re: make(), im: make() }, v => [v.re, v.im].check());
value!(() => (), v => v);

impl<T: Value, const N: usize> Value for [T; N] {
    unsafe fn make() -> Self {
        std::array::from_fn(|_| make())
    }

    unsafe fn check(self) {
        self.into_iter().for_each(|each| each.check());
    }
}

macro_rules! record {
    ($name:ident, $v:ident, $fill:block, $check:block) => {
        value!(sys::$name => { let mut $v = Self::default(); $fill $v }, $v => $check);
    };
}

/// Defines a callback for each number of parameters.
macro_rules! receivers {
    ([$($param:ident)*] $name:ident $($more:ident $($rest:ident)*)?) => {
        unsafe extern "C" fn $name<R: Value, $($param: Value),*>($($param: $param),*) -> R {
            $($param.check();)*
            make()
        }
        receivers!(@after [$($param)*] $($more $($rest)*)?);
    };
    (@after [$($param:ident)*] $more:ident $($rest:ident)*) => { receivers!([$($param)* $more] $($rest)*); };
    (@after [$($param:ident)*]) => {};
}
receivers!([] receive0
    A1 receive1 A2 receive2 A3 receive3 A4 receive4 A5 receive5 A6 receive6 A7 receive7 A8 receive8
    A9 receive9 A10 receive10 A11 receive11 A12 receive12 A13 receive13 A14 receive14 A15 receive15 A16 receive16
    A17 receive17 A18 receive18 A19 receive19 A20 receive20 A21 receive21 A22 receive22 A23 receive23 A24 receive24);

include!("calls.rs");

fn main() {
    unsafe {
        CALLS.iter().for_each(|call| call());
        println!("checked {} {}", sys::abi_checked(), { CHECKED });
    }
}
