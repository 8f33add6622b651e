//! What the schedulers share: running one task, and remembering the first failure.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use super::Stop;
use crate::Error;
use crate::sync::lock;

/// Runs one task on a worker's state, pushing the tasks that it spawns.
pub(crate) type Work<'a, T, S> = dyn Fn(&mut S, T, &mut Vec<T>) -> Result<(), Error> + Sync + 'a;

/// What one worker did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub(crate) tasks: u64,
    /// Tasks that another worker had spawned.
    pub(crate) steals: u64,
    /// Time inside tasks; zero unless the run is timed.
    pub(crate) busy: Duration,
}

struct Worker<'a, S> {
    state: &'a mut S,
    load: Load,
}

/// One tree of tasks in progress.
pub(crate) struct Run<'a, T, S> {
    work: &'a Work<'a, T, S>,
    /// Only its own thread locks each, so the locks never wait.
    workers: Vec<CachePadded<Mutex<Worker<'a, S>>>>,
    stop: &'a Stop,
    timed: bool,
    failure: OnceLock<Error>,
}

impl<'a, T, S> Run<'a, T, S> {
    /// `states` has an entry for each thread of the pool.
    pub(crate) fn new(
        work: &'a Work<'a, T, S>,
        states: &'a mut [S],
        stop: &'a Stop,
        timed: bool,
    ) -> Self {
        let worker = |state| CachePadded::new(Mutex::new(Worker { state, load: Load::default() }));
        Run {
            work,
            workers: states.iter_mut().map(worker).collect(),
            stop,
            timed,
            failure: OnceLock::new(),
        }
    }

    fn worker(&self, index: usize) -> MutexGuard<'_, Worker<'a, S>> {
        lock(&self.workers[index])
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    pub(super) fn note_steal(&self, worker: usize) {
        self.worker(worker).load.steals += 1;
    }

    /// Runs one task. After a failure, tasks are dropped instead.
    pub(super) fn execute(&self, worker: usize, task: T, spawned: &mut Vec<T>) {
        if self.has_failed() {
            return;
        }
        let mut worker = self.worker(worker);
        let started = self.timed.then(Instant::now);
        let outcome = Error::catch_panic(|| {
            self.stop.check()?;
            (self.work)(worker.state, task, spawned)
        });
        worker.load.tasks += 1;
        worker.load.busy += started.map_or(Duration::ZERO, |started| started.elapsed());
        if let Err(error) = outcome
            && self.failure.set(error).is_ok()
        {
            self.stop.failing_runs.fetch_add(1, Relaxed);
        }
    }

    /// Runs `tasks` in order on one worker, each followed by all that it spawns.
    pub(super) fn depth_first(&self, worker: usize, mut tasks: Vec<T>) {
        tasks.reverse();
        let mut spawned = Vec::new();
        while let Some(task) = tasks.pop() {
            self.execute(worker, task, &mut spawned);
            tasks.extend(spawned.drain(..).rev());
        }
    }

    /// Each worker's load, or the first failure.
    pub(crate) fn finish(self) -> Result<Vec<Load>, Error> {
        let loads = (0..self.workers.len()).map(|index| self.worker(index).load).collect();
        let Some(error) = self.failure.into_inner() else { return Ok(loads) };
        self.stop.failing_runs.fetch_sub(1, Relaxed);
        Err(error)
    }
}
