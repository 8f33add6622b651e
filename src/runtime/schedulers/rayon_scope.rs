//! The `rayon` scheduler: each task is a job in one rayon scope.
//!
//! Rayon does the work stealing, much as `steal.rs` does by hand. The scope ends when every job
//! in it has run, which includes the jobs that other jobs spawn. Each job is an allocation, and
//! all workers update the scope's one count of unfinished jobs.

use rayon::{Scope, ThreadPool};

use crate::runtime::dispatcher::{Children, Dispatcher};
use crate::runtime::executor::{Executor, Work};

pub(in crate::runtime) fn run<W: Work>(
    pool: &ThreadPool,
    executor: &Executor<W>,
    roots: Vec<W::Task>,
) {
    Dispatcher::run(executor, roots, |dispatcher, roots| {
        // Spawned from outside the pool, the roots go to its shared queue and start in order.
        pool.in_place_scope(|scope| {
            for root in roots {
                spawn(scope, dispatcher, root, None);
            }
        });
    });
}

/// `spawner` is the worker that ran the task's parent; a root has none.
fn spawn<'scope, W: Work>(
    scope: &Scope<'scope>,
    dispatcher: &'scope Dispatcher<W>,
    task: W::Task,
    spawner: Option<usize>,
) {
    scope.spawn(move |scope| {
        let mut children = Children::new();
        let worker = dispatcher.execute(task, spawner, |child| children.push(child));
        // A worker takes its newest job first, so the first child is spawned last.
        while let Some(child) = children.pop() {
            spawn(scope, dispatcher, child, worker);
        }
    });
}
