//! What the threads of one run share: the reasons to stop, and the progress.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Interrupt};

/// The state of one call of a solver.
pub(super) struct RunState {
    interrupt: Interrupt,
    pub(super) deadline: Option<Instant>,
    /// How many calls of `run_tasks` have a task that failed. While there is one, `check` fails,
    /// so that the other tasks do not go on for hours.
    pub(super) failing_calls: AtomicUsize,
    pub(super) threads_used: AtomicUsize,
}

impl RunState {
    /// The `timeout` counts from now.
    pub(super) fn new(interrupt: Interrupt, timeout: Option<Duration>, threads: usize) -> Self {
        RunState {
            interrupt,
            deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            failing_calls: AtomicUsize::new(0),
            threads_used: AtomicUsize::new(threads),
        }
    }

    /// Fails if the work must stop.
    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.interrupt.is_raised() || self.failing_calls.load(Relaxed) > 0 {
            Err(Error::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Timeout)
        } else {
            Ok(())
        }
    }
}

/// A fraction from 0 to 1, kept in fixed point so that threads can add to it without a lock.
#[derive(Default)]
pub(crate) struct Progress(AtomicU64);

impl Progress {
    /// What stands for 1. It leaves room for sums that overshoot.
    const WHOLE: f64 = (1u64 << 60) as f64;

    pub(crate) fn advance(&self, fraction: f64) {
        self.0.fetch_add((fraction * Self::WHOLE) as u64, Relaxed);
    }

    pub(crate) fn fraction(&self) -> f64 {
        (self.0.load(Relaxed) as f64 / Self::WHOLE).min(1.0)
    }
}
