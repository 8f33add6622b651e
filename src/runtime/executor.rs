//! What the schedulers share: running one task, and remembering the first failure.
//!
//! A task may be as small as one node of a search, so [`Worker::execute`] must be cheap. Unless
//! the run has an observer, it takes no lock, reads no clock and allocates nothing.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Instant;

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
    /// The run's two reasons to stop, copied here to save following a pointer for every task.
    run_flags: [&'a AtomicBool; 2],
    /// Raised if tasks need more than just running: the call has an observer, is nested in another
    /// that may fail, or has failed itself.
    needs_care: AtomicBool,
    first_failure: OnceLock<Error>,
}

/// What belongs to one worker.
struct Locals<'a, W: Work> {
    state: &'a mut W::State,
    /// Reused for every task, so that it soon stops allocating.
    spawned: Vec<W::Task>,
    /// Swapped with the thread's current call for as long as a thread is this worker.
    call: Option<Arc<Call>>,
    /// The tasks that it has spawned, less those that it has run. Only `dispatcher.rs` counts them.
    tasks_added: isize,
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
        let locals =
            |state| Locals { state, spawned: Vec::new(), call: Some(call.clone()), tasks_added: 0 };
        let locals = states.iter_mut().map(|state| Mutex::new(locals(state)).into()).collect();
        let needs_care = AtomicBool::new(observer.is_some() || call.is_nested());
        let (run_flags, first_failure) = (run.flags(), OnceLock::new());
        Executor { work, locals, run, call, observer, run_flags, needs_care, first_failure }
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

    /// The sum of what [`Worker::count_added`] was told.
    pub(super) fn tasks_added(&self) -> isize {
        self.locals.iter().map(|locals| lock(locals).tasks_added).sum()
    }

    #[cold]
    pub(super) fn fail(&self, error: Error) {
        // Later errors are only the other tasks' reaction to the first.
        let _ = self.first_failure.set(error);
        self.call.fail();
        self.needs_care.store(true, Relaxed);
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

    /// Runs one task, and returns the tasks that it spawned. The caller must take them all out.
    ///
    /// After a failure, a timeout or Ctrl-C it drops the task instead. So schedulers need no error
    /// handling: no more tasks are spawned, and their queues soon run empty.
    #[inline(always)]
    pub(super) fn execute(&mut self, task: W::Task, origin: Origin) -> &mut Vec<W::Task> {
        let executor = self.executor;
        let [is_interrupted, is_late] = executor.run_flags;
        if executor.needs_care.load(Relaxed) | is_interrupted.load(Relaxed) | is_late.load(Relaxed)
        {
            self.run_with_care(task, origin);
        } else {
            self.run(task);
        }
        &mut self.locals.spawned
    }

    #[inline(always)]
    fn run(&mut self, task: W::Task) {
        let executor = self.executor;
        let Locals { state, spawned, .. } = &mut *self.locals;
        let caught = catch_unwind(AssertUnwindSafe(
            #[inline(always)]
            || {
                if let Err(error) = executor.work.run(state, task, spawned) {
                    executor.fail(error);
                }
            },
        ));
        if let Err(payload) = caught {
            executor.fail(Error::of_panic(payload));
        }
    }

    #[cold]
    #[inline(never)]
    fn run_with_care(&mut self, task: W::Task, origin: Origin) {
        let executor = self.executor;
        // Even dropping a task runs the solver's code, which may panic.
        let result = Error::catch_panic(|| {
            executor.run.check_flags()?;
            let Some(observer) = executor.observer else {
                self.run(task);
                return Ok(());
            };
            let started = Instant::now();
            self.run(task);
            let time = started..Instant::now();
            let children = self.locals.spawned.len();
            observer.task_finished(&FinishedTask { worker: self.index, origin, time, children })
        });
        if let Err(error) = result {
            executor.fail(error);
        }
    }

    /// Notes that `tasks` more are waiting to run than before.
    #[inline]
    pub(super) fn count_added(&mut self, tasks: isize) {
        self.locals.tasks_added += tasks;
    }
}

impl<W: Work> Drop for Worker<'_, '_, W> {
    #[inline]
    fn drop(&mut self) {
        call::swap_current(&mut self.locals.call);
    }
}
