//! A scheduler's threads. They start once, outside any timing, and serve any number of runs.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use super::executor::BoxedTask;
use crate::sys::memory::format_bytes;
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
pub(crate) const SPARE_THREADS: usize = 2;

/// A scheduler's running threads, in one of the three styles of [the module](crate::scheduling).
pub struct Pool {
    pub(super) threads: Box<dyn Threads>,
    pub(super) workers: usize,
    /// Held while the threads work on a call.
    in_use: Mutex<()>,
}

/// A pool of any style, with its type erased.
pub(crate) trait Threads: Send + Sync {
    /// Runs a kernel's [`Search`](super::kernel::Search).
    fn run_kernel(&self, search: Arc<dyn Any + Send + Sync>);

    /// Runs `roots` and all that they spawn. It fails only if it can run no such tasks.
    fn run_boxed(&self, roots: Vec<BoxedTask>) -> Result<(), Error>;

    fn has_steals(&self) -> bool;
}

pub(crate) fn only_kernels() -> Error {
    Error::Input(
        "a pool whose jobs must be 'static cannot run tasks that borrow from their solver, so it \
         runs only the workloads schedulers, queens-list and fib"
            .into(),
    )
}

impl Pool {
    pub(crate) fn new(threads: impl Threads + 'static) -> Pool {
        Pool { threads: Box::new(threads), workers: 1, in_use: Mutex::new(()) }
    }

    /// Calls `start`, if so many `workers` are within the limits.
    pub(super) fn start(
        workers: usize,
        is_serial: bool,
        start: impl FnOnce() -> Result<Pool, Error>,
    ) -> Result<Pool, Error> {
        check_thread_count(workers)?;
        if is_serial {
            return start();
        }
        check_room_for_stacks(workers)?;
        Ok(Pool { workers, ..Error::catch_panic(start)? })
    }

    /// `None` if the pool is in use, perhaps by the very task that is calling us. Waiting for it
    /// could then last for ever, so the caller runs its tasks on its own thread.
    pub(super) fn claim(&self) -> Option<MutexGuard<'_, ()>> {
        match self.in_use.try_lock() {
            Ok(claim) => Some(claim),
            Err(TryLockError::Poisoned(claim)) => Some(claim.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }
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

/// How many of `tasks` go to `worker` under `static`. The first workers get the remainder.
pub(crate) fn share_size(tasks: usize, workers: usize, worker: usize) -> usize {
    tasks / workers + usize::from(worker < tasks % workers)
}
