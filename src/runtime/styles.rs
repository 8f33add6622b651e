//! The three styles of scheduler, each a trait that compiles away.

/// A pool of threads with a `join`, like rayon or chili. See [the module](crate::scheduling).
pub trait Join: Send + Sync + 'static {
    /// What the library hands to each branch: nothing for rayon, and a scope for chili.
    type Worker<'w>;

    /// Runs `root` inside the pool.
    fn enter<R: Send>(&self, root: impl FnOnce(&mut Self::Worker<'_>) -> R + Send) -> R;

    /// Runs both branches, perhaps at the same time. A serial search would run `first` first. Mark
    /// it `#[inline(always)]`.
    fn join<A: Send, B: Send>(
        worker: &mut Self::Worker<'_>,
        first: impl FnOnce(&mut Self::Worker<'_>) -> A + Send,
        second: impl FnOnce(&mut Self::Worker<'_>) -> B + Send,
    ) -> (A, B);
}

/// A pool of threads with queues, or with a `spawn` whose jobs may borrow, as in a rayon scope.
pub trait Spawn: Send + Sync + 'static {
    /// Whether a task that runs on another thread than its parent counts as stolen.
    const STEALS: bool = true;

    /// Runs `roots` and all that they spawn, in any order, and returns when the last has ended. If
    /// it leaves any undone, the solver gets an error. It is not called again before it has returned.
    fn run<T: Task>(&self, roots: Vec<T>);
}

/// A pool of threads whose jobs must be `'static`, like tokio. Only the workloads that compare
/// schedulers have such tasks.
pub trait SpawnStatic: Send + Sync + 'static {
    /// Sees to it that `root` and all that it spawns will run. The harness does the waiting.
    fn spawn<T: Task + 'static>(&self, root: T);
}

/// One task, which any thread may run. It does not panic and has no errors: the harness keeps
/// those, and makes the remaining tasks do nothing.
pub trait Task: Send + Sized {
    /// Runs the task, and passes each task that it spawns to `spawn`. To search in the order of a
    /// serial run, take the newest first.
    fn run(self, spawn: impl FnMut(Self));

    /// Runs the task and all that it spawns on this thread, depth first.
    fn run_to_end(self) {
        let mut stack = vec![self];
        while let Some(task) = stack.pop() {
            task.run(|child| stack.push(child));
        }
    }
}

/// The `serial` scheduler: plain calls, on the calling thread.
pub(crate) struct Serial;

impl Join for Serial {
    type Worker<'w> = ();

    fn enter<R: Send>(&self, root: impl FnOnce(&mut ()) -> R + Send) -> R {
        root(&mut ())
    }

    #[inline(always)]
    fn join<A: Send, B: Send>(
        (): &mut (),
        first: impl FnOnce(&mut ()) -> A + Send,
        second: impl FnOnce(&mut ()) -> B + Send,
    ) -> (A, B) {
        (first(&mut ()), second(&mut ()))
    }
}
