//! Which worker ran a task when, in a real run or a simulated one.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::observer::{FinishedTask, Origin, TaskObserver};
use crate::Error;
use crate::sync::lock;

/// The tasks of one run, as far as there is room for them.
#[derive(Debug, Default)]
pub(crate) struct Timeline {
    pub(crate) workers: usize,
    /// The [`Timeline::MAX_SPANS`] tasks that ended first, in no order.
    pub(crate) spans: Vec<Span>,
    /// How many further tasks there were.
    pub(crate) tasks_cut: u64,
}

/// One task. Its times count from the start of the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub(crate) worker: usize,
    pub(crate) start: Duration,
    pub(crate) end: Duration,
    pub(crate) is_stolen: bool,
}

impl Timeline {
    /// As JSON that is about 10 MB, which viewers still open quickly.
    pub(crate) const MAX_SPANS: usize = 100_000;

    pub(crate) fn new(workers: usize) -> Timeline {
        Timeline { workers, ..Timeline::default() }
    }

    /// Tasks should be added in the order in which they end.
    pub(super) fn add(&mut self, span: Span) {
        if self.spans.len() < Timeline::MAX_SPANS {
            self.spans.push(span);
        } else {
            self.tasks_cut += 1;
        }
    }
}

/// Builds the [`Timeline`] of a real run, which starts when this is made.
pub(crate) struct TimelineRecorder {
    started: Instant,
    timeline: Mutex<Timeline>,
}

impl TimelineRecorder {
    pub(crate) fn new(workers: usize) -> TimelineRecorder {
        TimelineRecorder { started: Instant::now(), timeline: Mutex::new(Timeline::new(workers)) }
    }

    pub(crate) fn take(&self) -> Timeline {
        std::mem::take(&mut lock(&self.timeline))
    }
}

impl TaskObserver for TimelineRecorder {
    fn task_finished(&self, task: &FinishedTask) -> Result<(), Error> {
        lock(&self.timeline).add(Span {
            worker: task.worker,
            start: task.time.start - self.started,
            end: task.time.end - self.started,
            is_stolen: task.origin == Origin::Stolen,
        });
        Ok(())
    }
}
