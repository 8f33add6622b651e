//! What the schedulers share: running one task, and remembering the first failure.
//!
//! A task may be as small as one node of a search, so [`Worker::execute`] must be cheap. Unless
//! the run has an observer, it takes no lock, reads no clock and allocates nothing.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Instant;
use std::vec::Drain;

use crossbeam::utils::CachePadded;

use super::call::{self, Call};
use super::observer::{FinishedTask, Origin, TaskObserver};
use super::run_state::RunState;
use crate::Error;
use crate::sync::lock;

/// The solver's code for one task.
pub(super) trait Work: Sync {
    type Task: Send;
    /// What each worker keeps for itself, such as a running sum.
    type State: Send;

    /// Pushes the tasks that `task` spawns to `spawned`, which is empty.
    fn run(
        &self,
        state: &mut Self::State,
        task: Self::Task,
        spawned: &mut Vec<Self::Task>,
    ) -> Result<(), Error>;
}

/// The closure that `run_tasks` was given, as [`Work`].
pub(super) struct Closure<T, S, F>(pub(super) F, pub(super) PhantomData<fn(T, S)>);

impl<T: Send, S: Send, F> Work for Closure<T, S, F>
where
    F: Fn(&mut S, T, &mut Vec<T>) -> Result<(), Error> + Sync,
{
    type Task = T;
    type State = S;

    #[inline(always)]
    fn run(&self, state: &mut S, task: T, spawned: &mut Vec<T>) -> Result<(), Error> {
        (self.0)(state, task, spawned)
    }
}

/// Runs the tasks of one call of `run_tasks`, as a scheduler hands them out.
pub(super) struct Executor<'a, W: Work> {
    work: W,
    /// One for each worker, on a cache line of its own.
    locals: Vec<CachePadded<Mutex<Locals<'a, W>>>>,
    run: &'a RunState,
    call: Arc<Call>,
    observer: Option<&'a dyn TaskObserver>,
    first_failure: OnceLock<Error>,
}

/// What belongs to one worker.
struct Locals<'a, W: Work> {
    state: &'a mut W::State,
    /// Reused for every task, so that it soon stops allocating.
    spawned: Vec<W::Task>,
    /// This call or, while a thread is this worker, the call that the thread had before.
    call: Option<Arc<Call>>,
}

/// A thread's hold on one worker's state. Only one thread at a time can be that worker.
pub(super) struct Worker<'e, 'a, W: Work> {
    executor: &'e Executor<'a, W>,
    pub(super) index: usize,
    locals: MutexGuard<'e, Locals<'a, W>>,
}

impl<'a, W: Work> Executor<'a, W> {
    pub(super) fn new(
        work: W,
        states: &'a mut [W::State],
        run: &'a RunState,
        observer: Option<&'a dyn TaskObserver>,
    ) -> Self {
        let call = Call::begin();
        let locals = |state| Locals { state, spawned: Vec::new(), call: Some(call.clone()) };
        let locals = states.iter_mut().map(|state| Mutex::new(locals(state)).into()).collect();
        Executor { work, locals, run, call, observer, first_failure: OnceLock::new() }
    }

    pub(super) fn workers(&self) -> usize {
        self.locals.len()
    }

    /// Makes this thread the worker `index`, for as many tasks as it likes.
    pub(super) fn worker(&self, index: usize) -> Worker<'_, 'a, W> {
        Worker::new(self, index, lock(&self.locals[index]))
    }

    /// The same, unless that worker is taken.
    #[inline]
    pub(super) fn try_worker(&self, index: usize) -> Option<Worker<'_, 'a, W>> {
        Some(Worker::new(self, index, self.locals[index].try_lock().ok()?))
    }

    #[cold]
    fn fail(&self, error: Error) {
        // Later errors are only the other tasks' reaction to the first.
        let _ = self.first_failure.set(error);
        self.call.fail();
    }

    /// The first failure of any task, once the scheduler has returned.
    pub(super) fn finish(self) -> Result<(), Error> {
        self.first_failure.into_inner().map_or(Ok(()), Err)
    }
}

impl<'e, 'a, W: Work> Worker<'e, 'a, W> {
    #[inline]
    fn new(
        executor: &'e Executor<'a, W>,
        index: usize,
        mut locals: MutexGuard<'e, Locals<'a, W>>,
    ) -> Self {
        call::swap_current(&mut locals.call);
        Worker { executor, index, locals }
    }

    /// Runs one task, and returns the tasks that it spawned.
    ///
    /// After a failure, a timeout or Ctrl-C it drops the task instead. So schedulers need no error
    /// handling: no more tasks are spawned, and their queues soon run empty.
    #[inline(always)]
    pub(super) fn execute(&mut self, task: W::Task, origin: Origin) -> Drain<'_, W::Task> {
        let executor = self.executor;
        if executor.call.is_cancelled() || executor.run.is_flagged() {
            executor.fail(executor.run.reason_to_stop());
        } else if let Some(observer) = executor.observer {
            self.run_observed(task, origin, observer);
        } else {
            self.run(task);
        }
        self.locals.spawned.drain(..)
    }

    #[inline(always)]
    fn run(&mut self, task: W::Task) {
        let Locals { state, spawned, .. } = &mut *self.locals;
        if let Err(error) = Error::catch_panic(|| self.executor.work.run(state, task, spawned)) {
            self.executor.fail(error);
        }
    }

    #[inline(never)]
    fn run_observed(&mut self, task: W::Task, origin: Origin, observer: &dyn TaskObserver) {
        let started = Instant::now();
        self.run(task);
        let time = started..Instant::now();
        let children = self.locals.spawned.len();
        let finished = FinishedTask { worker: self.index, origin, time, children };
        if let Err(error) = observer.task_finished(&finished) {
            self.executor.fail(error);
        }
    }
}

impl<W: Work> Drop for Worker<'_, '_, W> {
    #[inline]
    fn drop(&mut self) {
        call::swap_current(&mut self.locals.call);
    }
}
