//! The `steal` scheduler: work stealing, on crossbeam's double-ended queues (deques).
//!
//! Each worker has a deque. It pushes the tasks that it spawns at one end and pops from the same
//! end, so it goes depth first and stays in its cache. A worker with an empty deque steals from the
//! other end of someone else's. The tasks there are the oldest, so the nearest to the root and the
//! largest, and one steal lasts a long time.
//!
//! Say that a task spawned A, B and C. Worker 0 went on with A itself, and pushed the others. A then
//! spawned A1, A2 and A3, and worker 0 is now running A1:
//!
//! ```text
//!     worker 1 steals C  <--  [ C | B | A3 | A2 ]  -->  worker 0 pops A2 next
//!                             oldest       newest
//! ```
//!
//! The hard part is knowing when to stop, since a worker that finds no task cannot tell whether a
//! running one will spawn more. `termination.rs` states that protocol, and how idle workers sleep.

use std::sync::Mutex;

use crossbeam::deque::{Injector, Steal, Stealer, Worker as Deque};
use rayon::ThreadPool;

use super::termination::Termination;
use crate::runtime::styles::{Spawn, Task};
use crate::sync::lock;

/// An idle worker looks for tasks this many times, with growing pauses, before it sleeps. That takes a
/// few microseconds.
const SPINS: u32 = 11;

pub(super) struct WorkStealing(pub(super) ThreadPool);

impl Spawn for WorkStealing {
    fn run<T: Task>(&self, roots: Vec<T>) {
        let deques: Vec<_> = (0..self.0.current_num_threads()).map(|_| Deque::new_lifo()).collect();
        let shared = Shared {
            roots: Injector::new(),
            stealers: deques.iter().map(Deque::stealer).collect(),
            termination: Termination::new(SPINS),
        };
        for root in roots {
            shared.roots.push(root);
        }
        // A deque's own end cannot be shared between threads; the mutex only carries it to its owner.
        let deques: Vec<_> = deques.into_iter().map(Mutex::new).collect();
        // Of rayon, only the threads are used: each runs this closure once.
        self.0.broadcast(|thread| {
            let me = thread.index();
            let deque = lock(&deques[me]);
            shared.termination.work(|| shared.run_tasks(me, &deque), || shared.has_tasks());
        });
    }
}

/// What all workers see.
struct Shared<T> {
    /// The first tasks, in a queue that belongs to no worker.
    roots: Injector<T>,
    /// The stealing end of each worker's deque.
    stealers: Vec<Stealer<T>>,
    termination: Termination,
}

impl<T: Task> Shared<T> {
    /// Runs tasks as the worker `me`, for as long as it finds any.
    fn run_tasks(&self, me: usize, deque: &Deque<T>) {
        let mut next = None;
        while let Some(task) = next.take().or_else(|| deque.pop()).or_else(|| self.find_task(me)) {
            let mut has_pushed = false;
            // The newest child would come straight off the deque again, so it never goes on.
            task.run(|child| {
                if let Some(older) = next.replace(child) {
                    deque.push(older);
                    has_pushed = true;
                }
            });
            if has_pushed {
                self.termination.wake_sleepers();
            }
        }
    }

    /// The next root, or else another worker's oldest task.
    #[cold]
    fn find_task(&self, me: usize) -> Option<T> {
        // Each thief starts at its right-hand neighbor, so they do not all try the same deque.
        let victims = self.stealers[me + 1..].iter().chain(&self.stealers[..me]);
        // `collect` tries the victims in turn, and stops at the first success.
        retry(|| self.roots.steal().or_else(|| victims.clone().map(Stealer::steal).collect()))
    }

    fn has_tasks(&self) -> bool {
        self.stealers.iter().any(|stealer| !stealer.is_empty())
    }
}

/// Repeats a steal that lost a race with another thread, until it gets a task or finds none.
fn retry<T>(mut attempt: impl FnMut() -> Steal<T>) -> Option<T> {
    loop {
        match attempt() {
            Steal::Success(task) => return Some(task),
            Steal::Empty => return None,
            Steal::Retry => {}
        }
    }
}
