//! A scheduler's threads. They start once, outside any timing, and serve any number of runs.

use std::fmt::Display;
use std::sync::{Mutex, TryLockError};
use std::thread;

use super::custom::{self, CustomScheduler};
use super::executor::{Executor, Work};
use super::scheduler::{AnyScheduler, Scheduler};
use super::schedulers::chili::Chili;
use super::schedulers::rayon_join::RayonJoin;
use super::schedulers::{queue, rayon_scope, serial, static_shares, steal};
use crate::sync::lock;
use crate::text::format_bytes;
use crate::{Error, sys};

/// More threads than this are surely a typing mistake, and would exhaust the process.
pub(crate) const MAX_THREADS: usize = 4096;

/// Idle threads search each other for work, which takes minutes if there are far more of them than
/// CPUs. So a pool may have this many, or [`THREADS_PER_CPU`] for each CPU if that is more.
const ALWAYS_ALLOWED_THREADS: usize = 256;
const THREADS_PER_CPU: usize = 4;

/// What a thread reserves: 2 MiB for its stack, and a little for guard pages and signals.
const THREAD_BYTES: u64 = (2 << 20) + (64 << 10);
/// A thread counts against the limit on processes for a moment after it has ended.
const SPARE_THREADS: usize = 2;

pub(super) struct Pool {
    pub(super) scheduler: AnyScheduler,
    pub(super) workers: usize,
    threads: Threads,
    /// Held while the threads work on a call of `run_tasks`.
    in_use: Mutex<()>,
}

/// Rayon also lends its threads to `static`, `queue` and `steal`, which do their own scheduling.
enum Threads {
    Serial,
    Static(rayon::ThreadPool),
    Queue(rayon::ThreadPool),
    Steal(rayon::ThreadPool),
    Rayon(rayon::ThreadPool),
    Custom(Box<dyn custom::Pool>),
}

impl Pool {
    pub(super) fn new(scheduler: AnyScheduler, workers: usize) -> Result<Pool, Error> {
        check_thread_count(workers)?;
        if scheduler.kind() != Scheduler::Serial {
            check_room_for_stacks(workers)?;
        }
        let start = |custom: &dyn CustomScheduler| {
            Error::catch_panic(|| custom.start(workers)).map(Threads::Custom)
        };
        let threads = match &scheduler {
            AnyScheduler::Custom(custom) => start(custom.as_ref())?,
            AnyScheduler::BuiltIn(built_in) => match built_in {
                Scheduler::Serial => Threads::Serial,
                Scheduler::Static => Threads::Static(rayon_pool(workers)?),
                Scheduler::Queue => Threads::Queue(rayon_pool(workers)?),
                Scheduler::Steal => Threads::Steal(rayon_pool(workers)?),
                Scheduler::Rayon => Threads::Rayon(rayon_pool(workers)?),
                Scheduler::RayonJoin => start(&RayonJoin)?,
                Scheduler::Chili => {
                    // Chili panics if it cannot start a thread.
                    try_starting(workers)?;
                    start(&Chili)?
                }
                Scheduler::Custom => {
                    return Err(Error::Input("pass a custom scheduler to custom_scheduler".into()));
                }
            },
        };
        let workers = if matches!(threads, Threads::Serial) { 1 } else { workers };
        Ok(Pool { scheduler, workers, threads, in_use: Mutex::new(()) })
    }

    /// Runs `roots` and all the tasks that they spawn.
    pub(super) fn run<W: Work>(&self, executor: &Executor<W>, roots: Vec<W::Task>) {
        // The pool may be in use by the very task that is calling us. Waiting for it could then
        // last for ever, so a call that finds it in use runs its tasks on its own thread.
        let claim = self.in_use.try_lock();
        let is_in_use = matches!(claim, Err(TryLockError::WouldBlock));
        match if is_in_use { &Threads::Serial } else { &self.threads } {
            Threads::Serial => serial::run(executor, 0, roots),
            Threads::Static(pool) => static_shares::run(pool, executor, roots),
            Threads::Queue(pool) => queue::run(pool, executor, roots),
            Threads::Steal(pool) => steal::run(pool, executor, roots),
            Threads::Rayon(pool) => rayon_scope::run(pool, executor, roots),
            Threads::Custom(pool) => custom::run(pool.as_ref(), executor, roots),
        }
    }
}

fn rayon_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|index| format!("worker-{index}"))
        .build()
        .map_err(|cause| cannot_start(threads, cause))?;
    // Wait until every thread is up, so that no timing includes their start.
    pool.broadcast(|_| ());
    Ok(pool)
}

/// Finds out whether the system allows so many more threads, by starting them and ending them.
fn try_starting(threads: usize) -> Result<(), Error> {
    let gate = Mutex::new(());
    thread::scope(|scope| {
        // Each thread waits for this lock, so that all exist at once.
        let closed = lock(&gate);
        let mut started = Vec::new();
        for _ in 0..threads + SPARE_THREADS {
            let waiting = thread::Builder::new().spawn_scoped(scope, || drop(lock(&gate)));
            started.push(waiting.map_err(|cause| cannot_start(threads, cause))?);
        }
        drop(closed);
        // Unlike the end of the scope, a join waits until the thread itself is gone.
        for thread in started {
            let _ = thread.join();
        }
        Ok(())
    })
}

fn cannot_start(threads: usize, cause: impl Display) -> Error {
    Error::Input(format!(
        "cannot start {threads} threads: {cause}; use fewer, or raise the limit on processes"
    ))
}

/// A thread that gets its stack and then runs out of memory aborts the process, so this asks first.
fn check_room_for_stacks(threads: usize) -> Result<(), Error> {
    let needed = (threads + SPARE_THREADS) as u64 * THREAD_BYTES;
    match sys::address_space::bytes_left() {
        Some(left) if left < needed => Err(Error::Input(format!(
            "cannot start {threads} threads: their stacks need {}, and ulimit -v or -d leaves {}",
            format_bytes(needed),
            format_bytes(left)
        ))),
        _ => Ok(()),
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
