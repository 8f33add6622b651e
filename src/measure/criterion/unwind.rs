//! Leaving criterion early, which only unwinding can do.
//!
//! Criterion panics where a command line would print an error, as for a baseline that was never
//! saved. And it must not report the time of a wrong answer, but has no way to cancel a benchmark.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::Error;

thread_local! {
    /// Whether a panic on this thread will become an error, and so should not be printed.
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Why a call of criterion did not return.
pub(super) enum Stop {
    /// We left in the middle of a cell. An error also ends the benchmark.
    Cancelled(Result<(), Error>),
    /// It panicked, with this message.
    Panicked(String),
}

impl Stop {
    pub(super) fn error(self) -> Error {
        match self {
            Stop::Cancelled(result) => result.err().unwrap_or(Error::Interrupted),
            Stop::Panicked(message) => Error::Input(format!("criterion stopped: {message}")),
        }
    }
}

/// Runs `call`, which calls criterion.
pub(super) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Stop> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                print(info);
            }
        }));
    });
    with_quiet(true, || panic::catch_unwind(AssertUnwindSafe(call))).map_err(|thrown| {
        let owned = thrown.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(thrown.downcast_ref().copied()).unwrap_or_default().to_owned();
        thrown.downcast().map_or(Stop::Panicked(message), |stop| *stop)
    })
}

/// Runs a solver from inside criterion. Its panics are printed as usual.
pub(super) fn aloud<T>(work: impl FnOnce() -> T) -> T {
    with_quiet(false, work)
}

/// Returns from the [`catch`] that criterion was called in.
pub(super) fn cancel(result: Result<(), Error>) -> ! {
    panic::resume_unwind(Box::new(Stop::Cancelled(result)))
}

fn with_quiet<T>(is_quiet: bool, work: impl FnOnce() -> T) -> T {
    let before = IS_QUIET.replace(is_quiet);
    let result = work();
    IS_QUIET.set(before);
    result
}
