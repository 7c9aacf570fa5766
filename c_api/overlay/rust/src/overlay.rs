//! What a contract cannot say: Rust's own collections as arrays, shared memory, and text.

pub mod dlpack;
mod element;
mod memory;
mod nested;

use std::fmt;

pub use element::{Complex, Element};
pub use nested::{Nested, array};

use crate::{NDArray, Result, rt, sys};

/// The outcome of a function of `sys` that this thread has just called.
fn check(status: sys::nd_status) -> Result<()> {
    if status == sys::ND_OK {
        return Ok(());
    }
    // SAFETY: the message is zero-terminated, and lasts until this thread's next failure.
    Err(unsafe { rt::failure("ndcore", "status", status.into(), sys::nd_last_error()) })
}

/// The elements as NumPy prints them.
impl fmt::Display for NDArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_text() {
            Ok(text) => f.write_str(&text),
            Err(error) => write!(f, "<{error}>"),
        }
    }
}
