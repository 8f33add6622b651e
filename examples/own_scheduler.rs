//! A scheduler from outside the crate joins the comparison:
//! `cargo run --release --example own_scheduler -- bench schedulers`

use queenside::scheduling::{CustomScheduler, Pool, Task, Tasks};
use queenside::{Error, Registry};
use rayon::{ScopeFifo, ThreadPool, ThreadPoolBuilder};

/// Rayon's other kind of scope, in which a worker runs its oldest task first.
struct Fifo;

impl CustomScheduler for Fifo {
    fn name(&self) -> &str {
        "fifo"
    }

    // Called once for each thread count, outside the timing.
    fn start(&self, threads: usize) -> Result<Box<dyn Pool>, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Box::new(FifoPool(pool.map_err(|cause| Error::Failed(cause.to_string()))?)))
    }
}

struct FifoPool(ThreadPool);

impl Pool for FifoPool {
    fn run(&self, tasks: Tasks) {
        self.0.scope_fifo(|scope| {
            for root in tasks.into_roots() {
                spawn(scope, root);
            }
        });
    }
}

fn spawn<'a>(scope: &ScopeFifo<'a>, task: Task<'a>) {
    scope.spawn_fifo(|scope| task.run(|child| spawn(scope, child)));
}

fn main() -> Result<std::process::ExitCode, Error> {
    Ok(queenside::run_cli(Registry::standard().add_scheduler(Fifo)?))
}
