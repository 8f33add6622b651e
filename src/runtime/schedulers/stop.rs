//! Cancellation: the reasons for which running work must end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use crate::Error;

/// A flag that stops every [`Context`](crate::Context) that was given a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to stop with [`Error::Interrupted`].
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`raise`](Self::raise) was called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// What solvers poll outside their innermost loops.
#[derive(Debug, Default)]
pub(crate) struct Stop {
    pub(crate) interrupt: Interrupt,
    pub(crate) deadline: Option<Instant>,
    /// Runs in which one task has failed, so that its siblings should not go on for hours.
    pub(super) failing_runs: AtomicUsize,
}

impl Stop {
    pub(crate) fn new(interrupt: Interrupt, deadline: Option<Instant>) -> Stop {
        Stop { interrupt, deadline, failing_runs: AtomicUsize::new(0) }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.interrupt.is_raised() || self.failing_runs.load(Relaxed) > 0 {
            Err(Error::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Timeout)
        } else {
            Ok(())
        }
    }
}
