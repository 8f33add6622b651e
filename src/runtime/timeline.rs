//! Which worker ran a task when, in a real run or a simulated one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use super::observer::{FinishedTask, TaskObserver};
use crate::Error;
use crate::sync::lock;

/// A timeline is cut when this many tasks have ended. As JSON that is about 10 MB, which viewers
/// still open quickly.
const MOST_TASKS: usize = 100_000;

/// The tasks of one run. Its times count from the start of the run.
#[derive(Debug)]
pub(crate) struct Timeline {
    /// For each worker, its tasks in the order in which they ended.
    pub(crate) lanes: Vec<Vec<Span>>,
    /// When the timeline was cut, if it was. It has the tasks that had started by then.
    pub(crate) cut_at: Option<Duration>,
    /// How many tasks started later.
    pub(crate) tasks_cut: usize,
}

impl Timeline {
    pub(crate) fn spans(&self) -> impl Iterator<Item = &Span> {
        self.lanes.iter().flatten()
    }
}

/// One task.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) start: Duration,
    pub(crate) end: Duration,
    /// A root's is 0.
    pub(crate) depth: u32,
    /// The worker that it was stolen from.
    pub(crate) victim: Option<usize>,
}

/// Builds a [`Timeline`]. A real run starts when this is made.
pub(crate) struct TimelineRecorder {
    started: Instant,
    /// One for each worker. One lock for all would slow the run.
    lanes: Vec<CachePadded<Mutex<Lane>>>,
    tasks_kept: AtomicUsize,
    cut_at: OnceLock<Duration>,
}

/// A worker's spans, and how many more were cut.
type Lane = (Vec<Span>, usize);

impl TimelineRecorder {
    pub(crate) fn new(workers: usize) -> TimelineRecorder {
        TimelineRecorder {
            started: Instant::now(),
            lanes: (0..workers).map(|_| CachePadded::default()).collect(),
            tasks_kept: AtomicUsize::new(0),
            cut_at: OnceLock::new(),
        }
    }

    /// Adds a task that has just ended.
    pub(super) fn add(&self, worker: usize, span: Span) {
        let (spans, tasks_cut) = &mut *lock(&self.lanes[worker]);
        if self.cut_at.get().is_some_and(|&cut_at| span.start >= cut_at) {
            *tasks_cut += 1;
            return;
        }
        spans.push(span);
        if self.tasks_kept.fetch_add(1, Relaxed) + 1 == MOST_TASKS {
            self.cut_at.get_or_init(|| span.end);
        }
    }

    /// The timeline of the first `workers`. A run may have used fewer than it was given.
    pub(crate) fn take(&self, workers: usize) -> Timeline {
        let take = |lane: &CachePadded<Mutex<_>>| std::mem::take(&mut *lock(lane));
        let (lanes, cut): (_, Vec<usize>) = self.lanes.iter().take(workers).map(take).unzip();
        let tasks_cut = cut.iter().sum();
        Timeline { lanes, cut_at: self.cut_at.get().copied().filter(|_| tasks_cut > 0), tasks_cut }
    }
}

impl TaskObserver for TimelineRecorder {
    fn task_finished(&self, task: &FinishedTask) -> Result<(), Error> {
        let (start, end) = (task.time.start - self.started, task.time.end - self.started);
        self.add(task.worker, Span { start, end, depth: task.depth, victim: task.victim });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_timeline_keeps_a_long_task_that_began_before_the_cut() {
        let span = |start: usize, end: usize| {
            let [start, end] = [start, end].map(|time| Duration::from_secs(time as u64));
            Span { start, end, depth: 0, victim: None }
        };
        let recorder = TimelineRecorder::new(2);
        (0..MOST_TASKS + 5).for_each(|time| recorder.add(0, span(time, time + 1)));
        recorder.add(1, span(7, 2 * MOST_TASKS));
        let timeline = recorder.take(2);
        assert_eq!(timeline.lanes.iter().map(Vec::len).collect::<Vec<_>>(), [MOST_TASKS, 1]);
        assert_eq!((timeline.cut_at, timeline.tasks_cut), (Some(span(0, MOST_TASKS).end), 5));
    }
}
