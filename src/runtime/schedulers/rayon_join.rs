//! The `rayon-join` scheduler: recursive fork-join, as most programs use rayon.
//!
//! `rayon::join(a, b)` puts `b` where a thief can find it, runs `a`, and then runs `b` itself unless
//! it was stolen. Both live on the caller's stack, so unlike in `rayon_scope.rs` no job is
//! allocated. A task with more than two children forks their list in halves, as `par_iter` does.
//!
//! This file uses only the public traits, as a user's scheduler would.

use crate::Error;
use crate::scheduling::{Branch, CustomScheduler, Join, Pool, Tasks};

pub(in crate::runtime) struct RayonJoin;

impl CustomScheduler for RayonJoin {
    fn name(&self) -> &str {
        "rayon-join"
    }

    fn start(&self, threads: usize) -> Result<Box<dyn Pool>, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|cause| Error::Input(format!("cannot start {threads} threads: {cause}")))?;
        // Wait until every thread is up, so that no timing includes their start.
        pool.broadcast(|_| ());
        Ok(Box::new(RayonPool(pool)))
    }
}

struct RayonPool(rayon::ThreadPool);

impl Pool for RayonPool {
    fn run(&self, tasks: Tasks) {
        self.0.install(|| tasks.fork_join(&mut RayonJoin));
    }
}

impl Join for RayonJoin {
    fn join(&mut self, first: Branch, second: Branch) {
        rayon::join(|| first.run(&mut RayonJoin), || second.run(&mut RayonJoin));
    }
}
