//! A fixed piece of work, timed beside every sample, which shows the machine's own speed.
//!
//! That speed moves with the clock rate and with whatever shares the core: on a cloud machine by
//! a fifth or more, for many seconds on end, and with no trace in the operating system's figures.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Some tens of microseconds. Changing the work would make old readings incomparable.
const DEPTH: u32 = 19;
/// The least of a few, since an interrupt may hit one.
const TRIES: usize = 3;

pub(super) fn read() -> Duration {
    let time = |_| {
        let started = Instant::now();
        black_box(fibonacci(black_box(DEPTH)));
        started.elapsed()
    };
    (0..TRIES).map(time).min().unwrap_or_default()
}

/// Calls and branches, like a search; a chain of arithmetic would not feel a shared core.
#[inline(never)]
fn fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { black_box(fibonacci(n - 1)) + fibonacci(n - 2) }
}
