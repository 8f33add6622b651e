//! Simulating more workers than the machine has, from the measured times of a serial run's tasks.
//!
//! The simulation knows nothing of caches, memory bandwidth, locks or the cost of a steal. So it
//! shows only what the shape of the task tree allows each scheduler.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::fmt;
use std::ops::Range;
use std::time::Duration;

use super::schedulers::static_shares::share_size;
use super::timeline::{Span, Timeline, TimelineRecorder};
use super::trace::Trace;
use crate::Scheduler;

/// A scheduler that can be simulated. Each follows its file in `schedulers/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Simulated {
    Static,
    Queue,
    Steal,
}

impl fmt::Display for Simulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Static => Scheduler::Static.fmt(f),
            Self::Queue => Scheduler::Queue.fmt(f),
            Self::Steal => Scheduler::Steal.fmt(f),
        }
    }
}

/// A measured run, ready to be simulated on any number of workers.
pub(crate) struct Replay {
    trace: Trace,
    /// The CPU time of the whole run.
    pub(crate) total_time: Duration,
    /// The time that the run spent outside any task, which no further worker shortens. The
    /// simulation puts all of it first.
    pub(crate) serial_time: Duration,
    is_unchained: bool,
}

impl Replay {
    pub(crate) fn new(trace: Trace, total_time: Duration) -> Replay {
        let in_tasks = trace.tasks.iter().map(|task| task.time).sum();
        let serial_time = total_time.saturating_sub(in_tasks);
        Replay { trace, total_time, serial_time, is_unchained: false }
    }

    /// For a solver whose one root is a chain: each link fetches a piece of work, and its last child
    /// is the next link. A real run has such a chain for every worker, so the links become roots,
    /// and under `static` the workers take turns at them.
    pub(crate) fn unchain(&mut self) {
        self.is_unchained = true;
        for roots in &mut self.trace.phases {
            while let Some(next) =
                roots.last().and_then(|&link| self.trace.tasks[link].children.next_back())
            {
                roots.push(next);
            }
        }
    }

    pub(crate) fn tasks(&self) -> usize {
        self.trace.tasks.len()
    }

    pub(crate) fn longest_task(&self) -> Duration {
        self.trace.tasks.iter().map(|task| task.time).max().unwrap_or_default()
    }

    /// How long the run would take on so many workers, and which would run each task.
    pub(crate) fn simulate(&self, scheduler: Simulated, workers: usize) -> (Duration, Timeline) {
        let recorder = TimelineRecorder::new(workers);
        let now = self.serial_time;
        let mut simulation = Simulation { trace: &self.trace, scheduler, workers, now, recorder };
        for roots in &self.trace.phases {
            match scheduler {
                Simulated::Static if self.is_unchained => {
                    let turns =
                        |first| roots.iter().skip(first).step_by(workers).copied().collect();
                    simulation.run(Queue::new(), (0..workers).map(turns).collect());
                }
                Simulated::Static => simulation.run_static(roots.clone()),
                Simulated::Queue | Simulated::Steal => {
                    simulation.run(roots.clone().into(), vec![Queue::new(); workers]);
                }
            }
        }
        (simulation.now, simulation.recorder.take(workers))
    }
}

struct Simulation<'a> {
    trace: &'a Trace,
    scheduler: Simulated,
    workers: usize,
    now: Duration,
    recorder: TimelineRecorder,
}

/// Tasks by their numbers, in the order in which they should start.
type Queue = VecDeque<usize>;

/// A task that a worker is running. These are ordered by their ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Running {
    end: Duration,
    worker: usize,
    task: usize,
    is_stolen: bool,
}

