//! Work stealing by the rayon library, in its two styles.
//!
//! - `rayon`: each task is a job in one scope, which ends when every job has run. Each job is an
//!   allocation, and all workers update the scope's one count of unfinished jobs.
//! - `rayon-join`: recursive fork-join, as most programs use rayon. `join(a, b)` puts `b` where a
//!   thief can find it, runs `a`, and then runs `b` itself unless it was stolen. Both live on the
//!   caller's stack, so nothing is allocated.

use std::fmt::Display;

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::Error;
use crate::runtime::styles::{Join, Spawn, Task};

pub(super) struct RayonScope(pub(super) ThreadPool);

impl Spawn for RayonScope {
    fn run<T: Task>(&self, roots: Vec<T>) {
        // Spawned from outside the pool, the roots go to its shared queue and start in order.
        self.0.in_place_scope(|scope| roots.into_iter().for_each(|root| spawn(scope, root)));
    }
}

fn spawn<'scope>(scope: &Scope<'scope>, task: impl Task + 'scope) {
    scope.spawn(|scope| run(scope, task));
}

/// Out of line, which keeps the job small enough for rayon's own wrappers to be inlined around it.
#[inline(never)]
fn run<'scope>(scope: &Scope<'scope>, task: impl Task + 'scope) {
    task.run(|child| spawn(scope, child));
}

pub(super) struct RayonJoin(pub(super) ThreadPool);

impl Join for RayonJoin {
    type Worker<'w> = ();

    fn enter<R: Send>(&self, root: impl FnOnce(&mut ()) -> R + Send) -> R {
        self.0.install(|| root(&mut ()))
    }

    #[inline(always)]
    fn join<A: Send, B: Send>(
        (): &mut (),
        first: impl FnOnce(&mut ()) -> A + Send,
        second: impl FnOnce(&mut ()) -> B + Send,
    ) -> (A, B) {
        rayon::join(|| first(&mut ()), || second(&mut ()))
    }
}

pub(super) fn threads_of_rayon(threads: usize) -> Result<ThreadPool, Error> {
    let builder =
        ThreadPoolBuilder::new().num_threads(threads).thread_name(|it| format!("worker-{it}"));
    let pool = builder.build().map_err(|cause| cannot_start(threads, cause))?;
    // Wait until every thread is up, so that no timing includes their start.
    pool.broadcast(|_| ());
    Ok(pool)
}

pub(super) fn cannot_start(threads: usize, cause: impl Display) -> Error {
    Error::Input(format!(
        "cannot start {threads} threads: {cause}; use fewer, or raise the limit on processes"
    ))
}
