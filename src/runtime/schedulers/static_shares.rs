//! The `static` scheduler: every worker gets an equal number of neighboring tasks, and keeps them.
//!
//! Nothing is shared after that, so it costs next to nothing. But tasks are not equally long, and
//! the run lasts as long as the unluckiest share. Here worker 0 is idle for half of the run:
//!
//! ```text
//! worker 0   |a |b |c  |
//! worker 1   |d     |e      |f    |
//! ```

use std::sync::Mutex;

use rayon::ThreadPool;

use super::serial;
use crate::runtime::executor::{Executor, Work};
use crate::runtime::observer::Origin;
use crate::sync::lock;

pub(in crate::runtime) fn run<W: Work>(
    pool: &ThreadPool,
    executor: &Executor<W>,
    roots: Vec<W::Task>,
) {
    // A search often has a single root. Go down the tree, a level at a time, to the first level
    // that has a task for every worker.
    let mut level = roots;
    while !level.is_empty() && level.len() < pool.current_num_threads() {
        let children = share_out(pool, level, |index, share| {
            let mut worker = executor.worker(index);
            let mut spawned = Vec::new();
            for task in share {
                spawned.append(worker.execute(task, Origin::Own));
            }
            spawned
        });
        level = children.into_iter().flatten().collect();
    }
    share_out(pool, level, |index, share| serial::run(executor, index, share));
}

/// Has every worker call `work` on its share of `tasks`, and waits for their results.
fn share_out<T: Send, R: Send>(
    pool: &ThreadPool,
    tasks: Vec<T>,
    work: impl Fn(usize, Vec<T>) -> R + Sync,
) -> Vec<R> {
    let (workers, total) = (pool.current_num_threads(), tasks.len());
    let mut tasks = tasks.into_iter();
    // All threads run the same closure, so each takes its share out of a mutex.
    let shares: Vec<Mutex<Vec<T>>> = (0..workers)
        .map(|worker| Mutex::new(tasks.by_ref().take(share_size(total, workers, worker)).collect()))
        .collect();
    pool.broadcast(|thread| {
        let share = std::mem::take(&mut *lock(&shares[thread.index()]));
        work(thread.index(), share)
    })
}

/// How many of `tasks` go to `worker`. The first workers get the remainder.
pub(in crate::runtime) fn share_size(tasks: usize, workers: usize, worker: usize) -> usize {
    tasks / workers + usize::from(worker < tasks % workers)
}
