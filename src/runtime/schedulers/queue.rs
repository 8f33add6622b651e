//! The `queue` scheduler: all workers take their tasks from one queue, behind one lock.
//!
//! Unlike `static` it balances the load: a worker with short tasks simply takes more of them. But
//! every task costs a turn at the lock, so with small tasks or many workers the queue is the
//! bottleneck. `steal` mends that by giving each worker a queue of its own.
//!
//! A task's children go to the *front* of the queue. At the back they would make the search breadth
//! first, and the queue would hold a whole level of the tree, which can be billions of tasks.
//!
//! The run is over when the queue is empty and no task is running. Both are kept under the lock, so
//! a worker sees them together.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use rayon::ThreadPool;

use crate::runtime::executor::{Executor, Work};
use crate::runtime::observer::Origin;
use crate::sync::lock;

struct Queue<T> {
    waiting: VecDeque<T>,
    /// The tasks that have been taken and are not finished.
    running: usize,
    /// The workers that are asleep. Waking nobody would still cost a system call.
    sleepers: usize,
}

pub(in crate::runtime) fn run<W: Work>(
    pool: &ThreadPool,
    executor: &Executor<W>,
    roots: Vec<W::Task>,
) {
    let shared = Mutex::new(Queue { waiting: roots.into(), running: 0, sleepers: 0 });
    let wake_up = Condvar::new();
    // Of rayon, only the threads are used: each runs this closure once.
    pool.broadcast(|thread| {
        let mut worker = executor.worker(thread.index());
        let mut queue = lock(&shared);
        loop {
            if let Some(task) = queue.waiting.pop_front() {
                queue.running += 1;
                drop(queue);
                let children = worker.execute(task, Origin::Own);

                queue = lock(&shared);
                queue.running -= 1;
                while let Some(child) = children.pop() {
                    queue.waiting.push_front(child);
                }
                // This worker takes one task itself; only further ones are worth a wake-up.
                if queue.waiting.len() > 1 && queue.sleepers > 0 {
                    wake_up.notify_all();
                }
            } else if queue.running > 0 {
                queue.sleepers += 1;
                queue = wake_up.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.sleepers -= 1;
            } else {
                wake_up.notify_all();
                return;
            }
        }
    });
}
