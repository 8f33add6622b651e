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

use super::serial::keep_first;
use super::termination::Termination;
use crate::runtime::executor::{Executor, Work};
use crate::runtime::observer::Origin;
use crate::sync::lock;

/// An idle worker looks for tasks this many times, with growing pauses, before it sleeps. That takes a
/// few microseconds.
const SPINS: u32 = 11;

pub(in crate::runtime) fn run<W: Work>(
    pool: &ThreadPool,
    executor: &Executor<W>,
    roots: Vec<W::Task>,
) {
    let deques: Vec<_> = (0..pool.current_num_threads()).map(|_| Deque::new_lifo()).collect();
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
    pool.broadcast(|thread| {
        let me = thread.index();
        let deque = lock(&deques[me]);
        shared.termination.work(|| shared.run_tasks(executor, me, &deque), || shared.has_tasks());
    });
}

/// What all workers see.
struct Shared<T> {
    /// The first tasks, in a queue that belongs to no worker.
    roots: Injector<T>,
    /// The stealing end of each worker's deque.
    stealers: Vec<Stealer<T>>,
    termination: Termination,
}

impl<T> Shared<T> {
    /// Runs tasks as the worker `me`, for as long as it finds any.
    fn run_tasks(&self, executor: &Executor<impl Work<Task = T>>, me: usize, deque: &Deque<T>) {
        let mut worker = executor.worker(me);
        let mut next = self.find_task(me, deque);
        while let Some((task, origin)) = next {
            let children = worker.execute(task, origin);
            let has_spare_tasks = children.len() > 1;
            let first_child = keep_first(children, |child| deque.push(child));
            if has_spare_tasks {
                self.termination.wake_sleepers();
            }
            next = match first_child {
                Some(child) => Some((child, Origin::Own)),
                None => self.find_task(me, deque),
            };
        }
    }

    /// The worker's own newest task; or else the next root; or else another worker's oldest task.
    #[inline(always)]
    fn find_task(&self, me: usize, deque: &Deque<T>) -> Option<(T, Origin)> {
        if let Some(task) = deque.pop().or_else(|| retry(|| self.roots.steal())) {
            return Some((task, Origin::Own));
        }
        // Each thief starts at its right-hand neighbor, so they do not all try the same deque.
        let victims = self.stealers[me + 1..].iter().chain(&self.stealers[..me]);
        // `collect` tries the victims in turn, and stops at the first success.
        let task = retry(|| victims.clone().map(Stealer::steal).collect())?;
        Some((task, Origin::Stolen))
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