impl Simulation<'_> {
    fn run_static(&mut self, mut level: Vec<usize>) {
        // A level with too few tasks runs on its own, a task to a worker.
        while !level.is_empty() && level.len() < self.workers {
            let start = self.now;
            for (worker, &task) in level.iter().enumerate() {
                let end = start + self.trace.tasks[task].time;
                self.recorder.add(worker, Span { start, end, is_stolen: false });
                self.now = self.now.max(end);
            }
            level = level.iter().flat_map(|&task| self.children(task)).collect();
        }
        self.run(Queue::new(), shares(&level, self.workers));
    }

    fn children(&self, task: usize) -> Range<usize> {
        self.trace.tasks[task].children.clone()
    }

    /// Runs the tasks in the `shared` queue and in each worker's `own`, and all that they spawn.
    ///
    /// This is a discrete-event simulation: give each idle worker a task if there is one, jump to
    /// the moment at which the next task ends, and repeat.
    fn run(&mut self, mut shared: Queue, mut own: Vec<Queue>) {
        let workers = self.workers;
        let mut idle: Vec<usize> = (0..workers).rev().collect();
        let mut running = BinaryHeap::new();
        loop {
            // The worker that has just finished is last, so it gets the first pick.
            while let Some(&worker) = idle.last() {
                let handed = own[worker].pop_front().or_else(|| shared.pop_front());
                let steal = || match self.scheduler {
                    Simulated::Steal => {
                        (1..workers).find_map(|step| own[(worker + step) % workers].pop_back())
                    }
                    _ => None,
                };
                if let Some(task) = handed.or_else(steal) {
                    let end = self.now + self.trace.tasks[task].time;
                    running.push(Reverse(Running {
                        end,
                        worker,
                        task,
                        is_stolen: handed.is_none(),
                    }));
                } else if self.scheduler != Simulated::Static {
                    break;
                }
                // Under `static`, a worker that has run out of tasks never gets another.
                idle.pop();
            }
            let Some(Reverse(Running { end, worker, task, is_stolen })) = running.pop() else {
                return;
            };
            self.now = end;
            let start = end - self.trace.tasks[task].time;
            self.recorder.add(worker, Span { start, end, is_stolen });
            let is_shared = self.scheduler == Simulated::Queue;
            let queue = if is_shared { &mut shared } else { &mut own[worker] };
            self.children(task).rev().for_each(|child| queue.push_front(child));
            idle.push(worker);
        }
    }
}

/// An equal number of neighboring tasks for each worker.
fn shares(tasks: &[usize], workers: usize) -> Vec<Queue> {
    let mut rest = tasks.iter().copied();
    let share = |worker| rest.by_ref().take(share_size(tasks.len(), workers, worker)).collect();
    (0..workers).map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::trace::TracedTask;

    fn replay(tasks: &[(u64, Range<usize>)], phases: &[&[usize]], total: u64) -> Replay {
        let task = |(seconds, children): &(u64, Range<usize>)| TracedTask {
            time: Duration::from_secs(*seconds),
            children: children.clone(),
        };
        let trace = Trace {
            tasks: tasks.iter().map(task).collect(),
            phases: phases.iter().map(|roots| roots.to_vec()).collect(),
        };
        Replay::new(trace, Duration::from_secs(total))
    }

    #[test]
    fn children_wait_for_their_parent_and_phases_for_each_other() {
        // The tasks take 15 s, which leaves 1 s outside them.
        let tasks = [(1, 1..4), (4, 0..0), (2, 0..0), (3, 0..0), (5, 0..0)];
        let replay = replay(&tasks, &[&[0], &[4]], 16);
        let seconds =
            |scheduler| [1, 2, 3, 9].map(|workers| replay.simulate(scheduler, workers).0.as_secs());
        assert_eq!(seconds(Simulated::Steal), [16, 12, 11, 11]);
        assert_eq!(seconds(Simulated::Queue), [16, 12, 11, 11]);
        assert_eq!(seconds(Simulated::Static), [16, 13, 11, 11]);
    }

    #[test]
    fn only_static_leaves_a_worker_idle_beside_waiting_tasks() {
        // The first root has two long children, and the second has none.
        let tasks = [(1, 2..4), (1, 0..0), (5, 0..0), (5, 0..0)];
        let replay = replay(&tasks, &[&[0, 1]], 12);
        let time_and_steals = |scheduler| {
            let (time, timeline) = replay.simulate(scheduler, 2);
            assert_eq!(timeline.spans().count(), 4);
            (time.as_secs(), timeline.spans().filter(|span| span.is_stolen).count())
        };
        assert_eq!(time_and_steals(Simulated::Static), (11, 0));
        assert_eq!(time_and_steals(Simulated::Queue), (6, 0));
        assert_eq!(time_and_steals(Simulated::Steal), (6, 1));
    }

    #[test]
    fn static_workers_take_turns_at_the_links_of_a_chain() {
        // Three links, whose pieces of work take 5, 2 and 1 s, and a link that finds no more.
        let tasks = [(0, 1..3), (5, 0..0), (0, 3..5), (2, 0..0), (0, 5..7), (1, 0..0), (0, 0..0)];
        let mut replay = replay(&tasks, &[&[0]], 8);
        replay.unchain();
        assert_eq!(replay.simulate(Simulated::Static, 2).0.as_secs(), 5 + 1);
        assert_eq!(replay.simulate(Simulated::Steal, 2).0.as_secs(), 5);
    }
}
