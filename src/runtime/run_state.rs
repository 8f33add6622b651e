//! What the threads of one run share: the reasons to stop, and the progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{call, timer};
use crate::{Error, Interrupt};

/// The state of one call of a solver.
pub(super) struct RunState {
    interrupt: Interrupt,
    pub(super) deadline: Option<Instant>,
    /// Raised by the timer thread once the deadline has passed.
    is_late: Arc<AtomicBool>,
    pub(super) threads_used: AtomicUsize,
}

impl RunState {
    /// The `timeout` counts from now, and needs the timer to have been [started](timer::start).
    pub(super) fn new(interrupt: Interrupt, timeout: Option<Duration>, threads: usize) -> Self {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let is_late = Arc::default();
        if let Some(deadline) = deadline {
            timer::raise_at(deadline, &is_late);
        }
        RunState { interrupt, deadline, is_late, threads_used: AtomicUsize::new(threads) }
    }

    /// Fails if the work must stop.
    #[inline(never)]
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.interrupt.is_raised() || call::is_current_cancelled() {
            Err(Error::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Timeout)
        } else {
            Ok(())
        }
    }

    /// A [`check`](Self::check) that reads no clock, and so may see a timeout a moment later.
    pub(super) fn check_flags(&self) -> Result<(), Error> {
        let is_flagged = self.flags().iter().any(|flag| flag.load(Relaxed));
        if is_flagged || call::is_current_cancelled() { self.check() } else { Ok(()) }
    }

    /// The flags that Ctrl-C and the timer raise.
    pub(super) fn flags(&self) -> [&AtomicBool; 2] {
        [self.interrupt.flag(), &self.is_late]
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
