//! Further libraries, behind the cargo feature `peers`. They use only the public traits.

use tokio::runtime::{Builder, Runtime};

use crate::Error;
use crate::scheduling::{CustomScheduler, Join, Pool, SpawnStatic, Task};

pub(crate) struct Forte;

impl CustomScheduler for Forte {
    fn name(&self) -> &str {
        "forte"
    }

    fn description(&self) -> &str {
        "Forte's heartbeat scheduling, by recursive fork-join"
    }

    fn start(&self, threads: usize) -> Result<Pool, Error> {
        // Forte's pools must live for ever, though their threads need not.
        let pool: &forte::ThreadPool = Box::leak(Box::new(forte::ThreadPool::new()));
        let pool = FortePool(pool);
        // The calling thread takes part.
        if pool.0.resize_to(threads - 1) < threads - 1 {
            return Err(Error::Input(format!("forte cannot start {threads} threads here")));
        }
        Ok(Pool::joining(pool))
    }
}

struct FortePool(&'static forte::ThreadPool);

impl Join for FortePool {
    type Worker<'w> = &'w forte::Worker;

    fn enter<R: Send>(&self, root: impl FnOnce(&mut Self::Worker<'_>) -> R + Send) -> R {
        self.0.with_worker(|mut worker| root(&mut worker))
    }

    #[inline(always)]
    fn join<A: Send, B: Send>(
        worker: &mut Self::Worker<'_>,
        first: impl FnOnce(&mut Self::Worker<'_>) -> A + Send,
        second: impl FnOnce(&mut Self::Worker<'_>) -> B + Send,
    ) -> (A, B) {
        // Forte runs its second closure at once, and may offer the first.
        let (b, a) = worker.join(|mut it| second(&mut it), |mut it| first(&mut it));
        (a, b)
    }
}

impl Drop for FortePool {
    fn drop(&mut self) {
        // Forte 1.0.0-alpha.4 waits for its heartbeat thread while it holds a lock that the thread
        // may need. Both then sleep for ever, so nobody may wait for this.
        let pool = self.0;
        drop(std::thread::Builder::new().spawn(|| pool.resize_to(0)));
    }
}

pub(crate) struct Tokio;

impl CustomScheduler for Tokio {
    fn name(&self) -> &str {
        "tokio"
    }

    fn description(&self) -> &str {
        "Tokio's multi-threaded runtime, with an async task for each task"
    }

    fn start(&self, threads: usize) -> Result<Pool, Error> {
        let runtime = Builder::new_multi_thread().worker_threads(threads).build();
        Ok(Pool::spawning_static(TokioPool(runtime.map_err(Error::io("starting tokio"))?)))
    }

    fn needs_static_jobs(&self) -> bool {
        true
    }
}

struct TokioPool(Runtime);

impl SpawnStatic for TokioPool {
    fn spawn<T: Task + 'static>(&self, root: T) {
        // From here on `tokio::spawn` finds the runtime by itself.
        let _inside = self.0.enter();
        spawn(root);
    }
}

fn spawn(task: impl Task + 'static) {
    tokio::spawn(async { task.run(spawn) });
}
