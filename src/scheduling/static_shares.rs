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

use crate::runtime::share_size;
use crate::runtime::styles::{Spawn, Task};
use crate::sync::lock;

pub(super) struct StaticShares(pub(super) ThreadPool);

impl Spawn for StaticShares {
    const STEALS: bool = false;

    fn run<T: Task>(&self, roots: Vec<T>) {
        // A search often has a single root. Go down the tree, a level at a time, to the first level
        // that has a task for every worker.
        let mut level = roots;
        while !level.is_empty() && level.len() < self.0.current_num_threads() {
            let children = share_out(&self.0, level, |share| {
                let mut spawned = Vec::new();
                share.into_iter().for_each(|task| task.run(|child| spawned.push(child)));
                spawned
            });
            level = children.into_iter().flat_map(|spawned| spawned.into_iter().rev()).collect();
        }
        share_out(&self.0, level, |share| share.into_iter().for_each(Task::run_to_end));
    }
}

/// Has every worker call `work` on its share of `tasks`, and waits for their results.
fn share_out<T: Send, R: Send>(
    pool: &ThreadPool,
    tasks: Vec<T>,
    work: impl Fn(Vec<T>) -> R + Sync,
) -> Vec<R> {
    let (workers, total) = (pool.current_num_threads(), tasks.len());
    let mut tasks = tasks.into_iter();
    // All threads run the same closure, so each takes its share out of a mutex.
    let shares: Vec<Mutex<Vec<T>>> = (0..workers)
        .map(|worker| Mutex::new(tasks.by_ref().take(share_size(total, workers, worker)).collect()))
        .collect();
    pool.broadcast(|thread| {
        let share = std::mem::take(&mut *lock(&shares[thread.index()]));
        work(share)
    })
}
