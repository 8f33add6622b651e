//! What a user's scheduler implements, and what it is handed.

use crate::Error;

/// A scheduler from outside the crate.
pub trait CustomScheduler: Send + Sync + 'static {
    /// The name for `--scheduler`, and in results.
    fn name(&self) -> &str;

    /// One line for `queenside list --schedulers`.
    fn description(&self) -> &str {
        ""
    }

    /// Starts a pool on which at most `threads` threads run tasks. If the thread that calls
    /// [`Pool::run`] takes part, it is one of them. This is called outside any timing.
    ///
    /// # Errors
    /// If the threads cannot start.
    fn start(&self, threads: usize) -> Result<Box<dyn Pool>, Error>;
}

/// A scheduler's threads, which serve any number of runs.
pub trait Pool: Send + Sync {
    /// Runs all of `tasks`, in any order, and returns when the last has ended. If it leaves any
    /// undone, the solver gets an error.
    ///
    /// It is never called again before it has returned. Tasks do not panic and have no errors: the
    /// harness keeps those, and makes the remaining tasks do nothing.
    fn run(&self, tasks: Tasks<'_>);
}

/// A tree of tasks, of which only the roots exist so far.
#[must_use]
pub struct Tasks<'a>(pub(super) Box<dyn AnyTasks<'a> + 'a>);

/// [`Tasks`] of one solver, whose types the scheduler need not know.
pub(super) trait AnyTasks<'a>: Send {
    fn fork_join(self: Box<Self>, join: &mut dyn Join);
    fn into_roots(self: Box<Self>) -> Vec<Task<'a>>;
}

impl<'a> Tasks<'a> {
    /// Runs the whole tree by recursion from this thread, calling `join` wherever two parts of it
    /// may run at the same time. The stack grows as needed, so a deep tree does not overflow it.
    pub fn fork_join(self, join: &mut dyn Join) {
        self.0.fork_join(join);
    }

    /// The first tasks, for a scheduler that keeps tasks in queues. Each task costs an allocation.
    pub fn into_roots(self) -> Vec<Task<'a>> {
        self.0.into_roots()
    }
}

/// A fork-join library's `join`.
pub trait Join {
    /// Runs both branches, perhaps at the same time, and returns when both have ended. A serial
    /// search would run `first` first.
    fn join(&mut self, first: Branch<'_>, second: Branch<'_>);
}

/// One side of a [`Join`]: some tasks, with all that they spawn.
#[must_use]
pub struct Branch<'a>(pub(super) &'a mut (dyn FnMut(&mut dyn Join) + Send));

impl Branch<'_> {
    /// Runs the branch on this thread, where further forks go to `join`.
    #[inline]
    pub fn run(self, join: &mut dyn Join) {
        (self.0)(join);
    }
}

/// One task, which any thread may run.
#[must_use]
pub struct Task<'a>(pub(super) Box<dyn FnOnce(Spawn<'_, 'a>) + Send + 'a>);

type Spawn<'s, 'a> = &'s mut dyn FnMut(Task<'a>);

impl<'a> Task<'a> {
    /// Runs the task, and then passes each task that it spawned to `spawn`, in the order in which a
    /// serial search would run them.
    #[inline]
    pub fn run(self, mut spawn: impl FnMut(Task<'a>)) {
        (self.0)(&mut spawn);
    }
}
