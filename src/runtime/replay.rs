//! Simulating more workers than the machine has, from the measured times of a serial run's tasks.
//!
//! Each task is charged what one costs on the scheduler, as measured on one thread. The simulation
//! knows nothing of caches, memory bandwidth or waiting for locks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use super::pool::share_size;
use super::timeline::{Span, Timeline, TimelineRecorder};
use super::trace::Trace;
use crate::Scheduler;

/// Workers hardly ever meet at the lock of `queue` if a task takes this long for each of them.
const UNCONTENDED_TASK: Duration = Duration::from_micros(2);

/// A scheduler that can be simulated. Each follows its file in `scheduling/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Simulated {
    Static,
    Queue,
    Steal,
}

impl Simulated {
    pub(crate) fn real(self) -> Scheduler {
        [Scheduler::Static, Scheduler::Queue, Scheduler::Steal][self as usize]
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

    /// Takes the cost of recording out of the tasks, given the `plain_time` that the run takes
    /// without it. Every task paid the same, and none can have taken less than nothing.
    pub(crate) fn correct_to(&mut self, plain_time: Duration) {
        let cost = self.total_time.saturating_sub(plain_time).div_f64(self.tasks().max(1) as f64);
        let tasks = &mut self.trace.tasks;
        tasks
            .iter_mut()
            .for_each(|task| task.time = task.time.saturating_sub(cost) + Duration::from_nanos(1));
        let in_tasks: Duration = tasks.iter().map(|task| task.time).sum();
        self.serial_time =
            self.serial_time.mul_f64(plain_time.div_duration_f64(self.total_time).min(1.0));
        let scale = plain_time.saturating_sub(self.serial_time).div_duration_f64(in_tasks);
        // Rounding each task on its own would lose a good part of one that takes a few nanoseconds.
        let (mut so_far, mut scaled) = (Duration::ZERO, Duration::ZERO);
        for task in tasks {
            so_far += task.time;
            task.time = so_far.mul_f64(scale).saturating_sub(scaled);
            scaled += task.time;
        }
        self.total_time = plain_time;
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

    /// Whether the time would go to waiting for a lock, which the simulation cannot predict.
    pub(crate) fn is_contended(&self, scheduler: Simulated, workers: usize) -> bool {
        let mean_task = self.total_time.div_f64(self.tasks().max(1) as f64);
        let is_busy = mean_task < UNCONTENDED_TASK * workers.min(self.tasks()) as u32;
        scheduler == Simulated::Queue && workers > 1 && is_busy
    }

    /// How long the run would take on so many workers, and which would run each task. The scheduler
    /// adds `task_cost` seconds to a task.
    pub(crate) fn simulate(
        &self,
        scheduler: Simulated,
        task_cost: f64,
        workers: usize,
    ) -> (Duration, Timeline) {
        let (now, recorder) = (self.serial_time, TimelineRecorder::new(workers));
        let mut simulation =
            Simulation { trace: &self.trace, scheduler, task_cost, workers, now, recorder };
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
    task_cost: f64,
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
    victim: Option<usize>,
}

impl Simulation<'_> {
    fn run_static(&mut self, mut level: Vec<usize>) {
        // A level with too few tasks runs on its own, a task to a worker.
        while !level.is_empty() && level.len() < self.workers {
            let start = self.now;
            for (worker, &task) in level.iter().enumerate() {
                let end = start + self.time_of(task);
                self.record(Running { end, worker, task, victim: None });
                self.now = self.now.max(end);
            }
            level = level.iter().flat_map(|&task| self.children(task)).collect();
        }
        self.run(Queue::new(), shares(&level, self.workers));
    }

    /// A cost of 2.5 ns is charged as 2 and 3 in turn.
    fn time_of(&self, task: usize) -> Duration {
        let cost_of = |tasks: usize| Duration::from_secs_f64(self.task_cost * tasks as f64);
        self.trace.tasks[task].time + cost_of(task + 1) - cost_of(task)
    }

    fn record(&self, Running { end, worker, task, victim }: Running) {
        let (start, depth) = (end - self.time_of(task), self.trace.tasks[task].depth);
        self.recorder.add(worker, Span { start, end, depth, victim });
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
                let steal = || {
                    let victims = (1..workers).map(|step| (worker + step) % workers);
                    let mut victims = victims.take_while(|_| self.scheduler == Simulated::Steal);
                    victims.find_map(|victim| Some((own[victim].pop_back()?, Some(victim))))
                };
                if let Some((task, victim)) = handed.map(|task| (task, None)).or_else(steal) {
                    let end = self.now + self.time_of(task);
                    running.push(Reverse(Running { end, worker, task, victim }));
                } else if self.scheduler != Simulated::Static {
                    break;
                }
                // Under `static`, a worker that has run out of tasks never gets another.
                idle.pop();
            }
            let Some(Reverse(next)) = running.pop() else { return };
            let Running { end, worker, task, .. } = next;
            self.now = end;
            self.record(next);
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
            depth: 0,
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
        let seconds = |scheduler| {
            [1, 2, 3, 9].map(|workers| replay.simulate(scheduler, 0.0, workers).0.as_secs())
        };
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
            let (time, timeline) = replay.simulate(scheduler, 0.0, 2);
            assert_eq!(timeline.spans().count(), 4);
            (time.as_secs(), timeline.spans().filter(|span| span.victim.is_some()).count())
        };
        assert_eq!(time_and_steals(Simulated::Static), (11, 0));
        assert_eq!(time_and_steals(Simulated::Queue), (6, 0));
        assert_eq!(time_and_steals(Simulated::Steal), (6, 1));
    }

    #[test]
    fn the_clocks_cost_goes_and_the_schedulers_comes() {
        // Recording added 10 s to each task.
        let mut replay = replay(&[(10, 1..3), (16, 0..0), (12, 0..0)], &[&[0]], 38);
        replay.correct_to(Duration::from_secs(8));
        let seconds = |cost| replay.simulate(Simulated::Steal, cost, 2).0.as_secs_f64().round();
        assert_eq!([0.0, 1.0].map(seconds), [6.0, 8.0]);
    }

    #[test]
    fn static_workers_take_turns_at_the_links_of_a_chain() {
        // Three links, whose pieces of work take 5, 2 and 1 s, and a link that finds no more.
        let tasks = [(0, 1..3), (5, 0..0), (0, 3..5), (2, 0..0), (0, 5..7), (1, 0..0), (0, 0..0)];
        let mut replay = replay(&tasks, &[&[0]], 8);
        replay.unchain();
        assert_eq!(replay.simulate(Simulated::Static, 0.0, 2).0.as_secs(), 5 + 1);
        assert_eq!(replay.simulate(Simulated::Steal, 0.0, 2).0.as_secs(), 5);
    }
}
