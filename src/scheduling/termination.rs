//! How the workers of `steal` sleep when they have nothing to do, and know when the run is over.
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
//!     3. fence                               3. read `sleepers`; return if it is zero
//!     4. look for news; return if any        4. lock `sleep_lock`
//!     5. wait, which unlocks `sleep_lock`    5. wake all sleepers
//! ```
//!
//! A *fence* keeps the CPU from doing a later read before an earlier write. Each side writes,
//! fences, and then reads what the other writes, so at least one of them sees the other.
//! If the left side sees the news, it does not sleep. If the right side sees a sleeper,
//! its step 4 cannot finish until that sleeper has let go of the lock by waiting, so the wake-up
//! reaches it.

use std::sync::PoisonError;

use crossbeam::utils::{Backoff, CachePadded};

// This is `std::sync`, but `tests/termination.rs` puts there the imitations from loom, a model
// checker, which tries every interleaving of the threads.
use super::sync::atomic::{AtomicUsize, Ordering::SeqCst, fence};
use super::sync::{Condvar, Mutex};

/// The counts and the lock of these two protocols.
#[derive(Default)]
pub(super) struct Termination {
    /// The workers that have a task or are looking for one.
    active: CachePadded<AtomicUsize>,
    /// The workers that are asleep, or about to be.
    sleepers: CachePadded<AtomicUsize>,
    sleep_lock: Mutex<()>,
    wake_up: Condvar,
    /// How many times a worker looks for news before it sleeps.
    spins: u32,
}

/// What an idle worker waits for.
#[derive(PartialEq)]
enum News {
    TaskToSteal,
    RunIsOver,
}

impl Termination {
    pub(super) fn new(spins: u32) -> Termination {
        Termination { spins, ..Termination::default() }
    }

    /// The life of one worker: run tasks, wait for more, and start again, until the run is over.
    ///
    /// `run_tasks` must return only when it has found the worker's own deque and the roots empty.
    /// `has_tasks` says whether any deque holds a task.
    #[inline]
    pub(super) fn work(&self, mut run_tasks: impl FnMut(), has_tasks: impl Fn() -> bool) {
        loop {
            self.active.fetch_add(1, SeqCst);
            run_tasks();
            let was_last_active = self.active.fetch_sub(1, SeqCst) == 1;
            if was_last_active {
                self.wake_sleepers();
                return;
            }
            if self.wait_for_news(&has_tasks) == News::RunIsOver {
                return;
            }
        }
    }

    /// The left side of the protocol under "Sleeping".
    fn wait_for_news(&self, has_tasks: &dyn Fn() -> bool) -> News {
        let poll = || {
            if has_tasks() {
                Some(News::TaskToSteal)
            } else if self.active.load(SeqCst) == 0 {
                Some(News::RunIsOver)
            } else {
                None
            }
        };
        // News usually comes sooner than a thread could fall asleep and wake again.
        let backoff = Backoff::new();
        for _ in 0..self.spins {
            if let Some(news) = poll() {
                return news;
            }
            backoff.snooze();
        }
        let mut guard = self.sleep_lock.lock().unwrap_or_else(PoisonError::into_inner);
        self.sleepers.fetch_add(1, SeqCst);
        loop {
            fence(SeqCst);
            if let Some(news) = poll() {
                self.sleepers.fetch_sub(1, SeqCst);
                return news;
            }
            guard = self.wake_up.wait(guard).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// The right side of that protocol, from its step 2. Call it after pushing tasks.
    #[inline]
    pub(super) fn wake_sleepers(&self) {
        fence(SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            let _guard = self.sleep_lock.lock().unwrap_or_else(PoisonError::into_inner);
            self.wake_up.notify_all();
        }
    }
}
