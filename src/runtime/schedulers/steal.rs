//! The `steal` scheduler: work stealing, on crossbeam's double-ended queues (deques).
//!
//! Each worker has a deque. It pushes the tasks that it spawns at one end and pops from the same
//! end, so it goes depth first and stays in its cache. A worker with an empty deque steals from the
//! other end of someone else's. The tasks there are the oldest, so the nearest to the root and the
//! largest, and one steal lasts a long time.
//!
//! Say that worker 0 ran a task that spawned A, B and C, and then ran A, which spawned A1 and A2:
//!
//! ```text
//!     worker 1 steals C  <--  [ C | B | A2 | A1 ]  -->  worker 0 pops A1
//!                             oldest       newest
//! ```
//!
//! # When is the run over?
//!
//! Empty deques do not prove it: a task that is still running may spawn more. So the workers keep
//! a count, `active`, by two rules:
//!
//! 1. A worker adds itself *before* it looks for a task.
//! 2. It takes itself off only *after* it has found its own deque and the list of roots empty.
//!
//! By rule 1, a worker that holds a task is counted. Only its owner pushes to a deque, so by
//! rule 2 a worker whose deque holds a task is counted too. The list of roots never grows, so by
//! rule 2 it is empty once any worker has left. So when the count falls to zero, no task is
//! running, none is waiting, and none can ever appear: the run is over.
//!
//! # Sleeping
//!
//! A worker that finds nothing spins for a moment, and then sleeps until there is news: a task to
//! steal, or the end of the run. The danger is a lost wake-up, where the news comes just after the
//! worker has looked and just before it sleeps. The two sides prevent that together:
//!
//! ```text
//!     the worker that would sleep            the worker that has news
//!     1. lock `sleep_lock`                   1. push tasks, or bring `active` to zero
//!     2. add itself to `sleepers`            2. fence
//!     3. fence                               3. read `sleepers`; stop if it is zero
//!     4. look for news; stop if any          4. lock `sleep_lock`
//!     5. wait, which unlocks `sleep_lock`    5. wake all sleepers
//! ```
//!
//! Each side writes, fences, and then reads what the other writes, so at least one of them sees
//! the other. If the left side sees the news, it does not sleep. If the right side sees a sleeper,
//! its step 4 cannot finish until that sleeper has let go of the lock by waiting, so the wake-up
//! reaches it.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst, fence};
use std::sync::{Condvar, Mutex, PoisonError};

use crossbeam::deque::{Injector, Steal, Stealer, Worker as Deque};
use crossbeam::utils::{Backoff, CachePadded};
use rayon::ThreadPool;

use crate::runtime::executor::Executor;
use crate::runtime::observer::Origin;
use crate::sync::lock;

pub(in crate::runtime) fn run<T: Send, S: Send>(
    pool: &ThreadPool,
    executor: &Executor<T, S>,
    roots: Vec<T>,
) {
    let deques: Vec<_> = (0..pool.current_num_threads()).map(|_| Deque::new_lifo()).collect();
    let shared = Shared {
        roots: Injector::new(),
        stealers: deques.iter().map(Deque::stealer).collect(),
        active: CachePadded::default(),
        sleepers: CachePadded::default(),
        sleep_lock: Mutex::new(()),
        wake_up: Condvar::new(),
    };
    for root in roots {
        shared.roots.push(root);
    }
    // A deque's own end cannot be shared between threads; the mutex only carries it to its owner.
    let deques: Vec<_> = deques.into_iter().map(Mutex::new).collect();
    // Of rayon, only the threads are used: each runs this closure once.
    pool.broadcast(|thread| {
        let me = thread.index();
        shared.work(executor, me, &lock(&deques[me]));
    });
}

/// What all workers see.
struct Shared<T> {
    /// The first tasks, in a queue that belongs to no worker.
    roots: Injector<T>,
    /// The stealing end of each worker's deque.
    stealers: Vec<Stealer<T>>,
    /// The workers that have a task or are looking for one.
    active: CachePadded<AtomicUsize>,
    /// The workers that are asleep, or about to be.
    sleepers: CachePadded<AtomicUsize>,
    sleep_lock: Mutex<()>,
    wake_up: Condvar,
}

/// What an idle worker waits for.
#[derive(PartialEq)]
enum News {
    TaskToSteal,
    RunIsOver,
}

impl<T> Shared<T> {
    /// The life of the worker `me`: run tasks while it finds any, wait, and start again.
    fn work<S>(&self, executor: &Executor<T, S>, me: usize, deque: &Deque<T>) {
        let mut spawned = Vec::new();
        loop {
            self.active.fetch_add(1, SeqCst);
            while let Some((task, origin)) = self.next_task(me, deque) {
                executor.execute(me, task, origin, &mut spawned);
                // This worker takes one child itself; only further ones are worth a wake-up.
                let has_spare_tasks = spawned.len() > 1;
                // In reverse, so that the first child is popped first.
                for child in spawned.drain(..).rev() {
                    deque.push(child);
                }
                if has_spare_tasks {
                    self.wake_sleepers();
                }
            }
            let was_last_active = self.active.fetch_sub(1, SeqCst) == 1;
            if was_last_active {
                self.wake_sleepers();
                return;
            }
            if self.wait_for_news() == News::RunIsOver {
                return;
            }
        }
    }

    /// The worker's own newest task; or else the next root; or else another worker's oldest task.
    fn next_task(&self, me: usize, deque: &Deque<T>) -> Option<(T, Origin)> {
        if let Some(task) = deque.pop().or_else(|| retry(|| self.roots.steal())) {
            return Some((task, Origin::Own));
        }
        // Each thief starts at its right-hand neighbor, so they do not all try the same deque.
        let victims = self.stealers[me + 1..].iter().chain(&self.stealers[..me]);
        // `collect` tries the victims in turn, and stops at the first success.
        let task = retry(|| victims.clone().map(Stealer::steal).collect())?;
        Some((task, Origin::Stolen))
    }

    /// Looks for news, without waiting.
    fn poll(&self) -> Option<News> {
        if self.stealers.iter().any(|stealer| !stealer.is_empty()) {
            Some(News::TaskToSteal)
        } else if self.active.load(SeqCst) == 0 {
            Some(News::RunIsOver)
        } else {
            None
        }
    }

    /// The left side of the protocol under "Sleeping".
    fn wait_for_news(&self) -> News {
        // News usually comes sooner than a thread could fall asleep and wake again.
        let backoff = Backoff::new();
        while !backoff.is_completed() {
            if let Some(news) = self.poll() {
                return news;
            }
            backoff.snooze();
        }
        let mut guard = lock(&self.sleep_lock);
        self.sleepers.fetch_add(1, SeqCst);
        loop {
            fence(SeqCst);
            if let Some(news) = self.poll() {
                self.sleepers.fetch_sub(1, SeqCst);
                return news;
            }
            guard = self.wake_up.wait(guard).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// The right side of the protocol under "Sleeping", from its step 2.
    fn wake_sleepers(&self) {
        fence(SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            let _guard = lock(&self.sleep_lock);
            self.wake_up.notify_all();
        }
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
