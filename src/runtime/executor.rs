//! What the schedulers share: running one task, and remembering the first failure.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use crossbeam::utils::CachePadded;

use super::observer::{FinishedTask, Origin, TaskObserver};
use super::run_state::RunState;
use crate::Error;
use crate::sync::lock;

/// The solver's code for one task. It gets its worker's state, and pushes the tasks that it spawns.
type Work<'a, T, S> = dyn Fn(&mut S, T, &mut Vec<T>) -> Result<(), Error> + Sync + 'a;

/// Runs the tasks of one call of `run_tasks`, as a scheduler hands them out.
///
/// `T` is a task, and `S` is a worker's own state.
pub(super) struct Executor<'a, T, S> {
    work: &'a Work<'a, T, S>,
    /// One for each worker. Only that worker locks it, so the locks never wait.
    states: Vec<CachePadded<Mutex<&'a mut S>>>,
    run: &'a RunState,
    observer: Option<&'a dyn TaskObserver>,
    first_failure: OnceLock<Error>,
}

impl<'a, T, S> Executor<'a, T, S> {
    pub(super) fn new(
        work: &'a Work<'a, T, S>,
        states: &'a mut [S],
        run: &'a RunState,
        observer: Option<&'a dyn TaskObserver>,
    ) -> Self {
        let states = states.iter_mut().map(|state| CachePadded::new(Mutex::new(state))).collect();
        Executor { work, states, run, observer, first_failure: OnceLock::new() }
    }

    /// Runs one task on behalf of `worker`, and adds its children to `spawned`.
    ///
    /// After a failure it drops the task instead. So schedulers need no error handling: no more
    /// tasks are spawned, and their queues soon run empty.
    pub(super) fn execute(&self, worker: usize, task: T, origin: Origin, spawned: &mut Vec<T>) {
        if self.first_failure.get().is_some() {
            return;
        }
        let result = match self.observer {
            None => self.work_on(worker, task, spawned),
            Some(observer) => {
                let earlier = spawned.len();
                let started = Instant::now();
                let result = self.work_on(worker, task, spawned);
                let time = started.elapsed();
                let children = spawned.len().saturating_sub(earlier);
                result.and(observer.task_finished(&FinishedTask { worker, origin, time, children }))
            }
        };
        if let Err(error) = result
            && self.first_failure.set(error).is_ok()
        {
            self.run.failing_calls.fetch_add(1, Relaxed);
        }
    }

    fn work_on(&self, worker: usize, task: T, spawned: &mut Vec<T>) -> Result<(), Error> {
        Error::catch_panic(|| {
            self.run.check()?;
            (self.work)(&mut lock(&self.states[worker]), task, spawned)
        })
    }

    /// The first failure of any task, once the scheduler has returned.
    pub(super) fn finish(self) -> Result<(), Error> {
        let Some(error) = self.first_failure.into_inner() else { return Ok(()) };
        self.run.failing_calls.fetch_sub(1, Relaxed);
        Err(error)
    }
}
