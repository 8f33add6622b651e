//! Model-checks how the workers of `steal` sleep and stop. Loom runs the protocol under every
//! interleaving of the threads, up to a few preemptions, and fails if one leaves a worker asleep.
//!
//! Loom's threads are coroutines, and a MinGW build under wine aborts when one of them unwinds.
//! The protocol is the same on every system, so that build skips these tests.

#[path = "../src/scheduling/termination.rs"]
mod termination;

use std::sync::Arc;

use loom::sync;
use loom::sync::atomic::AtomicUsize;
use loom::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use loom::sync::mpsc;
use termination::Termination;

/// A run with one root task, which spawns `children` tasks.
struct Run {
    termination: Termination,
    /// 1 until a worker takes the root.
    roots: AtomicUsize,
    children: usize,
    /// A stand-in for the deques: how many tasks they hold. It is relaxed, so it lends the protocol
    /// no ordering that real deques might lack.
    waiting: AtomicUsize,
}

impl Run {
    /// One worker. After spawning, the root calls `end_root`, and each child calls `run_child`.
    fn work(&self, end_root: impl Fn(), run_child: impl Fn()) {
        let run_tasks = || {
            if self.roots.swap(0, AcqRel) == 1 {
                self.waiting.fetch_add(self.children, Relaxed);
                self.termination.wake_sleepers();
                end_root();
            }
            while self.waiting.fetch_update(Relaxed, Relaxed, |it| it.checked_sub(1)).is_ok() {
                run_child();
            }
        };
        self.termination.work(run_tasks, || self.waiting.load(Relaxed) > 0);
    }
}

/// Runs `worker` on so many threads, in every interleaving, each time with a fresh `Shared`.
fn model<Shared: Send + Sync + 'static>(
    workers: usize,
    children: usize,
    make_shared: fn() -> Shared,
    worker: fn(&Run, &Shared),
    check: fn(&Shared),
) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(if workers == 2 { 4 } else { 2 });
    model.check(move || {
        let (roots, waiting) = (AtomicUsize::new(1), AtomicUsize::new(0));
        let run = Arc::new(Run { termination: Termination::new(0), roots, children, waiting });
        let shared = Arc::new(make_shared());
        let start = |_| {
            let (run, shared) = (run.clone(), shared.clone());
            loom::thread::spawn(move || worker(&run, &shared))
        };
        let others: Vec<_> = (1..workers).map(start).collect();
        worker(&run, &shared);
        others.into_iter().for_each(|other| other.join().unwrap());
        check(&shared);
    });
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "loom aborts under wine")]
fn every_task_runs_and_every_worker_returns() {
    for workers in [2, 3] {
        model(
            workers,
            2,
            || AtomicUsize::new(0),
            |run, done| run.work(|| (), || _ = done.fetch_add(1, AcqRel)),
            |done| assert_eq!(done.load(Acquire), 2),
        );
    }
}

/// The root does not end until its child has run, so the other worker must come and steal it. If
/// that one missed its wake-up, or left too early, loom would report a deadlock.
#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "loom aborts under wine")]
fn a_sleeping_worker_is_woken_for_a_task() {
    let channel = || {
        let (sender, receiver) = mpsc::channel();
        (sync::Mutex::new(sender), sync::Mutex::new(receiver))
    };
    model(
        2,
        1,
        channel,
        |run, (sender, receiver)| {
            let wait_for_child = || receiver.lock().unwrap().recv().unwrap();
            run.work(wait_for_child, || sender.lock().unwrap().send(()).unwrap());
        },
        |(_, receiver)| assert!(receiver.lock().unwrap().try_recv().is_err(), "it ran twice"),
    );
}
