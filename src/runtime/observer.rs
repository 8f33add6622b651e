//! Watching the tasks of a run. A context has at most one observer, and usually none.

use std::ops::Range;
use std::time::Instant;

use crate::Error;

/// Is told of every task, by the worker that ran it.
pub(crate) trait TaskObserver: Send + Sync {
    /// A call of `run_tasks` begins, with this many tasks.
    fn roots_added(&self, _roots: usize) {}

    /// A task has ended. An error from here fails the run, as the task's would.
    fn task_finished(&self, task: &FinishedTask) -> Result<(), Error>;
}

/// What is known of a task once it has run.
pub(crate) struct FinishedTask {
    pub(super) worker: usize,
    pub(super) origin: Origin,
    pub(super) time: Range<Instant>,
    /// How many tasks it spawned.
    pub(super) children: usize,
}

/// How a worker came by a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// It spawned the task itself, or was handed it.
    Own,
    /// It took the task from the worker that had spawned it.
    Stolen,
}
