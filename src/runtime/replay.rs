//! Simulating more workers than the machine has, from the measured times of a serial run's tasks.
//!
//! The replay follows the `steal` scheduler. It knows nothing of caches, memory bandwidth or the
//! cost of a steal, so it shows only what the shape of the task tree allows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::Error;
use crate::sync::lock;

/// A longer trace would take gigabytes.
const MAX_TASKS: usize = 20_000_000;

/// The tasks of a run, in the order in which they were spawned.
#[derive(Default)]
pub(crate) struct Trace {
    tasks: Vec<Task>,
    /// The roots of each call of `run_tasks`; one such phase ends before the next starts.
    phases: Vec<std::ops::Range<usize>>,
}

#[derive(Clone, Default)]
struct Task {
    time: Duration,
    children: std::ops::Range<usize>,
}

/// Notes the tasks of a run as they finish.
#[derive(Default)]
pub(super) struct Recorder(Mutex<Trace>);

impl Recorder {
    /// Numbers the roots of a new phase.
    pub(super) fn begin<T>(&self, roots: Vec<T>) -> Vec<(usize, T)> {
        let mut trace = lock(&self.0);
        let numbers = trace.add(roots.len());
        trace.phases.push(numbers.clone());
        numbers.zip(roots).collect()
    }

    /// Times the task `number`, and numbers the tasks that it spawns.
    pub(super) fn time<T>(
        &self,
        number: usize,
        spawned: &mut Vec<(usize, T)>,
        work: impl FnOnce(&mut Vec<T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut children, started) = (Vec::new(), Instant::now());
        work(&mut children)?;
        let time = started.elapsed();
        let mut trace = lock(&self.0);
        let numbers = trace.add(children.len());
        if numbers.end > MAX_TASKS {
            return Err(Error::Input(format!(
                "a replay holds at most {MAX_TASKS} tasks; lower the cutoff"
            )));
        }
        trace.tasks[number] = Task { time, children: numbers.clone() };
        spawned.extend(numbers.zip(children));
        Ok(())
    }

    pub(super) fn take(&self) -> Trace {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Trace {
    fn add(&mut self, tasks: usize) -> std::ops::Range<usize> {
        let first = self.tasks.len();
        self.tasks.resize(first + tasks, Task::default());
        first..first + tasks
    }

    pub(crate) fn tasks(&self) -> usize {
        self.tasks.len()
    }

    /// The time inside all tasks.
    pub(crate) fn work(&self) -> Duration {
        self.tasks.iter().map(|task| task.time).sum()
    }

    pub(crate) fn longest_task(&self) -> Duration {
        self.tasks.iter().map(|task| task.time).max().unwrap_or_default()
    }

    /// How long the tasks would take on so many workers.
    pub(crate) fn replay(&self, workers: usize) -> Duration {
        self.phases.iter().map(|roots| self.replay_phase(roots.clone(), workers)).sum()
    }

    fn replay_phase(&self, mut roots: std::ops::Range<usize>, workers: usize) -> Duration {
        let mut deques = vec![VecDeque::new(); workers];
        let (mut idle, mut running) = ((0..workers).collect::<Vec<_>>(), BinaryHeap::new());
        let mut now = Duration::ZERO;
        loop {
            // The worker that has just finished is last, and so gets the first pick of its own deque.
            while let Some(&worker) = idle.last() {
                let own = deques[worker].pop_back().or_else(|| roots.next());
                let stolen =
                    || (1..workers).find_map(|step| deques[(worker + step) % workers].pop_front());
                let Some(task) = own.or_else(stolen) else { break };
                running.push(Reverse((now + self.tasks[task].time, worker, task)));
                idle.pop();
            }
            let Some(Reverse((end, worker, task))) = running.pop() else { return now };
            now = end;
            deques[worker].extend(self.tasks[task].children.clone().rev());
            idle.push(worker);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;

    #[test]
    fn children_wait_for_their_parent_and_phases_for_each_other() {
        let task = |seconds, children| Task { time: Duration::from_secs(seconds), children };
        let tasks = vec![task(1, 1..4), task(4, 0..0), task(2, 0..0), task(3, 0..0), task(5, 0..0)];
        let trace = Trace { tasks, phases: vec![0..1, 4..5] };
        assert_eq!([1, 2, 3, 9].map(|workers| trace.replay(workers).as_secs()), [15, 11, 10, 10]);
    }

    #[test]
    fn a_run_is_recorded_whole() {
        let context = Context::builder().threads(1).build().unwrap().tracing();
        let grow = |(): &mut (), height: u32, spawned: &mut Vec<u32>| {
            spawned.extend(height.checked_sub(1).into_iter().flat_map(|lower| [lower; 2]));
            Ok(())
        };
        context.run_tasks(vec![3, 1], &mut [()], grow).unwrap();
        let trace = context.take_trace();
        assert_eq!(trace.tasks(), 15 + 3);
        assert_eq!(trace.replay(1), trace.work());
    }
}
