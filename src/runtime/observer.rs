//! Watching a run: its tasks, or the nodes of its tree. Usually nobody does.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use crate::Error;
use crate::sync::lock;

/// Is told of every task, by the worker that ran it.
pub(crate) trait TaskObserver: Send + Sync {
    /// A call of `run_tasks` begins, with this many tasks.
    fn roots_added(&self, _roots: usize) {}

    /// A task has ended. An error from here fails the run, as the task's would.
    fn task_finished(&self, task: &FinishedTask) -> Result<(), Error>;
}

/// What is known of a task once it has run.
pub(crate) struct FinishedTask {
    pub(super) worker: usize,
    /// The worker that spawned it, if it was stolen from there.
    pub(super) victim: Option<usize>,
    /// A root's is 0.
    pub(super) depth: u32,
    pub(super) time: Range<Instant>,
    /// How many tasks it spawned.
    pub(super) children: usize,
}

/// What one worker did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub(crate) tasks: u64,
    /// How many of those tasks it stole.
    pub(crate) steals: u64,
    /// Its time inside tasks.
    pub(crate) busy: Duration,
}

/// Adds up a [`Load`] for each worker, on a cache line of its own.
pub(crate) struct LoadRecorder(Vec<CachePadded<Mutex<Load>>>);

impl LoadRecorder {
    /// It times out a run in which one worker has more tasks than this, which take seconds to watch.
    const MOST_TASKS: u64 = 30_000_000;

    pub(crate) fn new(workers: usize) -> LoadRecorder {
        LoadRecorder((0..workers).map(|_| CachePadded::default()).collect())
    }

    pub(crate) fn loads(&self) -> Vec<Load> {
        self.0.iter().map(|load| *lock(load)).collect()
    }
}

impl TaskObserver for LoadRecorder {
    fn task_finished(&self, task: &FinishedTask) -> Result<(), Error> {
        let mut load = lock(&self.0[task.worker]);
        load.tasks += 1;
        load.steals += u64::from(task.victim.is_some());
        load.busy += task.time.end - task.time.start;
        if load.tasks > Self::MOST_TASKS { Err(Error::Timeout) } else { Ok(()) }
    }
}

/// What `Context::count_nodes` saw.
#[derive(Default)]
pub(crate) struct WalkedTree {
    pub(crate) nodes_by_depth: Vec<u64>,
    /// The first nodes, each before its children.
    pub(crate) nodes: Vec<WalkedNode>,
    /// How many to keep.
    pub(crate) room: usize,
}

pub(crate) struct WalkedNode {
    /// An index among the nodes.
    pub(crate) parent: Option<usize>,
    pub(crate) key: Option<u32>,
    /// For a leaf, whether it is a solution.
    pub(crate) ending: Option<bool>,
}
