//! The `chili` scheduler: heartbeat scheduling.
//!
//! Work stealing pays at every fork to make the other branch available, though few are ever stolen.
//! Here a fork is nearly a plain call. Every 100 µs a timer thread sets a flag, the *heartbeat*. A
//! worker that sees it offers its oldest waiting branch to the others. So sharing has a cost for
//! each heartbeat and not for each task, and tasks can be tiny. The price is that an idle worker
//! must wait for the next offer.
//!
//! Chili 0.2 looks at the flag only between tasks, when it starts the second branch of a fork. So
//! while a long task runs, nothing is offered.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use chili::{Config, Scope, ThreadPool};

use super::rayon::cannot_start;
use crate::Error;
use crate::runtime::pool::SPARE_THREADS;
use crate::runtime::styles::Join;
use crate::sync::lock;

pub(super) struct Chili(ThreadPool);

impl Join for Chili {
    type Worker<'w> = Scope<'w>;

    fn enter<R: Send>(&self, root: impl FnOnce(&mut Self::Worker<'_>) -> R + Send) -> R {
        root(&mut self.0.scope())
    }

    #[inline(always)]
    fn join<A: Send, B: Send>(
        scope: &mut Self::Worker<'_>,
        first: impl FnOnce(&mut Self::Worker<'_>) -> A + Send,
        second: impl FnOnce(&mut Self::Worker<'_>) -> B + Send,
    ) -> (A, B) {
        // Chili runs its second closure at once, and may offer the first.
        let (b, a) = scope.join(second, first);
        (a, b)
    }
}

impl Chili {
    pub(super) fn start(threads: usize) -> Result<Chili, Error> {
        // Chili panics if it cannot start a thread, so first see whether the system allows so many.
        let gate = Mutex::new(());
        thread::scope(|scope| {
            // Each thread waits for this lock, so that all exist at once.
            let closed = lock(&gate);
            let start = |_| thread::Builder::new().spawn_scoped(scope, || drop(lock(&gate)));
            let started: Result<Vec<_>, _> = (0..threads + SPARE_THREADS).map(start).collect();
            drop(closed);
            // Unlike the end of the scope, a join waits until the thread itself is gone.
            started.map(|all| all.into_iter().for_each(|thread| drop(thread.join())))
        })
        .map_err(|cause| cannot_start(threads, cause))?;
        let config = Config { thread_count: NonZero::new(threads), ..Config::default() };
        Ok(Chili(ThreadPool::with_config(config)))
    }
}
