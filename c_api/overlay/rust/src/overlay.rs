//! What a contract cannot say: Rust's own collections as arrays, shared memory, text, training and the zoo.

pub mod dlpack;
mod element;
mod memory;
mod nested;
mod predictor;
#[cfg(feature = "zoo")]
mod source;
mod training;
#[cfg(feature = "zoo")]
mod zoo;

use std::fmt;

pub use element::{Complex, Element};
pub use nested::{Nested, array};
pub use predictor::{Predictor, Translator, TranslatorContext};
pub use training::{GradientCollector, progress_printer};
#[cfg(feature = "zoo")]
pub use zoo::{ModelZoo, ZooEntry};

use crate::{Error, ErrorKind, NDArray, Result, rt, sys};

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

/// An error like the core's own.
fn failure(status: sys::nd_status, message: String) -> Error {
    let code = status.into();
    Error::new(ErrorKind::of("status", code), Some(code), message)
}

impl Error {
    /// An error of kind `Value`, for a block's function or a translator to return.
    pub fn other(message: impl fmt::Display) -> Self {
        failure(sys::ND_ERROR_VALUE, message.to_string())
    }
}
