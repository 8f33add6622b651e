//! A scheduler's threads. They start once, outside any timing, and serve any number of runs.

use super::executor::Executor;
use super::schedulers::{Scheduler, rayon_scope, serial, static_shares, steal};
use crate::{Error, sys};

/// More threads than this are surely a typing mistake, and would exhaust the process.
pub(crate) const MAX_THREADS: usize = 4096;

/// Idle threads search each other for work, which takes minutes if there are far more of them than
/// CPUs. So a pool may have this many, or [`THREADS_PER_CPU`] for each CPU if that is more.
const ALWAYS_ALLOWED_THREADS: usize = 256;
const THREADS_PER_CPU: usize = 4;

pub(super) struct Pool {
    scheduler: Scheduler,
    /// `None` for `serial`. Rayon also lends its threads to `static` and `steal`, which then do
    /// their own scheduling.
    threads: Option<rayon::ThreadPool>,
}

impl Pool {
    pub(super) fn new(scheduler: Scheduler, threads: usize) -> Result<Pool, Error> {
        check_thread_count(threads)?;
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

    pub(super) fn scheduler(&self) -> Scheduler {
        self.scheduler
    }

    pub(super) fn threads(&self) -> usize {
        self.threads.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// Runs `roots` and all the tasks that they spawn.
    pub(super) fn run<T: Send, S: Send>(&self, executor: &Executor<T, S>, roots: Vec<T>) {
        // A task may call `run_tasks` itself. It must not wait for the other workers, which may be
        // waiting for it, so it runs those tasks on its own.
        let threads = self.threads.as_ref().filter(|pool| pool.current_thread_index().is_none());
        match (self.scheduler, threads) {
            (Scheduler::Serial, _) | (_, None) => serial::run(executor, 0, roots),
            (Scheduler::Static, Some(pool)) => static_shares::run(pool, executor, roots),
            (Scheduler::Rayon, Some(pool)) => rayon_scope::run(pool, executor, roots),
            (Scheduler::Steal, Some(pool)) => steal::run(pool, executor, roots),
        }
    }
}

fn check_thread_count(threads: usize) -> Result<(), Error> {
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(Error::Input(format!(
            "the thread count must be from 1 to {MAX_THREADS}, not {threads}"
        )));
    }
    if threads > ALWAYS_ALLOWED_THREADS && threads > THREADS_PER_CPU * sys::usable_cpus() {
        return Err(Error::Input(format!(
            "{threads} threads are too many for this machine: the limit is \
             {ALWAYS_ALLOWED_THREADS}, or four for each usable CPU"
        )));
    }
    Ok(())
}
