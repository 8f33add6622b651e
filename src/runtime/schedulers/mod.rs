//! Schedulers: four ways to run a tree of tasks. Nothing here knows a puzzle.
//!
//! A task runs with its worker's own state and may spawn more tasks. The four schedulers differ
//! only in which worker gets which task.

mod on_rayon;
mod run;
mod shares;
mod steal;
mod stop;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub(crate) use run::{Load, Run, Work};
pub use stop::Interrupt;
pub(crate) use stop::Stop;

use crate::Error;

/// More threads than this are surely a typing mistake, and would exhaust the process.
pub(crate) const MAX_THREADS: usize = 4096;

/// How tasks are handed to threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheduler {
    /// One task after another, on the calling thread.
    Serial,
    /// Equal shares, dealt once: shows what imbalance costs.
    Static,
    /// Rayon's work stealing.
    Rayon,
    /// Our own work stealing, on crossbeam's deques.
    Steal,
}

impl Scheduler {
    pub(crate) const ALL: [Scheduler; 4] = [Self::Serial, Self::Static, Self::Rayon, Self::Steal];

    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Serial => "serial",
            Self::Static => "static",
            Self::Rayon => "rayon",
            Self::Steal => "steal",
        }
    }
}

impl fmt::Display for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheduler {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|scheduler| scheduler.name() == name);
        found.ok_or_else(|| Error::unknown_name("scheduler", name, &Self::ALL.map(Self::name)))
    }
}

/// A scheduler and its threads, which are started once and serve any number of runs.
pub(crate) struct Pool {
    scheduler: Scheduler,
    /// Rayon also lends its threads to `static` and `steal`, which then do their own scheduling.
    threads: Option<rayon::ThreadPool>,
}

impl Pool {
    pub(crate) fn new(scheduler: Scheduler, threads: usize) -> Result<Pool, Error> {
        if scheduler == Scheduler::Serial {
            return Ok(Pool { scheduler, threads: None });
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(|index| format!("worker-{index}"))
            .build()
            .map_err(|cause| Error::Input(format!("cannot start {threads} threads: {cause}")))?;
        // Wait until every thread is up, so that no timing includes their start.
        pool.broadcast(|_| ());
        Ok(Pool { scheduler, threads: Some(pool) })
    }

    pub(crate) fn scheduler(&self) -> Scheduler {
        self.scheduler
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// Runs `roots` and all that they spawn. Returns early once the run has failed.
    pub(crate) fn run<T: Send, S: Send>(&self, run: &Run<'_, T, S>, roots: Vec<T>) {
        // A task that starts a run of its own cannot wait for workers that may be waiting for it.
        let threads = self.threads.as_ref().filter(|pool| pool.current_thread_index().is_none());
        match (self.scheduler, threads) {
            (Scheduler::Serial, _) | (_, None) => run.depth_first(0, roots),
            (Scheduler::Static, Some(pool)) => shares::run(pool, run, roots),
            (Scheduler::Rayon, Some(pool)) => on_rayon::run(pool, run, roots),
            (Scheduler::Steal, Some(pool)) => steal::run(pool, run, roots),
        }
    }
}
