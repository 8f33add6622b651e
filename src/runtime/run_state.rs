//! What the threads of one run share: the reasons to stop, and the progress.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::timer;
use crate::Error;
use crate::sync::lock;

/// A flag that stops every [`Context`](crate::Context) that was given a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to stop with [`Error::Interrupted`](crate::Error::Interrupted).
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`raise`](Self::raise) was called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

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
        if self.interrupt.is_raised() || Call::is_current_cancelled() {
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
        if is_flagged || Call::is_current_cancelled() { self.check() } else { Ok(()) }
    }

    /// The flags that Ctrl-C and the timer raise.
    pub(super) fn flags(&self) -> [&Arc<AtomicBool>; 2] {
        [&self.interrupt.0, &self.is_late]
    }
}

thread_local! {
    /// The call whose task this thread is running.
    static CURRENT: RefCell<Option<Arc<Call>>> = const { RefCell::new(None) };
}

/// One call of `run_tasks`.
///
/// When a task fails, the other tasks of its call learn of it through `Context::check`. But two
/// threads may share a context, and a failure in one's call is no business of the other's. So the
/// failure is kept with the call, and not with the context.
pub(super) struct Call {
    has_failed: AtomicBool,
    first_failure: Mutex<Option<Error>>,
    /// The call whose task made this call, if a task did.
    parent: Option<Arc<Call>>,
}

impl Call {
    pub(super) fn begin() -> Arc<Call> {
        let (has_failed, first_failure) = Default::default();
        Arc::new(Call { has_failed, first_failure, parent: CURRENT.with_borrow(Clone::clone) })
    }

    /// Runs `work` as a task of this call. An error or a panic fails the call.
    pub(super) fn attempt<T>(
        self: &Arc<Call>,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Option<T> {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = Error::catch_panic(work);
        CURRENT.set(outer);
        result.map_err(|error| self.fail(error)).ok()
    }

    #[cold]
    pub(super) fn fail(&self, error: Error) {
        // Later errors are only the other tasks' reaction to the first.
        lock(&self.first_failure).get_or_insert(error);
        self.has_failed.store(true, Relaxed);
    }

    /// The first failure of any task, once the scheduler has returned.
    pub(super) fn finish(&self) -> Result<(), Error> {
        lock(&self.first_failure).take().map_or(Ok(()), Err)
    }

    /// Whether a task has failed in this thread's call, or in one that it is nested in.
    #[inline(never)]
    fn is_current_cancelled() -> bool {
        CURRENT.with_borrow(|call| {
            let mut calls = std::iter::successors(call.as_deref(), |call| call.parent.as_deref());
            calls.any(|call| call.has_failed.load(Relaxed))
        })
    }
}

/// A fraction from 0 to 1, kept in fixed point so that threads can add to it without a lock.
#[derive(Default)]
pub(crate) struct Progress(AtomicU64);

impl Progress {
    /// What stands for 1. It leaves room for sums that overshoot.
    const WHOLE: f64 = (1u64 << 60) as f64;

    pub(crate) fn advance(&self, fraction: f64) {
        if fraction > 0.0 {
            self.0.fetch_add((fraction * Self::WHOLE) as u64, Relaxed);
        }
    }

    /// Advances to `fraction`, unless it is there already.
    pub(crate) fn reach(&self, fraction: f64) {
        self.0.fetch_max((fraction * Self::WHOLE) as u64, Relaxed);
    }

    pub(crate) fn fraction(&self) -> f64 {
        (self.0.load(Relaxed) as f64 / Self::WHOLE).min(1.0)
    }
}
