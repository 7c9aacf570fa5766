//! Recording, closures as blocks, and progress as text.

use std::io::Write;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

use crate::{Block, BlockCall, CachedOp, Error, NDArray, Result, Status, autograd};

/// Records this thread's operations for `backward` until it is dropped, which restores the earlier
/// modes. They belong to the thread, so it is not `Send`, and must not be held across an `await`.
#[derive(Debug)]
#[must_use = "recording stops when this is dropped"]
pub struct GradientCollector {
    was_recording: bool,
    was_training: bool,
    thread: PhantomData<*const ()>,
}

impl GradientCollector {
    /// Starts recording, with dropout and batch norm as in training.
    pub fn new() -> Self {
        Self::set(true, true)
    }

    /// Starts recording, and says whether dropout and batch norm act as in training.
    pub fn new_with(training: bool) -> Self {
        Self::set(true, training)
    }

    /// Stops recording and training until the result is dropped.
    pub fn pause() -> Self {
        Self::set(false, false)
    }

    /// Adds the gradient of the sum of `target` to each array that collects one.
    pub fn backward(&self, target: &NDArray) -> Result<()> {
        target.backward()
    }

    fn set(recording: bool, training: bool) -> Self {
        Self {
            was_recording: autograd::set_recording(recording),
            was_training: autograd::set_training(training),
            thread: PhantomData,
        }
    }
}

impl Drop for GradientCollector {
    fn drop(&mut self) {
        autograd::set_recording(self.was_recording);
        autograd::set_training(self.was_training);
    }
}

impl Block {
    /// A block of one input and no parameters. The call that runs it gives the closure's error.
    pub fn of(
        function: impl Fn(&NDArray) -> Result<NDArray> + Send + Sync + 'static,
    ) -> Result<Block> {
        Block::of_call(move |call| match call.input_count()? {
            1 => function(&call.input()?),
            count => Err(Error::other(format!(
                "this block takes 1 input, and was given {count}"
            ))),
        })
    }

    /// A block whose closure finds its inputs, parameters and children in the call, and returns its
    /// output. Any that it adds to the call come before that one.
    pub fn of_call(
        function: impl Fn(&BlockCall) -> Result<NDArray> + Send + Sync + 'static,
    ) -> Result<Block> {
        Block::custom(move |call| {
            let Err(error) = function(call).and_then(|output| call.add_output(&output)) else {
                return 0;
            };
            let status = error
                .code()
                .map_or(Status::ErrorValue, |code| Status::from_raw(code as _));
            // Should this fail too, the run still fails, with the core's own message.
            let _ = call.fail(status, &error.message().replace('\0', " "));
            -1
        })
    }
}

impl CachedOp {
    /// Records a closure on an example whose first axis is the batch.
    pub fn of(
        function: impl Fn(&NDArray) -> Result<NDArray> + Send + Sync + 'static,
        example: &NDArray,
    ) -> Result<CachedOp> {
        CachedOp::new(&Block::of(function)?, &[example])
    }
}

/// A `progress` for `Trainer::fit_with`. It writes a line after each epoch, and every ten seconds
/// within one. Training goes on if the line cannot be written.
pub fn progress_printer(mut out: impl Write) -> impl FnMut(i64, i64, i64, f64, f64) -> bool {
    let mut printed = Instant::now();
    move |epoch, batch, batches, loss, accuracy| {
        if batch == batches || printed.elapsed() >= Duration::from_secs(10) {
            let mut line = format!("epoch {epoch}, batch {batch}/{batches}: loss {loss:.4}");
            if !accuracy.is_nan() {
                line += &format!(", accuracy {accuracy:.4}");
            }
            let _ = writeln!(out, "{line}");
            printed = Instant::now();
        }
        true
    }
}
