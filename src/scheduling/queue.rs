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

use crate::runtime::styles::{Spawn, Task};
use crate::sync::lock;

pub(super) struct Queue(pub(super) ThreadPool);

struct Shared<T> {
    waiting: VecDeque<T>,
    /// The tasks that have been taken and are not finished.
    running: usize,
    /// The workers that are asleep. Waking nobody would still cost a system call.
    sleepers: usize,
}

impl Spawn for Queue {
    const STEALS: bool = false;

    fn run<T: Task>(&self, roots: Vec<T>) {
        let shared = Mutex::new(Shared { waiting: roots.into(), running: 0, sleepers: 0 });
        let wake_up = Condvar::new();
        // Of rayon, only the threads are used: each runs this closure once.
        self.0.broadcast(|_| {
            let mut children = Vec::new();
            let mut queue = lock(&shared);
            loop {
                if let Some(task) = queue.waiting.pop_front() {
                    queue.running += 1;
                    drop(queue);
                    task.run(|child| children.push(child));

                    queue = lock(&shared);
                    queue.running -= 1;
                    for child in children.drain(..) {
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
}
