//! The `rayon` scheduler: each task is a job in one rayon scope.
//!
//! Rayon does the work stealing, much as `steal.rs` does by hand. The scope ends when every job
//! in it has run, which includes the jobs that other jobs spawn.

use rayon::{Scope, ThreadPool};

use crate::runtime::executor::Executor;
use crate::runtime::observer::Origin;

pub(in crate::runtime) fn run<T: Send, S: Send>(
    pool: &ThreadPool,
    executor: &Executor<T, S>,
    roots: Vec<T>,
) {
    // Spawned from outside the pool, the roots go to its shared queue and start in order.
    pool.in_place_scope(|scope| {
        for root in roots {
            spawn(scope, executor, root, None);
        }
    });
}

/// `spawner` is the worker that ran the task's parent; a root has none.
fn spawn<'scope, T: Send + 'scope, S: Send>(
    scope: &Scope<'scope>,
    executor: &'scope Executor<T, S>,
    task: T,
    spawner: Option<usize>,
) {
    scope.spawn(move |scope| {
        let worker = rayon::current_thread_index().expect("a job runs in its pool");
        let is_stolen = spawner.is_some_and(|spawner| spawner != worker);
        let origin = if is_stolen { Origin::Stolen } else { Origin::Own };
        let mut spawned = Vec::new();
        executor.execute(worker, task, origin, &mut spawned);
        // A worker takes its newest job first, so the first child is spawned last.
        for child in spawned.into_iter().rev() {
            spawn(scope, executor, child, Some(worker));
        }
    });
}
