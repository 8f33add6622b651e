//! The `steal` scheduler: work stealing on crossbeam's deques.
//!
//! A worker pushes and pops at one end of its own deque, so it goes depth first and stays in its
//! cache. An idle worker takes from the other end of someone else's, where the oldest and so the
//! largest tasks lie. One that finds nothing spins briefly, then sleeps until tasks are spawned.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst, fence};
use std::sync::{Condvar, Mutex, PoisonError};

use crossbeam::deque::{Injector, Steal, Stealer, Worker};
use crossbeam::utils::{Backoff, CachePadded};

use super::Run;
use crate::sync::lock;

pub(super) fn run<T: Send, S: Send>(pool: &rayon::ThreadPool, run: &Run<'_, T, S>, roots: Vec<T>) {
    let deques: Vec<_> = (0..pool.current_num_threads()).map(|_| Worker::new_lifo()).collect();
    let team = Team {
        roots: Injector::new(),
        stealers: deques.iter().map(Worker::stealer).collect(),
        active: CachePadded::default(),
        sleepers: CachePadded::default(),
        bed: Mutex::new(()),
        alarm: Condvar::new(),
    };
    roots.into_iter().for_each(|root| team.roots.push(root));
    // A deque is not `Sync`; the mutex only carries it to its thread.
    let deques: Vec<_> = deques.into_iter().map(Mutex::new).collect();
    pool.broadcast(|thread| {
        let deque = lock(&deques[thread.index()]);
        team.work(run, thread.index(), &deque);
    });
}

struct Team<T> {
    roots: Injector<T>,
    stealers: Vec<Stealer<T>>,
    /// Workers that hold a task or are reaching for one. At zero, no more tasks can appear.
    active: CachePadded<AtomicUsize>,
    sleepers: CachePadded<AtomicUsize>,
    bed: Mutex<()>,
    alarm: Condvar,
}

impl<T> Team<T> {
    fn work<S>(&self, run: &Run<'_, T, S>, me: usize, deque: &Worker<T>) {
        let mut spawned = Vec::new();
        loop {
            self.active.fetch_add(1, SeqCst);
            while let Some(task) = deque.pop().or_else(|| self.find(run, me)) {
                run.execute(me, task, &mut spawned);
                let has_surplus = spawned.len() > 1;
                spawned.drain(..).rev().for_each(|child| deque.push(child));
                if has_surplus {
                    self.wake_sleepers();
                }
            }
            if self.active.fetch_sub(1, SeqCst) == 1 {
                return self.wake_sleepers();
            }
            if !self.wait_for_tasks() {
                return;
            }
        }
    }

    /// The next root, or else a task from the nearest worker that has one.
    fn find<S>(&self, run: &Run<'_, T, S>, me: usize) -> Option<T> {
        retry(|| self.roots.steal()).or_else(|| {
            let (before, after) = self.stealers.split_at(me);
            let task = retry(|| after[1..].iter().chain(before).map(Stealer::steal).collect())?;
            run.note_steal(me);
            Some(task)
        })
    }

    /// False once the run is over.
    fn wait_for_tasks(&self) -> bool {
        let news = || {
            let has_tasks = self.stealers.iter().any(|stealer| !stealer.is_empty());
            (has_tasks || self.active.load(SeqCst) == 0).then_some(has_tasks)
        };
        let backoff = Backoff::new();
        while !backoff.is_completed() {
            if let Some(has_tasks) = news() {
                return has_tasks;
            }
            backoff.snooze();
        }
        let mut bed = lock(&self.bed);
        self.sleepers.fetch_add(1, SeqCst);
        loop {
            // Pairs with the fence of `wake_sleepers`: either we see its tasks or it sees us.
            fence(SeqCst);
            if let Some(has_tasks) = news() {
                self.sleepers.fetch_sub(1, SeqCst);
                return has_tasks;
            }
            bed = self.alarm.wait(bed).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn wake_sleepers(&self) {
        fence(SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            let _bed = lock(&self.bed);
            self.alarm.notify_all();
        }
    }
}

fn retry<T>(attempt: impl FnMut() -> Steal<T>) -> Option<T> {
    std::iter::repeat_with(attempt).find(|outcome| !outcome.is_retry()).and_then(Steal::success)
}
