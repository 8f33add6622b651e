//! How much of the work each worker did.

use std::sync::Mutex;
use std::time::Duration;

use crossbeam::utils::CachePadded;

use super::observer::{FinishedTask, Origin, TaskObserver};
use crate::Error;
use crate::sync::lock;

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
        load.steals += u64::from(task.origin == Origin::Stolen);
        load.busy += task.time.end - task.time.start;
        Ok(())
    }
}
