//! Where schedulers and kernels meet: each kernel is compiled here for each pool.

use std::any::Any;
use std::sync::Arc;

use super::chili::Chili;
use super::queue::Queue;
use super::rayon::{RayonJoin, RayonScope, threads_of_rayon};
use super::static_shares::StaticShares;
use super::steal::WorkStealing;
use crate::queens::count::BitboardTree;
use crate::queens::kernels::{Fib, QueensList};
use crate::runtime::executor::{BoxedTask, fork};
use crate::runtime::kernel::{Kernel, Search};
use crate::runtime::pool::{Pool, Threads, only_kernels};
use crate::runtime::styles::{Join, Serial, Spawn, SpawnStatic};
use crate::{Error, Scheduler};

impl Scheduler {
    pub(crate) fn start(self, threads: usize) -> Result<Pool, Error> {
        // Rayon also lends its threads to the three that do their own scheduling.
        let rayon = || threads_of_rayon(threads);
        Ok(match self {
            Scheduler::Serial => Pool::joining(Serial),
            Scheduler::Static => Pool::spawning(StaticShares(rayon()?)),
            Scheduler::Queue => Pool::spawning(Queue(rayon()?)),
            Scheduler::Steal => Pool::spawning(WorkStealing(rayon()?)),
            Scheduler::Rayon => Pool::spawning(RayonScope(rayon()?)),
            Scheduler::RayonJoin => Pool::joining(RayonJoin(rayon()?)),
            Scheduler::Chili => Pool::joining(Chili::start(threads)?),
            Scheduler::Custom => {
                return Err(Error::Input("pass a custom scheduler to custom_scheduler".into()));
            }
        })
    }
}

impl Pool {
    /// A pool of a fork-join library. A deep tree does not overflow the stack: that grows or, without
    /// the feature `deep-trees`, a subtree below 200 nested forks runs on one thread.
    pub fn joining(pool: impl Join) -> Pool {
        Pool::new(Joining(pool))
    }

    /// A pool that is handed tasks.
    pub fn spawning(pool: impl Spawn) -> Pool {
        Pool::new(Spawning(pool))
    }

    /// A pool whose jobs must be `'static`. It runs only the workloads that compare schedulers, so
    /// its scheduler should say that it [`needs_static_jobs`](super::CustomScheduler::needs_static_jobs).
    pub fn spawning_static(pool: impl SpawnStatic) -> Pool {
        Pool::new(SpawningStatic(pool))
    }
}

/// A pool in one of the three styles.
trait Style: Send + Sync {
    const STEALS: bool = true;

    fn kernel<K: Kernel>(&self, search: Arc<Search<K>>);
    fn boxed(&self, roots: Vec<BoxedTask>) -> Result<(), Error>;
}

impl<S: Style> Threads for S {
    fn run_kernel(&self, search: Arc<dyn Any + Send + Sync>) {
        (search.downcast().map(|it| self.kernel::<BitboardTree>(it)))
            .or_else(|search| search.downcast().map(|it| self.kernel::<QueensList>(it)))
            .or_else(|search| search.downcast().map(|it| self.kernel::<Fib>(it)))
            .expect("every kernel is listed here");
    }

    fn run_boxed(&self, roots: Vec<BoxedTask>) -> Result<(), Error> {
        self.boxed(roots)
    }

    fn has_steals(&self) -> bool {
        S::STEALS
    }
}

struct Joining<J>(J);

impl<J: Join> Style for Joining<J> {
    fn kernel<K: Kernel>(&self, search: Arc<Search<K>>) {
        search.run_joining(&self.0);
    }

    fn boxed(&self, roots: Vec<BoxedTask>) -> Result<(), Error> {
        self.0.enter(|worker| fork::<J>(worker, roots));
        Ok(())
    }
}

struct Spawning<S>(S);

impl<S: Spawn> Style for Spawning<S> {
    const STEALS: bool = S::STEALS;

    fn kernel<K: Kernel>(&self, search: Arc<Search<K>>) {
        search.run_spawning(&self.0);
    }

    fn boxed(&self, roots: Vec<BoxedTask>) -> Result<(), Error> {
        self.0.run(roots);
        Ok(())
    }
}

struct SpawningStatic<S>(S);

impl<S: SpawnStatic> Style for SpawningStatic<S> {
    fn kernel<K: Kernel>(&self, search: Arc<Search<K>>) {
        search.run_static(&self.0);
    }

    fn boxed(&self, _: Vec<BoxedTask>) -> Result<(), Error> {
        Err(only_kernels())
    }
}
