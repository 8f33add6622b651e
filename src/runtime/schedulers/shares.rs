//! The `static` scheduler: every worker gets an equal number of neighboring tasks, and keeps them.
//!
//! Tasks are not equally long, so the run lasts as long as the unluckiest share.

use std::sync::Mutex;

use super::Run;
use crate::sync::lock;

pub(super) fn run<T: Send, S: Send>(pool: &rayon::ThreadPool, run: &Run<'_, T, S>, roots: Vec<T>) {
    let workers = pool.current_num_threads();
    let mut level = roots;
    // With too few tasks to go round, run this level alone and deal what it spawns.
    while !level.is_empty() && level.len() < workers {
        let spawned = deal(pool, level, |worker, share| {
            let mut spawned = Vec::new();
            share.into_iter().for_each(|task| run.execute(worker, task, &mut spawned));
            spawned
        });
        level = spawned.into_iter().flatten().collect();
    }
    deal(pool, level, |worker, share| run.depth_first(worker, share));
}

fn deal<T: Send, R: Send>(
    pool: &rayon::ThreadPool,
    tasks: Vec<T>,
    work: impl Fn(usize, Vec<T>) -> R + Sync,
) -> Vec<R> {
    let (workers, total) = (pool.current_num_threads(), tasks.len());
    let mut tasks = tasks.into_iter();
    let size = |worker| total / workers + usize::from(worker < total % workers);
    let shares: Vec<Mutex<Vec<T>>> = (0..workers)
        .map(|worker| Mutex::new(tasks.by_ref().take(size(worker)).collect()))
        .collect();
    pool.broadcast(|thread| {
        let mut share = lock(&shares[thread.index()]);
        work(thread.index(), std::mem::take(&mut share))
    })
}
