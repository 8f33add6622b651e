//! Recording the tree of tasks of a serial run, with the CPU time that each task took.
//!
//! Wall time would not do: on a busy machine, one task that is preempted can seem to be much of the
//! work. A task's time runs from the end of the task before, so each has the same cost of recording in
//! it, which `replay.rs` can take out again.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use super::observer::{FinishedTask, TaskObserver};
use crate::sync::lock;
use crate::{Error, sys};

/// A longer trace would take gigabytes.
const MAX_TASKS: usize = 20_000_000;

/// The tasks of a run, numbered in the order in which they were spawned.
#[derive(Default)]
pub(crate) struct Trace {
    pub(super) tasks: Vec<TracedTask>,
    /// The roots of each call of `run_tasks`. One such phase ends before the next starts.
    pub(super) phases: Vec<Vec<usize>>,
}

#[derive(Clone, Default)]
pub(super) struct TracedTask {
    pub(super) time: Duration,
    pub(super) depth: u32,
    /// The numbers of the tasks that it spawned.
    pub(super) children: Range<usize>,
}

/// Builds the [`Trace`] of a run on the `serial` scheduler.
///
/// Tasks carry no numbers. But `serial` goes depth first, so a stack of the numbers that are
/// waiting, kept in step with the scheduler's own stack, always has the running task on top.
#[derive(Default)]
pub(crate) struct TraceRecorder(Mutex<Recording>);

#[derive(Default)]
struct Recording {
    trace: Trace,
    waiting: Vec<usize>,
    /// This thread's CPU time when the last task ended, or the phase began.
    last_reading: Duration,
}

impl Recording {
    /// Numbers `count` new tasks.
    fn add(&mut self, count: usize) -> Range<usize> {
        let numbers = self.trace.tasks.len()..self.trace.tasks.len() + count;
        self.trace.tasks.resize(numbers.end, TracedTask::default());
        self.waiting.extend(numbers.clone().rev());
        numbers
    }
}

impl TraceRecorder {
    pub(crate) fn take(&self) -> Trace {
        std::mem::take(&mut lock(&self.0).trace)
    }
}

impl TaskObserver for TraceRecorder {
    fn roots_added(&self, roots: usize) {
        let mut recording = lock(&self.0);
        let numbers = recording.add(roots);
        recording.trace.phases.push(numbers.collect());
        recording.last_reading = sys::thread_time();
    }

    fn task_finished(&self, task: &FinishedTask) -> Result<(), Error> {
        let mut recording = lock(&self.0);
        let number = recording.waiting.pop().expect("every task is a root or was spawned");
        let children = recording.add(task.children);
        if children.end > MAX_TASKS {
            return Err(Error::Limit(format!(
                "a replay holds at most {MAX_TASKS} tasks; lower the cutoff"
            )));
        }
        let now = sys::thread_time();
        let time = now.saturating_sub(std::mem::replace(&mut recording.last_reading, now));
        recording.trace.tasks[number] = TracedTask { time, depth: task.depth, children };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Context;

    #[test]
    fn each_task_is_recorded_with_its_own_children() {
        let recorder = Arc::new(TraceRecorder::default());
        let context = Context::builder().threads(1).build().unwrap();
        // A task of height h spawns tasks of the heights h - 1 down to 0.
        let grow = |(): &mut (), height: u32, spawned: &mut Vec<u32>| {
            spawned.extend((0..height).rev());
            Ok(())
        };
        context.with_observer(recorder.clone()).run_tasks(vec![2, 1], &mut [()], grow).unwrap();
        let trace = recorder.take();
        let children: Vec<Vec<_>> =
            trace.tasks.iter().map(|task| task.children.clone().collect()).collect();
        assert_eq!(children, [&[2, 3][..], &[5], &[4], &[], &[], &[]]);
        assert_eq!(trace.phases.len(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn time_off_the_cpu_does_not_count() {
        const PAUSE: Duration = Duration::from_millis(200);
        let recorder = Arc::new(TraceRecorder::default());
        let context = Context::builder().threads(1).build().unwrap();
        let sleep = |(): &mut (), (), _: &mut Vec<()>| {
            std::thread::sleep(PAUSE);
            Ok(())
        };
        context.with_observer(recorder.clone()).run_tasks(vec![()], &mut [()], sleep).unwrap();
        assert!(recorder.take().tasks[0].time < PAUSE);
    }
}
