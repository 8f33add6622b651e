//! Two schedulers from outside the crate, one in each style, join the comparison:
//! `cargo run --release --example own_scheduler -- bench schedulers`

use queenside::scheduling::{CustomScheduler, Join, Pool, Spawn, Task};
use queenside::{Error, Registry};
use rayon::{ScopeFifo, ThreadPool, ThreadPoolBuilder};

/// Rayon's other kind of scope, in which a worker runs its oldest task first.
struct Fifo;

impl CustomScheduler for Fifo {
    fn name(&self) -> &str {
        "fifo"
    }

    // Called once for each thread count, outside the timing.
    fn start(&self, threads: usize) -> Result<Pool, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Pool::spawning(FifoPool(pool.map_err(|cause| Error::Failed(cause.to_string()))?)))
    }
}

struct FifoPool(ThreadPool);

impl Spawn for FifoPool {
    fn run<T: Task>(&self, roots: Vec<T>) {
        self.0.scope_fifo(|scope| roots.into_iter().for_each(|root| spawn(scope, root)));
    }
}

fn spawn<'a>(scope: &ScopeFifo<'a>, task: impl Task + 'a) {
    scope.spawn_fifo(|scope| task.run(|child| spawn(scope, child)));
}

/// A fork-join "library" that only calls both sides. Its rows show what the harness itself adds.
struct Calls;

impl CustomScheduler for Calls {
    fn name(&self) -> &str {
        "calls"
    }

    fn start(&self, _threads: usize) -> Result<Pool, Error> {
        Ok(Pool::joining(Calls))
    }
}

impl Join for Calls {
    type Worker<'w> = ();

    fn enter<R: Send>(&self, root: impl FnOnce(&mut ()) -> R + Send) -> R {
        root(&mut ())
    }

    #[inline(always)]
    fn join<A: Send, B: Send>(
        worker: &mut (),
        first: impl FnOnce(&mut ()) -> A + Send,
        second: impl FnOnce(&mut ()) -> B + Send,
    ) -> (A, B) {
        (first(worker), second(worker))
    }
}

fn main() -> Result<std::process::ExitCode, Error> {
    Ok(queenside::run_cli(Registry::standard().add_scheduler(Fifo)?.add_scheduler(Calls)?))
}
