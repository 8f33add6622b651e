//! Simulating more workers than the machine has, from the measured times of a serial run's tasks.
//!
//! The simulation follows the `steal` scheduler. It knows nothing of caches, memory bandwidth or
//! the cost of a steal, so it shows only what the shape of the task tree allows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use super::trace::Trace;

/// A measured run, ready to be simulated on any number of workers.
pub(crate) struct Replay {
    trace: Trace,
    /// The time that the run spent outside any task, which no further worker shortens.
    pub(crate) serial_time: Duration,
}

impl Replay {
    /// `elapsed` is the time of the whole run that `trace` recorded.
    pub(crate) fn new(trace: Trace, elapsed: Duration) -> Replay {
        let in_tasks = trace.tasks.iter().map(|task| task.time).sum();
        Replay { trace, serial_time: elapsed.saturating_sub(in_tasks) }
    }

    pub(crate) fn tasks(&self) -> usize {
        self.trace.tasks.len()
    }

    pub(crate) fn longest_task(&self) -> Duration {
        self.trace.tasks.iter().map(|task| task.time).max().unwrap_or_default()
    }

    /// How long the run would take on so many workers.
    pub(crate) fn time_on(&self, workers: usize) -> Duration {
        let phases = self.trace.phases.iter();
        self.serial_time
            + phases.map(|roots| self.simulate(roots.clone(), workers)).sum::<Duration>()
    }

    /// A discrete-event simulation: give each idle worker a task if there is one, jump to the
    /// moment at which the next task ends, and repeat.
    fn simulate(&self, mut roots: Range<usize>, workers: usize) -> Duration {
        let tasks = &self.trace.tasks;
        let mut deques = vec![VecDeque::new(); workers];
        let mut idle: Vec<usize> = (0..workers).collect();
        // The end, worker and number of each running task, with the earliest end on top.
        let mut running = BinaryHeap::new();
        let mut now = Duration::ZERO;
        loop {
            // The worker that has just finished is last, so it gets the first pick of its deque.
            while let Some(&worker) = idle.last() {
                let own = deques[worker].pop_back().or_else(|| roots.next());
                let steal =
                    || (1..workers).find_map(|step| deques[(worker + step) % workers].pop_front());
                let Some(task) = own.or_else(steal) else { break };
                running.push(Reverse((now + tasks[task].time, worker, task)));
                idle.pop();
            }
            let Some(Reverse((end, worker, task))) = running.pop() else { return now };
            now = end;
            deques[worker].extend(tasks[task].children.clone().rev());
            idle.push(worker);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::trace::TracedTask;

    #[test]
    fn children_wait_for_their_parent_and_phases_for_each_other() {
        let task = |seconds, children| TracedTask { time: Duration::from_secs(seconds), children };
        let tasks = vec![task(1, 1..4), task(4, 0..0), task(2, 0..0), task(3, 0..0), task(5, 0..0)];
        // The tasks take 15 s, which leaves 1 s outside them.
        let replay =
            Replay::new(Trace { tasks, phases: vec![0..1, 4..5] }, Duration::from_secs(16));
        assert_eq!([1, 2, 3, 9].map(|workers| replay.time_on(workers).as_secs()), [16, 12, 11, 11]);
    }
}
