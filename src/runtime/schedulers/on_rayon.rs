//! The `rayon` scheduler: each task is a job in one rayon scope.

use rayon::Scope;

use super::Run;

pub(super) fn run<T: Send, S: Send>(pool: &rayon::ThreadPool, run: &Run<'_, T, S>, roots: Vec<T>) {
    // Spawned from outside the pool, the roots go to its shared queue and start in order.
    pool.in_place_scope(|scope| roots.into_iter().for_each(|root| spawn(scope, run, root, None)));
}

fn spawn<'scope, T: Send + 'scope, S: Send>(
    scope: &Scope<'scope>,
    run: &'scope Run<'_, T, S>,
    task: T,
    spawner: Option<usize>,
) {
    scope.spawn(move |scope| {
        let worker = rayon::current_thread_index().expect("a job runs in its pool");
        if spawner.is_some_and(|spawner| spawner != worker) {
            run.note_steal(worker);
        }
        let mut spawned = Vec::new();
        run.execute(worker, task, &mut spawned);
        // A worker takes its newest job first.
        spawned.into_iter().rev().for_each(|child| spawn(scope, run, child, Some(worker)));
    });
}
